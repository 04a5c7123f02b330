/* Long tours of an atlas that is too small for its images. */
#include "tour.h"

enum {
	SIDE = 96,
	MAX_SIDE = 128,
	KEYS = 160,
	STEPS = 1200,
};

START_TEST(random_use_keeps_every_promise_and_all_space_comes_back) {
	const struct dmg_atlas_options options = {.page_size = SIDE,
		.max_side = MAX_SIDE,
		.budget = (uint64_t)(1 + _i % 3) * SIDE * SIDE * 4,
		.max_pages = TOUR_MAX_PAGES};
	struct tour tour = tour_begin(options, KEYS, (uint64_t)_i);
	for (int i = 0; i < STEPS; i++) {
		tour_step(&tour);
	}
	ck_assert_uint_gt(tour.gallery->stats->evictions, 0);
	tour_end(&tour);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, random_use_keeps_every_promise_and_all_space_comes_back, 0, test_rounds(12));
}
