#include "viewer/play/tools.h"

#include "backburn/internal/prescription.h"
#include "viewer/play/edits.h"
#include "viewer/scene/relief.h"

enum { LONGEST_NAME = 64 };
static const double click_px = 4;  // a press that moves less is a click
static const double wind_km_h_per_px = 0.25, most_wind_km_h = 120;
static const double widths_m[] = {2, 3, 5, 8, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300};

view_tools view_tools_new(int width_px, int height_px) {
    return (view_tools){.width_px = width_px,
                        .height_px = height_px,
                        .line = g_array_new(FALSE, FALSE, sizeof(bb_map_point)),
                        .width_m = 30};
}

static void drop_name(view_tools *tools) {
    if (tools->name) g_string_free(tools->name, TRUE);
    tools->name = NULL;
    tools->name_is_taken = false;
}

void view_tools_free(view_tools *tools) {
    g_clear_pointer(&tools->line, g_array_unref);
    g_clear_pointer(&tools->tree_draft, bb_draft_unref);
    drop_name(tools);
}

view_lens view_pane_lens(const view_session *session, const view_tools *tools) {
    return view_lens_of(&session->camera, &session->world->land,
                        (float)tools->width_px / (float)session->pane_count, (float)tools->height_px);
}

static vec3s ray_of(const view_lens *lens, const view_pointer *pointer) {
    return view_lens_ray(lens, pointer->pixel.x - pointer->pane * lens->width_px, pointer->pixel.y);
}

static void follow_tree(const view_session *session, view_tools *tools) {
    bb_draft *draft = session->panes[session->pane].draft;
    if (!tools->has_tree || tools->tree_draft == draft) return;
    bb_draft_unref(tools->tree_draft);
    tools->tree_draft = bb_draft_ref(draft);
    const bb_tree tree = tools->tree.tree;
    const bb_extent around =
        bb_extent_grown((bb_extent){tree.east_m, tree.north_m, tree.east_m, tree.north_m}, 1);
    g_autoptr(GArray) near = NULL;
    tools->has_tree = bb_draft_trees(draft, around, &near, NULL) == BB_OK;
    for (guint i = 0; tools->has_tree && i < near->len; i++)
        if (g_array_index(near, bb_drafted_tree, i).tree.id == tree.id)
            tools->tree = g_array_index(near, bb_drafted_tree, i);
}

void view_point_at(view_session *session, view_tools *tools, bb_pixel pixel) {
    const view_lens lens = view_pane_lens(session, tools);
    const int under = CLAMP((int)(pixel.x / lens.width_px), 0, session->pane_count - 1);
    view_pointer *pointer = &tools->pointer;
    *pointer = (view_pointer){.pixel = pixel, .pane = tools->is_pressed ? tools->pressed.pane : under};
    const vec3s ray = ray_of(&lens, pointer);
    const float away_m = view_ray_to_ground_m(&session->world->land, lens.eye_m, ray);
    pointer->on_ground = isfinite(away_m);
    if (pointer->on_ground)
        pointer->at = view_to_map(session->world->land.grid, view_along(lens.eye_m, ray, away_m));
    follow_tree(session, tools);
}

void view_choose_tool(view_tools *tools, view_tool tool) {
    tools->tool = tool;
    tools->is_pressed = false;
    g_array_set_size(tools->line, 0);
}

void view_change_width(view_tools *tools, int steps) {
    int at = 0;
    while (widths_m[at] < tools->width_m) at++;
    tools->width_m = widths_m[CLAMP(at + steps, 0, (int)G_N_ELEMENTS(widths_m) - 1)];
}

void view_press(view_session *session, view_tools *tools) {
    tools->pressed = tools->pointer;
    tools->is_pressed = true;
    session->pane = tools->pointer.pane;
}

static double dragged_px(const view_tools *tools) {
    return hypot(tools->pointer.pixel.x - tools->pressed.pixel.x,
                 tools->pointer.pixel.y - tools->pressed.pixel.y);
}

bool view_dragged_wind(const view_session *session, const view_tools *tools, double *wind_km_h,
                       double *from_deg) {
    const view_pointer *from = &tools->pressed, *to = &tools->pointer;
    if (tools->tool != VIEW_WIND || !tools->is_pressed || !from->on_ground || !to->on_ground ||
        dragged_px(tools) < click_px)
        return false;
    const double grid_deg =
        atan2(from->at.east_m - to->at.east_m, from->at.north_m - to->at.north_m) * 180 / G_PI;
    *from_deg = fmod(round(grid_deg - session->world->weather.true_north_deg) + 720, 360);
    *wind_km_h = round(fmin(wind_km_h_per_px * dragged_px(tools), most_wind_km_h));
    return true;
}

static void choose_tree(view_session *session, view_tools *tools) {
    const view_lens lens = view_pane_lens(session, tools);
    const vec3s ray = ray_of(&lens, &tools->pointer);
    const bb_drafted_tree *tree =
        view_woods_pick(session->panes[session->pane].scene.woods, &lens, ray,
                        view_ray_to_ground_m(&session->world->land, lens.eye_m, ray) + 1);
    tools->has_tree = tree != NULL;
    g_clear_pointer(&tools->tree_draft, bb_draft_unref);
    if (!tree) return;
    tools->tree = *tree;
    view_say(session, "Chose tree %" G_GINT64_FORMAT ". K marks it to keep, X to cut, and F fells it.",
             tree->tree.id);
}

void view_release(view_session *session, view_tools *tools) {
    if (!tools->is_pressed) return;
    const view_pointer *from = &tools->pressed, *to = &tools->pointer;
    const bool is_click = dragged_px(tools) < click_px;
    double wind_km_h, from_deg;
    if (tools->tool == VIEW_LOOK) {
        if (is_click) choose_tree(session, tools);
    } else if (!from->on_ground || !to->on_ground) {
        view_say(session, "That is off the map.");
    } else if (tools->tool == VIEW_IGNITE) {
        view_ignite(session, to->at);
    } else if (tools->tool == VIEW_BREAK) {
        if (!is_click) g_array_append_val(tools->line, from->at);
        g_array_append_val(tools->line, to->at);
    } else if (tools->tool == VIEW_RETARDANT) {
        view_drop_retardant(session, is_click ? to->at : from->at, to->at, tools->width_m);
    } else if (tools->tool == VIEW_HOSE) {
        view_lay_hose(session, is_click ? to->at : from->at, to->at);
    } else if (view_dragged_wind(session, tools, &wind_km_h, &from_deg)) {
        view_turn_wind(session, wind_km_h / BB_KM_H_PER_M_S, from_deg);
    } else {
        view_say(session, "Drag an arrow the way that the wind is to blow.");
    }
    tools->is_pressed = false;
}

void view_mark_chosen_tree(view_session *session, view_tools *tools, bb_tree_mark mark) {
    follow_tree(session, tools);
    if (!tools->has_tree)
        view_say(session, "Click a tree first, with the tool Look.");
    else if (tools->tree.mark != mark)
        view_mark_tree(session, &tools->tree.tree, mark);
}

void view_ask_name(view_session *session, view_tools *tools) {
    const char *plan = session->panes[session->pane].plan;
    if (tools->line->len > 1) view_enter(session, tools);
    drop_name(tools);
    tools->name = g_string_new(strcmp(plan, BB_BASELINE) == 0 ? "" : plan);
}

void view_type(view_tools *tools, const char *text) {
    if (!tools->name || tools->name->len + strlen(text) > LONGEST_NAME) return;
    g_string_append(tools->name, text);
    tools->name_is_taken = false;
}

void view_enter(view_session *session, view_tools *tools) {
    if (tools->name && !tools->name_is_taken && bb_world_has_plan(session->world, tools->name->str)) {
        tools->name_is_taken = true;
        view_say(session, "There is a plan '%s' already. Enter again replaces it.", tools->name->str);
    } else if (tools->name) {
        if (view_save_plan(session, tools->name->str, tools->name_is_taken)) drop_name(tools);
    } else if (tools->line->len > 0) {
        view_draw_break(session, tools->line, tools->width_m);
        g_array_set_size(tools->line, 0);
    }
}

void view_backspace(view_tools *tools) {
    GString *name = tools->name;
    if (name && name->len > 0) g_string_truncate(name, g_utf8_prev_char(name->str + name->len) - name->str);
    if (!name && tools->line->len > 0) g_array_set_size(tools->line, tools->line->len - 1);
    tools->name_is_taken = false;
}

void view_escape(view_tools *tools) {
    if (tools->name)
        drop_name(tools);
    else if (tools->line->len > 0 || tools->tool != VIEW_LOOK)
        view_choose_tool(tools, tools->line->len > 0 ? tools->tool : VIEW_LOOK);
    else
        tools->has_tree = false;
}
