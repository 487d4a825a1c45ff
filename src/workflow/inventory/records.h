// An inventory's rows, from a CSV table or a vector file, and what its columns mean.
#ifndef BACKBURN_WORKFLOW_INVENTORY_RECORDS_H
#define BACKBURN_WORKFLOW_INVENTORY_RECORDS_H

#include <jansson.h>

#include "backburn/import.h"
#include "gis/table.h"
#include "gis/vector.h"

typedef struct {
    const char *source;  // NULL if there is no such file
    const bb_inventory_def *def;
    bb_table table;
    bb_features features;
    GPtrArray *keys;  // of its columns: their letters and digits, in lower case
    size_t count;
} bb_records;

// A .csv, .tsv or .txt file is a table, unless `needs_geometry`.
bb_status bb_records_read(const char *source, const bb_import_def *def, const char *crs_wkt,
                          bool needs_geometry, bb_records *records, bb_error *err);
void bb_records_free(bb_records *records);

typedef enum {
    BB_TEXT,
    BB_PLAIN,
    BB_DIAMETER,
    BB_LENGTH,
    BB_PER_AREA,
    BB_BASAL_AREA,
    BB_PERCENT
} bb_quantity;

typedef enum {
    BB_COLUMN_X,
    BB_COLUMN_Y,
    BB_COLUMN_LON,
    BB_COLUMN_LAT,
    BB_COLUMN_LABEL,
    BB_COLUMN_SPECIES,
    BB_COLUMN_STATUS,
    BB_COLUMN_DEAD,
    BB_COLUMN_PLOT,
    BB_COLUMN_STAND,
    BB_COLUMN_NAME,
    BB_COLUMN_DBH,
    BB_COLUMN_HEIGHT,
    BB_COLUMN_BASE,
    BB_COLUMN_RADIUS,
    BB_COLUMN_WIDTH,
    BB_COLUMN_RATIO,
    BB_COLUMN_STEMS,
    BB_COLUMN_BASAL_AREA,
    BB_COLUMN_COVER,
    BB_COLUMN_DENSITY,
    BB_COLUMN_AGE,
    BB_COLUMN_SITE_INDEX,
    BB_COLUMN_TEMPERATURE,
    BB_COLUMN_RAIN,
    BB_COLUMN_SOIL_WATER,
    BB_COLUMN_NUTRIENTS,
    BB_COLUMN_KINDS
} bb_column_kind;

typedef struct {
    const bb_records *records;
    bb_column_kind kind;
    int place;     // among the keys; -1 if the file has none
    double to_si;  // to cm for a diameter, and otherwise to m, a hectare or a share of 1
} bb_column;

// Refuses a --columns that cannot be read, or names a column that none of the files has. `files` ends in
// NULL.
bb_status bb_check_named_columns(const bb_inventory_def *def, const bb_records *const *files, bb_error *err);

// By --columns or by its usual names. A unit that neither its name nor a flag gives is asked for. How it was
// read is added to the report's `columns`.
bb_status bb_find_column(const bb_records *records, bb_column_kind kind, bb_column *column, json_t *report,
                         bb_error *err);

// The same for several, each at its kind's place in `columns`. `wanted` ends in BB_COLUMN_KINDS.
bb_status bb_find_columns(const bb_records *records, const bb_column_kind *wanted, bb_column *columns,
                          json_t *report, bb_error *err);

// The key of a column that would be the expansion factor, but may as well number or count trees; or NULL.
const char *bb_vague_count_key(const bb_records *records);

static inline bool bb_has(bb_column column) {
    return column.place >= 0;
}

const char *bb_column_key(bb_column column);

// NULL for a blank or for NA.
const char *bb_record_text(bb_column column, size_t row);

// NAN for those, and for -9, -99 and the like. It refuses one outside the range, which is after the change of
// unit.
bb_status bb_record_number(bb_column column, size_t row, double least, double most, double *number,
                           bb_error *err);

// Such as "trees.csv, row 12". Release it with g_free.
char *bb_record_place(const bb_records *records, size_t row);

// In the project's CRS, as pairs, with NAN where a row has none. `*places` is NULL if the file has no
// positions. Release them with g_free.
bb_status bb_record_positions(const bb_records *records, const char *source_crs, const char *crs_wkt,
                              double **places, json_t *report, bb_error *err);

// Letters and digits, in lower case. Release it with g_free.
char *bb_bare_name(const char *text);

#endif
