/* The node tree: creating, destroying, restacking and reparenting. */
#include "scene/tree.h"

#include "scene/addon.h"
#include "scene/leaf_table.h"
#include "scene/record.h"

static struct dmg_node *allocate_node(struct dmg_scene *scene, enum dmg_node_kind kind) {
	struct dmg_node *node = calloc(1, sizeof(*node));
	if (node == NULL) {
		return NULL;
	}
	node->kind = kind;
	node->scene = scene;
	node->clip = DMG_BOX_EVERYWHERE;
	node->scale = DMG_FIXED_ONE;
	node->opacity = node->group_opacity = UINT8_MAX;
	node->is_visible = true;
	dmg_list_init(&node->children);
	dmg_list_init(&node->sibling_link);
	dmg_list_init(&node->dirty_link);
	dmg_list_init(&node->blur_link);
	dmg_list_init(&node->damaged_link);
	dmg_list_init(&node->observer.link);
	dmg_list_init(&node->unsynced_link);
	dmg_list_init(&node->records);
	return node;
}

void dmg_node_free(struct dmg_node *node) {
	if (dmg_node_is_leaf(node)) {
		dmg_leaf_table_remove(node);
	}
	node->scene->mask_count -= node->kind == DMG_NODE_MASK;
	dmg_leaf_damage_finish(&node->damage);
	free(node->backdrop_region);
	free(node);
}

void dmg_scene_request_update(struct dmg_scene *scene) {
	if (scene->needs_update) {
		return;
	}
	scene->needs_update = true;
	for (struct dmg_list *link = scene->views.next; link != &scene->views; link = link->next) {
		const struct dmg_output_listener *listener = &dmg_view_from_link(link)->listener;
		if (listener->needs_update != NULL) {
			listener->needs_update(listener->data);
		}
	}
}

void dmg_node_mark_dirty(struct dmg_node *node) {
	if (dmg_list_empty(&node->dirty_link)) {
		dmg_list_insert(node->scene->dirty.previous, &node->dirty_link);
	}
	dmg_scene_request_update(node->scene);
}

void dmg_node_relink(struct dmg_node *node, struct dmg_list *place) {
	if (place == &node->sibling_link || place->next == &node->sibling_link) {
		return;
	}
	dmg_list_remove(&node->sibling_link);
	dmg_list_insert(place, &node->sibling_link);
	node->is_restacked = true;
	dmg_node_mark_dirty(node);
}

/* Makes a node that its parent does not yet list. */
static struct dmg_node *create_node(struct dmg_node *parent, enum dmg_node_kind kind) {
	struct dmg_node *node = allocate_node(parent->scene, kind);
	if (node == NULL) {
		return NULL;
	}
	if (dmg_node_is_leaf(node) && !dmg_leaf_table_add(node)) {
		free(node);
		return NULL;
	}
	node->parent = parent;
	return node;
}

struct dmg_node *dmg_node_add(struct dmg_node *parent, enum dmg_node_kind kind) {
	struct dmg_node *node = create_node(parent, kind);
	if (node != NULL) {
		dmg_node_relink(node, parent->children.previous);
	}
	return node;
}

bool dmg_node_add_mask(struct dmg_node *owner) {
	if (owner->mask == NULL && (owner->mask = create_node(owner, DMG_NODE_MASK)) != NULL) {
		owner->mask->z_first = owner->z_first;
		owner->mask->z_last = owner->z_last;
		owner->scene->mask_count++;
	}
	return owner->mask != NULL;
}

static void destroy_subtree(struct dmg_node *node) {
	node->is_dying = true;
	dmg_node_destroy_addons(node);
	// A child's addon may destroy its siblings, so this takes the first each time.
	while (!dmg_list_empty(&node->children)) {
		// NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a destroyed child has left the list.
		struct dmg_node *child = dmg_node_from_sibling_link(node->children.next);
		if (child->is_dying) {
			// An addon led here, and an outer call has yet to finish with this child.
			dmg_node_reparent(child, node->scene->root);
		} else {
			destroy_subtree(child);
		}
	}
	if (node->mask != NULL) {
		destroy_subtree(node->mask);
	}
	if (node->source != NULL && node->source->image != NULL) {
		pixman_image_unref(node->source->image);
	}
	free(node->source);
	dmg_node_free_records(node);
	dmg_list_remove(&node->sibling_link);
	dmg_list_remove(&node->dirty_link);
	dmg_list_remove(&node->damaged_link);
	dmg_list_remove(&node->observer.link);
	dmg_list_remove(&node->unsynced_link);
	if (node->current.inherited.opacity != 0) {
		node->parent = NULL;
		dmg_list_insert(&node->scene->destroyed, &node->sibling_link);
		dmg_scene_request_update(node->scene);
	} else {
		dmg_node_free(node);
	}
}

void dmg_node_destroy(struct dmg_node *node) {
	if (node != NULL && node->parent != NULL && !node->is_dying) {
		destroy_subtree(node);
	}
}

enum dmg_status dmg_scene_create(struct dmg_scene **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_scene *scene = calloc(1, sizeof(*scene));
	struct dmg_node *root = allocate_node(scene, DMG_NODE_GROUP);
	if (scene == NULL || root == NULL) {
		free(scene);
		free(root);
		return DMG_ERROR_NO_MEMORY;
	}
	scene->root = root;
	scene->background.alpha = UINT16_MAX;
	dmg_list_init(&scene->views);
	dmg_list_init(&scene->dirty);
	dmg_list_init(&scene->unsynced);
	dmg_list_init(&scene->destroyed);
	dmg_list_init(&scene->blurs);
	dmg_list_init(&scene->damaged);
	// Low enough for a z value to be tripled in a sort key.
	root->z_last = UINT64_C(1) << 62;
	dmg_node_mark_dirty(root);
	*out = scene;
	return DMG_OK;
}

void dmg_scene_free(struct dmg_scene *scene) {
	destroy_subtree(scene->root);
	for (struct dmg_list *link = scene->destroyed.next; link != &scene->destroyed;) {
		struct dmg_node *leaf = dmg_node_from_sibling_link(link);
		link = link->next;
		dmg_node_free(leaf);
	}
	dmg_leaf_table_finish(scene);
	free(scene);
}

struct dmg_node *dmg_scene_root(struct dmg_scene *scene) {
	return scene->root;
}

/* The root has depth 0. */
static int32_t node_depth(const struct dmg_node *node) {
	int32_t depth = 0;
	for (; node->parent != NULL; node = node->parent) {
		depth++;
	}
	return depth;
}

/* Levels of nested groups in the subtree, counting its root. */
static int32_t group_height(const struct dmg_node *node) {
	if (node->kind != DMG_NODE_GROUP) {
		return 0;
	}
	int32_t below = 0;
	for (const struct dmg_node *child = NULL; (child = dmg_tree_next_child(node, child)) != NULL;) {
		below = dmg_max(below, group_height(child));
	}
	return below + 1;
}

enum dmg_status dmg_node_check_parent(const struct dmg_node *parent, struct dmg_node *const *out) {
	const bool is_valid = parent != NULL && parent->kind == DMG_NODE_GROUP && out != NULL;
	return is_valid ? DMG_OK : DMG_ERROR_INVALID;
}

enum dmg_status dmg_node_create_group(struct dmg_node *parent, struct dmg_node **out) {
	const enum dmg_status status = dmg_node_check_parent(parent, out);
	if (status != DMG_OK) {
		return status;
	}
	if (node_depth(parent) >= DMG_MAX_DEPTH) {
		return DMG_ERROR_TOO_DEEP;
	}
	struct dmg_node *node = dmg_node_add(parent, DMG_NODE_GROUP);
	if (node == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = node;
	return DMG_OK;
}

static bool can_restack(const struct dmg_node *node, const struct dmg_node *sibling) {
	return node->parent != NULL &&
		(sibling == NULL || (sibling != node && sibling->parent == node->parent));
}

enum dmg_status dmg_node_place_above(struct dmg_node *node, struct dmg_node *sibling) {
	if (!can_restack(node, sibling)) {
		return DMG_ERROR_INVALID;
	}
	dmg_node_relink(
		node, sibling != NULL ? &sibling->sibling_link : node->parent->children.previous);
	return DMG_OK;
}

enum dmg_status dmg_node_place_below(struct dmg_node *node, struct dmg_node *sibling) {
	if (!can_restack(node, sibling)) {
		return DMG_ERROR_INVALID;
	}
	dmg_node_relink(
		node, sibling != NULL ? sibling->sibling_link.previous : &node->parent->children);
	return DMG_OK;
}

enum dmg_status dmg_node_reparent(struct dmg_node *node, struct dmg_node *parent) {
	if (parent == NULL || parent->kind != DMG_NODE_GROUP || parent->scene != node->scene) {
		return DMG_ERROR_INVALID;
	}
	for (const struct dmg_node *ancestor = parent; ancestor != NULL; ancestor = ancestor->parent) {
		if (ancestor == node) {
			return DMG_ERROR_INVALID;
		}
	}
	if (parent == node->parent) {
		return DMG_OK;
	}
	if (node_depth(parent) + group_height(node) > DMG_MAX_DEPTH) {
		return DMG_ERROR_TOO_DEEP;
	}
	node->parent = parent;
	dmg_node_relink(node, parent->children.previous);
	return DMG_OK;
}
