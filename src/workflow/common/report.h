// The report that every command gives back: a JSON object with a list of `warnings`.
#ifndef BACKBURN_WORKFLOW_COMMON_REPORT_H
#define BACKBURN_WORKFLOW_COMMON_REPORT_H

#include <jansson.h>
#include <math.h>

#include "backburn/status.h"

// Hold it as a json_auto_t *.
json_t *bb_report_new(void);

__attribute__((format(printf, 2, 3))) void bb_report_warn(json_t *report, const char *format, ...);

// Adds `chosen` to the report's `settings`, and to its `defaults` the keys of those that are as `usual` has
// them. It takes over both.
void bb_report_settings(json_t *report, json_t *chosen, json_t *usual);

// Adds a sentence to the report's list of `assumptions`, which the caller has made.
__attribute__((format(printf, 2, 3))) void bb_report_assume(json_t *report, const char *format, ...);

// The same for any of its lists.
__attribute__((format(printf, 3, 4))) void bb_report_say(json_t *report, const char *list, const char *format,
                                                         ...);

// For users' text and paths, which need not be UTF-8. NULL gives null.
json_t *bb_json_text(const char *text);

// Rounded to so many decimals; null if it is not finite.
json_t *bb_json_number(double value, int decimals);

// NAN if it has none.
static inline double bb_number_in(const json_t *object, const char *key) {
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

// Empty if it has none.
static inline const char *bb_text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// Writes any JSON value as text, to be released with bb_free_text. Does nothing if `text` is NULL.
bb_status bb_report_to_text(const json_t *report, char **text, bb_error *err);

// Of this process so far; NAN where the system does not say.
double bb_peak_memory_mb(void);

#endif
