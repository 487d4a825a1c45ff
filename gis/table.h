// A CSV table as a spreadsheet saves it: with commas, semicolons or tabs, and perhaps a title on top.
#ifndef BACKBURN_GIS_TABLE_H
#define BACKBURN_GIS_TABLE_H

#include <glib.h>

#include "backburn/status.h"
#include "gis/cell_text.h"

enum { BB_MOST_LIST_BYTES = 200 << 20 };  // of a list of trees or places

typedef struct {
    int number;    // as a spreadsheet counts rows
    char **cells;  // trimmed UTF-8, one for each column
} bb_table_row;

typedef struct {
    char **columns;    // in lower case, with _ between words: "Canopy height (m)" is canopy_height_m
    GArray *rows;      // of bb_table_row, without the empty ones
    int comment_rows;  // under the header, that start with # and are left out
    bb_decimal_mark decimal_mark;  // as its numbers and its separator show it
} bb_table;

// The header is the first row with all the `required` columns or, for columns that go by many names, the
// first that `is_header` accepts.
typedef struct {
    const char *const *required;  // ends in NULL
    bool (*is_header)(char **columns, const void *user);
    const void *user;
    const char *wanted;   // with `is_header`: lists columns for the message
    bool keeps_comments;  // the rows that start with #
    int most_bytes;       // of a file; 0 for a table's usual limit
} bb_table_def;

bb_status bb_table_read(const char *path, bb_table_def def, bb_table *table, bb_error *err);

// The same for a table in memory; `name` is for messages.
bb_status bb_table_parse(const char *name, const char *text, bb_table_def def, bb_table *table,
                         bb_error *err);

// A whole text file of a table's size. Release it with g_free.
bb_status bb_text_read(const char *path, char **whole, bb_error *err);
bb_status bb_text_read_up_to(const char *path, int most_bytes, char **whole, bb_error *err);

void bb_table_free(bb_table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_table, bb_table_free)

// "" if the table has no such column.
const char *bb_table_cell(const bb_table *table, const bb_table_row *row, const char *column);

// By its extension: .csv, .tsv or .txt.
bool bb_is_table_name(const char *path);

#endif
