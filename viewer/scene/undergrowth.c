#include "viewer/scene/undergrowth.h"

#include "backburn/internal/numbers.h"
#include "gpu/physics/fuel_model.h"
#include "viewer/scene/cover.h"
#include "viewer/scene/foliage_art.h"
#include "viewer/scene/relief.h"
#include "viewer/scene/tree_fate.h"
#include "viewer/scene/tree_look.h"

static const float spacing_m = 0.5f;

// The chance of each at a place, and its height.
typedef struct {
    bool known;
    float grass, bush, stick, log;
    float grass_m, bush_m;
} ground_mix;

typedef struct {
    const view_moment *now;
    view_shapes *shapes;
    uint64_t address;
    vec3s at_m;
    float burning_s;
} place;

static ground_mix mix_of(const bb_landscape *land, int fuel) {
    const bb_fuel_model *model = bb_landscape_fuel_model(land, fuel);
    if (!model || !(bb_fuel_load_ton_acre(model) > 0)) return (ground_mix){.known = true};
    const view_fuel_group group = view_fuel_group_of(land, fuel);
    const float depth_m = (float)BB_M_PER_FT * model->depth_ft;
    const float herbs = model->load_herb_ton_acre + (group == VIEW_GRASS ? model->load_1h_ton_acre : 0);
    const float shrubs = model->load_woody_ton_acre + (group == VIEW_SHRUB ? model->load_1h_ton_acre : 0);
    const float dead_share = group == VIEW_SHRUB ? 0.2f : 1;  // most of it is still on the shrubs
    return (ground_mix){true,
                        .grass = 0.03f + 0.9f * (1 - expf(-2 * herbs)),
                        .bush = 0.16f * (1 - expf(-0.4f * shrubs)),
                        .stick = 0.015f * dead_share * model->load_10h_ton_acre,
                        .log = 0.002f * dead_share * model->load_100h_ton_acre,
                        .grass_m = glm_clamp(1.2f * depth_m, 0.25f, 1.6f),
                        .bush_m = glm_clamp(1.7f * depth_m, 0.6f, 3)};
}

// Two pictures across each other.
static void add_plant(const place *here, int tile, bb_colour colour, float height_m, float width_m) {
    const float size = 0.6f + 0.7f * bb_uniform(here->address, 5),
                heading_deg = 360 * bb_uniform(here->address, 6);
    const float bare_frac = here->burning_s / VIEW_FOLIAGE_BURN_S;
    if (tile == VIEW_TWIG_GRASS && bare_frac >= 1) return;
    for (int i = 0; i < 2; i++) {
        const vec3s across = view_bearing(heading_deg + 90 * i);
        const view_spray spray = {
            .root_m = view_along(here->at_m, GLMS_ZUP, -0.05f),
            .along_m = glms_vec3_scale(view_along(GLMS_ZUP, view_beside(across), 0.3f), size * height_m),
            .half_across_m = glms_vec3_scale(across, size * width_m / 2),
            .facing = GLMS_ZUP,
            .sway = {here->at_m, size * height_m},
            .foliage = view_bytes_of(colour, tile),
            .open = view_byte(0.7f + 0.3f * bb_uniform(here->address, 7)),
            .scorched = view_byte(here->burning_s + 1),
            .bare = view_byte(bare_frac),
            .flaming = view_byte(view_flaming_frac(here->burning_s))};
        VIEW_ADD(here->shapes, VIEW_SPRAYS, &spray);
    }
}

static void add_tube(const place *here, view_list list, const vec3s ends_m[2], const float radii_m[2],
                     bb_colour colour) {
    view_tube tube = {.side = view_beside(glms_vec3_normalize(glms_vec3_sub(ends_m[1], ends_m[0]))),
                      .bark = view_bytes_of(colour, 200)};
    for (int end = 0; end < 2; end++) {
        tube.ends[end].at_m = ends_m[end];
        tube.ends[end].radius_m = radii_m[end];
        for (int node = 0; node < 4; node++) tube.ends[end].burning_s[node] = here->burning_s;
    }
    VIEW_ADD(here->shapes, list, &tube);
}

static void add_dead_wood(const place *here, float length_m, float radius_m) {
    const float size = 0.5f + bb_uniform(here->address, 5);
    const vec3s end_m =
        view_along(here->at_m, view_bearing(360 * bb_uniform(here->address, 6)), size * length_m);
    const vec3s ends_m[] = {
        here->at_m, view_along(view_on_ground(&here->now->world->land, end_m), GLMS_ZUP, 2 * radius_m)};
    add_tube(here, VIEW_BRANCHES, ends_m, (float[]){size * radius_m, 0.5f * size * radius_m},
             view_mixed_colour(0x5e5246, 0x9a9184, bb_uniform(here->address, 7)));
}

static place place_at(const view_moment *now, view_shapes *shapes, uint64_t address, vec3s at_m) {
    view_burn burn;
    view_burn_at(now->burn, at_m.x, at_m.y, &burn);
    return (place){now, shapes, address, view_on_ground(&now->world->land, at_m),
                   fmaxf(now->time_s - burn.arrival_s, -3)};
}

// `nearness` falls to 0 where nothing more is drawn. Small things thin out sooner.
static void furnish(const place *here, const ground_mix *mix, float nearness) {
    const float drawn = bb_uniform(here->address, 2), rank = bb_uniform(here->address, 3);
    const bool shows_small = rank < nearness * nearness * 2, shows_large = rank < 4 * nearness;
    const float tint = bb_uniform(here->address, 4);
    if (drawn < mix->bush) {
        if (shows_large)
            add_plant(here, VIEW_TWIG_BUSH, view_mixed_colour(0x45602f, 0x77854a, tint), mix->bush_m,
                      1.3f * mix->bush_m);
    } else if (drawn < mix->bush + mix->log) {
        if (shows_large) add_dead_wood(here, 3, 0.05f);
    } else if (drawn < mix->bush + mix->log + mix->stick) {
        if (shows_small) add_dead_wood(here, 0.9f, 0.014f);
    } else if (shows_small && bb_uniform(here->address, 8) < mix->grass) {
        const float cured_frac = view_cured_frac(&here->now->weather.weather.moisture);
        add_plant(here, VIEW_TWIG_GRASS,
                  view_mixed_colour(0x536f33, 0x96824f, glm_clamp_zo(cured_frac + 0.5f * tint - 0.2f)),
                  mix->grass_m, 0.9f);
    }
}

void view_add_undergrowth(const view_overlay *overlay, const view_moment *now, view_shapes *shapes) {
    const bb_landscape *land = &now->world->land;
    const vec3s eye_m = now->lens.eye_m;
    const float reach_m = now->quality.undergrowth_m;
    if (eye_m.z - view_ground_m(land, eye_m.x, eye_m.y) > reach_m) return;
    ground_mix mixes[BB_FUEL_NUMBERS] = {0};
    const int steps = (int)(reach_m / spacing_m), eye_column = (int)(eye_m.x / spacing_m),
              eye_row = (int)(eye_m.y / spacing_m);
    for (int row = eye_row - steps; row <= eye_row + steps; row++) {
        for (int column = eye_column - steps; column <= eye_column + steps; column++) {
            const uint64_t address = bb_address(bb_seed_address(row), column);
            const vec3s at_m = view_on_ground(land, view_vec((column + bb_uniform(address, 0)) * spacing_m,
                                                             (row + bb_uniform(address, 1)) * spacing_m, 0));
            const float nearness = 1 - glms_vec3_distance(at_m, eye_m) / reach_m;
            if (nearness <= 0 || !view_lens_sees(&now->lens, at_m, 3)) continue;
            const int fuel = view_fuel_at(overlay, land, at_m.x, at_m.y) % BB_FUEL_NUMBERS;
            if (!mixes[fuel].known) mixes[fuel] = mix_of(land, fuel);
            const place here = place_at(now, shapes, address, at_m);
            furnish(&here, &mixes[fuel], nearness);
        }
    }
}

void view_add_stumps(view_woods *woods, const view_moment *now, view_shapes *shapes) {
    const bb_landscape *land = &now->world->land;
    const float reach_m = 4 * now->quality.undergrowth_m;
    g_autoptr(GArray) places = view_woods_around(woods, &now->lens, now->lens.eye_m, reach_m, true);
    for (guint i = 0; i < places->len && g_array_index(places, view_block_place, i).distance_m < reach_m;
         i++) {
        const view_block *block =
            view_woods_block(woods, g_array_index(places, view_block_place, i).index, now);
        for (guint n = block ? block->standing : 0; block && n < block->trees->len; n++) {
            const bb_tree *tree = &g_array_index(block->trees, bb_drafted_tree, n).tree;
            const place here =
                place_at(now, shapes, 0, view_from_map(land->grid, tree->east_m, tree->north_m));
            if (glms_vec3_distance(here.at_m, now->lens.eye_m) > reach_m ||
                !view_lens_sees(&now->lens, here.at_m, 1))
                continue;
            const vec3s top_m = view_along(here.at_m, GLMS_ZUP, VIEW_STUMP_M);
            const float radius_m = tree->dbh_cm / 180;
            add_tube(&here, VIEW_STEMS, (vec3s[]){view_along(here.at_m, GLMS_ZUP, -0.3f), top_m},
                     (float[]){1.4f * radius_m, radius_m}, view_bark_colour(tree->species_id));
            add_tube(&here, VIEW_STEMS, (vec3s[]){top_m, view_along(top_m, GLMS_ZUP, 0.01f)},
                     (float[]){radius_m, 0}, 0xe0c594);
        }
    }
}
