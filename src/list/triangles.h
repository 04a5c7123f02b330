/* The pixels that a GPU can draw for a triangle or a quad. */
#ifndef DMG_LIST_TRIANGLES_H
#define DMG_LIST_TRIANGLES_H

#include "base/box.h"

enum {
	DMG_MAX_STRIPS = 64
};

/* In pixels. */
struct dmg_point {
	float x, y;
};

struct dmg_bounds {
	float x1, y1, x2, y2;
};

/* The triangle of the first three points, and in a quad the one that `second` names. */
struct dmg_triangles {
	struct dmg_point points[4];
	uint8_t second[3];
	bool is_quad;
	/* False for NaN too. */
	bool is_in_range;
	struct dmg_bounds bounds;
};

void dmg_triangles_init(
	struct dmg_triangles *shape, struct dmg_point a, struct dmg_point b, struct dmg_point c);

/* Makes a quad with a fourth point, unless the two triangles have much smaller bounds apart. */
void dmg_triangles_try_add(
	struct dmg_triangles *shape, struct dmg_point point, const uint8_t second[3]);

/* Whether it is a quad that covers its bounds exactly once. */
bool dmg_triangles_is_rectangle(const struct dmg_triangles *shape);

/* Writes boxes that hold the pixels inside the scissor, none empty, and returns how many. */
size_t dmg_triangles_boxes(
	const struct dmg_triangles *shape, pixman_box32_t scissor, pixman_box32_t out[DMG_MAX_STRIPS]);

#endif
