// The project file: one GeoPackage. GDAL must have been set up before any of these calls.
//
// An open project is one transaction. A reader sees one state of the file throughout. A writer's changes
// reach the file together, at bb_db_commit, and closing without it undoes them all. Either keeps other
// programs from saving, so close the project before any long work.
#ifndef BACKBURN_DB_PROJECT_H
#define BACKBURN_DB_PROJECT_H

#include <glib.h>

#include "backburn/internal/forest.h"
#include "backburn/internal/landscape.h"

typedef struct bb_db bb_db;

enum { BB_FIRST_STATE = 1 };  // the forest as imported, which a project opens at

typedef enum { BB_DB_READ, BB_DB_WRITE } bb_db_access;

// What a new project is made from.
typedef struct {
    const bb_landscape *land;  // with its CRS and its stand ids
    const bb_species *species;
    size_t species_count;
    const bb_stand *stands;
    size_t stand_count;
    bb_plot_grid plots;
    bb_progress progress;
    bool replaces;  // a project that has its name
} bb_db_contents;

// Opens a new project for writing. It is built beside `path`, and only bb_db_commit puts it there.
bb_status bb_db_create(const char *path, const bb_db_contents *contents, bb_db **db, bb_error *err);

// Refuses a project that is in use, or that holds layers of a user's own.
bb_status bb_db_check_replaceable(const char *path, bb_error *err);

// A project of an older format is brought up to date along with the next change that is committed.
bb_status bb_db_open(const char *path, bb_db_access access, bb_db **db, bb_error *err);

// The CRS of a project that is not open; release it with g_free. A user's layer may be in the project's own
// file, and opening that a second time would drop the locks, so such layers are read before bb_db_open.
bb_status bb_db_peek_crs(const char *path, char **crs_wkt, bb_error *err);

// Takes the last lock and the room on the disk, so that little can keep the commit from following.
bb_status bb_db_ready_to_commit(bb_db *db, bb_error *err);

// Afterwards the project can only be closed.
bb_status bb_db_commit(bb_db *db, bb_error *err);

// Accepts NULL.
void bb_db_close(bb_db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bb_db, bb_db_close)

// The texts last as long as the project is open.
const char *bb_db_path(const bb_db *db);
const char *bb_db_crs_wkt(const bb_db *db);
bb_grid bb_db_grid(const bb_db *db);
bb_plot_grid bb_db_plot_grid(const bb_db *db);
size_t bb_db_stand_count(const bb_db *db);  // as imported
int bb_db_schema_version(const bb_db *db);

// What the import read and assumed, as JSON. Release the text with g_free.
bb_status bb_db_write_import_report(bb_db *db, const char *json, bb_error *err);
bb_status bb_db_read_import_report(bb_db *db, char **json, bb_error *err);

#endif
