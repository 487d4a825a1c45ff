// Frames as the window draws them, while the camera circles and any fire plays.
#include "backburn/internal/fail.h"
#include "gpu/backend/bandwidth.h"
#include "src/workflow/common/report.h"
#include "viewer/play/clock.h"
#include "viewer/window/modes.h"

enum { SETTLING_FRAMES = 40, TIMED_FRAMES = 40 };
static const int tree_counts[] = {0, 1000, 10000, 100000, 300000};
static const float turn_deg = 0.25f;  // for each frame

typedef struct {
    double total_s, slowest_s;
    int fewest_trees, most_draw_calls, lowest_level;
} tally;

static bb_status time_frames(view_screen *screen, view_session *session, const view_tools *tools, int trees,
                             tally *sum, bb_error *err) {
    *sum = (tally){.fewest_trees = INT_MAX, .lowest_level = VIEW_BEST_QUALITY};
    for (int frame = 0; frame < SETTLING_FRAMES + TIMED_FRAMES; frame++) {
        const double began_s = bb_clock_s();
        view_shot shot = {.panel = VIEW_PANEL_OF_WINDOW,
                          .quality = view_quality_at(session->governor.level),
                          .animation_s = began_s,
                          .waits = frame < SETTLING_FRAMES};
        shot.quality.trees = trees;
        view_camera_turn(&session->camera, frame < SETTLING_FRAMES ? turn_deg : -turn_deg, 0);
        view_tick(session, 0.1);
        const bb_status status = view_shoot(screen, session, tools, &shot, err);
        if (status != BB_OK) return status;
        const double took_s = bb_clock_s() - began_s;
        if (frame >= SETTLING_FRAMES) {
            *sum = (tally){sum->total_s + took_s, fmax(sum->slowest_s, took_s),
                           MIN(sum->fewest_trees, session->panes[0].scene.forest.trees),
                           MAX(sum->most_draw_calls, view_draw_calls(screen->renderer)),
                           MIN(sum->lowest_level, session->governor.level)};
        }
        if (!session->quality_is_fixed) view_governor_note(&session->governor, took_s);
    }
    return BB_OK;
}

bb_status view_benchmark(view_screen *screen, view_session *session, const view_output *output,
                         json_t *report, bb_error *err) {
    g_auto(view_tools) tools = view_tools_new(output->width_px, output->height_px);
    tools.shows_keys = true;
    json_t *rows = json_array();
    json_object_set_new(report, "benchmark", rows);
    bb_status status = BB_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(tree_counts) && status == BB_OK; i++) {
        tally sum;
        status =
            view_burn_until(session, isnan(output->at_s) ? 0 : output->at_s, output->progress, report, err);
        session->camera_is_aimed = false;
        session->governor = (view_governor){.level = session->governor.level};
        if (status == BB_OK) status = time_frames(screen, session, &tools, tree_counts[i], &sum, err);
        if (status != BB_OK) break;
        json_array_append_new(rows, json_pack("{si si si si so so}", "trees_wanted", tree_counts[i],
                                              "trees_drawn", sum.fewest_trees, "quality", sum.lowest_level,
                                              "draw_calls", sum.most_draw_calls, "frames_per_s",
                                              bb_json_number(TIMED_FRAMES / sum.total_s, 1),
                                              "slowest_frame_ms", bb_json_number(1000 * sum.slowest_s, 0)));
        status =
            bb_report_progress(output->progress, "timing", (double)(i + 1) / G_N_ELEMENTS(tree_counts), err);
    }
    return status;
}
