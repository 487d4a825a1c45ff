// Embers: shed by burning fuel, carried by the resolved air, and burning out or lighting the ground.
#ifndef BACKBURN_COUPLED_EMBER_KERNELS_H
#define BACKBURN_COUPLED_EMBER_KERNELS_H

#include "gpu/coupled/wetness.h"
#include "gpu/physics/spotting.h"

enum { BB_EMBERS_PER_GROUP = 1024, BB_EMBER_SUBSTEPS = 4 };

typedef bb_fire_state move_embers_args;

BB_INLINE void bb_add_ember(const bb_ember_pool *pool, bb_ember ember) {
    const int place = bb_atomic_take_places(pool->count, 1);
    if (place < pool->capacity) pool->items[place] = ember;
}

// The mesh does not resolve the flame, so that takes an ember as high as it takes its heat.
BB_INLINE void bb_shed_embers(const bb_fire_state *fire, bb_box box, float fuel_kg, uint64_t source) {
    const bb_ember_pool *pool = &fire->embers;
    const uint64_t address = bb_address(~fire->step_address, source);
    const int count = (int)(pool->per_kg * fuel_kg + bb_uniform(address, 0));
    const bb_vector at_m = {0.5f * (box.x0_m + box.x1_m), 0.5f * (box.y0_m + box.y1_m)};
    if (count == 0 || fire->ground[bb_ground_under(fire, at_m.x, at_m.y)].borrowed) return;
    for (int n = 1; n <= count; n++) {
        const uint64_t own = bb_address(address, n);
        const float height_m = box.z1_m - fire->heat_rise_m * bb_log(1 - bb_uniform(own, 1));
        const float diameter_m =
            BB_EMBER_DIAMETER_M * bb_exp(BB_EMBER_DIAMETER_SPREAD * bb_normal_pair(bb_address(own, 0)).x);
        const float zeta_m =
            height_m * fire->air.mesh.per_squeeze[bb_column_over(&fire->air.mesh, at_m.x, at_m.y)];
        const bb_ember ember = {
            at_m, at_m, zeta_m, zeta_m, bb_ember_fall_m_s(diameter_m), bb_uniform(own, 2), 0, BB_EMBER_ALOFT};
        bb_add_ember(pool, ember);
    }
}

// Between a cell's two faces.
BB_INLINE float between_faces(const float *low, int stride, float share) {
    return low[0] + bb_clamp(share, 0, 1) * (low[stride] - low[0]);
}

// It moves with the air, and falls through it. Off the window, the wind is that of the nearest side, and
// level.
BB_INLINE void drift_ember(const bb_air_state *air, bb_ember *ember, float dt_s) {
    const bb_air_mesh *mesh = &air->mesh;
    const bb_layout *layout = &mesh->layout;
    const float x = ember->at_m.x / mesh->cell_m, y = ember->at_m.y / mesh->cell_m;
    const int i = bb_clamp_int((int)x, 0, layout->nx - 1), j = bb_clamp_int((int)y, 0, layout->ny - 1);
    const int k = bb_layer_at(mesh, ember->zeta_m), c = bb_cell(layout, i, j, k);
    const bool inside =
        x >= 0 && y >= 0 && x < (float)layout->nx && y < (float)layout->ny && ember->zeta_m < mesh->top_m;
    const float climb_m_s = inside ? between_faces(air->flow.flux_m_s[BB_Z] + c, layout->row,
                                                   (ember->zeta_m - mesh->face_m[k]) * mesh->per_thickness[k])
                                   : 0.0f;
    ember->at_m.x += dt_s * between_faces(air->flow.velocity_m_s[BB_X] + c, 1, x - (float)i);
    ember->at_m.y += dt_s * between_faces(air->flow.velocity_m_s[BB_Y] + c, layout->slab, y - (float)j);
    const float slowing_m_s = BB_EMBER_SLOWING_M_S2 * dt_s;
    ember->zeta_m += dt_s * (climb_m_s - ember->fall_m_s + 0.5f * slowing_m_s) *
                     mesh->per_squeeze[bb_column(layout, i, j)];
    ember->fall_m_s -= slowing_m_s;
    ember->highest_m = bb_max(ember->zeta_m, ember->highest_m);
}

BB_INLINE void fly_ember(const bb_fire_state *fire, bb_ember *ember) {
    for (int n = 0; n < BB_EMBER_SUBSTEPS && ember->zeta_m > 0; n++)
        drift_ember(&fire->air, ember, BB_FIRE_STEP_S / BB_EMBER_SUBSTEPS);
    if (ember->fall_m_s < bb_ember_fall_m_s(BB_SMALLEST_EMBER_M)) {
        ember->stage = BB_EMBER_BURNT_OUT;
    } else if (ember->zeta_m <= 0) {
        const bool at_home =
            bb_is_on_map(&fire->front.tiling, ember->at_m.x / BB_VOXEL_M, ember->at_m.y / BB_VOXEL_M) &&
            !fire->ground[bb_ground_under(fire, ember->at_m.x, ember->at_m.y)].borrowed;
        ember->stage = at_home ? BB_EMBER_SMOULDERING : BB_EMBER_ABROAD;
        ember->landed_s = fire->time_s + BB_FIRE_STEP_S;
    }
}

// As in the landscape model: by Schroeder's chance, and as late as a point fire lags. One that the front is
// about to overrun is no spot fire.
BB_INLINE void smoulder(const bb_fire_state *fire, bb_ember *ember) {
    const bb_place place = bb_place_under(fire, ember->at_m.x, ember->at_m.y);
    const bb_ground_cell *ground = &fire->ground[place.cell];
    const float now_s = fire->time_s + BB_FIRE_STEP_S;
    const bool alive = !bb_front_has_burned(&fire->front, place.cell) && !ground->coated &&
                       bb_bed_at(fire, place)->calm_m_s > 0 &&
                       ember->luck < bb_ignition_chance(bb_dead_moisture_frac(fire, place), fire->air_c,
                                                        fire->sunshine_frac * (1 - ground->cover_frac));
    if (alive && now_s < ember->landed_s + BB_SPOT_FIRE_LAG_S) return;
    ember->stage = alive && bb_kindle(fire, place, now_s) && !fire->front.near_fire[place.cell]
                       ? BB_EMBER_CAUGHT
                       : BB_EMBER_DIED;
}

BB_INLINE int move_embers_size(const move_embers_args *fire, int group) {
    const int count =
        *fire->embers.count < fire->embers.capacity ? *fire->embers.count : fire->embers.capacity;
    return bb_clamp_int(count - group * BB_EMBERS_PER_GROUP, 0, BB_EMBERS_PER_GROUP);
}

BB_INLINE void move_embers(const move_embers_args *fire, int group, int item) {
    bb_ember *ember = &fire->embers.items[group * BB_EMBERS_PER_GROUP + item];
    if (ember->stage == BB_EMBER_ALOFT) fly_ember(fire, ember);
    if (ember->stage == BB_EMBER_SMOULDERING) smoulder(fire, ember);
    if (ember->stage <= BB_EMBER_SMOULDERING) bb_atomic_raise_flag(fire->embers.any_alive);
}
BB_GROUP_KERNEL(move_embers)

#endif
