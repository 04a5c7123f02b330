/* Z-order numbering of the nodes. */
#ifndef DMG_SCENE_Z_ORDER_H
#define DMG_SCENE_Z_ORDER_H

#include "scene/scene.h"

/*
 * Renumbers after a restack, and clears `is_restacked` on the nodes it renumbers: this node or its
 * outermost restacked ancestor, the restacked siblings next to that, and their subtrees.
 */
void dmg_z_order_update(struct dmg_node *node);

#endif
