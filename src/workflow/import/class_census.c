#include "src/workflow/import/class_census.h"

#include <math.h>

#include "gpu/physics/fuel_model.h"

enum { MAX_CLASSES = 65536, MAX_LISTED_CODES = 60 };

static int compare_codes(const void *a, const void *b) {
    const int first = ((const bb_class_count *)a)->code, second = ((const bb_class_count *)b)->code;
    return (first > second) - (first < second);
}

bb_class_count *bb_class_count_of(GArray *census, int code) {
    const bb_class_count key = {.code = code};
    return census->len ? bsearch(&key, census->data, census->len, sizeof key, compare_codes) : NULL;
}

static bb_class_count *add_code(GArray *census, int code) {
    guint place = census->len;
    while (place > 0 && g_array_index(census, bb_class_count, place - 1).code > code) place--;
    const bb_class_count count = {.code = code};
    g_array_insert_val(census, place, count);
    return &g_array_index(census, bb_class_count, place);
}

static bb_status count_codes(const bb_import_job *job, const float *codes, GArray *census, bb_error *err) {
    const char *name = bb_import_class_layer(job)->name;
    for (size_t cell = 0; cell < bb_grid_cells(job->land.grid); cell++) {
        if (job->cell_state[cell] != BB_CELL_ON_MAP) continue;
        if (codes[cell] != floorf(codes[cell]) || fabsf(codes[cell]) > BB_MAX_CLASS_CODE) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s holds values such as %.8g, which are not class codes (whole numbers up to %d). "
                "Either it is another kind of layer, or it was interpolated when it was "
                "reprojected: make it again from the original by nearest neighbour (gdalwarp -r "
                "near), or give the original, which needs no reprojecting",
                name, codes[cell], BB_MAX_CLASS_CODE);
        }
        bb_class_count *count = bb_class_count_of(census, (int)codes[cell]);
        if (!count && census->len == MAX_CLASSES) {
            return bb_fail(
                err, BB_BAD_INPUT,
                "%s holds more than the limit of %d different codes; check that it is a map of classes", name,
                MAX_CLASSES);
        }
        if (!count) count = add_code(census, (int)codes[cell]);
        count->cells++;
    }
    return BB_OK;
}

static size_t cells_explained(const bb_legend_table *legend, const GArray *census, bool as_grid_codes) {
    size_t cells = 0;
    for (guint i = 0; i < census->len; i++) {
        const bb_class_count *count = &g_array_index(census, bb_class_count, i);
        if (bb_legend_find(legend, count->code, as_grid_codes)) cells += count->cells;
    }
    return cells;
}

// The built-in legends that have every code, or NULL.
static char *list_fitting_legends(const GArray *census) {
    size_t cells = 0;
    for (guint i = 0; i < census->len; i++) cells += g_array_index(census, bb_class_count, i).cells;
    GString *names = g_string_new(NULL);
    for (int i = 0; bb_builtin_legend_name(i); i++) {
        g_auto(bb_legend_table) legend = {0};
        // Grid codes are left out: they fit any map that numbers its classes from 1.
        if (bb_legend_read(bb_builtin_legend_name(i), (bb_custom_fuels){0}, &legend, NULL, NULL) == BB_OK &&
            cells_explained(&legend, census, false) == cells) {
            g_string_append_printf(names, "%s%s", names->len ? " or " : "", bb_builtin_legend_name(i));
        }
    }
    return g_string_free(names, names->len == 0);
}

static char *describe_cure(const bb_import_def *def, int example_code) {
    if (bb_legend_is_builtin(def->legend)) {
        return g_strdup_printf(
            "Check which product it is. To add codes, save the table with `backburn legend "
            "%s > table.csv`, give each a row, and pass --legend table.csv",
            def->legend);
    }
    const char *custom =
        def->cover ? ""
                   : ". If they are custom models, define them with --fuel-models F, an .fmd file or a table";
    if (def->legend) return g_strdup_printf("Give each a row in %s%s", def->legend, custom);
    return g_strdup_printf("Say what each stands for with --legend table.csv, a file with the header "
                           "code,fuel_model and rows such as %d,99 (99 does not burn)%s",
                           example_code, custom);
}

static bb_status refuse_unknown(const bb_import_job *job, const GArray *census, const GArray *unknown,
                                bb_error *err) {
    const bb_import_def *def = job->def;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(unknown->len, MAX_LISTED_CODES); i++) {
        const bb_class_count *count = &g_array_index(unknown, bb_class_count, i);
        const double area_ha = bb_import_hectares(job, count->cells);
        g_string_append_printf(list, "%s%d (%.*f ha)", i ? ", " : "", count->code, area_ha < 10 ? 2 : 1,
                               area_ha);
    }
    if (unknown->len > MAX_LISTED_CODES)
        g_string_append_printf(list, " and %u more", unknown->len - MAX_LISTED_CODES);
    g_autofree char *fault = def->cover
                                 ? g_strdup_printf("are not in the legend %s", def->legend)
                                 : g_strconcat("are no standard fuel model",
                                               def->fuel_models ? " nor in " : NULL, def->fuel_models, NULL);
    g_autofree char *cure = describe_cure(def, g_array_index(unknown, bb_class_count, 0).code);
    g_autofree char *fitting = list_fitting_legends(census);
    g_autofree char *hint = fitting
                                ? g_strdup_printf(". All its codes are in the legend %s: if that is what it "
                                                  "is, give it to --cover with that --legend",
                                                  fitting)
                                : g_strdup("");
    return bb_fail(err, BB_BAD_INPUT, "%s has unknown codes, which %s: %s. %s%s",
                   bb_import_class_layer(job)->name, fault, list->str, cure, hint);
}

static bb_status explain_codes(const bb_import_job *job, GArray *census, bb_error *err) {
    // A raster is in one numbering throughout.
    const bool as_grid_codes =
        cells_explained(&job->legend, census, true) > cells_explained(&job->legend, census, false);
    g_autoptr(GArray) unknown = g_array_new(FALSE, FALSE, sizeof(bb_class_count));
    for (guint i = 0; i < census->len; i++) {
        bb_class_count *count = &g_array_index(census, bb_class_count, i);
        const bb_legend_class *class = bb_legend_find(&job->legend, count->code, as_grid_codes);
        if (class) {
            count->in_legend = class;
            count->fuel_model =
                job->def->climate == BB_CLIMATE_HUMID ? class->humid_fuel_model : class->fuel_model;
        } else if (!job->def->cover &&
                   (count->code == BB_FUEL_OFF_MAP || bb_fuel_model_among(job->custom_fuels, count->code))) {
            count->fuel_model = count->code;
        } else {
            g_array_append_val(unknown, *count);
        }
    }
    return unknown->len ? refuse_unknown(job, census, unknown, err) : BB_OK;
}

bb_status bb_class_census(const bb_import_job *job, const float *codes, GArray **census, bb_error *err) {
    *census = g_array_new(FALSE, FALSE, sizeof(bb_class_count));
    const bb_status status = count_codes(job, codes, *census, err);
    return status == BB_OK ? explain_codes(job, *census, err) : status;
}
