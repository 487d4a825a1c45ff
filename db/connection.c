#include "db/connection.h"

#include <errno.h>
#include <math.h>

#include "db/raster_tables.h"

bb_status bb_db_make_scratch(bb_db *db, const char *folder, bb_error *err) {
    g_autofree char *parent = bb_db_absolute_path(folder);
    if (!bb_workspace_make(parent, &db->workspace)) {
        return bb_fail(err, BB_IO_ERROR,
                       "%s: cannot write in the folder %s: %s; check that it is writable and has room",
                       db->path, folder, g_strerror(errno));
    }
    db->scratch_path = g_build_filename(db->workspace.path, "project.gpkg", NULL);
    return BB_OK;
}

// One wait is shared by all statements. SQLite's own starts afresh with each, and so for every row of a large
// change that a reader keeps from the disk.
static int wait_for_lock(void *project, int tries) {
    enum { NAP_MS = 10 };
    (void)tries;
    bb_db *db = project;
    if (db->waited_ms >= BB_DB_LOCK_WAIT_MS) return false;
    db->waited_ms += sqlite3_sleep(NAP_MS);
    return true;
}

bb_status bb_db_connect(bb_db *db, bb_db_access access, bb_error *err) {
    // An absolute path cannot be taken for one of GDAL's or SQLite's prefixes.
    g_autofree char *file = bb_db_absolute_path(db->scratch_path ? db->scratch_path : db->path);
    // GDAL opens and closes the file to read its header, and that drops every lock that this process holds
    // on it. So all is opened before the transaction starts.
    bb_status status = bb_db_open_rasters(db, file, err);
    if (status != BB_OK) return status;
    const unsigned flags = GDAL_OF_VECTOR | GDAL_OF_RASTER | (access == BB_DB_WRITE ? GDAL_OF_UPDATE : 0);
    db->dataset = GDALOpenEx(file, flags, (const char *[]){"GPKG", NULL}, NULL, NULL);
    db->sql = db->dataset ? GDALGetInternalHandle(db->dataset, "SQLITE_HANDLE") : NULL;
    if (!db->sql && bb_db_gdal_met_lock()) return bb_db_fail_with(SQLITE_BUSY, "", db->path, err);
    if (!db->sql) {
        return bb_fail(err, BB_IO_ERROR, "%s cannot be opened (%.300s); restore a copy, or import again",
                       db->path, CPLGetLastErrorMsg());
    }
    sqlite3_busy_handler(db->sql, wait_for_lock, db);
    // A reader lets a change begin but not finish. The empty transaction finds one before any work is done.
    return bb_db_execute(db,
                         access == BB_DB_WRITE
                             ? "PRAGMA foreign_keys = ON; BEGIN EXCLUSIVE; ROLLBACK; BEGIN IMMEDIATE"
                             : "BEGIN",
                         err);
}

bool bb_db_gdal_met_lock(void) {
    return strstr(CPLGetLastErrorMsg(), sqlite3_errstr(SQLITE_BUSY)) != NULL;
}

char *bb_db_absolute_path(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

void bb_db_explain(int code, const char *reason, const char *path, bb_error *err) {
    switch (code & 0xff) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        bb_set_message(
            err,
            "%s is locked by another program; in QGIS, save your edits or remove its layers from the "
            "map, or wait for the other backburn to finish, and try again",
            path);
        break;
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        bb_set_message(err, "%s or its folder is read-only (%s); work on a copy in a writable folder", path,
                       reason);
        break;
    case SQLITE_FULL:
    case SQLITE_IOERR:
        bb_set_message(err, "%s: %s; check that the disk has room. Nothing was changed", path, reason);
        break;
    case SQLITE_NOTADB:
        bb_set_message(err, "%s is not a backburn project, nor any GeoPackage; 'backburn import' makes one",
                       path);
        break;
    case SQLITE_CORRUPT:
        bb_set_message(err, "%s is damaged or incomplete (%s); restore a copy, or import again", path,
                       reason);
        break;
    default:
        bb_set_message(err,
                       "%s: %s. If one of the project's own tables was changed in another program, undo "
                       "that, or import again",
                       path, reason);
    }
}

bb_status bb_db_execute(bb_db *db, const char *statements, bb_error *err) {
    if (sqlite3_exec(db->sql, statements, NULL, NULL, NULL) == SQLITE_OK) return BB_OK;
    return bb_db_fail(db->sql, db->path, err);
}

bb_status bb_db_prepare(bb_db *db, const char *query, sqlite3_stmt **statement, bb_error *err) {
    if (sqlite3_prepare_v2(db->sql, query, -1, statement, NULL) == SQLITE_OK) return BB_OK;
    return bb_db_fail(db->sql, db->path, err);
}

bb_status bb_db_prepare_in_state(bb_db *db, const char *query, sqlite3_stmt **statement, bb_error *err) {
    const bb_status status = bb_db_prepare(db, query, statement, err);
    const int place = status == BB_OK ? sqlite3_bind_parameter_index(*statement, ":state") : 0;
    if (place) sqlite3_bind_int(*statement, place, db->state);
    return status;
}

bb_status bb_db_read_integer(bb_db *db, const char *query, int64_t *value, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare_in_state(db, query, &row, err);
    *value = bb_db_next_row(db, row, &status, err) ? sqlite3_column_int64(row, 0) : 0;
    return status;
}

double bb_db_tidy(float value) {
    const double rounded = round(value * 1e4) / 1e4;
    return (float)rounded == value ? rounded : value;
}

void bb_db_bind_numbers(sqlite3_stmt *statement, int first, const double *numbers, int count) {
    for (int n = 0; n < count; n++) sqlite3_bind_double(statement, first + n, numbers[n]);
}

bb_status bb_db_run_statement(bb_db *db, sqlite3_stmt *statement, bb_error *err) {
    const bb_status status =
        sqlite3_step(statement) == SQLITE_DONE ? BB_OK : bb_db_fail(db->sql, db->path, err);
    sqlite3_reset(statement);
    return status;
}

bool bb_db_next_row(bb_db *db, sqlite3_stmt *statement, bb_status *status, bb_error *err) {
    if (*status != BB_OK) return false;
    const int result = sqlite3_step(statement);
    if (result != SQLITE_ROW && result != SQLITE_DONE) *status = bb_db_fail(db->sql, db->path, err);
    return result == SQLITE_ROW;
}

double bb_db_column_number(sqlite3_stmt *statement, int column) {
    const int type = sqlite3_column_type(statement, column);
    return type == SQLITE_FLOAT || type == SQLITE_INTEGER ? sqlite3_column_double(statement, column) : NAN;
}

double bb_db_column_typed_number(sqlite3_stmt *statement, int column) {
    const double number = bb_db_column_number(statement, column);
    return isnan(number) && sqlite3_column_bytes(statement, column) > 0 ? INFINITY : number;
}

const char *bb_db_column_text(sqlite3_stmt *statement, int column) {
    return (const char *)sqlite3_column_text(statement, column);
}
