/* An X screen as a shadow copy and a history of its moves and damage. */
#ifndef EXAMPLES_VNC_CAPTURE_H
#define EXAMPLES_VNC_CAPTURE_H

#include <damage/damage.h>
#include <damage/xcb.h>
#include <pthread.h>

struct capture {
	xcb_connection_t *connection;
	struct dmg_xcb_source *source;
	struct dmg_move_detector *detector;

	/* Guards the rest, which the viewers' threads use. Never held while waiting for a socket. */
	pthread_mutex_t lock;
	/* The history's newest frame. */
	pixman_image_t *shadow;
	struct dmg_history *history;
};

/* Takes the first frame, or prints why it cannot. Call capture_close() either way. */
bool capture_open(struct capture *capture, const char *display);

void capture_close(struct capture *capture);

/* Reads the X server's events, and returns whether the screen may have changed. */
bool capture_is_due(struct capture *capture);

/* Adds a frame to the history if any pixel changed. Prints why if the source is lost. */
bool capture_update(struct capture *capture);

#endif
