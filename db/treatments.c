#include "db/treatments.h"

#include "db/geometry_blob.h"

#define CREW_COLUMNS "start_min, duration_min, rate_m_h, holds_flame_m, litres_m2, flow_l_min, depth_m"
enum { FIRST_CREW_COLUMN = 9 };

const char *const bb_crew_fields[BB_CREW_NUMBERS] = {"start_min", "duration_min", "rate_m_h", "holds_flame_m",
                                                     "litres_m2", "flow_l_min",   "depth_m"};

static void clear_treatment(void *element) {
    bb_treatment *treatment = element;
    OGR_G_DestroyGeometry(treatment->geometry);
    g_free(treatment->action);
    g_free(treatment->fuel_model);
}

GArray *bb_treatments_new(void) {
    GArray *treatments = g_array_new(FALSE, FALSE, sizeof(bb_treatment));
    g_array_set_clear_func(treatments, clear_treatment);
    return treatments;
}

bb_status bb_db_read_plan_names(bb_db *db, char ***names, bb_error *err) {
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(db,
                                     "SELECT [plan] FROM treatments WHERE [plan] NOT NULL UNION SELECT "
                                     "[plan] FROM marks WHERE [plan] NOT NULL ORDER BY 1",
                                     &row, err);
    while (bb_db_next_row(db, row, &status, err)) g_strv_builder_add(found, bb_db_column_text(row, 0));
    *names = g_strv_builder_end(found);
    return status;
}

bb_status bb_db_read_plan(bb_db *db, const char *name, GArray *treatments, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(db,
                                     "SELECT id, geom, [action], width_m, cost_per_ha, fuel_model, "
                                     "to_cover_pct, to_stems_ha, prune_height_m, " CREW_COLUMNS " "
                                     "FROM treatments WHERE [plan] = ? ORDER BY id",
                                     &row, err);
    if (status == BB_OK) sqlite3_bind_text(row, 1, name, -1, SQLITE_STATIC);
    while (bb_db_next_row(db, row, &status, err)) {
        bb_treatment treatment = {.id = sqlite3_column_int64(row, 0),
                                  .geometry = bb_db_column_geometry(row, 1),
                                  .action = g_strdup(bb_db_column_text(row, 2)),
                                  .width_m = bb_db_column_typed_number(row, 3),
                                  .cost_per_ha = bb_db_column_typed_number(row, 4),
                                  .fuel_model = g_strdup(bb_db_column_text(row, 5)),
                                  .to_cover_pct = bb_db_column_typed_number(row, 6),
                                  .to_stems_ha = bb_db_column_typed_number(row, 7),
                                  .prune_height_m = bb_db_column_typed_number(row, 8)};
        for (int n = 0; n < BB_CREW_NUMBERS; n++)
            treatment.crew[n] = bb_db_column_typed_number(row, FIRST_CREW_COLUMN + n);
        g_array_append_val(treatments, treatment);
    }
    return status;
}

bb_status bb_db_add_plan(bb_db *db, const char *name, const GArray *treatments, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    bb_status status = bb_db_prepare(
        db,
        "INSERT INTO treatments (geom, [plan], [action], width_m, cost_per_ha, fuel_model, to_cover_pct, "
        "to_stems_ha, prune_height_m, " CREW_COLUMNS
        ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        &insert, err);
    for (guint i = 0; i < treatments->len && status == BB_OK; i++) {
        const bb_treatment *treatment = &g_array_index(treatments, bb_treatment, i);
        bb_db_bind_geometry(db, insert, 1, treatment->geometry);
        sqlite3_bind_text(insert, 2, name, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 3, treatment->action, -1, SQLITE_STATIC);
        sqlite3_bind_double(insert, 4, treatment->width_m);  // SQLite stores a NAN as NULL
        sqlite3_bind_double(insert, 5, treatment->cost_per_ha);
        sqlite3_bind_text(insert, 6, treatment->fuel_model, -1, SQLITE_STATIC);
        sqlite3_bind_double(insert, 7, treatment->to_cover_pct);
        sqlite3_bind_double(insert, 8, treatment->to_stems_ha);
        sqlite3_bind_double(insert, 9, treatment->prune_height_m);
        for (int n = 0; n < BB_CREW_NUMBERS; n++)
            sqlite3_bind_double(insert, 1 + FIRST_CREW_COLUMN + n, treatment->crew[n]);
        status = bb_db_run_statement(db, insert, err);
    }
    return status;
}

static bb_status remove_rows(bb_db *db, const char *query, const char *name, bb_error *err) {
    g_autoptr(sqlite3_stmt) removal = NULL;
    const bb_status status = bb_db_prepare(db, query, &removal, err);
    if (status != BB_OK) return status;
    sqlite3_bind_text(removal, 1, name, -1, SQLITE_STATIC);
    return bb_db_run_statement(db, removal, err);
}

bb_status bb_db_remove_plan(bb_db *db, const char *name, bb_error *err) {
    const bb_status status = remove_rows(db, "DELETE FROM treatments WHERE [plan] = ?", name, err);
    return status == BB_OK ? remove_rows(db, "DELETE FROM marks WHERE [plan] = ?", name, err) : status;
}
