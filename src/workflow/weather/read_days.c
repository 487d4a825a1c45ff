// FARSITE's daily weather (.wtr), made hourly: half a cosine from each extreme to the next.
#include "backburn/internal/fail.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/lines.h"
#include "src/workflow/weather/source.h"

enum { RAIN = 2, COLD_TIME, WARM_TIME, COLD, WARM, DAMP, DRY, ELEVATION, RAIN_FROM, RAIN_UNTIL, WORDS };

#define MORNING_S (8.0 * BB_HOUR_S)  // assumed, from the cold of dawn to the day's warmest

typedef struct {
    double time_s, air_c, humidity_pct;
} extreme;

typedef struct {
    double start_s, end_s, rain_from_s, rain_until_s, rain_mm;
    extreme cold, warm;
    bool like_hours;
} day;

static double instant_s(const bb_weather_record *record, double local_s) {
    double utc_s[2];
    bb_zone_instants(record->file_zone ? record->file_zone : record->zone, local_s, utc_s);
    return utc_s[0];
}

static bb_status read_day(const bb_weather_record *record, const char *path, const bb_table_row *line,
                          double midnight_s, bool is_metric, day *read, bb_error *err) {
    const struct {
        int word;
        bb_quantity quantity;
        double *value;
    } cells[] = {{RAIN, BB_RAIN_MM, &read->rain_mm},
                 {COLD, BB_AIR_C, &read->cold.air_c},
                 {WARM, BB_AIR_C, &read->warm.air_c},
                 {DAMP, BB_HUMIDITY_PCT, &read->cold.humidity_pct},
                 {DRY, BB_HUMIDITY_PCT, &read->warm.humidity_pct}};
    char **words = line->cells;
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        const bb_quantity quantity = cells[i].quantity;
        const bb_unit unit = bb_unit_spelled(
            quantity, quantity == BB_AIR_C ? (is_metric ? "c" : "f") : (is_metric ? "mm" : "hundredths"));
        const bb_status status =
            bb_quantity_read(path, line->number, quantity, unit, words[cells[i].word], cells[i].value, err);
        if (status != BB_OK) return status;
    }
    const double cold_s = bb_word_time_s(words[COLD_TIME]), warm_s = bb_word_time_s(words[WARM_TIME]);
    if (!(read->cold.air_c <= read->warm.air_c && read->cold.humidity_pct >= read->warm.humidity_pct &&
          cold_s >= 0 && warm_s >= 0)) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s, line %d has its extremes missing or out of order; give the HHMM of the coldest and of the "
            "warmest, the lowest and highest temperature, and then the highest and lowest humidity",
            path, line->number);
    }
    read->like_hours = bb_time_is_like_an_hour(cold_s) || bb_time_is_like_an_hour(warm_s);
    const bool has_hours =
        g_strv_length(words) == WORDS && bb_word_time_s(words[RAIN_FROM]) < bb_word_time_s(words[RAIN_UNTIL]);
    read->start_s = instant_s(record, midnight_s);
    read->end_s = instant_s(record, midnight_s + BB_DAY_S);
    read->cold.time_s = instant_s(record, midnight_s + cold_s);
    read->warm.time_s = instant_s(record, midnight_s + warm_s);
    read->rain_from_s =
        has_hours ? instant_s(record, midnight_s + bb_word_time_s(words[RAIN_FROM])) : read->start_s;
    read->rain_until_s =
        has_hours ? instant_s(record, midnight_s + bb_word_time_s(words[RAIN_UNTIL])) : read->end_s;
    return BB_OK;
}

static void add_extreme(GArray *extremes, extreme at, double later_s) {
    at.time_s += later_s;
    g_array_append_val(extremes, at);
}

static int by_time(const void *a, const void *b) {
    const double difference_s = ((const extreme *)a)->time_s - ((const extreme *)b)->time_s;
    return (difference_s > 0) - (difference_s < 0);
}

// The first day is taken to follow one like it, and the last to be followed by one.
static GArray *list_extremes(const day *days, guint count) {
    GArray *extremes = g_array_new(FALSE, FALSE, sizeof(extreme));
    for (guint i = 0; i < count; i++) {
        const day *today = &days[i];
        for (int shift = i == 0 ? -1 : 0; shift <= (i + 1 == count); shift++) {
            add_extreme(extremes, today->cold, shift * BB_DAY_S);
            add_extreme(extremes, today->warm, shift * BB_DAY_S);
            // A day that was coldest in the evening still began with a night.
            if (today->cold.time_s >= today->warm.time_s)
                add_extreme(extremes, today->cold,
                            shift * BB_DAY_S + today->warm.time_s - MORNING_S - today->cold.time_s);
        }
    }
    g_array_sort(extremes, by_time);
    return extremes;
}

static void add_hours(bb_weather_record *record, const char *path, const day *days, guint count) {
    g_autoptr(GArray) extremes = list_extremes(days, count);
    const extreme *before = &g_array_index(extremes, extreme, 0), *last = before + extremes->len - 1;
    for (const day *today = days; today < days + count; today++) {
        for (int hour = 0; today->start_s + hour * BB_HOUR_S < today->end_s; hour++) {
            const double time_s = today->start_s + hour * BB_HOUR_S;
            while (before + 1 < last && before[1].time_s <= time_s) before++;
            const double share =
                (1 - cos(G_PI * (time_s - before->time_s) / fmax(1, before[1].time_s - before->time_s))) / 2;
            const double rainy_s =
                fmin(time_s + BB_HOUR_S, today->rain_until_s) - fmax(time_s, today->rain_from_s);
            const double values[] = {
                [BB_AIR_C] = before->air_c + share * (before[1].air_c - before->air_c),
                [BB_HUMIDITY_PCT] =
                    fmin(100, before->humidity_pct + share * (before[1].humidity_pct - before->humidity_pct)),
                [BB_RAIN_MM] =
                    fmax(0, today->rain_mm * rainy_s / fmax(1, today->rain_until_s - today->rain_from_s))};
            for (int quantity = BB_AIR_C; quantity <= BB_RAIN_MM; quantity++)
                bb_record_add_sample(record, quantity, path, (bb_sample){time_s, values[quantity]});
        }
    }
}

bb_status bb_read_days(bb_weather_source *source, const char *path, const char *text, bb_error *err) {
    bb_weather_record *record = &source->record;
    g_auto(bb_lines) lines = {0};
    g_autoptr(GArray) rows = NULL;
    bool is_metric = false;
    bb_status status = bb_lines_read(
        path, text,
        "month day rain coldest-HHMM warmest-HHMM low high highest-humidity lowest-humidity elevation",
        ELEVATION + 1, WORDS, &lines, err);
    if (status == BB_OK) status = bb_lines_units(&lines, &is_metric, err);
    if (status == BB_OK) status = bb_lines_date(&lines, false, false, record, &rows, err);
    if (status != BB_OK) return status;
    guint like_hours = 0;
    g_autofree day *days = g_new0(day, rows->len);
    for (guint i = 0; i < rows->len && status == BB_OK; i++) {
        const bb_weather_row *row = &g_array_index(rows, bb_weather_row, i);
        if (i > 0 && row->stamp.local_s <= row[-1].stamp.local_s) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, line %d is not later than the line before; give each day once, in order",
                           path, row->line);
        }
        status = read_day(record, path, bb_line(&lines, i), row->stamp.local_s, is_metric, &days[i], err);
        like_hours += days[i].like_hours;
    }
    if (status != BB_OK) return status;
    if (like_hours) {
        bb_report_warn(record->report,
                       "%s has %u day(s) with an extreme between 00:01 and 00:24; if those are hours, write "
                       "them as HHMM, such as 600 for 6.",
                       path, like_hours);
    }
    if (isnan(record->near_s)) record->near_s = days[0].start_s;
    add_hours(record, path, days, rows->len);
    bb_weather_note(record->report, "%s has %u days, made hourly by a sine curve between their extremes.",
                    path, rows->len);
    return BB_OK;
}
