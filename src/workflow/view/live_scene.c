#include "src/workflow/view/live_scene.h"

#include "gis/geometry.h"
#include "src/workflow/common/report.h"
#include "src/workflow/view/draft_parts.h"
#include "src/workflow/view/world_rest.h"

#define STRONGEST_WIND_KM_H 150

static bool is_coupled(const bb_live_scene *scene) {
    return scene->def.fire.model == BB_MODEL_COUPLED;
}

double bb_first_ignition_s(const bb_world *world, const GArray *events) {
    const GArray *parts = world->rest->ignition_parts;
    double first_s = INFINITY;
    for (guint i = 0; i < parts->len; i++)
        first_s = fmin(first_s, g_array_index(parts, bb_timed_place, i).start_s);
    for (guint i = 0; i < events->len; i++) {
        const bb_fire_event *event = &g_array_index(events, bb_fire_event, i);
        if (event->kind == BB_EVENT_IGNITION) first_s = fmin(first_s, event->time_s);
    }
    return first_s;
}

static bb_status check_event(const bb_live_scene *scene, const bb_fire_event *event, bb_error *err) {
    if (!(event->time_s >= 0)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "an event is at %g s, before the fire's start; give a time of 0 or more",
                       event->time_s);
    }
    if (event->kind == BB_EVENT_WIND) {
        const double speed_km_h = event->wind_10m_m_s * BB_KM_H_PER_M_S;
        if (speed_km_h >= 0 && (float)speed_km_h <= STRONGEST_WIND_KM_H && isfinite(event->wind_from_deg))
            return BB_OK;
        return bb_fail(err, BB_BAD_INPUT,
                       "the wind is %g km/h from %g°; give a bearing, and a speed from 0 to %d km/h",
                       speed_km_h, event->wind_from_deg, STRONGEST_WIND_KM_H);
    }
    if (event->kind == BB_EVENT_IGNITION)
        return bb_check_on_map(scene->world, "the ignition", event->at, err);
    if (!is_coupled(scene)) {
        return bb_fail(err, BB_BAD_USAGE,
                       "outside the model `coupled` a drop is a feature of the plan; add it there");
    }
    if (!isfinite(event->at.east_m + event->at.north_m + event->to.east_m + event->to.north_m))
        return bb_fail(err, BB_BAD_INPUT, "an end of the drop is nowhere; draw it again");
    return bb_drop_check("the drop's width", BB_DROP_WIDTH, event->width_m, err);
}

// The run's messages call an ignition by its longitude and latitude.
static void list_ignitions(bb_live_scene *scene, const GArray *events) {
    const bb_run_def *given = &scene->world->def;
    g_array_set_size(scene->ignitions, 0);
    g_array_append_vals(scene->ignitions, given->ignitions, given->ignition_count);
    for (guint i = 0; i < events->len; i++) {
        const bb_fire_event *event = &g_array_index(events, bb_fire_event, i);
        if (event->kind != BB_EVENT_IGNITION) continue;
        double lon_deg, lat_deg;
        bb_world_to_lonlat(scene->world, event->at.east_m, event->at.north_m, &lon_deg, &lat_deg);
        const bb_ignition source = {round(lon_deg * 1e5) / 1e5, round(lat_deg * 1e5) / 1e5, NULL,
                                    event->time_s};
        g_array_append_val(scene->ignitions, source);
    }
    scene->def.ignitions = (const bb_ignition *)scene->ignitions->data;
    scene->def.ignition_count = (int)scene->ignitions->len;
}

static bb_status gather_ignition(bb_live_scene *scene, const GArray *events, bb_error *err) {
    bb_status status = BB_OK;
    for (guint i = 0; status == BB_OK && i < events->len; i++)
        status = check_event(scene, &g_array_index(events, bb_fire_event, i), err);
    if (status != BB_OK) return status;
    bb_run_state *run = &scene->run;
    g_clear_pointer(&run->ignition_parts, g_array_unref);
    OGR_G_DestroyGeometry(run->ignition);
    bb_run_begin_ignition(run);
    list_ignitions(scene, events);
    const bb_world *world = scene->world;
    for (guint i = 0; status == BB_OK && i < world->rest->ignition_parts->len; i++) {
        bb_timed_place part = g_array_index(world->rest->ignition_parts, bb_timed_place, i);
        part.source = scene->def.ignitions + (part.source - world->def.ignitions);
        status = bb_run_add_ignition(run, part, err);
    }
    const bb_ignition *source = scene->def.ignitions + world->def.ignition_count;
    for (guint i = 0; status == BB_OK && i < events->len; i++) {
        const bb_fire_event *event = &g_array_index(events, bb_fire_event, i);
        if (event->kind != BB_EVENT_IGNITION) continue;
        g_auto(OGRGeometryH) point = bb_geometry_through(&event->at, 1);
        status = bb_run_add_ignition(run, (bb_timed_place){source++, point, event->time_s}, err);
    }
    return status;
}

static bb_status let_drops_fall(bb_live_scene *scene, const GArray *events, bb_error *err) {
    g_autoptr(GArray) drops = bb_drops_new();
    bb_status status = bb_run_let_drops_fall(&scene->run, scene->world->rest->drops, err);
    for (guint i = 0; status == BB_OK && i < events->len; i++) {
        const bb_fire_event *event = &g_array_index(events, bb_fire_event, i);
        if (event->kind != BB_EVENT_RETARDANT || event->time_s >= scene->def.fire.duration_s) continue;
        g_auto(OGRGeometryH) drawn = bb_geometry_through((bb_map_point[]){event->at, event->to}, 2);
        const bb_ground_edit edit = {BB_EDIT_RETARDANT, .time_s = (float)event->time_s,
                                     .amount = (float)scene->def.drop_coverage_l_m2};
        g_autofree char *name = g_strdup_printf("the drop at minute %.1f", event->time_s / 60);
        status = bb_drops_add(drops, name, drawn, event->width_m, edit, err);
    }
    return status == BB_OK ? bb_run_let_drops_fall(&scene->run, drops, err) : status;
}

// Once the ignition is gathered.
static bb_status apply_events(bb_live_scene *scene, const GArray *events, bb_error *err) {
    bb_run_state *run = &scene->run;
    json_decref(run->report);  // the world has warned of the weather
    run->report = bb_report_new();
    if (scene->is_clipped) bb_run_warn_of_clipping(run);
    g_clear_pointer(&scene->periods, g_array_unref);
    scene->periods = bb_periods_with_winds(&run->weather, events, scene->def.fire.duration_s);
    if (!is_coupled(scene)) return bb_run_light_ignition(run, err);
    bb_coupled_events_free(&run->events);
    bb_status status = bb_coupled_events_init(&run->events, run->window, err);
    if (status == BB_OK) status = bb_run_light_ignition(run, err);
    return status == BB_OK ? let_drops_fall(scene, events, err) : status;
}

bb_status bb_live_scene_set_events(bb_live_scene *scene, const GArray *events, bb_error *err) {
    const bb_status status = gather_ignition(scene, events, err);
    return status == BB_OK ? apply_events(scene, events, err) : status;
}

static void copy_layer(void *to, const void *from, size_t size, bb_grid whole, bb_grid_part part) {
    for (int j = 0; j < part.grid.ny; j++) {
        memcpy((char *)to + (size_t)j * part.grid.nx * size,
               (const char *)from + ((size_t)(part.row + j) * whole.nx + part.column) * size,
               part.grid.nx * size);
    }
}

// The very part that `run` reads: slopes are rounded by their distance from its corner.
static bb_status cut_land(const bb_landscape *whole, bb_grid window, bb_landscape *land, bb_error *err) {
    const bb_grid_part part = bb_grid_touched(whole->grid, bb_run_land_extent(window));
    const bb_status status = bb_landscape_init(land, part.grid, err);
    if (status != BB_OK) return status;
#define COPY(layer) copy_layer(land->layer, whole->layer, sizeof *land->layer, whole->grid, part)
    COPY(elevation_m);
    COPY(fuel);
    COPY(canopy_cover_frac);
    COPY(canopy_height_m);
    COPY(canopy_base_m);
    COPY(canopy_density_kg_m3);
    COPY(species);
    COPY(stand);
#undef COPY
    land->crs_wkt = whole->crs_wkt;
    land->custom_fuels = whole->custom_fuels;
    land->stands = whole->stands;
    land->stand_count = whole->stand_count;
    land->regrowth = whole->regrowth;
    return BB_OK;
}

static const bb_plan_shape *plan_of(const bb_live_scene *scene) {
    return scene->def.plan ? &scene->run.plan : NULL;
}

static bb_status lay_out_window(bb_live_scene *scene, bb_error *err) {
    const bb_world *world = scene->world;
    bb_run_state *run = &scene->run;
    bb_extent wanted = world->rest->window;
    const bb_extent first =
        bb_geometry_extent(g_array_index(run->ignition_parts, bb_timed_place, 0).geometry);
    bb_status status =
        bb_world_has_window(world)
            ? BB_OK
            : bb_coupled_wanted_window(&scene->def.fire, world->land.crs_wkt, first, &wanted, err);
    if (status == BB_OK) status = bb_world_window(world, wanted, &run->window, &scene->is_clipped, err);
    run->grid = run->window;
    run->sounding = world->rest->sounding;
    if (status == BB_OK) status = cut_land(&world->land, run->window, &run->land, err);
    return status == BB_OK
               ? bb_coupled_cleared(run->barriers, plan_of(scene), run->window, &run->cleared, err)
               : status;
}

static bb_status lay_out_map(bb_live_scene *scene, bb_error *err) {
    bb_run_state *run = &scene->run;
    run->land = scene->world->land;
    run->grid = run->land.grid;
    run->buildings = scene->world->buildings;
    bb_status status = bb_fuel_map_init(&run->fuel_map, &run->land, err);
    if (status == BB_OK) status = bb_run_let_drops_fall(run, scene->world->rest->drops, err);
    return status == BB_OK ? bb_front_ground_make(&run->land, &run->fuel_map, run->barriers, plan_of(scene),
                                                  &scene->def.fire, &run->ground, err)
                           : status;
}

static bb_status plant_trees(bb_live_scene *scene, bb_error *err) {
    bb_run_state *run = &scene->run;
    const bb_status status =
        bb_world_trees(scene->world, bb_grid_extent(run->window), scene->def.progress, &run->trees, err);
    if (status != BB_OK) return status;
    return bb_coupled_treat_on(&run->land, plan_of(scene), run->window, run->cleared, run->trees,
                               &run->treated, err);
}

bb_status bb_live_scene_make(const bb_world *world, bb_draft *draft, const GArray *events,
                             bb_progress progress, bb_live_scene *scene, bb_error *err) {
    *scene = (bb_live_scene){.world = world,
                             .draft = bb_draft_ref(draft),
                             .def = world->def,
                             .ignitions = g_array_new(FALSE, FALSE, sizeof(bb_ignition))};
    scene->def.plan = bb_draft_is_empty(draft) ? NULL : "draft";
    scene->def.progress = progress;
    scene->def.fields_every_s = 0;
    // One core is left for the window.
    if (scene->def.fire.threads == 0) scene->def.fire.threads = MAX((int)g_get_num_processors() - 1, 1);
    scene->run = (bb_run_state){.def = &scene->def,
                                .report = bb_report_new(),
                                .caveats = g_string_new(NULL),
                                .plan = *bb_draft_shape(draft),
                                .barriers = g_array_ref(world->barriers)};
    bb_status status = bb_plan_works_check_model(scene->run.plan.works, "in view", &scene->def.fire, err);
    if (status == BB_OK) status = gather_ignition(scene, events, err);
    if (status == BB_OK) status = is_coupled(scene) ? lay_out_window(scene, err) : lay_out_map(scene, err);
    if (status == BB_OK) status = bb_run_set_weather(&scene->run, err);
    if (status == BB_OK) status = apply_events(scene, events, err);
    return status == BB_OK && is_coupled(scene) ? plant_trees(scene, err) : status;
}

void bb_live_scene_free(bb_live_scene *scene) {
    if (!scene->world) return;
    bb_run_state *run = &scene->run;
    run->plan = (bb_plan_shape){0};
    run->buildings = (bb_buildings){0};
    run->sounding = (bb_sounding){0};
    run->land.crs_wkt = NULL;
    run->land.stands = NULL;
    run->land.regrowth = NULL;
    run->land.custom_fuels = (bb_custom_fuels){0};
    if (!is_coupled(scene)) run->land = (bb_landscape){0};
    bb_run_state_clear(run);
    bb_draft_unref(scene->draft);
    g_array_unref(scene->ignitions);
    g_clear_pointer(&scene->periods, g_array_unref);
    *scene = (bb_live_scene){0};
}

bb_weather_series bb_live_scene_weather(const bb_live_scene *scene) {
    return (bb_weather_series){(const bb_weather_period *)scene->periods->data, (int)scene->periods->len,
                               scene->run.weather.series.start_excess};
}

bb_error bb_live_scene_warning(const bb_live_scene *scene) {
    const json_t *warnings = json_object_get(scene->run.report, "warnings");
    const char *last = json_string_value(json_array_get(warnings, json_array_size(warnings) - 1));
    bb_error warning = {""};
    if (last) bb_set_message(&warning, "%s", last);
    return warning;
}
