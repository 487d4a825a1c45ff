// A plan's cuts and a fire's deaths. Stored trees go one by one. Elsewhere the cells that fare alike are
// split from their stand.
#include <string.h>

#include "gis/covered_cells.h"
#include "gis/geometry.h"
#include "gpu/physics/fuel_model.h"
#include "gpu/physics/random.h"
#include "src/forest/allometry.h"
#include "src/forest/stand_growth.h"
#include "src/forest/tree_canopy.h"
#include "src/forest/tree_growth.h"
#include "src/plan/fire_deaths.h"
#include "src/workflow/grow/steps.h"
#include "src/workflow/scene/coupled_patches.h"
#include "src/workflow/scene/coupled_scene.h"

enum { STEPS = 10 };  // that shares of a cell are rounded to
enum { BLOCK_PLOTS = 16 };

typedef struct {
    bb_woodland *wood;
    GHashTable *splits;  // from a stand and a step to the stand that they give
    GArray *flags;
    uint8_t *changed;  // its bytes: by cell, in stored plots
    bb_prescription asked;
    bool out_of_memory;
} upsetter;

static void clear_upsetter(upsetter *own) {
    g_hash_table_unref(own->splits);
    g_array_unref(own->flags);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(upsetter, clear_upsetter)

static upsetter upsetter_of(bb_woodland *wood) {
    GArray *flags = g_array_set_size(g_array_new(FALSE, TRUE, 1), bb_grid_cells(wood->land.grid));
    return (upsetter){wood, g_hash_table_new(NULL, NULL), flags, (uint8_t *)flags->data,
                      .out_of_memory = false};
}

// `share` of its ground becomes as `after` is.
static bb_stand blended(bb_stand before, bb_stand after, float share) {
    if (share == 1 || !(before.cover_frac > 0)) return share == 1 ? after : before;
    const float crowns[] = {(1 - share) * bb_crown_index_of(before.cover_frac),
                            share * bb_crown_index_of(after.cover_frac)};
    const float of_after = crowns[1] / (crowns[0] + crowns[1]);
    before.cover_frac = bb_cover_of_index(crowns[0] + crowns[1]);
    before.height_m += of_after * (after.height_m - before.height_m);
    before.base_m += of_after * (after.base_m - before.base_m);
    before.dbh_cm += of_after * (after.dbh_cm - before.dbh_cm);
    before.density_kg_m3 += share * (after.density_kg_m3 - before.density_kg_m3);
    before.stems_ha += share * (after.stems_ha - before.stems_ha);
    return before;
}

// What is `asked` is done to `share` of a cell.
static void split_cell(upsetter *own, size_t cell, double share) {
    bb_landscape *land = &own->wood->land;
    const int step = (int)lround(share * STEPS);
    if (own->wood->stored[bb_plot_of_cell(own->wood, cell) - 1]) own->changed[cell] = 1;
    if (!land->stand[cell] || own->changed[cell] || step == 0) return;
    void *key = GINT_TO_POINTER(land->stand[cell] * (STEPS + 1) + step);  // NOLINT(performance-no-int-to-ptr)
    int32_t id = GPOINTER_TO_INT(g_hash_table_lookup(own->splits, key));
    if (!id) {
        const bb_stand before = land->stands[land->stand[cell] - 1];
        bb_stand after = blended(before, bb_treated_stand(before, own->asked), (float)step / STEPS);
        after.parent_id = bb_root_of(&before);
        const bool is_same = after.cover_frac == before.cover_frac && after.base_m == before.base_m &&
                             after.age_years == before.age_years;
        id = is_same ? before.id : bb_woodland_add_stand(own->wood, after);
        own->out_of_memory |= !id;
        g_hash_table_insert(own->splits, key, GINT_TO_POINTER(id));  // NOLINT(performance-no-int-to-ptr)
    }
    if (id) land->stand[cell] = id;
}

static void upset_fuel(bb_woodland *wood, size_t cell, bb_upset_kind kind, int fuel) {
    if (!bb_fuel_model_burns(bb_landscape_fuel_model(&wood->land, wood->own_fuel[cell]))) return;
    wood->land.fuel[cell] = (uint16_t)fuel;
    wood->upsets[cell] = (bb_upset){(int16_t)wood->plots.year, (uint8_t)kind};
}

static bb_status finish(upsetter *own, bb_error *err) {
    const bb_woodland *wood = own->wood;
    const bb_landscape *land = &wood->land;
    if (own->out_of_memory) return bb_out_of_memory(err, "the stands");
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        const bb_stand *stand = land->stand[cell] ? &land->stands[land->stand[cell] - 1] : NULL;
        if (stand && stand->parent_id && !wood->stored[bb_plot_of_cell(wood, cell) - 1])
            bb_set_cell_canopy(land, cell, stand);
    }
    return bb_derive_canopy(land, wood->plots, wood->stored, own->changed, &wood->trees, err);
}

static void treat_cell(void *user, size_t cell, OGRGeometryH part) {
    upsetter *own = user;
    const double share = bb_share_of_cell(own->wood->land.grid, part);
    split_cell(own, cell, share);
    if (share >= 0.5 && own->asked.clear) upset_fuel(own->wood, cell, BB_AFTER_CLEAR, BB_FUEL_BARE);
    if (share >= 0.5 && own->asked.fuel_model)
        upset_fuel(own->wood, cell, BB_AFTER_FUEL, own->asked.fuel_model);
}

// As the coupled model would, in a window of the stored trees that `trees` holds.
static bb_status treat_block(const bb_woodland *wood, const bb_plan_shape *plan, bb_extent block,
                             GArray *trees, bb_error *err) {
    const bb_grid window = bb_grid_touched(bb_coupled_lattice(wood->land.grid), block).grid;
    if (bb_grid_cells(window) == 0 || !bb_plan_shape_reaches(plan, block)) return BB_OK;
    g_autofree uint8_t *cleared = g_malloc0(bb_grid_cells(window));
    g_auto(bb_treated_patches) treated = {0};
    const bb_status status = bb_plan_shape_rasterize(plan, window, cleared, err);
    guint left = 0;
    for (guint n = 0; n < trees->len; n++) {
        const bb_tree tree = g_array_index(trees, bb_tree, n);
        size_t cell;
        if (!bb_grid_cell_at(window, tree.east_m, tree.north_m, &cell) || !cleared[cell])
            g_array_index(trees, bb_tree, left++) = tree;
    }
    g_array_set_size(trees, left);
    // Ground whose trees are not here must not count toward a thinning's target.
    for (size_t cell = 0; cell < bb_grid_cells(window); cell++) {
        const bb_map_point centre = bb_cell_centre(window, cell);
        const int32_t plot = bb_plot_at(wood->plots, centre.east_m, centre.north_m);
        cleared[cell] |= !plot || !wood->stored[plot - 1];
    }
    return status == BB_OK ? bb_coupled_treat_on(&wood->land, plan, window, cleared, trees, &treated, err)
                           : status;
}

static bb_status treat_trees(bb_woodland *wood, const bb_plan_shape *plan, bb_error *err) {
    const bb_plot_grid plots = wood->plots;
    size_t *first = bb_first_trees_of_plots(plots, &wood->trees);
    bb_tree_list left = {0};
    bb_status status =
        first ? bb_tree_list_reserve(&left, wood->trees.count, err) : bb_out_of_memory(err, "the trees");
    g_autoptr(GArray) trees = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    for (int row = 0; row < plots.ny && status == BB_OK; row += BLOCK_PLOTS) {
        for (int column = 0; column < plots.nx && status == BB_OK; column += BLOCK_PLOTS) {
            const int right = MIN(column + BLOCK_PLOTS, plots.nx) - 1,
                      bottom = MIN(row + BLOCK_PLOTS, plots.ny) - 1;
            g_array_set_size(trees, 0);
            for (int y = row; y <= bottom; y++) {
                const size_t from = first[bb_plot_id(plots, column, y) - 1];
                g_array_append_vals(trees, wood->trees.trees + from,
                                    first[bb_plot_id(plots, right, y)] - from);
            }
            if (trees->len == 0) continue;
            status = treat_block(wood, plan,
                                 bb_extent_joined(bb_plot_extent(plots, bb_plot_id(plots, column, row)),
                                                  bb_plot_extent(plots, bb_plot_id(plots, right, bottom))),
                                 trees, err);
            for (guint n = 0; n < trees->len; n++)
                left.trees[left.count++] = g_array_index(trees, bb_tree, n);
        }
    }
    free(first);
    bb_tree_list_free(&wood->trees);
    wood->trees = left;
    bb_sort_trees_by_plot(&wood->trees);
    return status;
}

bb_status bb_woodland_treat(bb_woodland *wood, const bb_plan_shape *plan, bb_error *err) {
    const bb_status status = treat_trees(wood, plan, err);
    if (status != BB_OK) return status;
    g_auto(upsetter) own = upsetter_of(wood);
    for (guint n = 0; n <= plan->zones->len; n++) {
        const bb_plan_zone zone = n < plan->zones->len ? g_array_index(plan->zones, bb_plan_zone, n)
                                                       : (bb_plan_zone){plan->cleared, {.clear = true}};
        own.asked = zone.prescription;
        g_hash_table_remove_all(own.splits);
        if (!bb_each_covered_cell(zone.area, wood->land.grid, treat_cell, &own)) {
            return bb_plan_cutting_failed(err);
        }
    }
    for (size_t n = 0, cell; n < plan->cuts->len; n++) {
        const bb_cut_cell cut = g_array_index(plan->cuts, bb_cut_cell, n);
        if (bb_grid_cell_at(wood->land.grid, cut.east_m, cut.north_m, &cell)) own.changed[cell] = 1;
    }
    return finish(&own, err);
}

static float death_in(bb_db_scarred burned, int species_id, float dbh_cm, float base_m, float height_m) {
    if (!burned.scorch) return 0;
    return bb_death_under((float)(burned.scorch - 1) * BB_SCAR_STEP_M, (float)burned.canopy_loss_pct / 100,
                          bb_species_or_conifer(species_id)->bark_frac * dbh_cm, base_m, height_m);
}

static int by_tree_id(const void *id, const void *death) {
    const int64_t a = *(const int64_t *)id, b = ((const bb_db_death *)death)->tree_id;
    return (a > b) - (a < b);
}

static float death_of_tree(const bb_woodland *wood, const bb_db_past_run *run, const bb_tree *tree,
                           size_t cell) {
    const bb_db_death *known =
        run->deaths->len ? bsearch(&tree->id, run->deaths->data, run->deaths->len, sizeof *known, by_tree_id)
                         : NULL;
    if (known || run->is_tree_by_tree) return known ? known->chance : 0;
    const int x = (int)cell % wood->land.grid.nx - run->scar.column,
              y = (int)cell / wood->land.grid.nx - run->scar.row;
    if (x < 0 || y < 0 || x >= run->scar.nx || y >= run->scar.ny) return 0;
    return death_in(run->scar.cells[(size_t)y * run->scar.nx + x], tree->species_id, tree->dbh_cm,
                    tree->crown_base_m, tree->height_m);
}

bb_status bb_woodland_burn(bb_woodland *wood, const bb_db_past_run *run, bb_error *err) {
    g_auto(upsetter) own = upsetter_of(wood);
    const uint64_t address = bb_address(bb_seed_address(wood->plots.seed), run->state);
    size_t left = 0, cell;
    for (const bb_tree *tree = wood->trees.trees; tree < wood->trees.trees + wood->trees.count; tree++) {
        if (bb_grid_cell_at(wood->land.grid, tree->east_m, tree->north_m, &cell) &&
            bb_uniform(address, tree->id) < death_of_tree(wood, run, tree, cell))
            own.changed[cell] = 1;
        else
            wood->trees.trees[left++] = *tree;
    }
    wood->trees.count = left;
    own.asked = (bb_prescription){.clear = true};
    for (int n = 0; n < run->scar.nx * run->scar.ny; n++) {
        if (!run->scar.cells[n].scorch) continue;
        cell = (size_t)(run->scar.row + n / run->scar.nx) * wood->land.grid.nx + run->scar.column +
               n % run->scar.nx;
        upset_fuel(wood, cell, BB_AFTER_FIRE, BB_FUEL_BARE);
        if (!wood->land.stand[cell]) continue;
        const bb_stand *stand = &wood->land.stands[wood->land.stand[cell] - 1];
        split_cell(
            &own, cell,
            death_in(run->scar.cells[n], stand->species_id, stand->dbh_cm, stand->base_m, stand->height_m));
    }
    return finish(&own, err);
}
