// The files that go into a run's record.
#include "gis/layer_copy.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

// Takes over `content`, which is NULL if there is no copy.
static void keep(bb_run_state *run, const char *setting, const char *path, const char *name,
                 GBytes *content) {
    if (content && g_bytes_get_size(content) > 0 && g_bytes_get_size(content) <= BB_MOST_RUN_FILE_BYTES) {
        g_array_append_vals(run->files, &(bb_run_file){g_strdup(setting), g_strdup(name), content}, 1);
        return;
    }
    g_bytes_unref(content);
    bb_report_warn(run->report, "The record has no copy of %s, so 'backburn rerun' will need it.", path);
}

// Its name stays, as its extension tells its format. A pipe cannot be read twice.
static void keep_text(bb_run_state *run, const char *setting, const char *path) {
    if (!path) return;
    g_autofree char *name = g_path_get_basename(path);
    char *text = NULL;
    size_t bytes = 0;
    const bool is_read =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, &bytes, NULL);
    keep(run, setting, path, name, is_read ? g_bytes_new_take(text, bytes) : NULL);
}

static void keep_layer(bb_run_state *run, const char *setting, const char *source) {
    if (source) keep(run, setting, source, "places.gpkg", bb_layer_copy(source));
}

static void keep_places(bb_run_state *run, const char *key, const bb_ignition *places, int count) {
    for (int i = 0; i < count; i++) {
        g_autofree char *setting = g_strdup_printf("%s %d", key, i + 1);
        keep_layer(run, setting, places[i].file);
    }
}

void bb_run_keep_files(bb_run_state *run) {
    const bb_run_def *def = run->def;
    run->files = bb_run_files_new();
    keep_places(run, "ignite", def->ignitions, def->ignition_count);
    keep_places(run, "water_drop", def->water_drops, def->water_drop_count);
    keep_places(run, "retardant_drop", def->retardant_drops, def->retardant_drop_count);
    keep_layer(run, "focus", def->fire.focus);
    if (def->fire.model == BB_MODEL_COUPLED) keep_layer(run, "window_file", def->fire.window_file);
    if (bb_fire_burns_trees(&def->fire)) keep_text(run, "sounding", def->fire.sounding);
    keep_text(run, "weather", bb_weather_source_record_file(run->weather.source));
    keep_text(run, "wind_file", bb_weather_source_wind_file(run->weather.source));
    keep_text(run, "moisture_file", def->fire.weather.moisture_file);
}
