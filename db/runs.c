#include "db/runs.h"

#include <cpl_conv.h>

#include "db/forest_tables.h"
#include "db/geometry_blob.h"

static bb_status write_run(bb_db *db, const bb_db_run *run, bb_error *err) {
    int64_t trees_reached = 0;
    for (size_t i = 0; i < run->tree_count; i++) trees_reached += isfinite(run->fates[i].reached_s) != 0;
    g_autoptr(sqlite3_stmt) insert = NULL;
    const bb_status status = bb_db_prepare_in_state(
        db,
        "INSERT INTO runs (recorded_at, model, [plan], burned_ha, simulated_s, trees_reached, "
        "settings, summary, state_id) VALUES (" BB_SQL_NOW ", ?, ?, ?, ?, ?, ?, ?, :state)",
        &insert, err);
    if (status != BB_OK) return status;
    sqlite3_bind_text(insert, 1, run->model, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 2, run->plan, -1, SQLITE_STATIC);
    sqlite3_bind_double(insert, 3, run->burned_ha);
    sqlite3_bind_double(insert, 4, run->simulated_s);
    sqlite3_bind_int64(insert, 5, trees_reached);
    sqlite3_bind_text(insert, 6, run->settings_json, -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, 7, run->summary_json, -1, SQLITE_STATIC);
    return bb_db_run_statement(db, insert, err);
}

static bb_status write_perimeters(bb_db *db, const bb_db_run *run, int64_t run_id, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    bb_status status = bb_db_prepare(db,
                                     "INSERT INTO perimeters (geom, run_id, minutes, area_ha, start_time, "
                                     "end_time) VALUES (?, ?, ?, ?, ?, ?)",
                                     &insert, err);
    for (size_t i = 0; i < run->perimeter_count && status == BB_OK; i++) {
        const bb_db_perimeter *perimeter = &run->perimeters[i];
        bb_db_bind_geometry(db, insert, 1, perimeter->geometry);
        sqlite3_bind_int64(insert, 2, run_id);
        sqlite3_bind_double(insert, 3, perimeter->minutes);
        sqlite3_bind_double(insert, 4, perimeter->area_ha);
        sqlite3_bind_text(insert, 5, perimeter->start_time, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 6, perimeter->end_time, -1, SQLITE_STATIC);
        status = bb_db_run_statement(db, insert, err);
    }
    return status;
}

static bb_status write_fates(bb_db *db, const bb_db_run *run, int64_t run_id, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    // Selecting from `trees` leaves out one that a user deleted while the fire was running.
    g_autofree char *query = g_strconcat("INSERT INTO tree_fates (run_id, tree_id, reached_s, "
                                         "crown_burned_pct, wood_burned_kg, scorch_pct, death_pct) "
                                         "SELECT ?1, id, ?3, ?4, ?5, ?6, ?7 FROM trees WHERE ",
                                         BB_SQL_IS_TREE(db->state, "?2"), NULL);
    bb_status status = bb_db_prepare_in_state(db, query, &insert, err);
    for (size_t i = 0; i < run->tree_count && status == BB_OK; i++) {
        const bb_tree_fate fate = run->fates[i];
        if (!isfinite(fate.reached_s)) continue;
        sqlite3_bind_int64(insert, 1, run_id);
        sqlite3_bind_int64(insert, 2, run->trees[i].id);
        sqlite3_bind_double(insert, 3, fate.reached_s);
        sqlite3_bind_double(insert, 4, 100.0 * fate.crown_burned_frac);
        sqlite3_bind_double(insert, 5, fate.wood_burned_kg);
        sqlite3_bind_double(insert, 6, 100.0 * fate.scorched_frac);
        sqlite3_bind_double(insert, 7, 100.0 * fate.death_chance);
        status = bb_db_run_statement(db, insert, err);
    }
    return status;
}

static bb_status write_scar(bb_db *db, const bb_db_scar *scar, int64_t run_id, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    const bb_status status =
        bb_db_prepare(db, "INSERT INTO run_scars VALUES (?, ?, ?, ?, ?, ?)", &insert, err);
    if (status != BB_OK) return status;
    size_t size = 0;
    void *packed =
        CPLZLibDeflate(scar->cells, (size_t)scar->nx * scar->ny * sizeof *scar->cells, -1, NULL, 0, &size);
    if (!packed) return bb_out_of_memory(err, "the record of the fire");
    bb_db_bind_numbers(insert, 1, (double[]){(double)run_id, scar->column, scar->row, scar->nx, scar->ny}, 5);
    sqlite3_bind_blob64(insert, 6, packed, size, VSIFree);
    return bb_db_run_statement(db, insert, err);
}

static bb_status read_scar(bb_db *db, sqlite3_stmt *row, bb_db_scar *scar, bb_error *err) {
    *scar = (bb_db_scar){sqlite3_column_int(row, 3), sqlite3_column_int(row, 4), sqlite3_column_int(row, 5),
                         sqlite3_column_int(row, 6), NULL};
    if (sqlite3_column_type(row, 7) == SQLITE_NULL) return BB_OK;
    const bool is_on_map = scar->column >= 0 && scar->row >= 0 && scar->nx > 0 && scar->ny > 0 &&
                           scar->nx <= db->grid.nx - scar->column && scar->ny <= db->grid.ny - scar->row;
    size_t size = 0;
    const size_t wanted = (size_t)scar->nx * scar->ny * sizeof *scar->cells;
    if (is_on_map) scar->cells = g_malloc(wanted);
    if (is_on_map &&
        CPLZLibInflate(sqlite3_column_blob(row, 7), sqlite3_column_bytes(row, 7), scar->cells, wanted,
                       &size) &&
        size == wanted)
        return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: that run's row in the table 'run_scars' is damaged; run the fire again", db->path);
}

bb_status bb_db_no_such_run(const bb_db *db, int64_t id, bb_error *err) {
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no run %" G_GINT64_FORMAT "; 'backburn info' lists those that are recorded",
                   db->path, id);
}

bb_status bb_db_read_run(bb_db *db, int64_t id, bb_db_past_run *run, bb_error *err) {
    *run = (bb_db_past_run){.deaths = g_array_new(FALSE, FALSE, sizeof(bb_db_death))};
    g_autoptr(sqlite3_stmt) row = NULL, fate = NULL;
    bb_status status =
        bb_db_prepare(db,
                      "SELECT state_id, [plan], model, first_column, first_row, column_count, row_count, "
                      "cells FROM runs LEFT JOIN run_scars ON run_id = id WHERE id = ?",
                      &row, err);
    if (status == BB_OK) sqlite3_bind_int64(row, 1, id);
    if (!bb_db_next_row(db, row, &status, err))
        return status != BB_OK ? status : bb_db_no_such_run(db, id, err);
    run->state = sqlite3_column_int(row, 0);
    run->plan = g_strdup(bb_db_column_text(row, 1));
    run->is_tree_by_tree = g_strcmp0(bb_db_column_text(row, 2), "coupled") == 0;
    status = read_scar(db, row, &run->scar, err);
    if (status == BB_OK) {
        status = bb_db_prepare(db,
                               "SELECT coalesce(trees.lifelong_id, trees.id), death_pct FROM tree_fates JOIN "
                               "trees ON trees.id = tree_fates.tree_id WHERE run_id = ? ORDER BY 1",
                               &fate, err);
    }
    if (status == BB_OK) sqlite3_bind_int64(fate, 1, id);
    while (bb_db_next_row(db, fate, &status, err)) {
        const bb_db_death death = {sqlite3_column_int64(fate, 0),
                                   (float)(sqlite3_column_double(fate, 1) / 100)};
        g_array_append_val(run->deaths, death);
    }
    return status;
}

void bb_db_past_run_free(bb_db_past_run *run) {
    g_free(run->plan);
    g_free(run->scar.cells);
    if (run->deaths) g_array_unref(run->deaths);
    *run = (bb_db_past_run){0};
}

bb_status bb_db_add_run(bb_db *db, const bb_db_run *run, int64_t *run_id, bb_error *err) {
    bb_status status = write_run(db, run, err);
    *run_id = sqlite3_last_insert_rowid(db->sql);
    if (status == BB_OK) status = write_perimeters(db, run, *run_id, err);
    if (status == BB_OK) status = write_fates(db, run, *run_id, err);
    if (status == BB_OK && run->scar.cells) status = write_scar(db, &run->scar, *run_id, err);
    return status;
}

bb_status bb_db_each_run(bb_db *db, void (*visit)(const bb_db_run_brief *run, void *user), void *user,
                         bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(
        db,
        "SELECT id, recorded_at, model, [plan], burned_ha, simulated_s, trees_reached FROM runs ORDER BY id",
        &row, err);
    while (bb_db_next_row(db, row, &status, err)) {
        const bb_db_run_brief run = {.id = sqlite3_column_int64(row, 0),
                                     .recorded_at = bb_db_column_text(row, 1),
                                     .model = bb_db_column_text(row, 2),
                                     .plan = bb_db_column_text(row, 3),
                                     .burned_ha = bb_db_column_number(row, 4),
                                     .simulated_s = bb_db_column_number(row, 5),
                                     .trees_reached = sqlite3_column_int64(row, 6)};
        visit(&run, user);
    }
    return status;
}

bb_status bb_db_add_comparison(bb_db *db, const char *summary_json, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    const bb_status status = bb_db_prepare_in_state(
        db,
        "INSERT INTO comparisons (recorded_at, model, fires, verdict, summary, state_id) VALUES (" BB_SQL_NOW
        ", json_extract(?1, '$.model'), json_extract(?1, '$.fires'), json_extract(?1, '$.verdict'), ?1, "
        ":state)",
        &insert, err);
    if (status != BB_OK) return status;
    sqlite3_bind_text(insert, 1, summary_json, -1, SQLITE_STATIC);
    return bb_db_run_statement(db, insert, err);
}
