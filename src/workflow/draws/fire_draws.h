// The fires of a comparison: where each starts, and in what weather.
#ifndef BACKBURN_WORKFLOW_DRAWS_FIRE_DRAWS_H
#define BACKBURN_WORKFLOW_DRAWS_FIRE_DRAWS_H

#include <glib.h>
#include <jansson.h>

#include "backburn/compare.h"
#include "gpu/landscape/wildfire.h"
#include "src/workflow/scene/buildings.h"

typedef struct bb_fire_draws bb_fire_draws;

typedef struct {
    bb_vector at;  // in cells from the grid's corner; NAN if the ignitions are named
    bool is_in_building;
    bb_weather_series weather;
    double wind_10m_m_s, wind_from_deg;  // on true north; means if the wind changes
    double dead_1h_pct;                  // at the start
    double start_s;                      // after 1970-01-01T00:00Z; NAN if undated
} bb_drawn_fire;

bb_fires_def bb_default_fires_def(void);

// True north and the sun are taken in the middle of `lit`. For a `fire` that bb_fire_check_settings has
// passed. It keeps the pointers of `map`, `crs_wkt`, `roads_and_water` and `buildings`; the last two may be
// NULL. Adds to the report's `settings`, `defaults` and `warnings`, which must be there, and gives it
// `draws`, a list of sentences, and `weather_days` if days were chosen.
bb_status bb_fire_draws_prepare(const bb_fires_def *fires, const bb_fire_def *fire, const bb_fuel_map *map,
                                const char *crs_wkt, const bb_barriers *roads_and_water,
                                const bb_buildings *buildings, bb_extent lit, bb_fire_draws **draws,
                                json_t *report, bb_error *err);

// The part of that which needs no map.
bb_status bb_fires_check_settings(const bb_fires_def *fires, const bb_fire_def *fire, bb_error *err);

void bb_fire_draws_free(bb_fire_draws *draws);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bb_fire_draws, bb_fire_draws_free)

int bb_fire_draws_count(const bb_fire_draws *draws);
const GArray *bb_fire_draws_points(const bb_fire_draws *draws);  // of bb_lit_point: --ignitions, or NULL
int bb_fire_draws_most_periods(const bb_fire_draws *draws);
double bb_fire_draws_true_north_deg(const bb_fire_draws *draws);

// Changes with anything that changes what bb_draw_fire gives. So it leaves out the count, and named
// ignitions.
uint64_t bb_fire_draws_fingerprint(const bb_fire_draws *draws);

// A function of the seed and `number`, which counts from 0, for any thread. The series lies in `draws` or in
// `room`, which has most_periods places.
bb_drawn_fire bb_draw_fire(const bb_fire_draws *draws, int number, bb_weather_period *room);

#endif
