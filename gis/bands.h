// What the bands of a raster file hold, and in which units, as far as the file says.
#ifndef BACKBURN_GIS_BANDS_H
#define BACKBURN_GIS_BANDS_H

#include "gis/session.h"

typedef enum {
    BB_LAYER_ELEVATION,
    BB_LAYER_FUEL,
    BB_LAYER_CANOPY_COVER,
    BB_LAYER_CANOPY_HEIGHT,
    BB_LAYER_CANOPY_BASE,
    BB_LAYER_CANOPY_DENSITY,
    BB_LAYER_LAND_COVER,
    BB_LAYER_KINDS,  // that an import reads
    BB_LAYER_IGNITION_DENSITY = BB_LAYER_KINDS
} bb_layer_kind;

static inline bool bb_layer_is_canopy(bb_layer_kind kind) {
    return kind >= BB_LAYER_CANOPY_COVER && kind <= BB_LAYER_CANOPY_DENSITY;
}

// Such as "canopy height".
const char *bb_layer_name(bb_layer_kind kind);

// Whether a band's or a file's name says that it holds that layer; and Scott and Burgan's fuel models.
bool bb_name_is_of_layer(const char *name, bb_layer_kind kind);
bool bb_name_is_of_40_models(const char *name);

// The band of a file that was given for one layer: its only band, or the one named for that layer.
bb_status bb_band_of_file(GDALDatasetH dataset, const char *path, bb_layer_kind kind, int *band,
                          bb_error *err);

typedef struct {
    int band[BB_LAYER_KINDS];  // from 1, or 0 for a layer that is not there
    bool by_position;          // the bands have no names, so LANDFIRE's order was assumed
} bb_stack;

// The bands of a landscape file. It is an error if elevation or fuel is missing.
bb_status bb_bands_of_stack(GDALDatasetH dataset, const char *path, bb_stack *stack, bb_error *err);

typedef struct {
    const char *name;
    double to_si;  // to m, kg/m3 or a fraction; 0 for cover in FARSITE's four classes
} bb_band_unit;

// The unit that an .lcp header declares for a band, or NULL.
const bb_band_unit *bb_band_declared_unit(GDALRasterBandH band, bb_layer_kind kind);

bool bb_band_says_metres(GDALRasterBandH band);

// What suggests that a band's values are in feet or some other length, such as "its band is named 'dem_ft'";
// NULL if nothing does. Release it with g_free.
char *bb_band_hint_against_metres(GDALRasterBandH band, const char *path, bb_layer_kind kind, bool *is_feet);

#endif
