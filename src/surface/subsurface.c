/* The subsurface tree: parents, z-order, and the children that wait for a parent's commit. */
#include "surface/subsurface.h"

static struct dmg_stack_entry *pending_entry(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_stack_entry, pending_link);
}

static struct dmg_surface *waiting_child(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_surface, tree.waiting_link);
}

/* `member` is the surface itself or one of its children. */
static struct dmg_stack_entry *entry_in_stack(
	struct dmg_surface *surface, struct dmg_surface *member) {
	return member == surface ? &member->tree.self_entry : &member->tree.entry_in_parent;
}

/* Iterates over the children in the pending stack. Pass NULL first; returns NULL at the end. */
static struct dmg_surface *next_child(struct dmg_surface *surface, struct dmg_surface *child) {
	struct dmg_list *head = &surface->tree.pending_stack;
	struct dmg_list *link =
		(child == NULL ? head : &child->tree.entry_in_parent.pending_link)->next;
	if (link == &surface->tree.self_entry.pending_link) {
		link = link->next;
	}
	return link == head ? NULL : pending_entry(link)->surface;
}

static void entry_init(struct dmg_stack_entry *entry, struct dmg_surface *surface) {
	dmg_list_init(&entry->pending_link);
	dmg_list_init(&entry->current_link);
	entry->surface = surface;
}

void dmg_subsurface_tree_init(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	dmg_list_init(&tree->pending_stack);
	dmg_list_init(&tree->current_stack);
	dmg_list_init(&tree->waiting);
	dmg_list_init(&tree->waiting_link);
	dmg_list_init(&tree->cached);
	dmg_list_init(&tree->cached_link);
	entry_init(&tree->self_entry, surface);
	entry_init(&tree->entry_in_parent, surface);
	dmg_list_insert(&tree->pending_stack, &tree->self_entry.pending_link);
	dmg_list_insert(&tree->current_stack, &tree->self_entry.current_link);
}

static void detach_from_parent(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	struct dmg_surface *parent = tree->parent;
	const bool was_in_stack = !dmg_list_empty(&tree->entry_in_parent.current_link);
	dmg_list_remove(&tree->entry_in_parent.pending_link);
	dmg_list_remove(&tree->entry_in_parent.current_link);
	dmg_list_remove(&tree->waiting_link);
	dmg_list_remove(&tree->cached_link);
	tree->parent = NULL;
	dmg_subsurface_move(surface, 0, 0);
	if (was_in_stack) {
		dmg_surface_notify(parent, DMG_SURFACE_RESTACKED, NULL);
	}
}

void dmg_subsurface_tree_finish(struct dmg_surface *surface) {
	detach_from_parent(surface);
	for (struct dmg_surface *child; (child = next_child(surface, NULL)) != NULL;) {
		detach_from_parent(child);
	}
}

bool dmg_subsurface_is_synchronized(const struct dmg_surface *surface) {
	for (; surface->tree.parent != NULL; surface = surface->tree.parent) {
		if (surface->tree.is_synchronized) {
			return true;
		}
	}
	return false;
}

void dmg_subsurface_wait_for_parent(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	if (tree->parent != NULL && dmg_list_empty(&tree->waiting_link)) {
		dmg_list_insert(tree->parent->tree.waiting.previous, &tree->waiting_link);
	}
}

void dmg_subsurface_mark_cached(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	for (; tree->parent != NULL && !tree->is_synchronized; tree = &tree->parent->tree) {
		if (dmg_list_empty(&tree->cached_link)) {
			dmg_list_insert(tree->parent->tree.cached.previous, &tree->cached_link);
		}
	}
}

void dmg_subsurface_move(struct dmg_surface *surface, int32_t x, int32_t y) {
	if (x != surface->state.x || y != surface->state.y) {
		surface->state.x = x;
		surface->state.y = y;
		dmg_surface_notify(surface, DMG_SURFACE_MOVED, NULL);
	}
}

/*
 * Copies one run of adjacent restacked entries from the pending stack to the current one. All other
 * entries have the same order in both, so the rest of the stack need not be visited.
 */
static void place_run(struct dmg_subsurface_tree *tree, struct dmg_stack_entry *member) {
	struct dmg_list *head = &tree->pending_stack;
	struct dmg_list *link = &member->pending_link;
	while (link != head && pending_entry(link)->is_restacked) {
		link = link->previous;
	}
	struct dmg_list *below =
		link == head ? &tree->current_stack : &pending_entry(link)->current_link;
	for (link = link->next; link != head && pending_entry(link)->is_restacked; link = link->next) {
		struct dmg_stack_entry *entry = pending_entry(link);
		entry->is_restacked = false;
		dmg_list_remove(&entry->current_link);
		dmg_list_insert(below, &entry->current_link);
		below = &entry->current_link;
	}
}

void dmg_subsurface_tree_apply(struct dmg_surface *surface) {
	bool has_restacked = false;
	struct dmg_list *head = &surface->tree.waiting;
	for (struct dmg_list *link = head->next; link != head; link = link->next) {
		struct dmg_surface *child = waiting_child(link);
		if (child->tree.entry_in_parent.is_restacked) {
			place_run(&surface->tree, &child->tree.entry_in_parent);
			has_restacked = true;
		}
		if (child->tree.has_new_position) {
			child->tree.has_new_position = false;
			dmg_subsurface_move(child, child->tree.new_x, child->tree.new_y);
		}
	}
	if (has_restacked) {
		dmg_surface_notify(surface, DMG_SURFACE_RESTACKED, NULL);
	}
}

struct dmg_surface *dmg_subsurface_tree_pop_waiting(struct dmg_subsurface_tree *tree) {
	if (dmg_list_empty(&tree->waiting)) {
		return NULL;
	}
	struct dmg_surface *child = waiting_child(tree->waiting.next);
	dmg_list_remove(&child->tree.waiting_link);
	return child;
}

struct dmg_surface *dmg_subsurface_tree_pop_cached(struct dmg_subsurface_tree *tree) {
	if (dmg_list_empty(&tree->cached)) {
		return NULL;
	}
	struct dmg_surface *child =
		dmg_container_of(tree->cached.next, struct dmg_surface, tree.cached_link);
	dmg_list_remove(&child->tree.cached_link);
	return child;
}

/* Moves a subsurface directly above a link of its parent's pending stack. */
static void restack_above(struct dmg_surface *surface, struct dmg_list *below) {
	struct dmg_stack_entry *entry = &surface->tree.entry_in_parent;
	if (below == &entry->pending_link || below->next == &entry->pending_link) {
		return;
	}
	dmg_list_remove(&entry->pending_link);
	dmg_list_insert(below, &entry->pending_link);
	entry->is_restacked = true;
	dmg_subsurface_wait_for_parent(surface);
}

/* Whether the subtree, counting its root, is at most `levels` deep. */
static bool fits_in_depth(struct dmg_surface *surface, int32_t levels) {
	if (surface->tree.height < levels || levels <= 0) {
		return levels > 0;
	}
	// The height is only an upper bound, as descendants may have been unlinked. Recompute it.
	int32_t below = 0;
	for (struct dmg_surface *child = NULL; (child = next_child(surface, child)) != NULL;) {
		if (!fits_in_depth(child, levels - 1)) {
			return false;
		}
		below = dmg_max(below, child->tree.height + 1);
	}
	surface->tree.height = below;
	return true;
}

enum dmg_status dmg_subsurface_link(struct dmg_surface *surface, struct dmg_surface *parent) {
	if (surface == NULL || parent == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (surface->tree.has_role) {
		return DMG_ERROR_SUBSURFACE_ROLE;
	}
	int32_t depth = 0;
	for (const struct dmg_surface *above = parent; above != NULL; above = above->tree.parent) {
		if (above == surface) {
			return DMG_ERROR_SUBSURFACE_PARENT;
		}
		depth++;
	}
	if (!fits_in_depth(surface, DMG_MAX_DEPTH - depth + 1)) {
		return DMG_ERROR_TOO_DEEP;
	}
	int32_t levels = surface->tree.height;
	for (struct dmg_surface *above = parent; above != NULL; above = above->tree.parent) {
		above->tree.height = dmg_max(above->tree.height, ++levels);
	}
	surface->tree.has_role = true;
	surface->tree.is_synchronized = true;
	surface->tree.has_new_position = false;
	surface->tree.parent = parent;
	restack_above(surface, parent->tree.pending_stack.previous);
	return DMG_OK;
}

void dmg_subsurface_unlink(struct dmg_surface *surface) {
	detach_from_parent(surface);
	surface->tree.has_role = false;
}

void dmg_subsurface_set_position(struct dmg_surface *surface, int32_t x, int32_t y) {
	surface->tree.has_new_position = true;
	surface->tree.new_x = x;
	surface->tree.new_y = y;
	dmg_subsurface_wait_for_parent(surface);
}

static enum dmg_status place(struct dmg_surface *surface, struct dmg_surface *sibling, bool above) {
	if (surface == NULL || sibling == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_surface *parent = surface->tree.parent;
	if (parent == NULL || sibling == surface ||
		(sibling != parent && sibling->tree.parent != parent)) {
		return DMG_ERROR_SUBSURFACE_SIBLING;
	}
	struct dmg_list *link = &entry_in_stack(parent, sibling)->pending_link;
	restack_above(surface, above ? link : link->previous);
	return DMG_OK;
}

enum dmg_status dmg_subsurface_place_above(
	struct dmg_surface *surface, struct dmg_surface *sibling) {
	return place(surface, sibling, true);
}

enum dmg_status dmg_subsurface_place_below(
	struct dmg_surface *surface, struct dmg_surface *sibling) {
	return place(surface, sibling, false);
}

struct dmg_surface *dmg_surface_parent(const struct dmg_surface *surface) {
	return surface->tree.parent;
}

struct dmg_surface *dmg_surface_stack_next(
	struct dmg_surface *surface, const struct dmg_surface *previous) {
	const struct dmg_list *head = &surface->tree.current_stack;
	struct dmg_list *link = head->next;
	if (previous == surface) {
		link = surface->tree.self_entry.current_link.next;
	} else if (previous != NULL) {
		const struct dmg_list *last = &previous->tree.entry_in_parent.current_link;
		if (previous->tree.parent != surface || dmg_list_empty(last)) {
			return NULL;
		}
		link = last->next;
	}
	return link == head ? NULL
						: dmg_container_of(link, struct dmg_stack_entry, current_link)->surface;
}
