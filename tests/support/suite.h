/* What a test program provides to the shared main(). */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <damage/damage.h>

/* Each test program defines this and calls tcase_add_test() for its tests. */
void add_tests(TCase *tests);

/* How many of a long test's seeded rounds to run: DMG_TEST_ROUNDS_PERCENT of them, rounded up. */
int test_rounds(int all);

#define LENGTH(array) ((int)(sizeof(array) / sizeof(*(array))))
#define assert_ok(call) ck_assert_int_eq((call), DMG_OK)

#endif
