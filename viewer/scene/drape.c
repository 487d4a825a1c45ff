#include "viewer/scene/drape.h"

#include "viewer/scene/cover.h"

static const bb_classes difference_classes = {3,
                                              {{1, 0xd6301f, "Burned only with this plan"},
                                               {2, 0x2b7bd6, "Burned only with the other"},
                                               {3, 0x9a948c, "Burned with both"}}};

static view_bytes classed(const bb_classes *classes, double value) {
    if (!isfinite(value)) return (view_bytes){0};
    int i = 0;
    while (i < classes->count - 1 && value > classes->items[i].upper) i++;
    return classes->items[i].colour == BB_COLOUR_CLEAR ? (view_bytes){0}
                                                       : view_bytes_of(classes->items[i].colour, 255);
}

static view_bytes *begin(view_drape *drape, const view_moment *now, bb_grid grid, bb_classes classes,
                         const char *title) {
    drape->classes = classes;
    g_strlcpy(drape->title, title, sizeof drape->title);
    return view_map_reset_on(&drape->map, VIEW_FOUR_BYTES, now->world->land.grid, grid);
}

static void lack(view_drape *drape, const view_moment *now, const char *title, const char *what) {
    begin(drape, now, (bb_grid){0}, (bb_classes){0}, title);
    drape->lacks = what;
}

static void drape_fuel(view_drape *drape, const view_moment *now) {
    const bb_landscape *land = &now->world->land;
    view_bytes colours[BB_FUEL_NUMBERS] = {0};
    for (int fuel = BB_FUEL_OFF_MAP + 1; fuel < BB_FUEL_NUMBERS; fuel++)
        colours[fuel] = classed(&view_fuel_classes, view_fuel_group_of(land, fuel));
    view_bytes *texels = begin(drape, now, land->grid, view_fuel_classes, "Surface fuel, before any plan");
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++)
        texels[cell] = colours[land->fuel[cell] % BB_FUEL_NUMBERS];
}

static void drape_fire(view_drape *drape, const view_moment *now, bool arrival, double end_s) {
    const bb_fire_history *history = now->burn->history;
    const char *title = arrival ? "Arrival time" : "Flame length";
    if (!history) {
        lack(drape, now, title, "Light a fire to see it.");
        return;
    }
    view_bytes *texels = begin(drape, now, history->grid,
                               arrival ? bb_arrival_classes(end_s) : bb_flame_length_classes, title);
    for (size_t cell = 0; cell < bb_grid_cells(history->grid); cell++) {
        const bb_ground_history ground = history->ground[cell];
        if (ground.arrival_s <= now->time_s)
            texels[cell] = classed(&drape->classes, arrival ? ground.arrival_s / 60 : ground.flame_length_m);
    }
}

static void drape_compared(view_drape *drape, const view_moment *now, const bb_classed_map *map,
                           const char *what, const bb_compared_maps *compared) {
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "%s, of %d fires", what, compared->fires);
    if (compared->year != now->world->plots.year)
        g_string_append_printf(title, " in year %d", compared->year);
    if (drape->is_edited) g_string_append(title, ", before the edits");
    view_bytes *texels = begin(drape, now, map->grid, map->classes, title->str);
    for (size_t cell = 0; cell < bb_grid_cells(map->grid); cell++)
        texels[cell] = classed(&map->classes, map->values[cell]);
}

static bool burned_by(const bb_fire_history *history, double east_m, double north_m, float time_s) {
    size_t cell;
    return bb_grid_cell_at(history->grid, east_m, north_m, &cell) &&
           history->ground[cell].arrival_s <= time_s;
}

static void drape_difference(view_drape *drape, const view_moment *now, const bb_fire_history *other) {
    const bb_fire_history *own = now->burn->history;
    bb_extent extent = bb_no_extent();
    double cell_m = 0;
    for (int i = 0; i < 2; i++) {
        const bb_grid burned = (i ? other : own)->grid;
        if (bb_grid_cells(burned)) extent = bb_extent_joined(extent, bb_grid_extent(burned));
        cell_m = fmax(cell_m, burned.cell_m);
    }
    bb_grid grid = {.cell_m = cell_m};
    if (extent.west_m < extent.east_m) {
        grid = (bb_grid){(int)lround((extent.east_m - extent.west_m) / cell_m),
                         (int)lround((extent.north_m - extent.south_m) / cell_m), cell_m, extent.west_m,
                         extent.north_m};
    }
    view_bytes *texel = begin(drape, now, grid, difference_classes, "Difference, in this one fire");
    for (int row = 0; row < grid.ny; row++) {
        for (int column = 0; column < grid.nx; column++, texel++) {
            const double east_m = grid.west_m + (column + 0.5) * cell_m,
                         north_m = grid.north_m - (row + 0.5) * cell_m;
            const int which = burned_by(own, east_m, north_m, now->time_s) +
                              2 * burned_by(other, east_m, north_m, now->time_s);
            if (which) *texel = classed(&difference_classes, which);
        }
    }
}

static void paint(view_drape *drape, const view_drape_source *source, const view_moment *now) {
    const bb_compared_maps *compared = source->compared;
    const view_drape_kind kind = source->kind;
    if (kind == VIEW_NO_DRAPE)
        lack(drape, now, "", NULL);
    else if (kind == VIEW_DRAPE_FUEL)
        drape_fuel(drape, now);
    else if (kind == VIEW_DRAPE_ARRIVAL || kind == VIEW_DRAPE_FLAME)
        drape_fire(drape, now, kind == VIEW_DRAPE_ARRIVAL, source->end_s);
    else if (kind == VIEW_DRAPE_PROBABILITY && compared->burn_probability.values)
        drape_compared(drape, now, &compared->burn_probability, "Burn probability", compared);
    else if (kind == VIEW_DRAPE_PROBABILITY) {
        lack(drape, now, "Burn probability",
             "It needs --comparison with a folder that `compare` wrote for this plan.");
    } else if (compared->change.values) {
        drape_compared(drape, now, &compared->change, "Change in burn probability", compared);
    } else if (source->other && source->other->history && now->burn->history) {
        drape_difference(drape, now, source->other->history);
    } else {
        lack(drape, now, "Difference between plans",
             "It needs a fire and two plans, or --plan with --comparison.");
    }
}

void view_drape_update(view_drape *drape, const view_drape_source *source, const view_moment *now) {
    const bool follows_fire = source->kind == VIEW_DRAPE_ARRIVAL || source->kind == VIEW_DRAPE_FLAME ||
                              (source->kind == VIEW_DRAPE_DIFFERENCE && !source->compared->change.values);
    const unsigned other_version = source->other ? source->other->map.version : 0;
    const bool same_fire = drape->burn_version == now->burn->map.version &&
                           drape->other_version == other_version && drape->time_s == now->time_s;
    if (drape->kind == source->kind && drape->is_edited == source->is_edited && (same_fire || !follows_fire))
        return;
    *drape = (view_drape){.map = drape->map,
                          .kind = source->kind,
                          .burn_version = now->burn->map.version,
                          .other_version = other_version,
                          .time_s = now->time_s,
                          .is_edited = source->is_edited};
    paint(drape, source, now);
}
