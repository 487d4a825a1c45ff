// Where pictures go: a window, or memory.
#ifndef BACKBURN_VIEWER_SCREEN_H
#define BACKBURN_VIEWER_SCREEN_H

#include <SDL.h>

#include "viewer/draw/renderer.h"
#include "viewer/panel/panel.h"

// Start it at zero.
typedef struct {
    SDL_Window *window;
    SDL_GLContext context;
    view_renderer *renderer;
    view_map panel;
} view_screen;

// Without `title` it needs no display. It must be closed even if this fails.
bb_status view_screen_open(view_screen *screen, const char *title, int width_px, int height_px,
                           bb_error *err);
void view_screen_close(view_screen *screen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(view_screen, view_screen_close)

// As the driver calls itself.
const char *view_card_name(void);

typedef struct {
    view_panel_kind panel;
    const char *message;  // may be NULL
    view_quality quality;
    double animation_s;
    bool waits;  // for every tree
} view_shot;

// Returns when the card has finished.
bb_status view_shoot(view_screen *screen, view_session *session, const view_tools *tools,
                     const view_shot *shot, bb_error *err);

#endif
