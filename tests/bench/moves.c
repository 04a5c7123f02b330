/* Finding moves in 1080p frames, beside dmg_image_refine(), which only finds what changed. */
#include <cairo.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "support/random.h"

enum {
	ROUNDS = 9,
	/* The frames of a round. They repeat, and are enough to average over the back-off. */
	FRAMES = 64,
	PIXELS = BENCH_WIDTH * BENCH_HEIGHT,
	PAGE_HEIGHT = 3 * BENCH_HEIGHT,
	LINE_HEIGHT = 18,
	CHARACTER_WIDTH = 9,
	HEADER_HEIGHT = 2 * LINE_HEIGHT,
	WINDOW_WIDTH = 1000,
	WINDOW_HEIGHT = 700,
};

static const pixman_box32_t whole = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};

/* Both sides share the images, so that neither has better luck with its pages. */
struct moves_fixture {
	pixman_image_t *page, *noise, *frame, *shadow;
	struct dmg_move_detector *detector;
	struct dmg_accumulator *changes;
	pixman_box32_t declared[2];
	size_t declared_count;
};

struct row {
	const char *name;
	/* Makes frame `number` out of the one before it, and declares its damage. */
	void (*paint)(struct moves_fixture *fixture, int32_t number);
	double target;
};

/* Antialiased lines of unequal length, some blank, of words that recur. */
static pixman_image_t *create_page(void) {
	static const char letters[] = "eeeeetttaaaoooiiinnnssshhrrddllcumwfgypbvk";
	pixman_image_t *page = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, PAGE_HEIGHT);
	cairo_surface_t *surface =
		cairo_image_surface_create_for_data((unsigned char *)pixman_image_get_data(page),
			CAIRO_FORMAT_RGB24, BENCH_WIDTH, PAGE_HEIGHT, pixman_image_get_stride(page));
	cairo_t *cr = cairo_create(surface);
	cairo_set_source_rgb(cr, 1, 1, 1);
	cairo_paint(cr);
	cairo_set_source_rgb(cr, 0, 0, 0);
	cairo_select_font_face(cr, "monospace", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
	cairo_set_font_size(cr, 15);
	struct random random = {1};
	for (int32_t y = LINE_HEIGHT; y <= PAGE_HEIGHT; y += LINE_HEIGHT) {
		cairo_move_to(cr, 4 * CHARACTER_WIDTH * random_between(&random, 0, 3), y - 4);
		for (int32_t words = random_between(&random, -4, 34); words > 0; words--) {
			struct random spelling = {(uint64_t)random_between(&random, 0, 500)};
			char word[10] = " ";
			for (int32_t i = random_between(&spelling, 2, 8); i > 0; i--) {
				word[i] = letters[random_next(&spelling) % (sizeof(letters) - 1)];
			}
			cairo_show_text(cr, word);
		}
	}
	cairo_destroy(cr);
	cairo_surface_destroy(surface);
	return page;
}

static void copy_box(
	pixman_image_t *to, pixman_box32_t box, pixman_image_t *from, int32_t x, int32_t y) {
	pixman_image_composite32(PIXMAN_OP_SRC, from, NULL, to, x, y, 0, 0, box.x1, box.y1,
		box.x2 - box.x1, box.y2 - box.y1);
}

static void declare(struct moves_fixture *fixture, pixman_box32_t box) {
	fixture->declared[fixture->declared_count++] = box;
}

/* Goes forth and back in a round, by 1 to 30 at a step, and seldom by the same twice running. */
static int32_t travel(int32_t number, uint64_t seed) {
	struct random random = {seed};
	int32_t distance = 0;
	for (int32_t i = abs(number - FRAMES / 2); i < FRAMES / 2; i++) {
		distance += random_between(&random, 1, 30);
	}
	return distance;
}

static void paint_scroll(struct moves_fixture *fixture, int32_t number) {
	const pixman_box32_t below_header = {0, HEADER_HEIGHT, BENCH_WIDTH, BENCH_HEIGHT};
	copy_box(fixture->frame, below_header, fixture->page, 0, 2 * travel(number, 1));
	declare(fixture, whole);
}

static pixman_box32_t window_at(int32_t number) {
	return dmg_box_from_rect(travel(number, 2), travel(number, 3) / 2, WINDOW_WIDTH, WINDOW_HEIGHT);
}

static void paint_drag(struct moves_fixture *fixture, int32_t number) {
	const pixman_box32_t old = window_at((number + FRAMES - 1) % FRAMES);
	copy_box(fixture->frame, old, fixture->noise, old.x1, old.y1);
	copy_box(fixture->frame, window_at(number), fixture->page, 0, BENCH_HEIGHT);
	declare(fixture, old);
	declare(fixture, window_at(number));
}

/* No part of a frame is found in another. */
static void paint_video(struct moves_fixture *fixture, int32_t number) {
	const uint32_t *noise = pixman_image_get_data(fixture->noise);
	uint32_t *pixels = pixman_image_get_data(fixture->frame);
	for (int32_t i = 0; i < PIXELS; i++) {
		pixels[i] = noise[i] + noise[i + number];
	}
	declare(fixture, whole);
}

/* Overwrites a character, and moves a block cursor past it. Returns the line. */
static pixman_box32_t type(const struct moves_fixture *fixture, int32_t number) {
	const int32_t x = (20 + number) * CHARACTER_WIDTH;
	const int32_t y = 30 * LINE_HEIGHT;
	const pixman_box32_t cursor =
		dmg_box_from_rect(x + CHARACTER_WIDTH, y, CHARACTER_WIDTH, LINE_HEIGHT);
	copy_box(
		fixture->frame, dmg_box_from_rect(x, y, CHARACTER_WIDTH, LINE_HEIGHT), fixture->page, x, 0);
	pixman_image_fill_boxes(
		PIXMAN_OP_SRC, fixture->frame, &(pixman_color_t){.alpha = UINT16_MAX}, 1, &cursor);
	return dmg_box_from_rect(0, y, BENCH_WIDTH, LINE_HEIGHT);
}

static void paint_typing(struct moves_fixture *fixture, int32_t number) {
	type(fixture, number);
	declare(fixture, whole);
}

static void paint_typed_line(struct moves_fixture *fixture, int32_t number) {
	declare(fixture, type(fixture, number));
}

static void paint(struct moves_fixture *fixture, const struct row *row, int32_t number) {
	fixture->declared_count = 0;
	row->paint(fixture, number);
}

static struct dmg_copy_plan find_changes(const struct moves_fixture *fixture, bool with_moves) {
	const struct dmg_boxes declared = {fixture->declared, fixture->declared_count};
	struct dmg_copy_plan plan = {0};
	enum dmg_status status;
	if (with_moves) {
		status = dmg_move_detector_refine(
			fixture->detector, fixture->shadow, fixture->frame, declared, &plan);
	} else {
		dmg_accumulator_clear(fixture->changes);
		status = dmg_image_refine(fixture->shadow, fixture->frame, declared, fixture->changes);
		plan.draw = dmg_accumulator_boxes(fixture->changes);
	}
	bench_require(status == DMG_OK, "a refined frame");
	return plan;
}

static void move_box(pixman_image_t *image, pixman_box32_t box, int32_t dx, int32_t dy) {
	uint32_t *pixels = pixman_image_get_data(image);
	for (int32_t i = 0; i < box.y2 - box.y1; i++) {
		uint32_t *to = pixels + (dy > 0 ? box.y2 - 1 - i : box.y1 + i) * BENCH_WIDTH + box.x1;
		memmove(to, to - dy * BENCH_WIDTH - dx, sizeof(*to) * (size_t)(box.x2 - box.x1));
	}
}

/* Replays a round as a viewer would, and returns the pixels drawn in a frame. */
static double checked_area(struct moves_fixture *fixture, const struct row *row, bool with_moves) {
	pixman_image_t *viewer = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	copy_box(viewer, whole, fixture->shadow, 0, 0);
	double area = 0;
	for (int32_t number = 0; number < FRAMES; number++) {
		paint(fixture, row, number);
		const struct dmg_copy_plan plan = find_changes(fixture, with_moves);
		for (size_t i = 0; i < plan.copy_count; i++) {
			move_box(viewer, plan.copies[i].boxes.items[0], plan.copies[i].dx, plan.copies[i].dy);
		}
		for (size_t i = 0; i < plan.draw.count; i++) {
			const pixman_box32_t box = plan.draw.items[i];
			copy_box(viewer, box, fixture->shadow, box.x1, box.y1);
		}
		bench_require(bench_same_pixels(viewer, fixture->frame), "a replay to give the frame");
		area += bench_area(plan.draw);
	}
	pixman_image_unref(viewer);
	return area / FRAMES;
}

/* The mean time of a frame. bench_time() would count the painting too. */
static double time_round(struct moves_fixture *fixture, const struct row *row, bool with_moves) {
	double seconds = 0;
	for (int32_t number = 0; number < FRAMES; number++) {
		paint(fixture, row, number);
		const double start = bench_now();
		find_changes(fixture, with_moves);
		seconds += bench_now() - start;
	}
	return seconds / FRAMES;
}

static struct moves_fixture fixture_create(const struct row *row) {
	struct moves_fixture fixture = {
		.page = create_page(),
		.noise = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT + 1),
		.frame = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		.shadow = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
	};
	bench_require(dmg_move_detector_create(&fixture.detector) == DMG_OK &&
			dmg_accumulator_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &fixture.changes) == DMG_OK,
		"a detector and an accumulator");
	copy_box(fixture.frame, whole, row->paint == paint_drag ? fixture.noise : fixture.page, 0, 0);
	for (int32_t number = 0; number < FRAMES; number++) {
		paint(&fixture, row, number);
	}
	copy_box(fixture.shadow, whole, fixture.frame, 0, 0);
	return fixture;
}

static void fixture_destroy(const struct moves_fixture *fixture) {
	dmg_accumulator_destroy(fixture->changes);
	dmg_move_detector_destroy(fixture->detector);
	pixman_image_unref(fixture->shadow);
	pixman_image_unref(fixture->frame);
	pixman_image_unref(fixture->noise);
	pixman_image_unref(fixture->page);
}

static void measure(const struct row *row) {
	struct moves_fixture fixture = fixture_create(row);
	const double our_area = checked_area(&fixture, row, true);
	const double peer_area = checked_area(&fixture, row, false);
	double our_times[ROUNDS], peer_times[ROUNDS];
	for (size_t round = 0; round < ROUNDS; round++) {
		our_times[round] = time_round(&fixture, row, true);
		peer_times[round] = time_round(&fixture, row, false);
	}
	const struct contender ours = {.seconds = bench_median(our_times, ROUNDS)};
	const struct contender peer = {
		.name = "dmg_image_refine", .seconds = bench_median(peer_times, ROUNDS)};
	bench_report(row->name, &ours, &peer, row->target);
	bench_report_values(
		row->name, "% to draw", peer.name, 100 * our_area / PIXELS, 100 * peer_area / PIXELS, 0);
	fixture_destroy(&fixture);
}

void bench_moves(void) {
	static const struct row rows[] = {
		{"moves in a scroll", paint_scroll, 1 / 2.5},
		{"moves in a drag", paint_drag, 0},
		{"moves in video", paint_video, 1 / 1.25},
		{"moves in typing with the frame declared", paint_typing, 0.953},
		{"moves in typing with a line declared", paint_typed_line, 0.953},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
		if (bench_wanted(rows[i].name)) {
			measure(&rows[i]);
		}
	}
}
