// The aligned rasters of a project, or of a part of one.
#ifndef BACKBURN_INTERNAL_LANDSCAPE_H
#define BACKBURN_INTERNAL_LANDSCAPE_H

#include <stdint.h>
#include <stdlib.h>

#include "backburn/internal/fail.h"
#include "backburn/internal/forest.h"
#include "backburn/internal/fuel_model.h"
#include "backburn/internal/grid.h"

enum { BB_FUEL_OFF_MAP = 0, BB_FUEL_WATER = 98, BB_FUEL_BARE = 99 };

// A cell has trees when its cover, height and density are all above zero; otherwise all four are zero.
typedef struct bb_landscape {
    bb_grid grid;
    char *crs_wkt;       // from malloc; NULL in made-up scenes
    float *elevation_m;  // finite everywhere: off the map it continues the nearest ground
    uint16_t *fuel;      // fuel model number, or BB_FUEL_OFF_MAP
    float *canopy_cover_frac, *canopy_height_m, *canopy_base_m, *canopy_density_kg_m3;
    uint16_t *species;             // the leading species, where the land cover names one; otherwise 0
    int32_t *stand;                // stand id, or 0 where there are no trees
    bb_custom_fuels custom_fuels;  // bb_landscape_fuel_model finds these and the standard ones

    // For treating it; they may be NULL.
    bb_stand *stands;  // stands[i].id is i + 1
    size_t stand_count;
    bb_regrowth *regrowth;
} bb_landscape;

static inline void bb_landscape_free(bb_landscape *land) {
    free(land->crs_wkt);
    free(land->elevation_m);
    free(land->fuel);
    free(land->canopy_cover_frac);
    free(land->canopy_height_m);
    free(land->canopy_base_m);
    free(land->canopy_density_kg_m3);
    free(land->species);
    free(land->stand);
    free(land->stands);
    free(land->regrowth);
    free(land->custom_fuels.models);
    *land = (bb_landscape){0};
}

// Every layer starts at zero.
static inline bb_status bb_landscape_init(bb_landscape *land, bb_grid grid, bb_error *err) {
    const size_t cells = bb_grid_cells(grid);
    *land = (bb_landscape){.grid = grid,
                           .elevation_m = (float *)calloc(cells, sizeof(float)),
                           .fuel = (uint16_t *)calloc(cells, sizeof(uint16_t)),
                           .canopy_cover_frac = (float *)calloc(cells, sizeof(float)),
                           .canopy_height_m = (float *)calloc(cells, sizeof(float)),
                           .canopy_base_m = (float *)calloc(cells, sizeof(float)),
                           .canopy_density_kg_m3 = (float *)calloc(cells, sizeof(float)),
                           .species = (uint16_t *)calloc(cells, sizeof(uint16_t)),
                           .stand = (int32_t *)calloc(cells, sizeof(int32_t))};
    if (land->elevation_m && land->fuel && land->canopy_cover_frac && land->canopy_height_m &&
        land->canopy_base_m && land->canopy_density_kg_m3 && land->species && land->stand) {
        return BB_OK;
    }
    bb_landscape_free(land);
    return bb_out_of_memory(err, "the landscape");
}

#endif
