// Many fires through every plan, with the landscape model, on the threads of one process or on a GPU.
#ifndef BACKBURN_PLAN_ENSEMBLE_H
#define BACKBURN_PLAN_ENSEMBLE_H

#include "gpu/landscape/batch.h"
#include "src/plan/tally.h"
#include "src/town/blaze.h"

typedef struct {
    bb_barriers barriers;  // with the roads and the water
    bb_treated_ground treated;
    const bb_orders *orders;  // NULL for none
} bb_plan_ground;

static inline uint64_t bb_plan_mark(int plan) {
    return UINT64_C(1) << plan % 64;
}

typedef struct {
    const bb_fuel_map *map;
    const bb_town *town;  // may be NULL
    bb_spread_rule rule;
    bb_wildfire_def fire;         // the rules and the terrain's wind
    const bb_plan_ground *plans;  // as many as the tally has
    const uint64_t *marks;        // by cell: the marks of the plans that treat it, or ground near it
    const bb_lit_point *lit;      // NULL if each fire has a point of its own
    size_t lit_count;
    double duration_s;
    uint64_t seed;
    const int *numbers;  // by the tally's fire: which is drawn. NULL if they are the same

    bb_fire_drawer *draw;
    const void *draws;
    int most_periods;
    int threads;  // 0 for every core

    // A thread gives back its memory once its fires have written to about so much of it. 0 for never.
    double most_held_bytes;

    // May be NULL. It burns by `front`, without a town. The threads take the plans that have orders, and the
    // fires that it has no room for.
    bb_device *device;
    int window_side;  // as a batch has it
} bb_ensemble_def;

typedef struct bb_ensemble bb_ensemble;

// It must be destroyed even if this fails.
bb_status bb_ensemble_create(const bb_ensemble_def *def, const bb_tally *tally, bb_ensemble **created,
                             bb_error *err);
void bb_ensemble_destroy(bb_ensemble *ensemble);

int bb_ensemble_threads(const bb_ensemble *ensemble);

// The fewest that keep every thread, or the device, at work.
int bb_ensemble_fires_at_once(const bb_ensemble *ensemble);

// So far, counting a fire once for each plan that it had to be burned through.
typedef struct {
    long on_device, on_host;
} bb_ensemble_burns;

bb_ensemble_burns bb_ensemble_burns_of(const bb_ensemble *ensemble);

// Adds the fires first, first + stride, ... before `end` to the tally.
bb_status bb_ensemble_burn(bb_ensemble *ensemble, int first, int end, int stride, bb_error *err);

#endif
