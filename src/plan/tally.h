// The sums over an ensemble's fires. They are integers, or rows that only one fire writes, in one block: so
// threads and processes may add to them in any order, and a block that was saved can be added to later.
#ifndef BACKBURN_PLAN_TALLY_H
#define BACKBURN_PLAN_TALLY_H

#include "backburn/internal/assets.h"
#include "src/plan/flows.h"
#include "src/plan/stretches.h"

enum { BB_FLAME_BINS = 52 };

// One fire under one plan.
typedef struct {
    float burned_ha, crown_ha, carbon_t;
    double loss;
    int32_t assets_reached, buildings_lost;
    uint8_t touched, reached_edge;  // touched: it met the plan, or differs from the baseline's
} bb_fire_row;

typedef struct {
    int64_t outcomes[BB_OUTCOMES], flames_cm, by_flame[BB_FLAME_BINS];
} bb_stretch_tally;

typedef struct {
    const bb_stretches *stretches;
    bb_fire_row *rows;     // by fire
    bb_cell_tally *cells;  // NULL without maps. But for the baseline's, only the change from that
    bb_stretch_tally *by_stretch;
    int64_t *by_asset, *by_building, *by_flame_class_m2;
} bb_plan_tally;

typedef struct {
    int64_t *block;  // its pages cost nothing until a fire writes to them
    size_t block_size;
    size_t cell_count;
    int fires, plan_count;
    bb_plan_tally *plans;  // the baseline first
    bb_asset_map assets;
    size_t building_count;
    bool has_maps;

    // May be NULL. It is called from many threads.
    float (*carbon_killed_t)(const void *user, int plan, const bb_scar *scar);
    const void *user;

    // May be NULL. With the baseline alone they get its fires; otherwise, what the plans change of them.
    const bb_flows *flows;
} bb_tally;

// `stretches` has a set for each plan, and an empty one for the baseline. The tally must be freed even if
// this fails.
bb_status bb_tally_init(bb_tally *tally, size_t cell_count, int fires, const bb_stretches *const *stretches,
                        int plan_count, bb_asset_map assets, size_t building_count, bool has_maps,
                        bb_error *err);
void bb_tally_free(bb_tally *tally);

// What one thread needs to add fires.
typedef struct {
    const bb_tally *tally;
    int32_t *place_of_cell, *reached_assets;
    int8_t *class_at_asset;
    bb_verdict *verdicts;
    int reached_count;
    bb_flow_scratch flow_scratch;
    bool out_of_memory;
} bb_teller;

// It must be freed even if this fails.
bb_status bb_teller_init(bb_teller *teller, const bb_tally *tally, bb_error *err);
void bb_teller_free(bb_teller *teller);

// The baseline, which is plan 0, comes first. `treated` is NULL if the plan cannot have changed the fire.
void bb_tell_fire(bb_teller *teller, int fire, int plan, const bb_scar *baseline, const bb_scar *treated);

// Of the longest flames that the stretch faced in each fire. NAN if there were none.
double bb_stretch_mean_flame_m(const bb_stretch_tally *stretch);
double bb_stretch_flame_percentile_m(const bb_stretch_tally *stretch, double percent);

#endif
