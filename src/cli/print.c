#include "src/cli/print.h"

#include <glib.h>
#include <math.h>
#include <string.h>

const char *cli_default_mark(const json_t *report, const char *setting) {
    const json_t *defaults = json_object_get(report, "defaults");
    for (size_t i = 0; i < json_array_size(defaults); i++)
        if (strcmp(json_string_value(json_array_get(defaults, i)), setting) == 0) return " (default)";
    return "";
}

// Row 0 holds the titles.
static char *cell_text(const json_t *rows, size_t row, const cli_column *column) {
    if (row == 0) return g_strdup(column->title);
    const json_t *object = json_array_get(rows, row - 1);
    if (column->decimals == CLI_TEXT_COLUMN) return g_strdup(bb_text_in(object, column->key));
    const double number = bb_number_in(object, column->key);
    return isnan(number) ? g_strdup("-") : g_strdup_printf("%.*f", column->decimals, number);
}

static int column_width(const json_t *rows, const cli_column *column) {
    int width = 0;
    for (size_t row = 0; row <= json_array_size(rows); row++) {
        g_autofree char *text = cell_text(rows, row, column);
        width = MAX(width, (int)g_utf8_strlen(text, -1));
    }
    return width;
}

void cli_print_table(const json_t *rows, const cli_column *columns) {
    g_autoptr(GArray) widths = g_array_new(FALSE, FALSE, sizeof(int));
    for (const cli_column *column = columns; column->title; column++) {
        const int width = column_width(rows, column);
        g_array_append_val(widths, width);
    }
    for (size_t row = 0; row <= json_array_size(rows); row++) {
        g_autoptr(GString) line = g_string_new("");
        for (guint i = 0; i < widths->len; i++) {
            g_autofree char *text = cell_text(rows, row, &columns[i]);
            const int spare = g_array_index(widths, int, i) - (int)g_utf8_strlen(text, -1);
            const int before = columns[i].decimals == CLI_TEXT_COLUMN ? 0 : spare;
            g_string_append_printf(line, "  %*s%s%*s", before, "", text, spare - before, "");
        }
        puts(g_strchomp(line->str));
    }
}
