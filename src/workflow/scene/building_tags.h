// What a feature's fields, above all OpenStreetMap's tags, say of it as a building.
#ifndef BACKBURN_WORKFLOW_SCENE_BUILDING_TAGS_H
#define BACKBURN_WORKFLOW_SCENE_BUILDING_TAGS_H

#include "gis/mapped_building.h"
#include "gis/vector.h"

// True if the features come from a map of many things, where only a tag makes one a building.
bool bb_features_need_building_tag(const bb_features *features);
bool bb_is_tagged_as_building(const bb_feature *feature);

// -1 if the word, in any case, names none.
int bb_building_type_named(const char *word);

// -1 if no field says. A word in `building_type` that names none is left in `unknown`, to be freed.
int bb_building_type_of(const bb_feature *feature, char **unknown);

typedef struct {
    int storeys;       // 0 if no field says
    const char *from;  // "field" or "height"
    char *unread;      // the text of a field that should have said, to be freed
} bb_tagged_storeys;

bb_tagged_storeys bb_storeys_of(const bb_feature *feature);

// At least one.
int bb_storeys_of_height(double height_m);

#endif
