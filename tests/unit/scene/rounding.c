/* At a fractional scale, a subsurface is placed from its parent's rounded corner. */
#include "fixture.h"

static const int32_t scales[] = {150, 132, 180, 167, 210, 90};

/* The top row as runs of one colour, from the first that is not black. Returns their number. */
static int read_runs(uint32_t colors[], int32_t lengths[], int capacity) {
	int count = 0;
	for (int32_t x = 0; x < 400; x++) {
		const uint32_t pixel = pixel_at(x, 0);
		if (count > 0 && pixel == colors[count - 1]) {
			lengths[count - 1]++;
		} else if (count > 0 || pixel != BLACK) {
			ck_assert_int_lt(count, capacity);
			colors[count] = pixel;
			lengths[count++] = 1;
		}
	}
	return count;
}

START_TEST(a_subsurface_meets_its_parent_wherever_the_window_is) {
	struct dmg_surface *top = make_surface(101, 10, RED);
	make_child(top, rect(101, 0, 20, 10), GREEN);
	struct dmg_node *window = add_surface(top, 0, 0);
	assert_ok(dmg_output_set_scale(output, 150));
	for (int32_t x = 0; x < 20; x++) {
		dmg_node_move(window, x, 0);
		run_checked_frame();
		uint32_t colors[4] = {0};
		int32_t lengths[4] = {0};
		ck_assert_int_eq(read_runs(colors, lengths, 4), 3);
		ck_assert(colors[0] == RED && colors[1] == GREEN);
		ck_assert_int_eq(lengths[0], 126);
		ck_assert_int_eq(lengths[1], 25);
	}
}
END_TEST

START_TEST(nested_subsurfaces_meet_on_both_sides_without_a_gap_or_an_overlap) {
	const int32_t widths[] = {14, 22, 37, 18, 31};
	const uint32_t expected[] = {WHITE, BLUE, RED, GREEN, BLUE};
	struct dmg_surface *top = make_surface(37, 10, RED);
	make_child(make_child(top, rect(-22, 0, 22, 10), BLUE), rect(-14, 0, 14, 10), WHITE);
	make_child(make_child(top, rect(37, 0, 18, 10), GREEN), rect(18, 0, 31, 10), BLUE);
	struct dmg_node *window = add_surface(top, 0, 0);
	assert_ok(dmg_output_set_scale(output, scales[_i]));
	for (int32_t x = 40; x < 60; x++) {
		dmg_node_move(window, x, 0);
		run_checked_frame();
		uint32_t colors[8] = {0};
		int32_t lengths[8] = {0};
		ck_assert_int_eq(read_runs(colors, lengths, 8), 6);
		for (int i = 0; i < 5; i++) {
			ck_assert_uint_eq(colors[i], expected[i]);
			ck_assert_int_eq(lengths[i], (widths[i] * scales[_i] + 60) / 120);
		}
	}
}
END_TEST

START_TEST(moves_that_cancel_out_are_damaged_only_if_they_round_differently) {
	struct dmg_surface *top = make_surface(1, 1, 0);
	struct dmg_surface *child = make_child(top, rect(100, 100, 8, 8), GREEN);
	struct dmg_node *window = add_surface(top, 0, -50);
	assert_ok(dmg_output_set_scale(output, _i == 0 ? 120 : 150));
	run_checked_frame();
	dmg_node_move(window, 2, -50);
	dmg_subsurface_set_position(child, 98, 100);
	assert_ok(dmg_surface_commit(top));
	if (_i == 0) {
		assert_idle();
	} else {
		// 0 + 125 becomes 3 + 123.
		assert_damage(rect(125, 63, 11, 10));
	}
}
END_TEST

START_TEST(rounding_that_adds_up_along_a_chain_leaves_nothing_stale) {
	struct dmg_surface *top = make_surface(2, 2, RED), *last = top;
	for (int i = 0; i < 100; i++) {
		last = make_child(last, rect(2, 0, 2, 2), i % 2 == 0 ? GREEN : BLUE);
	}
	add_surface(top, 0, 0);
	assert_ok(dmg_output_set_scale(output, 150));
	run_checked_frame();
	ck_assert_uint_eq(plan_box(rect(301, 0, 1, 1))->draw_count, 1);
	destroy_surface(last);
	assert_damage(rect(300, 0, 3, 3));
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, a_subsurface_meets_its_parent_wherever_the_window_is);
	tcase_add_loop_test(tests, nested_subsurfaces_meet_on_both_sides_without_a_gap_or_an_overlap, 0,
		LENGTH(scales));
	tcase_add_loop_test(
		tests, moves_that_cancel_out_are_damaged_only_if_they_round_differently, 0, 2);
	tcase_add_test(tests, rounding_that_adds_up_along_a_chain_leaves_nothing_stale);
}
