/* Surface nodes: following commits, and keeping a child node for each subsurface. */
#include "scene/scene.h"

static void mark_unmirrored(struct dmg_node *node) {
	if (dmg_list_empty(&node->unmirrored_link)) {
		dmg_list_insert(node->scene->unmirrored.previous, &node->unmirrored_link);
	}
}

static void follow_surface(struct dmg_surface_observer *observer, enum dmg_surface_event event,
	const struct dmg_commit *commit) {
	struct dmg_node *node = dmg_container_of(observer, struct dmg_node, observer);
	switch (event) {
	case DMG_SURFACE_APPLIED: {
		const struct dmg_mapping *mapping = dmg_surface_current(node->surface)->mapping;
		dmg_leaf_damage(
			node->content, mapping->buffer_width, mapping->buffer_height, commit->upload_damage);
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
		mark_unmirrored(node);
		break;
	case DMG_SURFACE_DESTROYED:
		node->surface = NULL;
		dmg_node_mark_dirty(node);
		mark_unmirrored(node);
		break;
	}
}

struct dmg_node *dmg_node_of_observer_link(struct dmg_list *link) {
	struct dmg_surface_observer *observer =
		dmg_container_of(link, struct dmg_surface_observer, link);
	return observer->notify == follow_surface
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
	// The commits that came before the node went unseen.
	node->content->last_damaged = ++node->scene->damage_count;
	node->observer.notify = follow_surface;
	dmg_list_insert(dmg_surface_observers(surface), &node->observer.link);
	mark_unmirrored(node);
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

/* The child that stands for an entry of the node's stack. NULL if memory is short. */
static struct dmg_node *child_for(struct dmg_node *node, struct dmg_surface *entry) {
	if (entry == node->surface) {
		return node->content;
	}
	struct dmg_list *observers = dmg_surface_observers(entry);
	for (struct dmg_list *link = observers->next; link != observers; link = link->next) {
		struct dmg_node *mirror = dmg_node_of_observer_link(link);
		if (mirror != NULL && mirror->parent == node) {
			return mirror;
		}
	}
	return add_surface_node(node, entry);
}

/* Destroys the subsurface nodes from `link` up to `end`. */
static void destroy_mirrors(struct dmg_list *link, const struct dmg_list *end) {
	while (link != end) {
		struct dmg_node *child = dmg_node_of_sibling_link(link);
		link = link->next;
		if (child->kind == DMG_NODE_SURFACE) {
			dmg_node_destroy(child);
		}
	}
}

/* Left in place, they would make the siblings above them look restacked. */
static void destroy_departed(struct dmg_node *node) {
	for (struct dmg_node *child = dmg_node_next_child(node, NULL), *next; child != NULL;
		 child = next) {
		next = dmg_node_next_child(node, child);
		if (child != node->content &&
			(child->surface == NULL || dmg_surface_parent(child->surface) != node->surface)) {
			dmg_node_destroy(child);
		}
	}
}

static bool mirror_stack(struct dmg_node *node) {
	destroy_departed(node);
	bool is_complete = true;
	struct dmg_list set_aside;
	dmg_list_init(&set_aside);
	struct dmg_list *last = &node->children;
	struct dmg_surface *entry = NULL;
	while (
		node->surface != NULL && (entry = dmg_surface_stack_next(node->surface, entry)) != NULL) {
		struct dmg_node *child = child_for(node, entry);
		if (child == NULL) {
			is_complete = false;
			continue;
		}
		// One child in the way was raised: restacking all after it would damage them.
		struct dmg_list *in_the_way = last->next;
		if (in_the_way != &node->children && in_the_way->next == &child->sibling_link) {
			dmg_list_remove(in_the_way);
			dmg_list_insert(&set_aside, in_the_way);
		}
		dmg_node_relink(child, last);
		last = &child->sibling_link;
	}
	destroy_mirrors(set_aside.next, &set_aside);
	destroy_mirrors(last->next, &node->children);
	return is_complete;
}

enum dmg_status dmg_scene_mirror_surfaces(struct dmg_scene *scene) {
	struct dmg_list *const done = &scene->mirroring_mark;
	dmg_list_insert(&scene->unmirrored, done);
	while (done->next != &scene->unmirrored) {
		struct dmg_node *node = dmg_container_of(done->next, struct dmg_node, unmirrored_link);
		dmg_list_remove(&node->unmirrored_link);
		if (!mirror_stack(node)) {
			dmg_list_insert(done->previous, &node->unmirrored_link);
		}
	}
	dmg_list_remove(done);
	return dmg_list_empty(&scene->unmirrored) ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

struct dmg_node *dmg_leaf_owner(struct dmg_node *leaf) {
	while (leaf->parent->kind == DMG_NODE_SURFACE) {
		leaf = leaf->parent;
	}
	return leaf;
}

void dmg_content_read_surface(struct dmg_node *content) {
	const struct dmg_surface_state *state = dmg_surface_current(content->parent->surface);
	struct dmg_look *look = &content->next;
	look->width = state->width;
	look->height = state->height;
	look->buffer_width = state->mapping->buffer_width;
	look->buffer_height = state->mapping->buffer_height;
	look->transform = state->mapping->transform;
	look->crop = state->mapping->crop;
	look->filter = dmg_leaf_owner(content)->filter;

	content->next_opaque.is_whole = state->buffer_is_opaque;
	content->next_opaque.count = 0;
	if (state->buffer_is_opaque || state->opaque.count == 0) {
		return;
	}
	// The filter's reach depends on the output, and is taken off there.
	struct dmg_mapping unfiltered = *state->mapping;
	unfiltered.filter = DMG_FILTER_NEAREST;
	struct dmg_largest_boxes largest = {
		.items = content->next_opaque.boxes, .capacity = DMG_MAX_OPAQUE_BOXES};
	for (size_t i = 0; i < state->opaque.count; i++) {
		pixman_box32_t box;
		if (dmg_box_to_buffer(&box, state->opaque.items[i], &unfiltered, DMG_ROUND_INWARD) ==
			DMG_OK) {
			dmg_largest_boxes_add(&largest, box);
		}
	}
	content->next_opaque.count = (uint32_t)largest.count;
}
