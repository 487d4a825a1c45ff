#include <glib/gstdio.h>
#include <unistd.h>

#include "backburn/internal/fail.h"
#include "src/workflow/common/out_folder.h"
#include "src/workflow/common/report.h"
#include "viewer/play/clock.h"
#include "viewer/window/modes.h"

enum {
    USUAL_FRAMES = 100,
    MOST_FRAMES = 20000,
    FILM_FRAMES_PER_S = 25,
    STILL_QUALITY = VIEW_BEST_QUALITY - 1
};

// Any folder that backburn wrote could be replaced, even the one that is being replayed.
static bb_status check_frames(const char *folder, bb_error *err) {
    g_autofree char *summary = g_build_filename(folder, "summary.json", NULL);
    if (!g_file_test(summary, G_FILE_TEST_EXISTS)) return bb_out_folder_check(folder, err);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s holds results, which the frames would replace; give --frames a folder of its own",
                   folder);
}

bb_status view_check_stills(const view_output *output, bb_error *err) {
    if (output->frames) return check_frames(output->frames, err);
    g_autofree char *lower = g_ascii_strdown(output->screenshot, -1),
                    *folder = g_path_get_dirname(output->screenshot);
    if (!g_str_has_suffix(lower, ".png"))
        return bb_fail(err, BB_BAD_USAGE, "--screenshot writes a PNG, so %s must end in .png",
                       output->screenshot);
    if (g_access(folder, W_OK) == 0) return BB_OK;
    return bb_fail(err, BB_IO_ERROR,
                   "%s cannot be written (%s: %s); choose a folder that exists and that you may write to",
                   output->screenshot, folder, g_strerror(errno));
}

static bb_status write_still(view_screen *screen, view_session *session, const view_output *output,
                             double animation_s, const char *path, bb_error *err) {
    g_auto(view_tools) tools = view_tools_new(output->width_px, output->height_px);
    const view_shot shot = {
        .panel = output->no_panel ? VIEW_NO_PANEL : VIEW_PANEL_OF_STILL,
        .quality = view_quality_at(session->quality_is_fixed ? session->governor.level : STILL_QUALITY),
        .animation_s = animation_s,
        .waits = true};
    const bb_status status = view_shoot(screen, session, &tools, &shot, err);
    if (status != BB_OK) return status;
    g_autoptr(cairo_surface_t) image = view_read_picture(screen->renderer);
    return bb_write_png(image, path, err);
}

static bb_status write_frames(view_screen *screen, view_session *session, const view_output *output,
                              double until_s, json_t *report, bb_error *err) {
    const double every_s = isnan(output->every_s) ? until_s / (USUAL_FRAMES - 1) : output->every_s;
    const double frames = floor(until_s / every_s + 1e-6) + 1;
    if (frames > MOST_FRAMES) {
        return bb_fail(err, BB_BAD_USAGE,
                       "that is %.0f frames, and the limit is %d; give a longer --every or an earlier --at",
                       frames, MOST_FRAMES);
    }
    g_auto(bb_out_folder) folder = {0};
    bb_status status = bb_out_folder_begin(output->frames, &folder, err);
    int frame = 0;
    for (; status == BB_OK && frame < frames && frame * every_s < view_end_s(session) + every_s; frame++) {
        g_autofree char *path = g_strdup_printf("%s/frame-%05d.png", folder.draft, frame);
        status = view_burn_until(session, frame * every_s, (bb_progress){0}, report, err);
        session->camera_is_aimed = false;
        if (status == BB_OK)
            status = write_still(screen, session, output, (double)frame / FILM_FRAMES_PER_S, path, err);
        if (status == BB_OK)
            status = bb_report_progress(output->progress, "drawing", (frame + 1) / frames, err);
        view_camera_turn(&session->camera, fmod(output->turn_deg / frames, 360), 0);
    }
    if (status == BB_OK) status = bb_out_folder_publish(&folder, err);
    if (status == BB_OK) bb_out_folder_keep(&folder);
    json_object_set_new(report, "frames", json_integer(frame));
    return status;
}

static void report_panes(const view_session *session, json_t *report) {
    json_t *plans = json_array();
    for (int i = 0; i < session->pane_count; i++) {
        const view_pane *pane = &session->panes[i];
        const bb_fire_history *history = view_history_of(pane);
        json_array_append_new(
            plans,
            json_pack("{so so si}", "plan", bb_json_text(pane->plan), "burned_ha",
                      bb_json_number(history ? bb_history_burned_ha(history, session->clock.shown_s) : 0, 4),
                      "trees_drawn", pane->scene.forest.trees));
        if (pane->scene.drape.lacks)
            bb_report_warn(report, "%s is not shown for %s. %s", pane->scene.drape.title, pane->plan,
                           pane->scene.drape.lacks);
        if (view_woods_failure(pane->scene.woods))
            bb_report_warn(report, "Some trees are not shown: %s", view_woods_failure(pane->scene.woods));
    }
    json_object_set_new(report, "plans", plans);
    json_object_set_new(report, "time_s", bb_json_number(session->clock.shown_s, 3));
}

bb_status view_write_stills(view_screen *screen, view_session *session, const view_output *output,
                            json_t *report, bb_error *err) {
    bb_status status = view_burn_until(session, 0, output->progress, report, err);
    if (status != BB_OK) return status;
    const double end_s = view_has_fire(session) || output->frames ? view_end_s(session) : 0;
    const double until_s = isnan(output->at_s) ? end_s : output->at_s;
    if (output->frames) {
        status = write_frames(screen, session, output, until_s, report, err);
    } else {
        status = view_burn_until(session, until_s, output->progress, report, err);
        if (status == BB_OK)
            status = write_still(screen, session, output, session->clock.shown_s, output->screenshot, err);
    }
    if (status != BB_OK) return status;
    if (output->at_s > view_end_s(session))
        bb_report_warn(report, "--at is after the end, so the clock stops at %s.",
                       bb_format_duration(view_end_s(session)).text);
    if (session->world->wind_assumed && view_has_fire(session) && !view_is_replay(session))
        bb_report_warn(report, "No wind was given, so this was assumed: %s.",
                       session->world->weather.wind_label);
    json_object_set_new(report, "written",
                        bb_json_text(output->frames ? output->frames : output->screenshot));
    report_panes(session, report);
    return BB_OK;
}
