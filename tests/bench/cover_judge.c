#include "cover_judge.h"

#include "bench.h"

enum {
	CELL = 256
};

static double summed_area(const pixman_box32_t *boxes, size_t count) {
	double area = 0;
	for (size_t i = 0; i < count; i++) {
		area += (double)(boxes[i].x2 - boxes[i].x1) * (boxes[i].y2 - boxes[i].y1);
	}
	return area;
}

static double region_area(pixman_region32_t *region) {
	int count = 0;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
	return summed_area(boxes, (size_t)count);
}

static double bounding_area(pixman_region32_t *region) {
	return pixman_region32_not_empty(region) ? summed_area(pixman_region32_extents(region), 1) : 0;
}

static double area_by_cells(pixman_region32_t *damage, const struct damage_frame *frame) {
	double area = 0;
	pixman_region32_t part;
	pixman_region32_init(&part);
	for (int32_t y = 0; y < frame->height; y += CELL) {
		for (int32_t x = 0; x < frame->width; x += CELL) {
			bench_require(pixman_region32_intersect_rect(&part, damage, x, y, CELL, CELL),
				"memory for cells");
			area += bounding_area(&part);
		}
	}
	pixman_region32_fini(&part);
	return area;
}

static double checked_area(struct dmg_boxes cover, pixman_region32_t *damage) {
	pixman_region32_t region;
	bench_require(
		pixman_region32_init_rects(&region, cover.items, (int)cover.count), "memory for regions");
	const double area = summed_area(cover.items, cover.count);
	bench_require(region_area(&region) == area, "a disjoint cover");
	bench_require(
		pixman_region32_subtract(&region, damage, &region) && !pixman_region32_not_empty(&region),
		"the cover to hold all the damage");
	pixman_region32_fini(&region);
	return area;
}

struct painted judge_cover(
	const struct damage_frame *frame, struct dmg_boxes cover, uint32_t max_boxes) {
	bench_require(cover.count <= max_boxes, "a cover within its count");
	pixman_region32_t damage;
	bench_require(pixman_region32_init_rects(&damage, frame->rects, (int)frame->count) &&
			pixman_region32_intersect_rect(
				&damage, &damage, 0, 0, (unsigned)frame->width, (unsigned)frame->height),
		"memory for regions");
	const int rects = pixman_region32_n_rects(&damage);
	const double exact = region_area(&damage);
	const double bounds = bounding_area(&damage);
	struct painted painted = {.exact = exact, .cover = checked_area(cover, &damage)};
	painted.rivals[RIVAL_PAST_20] = rects > 20 ? bounds : exact;
	painted.rivals[RIVAL_PAST_8] = rects > 8 && bounds <= 2 * exact ? bounds : exact;
	painted.rivals[RIVAL_CELLS] = area_by_cells(&damage, frame);
	pixman_region32_fini(&damage);
	return painted;
}
