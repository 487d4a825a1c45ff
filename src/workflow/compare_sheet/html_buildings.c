// The maps of report.html that show each building's chance of being lost.
#include "src/workflow/compare_sheet/html.h"

enum { MAP_PIXELS = 990, MOST_MAPS = 4, SQUARE_PIXELS = 5, SQUARES = MAP_PIXELS / SQUARE_PIXELS };

static bb_extent lost_extent(const bb_compare_sheet *sheet) {
    bb_extent extent = bb_no_extent();
    for (size_t i = 0; i < sheet->building_count; i++) {
        int64_t fires = 0;
        for (int plan = 0; plan < sheet->plan_count; plan++) fires += sheet->plans[plan].building_fires[i];
        if (fires > 0) extent = bb_extent_joined(extent, bb_geometry_extent(sheet->buildings[i].outline));
    }
    return extent;
}

// Each is a square, and of those that would hide each other only the worst is drawn.
static void put_squares(bb_page *page, const bb_view *view, const bb_classes *classes, int plan) {
    const bb_compare_sheet *sheet = page->sheet;
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (int class = classes->count; class -- > 0;) {
        bb_put(page, "<path style='fill:#%06x' d='", classes->items[class].colour);
        for (size_t i = 0; i < sheet->building_count; i++) {
            const double share = (double)sheet->plans[plan].building_fires[i] / sheet->fires;
            if (share > classes->items[class].upper ||
                (class > 0 && share <= classes->items[class - 1].upper))
                continue;
            const bb_box box = bb_view_box(view, bb_geometry_extent(sheet->buildings[i].outline));
            const int x = (int)(box.x + box.width / 2) / SQUARE_PIXELS,
                      y = (int)(box.y + box.height / 2) / SQUARE_PIXELS;
            if (bb_boxes_overlap(box, view->box) &&
                g_hash_table_add(taken,
                                 GINT_TO_POINTER(y * SQUARES + x)))  // NOLINT(performance-no-int-to-ptr)
                bb_put(page, "M%d %dh%dv%dh-%dz", x * SQUARE_PIXELS, y * SQUARE_PIXELS, SQUARE_PIXELS,
                       SQUARE_PIXELS, SQUARE_PIXELS);
        }
        bb_put(page, "'/>");
    }
}

void bb_put_building_maps(bb_page *page) {
    const bb_compare_sheet *sheet = page->sheet;
    if (sheet->building_count == 0) return;
    const bb_extent lost = lost_extent(sheet);
    if (lost.west_m > lost.east_m) {
        bb_put(page, "<h2>Buildings</h2>\n<p>No building was lost in any of these fires.</p>\n");
        return;
    }
    const bb_classes classes = bb_loss_classes(sheet);
    const bb_view view = {{0, 0, MAP_PIXELS, MAP_PIXELS / 1.25}, bb_frame_around(lost, 1.15, 600, 1.25)};
    const int count = MIN(sheet->plan_count, MOST_MAPS);
    bb_put(page,
           "<div class='keep'><h2>Buildings</h2>\n<p>The share of the fires in which each building was "
           "lost%s. Read it by the street, not by the house: "
           "the model knows nothing of a roof, a garden or who stays to defend it.</p>\n<div class='legend'>",
           count < sheet->plan_count ? ", under the leading plans" : "");
    bb_put_swatches(page, &classes);
    bb_put(page, "</div>\n<svg class='map shared' aria-hidden='true'><defs><g id='town'>");
    bb_put_relief(page, &view);
    bb_svg_marks(page->html, &view, sheet->true_north_deg);
    bb_put(page, "</g></defs></svg>\n<div class='maps' style='--across:2'>");
    const int decimals = bb_measure_decimals(page, &bb_page_measures[BB_BY_BUILDINGS]);
    for (const int *plan = page->order; plan < page->order + count; plan++) {
        const char *name = bb_plan_name(sheet, *plan);
        bb_put(page,
               "<figure><figcaption>%s%s<small>%s lost%s</small></figcaption><svg class='map' viewBox='0 0 "
               "%.0f %.0f' role='img' aria-label='Buildings lost: %s'><use href='#town'/>",
               name, *plan ? "" : " (untreated)",
               bb_amount(bb_plan_number(page, *plan, "buildings_lost"), decimals).text,
               sheet->fires > 1 ? ", on average" : "", view.box.width, view.box.height, name);
        if (*plan > 0)
            bb_svg_path(page->html, &view, sheet->plans[*plan].treated, BB_POLYGONS,
                        "stroke='#1558d6' stroke-width='3.5'");
        put_squares(page, &view, &classes, *plan);
        bb_put(page, "</svg></figure>\n");
    }
    bb_put(page, "</div></div>\n");
}
