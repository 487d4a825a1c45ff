#include "viewer/play/session.h"

#include "backburn/internal/fail.h"
#include "backburn/internal/prescription.h"
#include "gis/geometry.h"
#include "src/workflow/common/report.h"
#include "viewer/play/edits.h"
#include "viewer/scene/relief.h"

static const double front_speed = 120, coupled_speed = 2;
static const double farthest_eye_km = 2000;

static int count_of(const char *const *texts) {
    return texts ? (int)g_strv_length((char **)texts) : 0;
}

static bool describes_fire(const bb_run_def *run) {
    const bb_weather_def *weather = &run->fire.weather;
    return run->ignition_count || run->water_drop_count || run->retardant_drop_count ||
           !isnan(run->fire.duration_s) || !isnan(weather->wind_m_s) || !isnan(weather->wind_from_deg) ||
           weather->file || weather->wind_grids[0];
}

static bb_status check_def(const view_def *def, bb_error *err) {
    if (def->replays && (def->plans || describes_fire(&def->run))) {
        return bb_fail(
            err, BB_BAD_USAGE,
            "a replay has its own plan and fire; leave out --plan, --ignite, --duration, the wind and "
            "the drops");
    }
    if (MAX(count_of(def->plans), count_of(def->replays)) > VIEW_MOST_PANES)
        return bb_fail(err, BB_BAD_USAGE, "at most %d plans or replays fit side by side", VIEW_MOST_PANES);
    if (def->quality > VIEW_BEST_QUALITY)
        return bb_fail(err, BB_BAD_USAGE, "--quality is from 1 to %d", VIEW_BEST_QUALITY);
    if (def->aim.distance_m > 1000 * farthest_eye_km)
        return bb_fail(err, BB_BAD_USAGE, "--distance is at most %g km", farthest_eye_km);
    if (fabs(def->aim.pitch_deg) > 90) return bb_fail(err, BB_BAD_USAGE, "--pitch is from -90 to 90 degrees");
    return BB_OK;
}

static bb_status check_aim(const view_session *session, bb_error *err) {
    const view_aim *aim = &session->aim;
    bb_map_point at;
    if (isnan(aim->lon_deg) ||
        (bb_world_from_lonlat(session->world, aim->lon_deg, aim->lat_deg, &at.east_m, &at.north_m) &&
         bb_extent_holds(bb_grid_extent(session->world->land.grid), at.east_m, at.north_m)))
        return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "--look-at %g,%g is off the map of %s; the longitude comes first",
                   aim->lon_deg, aim->lat_deg, session->world->def.project);
}

static bb_status open_replay(const bb_world *world, const char *folder, view_pane *pane, json_t *report,
                             bb_error *err) {
    const bb_status status = bb_replay_read(world, folder, &pane->replay, report, err);
    if (status != BB_OK) return status;
    pane->plan = g_strdup(pane->replay.plan);
    pane->known_until_s = pane->replay.history->end_s;
    view_burn_map_set(&pane->scene.burn, world->land.grid, bb_fire_history_ref(pane->replay.history));
    if (strcmp(pane->plan, BB_BASELINE) == 0 || bb_world_has_plan(world, pane->plan))
        return bb_draft_read(world, pane->plan, &pane->draft, report, err);
    bb_report_warn(report,
                   "%s burned with the plan '%s', which the project does not hold, so it is not drawn.",
                   folder, pane->plan);
    return bb_draft_read(world, NULL, &pane->draft, report, err);
}

static bb_status open_pane(const view_def *def, const bb_world *world, int index, view_pane *pane,
                           json_t *report, bb_error *err) {
    view_scene_init(&pane->scene, world);
    bb_status status;
    if (def->replays) {
        status = open_replay(world, def->replays[index], pane, report, err);
    } else {
        pane->plan = g_strdup(def->plans ? def->plans[index] : BB_BASELINE);
        pane->fire = bb_live_fire_start(world);
        status = bb_draft_read(world, pane->plan, &pane->draft, report, err);
    }
    if (status != BB_OK) return status;
    pane->saved = bb_draft_ref(pane->draft);
    pane->opened = bb_draft_ref(pane->draft);
    return def->comparison ? bb_compared_maps_read(world, def->comparison, pane->plan, &pane->compared, err)
                           : BB_OK;
}

static void warn_of_clock(const view_session *session, json_t *report) {
    const bb_replay *first = &session->panes[0].replay,
                    *last = &session->panes[session->pane_count - 1].replay;
    if (session->world->start_assumed && !first->start) {
        bb_report_warn(report,
                       "No --start was given, so the sun is that of a summer afternoon: %s, local time.",
                       session->world->def.fire.weather.start);
    }
    if (first->start_offset_s != last->start_offset_s)
        bb_report_warn(report,
                       "The two runs start at different times. The date and the sun are the first one's.");
}

bb_status view_session_open(const view_def *def, view_session *session, json_t *report, bb_error *err) {
    *session = (view_session){.def = *def,
                              .events = g_array_new(FALSE, FALSE, sizeof(bb_fire_event)),
                              .undos = view_undos_new(),
                              .aim = def->aim,
                              .camera_is_aimed = true,
                              .drape = def->drape,
                              .shows_smoke = !def->no_smoke,
                              .governor.level = def->quality ? def->quality : VIEW_FIRST_QUALITY,
                              .quality_is_fixed = def->quality != 0,
                              .messages = g_ptr_array_new_with_free_func(g_free)};
    bb_status status = check_def(def, err);
    if (status == BB_OK) status = bb_world_open(&def->run, &session->world, report, err);
    if (status == BB_OK) status = check_aim(session, err);
    const int panes = MAX(count_of(def->plans) + count_of(def->replays), 1);
    for (int i = 0; i < panes && status == BB_OK; i++)
        status = open_pane(def, session->world, i, &session->panes[session->pane_count++], report, err);
    if (status != BB_OK) return status;
    warn_of_clock(session, report);
    session->pane = panes - 1;
    session->clock.speed =
        view_model_of(session, session->panes) == BB_MODEL_COUPLED ? coupled_speed : front_speed;
    view_direct_fires(session);
    view_stage_init(&session->stage, session->world);
    view_aim_camera(session);
    return BB_OK;
}

void view_session_close(view_session *session) {
    for (int i = 0; i < session->pane_count; i++) {
        view_pane *pane = &session->panes[i];
        bb_live_fire_stop(pane->fire);
        view_scene_free(&pane->scene);
        bb_draft_unref(pane->draft);
        bb_draft_unref(pane->saved);
        bb_draft_unref(pane->opened);
        bb_replay_free(&pane->replay);
        bb_compared_maps_free(&pane->compared);
        g_free(pane->plan);
    }
    view_stage_free(&session->stage);
    g_clear_pointer(&session->events, g_array_unref);
    g_clear_pointer(&session->undos, g_array_unref);
    g_clear_pointer(&session->messages, g_ptr_array_unref);
    g_clear_pointer(&session->world, bb_world_close);
}

void view_say(view_session *session, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = g_strdup_vprintf(format, values);
    va_end(values);
    text[0] = g_ascii_toupper(text[0]);
    g_ptr_array_add(session->messages, text);
}

void view_direct_fires(view_session *session) {
    for (int i = 0; i < session->pane_count && !view_is_replay(session); i++)
        bb_live_fire_direct(session->panes[i].fire, session->panes[i].draft,
                            (bb_fire_event *)session->events->data, session->events->len);
}

bb_weather_period view_weather_at(const view_session *session, const view_pane *pane, double time_s) {
    if (!pane->fire) return pane->replay.weather.periods[bb_period_at(&pane->replay.weather, time_s)];
    return bb_weather_at(session->world, (bb_fire_event *)session->events->data, session->events->len,
                         time_s);
}

// A fire that the user lit is already where they look.
static bb_extent worth_seeing(const view_session *session) {
    bb_extent seen = bb_no_extent();
    for (int i = 0; i < session->pane_count && session->events->len == 0; i++) {
        const bb_fire_history *history = view_history_of(&session->panes[i]);
        if (history && history->model == BB_MODEL_COUPLED)
            seen = bb_extent_joined(seen, history->window);
        else if (history && bb_grid_cells(history->grid))
            seen = bb_extent_joined(seen, bb_extent_grown(bb_grid_extent(history->grid), 300));
        const bb_buildings *all = &session->world->buildings;
        for (size_t n = 0; history && history->floors && n < all->count; n++) {
            if (history->floors[all->town.buildings.items[n].first_floor].lit_s < INFINITY)
                seen = bb_extent_joined(seen, bb_extent_grown(bb_geometry_extent(all->items[n].outline), 60));
        }
    }
    return seen.west_m < seen.east_m ? seen : bb_grid_extent(session->world->land.grid);
}

static double given_or(double given, double usual) {
    return isnan(given) ? usual : given;
}

void view_aim_camera(view_session *session) {
    const bb_landscape *land = &session->world->land;
    const view_aim *aim = &session->aim;
    const bb_extent seen = worth_seeing(session);
    bb_map_point at = {(seen.west_m + seen.east_m) / 2, (seen.south_m + seen.north_m) / 2};
    if (!isnan(aim->lon_deg))
        bb_world_from_lonlat(session->world, aim->lon_deg, aim->lat_deg, &at.east_m, &at.north_m);
    const double across_m =
        fmax(0.8 * session->pane_count * (seen.east_m - seen.west_m), seen.north_m - seen.south_m);
    session->camera = (view_camera){
        .pivot_m = view_along(view_on_ground(land, view_from_map(land->grid, at.east_m, at.north_m)),
                              GLMS_ZUP, given_or(aim->height_m, 0)),
        .distance_m = given_or(aim->distance_m, 1.35 * across_m),
        .heading_deg = given_or(fmod(aim->heading_deg, 360) + session->world->weather.true_north_deg, 0),
        .pitch_deg = aim->kind == VIEW_WALK ? 30 : given_or(aim->pitch_deg, 35)};
    view_camera_become(&session->camera, land, aim->kind);
    if (aim->kind == VIEW_WALK) session->camera.pitch_deg = given_or(aim->pitch_deg, 0);
}
