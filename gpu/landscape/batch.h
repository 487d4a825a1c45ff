// The landscape model on a device: thousands of fires at once, each on one thread and by the same code as on
// the host, so with the same bits. Each has a window of the map. One that outgrows it is left to the host.
#ifndef BACKBURN_LANDSCAPE_BATCH_H
#define BACKBURN_LANDSCAPE_BATCH_H

#include "gpu/backend/device.h"
#include "gpu/front/growing.h"
#include "gpu/landscape/wildfire.h"

// Gives a fire's point and weather, which may be kept in `room`. It is called from many threads.
typedef void bb_fire_drawer(const void *draws, int fire, bb_weather_period *room, bb_lit_point *point,
                            bb_weather_series *weather);

typedef struct {
    const bb_fuel_map *map;
    const bb_wildfire_def *plans;  // each with its rules, the terrain's wind, its barriers and treated ground
    int plan_count;
    const uint64_t *marks;    // by cell; may be NULL
    const int32_t *watched;   // by cell: embers are reported where it is not 0; may be NULL
    const bb_lit_point *lit;  // NULL if each fire has a point of its own
    size_t lit_count;
    float duration_s;
    uint64_t address;  // a fire's own is bb_address(address, fire)
    bb_fire_drawer *draw;
    const void *draws;
    int most_periods;
    int window_side;  // in cells; 0 for the most that half of the device's free memory allows
} bb_batch_def;

typedef struct {
    int fire, plan;
} bb_batch_job;

typedef enum { BB_BATCH_BURN, BB_BATCH_EMBER, BB_BATCH_JUMP } bb_batch_event_kind;

typedef struct {
    int32_t cell;
    float time_s, flame_m;
    bb_vector ray;
    int32_t fire_type;
} bb_burn_event;

BB_INLINE bb_burn_event bb_burn_event_of(const bb_burned_cell *cell) {
    const bb_burn_event burn = {cell->place.cell, cell->time_s,
                                bb_flame_length_m(cell->fire.intensity_kw_m, cell->fire.fire_type), cell->ray,
                                cell->fire.fire_type};
    return burn;
}

typedef struct {
    bb_batch_event_kind kind;
    union {
        bb_burn_event burn;
        int32_t ember_cell;
        bb_jump jump;
    };
} bb_batch_event;

typedef struct {
    size_t first_event, event_count;
    uint64_t marks_met;
    bool is_complete, reached_edge;
} bb_batch_fire;

// Start it at zero.
typedef struct {
    BB_GROWING(bb_batch_fire) fires;  // by job
    BB_GROWING(bb_batch_event) events;
} bb_batch_results;

void bb_batch_results_free(bb_batch_results *results);

typedef struct bb_batch bb_batch;

// It copies the rasters, barriers and patches to the device, which owns it. The fuel models and the winds
// must outlive it.
bb_status bb_batch_create(bb_device *device, const bb_batch_def *def, bb_batch **created, bb_error *err);

// How many fires like the last ones fill the device.
int bb_batch_fires_at_once(const bb_batch *batch);

bb_status bb_batch_burn(bb_batch *batch, const bb_batch_job *jobs, int count, bb_batch_results *results,
                        bb_error *err);

#endif
