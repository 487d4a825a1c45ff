// The air over the coupled model's ground: its heights, its sounding, and the caveats of its settings.
#ifndef BACKBURN_WORKFLOW_SCENE_COUPLED_AIR_H
#define BACKBURN_WORKFLOW_SCENE_COUPLED_AIR_H

#include <jansson.h>

#include "backburn/fire.h"
#include "backburn/internal/landscape.h"
#include "backburn/internal/weather.h"
#include "backburn/status.h"

#define BB_CONFINEMENT_CAVEAT "The model was not calibrated with vorticity confinement."

// Above sea level.
typedef struct {
    float low_m, high_m;
} bb_height_range;

bb_height_range bb_ground_heights(const bb_landscape *land, bb_extent extent);

// Reads the fire's sounding, if it has one, and refuses one that misses the air over `window`. Release its
// levels with g_free.
bb_status bb_coupled_read_sounding(const bb_fire_def *def, const bb_landscape *land, bb_grid window,
                                   bb_sounding *sounding, json_t *report, bb_error *err);

// How far its crown fire can be trusted: whole sentences.
const char *bb_heating_caveat(const bb_fire_def *def);

#endif
