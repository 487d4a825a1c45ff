// The codes that a fuel or cover raster holds on the map, and what each stands for.
#ifndef BACKBURN_WORKFLOW_IMPORT_CLASS_CENSUS_H
#define BACKBURN_WORKFLOW_IMPORT_CLASS_CENSUS_H

#include "src/workflow/import/job.h"

typedef struct {
    int code;
    size_t cells;
    const bb_legend_class *in_legend;  // NULL for a fuel model that stands for itself
    int fuel_model;
    size_t tree_cells;
    double cover_sum_frac, height_sum_m, base_sum_m, density_sum_kg_m3;  // over the cells with trees
} bb_class_count;

// `codes` is the raster on the project's grid. Gives an array of bb_class_count in order of code, with no
// trees counted yet. It is an error if a code is not a whole number, or means nothing.
bb_status bb_class_census(const bb_import_job *job, const float *codes, GArray **census, bb_error *err);

// For a code that was counted.
bb_class_count *bb_class_count_of(GArray *census, int code);

#endif
