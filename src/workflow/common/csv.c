#include "src/workflow/common/csv.h"

#include "gis/table.h"

// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
static void append_text(GString *line, const char *text) {
    g_autoptr(GString) cell = g_string_new(text);
    double number;
    if (strspn(text, "=+-@") > 0 && !bb_table_number(text, &number)) g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(line, strpbrk(text, ",;\t\"\r\n") ? "\"%s\"" : "%s", cell->str);
}

void bb_csv_append(GString *text, json_t *row, bool names) {
    const char *name, *separator = "";
    json_t *value;
    json_object_foreach(row, name, value) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(text, separator);
        separator = ",";
        if (names || json_is_string(value))
            append_text(text, names ? name : json_string_value(value));
        else if (json_is_number(value))
            g_string_append(text, g_ascii_formatd(number, sizeof number, "%.15g", json_number_value(value)));
    }
    g_string_append_c(text, '\n');
}
