#include "viewer/scene/noise.h"

enum { GROUND_PX = 256, VOLUME_PX = 48 };

static uint64_t lattice_point(uint64_t pattern, int period, int x, int y, int z) {
    const int wrapped[] = {(x + period) % period, (y + period) % period, (z + period) % period};
    return bb_address(pattern, (wrapped[2] * period + wrapped[1]) * period + wrapped[0]);
}

// From -1 to 1, with `period` humps across the unit cube.
static float smooth_noise(uint64_t pattern, int period, vec3s at) {
    at = glms_vec3_scale(at, (float)period);
    float sum = 0;
    for (int corner = 0; corner < (at.z > 0 ? 8 : 4); corner++) {
        const int point[] = {(int)at.x + (corner & 1), (int)at.y + (corner >> 1 & 1),
                             (int)at.z + (corner >> 2)};
        float weight = 1;
        for (int axis = 0; axis < 3; axis++) weight *= glm_smooth(1 - fabsf(at.raw[axis] - point[axis]));
        sum += weight * bb_either_way(lattice_point(pattern, period, point[0], point[1], point[2]), period);
    }
    return sum;
}

static uint8_t layered_noise(uint64_t pattern, int period, int octaves, float fading, vec3s at) {
    float sum = 0, weight = 0.3f;
    for (int octave = 0; octave < octaves; octave++, weight *= fading)
        sum += weight * smooth_noise(pattern, period << octave, at);
    return view_byte(0.5f + sum);
}

static vec3s place_of(int texel, int side) {
    const int x = texel % side, y = texel / side % side, z = texel / side / side;
    return glms_vec3_divs(view_vec(x, y, z), (float)side);
}

void view_map_ground_noise(view_map *map) {
    view_bytes *texels = view_map_reset(map, VIEW_FOUR_BYTES, GROUND_PX, GROUND_PX, 1);
    for (int i = 0; i < GROUND_PX * GROUND_PX; i++) {
        const vec3s at = place_of(i, GROUND_PX);
        texels[i] = (view_bytes){layered_noise(1, 8, 5, 0.6f, at), layered_noise(2, 8, 5, 0.6f, at),
                                 layered_noise(3, 4, 6, 0.75f, at), layered_noise(4, 64, 3, 0.9f, at)};
    }
}

void view_map_flame_noise(view_map *map) {
    uint8_t *texels = view_map_reset(map, VIEW_ONE_BYTE, VOLUME_PX, VOLUME_PX, VOLUME_PX);
    for (int i = 0; i < VOLUME_PX * VOLUME_PX * VOLUME_PX; i++)
        texels[i] = layered_noise(5, 6, 3, 0.6f, place_of(i, VOLUME_PX));
}

// From the nearest of scattered points (Worley 1996), in their spacings.
static vec3s from_nearest_point(int period, vec3s at) {
    at = glms_vec3_scale(at, (float)period);
    vec3s nearest = view_vec(9, 9, 9);
    for (int i = 0; i < 27; i++) {
        const int x = (int)at.x + i % 3 - 1, y = (int)at.y + i / 3 % 3 - 1, z = (int)at.z + i / 9 - 1;
        const uint64_t bits = lattice_point(period, period, x, y, z);
        const vec3s within = view_vec(bits & 0xff, bits >> 8 & 0xff, bits >> 16 & 0xff);
        const vec3s away = glms_vec3_sub(at, view_along(view_vec(x, y, z), within, 1 / 256.0f));
        if (glms_vec3_norm2(away) < glms_vec3_norm2(nearest)) nearest = away;
    }
    return nearest;
}

void view_map_billows(view_map *map) {
    view_bytes *texels = view_map_reset(map, VIEW_FOUR_BYTES, VOLUME_PX, VOLUME_PX, VOLUME_PX);
    for (int i = 0; i < VOLUME_PX * VOLUME_PX * VOLUME_PX; i++) {
        const vec3s at = place_of(i, VOLUME_PX), large = from_nearest_point(5, at),
                    small = from_nearest_point(13, at);
        const vec3s facing = view_along(view_along(view_vec(0.5f, 0.5f, 0.5f), large, 0.45f), small, 0.35f);
        texels[i] =
            (view_bytes){view_byte(facing.x), view_byte(facing.y), view_byte(facing.z),
                         view_byte(1.15f - 0.85f * glms_vec3_norm(large) - 0.4f * glms_vec3_norm(small))};
    }
}
