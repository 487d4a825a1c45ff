// Putting a new project in its place, which an earlier one may hold.
#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "db/connection.h"
#include "db/raster_tables.h"
#include "db/schema.h"

// Any table or view that neither the format nor the GeoPackage standard makes.
static bb_status check_own_layers(bb_db *db, bb_error *err) {
    const bb_db_schema schema = bb_db_current_schema();
    g_autoptr(GString) format = g_string_new(NULL), names = g_string_new(NULL);
    for (int step = 0; step < schema.version; step++) g_string_append(format, schema.steps[step]);
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(
        db,
        "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name != 'backburn_schema' AND "
        "name NOT GLOB 'gpkg_*' AND name NOT GLOB 'rtree_*' AND name NOT GLOB 'sqlite_*' AND "
        "NOT instr(?, 'CREATE TABLE ' || name || ' (') ORDER BY name",
        &row, err);
    if (status == BB_OK) sqlite3_bind_text(row, 1, format->str, -1, SQLITE_STATIC);
    while (bb_db_next_row(db, row, &status, err)) {
        if (bb_db_is_own_raster(bb_db_column_text(row, 0))) continue;
        g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", bb_db_column_text(row, 0));
    }
    if (status != BB_OK || !names->len) return status;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s holds layers of your own, which --replace would discard: %.500s. Import under another "
                   "name, or first move them to another file",
                   db->path, names->str);
}

bb_status bb_db_check_replaceable(const char *path, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    const bb_status status = bb_db_open(path, BB_DB_WRITE, &db, err);
    return status == BB_OK ? check_own_layers(db, err) : status;
}

// Page by page in one transaction. A program that has the file open would not notice a rename, and would go
// on writing to a file that no longer has a name.
static bb_status overwrite(const bb_db *db, bb_error *err) {
    const bb_status status = bb_db_check_replaceable(db->path, err);  // again, since time has passed
    if (status != BB_OK) return status;
    g_autofree char *file = bb_db_absolute_path(db->path);
    g_autoptr(sqlite3) from = NULL, to = NULL;
    if (sqlite3_open_v2(db->scratch_path, &from, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
        return bb_db_fail(from, db->path, err);
    if (sqlite3_open_v2(file, &to, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        return bb_db_fail(to, db->path, err);
    sqlite3_busy_timeout(to, BB_DB_LOCK_WAIT_MS);
    sqlite3_backup *copy = sqlite3_backup_init(to, "main", from, "main");
    if (!copy) return bb_db_fail(to, db->path, err);
    const int result = sqlite3_backup_step(copy, -1);
    sqlite3_backup_finish(copy);
    return result == SQLITE_DONE ? BB_OK : bb_db_fail_with(result, sqlite3_errstr(result), db->path, err);
}

bb_status bb_db_put_in_place(const bb_db *db, bb_error *err) {
    if (!g_file_test(db->path, G_FILE_TEST_EXISTS)) {
        // SQLite would apply the journal of a file that was deleted to this one.
        for (const char *const *suffix = (const char *[]){"-journal", "-wal", "-shm", NULL}; *suffix;
             suffix++) {
            g_autofree char *journal = g_strconcat(db->path, *suffix, NULL);
            g_unlink(journal);
        }
        // A link cannot replace a file that has just appeared, but not every disk has links.
        if (link(db->scratch_path, db->path) == 0) return BB_OK;
        if (!g_file_test(db->path, G_FILE_TEST_EXISTS)) {
            if (g_rename(db->scratch_path, db->path) == 0) return BB_OK;
            return bb_fail(err, BB_IO_ERROR, "%s cannot be written: %s; choose another name", db->path,
                           g_strerror(errno));
        }
    }
    if (db->replaces) return overwrite(db, err);
    return bb_fail(err, BB_BAD_INPUT, "another program made %s meanwhile; choose another name", db->path);
}
