// A project's assets, and the cells from which fire reaches each.
#ifndef BACKBURN_WORKFLOW_SCENE_ASSETS_H
#define BACKBURN_WORKFLOW_SCENE_ASSETS_H

#include <jansson.h>

#include "backburn/internal/assets.h"
#include "db/assets.h"

#define BB_MAX_ASSET_DISTANCE_M 5000.0

typedef struct {
    OGRGeometryH geometry;  // flattened, and never empty
    int64_t id;             // in the layer
    char *name;             // "" for none
    double value;
    float loss_frac[BB_FLAME_CLASSES];
} bb_asset;

typedef struct {
    size_t count;
    bb_asset *items;
    bb_asset_map map;  // its indices are those of `items`
} bb_assets;

// Checks the layer as it is now, and maps the cells of which any part is within `distance_m` of each asset.
// Warnings go into `report`. Free the assets even if this fails.
bb_status bb_assets_read(bb_db *db, double distance_m, bb_assets *assets, json_t *report, bb_error *err);

void bb_assets_free(bb_assets *assets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_assets, bb_assets_free)

// By the field's place in bb_asset_fields.
double bb_asset_default(int field);

// What to give instead; NULL if the number is good.
const char *bb_asset_number_cure(int field, double number);

// Puts into `summary` how many `features` an array of bb_asset_row has, how many are `points`, `lines` and
// `polygons`, and their `value`.
void bb_assets_measure(const GArray *rows, json_t *summary);

#endif
