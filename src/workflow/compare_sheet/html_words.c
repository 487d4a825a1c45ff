// The text and numbers of report.html.
#include <string.h>

#include "src/workflow/compare_sheet/html.h"

enum { MAX_DECIMALS = 6 };

void bb_put(bb_page *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *html = g_markup_vprintf_escaped(format, values);
    va_end(values);
    g_string_append(page->html, html);
}

int bb_decimals(double size, int digits) {
    return fabs(size) > 0 ? (int)CLAMP(digits - 1 - floor(log10(fabs(size))), 0, MAX_DECIMALS) : 0;
}

static bb_words spell(double value, int decimals, const char *plus) {
    bb_words words = {"–"};
    if (!isfinite(value)) return words;
    const double step = pow(10, -decimals);
    if (decimals < 0 && fabs(value) >= step) value = step * round(value / step);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%.*f", value == 0 ? 0 : MAX(decimals, bb_decimals(1.9 * value, 1)), fabs(value));
    for (gssize at = (gssize)strcspn(text->str, ".") - 3; at > 0; at -= 3) g_string_insert_c(text, at, ',');
    g_snprintf(words.text, sizeof words.text, "%s%s", value < 0 ? "−" : value > 0 ? plus : "", text->str);
    return words;
}

bb_words bb_amount(double value, int decimals) {
    return spell(value, decimals, "");
}

bb_words bb_signed_amount(double value, int decimals) {
    return spell(value, decimals, "+");
}

bb_words bb_rounded(double value) {
    return bb_amount(value, bb_usual_decimals(fabs(value)));
}

bb_words bb_percent(double part, double whole) {
    const double pct = 100 * part / whole;
    bb_words words = bb_amount(
        pct, bb_decimals(fmin(pct, 100 - pct), pct < 10 && part >= 10 ? 2 : 1));  // 99.8% is not all
    if (isfinite(pct)) g_strlcat(words.text, "%", sizeof words.text);
    return words;
}

bb_words bb_count_of(double count, const char *one, const char *many) {
    bb_words words;
    g_snprintf(words.text, sizeof words.text, "%s %s", bb_amount(count, 0).text, count == 1 ? one : many);
    return words;
}

bb_words bb_some_of(double part, double whole, const char *one, const char *many) {
    bb_words words;
    if (whole == 1) {
        g_snprintf(words.text, sizeof words.text, "%s %s", part > 0 ? "the one" : "no", one);
    } else {
        g_snprintf(words.text, sizeof words.text, "%s of the %s",
                   part == 0      ? "none"
                   : part < whole ? bb_amount(part, 0).text
                   : whole == 2   ? "both"
                                  : "all",
                   bb_count_of(whole, one, many).text);
    }
    return words;
}

double bb_plan_number(const bb_page *page, int plan, const char *key) {
    return bb_number_in(bb_plan_summary(page->sheet, plan), key);
}

double bb_largest(const bb_page *page, const char *key) {
    double largest = NAN;
    for (int plan = 0; plan < page->sheet->plan_count; plan++)
        largest = fmax(largest, fabs(bb_plan_number(page, plan, key)));
    return largest;
}

const bb_page_measure bb_page_measures[BB_PAGE_MEASURES] = {
    {"area", "Area burned", "hectares", "mean_burned_ha", "change_ha", "change_low_ha", "change_high_ha"},
    {"buildings", "Buildings lost", "number", "buildings_lost", "buildings_change", "buildings_change_low",
     "buildings_change_high"},
    {"assets", "Assets reached", "number", "assets_reached", "assets_change", "assets_change_low",
     "assets_change_high"},
    {"loss", "Expected loss", "asset value", "expected_loss", "loss_change", "loss_change_low",
     "loss_change_high"},
    {NULL, "Crown fire", "hectares", "crown_ha", "crown_change_ha", "crown_change_low_ha",
     "crown_change_high_ha"}};

const bb_page_measure *bb_ranking_measure(const bb_page *page) {
    for (int i = 0; i < BB_PAGE_MEASURES; i++)
        if (g_strcmp0(bb_page_measures[i].rank_by, bb_text_in(page->sheet->summary, "rank_by")) == 0)
            return &bb_page_measures[i];
    return &bb_page_measures[BB_BY_AREA];
}

bool bb_has_measure(const bb_page *page, const bb_page_measure *measure) {
    return measure == &bb_page_measures[BB_BY_AREA] || measure == bb_ranking_measure(page) ||
           bb_largest(page, measure->mean) > 0;
}

int bb_usual_decimals(double size) {
    return size >= 10000 && isfinite(size) ? 2 - (int)log10(size) : bb_decimals(size, size < 10 ? 2 : 3);
}

// The same for a mean and its change, so that they add up; but a mean has at most five digits.
int bb_measure_decimals(const bb_page *page, const bb_page_measure *measure) {
    const double mean = bb_largest(page, measure->mean);
    const double change = fmax(bb_largest(page, measure->change),
                               fmax(bb_largest(page, measure->low), bb_largest(page, measure->high)));
    return change > 0 ? MIN(bb_usual_decimals(change), bb_decimals(mean, 5)) : bb_decimals(mean, 3);
}

const char *bb_change_class(double low, double high) {
    return high < 0 ? "better" : low > 0 ? "worse" : "unclear";
}

void bb_put_swatch(bb_page *page, bb_colour colour, const char *label) {
    bb_put(page, "<span><svg><rect width='100%%' height='100%%' fill='#%06x' stroke='#0005'/></svg>%s</span>",
           colour == BB_COLOUR_CLEAR ? BB_COLOUR_LEVEL_GROUND : colour, label);
}

void bb_put_swatches(bb_page *page, const bb_classes *classes) {
    for (int i = 0; i < classes->count; i++)
        bb_put_swatch(page, classes->items[i].colour, classes->items[i].label);
}
