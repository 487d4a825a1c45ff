// The tables of plans and of assets in report.html.
#include "src/workflow/compare_sheet/html.h"

enum { MAX_ASSET_ROWS = 10, MAX_ASSET_COLUMNS = 6 };

static void put_change(bb_page *page, int plan, const bb_page_measure *measure) {
    const int decimals = bb_measure_decimals(page, measure);
    const double low = bb_plan_number(page, plan, measure->low),
                 high = bb_plan_number(page, plan, measure->high);
    bb_put(page, "<td><b class='%s'>%s</b>", bb_change_class(low, high),
           bb_signed_amount(bb_plan_number(page, plan, measure->change), decimals).text);
    const double change_pct = bb_plan_number(page, plan, "change_pct");
    if (measure == &bb_page_measures[BB_BY_AREA] && fabs(change_pct) > 0)
        bb_put(page, " (%s%%)", bb_signed_amount(change_pct, fabs(change_pct) < 10).text);
    if (low < high)
        bb_put(page, "<small>%s to %s</small>", bb_signed_amount(low, decimals).text,
               bb_signed_amount(high, decimals).text);
    bb_put(page, "</td>");
}

// The power of ten of money at which the hectares saved are easy to read; NAN without costs.
static double cost_unit(const bb_page *page) {
    const double most_ha = bb_largest(page, "ha_saved_per_cost");
    return most_ha > 0 ? pow(10, fmax(ceil(-log10(most_ha)), 0)) : NAN;
}

static void put_effort(bb_page *page, int plan) {
    const double length_m = bb_plan_number(page, plan, "length_m"),
                 touched = bb_plan_number(page, plan, "fires_touched");
    bb_put(page, "<td>%s<small>%s</small></td><td>%s ha", bb_amount(touched, 0).text,
           bb_percent(touched, page->sheet->fires).text,
           bb_rounded(bb_plan_number(page, plan, "treated_ha")).text);
    if (length_m > 0) bb_put(page, "<small>%s km</small>", bb_rounded(length_m / 1000).text);
    const double cut = bb_plan_number(page, plan, "trees_cut"),
                 kept = bb_plan_number(page, plan, "trees_kept");
    if (cut > 0)
        bb_put(page, "<small>%s %s cut</small>", bb_amount(cut, 0).text, cut == 1 ? "tree" : "trees");
    if (kept > 0)
        bb_put(page, "<small>%s %s kept</small>", bb_amount(kept, 0).text, kept == 1 ? "tree" : "trees");
    bb_put(page, "</td>");
    if (bb_largest(page, "cost") > 0)
        bb_put(page, "<td>%s</td>", bb_amount(bb_plan_number(page, plan, "cost"), 0).text);
    if (cost_unit(page) > 0)
        bb_put(page, "<td>%s</td>",
               bb_amount(bb_plan_number(page, plan, "ha_saved_per_cost") * cost_unit(page), 1).text);
}

// Area always, and whatever else the plans are ranked by. The charts show the rest.
static bool is_tabled(const bb_page *page, const bb_page_measure *measure) {
    const bb_page_measure *ranking = bb_ranking_measure(page), *area = &bb_page_measures[BB_BY_AREA];
    const bb_page_measure *usual =
        &bb_page_measures[page->sheet->building_count ? BB_BY_BUILDINGS : BB_BY_ASSETS];
    return measure == area ||
           (measure == (ranking == area ? usual : ranking) && bb_has_measure(page, measure));
}

static void put_plan_row(bb_page *page, int plan) {
    const char *name = bb_plan_name(page->sheet, plan);
    const json_t *summary = page->sheet->summary;
    const bool wins = plan > 0 && json_is_true(json_object_get(summary, "told_apart")) &&
                      g_str_equal(name, bb_text_in(summary, "best_plan"));
    bb_put(page, "<tr class='%s'><th scope='row' class='name'>%s", wins ? "best" : "", name);
    if (plan == 0) bb_put(page, "<small>the land untreated</small>");
    bb_put(page, "</th>");
    for (const bb_page_measure *measure = bb_page_measures; measure < bb_page_measures + BB_PAGE_MEASURES;
         measure++) {
        if (!is_tabled(page, measure)) continue;
        bb_put(page, "<td>%s</td>",
               bb_amount(bb_plan_number(page, plan, measure->mean), bb_measure_decimals(page, measure)).text);
        if (plan > 0)
            put_change(page, plan, measure);
        else if (page->sheet->plan_count > 1)
            bb_put(page, "<td></td>");
    }
    if (plan > 0)
        put_effort(page, plan);
    else if (page->sheet->plan_count > 1)
        bb_put(page, "<td colspan='%d'></td>", 2 + (bb_largest(page, "cost") > 0) + (cost_unit(page) > 0));
    bb_put(page, "</tr>\n");
}

void bb_put_plan_table(bb_page *page) {
    const bb_compare_sheet *sheet = page->sheet;
    const bool has_plans = sheet->plan_count > 1;
    g_autofree char *ranking = g_ascii_strdown(bb_ranking_measure(page)->title, -1);
    bb_put(page, "<h2>%s</h2>\n<p>%s that nobody fights%s.", has_plans ? "The plans" : "The result",
           sheet->fires > 1 ? "Each figure is the average for one fire, given that it starts and"
                            : "The figures are those of a single fire, given",
           json_object_size(json_object_get(sheet->summary, "crews")) ? " it but a plan's own crews" : " it");
    const json_t *forest = json_object_get(sheet->summary, "forest");
    if (bb_number_in(forest, "state") > 1)
        bb_put(page, " <b>The forest is that of year %.0f, and the plans are %.0f years old.</b>",
               bb_number_in(forest, "year"), bb_number_in(forest, "plan_age_years"));
    if (sheet->plan_count > 2) bb_put(page, " The plans are in order of %s, least first.", ranking);
    bb_put(page, "</p>\n<div class='wide'><table><thead><tr><th class='text'>Plan</th>");
    for (const bb_page_measure *measure = bb_page_measures; measure < bb_page_measures + BB_PAGE_MEASURES;
         measure++) {
        if (!is_tabled(page, measure)) continue;
        bb_put(page, "<th>%s<small>%s</small></th>", measure->title, measure->unit);
        if (has_plans)
            bb_put(page, "<th>Change<small>%s</small></th>",
                   sheet->fires > 1 ? "95% interval" : measure->unit);
    }
    if (has_plans) bb_put(page, "<th>Fires that met it</th><th>Treated</th>");
    if (bb_largest(page, "cost") > 0) bb_put(page, "<th>Cost</th>");
    if (cost_unit(page) > 0)
        bb_put(page, "<th>Hectares saved<small>per %s spent</small></th>",
               bb_amount(cost_unit(page), 0).text);
    bb_put(page, "</tr></thead><tbody>\n");
    for (int i = 0; i < sheet->plan_count; i++) put_plan_row(page, page->order[i]);
    bb_put(page, "</tbody></table></div>\n");
    if (!has_plans || sheet->fires == 1) return;
    bb_put(page, "<p class='note'>A change is the plan less the untreated land, so a minus is good. The "
                 "interval allows for "
                 "the luck of which fires were drawn, not for errors in the model or its data. A change is "
                 "<b class='better'>green</b> or <b class='worse'>purple</b> only where its interval leaves "
                 "out zero.</p>\n");
}

static int most_reached_first(const void *a, const void *b, void *baseline) {
    const int64_t *fires = baseline, first = fires[*(const size_t *)a], second = fires[*(const size_t *)b];
    return (first < second) - (first > second);
}

void bb_put_asset_table(bb_page *page) {
    const bb_compare_sheet *sheet = page->sheet;
    if (sheet->asset_count == 0) return;
    g_autofree size_t *order = g_new(size_t, sheet->asset_count);
    size_t reached = 0;
    for (size_t i = 0; i < sheet->asset_count; i++) {
        int64_t fires = 0;
        for (int plan = 0; plan < sheet->plan_count; plan++) fires += sheet->plans[plan].asset_fires[i];
        if (fires > 0) order[reached++] = i;
    }
    g_qsort_with_data(order, (int)reached, sizeof *order, most_reached_first,
                      (void *)sheet->plans[0].asset_fires);
    bb_put(page, "<div class='keep'><h2>Assets</h2>\n<p>Fire or embers came within %s m of %s.",
           bb_amount(bb_number_in(json_object_get(sheet->summary, "settings"), "asset_distance_m"), 0).text,
           bb_some_of((double)reached, (double)sheet->asset_count, "asset", "assets").text);
    if (reached == 0) {
        bb_put(page, "</p></div>\n");
        return;
    }
    const int columns = MIN(sheet->plan_count, MAX_ASSET_COLUMNS);
    bb_put(page,
           " The table gives the share of the fires that reached each%s%s. To be reached is not always to be "
           "lost.</p>\n"
           "<div class='wide'><table><thead><tr><th class='text'>Asset</th>",
           reached > MAX_ASSET_ROWS ? " of the most exposed" : "",
           columns < sheet->plan_count ? ", under the leading plans" : "");
    for (int i = 0; i < columns; i++)
        bb_put(page, "<th class='plan'>%s</th>", bb_plan_name(sheet, page->order[i]));
    bb_put(page, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < MIN(reached, MAX_ASSET_ROWS); row++) {
        const bb_sheet_asset *asset = &sheet->assets[order[row]];
        g_autofree char *name = asset->name && *asset->name
                                    ? g_utf8_make_valid(asset->name, -1)
                                    : g_strdup_printf("Asset %" G_GINT64_FORMAT, asset->id);
        bb_put(page, "<tr><th scope='row' class='name'>%s</th>", name);
        for (int i = 0; i < columns; i++) {
            bb_put(
                page, "<td>%s</td>",
                bb_percent((double)sheet->plans[page->order[i]].asset_fires[order[row]], sheet->fires).text);
        }
        bb_put(page, "</tr>\n");
    }
    bb_put(page, "</tbody></table></div></div>\n");
}
