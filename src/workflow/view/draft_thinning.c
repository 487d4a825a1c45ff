#include "gis/geometry.h"
#include "src/workflow/scene/coupled_scene.h"
#include "src/workflow/view/draft_parts.h"
#include "src/workflow/view/world_rest.h"

#define LONGEST_REGION_M 2400.0

// The coupled model thins what lies in its window. So where the window is known it is one of the regions, and
// otherwise there are as few as can be.
struct bb_thinning {
    bb_grid lattice;
    bb_grid_part thinned;  // of the lattice; no cells if nothing is thinned
    int column, row;       // of the lattice, at which the first region starts
    int side_x, side_y;    // of a region, in cells
    int across, down;

    GMutex lock;
    GArray **taken;  // for each region, the rising ids of the trees that go; NULL until it is asked for
};

static bb_extent thinned_extent(const bb_plan_shape *shape) {
    bb_extent extent = bb_no_extent();
    for (guint i = 0; i < shape->zones->len; i++) {
        const bb_plan_zone *zone = &g_array_index(shape->zones, bb_plan_zone, i);
        if (isfinite(zone->prescription.to_cover_frac) || isfinite(zone->prescription.to_stems_ha))
            extent = bb_extent_joined(extent, bb_geometry_extent(zone->area));
    }
    return extent;
}

static int equal_share(int cells) {
    return (int)ceil(cells / ceil(cells * BB_COUPLED_CELL_M / LONGEST_REGION_M));
}

static void lay_out(const bb_world *world, bb_thinning *thinning) {
    const bb_grid_part thinned = thinning->thinned;
    bb_grid_part one = {{.nx = equal_share(thinned.grid.nx), .ny = equal_share(thinned.grid.ny)},
                        thinned.column,
                        thinned.row};
    bb_grid window;
    bool clipped;
    if (bb_world_has_window(world) &&
        bb_world_window(world, world->rest->window, &window, &clipped, NULL) == BB_OK)
        one = bb_grid_touched(thinning->lattice, bb_grid_extent(window));
    thinning->side_x = one.grid.nx;
    thinning->side_y = one.grid.ny;
    thinning->column =
        one.column + one.grid.nx * (int)floor((double)(thinned.column - one.column) / one.grid.nx);
    thinning->row = one.row + one.grid.ny * (int)floor((double)(thinned.row - one.row) / one.grid.ny);
    thinning->across = (thinned.column + thinned.grid.nx - 1 - thinning->column) / one.grid.nx + 1;
    thinning->down = (thinned.row + thinned.grid.ny - 1 - thinning->row) / one.grid.ny + 1;
}

static int region_count(const bb_thinning *thinning) {
    return thinning->across * thinning->down;
}

static bb_thinning *with_no_results(bb_thinning *thinning) {
    g_mutex_init(&thinning->lock);
    thinning->taken = g_new0(GArray *, region_count(thinning));
    return thinning;
}

bb_thinning *bb_thinning_new(const bb_world *world, const bb_plan_shape *shape) {
    bb_thinning *thinning = g_new0(bb_thinning, 1);
    thinning->lattice = bb_coupled_lattice(world->land.grid);
    thinning->thinned = bb_grid_touched(thinning->lattice, thinned_extent(shape));
    if (bb_grid_cells(thinning->thinned.grid) > 0) lay_out(world, thinning);
    return with_no_results(thinning);
}

// As far as it is thinned.
static bb_grid region_grid(const bb_thinning *thinning, int region) {
    const bb_grid_part thinned = thinning->thinned;
    const int left = thinning->column + region % thinning->across * thinning->side_x - thinned.column,
              top = thinning->row + region / thinning->across * thinning->side_y - thinned.row;
    return bb_grid_cut(thinned.grid, left, top, left + thinning->side_x, top + thinning->side_y).grid;
}

bb_thinning *bb_thinning_after(bb_thinning *before, bb_extent changed) {
    bb_thinning *thinning = g_new(bb_thinning, 1);
    *thinning = (bb_thinning){before->lattice, before->thinned, before->column, before->row,
                              before->side_x,  before->side_y,  before->across, .down = before->down};
    with_no_results(thinning);
    // The window does not wait for a region that a loader is working out.
    if (!g_mutex_trylock(&before->lock)) return thinning;
    for (int region = 0; region < region_count(before); region++) {
        if (before->taken[region] && !bb_extents_meet(bb_grid_extent(region_grid(before, region)), changed))
            thinning->taken[region] = g_array_ref(before->taken[region]);
    }
    g_mutex_unlock(&before->lock);
    return thinning;
}

void bb_thinning_free(bb_thinning *thinning) {
    if (!thinning) return;
    for (int region = 0; region < region_count(thinning); region++) {
        g_clear_pointer(&thinning->taken[region], g_array_unref);
    }
    g_free(thinning->taken);
    g_mutex_clear(&thinning->lock);
    g_free(thinning);
}

bb_extent bb_thinning_reach(const bb_thinning *thinning, bb_extent changed) {
    bb_extent reach = changed;
    for (int region = 0; region < region_count(thinning); region++) {
        const bb_extent extent = bb_grid_extent(region_grid(thinning, region));
        if (bb_extents_meet(extent, changed)) reach = bb_extent_joined(reach, extent);
    }
    return reach;
}

static bb_status thin_region(const bb_draft *draft, bb_grid grid, GArray **taken, bb_error *err) {
    const bb_world *world = draft->world;
    g_autoptr(GArray) before = NULL;
    g_autofree uint8_t *cleared = NULL;
    g_auto(bb_treated_patches) treated = {0};
    bb_status status = bb_world_trees(world, bb_grid_extent(grid), (bb_progress){0}, &before, err);
    if (status == BB_OK) status = bb_coupled_cleared(world->barriers, &draft->shape, grid, &cleared, err);
    if (status != BB_OK) return status;
    g_autoptr(GArray) after = g_array_copy(before);
    status = bb_coupled_treat_on(&world->land, &draft->shape, grid, cleared, after, &treated, err);
    if (status != BB_OK) return status;
    *taken = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0, left = 0; i < before->len; i++) {
        const int64_t id = g_array_index(before, bb_tree, i).id;
        while (left < after->len && g_array_index(after, bb_tree, left).id < id) left++;  // regrown ones
        if (left < after->len && g_array_index(after, bb_tree, left).id == id)
            left++;
        else
            g_array_append_val(*taken, id);
    }
    return BB_OK;
}

static bb_status taken_in(const bb_draft *draft, int region, const GArray **taken, bb_error *err) {
    bb_thinning *thinning = draft->thinning;
    g_mutex_lock(&thinning->lock);
    const bb_status status = thinning->taken[region] ? BB_OK
                                                     : thin_region(draft, region_grid(thinning, region),
                                                                   &thinning->taken[region], err);
    *taken = thinning->taken[region];
    g_mutex_unlock(&thinning->lock);
    return status;
}

// -1 for none.
static int region_under(const bb_thinning *thinning, const bb_tree *tree) {
    const bb_grid_part thinned = thinning->thinned;
    size_t cell;
    if (!bb_grid_cell_at(thinned.grid, tree->east_m, tree->north_m, &cell)) return -1;
    const int column = thinned.column + (int)(cell % thinned.grid.nx),
              row = thinned.row + (int)(cell / thinned.grid.nx);
    return (row - thinning->row) / thinning->side_y * thinning->across +
           (column - thinning->column) / thinning->side_x;
}

bb_status bb_draft_thin(const bb_draft *draft, GArray *trees, bb_error *err) {
    const GArray *taken = NULL;
    int last = -1;
    for (guint i = 0; i < trees->len; i++) {
        bb_drafted_tree *drafted = &g_array_index(trees, bb_drafted_tree, i);
        const int region = region_under(draft->thinning, &drafted->tree);
        if (region < 0 || drafted->mark != BB_UNMARKED) continue;
        const bb_status status = region == last ? BB_OK : taken_in(draft, region, &taken, err);
        if (status != BB_OK) return status;
        last = region;
        drafted->removed |= bb_has_id(taken, drafted->tree.id);
    }
    return BB_OK;
}
