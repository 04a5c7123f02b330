/* Surface nodes: they observe commits, and keep a child node for each subsurface. */
#include "scene/surface_node.h"

#include "scene/node.h"
#include "scene/tree.h"

static void mark_unsynced(struct dmg_node *node) {
	if (dmg_list_empty(&node->unsynced_link)) {
		dmg_list_insert(node->scene->unsynced.previous, &node->unsynced_link);
	}
	dmg_scene_request_update(node->scene);
}

static void handle_surface_event(struct dmg_surface_observer *observer,
	enum dmg_surface_event event, const struct dmg_commit *commit) {
	struct dmg_node *node = dmg_container_of(observer, struct dmg_node, observer);
	node->is_source_changed = node->content->is_source_changed = true;
	switch (event) {
	case DMG_SURFACE_APPLIED: {
		const struct dmg_mapping *mapping = dmg_surface_current(node->surface)->mapping;
		dmg_leaf_damage(
			node->content, mapping->buffer_width, mapping->buffer_height, commit->upload_damage);
		node->content->opacity = dmg_surface_current(node->surface)->opacity;
		// Gaining or losing its buffer shows or hides the subsurfaces too.
		if (commit->remapped) {
			dmg_node_mark_dirty(node);
		}
		break;
	}
	case DMG_SURFACE_MOVED:
		dmg_node_mark_dirty(node);
		break;
	case DMG_SURFACE_RESTACKED:
		mark_unsynced(node);
		break;
	case DMG_SURFACE_DESTROYED:
		node->surface = NULL;
		dmg_node_mark_dirty(node);
		mark_unsynced(node);
		break;
	}
}

struct dmg_node *dmg_node_from_observer_link(struct dmg_list *link) {
	struct dmg_surface_observer *observer =
		dmg_container_of(link, struct dmg_surface_observer, link);
	return observer->notify == handle_surface_event
		? dmg_container_of(observer, struct dmg_node, observer)
		: NULL;
}

static struct dmg_node *add_surface_node(struct dmg_node *parent, struct dmg_surface *surface) {
	struct dmg_node *node = dmg_node_add(parent, DMG_NODE_SURFACE);
	if (node == NULL) {
		return NULL;
	}
	node->content = dmg_node_add(node, DMG_NODE_CONTENT);
	if (node->content == NULL) {
		dmg_node_destroy(node);
		return NULL;
	}
	node->placement = DMG_PLACE_SIZE;
	node->filter = DMG_FILTER_BILINEAR;
	node->surface = surface;
	node->content->opacity = dmg_surface_current(surface)->opacity;
	// Commits from before the node existed count as damage now, for dmg_output_blame().
	dmg_leaf_damage(node->content, 0, 0, (struct dmg_boxes){0});
	node->is_source_changed = node->content->is_source_changed = true;
	node->observer.notify = handle_surface_event;
	dmg_list_insert(dmg_surface_observers(surface), &node->observer.link);
	mark_unsynced(node);
	return node;
}

enum dmg_status dmg_node_create_surface(
	struct dmg_node *parent, struct dmg_surface *surface, struct dmg_node **out) {
	if (surface == NULL || dmg_node_check_parent(parent, out) != DMG_OK) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_node *node = add_surface_node(parent, surface);
	if (node == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = node;
	return DMG_OK;
}

/* Returns the child node for an entry of the surface's stack. NULL if out of memory. */
static struct dmg_node *find_or_add_child(struct dmg_node *node, struct dmg_surface *entry) {
	if (entry == node->surface) {
		return node->content;
	}
	struct dmg_list *observers = dmg_surface_observers(entry);
	for (struct dmg_list *link = observers->next; link != observers; link = link->next) {
		struct dmg_node *child = dmg_node_from_observer_link(link);
		if (child != NULL && child->parent == node) {
			return child;
		}
	}
	return add_surface_node(node, entry);
}

/* Destroys the subsurface nodes from `link` up to `end`. */
static void destroy_surface_nodes(struct dmg_list *link, const struct dmg_list *end) {
	while (link != end) {
		struct dmg_node *child = dmg_node_from_sibling_link(link);
		link = link->next;
		if (child->kind == DMG_NODE_SURFACE) {
			dmg_node_destroy(child);
		}
	}
}

/* Removes the nodes of former subsurfaces, which would make the siblings above look restacked. */
static void destroy_unlinked(struct dmg_node *node) {
	for (struct dmg_node *child = dmg_tree_next_child(node, NULL), *next; child != NULL;
		 child = next) {
		next = dmg_tree_next_child(node, child);
		if (child != node->content &&
			(child->surface == NULL || dmg_surface_parent(child->surface) != node->surface)) {
			dmg_node_destroy(child);
		}
	}
}

static bool sync_stack(struct dmg_node *node) {
	destroy_unlinked(node);
	bool is_complete = true;
	struct dmg_list deferred;
	dmg_list_init(&deferred);
	struct dmg_list *last = &node->children;
	struct dmg_surface *entry = NULL;
	while (
		node->surface != NULL && (entry = dmg_surface_stack_next(node->surface, entry)) != NULL) {
		struct dmg_node *child = find_or_add_child(node, entry);
		if (child == NULL) {
			is_complete = false;
			continue;
		}
		// If a single child was raised, unlink it: moving the others past it would damage them.
		struct dmg_list *skipped = last->next;
		if (skipped != &node->children && skipped->next == &child->sibling_link) {
			dmg_list_remove(skipped);
			dmg_list_insert(&deferred, skipped);
		}
		dmg_node_relink(child, last);
		last = &child->sibling_link;
	}
	destroy_surface_nodes(deferred.next, &deferred);
	destroy_surface_nodes(last->next, &node->children);
	return is_complete;
}

enum dmg_status dmg_scene_sync_subsurfaces(struct dmg_scene *scene) {
	struct dmg_list *const cursor = &scene->sync_cursor;
	dmg_list_insert(&scene->unsynced, cursor);
	while (cursor->next != &scene->unsynced) {
		struct dmg_node *node = dmg_container_of(cursor->next, struct dmg_node, unsynced_link);
		dmg_list_remove(&node->unsynced_link);
		if (!sync_stack(node)) {
			dmg_list_insert(cursor->previous, &node->unsynced_link);
		}
	}
	dmg_list_remove(cursor);
	return dmg_list_empty(&scene->unsynced) ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

struct dmg_node *dmg_leaf_owner(struct dmg_node *leaf) {
	if (leaf->kind == DMG_NODE_MASK) {
		return leaf->parent;
	}
	while (leaf->parent->kind == DMG_NODE_SURFACE) {
		leaf = leaf->parent;
	}
	return leaf;
}

void dmg_surface_node_read(struct dmg_node *node) {
	const struct dmg_surface_state *state =
		node->surface != NULL ? dmg_surface_current(node->surface) : NULL;
	node->is_source_changed = false;
	node->has_buffer = state != NULL && state->has_buffer;
	if (state != NULL && node->parent->kind == DMG_NODE_SURFACE) {
		node->x = state->x;
		node->y = state->y;
	}
}

void dmg_content_read_surface(struct dmg_node *content) {
	const struct dmg_surface_state *source = dmg_surface_current(content->parent->surface);
	struct dmg_node_state *state = &content->pending;
	state->width = source->width;
	state->height = source->height;
	state->buffer_width = source->mapping->buffer_width;
	state->buffer_height = source->mapping->buffer_height;
	state->transform = source->mapping->transform;
	state->crop = source->mapping->crop;
	dmg_leaf_set_opaque(content, source->buffer_is_opaque, source->opaque, *source->mapping);
}

void dmg_scene_trim_leaves(struct dmg_scene *scene) {
	for (struct dmg_list *link = scene->damaged.next; link != &scene->damaged;) {
		struct dmg_node *leaf = dmg_container_of(link, struct dmg_node, damaged_link);
		const struct dmg_node *node = leaf->parent;
		link = link->next;
		dmg_leaf_damage_trim(&leaf->damage);
		// A surface with several nodes is trimmed by the first.
		if (leaf->kind == DMG_NODE_CONTENT && node->surface != NULL &&
			dmg_surface_observers(node->surface)->next == &node->observer.link) {
			dmg_surface_trim(node->surface);
		}
		// After a whole period without damage, that trim has given everything back.
		if (leaf->damage_serial <= scene->trim_serial) {
			dmg_list_remove(&leaf->damaged_link);
		}
	}
	scene->trim_serial = scene->damage_serial;
}
