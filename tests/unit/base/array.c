/* Dynamic arrays: overflow, and giving memory back. */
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

START_TEST(the_second_trim_after_a_burst_gives_it_back_and_keeps_the_items) {
	DMG_ARRAY(uint64_t) array = {0};
	ck_assert(DMG_RESERVE(&array, 100000));
	array.items[array.count++] = 7;
	DMG_TRIM(&array);
	ck_assert_uint_ge(array.capacity, 100000);
	ck_assert(DMG_RESERVE(&array, 500));
	DMG_TRIM(&array);
	ck_assert_uint_ge(array.capacity, 500);
	ck_assert_uint_le(array.capacity, 2000);
	ck_assert_uint_eq(array.items[0], 7);
	free(array.items);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, an_overflowing_count_fails_and_changes_nothing);
	tcase_add_test(tests, the_second_trim_after_a_burst_gives_it_back_and_keeps_the_items);
}
