// What a comparison shows, and what it does not, in plain sentences.
#include "gis/geometry.h"
#include "gpu/physics/spotting.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"
#include "src/workflow/scene/coupled_air.h"

#define UNDECIDED "these plans cannot be told apart with this many fires"

// Of the fires that a plan changed. With fewer, its interval covers too seldom to go by, or is rough.
enum { LEAST_FIRES = 6, FEW_FIRES = 30 };

typedef struct {
    const bb_comparison *comparison;
    const bb_tally *tally;
    bb_measure measure;
} evidence;

typedef struct {
    int best;         // the plan with the lowest mean; 0 if none is below the baseline
    bool told_apart;  // it is clearly ahead of every other, the baseline included
    bool helps;       // it is clearly ahead of the baseline
    char *sentence;
} verdict;

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE + 320];
} number_text;

// To two or three figures, and never with an exponent.
static number_text rounded(double value) {
    const double size = fabs(value);
    char format[8];
    g_snprintf(format, sizeof format, "%%.%df",
               size >= 100 || size == 0 ? 0
               : size >= 1              ? 1
                                        : (int)fmin(1 - floor(log10(size)), 9));
    number_text result;
    g_ascii_formatd(result.text, sizeof result.text, format, value + 0.0);
    return result;
}

static const char *name_of(evidence seen, int plan) {
    return seen.comparison->plans[plan].name;
}

static const char *unit_of(evidence seen) {
    return seen.measure == BB_AREA ? " ha" : "";
}

static const char *subject_of(evidence seen) {
    return seen.measure == BB_AREA        ? "the area burned"
           : seen.measure == BB_ASSETS    ? "the number of assets reached"
           : seen.measure == BB_BUILDINGS ? "the number of buildings lost"
                                          : "the loss";
}

// As in "cuts the area burned by 12 ha a fire (95% interval 8.1 to 17), of 140 ha".
static char *effect_of(evidence seen, int plan) {
    const bb_interval change = bb_change_of(seen.tally, seen.measure, plan, 0);
    const double sign = change.mean < 0 ? -1 : 1;
    g_autofree char *interval = g_strdup_printf(" a fire (95%% interval %s to %s)",
                                                rounded(fmin(sign * change.low, sign * change.high)).text,
                                                rounded(fmax(sign * change.low, sign * change.high)).text);
    return g_strdup_printf("%s %s by %s%s%s, from %s%s untreated", sign < 0 ? "cuts" : "raises",
                           subject_of(seen), rounded(sign * change.mean).text, unit_of(seen),
                           isnan(change.low) ? "" : interval,
                           rounded(bb_mean_of(seen.tally, seen.measure, 0)).text, unit_of(seen));
}

static int lowest_plan(evidence seen, int first, int but) {
    int lowest = -1;
    double least = INFINITY;
    for (int plan = first; plan < seen.tally->plan_count; plan++) {
        const double mean = bb_mean_of(seen.tally, seen.measure, plan);
        if (plan == but || mean >= least) continue;
        least = mean;
        lowest = plan;
    }
    return lowest;
}

static bool is_clearly_below(evidence seen, int plan, int other) {
    const bb_interval change = bb_change_of(seen.tally, seen.measure, plan, other);
    return change.high < 0 && (change.changed >= LEAST_FIRES || change.low == change.high);
}

static char *no_gain_sentence(evidence seen, bool told_apart) {
    if (seen.tally->plan_count == 1) {
        return g_strdup_printf("There is no plan to compare: on the untreated land, %s is %s%s a fire.",
                               subject_of(seen), rounded(bb_mean_of(seen.tally, seen.measure, 0)).text,
                               unit_of(seen));
    }
    if (!told_apart)
        return g_strdup_printf("No plan lowers %s, and " UNDECIDED ", even from the untreated land.",
                               subject_of(seen));
    const int plan = lowest_plan(seen, 1, -1);
    g_autofree char *effect = effect_of(seen, plan);
    return g_strdup_printf("Leaving the land untreated does best: even “%s” %s.", name_of(seen, plan),
                           effect);
}

static verdict judge(evidence seen) {
    verdict found = {lowest_plan(seen, 0, -1), seen.tally->plan_count > 1, false, NULL};
    found.helps = is_clearly_below(seen, found.best, 0);
    for (int other = 0; other < seen.tally->plan_count; other++)
        found.told_apart &= other == found.best || is_clearly_below(seen, found.best, other);
    g_autofree char *effect = effect_of(seen, found.best);
    const char *name = name_of(seen, found.best);
    if (found.best == 0)
        found.sentence = no_gain_sentence(seen, found.told_apart);
    else if (seen.tally->fires == 1) {
        found.sentence = g_strdup_printf(
            "In this one fire “%s” does best: it %s; for fires in general, " UNDECIDED ".", name, effect);
    } else if (found.told_apart) {
        found.sentence = g_strdup_printf("“%s” does best: it %s.", name, effect);
    } else if (found.helps) {
        found.sentence = g_strdup_printf("“%s” helps and is ahead, but " UNDECIDED ".", name);
    } else {
        found.sentence =
            g_strdup_printf("“%s” is ahead, but " UNDECIDED ", even from the untreated land.", name);
    }
    return found;
}

__attribute__((format(printf, 2, 3))) static void note(json_t *notes, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    json_array_append_new(notes, bb_json_text(text));
}

static void note_plans(evidence seen, verdict found, json_t *notes) {
    for (int plan = 1; plan < seen.tally->plan_count; plan++) {
        const bb_interval change = bb_change_of(seen.tally, seen.measure, plan, 0);
        g_autofree char *effect = effect_of(seen, plan);
        if (change.changed == 0) {
            note(notes, "“%s” did not change %s in any of these fires.", name_of(seen, plan),
                 subject_of(seen));
            continue;
        }
        if (plan != found.best || !(found.told_apart || seen.tally->fires == 1))
            note(notes, "“%s” %s%s.", name_of(seen, plan), effect,
                 change.low <= 0 && change.high >= 0 ? "; that may be chance" : "");
        if (change.changed < FEW_FIRES && change.low < change.high)
            note(notes, "The figures for “%s” rest on the %d of %d fires that it changed, which is few.",
                 name_of(seen, plan), change.changed, seen.tally->fires);
    }
}

// An interval narrows as the square root of the number of fires.
static void note_fires_needed(evidence seen, verdict found, json_t *notes) {
    const int next = lowest_plan(seen, 0, found.best);
    if (found.told_apart || next < 0) return;
    const bb_interval gap = bb_change_of(seen.tally, seen.measure, found.best, next);
    if (gap.changed == 0 && found.best > 0)
        note(notes, "“%s” and “%s” did exactly the same in every fire.", name_of(seen, found.best),
             name_of(seen, next));
    const double needed =
        2 * seen.tally->fires * pow((gap.high - gap.low) / 2 / gap.mean, 2);  // twice: for a chance of 80%
    if (!(gap.high >= 0 && gap.changed >= FEW_FIRES && needed > seen.tally->fires && needed <= BB_MAX_FIRES))
        return;
    const double step = pow(10, floor(log10(needed)));
    note(notes, "If the gap between “%s” and “%s” is real, about %.0f fires would be needed to show it.",
         name_of(seen, found.best), name_of(seen, next), ceil(needed / step) * step);
}

static void note_value_for_money(evidence seen, verdict found, json_t *notes) {
    int thriftiest = 0, priced = 0;
    double most = 0;
    for (int plan = 1; plan < seen.tally->plan_count; plan++) {
        const double gain =
            -bb_change_of(seen.tally, seen.measure, plan, 0).mean / seen.comparison->plans[plan].shape.cost;
        priced += isfinite(gain) != 0;
        if (!(gain > most && isfinite(gain) && is_clearly_below(seen, plan, 0))) continue;
        most = gain;
        thriftiest = plan;
    }
    if (thriftiest && thriftiest != found.best && priced == seen.tally->plan_count - 1)
        note(notes, "For what it costs, “%s” does the most.", name_of(seen, thriftiest));
}

static json_t *canopy_check(evidence seen, verdict found) {
    if (seen.comparison->forest_count < BB_FORESTS) return json_null();
    seen.tally = &seen.comparison->tallies[BB_LOW_CROWNS];
    const verdict other = judge(seen);
    g_autofree char *sentence = other.sentence;
    const bool changes = other.told_apart != found.told_apart || other.helps != found.helps ||
                         (other.best != found.best && (found.told_apart || seen.tally->fires == 1));
    g_autofree char *text = g_strdup_printf(
        "The canopy was assumed, so the same fires were burned again with every crown base halved: the "
        "untreated land then burns %s ha a fire, and the verdict %s.",
        rounded(bb_mean_of(seen.tally, BB_AREA, 0)).text, changes ? "changes" : "does not change");
    return json_pack("{sb so so}", "changes_verdict", changes, "sentence", bb_json_text(text), "verdict",
                     bb_json_text(sentence));
}

static void add_coupled_warnings(const bb_fire_def *fire, json_t *report) {
    bb_report_warn(report, "%s", bb_heating_caveat(fire));
    if (fire->vorticity_confinement > 0) bb_report_warn(report, "%s", BB_CONFINEMENT_CAVEAT);
    bb_report_warn(report, "A break that held here is not a safe width.");
    if (bb_wildfire_rules_of(fire).embers_per_tonne == 0) return;
    bb_report_warn(report,
                   "A spot fire starts %.1f min after its ember lands, so %s. Nor do embers that land beyond "
                   "a fire's window start any.",
                   BB_SPOT_FIRE_LAG_S / 60,
                   fire->duration_s <= BB_SPOT_FIRE_LAG_S
                       ? "fires this short have none, and breaks look safer than they are"
                       : "the last embers of each fire start none");
}

// Such a plan seems to stop the fire, though one that started beside it might cross.
static void warn_of_cleared_starts(const bb_comparison *comparison, int plan, json_t *report) {
    const bb_grid grid = comparison->untreated.grid;
    size_t count, cleared = 0;
    const bb_lit_point *starts = bb_comparison_given_starts(comparison, &count);
    OGRPreparedGeometryH bare =
        count ? OGRCreatePreparedGeometry(comparison->plans[plan].shape.cleared) : NULL;
    g_auto(OGRGeometryH) point = OGR_G_CreateGeometry(wkbPoint);
    for (size_t n = 0; bare && n < count; n++) {
        if (starts[n].kind != BB_LIT_POINT && starts[n].kind != BB_LIT_LINE) continue;
        OGR_G_SetPoint_2D(point, 0, grid.west_m + starts[n].at.x * grid.cell_m,
                          grid.north_m - starts[n].at.y * grid.cell_m);
        cleared += OGRPreparedGeometryIntersects(bare, point) != 0;
    }
    OGRDestroyPreparedGeometry(bare);
    if (cleared == 0) return;
    g_autofree char *which = comparison->untreated.lit
                                 ? g_strdup(cleared == count ? "the ignition" : "part of the ignition")
                                 : g_strdup_printf("%zu of the %zu ignitions", cleared, count);
    bb_report_warn(report,
                   "“%s” clears the ground under %s, so no fire starts there, and that counts as saved. To "
                   "see whether it holds a fire, light one beside it.",
                   comparison->plans[plan].name, which);
}

static void add_warnings(const bb_comparison *comparison, json_t *report) {
    const bb_fire_def *fire = &comparison->def->fire;
    const bb_wildfire_rules rules = bb_wildfire_rules_of(fire);
    const double at_edge = json_number_value(
        json_object_get(json_array_get(json_object_get(report, "plans"), 0), "fires_at_edge"));
    if (at_edge > 0) {
        bb_report_warn(report,
                       "%.0f of the %d fires reached the edge of the simulated area, and might have burned "
                       "on beyond it.",
                       at_edge, comparison->fires);
    }
    for (int plan = 1; plan < comparison->plan_count; plan++)
        warn_of_cleared_starts(comparison, plan, report);
    if (fire->model == BB_MODEL_COUPLED) add_coupled_warnings(fire, report);
    if (fire->model == BB_MODEL_CELLS) bb_report_warn(report, "%s", BB_CELLS_CAVEAT);
    if (comparison->untreated.buildings.count > 0) bb_report_warn(report, "%s", BB_BUILDINGS_CAVEAT);
    if (json_object_size(json_object_get(report, "crews")) > 0) bb_report_warn(report, "%s", BB_CREWS_CAVEAT);
    if ((fire->model != BB_MODEL_COUPLED && !rules.breaches) || rules.embers_per_tonne == 0) {
        bb_report_warn(report,
                       "Embers or breaches by flame were turned off, so breaks look safer than they are.");
    } else {
        bb_report_warn(report, "The number of embers is an assumption, and it decides how often wide breaks "
                               "are jumped: see what --embers-per-tonne changes.");
    }
}

void bb_compare_add_verdict(bb_comparison *comparison) {
    json_t *report = comparison->untreated.report, *notes = json_array();
    const evidence seen = {comparison, &comparison->tallies[BB_AS_IMPORTED],
                           (bb_measure)comparison->def->rank_by};
    const verdict found = judge(seen);
    const bb_forest_time when = comparison->untreated.forest;
    const int age_years = when.year - when.plan_year;
    // A verdict on old plans must not be read as one on new ones.
    g_autofree char *bare = found.sentence,
                    *sentence = age_years > 0 && comparison->plan_count > 1
                                    ? g_strdup_printf("After %d year%s with no upkeep: %s", age_years,
                                                      age_years > 1 ? "s" : "", bare)
                                    : g_strdup(bare);
    note_plans(seen, found, notes);
    note_fires_needed(seen, found, notes);
    note_value_for_money(seen, found, notes);
    json_object_set_new(report, "verdict", bb_json_text(sentence));
    json_object_set_new(report, "verdict_notes", notes);
    json_object_set_new(report, "best_plan",
                        bb_json_text(found.best || found.told_apart ? name_of(seen, found.best) : NULL));
    json_object_set_new(report, "told_apart", json_boolean(found.told_apart));
    json_object_set_new(report, "canopy_check", canopy_check(seen, found));
    add_warnings(comparison, report);
}
