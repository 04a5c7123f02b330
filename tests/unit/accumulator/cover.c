#include "support/bitmap.h"

enum {
	WIDTH = 701,
	HEIGHT = 503
};

static struct dmg_accumulator *accumulator;

static void start(void) {
	dmg_accumulator_destroy(accumulator);
	require_ok(dmg_accumulator_create(WIDTH, HEIGHT, NULL, &accumulator));
}

static void scatter(struct random *random, pixman_box32_t area, int count, int32_t longest) {
	for (int i = 0; i < count; i++) {
		const pixman_box32_t box =
			random_box(random, area.x2 - area.x1, area.y2 - area.y1, longest);
		dmg_accumulator_add_rect(
			accumulator, area.x1 + box.x1, area.y1 + box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
}

/* Checks what holds for every cover. */
static struct dmg_cover checked_cover(uint32_t max_boxes, uint32_t box_cost) {
	const struct dmg_cover cover =
		dmg_accumulator_cover(accumulator, (struct dmg_budget){max_boxes, box_cost});
	const struct bitmap held = bitmap_from_boxes(WIDTH, HEIGHT, dmg_accumulator_boxes(accumulator));
	const struct bitmap covered = bitmap_from_boxes(WIDTH, HEIGHT, cover.boxes);
	ck_assert_uint_le(cover.boxes.count, max_boxes == 0 ? 32 : max_boxes);
	ck_assert(bitmap_contains(covered, held));
	const uint64_t area = bitmap_area(covered), held_area = bitmap_area(held);
	ck_assert_uint_eq(cover.area, area);
	ck_assert_uint_eq(cover.waste, area - held_area);

	const pixman_box32_t bounds = bitmap_bounds(held);
	const uint64_t bounds_area =
		(uint64_t)(bounds.x2 - bounds.x1) * (uint64_t)(bounds.y2 - bounds.y1);
	ck_assert(boxes_contain(BOXES(bounds), cover.boxes));
	ck_assert_uint_le(cover.area + cover.boxes.count * (uint64_t)box_cost, bounds_area + box_cost);
	bitmap_destroy(held);
	bitmap_destroy(covered);
	return cover;
}

START_TEST(a_cover_is_disjoint_complete_within_budget_and_beats_the_bounding_box) {
	const int counts[] = {1, 2, 5, 14, 40, 300, 4000};
	const uint32_t limits[] = {0, 1, 2, 3, 7, 100, 5000, UINT32_MAX};
	const uint32_t costs[] = {0, 1, 60, 4000, 100000, UINT32_MAX};
	struct random random = {(uint64_t)_i};
	for (int round = 0; round < 8; round++) {
		start();
		const int32_t longest = counts[_i] < 100 && round % 2 ? 200 : 8;
		scatter(&random, BOX(round * 20, round * 9, WIDTH, HEIGHT), counts[_i], longest);
		for (int i = 0; i < 3; i++) {
			const uint32_t limit = limits[(round + i * 3) % LENGTH(limits)];
			checked_cover(limit, costs[random_next(&random) % LENGTH(costs)]);
		}
	}
}
END_TEST

/* These tiles take too many boxes to be read out for a cover. */
START_TEST(a_cover_of_dense_tiles_is_complete_and_follows_their_outline) {
	start();
	for (int32_t y = 0; y < HEIGHT; y += 4) {
		for (int32_t x = y % 8; x < (y < 400 ? WIDTH : 100); x += 8) {
			dmg_accumulator_add_rect(accumulator, x, y, 4, 4);
		}
	}
	const struct dmg_cover cover = checked_cover(_i % 2 ? 500 : 4, _i / 2 ? 50 : 0);
	ck_assert_uint_gt(dmg_accumulator_boxes(accumulator).count, 9000);
	ck_assert_uint_lt(cover.area, WIDTH * 412 + 112 * 103);
}
END_TEST

START_TEST(nothing_has_no_boxes_and_everything_has_one) {
	start();
	ck_assert_uint_eq(checked_cover(0, 0).boxes.count, 0);
	dmg_accumulator_add_all(accumulator);
	ck_assert_uint_eq(checked_cover(0, 0).boxes.count, 1);
}
END_TEST

START_TEST(free_boxes_waste_nothing_when_there_are_enough_of_them) {
	struct random random = {7};
	for (int round = 0; round < 10; round++) {
		start();
		scatter(&random, RECT(0, 0, WIDTH, HEIGHT), round < 8 ? 2 + round * 2 : 500,
			200 / (1 + round * 3));
		const uint32_t count = (uint32_t)dmg_accumulator_boxes(accumulator).count;
		ck_assert_uint_eq(checked_cover(count, 0).waste, 0);
	}
}
END_TEST

START_TEST(a_gap_is_bridged_only_when_it_costs_less_than_a_box) {
	start();
	dmg_accumulator_add_rect(accumulator, 11, 11, 10, 10);
	dmg_accumulator_add_rect(accumulator, _i ? 11 : 41, _i ? 41 : 11, 10, 10);
	ck_assert_uint_eq(checked_cover(0, 190).waste, 0);
	ck_assert_uint_eq(checked_cover(0, 210).waste, 200);
}
END_TEST

/* The example at the top of src/accumulator/cover/cover.c. */
START_TEST(near_boxes_are_merged_and_a_far_one_is_kept_apart) {
	start();
	dmg_accumulator_add_boxes(
		accumulator, BOXES(RECT(0, 0, 4, 2), RECT(6, 0, 4, 2), RECT(20, 3, 4, 2)));
	assert_boxes(checked_cover(0, 10).boxes, BOXES(RECT(0, 0, 10, 2), RECT(20, 3, 4, 2)));
	ck_assert_uint_eq(checked_cover(1, 10).area, 28 + 92);
}
END_TEST

START_TEST(the_cheapest_merge_wins_when_every_merge_adds_millions_of_pixels) {
	const int32_t side = 2000, far = DMG_MAX_SIDE - side;
	dmg_accumulator_destroy(accumulator);
	require_ok(dmg_accumulator_create(DMG_MAX_SIDE, DMG_MAX_SIDE, NULL, &accumulator));
	dmg_accumulator_add_boxes(accumulator,
		BOXES(RECT(0, 0, side, side), RECT(far, far, side, side), RECT(far, 9000, side, side)));
	assert_boxes(dmg_accumulator_cover(accumulator, (struct dmg_budget){2, 1}).boxes,
		BOXES(RECT(0, 0, side, side), BOX(far, 9000, DMG_MAX_SIDE, DMG_MAX_SIDE)));
}
END_TEST

START_TEST(small_costs_stay_exact_on_the_largest_area) {
	const int32_t far = DMG_MAX_SIDE - 1;
	dmg_accumulator_destroy(accumulator);
	require_ok(dmg_accumulator_create(DMG_MAX_SIDE, DMG_MAX_SIDE, NULL, &accumulator));
	dmg_accumulator_add_boxes(
		accumulator, BOXES(RECT(0, 0, 1, 1), RECT(21, 0, 1, 1), RECT(far, far, 1, 1)));
	ck_assert_uint_eq(dmg_accumulator_cover(accumulator, (struct dmg_budget){0, 19}).waste, 0);
	ck_assert_uint_eq(dmg_accumulator_cover(accumulator, (struct dmg_budget){0, 21}).waste, 20);
}
END_TEST

START_TEST(a_higher_box_cost_gives_fewer_boxes) {
	struct random random = {8};
	start();
	scatter(&random, RECT(0, 0, WIDTH, HEIGHT), _i == 0 ? 60 : 600, 5);
	const struct dmg_cover cheap = checked_cover(1000, 10);
	const struct dmg_cover costly = checked_cover(1000, _i == 0 ? 5000 : 600);
	ck_assert_uint_lt(costly.boxes.count, cheap.boxes.count);
	ck_assert_uint_gt(costly.area, cheap.area);
	ck_assert_uint_lt(cheap.area, WIDTH * HEIGHT / 4);
}
END_TEST

START_TEST(obvious_clusters_get_a_box_each) {
	const pixman_box32_t clusters[] = {RECT(20, 20, 40, 40), RECT(600, 50, 40, 40),
		RECT(330, 230, 40, 40), RECT(45, 430, 40, 40), RECT(630, 400, 40, 40)};
	struct random random = {9};
	start();
	for (int i = 0; i < LENGTH(clusters); i++) {
		scatter(&random, clusters[i], _i == 0 ? 6 : 800, _i == 0 ? 4 : 2);
	}
	ck_assert(dmg_accumulator_is_exact(accumulator) == (_i == 0));
	const uint64_t tight_area = (uint64_t)LENGTH(clusters) * 52 * 52;
	ck_assert_uint_le(checked_cover(LENGTH(clusters), 0).area, tight_area);
	const struct dmg_cover weighted = checked_cover(32, 4096);
	ck_assert_uint_eq(weighted.boxes.count, LENGTH(clusters));
	ck_assert_uint_le(weighted.area, tight_area);
}
END_TEST

START_TEST(a_windows_border_is_covered_without_its_inside) {
	const pixman_box32_t border[] = {
		RECT(40, 40, 600, 4), RECT(40, 440, 600, 4), RECT(40, 40, 4, 404), RECT(636, 40, 4, 404)};
	struct random random = {10};
	start();
	dmg_accumulator_add_boxes(accumulator, (struct dmg_boxes){border, LENGTH(border)});
	scatter(&random, RECT(100, 44, 500, 4), _i * 2000, 1);
	ck_assert_uint_le(checked_cover(8, 256).area, 600 * 404 / 10);
}
END_TEST

START_TEST(bars_side_by_side_are_covered_exactly_with_a_box_each) {
	const int32_t bars = 18;
	struct random random = {(uint64_t)_i};
	start();
	for (int32_t i = 0; i < bars; i++) {
		const int32_t top = random_between(&random, 0, 200);
		const int32_t length = random_between(&random, 210, 300);
		const pixman_box32_t bar =
			_i % 2 ? RECT(top, i * 25, length, 25) : RECT(i * 25, top, 25, length);
		dmg_accumulator_add_box(accumulator, bar);
	}
	ck_assert_uint_eq(checked_cover((uint32_t)bars, 0).waste, 0);
}
END_TEST

START_TEST(a_slope_is_covered_in_nearly_even_steps) {
	const int32_t rows = _i == 0 ? 120 : 240, width = 30, steps = 20;
	start();
	for (int32_t y = 0; y < rows; y++) {
		dmg_accumulator_add_rect(accumulator, y, y, width, 1);
	}
	const uint64_t even_steps = (uint64_t)rows * (uint64_t)(width + rows / steps - 1);
	ck_assert_uint_le(checked_cover((uint32_t)steps, 0).area, even_steps * 104 / 100);
}
END_TEST

/* The least area of two disjoint boxes that hold the damage: some straight line separates them. */
static uint64_t best_two_boxes(struct dmg_boxes damage) {
	uint64_t best = UINT64_MAX;
	for (int32_t line = 0; line < WIDTH + HEIGHT; line++) {
		const int32_t x = line < WIDTH ? line : 0, y = line < WIDTH ? 0 : line - WIDTH;
		const pixman_box32_t sides[] = {
			BOX(0, 0, x > 0 ? x : WIDTH, x > 0 ? HEIGHT : y), BOX(x, y, WIDTH, HEIGHT)};
		uint64_t area = 0;
		for (int i = 0; i < LENGTH(sides); i++) {
			pixman_region32_t part;
			pixman_region32_init_rects(&part, damage.items, (int)damage.count);
			pixman_region32_intersect_rect(&part, &part, sides[i].x1, sides[i].y1,
				(unsigned)(sides[i].x2 - sides[i].x1), (unsigned)(sides[i].y2 - sides[i].y1));
			const pixman_box32_t box = *pixman_region32_extents(&part);
			area += (uint64_t)(box.x2 - box.x1) * (uint64_t)(box.y2 - box.y1);
			pixman_region32_fini(&part);
		}
		best = area < best ? area : best;
	}
	return best;
}

START_TEST(two_boxes_come_close_to_the_best_two) {
	struct random random = {11};
	uint64_t ours = 0, best = 0;
	for (int round = 0; round < 20; round++) {
		start();
		scatter(&random, RECT(0, 0, WIDTH, HEIGHT), 10, 120);
		ours += checked_cover(2, 0).area;
		best += best_two_boxes(dmg_accumulator_boxes(accumulator));
	}
	ck_assert_uint_ge(ours, best);
	ck_assert_uint_le(ours, best * 103 / 100);
}
END_TEST

START_TEST(clusters_are_found_in_the_corners_of_the_largest_area) {
	const int32_t side = 30, far = DMG_MAX_SIDE - side;
	const pixman_box32_t corners[] = {RECT(0, 0, side, side), RECT(far, 0, side, side),
		RECT(0, far, side, side), RECT(far, far, side, side)};
	dmg_accumulator_destroy(accumulator);
	require_ok(dmg_accumulator_create(DMG_MAX_SIDE, DMG_MAX_SIDE, NULL, &accumulator));
	for (int i = 0; i < LENGTH(corners); i++) {
		for (int32_t step = 0; step < side; step++) {
			const int32_t y = corners[i].y1 + step;
			dmg_accumulator_add_rect(accumulator, corners[i].x1 + step, y, 1, 1);
			dmg_accumulator_add_rect(accumulator, corners[i].x2 - 1 - step, y, _i, 1);
		}
	}
	const struct dmg_cover cover = dmg_accumulator_cover(accumulator, (struct dmg_budget){4, 0});
	ck_assert_uint_eq(cover.area, (uint64_t)LENGTH(corners) * (uint64_t)(side * side));
	ck_assert(boxes_contain(cover.boxes, (struct dmg_boxes){corners, LENGTH(corners)}));
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_cover_is_disjoint_complete_within_budget_and_beats_the_bounding_box, 0, 7);
	tcase_add_loop_test(tests, a_cover_of_dense_tiles_is_complete_and_follows_their_outline, 0, 4);
	tcase_add_test(tests, nothing_has_no_boxes_and_everything_has_one);
	tcase_add_test(tests, free_boxes_waste_nothing_when_there_are_enough_of_them);
	tcase_add_loop_test(tests, a_gap_is_bridged_only_when_it_costs_less_than_a_box, 0, 2);
	tcase_add_test(tests, near_boxes_are_merged_and_a_far_one_is_kept_apart);
	tcase_add_test(tests, the_cheapest_merge_wins_when_every_merge_adds_millions_of_pixels);
	tcase_add_test(tests, small_costs_stay_exact_on_the_largest_area);
	tcase_add_loop_test(tests, a_higher_box_cost_gives_fewer_boxes, 0, 2);
	tcase_add_loop_test(tests, obvious_clusters_get_a_box_each, 0, 2);
	tcase_add_loop_test(tests, a_windows_border_is_covered_without_its_inside, 0, 2);
	tcase_add_loop_test(tests, bars_side_by_side_are_covered_exactly_with_a_box_each, 0, 4);
	tcase_add_loop_test(tests, a_slope_is_covered_in_nearly_even_steps, 0, 2);
	tcase_add_test(tests, two_boxes_come_close_to_the_best_two);
	tcase_add_loop_test(tests, clusters_are_found_in_the_corners_of_the_largest_area, 0, 2);
}
