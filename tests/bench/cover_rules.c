/* Plain rules for merging rectangles, and the scoring of covers. */
#include "cover_rules.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "bench.h"

static struct dmg_boxes region_boxes(pixman_region32_t *region) {
	int count = 0;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
	return (struct dmg_boxes){boxes, (size_t)count};
}

static struct dmg_boxes bounding_box(pixman_region32_t *region) {
	return (struct dmg_boxes){pixman_region32_extents(region), 1};
}

void frame_region_init(pixman_region32_t *region, const struct damage_frame *frame) {
	bench_require(pixman_region32_init_rects(region, frame->rects, (int)frame->count) &&
			pixman_region32_intersect_rect(
				region, region, 0, 0, (unsigned)frame->width, (unsigned)frame->height),
		"memory for a region");
}

struct cover_score score_cover(
	struct dmg_boxes boxes, pixman_region32_t *damage, struct dmg_budget budget) {
	bench_require(boxes.count <= budget.max_boxes, "a cover within its count");
	bench_require_covered(boxes, damage);
	const double area = bench_area(boxes);
	return (struct cover_score){area, area + (double)boxes.count * budget.box_cost};
}

struct dmg_boxes bounding_box_past_20(pixman_region32_t *damage) {
	return pixman_region32_n_rects(damage) > 20 ? bounding_box(damage) : region_boxes(damage);
}

static pixman_box32_t intersect(pixman_box32_t a, pixman_box32_t b) {
	return (pixman_box32_t){MAX(a.x1, b.x1), MAX(a.y1, b.y1), MIN(a.x2, b.x2), MIN(a.y2, b.y2)};
}

static bool is_empty(pixman_box32_t box) {
	return box.x1 >= box.x2 || box.y1 >= box.y2;
}

static void extend(pixman_box32_t *bounds, pixman_box32_t box) {
	const pixman_box32_t old = is_empty(*bounds) ? box : *bounds;
	*bounds = (pixman_box32_t){
		MIN(old.x1, box.x1), MIN(old.y1, box.y1), MAX(old.x2, box.x2), MAX(old.y2, box.y2)};
}

struct search {
	pixman_region32_t *damage;
	struct dmg_budget budget;
	struct cover_score best;
};

static void try_boxes(struct search *search, struct dmg_boxes boxes) {
	const double cost = bench_area(boxes) + (double)boxes.count * search->budget.box_cost;
	if (boxes.count <= search->budget.max_boxes && cost < search->best.cost) {
		search->best = score_cover(boxes, search->damage, search->budget);
	}
}

/* Drops the empty boxes first, and frees the array. */
static void try_and_free(struct search *search, pixman_box32_t *boxes, size_t count) {
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		if (!is_empty(boxes[i])) {
			boxes[kept++] = boxes[i];
		}
	}
	try_boxes(search, (struct dmg_boxes){boxes, kept});
	free(boxes);
}

static void try_as_sent(struct search *search, const struct damage_frame *frame) {
	pixman_box32_t *boxes = bench_calloc(frame->count, sizeof(*boxes));
	for (size_t i = 0; i < frame->count; i++) {
		boxes[i] = intersect(frame->rects[i], (pixman_box32_t){0, 0, frame->width, frame->height});
	}
	try_and_free(search, boxes, frame->count);
}

static void try_grid(struct search *search, const struct damage_frame *frame, int32_t side) {
	const int32_t columns = frame->width / side + 1;
	const size_t count = (size_t)columns * (size_t)(frame->height / side + 1);
	pixman_box32_t *cells = bench_calloc(count, sizeof(*cells));
	const struct dmg_boxes damage = region_boxes(search->damage);
	for (size_t i = 0; i < damage.count; i++) {
		const pixman_box32_t box = damage.items[i];
		for (int32_t y = box.y1 / side * side; y < box.y2; y += side) {
			for (int32_t x = box.x1 / side * side; x < box.x2; x += side) {
				extend(&cells[y / side * columns + x / side],
					intersect(box, (pixman_box32_t){x, y, x + side, y + side}));
			}
		}
	}
	try_and_free(search, cells, count);
}

struct cover_score best_plain_rule(
	const struct damage_frame *frame, pixman_region32_t *damage, struct dmg_budget budget) {
	struct search search = {damage, budget, {.cost = INFINITY}};
	try_boxes(&search, bounding_box(damage));
	try_boxes(&search, region_boxes(damage));
	try_as_sent(&search, frame);
	for (int32_t side = 32; side <= 512; side *= 2) {
		try_grid(&search, frame, side);
	}
	return search.best;
}
