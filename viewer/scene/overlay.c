#include "viewer/scene/overlay.h"

#include "gis/canvas.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/scene/barriers.h"
#include "viewer/scene/cover.h"

enum { WHOLE_PX = 2048, NEAR_PX = 1024 };
enum { COLOUR_SOIL = 0x9c8565, COLOUR_ROAD = 0x8d877e, COLOUR_RETARDANT = 0xb8303c, COLOUR_ROOF = 0x96857c };

typedef struct {
    cairo_t *colours, *fuels;  // the second may be NULL
    bb_view view;
} canvas;

static void fill(const canvas *on, OGRGeometryH area, bb_colour colour, double alpha, int fuel) {
    if (!area || OGR_G_IsEmpty(area)) return;
    const bb_extent shared = bb_extent_intersection(bb_geometry_extent(area), on->view.extent);
    if (shared.west_m > shared.east_m || shared.south_m > shared.north_m) return;
    bb_trace_geometry(on->colours, &on->view, area, 0);
    bb_set_colour(on->colours, colour, alpha);
    cairo_fill(on->colours);
    if (!on->fuels || !fuel) return;
    bb_trace_geometry(on->fuels, &on->view, area, 0);
    cairo_set_source_rgba(on->fuels, 0, 0, 0, fuel / 255.0);
    cairo_fill(on->fuels);
}

// Whenever it is to be done.
static void paint_work(const canvas *on, const bb_plan_work *work) {
    if (work->actions & BB_DROP_ACTIONS) {
        fill(on, work->geometry, work->actions & BB_WATER_DROP ? BB_COLOUR_WATER_DROP : COLOUR_RETARDANT, 0.4,
             0);
        return;
    }
    g_auto(OGRGeometryH) ground = bb_geometry_ground(work->geometry, 3);
    fill(on, ground, work->actions & BB_HOSE ? BB_COLOUR_WATER_DROP : BB_COLOUR_CREW, 0.9, BB_FUEL_BARE);
}

// A zone that is years old is coloured all over as it is at one place.
static bb_prescription left_of(const bb_landscape *land, const bb_plan_zone *zone) {
    g_auto(OGRGeometryH) inside = zone->prescription.age_years ? OGR_G_PointOnSurface(zone->area) : NULL;
    size_t cell;
    return inside && bb_grid_cell_at(land->grid, OGR_G_GetX(inside, 0), OGR_G_GetY(inside, 0), &cell)
               ? bb_patch_on(land, cell, zone->prescription).prescription
               : zone->prescription;
}

static void paint(const canvas *on, const bb_world *world, const bb_plan_shape *plan) {
    const bb_landscape *land = &world->land;
    const float cured_frac = view_cured_frac(&world->weather.series.periods[0].weather.moisture);
    cairo_set_fill_rule(on->colours, CAIRO_FILL_RULE_EVEN_ODD);
    for (guint i = 0; plan->zones && i < plan->zones->len; i++) {
        const bb_plan_zone *zone = &g_array_index(plan->zones, bb_plan_zone, i);
        const bb_prescription left = left_of(land, zone);
        const int fuel = left.fuel_model;
        if (fuel) fill(on, zone->area, view_floor_colour(land, fuel, cured_frac), 0.7, fuel);
        if (left.retardant) fill(on, zone->area, COLOUR_RETARDANT, 0.6, 0);
        if (!fuel && !left.retardant && !zone->prescription.age_years)
            fill(on, zone->area, COLOUR_SOIL, 0.3, 0);
    }
    fill(on, plan->cleared, COLOUR_SOIL, 1, BB_FUEL_BARE);
    for (guint i = 0; i < world->barriers->len; i++) {
        const bb_barrier *barrier = &g_array_index(world->barriers, bb_barrier, i);
        if (barrier->kind == BB_BARRIER_ROAD)
            fill(on, barrier->area, COLOUR_ROAD, 1, BB_FUEL_BARE);
        else
            fill(on, barrier->area, view_floor_colour(land, BB_FUEL_WATER, 0), 1, BB_FUEL_WATER);
    }
    for (size_t i = 0; i < world->buildings.count; i++)
        fill(on, world->buildings.items[i].outline, COLOUR_ROOF, 1, BB_FUEL_BARE);
    for (guint i = 0; i < plan->works->len; i++) paint_work(on, &g_array_index(plan->works, bb_plan_work, i));
}

static void paint_square(view_map *colours, view_map *fuels, const bb_world *world, const bb_draft *draft,
                         vec3s corner_m, float side_m) {
    const int side_px = fuels ? NEAR_PX : WHOLE_PX;
    const bb_map_point corner = view_to_map(world->land.grid, corner_m);
    g_autoptr(cairo_t) colour_cr = view_map_paint(colours, VIEW_CAIRO_PIXELS, side_px, side_px);
    g_autoptr(cairo_t) fuel_cr = fuels ? view_map_paint(fuels, VIEW_ONE_BYTE, side_px, side_px) : NULL;
    colours->corner_m = corner_m;
    colours->size_m = view_vec(side_m, side_m, 0);
    if (fuels) {
        fuels->corner_m = corner_m;
        fuels->size_m = colours->size_m;
        cairo_set_antialias(fuel_cr, CAIRO_ANTIALIAS_NONE);
        cairo_set_operator(fuel_cr, CAIRO_OPERATOR_SOURCE);
        cairo_set_fill_rule(fuel_cr, CAIRO_FILL_RULE_EVEN_ODD);
    }
    const bb_extent extent = {corner.east_m, corner.north_m - side_m, corner.east_m + side_m, corner.north_m};
    paint(&(canvas){colour_cr, fuel_cr, {{0, 0, side_px, side_px}, extent}}, world, bb_draft_shape(draft));
}

void view_overlay_update(view_overlay *overlay, const bb_world *world, bb_draft *draft,
                         const view_lens *lens) {
    const bb_grid grid = world->land.grid;
    const bool changed = draft != overlay->draft;
    if (changed) {
        bb_draft_unref(overlay->draft);
        overlay->draft = bb_draft_ref(draft);
        paint_square(&overlay->whole, NULL, world, draft, GLMS_VEC3_ZERO,
                     MAX(grid.nx, grid.ny) * grid.cell_m);
    }
    const float side_m = exp2f(ceilf(log2f(fmaxf(512, 2 * glms_vec3_distance(lens->eye_m, lens->focus_m)))));
    const float stride_m = side_m / 8;
    const vec3s corner_m = view_vec(roundf(lens->focus_m.x / stride_m) * stride_m - side_m / 2,
                                    roundf(lens->focus_m.y / stride_m) * stride_m - side_m / 2, 0);
    if (changed || side_m != overlay->near.size_m.x || !glms_vec3_eqv(corner_m, overlay->near.corner_m))
        paint_square(&overlay->near, &overlay->near_fuel, world, draft, corner_m, side_m);
}

int view_fuel_at(const view_overlay *overlay, const bb_landscape *land, float x_m, float y_m) {
    size_t cell, texel;
    if (!bb_grid_cell_at(land->grid, land->grid.west_m + x_m, land->grid.north_m - y_m, &cell))
        return BB_FUEL_OFF_MAP;
    const uint8_t *changed = overlay->near_fuel.texels;
    return view_map_texel_at(&overlay->near_fuel, x_m, y_m, &texel) && changed[texel] ? changed[texel]
                                                                                      : land->fuel[cell];
}

void view_overlay_free(view_overlay *overlay) {
    view_map_free(&overlay->whole);
    view_map_free(&overlay->near);
    view_map_free(&overlay->near_fuel);
    g_clear_pointer(&overlay->draft, bb_draft_unref);
}
