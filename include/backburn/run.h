// Burning one fire through a project.
#ifndef BACKBURN_RUN_H
#define BACKBURN_RUN_H

#include "backburn/fire.h"
#include "backburn/status.h"

BB_BEGIN_DECLS

// The project, the ignitions and `out` have no default.
typedef struct {
    const char *project;
    const char *plan;  // NULL or "baseline" for the untreated land
    const char *out;   // a folder that is absent, empty, or holds only an earlier run's files
    bool no_record;    // leave the project as it is
    const bb_ignition *ignitions;
    int ignition_count;
    bb_fire_def fire;
    bb_progress progress;

    const bb_ignition *water_drops, *retardant_drops;
    int water_drop_count, retardant_drop_count;
    double drop_width_m, drop_coverage_l_m2;  // where a feature has no `width_m` or `litres_m2`
    double fields_every_s;                    // of air.nc, from `coupled`; 0 for none
    const char *perimeters;  // some of "geojson,shp,kml", to write beside perimeters.gpkg; may be NULL
} bb_run_def;

bb_run_def bb_default_run_def(void);

// The report is also written to `out`, as summary.json.
bb_status bb_run(const bb_run_def *def, char **report, bb_error *err);

// A recorded run's fire again, with its settings and the files that the project kept of it.
typedef struct {
    const char *project;
    int run_id;
    const char *plan;  // in place of that run's; "baseline" for the untreated land, and NULL for the same

    // As for a run. They do not change the fire, and are not taken from the record.
    const char *out, *perimeters;
    bool no_record;
    double fields_every_s;
    bb_run_backend backend;
    int threads;
    bb_progress progress;
} bb_rerun_def;

bb_rerun_def bb_default_rerun_def(void);
bb_status bb_rerun(const bb_rerun_def *def, char **report, bb_error *err);

BB_END_DECLS

#endif
