// The breaks that a search tries: the user's own, or lines across the flows.
#include <inttypes.h>

#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "gis/vector.h"
#include "src/workflow/common/report.h"
#include "src/workflow/optimize/search.h"
#include "src/workflow/plan/file.h"
#include "src/workflow/plan/rules.h"

enum { MOST_CANDIDATES = 500 };

#define SLACK_PER_FIRE_WIDTH 0.35  // steers the search only

GArray *bb_search_treatments(const bb_plan_search *search, int count, int extra) {
    GArray *treatments = g_array_new(FALSE, FALSE, sizeof(bb_treatment));
    for (int n = 0; n < count + (extra >= 0); n++) {
        const bb_candidate *candidate = n < count ? bb_chosen_at(search, n) : bb_candidate_at(search, extra);
        g_array_append_val(treatments, g_array_index(search->treatments, bb_treatment, candidate->treatment));
    }
    return treatments;
}

static bb_status shape_of(const bb_plan_search *search, const bb_treatment *treatments, guint count,
                          bb_plan_shape *shape, bb_error *err) {
    const bb_run_state *untreated = &search->land.untreated;
    json_auto_t *unheard = bb_report_new();
    g_autoptr(GArray) borrowed =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(bb_treatment)), treatments, count);
    const bb_plan_site site = {.grid = untreated->grid, .custom = untreated->land.custom_fuels};
    return bb_plan_shape_of(&site, search->plan.source, borrowed, NULL, shape, unheard, err);
}

bb_status bb_search_shape(const bb_plan_search *search, int count, int extra, bb_plan_shape *shape,
                          bb_error *err) {
    g_autoptr(GArray) treatments = bb_search_treatments(search, count, extra);
    return treatments->len
               ? shape_of(search, (const bb_treatment *)treatments->data, treatments->len, shape, err)
               : BB_OK;
}

static bb_status add_candidate(bb_plan_search *search, int treatment, const bb_anchor_kind *ends,
                               bb_error *err) {
    bb_candidate candidate = {.treatment = treatment, .alone = {NAN, NAN, NAN, 0}};
    const bb_status status = shape_of(search, &g_array_index(search->treatments, bb_treatment, treatment), 1,
                                      &candidate.shape, err);
    if (status != BB_OK) return status;
    candidate.price = isnan(search->def->budget) ? candidate.shape.length_m : candidate.shape.cost;
    if (ends) memcpy(candidate.ends, ends, sizeof candidate.ends);
    g_array_append_val(search->candidates, candidate);
    return BB_OK;
}

static bb_status check_price(const bb_plan_search *search, const bb_candidate *candidate, bb_error *err) {
    const bb_treatment *treatment = &g_array_index(search->treatments, bb_treatment, candidate->treatment);
    if (isnan(candidate->price)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: feature %" PRId64
                       " has no cost_per_ha, which --budget needs; fill it in, or give --cost-per-ha",
                       search->plan.source, treatment->id);
    }
    g_auto(OGRGeometryH) polygons = bb_geometry_parts(treatment->geometry, BB_POLYGONS);
    const bool is_point = OGR_G_GetDimension(treatment->geometry) == BB_POINTS;
    if (!isnan(search->def->budget) || (OGR_G_IsEmpty(polygons) && !is_point)) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: feature %" PRId64
                   " is a %s, which has no length; give --budget and --cost-per-ha in place of --length",
                   search->plan.source, treatment->id, is_point ? "point" : "polygon");
}

static bb_status read_users(bb_plan_search *search, bb_error *err) {
    bb_status status = bb_plan_file_read(&search->plan, search->land.untreated.land.crs_wkt,
                                         search->treatments, search->notes, err);
    if (status == BB_OK && search->treatments->len > MOST_CANDIDATES) {
        return bb_fail(err, BB_BAD_INPUT, "%s has %u candidates; give at most %d", search->plan.source,
                       search->treatments->len, MOST_CANDIDATES);
    }
    double cheapest = INFINITY;
    int off_map = 0;
    for (guint n = 0; status == BB_OK && n < search->treatments->len; n++) {
        status = add_candidate(search, (int)n, NULL, err);
        if (status == BB_OK) status = check_price(search, bb_candidate_at(search, (int)n), err);
        if (status == BB_OK && bb_candidate_at(search, (int)n)->shape.parts->len)
            cheapest = fmin(bb_candidate_at(search, (int)n)->price, cheapest);
        else
            off_map++;
    }
    if (off_map)
        bb_report_warn(search->notes, "%s: candidates that lie outside the map: %d", search->plan.source,
                       off_map);
    if (status != BB_OK || cheapest <= search->limit) return status;
    if (isinf(cheapest))
        return bb_fail(err, BB_BAD_INPUT, "no candidate of %s is on the map; check its CRS",
                       search->plan.source);
    return bb_fail(err, BB_BAD_INPUT, "no candidate of %s fits; the least takes --%s %.0f",
                   search->plan.source, isnan(search->def->budget) ? "length" : "budget", ceil(cheapest));
}

// A line across the first cell shows whether the flags make a treatment, and what a metre of it costs.
static bb_status try_sample_line(bb_plan_search *search, bb_error *err) {
    unsigned actions;
    bb_status status = bb_plan_read_actions(search->plan.action, "--action", &actions, err);
    if (status == BB_OK && (actions & BB_CREW_ACTIONS)) {
        return bb_fail(
            err, BB_BAD_USAGE,
            "lines are proposed for work that is done before the fire; give crews' lines as --candidates");
    }
    if (status == BB_OK && !isnan(search->def->budget) && !(search->plan.cost_per_ha > 0))
        return bb_fail(err, BB_BAD_USAGE, "--budget needs a price; give --cost-per-ha above zero");
    g_autoptr(GArray) sample = bb_treatments_new();
    const bb_grid grid = search->land.untreated.grid;
    g_auto(OGRGeometryH) line = OGR_G_CreateGeometry(wkbLineString);
    OGR_G_AddPoint_2D(line, grid.west_m, grid.north_m);
    OGR_G_AddPoint_2D(line, grid.west_m + grid.cell_m, grid.north_m - grid.cell_m);
    g_auto(bb_plan_shape) shape = {0};
    if (status == BB_OK) status = bb_plan_add_geometry(&search->plan, line, sample, search->notes, err);
    if (status == BB_OK) status = shape_of(search, &g_array_index(sample, bb_treatment, 0), 1, &shape, err);
    if (status != BB_OK) return status;
    search->price_per_m =
        isnan(search->def->budget) ? 1 : search->plan.cost_per_ha * search->plan.width_m / 1e4;
    search->flows.def.cleared_m = OGR_G_IsEmpty(shape.cleared) ? 0 : (float)search->plan.width_m;
    return BB_OK;
}

bb_status bb_search_read_candidates(bb_plan_search *search, bb_error *err) {
    return (search->def->plan.source ? read_users : try_sample_line)(search, err);
}

bb_status bb_read_anchors(const char *text, unsigned *anchors, bb_error *err) {
    static const struct {
        const char *name;
        bb_anchor_kind kind;
    } names[] = {{"roads", BB_ROADSIDE},
                 {"water", BB_WATERSIDE},
                 {"bare", BB_BARE_GROUND},
                 {"ridges", BB_RIDGE},
                 {"none", BB_OPEN_END}};
    g_auto(GStrv) words = g_strsplit_set(text ? text : BB_USUAL_ANCHORS, ",+", -1);
    *anchors = 0;
    for (char **word = words; *word || !*anchors; word++) {
        size_t n = 0;
        while (*word && n < G_N_ELEMENTS(names) && g_ascii_strcasecmp(g_strstrip(*word), names[n].name) != 0)
            n++;
        if (!*word || n == G_N_ELEMENTS(names))
            return bb_fail(err, BB_BAD_USAGE, "--anchors is '%s'; give some of %s, or none", text,
                           BB_USUAL_ANCHORS);
        *anchors |= 1U << names[n].kind;
    }
    return BB_OK;
}

// No part of a line's strip may lie on an excluded area, or on a building.
static bb_status mark_excluded(const bb_plan_search *search, uint8_t *excluded, bb_error *err) {
    const bb_run_state *untreated = &search->land.untreated;
    g_auto(OGRGeometryH) kept_out = NULL;
    bb_status status = search->def->exclude ? bb_area_read(search->def->exclude, search->def->fire.source_crs,
                                                           untreated->land.crs_wkt, &kept_out, err)
                                            : BB_OK;
    if (status != BB_OK) return status;
    g_auto(OGRGeometryH) frame = bb_geometry_of_extent(bb_grid_extent(untreated->grid));
    if (kept_out && !OGR_G_Intersects(kept_out, frame)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s lies wholly outside the map, so it excludes nothing; check its CRS",
                       search->def->exclude);
    }
    g_auto(OGRGeometryH) grown = OGR_G_CreateGeometry(wkbMultiPolygon);
    for (size_t n = !kept_out; n <= untreated->buildings.count; n++) {
        g_auto(OGRGeometryH) part = OGR_G_Buffer(n ? untreated->buildings.items[n - 1].outline : kept_out,
                                                 0.51 * search->plan.width_m, 4);
        if (!part) return bb_plan_cutting_failed(err);
        bb_geometry_add_parts(grown, part, BB_POLYGONS);
    }
    return bb_rasterize_touched(grown, untreated->grid, excluded, err);
}

bb_status bb_search_survey_ground(bb_plan_search *search, bb_error *err) {
    const bb_run_state *untreated = &search->land.untreated;
    uint8_t *excluded = g_try_malloc0(bb_grid_cells(untreated->grid));
    bb_anchor_kind *kinds = g_new(bb_anchor_kind, untreated->barriers->len + 1);
    for (guint n = 0; n < untreated->barriers->len; n++)
        kinds[n] = g_array_index(untreated->barriers, bb_barrier, n).kind == BB_BARRIER_ROAD ? BB_ROADSIDE
                                                                                             : BB_WATERSIDE;
    bb_line_ground_def def = {.map = &untreated->fuel_map,
                              .nodes = search->flows.def.nodes,
                              .steepest_deg = (float)search->def->max_slope_deg,
                              .half_width = (float)(search->plan.width_m / 2 / untreated->grid.cell_m),
                              .excluded = excluded,
                              .barriers = &untreated->ground.ground.barriers,
                              .kind_of_barrier = kinds};
    def.starts = bb_comparison_given_starts(&search->land, &def.start_count);
    bb_status status = excluded ? bb_read_anchors(search->def->anchors, &def.anchors, err)
                                : bb_out_of_memory(err, "the search");
    search->has_open_ends = def.anchors & 1U << BB_OPEN_END;
    if (status == BB_OK) status = mark_excluded(search, excluded, err);
    if (status == BB_OK) status = bb_line_ground_init(&search->ground, &def, err);
    g_free(excluded);
    g_free(kinds);
    return status;
}

bb_status bb_search_propose(bb_plan_search *search, bb_error *err) {
    const bb_grid grid = search->land.untreated.grid;
    const bb_line_search wanted = {
        &search->ground, &search->flows,
        (float)(0.999 * (search->limit - search->spent) / search->price_per_m / grid.cell_m),
        (float)(SLACK_PER_FIRE_WIDTH * sqrt(search->mean_ha * 1e4) / grid.cell_m), BB_LINES_A_ROUND};
    bb_break_lines lines = {0};
    bb_status status = bb_propose_lines(&wanted, &lines, err);
    for (size_t n = 0; status == BB_OK && n < lines.count; n++) {
        g_auto(OGRGeometryH) geometry = bb_search_strip_of(search, &lines.items[n]);
        if (OGR_G_IsEmpty(geometry)) continue;
        status = bb_plan_add_geometry(&search->plan, geometry, search->treatments, NULL, err);
        if (status == BB_OK)
            status = add_candidate(search, (int)search->treatments->len - 1, lines.items[n].ends, err);
    }
    bb_break_lines_free(&lines);
    return status;
}

void bb_search_choose(bb_plan_search *search, int candidate) {
    bb_candidate *chosen = bb_candidate_at(search, candidate);
    g_array_append_val(search->chosen, candidate);
    chosen->order = (int)search->chosen->len;
    search->spent += chosen->price;
    if (search->def->plan.source) return;
    g_auto(OGRGeometryH) parts = bb_geometry_parts(
        g_array_index(search->treatments, bb_treatment, chosen->treatment).geometry, BB_LINES);
    for (int n = 0; n < OGR_G_GetGeometryCount(parts); n++) {
        OGRGeometryH line = OGR_G_GetGeometryRef(parts, n);
        g_autofree bb_vector *points = bb_points_on_grid(line, search->land.untreated.grid);
        bb_line_ground_add_break(&search->ground, points, OGR_G_GetPointCount(line));
    }
}

double bb_yield_of(const bb_candidate *candidate, bool alone) {
    const double saves = alone ? -candidate->alone.mean : candidate->saves;
    return saves == 0 ? 0 : saves / candidate->price;
}

static int higher_first(const void *a, const void *b, void *yields) {
    const double first = ((const double *)yields)[*(const int *)a],
                 second = ((const double *)yields)[*(const int *)b];
    return (first < second) - (first > second);
}

void bb_search_sort_by_yield(const bb_plan_search *search, bool alone, GArray *places) {
    g_autofree double *yields = g_new(double, search->candidates->len);
    for (int n = 0; n < (int)search->candidates->len; n++)
        yields[n] = bb_yield_of(bb_candidate_at(search, n), alone);
    g_array_sort_with_data(places, higher_first, yields);
}
