/* Dynamic arrays reject a count whose size in bytes would overflow. */
#include "../../../src/base/array.h"
#include "support/suite.h"

START_TEST(an_overflowing_count_fails_and_changes_nothing) {
	DMG_ARRAY(uint64_t) array = {0};
	ck_assert(DMG_RESERVE_BOUND(&array, 3));
	array.items[2] = 7;
	const size_t wraps_to_eight = SIZE_MAX / sizeof(uint64_t) + 1 + 8;
	ck_assert(!DMG_RESERVE_BOUND(&array, wraps_to_eight));
	const size_t wraps_when_doubled = SIZE_MAX / 2 + 1;
	ck_assert(!DMG_RESERVE(&array, wraps_when_doubled));
	ck_assert_uint_eq(array.capacity, 3);
	ck_assert_uint_eq(array.items[2], 7);
	free(array.items);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, an_overflowing_count_fails_and_changes_nothing);
}
