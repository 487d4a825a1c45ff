// A comparison's fires in the coupled model: one after another, each on all threads.
#include "gis/geometry.h"
#include "gpu/physics/random.h"
#include "src/workflow/compare/state.h"
#include "src/workflow/scene/coupled_air.h"

typedef struct {
    bb_comparison *comparison;
    bb_db *db;
    bb_teller teller;
    bb_weather_period *room;
    bb_scar baseline, treated;
    int forest;
} burner;

static bb_status burn(burner *own, const bb_coupled_fire *fire, bb_scar *scar, bb_extent *window,
                      bb_error *err) {
    bb_burn result = {0};
    bb_coupled_run_facts facts = {0};
    const bb_status status = bb_coupled_fire_burn(own->db, fire, &result, &facts, err);
    if (status == BB_OK) bb_scar_of_burn(&result, own->comparison->untreated.grid, scar);
    *window = bb_grid_extent(result.grid);
    bb_burn_free(&result);
    if (facts.backend) {
        own->comparison->untreated.backend = facts.backend;
        own->comparison->threads = facts.threads;
    }
    return scar->out_of_memory ? bb_out_of_memory(err, "the fire") : status;
}

static OGRGeometryH ignition_of(const bb_run_state *untreated, bb_vector at) {
    if (untreated->lit) return OGR_G_Clone(untreated->ignition);
    OGRGeometryH point = OGR_G_CreateGeometry(wkbPoint);
    OGR_G_AddPoint_2D(point, untreated->grid.west_m + at.x * untreated->grid.cell_m,
                      untreated->grid.north_m - at.y * untreated->grid.cell_m);
    return point;
}

// The air joins the whole window, so any plan that reaches into it is burned.
static bb_status burn_through_plans(burner *own, int number, bb_error *err) {
    const bb_comparison *comparison = own->comparison;
    const bb_drawn_fire drawn = bb_draw_fire(comparison->draws, number, own->room);
    g_auto(OGRGeometryH) ignition = ignition_of(&comparison->untreated, drawn.at);
    bb_coupled_fire fire = {.land = &comparison->untreated.land,
                            .def = &comparison->def->fire,
                            .ignition = ignition,
                            .parts = comparison->untreated.lit ? comparison->untreated.ignition_parts : NULL,
                            .barriers = comparison->untreated.barriers,
                            .weather = drawn.weather,
                            .sounding = comparison->untreated.sounding,
                            .seed = number ? bb_address(bb_seed_address(comparison->def->fire.seed), number)
                                           : comparison->def->fire.seed,
                            .crown_base_factor = own->forest == BB_LOW_CROWNS ? 0.5f : 1,
                            .progress = comparison->def->progress};
    bb_extent extent = {0};
    bb_status status = burn(own, &fire, &own->baseline, &extent, err);
    if (status == BB_OK) bb_tell_fire(&own->teller, number, 0, &own->baseline, NULL);
    const bb_extent window = extent;
    for (int plan = 1; status == BB_OK && plan < comparison->plan_count; plan++) {
        fire.plan = &comparison->plans[plan].shape;
        const bool may_differ = bb_plan_shape_reaches(fire.plan, window);
        if (may_differ) status = burn(own, &fire, &own->treated, &extent, err);
        if (status == BB_OK)
            bb_tell_fire(&own->teller, number, plan, &own->baseline, may_differ ? &own->treated : NULL);
    }
    return status;
}

bb_status bb_compare_coupled_prepare(bb_comparison *comparison, bb_error *err) {
    bb_run_state *untreated = &comparison->untreated;
    const bb_fire_def *def = &comparison->def->fire;
    bb_status status = BB_OK;
    bb_weather_period *room = g_new(bb_weather_period, bb_fire_draws_most_periods(comparison->draws) + 1);
    for (int fire = 0; status == BB_OK && fire < bb_fire_draws_count(comparison->draws); fire++) {
        const bb_drawn_fire drawn = bb_draw_fire(comparison->draws, fire, room);
        status = bb_coupled_check_weather(&drawn.weather, err);
    }
    g_free(room);
    return status == BB_OK ? bb_coupled_read_sounding(def, &untreated->land, untreated->grid,
                                                      &untreated->sounding, untreated->report, err)
                           : status;
}

bb_status bb_compare_coupled_burn(bb_comparison *comparison, int forest, int first, int end, int stride,
                                  bb_error *err) {
    burner own = {.comparison = comparison,
                  .forest = forest,
                  .room = g_new(bb_weather_period, bb_fire_draws_most_periods(comparison->draws) + 1)};
    bb_status status = bb_teller_init(&own.teller, &comparison->tallies[forest], err);
    if (status == BB_OK)
        status = bb_project_open(comparison->def->project, BB_DB_READ, &comparison->untreated.forest, &own.db,
                                 err);
    for (int fire = first; status == BB_OK && fire < end; fire += stride)
        status = burn_through_plans(&own, fire, err);
    bb_db_close(own.db);
    bb_teller_free(&own.teller);
    g_free(own.room);
    bb_scar_free(&own.baseline);
    bb_scar_free(&own.treated);
    return status;
}
