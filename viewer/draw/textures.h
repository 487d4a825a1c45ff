// The card's copies of the scene's maps, and the pictures that it draws into.
#ifndef BACKBURN_VIEWER_TEXTURES_H
#define BACKBURN_VIEWER_TEXTURES_H

#include <epoxy/gl.h>

#include "viewer/scene/map.h"

// Each has a texture unit of its own, and a sampler of that name in common.glsl.
typedef enum {
    VIEW_UNIT_HEIGHTS,
    VIEW_UNIT_RELIEF,
    VIEW_UNIT_FLOORS,
    VIEW_UNIT_CANOPY,
    VIEW_UNIT_WHOLE_OVERLAY,
    VIEW_UNIT_NEAR_OVERLAY,
    VIEW_UNIT_BURN,
    VIEW_UNIT_DRAPE,
    VIEW_UNIT_GLOW,
    VIEW_UNIT_TWIGS,
    VIEW_UNIT_CROWNS,
    VIEW_UNIT_GROUND_NOISE,
    VIEW_UNIT_PANEL,
    VIEW_UNIT_SMOKE,
    VIEW_UNIT_FLAME_NOISE,
    VIEW_UNIT_BILLOWS,
    VIEW_UNIT_SCENE_COLOUR,
    VIEW_UNIT_SCENE_DEPTH,
    VIEW_UNIT_VOLUMES,
    VIEW_UNIT_SHADOWS,
    VIEW_UNITS
} view_unit;

const char *view_sampler_name(view_unit unit);

// A table of the copies. Free it with g_hash_table_unref, while the context is current.
GHashTable *view_textures_new(void);

// Copies the map first, if its version is new. An empty one reads as zero.
void view_bind_map(GHashTable *textures, view_unit unit, const view_map *map);

// Start it at zero.
typedef struct {
    GLuint framebuffer, colour, depth;
    int width_px, height_px;
} view_target;

// Draws into it from now on, and binds its parts to their units; VIEW_UNITS for a part that it lacks.
// True if it is new or has a new size.
bool view_use_target(view_target *target, int width_px, int height_px, view_unit colour, view_unit depth);

#endif
