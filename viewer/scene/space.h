// The scene's coordinates are the simulator's: metres east and SOUTH of the map's north-west corner, and up
// from the sea.
#ifndef BACKBURN_VIEWER_SPACE_H
#define BACKBURN_VIEWER_SPACE_H

#include <cglm/struct.h>

#include "gpu/physics/random.h"
#include "src/workflow/view/draft.h"

static inline vec3s view_vec(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s view_along(vec3s from, vec3s direction, float times) {
    return view_vec(from.x + times * direction.x, from.y + times * direction.y, from.z + times * direction.z);
}

// Level, and clockwise from the grid's north.
static inline vec3s view_bearing(float bearing_deg) {
    return view_vec(sinf(glm_rad(bearing_deg)), -cosf(glm_rad(bearing_deg)), 0);
}

// A unit vector at right angles to a unit vector, and level where it can be.
static inline vec3s view_beside(vec3s axis) {
    return glms_vec3_normalize(glms_vec3_cross(axis, fabsf(axis.z) > 0.95f ? view_vec(0, 1, 0) : GLMS_ZUP));
}

static inline bb_map_point view_to_map(bb_grid map, vec3s at_m) {
    return (bb_map_point){map.west_m + at_m.x, map.north_m - at_m.y};
}

static inline vec3s view_from_map(bb_grid map, double east_m, double north_m) {
    return view_vec((float)(east_m - map.west_m), (float)(map.north_m - north_m), 0);
}

// The velocity of the open wind.
static inline vec3s view_wind_m_s(const bb_weather *weather) {
    return glms_vec3_scale(view_bearing(weather->wind_from_grid_deg), -weather->wind_10m_m_s);
}

static inline uint8_t view_byte(float frac) {
    return (uint8_t)(255 * glm_clamp_zo(frac) + 0.5f);
}

#endif
