/* The values that determine how a leaf is drawn, apart from its content. */
#ifndef DMG_SCENE_NODE_STATE_H
#define DMG_SCENE_NODE_STATE_H

#include <damage/scene.h>

enum {
	DMG_MAX_OPAQUE_BOXES = 8
};

/* The clip of a node that has none. */
#define DMG_BOX_EVERYWHERE ((pixman_box32_t){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX})

/* A node's properties combined with those of its ancestors, in layout space. */
struct dmg_inherited_state {
	int64_t x, y;
	pixman_box32_t clip;
	/* Zero if hidden. */
	uint32_t opacity;
	enum dmg_placement placement;
};

struct dmg_node_state {
	struct dmg_inherited_state inherited;
	int32_t width, height;
	int32_t outset, backdrop_radius;
	pixman_color_t color;
	/* Size of content space: a surface's buffer, or else the node itself. */
	int32_t buffer_width, buffer_height;
	enum dmg_transform transform;
	enum dmg_filter filter;
	/* All zeroes if there is no crop. */
	struct dmg_fixed_rect crop;
};

_Static_assert(sizeof(struct dmg_inherited_state) == 10 * sizeof(int32_t) &&
		sizeof(struct dmg_node_state) == sizeof(struct dmg_inherited_state) + 14 * sizeof(int32_t),
	"states are compared with memcmp(), so they must have no padding");

/* Where a leaf is opaque, in content space. */
struct dmg_opaque_region {
	bool is_whole;
	uint32_t count;
	pixman_box32_t boxes[DMG_MAX_OPAQUE_BOXES];
};

#endif
