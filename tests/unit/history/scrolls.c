/* Scrolls as copies: named cases, and seeded sequences against a picture kept pixel by pixel. */
#include <math.h>
#include <string.h>

#include "picture.h"

enum {
	MAX_BUFFERS = 4
};

#define LIST BOX(4, 4, 40, 40)

static struct dmg_tracker *create_idle_tracker(void) {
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

START_TEST(only_the_exposed_area_is_drawn) {
	struct dmg_tracker *tracker = create_idle_tracker();
	dmg_tracker_scroll(tracker, LIST, 0, -3, NO_BOXES);
	dmg_tracker_scroll(tracker, LIST, 2, -2, NO_BOXES);
	assert_plan(tracker, 1, BOXES(BOX(4, 4, 6, 35), BOX(4, 35, 40, 40)));
}
END_TEST

START_TEST(damage_and_overlays_are_drawn_at_old_and_new_positions) {
	struct dmg_tracker *tracker = create_idle_tracker();
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 10, 20, 2, 2);
	dmg_tracker_scroll(tracker, LIST, 0, -5, BOXES(RECT(30, 20, 2, 2)));
	assert_plan(tracker, 1,
		BOXES(RECT(10, 20, 2, 2), RECT(10, 15, 2, 2), RECT(30, 20, 2, 2), RECT(30, 15, 2, 2),
			BOX(4, 35, 40, 40)));
}
END_TEST

static const double uncopyable[] = {0.5, -3.001, 36, -1e30, INFINITY, NAN};

START_TEST(fractions_and_long_distances_repaint) {
	struct dmg_tracker *tracker = create_idle_tracker();
	dmg_tracker_scroll(tracker, LIST, 0, uncopyable[_i], NO_BOXES);
	assert_plan(tracker, 0, BOXES(LIST));
}
END_TEST

START_TEST(the_ninth_area_repaints) {
	struct dmg_tracker *tracker = create_idle_tracker();
	for (int32_t x = 4; x < 40; x += 4) {
		dmg_tracker_scroll(tracker, BOX(x, 4, x + 4, 40), 0, 1, NO_BOXES);
	}
	assert_plan(tracker, 8, BOXES(BOX(4, 4, 36, 5), BOX(36, 4, 40, 40)));
}
END_TEST

START_TEST(an_aligned_scroll_copies_whole_blocks_and_draws_the_rest) {
	const struct dmg_history_options options = {
		.size = sizeof(options), .align_x = 3, .align_y = 8};
	struct dmg_tracker *tracker;
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_create(44, 45, &options, &tracker));
	assert_ok(dmg_tracker_begin_age(tracker, 0, &frame));
	assert_ok(dmg_frame_commit(frame));
	dmg_tracker_scroll(tracker, BOX(4, 8, 44, 45), 0, 5, NO_BOXES);
	assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	ck_assert(plan.copy_count == 1 && plan.copies->dx == 0 && plan.copies->dy == 5);
	assert_boxes(plan.copies->boxes, BOXES(BOX(6, 16, 44, 45)));
	assert_boxes(plan.draw, BOXES(BOX(3, 8, 44, 16), BOX(3, 16, 6, 45)));
	assert_boxes(dmg_frame_damage(frame), BOXES(BOX(3, 8, 44, 45)));
	ck_assert_uint_eq(dmg_frame_counters(frame)->damage_pixels, 41 * 37);
	ck_assert(!dmg_frame_counters(frame)->damage_is_rounded);
	assert_ok(dmg_frame_commit(frame));

	// The next buffer copies forward all that it missed, less the block that it draws.
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 43, 44, 1, 1);
	assert_ok(dmg_tracker_begin_age(tracker, 2, &frame));
	assert_boxes(
		dmg_frame_copy_plan(frame).copies->boxes, BOXES(BOX(3, 8, 44, 40), BOX(3, 40, 42, 45)));
	dmg_tracker_destroy(tracker);
}
END_TEST

struct model {
	struct random random;
	struct dmg_tracker *tracker;
	struct dmg_highlight *highlight;
	int32_t width, height;
	struct alignment align;
	/* The scrolling content, and a solid overlay above it. */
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

static pixman_box32_t bounds_of(const struct model *model) {
	return BOX(0, 0, model->width, model->height);
}

static void check_aligned(const struct model *model, struct dmg_boxes boxes) {
	require(boxes_are_aligned(boxes, model->align, model->width, model->height), "a block is cut");
}

static void move_content(struct model *model, pixman_box32_t area, int32_t dx, int32_t dy) {
	picture_move(&model->content, area, dx, dy, bounds_of(model), &model->random);
}

static void scroll(struct model *model) {
	static const pixman_box32_t areas[] = {{-3, 2, 20, 30}, {20, 0, 60, 41}, {1, 31, 19, 47}};
	struct random *random = &model->random;
	const pixman_box32_t area = random_one_in(random, 5) ? random_box(random, SIDE, SIDE, SIDE)
														 : areas[random_between(random, 0, 2)];
	const int32_t dx = random_one_in(random, 2) ? 0 : random_between(random, -6, 6);
	const int32_t dy = random_between(random, -9, 9);
	const bool is_fraction = random_one_in(random, 12);
	move_content(model, area, is_fraction ? SIDE : dx, dy);
	dmg_tracker_scroll(
		model->tracker, area, is_fraction ? dx + 0.5 : dx, dy, BOXES(model->overlay));
	if (dx != 0 || dy != 0) {
		bitmap_set_box(model->moved, area, true);
	}
}

static void change(struct model *model) {
	struct dmg_accumulator *damage = dmg_tracker_damage(model->tracker);
	for (int left = random_between(&model->random, 0, 4); left > 0; left--) {
		const pixman_box32_t box = random_box(&model->random, SIDE, SIDE, 8);
		if (random_one_in(&model->random, 2)) {
			scroll(model);
		} else if (random_one_in(&model->random, 3)) {
			dmg_accumulator_add_boxes(
				damage, (struct dmg_boxes){(pixman_box32_t[]){model->overlay, box}, 2});
			model->overlay = box;
		} else {
			move_content(model, box, SIDE, 0);
			dmg_accumulator_add_box(damage, box);
		}
	}
}

static void resize(struct model *model) {
	model->width = model->width == SIDE ? random_between(&model->random, 20, SIDE - 1) : SIDE;
	model->height = random_between(&model->random, 20, SIDE);
	require_ok(dmg_tracker_resize(model->tracker, model->width, model->height));
	bitmap_resize(&model->moved, model->width, model->height);
	memset(model->buffers, 0, sizeof(model->buffers));
}

static void draw(const struct model *model, struct picture *target, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		FOR_PIXELS(boxes.items[i]) {
			target->at[y][x] =
				box_contains_point(model->overlay, x, y) ? 1 : model->content.at[y][x];
		}
	}
}

/* Tints are additive, so that one applied twice or left behind is detected. */
static void add_tints(const struct model *model, struct picture *target) {
	struct dmg_tint tint;
	for (size_t i = 0; model->highlight != NULL && dmg_highlight_tint(model->highlight, i, &tint);
		 i++) {
		for (size_t j = 0; j < tint.boxes.count; j++) {
			FOR_PIXELS(tint.boxes.items[j]) {
				target->at[y][x] += tint.color.red;
			}
		}
	}
}

static void copy(struct model *model, struct picture *target, struct dmg_copy copy) {
	picture_copy(target, &model->buffers[model->previous], copy, bounds_of(model));
	check_aligned(model, copy.boxes);
	model->scroll_copies += copy.dx != 0 || copy.dy != 0;
}

static struct dmg_frame *paint(struct model *model, int index) {
	struct picture *buffer = &model->buffers[index];
	const int last = model->presented_at[index];
	struct dmg_frame *frame = NULL;
	require_ok(model->is_by_age ? dmg_tracker_begin_age(model->tracker,
									  last != 0 ? model->presented - last + 1 : 0, &frame)
								: dmg_tracker_begin_buffer(model->tracker, buffer, &frame));
	const struct dmg_copy_plan plan = random_one_in(&model->random, 6)
		? (struct dmg_copy_plan){.draw = dmg_frame_repaint(frame)}
		: dmg_frame_copy_plan(frame);
	for (size_t i = 0; i < plan.copy_count; i++) {
		copy(model, buffer, plan.copies[i]);
	}
	check_aligned(model, plan.draw);
	check_aligned(model, dmg_frame_damage(frame));
	check_aligned(model, dmg_frame_damage_cover(frame, DMG_BUDGET(3, 0)).boxes);
	check_aligned(model, dmg_frame_repaint_cover(frame, DMG_BUDGET(5, 20)).boxes);
	draw(model, buffer, plan.draw);
	add_tints(model, buffer);
	return frame;
}

static void run_frame(struct model *model, int seed) {
	const int index = random_between(&model->random, 0, model->buffer_count - 1);
	const bool is_buffered = !random_one_in(&model->random, 12);
	if (model->highlight != NULL) {
		dmg_highlight_prepare(model->highlight);
	}
	struct dmg_frame *frame = NULL;
	if (is_buffered) {
		frame = paint(model, index);
	} else {
		require_ok(dmg_tracker_begin_unbuffered(model->tracker, &frame));
	}
	struct picture full = {0};
	draw(model, &full, BOXES(bounds_of(model)));
	add_tints(model, &full);
	const struct bitmap damage =
		bitmap_from_boxes(model->width, model->height, dmg_frame_damage(frame));
	require(bitmap_contains(damage, model->moved), "seed %d: a moved area is not damaged", seed);
	FOR_PIXELS(bounds_of(model)) {
		require(!is_buffered || model->buffers[index].at[y][x] == full.at[y][x],
			"seed %d: %d, %d is stale", seed, x, y);
		require(full.at[y][x] == model->shown.at[y][x] || bitmap_get(damage, x, y),
			"seed %d: %d, %d changed outside the damage", seed, x, y);
	}
	bitmap_destroy(damage);

	const bool aborts = random_one_in(&model->random, 8);
	bitmap_set_box(model->moved, aborts ? BOX(0, 0, 0, 0) : bounds_of(model), false);
	if (random_one_in(&model->random, 4)) {
		change(model);
	}
	require_ok(aborts ? dmg_frame_abort(frame) : dmg_frame_commit(frame));
	if (!aborts) {
		model->shown = full;
	}
	if (is_buffered && aborts) {
		memset(&model->buffers[index], 0x55, sizeof(struct picture));
	} else if (is_buffered) {
		model->previous = index;
		model->presented_at[index] = ++model->presented;
	}
}

START_TEST(sequences_equal_a_full_repaint) {
	const struct alignment aligns[] = {{2, 2}, {3, 1}, {1, 8}, {6, 5}, {2, 1}};
	struct model model = {
		.align = _i < 32 ? (struct alignment){1, 1} : aligns[_i % LENGTH(aligns)],
		.random = {(uint64_t)_i},
		.width = SIDE,
		.height = SIDE,
		.moved = bitmap_create(SIDE, SIDE),
		.buffer_count = 1 + _i % MAX_BUFFERS,
		.is_by_age = (_i & 4) != 0,
	};
	const struct dmg_history_options options = {.size = sizeof(options),
		.exact_boxes = (_i & 8) != 0 ? 5 : 0,
		.align_x = (size_t)model.align.x,
		.align_y = (size_t)model.align.y};
	assert_ok(dmg_tracker_create(SIDE, SIDE, &options, &model.tracker));
	if ((_i & 16) != 0) {
		const struct dmg_highlight_options two_frames = {.size = sizeof(two_frames), .frames = 2};
		assert_ok(dmg_highlight_create(model.tracker, &two_frames, &model.highlight));
	}
	move_content(&model, EVERYWHERE, SIDE, 0);
	for (int i = 0; i < 300; i++) {
		change(&model);
		if (random_one_in(&model.random, 40)) {
			resize(&model);
			change(&model);
		}
		run_frame(&model, _i);
	}
	ck_assert_int_gt(model.scroll_copies, 50);
	dmg_highlight_destroy(model.highlight);
	dmg_tracker_destroy(model.tracker);
	bitmap_destroy(model.moved);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, only_the_exposed_area_is_drawn);
	tcase_add_test(tests, damage_and_overlays_are_drawn_at_old_and_new_positions);
	tcase_add_loop_test(tests, fractions_and_long_distances_repaint, 0, LENGTH(uncopyable));
	tcase_add_test(tests, the_ninth_area_repaints);
	tcase_add_test(tests, an_aligned_scroll_copies_whole_blocks_and_draws_the_rest);
	tcase_add_loop_test(tests, sequences_equal_a_full_repaint, 0, 64);
}
