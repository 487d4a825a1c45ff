// Weather as CSV: a planner's own table, a station's export, or WindNinja's station files and their list.
#include <string.h>

#include "backburn/internal/fail.h"
#include "backburn/internal/numbers.h"
#include "gis/table.h"
#include "src/workflow/weather/lines.h"
#include "src/workflow/weather/source.h"

// A column's role: one of the quantities, or a part of the time.
enum { DATE = BB_WIND_GRID, TIME, YEAR, MONTH, DAY, MINUTE, ROLES };

#define HEIGHT "(?:(?:at)?(?<height>\\d+)(?<length>m|ft))?"

// For names in lower case and without marks: "Wind speed (km/h)" is windspeedkmh.
static const char *const patterns[ROLES] = {
    [BB_WIND_M_S] = ("(?:wind(?:speed|spd)?|speed|ws|wspd)" HEIGHT
                     "(?<unit>km?ph|kmh[r1]?|mp?s1?|msec|mph|mih|kn|kts?|knots)?" HEIGHT),
    [BB_WIND_FROM_DEG] =
        ("(?:wind(?:dir|direction|from)|direction|dir|wd|wdir)(?:from)?" HEIGHT "(?:deg|degrees)?"),
    [BB_AIR_C] =
        "(?:air|(?:air)?(?:temperature|temp|tmp|t))(?:2m)?(?<unit>(?:deg)?[cf]|k|celsius|fahrenheit|kelvin)?",
    [BB_HUMIDITY_PCT] = "(?:rh|(?:relative|rel)?hum(?:idity)?)(?:2m)?(?:pct|percent)?",
    [BB_RAIN_MM] =
        "(?:rain(?:fall)?|precip(?:itation)?|prec|prcp|apcp|(?:hrly)?pcp)(?<unit>mm|in|inch|inches)?",
    [BB_CLOUD_PCT] = "(?:clouds?|cloudcov(?:er)?)(?:pct|percent)?",
    [DATE] = "(?:date(?:time)?|timestamp|validtime)(?:local|lst|(?<unit>utc|gmt))?",
    [TIME] = "(?:time|hour|hr|hhmm)(?:local|lst|(?<unit>utc|gmt))?",
    [YEAR] = "year|yr",
    [MONTH] = "month|mth|mon",
    [DAY] = "day",
    [MINUTE] = "minute",
};

typedef struct {
    const char *name;  // NULL if the table has none
    char unit[16];
    double height_m;
} column;

typedef struct {
    const char *path;
    bb_table table;
    column columns[ROLES];
} sheet;

#define ROW(i) (&g_array_index(read->table.rows, bb_table_row, i))

static char *squeezed(const char *text) {
    GString *letters = g_string_new(NULL);
    for (; *text; text++)
        if (g_ascii_isalnum(*text)) g_string_append_c(letters, g_ascii_tolower(*text));
    return g_string_free(letters, FALSE);
}

// ROLES if it has none.
static int role_of(const char *name, column *found) {
    g_autofree char *letters = squeezed(name);
    for (int role = 0; role < ROLES; role++) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)$", patterns[role]);
        g_autoptr(GRegex) pattern = g_regex_new(whole, G_REGEX_DUPNAMES, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(pattern, letters, 0, &match)) continue;
        g_autofree char *unit = g_match_info_fetch_named(match, "unit");
        g_autofree char *height = g_match_info_fetch_named(match, "height");
        g_autofree char *length = g_match_info_fetch_named(match, "length");
        *found = (column){
            name, "",
            height && *height ? g_ascii_strtod(height, NULL) * (*length == 'f' ? BB_M_PER_FT : 1) : NAN};
        g_strlcpy(found->unit, unit ? unit : "", sizeof found->unit);
        return role;
    }
    return ROLES;
}

static bool is_list(char **columns) {
    return columns[0] && g_str_has_suffix(columns[0], "station_file_list");
}

static bool is_header(char **columns, G_GNUC_UNUSED const void *user) {
    bool has_time = false, has_weather = false;
    for (char **name = columns; *name; name++) {
        const int role = role_of(*name, &(column){0});
        has_weather |= role < DATE;
        has_time |= role >= DATE && role < ROLES;
    }
    return is_list(columns) || (has_time && has_weather);
}

static bb_status open_sheet(const char *path, const char *text, sheet *read, bb_error *err) {
    *read = (sheet){.path = path};
    const bb_status status = bb_table_parse(
        path, text, (bb_table_def){.is_header = is_header, .wanted = "time, wind_km_h and wind_from_deg"},
        &read->table, err);
    for (char **name = read->table.columns; status == BB_OK && *name; name++) {
        column found;
        const int role = role_of(*name, &found);
        if (role == ROLES) continue;
        if (read->columns[role].name) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s has the columns %s and %s, which mean the same; remove or rename one", path,
                           read->columns[role].name, *name);
        }
        read->columns[role] = found;
    }
    if (status == BB_OK && read->table.rows->len == 0)
        return bb_fail(err, BB_BAD_INPUT, "%s has no rows below its header; check that it is the right file",
                       path);
    return status;
}

static void clear_sheet(sheet *read) {
    bb_table_free(&read->table);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sheet, clear_sheet)

static const char *cell(const sheet *read, guint row, int role) {
    return read->columns[role].name ? bb_table_cell(&read->table, ROW(row), read->columns[role].name) : "";
}

// WindNinja's columns list their choices after their names. "" if there is none.
static const char *cell_starting(const sheet *read, guint row, const char *prefix) {
    for (int i = 0; read->table.columns[i]; i++)
        if (g_str_has_prefix(read->table.columns[i], prefix)) return ROW(row)->cells[i];
    return "";
}

// Where a date ends in a time of 00:00, as spreadsheets and databases pad it; NULL if it does not.
static const char *midnight_in(const char *date) {
    static const char *const endings[] = {" 0:00", " 00:00", " 0:00:00", " 00:00:00", "T00:00:00"};
    for (size_t n = 0; n < G_N_ELEMENTS(endings); n++)
        if (g_str_has_suffix(date, endings[n])) return date + strlen(date) - strlen(endings[n]);
    return NULL;
}

// Each row's date and time as one text.
static GStrv list_times(const sheet *read) {
    bool is_hhmm = false;  // so that 30 is half past midnight
    bool is_padded = read->columns[TIME].name;
    for (guint i = 0; i < read->table.rows->len; i++) {
        is_hhmm |= bb_word_number(cell(read, i, TIME)) >= 100;
        is_padded &= midnight_in(cell(read, i, DATE)) != NULL;
    }
    g_autoptr(GStrvBuilder) times = g_strv_builder_new();
    for (guint i = 0; i < read->table.rows->len; i++) {
        g_autoptr(GString) text = g_string_new(cell(read, i, DATE));
        const char *time = cell(read, i, TIME);
        const double number = bb_word_number(time);
        if (is_padded) g_string_truncate(text, midnight_in(text->str) - text->str);
        // A full date may stand beside columns of its parts.
        if (strchr(text->str, ':')) time = "";
        if (!text->len && read->columns[YEAR].name && strlen(time) < strlen("20160801 13"))
            g_string_printf(text, "%s-%s-%s", cell(read, i, YEAR), cell(read, i, MONTH), cell(read, i, DAY));
        if (!*time || number != floor(number))
            g_string_append_printf(text, " %s", time);
        else if (is_hhmm)
            g_string_append_printf(text, " %04.0f", number);
        else
            g_string_append_printf(text, " %.0f:%02.0f", number,
                                   fmax(0, bb_word_number(cell(read, i, MINUTE))));
        g_strv_builder_add(times, g_strstrip(text->str));
    }
    return g_strv_builder_end(times);
}

// Stops at the first time that cannot be read in that order.
static GArray *date_rows(const sheet *read, GStrv times, bb_date_order order) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(bb_weather_row));
    for (guint i = 0; times[i]; i++) {
        bb_weather_row row = bb_weather_row_at(ROW(i)->number, bb_stamp_read(times[i], order));
        if (isnan(row.stamp.local_s)) break;
        if (isnan(row.stamp.offset_s) && (*read->columns[DATE].unit || *read->columns[TIME].unit))
            row.stamp.offset_s = 0;
        g_array_append_val(rows, row);
    }
    return rows;
}

// A spreadsheet keeps a date as days, and a time as a share of one. They are not read: its days count from
// 1900 or from 1904, and the file does not say which.
static bb_status refuse_time(const sheet *read, guint row, const char *text, bb_error *err) {
    const double date = bb_word_number(cell(read, row, DATE)), time = bb_word_number(cell(read, row, TIME)),
                 days = read->columns[DATE].name ? date : time;
    if ((days >= 10000 && days < 100000) || (time > 0 && time < 1)) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s, line %d: '%s' has a date or a time as a spreadsheet's serial number; format those cells "
            "there as dates and times, such as 2016-08-01 13:00, and save the file again",
            read->path, ROW(row)->number, text);
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s, line %d: '%s' is not a date and time; write it as 2016-08-01 13:00", read->path,
                   ROW(row)->number, text);
}

static bb_status read_times(const sheet *read, GArray **rows, bb_error *err) {
    g_auto(GStrv) times = list_times(read);
    const guint count = read->table.rows->len;
    guint same = 1;
    while (same < count && strcmp(times[same], times[0]) == 0) same++;
    if (count > 1 && same == count) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: all %u rows have the same time stamp, '%s', so nothing says when each holds; "
                       "give each row its own date and time, such as 2016-08-01 13:00",
                       read->path, count, times[0]);
    }
    g_autoptr(GArray) day_first = date_rows(read, times, BB_DAY_FIRST);
    g_autoptr(GArray) month_first = date_rows(read, times, BB_MONTH_FIRST);
    *rows = g_array_ref(month_first->len > day_first->len ? month_first : day_first);
    if ((*rows)->len == 0 && !*times[0]) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, line %d has no time; if it is a row of units, move them into the columns' names, "
                       "as in wind_km_h",
                       read->path, ROW(0)->number);
    }
    if ((*rows)->len < count) return refuse_time(read, (*rows)->len, times[(*rows)->len], err);
    for (guint i = 0; day_first->len == month_first->len && i < count; i++) {
        if (g_array_index(day_first, bb_weather_row, i).stamp.local_s ==
            g_array_index(month_first, bb_weather_row, i).stamp.local_s)
            continue;
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, line %d: '%s' is ambiguous, as no row shows whether the day or the month comes "
                       "first; write dates as 2016-08-01",
                       read->path, ROW(i)->number, times[i]);
    }
    return BB_OK;
}

// The Canadian fire weather indices are defined on km/h at 10 m, so their tables need not say it.
static bool has_canadian_indices(const sheet *read) {
    return g_strv_contains((const char *const *)read->table.columns, "ffmc");
}

static bb_status wind_unit_of(const sheet *read, guint row, const bb_weather_def *def, double *height_m,
                              bb_unit *unit, bb_error *err) {
    const column *wind = &read->columns[BB_WIND_M_S];
    g_autofree char *own = squeezed(cell_starting(read, row, "speed_unit"));
    const char *length = cell_starting(read, row, "height_unit");
    bb_wind_measure measure = {*wind->unit ? wind->unit : *own ? own : NULL, wind->height_m};
    if (*length)
        measure.height_m = fmax(0, bb_word_number(bb_table_cell(&read->table, ROW(row), "height"))) *
                           (g_ascii_tolower(*length) == 'f' ? BB_M_PER_FT : 1);
    if (!measure.spelling && def->wind_units == BB_WIND_UNITS_UNSTATED && has_canadian_indices(read))
        measure.spelling = "kmh";
    const bb_status status = bb_wind_unit(read->path, false, &measure, def, unit, err);
    *height_m = measure.height_m;
    return status;
}

// A column without a unit is metric, unless another column suggests that it is not.
static bb_status units_of(const sheet *read, guint row, const bb_weather_def *def, double *height_m,
                          bb_unit units[DATE], bb_error *err) {
    bb_status status = BB_OK;
    bool is_english = false;
    for (int role = 0; role < DATE && status == BB_OK; role++) {
        const column *at = &read->columns[role];
        if (!at->name) continue;
        g_autofree char *own = squeezed(role == BB_AIR_C ? cell_starting(read, row, "temperature_unit") : "");
        const char *assumed = is_english ? "" : role == BB_AIR_C ? "c" : "mm";
        units[role] = bb_unit_spelled(role, *at->unit ? at->unit : *own ? own : assumed);
        if (role == BB_WIND_M_S) status = wind_unit_of(read, row, def, height_m, &units[role], err);
        if (status == BB_OK && !units[role].name) {
            return bb_fail(err, BB_BAD_INPUT, "%s does not state the unit of its column %s; name it %s",
                           read->path, at->name,
                           role == BB_AIR_C ? "temperature_c or temperature_f" : "rain_mm or rain_in");
        }
        if (role == BB_WIND_M_S || role == BB_AIR_C)
            is_english = status == BB_OK &&
                         (strcmp(units[role].name, "mph") == 0 || strcmp(units[role].name, "F") == 0);
    }
    return status;
}

static void note_columns(const sheet *read, const bb_unit units[DATE], double height_m, json_t *report) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int role = 0; role < DATE; role++) {
        if (!read->columns[role].name) continue;
        g_string_append_printf(text, "%s %s from %s in %s", text->len ? "," : ":", bb_quantity_name(role),
                               read->columns[role].name, units[role].name);
        if (role == BB_WIND_M_S) g_string_append_printf(text, " at %.3g m", height_m);
    }
    bb_weather_note(report, "%s has %u rows%s.", read->path, read->table.rows->len, text->str);
}

static bb_status read_sheet(bb_weather_source *source, const sheet *read, bb_error *err) {
    g_autoptr(GArray) rows = NULL;
    bb_status status = read_times(read, &rows, err);
    if (status == BB_OK && !source->def.wind_grids[0] &&
        !(read->columns[BB_WIND_M_S].name && read->columns[BB_WIND_FROM_DEG].name)) {
        g_autofree char *names = g_strjoinv(", ", read->table.columns);
        return bb_fail(err, BB_BAD_INPUT,
                       "%s needs columns for the wind's speed and direction; name them like wind_km_h and "
                       "wind_from_deg. It has: %s",
                       read->path, names);
    }
    bb_unit units[DATE] = {0};
    double height_m = NAN;
    for (guint i = 0; status == BB_OK && i < rows->len; i++) {
        bb_weather_row *row = &g_array_index(rows, bb_weather_row, i);
        status = units_of(read, i, &source->def, &height_m, units, err);
        for (int role = 0; role < DATE && status == BB_OK; role++)
            status = bb_quantity_read(read->path, row->line, role, units[role], cell(read, i, role),
                                      &row->values[role], err);
    }
    if (status != BB_OK) return status;
    note_columns(read, units, height_m, source->record.report);
    return bb_record_add_rows(&source->record, read->path, rows, err);
}

static bb_status open_station(const char *path, sheet *station, bb_error *err) {
    g_autofree char *text = NULL;
    const bb_status status = bb_text_read(path, &text, err);
    return status == BB_OK ? open_sheet(path, text, station, err) : status;
}

static bb_status distance_to(const bb_weather_source *source, const char *path, double *distance_km,
                             bb_error *err) {
    g_auto(sheet) station = {0};
    const bb_status status = open_station(path, &station, err);
    if (status != BB_OK) return status;
    const double lat_deg = bb_word_number(cell_starting(&station, 0, "lat")),
                 lon_deg = bb_word_number(cell_starting(&station, 0, "lon"));
    if (!(fabs(lat_deg) <= 90 && fabs(lon_deg) <= 360)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no latitude and longitude, so the nearest station cannot be chosen; give one "
                       "station's file as --weather",
                       path);
    }
    const double km_per_deg = 111.2;
    *distance_km = km_per_deg * hypot(lat_deg - source->lat_deg, remainder(lon_deg - source->lon_deg, 360) *
                                                                     cos(source->lat_deg * G_PI / 180));
    return BB_OK;
}

static bb_status read_nearest_station(bb_weather_source *source, const sheet *read, bb_error *err) {
    double nearest_km = INFINITY;
    for (guint i = 0; i < read->table.rows->len; i++) {
        g_autofree char *path = bb_listed_path(read->path, ROW(i)->cells[0]);
        double distance_km;
        const bb_status status = distance_to(source, path, &distance_km, err);
        if (status != BB_OK) return status;
        if (distance_km >= nearest_km) continue;
        nearest_km = distance_km;
        g_free(source->station_file);
        source->station_file = g_steal_pointer(&path);
    }
    bb_weather_note(source->record.report,
                    "Of the %u stations in %s, only the nearest was used, %.1f km away.",
                    read->table.rows->len, read->path, nearest_km);
    g_auto(sheet) station = {0};
    const bb_status status = open_station(source->station_file, &station, err);
    return status == BB_OK ? read_sheet(source, &station, err) : status;
}

bb_status bb_read_weather_table(bb_weather_source *source, const char *path, const char *text,
                                bb_error *err) {
    g_auto(sheet) read = {0};
    const bb_status status = open_sheet(path, text, &read, err);
    if (status != BB_OK) return status;
    return is_list(read.table.columns) ? read_nearest_station(source, &read, err)
                                       : read_sheet(source, &read, err);
}
