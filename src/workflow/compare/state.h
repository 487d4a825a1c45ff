// One comparison on its way from the settings to the outputs, and the steps that take it there.
#ifndef BACKBURN_WORKFLOW_COMPARE_STATE_H
#define BACKBURN_WORKFLOW_COMPARE_STATE_H

#include "backburn/compare.h"
#include "src/plan/statistics.h"
#include "src/sim/memory.h"
#include "src/sim/terrain_wind.h"
#include "src/workflow/compare_sheet/sheet.h"
#include "src/workflow/draws/fire_draws.h"
#include "src/workflow/run/state.h"
#include "src/workflow/scene/assets.h"

typedef struct {
    char *name;
    bb_plan_shape shape;  // empty for the baseline, unless that is what a search has chosen so far
    bb_stretches stretches;
    GArray *segments;  // of bb_sheet_segment, one for each stretch
    double timber_m3, carbon_cut_t;
} bb_compared_plan;

typedef struct bb_forest_stock bb_forest_stock;

// The fires are burned in the forest as it is and, if its canopy was assumed, with the crown bases halved.
enum { BB_AS_IMPORTED, BB_LOW_CROWNS, BB_FORESTS };

// How the fires are burned so as to fit the memory.
typedef struct {
    int threads, wanted_threads;  // 0 until it is settled
    double most_held_bytes;       // as the ensemble takes it
    bb_memory_fit wanted;         // of those threads
} bb_memory_share;

typedef struct {
    const bb_compare_def *def;
    bb_run_def untreated_def;
    bb_run_state untreated;  // the land, and any named ignition, as a run reads them; also the report

    bb_compared_plan *plans;  // the baseline first
    int plan_count;
    bb_assets assets;
    bb_fire_draws *draws;
    int fires;
    uint64_t *marks;  // by cell, as the ensemble takes them
    bb_terrain_wind terrain_wind;
    bb_forest_stock *stock;
    GArray *lineage;         // of bb_forest_time: from the plans' year to this one
    bool is_earlier_year;    // of another comparison, which has the outputs
    bb_memory_share memory;  // given beforehand where it is too late to refuse

    // For `optimize`.
    const bb_plan_to_store *proposal;            // a plan to compare that is not yet stored
    int plans_to_try, fires_to_try, most_nodes;  // at once, for the estimate of memory
    const int *numbers;                          // as the ensemble has them
    // The fingerprint of the search that it is a trial in, or 0. Its plans have only shapes.
    uint64_t trial_of;
    bool is_unsaved;  // it cannot be resumed, needs no folder, and leaves its sums with every process

    int forest_count;
    bb_tally tallies[BB_FORESTS];
    int done;           // fires, counted on through the forests
    bool has_finished;  // a process that stops with the others, and is not the first, has no error to show it
    int threads;
    bool burns_on_device;     // by the landscape model
    bb_ensemble_burns burns;  // by this process
} bb_comparison;

static inline bool bb_leads_comparison(const bb_comparison *comparison) {
    return comparison->def->cluster.rank == 0;
}

// compare.c

void bb_comparison_begin(const bb_compare_def *def, bb_comparison *comparison);
bb_status bb_comparison_prepare(bb_comparison *comparison, bb_error *err);

bool bb_comparison_checks_canopy(const bb_comparison *comparison);

// The places that --ignite or --ignitions lights; none if they are drawn.
const bb_lit_point *bb_comparison_given_starts(const bb_comparison *comparison, size_t *count);

// `earlier` has the rows of the years before, if any.
void bb_comparison_summarise(bb_comparison *comparison, json_t *earlier, double compute_s);

void bb_comparison_clear(bb_comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_comparison, bb_comparison_clear)

// memory.c

// Before the land is read, once the ignition and the lineage are. It refuses what cannot fit.
bb_status bb_compare_check_memory(const bb_comparison *comparison, bb_db *db, bb_error *err);

// The same once all is read and the tallies are started, with what the plans and roads add. It sets `memory`.
bb_status bb_compare_share_memory(bb_comparison *comparison, bb_error *err);

// plans.c

// As it was carried out: a stored plan, or the proposal.
bb_status bb_compare_read_shape(const bb_comparison *comparison, bb_db *db, const char *name,
                                bb_plan_shape *shape, json_t *report, bb_error *err);

// Marks the cells in which that plan's `shape` can change a fire.
bb_status bb_compare_mark_plan(const bb_comparison *comparison, int plan, const bb_plan_shape *shape,
                               bb_error *err);

// Reads the plans, cuts them into stretches and marks their ground.
bb_status bb_compare_read_plans(bb_comparison *comparison, bb_db *db, bb_error *err);
void bb_compare_free_plans(bb_comparison *comparison);

// burn.c

// Takes the status of the steps before it, since all processes must learn of a failure in any.
bb_status bb_compare_burn(bb_comparison *comparison, bb_status so_far, bb_error *err);

// coupled.c

// Once the fires are drawn: checks their weather, and reads the sounding.
bb_status bb_compare_coupled_prepare(bb_comparison *comparison, bb_error *err);

bb_status bb_compare_coupled_burn(bb_comparison *comparison, int forest, int first, int end, int stride,
                                  bb_error *err);

// progress.c: the sums so far, across processes and on disk

// Of all that decides the results.
uint64_t bb_compare_fingerprint(const bb_comparison *comparison);

// Leaves all the sums with the first process, or if it is unsaved with each.
void bb_compare_gather(bb_comparison *comparison);

bb_status bb_compare_save(const bb_comparison *comparison, uint64_t fingerprint, bb_error *err);
bb_status bb_compare_resume(bb_comparison *comparison, uint64_t fingerprint, bb_error *err);
// With those of its earlier years.
void bb_compare_forget_saved(const bb_comparison *comparison);

// figures.c

typedef enum {
    BB_AREA = BB_RANK_BY_AREA,
    BB_ASSETS = BB_RANK_BY_ASSETS,
    BB_LOSS = BB_RANK_BY_LOSS,
    BB_BUILDINGS = BB_RANK_BY_BUILDINGS,
    BB_CROWN_AREA,
    BB_CARBON
} bb_measure;

double bb_value_of(const bb_tally *tally, bb_measure measure, int plan, int fire);
double bb_mean_of(const bb_tally *tally, bb_measure measure, int plan);

// Of the plan less the other.
bb_interval bb_change_of(const bb_tally *tally, bb_measure measure, int plan, int against);

// Adds `plans` and `pairs` to the report.
void bb_compare_add_figures(bb_comparison *comparison);

// stock.c

// Once the plans and the lineage are read.
bb_status bb_compare_read_stock(bb_comparison *comparison, bb_db *db, bb_error *err);
void bb_forest_stock_free(bb_forest_stock *stock);

// Its timber, carbon and bark, which change with the tables of species and trees.
const void *bb_forest_stock_bytes(const bb_forest_stock *stock, size_t *size);

// For the tally. `user` is the comparison.
float bb_carbon_killed_t(const void *user, int plan, const bb_scar *scar);

// fading.c

// Appends a row for each plan.
void bb_compare_add_year(const bb_comparison *year, json_t *rows);

// Adds `fading` and `upkeep` to the report, once it has the plans' figures. `rows` has the earlier years, if
// any.
void bb_compare_add_fading(bb_comparison *comparison, json_t *rows);

// verdict.c

void bb_compare_add_verdict(bb_comparison *comparison);

// outputs.c

// Writes the files and records the comparison. A proposal's is recorded only in `*db`, which holds its plan;
// for any other the project is opened here. `*db` is NULL afterwards if nothing was recorded.
bb_status bb_compare_deliver(bb_comparison *comparison, bb_db **db, bb_error *err);

#endif
