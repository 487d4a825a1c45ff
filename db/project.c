// Opening, committing and closing a project.
#include "db/project.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "db/connection.h"
#include "db/raster_tables.h"
#include "db/schema.h"

static bb_status check_file(const char *path, bb_db_access wanted, bb_error *err) {
    if (!path || !*path) return bb_fail(err, BB_BAD_USAGE, "name the project, such as site.gpkg");
    if (access(path, R_OK) != 0) {
        return bb_fail(err, BB_BAD_INPUT, "%s cannot be opened: %s; check the path%s", path,
                       g_strerror(errno),
                       errno == ENOENT ? ", or make the project with 'backburn import'" : "");
    }
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return bb_fail(err, BB_BAD_INPUT, "%s is not a backburn project, nor a file; name the .gpkg itself",
                       path);
    }
    // SQLite keeps its journal beside the file, wherever a link to it may be.
    g_autofree char *target = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    if (wanted == BB_DB_WRITE && (access(path, W_OK) != 0 || access(folder, W_OK) != 0)) {
        return bb_fail(
            err, BB_IO_ERROR,
            "%s or its folder is read-only; make it writable, or work on a copy in a writable folder", path);
    }
    return BB_OK;
}

static bb_status read_version(bb_db *db, sqlite3 *sql, int newest, bb_error *err) {
    g_autoptr(sqlite3_stmt) query = NULL;
    const int prepared =
        sqlite3_prepare_v2(sql, "SELECT max(version) FROM backburn_schema", -1, &query, NULL);
    const bool lacks_table = prepared == SQLITE_ERROR;
    if (!lacks_table && (prepared != SQLITE_OK || sqlite3_step(query) != SQLITE_ROW)) {
        return bb_db_fail(sql, db->path, err);
    }
    db->version = lacks_table ? 0 : sqlite3_column_int(query, 0);
    if (db->version < 1) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s is not a backburn project; name the file that 'backburn import' made", db->path);
    }
    if (db->version > newest) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s comes from a newer release of backburn (format %d; this one reads up to %d); upgrade "
            "backburn. The file was not changed",
            db->path, db->version, newest);
    }
    return BB_OK;
}

// A reader must not change an older project, so it upgrades a copy.
static bb_status copy_to_scratch(bb_db *db, sqlite3 *sql, bb_error *err) {
    const bb_status status = bb_db_make_scratch(db, g_get_tmp_dir(), err);
    if (status != BB_OK) return status;
    char *copy = sqlite3_mprintf("VACUUM INTO %Q", db->scratch_path);
    const int result = sqlite3_exec(sql, copy, NULL, NULL, NULL);
    sqlite3_free(copy);
    return result == SQLITE_OK ? BB_OK : bb_db_fail(sql, db->path, err);
}

// Looks at the file with plain SQLite, whose errors are exact, before GDAL may touch it. The connection is
// writable where the file is, so that it can roll back what a killed program left half done.
static bb_status inspect(bb_db *db, bb_db_access access, int newest, bb_error *err) {
    g_autofree char *file = bb_db_absolute_path(db->path);
    g_autoptr(sqlite3) sql = NULL;
    if (sqlite3_open_v2(file, &sql, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK) {
        return bb_db_fail(sql, db->path, err);
    }
    sqlite3_busy_timeout(sql, BB_DB_LOCK_WAIT_MS);
    const bb_status status = read_version(db, sql, newest, err);
    if (status != BB_OK) return status;
    if (access == BB_DB_READ) return db->version < newest ? copy_to_scratch(db, sql, err) : BB_OK;

    // QGIS edits in WAL mode, and leaves the file so if it crashes. While QGIS has it open this fails, and
    // QGIS does it later.
    sqlite3_busy_timeout(sql, 0);
    sqlite3_exec(sql, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    return BB_OK;
}

bb_status bb_db_read_header(bb_db *db, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(
        db,
        "SELECT grid_columns, grid_rows, cell_m, west_m, north_m, plot_columns, plot_rows, plot_side_m, "
        "tree_seed, tree_generator_version, crs_wkt, srs_id, stand_count FROM project, gpkg_contents "
        "WHERE table_name = 'elevation'",
        &row, err);
    if (bb_db_next_row(db, row, &status, err)) {
        db->grid = (bb_grid){.nx = sqlite3_column_int(row, 0),
                             .ny = sqlite3_column_int(row, 1),
                             .cell_m = sqlite3_column_double(row, 2),
                             .west_m = sqlite3_column_double(row, 3),
                             .north_m = sqlite3_column_double(row, 4)};
        db->plots = (bb_plot_grid){.west_m = db->grid.west_m,
                                   .north_m = db->grid.north_m,
                                   .nx = sqlite3_column_int(row, 5),
                                   .ny = sqlite3_column_int(row, 6),
                                   .side_m = sqlite3_column_double(row, 7),
                                   .seed = (uint64_t)sqlite3_column_int64(row, 8),
                                   .generator_version = sqlite3_column_int(row, 9)};
        db->crs_wkt = g_strdup(bb_db_column_text(row, 10));
        db->srs_id = sqlite3_column_int(row, 11);
        db->state = BB_FIRST_STATE;
        db->stand_count = (size_t)sqlite3_column_int64(row, 12);
    }
    if (status != BB_OK) return status;
    const double cells_per_plot = round(db->plots.side_m / db->grid.cell_m);
    if (db->crs_wkt && bb_db_rasters_lie_on(db, db->grid) && cells_per_plot >= 1 &&
        db->plots.nx == ceil(db->grid.nx / cells_per_plot) &&
        db->plots.ny == ceil(db->grid.ny / cells_per_plot)) {
        return BB_OK;
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: its rasters and its table 'project' no longer describe one grid; import again",
                   db->path);
}

bb_status bb_db_open_as(const char *path, bb_db_access access, bb_db_schema schema, bb_db **db,
                        bb_error *err) {
    bb_db *opened = g_new0(bb_db, 1);
    opened->path = g_strdup(path);
    bb_status status = check_file(path, access, err);
    if (status == BB_OK) status = inspect(opened, access, schema.version, err);
    if (status == BB_OK) status = bb_db_connect(opened, opened->scratch_path ? BB_DB_WRITE : access, err);
    // Again, since another program may have upgraded the file before the lock was ours.
    if (status == BB_OK) status = read_version(opened, opened->sql, schema.version, err);
    if (status == BB_OK) status = bb_db_migrate(opened, schema, err);
    if (status == BB_OK) status = bb_db_read_header(opened, err);
    if (status != BB_OK) bb_db_close(opened);
    *db = status == BB_OK ? opened : NULL;
    return status;
}

bb_status bb_db_open(const char *path, bb_db_access access, bb_db **db, bb_error *err) {
    return bb_db_open_as(path, access, bb_db_current_schema(), db, err);
}

bb_status bb_db_peek_crs(const char *path, char **crs_wkt, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    const bb_status status = bb_db_open(path, BB_DB_READ, &db, err);
    *crs_wkt = status == BB_OK ? g_strdup(db->crs_wkt) : NULL;
    return status;
}

static void disconnect(bb_db *db) {
    if (db->sql && !sqlite3_get_autocommit(db->sql)) sqlite3_exec(db->sql, "ROLLBACK", NULL, NULL, NULL);
    db->sql = NULL;
    for (int i = 0; i < BB_DB_RASTERS; i++) {
        g_clear_pointer(&db->rasters[i], GDALClose);
    }
    g_clear_pointer(&db->dataset, GDALClose);
}

bb_status bb_db_ready_to_commit(bb_db *db, bb_error *err) {
    db->waited_ms = 0;
    const int result = sqlite3_db_cacheflush(db->sql);
    return result == SQLITE_OK ? BB_OK : bb_db_fail_with(result, sqlite3_errstr(result), db->path, err);
}

bb_status bb_db_commit(bb_db *db, bb_error *err) {
    db->waited_ms = 0;
    const bb_status status = bb_db_execute(db, "COMMIT", err);
    disconnect(db);
    return status == BB_OK && db->is_new ? bb_db_put_in_place(db, err) : status;
}

void bb_db_close(bb_db *db) {
    if (!db) return;
    disconnect(db);
    bb_workspace_close(&db->workspace);
    g_free(db->scratch_path);
    g_free(db->crs_wkt);
    g_free(db->species_of_row);
    g_free(db->row_of_species);
    g_free(db->path);
    g_free(db);
}

const char *bb_db_path(const bb_db *db) {
    return db->path;
}

const char *bb_db_crs_wkt(const bb_db *db) {
    return db->crs_wkt;
}

bb_grid bb_db_grid(const bb_db *db) {
    return db->grid;
}

bb_plot_grid bb_db_plot_grid(const bb_db *db) {
    return db->plots;
}

size_t bb_db_stand_count(const bb_db *db) {
    return db->stand_count;
}

int bb_db_schema_version(const bb_db *db) {
    return db->version;
}

bb_status bb_db_write_import_report(bb_db *db, const char *json, bb_error *err) {
    g_autoptr(sqlite3_stmt) update = NULL;
    const bb_status status = bb_db_prepare(db, "UPDATE project SET import_report = ?", &update, err);
    if (status != BB_OK) return status;
    sqlite3_bind_text(update, 1, json, -1, SQLITE_STATIC);
    return bb_db_run_statement(db, update, err);
}

bb_status bb_db_read_import_report(bb_db *db, char **json, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(db, "SELECT coalesce(import_report, '{}') FROM project", &row, err);
    *json = bb_db_next_row(db, row, &status, err) ? g_strdup(bb_db_column_text(row, 0)) : NULL;
    return status;
}
