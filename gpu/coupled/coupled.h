// The coupled model: a surface fire and the trees' modules burning in a 3D atmosphere.
#ifndef BACKBURN_COUPLED_COUPLED_H
#define BACKBURN_COUPLED_COUPLED_H

#include "gpu/air/air.h"
#include "gpu/coupled/edit.h"
#include "gpu/coupled/fire_state.h"
#include "gpu/front/front.h"

// On the host.
typedef struct {
    bb_fuel_bed beds[BB_GROUND_BEDS];
    bb_fuel_water fuel_water[BB_FUEL_NUMBERS];
    bb_vector wind_m_s;         // the open wind that drives the air
    bb_vector *local_wind_m_s;  // what the fire meets while that is held: ny x nx of the air's columns
    float foliar_moisture_frac, air_c, sunshine_frac, rain_mm_h;
} bb_coupled_weather;

// Everything is on the host, and is copied.
typedef struct {
    int nx, ny;  // of BB_VOXEL_M cells
    const bb_ground_cell *ground;
    const bb_module *modules;          // in order of their trees' tiles
    const int32_t *tile_first_module;  // one more than bb_tiling_of(nx, ny) has tiles
    bb_air_def air;                    // its corner is the ground's, and its wind is the weather's
    const bb_coupled_weather *weather;
    float embers_per_tonne;
    bool heated_by_gas;  // and not by rays
    uint64_t seed;
} bb_coupled_def;

typedef struct {
    bb_device *device;
    bb_air air;
    bb_front front;
    bb_fire_state fire;
    uint64_t seed;
    bool heated_by_gas;
    long steps;  // the clock
    bb_vector *sampled_wind_m_s, *wind_correction_m_s, *stated_wind_m_s;
    bb_ground_edit *edits;
} bb_coupled;

// The device owns all of the model's memory.
bb_status bb_coupled_init(bb_coupled *model, bb_device *device, const bb_coupled_def *def, bb_error *err);

// Before the first step, choose one of these two.

// The fire meets the stated wind everywhere, plus the draughts that it makes itself.
bb_status bb_coupled_hold_wind(bb_coupled *model, bb_error *err);

// The fire meets the air's own wind. Each call lets that blow on, to settle into the terrain and the forest.
bb_status bb_coupled_spin_up(bb_coupled *model, float duration_s, bb_error *err);

// Between steps. The strata stay as they were, and so does the wind until the second is called.
void bb_coupled_set_weather(bb_coupled *model, const bb_coupled_weather *weather);
bb_status bb_coupled_change_wind(bb_coupled *model, bb_error *err);

// Between steps. Drops fall now; the ground is lit at the edit's time, or now if that has passed. It sorts
// the edits.
void bb_coupled_edit(bb_coupled *model, bb_ground_edit *edits, size_t count);

// Advances by BB_FIRE_STEP_S.
bb_status bb_coupled_step(bb_coupled *model, bb_error *err);

// In place of a step, while nothing burns: the air stands still, but rain falls and dries.
void bb_coupled_rest(bb_coupled *model);

// False once nothing burns and nothing more can. It reads from the device, so do not ask at every step.
bool bb_coupled_is_burning(const bb_coupled *model);

// Those that landed after that time, or all for a negative one, in an order that depends only on themselves.
// Release them with free; NULL if memory ran out.
bb_ember *bb_coupled_embers(const bb_coupled *model, double after_s, size_t *count);

#endif
