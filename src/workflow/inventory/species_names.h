// Which species an inventory means, and the species that a user adds.
#ifndef BACKBURN_WORKFLOW_INVENTORY_SPECIES_NAMES_H
#define BACKBURN_WORKFLOW_INVENTORY_SPECIES_NAMES_H

#include "db/project.h"
#include "src/workflow/inventory/records.h"

// Gives each row the id of its species in this process, or 0 where it names none; release them with g_free.
// An unknown name becomes a species of the project with its group's values, and a warning. `fallback` names
// the group of those that show none, and may be NULL. The report gets `species`: how each name was read.
bb_status bb_read_species_column(bb_db *db, bb_column column, const char *fallback, int **ids, json_t *report,
                                 bb_error *err);

// 0 if the project has no species of that name.
bb_status bb_species_named(bb_db *db, const char *name, int *id, bb_error *err);

// species_table.c

bb_status bb_species_table_read(const char *path, bb_table *table, bb_error *err);
bb_status bb_species_table_store(bb_db *db, const char *path, const bb_table *table, json_t *report,
                                 bb_error *err);

// The built-in species, as that table. Release it with g_free.
char *bb_builtin_species_csv(void);

#endif
