#include "gis/burn_vectors.h"

#include "gis/geometry.h"
#include "gis/geopackage.h"
#include "gis/qgis_style.h"

static void clear_overlay(void *item) {
    bb_overlay *overlay = item;
    g_free(overlay->title);
    g_free(overlay->style);
    OGR_G_DestroyGeometry(overlay->geometry);
}

// Takes over the style and the geometry.
static void add_overlay(GArray *overlays, const char *name, const char *title, char *style,
                        OGRGeometryH geometry) {
    bb_overlay overlay = {name, g_strdup(title), style, geometry};
    if (OGR_G_IsEmpty(geometry))
        clear_overlay(&overlay);
    else
        g_array_append_val(overlays, overlay);
}

static void add_areas(GArray *overlays, const char *name, const char *title, char *(*style)(bb_colour),
                      bb_colour colour, OGRGeometryH polygons) {
    OGRGeometryH merged = polygons ? bb_geometry_dissolve(polygons) : NULL;
    if (merged) add_overlay(overlays, name, title, style(colour), merged);
}

static void add_barriers(GArray *overlays, const char *const names[2], const char *title, bb_colour colour,
                         OGRGeometryH geometry) {
    if (!geometry) return;
    add_overlay(overlays, names[0], title, bb_style_lines(colour), bb_geometry_parts(geometry, BB_LINES));
    g_auto(OGRGeometryH) polygons = bb_geometry_parts(geometry, BB_POLYGONS);
    add_areas(overlays, names[1], title, bb_style_areas, colour, polygons);
}

GArray *bb_overlays_of(const bb_burn_sheet *sheet) {
    GArray *overlays = g_array_new(FALSE, FALSE, sizeof(bb_overlay));
    g_array_set_clear_func(overlays, clear_overlay);
    add_overlay(overlays, "ignition_points", "Ignition point", bb_style_points(BB_COLOUR_IGNITION),
                bb_geometry_parts(sheet->ignition, BB_POINTS));
    add_overlay(overlays, "ignition_lines", "Ignition line", bb_style_lines(BB_COLOUR_IGNITION),
                bb_geometry_parts(sheet->ignition, BB_LINES));
    add_overlay(overlays, "ignition_areas", "Ignition area", bb_style_areas(BB_COLOUR_IGNITION),
                bb_geometry_parts(sheet->ignition, BB_POLYGONS));
    add_overlay(overlays, "spot_fires", "Spot fires", bb_style_points(BB_COLOUR_BY_EMBER),
                bb_spot_fires_of(sheet->burn));
    add_areas(overlays, "focus", "Focus", bb_style_outline, BB_COLOUR_FOCUS, sheet->focus);
    add_areas(overlays, "water_drops", "Water drops", bb_style_areas, BB_COLOUR_WATER_DROP,
              sheet->water_drops);
    add_areas(overlays, "retardant_drops", "Retardant drops", bb_style_areas, BB_COLOUR_RETARDANT_DROP,
              sheet->retardant_drops);
    if (sheet->crews) {
        add_overlay(overlays, "crew_points", "Crews", bb_style_points(BB_COLOUR_CREW),
                    bb_geometry_parts(sheet->crews, BB_POINTS));
        add_overlay(overlays, "crew_lines", "Crews", bb_style_lines(BB_COLOUR_CREW),
                    bb_geometry_parts(sheet->crews, BB_LINES));
    }
    if (sheet->treated) {
        g_autofree char *title = g_strconcat("Plan: ", sheet->plan, NULL);
        add_overlay(overlays, "plan", title, bb_style_areas(BB_COLOUR_PLAN), OGR_G_Clone(sheet->treated));
    }
    add_barriers(overlays, (const char *[]){"road_lines", "road_areas"}, "Roads", BB_COLOUR_ROAD,
                 sheet->roads);
    add_barriers(overlays, (const char *[]){"water_lines", "water_areas"}, "Water", BB_COLOUR_WATER,
                 sheet->water);
    add_overlay(overlays, "window", "Simulated area", bb_style_boundary(BB_COLOUR_WINDOW),
                bb_geometry_of_extent(bb_grid_extent(sheet->burn->grid)));
    return overlays;
}

OGRFeatureH bb_perimeter_feature(OGRLayerH layer, const bb_burn_sheet *sheet, const bb_perimeter *perimeter) {
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
    OGR_F_SetGeometry(feature, perimeter->outline);
    bb_set_number(feature, "minutes", perimeter->time_s / 60);
    bb_set_number(feature, "area_ha", perimeter->area_ha);
    bb_set_text(feature, "plan", sheet->plan ? sheet->plan : BB_BASELINE);
    bb_set_text(feature, "fire_id", sheet->fire_id);
    bb_set_text(feature, "start_time", bb_format_time(sheet->start, perimeter->time_s).text);
    bb_set_text(feature, "end_time", bb_format_time(sheet->start, perimeter->until_s).text);
    return feature;
}

static bool add_perimeters(bb_geopackage *package, const void *source) {
    const bb_burn_sheet *sheet = source;
    static const bb_field fields[] = {BB_PERIMETER_FIELDS(OFTDateTime), {0}};
    OGRLayerH layer = bb_geopackage_layer(package, BB_PERIMETERS_NAME, wkbMultiPolygon, fields);
    if (!layer) return false;
    for (int i = 0; i < sheet->perimeters->count; i++) {
        g_auto(OGRFeatureH) feature = bb_perimeter_feature(layer, sheet, &sheet->perimeters->items[i]);
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
    }
    g_autofree char *style = bb_style_perimeters();
    return bb_geopackage_style(package, layer, style);
}

static bool add_crossings(bb_geopackage *package, const void *source) {
    const bb_burn_sheet *sheet = source;
    static const bb_field fields[] = {{"minutes", OFTReal},         {"time", OFTDateTime},
                                      {"cause", OFTString},         {"barrier", OFTString},
                                      {"barrier_id", OFTInteger64}, {"width_m", OFTReal},
                                      {"jump_m", OFTReal},          {"flame_length_m", OFTReal},
                                      {"intensity_kw_m", OFTReal},  {0}};
    OGRLayerH layer = bb_geopackage_layer(package, BB_CROSSINGS_NAME, wkbPoint, fields);
    if (!layer) return false;
    for (guint i = 0; i < sheet->crossings->len; i++) {
        const bb_mapped_crossing *crossing = &g_array_index(sheet->crossings, bb_mapped_crossing, i);
        g_auto(OGRFeatureH) feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
        OGRGeometryH point = OGR_G_CreateGeometry(wkbPoint);
        OGR_G_AddPoint_2D(point, crossing->east_m, crossing->north_m);
        OGR_F_SetGeometryDirectly(feature, point);
        bb_set_tenths(feature, "minutes", crossing->time_s / 60);
        bb_set_text(feature, "time", bb_format_time(sheet->start, crossing->time_s).text);
        bb_set_text(feature, "cause", crossing->by_ember ? "ember" : "flame");
        bb_set_text(feature, "barrier", crossing->barrier);
        if (crossing->barrier_id >= 0) bb_set_number(feature, "barrier_id", (double)crossing->barrier_id);
        bb_set_tenths(feature, "width_m", crossing->width_m);
        bb_set_tenths(feature, "jump_m", crossing->jump_m);
        bb_set_tenths(feature, "flame_length_m", crossing->flame_length_m);
        bb_set_tenths(feature, "intensity_kw_m", crossing->intensity_kw_m);
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
    }
    g_autofree char *style = bb_style_crossings();
    return bb_geopackage_style(package, layer, style);
}

static bool add_scenario(bb_geopackage *package, const void *source) {
    const bb_burn_sheet *sheet = source;
    static const bb_field fields[] = {{"name", OFTString}, {0}};
    g_autoptr(GArray) overlays = bb_overlays_of(sheet);
    for (guint i = 0; i < overlays->len; i++) {
        const bb_overlay *overlay = &g_array_index(overlays, bb_overlay, i);
        OGRLayerH layer =
            bb_geopackage_layer(package, overlay->name, OGR_G_GetGeometryType(overlay->geometry), fields);
        if (!layer) return false;
        g_auto(OGRFeatureH) feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
        OGR_F_SetGeometry(feature, overlay->geometry);
        bb_set_text(feature, "name", overlay->title);
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE ||
            !bb_geopackage_style(package, layer, overlay->style))
            return false;
    }
    return true;
}

bb_status bb_write_burn_vectors(const bb_burn_sheet *sheet, const char *folder, bb_error *err) {
    const char *crs = sheet->land->crs_wkt;
    bb_status status = bb_write_geopackage(folder, BB_PERIMETERS_NAME, crs, add_perimeters, sheet, err);
    if (status == BB_OK && sheet->crossings)
        status = bb_write_geopackage(folder, BB_CROSSINGS_NAME, crs, add_crossings, sheet, err);
    return status == BB_OK ? bb_write_geopackage(folder, BB_SCENARIO_NAME, crs, add_scenario, sheet, err)
                           : status;
}
