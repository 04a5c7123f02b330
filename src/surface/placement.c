/*
 * An update has a change for each child whose placement differs from the update before. A change
 * refers to no sibling, so a later one simply replaces it, and any child can leave at any time.
 */
#include "surface/placement.h"

static struct dmg_placement_change *change_of_child(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_placement_change, child_link);
}

static struct dmg_placement_change *change_of_update(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_placement_change, update_link);
}

static void recycle(struct dmg_placement_change *change) {
	struct dmg_subsurface_tree *tree = &change->child->tree;
	dmg_list_remove(&change->update_link);
	dmg_list_remove(&change->child_link);
	if (tree->spare_count < DMG_MAX_SPARES || change == &tree->inline_change) {
		dmg_list_insert(&tree->spare_changes, &change->child_link);
		tree->spare_count++;
	} else {
		free(change);
	}
}

/* Returns a change that is in no list, or NULL if out of memory. */
static struct dmg_placement_change *take_spare(struct dmg_subsurface_tree *tree) {
	if (tree->spare_count == 0) {
		return malloc(sizeof(struct dmg_placement_change));
	}
	struct dmg_placement_change *change = change_of_child(tree->spare_changes.next);
	dmg_list_remove(&change->child_link);
	tree->spare_count--;
	return change;
}

void dmg_placement_init(struct dmg_surface *child) {
	struct dmg_subsurface_tree *tree = &child->tree;
	dmg_list_init(&tree->placement_changes);
	dmg_list_init(&tree->spare_changes);
	dmg_list_insert(&tree->spare_changes, &tree->inline_change.child_link);
	tree->spare_count = 1;
}

void dmg_placement_finish(struct dmg_surface *child) {
	struct dmg_list *head = &child->tree.spare_changes;
	for (struct dmg_list *link = head->next, *next; link != head; link = next) {
		next = link->next;
		if (link != &child->tree.inline_change.child_link) {
			free(change_of_child(link));
		}
	}
}

void dmg_placement_wait_for_parent(struct dmg_surface *child) {
	struct dmg_subsurface_tree *tree = &child->tree;
	if (tree->parent != NULL && dmg_list_empty(&tree->waiting_link)) {
		dmg_list_insert(tree->parent->tree.waiting.previous, &tree->waiting_link);
	}
}

void dmg_placement_mark_changed(struct dmg_surface *child) {
	child->tree.has_new_placement = true;
	dmg_placement_wait_for_parent(child);
}

void dmg_placement_commit(struct dmg_surface *child, struct dmg_update *update) {
	struct dmg_subsurface_tree *tree = &child->tree;
	if (!tree->has_new_placement) {
		return;
	}
	struct dmg_list *head = &tree->placement_changes;
	if (dmg_list_empty(head) || change_of_child(head->previous)->update != update) {
		// Out of memory, the inline change is in the list, and the placement is applied early.
		struct dmg_placement_change *change = take_spare(tree);
		if (change != NULL) {
			change->update = update;
			change->child = child;
			dmg_list_insert(head->previous, &change->child_link);
			dmg_list_insert(update->placement_changes.previous, &change->update_link);
		}
	}
	change_of_child(head->previous)->placement =
		(struct dmg_placement){tree->pending_x, tree->pending_y, tree->entry_in_parent.pending_z};
	tree->has_new_placement = false;
}

void dmg_placement_merge(struct dmg_update *earlier, struct dmg_update *later) {
	struct dmg_list *head = &later->placement_changes;
	for (struct dmg_list *link = head->next, *next; link != head; link = next) {
		next = link->next;
		struct dmg_placement_change *change = change_of_update(link);
		struct dmg_list *before = change->child_link.previous;
		if (before != &change->child->tree.placement_changes &&
			change_of_child(before)->update == earlier) {
			recycle(change_of_child(before));
		}
		change->update = earlier;
		dmg_list_remove(link);
		dmg_list_insert(earlier->placement_changes.previous, link);
	}
}

static void move(struct dmg_surface *child, int32_t x, int32_t y) {
	if (x != child->state.x || y != child->state.y) {
		child->state.x = x;
		child->state.y = y;
		dmg_surface_notify(child, DMG_SURFACE_MOVED, NULL);
	}
}

void dmg_placement_apply(struct dmg_update *update) {
	bool has_restacked = false;
	struct dmg_list *head = &update->placement_changes;
	for (struct dmg_list *link = head->next, *next; link != head; link = next) {
		next = link->next;
		struct dmg_placement_change *change = change_of_update(link);
		struct dmg_stack_entry *entry = &change->child->tree.entry_in_parent;
		if (dmg_list_empty(&entry->current_link) || entry->current_z != change->placement.z) {
			entry->current_z = change->placement.z;
			dmg_list_remove(&entry->current_link);
			dmg_list_insert(update->surface->tree.unsorted.previous, &entry->current_link);
			has_restacked = true;
		}
		move(change->child, change->placement.x, change->placement.y);
		recycle(change);
	}
	if (has_restacked) {
		dmg_surface_notify(update->surface, DMG_SURFACE_RESTACKED, NULL);
	}
}

void dmg_placement_reset(struct dmg_surface *child) {
	struct dmg_subsurface_tree *tree = &child->tree;
	struct dmg_list *head = &tree->placement_changes;
	for (struct dmg_list *link = head->next, *next; link != head; link = next) {
		next = link->next;
		recycle(change_of_child(link));
	}
	tree->pending_x = tree->pending_y = 0;
	move(child, 0, 0);
}
