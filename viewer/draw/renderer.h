// Draws scenes with OpenGL 3.3. It needs a current context, and its objects go with that context.
#ifndef BACKBURN_VIEWER_RENDERER_H
#define BACKBURN_VIEWER_RENDERER_H

#include "viewer/scene/scene.h"

typedef struct view_renderer view_renderer;

// With `to_memory` its pictures are for view_read_picture, and otherwise for the window.
view_renderer *view_renderer_new(bool to_memory);
void view_renderer_free(view_renderer *renderer);

// Before it draws new scenes, whose maps count their versions from the start.
void view_renderer_forget_scenes(view_renderer *renderer);

// Refuses a map or a picture that is too large for the card.
bb_status view_check_card(bb_grid map, int width_px, int height_px, bb_error *err);

typedef struct {
    const view_stage *stage;
    const view_scene *scenes[VIEW_MOST_PANES];  // side by side, each as wide as its lens
    const view_moment *moments[VIEW_MOST_PANES];
    int panes;
    const view_map *panel;  // as large as the whole picture
} view_picture;

bb_status view_draw_picture(view_renderer *renderer, const view_picture *picture, bb_error *err);

// Of the last picture.
int view_draw_calls(const view_renderer *renderer);
cairo_surface_t *view_read_picture(const view_renderer *renderer);

#endif
