// report.html: one file, without scripts, that opens with the verdict and ends with what it rests on.
#include "src/workflow/compare_sheet/html.h"

#include <string.h>

#include "gis/crs.h"
#include "gis/template.h"
#include "gis/write.h"

static const char report_html[] = {
#include "data/styles/report.html.text"
};

static void put_list(bb_page *page, const char *heading, const char *key) {
    const json_t *sentences = json_object_get(page->sheet->summary, key);
    if (json_array_size(sentences) == 0) return;
    if (heading) bb_put(page, "<h3>%s</h3>\n", heading);
    bb_put(page, "<ul>\n");
    for (size_t i = 0; i < json_array_size(sentences); i++)
        bb_put(page, "<li>%s</li>\n", json_string_value(json_array_get(sentences, i)));
    bb_put(page, "</ul>\n");
}

// More would push the table of plans off the first page, so they follow it.
static bool has_few_notes(const bb_page *page) {
    return json_array_size(json_object_get(page->sheet->summary, "verdict_notes")) <= 6;
}

static void put_verdict(bb_page *page, const char *title) {
    const bb_compare_sheet *sheet = page->sheet;
    const json_t *summary = sheet->summary;
    const double duration_s = bb_number_in(json_object_get(summary, "settings"), "duration_s");
    bb_put(page, "<header><h1>%s</h1>\n<p class='note'>Project %s. %s of %s%s.</p>\n",
           bb_text_in(summary, "verdict"), title,
           bb_count_of(sheet->fires, "simulated fire", "simulated fires").text,
           bb_format_duration(duration_s).text,
           sheet->plan_count > 1 ? ", the same for every plan and for the untreated land" : "");
    if (has_few_notes(page)) put_list(page, NULL, "verdict_notes");
    bb_put(page, "<p class='caution'>");
    if (json_is_true(json_object_get(json_object_get(summary, "canopy_check"), "changes_verdict")))
        bb_put(page, "<b>This verdict depends on a tree canopy that was assumed, not measured.</b> ");
    bb_put(page, "These are simulations, not a forecast. A break that held here may fail in a real fire.");
    const size_t warnings = json_array_size(json_object_get(summary, "warnings"));
    bb_put(page, " Read <a href='#basis'>the assumptions%s%s</a> before deciding.</p></header>\n",
           warnings ? " and " : "",
           warnings ? bb_count_of((double)warnings, "warning", "warnings").text : "");
}

static void put_canopy_check(bb_page *page) {
    const json_t *check = json_object_get(page->sheet->summary, "canopy_check");
    if (!json_is_object(check)) return;
    bb_put(page,
           "<div class='keep'><h2>Does the assumed canopy matter?</h2>\n<p><b>%s</b> The height at which the "
           "crowns begin decides whether a fire climbs into them. %s</p>\n",
           json_is_true(json_object_get(check, "changes_verdict"))
               ? "Yes: measure it before deciding."
               : "Not to this verdict, in the one test made.",
           bb_text_in(check, "sentence"));
    if (*bb_text_in(check, "verdict"))
        bb_put(page, "<p>The verdict would then read: <i>%s</i></p>\n", bb_text_in(check, "verdict"));
    bb_put(page, "</div>\n");
}

static void put_plain_value(bb_page *page, const json_t *value) {
    g_autofree char *json = json_dumps(value, JSON_ENCODE_ANY);
    if (json_is_real(value)) {
        bb_put(page, "%.10g", json_real_value(value));
    } else {
        bb_put(page, "%s",
               json_is_string(value)    ? json_string_value(value)
               : json_is_boolean(value) ? (json_is_true(value) ? "yes" : "no")
                                        : json);
    }
}

static void put_value(bb_page *page, json_t *value) {
    const char *key, *before = "";
    json_t *part;
    size_t i;
    json_object_foreach(value, key, part) {
        g_autofree char *name = g_strdelimit(g_strdup(key), "_", ' ');
        bb_put(page, "%s%s ", before, name);
        put_plain_value(page, part);
        before = ", ";
    }
    json_array_foreach(value, i, part) {
        bb_put(page, "%s", i ? ", " : "");
        put_plain_value(page, part);
    }
    if (!json_is_object(value) && !json_is_array(value)) put_plain_value(page, value);
}

// "wind_km_h" reads "wind (km/h)".
static char *label_of(const char *key) {
    static const char *const units[][2] = {{"_km_h", "km/h"}, {"_m_s", "m/s"}, {"_pct", "%"},
                                           {"_deg", "°"},     {"_m", "m"},     {"_s", "s"}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_has_suffix(key, units[i][0])) {
            return g_strdelimit(
                g_strdup_printf("%.*s (%s)", (int)(strlen(key) - strlen(units[i][0])), key, units[i][1]), "_",
                ' ');
        }
    }
    return g_strdelimit(g_strdup(key), "_", ' ');
}

static void put_settings(bb_page *page) {
    const json_t *defaults = json_object_get(page->sheet->summary, "defaults");
    bb_put(page, "<div class='keep'><h3>Settings <small>* marks a default</small></h3>\n<dl>\n");
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(page->sheet->summary, "settings"), key, value) {
        if (json_is_null(value) || (json_is_array(value) && json_array_size(value) == 0)) continue;
        bool is_default = false;
        for (size_t i = 0; i < json_array_size(defaults); i++)
            is_default |= g_strcmp0(json_string_value(json_array_get(defaults, i)), key) == 0;
        const bool is_negative =
            json_is_boolean(value) && g_str_has_prefix(key, "no_");  // reads better turned round
        g_autofree char *label = label_of(is_negative ? key + strlen("no_") : key);
        bb_put(page, "<div><dt>%s%s</dt><dd>", label, is_default ? " *" : "");
        put_value(page, is_negative ? json_boolean(json_is_false(value)) : value);
        bb_put(page, "</dd></div>\n");
    }
    bb_put(page, "</dl></div>\n");
}

static void put_basis(bb_page *page) {
    const json_t *summary = page->sheet->summary;
    bb_put(page, "<h2 id='basis'>What this rests on</h2>\n");
    put_list(page, "Warnings", "warnings");
    put_list(page, "How the fires were drawn", "draws");
    put_list(page, "Assumptions", "assumptions");
    put_settings(page);
    g_autofree char *crs = bb_crs_name(page->sheet->land->crs_wkt);
    g_autofree char *valid_crs = g_utf8_make_valid(crs, -1);
    bb_put(page,
           "<footer>Made with backburn %s, model “%s”, seed %.0f. Map grid: %s, in cells of %.4g m. The "
           "figures are in plans.csv, "
           "fires.csv and summary.json, and the maps open in QGIS as backburn.qgs.</footer>\n",
           bb_text_in(summary, "version"), bb_text_in(summary, "model"), bb_number_in(summary, "seed"),
           valid_crs, page->sheet->land->grid.cell_m);
}

bb_status bb_write_report_html(const bb_compare_sheet *sheet, const bb_map_survey *survey,
                               const bb_terrain *terrain, const char *folder, bb_error *err) {
    g_autoptr(GString) body = g_string_new(NULL);
    g_autofree int *order = bb_plans_by_rank(sheet);
    g_autofree char *title = bb_comparison_title(sheet);
    bb_page page = {body, sheet, survey, terrain, order, false};
    put_verdict(&page, title);
    bb_put_plan_table(&page);
    if (!has_few_notes(&page)) put_list(&page, "Plan by plan", "verdict_notes");
    bb_put_search(&page);
    bb_put_fading(&page);
    bb_put_maps(&page);
    bb_put_charts(&page);
    bb_put_building_maps(&page);
    bb_put_asset_table(&page);
    bb_put_carbon(&page);
    bb_put_breaks(&page);
    put_canopy_check(&page);
    put_basis(&page);
    if (page.out_of_memory) return bb_out_of_memory(err, "the maps of report.html");
    g_autofree char *html =
        bb_fill_template(report_html, (bb_slot[]){{"title", .text = title}, {"body", .xml = body->str}, {0}});
    return bb_write_text(folder, "report", "html", html, err);
}
