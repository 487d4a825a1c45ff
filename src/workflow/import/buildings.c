// Reads --buildings: their outlines, types and storeys.
#include <inttypes.h>

#include "gis/geometry.h"
#include "gis/tags.h"
#include "src/workflow/import/additions.h"
#include "src/workflow/scene/building_tags.h"
#include "src/workflow/scene/buildings.h"

typedef struct {
    const bb_import_def *def;
    bb_building_type usual_type;
    size_t untagged, not_polygons, off_map, in_parts, without_type, unread;
    char *first_unread;
} reading;

static bb_status add_feature(reading *from, const bb_feature *feature, OGRGeometryH outline, GArray *rows,
                             bb_error *err) {
    g_autofree char *unknown = NULL;
    const int type = bb_building_type_of(feature, &unknown);
    if (unknown) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: feature %" PRId64 " has the building_type '%.40s'; give shanty, wooden or "
                       "secure, or rename the field and use --building-type",
                       from->def->buildings, feature->id, unknown);
    }
    const bb_tagged_storeys tagged = bb_storeys_of(feature);
    from->without_type += type < 0;
    if (tagged.unread && from->unread++ == 0)
        from->first_unread = tagged.unread;
    else
        g_free(tagged.unread);
    const bb_building_row row = {
        feature->id,
        OGR_G_Clone(outline),
        bb_feature_tag(feature, "name"),
        g_strdup(bb_building_type_name(type < 0 ? from->usual_type : (bb_building_type)type)),
        tagged.storeys,
        tagged.from};
    g_array_append_val(rows, row);
    return BB_OK;
}

// Fire passes between buildings, and not between the parts of one.
static bb_status add_parts(const bb_import_job *job, reading *from, const bb_feature *feature,
                           OGRGeometryH polygons, bb_error *err) {
    const guint before = job->buildings->len;
    bb_status status = BB_OK;
    for (int n = 0; status == BB_OK && n < OGR_G_GetGeometryCount(polygons); n++) {
        g_auto(OGRGeometryH) outline = bb_geometry_parts(OGR_G_GetGeometryRef(polygons, n), BB_POLYGONS);
        if (bb_building_is_on_map(outline, job->land.grid))
            status = add_feature(from, feature, outline, job->buildings, err);
    }
    from->off_map += job->buildings->len == before;
    from->in_parts += job->buildings->len > before + 1;
    return status;
}

static bb_status add_features(const bb_import_job *job, reading *from, const bb_features *features,
                              bb_error *err) {
    const bool needs_tag = bb_features_need_building_tag(features);
    bb_status status = BB_OK;
    for (size_t i = 0; i < features->count && status == BB_OK; i++) {
        const bb_feature *feature = &features->items[i];
        g_auto(OGRGeometryH) outline = bb_geometry_parts(feature->geometry, BB_POLYGONS);
        if (needs_tag && !bb_is_tagged_as_building(feature))
            from->untagged++;
        else if (OGR_G_IsEmpty(outline))
            from->not_polygons++;
        else
            status = add_parts(job, from, feature, outline, err);
        if (status == BB_OK)
            status = bb_report_progress(job->def->progress, "reading the buildings",
                                        (double)i / (double)features->count, err);
    }
    return status;
}

static void assume_storeys(const bb_import_job *job, json_t *part) {
    size_t from_height = 0, assumed = 0;
    for (guint i = 0; i < job->buildings->len; i++) {
        bb_building_row *row = &g_array_index(job->buildings, bb_building_row, i);
        from_height += g_strcmp0(row->storeys_from, "height") == 0;
        if (row->storeys > 0) continue;
        row->storeys = MAX(job->def->storeys, 1);
        row->storeys_from = "default";
        assumed++;
    }
    if (from_height)
        bb_report_assume(part, "Buildings whose storeys were taken from their height, at %g m each: %zu.",
                         BB_STOREY_M, from_height);
    if (assumed) {
        bb_report_assume(part, "Buildings of unknown height, taken as having %d storey%s (--storeys): %zu.",
                         MAX(job->def->storeys, 1), job->def->storeys > 1 ? "s" : "", assumed);
    } else if (job->def->storeys) {
        bb_report_warn(part, "--storeys was not used: every building's storeys are known.");
    }
}

static void report_reading(const reading *from, const bb_features *features, json_t *part) {
    const char *source = from->def->buildings;
    if (!features->has_own_crs)
        bb_report_assume(part, "%s states no coordinate system, and was placed in %s.", source,
                         from->def->source_crs);
    if (from->in_parts)
        bb_report_assume(part, "Features with several polygons, each of which was taken as a building: %zu.",
                         from->in_parts);
    if (from->without_type) {
        bb_report_assume(part, "Buildings of unknown type, taken as %s (--building-type): %zu.",
                         bb_building_type_name(from->usual_type), from->without_type);
    } else if (from->def->building_type) {
        bb_report_warn(part, "--building-type was not used: every building of %s has a type.", source);
    }
    if (from->unread)
        bb_report_warn(part, "%s: storeys or heights that could not be read, such as '%.40s': %zu.", source,
                       from->first_unread, from->unread);
    const size_t all = bb_vector_feature_count(source),
                 elsewhere = from->off_map + all - MIN(features->count, all);
    const struct {
        size_t count;
        const char *what;
    } counts[] = {{from->untagged, "features left out, as not tagged as buildings"},
                  {from->not_polygons, "points and lines left out"},
                  {elsewhere, "features left out, as off the map or without a geometry"},
                  {features->repaired, "invalid polygons repaired"}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (counts[i].count) bb_report_warn(part, "%s: %s: %zu.", source, counts[i].what, counts[i].count);
}

static bb_status read_buildings(bb_import_job *job, json_t *part, bb_error *err) {
    const bb_import_def *def = job->def;
    const int usual_type = def->building_type ? bb_building_type_named(def->building_type) : BB_SECURE;
    if (usual_type < 0)
        return bb_fail(err, BB_BAD_USAGE, "--building-type is '%.40s'; give shanty, wooden or secure",
                       def->building_type);
    reading from = {.def = def, .usual_type = usual_type};
    const bb_extent map = bb_grid_extent(job->land.grid);
    g_auto(bb_features) features = {0};
    job->buildings = bb_building_rows_new();
    bb_status status =
        bb_features_read_near(def->buildings, def->source_crs, job->land.crs_wkt, &map, &features, err);
    if (status == BB_OK) status = add_features(job, &from, &features, err);
    if (status == BB_OK) report_reading(&from, &features, part);
    g_free(from.first_unread);
    if (status != BB_OK) return status;
    if (job->buildings->len == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no building's polygon on the map, which is east %.0f to %.0f, north %.0f to "
                       "%.0f in the project's CRS; check the "
                       "file's CRS and layer, or give points to --assets",
                       def->buildings, map.west_m, map.east_m, map.south_m, map.north_m);
    }
    if (def->surface_model) status = bb_import_storeys_from_surface(job, part, err);
    assume_storeys(job, part);
    bb_buildings_measure(job->buildings, part);
    g_auto(bb_buildings) tried = {0};
    return status == BB_OK
               ? bb_buildings_of_rows(def->buildings, job->land.grid, job->buildings, &tried, part, err)
               : status;
}

static bb_status store_buildings(bb_import_job *job, bb_db *db, G_GNUC_UNUSED json_t *part, bb_error *err) {
    return bb_db_replace_buildings(db, job->buildings, err);
}

const bb_addition bb_buildings_addition = {"buildings", offsetof(bb_import_def, buildings), true,
                                           read_buildings, store_buildings};
