/* --verify: compares what is shown with a full repaint from whole copies of clients' buffers. */
#ifndef EXAMPLES_COMPOSITOR_VERIFY_H
#define EXAMPLES_COMPOSITOR_VERIFY_H

#include "server.h"

/* Checks a frame that has been painted but not tinted. Stale pixels are reported, not an error. */
enum dmg_status verify_frame(struct server *server, pixman_image_t *frame);

/* Checks the window on a tick that painted nothing, outside the damage that awaits a frame. */
enum dmg_status verify_window(struct server *server);

#endif
