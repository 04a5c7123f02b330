/* The watched window, and the picture of it that is shown. A function that fails has said why. */
#ifndef EXAMPLES_XMIRROR_MIRROR_H
#define EXAMPLES_XMIRROR_MIRROR_H

#include "options.h"

#include <damage/xcb.h>

struct mirror {
	xcb_connection_t *connection;
	struct dmg_xcb_source *source;
	/* What to paint: the source's own image, or with `changes` a shadow of it. */
	pixman_image_t *picture;
	/* Only for --refine. */
	struct dmg_accumulator *changes;
	/* Fetches that were refused in a row. */
	int refusals;
	uint64_t fetched_pixels, changed_pixels;
};

/* Connects and takes the first picture. Close the mirror even if this fails. */
bool mirror_open(struct mirror *mirror, const struct options *options);

void mirror_close(struct mirror *mirror);

/* Passes on the source's events. Returns whether they hint that it has gone. */
bool mirror_read_events(struct mirror *mirror);

/* Updates the picture, which may take a new size, and adds what changed to `damage` unless NULL. */
bool mirror_update(struct mirror *mirror, struct dmg_accumulator *damage);

pixman_box32_t mirror_bounds(const struct mirror *mirror);

#endif
