// Reads --roads and --water: which features are barriers to fire, and how wide.
#include <inttypes.h>
#include <math.h>

#include "gis/geometry.h"
#include "src/workflow/import/additions.h"
#include "src/workflow/import/barrier_tags.h"
#include "src/workflow/scene/barriers.h"

static const struct {
    const char *width_flag;
    double default_width_m;
} kinds[BB_BARRIER_KINDS] = {{"--road-width", BB_DEFAULT_ROAD_WIDTH_M},
                             {"--water-width", BB_DEFAULT_WATER_WIDTH_M}};

static const char *const width_sources[] = {"field", "class", "default"};

typedef struct {
    bb_barrier_kind kind;
    const char *source;
    double asked_width_m, default_width_m;
    bb_extent map;
    bool is_tagged;
    GArray *rows;
    json_t *left_out;      // a count for each reason
    json_t *class_widths;  // of the classes that gave one
    json_t *lines_by_width_source;
    size_t points, unread_widths;
    char first_unread[100];
} reading;

static void count_in(json_t *counts, const char *key) {
    json_object_set_new(counts, key, json_integer(json_integer_value(json_object_get(counts, key)) + 1));
}

static OGRGeometryH part_on_map(OGRGeometryH geometry, bb_dimension dimension, bb_extent map) {
    const bb_extent box = bb_geometry_extent(geometry);
    const bool is_within = box.west_m >= map.west_m && box.east_m <= map.east_m &&
                           box.south_m >= map.south_m && box.north_m <= map.north_m;
    return is_within ? bb_geometry_parts(geometry, dimension) : bb_geometry_clip(geometry, dimension, map);
}

static void note_width(reading *from, int64_t id, const bb_barrier_tags *tags) {
    count_in(from->lines_by_width_source, width_sources[tags->width_source]);
    if (tags->width_source == BB_WIDTH_FROM_CLASS) {
        json_object_set_new(from->class_widths, tags->class_name, json_real(tags->width_m));
    }
    if (tags->unread_width && from->unread_widths++ == 0) {
        g_snprintf(from->first_unread, sizeof from->first_unread, "'%.40s' of feature %" PRId64,
                   tags->unread_width, id);
    }
}

// Takes the geometry.
static void add_row(reading *from, OGRGeometryH geometry, const bb_barrier_tags *tags) {
    bb_barrier_row row = {.geometry = geometry,
                          .width_m = NAN,
                          .name = g_strdup(tags->name),
                          .class_name = g_strdup(tags->class_name)};
    if (OGR_G_GetDimension(geometry) == BB_LINES) {
        row.width_m = isnan(tags->width_m) ? from->default_width_m : tags->width_m;
        row.width_from = g_strdup(width_sources[tags->width_source]);
    }
    g_array_append_val(from->rows, row);
}

static bb_status add_feature(reading *from, const bb_feature *feature, bb_error *err) {
    g_auto(OGRGeometryH) lines = part_on_map(feature->geometry, BB_LINES, from->map);
    g_auto(OGRGeometryH) polygons = part_on_map(feature->geometry, BB_POLYGONS, from->map);
    if (!lines || !polygons) {
        return bb_fail(err, BB_BAD_INPUT, "%s: feature %" PRId64 " cannot be clipped (%.300s); draw it again",
                       from->source, feature->id, bb_gis_last_error());
    }
    from->points += OGR_G_GetDimension(feature->geometry) == BB_POINTS;
    if (OGR_G_IsEmpty(lines) && OGR_G_IsEmpty(polygons)) return BB_OK;
    g_auto(bb_barrier_tags) tags = bb_barrier_tags_read(feature, from->kind, from->is_tagged);
    if (tags.left_out_as) {
        count_in(from->left_out, tags.left_out_as);
        return BB_OK;
    }
    if (!OGR_G_IsEmpty(lines)) {
        note_width(from, feature->id, &tags);
        add_row(from, g_steal_pointer(&lines), &tags);
    }
    if (!OGR_G_IsEmpty(polygons)) add_row(from, g_steal_pointer(&polygons), &tags);
    return BB_OK;
}

// Such as "path 32, tunnel 1".
static char *list_numbers(json_t *numbers, const char *unit) {
    GString *list = g_string_new(NULL);
    const char *key;
    json_t *number;
    json_object_foreach(numbers, key, number) {
        g_string_append_printf(list, "%s%s %.10g%s", list->len ? ", " : "", key, json_number_value(number),
                               unit);
    }
    return g_string_free(list, FALSE);
}

static int lines_with(const reading *from, bb_width_source source) {
    return (int)json_integer_value(json_object_get(from->lines_by_width_source, width_sources[source]));
}

static void report_widths(const reading *from, json_t *part) {
    const char *layer = bb_barrier_layer(from->kind), *flag = kinds[from->kind].width_flag;
    if (lines_with(from, BB_WIDTH_FROM_FIELD)) {
        bb_report_assume(part,
                         "Lines of %s that state their width: %d. One without a unit was read as metres.",
                         layer, lines_with(from, BB_WIDTH_FROM_FIELD));
    }
    if (lines_with(from, BB_WIDTH_FROM_CLASS)) {
        g_autofree char *widths = list_numbers(from->class_widths, " m");
        bb_report_assume(part, "Lines of %s whose width was assumed from their class: %d (%s).", layer,
                         lines_with(from, BB_WIDTH_FROM_CLASS), widths);
    }
    if (lines_with(from, BB_WIDTH_BY_DEFAULT)) {
        bb_report_assume(part, "Lines of %s with no width or known class, taken as %g m wide (%s): %d.",
                         layer, from->default_width_m, flag, lines_with(from, BB_WIDTH_BY_DEFAULT));
    } else if (from->asked_width_m != 0) {
        bb_report_warn(part, "%s was not used: %s has no line without a width or a known class.", flag,
                       from->source);
    }
    if (from->unread_widths) {
        bb_report_warn(
            part,
            "%s: widths that were ignored: %zu, such as %s. Write one length of up to %g m, such as "
            "4, 3.5 m or 12 ft.",
            from->source, from->unread_widths, from->first_unread, BB_MAX_BARRIER_WIDTH_M);
    }
}

static void report_reading(const reading *from, const bb_features *features, json_t *part) {
    bb_barriers_measure(from->rows, part);
    json_object_set(part, "widths_from", from->lines_by_width_source);
    json_object_set(part, "left_out", from->left_out);
    report_widths(from, part);
    if (json_object_size(from->left_out)) {
        g_autofree char *counts = list_numbers(from->left_out, "");
        bb_report_assume(part, "Left out of the %s, as no barrier to fire: %s.", bb_barrier_layer(from->kind),
                         counts);
    }
    if (from->points) bb_report_warn(part, "%s: points left out: %zu.", from->source, from->points);
    if (features->repaired)
        bb_report_warn(part, "%s: invalid polygons repaired: %zu.", from->source, features->repaired);
}

// It is most likely the wrong file, and would wipe out the layer.
static bb_status refuse_empty(const reading *from, bb_error *err) {
    const char *layer = bb_barrier_layer(from->kind);
    if (json_object_size(from->left_out)) {
        g_autofree char *counts = list_numbers(from->left_out, "");
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no barrier to fire on the map (left out: %s); check that it is the right "
                       "layer, or leave out --%s",
                       from->source, counts, layer);
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no line or polygon on the map, which is east %.0f to %.0f, north %.0f to %.0f in "
                   "the project's CRS; check the file's CRS and layer, or leave out --%s",
                   from->source, from->map.west_m, from->map.east_m, from->map.south_m, from->map.north_m,
                   layer);
}

static bb_status read_barriers(bb_import_job *job, reading from, json_t *part, bb_error *err) {
    from.map = bb_grid_extent(job->land.grid);
    g_auto(bb_features) features = {0};
    bb_status status = bb_features_read_near(from.source, job->def->source_crs, job->land.crs_wkt, &from.map,
                                             &features, err);
    if (status != BB_OK) return status;
    json_auto_t *tallies = json_pack("[{}{}{}]");
    from.left_out = json_array_get(tallies, 0);
    from.class_widths = json_array_get(tallies, 1);
    from.lines_by_width_source = json_array_get(tallies, 2);
    from.default_width_m = from.asked_width_m != 0 ? from.asked_width_m : kinds[from.kind].default_width_m;
    from.is_tagged = bb_features_are_tagged(&features);
    from.rows = job->barriers[from.kind] = bb_barrier_rows_new();
    for (size_t i = 0; i < features.count && status == BB_OK; i++) {
        status = bb_report_progress(job->def->progress, "reading the barriers",
                                    (double)i / (double)features.count, err);
        if (status == BB_OK) status = add_feature(&from, &features.items[i], err);
    }
    if (status != BB_OK) return status;
    if (from.rows->len == 0) return refuse_empty(&from, err);
    if (!features.has_own_crs) {
        bb_report_assume(part, "%s states no coordinate system, and was placed in %s.", from.source,
                         job->def->source_crs);
    }
    report_reading(&from, &features, part);
    return BB_OK;
}

static bb_status read_roads(bb_import_job *job, json_t *part, bb_error *err) {
    const reading from = {
        .kind = BB_BARRIER_ROAD, .source = job->def->roads, .asked_width_m = job->def->road_width_m};
    return read_barriers(job, from, part, err);
}

static bb_status read_water(bb_import_job *job, json_t *part, bb_error *err) {
    const reading from = {
        .kind = BB_BARRIER_WATER, .source = job->def->water, .asked_width_m = job->def->water_width_m};
    return read_barriers(job, from, part, err);
}

static bb_status store_roads(bb_import_job *job, bb_db *db, G_GNUC_UNUSED json_t *part, bb_error *err) {
    return bb_db_replace_barriers(db, BB_BARRIER_ROAD, job->barriers[BB_BARRIER_ROAD], err);
}

static bb_status store_water(bb_import_job *job, bb_db *db, G_GNUC_UNUSED json_t *part, bb_error *err) {
    return bb_db_replace_barriers(db, BB_BARRIER_WATER, job->barriers[BB_BARRIER_WATER], err);
}

const bb_addition bb_roads_addition = {"roads", offsetof(bb_import_def, roads), true, read_roads,
                                       store_roads};
const bb_addition bb_water_addition = {"water", offsetof(bb_import_def, water), true, read_water,
                                       store_water};
