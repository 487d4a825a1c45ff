// Making and opening the raster tables, for the other files of db/.
#ifndef BACKBURN_DB_RASTER_TABLES_H
#define BACKBURN_DB_RASTER_TABLES_H

#include "db/project.h"

// Makes the GeoPackage, in the project's scratch file.
bb_status bb_db_write_rasters(bb_db *db, const bb_landscape *land, bb_progress progress, bb_error *err);

bb_status bb_db_open_rasters(bb_db *db, const char *file, bb_error *err);

bool bb_db_rasters_lie_on(const bb_db *db, bb_grid grid);

// Turns those layers of a part of the imported map into the project's later state.
bb_status bb_db_lay_state_over(bb_db *db, bb_grid_part part, unsigned layers, bb_landscape *land,
                               bb_error *err);

bool bb_db_is_own_raster(const char *table);

#endif
