// The sections of report.html on the plans' fading, and on timber and carbon.
#include "src/workflow/compare_sheet/html.h"

enum { WIDTH = 480, HEIGHT = 250, LEFT = 62, RIGHT = 14, TOP = 12, BOTTOM = 44, MOST_CHARTS = 6 };

// All the charts have one scale. The benefit is the change with its sign turned.
typedef struct {
    double first_year, last_year, low, high, step;
} scale;

static scale scale_of(const json_t *rows) {
    scale over = {bb_number_in(json_array_get(rows, 0), "year"),
                  bb_number_in(json_array_get(rows, json_array_size(rows) - 1), "year"), 0, 0, 0};
    for (size_t n = 0; n < json_array_size(rows); n++) {
        const json_t *row = json_array_get(rows, n);
        over.low = fmin(over.low, -fmax(bb_number_in(row, "change_high"), bb_number_in(row, "change")));
        over.high = fmax(over.high, -fmin(bb_number_in(row, "change_low"), bb_number_in(row, "change")));
    }
    const bb_axis benefit = bb_axis_over(over.low, over.high);
    return (scale){over.first_year, over.last_year, benefit.low, benefit.high, benefit.step};
}

static double x_of(scale over, double year) {
    return LEFT + (WIDTH - LEFT - RIGHT) * (year - over.first_year) / (over.last_year - over.first_year);
}

static double y_of(scale over, double benefit) {
    return TOP + (HEIGHT - TOP - BOTTOM) * (over.high - benefit) / (over.high - over.low);
}

static void put_axes(bb_page *page, scale over) {
    for (long tick = lround(over.low / over.step); tick <= lround(over.high / over.step); tick++) {
        const double y = y_of(over, (double)tick * over.step);
        bb_put(page,
               "<line class='rule%s' x1='%d' x2='%d' y1='%.1f' y2='%.1f'/><text x='%d' y='%.1f' "
               "text-anchor='end'>%s</text>",
               tick ? "" : " zero", LEFT, WIDTH - RIGHT, y, y, LEFT - 10, y + 5,
               bb_amount((double)tick * over.step, bb_decimals(over.step, 1)).text);
    }
    const int step = (int)fmax(bb_round_down((over.last_year - over.first_year) / 3), 1);
    for (int year = (int)over.first_year; year <= over.last_year; year += step)
        bb_put(page, "<text x='%.1f' y='%d' text-anchor='middle'>%d</text>", x_of(over, year),
               HEIGHT - BOTTOM + 20, year);
    bb_put(page, "<text x='%d' y='%d' text-anchor='middle'>year</text>", (WIDTH + LEFT - RIGHT) / 2,
           HEIGHT - 4);
}

static void put_curve(bb_page *page, const json_t *rows, int plan, scale over) {
    const size_t stride = (size_t)page->sheet->plan_count - 1;
    const double upkeep = bb_plan_number(page, plan, "upkeep_year");
    bb_put(page,
           "<figure><figcaption>%s<small>%s: what it saves</small></figcaption><svg viewBox='0 0 %d %d' "
           "width='100%%' "
           "font-size='15' fill='#5b626c' role='img' aria-label='Benefit by year: %s'>",
           bb_plan_name(page->sheet, plan), bb_ranking_measure(page)->title, WIDTH, HEIGHT,
           bb_plan_name(page->sheet, plan));
    put_axes(page, over);
    if (!isnan(upkeep)) {
        const double y = y_of(
            over, -bb_number_in(json_array_get(rows, plan - 1), "change") *
                      bb_number_in(json_object_get(page->sheet->summary, "settings"), "upkeep_below_pct") /
                      100);
        bb_put(page,
               "<path d='M%d %.1fH%d' stroke='#b06a00' stroke-dasharray='5 4'/><text x='%d' y='%.1f' "
               "text-anchor='end' fill='#b06a00'>needs upkeep below this</text>",
               LEFT, y, WIDTH - RIGHT, WIDTH - RIGHT, y - 6);
    }
    bb_put(page, "<polyline fill='none' stroke='#9aa0a8' stroke-width='1.5' points='");
    for (size_t n = plan - 1; n < json_array_size(rows); n += stride)
        bb_put(page, "%.1f,%.1f ", x_of(over, bb_number_in(json_array_get(rows, n), "year")),
               y_of(over, -bb_number_in(json_array_get(rows, n), "change")));
    bb_put(page, "'/>");
    for (size_t n = plan - 1; n < json_array_size(rows); n += stride) {
        const json_t *row = json_array_get(rows, n);
        const double x = x_of(over, bb_number_in(row, "year")), low = bb_number_in(row, "change_low"),
                     high = bb_number_in(row, "change_high");
        bb_put(page, "<g class='%s'>", bb_change_class(low, high));
        if (low < high)
            bb_put(page, "<path class='span' d='M%.1f %.1fV%.1f'/>", x, y_of(over, -low), y_of(over, -high));
        bb_put(page, "<circle cx='%.1f' cy='%.1f' r='5' fill='currentColor' stroke='#fff'/></g>", x,
               y_of(over, -bb_number_in(row, "change")));
    }
    bb_put(page, "</svg></figure>\n");
}

void bb_put_fading(bb_page *page) {
    const json_t *rows = json_object_get(page->sheet->summary, "fading"),
                 *sentences = json_object_get(page->sheet->summary, "upkeep");
    if (json_array_size(rows) == 0) return;
    bb_put(page,
           "<div class='keep'><h2>How long the plans last</h2>\n<p>The same fires were burned in each year "
           "of the forest, with no upkeep. A dot is what the plan "
           "saves in one fire (%s), and its line the 95%% interval. How fast ground regrows is an "
           "assumption, in the project's table <i>regrowth</i>.</p>\n<ul>",
           bb_ranking_measure(page)->unit);
    for (int n = 1; n < page->sheet->plan_count; n++)
        bb_put(page, "<li>%s</li>", json_string_value(json_array_get(sentences, page->order[n] - 1)));
    bb_put(page, "</ul>\n<div class='maps' style='--across:2'>");
    for (int n = 1; n < MIN(page->sheet->plan_count, MOST_CHARTS + 1); n++)
        put_curve(page, rows, page->order[n], scale_of(rows));
    bb_put(page, "</div></div>\n");
}

void bb_put_carbon(bb_page *page) {
    const double most_t = fmax(bb_largest(page, "carbon_cut_t"), bb_largest(page, "carbon_fire_t"));
    if (!(most_t > 0)) return;
    bb_put(page, "<div class='keep'><h2>Timber and carbon</h2>\n<p>A plan cuts once, and for certain; what a "
                 "fire kills is lost only if it comes. All figures are "
                 "estimates, of the trees above the ground. Carbon in cut or killed wood is not all released "
                 "at once.</p>\n"
                 "<div class='wide'><table><thead><tr><th class='text'>Plan</th><th>Timber "
                 "cut<small>m³</small></th><th>Carbon cut<small>tonnes</small></th>"
                 "<th>Carbon in trees that one fire kills<small>tonnes</small></th><th>Change<small>95%% "
                 "interval</small></th></tr></thead><tbody>\n");
    const int decimals = bb_usual_decimals(most_t);
    for (const int *plan = page->order; plan < page->order + page->sheet->plan_count; plan++) {
        const double low = bb_plan_number(page, *plan, "carbon_fire_change_low_t"),
                     high = bb_plan_number(page, *plan, "carbon_fire_change_high_t");
        bb_put(page, "<tr><th scope='row' class='name'>%s</th><td>%s</td><td>%s</td><td>%s</td><td>",
               bb_plan_name(page->sheet, *plan),
               bb_amount(bb_plan_number(page, *plan, "timber_removed_m3"), decimals).text,
               bb_amount(bb_plan_number(page, *plan, "carbon_cut_t"), decimals).text,
               bb_amount(bb_plan_number(page, *plan, "carbon_fire_t"), decimals).text);
        if (*plan)
            bb_put(page, "<b class='%s'>%s</b>", bb_change_class(low, high),
                   bb_signed_amount(bb_plan_number(page, *plan, "carbon_fire_change_t"), decimals).text);
        if (low < high)
            bb_put(page, "<small>%s to %s</small>", bb_signed_amount(low, decimals).text,
                   bb_signed_amount(high, decimals).text);
        bb_put(page, "</td></tr>\n");
    }
    bb_put(page, "</tbody></table></div></div>\n");
}
