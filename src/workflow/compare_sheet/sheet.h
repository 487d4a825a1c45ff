// Everything that the maps and the report of a comparison are made from.
#ifndef BACKBURN_WORKFLOW_COMPARE_SHEET_SHEET_H
#define BACKBURN_WORKFLOW_COMPARE_SHEET_SHEET_H

#include <jansson.h>
#include <ogr_api.h>

#include "backburn/internal/comparison.h"
#include "backburn/internal/landscape.h"
#include "gis/mapped_building.h"

// A stretch of a line of a plan, or of a polygon's edge.
typedef struct {
    OGRGeometryH line;
    int64_t feature_id;  // in the layer `treatments`
    const char *action;
    double width_m;  // NAN for a polygon
    int reached, outcomes[BB_OUTCOMES];
    double mean_flame_m, p90_flame_m;  // the longest flames that it faced in a fire; NAN if none reached it
} bb_sheet_segment;

typedef struct {
    const char *name;
    const bb_cell_tally *change;       // on the land's grid: add it to the baseline's. NULL for the baseline
    OGRGeometryH treated;              // a multipolygon; NULL for the baseline
    const float *burned_ha;            // by fire
    const bb_sheet_segment *segments;  // in order along each feature; they are numbered from 1
    size_t segment_count;
    const int64_t *asset_fires;     // by asset: the fires that reached it
    const int64_t *building_fires;  // by building: those that it was lost in
} bb_sheet_plan;

typedef struct {
    OGRGeometryH geometry;
    int64_t id;
    const char *name;  // may be NULL
    double value;
} bb_sheet_asset;

typedef struct {
    const bb_landscape *land;  // the whole project, with its CRS
    double true_north_deg;
    int fires;
    const bb_cell_tally *baseline;
    const bb_sheet_plan *plans;  // the baseline first, and in the order of the summary's `plans`
    int plan_count;
    const bb_sheet_asset *assets;
    size_t asset_count;
    json_t *summary;  // each of its `plans` gets its `folder`
    const bb_mapped_building *buildings;
    size_t building_count;
} bb_compare_sheet;

// Writes each plan's folder, segments.gpkg, assets.gpkg, buildings.gpkg, backburn.qgs and report.html into
// `folder`.
bb_status bb_compare_sheet_write(const bb_compare_sheet *sheet, const char *folder, bb_progress progress,
                                 bb_error *err);

#endif
