#include "gis/table_layer.h"

#include "backburn/internal/fail.h"
#include "gis/crs.h"
#include "gis/table.h"

#define MARK_KEY "BACKBURN_DECIMAL_MARK"

// Places among the columns; -1 for none.
typedef struct {
    int wkt, x, y;
} place_columns;

static int find_column(char **columns, const char *names) {
    g_autofree char *pattern = g_strdup_printf("^(%s)(_(deg|degrees|dd|m|ft))?$", names);
    for (int c = 0; columns[c]; c++)
        if (g_regex_match_simple(pattern, columns[c], G_REGEX_RAW, 0)) return c;
    return -1;
}

// Of two pairs, the later.
static place_columns find_places(char **columns) {
    const int wkt = find_column(columns, "wkt|wkt_geom|geometry|geom");
    const place_columns degrees = {wkt, find_column(columns, "lon|lng|long|longitude"),
                                   find_column(columns, "lat|latitude")},
                        metres = {wkt, find_column(columns, "x|easting"), find_column(columns, "y|northing")};
    return MIN(degrees.x, degrees.y) > MIN(metres.x, metres.y) ? degrees : metres;
}

static bool is_header(char **columns, G_GNUC_UNUSED const void *user) {
    const place_columns at = find_places(columns);
    return at.wkt >= 0 || MIN(at.x, at.y) >= 0;
}

// Leaves the geometry NULL where the row's is blank.
static bb_status read_geometry(const char *path, const bb_table *table, const bb_table_row *row,
                               place_columns at, OGRGeometryH *geometry, bb_error *err) {
    char **cells = row->cells;
    if (at.wkt >= 0) {
        char *rest = cells[at.wkt];
        if (bb_cell_is_blank(rest)) return BB_OK;
        if (OGR_G_CreateFromWkt(&rest, NULL, geometry) == OGRERR_NONE && !*rest) return BB_OK;
        g_clear_pointer(geometry, OGR_G_DestroyGeometry);
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, row %d: the %s '%.40s' is no geometry; write it as \"LINESTRING (x y, x y)\"",
                       path, row->number, table->columns[at.wkt], cells[at.wkt]);
    }
    if (bb_cell_is_blank(cells[at.x]) || bb_cell_is_blank(cells[at.y])) return BB_OK;
    double x = 0, y = 0;
    const int wrong = !bb_table_number(cells[at.x], &x)   ? at.x
                      : !bb_table_number(cells[at.y], &y) ? at.y
                                                          : -1;
    if (wrong >= 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, row %d: the %s is '%.40s'; give a plain number, such as -114.247, with no unit "
                       "or thousands separator",
                       path, row->number, table->columns[wrong], cells[wrong]);
    }
    *geometry = OGR_G_CreateGeometry(wkbPoint);
    OGR_G_AddPoint_2D(*geometry, x, y);
    return BB_OK;
}

static bb_status add_rows(const char *path, const bb_table *table, OGRLayerH layer, bb_error *err) {
    const place_columns at = find_places(table->columns);
    for (char **column = table->columns; *column; column++) {
        OGRFieldDefnH field = OGR_Fld_Create(*column, OFTString);
        OGR_L_CreateField(layer, field, TRUE);
        OGR_Fld_Destroy(field);
    }
    for (guint n = 0; n < table->rows->len; n++) {
        const bb_table_row *row = &g_array_index(table->rows, bb_table_row, n);
        g_auto(OGRGeometryH) geometry = NULL;
        // A name may start with # too, so a comment is told by its lack of a place.
        const bb_status status = read_geometry(path, table, row, at, &geometry, err);
        if (!geometry && *row->cells[0] == '#') continue;
        if (status != BB_OK) return status;
        g_auto(OGRFeatureH) feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
        OGR_F_SetFID(feature, n + 1);
        OGR_F_SetGeometryDirectly(feature, g_steal_pointer(&geometry));
        for (int c = 0; table->columns[c]; c++)
            if (c != at.wkt && !bb_cell_is_blank(row->cells[c]))
                OGR_F_SetFieldString(feature, c, row->cells[c]);
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return bb_out_of_memory(err, path);
    }
    return BB_OK;
}

static bb_status read_table(const char *path, bb_table *table, bb_error *err) {
    const bb_table_def def = {.is_header = is_header,
                              .wanted = "lon and lat, x and y, or WKT",
                              .keeps_comments = true,
                              .most_bytes = BB_MOST_LIST_BYTES};
    if (!g_str_has_prefix(path, "/vsi")) return bb_table_read(path, def, table, err);
    GByte *text = NULL;
    vsi_l_offset size = 0;
    const bool is_text =
        VSIIngestFile(NULL, path, &text, &size, def.most_bytes) && strlen((char *)text) == size;
    const bb_status status =
        is_text
            ? bb_table_parse(path, (char *)text, def, table, err)
            : bb_fail(
                  err, BB_BAD_INPUT,
                  "%s cannot be read as plain text of up to %d MB; unpack it, and save it as \"CSV UTF-8\"",
                  path, def.most_bytes >> 20);
    VSIFree(text);
    return status;
}

bb_status bb_table_layer_open(const char *path, GDALDatasetH *dataset, bb_error *err) {
    g_autofree char *name = g_strdup(CPLGetBasename(path)),
                    *crs_path = g_strdup(CPLResetExtension(path, "prj"));
    g_auto(bb_table) table = {0};
    g_auto(OGRSpatialReferenceH) crs = NULL;
    bb_status status = read_table(path, &table, err);
    if (status == BB_OK && table.rows->len == 0)
        return bb_fail(err, BB_BAD_INPUT, "%s has no rows under its header; check that it is the right file",
                       path);
    if (status == BB_OK && VSIStatL(crs_path, &(VSIStatBufL){0}) == 0)
        status = bb_crs_parse(crs_path, &crs, err);
    if (status != BB_OK) return status;
    g_auto(GDALDatasetH) made = GDALCreate(GDALGetDriverByName("Memory"), "", 0, 0, 0, GDT_Unknown, NULL);
    OGRLayerH layer = made ? GDALDatasetCreateLayer(made, name, crs, wkbUnknown, NULL) : NULL;
    if (!layer) return bb_out_of_memory(err, path);
    bb_layer_set_decimal_mark(layer, table.decimal_mark);
    status = add_rows(path, &table, layer, err);
    if (status == BB_OK) *dataset = g_steal_pointer(&made);
    return status;
}

void bb_layer_set_decimal_mark(OGRLayerH layer, bb_decimal_mark mark) {
    GDALSetMetadataItem(layer, MARK_KEY, (char[]){(char)('0' + mark), '\0'}, NULL);
}

bb_decimal_mark bb_layer_decimal_mark(OGRLayerH layer) {
    const char *mark = GDALGetMetadataItem(layer, MARK_KEY, NULL);
    return mark ? (bb_decimal_mark)(*mark - '0') : BB_DECIMAL_POINT;
}
