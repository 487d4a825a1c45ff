#include "src/forest/species.h"
#include "src/workflow/scene/fire_settings.h"
#include "viewer/panel/parts.h"

enum { CARD_WIDTH = 230, KEYS_WIDTH = 250 };

static bb_box card_at(double y) {
    return (bb_box){VIEW_MARGIN, y, CARD_WIDTH, 0};
}

__attribute__((format(printf, 3, 4))) static void add_row(GPtrArray *cells, const char *name,
                                                          const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(cells, g_strdup(name));
    g_ptr_array_add(cells, g_strdup_vprintf(format, values));
    va_end(values);
}

static double paint_rows(const view_sheet *sheet, double y, const char *title, GPtrArray *cells) {
    g_ptr_array_add(cells, NULL);
    return view_table_card(sheet->cr, card_at(y), 76, title, (const char *const *)cells->pdata);
}

// Each replay has a wind of its own, and the rose shows only one.
static void add_wind_row(GPtrArray *cells, const view_session *session, const view_pane *pane) {
    const bb_weather_period period = view_weather_at(session, pane, session->clock.shown_s);
    const double from_deg = period.weather.wind_from_grid_deg - session->world->weather.true_north_deg;
    if (period.paused) return;
    add_row(cells, "Wind", "%.0f km/h from %.0f°", period.weather.wind_10m_m_s * BB_KM_H_PER_M_S,
            fmod(round(from_deg) + 720, 360));
}

double view_paint_plan_card(const view_sheet *sheet, int pane_index, double y) {
    const view_session *session = sheet->session;
    const view_pane *pane = &session->panes[pane_index];
    const bb_fire_history *history = view_history_of(pane);
    const bb_plan_shape *shape = bb_draft_shape(pane->draft);
    const double burned_ha = history ? bb_history_burned_ha(history, session->clock.shown_s) : 0;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    if (history)
        add_row(cells, "Burned", "%.*f ha", burned_ha < 10 ? 2 : burned_ha < 100 ? 1 : 0, burned_ha);
    else {
        add_row(cells, "Burned",
                pane->failed ? "it cannot burn"
                : pane->busy ? "starting…"
                             : "nothing is lit");
    }
    if (history && history->floors) {
        add_row(
            cells, "Buildings", "%zu have caught",
            bb_history_buildings_caught(history, &session->world->buildings.town, session->clock.shown_s));
    }
    if (history && session->clock.shown_s > history->end_s)
        add_row(cells, "Ended", "at %s", bb_format_duration(history->end_s).text);
    add_row(cells, "Model", "%s%s",
            view_model_of(session, pane) == BB_MODEL_CELLS ? "cells: heuristic"
                                                           : bb_fire_model_name(view_model_of(session, pane)),
            pane->fire ? "" : ", replayed");
    if (view_is_replay(session) && session->pane_count > 1) add_wind_row(cells, session, pane);
    if (shape->features) add_row(cells, "Treated", "%.1f ha", shape->treated_ha);
    if (session->world->states->len > 1) add_row(cells, "Forest", "year %d", session->world->plots.year);
    if (shape->marks->len) add_row(cells, "Marks", "%zu cut, %zu kept", shape->trees_cut, shape->trees_kept);
    const bool points_out = sheet->is_window && session->pane_count > 1 && pane_index == session->pane;
    g_autofree char *title = g_strconcat(points_out ? "▸ " : "", pane->plan,
                                         pane->draft != pane->saved ? ", not saved" : "", NULL);
    return paint_rows(sheet, y, title, cells);
}

double view_paint_legend(const view_sheet *sheet, int pane, double y) {
    cairo_t *cr = sheet->cr;
    const view_drape *drape = &sheet->session->panes[pane].scene.drape;
    if (drape->kind == VIEW_NO_DRAPE) return y;
    const bb_font bold = VIEW_FONT(.colour = VIEW_INK, .bold = true), plain = VIEW_FONT(.colour = VIEW_INK);
    bb_box box = card_at(y);
    box.width = fmax(box.width, bb_text_width(cr, bold, drape->title) + 2 * VIEW_MARGIN);
    box.height = (1 + (drape->lacks ? 3 : drape->classes.count)) * VIEW_LINE + 14;
    view_card(cr, box);
    const double x = box.x + VIEW_MARGIN;
    bb_draw_text(cr, bold, x, y + 20, drape->title);
    if (drape->lacks)
        bb_draw_paragraph(cr, plain, (bb_box){x, y + 26, box.width - 2 * VIEW_MARGIN, 3 * VIEW_LINE},
                          drape->lacks);
    for (int i = 0; i < drape->classes.count; i++) {
        const bb_class *class = &drape->classes.items[i];
        const double baseline = y + 20 + (i + 1) * VIEW_LINE;
        cairo_rectangle(cr, x, baseline - 11, 18, 13);
        bb_stroke(cr, VIEW_INK, 0.5, 1);
        bb_set_colour(cr, class->colour, class->colour != BB_COLOUR_CLEAR);
        cairo_fill(cr);
        bb_draw_text(cr, plain, x + 26, baseline, class->label);
    }
    return y + box.height + VIEW_MARGIN;
}

static void add_fire_row(GPtrArray *cells, const bb_fire_history *history, int64_t id, double time_s) {
    if (!history || !history->knows_trees) return;
    const bb_tree_history *record = bb_history_of_tree(history, id);
    int lit = 0;
    for (int i = 0; record && i < record->module_count; i++)
        lit += history->modules[record->first_module + i].lit_s <= time_s;
    if (lit) add_row(cells, "Fire", "lit %d of %d modules", lit, record->module_count);
}

static const char *guessed(const bb_tree *tree, unsigned size) {
    return tree->estimated & size ? ", estimated" : "";
}

double view_paint_tree_record(const view_sheet *sheet, double y) {
    static const char *const marks[] = {[BB_UNMARKED] = "stands",
                                        [BB_MARKED_TO_KEEP] = "marked to keep",
                                        [BB_MARKED_TO_CUT] = "marked to cut",
                                        [BB_FELLED] = "cut"};
    const view_session *session = sheet->session;
    const bb_drafted_tree *chosen = &sheet->tools->tree;
    const bb_tree *tree = &chosen->tree;
    const bb_species *species = bb_species_by_id(tree->species_id);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    add_row(cells, "Species", "%s", species ? species->name : "unknown");
    add_row(cells, "Height", "%.1f m%s", tree->height_m, guessed(tree, BB_ESTIMATED_HEIGHT));
    add_row(cells, "DBH", "%.1f cm%s", tree->dbh_cm, guessed(tree, BB_ESTIMATED_DBH));
    add_row(cells, "Crown", "%.1f m wide%s", 2 * tree->crown_radius_m, guessed(tree, BB_ESTIMATED_RADIUS));
    add_row(cells, "Its base", "%.1f m%s", tree->crown_base_m, guessed(tree, BB_ESTIMATED_BASE));
    add_row(cells, "Fine fuel", "%.1f kg", tree->fine_fuel_kg);
    add_row(cells, "In", "stand %d, plot %d", tree->stand_id, tree->plot_id);
    static const char *const origins[] = {"made to fit its stand", "measured", "copied from a sample",
                                          "found in a height model", "seeded"};
    add_row(cells, "Source", "%s%s%s", origins[tree->origin],
            tree->origin != BB_TREE_SEEDED && session->world->plots.year > 0 ? ", and grown" : "",
            tree->is_dead ? "; dead" : "");
    add_row(cells, "Plan", "%s",
            chosen->removed && chosen->mark != BB_FELLED ? "removed by a treatment" : marks[chosen->mark]);
    add_fire_row(cells, view_history_of(&session->panes[session->pane]), tree->id, session->clock.shown_s);
    g_autofree char *title = g_strdup_printf("Tree %" G_GINT64_FORMAT, tree->id);
    return paint_rows(sheet, y, title, cells);
}

void view_paint_keys(const view_sheet *sheet, double y) {
    static const char *const cameras[VIEW_CAMERA_KINDS] = {"camera: orbit", "camera: fly", "camera: walk"};
    const view_session *session = sheet->session;
    // clang-format off
    const char *const cells[] = {
        "Right drag", "turn",
        "Wheel", "nearer, farther",
        "W A S D", "move; Q E down, up",
        "C", cameras[session->camera.kind],
        "Space", "play, pause",
        "+ −", "faster, slower",
        "← → Home", "back, on, to the start",
        "PgUp PgDn", "earlier, later year",
        "M", "next map",
        "V", session->shows_smoke ? "smoke: shown" : "smoke: hidden",
        "K X U", "mark: keep, cut, none",
        "F", "fell the tree",
        "P", "hide all of this",
        "Ctrl+Z", "undo",
        "Ctrl+S", "save the plan",
        session->pane_count > 1 ? "Tab" : NULL, "edit the other plan",
        NULL};
    // clang-format on
    const bool shown = sheet->tools->shows_keys;
    view_table_card(sheet->cr, (bb_box){sheet->width - KEYS_WIDTH - VIEW_MARGIN, y, KEYS_WIDTH, 0}, 82,
                    shown ? "H hides the keys" : "H shows the keys", shown ? cells : (const char *[]){NULL});
}
