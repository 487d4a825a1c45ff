#include "gis/burn_sheet.h"

#include "gis/burn_buildings.h"
#include "gis/burn_project.h"
#include "gis/burn_rasters.h"
#include "gis/burn_trees.h"
#include "gis/burn_vectors.h"
#include "gis/canvas.h"
#include "gis/geometry.h"
#include "gis/map_png.h"
#include "gis/perimeter_copies.h"
#include "gis/terrain.h"

enum { FRAME_MIN_CELLS = 64 };

bb_extent bb_burn_sheet_frame(const bb_burn_sheet *sheet, double width_per_height) {
    bb_extent fire =
        bb_extent_intersection(bb_geometry_extent(sheet->ignition), bb_grid_extent(sheet->burn->grid));
    const bb_perimeters *perimeters = sheet->perimeters;
    if (perimeters->count > 0)
        fire = bb_extent_joined(fire, bb_geometry_extent(perimeters->items[perimeters->count - 1].outline));
    for (size_t n = 0; n < sheet->building_count; n++)
        if (sheet->burn->building_fates[n].cause != BB_NOT_LIT)
            fire = bb_extent_joined(fire, bb_geometry_extent(sheet->buildings[n].outline));
    return bb_frame_around(fire, 1.4, FRAME_MIN_CELLS * sheet->burn->grid.cell_m, width_per_height);
}

OGRGeometryH bb_spot_fires_of(const bb_burn *burn) {
    OGRGeometryH points = OGR_G_CreateGeometry(wkbMultiPoint);
    for (size_t n = 0; n < burn->ember_count; n++) {
        if (!burn->embers[n].caught) continue;
        OGRGeometryH point = OGR_G_CreateGeometry(wkbPoint);
        OGR_G_AddPoint_2D(point, burn->embers[n].east_m, burn->embers[n].north_m);
        OGR_G_AddGeometryDirectly(points, point);
    }
    return points;
}

bb_time_text bb_format_time(GDateTime *start, double after_s) {
    g_autoptr(GDateTime) later = g_date_time_add_seconds(start, round(after_s));
    g_autoptr(GDateTime) utc = g_date_time_to_utc(later);
    g_autofree char *text = g_date_time_format(utc, "%Y-%m-%dT%H:%M:%S.000Z");
    bb_time_text result;
    g_strlcpy(result.text, text, sizeof result.text);
    return result;
}

bb_status bb_burn_sheet_write(const bb_burn_sheet *sheet, const char *folder, bb_progress progress,
                              bb_error *err) {
    const char *stage = "writing the maps";
    g_auto(bb_terrain) terrain = {0};
    bb_gis_init();
    bb_status status = bb_report_progress(progress, stage, 0, err);
    if (status == BB_OK) status = bb_write_burn_rasters(sheet, folder, err);
    if (status == BB_OK) status = bb_report_progress(progress, stage, 0.4, err);
    if (status == BB_OK) status = bb_write_burn_vectors(sheet, folder, err);
    if (status == BB_OK) status = bb_write_perimeter_copies(sheet, folder, err);
    if (status == BB_OK) status = bb_write_burn_trees(sheet, folder, err);
    if (status == BB_OK) status = bb_write_burn_buildings(sheet, folder, err);
    if (status == BB_OK) status = bb_terrain_init(&terrain, sheet->land, err);
    if (status == BB_OK) status = bb_write_hillshade(&terrain, folder, err);
    if (status == BB_OK) status = bb_write_burn_project(sheet, folder, err);
    if (status == BB_OK) status = bb_report_progress(progress, stage, 0.6, err);
    if (status == BB_OK) status = bb_write_map_png(sheet, &terrain, folder, err);
    if (status == BB_OK) status = bb_report_progress(progress, stage, 1, err);
    return status;
}
