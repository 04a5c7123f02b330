/*
 * Transposes a region by its corners. A corner is an edge that only one of two neighbouring rows
 * has, so each row is the one above it with the edges at its corners toggled. The same holds for
 * columns. So list the corners row by row, sort them by x, and toggle them column by column.
 *
 * Uniting the transposed boxes instead can take quadratic time and memory for a small result.
 */
#include "base/sort.h"
#include "region/builder.h"

enum {
	STACK_BOXES = 16,
	/* For each box of the region. The sort needs as many again as there are corners. */
	CORNERS = 4,
	SORT_ITEMS = 2 * CORNERS,
	/* The three lists of edges hold 2 for each box. */
	EDGES = 3 * 2,
};

struct edges {
	int32_t *at;
	size_t count;
};

/* Writes the edges that are in just one of two rising lists. */
static void toggle(struct edges *out, struct edges a, struct edges b) {
	size_t i = 0, j = 0, count = 0;
	while (i < a.count && j < b.count) {
		const int32_t left = a.at[i], right = b.at[j];
		if (left != right) {
			out->at[count++] = dmg_min(left, right);
		}
		i += left <= right;
		j += right <= left;
	}
	for (; i < a.count; i++) {
		out->at[count++] = a.at[i];
	}
	for (; j < b.count; j++) {
		out->at[count++] = b.at[j];
	}
	out->count = count;
}

static void swap(struct edges *a, struct edges *b) {
	const struct edges old = *a;
	*a = *b;
	*b = old;
}

/* A corner's key is its x, counted from `left`, and its value is its y. */
static struct dmg_sort_item *add_corners(
	struct dmg_sort_item *corner, struct edges edges, int32_t left, int32_t y) {
	for (size_t i = 0; i < edges.count; i++) {
		*corner++ = (struct dmg_sort_item){(uint64_t)((int64_t)edges.at[i] - left), (uint32_t)y};
	}
	return corner;
}

static size_t list_corners(
	struct dmg_sort_item *corners, const pixman_region32_t *region, struct edges lists[3]) {
	const struct dmg_boxes boxes = dmg_bands_boxes(region);
	const int32_t left = region->extents.x1;
	struct edges above = lists[0], band = lists[1], changed = lists[2];
	struct dmg_sort_item *next = corners;
	int32_t bottom = region->extents.y1;
	for (size_t i = 0; i < boxes.count;) {
		const pixman_box32_t first = boxes.items[i];
		if (first.y1 != bottom) {
			next = add_corners(next, above, left, bottom);
			above.count = 0;
		}
		for (band.count = 0; i < boxes.count && boxes.items[i].y1 == first.y1; i++) {
			band.at[band.count++] = boxes.items[i].x1;
			band.at[band.count++] = boxes.items[i].x2;
		}
		toggle(&changed, above, band);
		next = add_corners(next, changed, left, first.y1);
		swap(&above, &band);
		bottom = first.y2;
	}
	return (size_t)(add_corners(next, above, left, bottom) - corners);
}

static void add_columns(struct dmg_region_builder *builder, const struct dmg_sort_item *corners,
	size_t count, int64_t left, struct edges lists[3]) {
	struct edges column = lists[0], previous = lists[1], changed = lists[2];
	for (size_t i = 0; i < count && !builder->failed;) {
		const uint64_t x = corners[i].key;
		for (changed.count = 0; i < count && corners[i].key == x; i++) {
			changed.at[changed.count++] = (int32_t)corners[i].value;
		}
		toggle(&column, previous, changed);
		if (i < count) {
			const struct dmg_span span = {
				(int32_t)(left + (int64_t)x), (int32_t)(left + (int64_t)corners[i].key)};
			dmg_region_builder_add(builder, span, column.at, column.count);
		}
		swap(&column, &previous);
	}
}

bool dmg_bands_transpose(pixman_region32_t *out, const pixman_region32_t *region) {
	const size_t boxes = dmg_bands_boxes(region).count;
	const size_t box_bytes = SORT_ITEMS * sizeof(struct dmg_sort_item) + EDGES * sizeof(int32_t);
	struct dmg_sort_item stack_corners[STACK_BOXES * SORT_ITEMS], *corners = stack_corners;
	int32_t stack_edges[STACK_BOXES * EDGES], *edges = stack_edges;
	if (boxes > STACK_BOXES) {
		corners = boxes <= SIZE_MAX / box_bytes ? malloc(boxes * box_bytes) : NULL;
		if (corners == NULL) {
			return false;
		}
		edges = (int32_t *)(corners + boxes * SORT_ITEMS);
	}
	struct edges lists[3] = {{edges, 0}, {edges + 2 * boxes, 0}, {edges + 4 * boxes, 0}};
	const size_t count = list_corners(corners, region, lists);
	dmg_sort(corners, count);
	struct dmg_region_builder builder = {.expected = 2 * boxes};
	add_columns(&builder, corners, count, region->extents.x1, lists);
	if (corners != stack_corners) {
		free(corners);
	}
	return dmg_region_builder_finish(&builder, out);
}
