#include "src/workflow/common/fuel_model_file.h"

#include <math.h>

#include "backburn/internal/fail.h"
#include "backburn/internal/fuel_quantities.h"
#include "gis/session.h"
#include "gis/table.h"
#include "gpu/physics/fuel_model.h"
#include "src/workflow/common/report.h"

#define TON_ACRE_PER_T_HA 0.44608969
#define BTU_LB_PER_KJ_KG (1 / 2.326)
#define DENSEST_TON_ACRE_FT 175.0  // a quarter of it solid wood: five times the densest standard model

enum { FIRST_BARE = 91, LAST_BARE = 99 };

// The units that a quantity may come in, beside its own. The first of each is the one of a metric .fmd.
typedef struct {
    const char *own, *name;
    double to_own;
} other_unit;

static const other_unit other_units[] = {
    {"ton_acre", "t_ha", TON_ACRE_PER_T_HA}, {"ton_acre", "kg_m2", 10 * TON_ACRE_PER_T_HA},
    {"per_ft", "per_cm", 100 * BB_M_PER_FT}, {"per_ft", "per_m", BB_M_PER_FT},
    {"ft", "cm", 0.01 / BB_M_PER_FT},        {"ft", "m", 1 / BB_M_PER_FT},
    {"btu_lb", "kj_kg", BTU_LB_PER_KJ_KG},   {0}};

// One model as a file words it.
typedef struct {
    const char *path, *place;  // "line" or "row"
    int place_number;
    const char *number, *code, *name, *dynamic, *values[BB_FUEL_QUANTITIES];
    const other_unit *units[BB_FUEL_QUANTITIES];  // NULL for a quantity's own
    const char *unit_advice;
} entry;

#define refuse(from, err, format, ...)                                                                       \
    bb_fail((err), BB_BAD_INPUT, "%s, %s %d: " format, (from)->path, (from)->place, (from)->place_number,    \
            __VA_ARGS__)

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bb_status read_quantities(const entry *from, bb_fuel_model *model, bb_error *err) {
    for (int i = 0; i < BB_FUEL_QUANTITIES; i++) {
        double *value = bb_fuel_value(model, i);
        if (!bb_table_number(from->values[i], value)) *value = NAN;
        // A blank ratio or heat is a fault only where the model has such fuel.
        if (!*from->values[i] && bb_fuel_quantities[i].least > 0) *value = 0;
        if (from->units[i]) *value *= from->units[i]->to_own;
    }
    const int wrong = bb_implausible_fuel_quantity(model);
    if (wrong >= 0) {
        const bb_fuel_quantity *quantity = &bb_fuel_quantities[wrong];
        const other_unit unit =
            from->units[wrong] ? *from->units[wrong] : (other_unit){NULL, quantity->unit, 1};
        return refuse(from, err, "%s_%s is '%.40s', but a plausible one is a number from %.5g to %.5g; %s",
                      quantity->name, unit.name, from->values[wrong], quantity->least / unit.to_own,
                      quantity->most / unit.to_own, from->unit_advice);
    }
    if (bb_fuel_load_ton_acre(model) <= DENSEST_TON_ACRE_FT * model->depth_ft) return BB_OK;
    return refuse(from, err, "the fuel is packed too tightly to be a fuel bed; check the depth, and %s",
                  from->unit_advice);
}

static bb_status read_model(const entry *from, bb_fuel_model *model, bb_error *err) {
    double number = 0;
    if (!bb_table_number(from->number, &number) || number != floor(number) || number < 1 ||
        number >= BB_FUEL_NUMBERS) {
        return refuse(from, err, "the model's number is '%.40s'; choose one from 1 to %d, best from 14 to 89",
                      from->number, BB_FUEL_NUMBERS - 1);
    }
    *model = (bb_fuel_model){.number = (int)number,
                             .dynamic = matches("^(d|dynamic|1([.,]0)?|true|yes)$", from->dynamic)};
    const char *code = *from->code ? from->code : from->number;
    if (g_strlcpy(model->code, code, sizeof model->code) >= sizeof model->code) {
        return refuse(from, err, "the code '%.40s' is too long; shorten it to %zu letters", code,
                      sizeof model->code - 1);
    }
    const char *whole_letters_end = NULL;
    g_strlcpy(model->name, *from->name ? from->name : code, sizeof model->name);
    g_utf8_validate(model->name, -1, &whole_letters_end);
    model->name[whole_letters_end - model->name] = '\0';

    const bb_status status = read_quantities(from, model, err);
    const bool is_static = *from->dynamic ? matches("^(s|static|0([.,]0)?|false|no)$", from->dynamic)
                                          : model->load_herb_ton_acre == 0;
    if (status != BB_OK || model->dynamic || is_static) return status;
    return refuse(from, err,
                  "dynamic is '%.40s'; write dynamic if the herbs cure as they dry, or else static",
                  from->dynamic);
}

static bb_status add_model(const entry *from, bb_custom_fuels *custom, bb_error *err) {
    bb_fuel_model model;
    const bb_status status = read_model(from, &model, err);
    if (status != BB_OK) return status;
    if (model.number >= FIRST_BARE && model.number <= LAST_BARE) {
        if (!bb_fuel_model_burns(&model) && bb_fuel_model_find(model.number)) return BB_OK;
        return refuse(from, err,
                      "%d to %d are kept for the standard models that do not burn; renumber model %d",
                      FIRST_BARE, LAST_BARE, model.number);
    }
    for (size_t i = 0; i < custom->count; i++) {
        if (custom->models[i].number != model.number) continue;
        return refuse(from, err, "model %d is defined a second time; remove or renumber one", model.number);
    }
    custom->models[custom->count++] = model;
    return BB_OK;
}

// The table's one column for a quantity, and its unit.
static bb_status find_column(const char *path, const bb_table *table, const bb_fuel_quantity *quantity,
                             int *column, const other_unit **unit, bb_error *err) {
    g_autoptr(GString) names = g_string_new(NULL);
    g_string_printf(names, "%s_%s", quantity->name, quantity->unit);
    *column = CSLFindString(table->columns, names->str);
    int found = *column >= 0;
    for (const other_unit *other = other_units; other->own; other++) {
        if (!g_str_equal(other->own, quantity->unit)) continue;
        g_autofree char *name = g_strdup_printf("%s_%s", quantity->name, other->name);
        g_string_append_printf(names, ", %s", name);
        if (CSLFindString(table->columns, name) < 0) continue;
        *column = CSLFindString(table->columns, name);
        *unit = other;
        found++;
    }
    if (found == 1) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has %d columns for %s; it needs exactly one, named with its unit: %s", path, found,
                   quantity->name, names->str);
}

static bb_status read_table(const char *path, const char *text, bb_custom_fuels *custom, bb_error *err) {
    g_auto(bb_table) table = {0};
    entry from = {.path = path, .place = "row", .unit_advice = "check the unit in the column's name"};
    int columns[BB_FUEL_QUANTITIES];
    bb_status status =
        bb_table_parse(path, text, (bb_table_def){.required = (const char *[]){"number", NULL}}, &table, err);
    for (int i = 0; i < BB_FUEL_QUANTITIES && status == BB_OK; i++) {
        status = find_column(path, &table, &bb_fuel_quantities[i], &columns[i], &from.units[i], err);
    }
    for (guint n = 0; status == BB_OK && n < table.rows->len; n++) {
        const bb_table_row *row = &g_array_index(table.rows, bb_table_row, n);
        from.place_number = row->number;
        from.number = bb_table_cell(&table, row, "number");
        from.code = bb_table_cell(&table, row, "code");
        from.name = bb_table_cell(&table, row, "name");
        from.dynamic = bb_table_cell(&table, row, "dynamic");
        for (int i = 0; i < BB_FUEL_QUANTITIES; i++) from.values[i] = row->cells[columns[i]];
        status = add_model(&from, custom, err);
    }
    return status;
}

static bb_status read_fmd_line(entry from, const char *line, bb_custom_fuels *custom, bb_error *err) {
    enum { FIRST_LOAD = 2, LOADS = 5, DYNAMIC = 7, NAME = 15 };
    g_auto(bb_gis_strings) words = CSLTokenizeString2(line, " \t", 0);
    if (CSLCount(words) < NAME) {
        return refuse(
            &from, err,
            "'%.60s' is no fuel model; write its number, code, five loads, static or dynamic, three "
            "surface-to-volume ratios, depth, moisture of extinction, two heats and name, with spaces "
            "between",
            line);
    }
    g_autofree char *name = g_strjoinv(" ", words + NAME);
    from.number = words[0];
    from.code = words[1];
    from.dynamic = words[DYNAMIC];
    from.name = name;
    for (int i = 0; i < BB_FUEL_QUANTITIES; i++) from.values[i] = words[FIRST_LOAD + i + (i >= LOADS)];
    return add_model(&from, custom, err);
}

static void take_metric_units(entry *from) {
    for (int i = 0; i < BB_FUEL_QUANTITIES; i++) {
        const other_unit *unit = other_units;
        while (unit->own && !g_str_equal(unit->own, bb_fuel_quantities[i].unit)) unit++;
        from->units[i] = unit->own ? unit : NULL;
    }
}

// An input file of FARSITE holds the lines of an .fmd, from the key CUSTOM_FUELS_DATA to the next key.
static bb_status read_fmd(const char *path, const char *text, bb_custom_fuels *custom, bb_error *err) {
    const bool is_input = matches("(?m)^\\s*(CUSTOM_FUELS_\\w+|FUEL_MOISTURES_DATA):", text);
    entry from = {.path = path,
                  .place = "line",
                  .unit_advice = is_input ? "check that CUSTOM_FUELS_UNITS says English or Metric, as is true"
                                          : "check that the first line says ENGLISH or METRIC, as is true"};
    if (matches("(?m)^\\s*(CUSTOM_FUELS_UNITS:\\s*)?METRIC(_UNITS)?\\s*$", text)) take_metric_units(&from);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
    bool is_in_list = !is_input;
    bb_status status = BB_OK;
    for (char **line = lines; *line && status == BB_OK; line++) {
        from.place_number++;
        if (!*g_strstrip(*line) || **line == '#') continue;
        if (is_input && g_ascii_isalpha(**line)) {
            is_in_list = matches("^CUSTOM_FUELS_(DATA|UNITS):", *line);
        } else if (is_in_list && (custom->count || matches("^[0-9]|\\s(static|dynamic)\\s+[0-9]", *line))) {
            status = read_fmd_line(from, *line, custom, err);  // what comes before the first is a title
        }
    }
    return status;
}

static bb_status read_file(const char *path, bb_custom_fuels *custom, bb_error *err) {
    g_autofree char *bytes = NULL;
    const bb_status status = bb_text_read(path, &bytes, err);
    if (status != BB_OK || !*bytes) return status;
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    if (EQUAL(CPLGetExtension(path), "csv") || matches("load[ _]1h", text))
        return read_table(path, text, custom, err);
    return read_fmd(path, g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text, custom, err);
}

bb_status bb_fuel_model_file_read(const char *path, bb_custom_fuels *custom, json_t *report, bb_error *err) {
    *custom = (bb_custom_fuels){.models = calloc(BB_FUEL_NUMBERS, sizeof(bb_fuel_model))};
    if (!custom->models) return bb_out_of_memory(err, "the fuel models");
    const bb_status status = read_file(path, custom, err);
    if (status != BB_OK) return status;
    if (custom->count == 0) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "%s defines no fuel model; give an .fmd file, a CSV table, or a FARSITE input file with "
            "CUSTOM_FUELS_DATA",
            path);
    }
    g_autoptr(GString) replaced = g_string_new(NULL);
    for (size_t i = 0; i < custom->count; i++) {
        const bb_fuel_model *standard = bb_fuel_model_find(custom->models[i].number);
        if (standard) g_string_append_printf(replaced, " %d (%s),", standard->number, standard->code);
    }
    if (replaced->len) {
        bb_report_warn(report, "%s has the numbers of the standard models%s and takes their place.", path,
                       replaced->str);
    }
    return BB_OK;
}

const bb_fuel_model *bb_fuel_model_named(bb_custom_fuels custom, const char *text) {
    double number;
    if (bb_table_number(text, &number)) {
        return number == floor(number) && fabs(number) < BB_FUEL_NUMBERS
                   ? bb_fuel_model_among(custom, (int)number)
                   : NULL;
    }
    const bb_fuel_model *found = NULL;
    for (int n = 0; *text && n < BB_FUEL_NUMBERS; n++) {
        const bb_fuel_model *model = bb_fuel_model_among(custom, n);
        if (!model || g_ascii_strcasecmp(model->code, text) != 0) continue;
        if (found) return NULL;
        found = model;
    }
    return found;
}
