/* Boolean operations on box lists, by coordinate compression. */
#include "shape.h"

#include <stdlib.h>

struct edges {
	int32_t *at;
	size_t count;
};

static int compare(const void *a, const void *b) {
	const int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
	return (left > right) - (left < right);
}

static struct edges edges_of(struct dmg_boxes a, struct dmg_boxes b, bool of_x) {
	const size_t count = 2 * (a.count + b.count);
	struct edges edges = {calloc(count + 1, sizeof(int32_t)), 1};
	require(edges.at != NULL, "no memory");
	for (size_t i = 0; i < a.count + b.count; i++) {
		const pixman_box32_t box = i < a.count ? a.items[i] : b.items[i - a.count];
		edges.at[2 * i] = of_x ? box.x1 : box.y1;
		edges.at[2 * i + 1] = of_x ? box.x2 : box.y2;
	}
	qsort(edges.at, count, sizeof(int32_t), compare);
	for (size_t i = 1; i < count; i++) {
		if (edges.at[i] != edges.at[edges.count - 1]) {
			edges.at[edges.count++] = edges.at[i];
		}
	}
	return edges;
}

static int32_t cell_at(struct edges edges, int32_t edge) {
	const int32_t *found = bsearch(&edge, edges.at, edges.count, sizeof(edge), compare);
	return (int32_t)(found - edges.at);
}

/* The last row and column stay empty. */
static struct bitmap cells_of(struct dmg_boxes boxes, struct edges xs, struct edges ys) {
	const struct bitmap cells = bitmap_create((int32_t)xs.count, (int32_t)ys.count);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		bitmap_set_box(cells,
			BOX(cell_at(xs, box.x1), cell_at(ys, box.y1), cell_at(xs, box.x2), cell_at(ys, box.y2)),
			true);
	}
	return cells;
}

struct shape shape_create(size_t count) {
	const struct shape shape = {calloc(count + 1, sizeof(pixman_box32_t)), count};
	require(shape.items != NULL, "no memory");
	return shape;
}

struct shape shape_combine(struct dmg_boxes a, struct dmg_boxes b, enum shape_operation operation) {
	const struct edges xs = edges_of(a, b, true), ys = edges_of(a, b, false);
	const struct bitmap in_a = cells_of(a, xs, ys), in_b = cells_of(b, xs, ys);
	struct shape shape = shape_create(xs.count * ys.count / 2);
	shape.count = 0;
	bool was_inside = false;
	for (size_t cell = 0; cell < xs.count * ys.count; cell++) {
		const bool is_inside = operation >> (in_a.pixels[cell] + 2 * in_b.pixels[cell]) & 1;
		if (is_inside && !was_inside) {
			const size_t row = cell / xs.count;
			shape.items[shape.count] = BOX(xs.at[cell % xs.count], ys.at[row], 0, ys.at[row + 1]);
		} else if (was_inside && !is_inside) {
			shape.items[shape.count++].x2 = xs.at[cell % xs.count];
		}
		was_inside = is_inside;
	}
	bitmap_destroy(in_a);
	bitmap_destroy(in_b);
	free(xs.at);
	free(ys.at);
	return shape;
}

bool shape_equal(struct dmg_boxes a, struct dmg_boxes b) {
	const struct shape difference = shape_combine(a, b, SHAPE_DIFFER);
	free(difference.items);
	return difference.count == 0;
}
