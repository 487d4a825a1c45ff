// The charts of report.html. Each has a row for a plan: a name, a drawing and a figure. The drawings are in
// percent of their width, so that their text keeps its size on any page.
#include "src/workflow/compare_sheet/html.h"

bb_axis bb_axis_over(double low, double high) {
    low = fmin(low, 0);
    high = fmax(high, low < 0 || high > 0 ? 0 : 1);
    const double step = bb_round_down((high - low) / 2.4);
    return (bb_axis){step * floor(low / step), step * ceil(high / step), step};
}

static double along_pct(bb_axis on, double value) {
    return 100 * (value - on.low) / (on.high - on.low);
}

static void begin_row(bb_page *page, bb_axis on, int plan) {
    bb_put(page, "<div class='row'><span>%s</span><svg aria-hidden='true'>", bb_plan_name(page->sheet, plan));
    for (long tick = lround(on.low / on.step); tick <= lround(on.high / on.step); tick++) {
        const double x = along_pct(on, (double)tick * on.step);
        bb_put(page, "<line class='rule%s' x1='%.2f%%' x2='%.2f%%' y2='100%%'/>", tick ? "" : " zero", x, x);
    }
}

static void end_chart(bb_page *page, bb_axis on, const char *unit) {
    bb_put(page, "<div class='row'><span></span><svg>");
    for (long tick = lround(on.low / on.step); tick <= lround(on.high / on.step); tick++) {
        const double value = (double)tick * on.step;
        bb_put(page, "<text x='%.2f%%' y='1.2em'>%s</text>", along_pct(on, value),
               (on.low < 0 ? bb_signed_amount : bb_amount)(value, bb_decimals(on.step, 1)).text);
    }
    bb_put(page, "</svg><small>%s</small></div></div></div>\n", unit);
}

static void put_span(bb_page *page, bb_axis on, double from, double to) {
    bb_put(page, "<line class='span' x1='%.2f%%' x2='%.2f%%' y1='50%%' y2='50%%'/>", along_pct(on, from),
           along_pct(on, to));
}

static void put_bar(bb_page *page, bb_axis on, double from, double to, bb_colour colour) {
    bb_put(page, "<rect x='%.2f%%' width='%.2f%%' y='50%%' height='16' fill='#%06x'/>", along_pct(on, from),
           along_pct(on, to) - along_pct(on, from), colour);
}

static void put_dot(bb_page *page, bb_axis on, double at) {
    bb_put(page, "<circle cx='%.2f%%' cy='50%%' r='5' fill='currentColor' stroke='#fff'/>",
           along_pct(on, at));
}

typedef struct {
    int plan;
    double change, low, high;
} interval;

static void put_intervals(bb_page *page, const interval *rows, int count, const char *unit) {
    double low = 0, high = 0;
    for (int i = 0; i < count; i++) {
        low = fmin(low, fmin(rows[i].low, rows[i].change));
        high = fmax(high, fmax(rows[i].high, rows[i].change));
    }
    const bb_axis on = low < high ? bb_axis_over(low, high) : bb_axis_over(-1, 1);
    const int decimals = bb_usual_decimals(fmax(-low, high));
    bb_put(page, "<div class='chart'>\n");
    for (const interval *row = rows; row < rows + count; row++) {
        const char *class = bb_change_class(row->low, row->high);
        begin_row(page, on, row->plan);
        bb_put(page, "<g class='%s'>", class);
        if (row->low < row->high) put_span(page, on, row->low, row->high);
        if (isfinite(row->change)) put_dot(page, on, row->change);
        bb_put(page, "</g></svg><span><b class='%s'>%s</b>", class,
               bb_signed_amount(row->change, decimals).text);
        if (row->low < row->high)
            bb_put(page, " <small>(%s to %s)</small>", bb_signed_amount(row->low, decimals).text,
                   bb_signed_amount(row->high, decimals).text);
        bb_put(page, "</span></div>\n");
    }
    end_chart(page, on, unit);
}

static void put_changes(bb_page *page, const bb_page_measure *measure) {
    const int count = page->sheet->plan_count - 1;
    interval *rows = g_new(interval, count);
    for (int i = 0; i < count; i++) {
        const int plan = page->order[i + 1];
        rows[i] =
            (interval){plan, bb_plan_number(page, plan, measure->change),
                       bb_plan_number(page, plan, measure->low), bb_plan_number(page, plan, measure->high)};
    }
    bb_put(page, "<h3>%s <small>change from %s%s on the untreated land</small></h3>\n", measure->title,
           bb_amount(bb_plan_number(page, 0, measure->mean), bb_measure_decimals(page, measure)).text,
           g_str_has_suffix(measure->mean, "_ha") ? " ha" : "");
    put_intervals(page, rows, count, measure->unit);
    g_free(rows);
}

// The summary has each pair once, in either order.
static interval behind_the_first(const bb_page *page, int plan) {
    const char *name = bb_plan_name(page->sheet, plan), *first = bb_plan_name(page->sheet, page->order[1]);
    size_t i;
    const json_t *pair;
    json_array_foreach(json_object_get(page->sheet->summary, "pairs"), i, pair) {
        const char *one = bb_text_in(pair, "plan"), *other = bb_text_in(pair, "against");
        const interval found = {plan, bb_number_in(pair, "change"), bb_number_in(pair, "low"),
                                bb_number_in(pair, "high")};
        if (g_str_equal(one, name) && g_str_equal(other, first)) return found;
        if (g_str_equal(one, first) && g_str_equal(other, name))
            return (interval){plan, -found.change, -found.high, -found.low};
    }
    return (interval){plan, NAN, NAN, NAN};
}

static void put_lead(bb_page *page) {
    const int count = page->sheet->plan_count - 2;
    interval *rows = g_new(interval, count);
    for (int i = 0; i < count; i++) rows[i] = behind_the_first(page, page->order[i + 2]);
    const bb_page_measure *measure = bb_ranking_measure(page);
    bb_put(page,
           "<div class='keep'><h3>Is “%s” really ahead?</h3>\n<p class='note'>%s under each other plan, less "
           "that under this one, "
           "fire by fire.%s</p>\n",
           bb_plan_name(page->sheet, page->order[1]), measure->title,
           page->sheet->fires > 1 ? " Where a line reaches zero, these fires do not tell the two apart."
                                  : "");
    put_intervals(page, rows, count, measure->unit);
    g_free(rows);
}

static void put_flame_classes(bb_page *page) {
    const bb_axis on = bb_axis_over(0, bb_largest(page, "mean_burned_ha"));
    const int decimals = bb_measure_decimals(page, &bb_page_measures[BB_BY_AREA]);
    const bb_class *colours = bb_flame_length_classes.items;
    bb_put(page, "<h3>Area burned, by length of flame</h3>\n<p class='note'>The longer the flames, the "
                 "harder a fire is to fight, and the more harm it does. In brackets is the area that burned "
                 "with long flames.</p>\n<div class='legend'>");
    for (int n = 0; n < BB_FLAME_CLASSES; n++) {
        const bool is_last = n == BB_FLAME_CLASSES - 1;
        g_autofree char *label =
            n == 0 || is_last
                ? g_strdup_printf("%s %.1f m", is_last ? "over" : "up to", bb_flame_class_tops_m[n - is_last])
                : g_strdup_printf("%.1f – %.1f m", bb_flame_class_tops_m[n - 1], bb_flame_class_tops_m[n]);
        bb_put_swatch(page, colours[n].colour, label);
    }
    bb_put(page, "</div><div class='chart'>\n");
    for (int i = 0; i < page->sheet->plan_count; i++) {
        begin_row(page, on, page->order[i]);
        double sum_ha = 0, long_ha = 0;
        for (int n = 0; n < BB_FLAME_CLASSES; n++) {
            g_autofree char *key = g_strdup_printf("flame_class_%d_ha", n + 1);
            const double area_ha = fmax(bb_plan_number(page, page->order[i], key), 0);
            put_bar(page, on, sum_ha, sum_ha + area_ha, colours[n].colour);
            sum_ha += area_ha;
            long_ha += n > 3 ? area_ha : 0;
        }
        bb_put(page, "</svg><span>%s <small>(%s over %.1f m)</small></span></div>\n",
               bb_amount(bb_plan_number(page, page->order[i], "mean_burned_ha"), decimals).text,
               bb_amount(long_ha, decimals).text, bb_flame_class_tops_m[3]);
    }
    end_chart(page, on, "hectares");
}

static int smaller_first(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double quantile(const float *sorted, int count, double frac) {
    const double place = frac * (count - 1);
    const int below = (int)place;
    return sorted[below] + (place - below) * (sorted[MIN(below + 1, count - 1)] - sorted[below]);
}

static void put_fire_sizes(bb_page *page) {
    const int fires = page->sheet->fires;
    const bb_axis on = bb_axis_over(0, bb_largest(page, "p95_burned_ha"));
    bb_put(page, "<div class='keep'><h3>How large the fires grew</h3>\n<p class='note'>The dot is the middle "
                 "fire. Half of the fires "
                 "lie in the box, and nine in ten along the line.</p>\n<div class='chart'>\n");
    for (int i = 0; i < page->sheet->plan_count; i++) {
        const int plan = page->order[i];
        g_autofree float *sizes_ha = g_memdup2(page->sheet->plans[plan].burned_ha, fires * sizeof *sizes_ha);
        qsort(sizes_ha, fires, sizeof *sizes_ha, smaller_first);
        const double median_ha = bb_plan_number(page, plan, "median_burned_ha");
        begin_row(page, on, plan);
        put_span(page, on, quantile(sizes_ha, fires, 0.05), bb_plan_number(page, plan, "p95_burned_ha"));
        put_bar(page, on, quantile(sizes_ha, fires, 0.25), quantile(sizes_ha, fires, 0.75),
                plan ? 0xf9b86b : 0xc4c8cd);
        put_dot(page, on, median_ha);
        bb_put(page, "</svg><span>%s <small>(largest %s)</small></span></div>\n", bb_rounded(median_ha).text,
               bb_rounded(sizes_ha[fires - 1]).text);
    }
    end_chart(page, on, "hectares");
}

// Each chart closes the `keep` that it is in, which holds it on one printed page with its heading.
void bb_put_charts(bb_page *page) {
    const bb_compare_sheet *sheet = page->sheet;
    if (sheet->plan_count > 1) {
        bb_put(page, "<div class='keep'><h2>What each plan changes</h2>\n<p>%s Left of zero is better.</p>\n",
               sheet->fires > 1
                   ? "The dot is the average change for one fire, and the line is its 95% interval."
                   : "One fire gives no interval.");
        put_changes(page, bb_ranking_measure(page));
        if (sheet->plan_count > 2 &&
            bb_plan_number(page, page->order[1], bb_ranking_measure(page)->change) < 0)
            put_lead(page);
        for (const bb_page_measure *measure = bb_page_measures; measure < bb_page_measures + BB_PAGE_MEASURES;
             measure++) {
            if (measure == bb_ranking_measure(page) || !bb_has_measure(page, measure)) continue;
            bb_put(page, "<div class='keep'>");
            put_changes(page, measure);
        }
    }
    bb_put(page, "<div class='keep'><h2>The fires</h2>\n");
    put_flame_classes(page);
    if (sheet->fires > 1) put_fire_sizes(page);
}
