// A plan's works, and a run's drops, as orders for the crews.
#include "gis/geometry.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/scene/front_scene.h"

void bb_orders_add_area(bb_orders *orders, OGRGeometryH area, bb_grid grid, bb_ordered_drop drop) {
    for (int part = 0; part < OGR_G_GetGeometryCount(area); part++) {
        g_auto(bb_rings) rings = bb_rings_of_area(OGR_G_GetGeometryRef(area, part), grid);
        drop.area = rings;
        bb_orders_add_drop(orders, drop);
    }
}

static float number_or(const bb_plan_work *work, bb_crew_number number, double unit, float otherwise) {
    return isnan(work->numbers[number]) ? otherwise : (float)(work->numbers[number] * unit);
}

// The parts of one feature are made one after another.
static void add_lines(bb_orders *orders, const bb_plan_work *work, OGRGeometryH made, bb_grid grid) {
    const float start_s = number_or(work, BB_START_MIN, 60, 0);
    bb_order order = {.start_s = start_s,
                      .rate_m_s = number_or(work, BB_RATE_M_H, 1 / 3600.0, INFINITY),
                      .end_s = start_s + number_or(work, BB_DURATION_MIN, 60, INFINITY),
                      .dug_m = work->actions & BB_DIG_ACTIONS ? (float)work->width_m : 0,
                      .holds_flame_m = number_or(work, BB_HOLDS_FLAME_M, 1, 0),
                      .flow_l_s = number_or(work, BB_FLOW_L_MIN, 1 / 60.0, 0),
                      .depth_m = number_or(work, BB_DEPTH_M, 1, 0)};
    for (int part = 0; part < OGR_G_GetGeometryCount(made); part++) {
        OGRGeometryH line = OGR_G_GetGeometryRef(made, part);
        bb_vector *points_m = bb_points_on_grid(line, bb_metre_grid(grid));
        bb_orders_add_line(orders, order, (bb_polyline){points_m, OGR_G_GetPointCount(line)});
        g_free(points_m);
        order.follows = true;
        if (OGR_G_GetPointCount(line) > 1) order.start_s += (float)OGR_G_Length(line) / order.rate_m_s;
    }
}

static void add_outlines(bb_orders *orders, OGRGeometryH posts, bb_grid grid) {
    if (OGR_G_IsEmpty(posts)) return;
    g_auto(OGRGeometryH) discs = OGR_G_Buffer(posts, BB_POST_RADIUS_M, 3);
    orders->out_of_memory |= !discs;
    if (!discs) return;
    g_auto(bb_rings) rings = bb_rings_of_area(discs, grid);
    for (int ring = 0; ring < rings.count; ring++) {
        const int start = bb_ring_start(rings, ring);
        bb_orders_add_outline(orders, (bb_polyline){rings.points_m + start, rings.ends[ring] - start});
    }
}

void bb_orders_add_works(bb_orders *orders, const GArray *works, double duration_s, bb_grid grid) {
    g_auto(OGRGeometryH) posts = OGR_G_CreateGeometry(wkbMultiPoint);
    for (guint i = 0; i < works->len; i++) {
        const bb_plan_work *work = &g_array_index(works, bb_plan_work, i);
        if (bb_plan_work_is_late(work, duration_s)) continue;
        g_auto(OGRGeometryH) made = bb_plan_work_made_in(work, duration_s / 60 - work->numbers[BB_START_MIN]);
        const bb_ordered_drop drop = {.time_s = number_or(work, BB_START_MIN, 60, 0),
                                      .litres_m2 = number_or(work, BB_LITRES_M2, 1, 0),
                                      .is_retardant = work->actions & BB_RETARDANT_DROP};
        if (work->actions & BB_DROP_ACTIONS)
            bb_orders_add_area(orders, made, grid, drop);
        else
            add_lines(orders, work, made, grid);
        bb_geometry_add_parts(posts, made, BB_POINTS);
    }
    add_outlines(orders, posts, grid);
}
