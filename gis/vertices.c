#include "gis/vertices.h"

#include "backburn/internal/fail.h"
#include "gis/geometry.h"

enum { MOST_VERTICES = 2000000, MOST_KML_BYTES = 50 << 20 };

#define CONVERT "convert it with 'ogr2ogr copy.gpkg FILE'"

static size_t vertices_of(OGRGeometryH flat) {  // NOLINT(misc-no-recursion)
    const int parts = OGR_G_GetGeometryCount(flat);
    size_t count = parts || OGR_G_IsEmpty(flat) ? 0 : (size_t)OGR_G_GetPointCount(flat);
    for (int i = 0; i < parts; i++) count += vertices_of(OGR_G_GetGeometryRef(flat, i));
    return count;
}

bb_status bb_count_vertices(const char *source, OGRGeometryH geometry, size_t *count, bb_error *err) {
    g_auto(OGRGeometryH) straightened =
        geometry && OGR_G_HasCurveGeometry(geometry, FALSE) ? bb_geometry_flatten(geometry) : NULL;
    if (geometry) *count += vertices_of(straightened ? straightened : geometry);
    if (*count <= MOST_VERTICES) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s has over %d vertices; bring it under that by simplifying it (in QGIS, Vector > Geometry "
        "Tools > Simplify), or by keeping fewer features",
        source, MOST_VERTICES);
}

bb_status bb_check_vertices(const char *source, const GArray *rows, size_t geometry_offset, bb_error *err) {
    const size_t row_bytes = g_array_get_element_size((GArray *)rows);
    size_t count = 0;
    bb_status status = BB_OK;
    for (guint n = 0; status == BB_OK && n < rows->len; n++) {
        status = bb_count_vertices(
            source, G_STRUCT_MEMBER(OGRGeometryH, rows->data + n * row_bytes, geometry_offset), &count, err);
    }
    return status;
}

// A vertex is a list of two or three numbers. It stops soon after the limit.
static size_t vertices_in_json(const char *path) {
    VSILFILE *file = VSIFOpenL(path, "rb");
    if (!file) return 0;
    char piece[1 << 15];
    size_t count = 0, items = 0;  // of the list of numbers that is open; 0 outside one
    for (size_t size; count <= MOST_VERTICES && (size = VSIFReadL(piece, 1, sizeof piece, file));) {
        for (const char *c = piece; c < piece + size; c++) {
            count += *c == ']' && (items == 2 || items == 3);
            if (*c == '[')
                items = 1;
            else if (*c == ']' || *c == '"')
                items = 0;
            else if (*c == ',' && items)
                items++;
        }
    }
    VSIFCloseL(file);
    return count;
}

bb_status bb_check_text_vector(const char *path, bb_error *err) {
    if (g_regex_match_simple("\\.(geo)?json[ls]?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
        vertices_in_json(path) > MOST_VERTICES) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has over %d vertices, and in GeoJSON those off the map count too; if most are off "
                       "the map, " CONVERT ", or else simplify it to fewer",
                       path, MOST_VERTICES);
    }
    VSIStatBufL facts;
    if (EQUAL(CPLGetExtension(path), "kml") && VSIStatL(path, &facts) == 0 &&
        facts.st_size > MOST_KML_BYTES) {
        return bb_fail(err, BB_BAD_INPUT, "%s is past the limit of %d MB for KML; " CONVERT, path,
                       MOST_KML_BYTES >> 20);
    }
    return BB_OK;
}
