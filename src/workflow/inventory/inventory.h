// An import's inventories, on their way into the forest.
#ifndef BACKBURN_WORKFLOW_INVENTORY_INVENTORY_H
#define BACKBURN_WORKFLOW_INVENTORY_INVENTORY_H

#include "src/workflow/forest/woodland.h"
#include "src/workflow/inventory/records.h"

// What was read while the project was closed. Start it at zero.
typedef struct {
    bb_table species;
    bb_records stands, trees, plots;
    OGRGeometryH trees_area;
    bb_tree_list tops;     // of a canopy height model: only their places and heights
    uint8_t *under_model;  // by cell
} bb_inventory_files;

void bb_inventory_files_free(bb_inventory_files *files);

// The forest as imported, while it is being changed.
typedef struct {
    const bb_import_def *def;
    const bb_inventory_files *files;
    bb_db *db;
    bb_woodland *wood;
    bool canopy_is_measured;  // the map's own
    int usual_species_id;     // from --default-species, or 0
    GPtrArray *stand_names;   // for each stand; NULL for one that is no inventory's
    GHashTable *labels;       // from a new tree's id to its text, which the files hold
    GArray *sites;            // of bb_site_row: those to add
    int64_t next_tree_id;
    size_t measured_lost;  // to trees that were not mapped
} bb_inventory;

// inventory.c

// Changes the forest by the files, stores all its trees if they are few and `is_new`, and writes what
// changed. `added` has the report's part for each file.
bb_status bb_inventory_store(bb_inventory *inventory, bool is_new, json_t *added, bb_error *err);

bb_status bb_inventory_add_stand(bb_inventory *inventory, bb_stand stand, const char *name, int32_t *id,
                                 bb_error *err);

// Stores the plots of the flagged cells, and removes the trees there for which `covers` is true; all if it is
// NULL.
typedef bool (*bb_covers)(const void *user, double east_m, double north_m);
bb_status bb_inventory_clear(bb_inventory *inventory, const uint8_t *cells, bb_covers covers,
                             const void *user, size_t *removed, bb_error *err);

// Gives it an id, a plot and a shape. Its label may be NULL.
bb_status bb_inventory_plant(bb_inventory *inventory, bb_tree tree, const char *label, bb_error *err);

// The species that has most of the basal area.
int bb_leading_species(const bb_tree *trees, const double *stems, size_t count);

// inventory_stands.c
bb_status bb_inventory_add_stands(bb_inventory *inventory, json_t *report, bb_error *err);

// In the stored plots, the generated trees of the flagged cells are made again. Cells with other trees keep
// them.
bb_status bb_inventory_regenerate(bb_inventory *inventory, const uint8_t *taken, bb_error *err);

// tree_list.c

// One for each row of a list, with all its sizes but no place. A row that is no tree has a species of 0.
bb_status bb_read_tree_list(bb_inventory *inventory, bb_column *columns, bb_tree_list *trees, json_t *report,
                            bb_error *err);

// From whichever of its diameter and its height it has. A size that it lacks is 0, but NAN for the crown's
// base.
void bb_complete_tree(bb_tree *tree);

// height_fit.c: gives the trees without a height one that fits those with. The report gets `height_check`.
void bb_fit_heights(bb_tree_list *trees, json_t *report);

// inventory_trees.c
bb_status bb_inventory_add_trees(bb_inventory *inventory, json_t *report, bb_error *err);
bb_status bb_inventory_add_tops(bb_inventory *inventory, json_t *report, bb_error *err);

// inventory_samples.c: a list whose trees each stand for so many a hectare
bb_status bb_inventory_add_samples(bb_inventory *inventory, const bb_column *columns,
                                   const bb_tree_list *trees, json_t *report, bb_error *err);

// tree_tops.c: reads --canopy-model, for a map of which only the grid and the CRS are needed
bb_status bb_find_tree_tops(const bb_import_def *def, const bb_landscape *map, bb_inventory_files *files,
                            json_t *report, bb_error *err);

#endif
