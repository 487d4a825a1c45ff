#include "backburn/behave.h"

#include "backburn/internal/fail.h"
#include "src/workflow/behave_case.h"
#include "src/workflow/common/fuel_model_file.h"
#include "src/workflow/common/plain_locale.h"
#include "src/workflow/common/report.h"
#include "src/workflow/scene/fire_settings.h"

// In the order of bb_point_calculator, each with the column that marks its table's header.
static const struct {
    const char *name, *key_column;
} calculators[] = {{"surface", "fuel_model"},
                   {"crown", "fuel_model"},
                   {"spotting", "source"},
                   {"wind-adjustment", "canopy_cover_pct"}};

bb_behave_def bb_default_behave_def(void) {
    return (bb_behave_def){.crown_method = BB_CROWN_SCOTT_REINHARDT};
}

// To the digits that a float holds.
static json_t *output_value(const bb_point_output *output) {
    if (output->word) return json_string(output->word);
    if (!isfinite(output->number)) return json_null();
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return json_real(
        g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.6g", output->number + 0.0), NULL));
}

// The name of each column to pass on. One without a name is dropped, as NULL, if it is also empty.
static GPtrArray *column_names(const bb_table *table) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (int c = 0; table->columns[c]; c++) {
        bool used = false;
        for (guint r = 0; !used && r < table->rows->len; r++)
            used = *g_array_index(table->rows, bb_table_row, r).cells[c];
        g_ptr_array_add(names, *table->columns[c] ? g_strdup(table->columns[c])
                               : used             ? g_strdup_printf("unnamed_%d", c + 1)
                                                  : NULL);
    }
    return names;
}

static bb_status calculate_rows(const bb_behave_table *cases, bb_crown_method method, json_t *report,
                                bb_error *err) {
    const bb_table *table = cases->table;
    g_autoptr(GPtrArray) names = column_names(table);
    json_t *rows = json_array();
    json_object_set_new(report, "cases", rows);
    double most_cover_pct = 0;
    for (guint r = 0; r < table->rows->len; r++) {
        const bb_table_row *row = &g_array_index(table->rows, bb_table_row, r);
        json_t *shown = json_object();
        json_array_append_new(rows, shown);
        for (guint c = 0; c < names->len; c++) {
            if (names->pdata[c])
                json_object_set_new(shown, names->pdata[c],
                                    bb_json_text(*row->cells[c] ? row->cells[c] : NULL));
        }
        bb_point_case point = {.crown_method = method};
        const bb_status status = bb_behave_read_case(cases, row, &point, shown, err);
        if (status != BB_OK) return status;
        most_cover_pct = fmax(most_cover_pct, point.canopy_cover_pct);
        const bb_point_result result = bb_point_calculate(cases->calculator, &point);
        for (const bb_point_output *output = result.outputs; output->name; output++)
            json_object_set_new(shown, output->name, output_value(output));
    }
    if (most_cover_pct > 0 && most_cover_pct <= 1)
        bb_report_warn(
            report, "canopy_cover_pct is never above 1, and was read as percent; multiply fractions by 100");
    if (table->comment_rows)
        bb_report_warn(report, "rows that start with # were left out as comments: %d", table->comment_rows);
    return BB_OK;
}

static bb_status find_calculator(const bb_behave_def *def, bb_point_calculator *calculator, bb_error *err) {
    if (!def->calculator || !def->cases)
        return bb_fail(err, BB_BAD_USAGE, "behave needs a calculator and a table of cases");
    if ((unsigned)def->crown_method > BB_CROWN_CRUZ)
        return bb_fail(err, BB_BAD_USAGE, "there is no such crown method");
    for (size_t n = 0; n < G_N_ELEMENTS(calculators); n++) {
        *calculator = (bb_point_calculator)n;
        if (g_str_equal(def->calculator, calculators[n].name)) return BB_OK;
    }
    return bb_fail(err, BB_BAD_USAGE,
                   "'%s' is not a calculator; use surface, crown, spotting or wind-adjustment",
                   def->calculator);
}

bb_status bb_behave(const bb_behave_def *def, char **report_text, bb_error *err) {
    BB_USE_PLAIN_LOCALE();
    g_auto(bb_table) table = {0};
    bb_behave_table cases = {.path = def->cases, .table = &table};
    bb_status status = find_calculator(def, &cases.calculator, err);
    if (status != BB_OK) return status;
    status = bb_table_read(
        def->cases,
        (bb_table_def){.required = (const char *[]){calculators[cases.calculator].key_column, NULL}}, &table,
        err);
    if (status != BB_OK) return status;
    if (table.rows->len == 0)
        return bb_fail(err, BB_BAD_INPUT, "%s has no cases; add a row under the header for each", def->cases);

    json_auto_t *report = bb_report_new();
    json_object_set_new(report, "calculator", json_string(def->calculator));
    if (cases.calculator == BB_POINT_CROWN)
        json_object_set_new(report, "crown_method", json_string(bb_crown_method_name(def->crown_method)));
    if (def->fuel_models) {
        json_object_set_new(report, "fuel_models", bb_json_text(def->fuel_models));
        status = bb_fuel_model_file_read(def->fuel_models, &cases.custom_fuels, report, err);
    }
    if (status == BB_OK) status = calculate_rows(&cases, def->crown_method, report, err);
    free(cases.custom_fuels.models);
    return status == BB_OK ? bb_report_to_text(report, report_text, err) : status;
}
