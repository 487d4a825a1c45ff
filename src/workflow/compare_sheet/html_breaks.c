// The part of report.html that says where each plan's breaks failed, and how.
#include "gis/crs.h"
#include "src/workflow/compare_sheet/html.h"

#define HOLDS_FRAC 0.9

enum { MAX_WEAK = 5, FEW_FIRES = 10, MAP_WIDTH = 960, MAP_HEIGHT = 640, PIN_RADIUS = 19 };

static int crossings(const bb_sheet_segment *segment) {
    return segment->outcomes[BB_BREACHED] + segment->outcomes[BB_SPOTTED_OVER];
}

// Crossings come first: to be outflanked is a fault of the whole line, not of the stretch.
static bool is_weaker(const bb_sheet_segment *a, const bb_sheet_segment *b) {
    return crossings(a) != crossings(b) ? crossings(a) > crossings(b)
                                        : a->outcomes[BB_OUTFLANKED] > b->outcomes[BB_OUTFLANKED];
}

typedef struct {
    const bb_sheet_segment *items[MAX_WEAK + 1];  // the weakest first
    int count;
} weak_list;

static weak_list weakest_of(const bb_sheet_plan *plan) {
    weak_list weak = {0};
    for (size_t i = 0; i < plan->segment_count; i++) {
        const bb_sheet_segment *segment = &plan->segments[i];
        if (segment->outcomes[BB_HELD] == segment->reached) continue;
        int at = weak.count;
        for (; at > 0 && is_weaker(segment, weak.items[at - 1]); at--) weak.items[at] = weak.items[at - 1];
        weak.items[at] = segment;
        weak.count = MIN(weak.count + 1, MAX_WEAK);
    }
    return weak;
}

// BB_OUTCOMES if no fire came.
static int usual_outcome(const bb_sheet_segment *segment) {
    if (segment->reached == 0) return BB_OUTCOMES;
    if (segment->outcomes[BB_HELD] >= HOLDS_FRAC * segment->reached) return BB_HELD;
    int most = BB_BREACHED;
    for (int outcome = most; outcome < BB_OUTCOMES; outcome++)
        if (segment->outcomes[outcome] > segment->outcomes[most]) most = outcome;
    return most;
}

static void find_middle(const bb_sheet_segment *segment, double *east_m, double *north_m) {
    g_auto(OGRGeometryH) middle = OGR_G_Value(segment->line, OGR_G_Length(segment->line) / 2);
    *east_m = OGR_G_GetX(middle ? middle : segment->line, 0);
    *north_m = OGR_G_GetY(middle ? middle : segment->line, 0);
}

static bb_pixel middle_pixel(const bb_view *view, const bb_sheet_segment *segment) {
    double east_m, north_m;
    find_middle(segment, &east_m, &north_m);
    return bb_view_pixel(view, east_m, north_m);
}

// Of the places around a stretch, the one that is farthest from the breaks, the other pins and the edge.
static bb_pixel place_pin(bb_pixel stretch, const GArray *taken) {
    enum { DIRECTIONS = 16, REACH = 62 };
    bb_pixel best = stretch;
    double most_room = -INFINITY;
    for (int i = 0; i < DIRECTIONS; i++) {
        const bb_pixel at = {stretch.x + REACH * cos(2 * G_PI * i / DIRECTIONS),
                             stretch.y + REACH * sin(2 * G_PI * i / DIRECTIONS)};
        double room = 2 * fmin(fmin(at.x, MAP_WIDTH - at.x), fmin(at.y, MAP_HEIGHT - at.y));
        for (guint other = 0; other < taken->len; other++)
            room = fmin(room, hypot(at.x - g_array_index(taken, bb_pixel, other).x,
                                    at.y - g_array_index(taken, bb_pixel, other).y));
        if (room <= most_room) continue;
        most_room = room;
        best = at;
    }
    return best;
}

static void put_pins(bb_page *page, const bb_view *view, const bb_sheet_plan *plan, const weak_list *weak) {
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(bb_pixel));
    for (size_t i = 0; i < plan->segment_count; i++)
        g_array_append_vals(taken, (bb_pixel[]){middle_pixel(view, &plan->segments[i])}, 1);
    bb_put(page, "<g class='pins'>");
    for (int i = weak->count; i-- > 0;) {
        const bb_pixel stretch = middle_pixel(view, weak->items[i]), pin = place_pin(stretch, taken);
        g_array_append_val(taken, pin);
        bb_put(page,
               "<line x1='%.0f' y1='%.0f' x2='%.0f' y2='%.0f'/><circle cx='%.0f' cy='%.0f' r='%d'/><text "
               "x='%.0f' y='%.0f'>%d</text>",
               stretch.x, stretch.y, pin.x, pin.y, pin.x, pin.y, PIN_RADIUS, pin.x, pin.y + 8, i + 1);
    }
    bb_put(page, "</g>");
}

static void put_close_up(bb_page *page, int number, const weak_list *weak) {
    const bb_sheet_plan *plan = &page->sheet->plans[number];
    const bb_grid grid = page->sheet->land->grid;
    g_auto(OGRGeometryH) all = OGR_G_CreateGeometry(wkbMultiLineString);
    for (size_t i = 0; i < plan->segment_count; i++) OGR_G_AddGeometry(all, plan->segments[i].line);
    const bb_extent seen = bb_extent_intersection(bb_geometry_extent(all), bb_grid_extent(grid));
    const bb_view view = {{0, 0, MAP_WIDTH, MAP_HEIGHT},
                          bb_frame_around(seen, 1.35, 30 * grid.cell_m, (double)MAP_WIDTH / MAP_HEIGHT)};
    bb_put(page, "<figure><svg class='map' viewBox='0 0 %d %d' role='img' aria-label='The breaks of %s'>",
           MAP_WIDTH, MAP_HEIGHT, bb_plan_name(page->sheet, number));
    bb_put_relief(page, &view);
    bb_svg_path(page->html, &view, plan->treated, BB_POLYGONS, "style='fill:#1558d630'");
    bb_put_assets(page, &view);
    bb_svg_path(page->html, &view, all, BB_LINES,
                "stroke='#1d2127' stroke-width='13' stroke-linecap='round'");
    for (int outcome = BB_OUTCOMES; outcome >= 0; outcome--) {
        g_auto(OGRGeometryH) lines = OGR_G_CreateGeometry(wkbMultiLineString);
        for (size_t i = 0; i < plan->segment_count; i++)
            if (usual_outcome(&plan->segments[i]) == outcome)
                OGR_G_AddGeometry(lines, plan->segments[i].line);
        g_autofree char *paint =
            g_strdup_printf("stroke='#%06x' stroke-width='10'", bb_outcome_classes.items[outcome].colour);
        bb_svg_path(page->html, &view, lines, BB_LINES, paint);
    }
    bb_svg_marks(page->html, &view, page->sheet->true_north_deg);
    put_pins(page, &view, plan, weak);
    bb_put(page, "</svg></figure>\n");
}

static void put_overview(bb_page *page, int number, const weak_list *weak) {
    const bb_sheet_plan *plan = &page->sheet->plans[number];
    double stretches[BB_OUTCOMES + 1] = {0}, meetings = 0, outcomes[BB_OUTCOMES] = {0};
    for (size_t i = 0; i < plan->segment_count; i++) {
        stretches[usual_outcome(&plan->segments[i])]++;
        meetings += plan->segments[i].reached;
        for (int outcome = 0; outcome < BB_OUTCOMES; outcome++)
            outcomes[outcome] += plan->segments[i].outcomes[outcome];
    }
    const double touched = bb_plan_number(page, number, "fires_touched"), count = (double)plan->segment_count;
    bb_put(page, "<div><p>This plan was met by %s, which reached %s.%s</p>\n",
           bb_some_of(touched, page->sheet->fires, "fire", "fires").text,
           bb_some_of(count - stretches[BB_OUTCOMES], count, "stretch", "stretches").text,
           touched < FEW_FIRES ? " That is too few fires to judge it by." : "");
    if (weak->count > 0 && touched >= FEW_FIRES) {
        bb_put(page,
               "<p>A stretch that fire reached <b>held %s of the time</b>. It was breached in %s of cases, "
               "spotted over in %s and outflanked in %s.</p>\n",
               bb_percent(outcomes[BB_HELD], meetings).text, bb_percent(outcomes[BB_BREACHED], meetings).text,
               bb_percent(outcomes[BB_SPOTTED_OVER], meetings).text,
               bb_percent(outcomes[BB_OUTFLANKED], meetings).text);
    }
    if (weak->count == 0)
        bb_put(page, "<p>It held wherever these fires met it. Another fire may still cross it.</p>\n");
    bb_put(page, "<div class='legend list'>");
    for (int outcome = 0; outcome <= BB_OUTCOMES; outcome++) {
        if (stretches[outcome] == 0) continue;
        const bb_class *item = &bb_outcome_classes.items[outcome];
        g_autofree char *label = g_strdup_printf(
            "%s: %s", item->label, bb_count_of(stretches[outcome], "stretch", "stretches").text);
        bb_put_swatch(page, item->colour, label);
    }
    bb_put_asset_swatch(page);
    bb_put(page, "</div></div>\n");
}

static void put_weak_row(bb_page *page, OGRCoordinateTransformationH to_lonlat, const bb_sheet_plan *plan,
                         const bb_sheet_segment *segment, int pin) {
    double lon_deg, lat_deg;
    find_middle(segment, &lon_deg, &lat_deg);
    bb_put(page, "<tr><td class='text'><b class='pin'>%d</b></td><td class='text'>", pin);
    if (to_lonlat && OCTTransform(to_lonlat, 1, &lon_deg, &lat_deg, NULL))
        bb_put(page, "%.4f° %c, %.4f° %c", fabs(lon_deg), lon_deg < 0 ? 'W' : 'E', fabs(lat_deg),
               lat_deg < 0 ? 'S' : 'N');
    bb_put(page, "<small>stretch %d: %s, ", (int)(segment - plan->segments) + 1, segment->action);
    if (isfinite(segment->width_m))
        bb_put(page, "%.4g m wide", segment->width_m);
    else
        bb_put(page, "edge of an area");
    bb_put(page, "</small></td><td>%s", bb_count_of(segment->reached, "fire", "fires").text);
    if (segment->reached < FEW_FIRES) bb_put(page, "<small>few: a weak guide</small>");
    bb_put(page, "</td>");
    for (int outcome = 0; outcome < BB_OUTCOMES; outcome++) {
        const int fires = segment->outcomes[outcome];
        bb_put(page, "<td>%s", bb_amount(fires, 0).text);
        if (fires > 0 && segment->reached >= FEW_FIRES)
            bb_put(page, "<small>%s</small>", bb_percent(fires, segment->reached).text);
        bb_put(page, "</td>");
    }
    bb_put(page, "<td>%s m", bb_amount(segment->mean_flame_m, 1).text);
    if (segment->reached >= FEW_FIRES)
        bb_put(page, "<small>9 in 10 under %s m</small>", bb_amount(ceil(segment->p90_flame_m), 0).text);
    bb_put(page, "</td></tr>\n");
}

static void put_plan(bb_page *page, OGRCoordinateTransformationH to_lonlat, int number) {
    const bb_sheet_plan *plan = &page->sheet->plans[number];
    bb_put(page, "<h3>%s</h3>\n", bb_plan_name(page->sheet, number));
    if (plan->segment_count == 0) {
        bb_put(page, "<p>This plan has no line or area on the map, so it has no stretches to judge.</p>\n");
        return;
    }
    bool reached = false;
    for (size_t i = 0; i < plan->segment_count; i++) reached |= plan->segments[i].reached > 0;
    if (!reached) {
        bb_put(page, "<p>No fire reached a stretch of this plan, so these fires say nothing of whether it "
                     "would hold.</p>\n");
        return;
    }
    const weak_list weak = weakest_of(plan);
    bb_put(page, "<div class='beside'>");
    put_close_up(page, number, &weak);
    put_overview(page, number, &weak);
    bb_put(page, "</div>\n");
    if (weak.count == 0) return;
    bb_put(page, "<div class='wide'><table><thead><tr><th class='text' colspan='2'>Weakest "
                 "stretches</th><th>Reached by</th>");
    for (int outcome = 0; outcome < BB_OUTCOMES; outcome++)
        bb_put(page, "<th>%s</th>", bb_outcome_classes.items[outcome].label);
    bb_put(page, "<th>Flames faced<small>average</small></th></tr></thead><tbody>\n");
    for (int i = 0; i < weak.count; i++) put_weak_row(page, to_lonlat, plan, weak.items[i], i + 1);
    bb_put(page, "</tbody></table></div>\n");
}

void bb_put_breaks(bb_page *page) {
    const bb_compare_sheet *sheet = page->sheet;
    if (sheet->plan_count == 1) return;
    g_auto(OGRCoordinateTransformationH) to_lonlat = NULL;
    bb_crs_transform(sheet->land->crs_wkt, BB_CRS_LONLAT, &to_lonlat,
                     NULL);  // without it, only the numbers are given
    bb_put(page,
           "<div class='keep'><h2>Where the breaks are weak</h2>\n"
           "<p>Each break is judged in stretches of about %s&#160;m. A stretch that a fire reached "
           "<b>held</b> to "
           "the end of the simulation, or was <b>breached</b> by flames, <b>spotted over</b> by embers, or "
           "<b>outflanked</b>: the fire got behind it by another way.</p>\n"
           "<p class='note'>A map shows a stretch as held if it stopped at least nine in ten of the fires "
           "that reached it, and otherwise by its commonest failure. Those crossed most often are numbered. "
           "Thinning, pruning and lighter fuel are meant to calm a fire, and may do so without stopping "
           "it.</p>\n",
           bb_amount(bb_number_in(json_object_get(sheet->summary, "settings"), "segment_m"), 0).text);
    for (int i = 1; i < sheet->plan_count; i++) {
        if (i > 1) bb_put(page, "<div class='keep'>");
        put_plan(page, to_lonlat, page->order[i]);
        bb_put(page, "</div>\n");
    }
}
