// Burning the same fires through every plan.
#ifndef BACKBURN_COMPARE_H
#define BACKBURN_COMPARE_H

#include <stddef.h>

#include "backburn/fire.h"
#include "backburn/status.h"

BB_BEGIN_DECLS

// Which fires. With none of the places given, they start anywhere on ground that burns.
typedef struct {
    int count;                     // 0 for the default
    const char *ignite_area;       // polygons to start in
    const char *ignition_density;  // a raster of relative chances
    const char *ignition_points;   // one fire a point: --ignitions
    const bb_ignition *ignitions;  // or the same for every fire: --ignite
    int ignition_count;

    // The ends of ranges that start at the weather's `wind_m_s` and `wind_from_deg`; NAN for none.
    double wind_up_to_m_s, wind_from_up_to_deg;  // the second runs clockwise
    double weather_percentile;                   // of a record's days; NAN for the default
} bb_fires_def;

typedef enum { BB_RANK_BY_AREA, BB_RANK_BY_ASSETS, BB_RANK_BY_LOSS, BB_RANK_BY_BUILDINGS } bb_rank_by;

// Processes that share the fires, each making the same call. Only the first writes, and gets the report.
typedef struct {
    int rank, size;                                             // a size of 0 or 1 for one process
    void (*add_up)(void *user, int64_t *values, size_t count);  // leaves in each the sums over all
    void *user;
} bb_cluster;

typedef struct {
    const char *project;
    const char *const *plans;  // ending in NULL; NULL for all. The baseline is always burned
    const char *out;
    bool no_record;
    bool resume;           // from where a stopped comparison with the same settings got to
    bool no_canopy_check;  // do not burn the fires again with an assumed canopy's base halved
    bb_fires_def fires;
    bb_fire_def fire;
    bb_rank_by rank_by;
    double asset_distance_m;  // fire or an ember this near has reached an asset
    double segment_m;         // the length of the stretches that breaks are judged in
    bool no_fading;           // in a later year, do not burn the fires in the years before it too
    double upkeep_below_pct;  // of its first benefit, where a plan needs upkeep
    bb_cluster cluster;
    bb_progress progress;
} bb_compare_def;

bb_compare_def bb_default_compare_def(void);

// The report is also written to `out`, as summary.json.
bb_status bb_compare(const bb_compare_def *def, char **report, bb_error *err);

BB_END_DECLS

#endif
