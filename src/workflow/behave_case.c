#include "src/workflow/behave_case.h"

#include "backburn/internal/fail.h"
#include "gpu/physics/torching_species.h"
#include "src/workflow/common/fuel_model_file.h"

typedef struct {
    const bb_behave_table *cases;
    const bb_table_row *row;
    json_t *shown;
    bb_error *err;
} reader;

static const char *cell(const reader *from, const char *column) {
    return bb_table_cell(from->cases->table, from->row, column);
}

static bool has_column(const reader *from, const char *column) {
    return g_strv_contains((const char *const *)from->cases->table->columns, column);
}

static bb_status refuse(const reader *from, const char *column, const char *wanted) {
    const char *path = from->cases->path, *text = cell(from, column);
    if (!has_column(from, column)) {
        return bb_fail(from->err, BB_BAD_INPUT,
                       "%s has no column %s, which row %d needs; add it, or rename yours", path, column,
                       from->row->number);
    }
    g_autofree char *found = *text ? g_strdup_printf("'%.80s'", text) : g_strdup("empty");
    return bb_fail(from->err, BB_BAD_INPUT, "%s, row %d: %s is %s; give %s", path, from->row->number, column,
                   found, wanted);
}

static bb_status read_fuel(const reader *from, bb_point_case *point) {
    point->fuel = bb_fuel_model_named(from->cases->custom_fuels, cell(from, "fuel_model"));
    if (!point->fuel) {
        return refuse(from, "fuel_model",
                      "the number or unique code of a standard fuel model, such as 165 or TU5, or of one in "
                      "--fuel-models");
    }
    json_object_set_new(from->shown, "fuel_model", json_integer(point->fuel->number));
    return BB_OK;
}

// "Douglas-fir" is douglas_fir.
static char *as_word(const char *text) {
    return g_strdelimit(g_ascii_strdown(text, -1), " -", '_');
}

static bb_status read_ember_source(const reader *from, bb_point_case *point) {
    g_autofree char *source = as_word(cell(from, "source")), *species = as_word(cell(from, "species"));
    if (!g_str_equal(source, "surface") && !g_str_equal(source, "torching"))
        return refuse(from, "source", "torching or surface");
    json_object_set_new(from->shown, "source", json_string(source));
    if (g_str_equal(source, "surface")) return BB_OK;
    point->species = bb_torching_species_find(species);
    if (point->species) {
        json_object_set_new(from->shown, "species", json_string(species));
        return BB_OK;
    }
    g_autoptr(GString) names = g_string_new("the most alike of");
    for (const bb_torching_species *known = bb_torching_species_table; known->name; known++)
        g_string_append_printf(names, "%s %s", known == bb_torching_species_table ? "" : ",", known->name);
    return refuse(from, "species", names->str);
}

static bb_status read_number(const reader *from, const bb_point_input *input, bb_point_case *point) {
    const char *text = cell(from, input->name);
    const bool needed = input->need == BB_NEEDED ||
                        input->need == (point->species ? BB_NEEDED_BY_TREES : BB_NEEDED_BY_SURFACE);
    double *number = bb_point_number(point, input);
    *number = NAN;
    if (!needed && !*text) return BB_OK;
    if (!bb_table_number(text, number) || *number < input->least || *number > input->most) {
        g_autofree char *range =
            g_strdup_printf("a bare number from %g to %g, in the column's unit", input->least, input->most);
        return refuse(from, input->name, range);
    }
    json_object_set_new(from->shown, input->name, json_real(*number));
    return BB_OK;
}

bb_status bb_behave_read_case(const bb_behave_table *cases, const bb_table_row *row, bb_point_case *point,
                              json_t *shown, bb_error *err) {
    const reader from = {cases, row, shown, err};
    bb_status status = BB_OK;
    if (cases->calculator == BB_POINT_SURFACE || cases->calculator == BB_POINT_CROWN)
        status = read_fuel(&from, point);
    if (cases->calculator == BB_POINT_SPOTTING) status = read_ember_source(&from, point);
    for (const bb_point_input *input = bb_point_inputs; status == BB_OK && input->name; input++) {
        if (bb_point_reads(cases->calculator, input)) status = read_number(&from, input, point);
    }
    if (status == BB_OK && point->canopy_base_height_m > point->canopy_height_m)
        return refuse(&from, "canopy_base_height_m", "no more than canopy_height_m");
    return status;
}
