// Making a project from a user's rasters, and adding to one.
#ifndef BACKBURN_IMPORT_H
#define BACKBURN_IMPORT_H

#include "backburn/status.h"

BB_BEGIN_DECLS

// An unstated unit is the one that an .lcp file declares, or else metres, or the one named below. A file that
// hints at another is refused until its unit is stated.
typedef enum { BB_HEIGHTS_UNSTATED = -1, BB_HEIGHTS_IN_METRES, BB_HEIGHTS_IN_FEET } bb_height_units;
typedef enum {
    BB_CANOPY_UNSTATED = -1,  // LANDFIRE's for the bands of a landscape, metric for separate layers
    BB_CANOPY_LANDFIRE,       // %, m x 10, m x 10, kg/m3 x 100
    BB_CANOPY_METRIC          // %, m, m, kg/m3
} bb_canopy_units;

// Which of a legend's two columns of fuel models applies. If unstated, the arid one.
typedef enum { BB_CLIMATE_UNSTATED = -1, BB_CLIMATE_ARID, BB_CLIMATE_HUMID } bb_climate;

#define BB_DEFAULT_ROAD_WIDTH_M 4.0
#define BB_DEFAULT_WATER_WIDTH_M 3.0
#define BB_DEFAULT_ASSET_VALUE 1.0
#define BB_DEFAULT_ASSET_LOSS_PCT 100.0

// The unit of a column whose name states none. If it is unstated here too, it is asked for.
typedef enum { BB_DBH_UNSTATED = -1, BB_DBH_MM, BB_DBH_CM, BB_DBH_INCHES } bb_dbh_units;
typedef enum { BB_PER_AREA_UNSTATED = -1, BB_PER_HECTARE, BB_PER_ACRE } bb_per_area;

// What foresters know of the forest. Each file changes only the ground that it covers, and any may be NULL.
typedef struct {
    const char *species;       // a CSV table of species to add or change
    const char *stands;        // polygons
    const char *canopy_model;  // a raster of heights above the ground
    const char *trees;         // a CSV table or points: mapped trees, or sampled ones with expansion factors
    const char *trees_area;    // polygons in which every tree was mapped; NULL to tell from the trees
    const char *sample_plots;  // a CSV table or points: where the sampled trees' plots are
    double sample_radius_m;    // that a plot outside any stand speaks for; 0 for the default
    const char *columns;       // such as "dbh=DIAM,species=ART"
    bb_dbh_units dbh_units;
    bb_height_units height_units;
    bb_per_area per_area;
    double origin_lon_deg, origin_lat_deg;  // of an x and y in local metres; NAN for none
    const char *default_species;
} bb_inventory_def;

// Give `dem` with `cover` and `legend`, `dem` with `fuel`, or `landscape`. Any other text may be NULL.
// Or give only `roads`, `water`, `assets`, `buildings`, `fuel_models` or an `inventory`, to change just those
// in an existing project.
typedef struct {
    const char *project;
    bool replace;  // an existing project, with its plans and runs

    const char *const *dem;  // tiles, ending in NULL
    const char *cover;
    const char *fuel;         // a raster, or the number or code of one model for all the ground
    const char *landscape;    // an .lcp file, a stack of bands, or a folder or archive of layers
    const char *cover_field;  // if `cover` is polygons: the field of their classes; NULL for a usual one
    const char *legend;       // a built-in name or a CSV file; with `fuel` or `landscape`, codes to change
    const char *canopy_cover, *canopy_height, *canopy_base, *canopy_density;  // all four or none
    // One value for every cell with cover, in place of a layer or of a landscape's band; NAN for none.
    double canopy_height_m, canopy_base_m, canopy_density_kg_m3;
    bb_height_units dem_units;
    bb_canopy_units canopy_units;
    bb_climate climate;

    const char *fuel_models;             // custom ones: an .fmd file, a FARSITE input file or a CSV table
    const char *roads, *water;           // lines and polygons: a file that GDAL reads, or FILE:LAYER
    double road_width_m, water_width_m;  // of lines with no width or known class; 0 for the default

    const char *assets;            // points, lines and polygons
    double asset_value;            // of those that state none; NAN for the default
    const double *asset_loss_pct;  // likewise, for each of the six classes of flame length; may be NULL

    const char *buildings;      // polygons
    const char *building_type;  // shanty, wooden or secure, of those that state none; NULL for secure
    const char *surface_model;  // a raster of roofs and ground, for those that state no storeys
    int storeys;                // of the rest; 0 for one

    bb_inventory_def inventory;

    const char *area;        // polygons to keep
    double cell_m;           // 0 to choose from the inputs
    const char *crs;         // of the project
    const char *source_crs;  // of the inputs that state none
    bb_progress progress;
} bb_import_def;

bb_import_def bb_default_import_def(void);

// The report is also stored in the project. Its `assumptions` are sentences to repeat beside any result, and
// its `classes` say what fuel and canopy each code became. Its `added` has a part for each of
// `roads`, `water`, `assets`, `buildings`, `fuel_models`, `species`, `stands`, `trees` and `canopy_model`
// that was given.
bb_status bb_import(const bb_import_def *def, char **report, bb_error *err);

// A built-in legend: nlcd, worldcover, corine or cglc; or species. The report's `csv` is the table, ready to
// edit.
bb_status bb_legend(const char *name, char **report, bb_error *err);

BB_END_DECLS

#endif
