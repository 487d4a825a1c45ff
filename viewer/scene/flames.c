#include "viewer/scene/flames.h"

#include "src/sim/sampling.h"
#include "viewer/scene/relief.h"

enum { GLOW_PX = 128 };
static const float gravity_m_s2 = 9.81f, flame_wind_share = 0.4f;
static const float glow_reach_m = 10, least_flame_px = 5;

void view_add_flame(view_shapes *shapes, const view_moment *now, vec3s foot_m, float radius_m, float length_m,
                    float vigour_frac) {
    if (!(length_m > 0.02f)) return;
    // The wind against the speed at which a flame of that length rises.
    const float rise_m_s = 1 + sqrtf(gravity_m_s2 * length_m);
    const vec3s lean =
        view_along(GLMS_ZUP, view_wind_m_s(&now->weather.weather), flame_wind_share / rise_m_s);
    VIEW_ADD(shapes, VIEW_FLAMES,
             (&(view_flame){foot_m, radius_m, glms_vec3_scale_as(lean, length_m), vigour_frac}));
}

typedef struct {
    vec3s centre_m;
    float slowness_s_m, flame_length_m, m_per_px;
} burning_cell;

static GArray *burning_cells(const view_moment *now) {
    const view_burn_map *burn = now->burn;
    const bb_fire_history *history = burn->history;
    const view_burn *texels = burn->map.texels;
    const float cell_m = (float)history->grid.cell_m, slowest_s = 600 * cell_m;
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(burning_cell));
    for (size_t cell = 0; cell < bb_grid_cells(history->grid); cell++) {
        const float age_s = now->time_s - history->ground[cell].arrival_s;
        if (!(fabsf(age_s) < slowest_s)) continue;
        const float slowness_s_m = glms_vec3_norm(view_burn_slowness(burn, cell));
        if (fabsf(age_s - VIEW_GROUND_FLAMING_S) > 1.5f * slowness_s_m * cell_m + 2 * VIEW_GROUND_FLAMING_S)
            continue;
        const vec3s centre_m = view_on_ground(&now->world->land, view_burn_cell_m(burn, cell));
        if (!view_lens_sees(&now->lens, centre_m, cell_m + texels[cell].flame_length_m + glow_reach_m))
            continue;
        const float away_m = fmaxf(glms_vec3_distance(centre_m, now->lens.eye_m), 0.3f * cell_m);
        g_array_append_val(cells, ((burning_cell){centre_m, slowness_s_m, texels[cell].flame_length_m,
                                                  away_m / now->lens.focal_px}));
    }
    return cells;
}

// On a lattice whose spacing is a power of two, so that a flame keeps its place from picture to picture.
static void add_cell_flames(const burning_cell *cell, float apart_px, const view_moment *now,
                            view_shapes *shapes) {
    const float wanted_m = fmaxf(fmaxf(0.2f, 0.2f * cell->flame_length_m), apart_px * cell->m_per_px);
    const int level = (int)ceilf(log2f(wanted_m));
    const float spacing_m = ldexpf(1, level), half_m = (float)now->burn->history->grid.cell_m / 2;
    const float lasts_s = fmaxf(VIEW_GROUND_FLAMING_S, 1.5f * spacing_m * cell->slowness_s_m);
    const vec3s centre_m = cell->centre_m;
    for (int row = (int)ceilf((centre_m.y - half_m) / spacing_m); row * spacing_m < centre_m.y + half_m;
         row++) {
        for (int column = (int)ceilf((centre_m.x - half_m) / spacing_m);
             column * spacing_m < centre_m.x + half_m; column++) {
            const uint64_t address = bb_address(bb_seed_address(row), column);
            const vec3s at_m = view_vec((column + 0.45f * bb_either_way(address, 0)) * spacing_m,
                                        (row + 0.45f * bb_either_way(address, 1)) * spacing_m, 0);
            view_burn burn;
            view_burn_at(now->burn, at_m.x, at_m.y, &burn);
            const float age_frac = (now->time_s - burn.arrival_s) / lasts_s;
            if (!(age_frac >= 0 && age_frac < 1)) continue;
            const float vigour_frac =
                glm_smoothstep(-0.03f, 0.1f, age_frac) * (1 - glm_smoothstep(0.3f, 1, age_frac));
            const float length_m = fmaxf(burn.flame_length_m * (0.7f + 0.7f * bb_uniform(address, 2)),
                                         least_flame_px * cell->m_per_px);
            view_add_flame(shapes, now, view_on_ground(&now->world->land, at_m),
                           fminf(1.1f * spacing_m, 1.5f * length_m), length_m * (0.25f + 0.75f * vigour_frac),
                           vigour_frac);
        }
    }
}

void view_add_ground_flames(const view_moment *now, view_shapes *shapes) {
    if (!now->burn->history) return;
    g_autoptr(GArray) cells = burning_cells(now);
    GArray *flames = shapes->lists[VIEW_FLAMES];
    const guint before = flames->len, most = before + now->quality.flames / 2;
    for (int apart_px = 2; apart_px == 2 || flames->len > most; apart_px *= 2) {
        g_array_set_size(flames, before);
        for (guint i = 0; i < cells->len && flames->len <= most; i++)
            add_cell_flames(&g_array_index(cells, burning_cell, i), (float)apart_px, now, shapes);
    }
}

void view_thin_flames(const view_moment *now, view_shapes *shapes) {
    GArray *flames = shapes->lists[VIEW_FLAMES];
    const float kept_frac = (float)now->quality.flames / (float)MAX(flames->len, 1);
    for (guint i = flames->len; i-- > 0 && kept_frac < 1;) {
        view_flame *flame = &g_array_index(flames, view_flame, i);
        flame->radius_m *= fminf(1 / sqrtf(kept_frac), 2);
        if (bb_uniform((uint64_t)(64 * fabsf(flame->foot_m.x)), (uint64_t)(64 * fabsf(flame->foot_m.y))) >
            kept_frac)
            g_array_remove_index_fast(flames, i);
    }
}

void view_map_glow(const view_moment *now, const view_shapes *shapes, view_map *glow) {
    const GArray *flames = shapes->lists[VIEW_FLAMES];
    const float texel_m = exp2f(ceilf(log2f(fmaxf(2, 2 * view_focus_distance_m(now) / GLOW_PX))));
    float *texels = view_map_reset(glow, VIEW_ONE_FLOAT, GLOW_PX, GLOW_PX, 1);
    glow->size_m = view_vec(GLOW_PX * texel_m, GLOW_PX * texel_m, 0);
    glow->corner_m = view_vec((roundf(now->lens.focus_m.x / texel_m) - GLOW_PX / 2.0f) * texel_m,
                              (roundf(now->lens.focus_m.y / texel_m) - GLOW_PX / 2.0f) * texel_m, 0);
    if (flames->len == 0) return;
    for (guint i = 0; i < flames->len; i++) {
        const view_flame *flame = &g_array_index(flames, view_flame, i);
        size_t texel;
        if (view_map_texel_at(glow, flame->foot_m.x, flame->foot_m.y, &texel))
            texels[texel] += flame->vigour_frac * flame->radius_m * flame->to_tip_m.z / (texel_m * texel_m);
    }
    const bb_grid grid = {.nx = GLOW_PX, .ny = GLOW_PX, .cell_m = texel_m};
    for (int pass = 0; pass < 2; pass++) bb_box_mean(grid, (int)ceilf(glow_reach_m / texel_m), texels);
    for (int i = 0; i < GLOW_PX; i++) {  // beyond its rim the card repeats the rim
        texels[i] = texels[GLOW_PX * (GLOW_PX - 1) + i] = 0;
        texels[GLOW_PX * i] = texels[GLOW_PX * i + GLOW_PX - 1] = 0;
    }
}
