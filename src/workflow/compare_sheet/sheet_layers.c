// A comparison's GeoPackages, and the QGIS project that shows them over its rasters.
#include "gis/geopackage.h"
#include "gis/qgis_project.h"
#include "gis/qgis_style.h"
#include "src/workflow/compare_sheet/sheet_parts.h"

static char *style_segments(void) {
    return bb_style_graded("if(reached = 0, -1, 100.0 * (reached - held) / reached)", &bb_failure_classes,
                           bb_style_lines);
}

static char *style_assets(const bb_compare_sheet *sheet) {
    int64_t most_fires = 0;
    for (int plan = 0; plan < sheet->plan_count; plan++)
        for (size_t i = 0; i < sheet->asset_count; i++)
            most_fires = MAX(most_fires, sheet->plans[plan].asset_fires[i]);
    bb_classes classes = bb_chance_classes((int)most_fires, sheet->fires);
    g_strlcpy(classes.items[0].label, "never reached", sizeof classes.items[0].label);
    return bb_style_graded("probability", &classes, bb_style_points);
}

// The project picks a plan's features by `plan_number`, since a name cannot be quoted in a layer's address.
static OGRFeatureH new_feature(OGRLayerH layer, const bb_compare_sheet *sheet, int plan,
                               OGRGeometryH geometry) {
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
    OGR_F_SetGeometry(feature, geometry);
    bb_set_text(feature, "plan", bb_plan_name(sheet, plan));
    bb_set_number(feature, "plan_number", plan);
    return feature;
}

static bool add_segment(OGRLayerH layer, const bb_compare_sheet *sheet, int plan, size_t index) {
    static const char *const outcomes[BB_OUTCOMES] = {"held", "breached", "spotted_over", "outflanked"};
    const bb_sheet_segment *segment = &sheet->plans[plan].segments[index];
    g_auto(OGRFeatureH) feature = new_feature(layer, sheet, plan, segment->line);
    bb_set_number(feature, "segment", (double)index + 1);
    bb_set_number(feature, "feature_id", (double)segment->feature_id);
    bb_set_text(feature, "action", segment->action);
    if (isfinite(segment->width_m)) bb_set_number(feature, "width_m", segment->width_m);
    bb_set_tenths(feature, "length_m", OGR_G_Length(segment->line));
    bb_set_number(feature, "reached", segment->reached);
    for (int i = 0; i < BB_OUTCOMES; i++) bb_set_number(feature, outcomes[i], segment->outcomes[i]);
    if (segment->reached > 0)
        bb_set_tenths(feature, "held_pct", 100.0 * segment->outcomes[BB_HELD] / segment->reached);
    bb_set_tenths(feature, "mean_flame_m", segment->mean_flame_m);
    bb_set_tenths(feature, "p90_flame_m", segment->p90_flame_m);
    return OGR_L_CreateFeature(layer, feature) == OGRERR_NONE;
}

static bool add_treated(bb_geopackage *package, const bb_compare_sheet *sheet) {
    static const bb_field fields[] = {{"plan", OFTString}, {"plan_number", OFTInteger}, {0}};
    OGRLayerH layer = bb_geopackage_layer(package, "treated", wkbMultiPolygon, fields);
    if (!layer) return false;
    for (int plan = 1; plan < sheet->plan_count; plan++) {
        g_auto(OGRFeatureH) feature = new_feature(layer, sheet, plan, sheet->plans[plan].treated);
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
    }
    g_autofree char *style = bb_style_areas(BB_COLOUR_PLAN);
    return bb_geopackage_style(package, layer, style);
}

static bool add_segments(bb_geopackage *package, const void *source) {
    static const bb_field fields[] = {{"plan", OFTString},          {"segment", OFTInteger},
                                      {"feature_id", OFTInteger64}, {"action", OFTString},
                                      {"width_m", OFTReal},         {"length_m", OFTReal},
                                      {"reached", OFTInteger},      {"held", OFTInteger},
                                      {"breached", OFTInteger},     {"spotted_over", OFTInteger},
                                      {"outflanked", OFTInteger},   {"held_pct", OFTReal},
                                      {"mean_flame_m", OFTReal},    {"p90_flame_m", OFTReal},
                                      {"plan_number", OFTInteger},  {0}};
    const bb_compare_sheet *sheet = source;
    OGRLayerH layer = bb_geopackage_layer(package, "segments", wkbLineString, fields);
    if (!layer) return false;
    for (int plan = 0; plan < sheet->plan_count; plan++)
        for (size_t i = 0; i < sheet->plans[plan].segment_count; i++)
            if (!add_segment(layer, sheet, plan, i)) return false;
    g_autofree char *style = style_segments();
    return add_treated(package, sheet) && bb_geopackage_style(package, layer, style);
}

// As a point on it, since QGIS shows one kind of geometry in a layer.
static bool add_asset(OGRLayerH layer, const bb_compare_sheet *sheet, size_t index) {
    const bb_sheet_asset *asset = &sheet->assets[index];
    g_auto(OGRGeometryH) point = OGR_G_PointOnSurface(asset->geometry);
    for (int plan = 0; plan < sheet->plan_count; plan++) {
        const double reached = (double)sheet->plans[plan].asset_fires[index];
        g_auto(OGRFeatureH) feature = new_feature(layer, sheet, plan, point);
        bb_set_number(feature, "asset_id", (double)asset->id);
        bb_set_text(feature, "name", asset->name);
        if (isfinite(asset->value)) bb_set_number(feature, "value", asset->value);
        bb_set_number(feature, "reached", reached);
        bb_set_number(feature, "probability", reached / sheet->fires);
        bb_set_number(feature, "probability_change",
                      (reached - (double)sheet->plans[0].asset_fires[index]) / sheet->fires);
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
    }
    return true;
}

static bool add_assets(bb_geopackage *package, const void *source) {
    static const bb_field fields[] = {{"plan", OFTString},
                                      {"asset_id", OFTInteger64},
                                      {"name", OFTString},
                                      {"value", OFTReal},
                                      {"reached", OFTInteger},
                                      {"probability", OFTReal},
                                      {"probability_change", OFTReal},
                                      {"plan_number", OFTInteger},
                                      {0}};
    const bb_compare_sheet *sheet = source;
    OGRLayerH layer = bb_geopackage_layer(package, "assets", wkbPoint, fields);
    if (!layer) return false;
    for (size_t i = 0; i < sheet->asset_count; i++)
        if (!add_asset(layer, sheet, i)) return false;
    g_autofree char *style = style_assets(sheet);
    return bb_geopackage_style(package, layer, style);
}

bb_classes bb_loss_classes(const bb_compare_sheet *sheet) {
    int64_t most_fires = 0;
    for (int plan = 0; plan < sheet->plan_count; plan++)
        for (size_t i = 0; i < sheet->building_count; i++)
            most_fires = MAX(most_fires, sheet->plans[plan].building_fires[i]);
    bb_classes classes = bb_chance_classes((int)most_fires, sheet->fires);
    classes.items[0] = (bb_class){classes.items[0].upper, BB_COLOUR_BUILDING, "never lost"};
    return classes;
}

static char *style_buildings(const bb_compare_sheet *sheet) {
    const bb_classes classes = bb_loss_classes(sheet);
    return bb_style_graded("probability", &classes, bb_style_solid);
}

static bool add_buildings(bb_geopackage *package, const void *source) {
    static const bb_field fields[] = {{"plan", OFTString},
                                      BB_BUILDING_FIELDS,
                                      {"lost", OFTInteger},
                                      {"probability", OFTReal},
                                      {"probability_change", OFTReal},
                                      {"plan_number", OFTInteger},
                                      {0}};
    const bb_compare_sheet *sheet = source;
    OGRLayerH layer = bb_geopackage_layer(package, "buildings", wkbMultiPolygon, fields);
    if (!layer) return false;
    for (int plan = 0; plan < sheet->plan_count; plan++) {
        for (size_t i = 0; i < sheet->building_count; i++) {
            const double lost = (double)sheet->plans[plan].building_fires[i];
            g_auto(OGRFeatureH) feature = bb_building_feature(layer, &sheet->buildings[i]);
            bb_set_text(feature, "plan", bb_plan_name(sheet, plan));
            bb_set_number(feature, "plan_number", plan);
            bb_set_number(feature, "lost", lost);
            bb_set_number(feature, "probability", lost / sheet->fires);
            bb_set_number(feature, "probability_change",
                          (lost - (double)sheet->plans[0].building_fires[i]) / sheet->fires);
            if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
        }
    }
    g_autofree char *style = style_buildings(sheet);
    return bb_geopackage_style(package, layer, style);
}

// Takes over the style.
static void show_features(bb_qgis_project *project, int plan, const char *file, const char *layer,
                          const char *title, const char *geometry, char *style) {
    g_autofree char *name = g_strdup_printf("%s_%d", layer, plan);
    g_autofree char *source =
        g_strdup_printf("./%s.gpkg|layername=%s|subset=plan_number = %d", file, layer, plan);
    bb_qgis_add_layer(project, (bb_qgis_layer){name, title, source, style, geometry, true});
    g_free(style);
}

static void show_plan(bb_qgis_project *project, const bb_compare_sheet *sheet, const bb_map_survey *survey,
                      int plan, bool shown) {
    bb_qgis_begin_group(project, bb_plan_name(sheet, plan), shown, false);
    if (sheet->asset_count > 0)
        show_features(project, plan, "assets", "assets", "Assets: share of fires that reached them", "Point",
                      style_assets(sheet));
    if (sheet->building_count > 0)
        show_features(project, plan, "buildings", "buildings",
                      "Buildings: share of fires that they were lost in", "Polygon", style_buildings(sheet));
    if (sheet->plans[plan].segment_count > 0)
        show_features(project, plan, "segments", "segments", "Stretches of break", "Line", style_segments());
    if (plan > 0)
        show_features(project, plan, "segments", "treated", "Treated ground", "Polygon",
                      bb_style_areas(BB_COLOUR_PLAN));
    for (int map = plan > 0 ? BB_MAP_CHANGE : BB_MAP_FLAME; map >= 0; map--) {
        const bb_plan_map_kind *kind = &bb_plan_maps[map];
        g_autofree char *name = g_strdup_printf("%s_%d", kind->name, plan);
        g_autofree char *source = g_strdup_printf("./%s/%s.tif", bb_plan_folder(sheet, plan), kind->name);
        g_autofree char *style = bb_style_ranges(&survey->classes[map]);
        bb_qgis_add_layer(project,
                          (bb_qgis_layer){name, kind->title, source, style, NULL, map == BB_MAP_CHANCE});
    }
    bb_qgis_end_group(project);
}

static bb_status write_project(const bb_compare_sheet *sheet, const bb_map_survey *survey, const char *folder,
                               bb_error *err) {
    g_auto(bb_qgis_project) project = bb_qgis_project_begin(sheet->land->crs_wkt);
    g_autofree int *order = bb_plans_by_rank(sheet);
    bb_qgis_begin_group(&project, "Plans", true, true);
    for (int i = 0; i < sheet->plan_count; i++)
        show_plan(&project, sheet, survey, order[i], i == MIN(1, sheet->plan_count - 1));
    bb_qgis_end_group(&project);
    g_autofree char *hillshade = bb_style_hillshade();
    bb_qgis_add_layer(&project, (bb_qgis_layer){BB_HILLSHADE_NAME, "Hillshade", "./" BB_HILLSHADE_NAME ".tif",
                                                hillshade, NULL, true});
    g_autofree char *title = bb_comparison_title(sheet);
    const bb_qgis_cover cover = {title, bb_text_in(sheet->summary, "verdict"),
                                 bb_comparison_frame(sheet->land->grid, survey->burned, survey->treated),
                                 NULL};
    return bb_qgis_project_write(&project, cover, folder, err);
}

bb_status bb_write_comparison_layers(const bb_compare_sheet *sheet, const bb_map_survey *survey,
                                     const char *folder, bb_error *err) {
    const char *crs = sheet->land->crs_wkt;
    bb_status status = bb_write_geopackage(folder, "segments", crs, add_segments, sheet, err);
    if (status == BB_OK && sheet->asset_count > 0)
        status = bb_write_geopackage(folder, "assets", crs, add_assets, sheet, err);
    if (status == BB_OK && sheet->building_count > 0)
        status = bb_write_geopackage(folder, "buildings", crs, add_buildings, sheet, err);
    return status == BB_OK ? write_project(sheet, survey, folder, err) : status;
}
