#include "src/workflow/import/barrier_tags.h"

#include <math.h>

#include "gis/tags.h"
#include "gpu/physics/fuel_model.h"
#include "src/workflow/scene/barriers.h"

typedef struct {
    const char *layer, *name;
    double width_m;
} barrier_class;

static const barrier_class classes[] = {
#include "data/barrier_classes.csv.rows"
};

bool bb_features_are_tagged(const bb_features *features) {
    for (const bb_feature *item = features->items; item < features->items + features->count; item++) {
        if (bb_feature_field(item, "highway") || bb_feature_field(item, "waterway") ||
            bb_feature_field(item, "natural") || bb_feature_field(item, "building") ||
            bb_feature_field(item, "other_tags")) {
            return true;
        }
    }
    return false;
}

static const barrier_class *find_class(bb_barrier_kind kind, const char *name) {
    for (const barrier_class *known = classes; name && known < classes + G_N_ELEMENTS(classes); known++) {
        if (g_str_equal(known->name, name) && g_str_equal(known->layer, bb_barrier_layer(kind))) return known;
    }
    return NULL;
}

static char *class_of(const bb_feature *feature, bb_barrier_kind kind) {
    static const char *const keys[BB_BARRIER_KINDS][5] = {{"highway", "fclass", "class"},
                                                          {"waterway", "water", "fclass", "class"}};
    for (const char *const *key = keys[kind]; *key; key++) {
        char *name = bb_feature_word(feature, *key);
        if (name) return name;
    }
    // These two also mark woods and fields.
    for (const char *const *key = (const char *[]){"natural", "landuse", NULL}; *key; key++) {
        g_autofree char *name = bb_feature_word(feature, *key);
        if (find_class(kind, name)) return g_steal_pointer(&name);
    }
    return NULL;
}

// Fire passes over, under or across these.
static char *find_excuse(const bb_feature *feature) {
    static const char *const denials[] = {"no", "false", "f", "n", "0", "null", NULL};
    static const struct {
        const char *key, *value;  // NULL for any but a denial
    } excuses[] = {{"tunnel", NULL},      {"intermittent", NULL},      {"seasonal", NULL},
                   {"bridge", "viaduct"}, {"location", "underground"}, {"surface", "grass"}};
    for (size_t i = 0; i < G_N_ELEMENTS(excuses); i++) {
        g_autofree char *value = bb_feature_word(feature, excuses[i].key);
        if (!value ||
            (excuses[i].value ? !g_str_equal(value, excuses[i].value) : g_strv_contains(denials, value)))
            continue;
        return g_strdup(excuses[i].value || g_str_equal(value, "culvert") ? value : excuses[i].key);
    }
    return NULL;
}

static void read_width(const bb_feature *feature, bb_barrier_tags *tags) {
    static const struct {
        const char *key;
        double unit_m;
    } fields[] = {{"width_m", 1}, {"width_ft", BB_M_PER_FT}, {"width", 1}, {"est_width", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && isnan(tags->width_m); i++) {
        g_autofree char *text = bb_feature_tag(feature, fields[i].key);
        const double width_m = text ? bb_tag_length_m(text, fields[i].unit_m) : 0;
        if (width_m == 0) continue;  // which is how a shapefile says that it is unknown
        if (width_m <= BB_MAX_BARRIER_WIDTH_M) {
            tags->width_m = width_m;
        } else if (!tags->unread_width) {
            tags->unread_width = g_steal_pointer(&text);
        }
    }
}

bb_barrier_tags bb_barrier_tags_read(const bb_feature *feature, bb_barrier_kind kind, bool is_tagged) {
    bb_barrier_tags tags = {
        .name = bb_feature_tag(feature, "name"), .class_name = class_of(feature, kind), .width_m = NAN};
    const barrier_class *known = find_class(kind, tags.class_name);
    read_width(feature, &tags);
    const bool has_width = !isnan(tags.width_m);
    if (is_tagged && !tags.class_name && !bb_feature_field(feature, "width_m")) {
        tags.left_out_as = g_strdup(kind == BB_BARRIER_ROAD ? "not tagged as a road" : "not tagged as water");
    } else if (known && (known->width_m < 0 || (known->width_m == 0 && !has_width))) {
        tags.left_out_as = g_strdup(known->name);
    } else {
        tags.left_out_as = find_excuse(feature);
    }
    tags.width_source = has_width ? BB_WIDTH_FROM_FIELD : known ? BB_WIDTH_FROM_CLASS : BB_WIDTH_BY_DEFAULT;
    if (tags.width_source == BB_WIDTH_FROM_CLASS) tags.width_m = known->width_m;
    return tags;
}

void bb_barrier_tags_free(bb_barrier_tags *tags) {
    g_free(tags->name);
    g_free(tags->class_name);
    g_free(tags->left_out_as);
    g_free(tags->unread_width);
}
