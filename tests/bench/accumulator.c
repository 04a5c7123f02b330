/* Gathering rectangles and reading them out, beside pixman's regions and beside dirty cells. */
#include <stdio.h>
#include <stdlib.h>

#include "plain.h"

enum {
	CELL_SIZES = 3
};

static pixman_box32_t boxes[BENCH_SCATTER_BOXES];

/* The state of one contender, which uses only its own part. */
struct gatherer {
	struct dmg_accumulator *accumulator;
	pixman_region32_t region;
	struct dirty_cells cells;
	pixman_box32_t *runs;
	struct dmg_boxes result;
};

static void run_add_boxes(void *state) {
	struct gatherer *ours = state;
	dmg_accumulator_clear(ours->accumulator);
	dmg_accumulator_add_boxes(ours->accumulator, (struct dmg_boxes){boxes, BENCH_SCATTER_BOXES});
	ours->result = dmg_accumulator_boxes(ours->accumulator);
}

static void run_add_rect(void *state) {
	struct gatherer *ours = state;
	dmg_accumulator_clear(ours->accumulator);
	for (size_t i = 0; i < BENCH_SCATTER_BOXES; i++) {
		const pixman_box32_t box = boxes[i];
		dmg_accumulator_add_rect(
			ours->accumulator, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	ours->result = dmg_accumulator_boxes(ours->accumulator);
}

static void run_init_rects(void *state) {
	struct gatherer *peer = state;
	pixman_region32_fini(&peer->region);
	pixman_region32_init_rects(&peer->region, boxes, BENCH_SCATTER_BOXES);
	peer->result = dmg_boxes_from_region(&peer->region);
}

static void run_union_rect(void *state) {
	struct gatherer *peer = state;
	pixman_region32_clear(&peer->region);
	for (size_t i = 0; i < BENCH_SCATTER_BOXES; i++) {
		const pixman_box32_t box = boxes[i];
		pixman_region32_union_rect(&peer->region, &peer->region, box.x1, box.y1,
			(unsigned)(box.x2 - box.x1), (unsigned)(box.y2 - box.y1));
	}
	peer->result = dmg_boxes_from_region(&peer->region);
}

static void run_cells(void *state) {
	struct gatherer *peer = state;
	dirty_cells_clear(&peer->cells);
	for (size_t i = 0; i < BENCH_SCATTER_BOXES; i++) {
		dirty_cells_mark(&peer->cells, boxes[i]);
	}
	const pixman_box32_t screen = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};
	peer->result =
		(struct dmg_boxes){peer->runs, dirty_cells_runs(&peer->cells, screen, peer->runs)};
}

/* Runs a contender once, checks its boxes, and returns their area over the exact area. */
static double checked_area(const struct contender *contender) {
	const struct gatherer *gatherer = contender->state;
	contender->run(contender->state);
	pixman_region32_t exact;
	bench_require(
		pixman_region32_init_rects(&exact, boxes, BENCH_SCATTER_BOXES), "memory for a region");
	const double area = bench_require_covered(gatherer->result, &exact);
	bench_require(area == bench_area(gatherer->result), "disjoint boxes");
	const double exact_area = bench_area(dmg_boxes_from_region(&exact));
	pixman_region32_fini(&exact);
	return area / exact_area;
}

struct row {
	const char *name;
	void (*run)(void *state);
	/* Zero for the default. */
	uint32_t exact_boxes;
	const char *pixman_name;
	void (*run_pixman)(void *state);
	double target, max_area;
	/* The peers with dirty cells, of 4, 8 and 16 pixels. The accumulator's tiles are 4. */
	size_t cell_sizes;
};

static void measure(const struct row *row) {
	struct gatherer ours = {0}, pixman = {0}, cells[CELL_SIZES];
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = row->exact_boxes};
	bench_require(
		dmg_accumulator_create(BENCH_WIDTH, BENCH_HEIGHT, &options, &ours.accumulator) == DMG_OK,
		"an accumulator");
	pixman_region32_init(&pixman.region);
	struct contender contenders[2 + CELL_SIZES] = {
		{.run = row->run, .state = &ours},
		{.name = row->pixman_name, .run = row->run_pixman, .state = &pixman},
	};
	for (size_t i = 0; i < CELL_SIZES; i++) {
		dirty_cells_init(&cells[i].cells, BENCH_WIDTH, BENCH_HEIGHT, 4 << i);
		cells[i].runs = dirty_cells_alloc_runs(&cells[i].cells);
		contenders[2 + i] =
			(struct contender){.name = cells[i].cells.name, .run = run_cells, .state = &cells[i]};
	}
	const size_t count = 2 + row->cell_sizes;
	double areas[ARRAY_LENGTH(contenders)] = {0};
	for (size_t i = 0; i < count; i++) {
		areas[i] = checked_area(&contenders[i]);
	}
	bench_require(row->exact_boxes == 0 || areas[0] == 1, "the damage to stay exact");

	bench_time(contenders, count);
	for (size_t i = 1; i < count; i++) {
		char note[BENCH_NAME_SIZE];
		const struct gatherer *gatherer = contenders[i].state;
		snprintf(note, sizeof(note), "ours has %.2fx its area in %.2fx its boxes",
			areas[0] / areas[i], (double)ours.result.count / (double)gatherer->result.count);
		struct contender peer = contenders[i];
		peer.note = note;
		bench_report(row->name, &contenders[0], &peer, i == 1 ? row->target : 0);
	}
	if (row->max_area > 0) {
		char limit[BENCH_NAME_SIZE];
		snprintf(limit, sizeof(limit), "%gx exact", row->max_area);
		bench_report_values(row->name, "area", limit, areas[0], row->max_area, 1);
		for (size_t i = 2; i < count; i++) {
			bench_report_values(row->name, "area", contenders[i].name, areas[0], areas[i], 0);
		}
	}
	for (size_t i = 0; i < CELL_SIZES; i++) {
		free(cells[i].runs);
		dirty_cells_finish(&cells[i].cells);
	}
	pixman_region32_fini(&pixman.region);
	dmg_accumulator_destroy(ours.accumulator);
}

void bench_accumulator(void) {
	static const struct row rows[] = {
		{"accumulate 12000 rectangles", run_add_boxes, 0, "pixman_region32_init_rects",
			run_init_rects, 12, 2.5, CELL_SIZES},
		{"accumulate 12000 rectangles exactly", run_add_boxes, 1 << 20,
			"pixman_region32_init_rects", run_init_rects, 0, 0, 0},
		{"accumulate 12000 rectangles one by one", run_add_rect, 0, "pixman_region32_union_rect",
			run_union_rect, 0, 0, 1},
	};
	bench_scatter(boxes);
	for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
		if (bench_wanted(rows[i].name)) {
			measure(&rows[i]);
		}
	}
}
