#include "src/workflow/common/report.h"

#include <glib.h>
#include <math.h>

#include "backburn/internal/fail.h"

json_t *bb_report_new(void) {
    return json_pack("{s:[]}", "warnings");
}

__attribute__((format(printf, 2, 0))) static void add_sentence(json_t *list, const char *format,
                                                               va_list values) {
    g_autofree char *text = g_strdup_vprintf(format, values);
    json_array_append_new(list, bb_json_text(text));
}

void bb_report_warn(json_t *report, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_sentence(json_object_get(report, "warnings"), format, values);
    va_end(values);
}

void bb_report_assume(json_t *report, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_sentence(json_object_get(report, "assumptions"), format, values);
    va_end(values);
}

void bb_report_say(json_t *report, const char *list, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_sentence(json_object_get(report, list), format, values);
    va_end(values);
}

json_t *bb_json_text(const char *text) {
    if (!text) return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *bb_json_number(double value, int decimals) {
    const double scale = pow(10, decimals), rounded = round(value * scale) / scale;
    return isfinite(rounded) ? json_real(rounded) : json_null();
}

bb_status bb_report_to_text(const json_t *report, char **text, bb_error *err) {
    if (!text) return BB_OK;
    // With 15 digits, a rounded number prints as it was rounded.
    *text = json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    return *text ? BB_OK : bb_out_of_memory(err, "the report");
}

void bb_report_settings(json_t *report, json_t *chosen, json_t *usual) {
    json_t *value;
    const char *key;
    json_object_foreach(chosen, key, value) {
        if (json_equal(value, json_object_get(usual, key)))
            json_array_append_new(json_object_get(report, "defaults"), json_string(key));
    }
    json_object_update_new(json_object_get(report, "settings"), chosen);
    json_decref(usual);
}

// Not getrusage, whose figure starts from that of the program that launched this one.
double bb_peak_memory_mb(void) {
    g_autofree char *status = NULL;
    const char *line =
        g_file_get_contents("/proc/self/status", &status, NULL, NULL) ? strstr(status, "VmHWM:") : NULL;
    return line ? g_ascii_strtod(line + strlen("VmHWM:"), NULL) * 1024 / 1e6 : NAN;
}
