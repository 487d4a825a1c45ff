// The settings that only a single run has.
#include "gis/perimeter_copies.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

bb_run_def bb_default_run_def(void) {
    return (bb_run_def){.fire = bb_default_fire_def(), .drop_width_m = 30, .drop_coverage_l_m2 = 1.6};
}

static bool has_file(const bb_ignition *places, int count) {
    for (int i = 0; i < count; i++)
        if (places[i].file) return true;
    return false;
}

static bb_status check_source_crs(const bb_run_def *def, bb_error *err) {
    const bool reads_file = def->fire.window_file || def->fire.focus || def->fire.weather.wind_grids[0] ||
                            has_file(def->ignitions, def->ignition_count) ||
                            has_file(def->water_drops, def->water_drop_count) ||
                            has_file(def->retardant_drops, def->retardant_drop_count);
    if (reads_file || !def->fire.source_crs) return BB_OK;
    return bb_fail(
        err, BB_BAD_USAGE,
        "--source-crs is for a file given to --ignite, --window, --focus or a drop; LON,LAT is always in "
        "degrees of WGS 84, so leave it out");
}

static bb_status check_drops(const bb_run_def *def, json_t *report, bb_error *err) {
    const bb_run_def untouched = bb_default_run_def();
    if (def->water_drop_count + def->retardant_drop_count == 0) {
        if (def->drop_width_m != untouched.drop_width_m ||
            def->drop_coverage_l_m2 != untouched.drop_coverage_l_m2)
            bb_report_warn(report, "--drop-width and --drop-coverage had no effect: there is no --water-drop "
                                   "or --retardant-drop.");
        return BB_OK;
    }
    const bb_status status = bb_drop_check("--drop-width", BB_DROP_WIDTH, def->drop_width_m, err);
    return status == BB_OK ? bb_drop_check("--drop-coverage", BB_DROP_COVERAGE, def->drop_coverage_l_m2, err)
                           : status;
}

static bb_status check_fields(const bb_run_def *def, json_t *report, bb_error *err) {
    if (def->fields_every_s == 0) return BB_OK;
    if (!bb_fire_burns_trees(&def->fire)) {
        bb_report_warn(report, "--fields had no effect: it is for --model coupled.");
    } else if (!(def->fields_every_s >= 1) || def->fields_every_s > def->fire.duration_s) {
        return bb_fail(err, BB_BAD_INPUT, "--fields is %g s; give a time from 1 s to the --duration",
                       def->fields_every_s);
    }
    return BB_OK;
}

bb_status bb_run_check_settings(const bb_run_def *def, json_t *report, bb_error *err) {
    const struct {
        bool given;
        const char *what;
    } required[] = {
        {def->project != NULL, "the project"},
        {def->ignition_count > 0, "where the fire starts, as --ignite LON,LAT or --ignite FILE"},
        {def->out && *def->out, "a folder for the results, as --out FOLDER"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
        if (!required[i].given) return bb_fail(err, BB_BAD_USAGE, "give %s", required[i].what);
    const bb_status status = bb_perimeter_formats_check(def->perimeters, err);
    return status == BB_OK ? bb_run_check_fire(def, report, err) : status;
}

bb_status bb_run_check_fire(const bb_run_def *def, json_t *report, bb_error *err) {
    if (def->fire.model == BB_MODEL_FRONT && !def->fire.focus && def->fire.backend == BB_RUN_ON_CUDA) {
        return bb_fail(err, BB_BAD_USAGE,
                       "one fire of the model `front` runs on the CPU; leave out --backend cuda, which is "
                       "for 'backburn compare'");
    }
    bb_status status = check_source_crs(def, err);
    if (status == BB_OK) status = check_drops(def, report, err);
    if (status == BB_OK) status = check_fields(def, report, err);
    return status == BB_OK ? bb_fire_check_settings(&def->fire, report, err) : status;
}

static json_t *place_setting(const bb_ignition *place) {
    json_t *setting = place->file ? json_pack("{so}", "file", bb_json_text(place->file))
                                  : json_pack("{sf sf}", "lon", place->lon_deg, "lat", place->lat_deg);
    json_object_set_new(setting, "after_s", json_real(place->after_s));
    return setting;
}

static json_t *places_setting(const bb_ignition *places, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) json_array_append_new(list, place_setting(&places[i]));
    return list;
}

static json_t *optional_settings(const bb_run_def *def) {
    return json_pack("{so so sb so}", "plan", bb_json_text(def->plan), "focus", bb_json_text(def->fire.focus),
                     "no_record", def->no_record, "perimeters", bb_json_text(def->perimeters));
}

static json_t *fields_setting(const bb_run_def *def) {
    return json_pack("{so}", "fields_every_s",
                     def->fields_every_s != 0 ? json_real(def->fields_every_s) : json_null());
}

static json_t *drop_settings(const bb_run_def *def) {
    return json_pack("{so so sf sf}", "water_drop", places_setting(def->water_drops, def->water_drop_count),
                     "retardant_drop", places_setting(def->retardant_drops, def->retardant_drop_count),
                     "drop_width_m", def->drop_width_m, "drop_coverage_l_m2", def->drop_coverage_l_m2);
}

void bb_run_report_settings(bb_run_state *run) {
    const bb_run_def *def = run->def, untouched = bb_default_run_def();
    json_object_set_new(run->report, "settings",
                        json_pack("{so so so}", "project", bb_json_text(def->project), "out",
                                  bb_json_text(def->out), "ignite",
                                  places_setting(def->ignitions, def->ignition_count)));
    json_object_set_new(run->report, "defaults", json_array());
    bb_report_settings(run->report, optional_settings(def), optional_settings(&untouched));
    bb_fire_report_settings(&def->fire, run->report);
    bb_report_settings(run->report, drop_settings(def), drop_settings(&untouched));
    if (bb_fire_burns_trees(&def->fire))
        bb_report_settings(run->report, fields_setting(def), fields_setting(&untouched));
}
