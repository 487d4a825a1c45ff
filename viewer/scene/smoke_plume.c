// Only for show: nothing here is checked against smoke that was measured.
#include "gpu/physics/closure.h"
#include "src/town/hearth.h"
#include "viewer/scene/houses.h"
#include "viewer/scene/relief.h"
#include "viewer/scene/smoke.h"

enum { MOST_PUFFS_TRIED = 100000, PUFFS_PER_VOXEL_OF_SIDE = 60, MOST_SPLAT = 64 };
static const float heat_kj_kg = 18600, smouldering_s = 40;
static const float buoyancy_m4_s3_per_kw = 8.8e-3f;
static const float merging_front_m = 60;  // the length of a front whose heat rises as one
static const float rising_s = 300;        // until stable air stops it

typedef struct {
    vec3s at_m;
    float radius_m, smoke_kg;
} puff;

typedef struct {
    vec3s at_m;
    float side_m, power_kw;
    float smoke_kg, first_age_s, lasts_s;
} source;

// Young smoke is in small puffs, so it needs more of them.
static float importance(float smoke_kg, float age_s) {
    return sqrtf(smoke_kg) / (fmaxf(age_s, 0) + 40);
}

// Byram's intensity is the heat of the fuel that burns, times the rate of spread.
static GArray *find_sources(const view_moment *now, float *whole_importance) {
    const bb_fire_history *history = now->burn->history;
    const float cell_m = (float)history->grid.cell_m;
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(source));
    for (size_t cell = 0; cell < bb_grid_cells(history->grid); cell++) {
        const float age_s = now->time_s - history->ground[cell].arrival_s;
        if (!(fabsf(age_s) < 2 * VIEW_PLUME_AGE_S)) continue;
        const float slowness_s_m = glms_vec3_norm(view_burn_slowness(now->burn, cell));
        const float crossing_s = fminf(slowness_s_m * cell_m, VIEW_PLUME_AGE_S);
        const float burned_kg_m2 =
            glm_clamp(history->ground[cell].intensity_kw_m * slowness_s_m / heat_kj_kg, 0.1f, 5);
        const source found = {view_burn_cell_m(now->burn, cell),
                              cell_m,
                              history->ground[cell].intensity_kw_m * merging_front_m,
                              BB_SMOKE_YIELD * burned_kg_m2 * cell_m * cell_m,
                              age_s + crossing_s / 2,
                              crossing_s + smouldering_s};
        if (found.first_age_s < 0 || found.first_age_s - found.lasts_s > VIEW_PLUME_AGE_S) continue;
        *whole_importance += importance(found.smoke_kg, age_s);
        g_array_append_val(sources, found);
    }
    return sources;
}

// A source for each stretch of a building's fire, so that a puff keeps its place as time goes by.
static void add_buildings(const view_moment *now, GArray *sources, float *whole_importance) {
    const float stretch_s = 120;
    const bb_town *town = &now->world->buildings.town;
    for (size_t i = 0; now->burn->history->floors && i < town->buildings.count; i++) {
        const bb_building *building = &town->buildings.items[i];
        const bb_floor_fate fire = view_house_fire(now, i);
        const float side_m = BB_TOWN_CELL_M * sqrtf((float)building->column_count),
                    power_kw = bb_materials[building->type].peak_kw_m2 * side_m * side_m;
        for (int n = 0; fire.lit_s + n * stretch_s < fminf(fire.out_s, now->time_s); n++) {
            const source found = {view_vec(building->centre_m.x + (float)(n % 3), building->centre_m.y, 0),
                                  side_m,
                                  power_kw,
                                  BB_SMOKE_YIELD * power_kw * stretch_s / heat_kj_kg,
                                  now->time_s - fire.lit_s - n * stretch_s,
                                  stretch_s};
            if (found.first_age_s - stretch_s > VIEW_PLUME_AGE_S) continue;
            *whole_importance += importance(found.smoke_kg, found.first_age_s - stretch_s / 2);
            g_array_append_val(sources, found);
        }
    }
}

static vec3s drift_m(const view_moment *now, float age_s) {
    const float step_s = VIEW_PLUME_AGE_S / VIEW_PAST_WINDS;
    vec3s sum_m = GLMS_VEC3_ZERO_INIT;
    for (int i = 0; i < VIEW_PAST_WINDS && i * step_s < age_s; i++)
        sum_m = view_along(sum_m, now->past_winds_m_s[i], fminf(age_s - i * step_s, step_s));
    return sum_m;
}

static puff puff_of(const view_moment *now, const source *from, uint64_t address, float age_s,
                    float smoke_kg) {
    const bb_landscape *land = &now->world->land;
    const float buoyancy = buoyancy_m4_s3_per_kw * from->power_kw;
    const float wind_m_s = fmaxf(now->weather.weather.wind_10m_m_s, 2),
                risen_s = rising_s * tanhf(age_s / rising_s);
    // Briggs's two-thirds law, in time instead of distance.
    const float rise_m = 1.6f * cbrtf(buoyancy * risen_s * risen_s / wind_m_s);
    const float spread_m = 0.4f * from->side_m + 0.22f * rise_m + 0.04f * wind_m_s * age_s;
    const vec3s astray =
        view_vec(bb_either_way(address, 1), bb_either_way(address, 2), bb_either_way(address, 3));
    vec3s at_m = glms_vec3_add(view_on_ground(land, from->at_m), drift_m(now, age_s));
    at_m = view_along(view_along(at_m, GLMS_ZUP, 0.8f * rise_m), astray, spread_m);
    at_m.z = fmaxf(at_m.z, view_ground_m(land, at_m.x, at_m.y));
    return (puff){at_m, 2 + 0.8f * spread_m,
                  smoke_kg * (1 - glm_smoothstep(0.4f, 1, age_s / VIEW_PLUME_AGE_S))};
}

static GArray *release_puffs(const view_moment *now) {
    float whole_importance = 0;
    g_autoptr(GArray) sources = find_sources(now, &whole_importance);
    add_buildings(now, sources, &whole_importance);
    const float wanted = PUFFS_PER_VOXEL_OF_SIDE * now->quality.smoke_cells;
    const float most_of_cell = exp2f(floorf(log2f(1 + (float)MOST_PUFFS_TRIED / (sources->len + 1))));
    GArray *puffs = g_array_new(FALSE, FALSE, sizeof(puff));
    for (guint i = 0; i < sources->len; i++) {
        const source *from = &g_array_index(sources, source, i);
        const vec3s cell_m = from->at_m;
        const int count = (int)glm_clamp(from->lasts_s / 4, 1, most_of_cell);
        for (int n = 0; n < count; n++) {
            const uint64_t address =
                bb_address(bb_address((uint64_t)fabsf(cell_m.x), (uint64_t)fabsf(cell_m.y)), n);
            const float age_s = from->first_age_s - from->lasts_s * (n + bb_uniform(address, 4)) / count;
            const float chance =
                fminf(wanted * importance(from->smoke_kg, age_s) / (whole_importance * count), 1);
            if (age_s < 0 || age_s > VIEW_PLUME_AGE_S || bb_uniform(address, 0) >= chance) continue;
            const puff released = puff_of(now, from, address, age_s, from->smoke_kg / (count * chance));
            g_array_append_val(puffs, released);
        }
    }
    return puffs;
}

// With a quartic bell along each axis, whose integral is 16/15 of its radius.
static void splat(const view_murk_field *field, const puff *smoke) {
    const float radius = glm_clamp(smoke->radius_m / field->voxel_m, 1.3f, MOST_SPLAT / 2.0f - 1);
    float weights[3][MOST_SPLAT];
    int first[3], count[3];
    for (int axis = 0; axis < 3; axis++) {
        const float centre = (smoke->at_m.raw[axis] - field->corner_m.raw[axis]) / field->voxel_m - 0.5f;
        first[axis] = MAX((int)ceilf(centre - radius), 0);
        count[axis] = MIN((int)floorf(centre + radius) + 1, field->n[axis]) - first[axis];
        for (int i = 0; i < count[axis]; i++) {
            const float off = (first[axis] + i - centre) / radius;
            weights[axis][i] = (1 - off * off) * (1 - off * off) * 15 / (16 * radius * field->voxel_m);
        }
    }
    for (int z = 0; z < count[2] && count[0] > 0; z++) {
        for (int y = 0; y < count[1]; y++) {
            view_murk *line = field->voxels +
                              ((size_t)(first[2] + z) * field->n[1] + first[1] + y) * field->n[0] + first[0];
            const float per_m2 = VIEW_SMOKE_M2_KG * smoke->smoke_kg * weights[2][z] * weights[1][y];
            for (int x = 0; x < count[0]; x++) line[x].smoke_per_m += per_m2 * weights[0][x];
        }
    }
}

view_murk_field view_murk_of_plume(const view_moment *now) {
    g_autoptr(GArray) puffs = release_puffs(now);
    vec3s low_m = glms_vec3_broadcast(INFINITY), high_m = glms_vec3_broadcast(-INFINITY);
    for (guint i = 0; i < puffs->len; i++) {
        const puff *smoke = &g_array_index(puffs, puff, i);
        low_m = glms_vec3_minv(low_m, glms_vec3_subs(smoke->at_m, smoke->radius_m));
        high_m = glms_vec3_maxv(high_m, glms_vec3_adds(smoke->at_m, smoke->radius_m));
    }
    const view_murk_field field = view_murk_field_in(low_m, high_m, now);
    for (guint i = 0; i < puffs->len && field.voxels; i++) splat(&field, &g_array_index(puffs, puff, i));
    return field;
}
