/* The output: renders the scene to the window. Functions print an error on failure. */
#ifndef TOOLS_COMPOSITOR_SCREEN_H
#define TOOLS_COMPOSITOR_SCREEN_H

#include "server.h"

bool screen_init(struct server *server);
void screen_finish(struct server *server);

/* Applies the window's size and scale to the output. */
void screen_fit_window(struct server *server);

/* Returns the scale that clients are told of, in 120ths. */
int32_t screen_client_scale(const struct screen *screen);

/* Maps a point from output space to layout space. */
void screen_to_layout(const struct server *server, double *x, double *y);

/* Turns the scene's changes into damage. Returns whether there is any to paint. */
bool screen_update(struct server *server);

/* Repaints and presents the damage, if the window can take a frame and there is the memory. */
bool screen_paint(struct server *server);

/* Sends the frame callbacks of visible surfaces. */
void screen_send_frame_callbacks(struct server *server);

#endif
