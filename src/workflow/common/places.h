// Reading places with times, as --ignite and the drops give them: LON,LAT or a file of features.
#ifndef BACKBURN_WORKFLOW_COMMON_PLACES_H
#define BACKBURN_WORKFLOW_COMMON_PLACES_H

#include <jansson.h>

#include "backburn/fire.h"
#include "db/project.h"
#include "gis/vector.h"

// The part of a feature, or the point, that is on the map.
typedef struct {
    const bb_ignition *source;
    OGRGeometryH geometry;
    double start_s;
} bb_timed_place;

typedef struct {
    bb_db *db;
    const char *source_crs;
    const char *noun, *flag;  // for messages, such as "ignition" and "ignite"
    json_t *report;
    // The geometry lasts for the call. `feature` is NULL for LON,LAT.
    bb_status (*take)(void *user, bb_timed_place place, const bb_feature *feature, bb_error *err);
    void *user;
} bb_place_reader;

// Refuses a source that is wholly off the map.
bb_status bb_places_read(const bb_place_reader *reader, const bb_ignition *sources, int count, bb_error *err);

// Leaves `number` as it is if there is no feature, or it has no such field. `meaning` is for the message.
bb_status bb_place_number(const bb_ignition *source, const bb_feature *feature, const char *field,
                          const char *meaning, double *number, bb_error *err);

// For messages. Release it with g_free.
char *bb_place_name(const char *noun, const bb_ignition *source);

#endif
