// Each plan's figures, as means for one fire.
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"
#include "src/workflow/plan/report.h"

enum { DECIMALS = 6 };

double bb_value_of(const bb_tally *tally, bb_measure measure, int plan, int fire) {
    const bb_fire_row *row = &tally->plans[plan].rows[fire];
    const double values[] = {
        [BB_AREA] = row->burned_ha,           [BB_ASSETS] = row->assets_reached, [BB_LOSS] = row->loss,
        [BB_BUILDINGS] = row->buildings_lost, [BB_CROWN_AREA] = row->crown_ha,   [BB_CARBON] = row->carbon_t};
    return values[measure];
}

double bb_mean_of(const bb_tally *tally, bb_measure measure, int plan) {
    double sum = 0;
    for (int fire = 0; fire < tally->fires; fire++) sum += bb_value_of(tally, measure, plan, fire);
    return sum / tally->fires;
}

bb_interval bb_change_of(const bb_tally *tally, bb_measure measure, int plan, int against) {
    double *differences = g_new(double, tally->fires);
    for (int fire = 0; fire < tally->fires; fire++)
        differences[fire] =
            bb_value_of(tally, measure, plan, fire) - bb_value_of(tally, measure, against, fire);
    const bb_interval change = bb_paired_interval(differences, tally->fires);
    g_free(differences);
    return change;
}

static void set(json_t *row, const char *key, double value) {
    json_object_set_new(row, key, bb_json_number(value + 0.0, DECIMALS));
}

// The keys are those of the mean, the change, and its two ends.
static void set_measure(json_t *row, const bb_tally *tally, bb_measure measure, int plan,
                        const char *const keys[4]) {
    const bool is_known = (measure == BB_BUILDINGS ? tally->building_count > 0 : tally->assets.count > 0) ||
                          measure == BB_AREA || measure >= BB_CROWN_AREA;
    const bb_interval change = bb_change_of(tally, measure, plan, 0);
    const double values[] = {bb_mean_of(tally, measure, plan), change.mean, change.low, change.high};
    for (int n = 0; n < 4; n++) set(row, keys[n], is_known ? values[n] : NAN);
}

static void set_spread(json_t *row, const bb_tally *tally, int plan) {
    g_autofree double *burned_ha = g_new(double, tally->fires);
    json_int_t at_edge = 0;
    for (int fire = 0; fire < tally->fires; fire++) {
        burned_ha[fire] = tally->plans[plan].rows[fire].burned_ha;
        at_edge += tally->plans[plan].rows[fire].reached_edge;
    }
    json_object_set_new(row, "median_burned_ha",
                        bb_json_number(bb_percentile(burned_ha, tally->fires, 50), 4));
    json_object_set_new(row, "p95_burned_ha", bb_json_number(bb_percentile(burned_ha, tally->fires, 95), 4));
    for (int n = 0; n < BB_FLAME_CLASSES; n++) {
        g_autofree char *key = g_strdup_printf("flame_class_%d_ha", n + 1);
        set(row, key, (double)tally->plans[plan].by_flame_class_m2[n] / 1e4 / tally->fires);
    }
    json_object_set_new(row, "fires_at_edge", json_integer(at_edge));
}

// Equal plans share a rank.
static int rank_of(const bb_tally *tally, bb_measure measure, int plan) {
    const double own = bb_mean_of(tally, measure, plan);
    int rank = 1;
    for (int other = 0; other < tally->plan_count; other++) rank += bb_mean_of(tally, measure, other) < own;
    return rank;
}

static json_t *plan_row(const bb_comparison *comparison, int plan) {
    const bb_tally *tally = &comparison->tallies[BB_AS_IMPORTED];
    const bb_plan_shape *shape = &comparison->plans[plan].shape;
    json_int_t touched = 0;
    for (int fire = 0; fire < tally->fires; fire++) touched += tally->plans[plan].rows[fire].touched;
    const double change_ha = bb_change_of(tally, BB_AREA, plan, 0).mean;

    json_t *row =
        json_pack("{so si}", "plan", bb_json_text(comparison->plans[plan].name), "fires", tally->fires);
    set_measure(row, tally, BB_AREA, plan,
                (const char *[]){"mean_burned_ha", "change_ha", "change_low_ha", "change_high_ha"});
    json_object_set_new(row, "fires_touched", json_integer(touched));
    json_object_set_new(row, "treated_ha", bb_json_number(shape->treated_ha, 4));
    json_object_set_new(row, "cost", bb_json_number(shape->cost, 2));
    set_measure(
        row, tally, BB_ASSETS, plan,
        (const char *[]){"assets_reached", "assets_change", "assets_change_low", "assets_change_high"});
    set_measure(row, tally, BB_BUILDINGS, plan,
                (const char *[]){"buildings_lost", "buildings_change", "buildings_change_low",
                                 "buildings_change_high"});
    set_measure(row, tally, BB_LOSS, plan,
                (const char *[]){"expected_loss", "loss_change", "loss_change_low", "loss_change_high"});
    set_measure(
        row, tally, BB_CROWN_AREA, plan,
        (const char *[]){"crown_ha", "crown_change_ha", "crown_change_low_ha", "crown_change_high_ha"});
    set(row, "change_pct", 100 * change_ha / bb_mean_of(tally, BB_AREA, 0));
    json_object_set_new(row, "ha_saved_per_cost", bb_json_number(0 - change_ha / shape->cost, 12));
    json_object_set_new(row, "length_m", bb_json_number(shape->length_m, 1));
    set_spread(row, tally, plan);
    json_object_set_new(row, "rank",
                        json_integer(rank_of(tally, (bb_measure)comparison->def->rank_by, plan)));
    json_object_set_new(row, "folder", json_null());  // holds its place among the columns until it is named
    bb_plan_report_marks(row, shape);
    json_object_set_new(row, "timber_removed_m3", bb_json_number(comparison->plans[plan].timber_m3, 1));
    json_object_set_new(row, "carbon_cut_t", bb_json_number(comparison->plans[plan].carbon_cut_t, 2));
    set_measure(row, tally, BB_CARBON, plan,
                (const char *[]){"carbon_fire_t", "carbon_fire_change_t", "carbon_fire_change_low_t",
                                 "carbon_fire_change_high_t"});
    json_object_set_new(row, "upkeep_year", json_null());
    return row;
}

void bb_compare_add_figures(bb_comparison *comparison) {
    json_t *rows = json_array(), *pairs = json_array(), *crews = json_object();
    for (int plan = 0; plan < comparison->plan_count; plan++) {
        json_array_append_new(rows, plan_row(comparison, plan));
        const GArray *works = comparison->plans[plan].shape.works;
        if (works && works->len)
            json_object_set_new_nocheck(crews, comparison->plans[plan].name, bb_plan_works_report(works));
        for (int against = 0; against < plan; against++) {
            const bb_interval change = bb_change_of(&comparison->tallies[BB_AS_IMPORTED],
                                                    (bb_measure)comparison->def->rank_by, plan, against);
            json_t *pair = json_pack("{so so}", "plan", bb_json_text(comparison->plans[plan].name), "against",
                                     bb_json_text(comparison->plans[against].name));
            set(pair, "change", change.mean);
            set(pair, "low", change.low);
            set(pair, "high", change.high);
            json_array_append_new(pairs, pair);
        }
    }
    json_object_set_new(comparison->untreated.report, "plans", rows);
    json_object_set_new(comparison->untreated.report, "pairs", pairs);
    json_object_set_new(comparison->untreated.report, "crews", crews);
}
