// What `grow` can do to a forest.
#ifndef BACKBURN_WORKFLOW_GROW_STEPS_H
#define BACKBURN_WORKFLOW_GROW_STEPS_H

#include "db/runs.h"
#include "src/workflow/forest/woodland.h"
#include "src/workflow/plan/shape.h"

// upsets.c. Each sets the canopy and the fuel of the cells that it changes.

bb_status bb_woodland_treat(bb_woodland *wood, const bb_plan_shape *plan, bb_error *err);
bb_status bb_woodland_burn(bb_woodland *wood, const bb_db_past_run *run, bb_error *err);

// years.c

// Sets each stand's `growth_frac` for the coming year from an array of bb_site_row, and gives that of other
// ground.
float bb_woodland_set_sites(bb_woodland *wood, const GArray *sites);

// The stored trees grow one by one, and the rest as stands.
bb_status bb_woodland_grow_a_year(bb_woodland *wood, const GArray *sites, bb_error *err);

// After years of growth: every cell's canopy, and the fuel of those that are recovering.
bb_status bb_woodland_refresh(bb_woodland *wood, bb_error *err);

// outside.c: by a program of the user's, through the tables of docs/growth-interface.md
bb_status bb_woodland_grow_outside(bb_woodland *wood, const GArray *sites, const char *command, int years,
                                   bb_error *err);

// Takes the two tables that the program left in `folder`.
bb_status bb_woodland_read_answer(bb_woodland *wood, const char *folder, bb_error *err);

#endif
