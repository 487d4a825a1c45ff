// All of the weather's settings and files, read once for any number of fires.
#ifndef BACKBURN_WORKFLOW_WEATHER_SOURCE_H
#define BACKBURN_WORKFLOW_WEATHER_SOURCE_H

#include "gis/wind_grid.h"
#include "src/sim/fuel_moisture.h"
#include "src/workflow/weather/record.h"
#include "src/workflow/weather/weather.h"

typedef struct {
    char *speed_path, *direction_path;
    bb_wind_grid grid;  // read when a fire first needs it
} bb_listed_grid;

struct bb_weather_source {
    bb_weather_def def;
    bb_weather_site site;
    double lon_deg, lat_deg, true_north_deg;

    bb_weather_record record;
    char *wind_file;     // as given, or as found
    char *station_file;  // the one that was chosen from a list, or NULL
    double start_s;      // --start, or the record's first
    bb_daily_period burn_period;
    bb_fuel_moisture moisture;  // at the start, of fuels that have none of their own
    bb_moisture *start_excess;  // by fuel number, or NULL

    GArray *grids;  // of bb_listed_grid
    bb_unit grid_unit;
    size_t grid_cells;  // in memory
};

// The readers. Each adds to the source.
bb_status bb_read_stream(bb_weather_source *source, const char *path, const char *text, bb_error *err);
bb_status bb_read_winds(bb_weather_source *source, const char *path, const char *text, bb_error *err);
bb_status bb_read_days(bb_weather_source *source, const char *path, const char *text, bb_error *err);
bb_status bb_read_weather_table(bb_weather_source *source, const char *path, const char *text, bb_error *err);
bb_status bb_read_moistures(bb_weather_source *source, const char *path, const char *text, bb_error *err);
bb_status bb_read_grid_list(bb_weather_source *source, const char *path, const char *text, bb_error *err);

// A file that the file `list` names. Lists are moved between machines, so it may lie beside the list instead.
char *bb_listed_path(const char *list, const char *name);

static inline bool bb_moisture_follows_weather(const bb_weather_source *source) {
    return source->record.tracks[BB_HUMIDITY_PCT].samples && source->record.tracks[BB_AIR_C].samples;
}

static inline bb_quantity bb_wind_quantity(const bb_weather_source *source) {
    return source->def.wind_grids[0] ? BB_WIND_GRID : BB_WIND_M_S;
}

bool bb_weather_is_paused(const bb_weather_source *source, double time_s);

// When the period that holds at `time_s` ends. A pause is one period, however the weather changes in it.
double bb_weather_period_end_s(const bb_weather_source *source, double time_s, double run_end_s);

void bb_weather_expose(const bb_weather_source *source, bb_dead_fuel *fuel, double start_s, double end_s);

// As bb_record_check_cover: for the air's temperature and humidity, and for all that a fire needs.
bb_status bb_weather_check_air(const bb_weather_source *source, double start_s, double end_s, json_t *report,
                               bb_error *err);
bb_status bb_weather_check_cover(const bb_weather_source *source, double start_s, double end_s,
                                 json_t *report, bb_error *err);

// Over the time in which the fire spreads. The bearing is that of the mean vector, on true north.
void bb_weather_mean_wind(const bb_weather_source *source, const bb_weather_series *series, double duration_s,
                          double *speed_10m_m_s, double *from_deg);

// Fills in the texts for the map, and adds `wind` and `weather` to the report.
void bb_fire_weather_describe(const bb_weather_source *source, double duration_s, bb_fire_weather *weather,
                              json_t *report);

#endif
