// The `rerun` command: a recorded run's fire again, from the project alone.
#include "backburn/internal/fail.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/recorded_settings.h"
#include "src/workflow/run/state.h"

bb_rerun_def bb_default_rerun_def(void) {
    return (bb_rerun_def){0};
}

static bb_status read_inputs(const bb_rerun_def *def, bb_db_run_inputs *inputs, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    const bb_status status = bb_db_open(def->project, BB_DB_READ, &db, err);
    return status == BB_OK ? bb_db_read_run_inputs(db, def->run_id, inputs, err) : status;
}

// As "run 3, weather, august.csv", which is then what reports call it.
static bb_status unpack(const bb_run_file *file, const bb_earlier_run *earlier, GHashTable *paths,
                        bb_error *err) {
    g_autofree char *name = g_strdup_printf("run %d, %s, %s", earlier->id, file->setting, file->name);
    const char *own_name =
        g_regex_match_simple("^run \\d+, \\w+( \\d+)?, ", file->name, G_REGEX_RAW, 0) ? file->name : name;
    char *path = g_strconcat(earlier->folder, own_name, NULL);
    g_strdelimit(path + strlen(earlier->folder), "/", '_');
    g_hash_table_insert(paths, file->setting, path);
    size_t bytes = 0;
    const char *content = g_bytes_get_data(file->content, &bytes);
    g_autoptr(GError) fault = NULL;
    return g_file_set_contents(path, content, (gssize)bytes, &fault)
               ? BB_OK
               : bb_fail(err, BB_IO_ERROR, "%s; make room in %s, or set TMPDIR", fault->message,
                         g_get_tmp_dir());
}

// NOLINTNEXTLINE(misc-no-recursion): a report is a few levels deep
static void drop_words(json_t *value, const char *words) {
    if (json_is_string(value)) {
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        if (g_string_replace(text, words, "", 0)) json_string_set(value, text->str);
    }
    for (size_t i = 0; i < json_array_size(value); i++) drop_words(json_array_get(value, i), words);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        drop_words(json_object_iter_value(at), words);
}

void bb_run_report_earlier(bb_run_state *run) {
    const bb_earlier_run *earlier = run->earlier;
    drop_words(run->report, earlier->folder);
    json_object_set_new(run->report, "rerun_of",
                        json_pack("{si so so}", "run_id", earlier->id, "plan",
                                  bb_json_text(earlier->plan ? earlier->plan : BB_BASELINE), "burned_ha",
                                  bb_json_number(earlier->burned_ha, 4)));
    if (g_strcmp0(earlier->plan, run->def->plan) != 0 ||
        fabs(bb_number_in(run->report, "burned_ha") - earlier->burned_ha) < 1e-5)
        return;
    bb_run_caveat(run,
                  "Run %d burned %.10g ha with the same settings: the project, the plan, a file that it did "
                  "not keep or backburn itself has changed since.",
                  earlier->id, earlier->burned_ha);
}

static bb_status burn_again(const bb_rerun_def *asked, const bb_db_run_inputs *inputs, const char *folder,
                            char **report, bb_error *err) {
    bb_earlier_run earlier = {.id = asked->run_id, .burned_ha = inputs->burned_ha, .folder = folder};
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    bb_status status = BB_OK;
    for (guint i = 0; status == BB_OK && i < inputs->files->len; i++)
        status = unpack(&g_array_index(inputs->files, bb_run_file, i), &earlier, paths, err);
    if (status != BB_OK) return status;

    bb_run_def def = bb_default_run_def();
    json_auto_t *settings = json_loads(inputs->settings_json ? inputs->settings_json : "", 0, NULL);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    const char *fault = bb_run_def_from_settings(settings, paths, owned, &def);
    if (fault) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: the `settings` of run %d have no usable '%s'; give the fire to 'backburn run'",
                       asked->project, asked->run_id, fault);
    }
    earlier.plan = def.plan;
    if (asked->plan) def.plan = g_str_equal(asked->plan, BB_BASELINE) ? NULL : asked->plan;
    if (def.fire.forest.year >= 0) def.fire.forest.state = inputs->state;  // the year may have a newer one
    def.project = asked->project;
    def.out = asked->out;
    def.no_record = asked->no_record;
    def.perimeters = asked->perimeters;
    def.fields_every_s = asked->fields_every_s;
    def.fire.backend = asked->backend;
    def.fire.threads = asked->threads;
    def.progress = asked->progress;
    return bb_run_after(&def, &earlier, report, err);
}

bb_status bb_rerun(const bb_rerun_def *def, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    if (!def->project || def->run_id < 1)
        return bb_fail(err, BB_BAD_USAGE, "give the project, and as --run ID one that 'backburn info' lists");
    bb_gis_init();
    g_auto(bb_db_run_inputs) inputs = {0};
    bb_status status = read_inputs(def, &inputs, err);
    if (status != BB_OK) return status;

    g_autofree char *made = g_dir_make_tmp("backburn-rerun-XXXXXX", NULL);
    if (!made) return bb_fail(err, BB_IO_ERROR, "cannot make a folder in %s; set TMPDIR", g_get_tmp_dir());
    g_autofree char *folder = g_strconcat(made, "/", NULL);
    status = burn_again(def, &inputs, folder, report, err);
    VSIRmdirRecursive(made);
    if (status == BB_OK || !err) return status;
    g_autoptr(GString) message = g_string_new(err->message);
    g_string_replace(message, folder, "", 0);  // which is gone
    return bb_fail(err, status, "%s", message->str);
}
