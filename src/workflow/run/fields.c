// A run's pictures of the air. They go into the draft of its folder as they are taken.
#include "src/sim/scene.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

#define MOST_BYTES 50e9  // before compression

static bool wants_fields(const bb_run_def *def) {
    return def->fields_every_s > 0 && bb_fire_burns_trees(&def->fire);
}

bb_status bb_run_fields_check(const bb_run_state *run, bb_error *err) {
    if (!wants_fields(run->def)) return BB_OK;
    const bb_coupled_run_def planned = bb_coupled_run_def_of(&run->def->fire, run->window);
    const bb_air_mesh_def mesh = bb_scene_air_mesh(&planned);
    const double pictures = floor(planned.duration_s / run->def->fields_every_s);
    const double bytes = pictures * mesh.nx * mesh.ny * bb_air_layer_count(&mesh, mesh.top_m) *
                         BB_AIR_QUANTITIES * sizeof(float);
    if (bytes <= MOST_BYTES) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "--fields would write %.0f pictures of the air, %.0f GB or more before compression, and the limit "
        "is %.0f GB; give --fields %.0fs or longer, a shorter --duration or a larger --air-cell",
        pictures, bytes / 1e9, MOST_BYTES / 1e9, ceil(run->def->fields_every_s * bytes / MOST_BYTES));
}

static bb_status take_picture(void *user, const bb_air_picture *picture, bb_error *err) {
    bb_run_state *run = user;
    bb_status status = BB_OK;
    if (!run->air_file) {
        const bb_air_file_def def = {run->land.crs_wkt, run->weather.start,
                                     (size_t)(run->def->fire.duration_s / run->def->fields_every_s) + 2};
        status = bb_out_folder_begin(run->def->out, &run->folder, err);
        if (status == BB_OK)
            status = bb_air_file_create(&def, picture, run->folder.draft, &run->air_file, err);
    }
    return status == BB_OK ? bb_air_file_add(run->air_file, picture, err) : status;
}

bb_air_camera bb_run_fields_camera(bb_run_state *run) {
    return wants_fields(run->def) ? (bb_air_camera){run->def->fields_every_s, take_picture, .user = run}
                                  : (bb_air_camera){0};
}

bb_status bb_run_fields_finish(bb_run_state *run, bb_error *err) {
    if (wants_fields(run->def) && !run->air_file)
        bb_report_warn(run->report,
                       "There is no air.nc: nothing burned in the 3D atmosphere when --fields was due.");
    return bb_air_file_close(g_steal_pointer(&run->air_file), err);
}
