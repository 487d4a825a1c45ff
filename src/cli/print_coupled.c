#include "src/cli/print_coupled.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "src/cli/print.h"

static void print_ignition(const json_t *ignition) {
    printf("  Ignition   %.0f m2 lit", bb_number_in(ignition, "lit_m2"));
    if (!isnan(bb_number_in(ignition, "point_radius_m")))
        printf("; a point lights a disc of radius %g m", bb_number_in(ignition, "point_radius_m"));
    printf("\n");
}

static void print_focus(const json_t *focus) {
    if (!json_is_true(json_object_get(focus, "entered"))) {
        printf("  Focus      none of its %.2f ha burned\n", bb_number_in(focus, "area_ha"));
        return;
    }
    printf("  Focus      %.2f of its %.2f ha burned, from minute %.1f\n", bb_number_in(focus, "burned_ha"),
           bb_number_in(focus, "area_ha"), bb_number_in(focus, "entered_min"));
}

static void print_spread(const json_t *facts) {
    if (!isnan(bb_number_in(facts, "crown_run_m_s"))) {
        printf("  Crown run  %.1f m/min at the head; Cruz et al. (2005) give %.1f\n",
               60 * bb_number_in(facts, "crown_run_m_s"), 60 * bb_number_in(facts, "cruz_run_m_s"));
    }
    if (bb_number_in(facts, "embers_shed") == 0) return;
    printf("  Lofted     %.0f embers; those that landed glowing flew up to %.0f m far and %.0f m high\n",
           bb_number_in(facts, "embers_shed"), bb_number_in(facts, "longest_ember_flight_m"),
           bb_number_in(facts, "highest_ember_m"));
}

static bool is_default(const json_t *facts, const char *source) {
    return strcmp(bb_text_in(facts, source), "default") == 0;
}

static void print_air(const json_t *facts) {
    printf("  Air        %.1f C%s and %.0f%% humidity%s at the ground\n", bb_number_in(facts, "air_c"),
           is_default(facts, "air_c_from") ? " (default)" : "", 100 * bb_number_in(facts, "humidity_frac"),
           is_default(facts, "humidity_from") ? " (default: in balance with the 1-h fuel)" : "");
    printf("  Cloud      %s",
           json_is_true(json_object_get(facts, "made_cloud")) ? "some vapour condensed" : "none");
    if (!isnan(bb_number_in(facts, "cloud_base_m"))) {
        printf("; the cloud base is %.0f m up%s", bb_number_in(facts, "cloud_base_m"),
               bb_number_in(facts, "cloud_base_m") > bb_number_in(facts, "air_top_m")
                   ? ", above the model's air"
                   : "");
    }
    if (bb_number_in(facts, "most_rainfall_mm") > 0)
        printf("; up to %g mm of rain fell\n", bb_number_in(facts, "most_rainfall_mm"));
    else
        printf("; no rain\n");
}

void cli_print_coupled(const json_t *report) {
    const json_t *focus = json_object_get(report, "focus"), *holder = focus ? focus : report;
    const json_t *facts = json_object_get(holder, "model_facts"), *window = json_object_get(holder, "window");
    if (focus) print_focus(focus);
    if (!json_is_object(facts)) return;
    print_spread(facts);
    if (!focus) print_ignition(json_object_get(report, "ignition"));
    printf("  Window     %.0f x %.0f m%s; air cells of %g m%s, up to %.0f m%s\n",
           bb_number_in(window, "width_m"), bb_number_in(window, "height_m"),
           cli_default_mark(report, "window_m"), bb_number_in(facts, "air_cell_m"),
           cli_default_mark(report, "air_cell_m"), bb_number_in(facts, "air_top_m"),
           cli_default_mark(report, "air_top_m"));
    printf("  Trees      %.0f in %.0f modules%s; %.0f reached, %.0f crowned\n", bb_number_in(facts, "trees"),
           bb_number_in(facts, "modules"), cli_default_mark(report, "modules_per_tree"),
           bb_number_in(report, "trees_reached"), bb_number_in(report, "trees_crowned"));
    print_air(facts);
}
