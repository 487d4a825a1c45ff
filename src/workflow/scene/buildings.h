// A project's buildings, and the town that they make.
#ifndef BACKBURN_WORKFLOW_SCENE_BUILDINGS_H
#define BACKBURN_WORKFLOW_SCENE_BUILDINGS_H

#include <jansson.h>

#include "db/buildings.h"
#include "gis/mapped_building.h"
#include "src/town/town.h"

typedef struct {
    size_t count;
    bb_mapped_building *items;  // by id and then part, which is the order of the town's buildings
    bb_grid grid;               // the project's
    bb_town town;               // in metres from that grid's north-west corner
} bb_buildings;

// Checks the layer as it is now. Warnings go into `report`. Free the buildings even if this fails.
bb_status bb_buildings_read(bb_db *db, bb_buildings *buildings, json_t *report, bb_error *err);

// The same for an array of bb_building_row. `origin` is what messages call it.
bb_status bb_buildings_of_rows(const char *origin, bb_grid grid, const GArray *rows, bb_buildings *buildings,
                               json_t *report, bb_error *err);

// For a comparison by the model `coupled`: warns if the project has any.
bb_status bb_buildings_leave_out(bb_db *db, json_t *report, bb_error *err);

void bb_buildings_free(bb_buildings *buildings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_buildings, bb_buildings_free)

// For a model's definition: NULL if there is no building.
static inline const bb_town *bb_buildings_town(const bb_buildings *buildings) {
    return buildings->count ? &buildings->town : NULL;
}

// By the middle of its box.
bool bb_building_is_on_map(OGRGeometryH outline, bb_grid grid);

// The nearest column of the building that holds the point; NULL if none does.
const bb_town_column *bb_building_column_at(const bb_buildings *buildings, double east_m, double north_m);

// Puts into `summary` how many `features` an array of bb_building_row has, how many of each type, and the
// `most_storeys`.
void bb_buildings_measure(const GArray *rows, json_t *summary);

#endif
