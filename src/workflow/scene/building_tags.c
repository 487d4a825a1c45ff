#include "src/workflow/scene/building_tags.h"

#include <math.h>

#include "gis/table.h"
#include "gis/tags.h"
#include "gpu/physics/fuel_model.h"

bool bb_features_need_building_tag(const bb_features *features) {
    bool is_from_osm = false, has_tag = false;
    for (const bb_feature *item = features->items; item < features->items + features->count; item++) {
        is_from_osm |= bb_feature_field(item, "osm_id") || bb_feature_field(item, "osm_way_id") ||
                       bb_feature_field(item, "other_tags");
        has_tag |= bb_feature_field(item, "building") || bb_feature_field(item, "landuse") ||
                   bb_feature_field(item, "natural");
    }
    return is_from_osm && has_tag;
}

bool bb_is_tagged_as_building(const bb_feature *feature) {
    g_autofree char *word = bb_feature_word(feature, "building");
    return word && !g_str_equal(word, "no");
}

int bb_building_type_named(const char *word) {
    g_autofree char *bare = g_strstrip(g_strdup(word));
    for (int type = 0; type < BB_BUILDING_TYPES; type++)
        if (g_ascii_strcasecmp(bare, bb_building_type_name(type)) == 0) return type;
    return -1;
}

int bb_building_type_of(const bb_feature *feature, char **unknown) {
    static const struct {
        const char *key, *word;
        bb_building_type type;
    } tags[] = {{"building:material", "wood", BB_WOODEN},
                {"building:material", "timber_framing", BB_WOODEN},
                {"building:material", "brick", BB_SECURE},
                {"building:material", "stone", BB_SECURE},
                {"building:material", "concrete", BB_SECURE},
                {"building", "shack", BB_SHANTY},
                {"building", "hut", BB_SHANTY},
                {"building", "static_caravan", BB_SHANTY},
                {"building", "cabin", BB_WOODEN},
                {"building", "shed", BB_WOODEN}};
    const char *stated = bb_feature_field(feature, "building_type"),
               *plain = bb_feature_field(feature, "type");
    if (stated && bb_building_type_named(stated) < 0) *unknown = g_utf8_make_valid(stated, -1);
    if (stated) return bb_building_type_named(stated);
    if (plain && bb_building_type_named(plain) >= 0) return bb_building_type_named(plain);
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
        g_autofree char *word = bb_feature_word(feature, tags[i].key);
        if (g_strcmp0(word, tags[i].word) == 0) return tags[i].type;
    }
    return -1;
}

int bb_storeys_of_height(double height_m) {
    return (int)fmin(fmax(round(height_m / BB_STOREY_M), 1), BB_MOST_FLOORS);
}

// Of "1;2" or "2-3", the most. Half a storey counts as one.
static double storeys_in(const char *text) {
    g_auto(GStrv) parts = g_regex_split_simple("(?<=[0-9]) *[;-] *", text, G_REGEX_RAW, 0);
    double most = 0;
    for (char **part = parts; *part; part++) {
        double number;
        if (!bb_table_number(*part, &number) || number < 0) return NAN;
        most = fmax(most, ceil(number));
    }
    return most;
}

bb_tagged_storeys bb_storeys_of(const bb_feature *feature) {
    static const struct {
        const char *key;
        double unit_m;  // 0 for a count
    } fields[] = {{"storeys", 0},    {"stories", 0},         {"floors", 0},
                  {"num_floors", 0}, {"building:levels", 0}, {"levels", 0},
                  {"height_m", 1},   {"height", 1},          {"height_ft", BB_M_PER_FT}};
    bb_tagged_storeys found = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && !found.storeys; i++) {
        g_autofree char *text = bb_feature_tag(feature, fields[i].key);
        if (!text) continue;
        const double storeys =
            fields[i].unit_m ? bb_tag_length_m(text, fields[i].unit_m) / BB_STOREY_M : storeys_in(text);
        if (storeys > 0 && storeys <= BB_MOST_FLOORS) {
            found.storeys = bb_storeys_of_height(storeys * BB_STOREY_M);
            found.from = fields[i].unit_m ? "height" : "field";
        } else if (storeys != 0 && !found.unread) {  // zero is how a shapefile says that it is unknown
            found.unread = g_steal_pointer(&text);
        }
    }
    return found;
}
