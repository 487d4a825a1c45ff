// The maps of report.html that stand side by side: burn probability, and its change.
#include "src/workflow/compare_sheet/html.h"

#define ASSET_PAINT "stroke='#1d2127' stroke-width='2.5' style='fill:#00e5ff'"

enum { ROW_PIXELS = 1980, ASSET_PIXELS = 12 };

void bb_put_relief(bb_page *page, const bb_view *view) {
    page->out_of_memory |= !bb_svg_relief(page->html, view, page->terrain, page->sheet->land);
}

// Small ones are squares, and only one is drawn of those that would hide each other.
void bb_put_assets(bb_page *page, const bb_view *view) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < page->sheet->asset_count; i++) {
        OGRGeometryH geometry = page->sheet->assets[i].geometry;
        const bb_box box = bb_view_box(view, bb_geometry_extent(geometry));
        const bb_dimension dimension = OGR_G_GetDimension(geometry);
        if (!bb_boxes_overlap(box, view->box)) continue;
        if (dimension != BB_POINTS && fmax(box.width, box.height) > ASSET_PIXELS) {
            bb_svg_path(page->html, view, geometry, dimension, "stroke='#1d2127' stroke-width='6'");
            bb_svg_path(page->html, view, geometry, dimension,
                        dimension == BB_POLYGONS ? "stroke='#00e5ff' stroke-width='3' style='fill:#00e5ff55'"
                                                 : "stroke='#00e5ff' stroke-width='3'");
            continue;
        }
        const int x = (int)(box.x + box.width / 2), y = (int)(box.y + box.height / 2),
                  near = ASSET_PIXELS / 2;
        if (!g_hash_table_add(taken, GINT_TO_POINTER(y / near * ROW_PIXELS + x / near)))
            continue;  // NOLINT(performance-no-int-to-ptr)
        bb_put(page, "<rect x='%d' y='%d' width='%d' height='%d' " ASSET_PAINT "/>", x - near, y - near,
               ASSET_PIXELS, ASSET_PIXELS);
    }
}

void bb_put_asset_swatch(bb_page *page) {
    if (page->sheet->asset_count > 0)
        bb_put(page, "<span><svg viewBox='0 0 26 18'><rect x='7' y='3' width='12' height='12' " ASSET_PAINT
                     "/></svg>asset</span>");
}

static void put_map(bb_page *page, const bb_view *view, bb_plan_map map, int plan) {
    const bb_compare_sheet *sheet = page->sheet;
    const char *name = bb_plan_name(sheet, plan);
    const int decimals = bb_measure_decimals(page, &bb_page_measures[BB_BY_AREA]);
    const bb_words area = map == BB_MAP_CHANGE
                              ? bb_signed_amount(bb_plan_number(page, plan, "change_ha"), decimals)
                              : bb_amount(bb_plan_number(page, plan, "mean_burned_ha"), decimals);
    bb_put(page, "<figure><figcaption>%s%s<small>%s ha burned%s</small></figcaption>", name,
           plan ? "" : " (untreated)", area.text, sheet->fires > 1 ? ", on average" : "");
    bb_put(page,
           "<svg class='map' viewBox='0 0 %.0f %.0f' role='img' aria-label='%s: %s'><use "
           "href='#ground%d'/><g class='tint'>",
           view->box.width, view->box.height, bb_plan_maps[map].title, name, map);
    const bb_plan_cells cells = {sheet, sheet->plans[plan].change};
    page->out_of_memory |= !bb_svg_classes(page->html, view, &page->survey->classes[map],
                                           (bb_cell_values){sheet->land->grid, bb_plan_maps[map].at, &cells});
    bb_put(page, "</g>");
    if (plan > 0) {
        bb_svg_path(page->html, view, sheet->plans[plan].treated, BB_POLYGONS,
                    "stroke='#fff' stroke-width='7'");
        bb_svg_path(page->html, view, sheet->plans[plan].treated, BB_POLYGONS,
                    "stroke='#1558d6' stroke-width='3.5'");
    }
    bb_put(page, "<use href='#marks%d'/></svg></figure>\n", map);
}

// What the maps have in common is drawn once, out of sight.
static void put_side_by_side(bb_page *page, bb_plan_map map, bb_extent frame, int first) {
    const bb_compare_sheet *sheet = page->sheet;
    const int count = sheet->plan_count - first, across = count <= 2 || count == 4 ? 2 : 3;
    const double width = (double)ROW_PIXELS / across;
    const bb_view view = {
        {0, 0, width, round(width * (frame.north_m - frame.south_m) / (frame.east_m - frame.west_m))}, frame};
    bb_put(page, "<div class='legend'>");
    bb_put_swatches(page, &page->survey->classes[map]);
    if (sheet->plan_count > 1)
        bb_put(page, "<span><svg viewBox='0 0 26 18'><path d='M1 9h24' stroke='#1558d6' "
                     "stroke-width='4'/></svg>the plan</span>");
    bb_put_asset_swatch(page);
    bb_put(page, "</div>\n<svg class='map shared' aria-hidden='true'><defs><g id='ground%d'>", map);
    bb_put_relief(page, &view);
    bb_put(page, "</g><g id='marks%d'>", map);
    bb_put_assets(page, &view);
    bb_svg_marks(page->html, &view, sheet->true_north_deg);
    bb_put(page, "</g></defs></svg>\n");
    for (int i = 0; i < count; i++) {
        if (i % across == 0) bb_put(page, "<div class='maps' style='--across:%d'>", across);
        put_map(page, &view, map, page->order[first + i]);
        if (i % across == across - 1 || i == count - 1) bb_put(page, "</div>\n");
        if (i == MIN(across, count) - 1) bb_put(page, "</div>\n");  // the first row stays with its heading
    }
}

void bb_put_maps(bb_page *page) {
    const bb_map_survey *survey = page->survey;
    const bb_grid grid = page->sheet->land->grid;
    const bb_extent all = bb_comparison_frame(grid, survey->burned, survey->treated);
    bb_put(page, "<div class='keep'><h2>Where the fires burned</h2>\n<p>Burn probability: the share of the "
                 "simulated fires that burned each place. "
                 "It is <b>conditional on an ignition</b>: it says where a fire goes if one starts, and is "
                 "not a chance per year.</p>\n");
    put_side_by_side(page, BB_MAP_CHANCE, all, 0);
    if (page->sheet->plan_count == 1) return;
    if (survey->changed.west_m > survey->changed.east_m) {
        bb_put(page, "<p>No plan changed the burn probability anywhere.</p>\n");
        return;
    }
    const bb_extent near = bb_comparison_frame(grid, survey->changed, survey->treated);
    const bool zooms = near.east_m - near.west_m < 0.6 * (all.east_m - all.west_m);
    bb_put(page,
           "<div class='keep'><h2>Where each plan makes a difference</h2>\n<p>The change in that burn "
           "probability from the untreated land, in "
           "percentage points%s. Green ground burned less often, and purple ground more often.</p>\n",
           zooms ? ", in a closer view" : "");
    put_side_by_side(page, BB_MAP_CHANGE, zooms ? near : all, 1);
}
