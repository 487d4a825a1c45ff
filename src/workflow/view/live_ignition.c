// Whether a click can light a fire, in words for the one who clicked.
#include "gis/geometry.h"
#include "gpu/physics/fuel_model.h"
#include "src/workflow/scene/barriers.h"
#include "src/workflow/view/draft_parts.h"
#include "src/workflow/view/live_fire.h"
#include "src/workflow/view/world_rest.h"

static bool is_in_barrier(const bb_world *world, OGRGeometryH point) {
    g_autoptr(GArray) near = bb_world_barriers_in(world, bb_geometry_extent(point));
    for (guint i = 0; i < near->len; i++)
        if (OGR_G_Intersects(g_array_index(near, bb_barrier, i).area, point)) return true;
    return false;
}

// For `front` the edges are exact, and for `coupled` they are those of its cells.
static bb_status find_obstacle(const bb_world *world, const bb_draft *draft, bb_map_point at,
                               bb_bareness *found, bb_error *err) {
    g_auto(OGRGeometryH) point = bb_geometry_through(&at, 1);
    if (world->def.fire.model != BB_MODEL_COUPLED) {
        *found = is_in_barrier(world, point)                               ? BB_UNDER_BARRIER
                 : OGR_G_Intersects(bb_draft_shape(draft)->cleared, point) ? BB_CLEARED_BY_PLAN
                                                                           : BB_NOT_BARE;
        return BB_OK;
    }
    g_auto(bb_bare_ground) bare = {0};
    const bb_status status = bb_draft_bare_ground(draft, bb_geometry_extent(point), &bare, err);
    if (status == BB_OK) *found = bb_bareness_at(&bare, at.east_m, at.north_m);
    return status;
}

bb_status bb_check_ignition(const bb_world *world, const bb_draft *draft, bb_map_point at, bb_error *err) {
    const bb_landscape *land = &world->land;
    size_t cell;
    if (world->def.fire.model != BB_MODEL_COUPLED &&
        bb_building_column_at(&world->buildings, at.east_m, at.north_m))
        return BB_OK;
    if (!bb_grid_cell_at(land->grid, at.east_m, at.north_m, &cell) || land->fuel[cell] == BB_FUEL_OFF_MAP)
        return bb_fail(err, BB_BAD_INPUT, "that point is off the map; light mapped ground");
    if (land->fuel[cell] == BB_FUEL_WATER)
        return bb_fail(err, BB_BAD_INPUT, "that point is in water; light vegetation");
    if (!bb_fuel_model_burns(bb_landscape_fuel_model(land, land->fuel[cell])))
        return bb_fail(err, BB_BAD_INPUT,
                       "that ground is bare, built-up, farmed or under snow; light vegetation");
    bb_bareness found = BB_NOT_BARE;
    const bb_status status = find_obstacle(world, draft, at, &found, err);
    if (found == BB_UNDER_BARRIER)
        return bb_fail(err, BB_BAD_INPUT, "that point is on a road or in water; light vegetation");
    if (found == BB_CLEARED_BY_PLAN)
        return bb_fail(err, BB_BAD_INPUT, "that point is on a break; light the ground beside it");
    return status;
}
