#include "src/workflow/scene/fire_settings.h"

#include <glib.h>
#include <math.h>

#include "backburn/internal/fail.h"
#include "gpu/landscape/wildfire.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/settings.h"

#define MAX_SEED (UINT64_C(1) << 53)
#define USUAL_WINDOW_M 2000.0
#define GAS_WINDOW_M 200.0  // its cells of air are so small

bb_fire_def bb_default_fire_def(void) {
    return (bb_fire_def){.duration_s = NAN,
                         .weather = bb_default_weather_def(),
                         .forest = {.year = -1},
                         .embers_per_tonne = BB_USUAL_EMBERS_PER_TONNE,
                         .crown_method = BB_CROWN_UNSTATED,
                         .seed = 1};
}

const char *bb_fire_model_name(bb_fire_model model) {
    return (const char *[]){"front", "coupled", "cells"}[model];
}

const char *bb_crown_method_name(bb_crown_method method) {
    static const char *const names[] = {"scott-reinhardt", "finney", "cruz"};
    return names[method];
}

bb_crown_method bb_crown_method_of(const bb_fire_def *def) {
    if (def->crown_method != BB_CROWN_UNSTATED) return def->crown_method;
    return def->focus ? BB_CROWN_CRUZ : BB_CROWN_SCOTT_REINHARDT;
}

double bb_window_side_m(const bb_fire_def *def) {
    if (def->window_m != 0) return def->window_m;
    return def->heating == BB_HEATING_GAS ? GAS_WINDOW_M : USUAL_WINDOW_M;
}

static bb_status check_ranges(const bb_fire_def *def, bb_error *err) {
    const struct {
        const char *name;
        double value, low, high;
        const char *unit;
    } ranges[] = {
        {"--duration", def->duration_s, 1, 30 * 86400, " s (30 days)"},
        {"--embers-per-tonne", def->embers_per_tonne, 0, 100, ""},
        {"--vorticity-confinement", def->vorticity_confinement, 0, 1, ""},
        {"--modules-per-tree", def->modules_per_tree ? def->modules_per_tree : 1, 1, 100, ""},
        {"--threads", def->threads ? def->threads : 1, 1, 1024, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if ((float)ranges[i].value >= ranges[i].low && (float)ranges[i].value <= ranges[i].high) continue;
        return bb_fail(err, BB_BAD_INPUT, "%s is %.7g; give a value from %.7g to %.7g%s", ranges[i].name,
                       ranges[i].value, ranges[i].low, ranges[i].high, ranges[i].unit);
    }
    if (def->seed > MAX_SEED) return bb_fail(err, BB_BAD_INPUT, "--seed is too large; give at most 2^53");
    return BB_OK;
}

// The settings that only some fires use.
typedef enum { OF_FRONT, OF_BARRIERS, OF_WINDOW, OF_COUPLED, GROUPS } settings_group;

static bool uses(const bb_fire_def *def, settings_group group) {
    if (group == OF_COUPLED) return bb_fire_burns_trees(def);
    if (group == OF_BARRIERS) return def->model != BB_MODEL_COUPLED;
    return def->model == (group == OF_FRONT ? BB_MODEL_FRONT : BB_MODEL_COUPLED);
}

static json_t *real_or_null(double value) {
    return value != 0 ? json_real(value) : json_null();
}

// A null leaves the choice to the model.
static json_t *settings_of(const bb_fire_def *def, settings_group group) {
    if (group == OF_FRONT) {
        return json_pack("{ss sb sb}", "crown_method", bb_crown_method_name(bb_crown_method_of(def)),
                         "no_crown", def->no_crown, "no_wind_limit", def->no_wind_limit);
    }
    if (group == OF_BARRIERS) return json_pack("{sb}", "no_breach", def->no_breach);
    if (group == OF_WINDOW) {
        return json_pack("{so so}", "window_m", real_or_null(def->window_file ? 0 : bb_window_side_m(def)),
                         "window_file", bb_json_text(def->window_file));
    }
    return json_pack("{so so so so ss sf}", "air_cell_m", real_or_null(def->air_cell_m), "air_top_m",
                     real_or_null(def->air_top_m), "modules_per_tree",
                     def->modules_per_tree ? json_integer(def->modules_per_tree) : json_null(), "sounding",
                     bb_json_text(def->sounding), "heating", def->heating == BB_HEATING_GAS ? "gas" : "rays",
                     "vorticity_confinement", def->vorticity_confinement);
}

// Some defaults follow from another setting.
static json_t *defaults_of(const bb_fire_def *def, settings_group group) {
    bb_fire_def untouched = bb_default_fire_def();
    untouched.focus = def->focus;
    if (group == OF_WINDOW) untouched.heating = def->heating;
    return settings_of(&untouched, group);
}

static void warn_of_unused(const bb_fire_def *def, settings_group group, json_t *report) {
    json_auto_t *chosen = settings_of(def, group);
    json_auto_t *usual = defaults_of(def, group);
    json_t *value;
    const char *key;
    json_object_foreach(chosen, key, value) {
        if (json_is_null(value) || json_equal(value, json_object_get(usual, key))) continue;
        g_autofree char *flag = g_strdup(key);
        if (g_str_has_suffix(key, "_m") || g_str_has_suffix(key, "_file")) *strrchr(flag, '_') = '\0';
        bb_report_warn(report, "--%s had no effect: it is for --model %s.", g_strdelimit(flag, "_", '-'),
                       bb_fire_model_name(group <= OF_BARRIERS ? BB_MODEL_FRONT : BB_MODEL_COUPLED));
    }
}

bb_status bb_fire_check_settings(const bb_fire_def *def, json_t *report, bb_error *err) {
    if ((unsigned)def->model > BB_MODEL_CELLS || (unsigned)def->backend > BB_RUN_ON_CUDA ||
        (unsigned)def->heating > BB_HEATING_GAS || (unsigned)bb_crown_method_of(def) > BB_CROWN_CRUZ)
        return bb_fail(err, BB_BAD_USAGE, "there is no such model, back end, heating or crown method");
    if (isnan(def->duration_s))
        return bb_fail(err, BB_BAD_USAGE, "give how long it burns, such as --duration 4h");
    if (def->focus && def->model == BB_MODEL_COUPLED) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--focus puts the model `coupled` inside `front`; leave out --model coupled, or give "
                       "the polygon as --window");
    }
    if (def->focus && def->model == BB_MODEL_CELLS)
        return bb_fail(err, BB_BAD_USAGE,
                       "--focus puts the model `coupled` inside `front`; leave out --model cells");
    if (def->model == BB_MODEL_CELLS && def->backend == BB_RUN_ON_CUDA)
        return bb_fail(err, BB_BAD_USAGE, "the model `cells` runs on the CPU; leave out --backend cuda");
    bb_status status = bb_weather_check_settings(&def->weather, err);
    if (status == BB_OK) status = check_ranges(def, err);
    for (settings_group group = 0; status == BB_OK && group < GROUPS; group++)
        if (!uses(def, group)) warn_of_unused(def, group, report);
    return status;
}

static json_t *common_settings(const bb_fire_def *def) {
    static const char *const backends[] = {"auto", "cpu", "cuda"};
    return json_pack("{ss so sb sf sI ss so}", "model", bb_fire_model_name(def->model), "source_crs",
                     bb_json_text(def->source_crs), "no_spotting", def->no_spotting, "embers_per_tonne",
                     def->embers_per_tonne, "seed", (json_int_t)def->seed, "backend", backends[def->backend],
                     "threads", def->threads ? json_integer(def->threads) : json_null());
}

static json_t *forest_settings(bb_forest_time when) {
    return json_pack("{so so si}", "year", when.year >= 0 ? json_integer(when.year) : json_null(), "state",
                     when.state ? json_integer(when.state) : json_null(), "plan_year", when.plan_year);
}

void bb_fire_report_settings(const bb_fire_def *def, json_t *report) {
    const bb_fire_def untouched = bb_default_fire_def();
    json_object_set_new(json_object_get(report, "settings"), "duration_s", json_real(def->duration_s));
    bb_report_settings(report, common_settings(def), common_settings(&untouched));
    bb_report_settings(report, forest_settings(def->forest), forest_settings(untouched.forest));
    for (settings_group group = 0; group < GROUPS; group++)
        if (uses(def, group)) bb_report_settings(report, settings_of(def, group), defaults_of(def, group));
    bb_weather_report_settings(&def->weather, report);
}

bb_backend_kind bb_fire_backend(const bb_fire_def *def) {
    if (def->backend != BB_RUN_ON_CUDA)
        return def->backend == BB_RUN_ON_CPU ? BB_BACKEND_CPU : BB_BACKEND_AUTO;
    return g_getenv("BACKBURN_CHECK_CUDA") ? BB_BACKEND_CHECKING : BB_BACKEND_CUDA;
}
