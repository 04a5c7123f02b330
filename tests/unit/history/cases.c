/* Short histories with literal expected results. */
#include "support/bitmap.h"
#include "support/heap.h"

#define A RECT(1, 1, 5, 5)
#define B RECT(21, 12, 7, 3)
#define C RECT(43, 50, 2, 9)
#define ALL RECT(0, 0, 100, 100)

static struct dmg_tracker *tracker;
static struct dmg_frame *frame;
/* Only their addresses matter. */
static char p, q;

static void damage(pixman_box32_t box) {
	dmg_accumulator_add_box(dmg_tracker_damage(tracker), box);
}

/* Begins a frame in `buffer` or, if that is NULL, with buffer age 1. */
static void begin(const void *buffer, pixman_box32_t box) {
	damage(box);
	require_ok(buffer != NULL ? dmg_tracker_begin_buffer(tracker, buffer, &frame)
							  : dmg_tracker_begin_age(tracker, 1, &frame));
}

static void present(const void *buffer, pixman_box32_t box) {
	begin(buffer, box);
	require_ok(dmg_frame_commit(frame));
}

static void set_up(void) {
	const struct dmg_history_options options = {.size = sizeof(options), .depth = 4};
	assert_ok(dmg_tracker_create(100, 100, &options, &tracker));
}

static void tear_down(void) {
	dmg_tracker_destroy(tracker);
}

START_TEST(the_repaint_is_the_union_over_the_buffer_age) {
	const int32_t ages[] = {1, 2, 3, 0, -1, INT32_MIN, 7, INT32_MAX};
	const struct dmg_boxes expected[] = {BOXES(C), BOXES(B, C), BOXES(A, B, C), BOXES(ALL)};
	for (int i = 0; i < 10; i++) {
		present(NULL, RECT(90, 90, 1, 1));
	}
	present(NULL, A);
	present(NULL, B);
	damage(C);
	assert_ok(dmg_tracker_begin_age(tracker, ages[_i], &frame));
	assert_boxes(dmg_frame_repaint(frame), expected[_i < 3 ? _i : 3]);
	assert_boxes(dmg_frame_damage(frame), BOXES(C));
	ck_assert_int_eq(dmg_frame_age(frame), _i < 3 ? ages[_i] : 0);
}
END_TEST

START_TEST(the_regions_of_a_frame_hold_its_boxes) {
	present(&p, ALL);
	present(&q, A);
	damage(B);
	begin(&p, C);
	assert_boxes(dmg_boxes_from_region(dmg_frame_damage_region(frame)), BOXES(B, C));
	assert_boxes(dmg_boxes_from_region(dmg_frame_repaint_region(frame)), BOXES(A, B, C));
	assert_ok(dmg_frame_commit(frame));

	begin(&q, A);
	assert_boxes(dmg_boxes_from_region(dmg_frame_damage_region(frame)), BOXES(A));
}
END_TEST

START_TEST(a_region_is_the_bounding_box_if_memory_runs_out) {
	present(&p, ALL);
	damage(A);
	begin(&p, C);
	assert_boxes(dmg_frame_repaint(frame), BOXES(A, C));
	heap_watch(_i);
	const pixman_region32_t *bounds = dmg_frame_repaint_region(frame);
	heap_stop();
	assert_boxes(dmg_boxes_from_region(bounds), BOXES(BOX(1, 1, 45, 59)));
}
END_TEST

START_TEST(a_region_has_the_bands_that_pixman_would_make) {
	struct random random = {1};
	present(&p, ALL);
	for (int round = 0; round < 300; round++) {
		for (int i = 0; i < round * round / 200; i++) {
			damage(random_box(&random, 100, 100, round % 3 == 0 ? 30 : 3));
		}
		begin(&p, BOX(0, 0, 0, 0));
		const struct dmg_boxes boxes = dmg_frame_damage(frame);
		pixman_region32_t expected, copy;
		pixman_region32_init_rects(&expected, boxes.items, (int)boxes.count);
		pixman_region32_init(&copy);
		pixman_region32_copy(&copy, (pixman_region32_t *)dmg_frame_damage_region(frame));
		require(pixman_region32_equal(&copy, &expected), "round %d differs", round);
		pixman_region32_fini(&copy);
		pixman_region32_fini(&expected);
		require_ok(dmg_frame_commit(frame));
	}
}
END_TEST

START_TEST(buffers_are_aged_by_identity) {
	const void *buffers[] = {&p, &q, &p, &q, &q, &p};
	const int32_t ages[] = {0, 0, 2, 2, 1, 3};
	for (int i = 0; i < LENGTH(ages); i++) {
		ck_assert_int_eq(dmg_history_buffer_age(dmg_tracker_history(tracker), buffers[i]), ages[i]);
		begin(buffers[i], A);
		ck_assert_int_eq(dmg_frame_age(frame), ages[i]);
		assert_ok(dmg_frame_commit(frame));
	}
}
END_TEST

START_TEST(abort_keeps_the_damage_and_invalidates_the_buffer) {
	const void *buffer = _i == 0 ? &p : NULL;
	present(buffer, ALL);
	begin(buffer, A);
	assert_ok(dmg_frame_abort(frame));
	begin(buffer, B);
	assert_boxes(dmg_frame_damage(frame), BOXES(A, B));
	assert_boxes(dmg_frame_repaint(frame), BOXES(ALL));
	ck_assert_uint_eq(dmg_frame_copy_plan(frame).copy_count, 0);
	assert_ok(dmg_frame_commit(frame));
	begin(buffer, C);
	assert_boxes(dmg_frame_repaint(frame), BOXES(C));
}
END_TEST

START_TEST(abort_leaves_other_buffers_valid) {
	present(&p, ALL);
	begin(&q, A);
	assert_ok(dmg_frame_abort(frame));
	begin(&p, B);
	assert_boxes(dmg_frame_repaint(frame), BOXES(A, B));
}
END_TEST

static void spoil(const void *buffer, bool by_abort) {
	if (by_abort) {
		require_ok(dmg_tracker_begin_buffer(tracker, buffer, &frame));
		require_ok(dmg_frame_abort(frame));
	} else {
		dmg_history_forget_buffer(dmg_tracker_history(tracker), buffer);
	}
}

START_TEST(a_buffer_committed_by_age_and_spoiled_by_address_is_not_copied_from) {
	present(&q, ALL);
	present(NULL, A);
	spoil(&p, _i);
	begin(&q, B);
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	ck_assert_uint_eq(plan.copy_count, 0);
	assert_boxes(plan.draw, BOXES(A, B));
}
END_TEST

/* The age is 1 if the buffer was the last one presented, or if the swapchain counts the abort. */
START_TEST(a_buffer_spoiled_by_address_is_painted_whole_when_given_by_age) {
	present(_i / 2 ? &q : NULL, ALL);
	spoil(&p, _i % 2);
	begin(NULL, A);
	assert_boxes(dmg_frame_repaint(frame), BOXES(ALL));
	assert_ok(dmg_frame_commit(frame));
	begin(NULL, B);
	assert_boxes(dmg_frame_repaint(frame), BOXES(B));
}
END_TEST

/* By address, the buffer seems to hold the first frame, whose sprite is not the one to erase. */
START_TEST(a_layer_erases_what_a_buffer_shows_after_a_frame_by_age) {
	pixman_image_t *buffer = pixman_image_create_bits(PIXMAN_x8r8g8b8, 100, 100, NULL, 0);
	uint32_t white = 0xffffffff;
	pixman_image_t *dot = pixman_image_create_bits(PIXMAN_a8r8g8b8, 1, 1, &white, sizeof(white));
	struct dmg_layer *layer;
	dmg_image_id image;
	dmg_sprite_id sprite;
	assert_ok(dmg_layer_create(dmg_tracker_damage(tracker), &layer));
	assert_ok(dmg_layer_add_image(layer, dot, &image));
	assert_ok(dmg_sprite_add(layer, image, 0, 0, &sprite));
	for (int32_t x = 0; x < 8; x++) {
		assert_ok(dmg_sprite_move(layer, sprite, (float)x, 0));
		assert_ok(x % 2 ? dmg_tracker_begin_age(tracker, 0, &frame)
						: dmg_tracker_begin_buffer(tracker, buffer, &frame));
		assert_ok(dmg_layer_paint_frame(
			layer, buffer, frame, x % 2 ? DMG_PAINT_DAMAGE : DMG_PAINT_ERASE));
		assert_ok(dmg_frame_commit(frame));
		for (int32_t i = 0; i < 8; i++) {
			ck_assert_uint_eq(pixman_image_get_data(buffer)[i] & 0xffffff, i == x ? 0xffffff : 0);
		}
	}
	dmg_layer_destroy(layer);
	pixman_image_unref(dot);
	pixman_image_unref(buffer);
}
END_TEST

START_TEST(frames_without_a_buffer_are_repainted_and_never_copied) {
	const void *buffer = _i == 0 ? &p : NULL;
	present(buffer, ALL);
	for (int i = 0; i < 2; i++) {
		damage(i == 0 ? A : B);
		assert_ok(dmg_tracker_begin_unbuffered(tracker, &frame));
		ck_assert_uint_eq(dmg_frame_repaint(frame).count, 0);
		assert_boxes(dmg_frame_damage(frame), BOXES(i == 0 ? A : B));
		assert_ok(dmg_frame_commit(frame));
	}
	begin(buffer, C);
	ck_assert_int_eq(dmg_frame_age(frame), 1);
	assert_boxes(dmg_frame_repaint(frame), BOXES(A, B, C));
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	ck_assert_uint_eq(plan.copy_count, 0);
	assert_boxes(plan.draw, BOXES(A, B, C));
}
END_TEST

START_TEST(after_a_resize_each_buffer_is_painted_whole_once) {
	present(&p, ALL);
	present(&q, A);
	damage(RECT(70, 70, 20, 20));
	assert_ok(dmg_tracker_resize(tracker, 80, 60));
	assert_boxes(BOXES(dmg_tracker_bounds(tracker)), BOXES(RECT(0, 0, 80, 60)));
	for (int i = 0; i < 4; i++) {
		begin(i % 2 ? &q : &p, RECT(3, 3, 1, 1));
		assert_boxes(
			dmg_frame_repaint(frame), BOXES(i < 2 ? RECT(0, 0, 80, 60) : RECT(3, 3, 1, 1)));
		assert_ok(dmg_frame_commit(frame));
		assert_ok(dmg_tracker_resize(tracker, 80, 60));
	}
}
END_TEST

START_TEST(changes_since_returns_skipped_frames_or_everything) {
	struct dmg_history *history;
	struct dmg_accumulator *boxes;
	assert_ok(dmg_history_create(100, 100, NULL, &history));
	assert_ok(dmg_accumulator_create(100, 100, NULL, &boxes));
	ck_assert_uint_eq(dmg_history_last_frame(history), 0);
	const pixman_box32_t frames[] = {A, B, C};
	for (uint64_t i = 0; i < 3; i++) {
		dmg_accumulator_add_box(boxes, frames[i]);
		ck_assert_uint_eq(i == 1 ? dmg_history_push_unbuffered(history, boxes)
								 : dmg_history_push(history, boxes, NULL),
			i + 1);
		assert_boxes(dmg_accumulator_boxes(boxes), BOXES(frames[i]));
		dmg_accumulator_clear(boxes);
	}
	const uint64_t at_age[] = {0, 3, 1, 0};
	for (int32_t age = 0; age < LENGTH(at_age); age++) {
		ck_assert_uint_eq(dmg_history_frame_at_age(history, age), at_age[age]);
	}
	const struct dmg_boxes since[] = {BOXES(ALL), BOXES(B, C), BOXES(C), NO_BOXES, BOXES(ALL)};
	for (uint64_t seen = 0; seen < LENGTH(since); seen++) {
		ck_assert(dmg_history_changes_since(history, seen, boxes) == (seen >= 1 && seen <= 3));
		assert_boxes(dmg_accumulator_boxes(boxes), since[seen]);
		dmg_accumulator_clear(boxes);
	}
	assert_ok(dmg_history_resize(history, 100, 100));
	ck_assert(dmg_history_changes_since(history, 3, boxes) && dmg_accumulator_is_empty(boxes));
	assert_ok(dmg_history_resize(history, 100, 99));
	dmg_history_changes_since(history, 3, boxes);
	ck_assert(boxes_contain(dmg_accumulator_boxes(boxes), BOXES(RECT(0, 0, 100, 99))));
	dmg_accumulator_destroy(boxes);
	dmg_history_destroy(history);
}
END_TEST

START_TEST(a_hundred_thousand_frames_take_no_more_memory) {
	static char buffers[100000];
	for (int32_t i = 0; i < LENGTH(buffers); i++) {
		if (i == 1000) {
			heap_watch(HEAP_UNLIMITED);
		}
		damage(RECT(i % 10 * 9, i % 10 * 7, 5, 5));
		require_ok(i % 2 ? dmg_tracker_begin_age(tracker, i % 7, &frame)
						 : dmg_tracker_begin_buffer(tracker, &buffers[i], &frame));
		require(dmg_frame_repaint(frame).count > 0, "frame %d repaints nothing", i);
		dmg_frame_copy_plan(frame);
		require_ok(dmg_frame_commit(frame));
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
}
END_TEST

START_TEST(copy_forward_is_the_repaint_minus_the_frame_damage) {
	present(&p, ALL);
	present(&q, RECT(0, 0, 100, 100));
	begin(&p, RECT(0, 0, 100, 90));
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	ck_assert_uint_eq(plan.copy_count, 1);
	ck_assert(plan.copies[0].dx == 0 && plan.copies[0].dy == 0);
	assert_boxes(plan.copies[0].boxes, BOXES(RECT(0, 90, 100, 10)));
	assert_boxes(plan.draw, BOXES(RECT(0, 0, 100, 90)));
}
END_TEST

/* So many boxes and holes that they are swept. In the widest area, thousands cross each line. */
START_TEST(copy_forward_is_exact_among_thousands_of_boxes) {
	const int32_t width = _i == 0 ? 400 : 30000, height = _i == 0 ? 300 : 12;
	const struct dmg_history_options options = {.size = sizeof(options), .exact_boxes = 100000};
	dmg_tracker_destroy(tracker);
	assert_ok(dmg_tracker_create(width, height, &options, &tracker));
	present(&p, ALL);
	struct random random = {3};
	const struct bitmap copied = bitmap_create(width, height), drawn = bitmap_create(width, height);
	for (int i = 0; i < 16000; i++) {
		const pixman_box32_t box = random_box(&random, width, height, 6);
		bitmap_set_box(copied, box, i < 8000);
		bitmap_set_box(drawn, box, i >= 8000);
		damage(box);
		if (i + 1 == 8000) {
			present(&q, box);
		}
	}
	assert_ok(dmg_tracker_begin_buffer(tracker, &p, &frame));
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	const struct bitmap given[] = {bitmap_from_boxes(width, height, plan.copies[0].boxes),
		bitmap_from_boxes(width, height, plan.draw)};
	ck_assert(bitmap_equal(given[0], copied) && bitmap_equal(given[1], drawn));
	bitmap_destroy(given[0]);
	bitmap_destroy(given[1]);
	bitmap_destroy(copied);
	bitmap_destroy(drawn);
}
END_TEST

START_TEST(what_a_buffer_missed_is_repainted_even_inside_the_reported_cover) {
	present(&p, ALL);
	present(&q, RECT(40, 40, 10, 10));
	damage(RECT(0, 0, 5, 5));
	begin(&p, RECT(95, 95, 5, 5));
	assert_boxes(dmg_frame_damage_cover(frame, (struct dmg_budget){1, 0}).boxes, BOXES(ALL));
	assert_boxes(dmg_frame_repaint(frame),
		BOXES(RECT(0, 0, 5, 5), RECT(40, 40, 10, 10), RECT(95, 95, 5, 5)));
}
END_TEST

START_TEST(a_forgotten_buffer_is_painted_whole_and_not_copied_from) {
	present(&p, ALL);
	present(&q, A);
	dmg_history_forget_buffer(dmg_tracker_history(tracker), _i == 0 ? &q : NULL);
	ck_assert_int_eq(dmg_history_buffer_age(dmg_tracker_history(tracker), &q), 0);
	begin(&p, B);
	assert_boxes(dmg_frame_repaint(frame), _i == 0 ? BOXES(A, B) : BOXES(ALL));
	ck_assert_uint_eq(dmg_frame_copy_plan(frame).copy_count, 0);
}
END_TEST

START_TEST(damage_added_during_a_frame_belongs_to_the_next) {
	present(&p, ALL);
	ck_assert(dmg_accumulator_is_empty(dmg_tracker_damage(tracker)));
	begin(&p, A);
	damage(B);
	assert_boxes(dmg_frame_repaint(frame), BOXES(A));
	assert_ok(dmg_frame_commit(frame));
	begin(&p, C);
	assert_boxes(dmg_frame_damage(frame), BOXES(B, C));
}
END_TEST

START_TEST(out_of_order_calls_fail_and_lose_no_damage) {
	present(&p, ALL);
	ck_assert_int_eq(dmg_frame_commit(frame), DMG_ERROR_NO_FRAME);
	ck_assert_int_eq(dmg_frame_abort(frame), DMG_ERROR_NO_FRAME);
	ck_assert_int_eq(dmg_tracker_resize(tracker, 32767, 1), DMG_ERROR_TOO_LARGE);
	ck_assert_int_eq(dmg_tracker_resize(tracker, -1, 1), DMG_ERROR_INVALID);
	begin(&p, A);
	struct dmg_frame *second;
	ck_assert_int_eq(dmg_tracker_begin_age(tracker, 1, &second), DMG_ERROR_FRAME_OPEN);
	ck_assert_int_eq(dmg_tracker_begin_unbuffered(tracker, &second), DMG_ERROR_FRAME_OPEN);
	ck_assert_int_eq(dmg_tracker_resize(tracker, 5, 5), DMG_ERROR_FRAME_OPEN);
	assert_boxes(dmg_frame_repaint(frame), BOXES(A));

	struct dmg_history *history;
	const struct dmg_history_options too_deep = {.size = sizeof(too_deep), .depth = 1025};
	ck_assert_int_eq(dmg_history_create(9, 9, &too_deep, &history), DMG_ERROR_INVALID);
	dmg_history_destroy(NULL);
	dmg_tracker_destroy(NULL);
}
END_TEST

/* The small boxes exceed the exact limit, but all except one lie inside the scrolled area. */
START_TEST(what_is_drawn_beside_a_scroll_lies_inside_the_frame_damage) {
	const struct dmg_history_options options = {.size = sizeof(options), .exact_boxes = 4};
	dmg_tracker_destroy(tracker);
	assert_ok(dmg_tracker_create(100, 100, &options, &tracker));
	present(NULL, ALL);
	dmg_tracker_scroll(tracker, RECT(20, 20, 60, 60), 0, 4, NO_BOXES);
	for (int32_t at = 30; at < 70; at += 5) {
		damage(RECT(at, at, 1, 1));
	}
	begin(NULL, RECT(1, 1, 1, 1));
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	ck_assert_uint_eq(plan.copy_count, 1);
	ck_assert(boxes_contain(plan.draw, BOXES(RECT(1, 1, 1, 1))));
	ck_assert(boxes_contain(dmg_frame_damage(frame), plan.draw));
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, the_repaint_is_the_union_over_the_buffer_age, 0, 8);
	tcase_add_test(tests, the_regions_of_a_frame_hold_its_boxes);
	tcase_add_loop_test(tests, a_region_is_the_bounding_box_if_memory_runs_out, 0, 4);
	tcase_add_test(tests, a_region_has_the_bands_that_pixman_would_make);
	tcase_add_test(tests, buffers_are_aged_by_identity);
	tcase_add_loop_test(tests, abort_keeps_the_damage_and_invalidates_the_buffer, 0, 2);
	tcase_add_test(tests, abort_leaves_other_buffers_valid);
	tcase_add_loop_test(
		tests, a_buffer_committed_by_age_and_spoiled_by_address_is_not_copied_from, 0, 2);
	tcase_add_loop_test(
		tests, a_buffer_spoiled_by_address_is_painted_whole_when_given_by_age, 0, 4);
	tcase_add_test(tests, a_layer_erases_what_a_buffer_shows_after_a_frame_by_age);
	tcase_add_loop_test(tests, frames_without_a_buffer_are_repainted_and_never_copied, 0, 2);
	tcase_add_test(tests, after_a_resize_each_buffer_is_painted_whole_once);
	tcase_add_test(tests, changes_since_returns_skipped_frames_or_everything);
	tcase_add_test(tests, a_hundred_thousand_frames_take_no_more_memory);
	tcase_add_test(tests, copy_forward_is_the_repaint_minus_the_frame_damage);
	tcase_add_loop_test(tests, copy_forward_is_exact_among_thousands_of_boxes, 0, 2);
	tcase_add_test(tests, what_a_buffer_missed_is_repainted_even_inside_the_reported_cover);
	tcase_add_loop_test(tests, a_forgotten_buffer_is_painted_whole_and_not_copied_from, 0, 2);
	tcase_add_test(tests, damage_added_during_a_frame_belongs_to_the_next);
	tcase_add_test(tests, out_of_order_calls_fail_and_lose_no_damage);
	tcase_add_test(tests, what_is_drawn_beside_a_scroll_lies_inside_the_frame_damage);
}
