// The score command. Both fires become polygons, so the areas are exact whatever the grids.
#include "backburn/score.h"

#include <math.h>

#include "backburn/internal/fail.h"
#include "gis/burned_raster.h"
#include "gis/geometry.h"
#include "gis/vector.h"
#include "gis/vector_layer.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"

#define POINT_IGNITION_CELLS 4.5  // a point lights at most the four cells around it

typedef struct {
    double simulated_m2, observed_m2, both_m2;
} overlap;

bb_score_def bb_default_score_def(void) {
    return (bb_score_def){.at_s = INFINITY};
}

static bb_status read_run(const bb_score_def *def, bb_burned_raster *arrival, json_t *report, bb_error *err) {
    g_autofree char *path = g_build_filename(def->run, "arrival_time.tif", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s holds no arrival_time.tif; name first the folder that 'backburn run --out' wrote",
                       def->run);
    }
    const bb_status status = bb_burned_raster_read(path, NULL, arrival, err);
    if (status != BB_OK) return status;
    if (!arrival->is_minutes || arrival->file.tiles[0].unit_m != 1) {
        return bb_fail(err, BB_BAD_INPUT, "%s is not in minutes on a grid in metres; run the fire again",
                       path);
    }
    g_autofree char *summary_path = g_build_filename(def->run, "summary.json", NULL);
    json_auto_t *summary = json_load_file(summary_path, 0, NULL);
    const json_t *simulated_s = json_object_get(summary, "simulated_s");
    if (simulated_s && isfinite(def->at_s) && def->at_s > json_number_value(simulated_s) + 0.5) {
        bb_report_warn(report, "--at is after the end of the run, at %g min, so the whole run was scored.",
                       json_number_value(simulated_s) / 60);
    }
    if (json_is_true(json_object_get(summary, "reached_edge"))) {
        bb_report_warn(
            report,
            "By its end the simulated fire had reached the edge of its map, and might have been larger.");
    }
    return BB_OK;
}

// Whatever is neither is left to the reader of vectors to explain.
static bool is_raster(const char *source) {
    g_auto(GDALDatasetH) vector = NULL;
    g_auto(GDALDatasetH) raster = NULL;
    OGRLayerH layer = NULL;
    return bb_vector_layer_open(source, &vector, &layer, NULL) != BB_OK &&
           bb_gis_open(source, GDAL_OF_RASTER, NULL, &raster, NULL) == BB_OK &&
           GDALGetRasterCount(raster) > 0;
}

static bb_status read_observed(const bb_score_def *def, const char *crs_wkt, OGRGeometryH *observed,
                               json_t *report, bb_error *err) {
    if (!is_raster(def->observed)) {
        json_object_set_new(report, "observed_as", json_string("polygons"));
        return bb_area_read(def->observed, def->source_crs, crs_wkt, observed, err);
    }
    g_auto(bb_burned_raster) raster = {0};
    const bb_status status = bb_burned_raster_read(def->observed, def->source_crs, &raster, err);
    if (status != BB_OK) return status;
    json_object_set_new(report, "observed_as",
                        json_string(raster.has_times ? "arrival times" : "cells above 0"));
    if (isfinite(def->at_s) && !raster.is_minutes) {
        bb_report_warn(report, "%s does not say that its values are minutes, so --at was not applied to it.",
                       def->observed);
    }
    return bb_burned_raster_ground(&raster, raster.is_minutes ? def->at_s / 60 : INFINITY, crs_wkt, observed,
                                   err);
}

// NAN on failure.
static double shared_m2(OGRGeometryH a, OGRGeometryH b) {
    g_auto(OGRGeometryH) shared = OGR_G_Intersection(a, b);
    g_auto(OGRGeometryH) polygons = shared ? bb_geometry_parts(shared, BB_POLYGONS) : NULL;
    return polygons ? OGR_G_Area(polygons) : NAN;
}

// Rounding can leave a difference just under zero.
static json_t *hectares(double area_m2) {
    return bb_json_number(area_m2 > 0 ? area_m2 / 1e4 : 0, 4);
}

static void report_overlap(overlap areas, json_t *report) {
    const double sum_m2 = areas.simulated_m2 + areas.observed_m2, both_m2 = fmax(areas.both_m2, 0);
    const bool is_defined = sum_m2 > 0.01;
    json_object_set_new(report, "sorensen", bb_json_number(is_defined ? 2 * both_m2 / sum_m2 : NAN, 4));
    json_object_set(report, "overlap", json_object_get(report, "sorensen"));
    json_object_set_new(report, "jaccard",
                        bb_json_number(is_defined ? both_m2 / (sum_m2 - both_m2) : NAN, 4));
    json_object_set_new(report, "simulated_ha", hectares(areas.simulated_m2));
    json_object_set_new(report, "observed_ha", hectares(areas.observed_m2));
    json_object_set_new(report, "both_ha", hectares(both_m2));
    json_object_set_new(report, "missed_ha", hectares(areas.observed_m2 - both_m2));
    json_object_set_new(report, "overpredicted_ha", hectares(areas.simulated_m2 - both_m2));
}

static bb_status report_off_map(const bb_score_def *def, const bb_raster_tile *tile, OGRGeometryH observed,
                                json_t *report, bb_error *err) {
    const bb_extent map =
        bb_grid_extent((bb_grid){tile->nx, tile->ny, tile->to_map[1], tile->to_map[0], tile->to_map[3]});
    g_auto(OGRGeometryH) frame = bb_geometry_of_extent(map);
    const double observed_m2 = OGR_G_Area(observed), on_map_m2 = shared_m2(observed, frame);
    if (observed_m2 == 0) {
        return bb_fail(err, BB_BAD_INPUT, "%s shows no burned ground%s; check that it is the right file",
                       def->observed, isfinite(def->at_s) ? " by the time of --at" : "");
    }
    if (on_map_m2 == 0) {
        const bb_extent fire = bb_geometry_extent(observed);
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s lies wholly off the run's map: at east %.0f, north %.0f, while the map is east %.0f to "
            "%.0f, north %.0f to %.0f; check the file and its CRS",
            def->observed, (fire.west_m + fire.east_m) / 2, (fire.south_m + fire.north_m) / 2, map.west_m,
            map.east_m, map.south_m, map.north_m);
    }
    json_object_set_new(report, "observed_off_map_ha", hectares(observed_m2 - on_map_m2));
    if (observed_m2 - on_map_m2 > 1e-4 * observed_m2) {
        bb_report_warn(report, "%.2f ha of the observed fire lie off the run's map, and count as missed.",
                       (observed_m2 - on_map_m2) / 1e4);
    }
    return BB_OK;
}

static bb_status compare(const bb_score_def *def, const bb_burned_raster *arrival, OGRGeometryH observed,
                         json_t *report, bb_error *err) {
    const bb_raster_tile *tile = arrival->file.tiles;
    g_auto(OGRGeometryH) simulated = NULL;
    g_auto(OGRGeometryH) start = NULL;
    bb_status status = bb_burned_raster_ground(arrival, def->at_s / 60, tile->crs_wkt, &simulated, err);
    if (status == BB_OK) status = bb_burned_raster_ground(arrival, 0, tile->crs_wkt, &start, err);
    if (status != BB_OK) return status;
    const overlap whole = {OGR_G_Area(simulated), OGR_G_Area(observed), shared_m2(simulated, observed)};
    const double start_m2 = OGR_G_Area(start), observed_start_m2 = shared_m2(start, observed);
    if (isnan(whole.both_m2 + observed_start_m2)) {
        return bb_fail(err, BB_BAD_INPUT, "%s cannot be laid over the run (%.300s); simplify it",
                       def->observed, bb_gis_last_error());
    }
    report_overlap(whole, report);
    json_object_set_new(report, "start_ha", hectares(start_m2));
    const bool began_as_area = start_m2 > POINT_IGNITION_CELLS * tile->to_map[1] * tile->to_map[1];
    json_t *growth = began_as_area ? json_object() : json_null();
    if (began_as_area) {
        report_overlap((overlap){whole.simulated_m2 - start_m2, whole.observed_m2 - observed_start_m2,
                                 whole.both_m2 - observed_start_m2},
                       growth);
    }
    json_object_set_new(report, "growth", growth);
    return BB_OK;
}

bb_status bb_score(const bb_score_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    if (!def->run || !def->observed)
        return bb_fail(err, BB_BAD_USAGE, "name a run's folder and the observed fire");
    if (!(def->at_s > 0))
        return bb_fail(err, BB_BAD_USAGE, "--at must be a time after the ignition, such as 2h");
    bb_gis_init();
    json_auto_t *result = bb_report_new();
    json_object_set_new(result, "run", bb_json_text(def->run));
    json_object_set_new(result, "observed", bb_json_text(def->observed));
    json_object_set_new(result, "at_s", bb_json_number(def->at_s, 3));
    g_auto(bb_burned_raster) arrival = {0};
    g_auto(OGRGeometryH) observed = NULL;
    bb_status status = read_run(def, &arrival, result, err);
    if (status == BB_OK) status = read_observed(def, arrival.file.tiles[0].crs_wkt, &observed, result, err);
    if (status == BB_OK) status = report_off_map(def, arrival.file.tiles, observed, result, err);
    if (status == BB_OK) status = compare(def, &arrival, observed, result, err);
    return status == BB_OK ? bb_report_to_text(result, report, err) : status;
}
