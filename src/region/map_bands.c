/*
 * Maps a region whose edges may meet, as they do under rounding, clipping or a filter. Each band is
 * mapped by itself. The mapped bands may overlap, but their tops and their bottoms stay in order,
 * so those that cover a row are consecutive. A sweep down the rows merges their edges.
 */
#include "region/builder.h"

enum {
	STACK_BOXES = 32,
	/* For each box: its two edges, and space to merge them to and fro. */
	EDGES = 3 * 2,
};

/* `edges` holds each box's left and right edge, strictly rising. */
struct row {
	const int32_t *edges;
	size_t count;
};

struct band {
	struct dmg_span rows;
	struct row row;
};

/* Appends a span that starts no earlier than the last one, and returns the new count. */
static inline size_t append(int32_t *edges, size_t count, int32_t start, int32_t end) {
	if (count > 0 && start <= edges[count - 1]) {
		edges[count - 1] = dmg_max(edges[count - 1], end);
		return count;
	}
	edges[count] = start;
	edges[count + 1] = end;
	return count + 2;
}

static struct row map_row(int32_t *edges, struct dmg_boxes band, const struct dmg_span_map *x) {
	size_t count = 0;
	for (size_t i = 0; i < band.count; i++) {
		const pixman_box32_t *box = &band.items[x->reverses ? band.count - 1 - i : i];
		const struct dmg_span span = x->map((struct dmg_span){box->x1, box->x2}, x->context);
		if (span.start < span.end) {
			count = append(edges, count, span.start, span.end);
		}
	}
	return (struct row){edges, count};
}

/* Lists the mapped bands from the top, and returns how many there are. */
static size_t map_bands(struct band *bands, int32_t *edges, struct dmg_boxes boxes,
	const struct dmg_span_map *x, const struct dmg_span_map *y) {
	size_t count = 0;
	for (size_t first = 0, end; first < boxes.count; first = end) {
		end = dmg_band_end(boxes, first);
		const pixman_box32_t *box = &boxes.items[first];
		const struct dmg_span rows = y->map((struct dmg_span){box->y1, box->y2}, y->context);
		if (rows.start < rows.end) {
			bands[count] =
				(struct band){rows, map_row(edges, (struct dmg_boxes){box, end - first}, x)};
			edges += bands[count++].row.count;
		}
	}
	for (size_t i = 0; y->reverses && i < count / 2; i++) {
		const struct band band = bands[i];
		bands[i] = bands[count - 1 - i];
		bands[count - 1 - i] = band;
	}
	return count;
}

/* Merges by halves. The result is a band's own row or lies in `out`. */
static struct row unite(const struct band *bands, size_t count, int32_t *out, int32_t *spare) {
	if (count == 1) {
		return bands->row;
	}
	const struct row a = unite(bands, count / 2, spare, out);
	const struct row b = unite(bands + count / 2, count - count / 2, spare + a.count, out);
	size_t length = 0;
	for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
		const bool takes_a = j == b.count || (i < a.count && a.edges[i] < b.edges[j]);
		const int32_t *span = takes_a ? a.edges + i : b.edges + j;
		length = append(out, length, span[0], span[1]);
		i += takes_a ? 2 : 0;
		j += takes_a ? 0 : 2;
	}
	return (struct row){out, length};
}

static void sweep(struct dmg_region_builder *builder, const struct band *bands, size_t count,
	int32_t *out, int32_t *spare) {
	int32_t top = INT32_MIN;
	// The bands from `first` up to `end` cover the row `top`.
	for (size_t first = 0, end = 0; first < count;) {
		top = dmg_max(top, bands[first].rows.start);
		while (end < count && bands[end].rows.start <= top) {
			end++;
		}
		const int32_t bottom =
			dmg_min(bands[first].rows.end, end < count ? bands[end].rows.start : INT32_MAX);
		const struct row row = unite(bands + first, end - first, out, spare);
		dmg_region_builder_add(builder, (struct dmg_span){top, bottom}, row.edges, row.count);
		top = bottom;
		while (first < end && bands[first].rows.end <= top) {
			first++;
		}
	}
}

bool dmg_bands_map(pixman_region32_t *out, const pixman_region32_t *region,
	const struct dmg_span_map *x, const struct dmg_span_map *y) {
	const struct dmg_boxes boxes = dmg_bands_boxes(region);
	const size_t box_bytes = sizeof(struct band) + EDGES * sizeof(int32_t);
	struct band stack_bands[STACK_BOXES], *bands = stack_bands;
	int32_t stack_edges[STACK_BOXES * EDGES], *edges = stack_edges;
	if (boxes.count > STACK_BOXES) {
		bands = boxes.count <= SIZE_MAX / box_bytes ? malloc(boxes.count * box_bytes) : NULL;
		if (bands == NULL) {
			return false;
		}
		edges = (int32_t *)(bands + boxes.count);
	}
	const size_t count = map_bands(bands, edges, boxes, x, y);
	struct dmg_region_builder builder = {.expected = 2 * boxes.count};
	sweep(&builder, bands, count, edges + 2 * boxes.count, edges + 4 * boxes.count);
	if (bands != stack_bands) {
		free(bands);
	}
	return dmg_region_builder_finish(&builder, out);
}
