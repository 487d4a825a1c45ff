#include "src/workflow/import/legend.h"

#include <math.h>
#include <string.h>

#include "backburn/internal/landscape.h"
#include "gis/table.h"
#include "gpu/physics/fuel_model.h"
#include "src/forest/species.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/inventory/species_names.h"

static const char nlcd_csv[] = {
#include "data/legends/nlcd.csv.text"
};
static const char worldcover_csv[] = {
#include "data/legends/worldcover.csv.text"
};
static const char corine_csv[] = {
#include "data/legends/corine.csv.text"
};
static const char cglc_csv[] = {
#include "data/legends/cglc.csv.text"
};

static const struct {
    const char *name, *csv;
} builtins[] = {
    {"nlcd", nlcd_csv}, {"worldcover", worldcover_csv}, {"corine", corine_csv}, {"cglc", cglc_csv}};

#define BUILTIN_NAMES "nlcd, worldcover, corine or cglc"

const char *bb_builtin_legend_name(int index) {
    return index < (int)G_N_ELEMENTS(builtins) ? builtins[index].name : NULL;
}

static const char *builtin_csv(const char *name) {
    for (size_t i = 0; name && i < G_N_ELEMENTS(builtins); i++) {
        if (g_ascii_strcasecmp(name, builtins[i].name) == 0) return builtins[i].csv;
    }
    return NULL;
}

bool bb_legend_is_builtin(const char *name) {
    return builtin_csv(name) != NULL;
}

bb_status bb_legend(const char *name, char **report, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    g_autofree char *csv =
        g_strcmp0(name, "species") == 0 ? bb_builtin_species_csv() : g_strdup(builtin_csv(name));
    if (!csv) {
        return bb_fail(err, BB_BAD_USAGE,
                       "there is no built-in legend '%s'; choose " BUILTIN_NAMES ", or species",
                       name ? name : "");
    }
    json_auto_t *result = bb_report_new();
    json_object_set_new(result, "legend", bb_json_text(name));
    json_object_set_new(result, "csv", json_string(csv));
    return bb_report_to_text(result, report, err);
}

// The row that is being read.
typedef struct {
    const char *file;
    const bb_table *table;
    const bb_table_row *row;
    bb_custom_fuels custom;
    bb_error *err;
} row_reader;

static const char *cell_of(row_reader reader, const char *column) {
    return bb_table_cell(reader.table, reader.row, column);
}

static bb_status refuse_cell(row_reader reader, const char *column, const char *wanted) {
    return bb_fail(reader.err, BB_BAD_INPUT, "%s, row %d: %s is '%.80s'; it must be %s", reader.file,
                   reader.row->number, column, cell_of(reader, column), wanted);
}

// "12.0" is a whole number, but "12.000" may be twelve thousand.
static bool read_whole_number(const char *cell, int *number) {
    double value = 0;
    if (!g_regex_match_simple("^[-+]?[0-9]+([.,]00?)?$", cell, 0, 0) || !bb_table_number(cell, &value) ||
        fabs(value) > BB_MAX_CLASS_CODE) {
        return false;
    }
    *number = (int)value;
    return true;
}

static bb_status read_code(row_reader reader, const char *column, int *code) {
    if (read_whole_number(cell_of(reader, column), code)) return BB_OK;
    return refuse_cell(reader, column, "a whole number up to 16777216, with no thousands separator");
}

static bb_status read_fuel_model(row_reader reader, const char *column, int *number) {
    const char *cell = cell_of(reader, column);
    if (read_whole_number(cell, number) &&
        (*number == BB_FUEL_OFF_MAP || bb_fuel_model_among(reader.custom, *number))) {
        return BB_OK;
    }
    int namesakes = 0;
    for (int candidate = 1; candidate < BB_FUEL_NUMBERS; candidate++) {
        const bb_fuel_model *model = bb_fuel_model_among(reader.custom, candidate);
        if (!model || g_ascii_strcasecmp(cell, model->code) != 0) continue;
        *number = candidate;
        namesakes++;
    }
    if (namesakes == 1) return BB_OK;
    if (namesakes > 1) return refuse_cell(reader, column, "a number, since several models have that code");
    return refuse_cell(reader, column,
                       "a standard fuel model (1-13, or one of Scott and Burgan's, such as 165 or TU5), one "
                       "that --fuel-models defines, 99 for "
                       "ground that does not burn, or 0 for no data");
}

static bb_status read_species(row_reader reader, int *species_id) {
    if (!*cell_of(reader, "species")) return BB_OK;
    const bb_species *species = bb_species_by_code(cell_of(reader, "species"));
    if (species) {
        *species_id = species->id;
        return BB_OK;
    }
    return refuse_cell(reader, "species",
                       "empty, or conifer, pine, broadleaf, evergreen-broadleaf, shrub, mixed, or a code "
                       "that 'backburn legend species' lists");
}

// A class has trees if it has cover, and then it needs the rest of a canopy.
static bb_status read_canopy(row_reader reader, bb_legend_class *class) {
    enum { COVER, HEIGHT, BASE, DENSITY, MEASURES };
    static const struct {
        const char *column, *wanted;
        double least, most;
    } measures[MEASURES] = {
        {"canopy_cover_pct", "0 for no trees, or a percentage from 1 to 100", 1, 100},
        {"canopy_height_m", "from 0.5 to 120 m where there is canopy cover", 0.5, 120},
        {"canopy_base_m", "from 0 m to less than the height where there is canopy cover", 0, 120},
        {"canopy_density_kg_m3", "from 0.001 to 1.5 kg/m3 where there is canopy cover", 0.001, 1.5}};
    double values[MEASURES];
    for (int i = 0; i < MEASURES; i++) {
        g_autofree char *cell = g_strdup(cell_of(reader, measures[i].column));
        if (i == COVER && g_str_has_suffix(cell, "%")) g_strchomp(g_strdelimit(cell, "%", ' '));
        const bool is_number = bb_table_number(cell, &values[i]);
        if (i == COVER && is_number && values[i] == 0) return BB_OK;
        if (i == COVER && !*cell) {
            const bool has_height = bb_table_number(cell_of(reader, "canopy_height_m"), &values[HEIGHT]);
            if (!has_height || values[HEIGHT] == 0) return BB_OK;
        }
        if (!is_number || values[i] < measures[i].least || values[i] > measures[i].most ||
            (i == BASE && values[BASE] >= values[HEIGHT])) {
            return refuse_cell(reader, measures[i].column, measures[i].wanted);
        }
    }
    class->canopy_cover_frac = (float)(values[COVER] / 100);
    class->canopy_height_m = (float)values[HEIGHT];
    class->canopy_base_m = (float)values[BASE];
    class->canopy_density_kg_m3 = (float)values[DENSITY];
    return BB_OK;
}

static bb_status read_class(row_reader reader, bb_legend_class *class) {
    class->name = g_strdup(cell_of(reader, "name"));
    class->source = g_strdup(cell_of(reader, "source"));
    bb_status status = read_code(reader, "code", &class->code);
    if (status == BB_OK) status = read_fuel_model(reader, "fuel_model", &class->fuel_model);
    class->grid_code = class->code;
    class->humid_fuel_model = class->fuel_model;
    if (status == BB_OK && *cell_of(reader, "grid_code")) {
        status = read_code(reader, "grid_code", &class->grid_code);
    }
    if (status == BB_OK && *cell_of(reader, "humid_fuel_model")) {
        status = read_fuel_model(reader, "humid_fuel_model", &class->humid_fuel_model);
    }
    if (status == BB_OK) status = read_species(reader, &class->species_id);
    if (status == BB_OK) status = read_canopy(reader, class);
    return status;
}

static bb_status read_classes(const char *name, const bb_table *table, bb_custom_fuels custom,
                              bb_legend_table *legend, bb_error *err) {
    if (table->rows->len == 0) {
        return bb_fail(err, BB_BAD_INPUT, "%s has a header but no rows; add a row for each code", name);
    }
    legend->classes = g_array_new(FALSE, TRUE, sizeof(bb_legend_class));
    g_array_set_size(legend->classes, table->rows->len);
    legend->by_code = g_hash_table_new(g_int_hash, g_int_equal);
    legend->by_grid_code = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < table->rows->len; i++) {
        const row_reader reader = {name, table, &g_array_index(table->rows, bb_table_row, i), custom, err};
        bb_legend_class *class = &g_array_index(legend->classes, bb_legend_class, i);
        const bb_status status = read_class(reader, class);
        if (status != BB_OK) return status;
        const char *unique = "different from that of every earlier row";
        if (!g_hash_table_insert(legend->by_code, &class->code, class))
            return refuse_cell(reader, "code", unique);
        if (!g_hash_table_insert(legend->by_grid_code, &class->grid_code, class)) {
            return refuse_cell(reader, "grid_code", unique);
        }
        legend->depends_on_climate |= class->humid_fuel_model != class->fuel_model;
    }
    return BB_OK;
}

// A misspelt column would otherwise read as an empty one.
static void warn_of_unread_columns(const char *name, const bb_table *table, json_t *report) {
    static const char *const known[] = {"code",
                                        "grid_code",
                                        "name",
                                        "fuel_model",
                                        "humid_fuel_model",
                                        "species",
                                        "canopy_cover_pct",
                                        "canopy_height_m",
                                        "canopy_base_m",
                                        "canopy_density_kg_m3",
                                        "source",
                                        NULL};
    g_autofree char *known_list = g_strjoinv(", ", (char **)known);
    for (char **column = table->columns; *column; column++) {
        if (!**column || g_strv_contains(known, *column)) continue;
        bb_report_warn(report, "%s: the column %s was ignored. A legend's columns are %s.", name, *column,
                       known_list);
    }
}

bb_status bb_legend_read(const char *name, bb_custom_fuels custom, bb_legend_table *legend, json_t *report,
                         bb_error *err) {
    static const char *const required[] = {"code", "fuel_model", NULL};
    *legend = (bb_legend_table){0};
    const char *csv = builtin_csv(name);
    if (!csv && !strpbrk(name, "./") && !g_file_test(name, G_FILE_TEST_EXISTS)) {
        return bb_fail(
            err, BB_BAD_USAGE,
            "--legend %s is neither a file nor a built-in legend; give a CSV table, or " BUILTIN_NAMES, name);
    }
    g_auto(bb_table) table = {0};
    const bb_table_def def = {.required = required};
    const bb_status status =
        csv ? bb_table_parse(name, csv, def, &table, err) : bb_table_read(name, def, &table, err);
    if (status != BB_OK) return status;
    if (report) warn_of_unread_columns(name, &table, report);
    return read_classes(name, &table, custom, legend, err);
}

void bb_legend_free(bb_legend_table *legend) {
    if (!legend->classes) return;
    g_hash_table_unref(legend->by_code);
    g_hash_table_unref(legend->by_grid_code);
    for (guint i = 0; i < legend->classes->len; i++) {
        g_free(g_array_index(legend->classes, bb_legend_class, i).name);
        g_free(g_array_index(legend->classes, bb_legend_class, i).source);
    }
    g_array_unref(legend->classes);
    *legend = (bb_legend_table){0};
}

const bb_legend_class *bb_legend_find(const bb_legend_table *legend, int code, bool is_grid_code) {
    if (!legend->classes) return NULL;
    return g_hash_table_lookup(is_grid_code ? legend->by_grid_code : legend->by_code, &code);
}
