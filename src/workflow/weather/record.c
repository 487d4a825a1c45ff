#include "src/workflow/weather/record.h"

#include <math.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "backburn/internal/numbers.h"
#include "src/workflow/common/report.h"

#define LONGEST_GAP_S (12.0 * BB_HOUR_S)
#define ROW(i) g_array_index(rows, bb_weather_row, i)
#define SAMPLE(i) g_array_index(track->samples, bb_sample, i)

void bb_weather_note(json_t *report, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    json_array_append_new(json_object_get(report, "notes"), bb_json_text(text));
}

bb_weather_row bb_weather_row_at(int line, bb_stamp stamp) {
    bb_weather_row row = {.line = line, .stamp = stamp};
    for (int quantity = 0; quantity < BB_QUANTITIES; quantity++) row.values[quantity] = NAN;
    return row;
}

static void take_zone_from_rows(bb_weather_record *record, GArray *rows) {
    const double offset_s = ROW(0).stamp.offset_s;
    if (strcmp(record->zone_from, "the longitude") != 0 || isnan(offset_s) || offset_s == 0) return;
    g_time_zone_unref(record->zone);
    record->zone = bb_zone_at_offset(offset_s);
    record->zone_from = "the file";
}

// Stations often keep standard time all year. A row in the hour that the clocks skip proves it.
static GTimeZone *zone_of_rows(bb_weather_record *record, const char *path, GArray *rows) {
    bool in_summer = false;
    for (guint i = 0; i < rows->len; i++) {
        const bb_stamp stamp = ROW(i).stamp;
        double utc_s[2];
        if (!isnan(stamp.offset_s)) continue;
        if (bb_zone_instants(record->zone, stamp.local_s, utc_s) == 0) {
            GTimeZone *standard = bb_zone_at_offset(stamp.local_s - utc_s[0]);
            bb_report_warn(record->report,
                           "%s has a row (line %d) in the hour that the clocks skip, so all of it was read "
                           "in standard time, UTC%s.",
                           path, ROW(i).line, g_time_zone_get_identifier(standard));
            return standard;
        }
        in_summer |= g_time_zone_is_dst(
            record->zone, g_time_zone_find_interval(record->zone, G_TIME_TYPE_UNIVERSAL, (gint64)utc_s[0]));
    }
    if (in_summer) {
        bb_weather_note(record->report,
                        "%s was read in summer time. If its station keeps standard time, as RAWS do, give "
                        "that offset as --timezone.",
                        path);
    }
    return g_time_zone_ref(record->zone);
}

// In the hour that comes twice, the clock's step back tells the second pass from the first.
static void set_instants(GTimeZone *zone, GArray *rows) {
    const bool descends = ROW(0).stamp.local_s > ROW(rows->len - 1).stamp.local_s;
    double previous_s = -INFINITY;
    for (guint i = 0; i < rows->len; i++) {
        bb_weather_row *row = &ROW(descends ? rows->len - 1 - i : i);
        double utc_s[2] = {row->stamp.local_s - row->stamp.offset_s,
                           row->stamp.local_s - row->stamp.offset_s};
        if (isnan(row->stamp.offset_s)) bb_zone_instants(zone, row->stamp.local_s, utc_s);
        previous_s = row->time_s = utc_s[previous_s >= utc_s[0] && previous_s < utc_s[1]];
    }
}

static int by_time(const void *a, const void *b) {
    return bb_compare_doubles(&((const bb_weather_row *)a)->time_s, &((const bb_weather_row *)b)->time_s);
}

static bool agree(const bb_weather_row *a, const bb_weather_row *b) {
    for (int quantity = 0; quantity < BB_QUANTITIES; quantity++) {
        const double first = a->values[quantity], second = b->values[quantity];
        if (first != second && !(isnan(first) && isnan(second))) return false;
    }
    return true;
}

static bb_status put_in_order(bb_weather_record *record, const char *path, GArray *rows, bb_error *err) {
    guint backward = 0, kept = 1;
    for (guint i = 1; i < rows->len; i++) backward += ROW(i).time_s < ROW(i - 1).time_s;
    if (backward) bb_weather_note(record->report, "The rows of %s were put in the order of time.", path);
    g_array_sort(rows, by_time);
    for (guint i = 1; i < rows->len; i++) {
        if (ROW(i).time_s > ROW(kept - 1).time_s) {
            ROW(kept++) = ROW(i);
        } else if (!agree(&ROW(i), &ROW(kept - 1))) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s, lines %d and %d give different weather for the same time, %s; keep one station or "
                "scenario in a file, or, if the clocks went back then, name their zone with --timezone",
                path, ROW(kept - 1).line, ROW(i).line, bb_zone_format(record->file_zone, ROW(i).time_s).text);
        }
    }
    if (kept < rows->len)
        bb_weather_note(record->report, "%s repeats %u row(s), which were read once.", path,
                        rows->len - kept);
    g_array_set_size(rows, kept);
    return BB_OK;
}

void bb_record_add_sample(bb_weather_record *record, bb_quantity quantity, const char *path,
                          bb_sample sample) {
    bb_track *track = &record->tracks[quantity];
    if (!track->samples)
        *track = (bb_track){g_array_new(FALSE, FALSE, sizeof sample), g_strdup(path), BB_HOUR_S};
    g_array_append_val(track->samples, sample);
}

// The median, and no more than a day.
static double usual_step_s(GArray *rows) {
    if (rows->len < 2) return BB_HOUR_S;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 1; i < rows->len; i++)
        g_array_append_vals(steps, &(double){ROW(i).time_s - ROW(i - 1).time_s}, 1);
    g_array_sort(steps, bb_compare_doubles);
    return fmin(g_array_index(steps, double, (steps->len - 1) / 2), BB_DAY_S);
}

// Calm air needs no direction; any other wind needs both. A gauge reports what fell before its row.
static void complete_values(GArray *rows) {
    for (guint i = 0; i < rows->len; i++) {
        double *values = ROW(i).values;
        if (values[BB_WIND_M_S] == 0 && isnan(values[BB_WIND_FROM_DEG])) values[BB_WIND_FROM_DEG] = 0;
        if (isnan(values[BB_WIND_M_S] + values[BB_WIND_FROM_DEG]))
            values[BB_WIND_M_S] = values[BB_WIND_FROM_DEG] = NAN;
        if (values[BB_HUMIDITY_PCT] > 100) values[BB_HUMIDITY_PCT] = 100;
        const double next_mm = i + 1 < rows->len ? ROW(i + 1).values[BB_RAIN_MM] : NAN;
        if (!isnan(next_mm))
            values[BB_RAIN_MM] = next_mm * BB_HOUR_S / (ROW(i + 1).time_s - ROW(i).time_s);
        else if (!isnan(values[BB_RAIN_MM]))
            values[BB_RAIN_MM] = 0;
    }
}

// Gaps in the other quantities are weighed for each run.
static void note_missing(json_t *report, const char *path, GArray *rows, bb_quantity quantity,
                         const char *taken_as) {
    guint missing = 0;
    for (guint i = 0; i < rows->len; i++) missing += isnan(ROW(i).values[quantity]) != 0;
    if (missing > 0 && missing < rows->len)
        bb_weather_note(report, "%s lacks the %s in %u row(s), taken as %s.", path,
                        bb_quantity_name(quantity), missing, taken_as);
}

// A sky may be clear throughout, or show a whole 1%.
static bb_status check_percent(const char *path, GArray *rows, bb_quantity quantity, bb_error *err) {
    double highest_pct = NAN;
    bool is_whole = true;
    for (guint i = 0; i < rows->len; i++) {
        highest_pct = fmax(highest_pct, ROW(i).values[quantity]);
        is_whole &= !(fmod(ROW(i).values[quantity], 1) > 0);
    }
    if (!(highest_pct <= 1) || (quantity == BB_CLOUD_PCT && is_whole)) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: a %s of at most %g throughout is implausible; give it in percent, not as a fraction",
                   path, bb_quantity_name(quantity), highest_pct);
}

bb_status bb_record_add_rows(bb_weather_record *record, const char *path, GArray *rows, bb_error *err) {
    if (rows->len == 0)
        return bb_fail(err, BB_BAD_INPUT, "%s has no rows of weather; check that it is the right file", path);
    take_zone_from_rows(record, rows);
    g_clear_pointer(&record->file_zone, g_time_zone_unref);
    record->file_zone = zone_of_rows(record, path, rows);
    set_instants(record->file_zone, rows);
    bb_status status = check_percent(path, rows, BB_HUMIDITY_PCT, err);
    if (status == BB_OK) status = check_percent(path, rows, BB_CLOUD_PCT, err);
    if (status == BB_OK) status = put_in_order(record, path, rows, err);
    if (status != BB_OK) return status;
    if (isnan(record->near_s)) record->near_s = ROW(0).time_s;
    note_missing(record->report, path, rows, BB_RAIN_MM, "none");
    note_missing(record->report, path, rows, BB_CLOUD_PCT, "unchanged");
    complete_values(rows);
    const double step_s = usual_step_s(rows);
    for (int quantity = 0; quantity < BB_QUANTITIES; quantity++) {
        for (guint i = 0; i < rows->len; i++) {
            if (isnan(ROW(i).values[quantity])) continue;
            bb_record_add_sample(record, quantity, path, (bb_sample){ROW(i).time_s, ROW(i).values[quantity]});
            record->tracks[quantity].step_s = step_s;
        }
    }
    return BB_OK;
}

void bb_record_free(bb_weather_record *record) {
    for (int quantity = 0; quantity < BB_QUANTITIES; quantity++) {
        g_clear_pointer(&record->tracks[quantity].samples, g_array_unref);
        g_free(record->tracks[quantity].path);
    }
    g_clear_pointer(&record->zone, g_time_zone_unref);
    g_clear_pointer(&record->file_zone, g_time_zone_unref);
    json_decref(record->report);
}

// The number of samples at or before a time.
static guint count_until(const bb_track *track, double time_s) {
    guint low = 0, high = track->samples->len;
    while (low < high) {
        const guint middle = (low + high) / 2;
        if (SAMPLE(middle).time_s <= time_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double bb_track_held(const bb_track *track, double time_s, double absent) {
    if (!track->samples) return absent;
    const guint next = count_until(track, time_s);
    return SAMPLE(next ? next - 1 : 0).value;
}

double bb_track_between(const bb_track *track, double time_s, double absent) {
    const guint next = track->samples ? count_until(track, time_s) : 0;
    if (next == 0 || next == track->samples->len) return bb_track_held(track, time_s, absent);
    const bb_sample before = SAMPLE(next - 1), after = SAMPLE(next);
    return before.value +
           (after.value - before.value) * (time_s - before.time_s) / (after.time_s - before.time_s);
}

double bb_track_next_s(const bb_track *track, double time_s) {
    const guint next = count_until(track, time_s);
    return next < track->samples->len ? SAMPLE(next).time_s : INFINITY;
}

bb_status bb_record_check_cover(const bb_weather_record *record, bb_quantity quantity, double start_s,
                                double end_s, json_t *report, bb_error *err) {
    const bb_track *track = &record->tracks[quantity];
    const char *name = bb_quantity_name(quantity);
    GTimeZone *zone = record->zone;
    const guint count = track->samples->len;
    const double first_s = SAMPLE(0).time_s,
                 last_s = SAMPLE(count - 1).time_s + fmax(track->step_s, BB_HOUR_S);
    if (isinf(first_s)) return BB_OK;
    if (start_s < first_s || end_s > last_s) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s covers the %s from %s to %s (%.4g h), but the run lasts from %s to %s; change "
                       "--start or --duration, or add rows",
                       track->path, name, bb_zone_format(zone, first_s).text,
                       bb_zone_format(zone, last_s).text, (last_s - first_s) / BB_HOUR_S,
                       bb_zone_format(zone, start_s).text, bb_zone_format(zone, end_s).text);
    }
    int gaps = 0;
    bb_sample longest = {0};
    for (guint i = count_until(track, start_s); i < count; i++) {
        const bb_sample gap = {SAMPLE(i - 1).time_s, SAMPLE(i).time_s - SAMPLE(i - 1).time_s};
        const double fresh_s = fmax(track->step_s, BB_HOUR_S);
        if (gap.time_s + fresh_s >= end_s) break;
        if (gap.value <= 1.5 * fresh_s) continue;
        gaps++;
        if (gap.value > longest.value) longest = gap;
    }
    if (longest.value > fmax(LONGEST_GAP_S, 2 * track->step_s)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no %s for the %.4g h after %s, a gap too long to bridge; fill it, or change "
                       "--start or --duration",
                       track->path, name, longest.value / BB_HOUR_S,
                       bb_zone_format(zone, longest.time_s).text);
    }
    if (gaps && report) {
        bb_report_warn(report,
                       "%s has %d gap(s) in its %s during the run, which were bridged; the longest is the "
                       "%.4g h after %s.",
                       track->path, gaps, name, longest.value / BB_HOUR_S,
                       bb_zone_format(zone, longest.time_s).text);
    }
    return BB_OK;
}
