// The features of a plan that crews carry out during a fire.
#ifndef BACKBURN_WORKFLOW_PLAN_WORKS_H
#define BACKBURN_WORKFLOW_PLAN_WORKS_H

#include <jansson.h>

#include "backburn/fire.h"
#include "db/treatments.h"

#define BB_CREWS_CAVEAT                                                                                      \
    "Crews are assumed to arrive on time, and never to tire or run dry; their effect is not validated."

// Every number that its actions use is filled in, but for the duration; the others are NAN.
typedef struct {
    int64_t feature_id;
    unsigned actions;
    double width_m, numbers[BB_CREW_NUMBERS];
    OGRGeometryH geometry;  // a drop's multipolygon; otherwise a collection of lines and points
    double unmade_m;        // of the line as it was drawn, what the crew leaves before it gets to
} bb_plan_work;

// An empty array of bb_plan_work, which owns their geometries.
GArray *bb_plan_works_new(void);

bool bb_crew_number_is_used(bb_crew_number number, unsigned actions);

// Of the command `plan`, without its dashes.
const char *bb_crew_flag(bb_crew_number number);

// NAN where there is none.
double bb_usual_crew_number(bb_crew_number number, unsigned actions);
double bb_usual_width_m(unsigned actions);

// Checks a feature and adds it, unless it misses the map. `drawn` is its clean geometry.
bb_status bb_plan_works_add(GArray *works, const bb_treatment *treatment, unsigned actions,
                            OGRGeometryH drawn, const char *origin, bb_extent map, bb_error *err);

// What is made of a work's lines and points in so long from its start. A time of NAN is no limit.
OGRGeometryH bb_plan_work_made_in(const bb_plan_work *work, double time_min);

static inline bool bb_plan_work_is_late(const bb_plan_work *work, double duration_s) {
    return 60 * work->numbers[BB_START_MIN] >= duration_s;
}

// Of the lines that are left unfinished, and of the work that starts after the fire's end.
void bb_plan_works_warn_of_unmade(const GArray *works, const char *origin, json_t *report);
void bb_plan_works_warn_of_late(const GArray *works, const char *plan, double duration_s, json_t *report);

// A list, with each one's numbers.
json_t *bb_plan_works_report(const GArray *works);

// The lines and points on which crews work, or the ground of one kind of drop, as a collection. NULL if there
// is none.
OGRGeometryH bb_plan_works_geometry(const GArray *works, unsigned actions);

// Refuses works for a model that has no crews. `works` may be NULL.
bb_status bb_plan_works_check_model(const GArray *works, const char *plan, const bb_fire_def *fire,
                                    bb_error *err);

#endif
