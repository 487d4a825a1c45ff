// The timber and carbon that plans cut, and the carbon in the trees that fires kill.
#include "db/forest.h"
#include "db/rasters.h"
#include "db/states.h"
#include "gis/covered_cells.h"
#include "src/forest/allometry.h"
#include "src/plan/fire_deaths.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"
#include "src/workflow/forest/project_trees.h"

// The trees of one cell.
typedef struct {
    float volume_m3, carbon_t, bark_cm;
} held;

// What a plan leaves in a cell that it treats.
typedef struct {
    float carbon_frac, base_m;
} left;

struct bb_forest_stock {
    GArray *kinds;     // of held: none, then a cell of each stand, then each cell of the stored plots
    int32_t *kind_at;  // by cell
    GPtrArray *plans;  // for each, from a cell's number to what is left
};

static held held_of(bb_stock stock, double bark_frac) {
    const double dbh_cm = stock.stems > 0 ? 100 * sqrt(stock.basal_m2 / stock.stems / M_PI_4) : 0;
    return (held){(float)stock.volume_m3, (float)(BB_CARBON_FRAC * stock.biomass_kg / 1000),
                  (float)(bark_frac * dbh_cm)};
}

static held held_in_stand(const bb_stand *stand, bb_grid grid) {
    bb_species_stock kinds[2];
    bb_stock stock = {0};
    bb_stand_stock_ha(stand, kinds);
    for (int n = 0; n < 2; n++) bb_add_stock(&stock, kinds[n].stock, grid.cell_m * grid.cell_m / 1e4);
    return held_of(stock, bb_species_or_conifer(stand->species_id)->bark_frac);
}

// A cell's bark is the mean of its trees', by their carbon.
static void add_tree(bb_forest_stock *stock, guint first_own, size_t cell, const bb_tree *tree) {
    const bb_species *species = bb_species_or_conifer(tree->species_id);
    const held own = held_of(bb_stock_of(species, tree->dbh_cm, tree->height_m), species->bark_frac);
    if ((guint)stock->kind_at[cell] < first_own) {
        const held before = g_array_index(stock->kinds, held, stock->kind_at[cell]);
        stock->kind_at[cell] = (int32_t)stock->kinds->len;
        g_array_append_val(stock->kinds, before);
    }
    held *sum = &g_array_index(stock->kinds, held, stock->kind_at[cell]);
    sum->volume_m3 += own.volume_m3;
    sum->carbon_t += own.carbon_t;
    sum->bark_cm += own.carbon_t / sum->carbon_t * (own.bark_cm - sum->bark_cm);
}

static bb_status read_stock(bb_db *db, const bb_landscape *land, bb_forest_stock *stock, bb_error *err) {
    g_autofree uint8_t *stored = NULL;
    g_autoptr(GArray) trees = g_array_new(FALSE, FALSE, sizeof(bb_tree));
    bb_status status = bb_db_read_stored_plots(db, &stored, err);
    if (status == BB_OK) status = bb_project_stored_trees(db, bb_grid_extent(land->grid), trees, err);
    stock->kinds = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(held)), 1);
    stock->kind_at = calloc(bb_grid_cells(land->grid), sizeof *stock->kind_at);
    if (status != BB_OK || !stock->kind_at)
        return status != BB_OK ? status : bb_out_of_memory(err, "the timber");
    for (size_t n = 0; n < land->stand_count; n++) {
        const held kind = held_in_stand(&land->stands[n], land->grid);
        g_array_append_val(stock->kinds, kind);
    }
    const bb_woodland plots = {*land, .plots = bb_db_plot_grid(db)};
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++)
        if (land->stand[cell] && !stored[bb_plot_of_cell(&plots, cell) - 1])
            stock->kind_at[cell] = land->stand[cell];
    const guint first_own = stock->kinds->len;
    for (size_t n = 0, cell; n < trees->len; n++) {
        const bb_tree *tree = &g_array_index(trees, bb_tree, n);
        if (!tree->is_dead && bb_grid_cell_at(land->grid, tree->east_m, tree->north_m, &cell))
            add_tree(stock, first_own, cell, tree);
    }
    return BB_OK;
}

static held held_at(const bb_forest_stock *stock, size_t cell) {
    return g_array_index(stock->kinds, held, stock->kind_at[cell]);
}

typedef struct {
    const bb_forest_stock *stock;
    const bb_landscape *land;
    bb_prescription asked;
    GHashTable *cells;
} cutter;

static left *left_in(const cutter *own, size_t cell) {
    left *found =
        g_hash_table_lookup(own->cells, GSIZE_TO_POINTER(cell));  // NOLINT(performance-no-int-to-ptr)
    if (found) return found;
    found = g_memdup2(&(left){1, own->land->canopy_base_m[cell]}, sizeof *found);
    g_hash_table_insert(own->cells, GSIZE_TO_POINTER(cell), found);  // NOLINT(performance-no-int-to-ptr)
    return found;
}

static void cut_cell(void *user, size_t cell, OGRGeometryH part) {
    const cutter *own = user;
    const bb_canopy before = bb_cell_canopy(own->land, cell);
    if (!(held_at(own->stock, cell).carbon_t > 0)) return;
    const bb_treated_patch patch = bb_patch_on(own->land, cell, own->asked);
    const bb_canopy after = bb_canopy_of_patch(before, patch);
    const float share = (float)bb_share_of_cell(own->land->grid, part),
                kept = patch.is_regrown ? held_in_stand(&patch.regrown, own->land->grid).carbon_t /
                                              held_at(own->stock, cell).carbon_t
                       : before.density_kg_m3 > 0
                           ? bb_stock_after_thinning(before, patch.species_id,
                                                     after.density_kg_m3 / before.density_kg_m3)
                                 .volume_frac
                           : (float)!own->asked.clear;
    left *found = left_in(own, cell);
    found->carbon_frac = fmaxf(found->carbon_frac - share * (1 - fminf(kept, 1)), 0);
    if (share > 0.5f) found->base_m = after.base_m;
}

static bb_status cut_by(const bb_forest_stock *stock, const bb_landscape *land, const bb_plan_shape *plan,
                        GHashTable **cells, bb_error *err) {
    cutter own = {stock, land, {.clear = true}, *cells = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    bool is_sound = !plan->zones || bb_each_covered_cell(plan->cleared, land->grid, cut_cell, &own);
    for (guint n = 0; plan->zones && n < plan->zones->len && is_sound; n++) {
        own.asked = g_array_index(plan->zones, bb_plan_zone, n).prescription;
        is_sound = bb_each_covered_cell(g_array_index(plan->zones, bb_plan_zone, n).area, land->grid,
                                        cut_cell, &own);
    }
    for (size_t n = 0, cell; plan->marks && n < plan->marks->len; n++) {
        const bb_marked_tree *marked = &g_array_index(plan->marks, bb_marked_tree, n);
        const bb_tree *tree = &marked->tree;
        if (!marked->cut || tree->is_dead || !bb_grid_cell_at(land->grid, tree->east_m, tree->north_m, &cell))
            continue;
        left *found = left_in(&own, cell);
        const held cut =
            held_of(bb_stock_of(bb_species_or_conifer(tree->species_id), tree->dbh_cm, tree->height_m), 0);
        found->carbon_frac = fmaxf(found->carbon_frac - cut.carbon_t / held_at(stock, cell).carbon_t, 0);
    }
    return is_sound ? BB_OK : bb_plan_cutting_failed(err);
}

static void count_cut(const bb_forest_stock *stock, GHashTable *cells, bb_compared_plan *plan) {
    GHashTableIter all;
    void *cell, *found;
    plan->timber_m3 = plan->carbon_cut_t = 0;
    g_hash_table_iter_init(&all, cells);
    while (g_hash_table_iter_next(&all, &cell, &found)) {
        const held before = held_at(stock, GPOINTER_TO_SIZE(cell));
        plan->timber_m3 += before.volume_m3 * (1 - ((left *)found)->carbon_frac);
        plan->carbon_cut_t += before.carbon_t * (1 - ((left *)found)->carbon_frac);
    }
}

void bb_forest_stock_free(bb_forest_stock *stock) {
    if (!stock) return;
    if (stock->kinds) g_array_unref(stock->kinds);
    if (stock->plans) g_ptr_array_unref(stock->plans);
    free(stock->kind_at);
    g_free(stock);
}

const void *bb_forest_stock_bytes(const bb_forest_stock *stock, size_t *size) {
    *size = stock->kinds->len * sizeof(held);
    return stock->kinds->data;
}

// The plans cut the forest of their own year, or of the first state after it.
static bb_status count_earlier_cuts(bb_comparison *comparison, bb_db *db, bb_error *err) {
    const bb_forest_time then = g_array_index(comparison->lineage, bb_forest_time, 0),
                         now = comparison->untreated.forest;
    if (then.year != now.plan_year) {
        bb_report_warn(
            comparison->untreated.report,
            "No forest was kept for the plans' year, %d, so their timber and first benefit are those of "
            "year %d; keep that year with 'backburn grow --every'.",
            now.plan_year, then.year);
    }
    bb_forest_stock *stock = g_new0(bb_forest_stock, 1);
    bb_landscape land = {0};
    bb_db_go_to_state(db, then.state, then.year);
    bb_status status =
        bb_db_read_layers(db, bb_grid_extent(bb_db_grid(db)), BB_DB_FUEL | BB_DB_CANOPY, &land, err);
    if (status == BB_OK) status = bb_read_stands_of_land(db, &land, err);
    if (status == BB_OK) status = read_stock(db, &land, stock, err);
    for (int plan = 1; plan < comparison->plan_count && status == BB_OK; plan++) {
        json_auto_t *repeated = bb_report_new();
        g_auto(bb_plan_shape) shape = {0};
        g_autoptr(GHashTable) cells = NULL;
        status = bb_compare_read_shape(comparison, db, comparison->plans[plan].name, &shape, repeated, err);
        if (status == BB_OK) status = cut_by(stock, &land, &shape, &cells, err);
        if (status == BB_OK) count_cut(stock, cells, &comparison->plans[plan]);
    }
    bb_db_go_to_state(db, now.state, now.year);
    bb_landscape_free(&land);
    bb_forest_stock_free(stock);
    return status;
}

bb_status bb_compare_read_stock(bb_comparison *comparison, bb_db *db, bb_error *err) {
    const bb_landscape *land = &comparison->untreated.land;
    bb_forest_stock *stock = comparison->stock = g_new0(bb_forest_stock, 1);
    stock->plans = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    bb_status status = read_stock(db, land, stock, err);
    for (int plan = 0; plan < comparison->plan_count && status == BB_OK; plan++) {
        GHashTable *cells = NULL;
        status = cut_by(stock, land, &comparison->plans[plan].shape, &cells, err);
        g_ptr_array_add(stock->plans, cells);
        count_cut(stock, cells, &comparison->plans[plan]);
    }
    const bool is_later = bb_plan_age_years(db, comparison->untreated.forest) > 0;
    return status == BB_OK && is_later && !comparison->is_earlier_year
               ? count_earlier_cuts(comparison, db, err)
               : status;
}

// The scorch is that of a surface fire with the same flames.
float bb_carbon_killed_t(const void *user, int plan, const bb_scar *scar) {
    const bb_comparison *comparison = user;
    const bb_landscape *land = &comparison->untreated.land;
    const float flame_of_one_m = bb_surface_flame_length_m(1);
    double carbon_t = 0;
    for (const bb_burned *burned = scar->cells.items; burned < scar->cells.items + scar->cells.count;
         burned++) {
        const size_t cell = (size_t)burned->cell;
        if (!comparison->stock->kind_at[cell]) continue;
        const held trees = held_at(comparison->stock, cell);
        const left *treated =
            comparison->marks[cell] & bb_plan_mark(plan)
                ? g_hash_table_lookup(comparison->stock->plans->pdata[plan], GSIZE_TO_POINTER(cell))
                : NULL;  // NOLINT(performance-no-int-to-ptr)
        const left kept = treated ? *treated : (left){1, land->canopy_base_m[cell]};
        const float scorch_m = bb_calm_scorch_m(bb_pow(burned->flame_m / flame_of_one_m, 1 / 0.46f));
        carbon_t += trees.carbon_t * kept.carbon_frac *
                    bb_death_under(scorch_m, 0, trees.bark_cm, kept.base_m, land->canopy_height_m[cell]);
    }
    return (float)carbon_t;
}
