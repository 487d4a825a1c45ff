// Reads the four canopy layers, and checks their values against their units.
#include <math.h>

#include "gis/align.h"
#include "src/workflow/import/job.h"

// The limits are estimates, set wide: they catch a wrong unit, not an unusual forest.
typedef struct {
    bb_band_unit landfire, metric;
    const char *shown_unit;
    float shown_per_si;
    float least_top, most_top;  // in SI, of the layer's largest value
} canopy_measure;

static const canopy_measure measures[BB_LAYER_KINDS] = {
    [BB_LAYER_CANOPY_COVER] = {{"%", 0.01}, {"%", 0.01}, "%", 100, 0, 1.0001F},
    [BB_LAYER_CANOPY_HEIGHT] = {{"m x 10", 0.1}, {"m", 1}, " m", 1, 1.5F, 120},
    [BB_LAYER_CANOPY_BASE] = {{"m x 10", 0.1}, {"m", 1}, " m", 1, 0, 120},
    [BB_LAYER_CANOPY_DENSITY] = {{"kg/m3 x 100", 0.01}, {"kg/m3", 1}, " kg/m3", 1, 0.0099F, 0.99F},
};

static float *values_of(bb_landscape *land, bb_layer_kind kind) {
    float *const layers[] = {land->canopy_cover_frac, land->canopy_height_m, land->canopy_base_m,
                             land->canopy_density_kg_m3};
    return layers[kind - BB_LAYER_CANOPY_COVER];
}

static bool is_from_landscape(const bb_import_job *job) {
    return !job->def->canopy_cover;
}

static bool is_from_stack(const bb_import_job *job) {
    return is_from_landscape(job) && job->landscape_is_stack;
}

static const bb_band_unit *unit_of(const bb_import_job *job, const bb_raster *layer) {
    const bb_canopy_units asked = job->def->canopy_units;
    const bb_band_unit *declared = bb_band_declared_unit(layer->tiles[0].band, layer->kind);
    // The flag's two choices do not differ on cover, so it must not turn an .lcp's classes into percent.
    if (declared && (asked == BB_CANOPY_UNSTATED || layer->kind == BB_LAYER_CANOPY_COVER)) return declared;
    const bool is_landfire =
        asked == BB_CANOPY_UNSTATED ? is_from_landscape(job) : asked == BB_CANOPY_LANDFIRE;
    return is_landfire ? &measures[layer->kind].landfire : &measures[layer->kind].metric;
}

static bool is_unit_stated(const bb_import_job *job, const bb_raster *layer) {
    return job->def->canopy_units != BB_CANOPY_UNSTATED ||
           bb_band_declared_unit(layer->tiles[0].band, layer->kind);
}

static bb_status refuse_other_unit(const bb_import_job *job, const bb_raster *layer, bb_error *err) {
    bool is_feet = false;
    g_autofree char *hint =
        bb_band_hint_against_metres(layer->tiles[0].band, layer->name, layer->kind, &is_feet);
    if (!hint || layer->kind == BB_LAYER_CANOPY_COVER || is_unit_stated(job, layer)) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s may have its %s in %s, as %s; convert it to metres, and state the units with "
                   "--canopy-units metric or landfire",
                   layer->name, bb_layer_name(layer->kind), is_feet ? "feet" : "another unit than metres",
                   hint);
}

static float largest_on_map(const bb_import_job *job, const float *values) {
    float largest = 0;
    for (size_t cell = 0; cell < bb_grid_cells(job->land.grid); cell++) {
        if (job->cell_state[cell] == BB_CELL_ON_MAP && values[cell] > largest) largest = values[cell];
    }
    return largest;
}

static bb_status check_top(const bb_import_job *job, const bb_raster *layer, const bb_band_unit *unit,
                           double top_si, bb_error *err) {
    const canopy_measure *measure = &measures[layer->kind];
    const bool is_too_small = top_si > 0 && top_si < measure->least_top && !is_unit_stated(job, layer) &&
                              unit == &measure->landfire;
    if (top_si <= measure->most_top && !is_too_small) return BB_OK;
    const bool could_be_landfire = unit != &measure->landfire && layer->kind != BB_LAYER_CANOPY_COVER;
    const char *cure = is_too_small ? "if it is in m and kg/m3, add --canopy-units metric"
                       : could_be_landfire
                           ? "if it is in LANDFIRE's units (m x 10, kg/m3 x 100), add "
                             "--canopy-units landfire"
                           : "check that it is the right layer, and that its value for no data "
                             "is declared (gdal_edit.py -a_nodata)";
    return bb_fail(err, BB_BAD_INPUT, "%s: read as %s, its largest %s is %.4g%s, which no forest has; %s",
                   layer->name, unit->name, bb_layer_name(layer->kind), top_si * measure->shown_per_si,
                   measure->shown_unit, cure);
}

// FARSITE reads its four classes of cover as these percentages.
static void classes_to_percent(float *values, size_t cells) {
    static const float cover_pct[] = {0, 10, 30, 60, 75};
    for (size_t cell = 0; cell < cells; cell++) {
        if (values[cell] <= 4) values[cell] = cover_pct[(int)values[cell]];
        if (values[cell] == 99) values[cell] = 0;  // its other code for no cover
    }
}

static bb_status read_layer(bb_import_job *job, const bb_raster *layer, bb_error *err) {
    static const bb_band_unit fraction = {"fraction", 1};
    const size_t cells = bb_grid_cells(job->land.grid);
    float *values = values_of(&job->land, layer->kind);
    bb_status status = refuse_other_unit(job, layer, err);
    // By the nearest cell, like the fuel, so that a cell's five values come from the same place.
    if (status == BB_OK) {
        status = bb_raster_align(layer, job->land.grid, job->land.crs_wkt, BB_ALIGN_NEAREST,
                                 job->def->progress, values, err);
    }
    if (status != BB_OK) return status;

    const bb_band_unit *unit = unit_of(job, layer);
    if (unit->to_si == 0) classes_to_percent(values, cells);
    const float top = largest_on_map(job, values);
    const bool is_float = GDALDataTypeIsFloating(GDALGetRasterDataType(layer->tiles[0].band));
    if (layer->kind == BB_LAYER_CANOPY_COVER && is_float && top > 0 && top <= 1) {
        unit = &fraction;
        bb_report_warn(job->report,
                       "%s has no canopy cover above 1, so it was read as a fraction, not as percent.",
                       layer->name);
    }
    const double to_si = unit->to_si == 0 ? 0.01 : unit->to_si;
    status = check_top(job, layer, unit, top * to_si, err);
    if (status != BB_OK) return status;

    // A stack's bands describe the same ground, but a separate layer often has data only under forest.
    const size_t voids = bb_import_count_voids(job, values, is_from_stack(job));
    for (size_t cell = 0; cell < cells; cell++)
        values[cell] = isnan(values[cell]) ? 0 : (float)(values[cell] * to_si);
    bb_import_report_layer(job, layer, unit->name, voids);
    return BB_OK;
}

// Keeps the landscape's promise that a cell has a whole canopy or none.
static void drop_partial_canopies(bb_import_job *job) {
    bb_landscape *land = &job->land;
    size_t dropped = 0;
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        const bool has_cover = land->canopy_cover_frac[cell] > 0;
        if (has_cover && land->canopy_height_m[cell] > 0 && land->canopy_density_kg_m3[cell] > 0) continue;
        dropped += has_cover && job->cell_state[cell] == BB_CELL_ON_MAP;
        land->canopy_cover_frac[cell] = land->canopy_height_m[cell] = 0;
        land->canopy_base_m[cell] = land->canopy_density_kg_m3[cell] = 0;
    }
    if (dropped == 0) return;
    bb_report_warn(job->report,
                   "%zu cells (%.1f ha) have canopy cover but no height or no density, and got no trees.",
                   dropped, bb_import_hectares(job, dropped));
}

static void fill_layer(bb_import_job *job, bb_layer_kind kind) {
    const double number = bb_import_canopy_number(job->def, kind);
    float *values = values_of(&job->land, kind);
    for (size_t cell = 0; cell < bb_grid_cells(job->land.grid); cell++) values[cell] = (float)number;
    json_object_set_new(job->report, "canopy_partly_assumed", json_true());
    bb_report_assume(job->report, "The %s was assumed to be %g%s wherever there is cover, not measured.",
                     bb_layer_name(kind), number, measures[kind].shown_unit);
}

bb_status bb_import_canopy(bb_import_job *job, bb_error *err) {
    if (!bb_import_has(job, BB_LAYER_CANOPY_COVER)) return BB_OK;
    bool took_default_units = false;
    for (int kind = BB_LAYER_CANOPY_COVER; kind <= BB_LAYER_CANOPY_DENSITY; kind++) {
        if (!bb_import_has(job, kind)) {
            fill_layer(job, kind);
            continue;
        }
        const bb_status status = read_layer(job, &job->layers[kind], err);
        if (status != BB_OK) return status;
        took_default_units |= kind != BB_LAYER_CANOPY_COVER && !is_unit_stated(job, &job->layers[kind]);
    }
    drop_partial_canopies(job);
    const bb_raster *height = &job->layers[BB_LAYER_CANOPY_HEIGHT];
    if (took_default_units) {
        bb_report_assume(job->report, "The canopy was read in %s (--canopy-units).",
                         is_from_landscape(job) ? "LANDFIRE's units: m x 10 and kg/m3 x 100" : "m and kg/m3");
    }
    if (!is_from_stack(job))
        bb_report_assume(job->report, "Where a canopy layer has no data, there are no trees.");
    const float tallest_m = largest_on_map(job, job->land.canopy_height_m);
    if (bb_import_has(job, BB_LAYER_CANOPY_HEIGHT) && tallest_m > 0 && tallest_m < 5) {
        bb_report_warn(job->report, "The tallest canopy in %s is only %.1f m; check --canopy-units.",
                       height->name, tallest_m);
    }
    return BB_OK;
}
