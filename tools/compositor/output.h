/* wl_output and xdg-output: what clients are told about the screen. */
#ifndef TOOLS_COMPOSITOR_OUTPUT_H
#define TOOLS_COMPOSITOR_OUTPUT_H

#include "surface.h"

bool output_create_globals(struct server *server);

/* Sends the screen's size and scale to all clients. */
void output_broadcast(struct server *server);

/* Sends a surface the buffer scale and transform that suit the screen, if they have changed. */
void output_send_preferences(struct surface *surface);

/* Sends wl_surface.enter or leave, if the state has changed. */
void output_set_entered(struct surface *surface, bool entered);

#endif
