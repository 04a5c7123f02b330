/* Seeded requests to a few surfaces and to their models, compared after each one. */
#include "compare.h"

START_TEST(random_requests_match_the_model) {
	struct fixture fixture = {.random = {(uint64_t)_i},
		.mode = (enum mode)(_i % MODE_COUNT),
		.uses_holds = _i / MODE_COUNT % 3 != 1};
	fixture_init(&fixture);
	while (fixture.step < 8000) {
		fixture_send_request(&fixture);
		compare_all(&fixture);
	}
	fixture_finish(&fixture);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, random_requests_match_the_model, 0, test_rounds(15) * MODE_COUNT);
}
