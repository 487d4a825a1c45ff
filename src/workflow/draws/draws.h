// What the drawing of places and of weather share.
#ifndef BACKBURN_WORKFLOW_DRAWS_DRAWS_H
#define BACKBURN_WORKFLOW_DRAWS_DRAWS_H

#include <string.h>

#include "gpu/front/barrier_set.h"
#include "gpu/physics/random.h"
#include "src/workflow/draws/fire_draws.h"
#include "src/workflow/weather/weather.h"

// The models use the purposes below 10.
enum { BB_DRAW_PLACE = 10, BB_DRAW_WIND, BB_DRAW_WIND_FROM, BB_DRAW_DAY };

struct bb_fire_draws {
    bb_fires_def fires;
    bb_fire_def fire;
    const bb_fuel_map *map;
    const char *crs_wkt;
    bb_extent lit;
    bb_barriers barriers;
    const bb_buildings *buildings;  // may be NULL
    int count;
    uint64_t fingerprint;

    GArray *points;        // of bb_lit_point, from --ignitions
    float *density;        // by cell, or NULL
    uint8_t *near_area;    // by cell, or NULL: whether --ignite-area touches it
    bb_barrier_set area;   // its polygons
    double *chance_until;  // the sum of the cells' chances, to the end of each block of them
    size_t blocks;

    bool has_usual_percentile;
    bb_weather_source *source;
    GArray *weathers;  // of bb_drawn_fire, without places: one, or one for each day
    int most_periods;
};

// In [0, 1), with the 53 bits that a choice among millions of cells needs.
static inline double bb_fine_uniform(uint64_t address, uint64_t draw) {
    return (double)(bb_address(address, draw) >> 11) * 0x1p-53;
}

static inline void bb_add_to_fingerprint(bb_fire_draws *draws, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    draws->fingerprint = bb_address(draws->fingerprint, isnan(value) ? UINT64_MAX : bits);
}

// Adds a sentence to the report's `draws`.
#define bb_say_of_draws(report, ...) bb_report_say((report), "draws", __VA_ARGS__)

bb_status bb_places_prepare(bb_fire_draws *draws, json_t *report, bb_error *err);
bb_lit_point bb_draw_place(const bb_fire_draws *draws, int number, uint64_t fire_address);

bb_status bb_weathers_prepare(bb_fire_draws *draws, json_t *report, bb_error *err);
bb_drawn_fire bb_draw_weather(const bb_fire_draws *draws, uint64_t fire_address, bb_weather_period *room);

#endif
