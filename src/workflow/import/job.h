// An import in progress, and its stages in the order that they run. Each stage adds its part to the report.
#ifndef BACKBURN_WORKFLOW_IMPORT_JOB_H
#define BACKBURN_WORKFLOW_IMPORT_JOB_H

#include "backburn/internal/landscape.h"
#include "db/barriers.h"
#include "gis/footprint.h"
#include "src/workflow/common/report.h"
#include "src/workflow/import/legend.h"
#include "src/workflow/inventory/inventory.h"

enum { BB_MAX_PROJECT_CELLS = 50000000 };

#define BB_NO_TREES_ASSUMPTION                                                                               \
    "There are no trees, so no crown fire and no shelter from the wind: no input gives a canopy."

typedef enum { BB_CELL_ON_MAP, BB_CELL_NO_DATA, BB_CELL_OUTSIDE_AREA } bb_cell_state;

typedef struct {
    const bb_import_def *def;
    json_t *report;
    bb_legend_table legend;
    bb_raster layers[BB_LAYER_KINDS];  // one that was not given has no tiles
    bb_footprint footprints[BB_LAYER_KINDS];
    bb_bounds shared_lonlat;  // the ground that all the inputs have in common
    bb_landscape land;
    uint8_t *cell_state;  // a bb_cell_state for each cell
    bb_custom_fuels custom_fuels;
    GArray *barriers[BB_BARRIER_KINDS];  // of bb_barrier_row
    GArray *assets;                      // of bb_asset_row
    GArray *buildings;                   // of bb_building_row
    bb_inventory_files inventory;
    bool cover_is_polygons;
    bool landscape_is_stack;         // the bands of one file
    const bb_fuel_model *only_fuel;  // of all the ground, in place of a raster
} bb_import_job;

// Opens the legend and the rasters, and reads none of their cells.
bb_status bb_import_open(bb_import_job *job, bb_error *err);

bool bb_import_cover_is_polygons(const bb_import_def *def);

// Once the legend and the DEM are open.
bb_status bb_import_open_cover_polygons(bb_import_job *job, bb_error *err);

// Finds the ground that the inputs share.
bb_status bb_import_overlap(bb_import_job *job, bb_error *err);

// Chooses the grid, makes an empty landscape on it and marks the cells outside --area.
bb_status bb_import_grid(bb_import_job *job, bb_error *err);

bb_status bb_import_elevation(bb_import_job *job, bb_error *err);

// Does nothing unless there are canopy layers.
bb_status bb_import_canopy(bb_import_job *job, bb_error *err);

// Gives each cell on the map its fuel and, if there are no canopy layers, its legend's canopy.
bb_status bb_import_classes(bb_import_job *job, bb_error *err);

// Makes the stands and plots, and writes the project.
bb_status bb_import_store(bb_import_job *job, bb_error *err);

// What the stages share.

static inline bool bb_import_has(const bb_import_job *job, bb_layer_kind kind) {
    return job->layers[kind].tile_count > 0;
}

// For a grid that is no input's: that of --crs or the local UTM zone, and cells for inputs of that size.
bb_status bb_import_new_crs(const bb_import_def *def, bb_bounds lonlat, OGRSpatialReferenceH *crs,
                            bb_error *err);
double bb_import_new_cell_m(const bb_import_def *def, double coarser_input_m);

// Of a raster of heights. An assumption goes into `report`.
bb_status bb_import_height_unit(const bb_import_def *def, const bb_raster *dem, json_t *report,
                                const bb_band_unit **unit, bb_error *err);

// The one value that stands in for a canopy layer, or NAN.
static inline double bb_import_canopy_number(const bb_import_def *def, bb_layer_kind kind) {
    const double numbers[] = {NAN, def->canopy_height_m, def->canopy_base_m, def->canopy_density_kg_m3};
    return bb_layer_is_canopy(kind) ? numbers[kind - BB_LAYER_CANOPY_COVER] : NAN;
}

// The land cover or the fuel raster, whichever was given; the DEM if neither was.
static inline const bb_raster *bb_import_class_layer(const bb_import_job *job) {
    if (job->only_fuel) return &job->layers[BB_LAYER_ELEVATION];
    return &job->layers[job->def->cover ? BB_LAYER_LAND_COVER : BB_LAYER_FUEL];
}

static inline double bb_import_hectares(const bb_import_job *job, size_t cells) {
    return (double)cells * job->land.grid.cell_m * job->land.grid.cell_m / 1e4;
}

// Counts the cells inside the area whose value is NAN, and takes them off the map if `masks`.
size_t bb_import_count_voids(bb_import_job *job, const float *values, bool masks);

// Adds a row to the report's `layers`.
void bb_import_report_layer(bb_import_job *job, const bb_raster *layer, const char *units, size_t void_cells);

#endif
