// Everything that the output files of one fire are made from, whichever model burned it.
#ifndef BACKBURN_GIS_BURN_SHEET_H
#define BACKBURN_GIS_BURN_SHEET_H

#include "backburn/internal/forest.h"
#include "backburn/internal/landscape.h"
#include "backburn/internal/prescription.h"
#include "gis/mapped_building.h"
#include "gis/perimeters.h"

enum { BB_MAX_FIGURES = 8 };

typedef struct {
    char label[40], value[56];
} bb_figure;

// Where fire got over a break, a road or water.
typedef struct {
    double east_m, north_m, time_s;
    bool by_ember;        // or else by flame
    const char *barrier;  // "plan", "road" or "water"
    int64_t barrier_id;   // in its layer; -1 for none
    double width_m;       // INFINITY if it is not known
    double jump_m, intensity_kw_m, flame_length_m;
} bb_mapped_crossing;

typedef struct {
    const bb_burn *burn;
    const bb_perimeters *perimeters;
    const bb_landscape *land;   // with its CRS; it covers the burn's grid, and may reach beyond it
    OGRGeometryH ignition;      // points, lines and polygons
    const char *plan;           // its name; NULL for the untreated land
    const char *fire_id;        // the same under every plan
    OGRGeometryH treated;       // a multipolygon; NULL without a plan
    OGRGeometryH roads, water;  // centre lines and polygons, near the fire; may be NULL
    const GArray *crossings;    // of bb_mapped_crossing; NULL if the model does not record them
    OGRGeometryH focus, water_drops, retardant_drops;  // polygons; each may be NULL
    OGRGeometryH crews;                                // lines and points; may be NULL
    const bb_mapped_building *buildings;               // one for each of the burn's fates
    size_t building_count;
    const bb_tree *trees;  // one for each of the burn's fates
    size_t tree_count;
    const bb_species *(*species_of)(int id);
    GDateTime *start;
    double true_north_deg, wind_from_grid_deg;  // clockwise from the grid's north
    bool windy;
    const char *perimeter_formats;  // besides the GeoPackage; may be NULL

    // For people, in UTF-8.
    const char *title, *subtitle, *wind, *caveats;
    bb_figure figures[BB_MAX_FIGURES];  // those without a label are left out
} bb_burn_sheet;

// Writes the rasters, the perimeters, the QGIS project and the map into `folder`, which must be empty.
bb_status bb_burn_sheet_write(const bb_burn_sheet *sheet, const char *folder, bb_progress progress,
                              bb_error *err);

// The fire and its ignition with a margin, in a frame of that shape.
bb_extent bb_burn_sheet_frame(const bb_burn_sheet *sheet, double width_per_height);

// Where the coupled model's embers started fires: a multipoint, to be destroyed.
OGRGeometryH bb_spot_fires_of(const bb_burn *burn);

// So long after ignition, as a GeoPackage holds a time: 2016-08-01T13:00:00.000Z.
typedef struct {
    char text[32];
} bb_time_text;
bb_time_text bb_format_time(GDateTime *start, double after_s);

#endif
