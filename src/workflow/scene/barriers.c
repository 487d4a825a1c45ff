#include "src/workflow/scene/barriers.h"

#include <inttypes.h>

#include "gis/geometry.h"
#include "gis/vertices.h"
#include "src/workflow/common/report.h"

enum { SEGMENTS_PER_QUARTER_TURN = 4 };  // a bend or a junction keeps 98% of the width

static void clear_barrier(void *element) {
    const bb_barrier *barrier = element;
    OGR_G_DestroyGeometry(barrier->area);
    OGR_G_DestroyGeometry(barrier->lines);
}

static bool has_usable_width(const bb_barrier *barrier) {
    return barrier->width_m > 0 && barrier->width_m <= BB_MAX_BARRIER_WIDTH_M;
}

// NULL on failure.
static OGRGeometryH strip_of(const bb_barrier *barrier) {
    if (!has_usable_width(barrier)) return NULL;
    OGRGeometryH strip = OGR_G_Buffer(barrier->lines, barrier->width_m / 2, SEGMENTS_PER_QUARTER_TURN);
    return strip ? OGR_G_ForceToMultiPolygon(strip) : NULL;
}

// Leaves `area` NULL if it cannot be made. It may take the row's geometry.
static void find_ground(bb_barrier_row *row, bb_barrier *barrier) {
    if (!row->geometry) return;
    // Nearly all are lines as import stored them, which need no mending.
    if (OGR_G_GetGeometryType(row->geometry) == wkbMultiLineString && isnormal(OGR_G_Length(row->geometry))) {
        barrier->lines = g_steal_pointer(&row->geometry);
        barrier->area = strip_of(barrier);
        return;
    }
    bool repaired = false;
    g_auto(OGRGeometryH) clean = bb_geometry_clean(row->geometry, &repaired);
    if (!clean) return;
    barrier->lines = bb_geometry_parts(clean, BB_LINES);
    if (OGR_G_IsEmpty(barrier->lines)) {
        barrier->area = bb_geometry_parts(clean, BB_POLYGONS);
        return;
    }
    g_auto(OGRGeometryH) parts = strip_of(barrier);
    if (!parts) return;
    bb_geometry_add_parts(parts, clean, BB_POLYGONS);
    barrier->area = bb_geometry_dissolve(parts);
}

static bb_status refuse(const bb_db *db, const bb_barrier *barrier, bb_error *err) {
    g_autofree char *cure =
        barrier->lines && !has_usable_width(barrier)
            ? g_strdup_printf("is a line, so give it a width_m above 0 and up to %g", BB_MAX_BARRIER_WIDTH_M)
            : g_strdup("has a geometry that cannot be repaired; draw it again");
    return bb_fail(err, BB_BAD_INPUT, "%s, layer '%s': feature %" PRId64 " %s, or delete it", bb_db_path(db),
                   bb_barrier_layer(barrier->kind), barrier->id, cure);
}

static bb_status add_layer(bb_db *db, bb_barrier_kind kind, bb_extent extent, GArray *barriers,
                           json_t *report, bb_error *err) {
    g_autoptr(GArray) rows = bb_barrier_rows_new();
    g_autofree char *origin = g_strdup_printf("%s, layer '%s'", bb_db_path(db), bb_barrier_layer(kind));
    bb_status status = bb_db_read_barriers(db, kind, extent, rows, err);
    if (status == BB_OK) status = bb_check_vertices(origin, rows, offsetof(bb_barrier_row, geometry), err);
    if (status != BB_OK) return status;
    const guint first = barriers->len;
    g_array_set_size(barriers, first + rows->len);
#pragma omp parallel for schedule(dynamic, 64)
    for (guint i = 0; i < rows->len; i++) {
        bb_barrier_row *row = &g_array_index(rows, bb_barrier_row, i);
        bb_barrier *barrier = &g_array_index(barriers, bb_barrier, first + i);
        *barrier = (bb_barrier){.kind = kind, .id = row->id, .width_m = row->width_m};
        find_ground(row, barrier);
    }
    size_t empty = 0;
    for (guint i = barriers->len; i-- > first;) {
        const bb_barrier *barrier = &g_array_index(barriers, bb_barrier, i);
        if (!barrier->area) return refuse(db, barrier, err);
        if (!OGR_G_IsEmpty(barrier->area)) continue;
        g_array_remove_index(barriers, i);
        empty++;
    }
    if (empty) {
        bb_report_warn(report, "%s, layer '%s': %zu of the features are no line or polygon, and stop no fire",
                       bb_db_path(db), bb_barrier_layer(kind), empty);
    }
    return BB_OK;
}

bb_status bb_barriers_read(bb_db *db, bb_extent extent, GArray **barriers, json_t *report, bb_error *err) {
    g_autoptr(GArray) found = g_array_new(FALSE, TRUE, sizeof(bb_barrier));
    g_array_set_clear_func(found, clear_barrier);
    bb_status status = add_layer(db, BB_BARRIER_ROAD, extent, found, report, err);
    if (status == BB_OK) status = add_layer(db, BB_BARRIER_WATER, extent, found, report, err);
    *barriers = status == BB_OK ? g_steal_pointer(&found) : NULL;
    return status;
}

void bb_barriers_measure(const GArray *rows, json_t *summary) {
    double length_m = 0, area_m2 = 0;
    for (guint i = 0; i < rows->len; i++) {
        OGRGeometryH drawn = g_array_index(rows, bb_barrier_row, i).geometry;
        const int dimension = drawn ? OGR_G_GetDimension(drawn) : BB_POINTS;
        if (dimension == BB_LINES) length_m += OGR_G_Length(drawn);
        if (dimension == BB_POLYGONS) area_m2 += OGR_G_Area(drawn);
    }
    json_object_set_new(summary, "features", json_integer(rows->len));
    json_object_set_new(summary, "lines_km", bb_json_number(length_m / 1e3, 3));
    json_object_set_new(summary, "polygons_ha", bb_json_number(area_m2 / 1e4, 3));
}
