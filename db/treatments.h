// Plans. A plan is all the features of the layer `treatments`, and the `marks`, that carry its name.
#ifndef BACKBURN_DB_TREATMENTS_H
#define BACKBURN_DB_TREATMENTS_H

#include <ogr_api.h>

#include "db/project.h"

typedef enum {
    BB_START_MIN,
    BB_DURATION_MIN,
    BB_RATE_M_H,
    BB_HOLDS_FLAME_M,
    BB_LITRES_M2,
    BB_FLOW_L_MIN,
    BB_DEPTH_M,
    BB_CREW_NUMBERS
} bb_crew_number;
extern const char *const bb_crew_fields[BB_CREW_NUMBERS];
#define BB_NO_CREW                                                                                           \
    { NAN, NAN, NAN, NAN, NAN, NAN, NAN }

// As stored, so as a user may have left it: nothing here is checked. A missing number is NAN, and text in its
// place is INFINITY.
typedef struct {
    int64_t id;
    OGRGeometryH geometry;  // may be NULL
    char *action;           // may be NULL
    char *fuel_model;       // a number or a code; may be NULL
    double width_m, to_cover_pct, to_stems_ha, prune_height_m, cost_per_ha;
    double crew[BB_CREW_NUMBERS];
} bb_treatment;

// An empty array of bb_treatment, which owns their geometries and texts.
GArray *bb_treatments_new(void);

// Sorted. Release them with g_strfreev.
bb_status bb_db_read_plan_names(bb_db *db, char ***names, bb_error *err);

// Appends to `treatments`; nothing if there is no such plan.
bb_status bb_db_read_plan(bb_db *db, const char *name, GArray *treatments, bb_error *err);

bb_status bb_db_add_plan(bb_db *db, const char *name, const GArray *treatments, bb_error *err);

// With its marks.
bb_status bb_db_remove_plan(bb_db *db, const char *name, bb_error *err);

#endif
