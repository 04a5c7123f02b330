/* A libvncclient viewer. It reads, and so asks for more, only inside viewer_read(). */
#ifndef TESTS_LIVE_VNC_VIEWER_H
#define TESTS_LIVE_VNC_VIEWER_H

#include <rfb/rfbclient.h>

#include "live.h"

struct viewer_options {
	/* The default is "copyrect zrle". */
	const char *encodings;
	/* The default is PIXMAN_x8r8g8b8. */
	pixman_format_code_t format;
	/* Then it takes only Raw. */
	bool cannot_resize;
	/* All that it asks for, if not the whole screen. */
	pixman_rectangle32_t area;
};

struct viewer {
	struct viewer_options options;
	rfbClient *client;
	pixman_image_t *picture;
	uint64_t updates, copied_pixels, drawn_pixels;
	/* The most distances that the copies of one update had. */
	int most_distances;

	GotCopyRectProc copy_rect;
	bool is_copy;
	int distances, dx, dy;
};

struct viewer *viewer_connect(int port, struct viewer_options options);
void viewer_destroy(struct viewer *viewer);

/* Handles the messages that have come. Returns false once the server has closed the connection. */
bool viewer_read(struct viewer *viewer);

/* Counts the pixels of its area that differ from the screenshot. A wrong size counts as one. */
uint64_t viewer_count_differences(const struct viewer *viewer, pixman_image_t *screen);

#endif
