/* Scrolls as copies: named cases, and seeded sequences against a picture kept pixel by pixel. */
#include <math.h>
#include <string.h>

#include "picture.h"

enum {
	MAX_BUFFERS = 4
};

#define LIST BOX(4, 4, 40, 40)

static struct dmg_tracker *settled_tracker(void) {
	struct dmg_tracker *tracker;
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_create(SIDE, SIDE, NULL, &tracker));
	assert_ok(dmg_tracker_begin_age(tracker, 0, &frame));
	assert_ok(dmg_frame_commit(frame));
	return tracker;
}

/* Checks the next frame and destroys the tracker. */
static void assert_plan(struct dmg_tracker *tracker, size_t copies, struct dmg_boxes draw) {
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	ck_assert_uint_eq(plan.copy_count, copies);
	assert_boxes(plan.draw, draw);
	assert_boxes(dmg_frame_damage(frame), BOXES(LIST));
	ck_assert_uint_eq(dmg_frame_counters(frame)->damage_pixels, dmg_boxes_area(BOXES(LIST)));
	dmg_tracker_destroy(tracker);
}

START_TEST(only_what_is_uncovered_is_drawn) {
	struct dmg_tracker *tracker = settled_tracker();
	dmg_tracker_scroll(tracker, LIST, 0, -3, NO_BOXES);
	dmg_tracker_scroll(tracker, LIST, 2, -2, NO_BOXES);
	assert_plan(tracker, 1, BOXES(BOX(4, 4, 6, 35), BOX(4, 35, 40, 40)));
}
END_TEST

START_TEST(damage_and_overlays_are_drawn_where_they_were_and_went) {
	struct dmg_tracker *tracker = settled_tracker();
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 10, 20, 2, 2);
	dmg_tracker_scroll(tracker, LIST, 0, -5, BOXES(RECT(30, 20, 2, 2)));
	assert_plan(tracker, 1,
		BOXES(RECT(10, 20, 2, 2), RECT(10, 15, 2, 2), RECT(30, 20, 2, 2), RECT(30, 15, 2, 2),
			BOX(4, 35, 40, 40)));
}
END_TEST

static const double uncopyable[] = {0.5, -3.001, 36, -1e30, INFINITY, NAN};

START_TEST(fractions_and_long_distances_repaint) {
	struct dmg_tracker *tracker = settled_tracker();
	dmg_tracker_scroll(tracker, LIST, 0, uncopyable[_i], NO_BOXES);
	assert_plan(tracker, 0, BOXES(LIST));
}
END_TEST

START_TEST(the_ninth_area_repaints) {
	struct dmg_tracker *tracker = settled_tracker();
	for (int32_t x = 4; x < 40; x += 4) {
		dmg_tracker_scroll(tracker, BOX(x, 4, x + 4, 40), 0, 1, NO_BOXES);
	}
	assert_plan(tracker, 8, BOXES(BOX(4, 4, 36, 5), BOX(36, 4, 40, 40)));
}
END_TEST

struct world {
	struct random random;
	struct dmg_tracker *tracker;
	struct dmg_highlight *highlight;
	int32_t width, height;
	/* What scrolls, and a box of one colour that stays above it. */
	struct picture content;
	pixman_box32_t overlay;
	/* The areas scrolled since the last commit. */
	struct bitmap moved;
	/* What the last commit showed. */
	struct picture shown;
	bool is_by_age;
	int buffer_count, previous, presented, scroll_copies;
	struct picture buffers[MAX_BUFFERS];
	int presented_at[MAX_BUFFERS];
};

#define FOR_PIXELS(box) \
	for (int32_t y = (box).y1; y < (box).y2; y++) \
		for (int32_t x = (box).x1; x < (box).x2; x++)

static pixman_box32_t bounds_of(const struct world *world) {
	return BOX(0, 0, world->width, world->height);
}

static void move_content(struct world *world, pixman_box32_t area, int32_t dx, int32_t dy) {
	picture_move(&world->content, area, dx, dy, bounds_of(world), &world->random);
}

static void scroll(struct world *world) {
	static const pixman_box32_t panes[] = {{-3, 2, 20, 30}, {20, 0, 60, 41}, {1, 31, 19, 47}};
	struct random *random = &world->random;
	const pixman_box32_t area = random_one_in(random, 5) ? random_box(random, SIDE, SIDE, SIDE)
														 : panes[random_between(random, 0, 2)];
	const int32_t dx = random_one_in(random, 2) ? 0 : random_between(random, -6, 6);
	const int32_t dy = random_between(random, -9, 9);
	const bool is_fraction = random_one_in(random, 12);
	move_content(world, area, is_fraction ? SIDE : dx, dy);
	dmg_tracker_scroll(
		world->tracker, area, is_fraction ? dx + 0.5 : dx, dy, BOXES(world->overlay));
	if (dx != 0 || dy != 0) {
		bitmap_set_box(world->moved, area, true);
	}
}

static void change(struct world *world) {
	struct dmg_accumulator *damage = dmg_tracker_damage(world->tracker);
	for (int left = random_between(&world->random, 0, 4); left > 0; left--) {
		const pixman_box32_t box = random_box(&world->random, SIDE, SIDE, 8);
		if (random_one_in(&world->random, 2)) {
			scroll(world);
		} else if (random_one_in(&world->random, 3)) {
			dmg_accumulator_add_boxes(
				damage, (struct dmg_boxes){(pixman_box32_t[]){world->overlay, box}, 2});
			world->overlay = box;
		} else {
			move_content(world, box, SIDE, 0);
			dmg_accumulator_add_box(damage, box);
		}
	}
}

static void resize(struct world *world) {
	world->width = world->width == SIDE ? random_between(&world->random, 20, SIDE - 1) : SIDE;
	world->height = random_between(&world->random, 20, SIDE);
	require_ok(dmg_tracker_resize(world->tracker, world->width, world->height));
	bitmap_resize(&world->moved, world->width, world->height);
	memset(world->buffers, 0, sizeof(world->buffers));
}

static void draw(const struct world *world, struct picture *target, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		FOR_PIXELS(boxes.items[i]) {
			target->at[y][x] = box_holds(world->overlay, x, y) ? 1 : world->content.at[y][x];
		}
	}
}

/* As with blending, a tint that lands twice or is left behind shows. */
static void add_tints(const struct world *world, struct picture *target) {
	struct dmg_tint tint;
	for (size_t i = 0; world->highlight != NULL && dmg_highlight_tint(world->highlight, i, &tint);
		 i++) {
		for (size_t j = 0; j < tint.boxes.count; j++) {
			FOR_PIXELS(tint.boxes.items[j]) {
				target->at[y][x] += tint.color.red;
			}
		}
	}
}

static void copy(struct world *world, struct picture *target, struct dmg_copy copy) {
	picture_copy(target, &world->buffers[world->previous], copy, bounds_of(world));
	world->scroll_copies += copy.dx != 0 || copy.dy != 0;
}

static struct dmg_frame *paint(struct world *world, int index) {
	struct picture *buffer = &world->buffers[index];
	const int last = world->presented_at[index];
	struct dmg_frame *frame = NULL;
	require_ok(world->is_by_age ? dmg_tracker_begin_age(world->tracker,
									  last != 0 ? world->presented - last + 1 : 0, &frame)
								: dmg_tracker_begin_buffer(world->tracker, buffer, &frame));
	const struct dmg_copy_plan plan = random_one_in(&world->random, 6)
		? (struct dmg_copy_plan){.draw = dmg_frame_repaint(frame)}
		: dmg_frame_copy_plan(frame);
	for (size_t i = 0; i < plan.copy_count; i++) {
		copy(world, buffer, plan.copies[i]);
	}
	draw(world, buffer, plan.draw);
	add_tints(world, buffer);
	return frame;
}

static void run_frame(struct world *world, int seed) {
	const int index = random_between(&world->random, 0, world->buffer_count - 1);
	const bool is_buffered = !random_one_in(&world->random, 12);
	if (world->highlight != NULL) {
		dmg_highlight_prepare(world->highlight);
	}
	struct dmg_frame *frame = NULL;
	if (is_buffered) {
		frame = paint(world, index);
	} else {
		require_ok(dmg_tracker_begin_unbuffered(world->tracker, &frame));
	}
	struct picture full = {0};
	draw(world, &full, BOXES(bounds_of(world)));
	add_tints(world, &full);
	const struct bitmap damage =
		bitmap_from_boxes(world->width, world->height, dmg_frame_damage(frame));
	require(bitmap_contains(damage, world->moved), "seed %d: a moved area is not damaged", seed);
	FOR_PIXELS(bounds_of(world)) {
		require(!is_buffered || world->buffers[index].at[y][x] == full.at[y][x],
			"seed %d: %d, %d is stale", seed, x, y);
		require(full.at[y][x] == world->shown.at[y][x] || bitmap_get(damage, x, y),
			"seed %d: %d, %d changed outside the damage", seed, x, y);
	}
	bitmap_destroy(damage);

	const bool aborts = random_one_in(&world->random, 8);
	bitmap_set_box(world->moved, aborts ? BOX(0, 0, 0, 0) : bounds_of(world), false);
	if (random_one_in(&world->random, 4)) {
		change(world);
	}
	require_ok(aborts ? dmg_frame_abort(frame) : dmg_frame_commit(frame));
	if (!aborts) {
		world->shown = full;
	}
	if (is_buffered && aborts) {
		memset(&world->buffers[index], 0x55, sizeof(struct picture));
	} else if (is_buffered) {
		world->previous = index;
		world->presented_at[index] = ++world->presented;
	}
}

START_TEST(sequences_equal_a_full_repaint) {
	struct world world = {
		.random = {(uint64_t)_i},
		.width = SIDE,
		.height = SIDE,
		.moved = bitmap_create(SIDE, SIDE),
		.buffer_count = 1 + _i % MAX_BUFFERS,
		.is_by_age = (_i & 4) != 0,
	};
	const struct dmg_history_options options = {
		.size = sizeof(options), .exact_boxes = (_i & 8) != 0 ? 5 : 0};
	assert_ok(dmg_tracker_create(SIDE, SIDE, &options, &world.tracker));
	if ((_i & 16) != 0) {
		const struct dmg_highlight_options brief = {.size = sizeof(brief), .frames = 2};
		assert_ok(dmg_highlight_create(world.tracker, &brief, &world.highlight));
	}
	move_content(&world, EVERYWHERE, SIDE, 0);
	for (int i = 0; i < 300; i++) {
		change(&world);
		if (random_one_in(&world.random, 40)) {
			resize(&world);
			change(&world);
		}
		run_frame(&world, _i);
	}
	ck_assert_int_gt(world.scroll_copies, 50);
	dmg_highlight_destroy(world.highlight);
	dmg_tracker_destroy(world.tracker);
	bitmap_destroy(world.moved);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, only_what_is_uncovered_is_drawn);
	tcase_add_test(tests, damage_and_overlays_are_drawn_where_they_were_and_went);
	tcase_add_loop_test(tests, fractions_and_long_distances_repaint, 0, LENGTH(uncopyable));
	tcase_add_test(tests, the_ninth_area_repaints);
	tcase_add_loop_test(tests, sequences_equal_a_full_repaint, 0, 32);
}
