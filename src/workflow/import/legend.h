// Legends: tables that say which fuel and canopy each code of a raster stands for.
#ifndef BACKBURN_WORKFLOW_IMPORT_LEGEND_H
#define BACKBURN_WORKFLOW_IMPORT_LEGEND_H

#include <glib.h>
#include <jansson.h>

#include "backburn/import.h"
#include "backburn/internal/fuel_model.h"

enum { BB_MAX_CLASS_CODE = 1 << 24 };  // every whole number up to here is exact as a float

typedef struct {
    int code;
    int grid_code;  // in a second numbering, such as CORINE's 1-44; the same as `code` if it has none
    char *name, *source;
    int fuel_model, humid_fuel_model;  // BB_FUEL_OFF_MAP for a code that means no data
    int species_id;                    // 0 if it names none
    float canopy_cover_frac, canopy_height_m, canopy_base_m, canopy_density_kg_m3;
} bb_legend_class;

typedef struct {
    GArray *classes;  // of bb_legend_class
    GHashTable *by_code, *by_grid_code;
    bool depends_on_climate;
} bb_legend_table;

// NULL past the last.
const char *bb_builtin_legend_name(int index);

bool bb_legend_is_builtin(const char *name);

// `name` is a built-in legend's or a CSV file's, whose rows may name the `custom` fuel models. Warnings go
// into `report`, which may be NULL.
bb_status bb_legend_read(const char *name, bb_custom_fuels custom, bb_legend_table *legend, json_t *report,
                         bb_error *err);

void bb_legend_free(bb_legend_table *legend);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_legend_table, bb_legend_free)

// NULL if the legend has no such class, or was never read.
const bb_legend_class *bb_legend_find(const bb_legend_table *legend, int code, bool is_grid_code);

#endif
