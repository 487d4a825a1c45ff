#include "gis/session.h"
#include "src/workflow/compare_sheet/sheet_parts.h"

static int by_rank(const void *a, const void *b, void *sheet) {
    const double first = bb_number_in(bb_plan_summary(sheet, *(const int *)a), "rank");
    const double second = bb_number_in(bb_plan_summary(sheet, *(const int *)b), "rank");
    return (first > second) - (first < second);
}

int *bb_plans_by_rank(const bb_compare_sheet *sheet) {
    int *order = g_new(int, sheet->plan_count);
    for (int plan = 0; plan < sheet->plan_count; plan++) order[plan] = plan;
    g_qsort_with_data(order + 1, sheet->plan_count - 1, sizeof *order, by_rank, (void *)sheet);
    return order;
}

char *bb_comparison_title(const bb_compare_sheet *sheet) {
    const char *project = bb_text_in(json_object_get(sheet->summary, "settings"), "project");
    return g_strdup_printf("%s: %s", CPLGetBasename(project),
                           sheet->plan_count > 1 ? "firebreak plans compared"
                                                 : "fires on the untreated land");
}

bb_status bb_compare_sheet_write(const bb_compare_sheet *sheet, const char *folder, bb_progress progress,
                                 bb_error *err) {
    const char *stage = "writing the maps";
    bb_gis_init();
    bb_name_plan_folders(sheet);
    const bb_map_survey survey = bb_survey_maps(sheet);
    bb_status status = BB_OK;
    for (int plan = 0; plan < sheet->plan_count && status == BB_OK; plan++) {
        status = bb_report_progress(progress, stage, plan / (sheet->plan_count + 1.0), err);
        if (status == BB_OK) status = bb_write_plan_rasters(sheet, &survey, plan, folder, err);
    }
    g_auto(bb_terrain) terrain = {0};
    if (status == BB_OK) status = bb_terrain_init(&terrain, sheet->land, err);
    if (status == BB_OK) status = bb_write_hillshade(&terrain, folder, err);
    if (status == BB_OK) status = bb_write_comparison_layers(sheet, &survey, folder, err);
    if (status == BB_OK) status = bb_write_report_html(sheet, &survey, &terrain, folder, err);
    if (status == BB_OK) status = bb_report_progress(progress, stage, 1, err);
    return status;
}
