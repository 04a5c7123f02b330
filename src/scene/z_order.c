/*
 * Numbers the whole tree from the bottom up, so that comparing the z-order of two leaves is one
 * integer comparison. The numbers leave gaps, so a restack seldom renumbers any other node.
 */
#include "scene/z_order.h"

#include "scene/tree.h"

static const uint64_t max_gap = UINT64_C(1) << 32;

static uint64_t count_z_values(const struct dmg_node *node) {
	uint64_t count = dmg_node_is_leaf(node) ? 1 : 2;
	for (const struct dmg_node *child = NULL; (child = dmg_tree_next_child(node, child)) != NULL;) {
		count += count_z_values(child);
	}
	return count;
}

/* Numbers a subtree starting above `z`, and returns the last value used. */
static uint64_t number_subtree(struct dmg_node *node, uint64_t z, uint64_t gap) {
	node->is_restacked = false;
	node->z_first = z += gap;
	for (struct dmg_node *child = NULL; (child = dmg_tree_next_child(node, child)) != NULL;) {
		z = number_subtree(child, z, gap);
	}
	node->z_last = dmg_node_is_leaf(node) ? z : z + gap;
	if (node->mask != NULL) {
		node->mask->z_first = node->z_first;
		node->mask->z_last = node->z_last;
	}
	return node->z_last;
}

/* Numbers the parent's children between two links. False if too few values are free there. */
static bool number_between(
	struct dmg_node *parent, struct dmg_list *before, struct dmg_list *after) {
	const bool is_at_bottom = before == &parent->children, is_on_top = after == &parent->children;
	uint64_t z = is_at_bottom ? parent->z_first : dmg_node_from_sibling_link(before)->z_last;
	const uint64_t end = is_on_top ? parent->z_last : dmg_node_from_sibling_link(after)->z_first;
	uint64_t count = 0;
	for (struct dmg_list *link = before->next; link != after; link = link->next) {
		count += count_z_values(dmg_node_from_sibling_link(link));
	}
	uint64_t gap = (end - z) / (count + 1);
	if (gap == 0) {
		return false;
	}
	// Raising and lowering repeat at the same end, so use little of the free range there.
	gap = is_at_bottom != is_on_top ? gap / 1024 + 1 : gap;
	gap = gap < max_gap ? gap : max_gap;
	if (is_at_bottom && !is_on_top) {
		z = end - gap * (count + 1);
	}
	for (struct dmg_list *link = before->next; link != after; link = link->next) {
		z = number_subtree(dmg_node_from_sibling_link(link), z, gap);
	}
	return true;
}

static bool is_restacked_child(const struct dmg_node *parent, struct dmg_list *link) {
	return link != &parent->children && dmg_node_from_sibling_link(link)->is_restacked;
}

void dmg_z_order_update(struct dmg_node *node) {
	node->scene->by_z.count = 0;
	struct dmg_node *parent = node->parent;
	for (struct dmg_node *ancestor = parent; ancestor->parent != NULL;
		 ancestor = ancestor->parent) {
		if (ancestor->is_restacked) {
			node = ancestor;
			parent = ancestor->parent;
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
	// If the range is full, renumber the nearest enclosing subtree that fits. The root always does.
	bool fits = number_between(parent, before, after);
	for (; !fits && parent != NULL; parent = parent->parent) {
		fits = number_between(parent, &parent->children, &parent->children);
	}
}
