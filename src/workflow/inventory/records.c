#include "src/workflow/inventory/records.h"

#include <inttypes.h>
#include <math.h>

#include "backburn/internal/fail.h"
#include "gis/crs.h"
#include "src/workflow/common/report.h"
#include "src/workflow/inventory/record_columns.h"

static char *folded(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1),
                    *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL_COMPOSE);
    return g_utf8_casefold(plain, -1);
}

char *bb_bare_name(const char *text) {
    char *name = g_str_is_ascii(text) ? g_ascii_strdown(text, -1) : folded(text), *end = name;
    for (const char *c = name; *c; c++)
        if (g_ascii_isalnum(*c) || *c & 0x80) *end++ = *c;
    *end = '\0';
    return name;
}

// By two usual names, or one that --columns gives.
static bool is_header(char **columns, const void *def) {
    int known = 0;
    for (; *columns; columns++) {
        g_autofree char *key = bb_bare_name(*columns);
        known += bb_is_usual_column(key) + 2 * bb_is_named_column(def, key);
    }
    return known >= 2;
}

static bb_status read_table(bb_records *records, bb_error *err) {
    const bb_table_def def = {.is_header = is_header,
                              .user = records->def,
                              .wanted =
                                  "of an inventory, such as x, y, species and dbh_cm (or see --columns)",
                              .most_bytes = BB_MOST_LIST_BYTES};
    const bb_status status = bb_table_read(records->source, def, &records->table, err);
    if (status != BB_OK) return status;
    for (char **column = records->table.columns; *column; column++)
        g_ptr_array_add(records->keys, bb_bare_name(*column));
    records->count = records->table.rows->len;
    return records->count
               ? BB_OK
               : bb_fail(err, BB_BAD_INPUT,
                         "%s has no rows under its header; check that it is the right file", records->source);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bb_status bb_records_read(const char *source, const bb_import_def *def, const char *crs_wkt,
                          bool needs_geometry, bb_records *records, bb_error *err) {
    *records = (bb_records){source, &def->inventory, .keys = g_ptr_array_new_with_free_func(g_free)};
    if (!needs_geometry && bb_is_table_name(source)) return read_table(records, err);
    const bb_status status = bb_features_read(source, def->source_crs, crs_wkt, &records->features, err);
    records->count = records->features.count;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t n = 0; n < records->count; n++) {
        GHashTableIter fields;
        void *key;
        g_hash_table_iter_init(&fields, records->features.items[n].fields);
        while (g_hash_table_iter_next(&fields, &key, NULL))
            if (g_hash_table_add(seen, key)) g_ptr_array_add(records->keys, g_strdup(key));
    }
    g_ptr_array_sort(records->keys, by_text);
    return status;
}

void bb_records_free(bb_records *records) {
    bb_table_free(&records->table);
    bb_features_free(&records->features);
    if (records->keys) g_ptr_array_unref(records->keys);
    *records = (bb_records){0};
}

const char *bb_column_key(bb_column column) {
    return column.records->keys->pdata[column.place];
}

const char *bb_record_text(bb_column column, size_t row) {
    if (!bb_has(column)) return NULL;
    const bb_records *records = column.records;
    const char *text = records->table.rows
                           ? g_array_index(records->table.rows, bb_table_row, row).cells[column.place]
                           : g_hash_table_lookup(records->features.items[row].fields, bb_column_key(column));
    return text && !bb_cell_is_blank(text) ? text : NULL;
}

char *bb_record_place(const bb_records *records, size_t row) {
    return records->table.rows
               ? g_strdup_printf("%s, row %d", records->source,
                                 g_array_index(records->table.rows, bb_table_row, row).number)
               : g_strdup_printf("%s, feature %" PRId64, records->source, records->features.items[row].id);
}

// Diameters in mm, or lengths in cm.
static bool is_in_small_units(bb_column column) {
    return column.kind >= BB_COLUMN_DBH && column.kind <= BB_COLUMN_WIDTH &&
           column.to_si < (column.kind == BB_COLUMN_DBH ? 1 : 0.1);
}

bb_status bb_record_number(bb_column column, size_t row, double least, double most, double *number,
                           bb_error *err) {
    const char *text = bb_record_text(column, row);
    *number = NAN;
    if (!text) return BB_OK;
    double value;
    const bool is_number = bb_table_number(text, &value),
               runs_to_thousands = column.kind == BB_COLUMN_STEMS || column.kind == BB_COLUMN_RAIN ||
                                   column.kind == BB_COLUMN_AGE || is_in_small_units(column);
    const bb_records *records = column.records;
    const bb_decimal_mark mark =
        records->table.rows ? records->table.decimal_mark : records->features.items[row].decimal_mark;
    const bool is_ambiguous =
        runs_to_thousands && bb_cell_may_be_thousands(text, mark) && 1000 * value * column.to_si <= most;
    if (is_number && least >= 0 &&
        (value == -1 || value == -9 || value == -99 || value == -999 || value == -9999))
        return BB_OK;
    *number = value * column.to_si;
    if (is_number && !is_ambiguous && *number >= least && *number <= most) return BB_OK;
    g_autofree char *place = bb_record_place(column.records, row);
    if (is_ambiguous) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: the %s '%s' could be read in two ways; write it with no thousands separator, or "
                       "with more or fewer decimals",
                       place, bb_column_key(column), text);
    }
    if (is_number && (column.kind == BB_COLUMN_LON || column.kind == BB_COLUMN_LAT)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: the %s is '%.40s'; give degrees, and check that longitude and latitude are not "
                       "swapped",
                       place, bb_column_key(column), text);
    }
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s: the %s is '%.40s'; give a number from %g to %g, or a blank, or check the column's unit", place,
        bb_column_key(column), text, least / column.to_si, most / column.to_si);
}

static void take_points(const bb_records *records, double *places) {
    for (size_t n = 0; n < records->count; n++) {
        g_auto(OGRGeometryH) middle = OGR_G_CreateGeometry(wkbPoint);
        OGRGeometryH drawn = records->features.items[n].geometry,
                     point = OGR_G_GetGeometryType(drawn) == wkbPoint ? drawn : middle;
        if (point == middle) OGR_G_Centroid(drawn, middle);
        OGR_G_GetPoint(point, 0, &places[2 * n], &places[2 * n + 1], NULL);
    }
}

static bool is_in_degrees(const char *crs) {
    g_auto(OGRSpatialReferenceH) parsed = NULL;
    return crs && bb_crs_parse(crs, &parsed, NULL) == BB_OK && OSRIsGeographic(parsed);
}

// Local x and y are metres east and north, by true north, of an origin.
static char *crs_of_columns(const bb_inventory_def *def, bool is_lonlat, const char *source_crs) {
    char lon[G_ASCII_DTOSTR_BUF_SIZE], lat[G_ASCII_DTOSTR_BUF_SIZE];
    if (is_lonlat) return g_strdup(is_in_degrees(source_crs) ? source_crs : BB_CRS_LONLAT);
    if (isnan(def->origin_lon_deg)) return g_strdup(source_crs);
    return g_strdup_printf("+proj=aeqd +datum=WGS84 +lon_0=%s +lat_0=%s",
                           g_ascii_dtostr(lon, sizeof lon, def->origin_lon_deg),
                           g_ascii_dtostr(lat, sizeof lat, def->origin_lat_deg));
}

bb_status bb_record_positions(const bb_records *records, const char *source_crs, const char *crs_wkt,
                              double **places, json_t *report, bb_error *err) {
    *places = NULL;
    if (!records->table.rows) {
        take_points(records, *places = g_new(double, 2 * records->count));
        return BB_OK;
    }
    bb_column columns[BB_COLUMN_KINDS];
    bb_status status = bb_find_columns(
        records, (bb_column_kind[]){BB_COLUMN_X, BB_COLUMN_Y, BB_COLUMN_LON, BB_COLUMN_LAT, BB_COLUMN_KINDS},
        columns, report, err);
    if (status != BB_OK) return status;
    const bool has_xy = bb_has(columns[BB_COLUMN_X]) && bb_has(columns[BB_COLUMN_Y]),
               has_lonlat = bb_has(columns[BB_COLUMN_LON]) && bb_has(columns[BB_COLUMN_LAT]);
    const bool is_lonlat =
        has_lonlat &&
        !(has_xy && ((source_crs && !is_in_degrees(source_crs)) || !isnan(records->def->origin_lon_deg)));
    if (!has_xy && !has_lonlat) return BB_OK;
    g_autofree char *crs = crs_of_columns(records->def, is_lonlat, source_crs);
    if (!crs) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s does not say what its x and y are; give their coordinate system, as in --source-crs "
            "EPSG:26917, or for metres from a corner, that corner as --origin LON,LAT",
            records->source);
    }
    g_auto(OGRCoordinateTransformationH) to_map = NULL;
    status = bb_crs_transform(crs, crs_wkt, &to_map, err);
    *places = g_new(double, 2 * records->count);
    for (size_t n = 0; n < records->count && status == BB_OK; n++) {
        double *x = *places + 2 * n, *y = x + 1;
        status = bb_record_number(columns[is_lonlat ? BB_COLUMN_LON : BB_COLUMN_X], n,
                                  is_lonlat ? -360 : -1e8, is_lonlat ? 360 : 1e8, x, err);
        if (status == BB_OK)
            status = bb_record_number(columns[is_lonlat ? BB_COLUMN_LAT : BB_COLUMN_Y], n,
                                      is_lonlat ? -90 : -1e8, is_lonlat ? 90 : 1e8, y, err);
        if (status != BB_OK || isnan(*x + *y) || !OCTTransform(to_map, 1, x, y, NULL)) *x = *y = NAN;
    }
    return status;
}
