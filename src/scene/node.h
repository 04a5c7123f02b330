/* Content damage of leaves. */
#ifndef DMG_SCENE_NODE_H
#define DMG_SCENE_NODE_H

#include "scene/scene.h"

/* Records damage for the next update, in a content space of `width` by `height`. */
void dmg_leaf_damage(struct dmg_node *leaf, int32_t width, int32_t height, struct dmg_boxes boxes);

#endif
