// What report.html says of a plan that `optimize` proposed: its benefit against the budget, and its breaks.
#include "src/workflow/compare_sheet/html.h"

enum { WIDTH = 720, HEIGHT = 300, LEFT = 64, RIGHT = 30, TOP = 14, BOTTOM = 46 };

typedef struct {
    const json_t *rows;
    const char *price;  // its key
    double per_unit;
    bb_axis x, y;
} curve;

static double x_of(const curve *chart, double price) {
    return LEFT + (WIDTH - LEFT - RIGHT) * price / chart->x.high;
}

static double y_of(const curve *chart, double saved) {
    return TOP + (HEIGHT - TOP - BOTTOM) * (chart->y.high - saved) / (chart->y.high - chart->y.low);
}

static double price_in(const curve *chart, size_t n) {
    return bb_number_in(json_array_get(chart->rows, n), chart->price) / chart->per_unit;
}

static void put_point(bb_page *page, const curve *chart, size_t n, const char *key) {
    const double saved = bb_number_in(json_array_get(chart->rows, n), key);
    if (!isnan(saved)) bb_put(page, " %.1f,%.1f", x_of(chart, price_in(chart, n)), y_of(chart, saved));
}

static void put_axes(bb_page *page, const curve *chart) {
    for (long tick = lround(chart->y.low / chart->y.step); tick <= lround(chart->y.high / chart->y.step);
         tick++) {
        const double saved = (double)tick * chart->y.step, y = y_of(chart, saved);
        bb_put(page,
               "<line class='rule%s' x1='%d' x2='%d' y1='%.1f' y2='%.1f'/><text x='%d' y='%.1f' "
               "text-anchor='end'>%s</text>",
               tick ? "" : " zero", LEFT, WIDTH - RIGHT, y, y, LEFT - 8, y + 4,
               bb_amount(saved, bb_decimals(chart->y.step, 1)).text);
    }
    for (long tick = 0; tick <= lround(chart->x.high / chart->x.step); tick++) {
        const double price = (double)tick * chart->x.step;
        bb_put(page, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x_of(chart, price),
               HEIGHT - BOTTOM + 20, bb_amount(price, bb_decimals(chart->x.step, 1)).text);
    }
    bb_put(page, "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n", (WIDTH + LEFT - RIGHT) / 2,
           HEIGHT - 4, chart->per_unit > 1 ? "kilometres of break" : "cost");
}

static void put_curve(bb_page *page, const json_t *rows) {
    const bool by_length = isnan(bb_number_in(json_object_get(page->sheet->summary, "settings"), "budget"));
    const size_t count = json_array_size(rows);
    curve chart = {.rows = rows, .price = by_length ? "length_m" : "cost", .per_unit = by_length ? 1000 : 1};
    double low = 0, high = 0;
    for (size_t n = 0; n < count; n++) {
        const json_t *row = json_array_get(rows, n);
        low = fmin(low, fmin(bb_number_in(row, "saved_low"), bb_number_in(row, "saved")));
        high = fmax(high, fmax(bb_number_in(row, "saved_high"), bb_number_in(row, "saved")));
    }
    chart.x = bb_axis_over(0, price_in(&chart, count - 1));
    chart.y = bb_axis_over(low, high);
    bb_put(page, "<svg class='curve' viewBox='0 0 %d %d' role='img' aria-label='Benefit against budget'>",
           WIDTH, HEIGHT);
    put_axes(page, &chart);
    bb_put(page, "<g class='better'><polygon fill='currentColor' opacity='.14' points='%d,%.1f", LEFT,
           y_of(&chart, 0));
    for (size_t n = 0; n < 2 * count; n++)
        put_point(page, &chart, n < count ? n : 2 * count - 1 - n, n < count ? "saved_high" : "saved_low");
    bb_put(page, "'/><polyline class='span' fill='none' points='%d,%.1f", LEFT, y_of(&chart, 0));
    for (size_t n = 0; n < count; n++) put_point(page, &chart, n, "saved");
    bb_put(page, "'/>");
    for (size_t n = 0; n < count; n++) {
        bb_put(page, "<circle cx='%.1f' cy='%.1f' r='4.5' fill='currentColor' stroke='#fff'/>",
               x_of(&chart, price_in(&chart, n)),
               y_of(&chart, bb_number_in(json_array_get(rows, n), "saved")));
    }
    bb_put(page, "</g></svg>\n");
}

static void put_sizes(bb_page *page, const json_t *row) {
    bb_put(page, "<td>%s</td><td>%s</td><td>%s</td>", bb_amount(bb_number_in(row, "length_m"), 0).text,
           bb_amount(bb_number_in(row, "treated_ha"), 1).text, bb_amount(bb_number_in(row, "cost"), 0).text);
}

#define SIZES "<th>Length<small>m</small></th><th>Treated<small>ha</small></th><th>Cost</th>"

static void put_lines(bb_page *page, const json_t *rows) {
    bb_put(page, "<h3>The breaks, in the order to build them</h3>\n<div class='wide'><table><thead><tr><th "
                 "class='text'>Break</th>" SIZES "<th>One end</th><th>The other</th></tr></thead>\n");
    for (size_t n = 0; n < json_array_size(rows); n++) {
        const json_t *row = json_array_get(rows, n);
        bb_put(page, "<tr><th class='text'>%zu</th>", n + 1);
        put_sizes(page, row);
        bb_put(page, "<td>%s</td><td>%s</td></tr>\n", bb_text_in(row, "from"), bb_text_in(row, "to"));
    }
    bb_put(page, "</table></div>\n");
}

static void put_candidates(bb_page *page, const json_t *rows) {
    bb_put(page, "<h3>The candidates, by what each saves alone for its price</h3>\n<p class='note'>These "
                 "figures are from the search's own fires. "
                 "One that ranks high is passed over if a better one stops the same fires.</p>\n<div "
                 "class='wide'><table><thead><tr>"
                 "<th class='text'>Feature</th>" SIZES
                 "<th>Saved<small>95%% interval</small></th><th>Chosen as break</th></tr></thead>\n");
    const int decimals = bb_usual_decimals(fabs(bb_number_in(json_array_get(rows, 0), "saved")));
    for (size_t n = 0; n < json_array_size(rows); n++) {
        const json_t *row = json_array_get(rows, n);
        bb_put(page, "<tr class='%s'><th class='text'>%.0f</th>",
               bb_number_in(row, "break") > 0 ? "best" : "", bb_number_in(row, "candidate"));
        put_sizes(page, row);
        bb_put(page, "<td>%s<small>%s to %s</small></td><td>%s</td></tr>\n",
               bb_amount(bb_number_in(row, "saved"), decimals).text,
               bb_amount(bb_number_in(row, "saved_low"), decimals).text,
               bb_amount(bb_number_in(row, "saved_high"), decimals).text,
               bb_amount(bb_number_in(row, "break"), 0).text);
    }
    bb_put(page, "</table></div>\n");
}

void bb_put_search(bb_page *page) {
    const json_t *summary = page->sheet->summary, *benefit = json_object_get(summary, "benefit"),
                 *candidates = json_object_get(summary, "candidates");
    if (json_array_size(benefit) == 0) return;
    const bb_page_measure *measure = bb_ranking_measure(page);
    bb_put(page,
           "<div class='keep'><h2>What each budget buys</h2>\n<p>Each dot is the plan's first breaks alone, "
           "on the fresh fires. The band is "
           "the 95%% interval.</p>\n<h3>%s <small>saved in an average fire (%s)</small></h3>\n",
           measure->title, measure->unit);
    put_curve(page, benefit);
    bb_put(page, "</div>\n");
    if (json_array_size(candidates) > 0)
        put_candidates(page, candidates);
    else
        put_lines(page, json_object_get(summary, "breaks"));
}
