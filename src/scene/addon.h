/* The pointers that callers and libraries keep on a node. */
#ifndef DMG_SCENE_ADDON_H
#define DMG_SCENE_ADDON_H

#include "scene/scene.h"

/* Removes each addon of a dying node and calls its function, newest first. */
void dmg_node_destroy_addons(struct dmg_node *node);

#endif
