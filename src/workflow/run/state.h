// One run on its way from the settings to the outputs, and the steps that take it there.
#ifndef BACKBURN_WORKFLOW_RUN_STATE_H
#define BACKBURN_WORKFLOW_RUN_STATE_H

#include "backburn/run.h"
#include "db/run_inputs.h"
#include "gis/air_file.h"
#include "gis/burn_sheet.h"
#include "src/sim/front_run.h"
#include "src/sim/terrain_wind.h"
#include "src/workflow/common/out_folder.h"
#include "src/workflow/common/places.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/plan/shape.h"
#include "src/workflow/scene/buildings.h"
#include "src/workflow/scene/coupled_events.h"
#include "src/workflow/scene/coupled_scene.h"
#include "src/workflow/scene/fire_settings.h"
#include "src/workflow/scene/front_scene.h"
#include "src/workflow/weather/weather.h"

// What a burn adds up to.
typedef struct {
    double burned_ha, by_fire_type_ha[BB_FIRE_ACTIVE_CROWN + 1];
    double p95_flame_length_m, max_flame_length_m, max_intensity_kw_m, max_spread_m_s;
    size_t burned_cells, trees_reached, trees_crowned, buildings_ignited, buildings_lost;
} bb_burn_totals;

typedef struct {
    char *name;  // for messages
    OGRGeometryH area;
    bb_ground_edit edit;  // for each of its cells
} bb_drop;

// The recorded run that one repeats.
typedef struct {
    int id;
    const char *plan;  // NULL for the untreated land
    double burned_ha;
    const char *folder;  // that its files are unpacked under, with a slash at its end
} bb_earlier_run;

typedef struct {
    const bb_run_def *def;
    const bb_earlier_run *earlier;  // may be NULL
    json_t *report;
    GString *caveats;  // the model, and those warnings that also go on the map

    // Read from the project.
    char *import_report;
    bb_forest_time forest;  // with both its year and its state
    bb_plan_shape plan;
    GArray *barriers;  // of bb_barrier: the roads and the water
    bb_buildings buildings;
    GArray *ignition_parts;  // of bb_timed_place
    OGRGeometryH ignition;   // all of them
    bb_grid grid;            // of the burn: the project's, or for `coupled` the window
    bb_landscape land;       // under the grid, and around it for the map
    size_t ignited_cells;
    bb_fire_weather weather;
    GArray *files;  // of bb_run_file, for the record

    // For `front` and `cells`.
    bb_fuel_map fuel_map;
    bb_front_ground ground;
    GArray *lit;  // of bb_lit_point

    // For `coupled`, alone or in a focus.
    bb_grid window;
    bb_coupled_events events;
    uint8_t *cleared;  // on the window: by the plan, roads and water
    GArray *trees;     // of bb_tree, as the plan has thinned and pruned them
    bb_treated_patches treated;
    bb_sounding sounding;
    GArray *drops;                              // of bb_drop
    OGRGeometryH water_drops, retardant_drops;  // the ground that they cover; NULL for none
    OGRGeometryH focus_area;
    uint8_t *focus;  // on the grid
    bb_air_file *air_file;
    bb_out_folder folder;  // begun before the fire only for that file

    // Made by the model.
    bb_burn burn;
    GArray *crossings;  // of bb_mapped_crossing; NULL if the model does not record them
    bb_coupled_run_facts coupled_facts;
    const char *backend;
    double compute_s;
    bb_perimeters perimeters;
    bb_burn_totals totals;
} bb_run_state;

// run.c

void bb_run_state_clear(bb_run_state *run);
// `earlier` may be NULL.
bb_status bb_run_after(const bb_run_def *def, const bb_earlier_run *earlier, char **report, bb_error *err);

// Finds out now whether the project could be written later.
bb_status bb_check_recordable(const char *project, bb_error *err);

// At the state that is asked for, which goes into the report.
bb_status bb_run_open_project(bb_run_state *run, bb_db **db, bb_error *err);

// With enough around the grid to fill the map's frame when the fire fills the grid.
bb_extent bb_run_land_extent(bb_grid grid);

// The rasters, roads and water, once the grid is known.
bb_status bb_run_read_land(bb_run_state *run, bb_db *db, bb_error *err);

// Once the ignition, the grid and the land are known.
bb_status bb_run_set_weather(bb_run_state *run, bb_error *err);

// settings.c

// Refuses what is missing or implausible.
bb_status bb_run_check_settings(const bb_run_def *def, json_t *report, bb_error *err);

// The same for a fire that writes nothing, and need not be lit yet.
bb_status bb_run_check_fire(const bb_run_def *def, json_t *report, bb_error *err);

// Adds `settings` and `defaults` to the report.
void bb_run_report_settings(bb_run_state *run);

// kept_files.c
// Once they have been read: takes copies of the files that the settings name, for the record.
void bb_run_keep_files(bb_run_state *run);

// rerun.c
// Says whether the fire came out as the earlier one did, and names its files without their folder.
void bb_run_report_earlier(bb_run_state *run);

// ignition.c

bb_status bb_run_read_ignition(bb_run_state *run, bb_db *db, bb_error *err);

// Its steps, for an ignition that is not read. The geometry is copied.
void bb_run_begin_ignition(bb_run_state *run);
bb_status bb_run_add_ignition(bb_run_state *run, bb_timed_place part, bb_error *err);

// Of the parts that start first. The sun and true north are taken there, so that a later ignition changes
// nothing before its time.
bb_extent bb_run_first_lit(const bb_run_state *run);

// lighting.c

// Once the grid, the land and the cleared ground are known.
bb_status bb_run_light_ignition(bb_run_state *run, bb_error *err);

// front.c and coupled.c: all that is particular to one model

bb_status bb_run_front_prepare(bb_run_state *run, bb_db *db, bb_error *err);
// `wind` is read only if the settings ask for the terrain's.
bb_front_run_def bb_run_front_def(const bb_run_state *run, const bb_terrain_wind *wind);
bb_status bb_run_front_burn(bb_run_state *run, bb_error *err);

bb_status bb_run_coupled_choose_grid(bb_run_state *run, bb_db *db, bb_error *err);
void bb_run_warn_of_clipping(bb_run_state *run);
bb_status bb_run_coupled_clear(bb_run_state *run, bb_error *err);
// Once the weather is known: the sounding and the trees.
bb_status bb_run_coupled_read_scene(bb_run_state *run, bb_db *db, bb_error *err);
bb_coupled_run_def bb_run_coupled_def(bb_run_state *run);
bb_status bb_run_coupled_burn(bb_run_state *run, bb_error *err);

// coupled_report.c

json_t *bb_run_coupled_facts(const bb_run_state *run);
void bb_run_coupled_add_caveats(bb_run_state *run);

// focus.c: `coupled` inside `front`

// Also chooses the window.
bb_status bb_run_focus_read(bb_run_state *run, bb_db *db, bb_error *err);

// In place of bb_front_run. It adds `focus` to the report.
bb_status bb_run_focus_burn(bb_run_state *run, const bb_front_run_def *front, bb_front_run_facts *facts,
                            bb_error *err);
void bb_run_focus_add_caveats(bb_run_state *run);

// drops.c

#define BB_DROPS_CAVEAT "A drop is assumed to cover its ground evenly, and its effect is not validated."

typedef enum { BB_DROP_WIDTH, BB_DROP_COVERAGE } bb_drop_measure;

// Refuses an implausible value. `name` is for the message.
bb_status bb_drop_check(const char *name, bb_drop_measure measure, double value, bb_error *err);

// An empty array of bb_drop, which owns their names and areas.
GArray *bb_drops_new(void);

// A point covers a disc, and a line a strip. `name` is copied.
bb_status bb_drops_add(GArray *drops, const char *name, OGRGeometryH drawn, double width_m,
                       bb_ground_edit edit, bb_error *err);

bb_status bb_run_read_drops(bb_run_state *run, bb_db *db, bb_error *err);

// Adds an array of bb_drop to the report's `drops`, and to the coupled model's events or the orders of a
// ground that is not yet made, or both.
bb_status bb_run_let_drops_fall(bb_run_state *run, const GArray *drops, bb_error *err);

// town.c

#define BB_BUILDINGS_CAVEAT                                                                                  \
    "How buildings catch and burn rests on assumed constants, and is not validated: compare plans by it, "   \
    "and do not read it house by house."
#define BB_BURN_PERIOD_CAVEAT                                                                                \
    "Buildings catch and burn outside --burn-period too; the vegetation that they light then waits for it."
#define BB_CELLS_CAVEAT                                                                                          \
    "The chances of the model “cells” are heuristic: it is for training, not for planning. It ignores fuel " \
    "moisture and crown fire."

// Once the coupled model has burned.
bb_status bb_run_expose_buildings(bb_run_state *run, bb_error *err);

// Adds `buildings` and `crews` to the report, and the buildings to the totals.
void bb_run_report_town(bb_run_state *run);

// fields.c: air.nc, which is written while the fire burns

// Refuses a file that would be too large.
bb_status bb_run_fields_check(const bb_run_state *run, bb_error *err);
bb_air_camera bb_run_fields_camera(bb_run_state *run);
bb_status bb_run_fields_finish(bb_run_state *run, bb_error *err);

// summary.c

// A warning that is also printed on the map: a whole sentence. It is said only once.
__attribute__((format(printf, 2, 3))) void bb_run_caveat(bb_run_state *run, const char *format, ...);

void bb_run_repeat_import_assumptions(bb_run_state *run);

// Adds up the burn, and puts the result first in the report.
void bb_run_summarise(bb_run_state *run);

// outputs.c

// For writing. The project was closed while the fire burned, and it is an error if it was imported anew.
bb_status bb_run_reopen_project(const bb_run_state *run, bb_db **db, bb_error *err);

// Results are worth more than their record: BB_LOCKED closes the project and becomes a warning.
bb_status bb_run_forgo_record(bb_run_state *run, bb_status status, bb_db **db);

// Writes the files and records the run: both, or neither.
bb_status bb_run_deliver(bb_run_state *run, bb_error *err);

#endif
