/*
 * The content updates of wl_surface.commit. Each surface has a queue. An update depends on the one
 * before it, and takes as dependencies what its children have committed in synchronized mode since.
 * It is blocked while it is held or has a blocked dependency. A desynchronized update is applied,
 * with its dependencies, once it is first in its queue and not blocked. A synchronized one is
 * applied only as a dependency.
 *
 * With a root R, its synchronized child A and A's child B, after the commits B, A, B, B:
 *
 *     R:
 *     A:  a1
 *         |
 *     B:  b1  b2+b3
 *
 * A commit of R would apply a1 and b1, so b2 stays apart from b1. A commit of A would instead merge
 * into a1, which gives b1 and b2+b3 the same dependent, and then those merge too.
 *
 * An update merges into the one before it as soon as they must be applied together: it is not
 * blocked, and either it is desynchronized, or both are synchronized and have the same dependent.
 * Holds come only with a commit, so nothing can separate them later. With no holds, a queue is
 * therefore at most one longer than its parent's.
 *
 * The updates that have a dependent are a prefix of their queue. Every update in front of a
 * desynchronized one is scheduled: it is desynchronized itself, or its dependent is scheduled.
 */
#include "surface/queue.h"

#include "surface/apply.h"
#include "surface/placement.h"
#include "surface/subsurface.h"
#include "surface/update.h"

static bool is_blocked(const struct dmg_update *update) {
	return update->holds > 0 || update->blocked_dependencies > 0;
}

/* Whether it will be applied without another commit, once nothing is held. */
static bool is_scheduled(const struct dmg_update *update) {
	while (update != NULL && update->is_synchronized) {
		update = update->dependent;
	}
	return update != NULL;
}

static struct dmg_update *first_dependency(struct dmg_update *update) {
	return dmg_list_empty(&update->dependencies)
		? NULL
		: dmg_container_of(update->dependencies.next, struct dmg_update, dependency_link);
}

/* Whether an update that is not blocked, with this mode and dependent, merges into `earlier`. */
static bool can_join(
	const struct dmg_update *earlier, bool is_synchronized, const struct dmg_update *dependent) {
	return earlier != NULL &&
		(!is_synchronized || (earlier->is_synchronized && earlier->dependent == dependent));
}

static void add_dependency(struct dmg_update *update, struct dmg_update *dependency);

/* If it merges, `update` is gone. */
static void try_merge(struct dmg_update *update) {
	struct dmg_update *earlier = dmg_update_previous(update);
	if (is_blocked(update) || !can_join(earlier, update->is_synchronized, update->dependent)) {
		return;
	}
	dmg_update_merge(earlier, update);
	for (struct dmg_update *dependency; (dependency = first_dependency(update)) != NULL;) {
		add_dependency(earlier, dependency);
	}
	dmg_update_remove(update);
}

static void add_dependency(struct dmg_update *update, struct dmg_update *dependency) {
	dependency->dependent = update;
	dmg_list_remove(&dependency->dependency_link);
	dmg_list_insert(update->dependencies.previous, &dependency->dependency_link);
	update->blocked_dependencies += is_blocked(dependency);
	try_merge(dependency);
}

/* Call it when a dependency of `update`, which may be NULL, stops blocking it. */
static void unblock(struct dmg_update *update) {
	for (; update != NULL; update = update->dependent) {
		update->blocked_dependencies--;
		if (is_blocked(update)) {
			return;
		}
		update->surface->queue.was_unblocked = true;
	}
}

static void clear_dependent(struct dmg_update *update) {
	if (is_blocked(update)) {
		unblock(update->dependent);
	}
	update->dependent = NULL;
	dmg_list_remove(&update->dependency_link);
}

static void merge_all(struct dmg_surface *surface) {
	for (struct dmg_update *update = dmg_update_first(surface), *next; update != NULL;
		 update = next) {
		next = dmg_update_next(update);
		try_merge(update);
	}
}

static void apply_graph(struct dmg_update *update) {
	dmg_update_apply(update);
	for (struct dmg_update *dependency; (dependency = first_dependency(update)) != NULL;) {
		apply_graph(dependency);
	}
	dmg_update_remove(update);
}

/* Only the first update can be ready: any that could follow it at once have merged into it. */
static void apply_if_ready(struct dmg_surface *surface) {
	struct dmg_update *first = dmg_update_first(surface);
	if (first != NULL && !first->is_synchronized && !is_blocked(first)) {
		apply_graph(first);
	}
}

static void settle_ancestors(struct dmg_surface *surface) {
	if (surface->tree.parent != NULL && surface->tree.parent->queue.was_unblocked) {
		dmg_queue_settle(surface->tree.parent);
	}
}

void dmg_queue_settle(struct dmg_surface *surface) {
	surface->queue.was_unblocked = false;
	merge_all(surface);
	settle_ancestors(surface);
	apply_if_ready(surface);
}

/* Desynchronizes the updates that nothing has scheduled. */
static void schedule_all(struct dmg_surface *surface) {
	struct dmg_update *update = dmg_update_last(surface);
	if (update == NULL || is_scheduled(update)) {
		return;
	}
	for (; update != NULL && !is_scheduled(update->dependent);
		 update = dmg_update_previous(update)) {
		clear_dependent(update);
		update->is_synchronized = false;
	}
	merge_all(surface);
}

static struct dmg_surface *waiting_child(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_surface, tree.waiting_link);
}

/* Returns the first of the child's updates that a commit of its parent would depend on, or NULL. */
static struct dmg_update *first_waiting_update(struct dmg_surface *child) {
	struct dmg_update *first = NULL, *update = dmg_update_last(child);
	if (update != NULL && update->is_synchronized) {
		for (; update != NULL && update->dependent == NULL; update = dmg_update_previous(update)) {
			first = update;
		}
	}
	return first;
}

static bool has_blocked_children(struct dmg_surface *surface) {
	struct dmg_list *head = &surface->tree.waiting;
	for (struct dmg_list *link = head->next; link != head; link = link->next) {
		for (struct dmg_update *update = first_waiting_update(waiting_child(link)); update != NULL;
			 update = dmg_update_next(update)) {
			if (is_blocked(update)) {
				return true;
			}
		}
	}
	return false;
}

static void take_children(struct dmg_update *update) {
	struct dmg_list *head = &update->surface->tree.waiting;
	while (!dmg_list_empty(head)) {
		struct dmg_surface *child = waiting_child(head->next);
		dmg_list_remove(&child->tree.waiting_link);
		dmg_placement_commit(child, update);
		for (struct dmg_update *dependency = first_waiting_update(child), *next; dependency != NULL;
			 dependency = next) {
			next = dmg_update_next(dependency);
			add_dependency(update, dependency);
		}
	}
}

enum dmg_status dmg_queue_commit(
	struct dmg_surface *surface, const struct dmg_geometry *geometry, void *data, uint32_t holds) {
	const bool is_synchronized = dmg_subsurface_is_synchronized(surface);
	const bool will_block = holds > 0 || has_blocked_children(surface);
	// Such a caller would pair the new buffer with the older update, and read outside it.
	const bool replaces_queued_buffer = surface->has_one_buffer_slot &&
		surface->pending.changes.attached && surface->queue.length > 0;
	bool is_separate = will_block ||
		!(replaces_queued_buffer || can_join(dmg_update_last(surface), is_synchronized, NULL));
	if (is_separate && surface->queue.length == DMG_MAX_QUEUED_UPDATES) {
		return DMG_ERROR_TOO_MANY_UPDATES;
	}
	if (is_separate && !dmg_update_reserve(surface)) {
		if (will_block) {
			return DMG_ERROR_NO_MEMORY;
		}
		// The inline update is in the queue. Joining the last one only applies this too early.
		is_separate = false;
	}
	if (!is_synchronized) {
		schedule_all(surface);
	}
	struct dmg_update *update = is_separate ? dmg_update_append(surface) : dmg_update_last(surface);
	if (is_separate) {
		update->is_synchronized = is_synchronized;
		update->holds = holds;
	}
	dmg_update_take_pending(update, geometry, data);
	take_children(update);
	if (is_synchronized) {
		dmg_placement_wait_for_parent(surface);
		dmg_subsurface_mark_cached(surface);
	}
	settle_ancestors(surface);
	apply_if_ready(surface);
	return DMG_OK;
}

bool dmg_queue_release(struct dmg_surface *surface, const void *data) {
	struct dmg_update *update = dmg_update_first(surface);
	while (update != NULL && (update->data != data || update->holds == 0)) {
		update = dmg_update_next(update);
	}
	if (update == NULL) {
		return false;
	}
	update->holds--;
	if (!is_blocked(update)) {
		unblock(update->dependent);
		dmg_queue_settle(surface);
	}
	return true;
}

static struct dmg_surface *cached_child(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_surface, tree.cached_link);
}

static void schedule_subtree(struct dmg_surface *surface) {
	schedule_all(surface);
	struct dmg_list *head = &surface->tree.cached;
	for (struct dmg_list *link = head->next; link != head; link = link->next) {
		if (!cached_child(link)->tree.is_synchronized) {
			schedule_subtree(cached_child(link));
		}
	}
}

static void apply_subtree(struct dmg_surface *surface) {
	apply_if_ready(surface);
	while (!dmg_list_empty(&surface->tree.cached)) {
		struct dmg_surface *child = cached_child(surface->tree.cached.next);
		dmg_list_remove(&child->tree.cached_link);
		if (!child->tree.is_synchronized) {
			apply_subtree(child);
		}
	}
}

/* Everything merges first, so that each surface's updates arrive as one. */
void dmg_queue_desynchronize(struct dmg_surface *surface) {
	schedule_subtree(surface);
	settle_ancestors(surface);
	apply_subtree(surface);
}

void dmg_queue_detach(struct dmg_surface *surface) {
	for (struct dmg_update *update = dmg_update_first(surface); update != NULL;
		 update = dmg_update_next(update)) {
		update->is_synchronized = !is_scheduled(update);
		clear_dependent(update);
	}
}
