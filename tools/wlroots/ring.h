/*
 * Keeps the detail of a wlroots 0.18 damage ring. Each function calls `stock`, the wlroots function
 * of that purpose, and then narrows a bounding box in `damage` where that is cheaper to paint. They
 * only read the ring, and are for one thread, as wlroots is.
 */
#ifndef TOOLS_WLROOTS_RING_H
#define TOOLS_WLROOTS_RING_H

#include <pixman.h>

#include "module.h"

/* The most rectangles in a result. */
enum {
	RING_MAX_RECTS = 4096
};

void ring_rotate(ring_rotate_function *stock, struct wlr_damage_ring *ring,
	struct wlr_buffer *buffer, pixman_region32_t *damage);

void ring_query(
	ring_query_function *stock, struct wlr_damage_ring *ring, int age, pixman_region32_t *damage);

#endif
