/* A surface that records the last commit applied to it. */
#ifndef TESTS_UNIT_SURFACE_PROBE_H
#define TESTS_UNIT_SURFACE_PROBE_H

#include <damage/surface.h>

#include "support/bitmap.h"

enum {
	PROBE_MAX_BOXES = 1024
};

struct probe {
	struct dmg_surface *surface;
	const struct dmg_surface_state *state;
	int applied_count;
	/* Orders the last commit among those of all probes. */
	int64_t serial;
	/* Its boxes are copies in the arrays below. */
	struct dmg_commit last;
	pixman_box32_t upload_items[PROBE_MAX_BOXES], surface_items[PROBE_MAX_BOXES];
};

#define PIXELS(x, y, width, height) \
	((struct dmg_fixed_rect){256 * (x), 256 * (y), 256 * (width), 256 * (height)})
#define NO_SOURCE PIXELS(-1, -1, -1, -1)

struct probe *probe_create(uint32_t exact_boxes);
/* With a translucent buffer of this size already committed, and `applied_count` back at zero. */
struct probe *probe_create_shown(int32_t width, int32_t height);
/* The same, and then linked to a parent that has not committed since. */
struct probe *probe_create_child(struct probe *parent, int32_t width, int32_t height);
void probe_destroy(struct probe *probe);

void probe_commit(struct probe *probe);
void probe_set_opaque(struct probe *probe, pixman_box32_t box);

#endif
