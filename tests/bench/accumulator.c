/* Gathering rectangles and reading them out, beside pixman's regions. */
#include <stdio.h>

#include "bench.h"

static const double most_area_over_exact = 2.5;

struct gathering {
	const pixman_box32_t *boxes;
	size_t count;
	struct dmg_accumulator *accumulator;
	struct dmg_boxes ours;
	pixman_region32_t peers;
};

static void run_add_boxes(void *state) {
	struct gathering *work = state;
	dmg_accumulator_clear(work->accumulator);
	dmg_accumulator_add_boxes(work->accumulator, (struct dmg_boxes){work->boxes, work->count});
	work->ours = dmg_accumulator_boxes(work->accumulator);
}

static void run_add_rect(void *state) {
	struct gathering *work = state;
	dmg_accumulator_clear(work->accumulator);
	for (size_t i = 0; i < work->count; i++) {
		const pixman_box32_t box = work->boxes[i];
		dmg_accumulator_add_rect(
			work->accumulator, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	work->ours = dmg_accumulator_boxes(work->accumulator);
}

static void run_init_rects(void *state) {
	struct gathering *work = state;
	pixman_region32_fini(&work->peers);
	pixman_region32_init_rects(&work->peers, work->boxes, (int)work->count);
}

static void run_union_rect(void *state) {
	struct gathering *work = state;
	pixman_region32_clear(&work->peers);
	for (size_t i = 0; i < work->count; i++) {
		const pixman_box32_t box = work->boxes[i];
		pixman_region32_union_rect(&work->peers, &work->peers, box.x1, box.y1,
			(unsigned)(box.x2 - box.x1), (unsigned)(box.y2 - box.y1));
	}
}

static void gathering_init(struct gathering *work, const pixman_box32_t *boxes, size_t count) {
	*work = (struct gathering){.boxes = boxes, .count = count};
	pixman_region32_init(&work->peers);
	bench_require(
		dmg_accumulator_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &work->accumulator) == DMG_OK,
		"an accumulator");
}

static void gathering_finish(struct gathering *work) {
	dmg_accumulator_destroy(work->accumulator);
	pixman_region32_fini(&work->peers);
}

/* Checks that our boxes hold all of pixman's region, and returns how many times its area they are.
 */
static double checked_growth(struct gathering *work) {
	const uint64_t exact_area = dmg_boxes_area(dmg_boxes_from_region(&work->peers));
	pixman_region32_t missing;
	bench_require(exact_area > 0 &&
			pixman_region32_init_rects(&missing, work->ours.items, (int)work->ours.count) &&
			pixman_region32_subtract(&missing, &work->peers, &missing),
		"memory for regions");
	bench_require(!pixman_region32_not_empty(&missing), "the boxes to hold all the damage");
	pixman_region32_fini(&missing);
	return (double)dmg_boxes_area(work->ours) / (double)exact_area;
}

static void compare_many(const pixman_box32_t *boxes) {
	static const char name[] = "accumulate 12000 rectangles";
	static const char area_name[] = "accumulate 12000 rectangles, area";
	static const char singly_name[] = "accumulate 12000 rectangles one by one";
	struct gathering work;
	gathering_init(&work, boxes, BENCH_SCATTER_BOXES);
	if (bench_wanted(area_name)) {
		struct contender contenders[] = {
			{.run = run_add_boxes, .state = &work},
			{.name = "pixman_region32_init_rects", .run = run_init_rects, .state = &work},
		};
		bench_time(contenders, 2);
		const double growth = checked_growth(&work);
		bench_report(name, &contenders[0], &contenders[1], 12);
		char peer[64];
		snprintf(peer, sizeof(peer), "%gx exact (ours is %.2fx)", most_area_over_exact, growth);
		bench_report_ratio(area_name, peer, most_area_over_exact / growth, 1);
	}
	if (bench_wanted(singly_name)) {
		struct contender contenders[] = {
			{.run = run_add_rect, .state = &work},
			{.name = "pixman_region32_union_rect", .run = run_union_rect, .state = &work},
		};
		bench_time(contenders, 2);
		checked_growth(&work);
		bench_report(singly_name, &contenders[0], &contenders[1], 0);
	}
	gathering_finish(&work);
}

static void compare_few(const pixman_box32_t *boxes, size_t count) {
	char name[64];
	snprintf(name, sizeof(name), "accumulate few: %zu", count);
	if (!bench_wanted(name)) {
		return;
	}
	struct gathering work;
	gathering_init(&work, boxes, count);
	struct contender contenders[] = {
		{.run = run_add_rect, .state = &work},
		{.name = "pixman_region32_union_rect", .run = run_union_rect, .state = &work},
	};
	bench_time(contenders, 2);
	bench_require(checked_growth(&work) == 1, "a few rectangles to stay exact");
	bench_report(name, &contenders[0], &contenders[1], 1);
	gathering_finish(&work);
}

void bench_accumulator(void) {
	static pixman_box32_t boxes[BENCH_SCATTER_BOXES];
	bench_scatter(boxes);
	compare_many(boxes);
	for (size_t count = 1; count <= 8; count *= 2) {
		compare_few(boxes, count);
	}
}
