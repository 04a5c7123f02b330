/* The source window and its current image. Functions print an error on failure. */
#ifndef TOOLS_XMIRROR_MIRROR_H
#define TOOLS_XMIRROR_MIRROR_H

#include "options.h"

#include <damage/xcb.h>

struct mirror {
	xcb_connection_t *connection;
	int fd;
	struct dmg_xcb_source *source;
	/* The image to paint: the source's own, or with --refine a shadow copy. */
	pixman_image_t *image;
	/* Only for --refine. */
	struct dmg_accumulator *changes;
	/* Consecutive fetches that the server rejected. */
	int fetch_failures;
	uint64_t fetched_pixels, changed_pixels;
};

/* Connects and fetches the first image. Call mirror_close() even if this fails. */
bool mirror_open(struct mirror *mirror, const struct options *options);

void mirror_close(struct mirror *mirror);

/* Dispatches the source's events. Returns true if the source may have gone. */
bool mirror_read_events(struct mirror *mirror);

/* Updates the image, which may change size. Adds what changed to `damage`, if not NULL. */
bool mirror_update(struct mirror *mirror, struct dmg_accumulator *damage);

pixman_box32_t mirror_bounds(const struct mirror *mirror);

#endif
