#include "gis/tags.h"

#include <math.h>
#include <string.h>

#include "backburn/internal/numbers.h"

char *bb_feature_tag(const bb_feature *feature, const char *key) {
    const char *field = bb_feature_field(feature, key), *others = bb_feature_field(feature, "other_tags");
    if (field || !others) return field ? g_utf8_make_valid(field, -1) : NULL;
    g_autofree char *opening = g_strdup_printf("\"%s\"=>\"", key);
    const char *value = strstr(others, opening);
    if (!value) return NULL;
    GString *text = g_string_new(NULL);
    for (value += strlen(opening); *value && *value != '"'; value++) {
        if (*value == '\\' && value[1]) value++;
        g_string_append_c(text, *value);
    }
    return g_string_free(text, FALSE);
}

char *bb_feature_word(const bb_feature *feature, const char *key) {
    g_autofree char *tag = bb_feature_tag(feature, key);
    return tag ? g_ascii_strdown(tag, -1) : NULL;
}

double bb_tag_length_m(const char *text, double bare_unit_m) {
    char *end = NULL;
    g_autofree char *dotted = g_strdelimit(g_strdup(text + (*text == '~')), ",", '.');
    const char *comma = strchr(text, ',');
    if (!g_ascii_isdigit(*dotted) || (comma && strspn(comma + 1, "0123456789") == 3)) return NAN;
    const double number = g_ascii_strtod(dotted, &end);
    g_autofree char *unit = g_ascii_strdown(g_strstrip(end), -1);
    if (!*unit) return number * bare_unit_m;
    if (g_strv_contains((const char *[]){"m", "meter", "meters", "metre", "metres", NULL}, unit))
        return number;
    if (g_strv_contains((const char *[]){"ft", "feet", "foot", "'", NULL}, unit)) return number * BB_M_PER_FT;
    const double inches = *unit == '\'' ? g_ascii_strtod(unit + 1, &end) : NAN;
    return inches >= 0 && g_str_equal(end, "\"") ? (number + inches / 12) * BB_M_PER_FT : NAN;
}
