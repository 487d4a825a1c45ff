#include "viewer/draw/textures.h"

static const struct {
    const char *name;
    GLenum wrap, filter;
    int mipmaps;  // below the full size
    bool solid;
} units[VIEW_UNITS] = {[VIEW_UNIT_HEIGHTS] = {"heights", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_RELIEF] = {"relief", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_FLOORS] = {"floors", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_CANOPY] = {"canopy", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_WHOLE_OVERLAY] = {"whole_overlay", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_NEAR_OVERLAY] = {"near_overlay", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_BURN] = {"burn", GL_CLAMP_TO_BORDER, GL_LINEAR, 0, false},
                       [VIEW_UNIT_DRAPE] = {"drape", GL_CLAMP_TO_BORDER, GL_NEAREST, 0, false},
                       [VIEW_UNIT_GLOW] = {"glow", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_TWIGS] = {"twigs", GL_CLAMP_TO_EDGE, GL_LINEAR, 5, false},
                       [VIEW_UNIT_CROWNS] = {"crowns", GL_CLAMP_TO_EDGE, GL_LINEAR, 5, false},
                       [VIEW_UNIT_GROUND_NOISE] = {"ground_noise", GL_REPEAT, GL_LINEAR, 8, false},
                       [VIEW_UNIT_PANEL] = {"panel", GL_CLAMP_TO_EDGE, GL_NEAREST, 0, false},
                       [VIEW_UNIT_SMOKE] = {"smoke", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, true},
                       [VIEW_UNIT_FLAME_NOISE] = {"flame_noise", GL_REPEAT, GL_LINEAR, 0, true},
                       [VIEW_UNIT_BILLOWS] = {"billows", GL_REPEAT, GL_LINEAR, 0, true},
                       [VIEW_UNIT_SCENE_COLOUR] = {"scene_colour", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_SCENE_DEPTH] = {"scene_depth", GL_CLAMP_TO_EDGE, GL_NEAREST, 0, false},
                       [VIEW_UNIT_VOLUMES] = {"volumes", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false},
                       [VIEW_UNIT_SHADOWS] = {"shadows", GL_CLAMP_TO_EDGE, GL_LINEAR, 0, false}};

static const struct {
    GLenum stored, channels, type;
} formats[] = {[VIEW_ONE_BYTE] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
               [VIEW_FOUR_BYTES] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
               [VIEW_CAIRO_PIXELS] = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV},
               [VIEW_ONE_FLOAT] = {GL_R32F, GL_RED, GL_FLOAT},
               [VIEW_FOUR_FLOATS] = {GL_RGBA32F, GL_RGBA, GL_FLOAT}};

typedef struct {
    GLuint name;
    unsigned version;
} copy;

const char *view_sampler_name(view_unit unit) {
    return units[unit].name;
}

static void delete_copy(gpointer held) {
    glDeleteTextures(1, &((copy *)held)->name);
    g_free(held);
}

GHashTable *view_textures_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, delete_copy);
}

static GLenum kind_of(view_unit unit) {
    return units[unit].solid ? GL_TEXTURE_3D : GL_TEXTURE_2D;
}

// Makes the texture if its name is 0.
static void bind(view_unit unit, GLuint *name) {
    const GLenum kind = kind_of(unit);
    const bool is_new = *name == 0;
    if (is_new) glGenTextures(1, name);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, *name);
    if (!is_new) return;
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, units[unit].wrap);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, units[unit].wrap);
    glTexParameteri(kind, GL_TEXTURE_WRAP_R, units[unit].wrap);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, units[unit].filter);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER,
                    units[unit].mipmaps ? GL_LINEAR_MIPMAP_NEAREST : units[unit].filter);
    glTexParameteri(kind, GL_TEXTURE_MAX_LEVEL, units[unit].mipmaps);
    if (unit == VIEW_UNIT_SHADOWS) glTexParameteri(kind, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void upload(view_unit unit, const view_map *map) {
    uint32_t zero = 0;
    const view_map sent =
        map->texels ? *map : (view_map){.kind = VIEW_FOUR_BYTES, .nx = 1, .ny = 1, .nz = 1, .texels = &zero};
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (units[unit].solid) {
        glTexImage3D(GL_TEXTURE_3D, 0, formats[sent.kind].stored, sent.nx, sent.ny, sent.nz, 0,
                     formats[sent.kind].channels, formats[sent.kind].type, sent.texels);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, formats[sent.kind].stored, sent.nx, sent.ny, 0,
                     formats[sent.kind].channels, formats[sent.kind].type, sent.texels);
    }
    if (units[unit].mipmaps) glGenerateMipmap(kind_of(unit));
}

void view_bind_map(GHashTable *textures, view_unit unit, const view_map *map) {
    copy *held = g_hash_table_lookup(textures, map);
    if (!held) {
        held = g_new0(copy, 1);
        g_hash_table_insert(textures, (gpointer)map, held);
    }
    const bool outdated = held->name == 0 || held->version != map->version;
    bind(unit, &held->name);
    if (outdated) upload(unit, map);
    held->version = map->version;
}

bool view_use_target(view_target *target, int width_px, int height_px, view_unit colour, view_unit depth) {
    width_px = MAX(width_px, 1);
    height_px = MAX(height_px, 1);
    const bool resized = target->width_px != width_px || target->height_px != height_px;
    if (!target->framebuffer) glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (colour != VIEW_UNITS) bind(colour, &target->colour);
    if (colour != VIEW_UNITS && resized) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width_px, height_px, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->colour, 0);
    }
    if (depth != VIEW_UNITS) bind(depth, &target->depth);
    if (depth != VIEW_UNITS && resized) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, width_px, height_px, 0, GL_DEPTH_COMPONENT,
                     GL_UNSIGNED_INT, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, target->depth, 0);
    }
    glDrawBuffer(colour != VIEW_UNITS ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glReadBuffer(colour != VIEW_UNITS ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glViewport(0, 0, width_px, height_px);
    target->width_px = width_px;
    target->height_px = height_px;
    return resized;
}
