#include "db/run_inputs.h"

#include <cpl_conv.h>

#include "db/forest_tables.h"
#include "db/runs.h"

static void clear_file(void *item) {
    bb_run_file *file = item;
    g_free(file->setting);
    g_free(file->name);
    g_bytes_unref(file->content);
}

GArray *bb_run_files_new(void) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(bb_run_file));
    g_array_set_clear_func(files, clear_file);
    return files;
}

bb_status bb_db_add_run_files(bb_db *db, int64_t run_id, const GArray *files, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    bb_status status = bb_db_prepare(
        db, "INSERT INTO run_files (run_id, setting, name, byte_count, deflated) VALUES (?, ?, ?, ?, ?)",
        &insert, err);
    for (guint i = 0; i < files->len && status == BB_OK; i++) {
        const bb_run_file *file = &g_array_index(files, bb_run_file, i);
        size_t bytes = 0, deflated_bytes = 0;
        const void *content = g_bytes_get_data(file->content, &bytes);
        void *deflated = CPLZLibDeflate(content, bytes, -1, NULL, 0, &deflated_bytes);
        if (!deflated) return bb_out_of_memory(err, "the record of the fire");
        sqlite3_bind_int64(insert, 1, run_id);
        sqlite3_bind_text(insert, 2, file->setting, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 3, file->name, -1, SQLITE_STATIC);
        sqlite3_bind_int64(insert, 4, (int64_t)bytes);
        sqlite3_bind_blob64(insert, 5, deflated, deflated_bytes, VSIFree);
        status = bb_db_run_statement(db, insert, err);
    }
    return status;
}

// NULL if it is damaged.
static GBytes *content_of(sqlite3_stmt *row) {
    const int64_t wanted = sqlite3_column_int64(row, 2);
    if (wanted <= 0 || wanted > BB_MOST_RUN_FILE_BYTES) return NULL;
    g_autofree void *content = g_malloc((size_t)wanted);
    size_t bytes = 0;
    const bool is_whole = CPLZLibInflate(sqlite3_column_blob(row, 3), sqlite3_column_bytes(row, 3), content,
                                         (size_t)wanted, &bytes) &&
                          bytes == (size_t)wanted;
    return is_whole ? g_bytes_new_take(g_steal_pointer(&content), bytes) : NULL;
}

static bb_status read_files(bb_db *db, int64_t run_id, GArray *files, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(
        db, "SELECT setting, name, byte_count, deflated FROM run_files WHERE run_id = ?", &row, err);
    if (status == BB_OK) sqlite3_bind_int64(row, 1, run_id);
    while (bb_db_next_row(db, row, &status, err)) {
        const bb_run_file file = {g_strdup(bb_db_column_text(row, 0)), g_strdup(bb_db_column_text(row, 1)),
                                  content_of(row)};
        g_array_append_val(files, file);
        if (file.setting && file.name && file.content) continue;
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: a row of that run in the table 'run_files' is damaged; delete the row, and put "
                       "the file where the run's settings name it",
                       db->path);
    }
    return status;
}

bb_status bb_db_read_run_inputs(bb_db *db, int64_t run_id, bb_db_run_inputs *inputs, bb_error *err) {
    *inputs = (bb_db_run_inputs){.files = bb_run_files_new()};
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status =
        bb_db_prepare(db, "SELECT settings, state_id, burned_ha FROM runs WHERE id = ?", &row, err);
    if (status == BB_OK) sqlite3_bind_int64(row, 1, run_id);
    if (!bb_db_next_row(db, row, &status, err))
        return status != BB_OK ? status : bb_db_no_such_run(db, run_id, err);
    inputs->settings_json = g_strdup(bb_db_column_text(row, 0));
    inputs->state = sqlite3_column_int(row, 1);
    inputs->burned_ha = bb_db_column_number(row, 2);
    return read_files(db, run_id, inputs->files, err);
}

void bb_db_run_inputs_free(bb_db_run_inputs *inputs) {
    g_free(inputs->settings_json);
    if (inputs->files) g_array_unref(inputs->files);
    *inputs = (bb_db_run_inputs){0};
}
