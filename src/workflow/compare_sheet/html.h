// report.html, while its sections are being written.
#ifndef BACKBURN_WORKFLOW_COMPARE_SHEET_HTML_H
#define BACKBURN_WORKFLOW_COMPARE_SHEET_HTML_H

#include "gis/map_svg.h"
#include "src/workflow/compare_sheet/sheet_parts.h"

typedef struct {
    GString *html;
    const bb_compare_sheet *sheet;
    const bb_map_survey *survey;
    const bb_terrain *terrain;
    const int *order;  // bb_plans_by_rank
    bool out_of_memory;
} bb_page;

// The format is HTML, and its arguments are escaped.
__attribute__((format(printf, 2, 3))) void bb_put(bb_page *page, const char *format, ...);

// Numbers for people: "1,240", "−0.35", "+12", or a dash for NAN. Those that are not zero never read as zero.
typedef struct {
    char text[64];
} bb_words;
bb_words bb_amount(double value, int decimals);
bb_words bb_signed_amount(double value, int decimals);
bb_words bb_rounded(double value);
bb_words bb_percent(double part, double whole);
bb_words bb_count_of(double count, const char *one, const char *many);
bb_words bb_some_of(double part, double whole, const char *one, const char *many);  // "3 of the 8 fires"

// The decimals that give a number of that size so many digits.
int bb_decimals(double size, int digits);
int bb_usual_decimals(double size);  // about three digits: -2 rounds to hundreds

// A number in a plan's summary; and the largest size that it has in any, or NAN if it is null in all.
double bb_plan_number(const bb_page *page, int plan, const char *key);
double bb_largest(const bb_page *page, const char *key);

// A thing that plans are judged by: its keys in a plan's summary.
typedef struct {
    const char *rank_by, *title, *unit, *mean, *change, *low, *high;
} bb_page_measure;
enum { BB_BY_AREA, BB_BY_BUILDINGS, BB_BY_ASSETS, BB_BY_LOSS, BB_BY_CROWN, BB_PAGE_MEASURES };
extern const bb_page_measure bb_page_measures[BB_PAGE_MEASURES];

bool bb_has_measure(const bb_page *page, const bb_page_measure *measure);
const bb_page_measure *bb_ranking_measure(const bb_page *page);
int bb_measure_decimals(const bb_page *page, const bb_page_measure *measure);

// The class of a change with that interval: "better", "worse" or "unclear".
const char *bb_change_class(double low, double high);

typedef struct {
    double low, high, step;
} bb_axis;

// From a round number to a round number, with zero on it.
bb_axis bb_axis_over(double low, double high);

// Entries of a legend.
void bb_put_swatch(bb_page *page, bb_colour colour, const char *label);
void bb_put_swatches(bb_page *page, const bb_classes *classes);

// The ground of a map, with the assets on it.
void bb_put_relief(bb_page *page, const bb_view *view);
void bb_put_assets(bb_page *page, const bb_view *view);
void bb_put_asset_swatch(bb_page *page);

// The sections.
void bb_put_plan_table(bb_page *page);
void bb_put_search(bb_page *page);
void bb_put_maps(bb_page *page);
void bb_put_building_maps(bb_page *page);
void bb_put_charts(bb_page *page);
void bb_put_asset_table(bb_page *page);
void bb_put_fading(bb_page *page);
void bb_put_carbon(bb_page *page);
void bb_put_breaks(bb_page *page);

#endif
