#include "gis/cell_text.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

bool bb_table_number(const char *cell, double *number) {
    g_autoptr(GString) text = g_string_new(cell);
    g_string_replace(text, "\u2212", "-", 1);  // the typographer's minus
    g_strdelimit(text->str, ",", '.');
    if (strchr(cell, ' ') &&
        g_regex_match_simple("^-?[1-9]\\d{0,2}( \\d{3})+(\\.\\d+)?$", text->str, G_REGEX_RAW, 0))
        g_string_replace(text, " ", "", 0);
    char *end = NULL;
    *number = g_ascii_strtod(text->str, &end);
    return end != text->str && !*end && isfinite(*number) && !strpbrk(cell, "xX");
}

// Unclear unless the cell is digits, a mark and digits.
static bb_decimal_mark mark_between_digits(const char *cell, bool *may_be_thousands) {
    cell += *cell == '-';
    const size_t before = strspn(cell, DIGITS);
    const char mark = cell[before];
    const size_t after = before && (mark == '.' || mark == ',') ? strspn(cell + before + 1, DIGITS) : 0;
    const bool is_number = after && !cell[before + 1 + after];
    *may_be_thousands = is_number && before <= 3 && *cell != '0' && after == 3;
    return !is_number ? BB_DECIMAL_UNCLEAR : mark == '.' ? BB_DECIMAL_POINT : BB_DECIMAL_COMMA;
}

bb_decimal_mark bb_cell_decimal_mark(const char *cell) {
    bool may_be_thousands;
    const bb_decimal_mark mark = mark_between_digits(cell, &may_be_thousands);
    return may_be_thousands ? BB_DECIMAL_UNCLEAR : mark;
}

bool bb_cell_may_be_thousands(const char *cell, bb_decimal_mark mark) {
    bool may_be_thousands;
    return mark_between_digits(cell, &may_be_thousands) != mark && may_be_thousands;
}

bool bb_cell_is_blank(const char *cell) {
    static const char *const blanks[] = {"", "na", "n/a", "#n/a", "nan", "null", "-", "."};
    for (size_t n = 0; n < G_N_ELEMENTS(blanks); n++)
        if (g_ascii_strcasecmp(cell, blanks[n]) == 0) return true;
    return false;
}
