#include "src/workflow/scene/front_scene.h"

#include "src/workflow/scene/fire_settings.h"

bb_vector *bb_points_on_grid(OGRGeometryH line, bb_grid grid) {
    bb_vector *points = g_new(bb_vector, OGR_G_GetPointCount(line));
    for (int i = 0; i < OGR_G_GetPointCount(line); i++)
        points[i] = bb_point_on_grid(grid, OGR_G_GetX(line, i), OGR_G_GetY(line, i));
    return points;
}

bb_rings bb_rings_of_area(OGRGeometryH area, bb_grid grid) {
    GArray *points_m = g_array_new(FALSE, FALSE, sizeof(bb_vector)),
           *ends = g_array_new(FALSE, FALSE, sizeof(int));
    const bool is_single = OGR_G_GetGeometryType(area) == wkbPolygon;
    for (int part = 0; part < (is_single ? 1 : OGR_G_GetGeometryCount(area)); part++) {
        OGRGeometryH polygon = is_single ? area : OGR_G_GetGeometryRef(area, part);
        for (int n = 0; n < OGR_G_GetGeometryCount(polygon); n++) {
            OGRGeometryH ring = OGR_G_GetGeometryRef(polygon, n);
            bb_vector *points = bb_points_on_grid(ring, bb_metre_grid(grid));
            g_array_append_vals(points_m, points, OGR_G_GetPointCount(ring));
            g_array_append_vals(ends, &(int){(int)points_m->len}, 1);
            g_free(points);
        }
    }
    const int count = (int)ends->len;
    return (bb_rings){(bb_vector *)g_array_free(points_m, FALSE), (int *)g_array_free(ends, FALSE), count};
}

void bb_rings_free(bb_rings *rings) {
    g_free((void *)rings->points_m);
    g_free((void *)rings->ends);
}

void bb_barrier_set_add_area(bb_barrier_set *set, int number, OGRGeometryH area, bb_grid grid) {
    for (int part = 0; part < OGR_G_GetGeometryCount(area); part++) {
        OGRGeometryH polygon = OGR_G_GetGeometryRef(area, part);
        for (int n = 0; n < OGR_G_GetGeometryCount(polygon); n++) {
            OGRGeometryH ring = OGR_G_GetGeometryRef(polygon, n);
            bb_vector *points = bb_points_on_grid(ring, grid);
            bb_barrier_set_add_ring(set, number, points, OGR_G_GetPointCount(ring), n > 0);
            g_free(points);
        }
    }
}

bb_status bb_front_ground_make(const bb_landscape *land, bb_fuel_map *map, const GArray *barriers,
                               const bb_plan_shape *plan, const bb_fire_def *fire, bb_front_ground *ground,
                               bb_error *err) {
    bb_barrier_set *set = &ground->barriers;
    for (guint i = 0; i < barriers->len; i++)
        bb_barrier_set_add_area(set, (int)i, g_array_index(barriers, bb_barrier, i).area, land->grid);
    if (plan) bb_barrier_set_add_area(set, BB_BARRIER_OF_PLAN, plan->cleared, land->grid);
    if (plan) bb_orders_add_works(&ground->orders, plan->works, fire->duration_s, land->grid);
    bb_status status = bb_orders_finish(&ground->orders, err);
    if (status == BB_OK && bb_spread_rule_of(fire) == BB_SPREAD_BY_FRONT)
        bb_orders_add_hairlines(&ground->orders, (float)land->grid.cell_m, set);
    if (status == BB_OK) status = bb_barrier_set_finish(set, land->grid.nx, land->grid.ny, err);
    ground->ground.orders = bb_orders_are_empty(&ground->orders) ? NULL : &ground->orders;
    ground->ground.barriers = set->barriers;
    return status == BB_OK && plan && (plan->zones->len > 0 || plan->cuts->len > 0)
               ? bb_front_ground_treat(land, map, plan, ground, err)
               : status;
}

void bb_front_ground_free(bb_front_ground *ground) {
    bb_barrier_set_free(&ground->barriers);
    bb_barrier_set_free(&ground->patch_edges);
    bb_orders_free(&ground->orders);
    free(ground->first_patch_of_cell);
    g_clear_pointer(&ground->patches, g_array_unref);
    g_clear_pointer(&ground->vegetation, g_array_unref);
    *ground = (bb_front_ground){0};
}

bb_wildfire_rules bb_wildfire_rules_of(const bb_fire_def *def) {
    return (bb_wildfire_rules){.crowns = !def->no_crown,
                               .breaches = !def->no_breach,
                               .limit_wind = !def->no_wind_limit,
                               .crown_method = bb_crown_method_of(def),
                               .embers_per_tonne = def->no_spotting ? 0 : def->embers_per_tonne};
}
