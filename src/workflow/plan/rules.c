#include "src/workflow/plan/rules.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "gis/geometry.h"
#include "gpu/physics/fuel_model.h"
#include "src/plan/treatment.h"
#include "src/workflow/common/fuel_model_file.h"
#include "src/workflow/plan/works.h"

enum { MAX_NAME_CHARACTERS = 100, MAX_WIDTH_M = 5000 };

// In the order of their bits.
static const char *const action_names[] = {"clear",     "thin",       "prune",         "fuel",
                                           "retardant", "hand-line",  "dozer-line",    "staff",
                                           "hose",      "water-drop", "retardant-drop"};

bb_status bb_plan_check_name(const char *name, bb_error *err) {
    if (!g_utf8_validate(name, -1, NULL)) {
        return bb_fail(err, BB_BAD_INPUT, "a plan's name must be UTF-8 text; use plain letters");
    }
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    bool is_printable = *trimmed;
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        is_printable = is_printable && !g_unichar_iscntrl(g_utf8_get_char(at));
    }
    if (!is_printable || g_utf8_strlen(name, -1) > MAX_NAME_CHARACTERS) {
        return bb_fail(err, BB_BAD_INPUT, "a plan's name must be one line of 1 to %d characters",
                       MAX_NAME_CHARACTERS);
    }
    if (g_ascii_strcasecmp(trimmed, BB_BASELINE) == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "the name '%s' is reserved for the untreated land; call the plan something else",
                       name);
    }
    return BB_OK;
}

bb_status bb_plan_read_actions(const char *text, const char *subject, unsigned *actions, bb_error *err) {
    g_autoptr(GRegex) two_words =
        g_regex_new("(hand|dozer|water|retardant)[ _]?(line|drop)", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autofree char *joined = g_regex_replace(two_words, text ? text : "", -1, 0, "\\1-\\2", 0, NULL);
    g_auto(GStrv) words = g_strsplit_set(joined, "+,; \t\r\n", -1);
    *actions = 0;
    for (char **word = words; *word; word++) {
        if (!**word) continue;
        size_t i = 0;
        while (i < G_N_ELEMENTS(action_names) && g_ascii_strcasecmp(*word, action_names[i]) != 0) i++;
        if (i == G_N_ELEMENTS(action_names)) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s: the action '%.100s' is unknown; give clear, fuel, thin, prune or retardant, or "
                "several, as in thin+prune; or for crews staff, hose, hand-line, dozer-line, water-drop or "
                "retardant-drop",
                subject, text);
        }
        *actions |= 1U << i;
    }
    if (!*actions) *actions = BB_CLEAR;
    const unsigned besides_guards = *actions & ~BB_GUARD_ACTIONS;
    if (((*actions & BB_DROP_ACTIONS) && __builtin_popcount(*actions) > 1) ||
        ((*actions & BB_DIG_ACTIONS) && __builtin_popcount(besides_guards) > 1)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: in '%.100s', a drop goes alone, and a hand or dozer line only with staff or "
                       "hose; give each a feature of its own",
                       subject, text);
    }
    if (besides_guards == BB_CLEAR || !(*actions & BB_CLEAR)) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s: in '%.100s', clearing leaves nothing for another action; give 'clear' alone, or leave it out",
        subject, text);
}

bool bb_plan_action_takes_points(const char *text) {
    unsigned actions;
    return bb_plan_read_actions(text, "", &actions, NULL) == BB_OK &&
           !(actions & ~(BB_GUARD_ACTIONS | BB_DROP_ACTIONS));
}

char *bb_plan_actions_text(unsigned actions) {
    GString *text = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(action_names); i++) {
        if (actions >> i & 1) g_string_append_printf(text, "%s%s", text->len ? "+" : "", action_names[i]);
    }
    return g_string_free(text, FALSE);
}

static bb_status check_size_and_cost(const bb_treatment *treatment, unsigned actions, const char *subject,
                                     bb_error *err) {
    if (treatment->cost_per_ha < 0 || isinf(treatment->cost_per_ha)) {
        return bb_fail(err, BB_BAD_INPUT, "%s: cost_per_ha is %g; give zero or more", subject,
                       treatment->cost_per_ha);
    }
    g_auto(OGRGeometryH) lines = bb_geometry_parts(treatment->geometry, BB_LINES);
    const bool has_default = !isnan(bb_usual_width_m(actions));
    if (has_default ? isnan(treatment->width_m) : OGR_G_IsEmpty(lines) || !(actions & ~BB_GUARD_ACTIONS))
        return BB_OK;
    if (isnan(treatment->width_m)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: this line has no width; give it one, in metres, in the field width_m, or add the "
                       "plan with --width, as in --width 30",
                       subject);
    }
    if (treatment->width_m > 0 && treatment->width_m <= MAX_WIDTH_M) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: its width is %g m; width_m or --width must be above 0 and at most %d", subject,
                   treatment->width_m, MAX_WIDTH_M);
}

// Zero is refused, since some programs save a blank number so.
static bb_status check_range(double value, double least, double most, const char *field, const char *unit,
                             const char *subject, bb_error *err) {
    if (isnan(value) || (value >= least && value <= most)) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s: %s is %g; give %g to %g %s", subject, field, value, least, most,
                   unit);
}

static bb_status read_thinning(const bb_treatment *treatment, const char *subject, bb_prescription *asked,
                               bb_error *err) {
    const double cover_pct = treatment->to_cover_pct, stems_ha = treatment->to_stems_ha;
    if (isnan(cover_pct) && isnan(stems_ha)) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s: 'thin' needs a target; fill in the field to_cover_pct or to_stems_ha, or add the plan "
            "with --to-cover or --to-stems, as in --to-cover 40",
            subject);
    }
    if (!isnan(cover_pct)) asked->to_cover_frac = (float)(cover_pct / 100);
    if (!isnan(stems_ha)) asked->to_stems_ha = (float)stems_ha;
    const bb_status status =
        check_range(cover_pct, 1, 100, "to_cover_pct or --to-cover", "percent", subject, err);
    if (status != BB_OK) return status;
    return check_range(stems_ha, 1, 10000, "to_stems_ha or --to-stems", "trees a hectare", subject, err);
}

static bb_status read_pruning(const bb_treatment *treatment, const char *subject, bb_prescription *asked,
                              bb_error *err) {
    asked->prune_m = (float)treatment->prune_height_m;
    if (isnan(asked->prune_m)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: 'prune' needs a height; fill in the field prune_height_m, or add the plan with "
                       "--prune-height, as in --prune-height 3",
                       subject);
    }
    return check_range(treatment->prune_height_m, 0.1, 20, "prune_height_m or --prune-height", "m", subject,
                       err);
}

static bb_status read_fuel(const bb_treatment *treatment, const char *subject, bb_custom_fuels custom,
                           bb_prescription *asked, bb_error *err) {
    if (!treatment->fuel_model) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: 'fuel' needs a fuel model; fill in the field fuel_model, or add the plan with "
                       "--fuel-model, as in --fuel-model TL1",
                       subject);
    }
    const bb_fuel_model *model = bb_fuel_model_named(custom, treatment->fuel_model);
    if (!model) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s: fuel_model or --fuel-model is '%.100s', which names no one model; give a standard "
            "one, such as 8, 181 or TL1, or one that 'backburn import --fuel-models' has added",
            subject, treatment->fuel_model);
    }
    asked->fuel_model = model->number;
    asked->clear = !bb_fuel_model_burns(model);
    return BB_OK;
}

bb_status bb_plan_read_treatment(const bb_treatment *treatment, const char *origin, bb_custom_fuels custom,
                                 unsigned *actions, bb_prescription *prescription, bb_error *err) {
    g_autofree char *subject = g_strdup_printf("%s, feature %" PRId64, origin, treatment->id);
    bb_status status = bb_plan_read_actions(treatment->action, subject, actions, err);
    *prescription = bb_no_prescription();
    prescription->clear = *actions & BB_CLEAR;
    prescription->retardant = *actions & BB_LAY_RETARDANT;
    if (status == BB_OK) status = check_size_and_cost(treatment, *actions, subject, err);
    if (status == BB_OK && (*actions & BB_THIN))
        status = read_thinning(treatment, subject, prescription, err);
    if (status == BB_OK && (*actions & BB_PRUNE))
        status = read_pruning(treatment, subject, prescription, err);
    if (status == BB_OK && (*actions & BB_CHANGE_FUEL))
        status = read_fuel(treatment, subject, custom, prescription, err);
    return status;
}

const char **bb_plan_unused_fields(const bb_treatment *treatment, unsigned actions) {
    const char **fields = g_new0(const char *, 5 + BB_CREW_NUMBERS), **next = fields;
    if (treatment->fuel_model && !(actions & BB_CHANGE_FUEL)) *next++ = "fuel_model";
    if (!isnan(treatment->to_cover_pct) && !(actions & BB_THIN)) *next++ = "to_cover_pct";
    if (!isnan(treatment->to_stems_ha) && !(actions & BB_THIN)) *next++ = "to_stems_ha";
    if (!isnan(treatment->prune_height_m) && !(actions & BB_PRUNE)) *next++ = "prune_height_m";
    for (bb_crew_number n = 0; n < BB_CREW_NUMBERS; n++)
        if (!isnan(treatment->crew[n]) && !bb_crew_number_is_used(n, actions)) *next++ = bb_crew_fields[n];
    return fields;
}
