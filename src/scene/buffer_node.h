/* Nodes that show the caller's buffers. */
#ifndef DMG_SCENE_BUFFER_NODE_H
#define DMG_SCENE_BUFFER_NODE_H

#include "scene/scene.h"

/* Fills the pending opaque region, which depends on the size and on the buffer. */
void dmg_buffer_node_read(struct dmg_node *node);

#endif
