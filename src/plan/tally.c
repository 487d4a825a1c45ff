#include "src/plan/tally.h"

#include "backburn/internal/fail.h"

#define LOWEST_BIN_M 0.2
#define BIN_RATIO 1.15
#define LONGEST_FLAME_M 1000.0f  // so that a million fires fit a cell's tally

static void add_to(int64_t *sum, int64_t amount) {
    __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
}

static void *take(const bb_tally *tally, size_t *used, size_t count, size_t item_bytes) {
    const size_t first = *used;
    *used += count * (item_bytes / sizeof(int64_t));
    return tally->block ? tally->block + first : NULL;
}

// Gives the size of the block.
static size_t lay_out(bb_tally *tally) {
    size_t used = 0;
    for (bb_plan_tally *plan = tally->plans; plan < tally->plans + tally->plan_count; plan++) {
        plan->rows = take(tally, &used, tally->fires, sizeof *plan->rows);
        if (tally->has_maps) plan->cells = take(tally, &used, tally->cell_count, sizeof *plan->cells);
        plan->by_stretch = take(tally, &used, plan->stretches->items.count, sizeof *plan->by_stretch);
        plan->by_asset = take(tally, &used, tally->assets.count, sizeof *plan->by_asset);
        plan->by_building = take(tally, &used, tally->building_count, sizeof *plan->by_building);
        plan->by_flame_class_m2 = take(tally, &used, BB_FLAME_CLASSES, sizeof(int64_t));
    }
    return used;
}

bb_status bb_tally_init(bb_tally *tally, size_t cell_count, int fires, const bb_stretches *const *stretches,
                        int plan_count, bb_asset_map assets, size_t building_count, bool has_maps,
                        bb_error *err) {
    _Static_assert(sizeof(bb_fire_row) % sizeof(int64_t) == 0, "a row is whole numbers of the block");
    *tally = (bb_tally){.cell_count = cell_count,
                        .fires = fires,
                        .plan_count = plan_count,
                        .plans = calloc(plan_count, sizeof(bb_plan_tally)),
                        .assets = assets,
                        .building_count = building_count,
                        .has_maps = has_maps};
    if (!tally->plans) return bb_out_of_memory(err, "the plans");
    for (int plan = 0; plan < plan_count; plan++) tally->plans[plan].stretches = stretches[plan];
    tally->block_size = lay_out(tally);
    tally->block = calloc(tally->block_size + 1, sizeof(int64_t));
    lay_out(tally);
    return tally->block ? BB_OK : bb_out_of_memory(err, "the maps of every plan");
}

void bb_tally_free(bb_tally *tally) {
    free(tally->block);
    free(tally->plans);
    *tally = (bb_tally){0};
}

bb_status bb_teller_init(bb_teller *teller, const bb_tally *tally, bb_error *err) {
    size_t most_stretches = 1;
    for (int plan = 0; plan < tally->plan_count; plan++)
        most_stretches += tally->plans[plan].stretches->items.count;
    *teller = (bb_teller){.tally = tally,
                          .place_of_cell = calloc(tally->cell_count, sizeof(int32_t)),
                          .reached_assets = calloc(tally->assets.count + 1, sizeof(int32_t)),
                          .class_at_asset = calloc(tally->assets.count + 1, 1),
                          .verdicts = calloc(most_stretches, sizeof(bb_verdict))};
    return teller->place_of_cell && teller->reached_assets && teller->class_at_asset && teller->verdicts
               ? BB_OK
               : bb_out_of_memory(err, "the fires' sums");
}

void bb_teller_free(bb_teller *teller) {
    free(teller->place_of_cell);
    free(teller->reached_assets);
    free(teller->class_at_asset);
    free(teller->verdicts);
    free(teller->flow_scratch.worth.items);
    free(teller->flow_scratch.is_valued.items);
    *teller = (bb_teller){0};
}

static int64_t centimetres(float flame_m) {
    return (int64_t)(100 * bb_min(flame_m, LONGEST_FLAME_M) + 0.5f);
}

static void add_cells(bb_cell_tally *cells, const bb_scar *scar, int sign) {
    for (const bb_burned *burned = scar->cells.items; burned < scar->cells.items + scar->cells.count;
         burned++)
        add_to(&cells[burned->cell], sign * (BB_TALLY_OF_A_FIRE + centimetres(burned->flame_m)));
}

static void reach_assets(bb_teller *teller, int cell, int flame_class) {
    const bb_asset_map *assets = &teller->tally->assets;
    if (!assets->list_of_cell[cell]) return;
    const int32_t *list = assets->lists + assets->list_of_cell[cell];
    for (int n = 1; n <= list[0]; n++) {
        int8_t *worst = &teller->class_at_asset[list[n]];  // from 1
        if (!*worst) teller->reached_assets[teller->reached_count++] = list[n];
        if (*worst <= flame_class) *worst = (int8_t)(flame_class + 1);
    }
}

// An asset that only embers reach suffers as under the shortest flames.
static void add_assets(bb_teller *teller, const bb_plan_tally *plan, const bb_scar *scar, bb_fire_row *row) {
    teller->reached_count = 0;
    for (size_t n = 0; n < scar->cells.count; n++)
        reach_assets(teller, scar->cells.items[n].cell, bb_flame_class(scar->cells.items[n].flame_m));
    for (size_t n = 0; n < scar->showered.count; n++) reach_assets(teller, scar->showered.items[n], 0);
    row->assets_reached = teller->reached_count;
    int64_t loss = 0;  // in thousandths, so that the order in which assets are reached does not show
    for (int n = 0; n < teller->reached_count; n++) {
        const int asset = teller->reached_assets[n];
        loss += llround(
            1000 * teller->tally->assets.loss[asset * BB_FLAME_CLASSES + teller->class_at_asset[asset] - 1]);
        add_to(&plan->by_asset[asset], 1);
        teller->class_at_asset[asset] = 0;
    }
    row->loss = (double)loss / 1000;
}

static bool add_stretches(bb_teller *teller, const bb_plan_tally *plan, const bb_scar *scar) {
    bool reached = false;
    bb_stretches_judge(plan->stretches, scar, teller->place_of_cell, teller->verdicts);
    for (size_t n = 0; plan->stretches->lines.barriers.list_of_cell && n < plan->stretches->items.count;
         n++) {
        const bb_verdict verdict = teller->verdicts[n];
        if (!verdict.reached) continue;
        reached = true;
        add_to(&plan->by_stretch[n].outcomes[verdict.outcome], 1);
        if (isnan(verdict.flame_m)) continue;
        const int bin = (int)ceil(log(fmax(verdict.flame_m / LOWEST_BIN_M, 1)) / log(BIN_RATIO));
        add_to(&plan->by_stretch[n].flames_cm, centimetres(verdict.flame_m));
        add_to(&plan->by_stretch[n].by_flame[bb_clamp_int(bin, 0, BB_FLAME_BINS - 1)], 1);
    }
    return reached;
}

static void add_flows(bb_teller *teller, const bb_scar *scar, int sign) {
    teller->out_of_memory |=
        !bb_flows_add(teller->tally->flows, scar, sign, teller->place_of_cell, &teller->flow_scratch);
}

void bb_tell_fire(bb_teller *teller, int fire, int plan_number, const bb_scar *baseline,
                  const bb_scar *treated) {
    const bb_plan_tally *plan = &teller->tally->plans[plan_number];
    const bb_scar *scar = treated ? treated : baseline;
    bb_fire_row *row = &plan->rows[fire];
    double burned_m2 = 0;
    for (int n = 0; n < BB_FLAME_CLASSES; n++) {
        burned_m2 += scar->by_flame_class_m2[n];
        add_to(&plan->by_flame_class_m2[n], llround(scar->by_flame_class_m2[n]));
    }
    row->burned_ha = (float)(round(burned_m2) / 1e4);
    row->crown_ha = (float)(round(scar->crown_m2) / 1e4);
    row->reached_edge = scar->reached_edge;
    const bb_tally *tally = teller->tally;
    if (tally->carbon_killed_t)
        row->carbon_t = plan_number && !treated ? tally->plans[0].rows[fire].carbon_t
                                                : tally->carbon_killed_t(tally->user, plan_number, scar);
    row->buildings_lost = (int32_t)scar->lost.count;
    for (size_t n = 0; n < scar->lost.count; n++) add_to(&plan->by_building[scar->lost.items[n]], 1);
    if (teller->tally->assets.list_of_cell) add_assets(teller, plan, scar, row);
    if (plan->cells && (plan_number == 0 || treated)) add_cells(plan->cells, scar, 1);
    if (tally->flows && tally->plan_count == 1) {
        add_flows(teller, scar, 1);
        bb_flows_note_reach(tally->flows, fire, scar);
    }
    if (!treated) return;
    if (tally->flows) add_flows(teller, treated, 1), add_flows(teller, baseline, -1);
    if (plan->cells) add_cells(plan->cells, baseline, -1);
    const bb_fire_row *untreated = &teller->tally->plans[0].rows[fire];
    row->touched = add_stretches(teller, plan, scar) || row->burned_ha != untreated->burned_ha ||
                   row->crown_ha != untreated->crown_ha || row->loss != untreated->loss ||
                   row->buildings_lost != untreated->buildings_lost;
}

static int64_t fires_with_flames(const bb_stretch_tally *stretch) {
    int64_t fires = 0;
    for (int bin = 0; bin < BB_FLAME_BINS; bin++) fires += stretch->by_flame[bin];
    return fires;
}

double bb_stretch_mean_flame_m(const bb_stretch_tally *stretch) {
    const int64_t fires = fires_with_flames(stretch);
    return fires ? (double)stretch->flames_cm / 100 / (double)fires : NAN;
}

double bb_stretch_flame_percentile_m(const bb_stretch_tally *stretch, double percent) {
    double left = percent / 100 * (double)fires_with_flames(stretch);
    for (int bin = 0; left > 0 && bin < BB_FLAME_BINS; bin++) {
        left -= (double)stretch->by_flame[bin];
        if (left <= 0) return LOWEST_BIN_M * pow(BIN_RATIO, bin);
    }
    return NAN;
}
