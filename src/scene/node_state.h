/* The values that determine how a leaf is drawn, apart from its content. */
#ifndef DMG_SCENE_NODE_STATE_H
#define DMG_SCENE_NODE_STATE_H

#include <damage/scene.h>

enum {
	DMG_MAX_OPAQUE_BOXES = 8,
	DMG_MAX_BACKDROP_BOXES = 256,
	/* Positions and scales of nodes are in 16.16 fixed point. */
	DMG_FIXED_SHIFT = 16,
	DMG_FIXED_ONE = 1 << DMG_FIXED_SHIFT,
	/* So that a box on any output, in 256ths of a pixel, still fits int32. */
	DMG_MAX_NODE_SCALE = 16,
};

/* The clip of a node that has none. */
#define DMG_BOX_EVERYWHERE ((pixman_box32_t){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX})

#define DMG_FIXED_MIN ((int64_t)INT32_MIN * DMG_FIXED_ONE)
#define DMG_FIXED_MAX ((int64_t)INT32_MAX * DMG_FIXED_ONE)

struct dmg_fixed_box {
	int64_t x1, y1, x2, y2;
};

/*
 * A node's properties combined with those of its ancestors, in layout space. A whole coordinate
 * times `scale` is exact, so edges that meet in a scaled group meet here too.
 */
struct dmg_inherited_state {
	int64_t x, y;
	struct dmg_fixed_box clip;
	uint32_t scale;
	/* Zero if hidden. */
	uint16_t opacity;
	/* An enum dmg_placement. */
	uint8_t placement;
	/* Whether the node or an ancestor has DMG_PLACE_IN_GROUP. */
	bool is_placed_in_group;
};

/* Where a box that is relative to a node's corner lies in layout space. */
static inline struct dmg_fixed_box dmg_box_to_layout(
	const struct dmg_inherited_state *at, pixman_box32_t box) {
	const int64_t scale = at->scale;
	return (struct dmg_fixed_box){at->x + box.x1 * scale, at->y + box.y1 * scale,
		at->x + box.x2 * scale, at->y + box.y2 * scale};
}

/* Scales a distance that is not negative, and rounds up. */
static inline int32_t dmg_distance_to_layout(
	const struct dmg_inherited_state *at, int32_t distance) {
	return (int32_t)(((int64_t)distance * at->scale + DMG_FIXED_ONE - 1) >> DMG_FIXED_SHIFT);
}

struct dmg_node_state {
	struct dmg_inherited_state inherited;
	int32_t width, height;
	int32_t outset, backdrop_radius;
	pixman_color_t color;
	/* Size of content space: the buffer, or else the node itself. */
	int32_t buffer_width, buffer_height;
	enum dmg_transform transform;
	enum dmg_filter filter;
	/* All zeroes if there is no crop. */
	struct dmg_fixed_rect crop;
};

_Static_assert(sizeof(struct dmg_inherited_state) == 14 * sizeof(int32_t) &&
		sizeof(struct dmg_node_state) == sizeof(struct dmg_inherited_state) + 14 * sizeof(int32_t),
	"states are compared with memcmp(), so they must have no padding");

/* Where a leaf is opaque, in content space. */
struct dmg_opaque_region {
	bool is_whole;
	uint32_t count;
	pixman_box32_t boxes[DMG_MAX_OPAQUE_BOXES];
};

/* Where a leaf blurs, relative to its corner. */
struct dmg_backdrop_region {
	size_t count;
	pixman_box32_t extents, boxes[DMG_MAX_BACKDROP_BOXES];
};

#endif
