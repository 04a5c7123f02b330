/* The copies that a history gives to viewers. In loop tests, 0 pushes plans and 1 has a tracker. */
#include "viewer_ops.h"

enum {
	WIDTH = 240,
	HEIGHT = 200,
};

static const pixman_box32_t area = {20, 30, 120, 130};
static struct viewer_model m;

static void start(bool has_tracker) {
	m = viewer_model_create(WIDTH, HEIGHT, (struct dmg_history_options){0}, has_tracker);
}

static void finish(void) {
	viewer_model_destroy(&m);
	m = (struct viewer_model){0};
}

#define assert_update(viewer, copies, drawn) \
	do { \
		const struct replay replay = viewer_model_update(&m, viewer); \
		ck_assert_int_eq(replay.copy_count, copies); \
		ck_assert_int_eq(replay.drawn_pixels, drawn); \
	} while (0)

static void assert_copy(pixman_box32_t box, int32_t dx, int32_t dy) {
	assert_boxes(m.plan.copies[0].boxes, BOXES(box));
	ck_assert_int_eq(m.plan.copies[0].dx, dx);
	ck_assert_int_eq(m.plan.copies[0].dy, dy);
}

static void assert_changes(uint64_t frame, struct dmg_boxes expected) {
	ck_assert(dmg_history_changes_since(m.history, frame, m.damage));
	assert_boxes(dmg_accumulator_boxes(m.damage), expected);
	dmg_accumulator_clear(m.damage);
}

START_TEST(a_scroll_by_10_is_a_copy_and_1000_pixels) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	assert_update(0, 1, 1000);
	assert_copy(BOX(20, 30, 120, 120), 0, -10);
	assert_update(0, 0, 0);
	assert_update(1, 1, 1000);
}
END_TEST

START_TEST(plain_changes_still_hold_all_that_moved) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	assert_changes(1, BOXES(area));
	viewer_model_scroll_frame(&m, area, 0, 10);
	viewer_model_update(&m, 0);
	assert_changes(1, BOXES(area));
	assert_changes(2, BOXES(area));
	assert_changes(3, NO_BOXES);
}
END_TEST

START_TEST(a_slow_viewer_gets_successive_scrolls_as_one) {
	start(_i);
	for (int frame = 1; frame <= 6; frame++) {
		viewer_model_scroll_frame(&m, area, 0, -10);
		assert_update(0, 1, 1000);
		if (frame % 2 == 0) {
			assert_update(1, 1, 2000);
		}
	}
	assert_update(2, 1, 6000);
	assert_copy(BOX(20, 30, 120, 70), 0, -60);
}
END_TEST

START_TEST(scrolls_on_two_axes_are_one_diagonal_copy) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	viewer_model_scroll_frame(&m, area, 20, 0);
	assert_update(0, 1, 10000 - 80 * 90);
	assert_copy(BOX(40, 30, 120, 120), 20, -10);
}
END_TEST

START_TEST(scrolls_that_add_up_to_a_page_are_drawn) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -50);
	viewer_model_scroll_frame(&m, area, 0, -50);
	assert_update(0, 0, 10000);
}
END_TEST

START_TEST(a_scroll_there_and_back_draws_only_what_left_the_area) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	viewer_model_scroll_frame(&m, area, 0, 10);
	assert_update(0, 0, 1000);
}
END_TEST

START_TEST(damage_between_scrolls_is_drawn_where_it_went) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	viewer_model_damage(&m, RECT(50, 70, 5, 4));
	viewer_model_damage(&m, RECT(200, 10, 3, 3));
	viewer_model_commit(&m, true);
	viewer_model_scroll_frame(&m, area, 0, -10);
	viewer_model_update(&m, 0);
	assert_boxes(
		m.plan.draw, BOXES(RECT(20, 110, 100, 20), RECT(50, 60, 5, 4), RECT(200, 10, 3, 3)));
}
END_TEST

START_TEST(two_panes_that_take_turns_each_keep_their_copy) {
	start(_i);
	for (int i = 0; i < 3; i++) {
		viewer_model_scroll_frame(&m, area, 0, -10);
		viewer_model_scroll_frame(&m, RECT(120, 30, 100, 100), 5, 0);
	}
	assert_update(0, 2, 3000 + 1500);
}
END_TEST

START_TEST(an_unbuffered_frame_between_scrolls_keeps_the_copy) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	viewer_model_damage(&m, RECT(200, 10, 3, 3));
	viewer_model_commit(&m, false);
	viewer_model_scroll_frame(&m, area, 0, -10);
	assert_update(0, 1, 2009);
}
END_TEST

START_TEST(a_slot_that_is_used_again_keeps_no_old_copy) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	viewer_model_update(&m, 0);
	for (int i = 0; i < 20; i++) {
		viewer_model_damage(&m, RECT(i, 0, 1, 1));
		viewer_model_commit(&m, true);
		assert_update(0, 0, 1);
	}
}
END_TEST

START_TEST(an_unknown_frame_gets_everything) {
	start(_i);
	for (int i = 0; i < 9; i++) {
		viewer_model_scroll_frame(&m, area, 0, -1);
	}
	const uint64_t frames[] = {0, 1, 11, UINT64_MAX};
	for (int i = 0; i < LENGTH(frames); i++) {
		m.viewers[0].frame = frames[i];
		assert_update(0, 0, WIDTH * HEIGHT);
	}
}
END_TEST

START_TEST(a_resize_draws_everything_and_then_copies_resume) {
	start(_i);
	viewer_model_scroll_frame(&m, area, 0, -10);
	viewer_model_resize(&m, WIDTH, HEIGHT);
	assert_update(0, 1, 1000);
	viewer_model_resize(&m, 130, 140);
	assert_update(0, 0, 130 * 140);
	viewer_model_scroll_frame(&m, area, 0, -10);
	assert_update(1, 0, 130 * 140);
	viewer_model_scroll_frame(&m, area, 0, -10);
	assert_update(1, 1, 1000);
}
END_TEST

START_TEST(an_aligned_history_copies_whole_blocks_and_draws_the_rest) {
	m = viewer_model_create(
		WIDTH, HEIGHT, (struct dmg_history_options){.align_x = 8, .align_y = 4}, _i);
	viewer_model_scroll_frame(&m, area, 0, -7);
	assert_update(0, 1, 104 * 104 - 96 * 88);
	assert_copy(BOX(24, 32, 120, 120), 0, -7);
	viewer_model_scroll_frame(&m, area, 0, -7);
	const struct replay replay = viewer_model_update(&m, 1);
	ck_assert_int_eq(replay.copy_count, 1);
	ck_assert_int_le(replay.drawn_pixels, 104 * 104 - 96 * 76);
}
END_TEST

START_TEST(random_frames_replay_exactly_for_every_viewer) {
	int64_t late_copies = 0;
	const int rounds = test_rounds(100);
	for (int round = 0; round < rounds; round++) {
		struct viewer_ops ops = viewer_ops_create((uint64_t)round, _i);
		for (int frame = 0; frame < 50; frame++) {
			viewer_ops_frame(&ops);
		}
		late_copies += ops.late_copies;
		viewer_model_destroy(&ops.model);
	}
	ck_assert_int_gt(late_copies, rounds);
}
END_TEST

START_TEST(a_scroll_in_an_unbuffered_frame_is_a_copy) {
	start(true);
	viewer_model_scroll(&m, area, 0, -10, NO_BOXES);
	viewer_model_commit(&m, false);
	assert_update(0, 1, 1000);
}
END_TEST

START_TEST(merged_unbuffered_frames_replay_exactly) {
	for (int seen = 0; seen < 8; seen++) {
		m = viewer_model_create(WIDTH, HEIGHT, (struct dmg_history_options){.depth = 3}, true);
		for (int frame = 0; frame < 8; frame++) {
			if (frame == seen) {
				viewer_model_update(&m, 0);
			}
			viewer_model_scroll(&m, area, 0, -3, NO_BOXES);
			viewer_model_commit(&m, false);
		}
		ck_assert_int_le(viewer_model_update(&m, 0).drawn_pixels, 10000);
		ck_assert_int_le(viewer_model_update(&m, 1).drawn_pixels, 10000);
		finish();
	}
}
END_TEST

START_TEST(an_overlay_is_drawn_where_it_is_and_where_the_copy_put_it) {
	start(true);
	viewer_model_scroll(&m, area, 0, -10, BOXES(RECT(60, 70, 8, 8)));
	viewer_model_commit(&m, true);
	const struct replay replay = viewer_model_update(&m, 0);
	ck_assert_int_le(replay.copy_count, 7);
	ck_assert_int_le(replay.drawn_pixels, 1000 + 2 * 64);
}
END_TEST

START_TEST(viewers_see_no_open_or_aborted_frame) {
	start(true);
	viewer_model_scroll(&m, area, 0, -10, NO_BOXES);
	viewer_model_begin(&m, true);
	assert_update(0, 0, 0);
	viewer_model_abort(&m);
	assert_update(0, 0, 0);
	viewer_model_scroll_frame(&m, area, 0, -10);
	ck_assert_int_le(viewer_model_update(&m, 0).drawn_pixels, 10000);
	viewer_model_scroll_frame(&m, area, 0, -10);
	assert_update(0, 1, 1000);
}
END_TEST

static void push_copies(const struct dmg_copy *copies, size_t count) {
	viewer_model_push_plan(&m, (struct dmg_copy_plan){copies, count, NO_BOXES});
}

START_TEST(a_slow_viewer_gets_a_drag_as_one_copy) {
	start(false);
	for (int32_t x = 10; x < 50; x += 8) {
		const struct dmg_copy copy = {BOXES(RECT(x + 8, 20, 100, 100)), 8, 0};
		viewer_model_push_plan(&m, (struct dmg_copy_plan){&copy, 1, BOXES(RECT(x, 20, 8, 100))});
	}
	assert_update(0, 1, 4000);
	assert_copy(RECT(50, 20, 100, 100), 40, 0);
}
END_TEST

START_TEST(copies_are_reordered_to_work_in_place) {
	start(false);
	const struct dmg_copy copies[] = {
		{BOXES(RECT(80, 0, 80, 80)), 80, 0}, {BOXES(RECT(160, 10, 80, 80)), 80, 10}};
	push_copies(copies, 2);
	assert_update(0, 2, 0);
}
END_TEST

START_TEST(of_two_areas_that_swap_one_is_drawn) {
	start(false);
	const struct dmg_copy copies[] = {
		{BOXES(RECT(0, 0, 80, 80)), -100, 0}, {BOXES(RECT(100, 0, 80, 80)), 100, 0}};
	push_copies(copies, 2);
	assert_update(0, 1, 6400);
}
END_TEST

START_TEST(a_later_copy_covers_an_earlier_one) {
	start(false);
	const struct dmg_copy copies[] = {
		{BOXES(RECT(0, 0, 100, 80)), 0, -100}, {BOXES(RECT(50, 0, 100, 80)), -9, -110}};
	push_copies(copies, 2);
	ck_assert_int_le(viewer_model_update(&m, 0).drawn_pixels, 4000);
}
END_TEST

START_TEST(a_copy_from_outside_the_screen_is_drawn) {
	start(false);
	push_copies(&(struct dmg_copy){BOXES(EVERYWHERE), 0, 10}, 1);
	assert_update(0, 1, WIDTH * 10);
	const int32_t distances[] = {INT32_MIN, INT32_MIN + 1, -WIDTH, WIDTH, 65536, INT32_MAX};
	for (int i = 0; i < LENGTH(distances); i++) {
		push_copies(&(struct dmg_copy){BOXES(area), distances[i], 0}, 1);
		assert_update(0, 0, 10000);
		push_copies(&(struct dmg_copy){BOXES(EVERYWHERE), 1, distances[i]}, 1);
		assert_update(0, 0, WIDTH * HEIGHT);
	}
}
END_TEST

START_TEST(an_empty_plan_is_a_frame_with_no_changes) {
	start(false);
	push_copies(NULL, 0);
	const struct dmg_copy copies[] = {
		{NO_BOXES, 3, 4}, {BOXES({90, 90, 10, 10}, {WIDTH, 0, INT32_MAX, 50}), 5, 0}};
	push_copies(copies, 2);
	assert_changes(1, NO_BOXES);
	assert_update(0, 0, 0);
}
END_TEST

START_TEST(a_large_copy_is_kept_among_hundreds) {
	start(false);
	pixman_box32_t boxes[400];
	struct dmg_copy copies[LENGTH(boxes)];
	for (int32_t i = 0; i < LENGTH(boxes); i++) {
		boxes[i] = RECT(130 + i % 20 * 5, 10 + i / 20 * 9, 4, 4);
		copies[i] = (struct dmg_copy){{&boxes[i], 1}, i % 3, 1 + i % 4};
	}
	boxes[_i * (LENGTH(boxes) - 1)] = area;
	push_copies(copies, LENGTH(copies));
	const struct replay replay = viewer_model_update(&m, 0);
	ck_assert_int_ge(replay.copied_pixels, 10000);
	ck_assert(!bitmap_get(raster_mask(m.shown, m.plan.draw), 70, 80));
}
END_TEST

/* Combining runs out of work before it reaches the viewer's frame. */
START_TEST(a_viewer_far_behind_many_moves_misses_nothing) {
	m = viewer_model_create(WIDTH, HEIGHT, (struct dmg_history_options){.depth = 100}, false);
	pixman_box32_t boxes[15];
	struct dmg_copy copies[LENGTH(boxes)];
	for (int32_t i = 0; i < LENGTH(boxes); i++) {
		boxes[i] = RECT(125 + i % 5 * 22, i / 5 * 66, 20, 64);
		copies[i] = (struct dmg_copy){{&boxes[i], 1}, 0, -1};
	}
	for (int frame = 0; frame < 90; frame++) {
		push_copies(copies, LENGTH(copies));
	}
	viewer_model_scroll_frame(&m, area, 0, -10);
	ck_assert_int_le(viewer_model_update(&m, 0).drawn_pixels, 10000 + 15 * 20 * 64);
}
END_TEST

START_TEST(a_pushed_plan_counts_in_its_buffers_age) {
	start(false);
	const struct dmg_copy copy = {BOXES(area), 0, 5};
	dmg_history_push_plan(m.history, (struct dmg_copy_plan){&copy, 1, NO_BOXES}, &m);
	viewer_model_commit(&m, true);
	ck_assert_int_eq(dmg_history_buffer_age(m.history, &m), 2);
	ck_assert_uint_eq(dmg_history_frame_at_age(m.history, 2), 2);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, NULL, finish);
	tcase_add_loop_test(tests, a_scroll_by_10_is_a_copy_and_1000_pixels, 0, 2);
	tcase_add_loop_test(tests, plain_changes_still_hold_all_that_moved, 0, 2);
	tcase_add_loop_test(tests, a_slow_viewer_gets_successive_scrolls_as_one, 0, 2);
	tcase_add_loop_test(tests, scrolls_on_two_axes_are_one_diagonal_copy, 0, 2);
	tcase_add_loop_test(tests, scrolls_that_add_up_to_a_page_are_drawn, 0, 2);
	tcase_add_loop_test(tests, a_scroll_there_and_back_draws_only_what_left_the_area, 0, 2);
	tcase_add_loop_test(tests, damage_between_scrolls_is_drawn_where_it_went, 0, 2);
	tcase_add_loop_test(tests, two_panes_that_take_turns_each_keep_their_copy, 0, 2);
	tcase_add_loop_test(tests, an_unbuffered_frame_between_scrolls_keeps_the_copy, 0, 2);
	tcase_add_loop_test(tests, a_slot_that_is_used_again_keeps_no_old_copy, 0, 2);
	tcase_add_loop_test(tests, an_unknown_frame_gets_everything, 0, 2);
	tcase_add_loop_test(tests, a_resize_draws_everything_and_then_copies_resume, 0, 2);
	tcase_add_loop_test(tests, an_aligned_history_copies_whole_blocks_and_draws_the_rest, 0, 2);
	tcase_add_loop_test(tests, random_frames_replay_exactly_for_every_viewer, 0, 2);
	tcase_add_test(tests, a_scroll_in_an_unbuffered_frame_is_a_copy);
	tcase_add_test(tests, merged_unbuffered_frames_replay_exactly);
	tcase_add_test(tests, an_overlay_is_drawn_where_it_is_and_where_the_copy_put_it);
	tcase_add_test(tests, viewers_see_no_open_or_aborted_frame);
	tcase_add_test(tests, a_slow_viewer_gets_a_drag_as_one_copy);
	tcase_add_test(tests, copies_are_reordered_to_work_in_place);
	tcase_add_test(tests, of_two_areas_that_swap_one_is_drawn);
	tcase_add_test(tests, a_later_copy_covers_an_earlier_one);
	tcase_add_test(tests, a_copy_from_outside_the_screen_is_drawn);
	tcase_add_test(tests, an_empty_plan_is_a_frame_with_no_changes);
	tcase_add_loop_test(tests, a_large_copy_is_kept_among_hundreds, 0, 2);
	tcase_add_test(tests, a_viewer_far_behind_many_moves_misses_nothing);
	tcase_add_test(tests, a_pushed_plan_counts_in_its_buffers_age);
}
