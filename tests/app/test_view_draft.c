// The viewer's world and drafts, against the project and the coupled model's own trees.
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/scene/coupled_scene.h"
#include "tests/app/view_site.h"

static const char *project;

static bb_extent box(double left_m, double top_m, double right_m, double bottom_m) {
    return (bb_extent){at(left_m, 0).east_m, at(0, bottom_m).north_m, at(right_m, 0).east_m,
                       at(0, top_m).north_m};
}

static GArray *trees_of(const bb_draft *draft, bb_extent extent) {
    GArray *trees;
    SUCCEEDS(bb_draft_trees(draft, extent, &trees, &err));
    return trees;
}

static bool same_tree(const bb_tree *a, const bb_tree *b) {
    return a->id == b->id && a->east_m == b->east_m && a->crown_base_m == b->crown_base_m &&
           a->fine_fuel_kg == b->fine_fuel_kg;
}

static void a_world_assumes_what_it_lacks(void) {
    bb_run_def def = bb_default_run_def();
    def.project = project;
    json_auto_t *report = bb_report_new();
    g_autoptr(bb_world) world = NULL;
    REQUIRE(g_chmod(project, 0444) == 0);
    SUCCEEDS(bb_world_open(&def, &world, report, &err));
    REQUIRE(g_chmod(project, 0644) == 0);
    CHECK(world->wind_assumed && world->def.fire.duration_s == 6 * 3600 && world->barriers->len == 1);
    CHECK(world->land.species[100] == BB_SPECIES_CONIFER && world->start_assumed);
    const bb_weather weather = bb_weather_at(world, NULL, 0, 0).weather;
    CHECK_NEAR(weather.wind_10m_m_s, 20 / 3.6, 1e-5);
    CHECK_NEAR(weather.wind_from_grid_deg, 270, 0.2);
    CHECK(bb_world_sun(world, 0).height_deg > 55 && bb_world_sun(world, 0).bearing_grid_deg > 200);

    def.project = site_project("southern.gpkg", "EPSG:32755", SITE_WEST_M);
    def.fire.model = BB_MODEL_COUPLED;
    g_autoptr(bb_world) southern = site_open(&def);
    CHECK(g_date_time_get_month(southern->weather.start) == 1 && southern->def.fire.duration_s == 1800);
    CHECK(bb_world_sun(southern, 0).height_deg > 50 && bb_world_sun(southern, 0).bearing_grid_deg > 270);
}

// The worked example of Reda and Andreas (2004), at 39.742476 N, 105.1786 W. Its 39.888 degrees include 0.016
// of refraction.
static void the_sun_is_where_it_was_published(void) {
    const char *const starts[] = {"2003-10-17T12:30-07:00", "2003-10-17T12:30"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        bb_run_def def = site_def(project, BB_MODEL_FRONT, 600);
        def.fire.weather.start = starts[i];
        g_autoptr(bb_world) world = site_open(&def);
        double lon_deg, lat_deg;
        REQUIRE(bb_world_to_lonlat(world, at(450, 450).east_m, at(450, 450).north_m, &lon_deg, &lat_deg));
        CHECK_NEAR(lon_deg, -105.1786, 0.002);
        CHECK_NEAR(lat_deg, 39.7425, 0.002);
        const bb_sun sun = bb_world_sun(world, 30);
        CHECK_NEAR(sun.height_deg, 39.872, 0.02);
        CHECK_NEAR(sun.bearing_grid_deg - world->weather.true_north_deg, 194.340, 0.02);
    }
}

static bb_status opening(bb_run_def def) {
    json_auto_t *report = bb_report_new();
    g_autoptr(bb_world) world = NULL;
    return bb_world_open(&def, &world, report, &err);
}

static void a_world_refuses_what_cannot_burn(void) {
    bb_run_def def = site_def(project, BB_MODEL_FRONT, 600);
    def.fire.focus = "focus.geojson";
    REFUSED(opening(def), "--focus");
    REFUSED(opening(site_def(site_path("none.gpkg"), BB_MODEL_FRONT, 600)), "none.gpkg");
    def = site_def(project, BB_MODEL_COUPLED, 600);
    def.fire.window_m = 20;
    REFUSED(opening(def), "--window");
    def = site_def(project, BB_MODEL_FRONT, 600);
    def.ignitions = &(bb_ignition){.lon_deg = 10, .lat_deg = 10}, def.ignition_count = 1;
    REFUSED(opening(def), "off the map");
}

// A break across the thinning, a patch of retardant, and a tree of each mark in the thinning.
static bb_draft *edited(const bb_world *world, bb_tree marked[3]) {
    g_autoptr(bb_draft) thinned = site_draft(world, "thinned");
    g_autoptr(bb_draft) cut = NULL;
    bb_draft *draft;
    SUCCEEDS(bb_draft_with_strip(thinned, BB_STRIP_CLEARED,
                                 (bb_map_point[]){at(500, 300), at(480, 400), at(510, 560)}, 3, 9, &cut,
                                 &err));
    SUCCEEDS(
        bb_draft_with_strip(cut, BB_STRIP_OF_RETARDANT, (bb_map_point[]){at(200, 200)}, 1, 40, &draft, &err));
    g_autoptr(GArray) trees = trees_of(draft, box(390, 350, 460, 450));
    guint next = 0;
    for (bb_tree_mark mark = BB_MARKED_TO_KEEP; mark <= BB_FELLED; mark++) {
        while (g_array_index(trees, bb_drafted_tree, next).removed != (mark == BB_MARKED_TO_KEEP)) next++;
        marked[mark - 1] = g_array_index(trees, bb_drafted_tree, next++).tree;
        g_autoptr(bb_draft) before = draft;
        SUCCEEDS(bb_draft_with_mark(before, &marked[mark - 1], mark, &draft, &err));
    }
    return draft;
}

// By the steps of `run`.
static GArray *burned_by_run(const bb_world *world, const char *plan, bb_extent extent) {
    json_auto_t *report = bb_report_new();
    g_autoptr(bb_db) db = NULL;
    g_auto(bb_plan_shape) shape = {0};
    g_auto(bb_treated_patches) treated = {0};
    g_autofree uint8_t *cleared = NULL;
    GArray *trees;
    const bb_grid window = bb_grid_touched(bb_coupled_lattice(world->land.grid), extent).grid;
    SUCCEEDS(bb_db_open(project, BB_DB_READ, &db, &err));
    SUCCEEDS(bb_plan_shape_read(db, plan, &shape, report, &err));
    SUCCEEDS(bb_coupled_cleared(world->barriers, &shape, window, &cleared, &err));
    SUCCEEDS(bb_project_trees(db, extent, (bb_progress){0}, &trees, &err));
    SUCCEEDS(bb_coupled_treat(db, &shape, window, cleared, trees, &treated, &err));
    for (guint i = trees->len; i-- > 0;) {
        size_t cell;
        const bb_tree *tree = &g_array_index(trees, bb_tree, i);
        if (bb_grid_cell_at(window, tree->east_m, tree->north_m, &cell) && cleared[cell])
            g_array_remove_index(trees, i);
    }
    return trees;
}

typedef struct {
    const bb_draft *draft;
    bb_extent extent;
} block;

static void *load(void *user) {
    const block *asked = user;
    GArray *trees;
    bb_draft_trees(asked->draft, asked->extent, &trees, NULL);
    return trees;
}

// In four blocks that cut through the thinning, each on a thread.
static void check_standing_trees(const bb_draft *draft, GArray *burned) {
    block blocks[] = {{draft, box(300, 280, 437, 401)},
                      {draft, box(437, 280, 600, 401)},
                      {draft, box(300, 401, 437, 580)},
                      {draft, box(437, 401, 600, 580)}};
    GThread *loaders[4];
    for (int n = 0; n < 4; n++) loaders[n] = g_thread_new("loader", load, &blocks[n]);
    guint standing = 0, removed = 0, matched = 0, place;
    for (int n = 0; n < 4; n++) {
        g_autoptr(GArray) trees = g_thread_join(loaders[n]);
        REQUIRE(trees);
        for (guint i = 0; i < trees->len; i++) {
            const bb_drafted_tree *drafted = &g_array_index(trees, bb_drafted_tree, i);
            REQUIRE(i == 0 || drafted[-1].tree.id < drafted->tree.id);
            removed += drafted->removed;
            if (drafted->removed || drafted->mark == BB_MARKED_TO_CUT) continue;
            standing++;
            matched += g_array_binary_search(burned, &drafted->tree, bb_compare_tree_ids, &place) &&
                       same_tree(&drafted->tree, &g_array_index(burned, bb_tree, place));
        }
    }
    CHECK(standing == burned->len && matched == standing && removed > 300);
}

static bb_drafted_tree fate_of(const bb_draft *draft, const bb_tree *tree) {
    g_autoptr(GArray) trees = trees_of(
        draft, bb_extent_grown((bb_extent){tree->east_m, tree->north_m, tree->east_m, tree->north_m}, 0.1));
    REQUIRE(trees->len == 1);
    return g_array_index(trees, bb_drafted_tree, 0);
}

static void a_saved_draft_is_an_ordinary_plan(void) {
    const bb_run_def def = site_def(project, BB_MODEL_FRONT, 600);
    g_autoptr(bb_world) world = site_open(&def);
    bb_tree marked[3];
    g_autoptr(bb_draft) draft = edited(world, marked);
    for (int n = 0; n < 3; n++) {
        const bb_drafted_tree fate = fate_of(draft, &marked[n]);
        CHECK((int)fate.mark == n + 1 && fate.removed == (fate.mark == BB_FELLED) &&
              same_tree(&fate.tree, &marked[n]));
    }
    REFUSED(bb_draft_save(draft, "thinned", false, &err), "already has");
    REFUSED(bb_draft_save(draft, "baseline", true, &err), "baseline");
    SUCCEEDS(bb_draft_save(draft, "edited", false, &err));
    g_autoptr(GArray) burned = burned_by_run(world, "edited", box(300, 280, 600, 580));
    check_standing_trees(draft, burned);

    g_autoptr(bb_world) reopened = site_open(&def);  // the marked trees' plots are stored now
    g_autoptr(bb_draft) read = site_draft(reopened, "edited");
    check_standing_trees(read, burned);
    CHECK(fate_of(read, &marked[0]).mark == BB_MARKED_TO_KEEP && fate_of(read, &marked[1]).mark == BB_FELLED);
    const bb_plan_shape *shape = bb_draft_shape(read);
    REQUIRE(shape->parts->len == 3);
    const bb_plan_part *parts = (const bb_plan_part *)shape->parts->data;
    CHECK(g_str_equal(parts[0].action, "thin+prune") && g_str_equal(parts[1].action, "clear") &&
          g_str_equal(parts[2].action, "retardant"));
    CHECK(parts[1].width_m == 9 && shape->treated_ha == bb_draft_shape(draft)->treated_ha);
    CHECK_RELATIVE(OGR_G_Area(parts[2].polygons), G_PI * 20 * 20, 0.005);
}

// Gives the number of trees that differ.
static int check_difference(const bb_draft *a, const bb_draft *b) {
    const bb_extent differs = bb_drafts_differ_in(a, b);
    g_autoptr(GArray) first = trees_of(a, box(100, 100, 700, 700));
    g_autoptr(GArray) second = trees_of(b, box(100, 100, 700, 700));
    REQUIRE(first->len == second->len);
    int count = 0;
    for (guint i = 0; i < first->len; i++) {
        const bb_drafted_tree *one = &g_array_index(first, bb_drafted_tree, i),
                              *other = &g_array_index(second, bb_drafted_tree, i);
        if (one->mark == other->mark && one->removed == other->removed && same_tree(&one->tree, &other->tree))
            continue;
        REQUIRE(bb_extent_holds(differs, one->tree.east_m, one->tree.north_m));
        count++;
    }
    return count;
}

static void drafts_know_where_they_differ(void) {
    const bb_run_def def = site_def(project, BB_MODEL_FRONT, 600);
    g_autoptr(bb_world) world = site_open(&def);
    g_autoptr(bb_draft) untreated = site_draft(world, "baseline");
    g_autoptr(bb_draft) thinned = site_draft(world, "thinned");
    g_autoptr(bb_draft) nicked = NULL;
    g_autoptr(bb_draft) felled = NULL;
    g_autoptr(bb_draft) undone = NULL;
    CHECK(check_difference(untreated, thinned) > 300);
    SUCCEEDS(
        bb_draft_with_strip(thinned, BB_STRIP_CLEARED, (bb_map_point[]){at(390, 350)}, 1, 50, &nicked, &err));
    CHECK(check_difference(thinned, nicked) > 20);
    g_autoptr(GArray) trees = trees_of(nicked, box(150, 150, 180, 180));
    const bb_tree *tree = &g_array_index(trees, bb_drafted_tree, 0).tree;
    SUCCEEDS(bb_draft_with_mark(nicked, tree, BB_FELLED, &felled, &err));
    CHECK(check_difference(nicked, felled) == 1);
    CHECK(bb_drafts_differ_in(nicked, felled).east_m - bb_drafts_differ_in(nicked, felled).west_m < 2);
    SUCCEEDS(bb_draft_with_mark(felled, tree, BB_UNMARKED, &undone, &err));
    CHECK(bb_drafts_differ_in(nicked, undone).west_m > bb_drafts_differ_in(nicked, undone).east_m);
}

static void bad_edits_and_clicks_are_refused(void) {
    for (bb_fire_model model = BB_MODEL_FRONT; model <= BB_MODEL_COUPLED; model++) {
        const bb_run_def def = site_def(project, model, 600);
        g_autoptr(bb_world) world = site_open(&def);
        g_autoptr(bb_draft) empty = site_draft(world, NULL);
        g_autoptr(bb_draft) draft = NULL;
        json_auto_t *report = bb_report_new();
        REFUSED(bb_draft_read(world, "thined", &draft, report, &err), "'thinned'");
        REFUSED(bb_draft_save(empty, "nothing", false, &err), "empty");
        REFUSED(
            bb_draft_with_strip(empty, BB_STRIP_CLEARED, (bb_map_point[]){at(200, 200)}, 1, 0, &draft, &err),
            "width");
        REFUSED(
            bb_draft_with_strip(empty, BB_STRIP_CLEARED, (bb_map_point[]){at(NAN, 200)}, 1, 5, &draft, &err),
            "point");
        REFUSED(bb_draft_with_strip(empty, BB_STRIP_CLEARED, (bb_map_point[]){at(-90, 0), at(-90, 90)}, 2, 5,
                                    &draft, &err),
                "off the map");
        REFUSED(bb_draft_with_mark(empty, &(bb_tree){.id = 7}, BB_FELLED, &draft, &err), "no tree 7");
        SUCCEEDS(bb_draft_with_strip(empty, BB_STRIP_CLEARED, (bb_map_point[]){at(200, 200), at(200, 200)}, 2,
                                     10, &draft, &err));
        CHECK(bb_check_ignition(world, draft, at(210, 200), &err) == BB_OK);
        REFUSED(bb_check_ignition(world, draft, at(202, 200), &err), "break");
        REFUSED(bb_check_ignition(world, draft, at(450, 501), &err), "road");
        REFUSED(bb_check_ignition(world, draft, at(45, 45), &err), "water");
        REFUSED(bb_check_ignition(world, draft, at(901, 45), &err), "off the map");
    }
}

int main(void) {
    project = site_make();
    RUN(a_world_assumes_what_it_lacks());
    RUN(the_sun_is_where_it_was_published());
    RUN(a_world_refuses_what_cannot_burn());
    RUN(a_saved_draft_is_an_ordinary_plan());
    RUN(drafts_know_where_they_differ());
    RUN(bad_edits_and_clicks_are_refused());
    site_remove();
    return check_summary();
}
