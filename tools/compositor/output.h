/* wl_output: what clients are told about the screen. */
#ifndef TOOLS_COMPOSITOR_OUTPUT_H
#define TOOLS_COMPOSITOR_OUTPUT_H

#include "surface.h"

bool output_create_global(struct server *server);

/* Sends the screen's size and scale to all clients. */
void output_broadcast(struct server *server);

/* Sends wl_surface.enter or leave, if the state has changed. */
void output_set_entered(struct surface *surface, bool entered);

#endif
