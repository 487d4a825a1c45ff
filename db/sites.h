// What decides how the forest grows: the tables climate, soil and regrowth.
#ifndef BACKBURN_DB_SITES_H
#define BACKBURN_DB_SITES_H

#include "db/project.h"

// In pairs: the columns of `climate`, and those of `soil`.
typedef enum { BB_TEMPERATURE, BB_RAIN, BB_SOIL_WATER, BB_NUTRIENTS, BB_SITE_VALUES } bb_site_value;

typedef struct {
    const char *column;
    double least, most;
} bb_site_rule;

extern const bb_site_rule bb_site_rules[BB_SITE_VALUES];

typedef struct {
    int32_t stand_id;  // 0 for all those that have none of their own
    int year;
    double values[BB_SITE_VALUES];  // NAN where it says nothing
} bb_site_row;

// Appends the rows of both tables to an array of bb_site_row, in order of year. It refuses an impossible
// value.
bb_status bb_db_read_sites(bb_db *db, GArray *rows, bb_error *err);
bb_status bb_db_add_site(bb_db *db, bb_site_row row, bb_error *err);

// For every stand from this state's year on, until the later states are forgotten. Either may be NAN.
bb_status bb_db_add_grown_climate(bb_db *db, double temperature_c, double rain_mm, bb_error *err);

// It does not check the fuel models.
bb_status bb_db_read_regrowth(bb_db *db, bb_regrowth *regrowth, bb_error *err);
bb_status bb_db_write_regrowth(bb_db *db, const bb_regrowth *regrowth, bb_error *err);

#endif
