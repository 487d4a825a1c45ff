// Heat from fuel to fuel. A source emits packets of energy; each is a flame ray, blown by the wind and
// rising, and a ray of radiation from somewhere along that flame. Rays see the ground as the plane under
// their source.
#ifndef BACKBURN_COUPLED_RAY_KERNELS_H
#define BACKBURN_COUPLED_RAY_KERNELS_H

#include "gpu/coupled/lattice.h"
#include "gpu/coupled/wetness.h"
#include "gpu/physics/random.h"

#define BB_PACKET_W (BB_PACKET_J / BB_FIRE_STEP_S)
#define BB_SPENT_SHARE 0.02f  // of a ray's power, below which it ends

typedef bb_fire_state cast_rays_args, read_gauges_args;

typedef enum { GROUND_SOURCE, CROWN_SOURCE, TORCH_SOURCE } source_kind;

typedef struct {
    float x, y, z;
} ray_point;

// In voxels, with z above the ground.
typedef struct {
    ray_point start, step;
    float depth, depth_per_area;  // the optical depth of a step: of air, and for each unit of a voxel's area
    float tally;                  // what a step at full power adds to a voxel
    bool is_flame, lights_ground;
} ray_path;

BB_INLINE ray_point point_of(float x, float y, float z) {
    const ray_point point = {x, y, z};
    return point;
}

BB_INLINE ray_point along(ray_point from, ray_point direction, float distance) {
    return point_of(from.x + distance * direction.x, from.y + distance * direction.y,
                    from.z + distance * direction.z);
}

// A true direction, in the lattice that is sheared to follow the ground.
BB_INLINE ray_point over_ground(ray_point direction, bb_vector slope, float scale) {
    return point_of(scale * direction.x, scale * direction.y,
                    scale * (direction.z - slope.x * direction.x - slope.y * direction.y));
}

// Near enough to normal: the sum of four uniform numbers, with unit variance.
BB_INLINE float bell(uint64_t address, uint64_t draw) {
    const uint64_t bits = bb_address(address, draw);
    const int sum = (int)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));
    return ((float)sum * 0x1p-16f - 2) * 1.7320508f;
}

// Marsaglia's method, which needs no sine. It uses the draws from `draw` on.
BB_INLINE ray_point any_direction(uint64_t address, uint64_t draw) {
    for (;; draw += 2) {
        const float a = 2 * bb_uniform(address, draw) - 1, b = 2 * bb_uniform(address, draw + 1) - 1,
                    square = a * a + b * b;
        if (square < 1) return point_of(2 * a * sqrtf(1 - square), 2 * b * sqrtf(1 - square), 1 - 2 * square);
    }
}

// The cell under a point, which is off the map too where its tile is asleep.
BB_INLINE bb_place awake_place_under(const bb_fire_state *fire, ray_point point) {
    bb_place place = bb_place_at(&fire->front.tiling, (int)(point.x + 1) - 1, (int)(point.y + 1) - 1);
    place.on_map = place.on_map &&
                   fire->tile_status[bb_tile_of(&fire->front.tiling, place.i, place.j)] >= BB_TILE_WAKING;
    return place;
}

BB_INLINE void land_on_ground(const bb_fire_state *fire, const ray_path *ray, float power) {
    const bb_place place = awake_place_under(fire, along(ray->start, ray->step, -ray->start.z / ray->step.z));
    if (!place.on_map) return;
    const int gauge =
        place.j / BB_GAUGE_CELLS * bb_gauges_along(fire->front.tiling.nx) + place.i / BB_GAUGE_CELLS;
    bb_atomic_add(&fire->gauges[gauge].sum_w_m2, (int32_t)(power * ray->tally));
    if (ray->lights_ground)
        bb_atomic_add(&fire->ground_fire[place.cell].irradiance_w_m2, (int32_t)(power * ray->tally));
}

#define BB_RAY_STEPS ((int)(BB_RAY_RANGE_M / BB_VOXEL_M))
enum { BB_STEPS_READ_AHEAD = 8 };
enum { RAY_LANDS = -1, RAY_LEAVES = -2 };  // in place of a cell

// With g = (e^depth - 1) / depth as a series, the power left after a step is 1 / (1 + depth g) and its mean
// over the step is g times that, so what is lost is exactly what is absorbed.
typedef struct {
    int cell[BB_STEPS_READ_AHEAD], voxel[BB_STEPS_READ_AHEAD];  // the voxel is -1 where no fuel is
    float kept[BB_STEPS_READ_AHEAD], growth[BB_STEPS_READ_AHEAD];
} ray_steps;

// No step depends on the last, so their loads overlap and a CPU takes them in one vector.
BB_INLINE void look_ahead(const bb_fire_state *fire, const ray_path *ray, int first, float offset,
                          ray_steps *steps) {
    const bb_tiling tiling = fire->front.tiling;
    const int layers = fire->lattice_layers;
    BB_SIDE_BY_SIDE for (int n = 0; n < BB_STEPS_READ_AHEAD; n++) {
        const ray_point point = along(ray->start, ray->step, (float)(first + n) + offset);
        const int i = (int)(point.x + 1) - 1, j = (int)(point.y + 1) - 1, k = (int)point.z;
        const int near_i = bb_clamp_int(i, 0, tiling.nx - 1), near_j = bb_clamp_int(j, 0, tiling.ny - 1);
        const int cell = near_j * tiling.nx + near_i, voxel = cell * layers + bb_clamp_int(k, 0, layers - 1);
        const int asleep = fire->tile_status[bb_tile_of(&tiling, near_i, near_j)] < BB_TILE_WAKING,
                  above = k >= layers;
        const int leaves = (i != near_i) | (j != near_j) | asleep | (above & (ray->step.z >= 0));
        const int32_t area = fire->voxel_area[voxel] * !above;
        const float depth = ray->depth + ray->depth_per_area * (float)area;
        const float growth = 1 + depth * (1 / 2.0f + depth * (1 / 6.0f + depth * (1 / 24.0f)));
        steps->cell[n] = point.z < 0 ? RAY_LANDS : leaves ? RAY_LEAVES : cell;
        steps->voxel[n] = area > 0 ? voxel : -1;
        steps->kept[n] = 1 / (1 + depth * growth);
        steps->growth[n] = growth;
    }
}

// Steps of one voxel from a random offset.
BB_INLINE void march(const bb_fire_state *fire, const ray_path *ray, float offset) {
    float power = 1;
    for (int first = 0;; first += BB_STEPS_READ_AHEAD) {
        ray_steps steps;
        look_ahead(fire, ray, first, offset, &steps);
        BB_IN_TURN for (int n = 0; n < BB_STEPS_READ_AHEAD; n++) {
            if (first + n == BB_RAY_STEPS || power <= BB_SPENT_SHARE) return;
            if (steps.cell[n] < 0) {
                if (steps.cell[n] == RAY_LANDS && !ray->is_flame) land_on_ground(fire, ray, power);
                return;
            }
            power *= steps.kept[n];
            if (steps.voxel[n] < 0) continue;
            bb_atomic_add(bb_tallies_of(fire, steps.voxel[n]) +
                              (ray->is_flame ? BB_FLAME_TALLY : BB_IRRADIANCE_TALLY),
                          (int32_t)(power * steps.growth[n] * ray->tally));
            bb_atomic_raise_flag(&fire->cell_exposed[steps.cell[n]]);
        }
    }
}

#define BB_AREA_UNIT_PER_M (BB_AREA_UNIT_M2 / (BB_VOXEL_M * BB_VOXEL_M * BB_VOXEL_M))

// Flame cools by mixing with air and by touching fuel. A voxel is in flame for the time that packets spend
// in it, over the heat that would fill it.
BB_INLINE ray_path flame_ray(ray_point start, ray_point step, float speed_m_s) {
    const float step_s = BB_VOXEL_M / speed_m_s;
    const float contact_m_s = BB_FINE_FUEL_CONVECTION_W_M2_K * BB_FLAME_EXCESS_K / BB_FLAME_ENTHALPY_J_M3;
    const float full_voxel_j = BB_FLAME_ENTHALPY_J_M3 * BB_VOXEL_M * BB_VOXEL_M * BB_VOXEL_M;
    const ray_path ray = {start,
                          step,
                          step_s / BB_FLAME_MIXING_S,
                          step_s * contact_m_s * BB_AREA_UNIT_PER_M,
                          (1 - BB_RADIANT_SHARE) * BB_PACKET_W * step_s / full_voxel_j / BB_FLAME_UNIT,
                          true,
                          false};
    return ray;
}

BB_INLINE ray_path radiation_ray(ray_point start, ray_point step, bool lights_ground) {
    const ray_path ray = {start,
                          step,
                          0,
                          0.25f * BB_VOXEL_M * BB_AREA_UNIT_PER_M,
                          BB_RADIANT_SHARE * BB_PACKET_W / (BB_VOXEL_M * BB_VOXEL_M),
                          false,
                          lights_ground};
    return ray;
}

// Burning twigs, torn from a torching tree by the wind, drift with the flame as they fall, and light the
// ground where they land. They are how torching trees gather into a crown run: one tree's rays are too weak
// for that.
BB_INLINE void drop_twig(const bb_fire_state *fire, ray_point start, ray_point velocity_m_s) {
    const float fall_s = start.z * BB_VOXEL_M / BB_TWIG_FALL_M_S;
    if (bb_hypot(velocity_m_s.x, velocity_m_s.y) * fall_s > BB_TWIG_RANGE_M) return;
    const bb_place place = awake_place_under(fire, along(start, velocity_m_s, fall_s / BB_VOXEL_M));
    if (!place.on_map) return;
    const float lighting_j_m2 =
        bb_ground_ignition_j_m2(fire->fuel_water[fire->ground[place.cell].fuel].dead_1h_frac);
    const float lighting_w_m2 = 2 * (BB_GROUND_CRITICAL_W_M2 + lighting_j_m2 / BB_FIRE_STEP_S);
    bb_atomic_add(&fire->ground_fire[place.cell].irradiance_w_m2, (int32_t)lighting_w_m2);
}

// Rothermel's rate already counts the ground's radiation on itself, so only modules light the ground.
BB_INLINE void emit_packet(const bb_fire_state *fire, bb_box box, ray_point drift_m_s, float scatter_m_s,
                           bb_vector slope, source_kind kind, uint64_t address) {
    const ray_point start = {(box.x0_m + (box.x1_m - box.x0_m) * bb_uniform(address, 0)) / BB_VOXEL_M,
                             (box.y0_m + (box.y1_m - box.y0_m) * bb_uniform(address, 1)) / BB_VOXEL_M,
                             (box.z0_m + (box.z1_m - box.z0_m) * bb_uniform(address, 2)) / BB_VOXEL_M};
    const ray_point velocity_m_s =
        along(drift_m_s, point_of(bell(address, 3), bell(address, 4), bell(address, 5)), scatter_m_s);
    const float speed_m_s = bb_max(bb_hypot(bb_hypot(velocity_m_s.x, velocity_m_s.y), velocity_m_s.z), 0.1f);
    ray_point step = over_ground(velocity_m_s, slope, 1 / speed_m_s);
    if (kind == GROUND_SOURCE) step.z = fabsf(step.z);
    const ray_path flame = flame_ray(start, step, speed_m_s);
    march(fire, &flame, bb_uniform(address, 6));

    const float wind_squared = drift_m_s.x * drift_m_s.x + drift_m_s.y * drift_m_s.y;
    const float lean = wind_squared / (wind_squared + BB_FLAME_RISE_M_S * BB_FLAME_RISE_M_S);
    if (kind == TORCH_SOURCE && bb_uniform(~address, 0) < BB_TWIGS_PER_PACKET * lean)
        drop_twig(fire, start, velocity_m_s);

    const float glow_s = -BB_FLAME_GLOW_S * bb_log(1 - bb_uniform(address, 7));
    ray_point glow = along(start, step, glow_s * speed_m_s / BB_VOXEL_M);
    glow.z = fabsf(glow.z);
    const ray_path radiation =
        radiation_ray(glow, over_ground(any_direction(address, 9), slope, 1), kind != GROUND_SOURCE);
    march(fire, &radiation, bb_uniform(address, 8));
}

// The share of the open wind that carries flames. Cruz's moisture law is imported, since the rays alone
// hardly feel the dead fuel's moisture. Less cover lets more wind in, as it does at the ground (Albini and
// Baughman 1979).
BB_INLINE float flame_wind_share(const bb_fire_state *fire, bb_place place) {
    const float cover_frac = bb_max(fire->ground[place.cell].cover_frac, BB_OPEN_COVER_FRAC);
    return BB_FLAME_WIND_SHARE * sqrtf(BB_FITTED_COVER_FRAC / cover_frac) *
           bb_exp(-BB_DRYNESS_PER_PCT * (100 * bb_dead_moisture_frac(fire, place) - 8));
}

// The wind blows along the ground, and flames rise along the true vertical: so they lean into a hill.
BB_INLINE void shine(const bb_fire_state *fire, bb_box box, float power_w, source_kind kind,
                     uint64_t source) {
    const uint64_t address = bb_address(fire->step_address, 2 * source + (kind == GROUND_SOURCE));
    const int packets = (int)(power_w / BB_PACKET_W + bb_uniform(address, 0));
    if (packets == 0) return;
    const bb_place place = bb_place_under(fire, 0.5f * (box.x0_m + box.x1_m), 0.5f * (box.y0_m + box.y1_m));
    const bb_vector slope = fire->ground[place.cell].slope;
    const bb_vector open_m_s = bb_fire_wind_m_s(fire, box), downwind = bb_direction(open_m_s);
    const float wind_m_s = flame_wind_share(fire, place) * bb_length(open_m_s),
                climb = bb_dot(slope, downwind);
    const ray_point drift_m_s = along(point_of(0, 0, BB_FLAME_RISE_M_S),
                                      point_of(downwind.x, downwind.y, climb), wind_m_s / bb_hypot(1, climb));
    const float scatter_m_s = BB_FLAME_SCATTER * bb_hypot(BB_FLAME_RISE_M_S, wind_m_s);
    for (int packet = 1; packet <= packets; packet++) {
        emit_packet(fire, box, drift_m_s, scatter_m_s, slope, kind, bb_address(address, packet));
    }
}

typedef struct {
    bb_box box;
    float power_w;
    source_kind kind;
    uint64_t number;
} ray_source;

BB_INLINE ray_source ground_source(const bb_fire_state *fire, int tile, int item) {
    const bb_place place = bb_place_in_tile(&fire->front.tiling, tile, item);
    const ray_source source = {bb_ground_box(place),
                               place.on_map ? fire->ground_fire[place.cell].power_w : 0.0f, GROUND_SOURCE,
                               (uint64_t)place.cell};
    return source;
}

// A module's number is its place in its tile, so cutting trees elsewhere does not change its packets.
BB_INLINE ray_source module_source(const bb_fire_state *fire, int tile, int item) {
    const int n = fire->tile_first_module[tile] + item;
    const bb_module_fire *state = &fire->module_fire[n];
    ray_source source = {{0, 0, 0, 0, 0, 0},
                         state->power_w,
                         state->torched ? TORCH_SOURCE : CROWN_SOURCE,
                         (uint64_t)tile << 32 | (uint32_t)item};
    if (source.power_w > 0) source.box = bb_module_box(&fire->modules[n], state->fallen);
    return source;
}

BB_INLINE int cast_rays_size(const cast_rays_args *fire, int tile) {
    return fire->tile_burning[tile] ? BB_TILE_CELLS + bb_modules_in_tile(fire, tile) : 0;
}

// A tile's ground and modules together, since their rays cross the same voxels.
BB_INLINE void cast_rays(const cast_rays_args *fire, int tile, int item) {
    const ray_source source = item < BB_TILE_CELLS ? ground_source(fire, tile, item)
                                                   : module_source(fire, tile, item - BB_TILE_CELLS);
    if (source.power_w > 0) shine(fire, source.box, source.power_w, source.kind, source.number);
}
BB_GROUP_KERNEL(cast_rays)

BB_INLINE void read_gauges(const read_gauges_args *fire, int n) {
    bb_flux_gauge *gauge = &fire->gauges[n];
    if (gauge->sum_w_m2 == 0 && gauge->flux_w_m2 < 1) return;
    const float now_w_m2 = (float)gauge->sum_w_m2 / (BB_GAUGE_CELLS * BB_GAUGE_CELLS);
    gauge->flux_w_m2 += (now_w_m2 - gauge->flux_w_m2) * (BB_FIRE_STEP_S / BB_GAUGE_LAG_S);
    gauge->peak_w_m2 = bb_max(gauge->flux_w_m2, gauge->peak_w_m2);
    gauge->sum_w_m2 = 0;
}
BB_LIST_KERNEL(read_gauges)

#endif
