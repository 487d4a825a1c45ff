#include "viewer/play/years.h"

#include "src/workflow/common/report.h"
#include "viewer/play/clock.h"
#include "viewer/play/edits.h"

static const char *objection(const view_session *session, int place) {
    const GArray *states = session->world->states;
    if (view_is_replay(session)) return "A replay stays in its own year.";
    if (view_has_unsaved_edits(session)) return "Save the plan first, with Ctrl+S.";
    if (states->len < 2) return "The forest has only one year. 'backburn grow' adds more.";
    if (place < 0 || (guint)place >= states->len)
        return place < 0 ? "This is the forest as imported." : "This is the newest state of the forest.";
    return NULL;
}

// `kept` has what the old session is to hand on.
static bb_status reopen(view_session *session, const view_session *kept, const char *const *plans,
                        bb_forest_time when, bb_error *err) {
    view_def def = kept->def;
    def.plans = plans;
    def.run.fire.forest = when;
    def.comparison = NULL;  // its maps are handed on: a plan that was saved since may not be in it
    json_auto_t *repeated = bb_report_new();
    view_session_close(session);
    const bb_status status = view_session_open(&def, session, repeated, err);
    if (status != BB_OK) return status;
    for (int i = 0; i < session->pane_count; i++) {
        session->panes[i].compared = kept->panes[i].compared;
        if (kept->panes[i].draft != kept->panes[i].opened) {
            g_clear_pointer(&session->panes[i].opened, bb_draft_unref);
        }
    }
    session->def = kept->def;
    session->camera = kept->camera;
    session->camera_is_aimed = false;
    session->pane = kept->pane;
    session->drape = kept->drape;
    session->shows_smoke = kept->shows_smoke;
    session->governor = kept->governor;
    session->clock.speed = kept->clock.speed;
    session->clock.paused = kept->clock.paused;
    g_ptr_array_unref(session->messages);
    session->messages = g_ptr_array_ref(kept->messages);
    g_array_append_vals(session->events, kept->events->data, kept->events->len);
    view_direct_fires(session);
    view_seek(session, kept->clock.shown_s);
    return BB_OK;
}

bb_status view_jump_years(view_session *session, int step, bool *has_jumped, bb_error *err) {
    const GArray *states = session->world->states;
    const bb_forest_time now = session->world->def.fire.forest;
    int place = 0;
    while (g_array_index(states, bb_db_state, place).id != now.state) place++;
    const char *why_not = objection(session, place + step);
    *has_jumped = !why_not;
    if (why_not) {
        view_say(session, "%s", why_not);
        return BB_OK;
    }
    const bb_db_state *next = &g_array_index(states, bb_db_state, place + step);
    const bb_forest_time then = {next->year, next->id,
                                 MIN(session->def.run.fire.forest.plan_year, next->year)};
    g_autofree char *name = g_strdup(next->name);
    g_auto(GStrv) plans = g_new0(char *, VIEW_MOST_PANES + 1);
    for (int i = 0; i < session->pane_count; i++) plans[i] = g_strdup(session->panes[i].plan);
    view_session kept = *session;
    for (int i = 0; i < session->pane_count; i++) session->panes[i].compared = (bb_compared_maps){0};
    G_GNUC_UNUSED g_autoptr(GArray) events = g_array_ref(kept.events);
    G_GNUC_UNUSED g_autoptr(GPtrArray) messages = g_ptr_array_ref(kept.messages);
    bb_error fault;
    if (reopen(session, &kept, (const char *const *)plans, then, &fault) == BB_OK) {
        view_say(session, "Year %d: %s.", then.year, name);
        return BB_OK;
    }
    const bb_status status = reopen(session, &kept, (const char *const *)plans, now, err);
    if (status == BB_OK) view_say(session, "%s", fault.message);
    for (int i = 0; status != BB_OK && i < kept.pane_count; i++)
        bb_compared_maps_free(&kept.panes[i].compared);
    return status;
}
