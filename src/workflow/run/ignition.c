// Reading where and when a run's fire starts.
#include "gis/geometry.h"
#include "src/workflow/run/state.h"

static void clear_part(void *part) {
    OGR_G_DestroyGeometry(((bb_timed_place *)part)->geometry);
}

void bb_run_begin_ignition(bb_run_state *run) {
    run->ignition = OGR_G_CreateGeometry(wkbGeometryCollection);
    run->ignition_parts = g_array_new(FALSE, FALSE, sizeof(bb_timed_place));
    g_array_set_clear_func(run->ignition_parts, clear_part);
}

bb_status bb_run_add_ignition(bb_run_state *run, bb_timed_place part, bb_error *err) {
    const double duration_s = run->def->fire.duration_s;
    if (!(part.start_s >= 0 && part.start_s < duration_s)) {
        g_autofree char *name = bb_place_name("ignition", part.source);
        return bb_fail(err, BB_BAD_INPUT,
                       "%s starts at minute %g, outside the %g minutes of the run; light it earlier, or give "
                       "a longer --duration",
                       name, part.start_s / 60, duration_s / 60);
    }
    OGR_G_AddGeometry(run->ignition, part.geometry);
    part.geometry = OGR_G_Clone(part.geometry);
    g_array_append_val(run->ignition_parts, part);
    return BB_OK;
}

static bb_status add_part(void *run, bb_timed_place part, const bb_feature *feature, bb_error *err) {
    (void)feature;
    return bb_run_add_ignition(run, part, err);
}

bb_status bb_run_read_ignition(bb_run_state *run, bb_db *db, bb_error *err) {
    bb_run_begin_ignition(run);
    const bb_place_reader reader = {
        db, run->def->fire.source_crs, "ignition", "ignite", run->report, add_part, run};
    return bb_places_read(&reader, run->def->ignitions, run->def->ignition_count, err);
}

bb_extent bb_run_first_lit(const bb_run_state *run) {
    const bb_timed_place *parts = (const bb_timed_place *)run->ignition_parts->data;
    double first_s = INFINITY;
    for (guint i = 0; i < run->ignition_parts->len; i++) first_s = fmin(first_s, parts[i].start_s);
    bb_extent lit = bb_no_extent();
    for (guint i = 0; i < run->ignition_parts->len; i++)
        if (parts[i].start_s == first_s) lit = bb_extent_joined(lit, bb_geometry_extent(parts[i].geometry));
    return lit;
}
