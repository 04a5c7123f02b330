/* Seeded requests to a few surfaces and to their models, compared after each one. */
#include "world.h"

START_TEST(random_requests_match_the_model) {
	struct world world = {.random = {(uint64_t)_i}, .mode = (enum mode)(_i % MODE_COUNT)};
	world_populate(&world);
	while (world.step < 8000) {
		world_send_request(&world);
		world_compare(&world);
	}
	world_finish(&world);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, random_requests_match_the_model, 0, test_rounds(6) * MODE_COUNT);
}
