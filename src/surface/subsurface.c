/* Trees of surfaces: who waits for whom, and in what order they stand. */
#include "surface/surface.h"

static struct dmg_stack_entry *pending_entry(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_stack_entry, pending_link);
}

static struct dmg_surface *waiting_child(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_surface, family.waiting_link);
}

/* `member` is the surface itself or one of its children. */
static struct dmg_stack_entry *entry_in_stack(
	struct dmg_surface *surface, struct dmg_surface *member) {
	return member == surface ? &member->family.own_entry : &member->family.entry_in_parent;
}

/* Walks all the children, even those not yet in the current stack. Starts and ends with NULL. */
static struct dmg_surface *next_child(struct dmg_surface *surface, struct dmg_surface *child) {
	struct dmg_list *head = &surface->family.pending_stack;
	struct dmg_list *link =
		(child == NULL ? head : &child->family.entry_in_parent.pending_link)->next;
	if (link == &surface->family.own_entry.pending_link) {
		link = link->next;
	}
	return link == head ? NULL : pending_entry(link)->surface;
}

static void entry_init(struct dmg_stack_entry *entry, struct dmg_surface *surface) {
	dmg_list_init(&entry->pending_link);
	dmg_list_init(&entry->current_link);
	entry->surface = surface;
}

void dmg_family_init(struct dmg_surface *surface) {
	struct dmg_surface_family *family = &surface->family;
	dmg_list_init(&family->pending_stack);
	dmg_list_init(&family->current_stack);
	dmg_list_init(&family->waiting);
	dmg_list_init(&family->waiting_link);
	dmg_list_init(&family->holding);
	dmg_list_init(&family->holding_link);
	entry_init(&family->own_entry, surface);
	entry_init(&family->entry_in_parent, surface);
	dmg_list_insert(&family->pending_stack, &family->own_entry.pending_link);
	dmg_list_insert(&family->current_stack, &family->own_entry.current_link);
}

static void leave_parent(struct dmg_surface *surface) {
	struct dmg_surface_family *family = &surface->family;
	struct dmg_surface *parent = family->parent;
	const bool was_in_stack = !dmg_list_empty(&family->entry_in_parent.current_link);
	dmg_list_remove(&family->entry_in_parent.pending_link);
	dmg_list_remove(&family->entry_in_parent.current_link);
	dmg_list_remove(&family->waiting_link);
	dmg_list_remove(&family->holding_link);
	family->parent = NULL;
	dmg_family_move(surface, 0, 0);
	if (was_in_stack) {
		dmg_surface_notify(parent, DMG_SURFACE_RESTACKED, NULL);
	}
}

void dmg_family_finish(struct dmg_surface *surface) {
	leave_parent(surface);
	for (struct dmg_surface *child; (child = next_child(surface, NULL)) != NULL;) {
		leave_parent(child);
	}
}

bool dmg_family_is_synchronized(const struct dmg_surface *surface) {
	for (; surface->family.parent != NULL; surface = surface->family.parent) {
		if (surface->family.is_synchronized) {
			return true;
		}
	}
	return false;
}

void dmg_family_wait(struct dmg_surface *surface) {
	struct dmg_surface_family *family = &surface->family;
	if (family->parent != NULL && dmg_list_empty(&family->waiting_link)) {
		dmg_list_insert(family->parent->family.waiting.previous, &family->waiting_link);
	}
}

void dmg_family_hold(struct dmg_surface *surface) {
	struct dmg_surface_family *family = &surface->family;
	for (; family->parent != NULL && !family->is_synchronized; family = &family->parent->family) {
		if (dmg_list_empty(&family->holding_link)) {
			dmg_list_insert(family->parent->family.holding.previous, &family->holding_link);
		}
	}
}

void dmg_family_move(struct dmg_surface *surface, int32_t x, int32_t y) {
	if (x != surface->state.x || y != surface->state.y) {
		surface->state.x = x;
		surface->state.y = y;
		dmg_surface_notify(surface, DMG_SURFACE_MOVED, NULL);
	}
}

/*
 * Entries that were not displaced have the same order in both stacks. So each run of displaced
 * ones goes right above the entry below it, and the rest of the stack is never visited.
 */
static void place_run(struct dmg_surface_family *family, struct dmg_stack_entry *member) {
	struct dmg_list *head = &family->pending_stack;
	struct dmg_list *link = &member->pending_link;
	while (link != head && pending_entry(link)->is_displaced) {
		link = link->previous;
	}
	struct dmg_list *below =
		link == head ? &family->current_stack : &pending_entry(link)->current_link;
	for (link = link->next; link != head && pending_entry(link)->is_displaced; link = link->next) {
		struct dmg_stack_entry *entry = pending_entry(link);
		entry->is_displaced = false;
		dmg_list_remove(&entry->current_link);
		dmg_list_insert(below, &entry->current_link);
		below = &entry->current_link;
	}
}

void dmg_family_arrange(struct dmg_surface *surface) {
	bool is_restacked = false;
	struct dmg_list *head = &surface->family.waiting;
	for (struct dmg_list *link = head->next; link != head; link = link->next) {
		struct dmg_surface *child = waiting_child(link);
		if (child->family.entry_in_parent.is_displaced) {
			place_run(&surface->family, &child->family.entry_in_parent);
			is_restacked = true;
		}
		if (child->family.has_new_position) {
			child->family.has_new_position = false;
			dmg_family_move(child, child->family.new_x, child->family.new_y);
		}
	}
	if (is_restacked) {
		dmg_surface_notify(surface, DMG_SURFACE_RESTACKED, NULL);
	}
}

void dmg_family_apply_caches(struct dmg_surface *surface) {
	while (!dmg_list_empty(&surface->family.waiting)) {
		struct dmg_surface *child = waiting_child(surface->family.waiting.next);
		dmg_list_remove(&child->family.waiting_link);
		if (child->committed.is_cached) {
			dmg_surface_apply(child);
		}
	}
}

/* Puts a subsurface right above a link of its parent's pending stack. */
static void displace(struct dmg_surface *surface, struct dmg_list *below) {
	struct dmg_stack_entry *entry = &surface->family.entry_in_parent;
	if (below == &entry->pending_link || below->next == &entry->pending_link) {
		return;
	}
	dmg_list_remove(&entry->pending_link);
	dmg_list_insert(below, &entry->pending_link);
	entry->is_displaced = true;
	dmg_family_wait(surface);
}

/* Whether the surface and all that descend from it take no more than this many levels. */
static bool fits_in_levels(struct dmg_surface *surface, int32_t levels) {
	if (surface->family.levels_below < levels || levels <= 0) {
		return levels > 0;
	}
	// Descendants may have left since they were counted.
	int32_t below = 0;
	for (struct dmg_surface *child = NULL; (child = next_child(surface, child)) != NULL;) {
		if (!fits_in_levels(child, levels - 1)) {
			return false;
		}
		below = dmg_max(below, child->family.levels_below + 1);
	}
	surface->family.levels_below = below;
	return true;
}

enum dmg_status dmg_subsurface_link(struct dmg_surface *surface, struct dmg_surface *parent) {
	if (surface == NULL || parent == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (surface->family.has_role) {
		return DMG_ERROR_SUBSURFACE_ROLE;
	}
	int32_t depth = 0;
	for (const struct dmg_surface *above = parent; above != NULL; above = above->family.parent) {
		if (above == surface) {
			return DMG_ERROR_SUBSURFACE_PARENT;
		}
		depth++;
	}
	if (!fits_in_levels(surface, DMG_MAX_DEPTH - depth + 1)) {
		return DMG_ERROR_TOO_DEEP;
	}
	int32_t levels = surface->family.levels_below;
	for (struct dmg_surface *above = parent; above != NULL; above = above->family.parent) {
		above->family.levels_below = dmg_max(above->family.levels_below, ++levels);
	}
	surface->family.has_role = true;
	surface->family.is_synchronized = true;
	surface->family.has_new_position = false;
	surface->family.parent = parent;
	displace(surface, parent->family.pending_stack.previous);
	return DMG_OK;
}

void dmg_subsurface_unlink(struct dmg_surface *surface) {
	leave_parent(surface);
	surface->family.has_role = false;
}

void dmg_subsurface_set_position(struct dmg_surface *surface, int32_t x, int32_t y) {
	surface->family.has_new_position = true;
	surface->family.new_x = x;
	surface->family.new_y = y;
	dmg_family_wait(surface);
}

static enum dmg_status place(struct dmg_surface *surface, struct dmg_surface *sibling, bool above) {
	if (surface == NULL || sibling == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_surface *parent = surface->family.parent;
	if (parent == NULL || sibling == surface ||
		(sibling != parent && sibling->family.parent != parent)) {
		return DMG_ERROR_SUBSURFACE_SIBLING;
	}
	struct dmg_list *link = &entry_in_stack(parent, sibling)->pending_link;
	displace(surface, above ? link : link->previous);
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

/* Descendants that were synchronized only through this surface have nothing left to wait for. */
static void release(struct dmg_surface *surface) {
	if (surface->committed.is_cached) {
		dmg_surface_apply(surface);
	}
	while (!dmg_list_empty(&surface->family.holding)) {
		struct dmg_surface *child =
			dmg_container_of(surface->family.holding.next, struct dmg_surface, family.holding_link);
		dmg_list_remove(&child->family.holding_link);
		if (!child->family.is_synchronized) {
			release(child);
		}
	}
}

void dmg_subsurface_set_synchronized(struct dmg_surface *surface, bool synchronized) {
	const bool was_synchronized = surface->family.is_synchronized;
	surface->family.is_synchronized = synchronized;
	if (dmg_family_is_synchronized(surface)) {
		dmg_family_hold(surface);
	} else if (surface->family.parent != NULL &&
		(was_synchronized || surface->committed.is_cached)) {
		release(surface);
	}
}

struct dmg_surface *dmg_surface_parent(const struct dmg_surface *surface) {
	return surface->family.parent;
}

struct dmg_surface *dmg_surface_stack_next(
	struct dmg_surface *surface, const struct dmg_surface *previous) {
	const struct dmg_list *head = &surface->family.current_stack;
	struct dmg_list *link = head->next;
	if (previous == surface) {
		link = surface->family.own_entry.current_link.next;
	} else if (previous != NULL) {
		const struct dmg_list *last = &previous->family.entry_in_parent.current_link;
		if (previous->family.parent != surface || dmg_list_empty(last)) {
			return NULL;
		}
		link = last->next;
	}
	return link == head ? NULL
						: dmg_container_of(link, struct dmg_stack_entry, current_link)->surface;
}
