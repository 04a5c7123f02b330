/* --verify: compares what is shown with a full repaint from whole copies of clients' buffers. */
#ifndef TOOLS_COMPOSITOR_VERIFY_H
#define TOOLS_COMPOSITOR_VERIFY_H

#include "server.h"

/* Checks a painted frame, before highlighting. Stale pixels are reported, but return DMG_OK. */
enum dmg_status verify_frame(struct server *server, pixman_image_t *frame);

/* Checks the window on a tick that painted nothing, excluding pending damage. */
enum dmg_status verify_window(struct server *server);

#endif
