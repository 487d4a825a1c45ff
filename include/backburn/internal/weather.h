// The conditions that a fire burns in.
#ifndef BACKBURN_INTERNAL_WEATHER_H
#define BACKBURN_INTERNAL_WEATHER_H

#include "backburn/internal/grid.h"

#define BB_WIND_10M_PER_20FT 1.15f  // as in Behave and FARSITE

// Water per dry mass.
typedef struct {
    float dead_1h_frac, dead_10h_frac, dead_100h_frac, herb_frac, woody_frac;
} bb_moisture;

typedef struct {
    float wind_10m_m_s;        // the open wind, 10 m above the vegetation
    float wind_from_grid_deg;  // clockwise from the GRID's north
    bb_moisture moisture;
    float foliar_moisture_frac;
} bb_weather;

// An open wind at 10 m that differs from place to place. Read it bilinearly between the cells' centres, and
// as level beyond the outermost. It is finite everywhere.
typedef struct {
    bb_grid grid;  // in the project's CRS, and no finer than it needs to be
    float *east_m_s, *south_m_s;
} bb_wind_map;

// Weather that holds until the next period starts.
typedef struct {
    double start_s;  // from the run's start; 0 for the first
    bb_weather weather;
    const bb_wind_map *wind_map;  // instead of the weather's one wind; may be NULL
    float air_c, sunshine_frac;   // sunshine: 1 under a high sun in a clear sky, 0 at night
    float humidity_frac;          // relative; 0 where nothing says
    float rain_mm_h;
    float start_share[3];  // how much of the starting 1-h, 10-h and 100-h moisture is still felt
    bool paused;           // outside the daily burn period: nothing spreads
} bb_weather_period;

typedef struct {
    const bb_weather_period *periods;
    int count;
    const bb_moisture *start_excess;  // by fuel number: its starting moisture less the default; may be NULL
} bb_weather_series;

typedef struct {
    float height_m;  // above sea level
    float air_c, humidity_frac;
} bb_sounding_level;

// The air aloft, from the lowest level up. Beyond its ends the standard lapse rate and the nearest humidity
// hold.
typedef struct {
    const bb_sounding_level *levels;
    int count;
} bb_sounding;

static inline int bb_period_at(const bb_weather_series *series, double time_s) {
    int low = 0, high = series->count;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(series->periods[middle].start_s <= time_s ? &low : &high) = middle;
    }
    return low;
}

// The time-lag law is linear, so a fuel's own starting moisture fades at the same rate whatever the weather.
static inline bb_moisture bb_moisture_of_fuel(const bb_weather_series *series, int period, int fuel) {
    const bb_moisture usual = series->periods[period].weather.moisture;
    if (!series->start_excess) return usual;
    const bb_moisture excess = series->start_excess[fuel];
    const float *share = series->periods[period].start_share;
    return (bb_moisture){usual.dead_1h_frac + share[0] * excess.dead_1h_frac,
                         usual.dead_10h_frac + share[1] * excess.dead_10h_frac,
                         usual.dead_100h_frac + share[2] * excess.dead_100h_frac,
                         usual.herb_frac + excess.herb_frac, usual.woody_frac + excess.woody_frac};
}

#endif
