#include "gis/burn_buildings.h"

#include "gis/geopackage.h"
#include "gis/qgis_style.h"

const bb_classes *bb_building_classes(const bb_burn *burn) {
    return burn->floor_fates ? &bb_building_fate_classes : &bb_building_heat_classes;
}

int bb_building_class(const bb_burn *burn, size_t building) {
    const bb_building_fate fate = burn->building_fates[building];
    if (burn->floor_fates) return fate.lost + (fate.floors_burnt > 0);
    int class = 0;
    while (fate.peak_flux_kw_m2 > bb_building_heat_classes.items[class].upper) class ++;
    return class;
}

char *bb_burn_buildings_style(const bb_burn *burn) {
    return bb_style_graded(burn->floor_fates ? "lost + (floors_burnt > 0)" : "peak_flux_kw_m2",
                           bb_building_classes(burn), bb_style_solid);
}

static bool add_building(OGRLayerH layer, const bb_burn_sheet *sheet, size_t number) {
    const bb_mapped_building *building = &sheet->buildings[number];
    const bb_building_fate fate = sheet->burn->building_fates[number];
    if (isnan(fate.peak_flux_kw_m2) && fate.embers == 0) return true;
    g_auto(OGRFeatureH) feature = bb_building_feature(layer, building);
    bb_set_tenths(feature, "peak_flux_kw_m2", fate.peak_flux_kw_m2);
    bb_set_number(feature, "embers", fate.embers);
    if (sheet->burn->floor_fates) {
        bb_set_number(feature, "floors_burnt", fate.floors_burnt);
        bb_set_tenths(feature, "burnt_pct", 100.0 * fate.burnt_frac);
        bb_set_number(feature, "lost", fate.lost);
    }
    if (fate.cause != BB_NOT_LIT) {
        bb_set_tenths(feature, "minutes", fate.ignited_s / 60);
        bb_set_text(feature, "time", bb_format_time(sheet->start, fate.ignited_s).text);
        bb_set_text(feature, "cause", bb_building_cause_name(fate.cause));
    }
    return OGR_L_CreateFeature(layer, feature) == OGRERR_NONE;
}

static bool add_floors(const bb_geopackage *package, const bb_burn_sheet *sheet) {
    static const bb_field fields[] = {{"building_id", OFTInteger64}, {"part", OFTInteger},
                                      {"floor", OFTInteger},         {"lit_min", OFTReal},
                                      {"out_min", OFTReal},          {0}};
    OGRLayerH layer = bb_geopackage_layer(package, BB_FLOORS_NAME, wkbNone, fields);
    const bb_floor_fate *fate = sheet->burn->floor_fates;
    for (size_t n = 0; layer && n < sheet->building_count; n++) {
        for (int floor = 1; floor <= sheet->buildings[n].floors; floor++, fate++) {
            if (fate->lit_s == INFINITY) continue;
            g_auto(OGRFeatureH) feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
            bb_set_number(feature, "building_id", (double)sheet->buildings[n].id);
            bb_set_number(feature, "part", sheet->buildings[n].part);
            bb_set_number(feature, "floor", floor);
            bb_set_tenths(feature, "lit_min", fate->lit_s / 60);
            bb_set_tenths(feature, "out_min", fate->out_s / 60);
            if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
        }
    }
    return layer != NULL;
}

static bool add_buildings(bb_geopackage *package, const void *source) {
    const bb_burn_sheet *sheet = source;
    static const bb_field fields[] = {BB_BUILDING_FIELDS,           {"minutes", OFTReal},
                                      {"time", OFTDateTime},        {"cause", OFTString},
                                      {"floors_burnt", OFTInteger}, {"burnt_pct", OFTReal},
                                      {"lost", OFTInteger},         {"peak_flux_kw_m2", OFTReal},
                                      {"embers", OFTInteger},       {0}};
    OGRLayerH layer = bb_geopackage_layer(package, BB_BUILDINGS_NAME, wkbMultiPolygon, fields);
    if (!layer) return false;
    for (size_t n = 0; n < sheet->building_count; n++)
        if (!add_building(layer, sheet, n)) return false;
    g_autofree char *style = bb_burn_buildings_style(sheet->burn);
    return (!sheet->burn->floor_fates || add_floors(package, sheet)) &&
           bb_geopackage_style(package, layer, style);
}

bb_status bb_write_burn_buildings(const bb_burn_sheet *sheet, const char *folder, bb_error *err) {
    return sheet->building_count ? bb_write_geopackage(folder, BB_BUILDINGS_NAME, sheet->land->crs_wkt,
                                                       add_buildings, sheet, err)
                                 : BB_OK;
}
