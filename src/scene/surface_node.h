/* Nodes that show a surface and its subsurfaces. */
#ifndef DMG_SCENE_SURFACE_NODE_H
#define DMG_SCENE_SURFACE_NODE_H

#include "scene/scene.h"

/* Adds, removes and reorders the children of surface nodes to match their surfaces' stacks. */
enum dmg_status dmg_scene_sync_subsurfaces(struct dmg_scene *scene);

/* Fills a content leaf's pending state and opaque region from its surface. */
void dmg_content_read_surface(struct dmg_node *content);

/* The surface node that owns a link in a surface's observers, or NULL for any other observer. */
struct dmg_node *dmg_node_from_observer_link(struct dmg_list *link);

/* The node that the caller created: for content the outermost surface node, for a mask its owner.
 */
struct dmg_node *dmg_leaf_owner(struct dmg_node *leaf);

/* Reads whether the surface has a buffer, and a subsurface's position. */
void dmg_surface_node_read(struct dmg_node *node);

/* Gives back the burst memory of leaves, and of the surfaces that they show. */
void dmg_scene_trim_leaves(struct dmg_scene *scene);

#endif
