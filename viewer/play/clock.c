#include "viewer/play/clock.h"

#include "backburn/internal/fail.h"
#include "gpu/backend/bandwidth.h"
#include "src/workflow/common/report.h"

// The coupled model is never asked for more than this beyond what it knows, so that a user can still act
// there.
static const double most_lead_s = 10;
static const double adopt_every_s = 0.25;  // of the wall's time

double view_end_s(const view_session *session) {
    double end_s = 0;
    for (int i = 0; i < session->pane_count; i++)
        if (view_history_of(&session->panes[i]))
            end_s = fmax(end_s, view_history_of(&session->panes[i])->end_s);
    return end_s > 0 ? end_s : session->world->def.fire.duration_s;
}

bool view_has_fire(const view_session *session) {
    bool has = false;
    for (int i = 0; i < session->pane_count; i++) has |= view_history_of(&session->panes[i]) != NULL;
    return has;
}

void view_seek(view_session *session, double time_s) {
    session->clock.asked_s = CLAMP(time_s, 0, view_end_s(session));
    // Now, because an edit may follow before the next tick.
    session->clock.shown_s = fmin(session->clock.shown_s, session->clock.asked_s);
}

static double known_until_s(const bb_fire_history *history) {
    return history->known_until_s >= history->end_s ? INFINITY : history->known_until_s;
}

// The last history stays in view until the model has made one for what it was last told.
static bb_live_news take_news(view_session *session, view_pane *pane) {
    const bb_live_news news = bb_live_fire_news(pane->fire);
    const double wall_s = bb_clock_s();
    pane->busy = news.busy;
    if (pane->failed && news.status == BB_OK) pane->said = (bb_error){""};
    pane->failed = news.status != BB_OK;
    pane->known_until_s = news.history ? known_until_s(news.history) : news.busy ? 0 : INFINITY;
    const bool is_due = !news.busy || (news.history && wall_s > pane->shown_at_s + adopt_every_s);
    if (news.history == view_history_of(pane) || !is_due) {
        bb_fire_history_unref(news.history);
        return news;
    }
    view_burn_map_set(&pane->scene.burn, session->world->land.grid, news.history);
    pane->shown_at_s = wall_s;
    if (session->camera_is_aimed) view_aim_camera(session);
    return news;
}

// NULL unless it is new.
static const char *remark_of(view_pane *pane, const bb_live_news *news) {
    const bb_error *remark = news->status == BB_OK ? &news->warning : &news->err;
    if (!*remark->message || strcmp(remark->message, pane->said.message) == 0) return NULL;
    pane->said = *remark;
    return pane->said.message;
}

static void want(view_session *session, double time_s) {
    session->clock.wanted_s = fmax(session->clock.wanted_s, ceil(time_s));
    for (int i = 0; i < session->pane_count && !view_is_replay(session); i++)
        bb_live_fire_want(session->panes[i].fire, time_s);
}

static void show_what_is_known(view_session *session) {
    view_clock *clock = &session->clock;
    clock->shown_s = fmin(clock->asked_s, view_end_s(session));
    for (int i = 0; i < session->pane_count; i++) {
        const bb_fire_history *history = view_history_of(&session->panes[i]);
        if (history) clock->shown_s = fmin(clock->shown_s, known_until_s(history));
    }
}

void view_tick(view_session *session, double passed_s) {
    view_clock *clock = &session->clock;
    double known_s = INFINITY;
    for (int i = 0; i < session->pane_count && !view_is_replay(session); i++) {
        const bb_live_news news = take_news(session, &session->panes[i]);
        const char *remark = remark_of(&session->panes[i], &news);
        if (remark && news.status != BB_OK) {
            view_say(session, "The fire of '%s' cannot burn: %s.%s", session->panes[i].plan, remark,
                     session->undos->len ? " Ctrl+Z undoes the last edit." : "");
        } else if (remark) {
            view_say(session, "%s", remark);
        }
        known_s = fmin(known_s, session->panes[i].known_until_s);
    }
    const bool runs = !clock->paused && view_has_fire(session);
    const double limit_s = fmin(known_s, view_end_s(session));
    if (runs && clock->asked_s < limit_s)
        clock->asked_s = fmin(clock->asked_s + passed_s * clock->speed, limit_s);
    if (known_s == 0 || !view_has_fire(session)) clock->wanted_s = 0;
    want(session, fmin(clock->asked_s + (runs ? 1 + 0.5 * clock->speed : 0), known_s + most_lead_s));
    show_what_is_known(session);
}

bb_status view_burn_until(view_session *session, double time_s, bb_progress progress, json_t *report,
                          bb_error *err) {
    session->clock.asked_s = time_s;
    bb_status status = BB_OK;
    for (double known_s = 0, wanted_s = -1;
         status == BB_OK && !view_is_replay(session) && wanted_s < time_s;) {
        wanted_s = isfinite(known_s) ? fmin(time_s, known_s + most_lead_s) : time_s;
        want(session, wanted_s);
        known_s = INFINITY;
        for (int i = 0; i < session->pane_count; i++) {
            view_pane *pane = &session->panes[i];
            bb_live_fire_wait(pane->fire);
            const bb_live_news news = take_news(session, pane);
            if (news.status != BB_OK) return bb_fail(err, news.status, "%s", news.err.message);
            if (remark_of(pane, &news)) bb_report_warn(report, "%s", pane->said.message);
            known_s = fmin(known_s, pane->known_until_s);
        }
        status = bb_report_progress(progress, "burning",
                                    wanted_s / fmax(fmin(time_s, view_end_s(session)), 1), err);
    }
    show_what_is_known(session);
    return status;
}

double view_event_time_s(const view_session *session) {
    const view_clock *clock = &session->clock;
    const bool at_edge = session->world->def.fire.model == BB_MODEL_COUPLED && view_has_fire(session) &&
                         clock->wanted_s < clock->shown_s + 2 * most_lead_s;
    return at_edge ? fmax(clock->wanted_s, ceil(clock->shown_s)) : floor(clock->shown_s);
}
