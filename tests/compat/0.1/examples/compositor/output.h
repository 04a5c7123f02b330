/* wl_output: what clients are told about the screen. */
#ifndef EXAMPLES_COMPOSITOR_OUTPUT_H
#define EXAMPLES_COMPOSITOR_OUTPUT_H

#include "surface.h"

bool output_offer(struct server *server);

/* Tells clients the screen's size and scale. */
void output_announce(struct server *server);

/* Tells a surface's client that it has entered or left the output, if that is news. */
void output_set_presence(struct surface *surface, bool present);

#endif
