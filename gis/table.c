#include "gis/table.h"

#include <cpl_csv.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "backburn/internal/fail.h"
#include "gis/session.h"

enum { MAX_TABLE_BYTES = 4 << 20, MAX_TITLE_ROWS = 100 };

static const char separators[] = ",;\t|";

static char *column_name(const char *cell) {
    GString *name = g_string_new(NULL);
    for (const char *c = cell; *c; c++) {
        if (!g_ascii_isalnum(*c)) continue;
        if (name->len && !g_ascii_isalnum(c[-1])) g_string_append_c(name, '_');
        g_string_append_c(name, g_ascii_tolower(*c));
    }
    return g_string_free(name, FALSE);
}

// The columns of `cells` if they are the header, or NULL.
static char **as_header(char **cells, bb_table_def def) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **cell = cells; *cell; cell++) {
        g_autofree char *name = column_name(*cell);
        g_strv_builder_add(names, name);
    }
    g_auto(GStrv) columns = g_strv_builder_end(names);
    for (const char *const *required = def.required; required && *required; required++) {
        if (!g_strv_contains((const char *const *)columns, *required)) return NULL;
    }
    return def.required || def.is_header(columns, def.user) ? g_steal_pointer(&columns) : NULL;
}

// Leaves the file after the header, and gives its row number, or 0 if there is none.
static int find_header(VSILFILE *file, char separator, bb_table_def def, char ***columns) {
    VSIRewindL(file);
    for (int number = 1; number <= MAX_TITLE_ROWS; number++) {
        g_auto(bb_gis_strings) cells = CSVReadParseLine2L(file, separator);
        *columns = cells ? as_header(cells, def) : NULL;
        if (*columns) return number;
    }
    return 0;
}

static bb_status check_columns(const char *name, char **columns, bb_error *err) {
    for (char **column = columns; *column; column++) {
        if (!**column || !g_strv_contains((const char *const *)column + 1, *column)) continue;
        return bb_fail(err, BB_BAD_INPUT, "%s has two columns named %s; remove or rename one", name, *column);
    }
    return BB_OK;
}

// Spreadsheets and web pages leave spaces that do not break, in names and between thousands.
static char *tidied(const char *cell) {
    g_autofree char *valid = g_utf8_make_valid(cell, -1);
    GString *text = g_string_new(valid);
    g_string_replace(text, "\u00A0", " ", 0);
    g_string_replace(text, "\u202F", " ", 0);
    return g_strstrip(g_string_free(text, FALSE));
}

static bb_status add_row(const char *name, int number, char **cells, bool keeps_comments, bb_table *table,
                         bb_error *err) {
    const int width = (int)g_strv_length(table->columns), count = CSLCount(cells);
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    bool is_empty = true;
    for (int i = 0; i < MAX(width, count); i++) {
        g_autofree char *text = tidied(i < count ? cells[i] : "");
        if (i == 0 && *text == '#' && !keeps_comments) {
            table->comment_rows++;
            return BB_OK;
        }
        if (i >= width && *text) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, row %d has more cells than the header; put quotes around text or a number "
                           "that holds the separator",
                           name, number);
        }
        is_empty = is_empty && !*text;
        if (i < width) g_strv_builder_add(texts, text);
    }
    if (is_empty) return BB_OK;
    const bb_table_row row = {number, g_strv_builder_end(texts)};
    g_array_append_val(table->rows, row);
    return BB_OK;
}

// Between commas, points are the rule, and a cell such as "1,2" may be a list.
static bb_decimal_mark decimal_mark_of(const bb_table *table, char separator) {
    bool has[BB_DECIMAL_UNCLEAR + 1] = {0};
    for (guint n = 0; n < table->rows->len; n++)
        for (char **cell = g_array_index(table->rows, bb_table_row, n).cells; *cell; cell++)
            has[bb_cell_decimal_mark(*cell)] = true;
    if (separator == ',')
        return has[BB_DECIMAL_COMMA] && !has[BB_DECIMAL_POINT] ? BB_DECIMAL_UNCLEAR : BB_DECIMAL_POINT;
    if (has[BB_DECIMAL_COMMA] == has[BB_DECIMAL_POINT]) return BB_DECIMAL_UNCLEAR;
    return has[BB_DECIMAL_COMMA] ? BB_DECIMAL_COMMA : BB_DECIMAL_POINT;
}

static bb_status lacks_header(const char *name, VSILFILE *file, bb_table_def def, bb_error *err) {
    char start[120] = {0};
    VSIRewindL(file);
    VSIFReadL(start, 1, sizeof start - 1, file);
    g_autofree char *line = g_utf8_make_valid(start, (gssize)strcspn(start, "\r\n"));
    g_autofree char *wanted =
        def.required ? g_strjoinv(" and ", (char **)def.required) : g_strdup(def.wanted);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no header row with the columns %s; add one, or rename them. It starts with '%s'",
                   name, wanted, line);
}

// GDAL takes two marks of inches in one row for a pair of quotes, and would join the cells between them.
static bool joins_cells(const char *row, const char *end, char separator) {
    bool is_quoted = false, starts_cell = true;
    for (const char *c = row; *row != '#' && c < end; c++) {
        if (*c == separator && is_quoted && !starts_cell) return true;
        if (*c == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted && *c != ' ')
            starts_cell = *c == separator;
    }
    return false;
}

static bb_status read_rows(const char *name, const char *text, VSILFILE *file, bb_table_def def,
                           bb_table *table, bb_error *err) {
    const char *separator = separators;
    int number = 0;
    while (*separator && !(number = find_header(file, *separator, def, &table->columns))) separator++;
    if (!number) return lacks_header(name, file, def, err);
    bb_status status = check_columns(name, table->columns, err);
    while (status == BB_OK) {
        const char *row = text + VSIFTellL(file);
        g_auto(bb_gis_strings) cells = CSVReadParseLine2L(file, *separator);
        if (!cells) break;
        number++;
        if (joins_cells(row, text + VSIFTellL(file), *separator)) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, row %d has quotes (\") inside its cells, which would join them; remove "
                           "those, or write inches as 'in'",
                           name, number);
        }
        status = add_row(name, number, cells, def.keeps_comments, table, err);
    }
    table->decimal_mark = decimal_mark_of(table, *separator);
    return status;
}

// The line of a quote that would make GDAL join rows, or 0. Only a quote that starts a cell may span lines:
// two marks of inches in different rows are no pair.
static int find_stray_quote(const char *text) {
    int line = 1, opened_on = 0;
    bool starts_cell = true;
    for (const char *c = g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text; *c; c++) {
        const bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
        if (ends_line && opened_on && !starts_cell) break;
        line += ends_line;
        if (*c == '"') {
            opened_on = opened_on ? 0 : line;
        } else if (!opened_on && *c != ' ') {
            starts_cell = ends_line || strchr(separators, *c);
        }
    }
    return opened_on;
}

bb_status bb_table_parse(const char *name, const char *text, bb_table_def def, bb_table *table,
                         bb_error *err) {
    bb_gis_init();
    *table = (bb_table){.rows = g_array_new(FALSE, FALSE, sizeof(bb_table_row))};
    const int stray_line = find_stray_quote(text);
    if (stray_line) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, line %d has a quote (\") that is never closed; close or remove it", name,
                       stray_line);
    }
    g_autofree char *memory_path = g_strdup_printf("/vsimem/table-%p", (void *)table);
    VSILFILE *file = VSIFileFromMemBuffer(memory_path, (GByte *)text, strlen(text), FALSE);
    if (!file) return bb_out_of_memory(err, name);
    const bb_status status = read_rows(name, text, file, def, table, err);
    VSIFCloseL(file);
    VSIUnlink(memory_path);
    return status;
}

bb_status bb_text_read(const char *path, char **whole, bb_error *err) {
    return bb_text_read_up_to(path, MAX_TABLE_BYTES, whole, err);
}

bb_status bb_text_read_up_to(const char *path, int most_bytes, char **whole, bb_error *err) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return bb_fail(err, BB_BAD_INPUT, "%s cannot be opened: %s; check the path", path, g_strerror(errno));
    if (S_ISCHR(facts.st_mode))  // which may never end
        return bb_fail(err, BB_BAD_INPUT, "%s is a device; give a file", path);
    if (facts.st_size > most_bytes) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s is past the limit of %d MB for a table; check that it is the right file, or cut it down",
            path, most_bytes >> 20);
    }
    g_autofree char *text = NULL;
    g_autoptr(GError) fault = NULL;
    size_t size_bytes = 0;
    if (!g_file_get_contents(path, &text, &size_bytes, &fault))
        return bb_fail(err, BB_BAD_INPUT, "%s cannot be read (%s); check the path", path, fault->message);
    if (strlen(text) != size_bytes) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s is not plain text (a workbook, or UTF-16?); save it as UTF-8 text, or \"CSV UTF-8\"", path);
    }
    *whole = g_steal_pointer(&text);
    return BB_OK;
}

bb_status bb_table_read(const char *path, bb_table_def def, bb_table *table, bb_error *err) {
    *table = (bb_table){0};
    g_autofree char *text = NULL;
    const bb_status status =
        bb_text_read_up_to(path, def.most_bytes ? def.most_bytes : MAX_TABLE_BYTES, &text, err);
    return status == BB_OK ? bb_table_parse(path, text, def, table, err) : status;
}

void bb_table_free(bb_table *table) {
    for (guint i = 0; table->rows && i < table->rows->len; i++) {
        g_strfreev(g_array_index(table->rows, bb_table_row, i).cells);
    }
    if (table->rows) g_array_unref(table->rows);
    g_strfreev(table->columns);
    *table = (bb_table){0};
}

const char *bb_table_cell(const bb_table *table, const bb_table_row *row, const char *column) {
    const int index = CSLFindString(table->columns, column);
    return index < 0 ? "" : row->cells[index];
}

bool bb_is_table_name(const char *path) {
    return g_regex_match_simple("\\.(csv|tsv|txt)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
