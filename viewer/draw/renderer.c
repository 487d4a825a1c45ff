#include "viewer/draw/renderer.h"

#include "backburn/internal/fail.h"
#include "viewer/draw/batches.h"
#include "viewer/draw/frame_uniforms.h"
#include "viewer/draw/programs.h"
#include "viewer/draw/textures.h"

static const float least_rain_mm_h = 0.05f;

struct view_renderer {
    bool to_memory;
    GHashTable *textures;
    view_programs programs;
    view_batches batches;
    view_target solid, volumes, picture, shadows[VIEW_MOST_PANES];
    unsigned shadow_versions[VIEW_MOST_PANES];
};

// One pane being drawn.
typedef struct {
    view_renderer *renderer;
    const view_scene *scene;
    const view_moment *now;
    unsigned variant;
    bb_status status;
    bb_error *err;
} pass;

view_renderer *view_renderer_new(bool to_memory) {
    view_renderer *renderer = g_new0(view_renderer, 1);
    renderer->to_memory = to_memory;
    renderer->textures = view_textures_new();
    view_batches_init(&renderer->batches);
    GLuint uniforms;
    glGenBuffers(1, &uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms);
    glEnable(GL_PROGRAM_POINT_SIZE);
    return renderer;
}

void view_renderer_free(view_renderer *renderer) {
    if (renderer) g_hash_table_unref(renderer->textures);
    g_free(renderer);
}

void view_renderer_forget_scenes(view_renderer *renderer) {
    g_hash_table_remove_all(renderer->textures);
    memset(renderer->shadow_versions, 0, sizeof renderer->shadow_versions);
}

bb_status view_check_card(bb_grid map, int width_px, int height_px, bb_error *err) {
    GLint most_px = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most_px);
    if (MAX(map.nx, map.ny) > most_px) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "the map is %d x %d cells, and this graphics card holds %d a side; import a smaller --area, or "
            "with a larger --cell",
            map.nx, map.ny, most_px);
    }
    const int picture_px = (int)(most_px / view_quality_at(VIEW_BEST_QUALITY).scale);
    if (MAX(width_px, height_px) <= picture_px) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "this graphics card draws at most %d pixels a side; give a smaller --size", picture_px);
}

static void bind_maps(GHashTable *textures, const view_picture *picture, const view_scene *scene) {
    const view_stage *stage = picture->stage;
    const view_map *maps[] = {[VIEW_UNIT_HEIGHTS] = &stage->heights,
                              [VIEW_UNIT_RELIEF] = &stage->relief,
                              [VIEW_UNIT_FLOORS] = &stage->floor,
                              [VIEW_UNIT_CANOPY] = &stage->canopy,
                              [VIEW_UNIT_WHOLE_OVERLAY] = &scene->overlay.whole,
                              [VIEW_UNIT_NEAR_OVERLAY] = &scene->overlay.near,
                              [VIEW_UNIT_BURN] = &scene->burn.map,
                              [VIEW_UNIT_DRAPE] = &scene->drape.map,
                              [VIEW_UNIT_GLOW] = &scene->glow,
                              [VIEW_UNIT_TWIGS] = &stage->twigs,
                              [VIEW_UNIT_CROWNS] = &stage->crowns,
                              [VIEW_UNIT_GROUND_NOISE] = &stage->ground_noise,
                              [VIEW_UNIT_PANEL] = picture->panel,
                              [VIEW_UNIT_SMOKE] = &scene->smoke.map,
                              [VIEW_UNIT_FLAME_NOISE] = &stage->flame_noise,
                              [VIEW_UNIT_BILLOWS] = &stage->billows};
    for (size_t unit = 0; unit < G_N_ELEMENTS(maps); unit++) view_bind_map(textures, unit, maps[unit]);
}

static bool use(pass *of, view_shader shader) {
    if (of->status == BB_OK)
        of->status = view_use_program(&of->renderer->programs, shader, of->variant, of->err);
    return of->status == BB_OK;
}

static void draw(pass *of, view_shader shader, view_list list) {
    if (of->scene->shapes.lists[list]->len > 0 && use(of, shader))
        view_draw_list(&of->renderer->batches, &of->scene->shapes, list);
}

static void draw_shadows(pass *of, int pane) {
    view_renderer *renderer = of->renderer;
    const int side_px = of->now->quality.shadow_px;
    const bool resized =
        view_use_target(&renderer->shadows[pane], side_px, side_px, VIEW_UNITS, VIEW_UNIT_SHADOWS);
    if (!resized && renderer->shadow_versions[pane] == of->scene->shadows.version) return;
    renderer->shadow_versions[pane] = of->scene->shadows.version;
    glClear(GL_DEPTH_BUFFER_BIT);
    draw(of, VIEW_SHADE_CASTERS, VIEW_SHADOW_CASTERS);
}

// From near to far, so that little is shaded and then hidden.
static void draw_solids(pass *of) {
    const float scale = of->now->quality.scale;
    view_use_target(&of->renderer->solid, (int)(scale * of->now->lens.width_px),
                    (int)(scale * of->now->lens.height_px), VIEW_UNIT_SCENE_COLOUR, VIEW_UNIT_SCENE_DEPTH);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw(of, VIEW_SHADE_WALLS, VIEW_PANELS);
    draw(of, VIEW_SHADE_STEMS, VIEW_STEMS);
    draw(of, VIEW_SHADE_SPRAYS, VIEW_SPRAYS);
    draw(of, VIEW_SHADE_BRANCHES, VIEW_BRANCHES);
    draw(of, VIEW_SHADE_TREE_PICTURES, VIEW_TREE_PICTURES);
    draw(of, VIEW_SHADE_TREE_POINTS, VIEW_TREE_POINTS);
    draw(of, VIEW_SHADE_TREE_DOTS, VIEW_TREE_DOTS);
    draw(of, VIEW_SHADE_TERRAIN, VIEW_PATCHES);
}

static void draw_volumes(pass *of) {
    const float scale = of->now->quality.volume_scale;
    view_use_target(&of->renderer->volumes, (int)(scale * of->now->lens.width_px),
                    (int)(scale * of->now->lens.height_px), VIEW_UNIT_VOLUMES, VIEW_UNITS);
    glClear(GL_COLOR_BUFFER_BIT);
    // Flames brighten one another, in any order. Each has dimmed itself by the smoke before it, so the smoke
    // goes behind.
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    draw(of, VIEW_SHADE_FLAMES, VIEW_FLAMES);
    glBlendFunc(GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    if (of->scene->smoke.map.texels && use(of, VIEW_SHADE_SMOKE))
        view_draw_whole_picture(&of->renderer->batches);
    glDisable(GL_BLEND);
}

static bb_status draw_pane(view_renderer *renderer, const view_picture *picture, int pane, bb_error *err) {
    const view_scene *scene = picture->scenes[pane];
    const view_moment *now = picture->moments[pane];
    pass of = {.renderer = renderer,
               .scene = scene,
               .now = now,
               .variant = (scene->burn.history ? VIEW_WITH_FIRE : 0) |
                          (scene->drape.map.texels ? VIEW_WITH_DRAPE : 0) |
                          (scene->rain_mm_h > least_rain_mm_h ? VIEW_WITH_RAIN : 0),
               .err = err};
    const view_frame_uniforms uniforms = view_frame_uniforms_of(picture->stage, scene, now);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
    bind_maps(renderer->textures, picture, scene);
    glEnable(GL_DEPTH_TEST);
    draw_shadows(&of, pane);
    draw_solids(&of);
    glDisable(GL_DEPTH_TEST);
    if (scene->burn.history) draw_volumes(&of);

    glBindFramebuffer(GL_FRAMEBUFFER, renderer->picture.framebuffer);
    const int left_px = pane * picture->panel->nx / picture->panes;
    glViewport(left_px, 0, (pane + 1) * picture->panel->nx / picture->panes - left_px, picture->panel->ny);
    if (use(&of, VIEW_SHADE_FINISH)) view_draw_whole_picture(&renderer->batches);
    return of.status;
}

bb_status view_draw_picture(view_renderer *renderer, const view_picture *picture, bb_error *err) {
    renderer->batches.draw_calls = 0;
    // No shader reads it, so it may borrow a unit.
    if (renderer->to_memory)
        view_use_target(&renderer->picture, picture->panel->nx, picture->panel->ny, VIEW_UNIT_PANEL,
                        VIEW_UNITS);
    bb_status status = BB_OK;
    for (int pane = 0; pane < picture->panes && status == BB_OK; pane++)
        status = draw_pane(renderer, picture, pane, err);
    const GLenum fault = glGetError();
    if (status != BB_OK || fault == GL_NO_ERROR) return status;
    return bb_fail(err, BB_FAILED, "the graphics driver (%s) %s; try a lower --quality or a smaller --size",
                   glGetString(GL_RENDERER),
                   fault == GL_OUT_OF_MEMORY ? "ran out of memory" : "could not draw the picture");
}

int view_draw_calls(const view_renderer *renderer) {
    return renderer->batches.draw_calls;
}

cairo_surface_t *view_read_picture(const view_renderer *renderer) {
    const int width_px = renderer->picture.width_px, height_px = renderer->picture.height_px;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width_px, height_px);
    uint8_t *pixels = cairo_image_surface_get_data(image);
    for (int row = 0; pixels && row < height_px; row++)  // OpenGL's run upward
        glReadPixels(0, height_px - 1 - row, width_px, 1, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                     pixels + (size_t)row * cairo_image_surface_get_stride(image));
    cairo_surface_mark_dirty(image);
    return image;
}
