#include "src/cli/values.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "backburn/internal/numbers.h"

typedef struct {
    const char *name;
    double in_si;
} unit;

typedef struct {
    const char *wanted;  // completes "is not ..."
    const unit *units;
    bool may_be_zero, may_be_a_sum;
} quantity;

#define MILE_M (5280 * BB_M_PER_FT)
#define KNOT_M_S (1852 / 3600.0)

static const unit length_units[] = {{"", 1},        {"m", 1}, {"km", 1000}, {"ft", BB_M_PER_FT},
                                    {"mi", MILE_M}, {0}};
static const unit speed_units[] = {{"m/s", 1},
                                   {"km/h", 1 / 3.6},
                                   {"kmh", 1 / 3.6},
                                   {"kph", 1 / 3.6},
                                   {"mph", MILE_M / 3600},
                                   {"mi/h", MILE_M / 3600},
                                   {"kn", KNOT_M_S},
                                   {"kt", KNOT_M_S},
                                   {"knots", KNOT_M_S},
                                   {0}};
static const unit duration_units[] = {
    {"s", 1},     {"sec", 1},     {"seconds", 1},  {"min", 60},  {"minutes", 60}, {"h", 3600},
    {"hr", 3600}, {"hour", 3600}, {"hours", 3600}, {"d", 86400}, {"day", 86400},  {"days", 86400},
    {0}};

static const quantity length = {"a length above zero, such as 60 (metres), 1.5km or 200ft", length_units,
                                false, false};
static const quantity distance = {"a distance of zero or more, such as 60 (metres), 1.5km or 200ft",
                                  length_units, true, false};
static const quantity speed = {"a speed of zero or more with its unit, such as 30km/h, 8m/s, 20mph or 15kn",
                               speed_units, true, false};
static const quantity duration = {"a duration above zero with its unit, such as 90s, 12min, 4h or 1h30min",
                                  duration_units, false, true};
static const quantity delay = {"0 or a duration with its unit, such as 90s, 12min, 4h or 1h30min",
                               duration_units, true, true};

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

// Moves `*text` past a finite decimal number and the spaces around it.
static bool take_number(const char **text, double *number) {
    const char *start = skip_spaces(*text);
    char *end = NULL;
    *number = g_ascii_strtod(start, &end);
    *text = skip_spaces(end);
    const bool is_decimal = (size_t)(end - start) <= strspn(start, "+-.0123456789eE");
    return end != start && is_decimal && isfinite(*number);
}

static bool take_unit(const char **text, const unit *units, double *in_si) {
    size_t letters = 0;
    while (g_ascii_isalpha((*text)[letters]) || (*text)[letters] == '/') letters++;
    for (const unit *known = units; known->name; known++) {
        if (strlen(known->name) != letters || g_ascii_strncasecmp(known->name, *text, letters) != 0) continue;
        *text = skip_spaces(*text + letters);
        *in_si = known->in_si;
        return true;
    }
    return false;
}

static bool read_quantity(const char *text, const quantity *kind, double *value) {
    double sum = 0;
    do {
        double number, in_si;
        if (!take_number(&text, &number) || number < 0 || !take_unit(&text, kind->units, &in_si))
            return false;
        sum += number * in_si;
    } while (*text && kind->may_be_a_sum);
    *value = sum;
    return !*text && isfinite(sum) && (sum > 0 || kind->may_be_zero);
}

bool cli_read_numbers(const char *text, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (i > 0 && *text++ != ',') return false;
        if (!take_number(&text, &numbers[i])) return false;
    }
    return !*text;
}

static bool read_choice(const char *text, const char *choices, int *place) {
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    for (*place = 0; words[*place]; ++*place) {
        if (g_ascii_strcasecmp(words[*place], text) == 0) return true;
    }
    return false;
}

static bb_status require(bool is_valid, const cli_option *option, const char *text, const char *wanted,
                         bb_error *err) {
    if (is_valid) return BB_OK;
    return bb_fail(err, BB_BAD_USAGE, "--%s: '%s' is not %s%s%s", option->name, text, wanted,
                   option->kind == CLI_CHOICE ? option->placeholder : "",
                   strchr(text, ',') ? "; write decimals with a point, and no thousands separator" : "");
}

bb_status cli_read_value(const cli_option *option, const char *text, bb_error *err) {
    void *target = option->target;
    guint64 whole = 0;
    bool is_valid = false;
    switch (option->kind) {
    case CLI_TEXT:
        *(const char **)target = text;
        return BB_OK;
    case CLI_CHOICE:
        return require(read_choice(text, option->placeholder, target), option, text, "one of ", err);
    case CLI_NUMBER:
        return require(cli_read_numbers(text, target, 1), option, text, "a number", err);
    case CLI_COUNT:
        is_valid = g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &whole, NULL);
        *(int *)target = (int)whole;
        return require(is_valid, option, text, "a whole number of 1 or more", err);
    case CLI_WHOLE:
        is_valid = g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &whole, NULL);
        *(int *)target = (int)whole;
        return require(is_valid, option, text, "a whole number of 0 or more", err);
    case CLI_SEED:
        is_valid = g_ascii_string_to_unsigned(text, 10, 0, UINT64_C(1) << 53, &whole, NULL);
        *(uint64_t *)target = whole;
        return require(is_valid, option, text, "a whole number from 0 to 2^53", err);
    case CLI_LENGTH:
        return require(read_quantity(text, &length, target), option, text, length.wanted, err);
    case CLI_DISTANCE:
        return require(read_quantity(text, &distance, target), option, text, distance.wanted, err);
    case CLI_SPEED:
        return require(read_quantity(text, &speed, target), option, text, speed.wanted, err);
    case CLI_DURATION:
        return require(read_quantity(text, &duration, target), option, text, duration.wanted, err);
    case CLI_DELAY:
        is_valid = (cli_read_numbers(text, target, 1) && *(double *)target == 0) ||
                   read_quantity(text, &delay, target);
        return require(is_valid, option, text, delay.wanted, err);
    case CLI_FLAG:
    case CLI_TEXTS:
    case CLI_REPEATED:
        break;
    }
    g_assert_not_reached();
}

char **cli_split_names(const char *text) {
    GStrv names = g_regex_split_simple("(?<!\\\\),", text, G_REGEX_RAW, 0);
    for (char **name = names; *name; name++) {
        GString *plain = g_string_new(g_strstrip(*name));
        g_string_replace(plain, "\\,", ",", 0);
        g_free(*name);
        *name = g_string_free(plain, FALSE);
    }
    return names;
}
