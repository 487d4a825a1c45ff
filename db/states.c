#include "db/states.h"

#include <math.h>

#include "db/forest.h"
#include "db/forest_tables.h"
#include "db/raster_tables.h"
#include "db/rasters.h"

static void clear_state(void *state) {
    g_free(((bb_db_state *)state)->name);
}

bb_status bb_db_read_states(bb_db *db, GArray **states, bb_error *err) {
    *states = g_array_new(FALSE, FALSE, sizeof(bb_db_state));
    g_array_set_clear_func(*states, clear_state);
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status =
        bb_db_prepare(db, "SELECT id, parent_id, year, name FROM states ORDER BY id", &row, err);
    while (bb_db_next_row(db, row, &status, err)) {
        const bb_db_state state = {sqlite3_column_int(row, 0), sqlite3_column_int(row, 1),
                                   sqlite3_column_int(row, 2), g_strdup(bb_db_column_text(row, 3))};
        g_array_append_val(*states, state);
    }
    return status;
}

void bb_db_go_to_state(bb_db *db, int id, int year) {
    db->state = id;
    db->plots.year = year;
}

int bb_db_state_id(const bb_db *db) {
    return db->state;
}

// A cell's canopy, in the order of its columns.
typedef struct {
    float values[4];
} canopy;

static canopy canopy_of(const bb_stand *stands, size_t count, int32_t id) {
    const bb_stand *stand = id > 0 && (size_t)id <= count ? &stands[id - 1] : NULL;
    return stand && stand->cover_frac > 0 && stand->density_kg_m3 > 0
               ? (canopy){{stand->cover_frac, stand->height_m, stand->base_m, stand->density_kg_m3}}
               : (canopy){0};
}

static void set_canopy(bb_landscape *land, size_t cell, canopy to) {
    land->canopy_cover_frac[cell] = to.values[0];
    land->canopy_height_m[cell] = to.values[1];
    land->canopy_base_m[cell] = to.values[2];
    land->canopy_density_kg_m3[cell] = to.values[3];
}

bb_status bb_db_lay_state_over(bb_db *db, bb_grid_part part, unsigned layers, bb_landscape *land,
                               bb_error *err) {
    g_autofree bb_stand *stands = NULL;
    g_autoptr(sqlite3_stmt) row = NULL;
    size_t count = 0;
    const bool with_canopy = layers & BB_DB_CANOPY;
    bb_status status = with_canopy ? bb_db_read_stands(db, &stands, &count, err) : BB_OK;
    for (size_t cell = 0; with_canopy && cell < bb_grid_cells(land->grid); cell++)
        if (land->stand[cell]) set_canopy(land, cell, canopy_of(stands, count, land->stand[cell]));
    if (status == BB_OK) {
        status = bb_db_prepare_in_state(
            db,
            "SELECT cell, stand_id, fuel_model, cover_frac, height_m, base_m, density_kg_m3 FROM state_cells "
            "WHERE cell >= ? AND cell < ? AND state_id = :state",
            &row, err);
    }
    if (status == BB_OK) {
        bb_db_bind_numbers(
            row, 1,
            (double[]){(double)part.row * db->grid.nx, (double)(part.row + part.grid.ny) * db->grid.nx}, 2);
    }
    while (bb_db_next_row(db, row, &status, err)) {
        const int number = sqlite3_column_int(row, 0), column = number % db->grid.nx - part.column;
        if (column < 0 || column >= part.grid.nx) continue;
        const size_t cell = (size_t)(number / db->grid.nx - part.row) * part.grid.nx + column;
        land->stand[cell] = sqlite3_column_int(row, 1);
        if (layers & BB_DB_FUEL) land->fuel[cell] = (uint8_t)sqlite3_column_int(row, 2);
        canopy own = canopy_of(stands, count, land->stand[cell]);
        for (int n = 0; n < 4 && sqlite3_column_type(row, 3) != SQLITE_NULL; n++)
            own.values[n] = (float)sqlite3_column_double(row, 3 + n);
        if (with_canopy) set_canopy(land, cell, own);
    }
    return status;
}

bb_status bb_db_read_upsets(bb_db *db, bb_upset *upsets, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare_in_state(
        db, "SELECT cell, upset, upset_year FROM state_cells WHERE state_id = :state AND upset > 0", &row,
        err);
    while (bb_db_next_row(db, row, &status, err)) {
        const size_t cell = (size_t)sqlite3_column_int64(row, 0);
        if (cell < bb_grid_cells(db->grid))
            upsets[cell] =
                (bb_upset){(int16_t)sqlite3_column_int(row, 2), (uint8_t)sqlite3_column_int(row, 1)};
    }
    return status;
}

static bb_status write_cells(bb_db *db, const bb_db_new_state *state, bb_error *err) {
    const bb_landscape *land = state->land;
    g_autoptr(sqlite3_stmt) insert = NULL;
    bb_status status = bb_db_prepare_in_state(
        db,
        "INSERT INTO state_cells (cell, stand_id, fuel_model, upset, upset_year, cover_frac, height_m, "
        "base_m, density_kg_m3, state_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, :state)",
        &insert, err);
    for (size_t cell = 0; cell < bb_grid_cells(land->grid) && status == BB_OK; cell++) {
        const canopy usual = canopy_of(land->stands, land->stand_count, land->stand[cell]);
        const bb_upset upset = state->upsets[cell];
        double numbers[] = {(double)cell,
                            land->stand[cell],
                            land->fuel[cell],
                            upset.kind,
                            upset.year,
                            land->canopy_cover_frac[cell],
                            land->canopy_height_m[cell],
                            land->canopy_base_m[cell],
                            land->canopy_density_kg_m3[cell]};
        bool is_usual = true;
        for (int n = 0; n < 4; n++) is_usual &= numbers[5 + n] == usual.values[n];
        if (is_usual && !upset.kind && (size_t)land->stand[cell] <= db->stand_count) continue;
        for (int n = 0; n < 4 && is_usual; n++) numbers[5 + n] = NAN;
        bb_db_bind_numbers(insert, 1, numbers, G_N_ELEMENTS(numbers));
        status = bb_db_run_statement(db, insert, err);
    }
    return status;
}

bb_status bb_db_add_state(bb_db *db, const bb_db_new_state *state, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL, stand = NULL;
    bb_status status = bb_db_prepare_in_state(
        db, "INSERT INTO states (year, name, parent_id) VALUES (?, ?, :state)", &insert, err);
    if (status != BB_OK) return status;
    sqlite3_bind_int(insert, 1, state->year);
    sqlite3_bind_text(insert, 2, state->name, -1, SQLITE_STATIC);
    status = bb_db_run_statement(db, insert, err);
    bb_db_go_to_state(db, (int)sqlite3_last_insert_rowid(db->sql), state->year);
    if (status == BB_OK) {
        status = bb_db_prepare_in_state(
            db,
            "INSERT INTO stand_states (stand_id, " BB_SQL_STAND_COLUMNS ", " BB_SQL_LATER_STAND_COLUMNS
            ", state_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, :state)",
            &stand, err);
    }
    for (size_t n = 0; n < state->land->stand_count && status == BB_OK; n++) {
        bb_db_bind_stand(db, stand, &state->land->stands[n], true);
        status = bb_db_run_statement(db, stand, err);
    }
    return status == BB_OK ? write_cells(db, state, err) : status;
}

bb_status bb_db_forget_later_states(bb_db *db, bb_error *err) {
    static const char *const tables[] = {"runs",
                                         "comparisons",
                                         "trees",
                                         "stored_plots",
                                         "stand_states",
                                         "state_cells",
                                         "services_by_plot",
                                         "services_by_stand",
                                         "services_by_species"};
    bb_status status = BB_OK;
    for (size_t n = 0; n < G_N_ELEMENTS(tables) && status == BB_OK; n++) {
        g_autofree char *delete = g_strdup_printf("DELETE FROM %s WHERE state_id > 1", tables[n]);
        status = bb_db_execute(db, delete, err);
    }
    bb_db_go_to_state(db, BB_FIRST_STATE, 0);
    return status == BB_OK
               ? bb_db_execute(db, "DELETE FROM states WHERE id > 1; DELETE FROM climate WHERE from_grow",
                               err)
               : status;
}
