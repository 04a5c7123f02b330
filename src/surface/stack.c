/*
 * Each entry of the pending stack has a number, z, that rises along it, so that a restack is a new
 * value for one child. Where two neighbours leave no number between them, the entries of the
 * smallest aligned range around them that is sparse enough are spread out evenly. On average that
 * renumbers O(log n) entries for each restack. The current stack is sorted by z when it is read.
 */
#include "surface/stack.h"

#include "surface/placement.h"

/* The parent's own z, which lies inside no aligned range and so never changes. */
#define SELF_Z (UINT64_C(1) << 63)
/* Halving every gap would soon use up the numbers at the top of the stack. */
#define MAX_STEP (UINT64_C(1) << 32)

static struct dmg_stack_entry *pending_entry(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_stack_entry, pending_link);
}

static struct dmg_stack_entry *current_entry(struct dmg_list *link) {
	return dmg_container_of(link, struct dmg_stack_entry, current_link);
}

void dmg_stack_init(struct dmg_surface *surface) {
	struct dmg_subsurface_tree *tree = &surface->tree;
	dmg_list_init(&tree->pending_stack);
	dmg_list_init(&tree->current_stack);
	dmg_list_init(&tree->unsorted);
	dmg_list_init(&tree->entry_in_parent.pending_link);
	dmg_list_init(&tree->entry_in_parent.current_link);
	tree->entry_in_parent.surface = tree->self_entry.surface = surface;
	tree->self_entry.pending_z = tree->self_entry.current_z = SELF_Z;
	dmg_list_insert(&tree->pending_stack, &tree->self_entry.pending_link);
	dmg_list_insert(&tree->current_stack, &tree->self_entry.current_link);
}

static void set_z(struct dmg_list *link, uint64_t z) {
	pending_entry(link)->pending_z = z;
	dmg_placement_mark_changed(pending_entry(link)->surface);
}

/* Numbers the entry at `link`, which has no space above the z beneath it. */
static void renumber(const struct dmg_list *head, struct dmg_list *link, uint64_t z_beneath) {
	struct dmg_list *first = link, *last = link;
	uint64_t count = 1, size = 1, start;
	do {
		size *= 2;
		start = z_beneath & ~(size - 1);
		for (; first->previous != head && pending_entry(first->previous)->pending_z > start;
			 count++) {
			first = first->previous;
		}
		for (; last->next != head && pending_entry(last->next)->pending_z - start < size; count++) {
			last = last->next;
		}
	} while (count * count >= size && size < SELF_Z);
	for (uint64_t i = 1; i <= count; i++, first = first->next) {
		set_z(first, start + i * (size / (count + 1)));
	}
}

void dmg_stack_place_above(struct dmg_surface *child, struct dmg_list *below) {
	const struct dmg_list *head = &child->tree.parent->tree.pending_stack;
	struct dmg_list *link = &child->tree.entry_in_parent.pending_link;
	if (below == link || below->next == link) {
		return;
	}
	dmg_list_remove(link);
	dmg_list_insert(below, link);
	const uint64_t low = below == head ? 0 : pending_entry(below)->pending_z;
	const uint64_t high = link->next == head ? UINT64_MAX : pending_entry(link->next)->pending_z;
	const uint64_t step = (high - low) / 2;
	if (step == 0) {
		renumber(head, link, low);
	} else {
		set_z(link, low + (step < MAX_STEP ? step : MAX_STEP));
	}
}

struct dmg_surface *dmg_stack_next_child(struct dmg_surface *surface, struct dmg_surface *child) {
	struct dmg_list *head = &surface->tree.pending_stack;
	struct dmg_list *link =
		(child == NULL ? head : &child->tree.entry_in_parent.pending_link)->next;
	if (link == &surface->tree.self_entry.pending_link) {
		link = link->next;
	}
	return link == head ? NULL : pending_entry(link)->surface;
}

/* Moves the entries of `from` into `to`. Both are sorted. */
static void merge_sorted(struct dmg_list *to, struct dmg_list *from) {
	struct dmg_list *above = to->next;
	while (!dmg_list_empty(from)) {
		struct dmg_list *link = from->next;
		while (above != to && current_entry(above)->current_z < current_entry(link)->current_z) {
			above = above->next;
		}
		dmg_list_remove(link);
		dmg_list_insert(above->previous, link);
	}
}

static void merge_sort(struct dmg_list *head) {
	if (head->next == head->previous) {
		return;
	}
	struct dmg_list half;
	dmg_list_init(&half);
	for (struct dmg_list *kept = head->next; kept != head && kept->next != head;
		 kept = kept->next) {
		struct dmg_list *link = kept->next;
		dmg_list_remove(link);
		dmg_list_insert(half.previous, link);
	}
	merge_sort(head);
	merge_sort(&half);
	merge_sorted(head, &half);
}

struct dmg_surface *dmg_surface_stack_next(
	struct dmg_surface *surface, const struct dmg_surface *previous) {
	struct dmg_list *head = &surface->tree.current_stack;
	merge_sort(&surface->tree.unsorted);
	merge_sorted(head, &surface->tree.unsorted);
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
	return link == head ? NULL : current_entry(link)->surface;
}
