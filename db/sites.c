#include "db/sites.h"

#include <math.h>

#include "db/connection.h"

const bb_site_rule bb_site_rules[BB_SITE_VALUES] = {
    {"temperature_c", -15, 32}, {"rain_mm", 80, 12000}, {"water_mm", 5, 1000}, {"nutrients_frac", 0, 1}};

static const char *const upsets[] = {"", "clear", "fire", "fuel", "prune", "retardant", NULL};
static const char *const vegetations[] = {"grass", "shrub", "forest", NULL};

bb_status bb_db_read_sites(bb_db *db, GArray *rows, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(
        db,
        "SELECT year, id, stand_id, temperature_c, rain_mm, NULL, NULL FROM climate UNION ALL "
        "SELECT year, id, stand_id, NULL, NULL, water_mm, nutrients_frac FROM soil ORDER BY 1, 2",
        &row, err);
    while (bb_db_next_row(db, row, &status, err)) {
        bb_site_row site = {.stand_id = sqlite3_column_int(row, 2), .year = sqlite3_column_int(row, 0)};
        // Text, such as a stand's name, would be read as 0, which means every stand.
        const bool has_place = !isinf(bb_db_column_typed_number(row, 0)) &&
                               !isinf(bb_db_column_typed_number(row, 2)) && site.stand_id >= 0 &&
                               (size_t)site.stand_id <= db->stand_count && site.year >= 0 &&
                               site.year <= 1000;
        for (int n = 0; n < BB_SITE_VALUES; n++) {
            const bb_site_rule rule = bb_site_rules[n];
            site.values[n] = bb_db_column_typed_number(row, 3 + n);
            if (isnan(site.values[n]) ||
                (has_place && site.values[n] >= rule.least && site.values[n] <= rule.most))
                continue;
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, table '%s', row %d: give %s from %g to %g, the id of a stand or none, and "
                           "the year counted from the import, which is 0",
                           db->path, n < BB_SOIL_WATER ? "climate" : "soil", sqlite3_column_int(row, 1),
                           rule.column, rule.least, rule.most);
        }
        g_array_append_val(rows, site);
    }
    return status;
}

bb_status bb_db_add_site(bb_db *db, bb_site_row row, bb_error *err) {
    static const char *const inserts[] = {
        "INSERT INTO climate (stand_id, year, temperature_c, rain_mm) VALUES (?, ?, ?, ?)",
        "INSERT INTO soil (stand_id, year, water_mm, nutrients_frac) VALUES (?, ?, ?, ?)"};
    bb_status status = BB_OK;
    for (size_t table = 0; table < 2 && status == BB_OK; table++) {
        const double numbers[] = {row.stand_id ? (double)row.stand_id : NAN, row.year, row.values[2 * table],
                                  row.values[2 * table + 1]};
        if (isnan(numbers[2]) && isnan(numbers[3])) continue;
        g_autoptr(sqlite3_stmt) insert = NULL;
        status = bb_db_prepare(db, inserts[table], &insert, err);
        if (status == BB_OK) bb_db_bind_numbers(insert, 1, numbers, 4);
        if (status == BB_OK) status = bb_db_run_statement(db, insert, err);
    }
    return status;
}

bb_status bb_db_add_grown_climate(bb_db *db, double temperature_c, double rain_mm, bb_error *err) {
    if (isnan(temperature_c) && isnan(rain_mm)) return BB_OK;
    g_autoptr(sqlite3_stmt) insert = NULL;
    const bb_status status =
        bb_db_prepare(db, "INSERT INTO climate (year, temperature_c, rain_mm, from_grow) VALUES (?, ?, ?, 1)",
                      &insert, err);
    if (status != BB_OK) return status;
    bb_db_bind_numbers(insert, 1, (double[]){db->plots.year, temperature_c, rain_mm}, 3);
    return bb_db_run_statement(db, insert, err);
}

static int place_among(const char *const *words, const char *word) {
    for (int n = 0; words[n]; n++)
        if (g_strcmp0(words[n], word) == 0) return n;
    return -1;
}

bb_status bb_db_read_regrowth(bb_db *db, bb_regrowth *regrowth, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare(db,
                                     "SELECT id, lower(trim([after])), lower(trim(vegetation)), from_year, "
                                     "fuel_model FROM regrowth ORDER BY from_year, id",
                                     &row, err);
    regrowth->count = 0;
    while (bb_db_next_row(db, row, &status, err)) {
        const int after = place_among(upsets, bb_db_column_text(row, 1)),
                  vegetation = place_among(vegetations, bb_db_column_text(row, 2));
        const double year = bb_db_column_number(row, 3), fuel = bb_db_column_typed_number(row, 4);
        if (after < 1 || vegetation < 0 || !(year >= 1 && year <= 1000) || fuel < 0 || fuel > UINT8_MAX ||
            regrowth->count == BB_MOST_REGROWTH_STAGES) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s, table 'regrowth', row %d: give clear, fire, fuel, prune or retardant; grass, shrub or "
                "forest; a year from 1; and a fuel model's number or none, in at most %d rows",
                db->path, sqlite3_column_int(row, 0), BB_MOST_REGROWTH_STAGES);
        }
        regrowth->stages[regrowth->count++] =
            (bb_regrowth_stage){after, vegetation, (int)year, isnan(fuel) ? 0 : (int)fuel};
    }
    return status;
}

bb_status bb_db_write_regrowth(bb_db *db, const bb_regrowth *regrowth, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    bb_status status = bb_db_prepare(
        db,
        "INSERT INTO regrowth ([after], vegetation, from_year, fuel_model) VALUES (?, ?, ?, nullif(?, 0))",
        &insert, err);
    for (const bb_regrowth_stage *stage = regrowth->stages;
         stage < regrowth->stages + regrowth->count && status == BB_OK; stage++) {
        sqlite3_bind_text(insert, 1, upsets[stage->after], -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 2, vegetations[stage->vegetation], -1, SQLITE_STATIC);
        sqlite3_bind_int(insert, 3, stage->from_year);
        sqlite3_bind_int(insert, 4, stage->fuel_model);
        status = bb_db_run_statement(db, insert, err);
    }
    return status;
}
