// What a comparison will need of the machine's memory, and so how many threads may burn its fires.
// Most of its arrays cover the map, but cost memory only where a fire writes to them. docs/limits.md has the
// measurements.
#include <omp.h>

#include "db/forest.h"
#include "gis/geometry.h"
#include "src/workflow/common/map_memory.h"
#include "src/workflow/compare/state.h"

// A fire is taken to fill a square whose side grows so fast. Few do, even in a gale.
#define FIRE_SIDE_M_S 1.0

// In bytes a cell.
#define LAND 38.0
#define MAP_OF_PLAN 8.0    // its sums, or the marks of all plans
#define EDGE_LISTS 8.0     // of a plan's ground, and again of its stretches
#define PATCH_LIST 4.0     // of its zones
#define WORKSPACE 50.0     // of a thread
#define SCARS 60.0         // that it keeps of a fire, untreated and treated
#define SEARCH_NODE 320.0  // `optimize` has at most a node a cell

#define PAGE_BYTES 4096.0
#define STACK_BYTES 10e6
#define SHEDDING_BYTES 32e6  // at which a thread gives back its workspace, if it must
#define CLEARED_BYTES 80e6   // of a new workspace, at most: calloc may write to all of an array under 32 MB

typedef struct {
    const bb_comparison *comparison;
    bb_grid grid;
    bool has_read;         // the land and the plans, which the process then holds
    double plans, fires;   // with the baseline
    double forests;        // that the fires are burned in
    double fire_side_m;    // at most
    double near_plans;     // the cells in which a plan may change a fire, summed over the plans
    double barrier_bytes;  // of the roads and water, which each plan's ground repeats
    double tree_bytes;
} job;

static double cells_in(const job *work, bb_extent extent) {
    const bb_extent on_map = bb_extent_intersection(extent, bb_grid_extent(work->grid));
    return fmax(on_map.east_m - on_map.west_m, 0) * fmax(on_map.north_m - on_map.south_m, 0) /
           (work->grid.cell_m * work->grid.cell_m);
}

static double cells_of_fire(const job *work) {
    const double side = work->fire_side_m / work->grid.cell_m;
    return fmin(side, work->grid.nx) * fmin(side, work->grid.ny);
}

// What edges write to of a ground's two lists, if they lie in so many places.
static double lists_bytes(const job *work, double places) {
    return fmin(2 * PAGE_BYTES * places, EDGE_LISTS * (double)bb_grid_cells(work->grid));
}

static bb_memory_need need_of_search(const job *work) {
    const bb_comparison *comparison = work->comparison;
    const double cells = (double)bb_grid_cells(work->grid), plans = comparison->plans_to_try + 1;
    const double others = SEARCH_NODE * fmin(cells, comparison->most_nodes) +
                          plans * fmax(comparison->fires_to_try, work->fires) * sizeof(bb_fire_row),
                 lists = (EDGE_LISTS + PATCH_LIST) * cells;
    // A plan is taken to cross as many rows as a fire.
    const double written = lists_bytes(work, fmin(work->fire_side_m / work->grid.cell_m, work->grid.ny));
    return (bb_memory_need){others + plans * fmax(written, work->barrier_bytes),
                            others + plans * (lists + work->barrier_bytes) + MAP_OF_PLAN * cells};
}

// All but the threads'.
static bb_memory_need shared_need(const job *work) {
    const bb_comparison *comparison = work->comparison;
    const double cells = (double)bb_grid_cells(work->grid), land = LAND * cells + work->tree_bytes;
    const double rows = work->forests * work->plans * work->fires * sizeof(bb_fire_row),
                 burned = fmin(work->fires * cells_of_fire(work), cells),
                 read = land + (MAP_OF_PLAN + EDGE_LISTS * (work->plans - 1)) * cells,
                 grounds = (work->plans - 1) * work->barrier_bytes;
    const bb_memory_need sums = {rows + MAP_OF_PLAN * (burned + work->near_plans),
                                 rows + MAP_OF_PLAN * cells * work->plans};
    // An earlier year is read and burned while the latest is kept.
    const double years = comparison->lineage->len > 1 && work->plans > 1 ? 2 : 1,
                 unread = years - work->has_read;
    const bb_memory_need search = comparison->plans_to_try ? need_of_search(work) : (bb_memory_need){0};
    return (bb_memory_need){years * sums.written_bytes + unread * land + grounds + search.written_bytes,
                            unread * (sums.reserved_bytes + read) + grounds + search.reserved_bytes +
                                (work->plans - 1) * (EDGE_LISTS + PATCH_LIST) * cells};
}

// Fire by fire a thread writes to all of its workspace, unless it sheds that.
static bb_memory_need need_of(const job *work, int threads, bool sheds) {
    const double whole = WORKSPACE * (double)bb_grid_cells(work->grid), fire = cells_of_fire(work);
    const double held = sheds ? fmin(SHEDDING_BYTES + CLEARED_BYTES + WORKSPACE * fire, whole) : whole;
    const double busy = work->comparison->plans_to_try ? threads : fmin(threads, work->fires);
    const bb_memory_need shared = shared_need(work);
    return (bb_memory_need){shared.written_bytes + busy * (held + SCARS * fire),
                            shared.reserved_bytes + threads * whole + busy * SCARS * fire +
                                (threads - 1) * STACK_BYTES};
}

static bool fits(const job *work, int threads, bool sheds) {
    return bb_memory_fit_of(need_of(work, threads, sheds)).fitting_frac >= 1;
}

// The coupled model burns one fire at a time, and checks each one's window itself.
static bb_status share_out(const job *work, bb_memory_share *share, bb_error *err) {
    const bb_compare_def *def = work->comparison->def;
    const int wanted = def->fire.model == BB_MODEL_COUPLED ? 1
                       : def->fire.threads                 ? def->fire.threads
                                                           : omp_get_max_threads();
    int threads = wanted;
    while (threads > 1 && !fits(work, threads, true)) threads--;
    const double cells = (double)bb_grid_cells(work->grid);
    const bb_memory_need alone = need_of(work, 1, true);
    g_autofree char *cure = g_strdup_printf("%s; or try fewer fires%s, or a shorter --duration",
                                            wanted > 1 && def->fire.threads ? ", and give --threads 1" : "",
                                            work->comparison->plans_to_try ? "" : " or plans");
    const bb_status status = bb_check_map_memory(
        def->project, work->grid, (bb_memory_need){alone.written_bytes / cells, alone.reserved_bytes / cells},
        cure, err);
    if (status != BB_OK) return status;
    *share = (bb_memory_share){.threads = threads,
                               .wanted_threads = wanted,
                               .most_held_bytes = fits(work, threads, false) ? 0 : SHEDDING_BYTES,
                               .wanted = bb_memory_fit_of(need_of(work, wanted, true))};
    if (threads == wanted || !def->fire.threads) return BB_OK;
    return bb_fail(err, BB_NO_MEMORY,
                   "%s: %d threads need %s; give --threads %d, or leave it out to use as many as fit",
                   def->project, wanted, share->wanted.words, threads);
}

static job job_of(const bb_comparison *comparison, double plans, int fires) {
    const bb_run_state *untreated = &comparison->untreated;
    const bb_extent lit = bb_geometry_extent(untreated->ignition);
    const double lit_m =
        OGR_G_IsEmpty(untreated->ignition) ? 0 : fmax(lit.east_m - lit.west_m, lit.north_m - lit.south_m);
    return (job){comparison,
                 untreated->grid,
                 .plans = plans,
                 .fires = fires,
                 .forests = bb_comparison_checks_canopy(comparison) ? BB_FORESTS : 1,
                 .fire_side_m = lit_m + FIRE_SIDE_M_S * comparison->def->fire.duration_s};
}

bb_status bb_compare_check_memory(const bb_comparison *comparison, bb_db *db, bb_error *err) {
    const bb_compare_def *def = comparison->def;
    g_auto(GStrv) stored = NULL;
    int64_t trees = 0;
    bb_status status = bb_db_read_plan_names(db, &stored, err);
    if (status == BB_OK) status = bb_db_count_trees(db, &trees, err);
    if (status != BB_OK) return status;
    // Unless it is given, the number of fires is not known yet.
    job work = job_of(comparison, 1 + g_strv_length(def->plans ? (char **)def->plans : stored),
                      def->fires.count             ? def->fires.count
                      : def->fires.ignition_points ? 1
                                                   : 100);
    work.tree_bytes = (double)trees * sizeof(bb_tree);
    work.near_plans = (work.plans - 1) * cells_of_fire(&work);
    return share_out(&work, &(bb_memory_share){0}, err);
}

static double cells_near(const job *work, const bb_plan_shape *shape) {
    const double all = (double)bb_grid_cells(work->grid);
    bb_extent cuts = bb_no_extent();
    for (guint n = 0; n < shape->cuts->len; n++)
        cuts = bb_extent_joined(cuts, bb_cut_extent(g_array_index(shape->cuts, bb_cut_cell, n)));
    double cells = cells_in(work, bb_extent_grown(cuts, work->fire_side_m));
    for (int n = 0; n < OGR_G_GetGeometryCount(shape->area); n++) {
        cells += cells_in(work, bb_extent_grown(bb_geometry_extent(OGR_G_GetGeometryRef(shape->area, n)),
                                                work->fire_side_m));
    }
    return fmin(shape->works->len ? all : fmin(cells, all), work->fires * cells_of_fire(work));
}

bb_status bb_compare_share_memory(bb_comparison *comparison, bb_error *err) {
    job work = job_of(comparison, comparison->plan_count, comparison->fires);
    work.has_read = true;
    for (int plan = 1; plan < comparison->plan_count; plan++)
        work.near_plans += cells_near(&work, &comparison->plans[plan].shape);
    const bb_barriers *barriers = &comparison->untreated.ground.ground.barriers;
    const double filed = barriers->list_entries;
    work.barrier_bytes = lists_bytes(&work, filed) + filed * sizeof(int32_t) +
                         (double)barriers->edge_count * sizeof(bb_edge) +
                         (double)barriers->post_count * sizeof(bb_post);
    return share_out(&work, &comparison->memory, err);
}
