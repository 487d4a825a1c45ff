// One sitting at the viewer: the project, one or two plans with their fires, one clock and one camera.
// Nothing in this folder calls OpenGL or SDL.
#ifndef BACKBURN_VIEWER_SESSION_H
#define BACKBURN_VIEWER_SESSION_H

#include "src/workflow/view/live_fire.h"
#include "viewer/scene/scene.h"

// A number that is NAN is chosen to show the fire, or else the whole map.
typedef struct {
    view_camera_kind kind;
    double lon_deg, lat_deg, height_m;
    double distance_m, heading_deg, pitch_deg;  // the heading is on true north
} view_aim;

typedef struct {
    bb_run_def run;
    const char *const *plans, *const *replays;  // each ends in NULL, or is NULL
    const char *comparison;
    view_aim aim;
    view_drape_kind drape;
    int quality;  // 0 to follow the time that frames take
    bool no_smoke;
} view_def;

typedef struct {
    char *plan;
    bb_draft *draft, *saved;
    bb_draft *opened;    // the plan as it was compared; NULL once an edit of it has gone to another year
    bb_live_fire *fire;  // NULL in a replay
    bb_replay replay;
    bb_compared_maps compared;
    view_scene scene;
    double known_until_s;  // by its model, which may be ahead of the scene
    double shown_at_s;     // on the wall's clock: when the scene last took a history
    bool busy, failed;
    bb_error said;  // the model's last failure or warning
} view_pane;

typedef struct {
    double asked_s;   // where the user has put it
    double shown_s;   // less, while a model is behind
    double wanted_s;  // the most that the models were asked for since they last began
    double speed;
    bool paused;
} view_clock;

typedef struct {
    view_def def;
    bb_world *world;
    view_stage stage;
    view_pane panes[VIEW_MOST_PANES];
    int pane_count, pane;  // the second is the one that edits go to
    GArray *events;        // of bb_fire_event, which all panes share
    GArray *undos;         // of view_undo
    view_clock clock;
    view_aim aim;
    view_camera camera;
    bool camera_is_aimed;  // it follows `aim` until the user moves it
    view_drape_kind drape;
    bool shows_smoke;
    view_governor governor;
    bool quality_is_fixed;
    GPtrArray *messages;  // all that the user was told
} view_session;

// It keeps the pointers of `def`, and must be closed even if this fails. Warnings go into `report`.
bb_status view_session_open(const view_def *def, view_session *session, json_t *report, bb_error *err);
void view_session_close(view_session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(view_session, view_session_close)

__attribute__((format(printf, 2, 3))) void view_say(view_session *session, const char *format, ...);

// After any change to the drafts or the events.
void view_direct_fires(view_session *session);

// Puts the camera where `aim` says.
void view_aim_camera(view_session *session);

static inline bool view_is_replay(const view_session *session) {
    return !session->panes[0].fire;
}

static inline const bb_fire_history *view_history_of(const view_pane *pane) {
    return pane->scene.burn.history;
}

static inline bb_fire_model view_model_of(const view_session *session, const view_pane *pane) {
    return pane->fire ? session->world->def.fire.model : pane->replay.history->model;
}

bb_weather_period view_weather_at(const view_session *session, const view_pane *pane, double time_s);

#endif
