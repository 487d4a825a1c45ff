#include "src/workflow/weather/source.h"

#include <string.h>

#include "backburn/internal/fail.h"
#include "gis/crs.h"
#include "gis/table.h"
#include "src/workflow/common/report.h"

typedef bb_status reader(bb_weather_source *source, const char *path, const char *text, bb_error *err);

static bb_status read_with(reader *read, bb_weather_source *source, const char *path, bb_error *err) {
    g_autofree char *text = NULL;
    const bb_status status = bb_text_read(path, &text, err);
    return status == BB_OK ? read(source, path, text, err) : status;
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

char *bb_listed_path(const char *list, const char *name) {
    g_autofree char *folder = g_path_get_dirname(list);
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *file = g_path_get_basename(slashed);
    g_autofree char *as_named =
        g_path_is_absolute(slashed) ? g_strdup(slashed) : g_build_filename(folder, slashed, NULL);
    return g_file_test(as_named, G_FILE_TEST_EXISTS) ? g_steal_pointer(&as_named)
                                                     : g_build_filename(folder, file, NULL);
}

// Where no result hangs on the time of day, a bare --start is in UTC.
static void choose_zone(bb_weather_source *source, bb_stamp start) {
    const bb_weather_def *def = &source->def;
    bb_weather_record *record = &source->record;
    const bool is_local = def->file || def->burn_period || (def->wind_grids[0] && !def->wind_grids[1]);
    const bool has_offset = !isnan(start.offset_s) && start.offset_s != 0;
    const double offset_s = has_offset ? start.offset_s
                            : is_local ? round(source->lon_deg / 15) * BB_HOUR_S
                                       : 0;
    record->zone = def->timezone ? bb_zone_named(def->timezone) : bb_zone_at_offset(offset_s);
    record->zone_from = def->timezone ? "--timezone"
                        : has_offset  ? "--start"
                        : is_local    ? "the longitude"
                                      : "default";
}

// The one of the same name, or else the only one in the folder.
static bb_status find_winds(const char *days_path, char **path, bb_error *err) {
    g_autofree char *folder = g_path_get_dirname(days_path);
    g_autofree char *own = g_path_get_basename(days_path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!has_extension(name, "wnd")) continue;
        g_free(*path);
        *path = g_build_filename(folder, name, NULL);
        if (strlen(name) == strlen(own) && strncmp(name, own, strlen(own) - 3) == 0) return BB_OK;
        count++;
    }
    if (count == 1) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s holds no wind, and %d .wnd files lie beside it; name the right one with --wind-file",
                   days_path, count);
}

static bb_status read_any(bb_weather_source *source, const char *path, const char *text, bb_error *err) {
    const bb_weather_def *def = &source->def;
    if (has_extension(path, "wtr")) {
        char **winds = &source->wind_file;
        *winds = g_strdup(def->wind_file);
        bb_status status = *winds || def->wind_grids[0] ? BB_OK : find_winds(path, winds, err);
        if (status == BB_OK && *winds) status = read_with(bb_read_winds, source, *winds, err);
        return status == BB_OK ? bb_read_days(source, path, text, err) : status;
    }
    if (def->wind_file)
        return bb_fail(err, BB_BAD_USAGE, "--wind-file goes with a .wtr file, which %s is not; leave it out",
                       path);
    if (has_extension(path, "atm") || has_extension(path, "fms")) {
        return bb_fail(err, BB_BAD_USAGE, "%s is no record of weather; give it to %s", path,
                       has_extension(path, "atm") ? "--wind-grids" : "--moisture");
    }
    if (has_extension(path, "wnd")) return bb_read_winds(source, path, text, err);
    const bool is_stream =
        has_extension(path, "wxs") || has_extension(path, "raws") || strstr(text, "RAWS_UNITS");
    return (is_stream ? bb_read_stream : bb_read_weather_table)(source, path, text, err);
}

static void hold_for_ever(bb_weather_source *source, bb_quantity quantity, double value) {
    bb_record_add_sample(&source->record, quantity, "", (bb_sample){-INFINITY, value});
}

static bb_status read_wind(bb_weather_source *source, bb_error *err) {
    const bb_weather_def *def = &source->def;
    const char *const *grids = def->wind_grids;
    if (grids[1]) {
        const bb_listed_grid listed = {.speed_path = g_strdup(grids[0]),
                                       .direction_path = g_strdup(grids[1])};
        g_array_append_val(source->grids, listed);
        hold_for_ever(source, BB_WIND_GRID, 0);
        return bb_wind_unit(grids[0], true, &(bb_wind_measure){NULL, NAN}, def, &source->grid_unit, err);
    }
    if (grids[0]) {
        if (has_extension(grids[0], "atm")) return read_with(bb_read_grid_list, source, grids[0], err);
        return bb_fail(
            err, BB_BAD_USAGE,
            "--wind-grids %s is no .atm file; give one, or a raster of speeds and then one of directions",
            grids[0]);
    }
    if (!def->file) {
        hold_for_ever(source, BB_WIND_M_S,
                      def->wind_m_s * (def->wind_height == BB_WIND_AT_20_FT ? BB_WIND_10M_PER_20FT : 1));
        hold_for_ever(source, BB_WIND_FROM_DEG, isnan(def->wind_from_deg) ? 0 : def->wind_from_deg);
    }
    if (source->record.tracks[BB_WIND_M_S].samples) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no row with both the wind's speed and its direction; fill them in", def->file);
}

static bb_status choose_start(bb_weather_source *source, bb_stamp start, bb_error *err) {
    const bb_weather_record *record = &source->record;
    if (source->def.start) {
        double utc_s[2] = {start.local_s - start.offset_s};
        if (isnan(start.offset_s) && bb_zone_instants(record->zone, start.local_s, utc_s) == 0) {
            return bb_fail(err, BB_BAD_INPUT,
                           "--start %s is in the hour that the clocks of %s skip; give a time outside it",
                           source->def.start, source->def.timezone);
        }
        source->start_s = utc_s[0];
        return BB_OK;
    }
    source->start_s = bb_track_next_s(&record->tracks[bb_wind_quantity(source)], -INFINITY);
    if (isinf(source->start_s)) source->start_s = -INFINITY;
    for (int quantity = BB_AIR_C; quantity <= BB_HUMIDITY_PCT && bb_moisture_follows_weather(source);
         quantity++)
        source->start_s = fmax(source->start_s, bb_track_next_s(&record->tracks[quantity], -INFINITY));
    if (isfinite(source->start_s)) return BB_OK;
    source->start_s = bb_stamp_read(BB_UNDATED_START, BB_YEAR_FIRST).local_s;
    return source->def.burn_period ? bb_fail(err, BB_BAD_USAGE,
                                             "--burn-period needs the time at which the fire starts, such as "
                                             "--start 2016-08-01T13:00")
                                   : BB_OK;
}

static void say_assumptions(const bb_weather_source *source) {
    const bb_weather_def *def = &source->def;
    const bb_weather_record *record = &source->record;
    if (strcmp(record->zone_from, "the longitude") == 0) {
        bb_report_warn(
            record->report,
            "No --timezone was given, so times without an offset were taken as UTC%s, by the longitude.",
            g_time_zone_get_identifier(record->zone));
    }
    if (!def->file) return;
    if (def->wind_grids[0] && record->tracks[BB_WIND_M_S].samples)
        bb_weather_note(record->report, "The wind grids replace the record's wind.");
    if (!bb_moisture_follows_weather(source)) {
        bb_report_warn(
            record->report, "%s has no %s, so the fuel's moisture stays as it starts.", def->file,
            bb_quantity_name(record->tracks[BB_HUMIDITY_PCT].samples ? BB_AIR_C : BB_HUMIDITY_PCT));
        return;
    }
    if (!record->tracks[BB_CLOUD_PCT].samples)
        bb_weather_note(record->report, "The record has no cloud cover, so the sky was taken as clear.");
    if (!record->tracks[BB_RAIN_MM].samples)
        bb_weather_note(record->report, "The record says nothing of rain, so none falls.");
}

static void clear_listed_grid(void *element) {
    bb_listed_grid *listed = element;
    g_free(listed->speed_path);
    g_free(listed->direction_path);
    bb_wind_grid_free(&listed->grid);
}

bb_status bb_weather_source_read(const bb_weather_def *def, const bb_weather_site *site,
                                 bb_weather_source **read, bb_error *err) {
    const bb_stamp start = bb_stamp_read(def->start ? def->start : "", BB_YEAR_FIRST);
    bb_weather_source *source = *read = g_new(bb_weather_source, 1);
    *source = (bb_weather_source){
        .def = *def,
        .site = *site,
        .record = {.near_s = start.local_s, .report = json_pack("{s[] s[]}", "warnings", "notes")},
        .burn_period = {0, BB_DAY_S},
        .moisture = def->moisture,
        .grids = g_array_new(FALSE, FALSE, sizeof(bb_listed_grid))};
    g_array_set_clear_func(source->grids, clear_listed_grid);
    if (def->burn_period) bb_daily_period_read(def->burn_period, &source->burn_period);
    bb_status status =
        bb_crs_true_north(site->crs_wkt, site->east_m, site->north_m, &source->true_north_deg, err);
    if (status == BB_OK)
        status = bb_crs_to_lonlat(site->crs_wkt, site->east_m, site->north_m, &source->lon_deg,
                                  &source->lat_deg, err);
    if (status == BB_OK) choose_zone(source, start);
    if (status == BB_OK && def->file) status = read_with(read_any, source, def->file, err);
    if (status == BB_OK) status = read_wind(source, err);
    if (status == BB_OK && def->moisture_file)
        status = read_with(bb_read_moistures, source, def->moisture_file, err);
    if (status == BB_OK) status = choose_start(source, start, err);
    if (status == BB_OK) say_assumptions(source);
    return status;
}

const char *bb_weather_source_record_file(const bb_weather_source *source) {
    return source->station_file ? source->station_file : source->def.file;
}

const char *bb_weather_source_wind_file(const bb_weather_source *source) {
    return source->wind_file;
}

void bb_weather_source_free(bb_weather_source *source) {
    if (!source) return;
    bb_record_free(&source->record);
    g_array_unref(source->grids);
    g_free(source->start_excess);
    g_free(source->wind_file);
    g_free(source->station_file);
    g_free(source);
}
