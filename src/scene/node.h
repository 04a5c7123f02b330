/* What the kinds of leaf share: their making, content damage and opaque regions. */
#ifndef DMG_SCENE_NODE_H
#define DMG_SCENE_NODE_H

#include "scene/scene.h"

/* Checks the arguments as a public create function does. */
enum dmg_status dmg_leaf_create(struct dmg_node *parent, enum dmg_node_kind kind, int32_t width,
	int32_t height, struct dmg_node **out);

/* Writes the largest boxes of a region, which may be NULL, cut to the largest size of a node. */
size_t dmg_keep_largest_boxes(
	pixman_box32_t *out, size_t capacity, const pixman_region32_t *region);

/* Ends the reading of a surface or buffer. The boxes are in the mapping's surface space. */
void dmg_leaf_set_opaque(
	struct dmg_node *leaf, bool is_whole, struct dmg_boxes boxes, struct dmg_mapping mapping);

/* Records damage for the next update, in a content space of `width` by `height`. */
void dmg_leaf_damage(struct dmg_node *leaf, int32_t width, int32_t height, struct dmg_boxes boxes);

#endif
