// The files of a made-up comparison, read back.
#include <cpl_vsi.h>
#include <glib/gstdio.h>
#include <string.h>

#include "gis/crs.h"
#include "gis/geometry.h"
#include "gis/palette.h"
#include "src/workflow/common/out_folder.h"
#include "src/workflow/compare_sheet/sheet.h"
#include "tests/check.h"

enum { NX = 300, NY = 270, CELLS = NX * NY, MAX_PLANS = 13, STRETCHES = 8, MAX_FIRES = 40, MIDDLE = 150 };

static const bb_grid grid = {NX, NY, 30, 500000, 4100000};

static const struct {
    const char *name, *folder;
} names[MAX_PLANS] = {{"baseline", "baseline"},
                      {"Ridge v1.2", "Ridge v1.2"},
                      {"<script>&'\"{{body}}%s", "_script_&'_{{body}}%s"},
                      {"../x", "_._x"},
                      {"a/b", "a_b-2"},
                      {"a_b", "a_b"},
                      {"RIDGE V1.2", "RIDGE V1.2-2"},
                      {"report.html", "report_html"},
                      {"nul.txt", "_nul.txt"},
                      {"Baseline", "Baseline-2"},
                      {"forêt", "forêt"},
                      {"fore\u0302t", "fore\u0302t-2"},
                      {"..", "__"}};

// Fire f is a square that reaches f + 1 cells from the middle, with flames of f + 1 decimetres. Plan p stops
// every fire p cells east of the middle.
static bb_cell_tally tally_at(int x, int y, int fires, int plan) {
    bb_cell_tally tally = 0;
    for (int fire = 0; fire < fires && (plan == 0 || x <= MIDDLE + plan); fire++)
        if (MAX(abs(x - MIDDLE), abs(y - MIDDLE)) <= fire + 1) tally += BB_TALLY_OF_A_FIRE + 10 * (fire + 1);
    return tally;
}

static OGRGeometryH line_east_of_middle(int cells, int from_row, int to_row) {
    OGRGeometryH line = OGR_G_CreateGeometry(wkbLineString);
    const double east_m = grid.west_m + 30 * (MIDDLE + cells + 1);
    OGR_G_AddPoint_2D(line, east_m, grid.north_m - 30 * from_row);
    OGR_G_AddPoint_2D(line, east_m, grid.north_m - 30 * to_row);
    return line;
}

typedef struct {
    bb_cell_tally tallies[MAX_PLANS][CELLS];
    float burned_ha[MAX_PLANS][MAX_FIRES];
    bb_sheet_segment segments[MAX_PLANS][STRETCHES];
    int64_t asset_fires[MAX_PLANS];
    bb_sheet_plan plans[MAX_PLANS];
} made_up;

static json_t *make_plan(made_up *made, int plan, int fires) {
    for (int cell = 0; cell < CELLS; cell++)
        made->tallies[plan][cell] =
            tally_at(cell % NX, cell / NX, fires, plan) - (plan ? made->tallies[0][cell] : 0);
    for (int fire = 0; fire < fires; fire++) made->burned_ha[plan][fire] = 10.0f * fire;
    made->asset_fires[plan] = plan ? 0 : fires;
    made->plans[plan] = (bb_sheet_plan){names[plan].name, .burned_ha = made->burned_ha[plan],
                                        .asset_fires = &made->asset_fires[plan]};
    if (plan > 0) {
        for (int i = 0; i < STRETCHES; i++) {  // the first is never reached, and the last is the weakest
            const int reached = i ? fires : 0, breached = MIN(i, reached);
            made->segments[plan][i] =
                (bb_sheet_segment){line_east_of_middle(plan, 110 + 10 * i, 120 + 10 * i),
                                   7,
                                   "clear",
                                   12,
                                   reached,
                                   {reached - breached, breached},
                                   i ? 2.5 : NAN,
                                   i ? 4 : NAN};
        }
        g_auto(OGRGeometryH) line = line_east_of_middle(plan, 110, 190);
        g_auto(OGRGeometryH) strip = OGR_G_Buffer(line, 6, 1);
        made->plans[plan].treated = bb_geometry_parts(strip, BB_POLYGONS);
        made->plans[plan].change = made->tallies[plan];
        made->plans[plan].segments = made->segments[plan];
        made->plans[plan].segment_count = STRETCHES;
    }
    json_t *row =
        json_pack("{ss si sf sf sf sf si sf}", "plan", names[plan].name, "rank", MAX_PLANS - plan,
                  "mean_burned_ha", 1234.4 - plan, "median_burned_ha", 195.0, "p95_burned_ha", 370.0,
                  "change_ha", -1.0 * plan, "fires_touched", fires, "flame_class_2_ha", 1234.4 - plan);
    if (fires > 1)
        json_object_update_new(row,
                               json_pack("{sf sf}", "change_low_ha", -2.0 * plan, "change_high_ha", -0.004));
    return row;
}

static void write_comparison(const char *out, int plan_count, int fires, size_t asset_count) {
    bb_landscape land;
    REQUIRE(bb_landscape_init(&land, grid, NULL) == BB_OK);
    g_auto(OGRSpatialReferenceH) crs = NULL;
    REQUIRE(bb_crs_parse("EPSG:32611", &crs, NULL) == BB_OK);
    land.crs_wkt = bb_crs_to_wkt(crs);
    for (int cell = NX; cell < CELLS; cell++) land.fuel[cell] = 102;  // the first row is off the map
    g_autofree made_up *made = g_new0(made_up, 1);
    json_auto_t *summary =
        json_pack("{ss s[] s{ss sf sf sf}}", "verdict", "A <b>verdict</b>.", "plans", "settings", "project",
                  "site.gpkg", "duration_s", 3600.0, "segment_m", 300.0, "asset_distance_m", 50.0);
    json_t *rows = json_object_get(summary, "plans");
    for (int plan = 0; plan < plan_count; plan++) json_array_append_new(rows, make_plan(made, plan, fires));
    g_auto(OGRGeometryH) fence = line_east_of_middle(20, 140, 160);
    const bb_sheet_asset asset = {fence, 3, "<img src=x> \xff", 100};
    const bb_compare_sheet sheet = {
        &land, 0, fires, made->tallies[0], made->plans, plan_count, &asset, asset_count, summary, NULL, 0};

    g_auto(bb_out_folder) folder = {0};
    bb_error err = {0};
    bb_status status = bb_out_folder_begin(out, &folder, &err);
    if (status == BB_OK) status = bb_compare_sheet_write(&sheet, folder.draft, (bb_progress){0}, &err);
    if (status == BB_OK) status = bb_out_folder_publish(&folder, &err);
    if (!CHECK(status == BB_OK)) puts(err.message);
    bb_out_folder_keep(&folder);
    for (int plan = 0; plan < plan_count; plan++) {
        CHECK(g_strcmp0(json_string_value(json_object_get(json_array_get(rows, plan), "folder")),
                        names[plan].folder) == 0);
        OGR_G_DestroyGeometry(made->plans[plan].treated);
        for (int i = 0; i < STRETCHES; i++) OGR_G_DestroyGeometry(made->segments[plan][i].line);
    }
    bb_landscape_free(&land);
}

static char *text_of(const char *out, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(out, folder, name, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    REQUIRE(file);
    return g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

static bool exists(const char *out, const char *name) {
    g_autofree char *path = g_build_filename(out, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static double value_at(const char *out, int plan, const char *name, int x, int y) {
    g_autofree char *path = g_build_filename(out, names[plan].folder, name, NULL);
    g_auto(GDALDatasetH) raster = GDALOpen(path, GA_ReadOnly);
    double value;
    REQUIRE(raster && GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Read, x, y, 1, 1, &value, 1, 1,
                                   GDT_Float64, 0, 0) == CE_None);
    return value;
}

// The first value of the first row; NAN if it is null.
static double query(const char *out, const char *name, const char *sql) {
    g_autofree char *path = g_build_filename(out, name, NULL);
    g_auto(GDALDatasetH) file = GDALOpenEx(path, GDAL_OF_VECTOR, NULL, NULL, NULL);
    OGRLayerH rows = file ? GDALDatasetExecuteSQL(file, sql, NULL, NULL) : NULL;
    OGRFeatureH row = rows ? OGR_L_GetNextFeature(rows) : NULL;
    REQUIRE(row);
    const double value = OGR_F_IsFieldSetAndNotNull(row, 0) ? OGR_F_GetFieldAsDouble(row, 0) : NAN;
    OGR_F_Destroy(row);
    GDALDatasetReleaseResultSet(file, rows);
    return value;
}

static void rasters_hold_the_share_of_fires_and_their_mean_flames(const char *out) {
    const int east = MIDDLE + 31, west = MIDDLE - 31;  // the ten largest fires get there
    CHECK_NEAR(value_at(out, 0, "burn_probability.tif", east, MIDDLE), 0.25, 0);
    CHECK_NEAR(value_at(out, 0, "flame_length.tif", east, MIDDLE), 3.55, 1e-6);
    CHECK_NEAR(value_at(out, 0, "burn_probability_change.tif", east, MIDDLE), 0, 0);
    CHECK_NEAR(value_at(out, 0, "burn_probability.tif", NX - 1, NY - 1), 0, 0);
    CHECK_NEAR(value_at(out, 0, "burn_probability.tif", 5, 0), -9999, 0);
    g_autofree char *shared = text_of(out, "baseline", "burn_probability_change.qml");
    for (int plan = 1; plan < MAX_PLANS; plan++) {
        CHECK_NEAR(value_at(out, plan, "burn_probability.tif", west, MIDDLE), 0.25, 0);
        CHECK_NEAR(value_at(out, plan, "burn_probability.tif", east, MIDDLE), 0, 0);
        CHECK_NEAR(value_at(out, plan, "burn_probability_change.tif", east, MIDDLE), -0.25, 0);
        CHECK_NEAR(value_at(out, plan, "flame_length.tif", east, MIDDLE), -9999, 0);
        g_autofree char *style = text_of(out, names[plan].folder, "burn_probability_change.qml");
        CHECK(strcmp(style, shared) == 0);
    }
}

static void layers_hold_every_stretch_and_asset(const char *out) {
    CHECK(query(out, "segments.gpkg", "SELECT count(*) FROM segments") == 12 * STRETCHES);
    CHECK(query(out, "segments.gpkg", "SELECT held_pct FROM segments WHERE plan = '../x' AND segment = 5") ==
          90);
    CHECK(query(out, "segments.gpkg", "SELECT sum(length_m) FROM segments WHERE plan = 'a/b'") == 2400);
    CHECK(isnan(query(out, "segments.gpkg", "SELECT max(held_pct) FROM segments WHERE segment = 1")));
    CHECK(query(out, "assets.gpkg", "SELECT probability FROM assets WHERE plan = 'baseline'") == 1);
    CHECK(query(out, "assets.gpkg", "SELECT probability_change FROM assets WHERE plan = 'a/b'") == -1);
}

// It is written so as to be XML as well, but for its two meta tags.
static char *well_formed_report(const char *out) {
    char *html = text_of(out, "", "report.html");
    const char *from = strstr(html, "<body>"), *to = strstr(html, "</html>");
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(const GMarkupParser){0}, 0, NULL, NULL);
    CHECK(g_markup_parse_context_parse(parser, from, to - from, NULL) &&
          g_markup_parse_context_end_parse(parser, NULL));
    CHECK(g_utf8_validate(html, -1, NULL) &&
          g_str_has_prefix(from, "<body>\n<header><h1>A &lt;b&gt;verdict"));
    CHECK(!g_regex_match_simple(
        "<script|<img|<link|url\\(|href=.(?!#|data:)|[ '>-](nan|inf)[ '<%]|\\(null\\)", html, 0, 0));
    return html;
}

static void report_orders_the_plans_and_names_the_weakest_stretch(const char *out) {
    g_autofree char *html = well_formed_report(out);
    CHECK(strstr(html, "class='name'>..<") &&
          strstr(html, "class='name'>..<") < strstr(html, "class='name'>a/b<"));
    CHECK(strstr(html, "&lt;script&gt;&amp;&apos;&quot;{{body}}%s") != NULL);
    CHECK(strstr(html, "<td>1,234.4</td>") && strstr(html, "−24.0 to −0.004"));
    // Of plan 1: 504,560 E, 4,094,450 N in UTM zone 11, by PROJ's cs2cs.
    CHECK(
        strstr(html, "<b class='pin'>1</b></td><td class='text'>116.9488° W, 36.9962° N<small>stretch 8:") !=
        NULL);
    CHECK(!strstr(html, "few"));
}

static void a_folder_with_a_users_file_in_it_is_not_replaced(const char *out) {
    g_autofree char *litter = g_build_filename(out, "a_b", "flame_length.tif.aux.xml", NULL);
    g_autofree char *notes = g_build_filename(out, "a_b", "notes.txt", NULL);
    REQUIRE(g_file_set_contents(litter, "", 0, NULL) && g_file_set_contents(notes, "", 0, NULL));
    bb_error err;
    CHECK(bb_out_folder_check(out, &err) == BB_BAD_INPUT && strstr(err.message, "a_b/notes.txt"));
    g_remove(notes);
    CHECK(bb_out_folder_check(out, &err) == BB_OK);
}

static void one_fire_is_said_to_be_few(const char *out) {
    write_comparison(out, 2, 1, 0);
    g_autofree char *html = well_formed_report(out);
    CHECK(strstr(html, "too few fires") && !strstr(html, "95% interval"));
    CHECK(!exists(out, "a_b") && !exists(out, "assets.gpkg"));
}

static void the_baseline_alone_has_no_stretches(const char *out) {
    write_comparison(out, 1, 2, 0);
    g_free(well_formed_report(out));
    CHECK(query(out, "segments.gpkg", "SELECT count(*) FROM segments") == 0);
}

static const char *label_of(const bb_classes *classes, int count, int fires) {
    const bb_class *item = classes->items;
    while ((float)count / (float)fires > item->upper) item++;
    return item->label;
}

static void a_share_on_a_break_is_in_the_class_that_ends_there(void) {
    const bb_classes chances = bb_chance_classes(170, 1000), changes = bb_change_classes(90, 1000);
    CHECK(g_str_equal(label_of(&chances, 0, 1000), "never burned"));
    CHECK(g_str_equal(label_of(&chances, 1, 1000), "up to 0.5%"));
    CHECK(g_str_equal(label_of(&chances, 100, 1000), "5 – 10%"));
    CHECK(g_str_equal(label_of(&chances, 101, 1000), "over 10%"));
    CHECK(g_str_equal(label_of(&changes, -21, 1000), "lower by over 2 points"));
    CHECK(g_str_equal(label_of(&changes, -20, 1000), "lower by 0.5 – 2 points"));
    CHECK(g_str_equal(label_of(&changes, -1, 1000), "lower by up to 0.5 points"));
    CHECK(g_str_equal(label_of(&changes, 0, 1000), "no change"));
    CHECK(g_str_equal(label_of(&changes, 20, 1000), "higher by 0.5 – 2 points"));
    CHECK(bb_chance_classes(1, 1).count == 2 && bb_change_classes(1, 1).count == 3);
}

int main(void) {
    bb_gis_init();
    g_autofree char *parent = g_dir_make_tmp("backburn-XXXXXX", NULL);
    g_autofree char *out = g_build_filename(parent, "out", NULL);
    RUN(write_comparison(out, MAX_PLANS, MAX_FIRES, 1));
    RUN(rasters_hold_the_share_of_fires_and_their_mean_flames(out));
    RUN(layers_hold_every_stretch_and_asset(out));
    RUN(report_orders_the_plans_and_names_the_weakest_stretch(out));
    RUN(a_folder_with_a_users_file_in_it_is_not_replaced(out));
    RUN(one_fire_is_said_to_be_few(out));
    RUN(the_baseline_alone_has_no_stretches(out));
    RUN(a_share_on_a_break_is_in_the_class_that_ends_there());
    VSIRmdirRecursive(out);
    CHECK(g_rmdir(parent) == 0);  // nothing was left beside it
    return check_summary();
}
