// How the plans' benefit changes with the years, and when they need upkeep.
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"

void bb_compare_add_year(const bb_comparison *year, json_t *rows) {
    const bb_tally *tally = &year->tallies[BB_AS_IMPORTED];
    const bb_measure measure = (bb_measure)year->def->rank_by;
    for (int plan = 1; plan < year->plan_count; plan++) {
        const bb_interval change = bb_change_of(tally, measure, plan, 0);
        json_array_append_new(
            rows,
            json_pack("{so si si so so so so}", "plan", bb_json_text(year->plans[plan].name), "year",
                      year->untreated.forest.year, "state", year->untreated.forest.state, "baseline",
                      bb_json_number(bb_mean_of(tally, measure, 0), 6), "change",
                      bb_json_number(change.mean + 0.0, 6), "change_low", bb_json_number(change.low + 0.0, 6),
                      "change_high", bb_json_number(change.high + 0.0, 6)));
    }
}

// `first` is the place of the plan's earliest row, and its next ones are `stride` apart.
static void judge(const bb_comparison *comparison, json_t *rows, size_t first, size_t stride, json_t *figures,
                  json_t *report) {
    const json_t *fresh = json_array_get(rows, first), *held = fresh, *faded = NULL;
    const char *name = json_string_value(json_object_get(fresh, "plan"));
    const bool helps = bb_number_in(fresh, "change_high") < 0;
    double left_pct = 100;
    for (size_t n = first; n < json_array_size(rows); n += stride) {
        json_t *row = json_array_get(rows, n);
        const double share_pct =
            helps ? 100 * bb_number_in(row, "change") / bb_number_in(fresh, "change") : NAN;
        json_object_set_new(row, "benefit_left_pct", bb_json_number(round(share_pct) + 0.0, 0));
        if (faded) continue;
        left_pct = share_pct;
        *(share_pct < comparison->def->upkeep_below_pct ? &faded : &held) = row;
    }
    if (faded) json_object_set(figures, "upkeep_year", json_object_get(faded, "year"));
    if (!helps) {
        bb_report_say(report, "upkeep",
                      "“%s” shows no clear benefit in year %.0f, so nothing can be said of its upkeep.", name,
                      bb_number_in(fresh, "year"));
    } else if (!faded) {
        bb_report_say(report, "upkeep", "“%s” still has %.0f%% of its benefit in year %.0f.", name, left_pct,
                      bb_number_in(held, "year"));
    } else {
        g_autofree char *rest = left_pct > 0 ? g_strdup_printf("only %.0f%%", left_pct) : g_strdup("none");
        bb_report_say(report, "upkeep",
                      "“%s” needs upkeep between years %.0f and %.0f, by when %s of its benefit is left.",
                      name, bb_number_in(held, "year"), bb_number_in(faded, "year"), rest);
    }
}

void bb_compare_add_fading(bb_comparison *comparison, json_t *rows) {
    json_t *report = comparison->untreated.report;
    json_object_set(report, "fading", rows);
    json_object_set_new(report, "upkeep", json_array());
    if (json_array_size(rows) == 0) return;
    bb_compare_add_year(comparison, rows);
    for (int plan = 1; plan < comparison->plan_count; plan++)
        judge(comparison, rows, plan - 1, comparison->plan_count - 1,
              json_array_get(json_object_get(report, "plans"), plan), report);
}
