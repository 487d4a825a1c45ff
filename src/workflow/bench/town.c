#include "src/workflow/bench/town.h"

#include "db/rasters.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/run/state.h"

enum { HOURS = 7 };

typedef struct {
    const char *name;
    bb_spread_rule rule;
    bool has_vegetation;
    int lit_every;  // so many buildings
} scene;

static bb_status time_scene(const bb_run_state *site, scene which, bb_progress progress, json_t *rows,
                            bb_error *err) {
    const bb_town *town = &site->buildings.town;
    g_autoptr(GArray) lit = g_array_new(FALSE, FALSE, sizeof(bb_lit_point));
    for (size_t n = MIN((size_t)which.lit_every, town->buildings.count) / 2; n < town->buildings.count;
         n += which.lit_every) {
        const bb_vector at_m = town->columns.items[town->buildings.items[n].first_column].at_m;
        g_array_append_vals(
            lit, &(bb_lit_point){BB_LIT_BUILDING, bb_scaled(at_m, 1 / (float)site->grid.cell_m), 0}, 1);
    }
    bb_fuel_map map = site->fuel_map;
    if (!which.has_vegetation) memset((void *)map.models, 0, sizeof map.models);
    const bb_weather_period weather = {
        .weather = {30 / 3.6f, 315, {0.03f, 0.04f, 0.05f, 0.3f, 0.6f}, 1}, .air_c = 30, .sunshine_frac = 1};
    const bb_front_run_def def = {.map = &map,
                                  .fire = {.rules = bb_wildfire_rules_of(&site->def->fire),
                                           .weather = {&weather, 1, NULL},
                                           .barriers = site->ground.ground.barriers},
                                  .lit = (const bb_lit_point *)lit->data,
                                  .lit_count = lit->len,
                                  .duration_s = HOURS * 3600,
                                  .progress = progress,
                                  .rule = which.rule,
                                  .town = town};
    bb_burn burn;
    bb_front_run_facts facts;
    g_autoptr(GTimer) timer = g_timer_new();
    const bb_status status = bb_front_run(&def, &burn, &facts, err);
    const double took_s = g_timer_elapsed(timer, NULL);
    json_int_t lost = 0, burned = 0;
    for (size_t n = 0; status == BB_OK && n < town->buildings.count; n++) lost += burn.building_fates[n].lost;
    for (size_t cell = 0; status == BB_OK && cell < bb_grid_cells(burn.grid); cell++)
        burned += burn.fire_type[cell] != 0;
    json_array_append_new(
        rows, json_pack("{ss sI si sI so sf so so}", "scene", which.name, "buildings",
                        (json_int_t)town->buildings.count, "lit", (int)lit->len, "lost", lost, "burned_ha",
                        bb_json_number((double)burned * site->grid.cell_m * site->grid.cell_m / 1e4, 0),
                        "active_cell_steps", facts.active_cell_steps, "compute_s", bb_json_number(took_s, 3),
                        "us_per_active_cell", bb_json_number(1e6 * took_s / facts.active_cell_steps, 4)));
    free(facts.crossings);
    bb_burn_free(&burn);
    return status;
}

bb_status bb_bench_town_report(const char *project, bb_progress progress, char **report, bb_error *err) {
    static const scene scenes[] = {{"buildings alone, 1 s steps", BB_SPREAD_BY_CELLS, false, 25},
                                   {"front", BB_SPREAD_BY_FRONT, true, 100},
                                   {"cells", BB_SPREAD_BY_CELLS, true, INT_MAX}};
    if (!project) return bb_fail(err, BB_BAD_USAGE, "the scene `town` needs a project that has buildings");
    bb_gis_init();
    const bb_run_def def = bb_default_run_def();
    bb_run_state site = {.def = &def, .report = bb_report_new(), .caveats = g_string_new(NULL)};
    g_autoptr(bb_db) db = NULL;
    json_auto_t *rows = json_array();
    bb_status status = bb_project_open(project, BB_DB_READ, NULL, &db, err);
    if (status == BB_OK) site.grid = bb_db_grid(db);
    if (status == BB_OK) status = bb_buildings_read(db, &site.buildings, site.report, err);
    if (status == BB_OK && site.buildings.count == 0) {
        status =
            bb_fail(err, BB_BAD_INPUT,
                    "%s has no buildings; add them with 'backburn import PROJECT --buildings FILE'", project);
    }
    if (status == BB_OK) status = bb_run_read_land(&site, db, err);
    if (status == BB_OK) status = bb_run_front_prepare(&site, db, err);
    for (size_t n = 0; status == BB_OK && n < G_N_ELEMENTS(scenes); n++)
        status = time_scene(&site, scenes[n], progress, rows, err);
    bb_run_state_clear(&site);
    return status == BB_OK ? bb_report_to_text(rows, report, err) : status;
}
