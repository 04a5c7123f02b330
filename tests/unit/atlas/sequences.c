/* Long sequences of random operations on an atlas that is too small for its images. */
#include "random_ops.h"

enum {
	SIDE = 96,
	MAX_SIDE = 128,
	KEYS = 160,
	STEPS = 1200,
};

START_TEST(random_ops_match_the_model_and_leak_no_space) {
	const struct dmg_atlas_options options = {.page_size = SIDE,
		.max_side = MAX_SIDE,
		.budget = (uint64_t)(1 + _i % 3) * SIDE * SIDE * 4,
		.max_pages = RANDOM_OPS_MAX_PAGES};
	struct random_ops ops = random_ops_begin(options, KEYS, (uint64_t)_i);
	for (int i = 0; i < STEPS; i++) {
		random_ops_step(&ops);
	}
	ck_assert_uint_gt(ops.fixture->stats->evictions, 0);
	random_ops_end(&ops);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, random_ops_match_the_model_and_leak_no_space, 0, test_rounds(12));
}
