#include <stdio.h>

#include "gpu/backend/bandwidth.h"
#include "viewer/play/clock.h"
#include "viewer/play/years.h"
#include "viewer/window/input.h"
#include "viewer/window/modes.h"

static const double shortest_frame_s = 1.0 / 60, longest_step_s = 0.5;

typedef struct {
    guint printed;
    double until_s;
    bool said_ready, said_failure;
} teller;

// The message that is to be in view, or NULL.
static const char *tell(teller *told, view_session *session) {
    const view_woods *woods = session->panes[0].scene.woods;
    if (!told->said_failure && view_woods_failure(woods)) {
        view_say(session, "Some trees cannot be shown: %s", view_woods_failure(woods));
        told->said_failure = true;
    }
    const GPtrArray *messages = session->messages;
    for (; told->printed < messages->len; told->printed++) {
        fprintf(stderr, "%s\n", (const char *)messages->pdata[told->printed]);
        told->until_s = bb_clock_s() + 3 + (double)strlen(messages->pdata[told->printed]) / 15;
    }
    return bb_clock_s() < told->until_s ? messages->pdata[messages->len - 1] : NULL;
}

static bool is_loading(const view_session *session) {
    bool loading = false;
    for (int i = 0; i < session->pane_count; i++)
        loading |= view_woods_loading(session->panes[i].scene.woods);
    return loading;
}

static bb_status jump_years(view_screen *screen, view_input *input, bb_error *err) {
    bool has_jumped = false;
    const bb_status status = view_jump_years(input->session, input->year_steps, &has_jumped, err);
    input->year_steps = 0;
    if (!has_jumped) return status;
    input->tools->has_tree = false;
    view_renderer_forget_scenes(screen->renderer);
    return status;
}

bb_status view_run_window(view_screen *screen, view_session *session, const view_output *output,
                          bb_error *err) {
    g_auto(view_tools) tools = view_tools_new(output->width_px, output->height_px);
    tools.shows_keys = true;
    view_input input = {.session = session, .tools = &tools, .hides_panel = output->no_panel};
    teller told = {0};
    session->clock.paused = !isnan(output->at_s);
    if (session->clock.paused) view_seek(session, output->at_s);
    SDL_ShowWindow(screen->window);
    SDL_GL_SetSwapInterval(1);
    SDL_StartTextInput();
    bb_status status = BB_OK;
    for (double opened_s = bb_clock_s(), last_s = opened_s; status == BB_OK && !input.closes;) {
        const double began_s = bb_clock_s(), passed_s = fmin(began_s - last_s, longest_step_s);
        last_s = began_s;
        for (SDL_Event event; SDL_PollEvent(&event);) view_take_event(&input, &event);
        if (input.year_steps) status = jump_years(screen, &input, err);
        if (status != BB_OK) break;
        SDL_GL_GetDrawableSize(screen->window, &tools.width_px, &tools.height_px);
        view_take_held_keys(&input, passed_s);
        view_tick(session, input.drags_slider ? 0 : passed_s);
        view_point_at(session, &tools, tools.pointer.pixel);
        const view_shot shot = {.panel = input.hides_panel ? VIEW_NO_PANEL : VIEW_PANEL_OF_WINDOW,
                                .message = tell(&told, session),
                                .quality = view_quality_at(session->governor.level),
                                .animation_s = began_s - opened_s};
        if (!(SDL_GetWindowFlags(screen->window) & SDL_WINDOW_MINIMIZED)) {
            status = view_shoot(screen, session, &tools, &shot, err);
            if (!session->quality_is_fixed) view_governor_note(&session->governor, bb_clock_s() - began_s);
            SDL_GL_SwapWindow(screen->window);
        }
        if (!told.said_ready && !is_loading(session)) {
            fprintf(stderr, "Drawing with %s.\n", view_card_name());
            told.said_ready = true;
        }
        SDL_Delay((Uint32)(1000 * fmax(shortest_frame_s - (bb_clock_s() - began_s), 0)));
    }
    return status;
}
