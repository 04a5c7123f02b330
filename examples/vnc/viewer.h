/*
 * One VNC connection. libvncserver blocks while it reads or writes, so each has a thread and a
 * frame buffer of its own, and a viewer that stalls delays no other.
 */
#ifndef EXAMPLES_VNC_VIEWER_H
#define EXAMPLES_VNC_VIEWER_H

#include <rfb/rfb.h>

#include "capture.h"

struct viewer;

/*
 * Returns a screen for one viewer at a time, or NULL. Create them all before any viewer, since
 * libvncserver resets a global lock for each.
 */
rfbScreenInfoPtr viewer_create_screen(void);

/*
 * Borrows the screen, takes over the socket, and returns NULL on failure. The viewer writes to the
 * eventfd `notify` when it starts to wait for a frame, and when it ends.
 */
struct viewer *viewer_create(
	struct capture *capture, rfbScreenInfoPtr screen, int socket, int notify);

/* Disconnects the viewer, if it has not ended. Takes NULL. */
void viewer_destroy(struct viewer *viewer);

bool viewer_has_ended(const struct viewer *viewer);

/* Whether it has asked for an update. */
bool viewer_is_waiting(const struct viewer *viewer);

/* Tells it that `frame` is up to date, which wakes it if it waits for that. */
void viewer_offer(struct viewer *viewer, uint64_t frame);

#endif
