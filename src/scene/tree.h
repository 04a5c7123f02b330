/* Allocating, linking and walking the nodes of a scene. */
#ifndef DMG_SCENE_TREE_H
#define DMG_SCENE_TREE_H

#include "scene/scene.h"

static inline bool dmg_node_is_leaf(const struct dmg_node *node) {
	return node->kind != DMG_NODE_GROUP && node->kind != DMG_NODE_SURFACE;
}

static inline struct dmg_node *dmg_node_from_sibling_link(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_node, sibling_link);
}

/* Iterates over the children from the bottom up. Pass NULL first; returns NULL at the end. */
static inline struct dmg_node *dmg_tree_next_child(
	const struct dmg_node *parent, const struct dmg_node *child) {
	struct dmg_list *link = child != NULL ? child->sibling_link.next : parent->children.next;
	return link != &parent->children ? dmg_node_from_sibling_link(link) : NULL;
}

/* Adds a node on top of the parent's children, checking neither kind. NULL if out of memory. */
struct dmg_node *dmg_node_add(struct dmg_node *parent, enum dmg_node_kind kind);

/* Gives a node a mask, unless it has one. False if out of memory. */
bool dmg_node_add_mask(struct dmg_node *owner);

/* Checks the arguments that all public create functions share. */
enum dmg_status dmg_node_check_parent(const struct dmg_node *parent, struct dmg_node *const *out);

/* Tells the outputs, once between two updates. */
void dmg_scene_request_update(struct dmg_scene *scene);

void dmg_node_mark_dirty(struct dmg_node *node);

/* Moves a node directly above `place`, a link in its parent's list of children. */
void dmg_node_relink(struct dmg_node *node, struct dmg_list *place);

/* Frees a node that is in no list and not in the grid. */
void dmg_node_free(struct dmg_node *node);

/* Frees a scene and its nodes. Its outputs must have been destroyed. */
void dmg_scene_free(struct dmg_scene *scene);

#endif
