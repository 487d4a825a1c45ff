#include "src/workflow/weather/sounding.h"

#include <string.h>

#include "backburn/internal/fail.h"
#include "backburn/internal/numbers.h"
#include "gis/table.h"
#include "gpu/physics/moist_air.h"
#include "src/workflow/common/report.h"
#include "src/workflow/weather/units.h"

#define HIGHEST_USED_M 25000.0f  // above any model's air; balloons burst and fall from higher up
#define WOBBLE_M 10.0f           // a sonde can repeat a height, or sink a little
#define WOBBLE_K 1.0f

typedef enum { HEIGHT, AIR, DEW_POINT, HUMIDITY, ROLES } role;

static const struct {
    const char *what, *names, *examples;  // `names` is a pattern for what comes before the unit
    double low, high;
} roles[ROLES] = {
    [HEIGHT] = {"height", "(geopotential_|geometric_)?(height|hght|hgt|altitude|alt|elevation|gph|z)",
                "height_m or height_ft, above sea level", -500, 60000},
    [AIR] = {"temperature", "(air_)?(temperature|temp|t)|tmp(?=[cfk]$)",
             "temperature_c, temperature_f or temperature_k", -100, 60},
    [DEW_POINT] = {"dew point", "dew_?point(_temperature|_temp)?|dwpt|td|dwp(?=[cfk]$)",
                   "dew_point_c, dew_point_f or dew_point_k", -130, 40},
    [HUMIDITY] = {"humidity", "(relative_|rel_)?(humidity|hum)|relh|rh", "rh_pct or rh_frac", 0, 105},
};

typedef struct {
    const char *path;
    bb_table table;
    struct {
        const char *name;  // NULL if the table has none
        bb_unit unit;
        bool states_unit;
    } columns[ROLES];
} reader;

typedef struct {
    int row;
    bb_sounding_level air;  // its humidity may be NAN
} level;

// What follows the role's name in a column's, without marks; NULL if the column is another's.
static char *unit_spelling(role wanted, const char *column) {
    g_autofree char *pattern = g_strdup_printf("^(?:%s)(?:_|$|(?<=tmp|dwp))", roles[wanted].names);
    g_auto(GStrv) halves = g_regex_split_simple(pattern, column, 0, 0);
    const guint count = g_strv_length(halves);
    if (count < 2) return NULL;
    GString *spelling = g_string_new(halves[count - 1]);
    for (const char *const *mark =
             (const char *[]){"_", "abovesealevel", "amsl", "msl", "asl", "degrees", NULL};
         *mark; mark++)
        g_string_replace(spelling, *mark, "", 0);
    return g_string_free(spelling, FALSE);
}

static bb_unit unit_spelled(role wanted, const char *spelling) {
    static const struct {
        role of;
        const char *pattern;
        bb_unit unit;
    } units[] = {{HEIGHT, "^(m|gpm|metres|meters)$", {"m", 1, 0}},
                 {HEIGHT, "^km$", {"km", 1000, 0}},
                 {HEIGHT, "^(ft|feet)$", {"ft", BB_M_PER_FT, 0}},
                 {HUMIDITY, "^(pct|percent|)$", {"percent", 1, 0}},
                 {HUMIDITY, "^frac(tion)?$", {"as a fraction", 100, 0}}};
    if (wanted == AIR || wanted == DEW_POINT) return bb_unit_spelled(BB_AIR_C, spelling);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (units[i].of == wanted && g_regex_match_simple(units[i].pattern, spelling, 0, 0))
            return units[i].unit;
    return (bb_unit){0};
}

static bool has_role(char **columns, role wanted) {
    for (; *columns; columns++) {
        g_autofree char *spelling = unit_spelling(wanted, *columns);
        if (spelling) return true;
    }
    return false;
}

static bool is_header(char **columns, G_GNUC_UNUSED const void *user) {
    return has_role(columns, HEIGHT) && has_role(columns, AIR);
}

static bb_status find_column(reader *own, role wanted, bb_error *err) {
    const char *unclear = NULL;
    for (char **column = own->table.columns; *column; column++) {
        g_autofree char *spelling = unit_spelling(wanted, *column);
        if (!spelling) continue;
        const bb_unit unit = unit_spelled(wanted, spelling);
        if (!unit.name) {
            unclear = *column;
        } else if (own->columns[wanted].name) {
            return bb_fail(err, BB_BAD_INPUT, "%s has two columns of %s, %s and %s; remove or rename one",
                           own->path, roles[wanted].what, own->columns[wanted].name, *column);
        } else {
            own->columns[wanted].name = *column;
            own->columns[wanted].unit = unit;
            own->columns[wanted].states_unit = *spelling;
        }
    }
    if (own->columns[wanted].name || !unclear) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s: the column %s does not state a %s in a known unit; name it %s",
                   own->path, unclear, roles[wanted].what, roles[wanted].examples);
}

// In m, C or percent; NAN if it is missing.
static bb_status read_cell(const reader *own, const bb_table_row *row, role wanted, double *value,
                           bb_error *err) {
    *value = NAN;
    if (!own->columns[wanted].name) return BB_OK;
    const bb_unit unit = own->columns[wanted].unit;
    g_autofree char *cell = g_strdup(bb_table_cell(&own->table, row, own->columns[wanted].name));
    if (wanted == HUMIDITY && unit.scale == 1 && g_str_has_suffix(cell, "%")) *strrchr(cell, '%') = '\0';
    double number;
    const bool is_number = bb_table_number(g_strchomp(cell), &number);
    const bool is_height = wanted == HEIGHT && is_number && number > 0 && number < 99999;  // even 999
    if (!is_height && bb_cell_is_missing(cell)) return BB_OK;
    if (!is_number ||
        (is_height && unit.scale <= 1 && g_regex_match_simple("^[1-9][0-9]?[.,][0-9]{3}$", cell, 0, 0))) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, row %d: the %s '%s' is not a plain number; write it without a unit or a "
                       "thousands separator, or write NA",
                       own->path, row->number, roles[wanted].what, cell);
    }
    *value = (number - unit.zero) * unit.scale;
    if (*value >= roles[wanted].low && *value <= roles[wanted].high) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s, row %d: a %s of %g %s is implausible (the limits are %.6g and %.6g); check the unit in "
        "the column's name, or write NA for a missing value",
        own->path, row->number, roles[wanted].what, number, unit.name,
        roles[wanted].low / unit.scale + unit.zero, roles[wanted].high / unit.scale + unit.zero);
}

static bb_status read_level(const reader *own, const bb_table_row *row, level *read, bb_error *err) {
    double values[ROLES];
    for (role wanted = 0; wanted < ROLES; wanted++) {
        const bb_status status = read_cell(own, row, wanted, &values[wanted], err);
        if (status != BB_OK) return status;
    }
    if (values[DEW_POINT] > values[AIR] + WOBBLE_K) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s, row %d: the dew point is above the temperature; check the columns' names and units",
            own->path, row->number);
    }
    double humidity_frac = values[HUMIDITY] / 100;
    if (isnan(humidity_frac) && !isnan(values[DEW_POINT] + values[AIR])) {  // at any one pressure
        humidity_frac = bb_saturation_frac((float)values[DEW_POINT] + BB_FREEZING_K, 1) /
                        bb_saturation_frac((float)values[AIR] + BB_FREEZING_K, 1);
    }
    *read = (level){row->number, {values[HEIGHT], values[AIR], humidity_frac > 1 ? 1 : humidity_frac}};
    return BB_OK;
}

static bb_status read_levels(const reader *own, GArray *levels, bb_error *err) {
    for (guint i = 0; i < own->table.rows->len; i++) {
        level read;
        const bb_status status =
            read_level(own, &g_array_index(own->table.rows, bb_table_row, i), &read, err);
        if (status != BB_OK) return status;
        if (read.air.height_m <= HIGHEST_USED_M && !isnan(read.air.air_c)) g_array_append_val(levels, read);
    }
    return BB_OK;
}

// From the lowest up, whichever way the file runs.
static bb_status put_in_order(const char *path, const GArray *levels, GArray *rising, bb_error *err) {
    const level *all = (const level *)levels->data;
    const bool descends = levels->len > 1 && all[0].air.height_m > all[levels->len - 1].air.height_m;
    const level *below = NULL;
    for (guint i = 0; i < levels->len; i++) {
        const level *next = &all[descends ? levels->len - 1 - i : i];
        if (!below || next->air.height_m > below->air.height_m) {
            g_array_append_val(rising, next->air);
            below = next;
        } else if (next->air.height_m < below->air.height_m - WOBBLE_M ||
                   fabsf(next->air.air_c - below->air.air_c) > WOBBLE_K) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s, rows %d and %d: the heights %.0f and %.0f m do not rise; give one sounding, in "
                "order of height, with one row for each",
                path, below->row, next->row, below->air.height_m, next->air.height_m);
        }
    }
    if (rising->len >= 2) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has fewer than two rows with a temperature and a height under %.0f km; add levels, or "
                   "check the heights' unit",
                   path, HIGHEST_USED_M / 1000);
}

// A level without one takes that of the level below it, or else the lowest that there is.
static bb_status fill_humidity(const reader *own, GArray *rising, json_t *report, bb_error *err) {
    bb_sounding_level *levels = (bb_sounding_level *)rising->data;
    float held_frac = NAN, most_frac = 0;
    for (guint i = rising->len; i-- > 0;) {
        if (!isnan(levels[i].humidity_frac)) held_frac = levels[i].humidity_frac;
        most_frac = fmaxf(most_frac, levels[i].humidity_frac);
    }
    if (isnan(held_frac)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no humidity; add a column rh_pct or dew_point_c, with values", own->path);
    }
    if (own->columns[HUMIDITY].name && !own->columns[HUMIDITY].states_unit && most_frac > 0 &&
        most_frac <= 0.0101f) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no humidity above 1, so it may be a fraction or a percentage; name the column "
                       "rh_frac or rh_pct",
                       own->path);
    }
    int filled = 0;
    for (guint i = 0; i < rising->len; i++) {
        filled += isnan(levels[i].humidity_frac) != 0;
        if (isnan(levels[i].humidity_frac)) levels[i].humidity_frac = held_frac;
        held_frac = levels[i].humidity_frac;
    }
    if (filled > 0) {
        bb_report_warn(report,
                       "%s has no humidity at %d of its %u levels, which took that of a level next to them.",
                       own->path, filled, rising->len);
    }
    return BB_OK;
}

static bb_status read_table(reader *own, bb_error *err) {
    g_autofree char *text = NULL;
    g_autofree char *csv = NULL;
    bb_status status = bb_text_read(own->path, &text, err);
    if (status == BB_OK) status = bb_sounding_list_to_csv(own->path, text, &csv, err);
    const bb_table_def def = {.is_header = is_header,
                              .wanted = "height_m, temperature_c, and rh_pct or dew_point_c"};
    if (status == BB_OK) status = bb_table_parse(own->path, csv ? csv : text, def, &own->table, err);
    for (role wanted = 0; status == BB_OK && wanted < ROLES; wanted++) status = find_column(own, wanted, err);
    return status;
}

static bool has_winds(char **columns) {
    for (; *columns; columns++)
        if (g_regex_match_simple("wind|^(drct|sknt|sped|wdir|wspd|speed|direction|u|v)(_|$)", *columns, 0, 0))
            return true;
    return false;
}

bb_status bb_sounding_read(const char *path, bb_sounding *sounding, json_t *report, bb_error *err) {
    reader own = {.path = path};
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(level));
    g_autoptr(GArray) rising = g_array_new(FALSE, FALSE, sizeof(bb_sounding_level));
    bb_status status = read_table(&own, err);
    if (status == BB_OK) status = read_levels(&own, levels, err);
    if (status == BB_OK) status = put_in_order(path, levels, rising, err);
    if (status == BB_OK) status = fill_humidity(&own, rising, report, err);
    if (status == BB_OK) {
        if (has_winds(own.table.columns))
            bb_report_warn(
                report, "The winds in %s are not used: the wind aloft follows from the one at 10 m.", path);
        sounding->count = (int)rising->len;
        sounding->levels = g_array_steal(rising, NULL);
    }
    bb_table_free(&own.table);
    return status;
}
