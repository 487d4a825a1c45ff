#include "src/workflow/plan/file.h"

#include <inttypes.h>
#include <math.h>

#include "gis/geometry.h"
#include "gis/table.h"
#include "gis/vector.h"
#include "src/workflow/common/report.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/plan/works.h"

// NAN if the field is blank. `unit` may follow the number.
static bb_status read_number(const char *source, const bb_feature *feature, const char *field,
                             const char *unit, double *number, bb_error *err) {
    const char *text = bb_feature_field(feature, field);
    *number = NAN;
    if (!text) return BB_OK;
    g_autofree char *digits =
        g_strchomp(g_strndup(text, strlen(text) - (g_str_has_suffix(text, unit) ? strlen(unit) : 0)));
    const bool is_ambiguous = bb_cell_may_be_thousands(digits, feature->decimal_mark);
    if (!is_ambiguous && bb_table_number(digits, number)) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s, feature %" PRId64 ": %s is '%.100s', %s; write a plain number, such as 1500 or 12.5",
                   source, feature->id, field, text,
                   is_ambiguous ? "whose mark may stand for thousands or decimals" : "which is no number");
}

// The flags that filled in a field.
typedef struct {
    bool action, fuel_model, width, to_cover, to_stems, prune_height, cost, crew[BB_CREW_NUMBERS];
} used_flags;

static void fill_in(double *value, bool is_needed, double flag, bool *used) {
    if (!is_needed || !isnan(*value)) return;
    *value = flag;
    *used = true;
}

static double crew_flag_value(const bb_plan_def *def, bb_crew_number number) {
    return (double[]){def->start_min, def->duration_min, def->rate_m_h, def->holds_flame_m,
                      def->litres_m2, def->flow_l_min,   def->depth_m}[number];
}

// The defaults are stored too, so that they can be seen and changed in QGIS.
static bb_status read_crew(const bb_plan_def *def, const bb_feature *feature, unsigned actions,
                           bb_treatment *added, used_flags *used, bb_error *err) {
    static const char *const units[BB_CREW_NUMBERS] = {"min", "min", "m/h", "m", "", "l/min", "m"};
    for (bb_crew_number n = 0; n < BB_CREW_NUMBERS; n++) {
        const bb_status status =
            read_number(def->source, feature, bb_crew_fields[n], units[n], &added->crew[n], err);
        if (status != BB_OK) return status;
        fill_in(&added->crew[n], bb_crew_number_is_used(n, actions), crew_flag_value(def, n), &used->crew[n]);
        if (isnan(added->crew[n])) added->crew[n] = bb_usual_crew_number(n, actions);
    }
    return BB_OK;
}

static bb_status add_treatment(const bb_plan_def *def, const bb_feature *feature, GArray *treatments,
                               used_flags *used, bb_error *err) {
    const char *source = def->source, *action = bb_feature_field(feature, "action");
    g_auto(OGRGeometryH) lines = bb_geometry_parts(feature->geometry, BB_LINES);
    g_autofree char *subject = g_strdup_printf("%s, feature %" PRId64, source, feature->id);
    bb_treatment added = {.id = feature->id, .width_m = NAN};
    unsigned actions;
    bb_status status = bb_plan_read_actions(action ? action : def->action, subject, &actions, err);
    if (status == BB_OK) status = read_number(source, feature, "cost_per_ha", "", &added.cost_per_ha, err);
    if (status == BB_OK) status = read_number(source, feature, "to_cover_pct", "%", &added.to_cover_pct, err);
    if (status == BB_OK) status = read_number(source, feature, "to_stems_ha", "", &added.to_stems_ha, err);
    if (status == BB_OK)
        status = read_number(source, feature, "prune_height_m", "m", &added.prune_height_m, err);
    if (status == BB_OK) status = read_crew(def, feature, actions, &added, used, err);
    const bool has_width = status == BB_OK && (actions & ~BB_GUARD_ACTIONS) &&
                           (!OGR_G_IsEmpty(lines) || (actions & BB_DIG_ACTIONS) ||
                            OGR_G_GetDimension(feature->geometry) == BB_POINTS);
    if (has_width) {
        status = read_number(source, feature, "width_m", "m", &added.width_m, err);
    }
    if (status != BB_OK) return status;

    fill_in(&added.width_m, has_width, def->width_m, &used->width);
    if (has_width && isnan(added.width_m)) added.width_m = bb_usual_width_m(actions);
    fill_in(&added.to_cover_pct, actions & BB_THIN, def->to_cover_pct, &used->to_cover);
    fill_in(&added.to_stems_ha, actions & BB_THIN, def->to_stems_ha, &used->to_stems);
    fill_in(&added.prune_height_m, actions & BB_PRUNE, def->prune_height_m, &used->prune_height);
    fill_in(&added.cost_per_ha, true, def->cost_per_ha, &used->cost);
    const char *fuel_model = bb_feature_field(feature, "fuel_model");
    const bool lacks_fuel = !fuel_model && (actions & BB_CHANGE_FUEL);
    used->fuel_model |= lacks_fuel;
    used->action |= !action;
    added.fuel_model = g_strdup(lacks_fuel ? def->fuel_model : fuel_model);
    added.action = bb_plan_actions_text(actions);
    added.geometry = OGR_G_Clone(feature->geometry);
    g_array_append_val(treatments, added);
    return BB_OK;
}

static void warn_of_unused_flags(const bb_plan_def *def, used_flags used, json_t *report) {
    const struct {
        bool is_unused;
        const char *flag, *lacking;
    } flags[] = {{def->action && !used.action, "action", "feature without an action"},
                 {!isnan(def->width_m) && !used.width, "width", "line without a width_m"},
                 {def->fuel_model && !used.fuel_model, "fuel-model",
                  "feature with the action 'fuel' and no fuel_model"},
                 {!isnan(def->to_cover_pct) && !used.to_cover, "to-cover",
                  "feature with the action 'thin' and no to_cover_pct"},
                 {!isnan(def->to_stems_ha) && !used.to_stems, "to-stems",
                  "feature with the action 'thin' and no to_stems_ha"},
                 {!isnan(def->prune_height_m) && !used.prune_height, "prune-height",
                  "feature with the action 'prune' and no prune_height_m"},
                 {!isnan(def->cost_per_ha) && !used.cost, "cost-per-ha", "feature without a cost_per_ha"}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        if (!flags[i].is_unused) continue;
        bb_report_warn(report, "--%s was not used: %s has no %s of its own", flags[i].flag, def->source,
                       flags[i].lacking);
    }
    for (bb_crew_number n = 0; n < BB_CREW_NUMBERS; n++) {
        if (isnan(crew_flag_value(def, n)) || used.crew[n]) continue;
        bb_report_warn(report, "--%s was not used: %s has no feature whose action needs a %s that it lacks",
                       bb_crew_flag(n), def->source, bb_crew_fields[n]);
    }
}

// Fields that their author probably expects to count.
static void warn_of_unread_fields(const char *source, const bb_features *features, json_t *report) {
    static const struct {
        const char *field, *unless, *reason;
    } unread[] = {
        {"width", "width_m", "if it is a line's width in metres, rename it width_m"},
        {"cost", "cost_per_ha", "if it is the cost of a hectare, rename it cost_per_ha"},
        {"start", "start_min",
         "if it is when crews start, in minutes from the fire's start, rename it start_min"},
        {"start_time", "start_min", "give when crews start as start_min, in minutes from the fire's start"},
        {"stay", "duration_min", "if it is how long crews stay, in minutes, rename it duration_min"},
        {"duration", "duration_min", "if it is how long crews stay, in minutes, rename it duration_min"},
        {"rate", "rate_m_h", "if it is the metres of line made in an hour, rename it rate_m_h"},
        {"holds_flame", "holds_flame_m",
         "if it is the longest flames that crews face, in metres, rename it holds_flame_m"},
        {"coverage", "litres_m2", "if it is a drop's litres on a square metre, rename it litres_m2"},
        {"flow", "flow_l_min", "if it is a nozzle's litres a minute, rename it flow_l_min"},
        {"depth", "depth_m", "if it is how far a jet reaches behind a facade, in metres, rename it depth_m"},
        {"prune_height", "prune_height_m",
         "if it is the height to prune to, in metres, rename it prune_height_m"},
        {"to_cover", "to_cover_pct", "if it is the cover to leave, in percent, rename it to_cover_pct"},
        {"to_stems", "to_stems_ha", "if it is the trees to leave on a hectare, rename it to_stems_ha"}};
    for (size_t i = 0; i < G_N_ELEMENTS(unread); i++) {
        bool is_used = false;
        for (const bb_feature *item = features->items; item < features->items + features->count; item++) {
            is_used |= bb_feature_field(item, unread[i].field) && !bb_feature_field(item, unread[i].unless);
        }
        if (!is_used) continue;
        bb_report_warn(report, "%s: the field '%s' is not read; %s", source, unread[i].field,
                       unread[i].reason);
    }
}

// A Shapefile cuts prune_height_m and prune_height_ft alike.
static void warn_of_lost_units(const char *source, const bb_features *features, json_t *report) {
    static const char *const cut_names[] = {"prune_heig", "holds_flam"};
    for (size_t i = 0; i < G_N_ELEMENTS(cut_names); i++) {
        bool is_used = false;
        for (size_t n = 0; n < features->count; n++)
            is_used |= bb_feature_field(&features->items[n], cut_names[i]) != NULL;
        if (!is_used) continue;
        bb_report_warn(report,
                       "%s: the name of the field '%s' is cut before its unit, and it was read as metres; if "
                       "it is in feet, convert it",
                       source, cut_names[i]);
    }
}

static void warn_of_several_plans(const bb_plan_def *def, const bb_features *features, json_t *report) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < features->count; i++) {
        const char *name = bb_feature_field(&features->items[i], "plan");
        if (name) g_hash_table_add(names, (char *)name);
    }
    if (g_hash_table_size(names) < 2) return;
    bb_report_warn(report, "%s: the field 'plan' names %u plans, but all the features went into '%s'",
                   def->source, g_hash_table_size(names), def->name);
}

static void warn_of_count(json_t *report, const char *source, const char *what, size_t count) {
    if (count) bb_report_warn(report, "%s: %s: %zu", source, what, count);
}

bb_status bb_plan_file_read(const bb_plan_def *def, const char *crs_wkt, GArray *treatments, json_t *report,
                            bb_error *err) {
    g_auto(bb_features) features = {0};
    used_flags used = {0};
    bb_status status = bb_features_read(def->source, def->source_crs, crs_wkt, &features, err);
    for (size_t i = 0; i < features.count && status == BB_OK; i++) {
        const char *action = bb_feature_field(&features.items[i], "action");
        if (OGR_G_GetDimension(features.items[i].geometry) == BB_POINTS &&
            !bb_plan_action_takes_points(action ? action : def->action))
            continue;
        status = add_treatment(def, &features.items[i], treatments, &used, err);
    }
    if (status != BB_OK) return status;
    if (treatments->len == 0) {
        return bb_fail(err, BB_BAD_INPUT, "%s holds only points; draw the plan as lines or polygons",
                       def->source);
    }
    warn_of_unused_flags(def, used, report);
    if (def->source_crs && features.has_own_crs) {
        bb_report_warn(report, "--source-crs was not used: %s states its own CRS", def->source);
    }
    warn_of_count(report, def->source, "points left out", features.count - treatments->len);
    warn_of_count(report, def->source, "features left out for lack of a geometry", features.without_geometry);
    warn_of_count(report, def->source, "invalid polygons repaired", features.repaired);
    warn_of_unread_fields(def->source, &features, report);
    warn_of_lost_units(def->source, &features, report);
    warn_of_several_plans(def, &features, report);
    return BB_OK;
}

bb_status bb_plan_add_geometry(const bb_plan_def *def, OGRGeometryH geometry, GArray *treatments,
                               json_t *report, bb_error *err) {
    g_autoptr(GHashTable) no_fields = g_hash_table_new(g_str_hash, g_str_equal);
    used_flags used = {0};
    const bb_status status = add_treatment(
        def, &(bb_feature){treatments->len + 1, geometry, .fields = no_fields}, treatments, &used, err);
    if (status == BB_OK && report) warn_of_unused_flags(def, used, report);
    return status;
}
