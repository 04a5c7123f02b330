/* From the scene to the window: the way of a frame. Functions that fail say why. */
#ifndef EXAMPLES_COMPOSITOR_SCREEN_H
#define EXAMPLES_COMPOSITOR_SCREEN_H

#include "server.h"

bool screen_init(struct server *server);
void screen_finish(struct server *server);

/* Takes the window's size and scale. */
void screen_fit_window(struct server *server);

/* Carries a point from output space to layout space. */
void screen_to_layout(const struct server *server, double *x, double *y);

/* Turns the scene's changes into damage. Returns whether there is any to paint. */
bool screen_update(struct server *server);

/* Repaints and presents the damage, if the window can take a frame. */
bool screen_paint(struct server *server);

/* Answers the frame callbacks of the surfaces that can be seen. */
void screen_send_frame_callbacks(struct server *server);

#endif
