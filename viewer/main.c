// backburn-view, which `backburn view` starts.
#include <stdio.h>

#include "backburn/internal/fail.h"
#include "src/cli/execute.h"
#include "src/cli/fire_options.h"
#include "src/cli/print.h"
#include "src/cli/values.h"
#include "src/cli/view_summary.h"
#include "src/workflow/common/report.h"
#include "viewer/window/modes.h"

enum { LEAST_SIDE_PX = 64, MOST_SIDE_PX = 8192 };

typedef struct {
    view_def def;
    view_output output;
    bool benchmark;
} settings;

static bb_status read_size(const char *text, view_output *output, bb_error *err) {
    g_autofree char *list = g_strdelimit(g_strdup(text), "xX", ',');
    double sides[2];
    bool fits = cli_read_numbers(list, sides, 2);
    for (int i = 0; i < 2 && fits; i++)
        fits = sides[i] >= LEAST_SIDE_PX && sides[i] <= MOST_SIDE_PX && sides[i] == floor(sides[i]);
    if (!fits) {
        return bb_fail(err, BB_BAD_USAGE,
                       "--size %s is not WIDTHxHEIGHT, each from %d to %d pixels, such as 1920x1080", text,
                       LEAST_SIDE_PX, MOST_SIDE_PX);
    }
    output->width_px = (int)sides[0];
    output->height_px = (int)sides[1];
    return BB_OK;
}

static bb_status read_look_at(const char *text, view_aim *aim, bb_error *err) {
    double numbers[3] = {0};
    if ((!cli_read_numbers(text, numbers, 2) && !cli_read_numbers(text, numbers, 3)) || numbers[2] < 0 ||
        numbers[2] > 2e4) {
        return bb_fail(
            err, BB_BAD_USAGE,
            "--look-at %s is not LON,LAT in degrees, perhaps with a height over the ground in metres", text);
    }
    aim->lon_deg = numbers[0];
    aim->lat_deg = numbers[1];
    aim->height_m = numbers[2];
    return BB_OK;
}

static bb_status parse(cli_call *call, settings *given, bb_error *err) {
    view_def *def = &given->def;
    view_output *output = &given->output;
    const char *size = "1280x720", *look_at = NULL;
    const cli_option options[] = {
        {"plan", CLI_REPEATED, &def->plans, "NAME",
         "start from this plan; twice for two side by side (baseline)"},
        {"replay", CLI_REPEATED, &def->replays, "DIR", "play what `run` wrote there; twice for two"},
        {"comparison", CLI_TEXT, &def->comparison, "DIR", "what `compare` wrote, for its maps"},
        {"drape", CLI_CHOICE, &def->drape, "none|fuel|arrival|flame|probability|difference",
         "the map on the ground"},
        {"at", CLI_DURATION, &output->at_s, "TIME", "set the clock (the start; for pictures, the end)"},
        {"camera", CLI_CHOICE, &def->aim.kind, "orbit|fly|walk", "a walker stands at --look-at (orbit)"},
        {"look-at", CLI_TEXT, &look_at, "LON,LAT[,M]",
         "a point, so high over the ground (the fire, or the map)"},
        {"distance", CLI_LENGTH, &def->aim.distance_m, "M", "from the eye to that point"},
        {"heading", CLI_NUMBER, &def->aim.heading_deg, "DEG", "toward which the camera looks (0: north)"},
        {"pitch", CLI_NUMBER, &def->aim.pitch_deg, "DEG", "below the horizon (35; 0 for a walker)"},
        {"size", CLI_TEXT, &size, "WxH", "in pixels (1280x720)"},
        {"quality", CLI_COUNT, &def->quality, "N", "1 to 8 (it follows the frame rate; 7 for pictures)"},
        {"no-panel", CLI_FLAG, &output->no_panel, NULL, "nothing is written over the picture"},
        {"no-smoke", CLI_FLAG, &def->no_smoke, NULL, "hide smoke and cloud"},
        {"screenshot", CLI_TEXT, &output->screenshot, "F.png", "write one picture, with no window"},
        {"frames", CLI_TEXT, &output->frames, "DIR", "or a numbered sequence, from the start to --at"},
        {"every", CLI_DURATION, &output->every_s, "TIME", "of the fire between frames (to make 100)"},
        {"turn", CLI_NUMBER, &output->turn_deg, "DEG", "the camera turns so far during the frames (0)"},
        {"benchmark", CLI_FLAG, &given->benchmark, NULL, "or time the drawing"},
        {0}};
    bb_status status = cli_parse_run(call, options, &def->run, err);
    if (status == BB_OK) status = read_size(size, output, err);
    if (status == BB_OK && look_at) status = read_look_at(look_at, &def->aim, err);
    if (status != BB_OK) return status;
    if (!!output->screenshot + !!output->frames + given->benchmark > 1)
        return bb_fail(err, BB_BAD_USAGE, "give only one of --screenshot, --frames and --benchmark");
    if (!output->frames && (cli_given(call, "every") || cli_given(call, "turn")))
        return bb_fail(err, BB_BAD_USAGE, "--every and --turn need --frames");
    return output->screenshot || output->frames ? view_check_stills(output, err) : BB_OK;
}

static bb_status run(cli_call *call, char **text, bb_error *err) {
    settings given = {.def = {.run = bb_default_run_def(), .aim = {VIEW_ORBIT, NAN, NAN, NAN, NAN, NAN, NAN}},
                      .output = {.at_s = NAN, .every_s = NAN}};
    view_output *output = &given.output;
    bb_status status = parse(call, &given, err);
    if (status != BB_OK) return status;
    const bool in_window = !output->screenshot && !output->frames && !given.benchmark;
    g_autofree char *title = in_window ? g_strdup_printf("%s - backburn", given.def.run.project) : NULL;
    json_auto_t *report = bb_report_new();
    g_auto(view_session) session = {0};
    g_auto(view_screen) screen = {0};  // it closes first, so that the window goes at once
    status = view_screen_open(&screen, title, output->width_px, output->height_px, err);
    if (status == BB_OK) status = view_session_open(&given.def, &session, report, err);
    if (status == BB_OK)
        status = view_check_card(session.world->land.grid, output->width_px, output->height_px, err);
    if (status != BB_OK) return status;
    if (in_window) {
        const json_t *warnings = json_object_get(report, "warnings");
        for (size_t i = 0; i < json_array_size(warnings); i++)
            view_say(&session, "%s", json_string_value(json_array_get(warnings, i)));
        return view_run_window(&screen, &session, output, err);
    }
    output->progress = cli_progress(call);
    json_object_set_new(report, "renderer", bb_json_text(view_card_name()));
    status = (given.benchmark ? view_benchmark : view_write_stills)(&screen, &session, output, report, err);
    return status == BB_OK ? bb_report_to_text(report, text, err) : status;
}

static void print(const json_t *report) {
    static const cli_column timings[] = {
        {"trees in view", "trees_drawn", 0},   {"quality", "quality", 0},
        {"draw calls", "draw_calls", 0},       {"frames/s", "frames_per_s", 1},
        {"slowest ms", "slowest_frame_ms", 0}, {0}};
    static const cli_column plans[] = {{"plan", "plan", CLI_TEXT_COLUMN},
                                       {"burned ha", "burned_ha", 2},
                                       {"trees drawn", "trees_drawn", 0},
                                       {0}};
    if (json_object_get(report, "benchmark")) {
        printf("Drawn with %s\n\n", bb_text_in(report, "renderer"));
        cli_print_table(json_object_get(report, "benchmark"), timings);
        return;
    }
    if (json_object_get(report, "frames")) printf("Wrote %.0f frames to ", bb_number_in(report, "frames"));
    printf("%s%s, with the clock at %s.\n", json_object_get(report, "frames") ? "" : "Wrote ",
           bb_text_in(report, "written"), bb_format_duration(bb_number_in(report, "time_s")).text);
    cli_print_table(json_object_get(report, "plans"), plans);
}

static const cli_command view_command = {
    .name = "view",
    .arguments = "PROJECT.gpkg",
    .summary = CLI_VIEW_SUMMARY,
    .details =
        "The window shows its keys. The fire's flags are those of `run`, but none is needed: the wind is\n"
        "then 20 km/h from 270, for 6 h (cells: 2 h; coupled: 30 min). Only saving a plan changes the\n"
        "project. Defaults are in brackets.",
    .example = "backburn view forest.gpkg --plan baseline --plan ridge --wind 30km/h --wind-from 270\n"
               "backburn view forest.gpkg --replay fire --at 90min --screenshot fire.png",
    .run = run,
    .print = print,
};

int main(int argc, char **argv) {
    return argc > 0 ? cli_finish(cli_execute(&view_command, argv)) : CLI_EXIT_WRONG_USAGE;
}
