// The trees command: stores generated trees, so that QGIS can show and edit them.
#include "backburn/project.h"
#include "gis/geometry.h"
#include "gis/vector.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/forest/project_trees.h"

bb_trees_def bb_default_trees_def(void) {
    return (bb_trees_def){0};
}

static bb_status read_area(const bb_trees_def *def, OGRGeometryH *area, bb_error *err) {
    g_autofree char *crs_wkt = NULL;
    const bb_status status = bb_db_peek_crs(def->project, &crs_wkt, err);
    return status == BB_OK ? bb_area_read(def->area, def->source_crs, crs_wkt, area, err) : status;
}

// `area` may be NULL.
static bb_status store(bb_db *db, const bb_trees_def *def, OGRGeometryH area, int64_t *added, bb_error *err) {
    if (!area) return bb_project_store_all_trees(db, def->progress, added, err);
    g_auto(OGRGeometryH) on_map = bb_geometry_clip(area, BB_POLYGONS, bb_grid_extent(bb_db_grid(db)));
    if (on_map && !OGR_G_IsEmpty(on_map))
        return bb_project_store_trees(db, on_map, def->progress, added, err);
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s lies outside the map of %s; check its CRS against the extent that 'backburn info' shows",
        def->area, def->project);
}

bb_status bb_store_trees(const bb_trees_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    if (def->source_crs && !def->area) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--source-crs is for the file of --area; give that, or leave it out");
    }
    bb_gis_init();
    g_auto(OGRGeometryH) area = NULL;
    g_autoptr(bb_db) db = NULL;
    int64_t added = 0;
    bb_status status = def->area ? read_area(def, &area, err) : BB_OK;
    if (status == BB_OK) status = bb_project_open(def->project, BB_DB_WRITE, NULL, &db, err);
    if (status == BB_OK) status = store(db, def, area, &added, err);
    if (status != BB_OK) return status;

    json_auto_t *result = bb_report_new();
    json_object_set_new(result, "project", bb_json_text(def->project));
    json_object_set_new(result, "added_trees", json_integer(added));
    status = bb_project_report_stored(db, result, err);
    if (status == BB_OK) status = bb_db_commit(db, err);
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}
