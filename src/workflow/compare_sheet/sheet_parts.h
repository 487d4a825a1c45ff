// What the writers of a comparison's files share.
#ifndef BACKBURN_WORKFLOW_COMPARE_SHEET_SHEET_PARTS_H
#define BACKBURN_WORKFLOW_COMPARE_SHEET_SHEET_PARTS_H

#include "gis/geotiff.h"
#include "gis/palette.h"
#include "gis/terrain.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare_sheet/sheet.h"

typedef enum { BB_MAP_CHANCE, BB_MAP_FLAME, BB_MAP_CHANGE, BB_PLAN_MAPS } bb_plan_map;

typedef struct {
    const char *name, *title, *unit, *description;
    float (*at)(const void *plan_cells, size_t cell);
} bb_plan_map_kind;
extern const bb_plan_map_kind bb_plan_maps[BB_PLAN_MAPS];

// The source of a map's values.
typedef struct {
    const bb_compare_sheet *sheet;
    const bb_cell_tally *change;
} bb_plan_cells;

// What is the same on the maps of every plan.
typedef struct {
    bb_classes classes[BB_PLAN_MAPS];
    bb_extent burned, changed;  // around the cells that burned, and those whose chance a plan changed
    bb_extent treated;
} bb_map_survey;

bb_map_survey bb_survey_maps(const bb_compare_sheet *sheet);

// `seen` with a margin, and the plans too unless that would leave it a speck. All the map if both are empty.
bb_extent bb_comparison_frame(bb_grid grid, bb_extent seen, bb_extent treated);

// Gives each of the summary's plans its `folder`.
void bb_name_plan_folders(const bb_compare_sheet *sheet);

static inline json_t *bb_plan_summary(const bb_compare_sheet *sheet, int plan) {
    return json_array_get(json_object_get(sheet->summary, "plans"), (size_t)plan);
}

// The summary's, which is sure to be UTF-8.
static inline const char *bb_plan_name(const bb_compare_sheet *sheet, int plan) {
    return bb_text_in(bb_plan_summary(sheet, plan), "plan");
}

// The baseline, then the best plan, and so on. Release this and the title with g_free.
int *bb_plans_by_rank(const bb_compare_sheet *sheet);
char *bb_comparison_title(const bb_compare_sheet *sheet);

static inline const char *bb_plan_folder(const bb_compare_sheet *sheet, int plan) {
    return json_string_value(json_object_get(bb_plan_summary(sheet, plan), "folder"));
}

bb_status bb_write_plan_rasters(const bb_compare_sheet *sheet, const bb_map_survey *survey, int plan,
                                const char *folder, bb_error *err);

// By the share of the fires that a building was lost in.
bb_classes bb_loss_classes(const bb_compare_sheet *sheet);

// segments.gpkg, assets.gpkg, buildings.gpkg and backburn.qgs.
bb_status bb_write_comparison_layers(const bb_compare_sheet *sheet, const bb_map_survey *survey,
                                     const char *folder, bb_error *err);

bb_status bb_write_report_html(const bb_compare_sheet *sheet, const bb_map_survey *survey,
                               const bb_terrain *terrain, const char *folder, bb_error *err);

#endif
