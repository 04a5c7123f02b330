/* Keeps the stacking order of the whole tree in numbers, so that two leaves compare at once. */
#include "scene/scene.h"

static const uint64_t widest_gap = UINT64_C(1) << 32;

static uint64_t count_labels(const struct dmg_node *node) {
	uint64_t count = dmg_node_is_leaf(node) ? 1 : 2;
	for (const struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
		count += count_labels(child);
	}
	return count;
}

/* Labels a subtree after `label`, and returns the last one used. */
static uint64_t give_labels(struct dmg_node *node, uint64_t label, uint64_t gap) {
	node->is_restacked = false;
	node->first_label = label += gap;
	for (struct dmg_node *child = NULL; (child = dmg_node_next_child(node, child)) != NULL;) {
		label = give_labels(child, label, gap);
	}
	node->last_label = dmg_node_is_leaf(node) ? label : label + gap;
	return node->last_label;
}

/* Labels the parent's children between two links. False if their labels leave no room. */
static bool label_between(
	struct dmg_node *parent, struct dmg_list *before, struct dmg_list *after) {
	const bool is_at_bottom = before == &parent->children, is_on_top = after == &parent->children;
	uint64_t label =
		is_at_bottom ? parent->first_label : dmg_node_of_sibling_link(before)->last_label;
	const uint64_t end =
		is_on_top ? parent->last_label : dmg_node_of_sibling_link(after)->first_label;
	uint64_t count = 0;
	for (struct dmg_list *link = before->next; link != after; link = link->next) {
		count += count_labels(dmg_node_of_sibling_link(link));
	}
	uint64_t gap = (end - label) / (count + 1);
	if (gap == 0) {
		return false;
	}
	// Raising and lowering come back to the same end, so stay near the neighbour and leave room.
	gap = is_at_bottom != is_on_top ? gap / 1024 + 1 : gap;
	gap = gap < widest_gap ? gap : widest_gap;
	if (is_at_bottom && !is_on_top) {
		label = end - gap * (count + 1);
	}
	for (struct dmg_list *link = before->next; link != after; link = link->next) {
		label = give_labels(dmg_node_of_sibling_link(link), label, gap);
	}
	return true;
}

static bool is_restacked_child(const struct dmg_node *parent, struct dmg_list *link) {
	return link != &parent->children && dmg_node_of_sibling_link(link)->is_restacked;
}

void dmg_node_relabel(struct dmg_node *node) {
	struct dmg_node *parent = node->parent;
	for (struct dmg_node *above = parent; above->parent != NULL; above = above->parent) {
		if (above->is_restacked) {
			node = above;
			parent = above->parent;
		}
	}
	struct dmg_list *before = node->sibling_link.previous;
	struct dmg_list *after = node->sibling_link.next;
	while (is_restacked_child(parent, before)) {
		before = before->previous;
	}
	while (is_restacked_child(parent, after)) {
		after = after->next;
	}
	// Short of room, spread out the smallest subtree that has enough. The root's always has.
	bool fits = label_between(parent, before, after);
	for (; !fits && parent != NULL; parent = parent->parent) {
		fits = label_between(parent, &parent->children, &parent->children);
	}
}
