// The live fire's thread, and what passes between it and the window's.
#include "gpu/backend/bandwidth.h"
#include "src/workflow/view/history_parts.h"
#include "src/workflow/view/live_coupled.h"

// While the model is behind, it makes a history this often, unless that would take over a share of its time.
#define HISTORY_EVERY_S 0.2
#define HISTORY_SHARE 0.15

// Counted, and never changed.
typedef struct {
    bb_draft *draft;
    GArray *events;
} direction;

struct bb_live_fire {
    const bb_world *world;
    GThread *thread;

    GMutex lock;
    GCond changed;
    direction *asked;
    direction *taken;     // the last that the thread began on
    direction *followed;  // by a coupled model that can burn on; or NULL
    double passed_s;      // that model has taken, or is taking, the steps before this time
    double wanted_s;
    bool is_stale;  // the work in hand is of no use to `asked`
    bool is_stopping;
    bb_live_news news;

    // The thread's own.
    bb_live_coupled coupled;
    bool can_step;
    bb_terrain_wind terrain_wind;
    double shown_s;        // of the coupled model's last history
    double history_due_s;  // on the wall's clock
};

static void clear_direction(void *box) {
    const direction *given = box;
    bb_draft_unref(given->draft);
    g_array_unref(given->events);
}

static void set_direction(direction **place, direction *given) {
    if (given) given = g_atomic_rc_box_acquire(given);
    if (*place) g_atomic_rc_box_release_full(*place, clear_direction);
    *place = given;
}

static bool same_point(bb_map_point a, bb_map_point b) {
    return a.east_m == b.east_m && a.north_m == b.north_m;
}

static bool same_event(const bb_fire_event *a, const bb_fire_event *b) {
    if (a->kind != b->kind || a->time_s != b->time_s) return false;
    if (a->kind == BB_EVENT_WIND)
        return a->wind_10m_m_s == b->wind_10m_m_s && a->wind_from_deg == b->wind_from_deg;
    return same_point(a->at, b->at) &&
           (a->kind == BB_EVENT_IGNITION || (same_point(a->to, b->to) && a->width_m == b->width_m));
}

static bool adds_to(const direction *before, const direction *now) {
    if (!before || before->draft != now->draft || before->events->len > now->events->len) return false;
    for (guint i = 0; i < before->events->len; i++) {
        if (!same_event(&g_array_index(before->events, bb_fire_event, i),
                        &g_array_index(now->events, bb_fire_event, i)))
            return false;
    }
    return true;
}

// The model is set up with what holds at time zero, and with the weather of the first ignitions.
static bool can_burn_on(const bb_live_fire *fire) {
    if (!adds_to(fire->followed, fire->asked)) return false;
    const double first_lit_s = bb_first_ignition_s(fire->world, fire->followed->events);
    for (guint i = fire->followed->events->len; i < fire->asked->events->len; i++) {
        const bb_fire_event *event = &g_array_index(fire->asked->events, bb_fire_event, i);
        if (!(event->time_s >= fire->passed_s &&
              event->time_s > (event->kind == BB_EVENT_IGNITION ? first_lit_s : 0)))
            return false;
    }
    return true;
}

static void set_history(bb_live_fire *fire, const bb_fire_history *history) {
    bb_fire_history_unref(fire->news.history);
    fire->news.history = history;
}

// On the thread, without the lock.

// Takes over the history, which it began to make at `began_s`.
static void publish(bb_live_fire *fire, const bb_live_scene *scene, const bb_fire_history *history,
                    double began_s) {
    const bb_error warning = bb_live_scene_warning(scene);
    g_mutex_lock(&fire->lock);
    if (!fire->is_stale) {
        set_history(fire, bb_fire_history_ref(history));
        fire->news.warning = warning;
    }
    g_mutex_unlock(&fire->lock);
    bb_fire_history_unref(history);
    fire->history_due_s = began_s + fmax(HISTORY_EVERY_S, (bb_clock_s() - began_s) / HISTORY_SHARE);
}

static bool is_wanted(void *user, const char *stage, double done_frac) {
    (void)stage, (void)done_frac;
    bb_live_fire *fire = user;
    g_mutex_lock(&fire->lock);
    const bool wanted = !fire->is_stale && !fire->is_stopping;
    g_mutex_unlock(&fire->lock);
    return wanted;
}

// The model `front` works out its flames only as it ends.
static void add_flames(const bb_burn *burn, bb_fire_history *history) {
    const bb_grid_part part = bb_grid_touched(burn->grid, bb_grid_extent(history->grid));
    bb_ground_history *ground = (bb_ground_history *)history->ground;
    for (int j = 0; j < history->grid.ny; j++) {
        const uint8_t *fire_type = burn->fire_type + (size_t)(part.row + j) * burn->grid.nx + part.column;
        for (int i = 0; i < history->grid.nx; i++, ground++)
            if (fire_type[i])
                ground->flame_length_m = bb_flame_length_m(ground->intensity_kw_m, fire_type[i]);
    }
}

static bb_status publish_front(bb_live_fire *fire, const bb_live_scene *scene, double until_s, double end_s,
                               bb_error *err) {
    const double began_s = bb_clock_s();
    bb_fire_history *history;
    const bb_status status = bb_history_of_burn(&scene->run.burn, scene->def.fire.model,
                                                bb_grid_extent(scene->run.grid), &history, err);
    if (status != BB_OK) return status;
    if (until_s < end_s) add_flames(&scene->run.burn, history);
    bb_history_add_floors(history, &scene->run.burn, fire->world->buildings.town.floor_count);
    history->known_until_s = until_s;
    history->end_s = end_s;
    publish(fire, scene, history, began_s);
    return BB_OK;
}

typedef struct {
    bb_live_fire *fire;
    const bb_live_scene *scene;
} front_watch;

// A history that cannot be made now is only missed: the last one reports the failure.
static bool watch_front(void *user, const char *stage, double done_frac) {
    const front_watch *watch = user;
    const double duration_s = watch->scene->def.fire.duration_s;
    if (done_frac < 1 && bb_clock_s() >= watch->fire->history_due_s)
        publish_front(watch->fire, watch->scene, done_frac * duration_s, duration_s, NULL);
    return is_wanted(watch->fire, stage, done_frac);
}

static bb_status burn_front(bb_live_fire *fire, const direction *given, bb_error *err) {
    const bb_progress progress = {is_wanted, fire};
    g_auto(bb_live_scene) scene = {0};
    bb_status status = bb_live_scene_make(fire->world, given->draft, given->events, progress, &scene, err);
    if (status == BB_OK && scene.def.fire.weather.terrain_wind && !fire->terrain_wind.of_east.east_m_s)
        status = bb_terrain_wind_solve(&scene.run.land, BB_BACKEND_CPU, scene.def.fire.threads, progress,
                                       &fire->terrain_wind, err);
    if (status != BB_OK) return status;
    bb_front_run_def def = bb_run_front_def(&scene.run, &fire->terrain_wind);
    def.fire.weather = bb_live_scene_weather(&scene);
    def.progress = (bb_progress){watch_front, &(front_watch){fire, &scene}};
    fire->history_due_s = bb_clock_s() + HISTORY_EVERY_S;
    bb_front_run_facts facts;
    status = bb_front_run(&def, &scene.run.burn, &facts, err);
    free(facts.crossings);
    const double end_s = scene.run.burn.simulated_s;
    return status == BB_OK ? publish_front(fire, &scene, end_s, end_s, err) : status;
}

static bb_status publish_coupled(bb_live_fire *fire, bb_error *err) {
    const double began_s = bb_clock_s();
    bb_fire_history *history;
    const bb_status status = bb_live_coupled_history(&fire->coupled, &history, err);
    if (status == BB_OK) publish(fire, &fire->coupled.scene, history, began_s);
    fire->shown_s = bb_burner_time_s(&fire->coupled.burner);
    return status;
}

// On the thread, with the lock, which each lets go of while it works.

static void report_failure(bb_live_fire *fire, bb_status status, const bb_error *err) {
    fire->can_step = false;
    if (fire->asked != fire->taken) return;
    fire->news.status = status;
    fire->news.err = *err;
}

static void give_up_model(bb_live_fire *fire, bb_status status, const bb_error *err) {
    set_direction(&fire->followed, NULL);
    fire->is_stale = true;
    report_failure(fire, status, err);
}

static void begin_again(bb_live_fire *fire) {
    const direction *given = fire->taken;
    const bool is_lit = bb_first_ignition_s(fire->world, given->events) < INFINITY;
    const bool is_coupled = is_lit && fire->world->def.fire.model == BB_MODEL_COUPLED;
    set_direction(&fire->followed, is_coupled ? fire->taken : NULL);
    set_history(fire, NULL);
    fire->passed_s = 0;
    fire->is_stale = false;
    fire->can_step = is_coupled;
    g_mutex_unlock(&fire->lock);
    bb_live_coupled_stop(&fire->coupled);
    bb_error err;
    bb_status status = is_lit && !is_coupled ? burn_front(fire, given, &err) : BB_OK;
    if (is_coupled)
        status = bb_live_coupled_start(fire->world, given->draft, given->events,
                                       (bb_progress){is_wanted, fire}, &fire->coupled, &err);
    if (is_coupled && status == BB_OK) status = publish_coupled(fire, &err);
    g_mutex_lock(&fire->lock);
    if (status != BB_OK) give_up_model(fire, status, &err);
}

// If the new events are refused the model is kept, so that taking them back costs nothing.
static void burn_on(bb_live_fire *fire) {
    g_mutex_unlock(&fire->lock);
    bb_error err;
    bb_status status = bb_live_coupled_set_events(&fire->coupled, fire->taken->events, &err);
    if (status == BB_OK) status = publish_coupled(fire, &err);
    g_mutex_lock(&fire->lock);
    fire->can_step = true;
    if (status == BB_OK && fire->asked == fire->taken) set_direction(&fire->followed, fire->taken);
    if (status == BB_OK) return;
    set_history(fire, NULL);
    report_failure(fire, status, &err);
}

static bool is_behind(const bb_live_fire *fire) {
    return fire->can_step && fire->passed_s < fire->wanted_s && !bb_live_coupled_has_ended(&fire->coupled);
}

// One step, or else the history of those before.
static void go_on(bb_live_fire *fire) {
    const bool steps =
        is_behind(fire) && (fire->shown_s == fire->passed_s || bb_clock_s() < fire->history_due_s);
    if (steps) fire->passed_s += BB_FIRE_STEP_S;
    g_mutex_unlock(&fire->lock);
    bb_error err;
    const bb_status status = steps ? bb_live_coupled_step(&fire->coupled, &err) : publish_coupled(fire, &err);
    g_mutex_lock(&fire->lock);
    if (status != BB_OK) give_up_model(fire, status, &err);
}

static void *work(void *user) {
    bb_live_fire *fire = user;
    g_mutex_lock(&fire->lock);
    while (!fire->is_stopping) {
        if (fire->asked != fire->taken) {
            set_direction(&fire->taken, fire->asked);
            (fire->is_stale ? begin_again : burn_on)(fire);
        } else if (is_behind(fire) || (fire->can_step && fire->shown_s < fire->passed_s)) {
            go_on(fire);
        } else {
            fire->news.busy = false;
            g_cond_broadcast(&fire->changed);
            g_cond_wait(&fire->changed, &fire->lock);
        }
    }
    g_mutex_unlock(&fire->lock);
    bb_live_coupled_stop(&fire->coupled);
    bb_terrain_wind_free(&fire->terrain_wind);
    return NULL;
}

// On any other thread.

bb_live_fire *bb_live_fire_start(const bb_world *world) {
    bb_live_fire *fire = g_new0(bb_live_fire, 1);
    fire->world = world;
    g_mutex_init(&fire->lock);
    g_cond_init(&fire->changed);
    fire->thread = g_thread_new("fire", work, fire);
    return fire;
}

void bb_live_fire_stop(bb_live_fire *fire) {
    if (!fire) return;
    g_mutex_lock(&fire->lock);
    fire->is_stopping = true;
    g_cond_broadcast(&fire->changed);
    g_mutex_unlock(&fire->lock);
    g_thread_join(fire->thread);
    set_direction(&fire->asked, NULL);
    set_direction(&fire->taken, NULL);
    set_direction(&fire->followed, NULL);
    set_history(fire, NULL);
    g_mutex_clear(&fire->lock);
    g_cond_clear(&fire->changed);
    g_free(fire);
}

void bb_live_fire_direct(bb_live_fire *fire, bb_draft *draft, const bb_fire_event *events, size_t count) {
    direction *given = g_atomic_rc_box_new(direction);
    *given = (direction){bb_draft_ref(draft), g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *events),
                                                                  events, (guint)count)};
    g_mutex_lock(&fire->lock);
    if (!adds_to(fire->asked, given) || fire->asked->events->len != count) {
        set_direction(&fire->asked, given);
        fire->is_stale = !can_burn_on(fire);
        if (fire->is_stale) set_history(fire, NULL);
        fire->news = (bb_live_news){.history = fire->news.history, .busy = true};
        g_cond_broadcast(&fire->changed);
    }
    g_mutex_unlock(&fire->lock);
    set_direction(&given, NULL);
}

void bb_live_fire_want(bb_live_fire *fire, double time_s) {
    g_mutex_lock(&fire->lock);
    if (fire->followed && ceil(time_s) > fmax(fire->wanted_s, fire->passed_s)) {
        fire->news.busy = true;
        g_cond_broadcast(&fire->changed);
    }
    fire->wanted_s = ceil(time_s);
    g_mutex_unlock(&fire->lock);
}

void bb_live_fire_wait(bb_live_fire *fire) {
    g_mutex_lock(&fire->lock);
    while (fire->news.busy) g_cond_wait(&fire->changed, &fire->lock);
    g_mutex_unlock(&fire->lock);
}

bb_live_news bb_live_fire_news(bb_live_fire *fire) {
    g_mutex_lock(&fire->lock);
    const bb_live_news news = fire->news;
    if (news.history) bb_fire_history_ref(news.history);
    g_mutex_unlock(&fire->lock);
    return news;
}
