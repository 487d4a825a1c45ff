// What a feature's fields, above all OpenStreetMap's tags, say of it as a road or as water.
#ifndef BACKBURN_WORKFLOW_IMPORT_BARRIER_TAGS_H
#define BACKBURN_WORKFLOW_IMPORT_BARRIER_TAGS_H

#include "db/barriers.h"
#include "gis/vector.h"

typedef enum { BB_WIDTH_FROM_FIELD, BB_WIDTH_FROM_CLASS, BB_WIDTH_BY_DEFAULT } bb_width_source;

typedef struct {
    char *name, *class_name;  // either may be NULL
    char *left_out_as;        // such as "tunnel" or "footway" if it is no barrier; otherwise NULL
    double width_m;           // of its lines; NAN if it takes the default
    bb_width_source width_source;
    char *unread_width;  // the text of a field for the width that holds none
} bb_barrier_tags;

// True if the features come from a map of many things, where only a tag makes one a road or water.
bool bb_features_are_tagged(const bb_features *features);

bb_barrier_tags bb_barrier_tags_read(const bb_feature *feature, bb_barrier_kind kind, bool is_tagged);

void bb_barrier_tags_free(bb_barrier_tags *tags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_barrier_tags, bb_barrier_tags_free)

#endif
