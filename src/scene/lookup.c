/* Reads the tree as the setters have left it, so nothing here needs an update. */
#include <math.h>

#include "scene/tree.h"

struct dmg_node *dmg_node_parent(const struct dmg_node *node) {
	return node->parent;
}

struct dmg_node *dmg_node_next_child(
	const struct dmg_node *parent, const struct dmg_node *previous) {
	return parent->kind == DMG_NODE_GROUP && (previous == NULL || previous->parent == parent)
		? dmg_tree_next_child(parent, previous)
		: NULL;
}

static pixman_box32_t own_box(const struct dmg_node *node) {
	if (node->kind == DMG_NODE_SURFACE && node->surface != NULL) {
		const struct dmg_surface_state *state = dmg_surface_current(node->surface);
		return (pixman_box32_t){0, 0, state->width, state->height};
	}
	return (pixman_box32_t){0, 0, node->pending.width, node->pending.height};
}

static struct dmg_node_info describe_child(
	struct dmg_node_info parent, const struct dmg_node *node) {
	const double scale = parent.scale * node->scale / DMG_FIXED_ONE;
	return (struct dmg_node_info){
		.kind = node->kind,
		.is_visible = parent.is_visible && node->is_visible,
		.x = parent.x + parent.scale * (node->x + (double)node->fraction_x / DMG_FIXED_ONE),
		.y = parent.y + parent.scale * (node->y + (double)node->fraction_y / DMG_FIXED_ONE),
		.scale = scale < DMG_MAX_NODE_SCALE ? scale : DMG_MAX_NODE_SCALE,
	};
}

/* Leaves out the size. NULL stands for what is above the root. */
static struct dmg_node_info locate(const struct dmg_node *node) {
	return node != NULL ? describe_child(locate(node->parent), node)
						: (struct dmg_node_info){.is_visible = true, .scale = 1};
}

struct dmg_node_info dmg_node_describe(const struct dmg_node *node) {
	struct dmg_node_info info = locate(node);
	const pixman_box32_t box = own_box(node);
	info.width = box.x2;
	info.height = box.y2;
	return info;
}

struct hit_test {
	/* In layout space. */
	double x, y;
	dmg_input_function accepts;
	void *data;
	struct dmg_hit hit;
};

static bool is_inside(pixman_box32_t box, double x, double y) {
	return x >= box.x1 && x < box.x2 && y >= box.y1 && y < box.y2;
}

/* Whether the node's clip and corners let a point in its own units through. */
static bool passes(const struct dmg_node *node, double x, double y) {
	const bool has_clip = dmg_node_has_clip(node);
	if (!has_clip && node->corner_radius == 0) {
		return true;
	}
	const pixman_box32_t box = has_clip ? node->clip : own_box(node);
	if (!is_inside(box, x, y)) {
		return !has_clip;
	}
	const double radius =
		fmin(node->corner_radius, fmin((double)box.x2 - box.x1, (double)box.y2 - box.y1) / 2);
	const double dx = fmax(fmax(box.x1 + radius - x, x - (box.x2 - radius)), 0);
	const double dy = fmax(fmax(box.y1 + radius - y, y - (box.y2 - radius)), 0);
	return dx * dx + dy * dy <= radius * radius;
}

static bool offer(struct hit_test *test, struct dmg_hit hit, int32_t width, int32_t height) {
	test->hit = hit;
	return is_inside((pixman_box32_t){0, 0, width, height}, hit.x, hit.y) &&
		(test->accepts == NULL || test->accepts(test->data, &test->hit));
}

/* A stack can only be walked upward, so this remembers the last hit. */
static bool hits_surface(struct hit_test *test, struct dmg_hit hit) {
	const struct dmg_surface_state *state = dmg_surface_current(hit.surface);
	struct dmg_hit topmost = {0};
	for (struct dmg_surface *entry = NULL;
		 state->has_buffer && (entry = dmg_surface_stack_next(hit.surface, entry)) != NULL;) {
		const struct dmg_surface_state *child = dmg_surface_current(entry);
		if (entry == hit.surface
				? offer(test, hit, state->width, state->height)
				: hits_surface(test,
					  (struct dmg_hit){hit.node, entry, hit.x - child->x, hit.y - child->y})) {
			topmost = test->hit;
		}
	}
	test->hit = topmost;
	return topmost.node != NULL;
}

static bool hits_node(struct hit_test *test, struct dmg_node *node, struct dmg_node_info parent) {
	const struct dmg_node_info at = describe_child(parent, node);
	if (!at.is_visible || at.scale == 0) {
		return false;
	}
	const struct dmg_hit hit = {
		node, node->surface, (test->x - at.x) / at.scale, (test->y - at.y) / at.scale};
	if (!passes(node, hit.x, hit.y)) {
		return false;
	}
	if (node->kind == DMG_NODE_SURFACE) {
		return node->surface != NULL && hits_surface(test, hit);
	}
	if (node->kind != DMG_NODE_GROUP) {
		return (node->kind != DMG_NODE_BUFFER || node->has_buffer) &&
			offer(test, hit, node->pending.width, node->pending.height);
	}
	for (struct dmg_list *link = node->children.previous; link != &node->children;
		 link = link->previous) {
		if (hits_node(test, dmg_node_from_sibling_link(link), at)) {
			return true;
		}
	}
	return false;
}

bool dmg_node_at(struct dmg_node *root, double x, double y, dmg_input_function accepts, void *data,
	struct dmg_hit *out) {
	for (const struct dmg_node *node = root->parent; node != NULL; node = node->parent) {
		const struct dmg_node_info at = locate(node);
		if (at.scale == 0 || !passes(node, (x - at.x) / at.scale, (y - at.y) / at.scale)) {
			return false;
		}
	}
	struct hit_test test = {x, y, accepts, data, {0}};
	if (!hits_node(&test, root, locate(root->parent))) {
		return false;
	}
	*out = test.hit;
	return true;
}
