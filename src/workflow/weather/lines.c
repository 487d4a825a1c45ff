#include "src/workflow/weather/lines.h"

#include <math.h>
#include <string.h>

#include "backburn/internal/fail.h"

bb_status bb_lines_read(const char *path, const char *text, const char *layout, guint fewest, guint most,
                        bb_lines *lines, bb_error *err) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(bb_table_row));
    *lines = (bb_lines){path, {.rows = rows}, g_string_new(NULL)};
    if (strstr(text, "FARSITE_START_TIME")) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s is an input file of FARSITE; save its WEATHER_DATA as a .wtr and its WIND_DATA as "
                       "a .wnd, or its RAWS as a .raws",
                       path);
    }
    g_auto(GStrv) texts = g_strsplit(g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text,
                                     strchr(text, '\n') ? "\n" : "\r", -1);
    g_autoptr(GRegex) spaces = g_regex_new("(?:[\\s;]|\xC2\xA0)+", G_REGEX_RAW, 0, NULL);
    for (int i = 0; texts[i]; i++) {
        g_autofree char *line = g_strstrip(g_regex_replace_literal(spaces, texts[i], -1, 0, " ", 0, NULL));
        if (!*line || *line == '#' || *line == '\x1A') continue;
        if (rows->len == 0 && !g_ascii_isdigit(*line)) {
            g_string_append_printf(lines->heading, "%s\n", line);
            continue;
        }
        const bb_table_row row = {i + 1, g_strsplit(line, " ", -1)};
        g_array_append_val(rows, row);
        const guint count = g_strv_length(row.cells);
        if (count < fewest || count > most) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, line %d has %u value(s); a row needs these, with spaces between them: %s",
                           path, row.number, count, layout);
        }
    }
    return rows->len ? BB_OK : bb_fail(err, BB_BAD_INPUT, "%s has no rows; write them as: %s", path, layout);
}

void bb_lines_free(bb_lines *lines) {
    bb_table_free(&lines->table);
    if (lines->heading) g_string_free(lines->heading, TRUE);
}

bool bb_lines_say(const bb_lines *lines, const char *pattern) {
    return g_regex_match_simple(pattern, lines->heading->str,
                                G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bb_status bb_lines_units(const bb_lines *lines, bool *is_metric, bb_error *err) {
    *is_metric = bb_lines_say(lines, "^(RAWS_UNITS ?: ?)?METRIC$");
    if (*is_metric != bb_lines_say(lines, "^(RAWS_UNITS ?: ?)?ENGLISH$")) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s does not state its units; start it with one line ENGLISH (F, inches, mph at 20 ft) or "
                   "METRIC (C, mm, km/h at 10 m), after RAWS_UNITS: in a weather stream",
                   lines->path);
}

double bb_word_number(const char *word) {
    double number;
    return bb_table_number(word, &number) ? number : NAN;
}

double bb_word_time_s(const char *word) {
    g_auto(GStrv) parts = g_strsplit(word, ":", 2);
    const double first = bb_word_number(word[0] ? parts[0] : "");
    if (strchr(word, ':')) return bb_local_s(1970, 1, 1, first, bb_word_number(parts[1]));
    return first == floor(first) ? bb_local_s(1970, 1, 1, floor(first / 100), fmod(first, 100)) : NAN;
}

static double month_of(const bb_lines *lines, guint index) {
    return bb_word_number(bb_line(lines, index)->cells[0]);
}

static bool starts_new_year(const bb_lines *lines, guint index) {
    return index > 0 && month_of(lines, index - 1) - month_of(lines, index) > 6;
}

// The year of the first row that brings the file nearest to the run.
static int first_year(const bb_lines *lines, bb_weather_record *record) {
    const guint count = lines->table.rows->len;
    int new_years = 0, years_to_leap_day = -1;
    for (guint i = 0; i < count; i++) {
        new_years += starts_new_year(lines, i);
        if (month_of(lines, i) == 2 && bb_word_number(bb_line(lines, i)->cells[1]) == 29)
            years_to_leap_day = new_years;
    }
    if (isnan(record->near_s)) {
        const int year = years_to_leap_day < 0 ? 2001 : 2000 - years_to_leap_day;
        bb_weather_note(record->report, "%s names no year, so %d was taken; --start sets it.", lines->path,
                        year);
        return year;
    }
    g_autoptr(GDateTime) near = bb_zone_time(record->zone, record->near_s);
    const double middle_month = (month_of(lines, 0) + month_of(lines, count - 1) + 12 * new_years) / 2;
    const double years_off = round((g_date_time_get_month(near) - middle_month) / 12);
    return g_date_time_get_year(near) + (fabs(years_off) < 100 ? (int)years_off : 0);
}

bb_status bb_lines_date(const bb_lines *lines, bool has_year, bool has_time, bb_weather_record *record,
                        GArray **rows, bb_error *err) {
    *rows = g_array_new(FALSE, FALSE, sizeof(bb_weather_row));
    double year = has_year ? 0 : first_year(lines, record);
    guint like_hours = 0;
    for (guint i = 0; i < lines->table.rows->len; i++) {
        const bb_table_row *line = bb_line(lines, i);
        char **words = line->cells + has_year;
        year = has_year ? bb_word_number(line->cells[0]) : year + starts_new_year(lines, i);
        const double of_day_s = has_time ? bb_word_time_s(words[2]) : 0;
        const double local_s =
            bb_local_s(year, bb_word_number(words[0]), bb_word_number(words[1]), 0, 0) + of_day_s;
        if (isnan(local_s)) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, line %d: there is no month %s, day %s, time %s in the year %g; write the "
                           "month before the day, and the time as HHMM",
                           lines->path, line->number, words[0], words[1], has_time ? words[2] : "0000", year);
        }
        like_hours += bb_time_is_like_an_hour(of_day_s);
        const bb_weather_row row = bb_weather_row_at(line->number, (bb_stamp){local_s, NAN});
        g_array_append_val(*rows, row);
    }
    if (2 * like_hours <= (*rows)->len) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has most of its times between 00:01 and 00:24; if those are hours, write them as "
                   "HHMM, such as 1300 for 13",
                   lines->path);
}
