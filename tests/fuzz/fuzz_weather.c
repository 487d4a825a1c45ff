// Weather as CSV, FARSITE's five files, and soundings.
#include <string.h>

#include "gpu/physics/fuel_model.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/sounding.h"
#include "src/workflow/weather/source.h"
#include "tests/fuzz/fuzz.h"

typedef bb_status reader(bb_weather_source *source, const char *path, const char *text, bb_error *err);

static void clear_grid(void *element) {
    g_free(((bb_listed_grid *)element)->speed_path);
    g_free(((bb_listed_grid *)element)->direction_path);
}

// As bb_weather_source_read makes it, but without asking PROJ for the place, which would take most of the
// time.
static bb_weather_source *new_source(const char *path, size_t size) {
    bb_weather_source *source = g_new(bb_weather_source, 1);
    const bool is_named = size % 2;
    *source = (bb_weather_source){.def = bb_default_weather_def(),
                                  .lon_deg = -105,
                                  .lat_deg = 40,
                                  .record = {.zone = bb_zone_named(is_named ? "America/Denver" : "-07:00"),
                                             .zone_from = is_named ? "--timezone" : "the longitude",
                                             .near_s = NAN,
                                             .report = json_pack("{s[] s[]}", "warnings", "notes")},
                                  .burn_period = {0, BB_DAY_S},
                                  .grids = g_array_new(FALSE, FALSE, sizeof(bb_listed_grid))};
    source->def.file = path;
    source->moisture = source->def.moisture;
    g_array_set_clear_func(source->grids, clear_grid);
    return source;
}

static void check_tracks(const bb_weather_source *source) {
    static const double limits[BB_QUANTITIES][2] = {
        {0, 42}, {0, 360}, {-60.001, 60.001}, {0, 100}, {0, 1000 * 3600.0}, {0, 100}, {0, 1e6}};
    for (int quantity = 0; quantity < BB_QUANTITIES; quantity++) {
        const GArray *samples = source->record.tracks[quantity].samples;
        for (guint n = 0; samples && n < samples->len; n++) {
            const bb_sample *sample = &g_array_index(samples, bb_sample, n);
            FUZZ_REQUIRE(isfinite(sample->time_s) && (n == 0 || sample->time_s > sample[-1].time_s));
            FUZZ_REQUIRE(fuzz_within(sample->value, limits[quantity][0], limits[quantity][1]));
        }
    }
    for (int fuel = 0; source->start_excess && fuel < BB_FUEL_NUMBERS; fuel++) {
        const bb_moisture own = source->start_excess[fuel];
        FUZZ_REQUIRE(isfinite(own.dead_1h_frac + own.dead_10h_frac + own.dead_100h_frac + own.herb_frac +
                              own.woody_frac));
    }
}

static void check_series(bb_weather_source *source) {
    if (!source->record.tracks[BB_WIND_M_S].samples) return;
    const double start_s = bb_track_next_s(&source->record.tracks[BB_WIND_M_S], -INFINITY);
    bb_weather_series series = {0};
    const bool is_cut = fuzz_accepts(
        bb_weather_series_cut(source, start_s, 2 * BB_HOUR_S, &series, source->record.report, &fuzz_error));
    for (int n = 0; is_cut && n < series.count; n++) {
        const bb_weather_period *period = &series.periods[n];
        FUZZ_REQUIRE(fuzz_within(period->weather.moisture.dead_1h_frac, 0, 3));
        FUZZ_REQUIRE(isfinite(period->weather.wind_10m_m_s + period->weather.wind_from_grid_deg +
                              period->air_c + period->humidity_frac + period->sunshine_frac +
                              period->rain_mm_h));
    }
    bb_weather_series_free(&series);
}

static bool reads(reader *read, const char *text, size_t size) {
    bb_weather_source *source = new_source(fuzz_path("weather"), size);
    const bool is_read = fuzz_accepts(read(source, source->def.file, text, &fuzz_error));
    if (is_read) check_tracks(source);
    if (is_read) check_series(source);
    bb_weather_source_free(source);
    return is_read;
}

bool fuzz_weather(const char *bytes, size_t size) {
    static const char station[] = "lat,lon,time,wind_km_h,wind_from_deg\n40,-105,2016-08-01 13:00,20,270\n";
    // A list of stations names files, and must stay in its folder.
    g_autofree char *lower = g_ascii_strdown(bytes, -1);
    if (strstr(lower, "list") && strpbrk(bytes, "/\\")) return false;
    if (strstr(lower, "list")) fuzz_file("station.csv", station, strlen(station));
    return reads(bb_read_weather_table, bytes, size);
}

bool fuzz_farsite(const char *bytes, size_t size) {
    reader *const readers[] = {bb_read_stream, bb_read_winds, bb_read_days, bb_read_moistures,
                               bb_read_grid_list};
    bool is_read = false;
    for (size_t n = 0; n < G_N_ELEMENTS(readers); n++) is_read |= reads(readers[n], bytes, size);
    return is_read;
}

bool fuzz_sounding(const char *bytes, size_t size) {
    json_auto_t *report = bb_report_new();
    bb_sounding air = {0};
    if (!fuzz_accepts(bb_sounding_read(fuzz_file("sounding", bytes, size), &air, report, &fuzz_error)))
        return false;
    FUZZ_REQUIRE(air.count >= 2);
    for (const bb_sounding_level *level = air.levels; level < air.levels + air.count; level++) {
        FUZZ_REQUIRE(fuzz_within(level->air_c, -100, 60) && fuzz_within(level->humidity_frac, 0, 1));
        FUZZ_REQUIRE(isfinite(level->height_m) &&
                     (level == air.levels || level->height_m > level[-1].height_m));
    }
    g_free((void *)air.levels);
    return true;
}
