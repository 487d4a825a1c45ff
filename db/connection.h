// What the files of db/ share: the open project, and running SQL on it.
#ifndef BACKBURN_DB_CONNECTION_H
#define BACKBURN_DB_CONNECTION_H

#include <gdal.h>
#include <sqlite3.h>

#include "db/project.h"
#include "db/workspace.h"

#define BB_SQL_NOW "strftime('%Y-%m-%dT%H:%M:%fZ', 'now')"

enum { BB_DB_RASTERS = 7, BB_DB_LOCK_WAIT_MS = 3000 };

struct bb_db {
    char *path;
    char *scratch_path;      // the file that is really open, if it is a new project or an upgraded copy
    bb_workspace workspace;  // holds that
    bool is_new, replaces;
    int waited_ms;  // for other programs' locks
    GDALDatasetH dataset, rasters[BB_DB_RASTERS];
    sqlite3 *sql;  // the dataset's own, which has the functions that a spatial index's triggers call
    int version, srs_id;
    char *crs_wkt;
    bb_grid grid;
    bb_plot_grid plots;
    size_t stand_count;
    int state;  // that the forest is read from and written to; `plots` has its year

    // Between the ids in the table `species` and those of the process; NULL while they are taken as the same.
    uint16_t *species_of_row, *row_of_species;
};

static inline int bb_db_species_in(const bb_db *db, int64_t row_id) {
    return row_id < 1 || row_id > UINT16_MAX ? 0
           : db->species_of_row              ? db->species_of_row[row_id]
                                             : (int)row_id;
}

static inline int bb_db_species_out(const bb_db *db, int species_id) {
    return db->row_of_species && db->row_of_species[species_id] ? db->row_of_species[species_id] : species_id;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)

// Chooses a `scratch_path` under that folder. Closing the project removes it.
bb_status bb_db_make_scratch(bb_db *db, const char *folder, bb_error *err);

// Gives a new project, which is closed, its name.
bb_status bb_db_put_in_place(const bb_db *db, bb_error *err);

// Opens the file and starts the transaction.
bb_status bb_db_connect(bb_db *db, bb_db_access access, bb_error *err);

// Reads the grids and the CRS from the table `project`.
bb_status bb_db_read_header(bb_db *db, bb_error *err);

// Release it with g_free.
char *bb_db_absolute_path(const char *path);

// Whether that was GDAL's last error, which it gives only as text.
bool bb_db_gdal_met_lock(void);

// Words one of SQLite's errors for a user.
void bb_db_explain(int code, const char *reason, const char *path, bb_error *err);

static inline bb_status bb_db_fail_with(int code, const char *reason, const char *path, bb_error *err) {
    bb_db_explain(code, reason, path, err);
    return (code & 0xff) == SQLITE_BUSY ? BB_LOCKED : BB_IO_ERROR;
}

// With the last error of a connection to `path`.
static inline bb_status bb_db_fail(sqlite3 *sql, const char *path, bb_error *err) {
    return bb_db_fail_with(sqlite3_errcode(sql), sqlite3_errmsg(sql), path, err);
}

bb_status bb_db_execute(bb_db *db, const char *statements, bb_error *err);
bb_status bb_db_prepare(bb_db *db, const char *query, sqlite3_stmt **statement, bb_error *err);

// The same, with the project's state bound to :state.
bb_status bb_db_prepare_in_state(bb_db *db, const char *query, sqlite3_stmt **statement, bb_error *err);

// The first value of such a query, or 0.
bb_status bb_db_read_integer(bb_db *db, const char *query, int64_t *value, bb_error *err);

// The same float with fewer digits, if it has them: QGIS then shows 12.3 and not 12.300000190734863.
double bb_db_tidy(float value);

// Binds numbers to the parameters from `first` on, and NULL for a NAN.
void bb_db_bind_numbers(sqlite3_stmt *statement, int first, const double *numbers, int count);

// Runs a statement that gives no rows, and readies it for new values.
bb_status bb_db_run_statement(bb_db *db, sqlite3_stmt *statement, bb_error *err);

// Moves to the next row. False after the last one, or once `*status` is an error, which it may set.
bool bb_db_next_row(bb_db *db, sqlite3_stmt *statement, bb_status *status, bb_error *err);

// NULL in SQL is NAN in C, and so is text where a number belongs.
double bb_db_column_number(sqlite3_stmt *statement, int column);

// The same, but such text is INFINITY, so that it is not taken for a blank.
double bb_db_column_typed_number(sqlite3_stmt *statement, int column);
const char *bb_db_column_text(sqlite3_stmt *statement, int column);

#endif
