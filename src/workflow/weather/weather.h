// From the weather's settings and files to the series that one fire burns in.
#ifndef BACKBURN_WORKFLOW_WEATHER_WEATHER_H
#define BACKBURN_WORKFLOW_WEATHER_WEATHER_H

#include <glib.h>

#include "backburn/internal/weather.h"
#include "src/workflow/weather/settings.h"

typedef struct {
    const char *crs_wkt;
    bb_grid grid;            // that the fire may burn
    double east_m, north_m;  // where the sun and true north are taken
    const char *source_crs;  // of wind grids that state none; may be NULL
} bb_weather_site;

// The settings and their files, read once for any number of fires. It keeps the pointers of `def` and `site`.
typedef struct bb_weather_source bb_weather_source;

// For settings that were checked. Free the source even if this fails.
bb_status bb_weather_source_read(const bb_weather_def *def, const bb_weather_site *site,
                                 bb_weather_source **read, bb_error *err);
void bb_weather_source_free(bb_weather_source *source);

// The file that the record came from, which of a list of stations is the nearest one's; NULL for none.
const char *bb_weather_source_record_file(const bb_weather_source *source);

// The .wnd that was read with a .wtr; NULL for none.
const char *bb_weather_source_wind_file(const bb_weather_source *source);

// The weather of a fire that starts so many seconds after 1970-01-01T00:00Z. The series borrows the source's
// wind maps, which are read on first use: cut from one thread at a time. `report`, for warnings, may be NULL.
bb_status bb_weather_series_cut(bb_weather_source *source, double start_s, double duration_s,
                                bb_weather_series *series, json_t *report, bb_error *err);
void bb_weather_series_free(bb_weather_series *series);

// The weather of one run. It owns all that it points to. Start it at zero.
typedef struct {
    bb_weather_source *source;
    bb_weather_series series;
    GDateTime *start;
    double true_north_deg;  // clockwise from the grid's north
    bool states_air_c;      // or else the series has a default

    // For the map.
    char *subtitle, *wind_label;
    bool windy;
    double wind_from_grid_deg;
} bb_fire_weather;

// For settings that were checked. Adds `wind`, `weather` and warnings to the report.
bb_status bb_fire_weather_prepare(const bb_weather_def *def, const bb_weather_site *site, double duration_s,
                                  bb_fire_weather *weather, json_t *report, bb_error *err);

void bb_fire_weather_free(bb_fire_weather *weather);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_fire_weather, bb_fire_weather_free)

#endif
