// FARSITE's weather streams (.wxs, .raws), winds (.wnd), fuel moistures (.fms) and lists of grids (.atm).
#include "backburn/internal/fail.h"
#include "gpu/physics/fuel_model.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/lines.h"
#include "src/workflow/weather/source.h"

// `words` is where each quantity stands in a row; 0 if it is not there.
static bb_status read_rows(bb_weather_source *source, const bb_lines *lines, bool has_year,
                           const int words[BB_QUANTITIES], bb_error *err) {
    bool is_metric = false;
    bb_status status = bb_lines_units(lines, &is_metric, err);
    bb_unit units[BB_QUANTITIES];
    for (int quantity = 0; quantity < BB_QUANTITIES; quantity++)
        units[quantity] = bb_unit_spelled(quantity, quantity == BB_AIR_C ? (is_metric ? "c" : "f")
                                                                         : (is_metric ? "mm" : "in"));
    bb_wind_measure measure = bb_farsite_wind(is_metric);
    if (status == BB_OK)
        status = bb_wind_unit(lines->path, false, &measure, &source->def, &units[BB_WIND_M_S], err);
    g_autoptr(GArray) rows = NULL;
    if (status == BB_OK) status = bb_lines_date(lines, has_year, true, &source->record, &rows, err);
    for (guint i = 0; status == BB_OK && i < rows->len; i++) {
        bb_weather_row *row = &g_array_index(rows, bb_weather_row, i);
        for (int quantity = 0; quantity < BB_QUANTITIES && status == BB_OK; quantity++) {
            if (!words[quantity]) continue;
            status = bb_quantity_read(lines->path, row->line, quantity, units[quantity],
                                      bb_line(lines, i)->cells[words[quantity]], &row->values[quantity], err);
        }
    }
    if (status != BB_OK) return status;
    bb_weather_note(source->record.report, "%s has %u rows, with the wind in %s at %.3g m.", lines->path,
                    rows->len, units[BB_WIND_M_S].name, measure.height_m);
    return bb_record_add_rows(&source->record, lines->path, rows, err);
}

bb_status bb_read_stream(bb_weather_source *source, const char *path, const char *text, bb_error *err) {
    static const int words[BB_QUANTITIES] = {[BB_AIR_C] = 4,    [BB_HUMIDITY_PCT] = 5,  [BB_RAIN_MM] = 6,
                                             [BB_WIND_M_S] = 7, [BB_WIND_FROM_DEG] = 8, [BB_CLOUD_PCT] = 9};
    g_auto(bb_lines) lines = {0};
    const bb_status status =
        bb_lines_read(path, text, "year month day HHMM temperature humidity rain wind direction cloud", 10,
                      10, &lines, err);
    if (status != BB_OK) return status;
    if (bb_lines_say(&lines, "^Year ") &&
        !bb_lines_say(&lines,
                      "^Year M\\S* D\\S* [TH]\\S* T\\S* [RH]\\S* \\S+ \\S*Sp\\S* \\S*Dir\\S* C\\S*$")) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s names other columns than a weather stream has; put them in the order Year Mth Day "
                       "Time Temp RH HrlyPcp WindSpd WindDir CloudCov",
                       path);
    }
    g_autofree char *count = g_strdup_printf("^RAWS ?: ?0*%u$", lines.table.rows->len);
    if (bb_lines_say(&lines, "^RAWS ?:") && !bb_lines_say(&lines, count)) {
        bb_report_warn(source->record.report,
                       "%s has %u rows, which is not the number after RAWS:; it may be cut short.", path,
                       lines.table.rows->len);
    }
    if (bb_lines_say(&lines, "^RAWS_WINDS ?: ?Gust"))
        bb_report_warn(source->record.report, "The winds of %s are gusts, and were taken to blow throughout.",
                       path);
    return read_rows(source, &lines, true, words, err);
}

bb_status bb_read_winds(bb_weather_source *source, const char *path, const char *text, bb_error *err) {
    static const int words[BB_QUANTITIES] = {[BB_WIND_M_S] = 3, [BB_WIND_FROM_DEG] = 4, [BB_CLOUD_PCT] = 5};
    g_auto(bb_lines) lines = {0};
    const bb_status status =
        bb_lines_read(path, text, "month day HHMM wind direction cloud", 6, 6, &lines, err);
    return status == BB_OK ? read_rows(source, &lines, false, words, err) : status;
}

static bb_status read_moisture_row(const char *path, const bb_table_row *row, bb_fuel_moisture *pct,
                                   bb_error *err) {
    char **words = row->cells;
    *pct = (bb_fuel_moisture){bb_word_number(words[1]), bb_word_number(words[2]), bb_word_number(words[3]),
                              bb_word_number(words[4]), bb_word_number(words[5])};
    g_autofree char *name = g_strdup_printf("%s, line %d", path, row->number);
    return bb_fuel_moisture_check(pct, name, err);
}

static bb_moisture excess_over(bb_fuel_moisture own, bb_fuel_moisture usual) {
    return (bb_moisture){(own.dead_1h_pct - usual.dead_1h_pct) / 100,
                         (own.dead_10h_pct - usual.dead_10h_pct) / 100,
                         (own.dead_100h_pct - usual.dead_100h_pct) / 100,
                         (own.herb_pct - usual.herb_pct) / 100, (own.woody_pct - usual.woody_pct) / 100};
}

static bool differs(bb_fuel_moisture a, bb_fuel_moisture b) {
    return a.dead_1h_pct != b.dead_1h_pct || a.dead_10h_pct != b.dead_10h_pct ||
           a.dead_100h_pct != b.dead_100h_pct || a.herb_pct != b.herb_pct || a.woody_pct != b.woody_pct;
}

bb_status bb_read_moistures(bb_weather_source *source, const char *path, const char *text, bb_error *err) {
    g_auto(bb_lines) lines = {0};
    bb_fuel_moisture by_fuel[BB_FUEL_NUMBERS];
    int line_of[BB_FUEL_NUMBERS] = {0}, own = 0;
    bb_status status = bb_lines_read(path, text, "model 1-h 10-h 100-h herb woody", 6, 7, &lines, err);
    for (guint i = 0; status == BB_OK && i < lines.table.rows->len; i++) {
        const bb_table_row *row = bb_line(&lines, i);
        guint64 fuel;
        if (!g_ascii_string_to_unsigned(row->cells[0], 10, 0, G_MAXINT, &fuel, NULL)) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, line %d: '%s' is no fuel model; give its number, or 0 for all others", path,
                           row->number, row->cells[0]);
        }
        const bb_fuel_model *standard = bb_fuel_model_find((int)fuel);
        if (fuel >= BB_FUEL_NUMBERS || (standard && !bb_fuel_model_burns(standard))) continue;
        bb_fuel_moisture pct;
        status = read_moisture_row(path, row, &pct, err);
        if (status == BB_OK && line_of[fuel] && differs(pct, by_fuel[fuel])) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, lines %d and %d give model %d different moistures; remove one", path,
                           line_of[fuel], row->number, (int)fuel);
        }
        by_fuel[fuel] = pct;
        line_of[fuel] = row->number;
    }
    if (status != BB_OK) return status;
    if (line_of[0])
        source->moisture = by_fuel[0];
    else {
        bb_report_warn(
            source->record.report,
            "%s has no row for model 0, so the fuels that it does not list take the default moisture.", path);
    }
    for (int fuel = 1; fuel < BB_FUEL_NUMBERS; fuel++) {
        if (!line_of[fuel] || !differs(by_fuel[fuel], source->moisture)) continue;
        if (own++ == 0) source->start_excess = g_new0(bb_moisture, BB_FUEL_NUMBERS);
        source->start_excess[fuel] = excess_over(by_fuel[fuel], source->moisture);
    }
    bb_weather_note(source->record.report,
                    "The moisture is from %s, where %d fuel model(s) differ from the rest.", path, own);
    return BB_OK;
}

// Names may hold spaces, so each ends at its extension.
static bb_status list_grid(bb_weather_source *source, const char *path, const bb_table_row *line,
                           bb_error *err) {
    g_autofree char *names = g_strjoinv(" ", line->cells + 3);
    g_auto(GStrv) parts = g_regex_split_simple("^\"?(.+?\\.[a-z]{3,4})\"? \"?(.+?\\.[a-z]{3,4})\"?(?: |$)",
                                               names, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, line %d does not name two rasters; name the speeds and then the directions, as "
                       "in 1200_vel.asc 1200_ang.asc",
                       path, line->number);
    }
    const bb_listed_grid listed = {.speed_path = bb_listed_path(path, parts[1]),
                                   .direction_path = bb_listed_path(path, parts[2])};
    g_array_append_val(source->grids, listed);
    return BB_OK;
}

bb_status bb_read_grid_list(bb_weather_source *source, const char *path, const char *text, bb_error *err) {
    g_auto(bb_lines) lines = {0};
    bb_status status =
        bb_lines_read(path, text, "month day HHMM speeds directions", 5, G_MAXUINT, &lines, err);
    if (status != BB_OK) return status;
    if (bb_lines_say(&lines, "^WEATHER_AND_WINDS")) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s lists grids of temperature and humidity, which cannot be used; give an .atm of "
                       "WINDS_AND_CLOUDS, and the rest as --weather",
                       path);
    }
    bool is_metric;
    bb_wind_measure measure = bb_lines_units(&lines, &is_metric, NULL) == BB_OK
                                  ? bb_farsite_wind(is_metric)
                                  : (bb_wind_measure){NULL, NAN};
    status = bb_wind_unit(path, true, &measure, &source->def, &source->grid_unit, err);
    g_autoptr(GArray) rows = NULL;
    if (status == BB_OK) status = bb_lines_date(&lines, false, true, &source->record, &rows, err);
    for (guint i = 0; status == BB_OK && i < rows->len; i++) {
        g_array_index(rows, bb_weather_row, i).values[BB_WIND_GRID] = i;
        status = list_grid(source, path, bb_line(&lines, i), err);
    }
    if (status != BB_OK) return status;
    bb_weather_note(source->record.report, "%s lists %u wind grids, in %s at %.3g m.", path, rows->len,
                    source->grid_unit.name, measure.height_m);
    return bb_record_add_rows(&source->record, path, rows, err);
}
