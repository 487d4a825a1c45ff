#include "gis/canvas.h"
#include "viewer/scene/foliage_art.h"

enum { TILE_PX = 256 };

typedef enum { NEEDLE_ROWS, NEEDLE_TUFTS, BLADES } leaf_kind;

// In sides of the tile. Chosen to look right.
typedef struct {
    leaf_kind kind;
    int shoots, leaves_per_shoot;
    float shoot_rad, leaf_length, leaf_width;
    bool from_foot;  // all its shoots start at the root
} twig;

static const twig twigs[] = {{NEEDLE_ROWS, 26, 60, 0.85f, 0.04f, 0.009f, false},
                             {NEEDLE_TUFTS, 12, 85, 0.7f, 0.115f, 0.0065f, false},
                             {BLADES, 12, 8, 0.9f, 0.095f, 0.058f, false},
                             {BLADES, 16, 15, 0.9f, 0.06f, 0.03f, false},
                             {BLADES, 16, 16, 0.6f, 0.05f, 0.026f, false},
                             [VIEW_TWIG_BUSH] = {BLADES, 30, 30, 0.62f, 0.04f, 0.022f, true}};

static void line(cairo_t *cr, vec3s from, vec3s to, double width) {
    cairo_move_to(cr, from.x, from.y);
    cairo_line_to(cr, to.x, to.y);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

static vec3s heading(float rad) {
    return view_vec(sinf(rad), cosf(rad), 0);
}

static void paint_leaf(cairo_t *cr, const twig *shape, vec3s at, float rad) {
    if (shape->kind != BLADES) {
        line(cr, at, view_along(at, heading(rad), shape->leaf_length), shape->leaf_width);
        return;
    }
    const double length = shape->leaf_length, bulge = 0.7 * shape->leaf_width;
    cairo_save(cr);
    cairo_translate(cr, at.x, at.y);
    cairo_rotate(cr, -rad);
    cairo_move_to(cr, 0, 0);
    cairo_curve_to(cr, bulge, 0.15 * length, bulge, 0.6 * length, 0, length);
    cairo_curve_to(cr, -bulge, 0.6 * length, -bulge, 0.15 * length, 0, 0);
    cairo_fill(cr);
    cairo_restore(cr);
}

static void paint_shoot(cairo_t *cr, const twig *shape, int index, bool leaves) {
    const uint64_t address = bb_address(shape - twigs, index);
    const float place = (float)index / (float)shape->shoots, room = 0.48f - shape->leaf_length;
    const bool leader = index == 0 && !shape->from_foot;
    float rad = (index % 2 ? 1 : -1) * shape->shoot_rad * (1 + 0.2f * bb_either_way(address, 0));
    float length =
        room / sinf(shape->shoot_rad) * sinf(0.6f + 2.35f * place) * (0.8f + 0.2f * bb_uniform(address, 1));
    if (shape->from_foot || leader) {
        rad = leader ? 0 : shape->shoot_rad * bb_either_way(address, 0);
        length = leader ? 2 * room + 0.1f : 0.5f + 0.42f * bb_uniform(address, 1) * cosf(2 * rad);
    }
    const vec3s from = view_vec(0.5f, shape->from_foot ? 0 : 0.78f * place, 0);
    const vec3s to = view_along(from, heading(rad), length);
    if (!leaves) line(cr, from, to, leader ? 0.016 : 0.007);
    for (int i = 0; leaves && i < shape->leaves_per_shoot * (1 + leader); i++) {
        const uint64_t leaf = bb_address(address, i + 2);
        const float drawn = bb_uniform(leaf, 0);
        const float along = shape->kind == NEEDLE_TUFTS ? 1 - 0.45f * drawn * drawn : 0.15f + 0.85f * drawn;
        const float spread_rad =
            shape->kind == NEEDLE_ROWS ? (i % 2 ? 0.9f : -0.9f) : 1.5f * bb_either_way(leaf, 1);
        cairo_set_source_rgb(cr, 0.4 + 0.25 * along + 0.35 * bb_uniform(leaf, 2), 0, 1);
        paint_leaf(cr, shape, glms_vec3_lerp(from, to, along), rad + spread_rad);
    }
}

static void paint_grass(cairo_t *cr) {
    for (int i = 0; i < 90; i++) {
        const uint64_t blade = bb_address(VIEW_TWIG_GRASS, i);
        const double foot = 0.5 + 0.3 * bb_either_way(blade, 0), height = 0.35 + 0.62 * bb_uniform(blade, 1);
        const double tip = foot + 0.18 * bb_either_way(blade, 2);
        cairo_set_source_rgb(cr, 0.55 + 0.45 * bb_uniform(blade, 3), 0, 1);
        cairo_move_to(cr, foot - 0.006, 0);
        cairo_curve_to(cr, foot - 0.006, 0.5 * height, foot - 0.004, 0.7 * height, tip, height);
        cairo_curve_to(cr, foot + 0.006, 0.7 * height, foot + 0.006, 0.5 * height, foot + 0.006, 0);
        cairo_fill(cr);
    }
}

void view_paint_twig(cairo_t *cr, int tile, bool leaves) {
    cairo_save(cr);
    cairo_rectangle(cr, 0.01, 0, 0.98, 0.99);
    cairo_clip(cr);
    cairo_set_operator(cr, leaves ? CAIRO_OPERATOR_OVER : CAIRO_OPERATOR_ADD);
    cairo_set_source_rgb(cr, 0, 1, 0);
    if (tile == VIEW_TWIG_GRASS && leaves) paint_grass(cr);
    for (int i = 0; i < twigs[tile].shoots; i++) paint_shoot(cr, &twigs[tile], i, leaves);
    cairo_restore(cr);
}

void view_map_twigs(view_map *map) {
    g_autoptr(cairo_t) cr = view_map_paint(map, VIEW_CAIRO_PIXELS, VIEW_TWIG_TILES * TILE_PX, TILE_PX);
    cairo_scale(cr, TILE_PX, TILE_PX);
    for (int tile = 0; tile < (int)G_N_ELEMENTS(twigs); tile++) {
        view_paint_twig(cr, tile, true);
        view_paint_twig(cr, tile, false);
        cairo_translate(cr, 1, 0);
    }
}
