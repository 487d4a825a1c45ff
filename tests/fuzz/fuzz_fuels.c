// Custom fuel models, legends, and the point calculator's cases.
#include "backburn/backburn.h"
#include "backburn/internal/fuel_quantities.h"
#include "src/workflow/common/fuel_model_file.h"
#include "src/workflow/common/report.h"
#include "src/workflow/import/legend.h"
#include "tests/fuzz/fuzz.h"

static bool reads_fuel_models(const char *path) {
    json_auto_t *report = bb_report_new();
    bb_custom_fuels custom = {0};
    const bool is_read = fuzz_accepts(bb_fuel_model_file_read(path, &custom, report, &fuzz_error));
    for (size_t n = 0; is_read && n < custom.count; n++) {
        bb_fuel_model *model = &custom.models[n];
        FUZZ_REQUIRE(g_utf8_validate(model->code, -1, NULL) && g_utf8_validate(model->name, -1, NULL));
        for (int i = 0; i < BB_FUEL_QUANTITIES; i++) FUZZ_REQUIRE(isfinite((float)*bb_fuel_value(model, i)));
    }
    free(custom.models);
    return is_read;
}

static bool reads_legend(const char *path) {
    json_auto_t *report = bb_report_new();
    g_auto(bb_legend_table) legend = {0};
    if (!fuzz_accepts(bb_legend_read(path, (bb_custom_fuels){0}, &legend, report, &fuzz_error))) return false;
    for (guint n = 0; n < legend.classes->len; n++) {
        const bb_legend_class *class = &g_array_index(legend.classes, bb_legend_class, n);
        FUZZ_REQUIRE(bb_legend_find(&legend, class->code, false) == class);
        FUZZ_REQUIRE(fuzz_within(class->canopy_cover_frac, 0, 1) && isfinite(class->canopy_density_kg_m3));
        FUZZ_REQUIRE(class->canopy_cover_frac == 0 || class->canopy_base_m < class->canopy_height_m);
    }
    return true;
}

// A result that is not finite is written as null.
static bool calculates(const char *calculator, const char *result, const char *path, size_t size) {
    const bb_behave_def def = {calculator, path, .crown_method = (bb_crown_method)(size % 3)};
    char *text = NULL;
    if (!fuzz_accepts(bb_behave(&def, &text, &fuzz_error))) return false;
    json_auto_t *report = json_loads(text, 0, NULL);
    bb_free_text(text);
    const json_t *cases = json_object_get(report, "cases");
    FUZZ_REQUIRE(json_array_size(cases) > 0);
    for (size_t n = 0; n < json_array_size(cases); n++)
        FUZZ_REQUIRE(bb_number_in(json_array_get(cases, n), result) >= 0);
    return true;
}

bool fuzz_fuels(const char *bytes, size_t size) {
    const char *path = fuzz_file("fuels.txt", bytes, size);
    return reads_fuel_models(path) + reads_legend(path) +
           calculates("surface", "flame_length_m", path, size) +
           calculates("crown", "final_flame_length_m", path, size) +
           calculates("spotting", "max_distance_m", path, size) +
           calculates("wind-adjustment", "wind_adjustment_factor", path, size);
}
