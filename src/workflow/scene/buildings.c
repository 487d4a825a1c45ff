#include "src/workflow/scene/buildings.h"

#include <inttypes.h>

#include "gis/geometry.h"
#include "gis/vertices.h"
#include "src/workflow/common/report.h"
#include "src/workflow/scene/building_tags.h"
#include "src/workflow/scene/front_scene.h"

#define LONGEST_BUILDING_M 2000.0

bool bb_building_is_on_map(OGRGeometryH outline, bb_grid grid) {
    const bb_extent box = bb_geometry_extent(outline);
    return bb_extent_holds(bb_grid_extent(grid), (box.west_m + box.east_m) / 2,
                           (box.south_m + box.north_m) / 2);
}

static int type_of(const bb_building_row *row) {
    return row->type && *row->type ? bb_building_type_named(row->type) : BB_SECURE;
}

void bb_buildings_measure(const GArray *rows, json_t *summary) {
    int counts[BB_BUILDING_TYPES] = {0};
    double most_storeys = NAN;
    for (guint i = 0; i < rows->len; i++) {
        const bb_building_row *row = &g_array_index(rows, bb_building_row, i);
        if (type_of(row) >= 0) counts[type_of(row)]++;
        most_storeys = fmax(most_storeys, row->storeys);
    }
    json_object_set_new(summary, "features", json_integer(rows->len));
    for (int type = 0; type < BB_BUILDING_TYPES; type++)
        json_object_set_new(summary, bb_building_type_name(type), json_integer(counts[type]));
    json_object_set_new(summary, "most_storeys", bb_json_number(most_storeys, 0));
}

static bb_status add_building(const char *origin, const bb_building_row *row, OGRGeometryH outline,
                              bb_buildings *buildings, bb_error *err) {
    const bb_extent box = bb_geometry_extent(outline);
    const double storeys = isnan(row->storeys) ? 1 : ceil(row->storeys);
    const char *fault =
        type_of(row) < 0 ? "has an unknown building_type; give shanty, wooden or secure"
        : !(storeys >= 1 && storeys <= BB_MOST_FLOORS) ? "has storeys that cannot be used; give 1 to 200"
        : fmax(box.east_m - box.west_m, box.north_m - box.south_m) > LONGEST_BUILDING_M
            ? "is over 2 km long, which no building is; remove it, or split it into single buildings"
            : NULL;
    if (fault) return bb_fail(err, BB_BAD_INPUT, "%s: feature %" PRId64 " %s", origin, row->id, fault);
    const bb_mapped_building *before = buildings->count ? &buildings->items[buildings->count - 1] : NULL;
    const bb_mapped_building building = {OGR_G_Clone(outline),
                                         row->id,
                                         before && before->id == row->id ? before->part + 1 : 1,
                                         g_utf8_make_valid(row->name ? row->name : "", -1),
                                         type_of(row),
                                         (int)storeys};
    buildings->items[buildings->count++] = building;
    g_auto(bb_rings) rings = bb_rings_of_area(outline, buildings->grid);
    return bb_town_add(&buildings->town, building.type, building.floors, rings, err);
}

// Fire passes between buildings, and not between the parts of one.
static bb_status add_parts(const char *origin, const bb_building_row *row, bb_buildings *buildings,
                           size_t *room, bb_error *err) {
    g_auto(OGRGeometryH) flat = row->geometry ? bb_geometry_flatten(row->geometry) : NULL;
    g_auto(OGRGeometryH) polygons = flat ? bb_geometry_parts(flat, BB_POLYGONS) : NULL;
    bb_status status = BB_OK;
    for (int n = 0; status == BB_OK && polygons && n < OGR_G_GetGeometryCount(polygons); n++) {
        g_auto(OGRGeometryH) outline = bb_geometry_parts(OGR_G_GetGeometryRef(polygons, n), BB_POLYGONS);
        if (OGR_G_IsEmpty(outline) || !bb_building_is_on_map(outline, buildings->grid)) continue;
        if (buildings->count == *room)
            buildings->items = g_renew(bb_mapped_building, buildings->items, *room *= 2);
        status = add_building(origin, row, outline, buildings, err);
    }
    return status;
}

// Whether over half of it stands on buildings that are larger, or as large and come before it.
static bool is_on_another(const bb_town *town, int number) {
    const bb_building *all = town->buildings.items, *own = &all[number];
    int shared = 0;
    for (int column = own->first_column; column < own->first_column + own->column_count; column++) {
        const bb_vector at_m = town->columns.items[column].at_m;
        bb_search search = bb_search_around(&town->columns_near, at_m, 0.1f);
        bool is_shared = false;
        for (int n; !is_shared && (n = bb_search_next(&search)) >= 0;) {
            const bb_town_column *other = &town->columns.items[n];
            const int larger_by = all[other->building].column_count - own->column_count;
            is_shared = (larger_by ? larger_by > 0 : other->building < number) &&
                        bb_length(bb_toward(at_m, other->at_m)) < 0.1f;
        }
        shared += is_shared;
    }
    return 2 * shared > own->column_count;
}

static void warn_of_doubles(const bb_buildings *buildings, json_t *report) {
    size_t count = 0, first = 0;
    for (size_t n = 0; n < buildings->count; n++)
        if (is_on_another(&buildings->town, (int)n) && count++ == 0) first = n;
    if (count == 0) return;
    bb_report_warn(
        report,
        "Buildings that stand mostly on another, and are counted as well as it, such as feature %" PRId64
        ": %zu.",
        buildings->items[first].id, count);
}

bb_status bb_buildings_of_rows(const char *origin, bb_grid grid, const GArray *rows, bb_buildings *buildings,
                               json_t *report, bb_error *err) {
    size_t room = rows->len, left_out = 0, in_parts = 0, with_blanks = 0;
    *buildings = (bb_buildings){.items = g_new(bb_mapped_building, room), .grid = grid};
    for (guint i = 0; i < rows->len; i++) {
        const bb_building_row *row = &g_array_index(rows, bb_building_row, i);
        const size_t before = buildings->count;
        const bb_status status = add_parts(origin, row, buildings, &room, err);
        if (status != BB_OK) return status;
        left_out += buildings->count == before;
        in_parts += buildings->count > before + 1;
        with_blanks += buildings->count > before && (isnan(row->storeys) || !row->type || !*row->type);
    }
    if (left_out)
        bb_report_warn(report, "Buildings with no polygon on the map, which were left out: %zu.", left_out);
    if (in_parts) {
        bb_report_warn(report,
                       "Buildings with several polygons, each of which burns and counts as a building with "
                       "that id: %zu.",
                       in_parts);
    }
    if (with_blanks) {
        bb_report_warn(report,
                       "Buildings with a blank type or storeys, which was taken as secure or as 1: %zu.",
                       with_blanks);
    }
    const bb_status status = bb_town_finish(&buildings->town, err);
    if (status == BB_OK) warn_of_doubles(buildings, report);
    return status;
}

bb_status bb_buildings_read(bb_db *db, bb_buildings *buildings, json_t *report, bb_error *err) {
    g_autoptr(GArray) rows = bb_building_rows_new();
    g_autofree char *origin = g_strdup_printf("%s, layer 'buildings'", bb_db_path(db));
    bb_status status = bb_db_read_buildings(db, rows, err);
    if (status == BB_OK) status = bb_check_vertices(origin, rows, offsetof(bb_building_row, geometry), err);
    return status == BB_OK ? bb_buildings_of_rows(origin, bb_db_grid(db), rows, buildings, report, err)
                           : status;
}

bb_status bb_buildings_leave_out(bb_db *db, json_t *report, bb_error *err) {
    g_autoptr(GArray) rows = bb_building_rows_new();
    const bb_status status = bb_db_read_buildings(db, rows, err);
    if (rows->len > 0) {
        bb_report_warn(report,
                       "Buildings do not burn in the model `coupled`, so the project's %u are left out; use "
                       "--model front to count their losses.",
                       rows->len);
    }
    return status;
}

void bb_buildings_free(bb_buildings *buildings) {
    for (size_t i = 0; i < buildings->count; i++) {
        OGR_G_DestroyGeometry(buildings->items[i].outline);
        g_free(buildings->items[i].name);
    }
    g_free(buildings->items);
    bb_town_free(&buildings->town);
    *buildings = (bb_buildings){0};
}

const bb_town_column *bb_building_column_at(const bb_buildings *buildings, double east_m, double north_m) {
    const bb_vector at_m = bb_point_on_grid(bb_metre_grid(buildings->grid), east_m, north_m);
    const bb_town_column *nearest = NULL;
    bb_search search = bb_search_around(&buildings->town.columns_near, at_m, 3 * BB_TOWN_CELL_M);
    for (int n; (n = bb_search_next(&search)) >= 0;) {
        const bb_town_column *column = &buildings->town.columns.items[n];
        if (nearest && bb_length(bb_toward(at_m, column->at_m)) >= bb_length(bb_toward(at_m, nearest->at_m)))
            continue;
        g_auto(bb_rings) rings =
            bb_rings_of_area(buildings->items[column->building].outline, buildings->grid);
        if (bb_rings_hold(rings, at_m)) nearest = column;
    }
    return nearest;
}
