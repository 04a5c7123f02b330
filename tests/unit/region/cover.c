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

START_TEST(dearer_boxes_make_for_fewer) {
	struct random random = {8};
	start();
	scatter(&random, RECT(0, 0, WIDTH, HEIGHT), _i == 0 ? 60 : 600, 5);
	const struct dmg_cover cheap = checked_cover(1000, 10);
	const struct dmg_cover dear = checked_cover(1000, _i == 0 ? 5000 : 600);
	ck_assert_uint_lt(dear.boxes.count, cheap.boxes.count);
	ck_assert_uint_gt(dear.area, cheap.area);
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
	const uint64_t snug_area = (uint64_t)LENGTH(clusters) * 52 * 52;
	ck_assert_uint_le(checked_cover(LENGTH(clusters), 0).area, snug_area);
	const struct dmg_cover weighed = checked_cover(32, 4096);
	ck_assert_uint_eq(weighed.boxes.count, LENGTH(clusters));
	ck_assert_uint_le(weighed.area, snug_area);
}
END_TEST

START_TEST(a_windows_border_is_covered_without_its_inside) {
	const pixman_box32_t border[] = {
		RECT(40, 40, 600, 4), RECT(40, 440, 600, 4), RECT(40, 40, 4, 404), RECT(636, 40, 4, 404)};
	struct random random = {10};
	start();
	dmg_accumulator_add_boxes(accumulator, border, LENGTH(border));
	scatter(&random, RECT(100, 44, 500, 4), _i * 2000, 1);
	ck_assert_uint_le(checked_cover(8, 256).area, 600 * 404 / 10);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_cover_is_disjoint_complete_within_budget_and_beats_the_bounding_box, 0, 7);
	tcase_add_test(tests, nothing_has_no_boxes_and_everything_has_one);
	tcase_add_test(tests, free_boxes_waste_nothing_when_there_are_enough_of_them);
	tcase_add_loop_test(tests, a_gap_is_bridged_only_when_it_costs_less_than_a_box, 0, 2);
	tcase_add_loop_test(tests, dearer_boxes_make_for_fewer, 0, 2);
	tcase_add_loop_test(tests, obvious_clusters_get_a_box_each, 0, 2);
	tcase_add_loop_test(tests, a_windows_border_is_covered_without_its_inside, 0, 2);
}
