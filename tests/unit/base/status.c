/* Status messages. */
#include <string.h>

#include "support/suite.h"

START_TEST(each_status_has_a_distinct_message) {
	const char *unknown = dmg_status_text((enum dmg_status)1000);
	ck_assert_str_ne(unknown, "");
	for (int status = DMG_ERROR_TOO_MANY_ITEMS; status <= DMG_ATLAS_FULL; status++) {
		const char *text = dmg_status_text((enum dmg_status)status);
		ck_assert_str_ne(text, "");
		ck_assert_str_ne(text, unknown);
		for (int other = DMG_ERROR_TOO_MANY_ITEMS; other < status; other++) {
			ck_assert_str_ne(text, dmg_status_text((enum dmg_status)other));
		}
	}
}
END_TEST

/* Reads the first number in a text, with its thousands separators. */
static int number_in(const char *text) {
	int number = 0;
	for (text += strcspn(text, "0123456789"); *text != '\0' && *text != ' '; text++) {
		number = *text == ',' ? number : 10 * number + (*text - '0');
	}
	return number;
}

START_TEST(limit_messages_state_the_limit) {
	ck_assert_int_eq(number_in(dmg_status_text(DMG_ERROR_TOO_LARGE)), DMG_MAX_SIDE);
	ck_assert_int_eq(number_in(dmg_status_text(DMG_ERROR_TOO_DEEP)), DMG_MAX_DEPTH);
	ck_assert_int_eq(
		number_in(dmg_status_text(DMG_ERROR_TOO_MANY_SPRITES)), DMG_MAX_SPRITES / 1000000);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, each_status_has_a_distinct_message);
	tcase_add_test(tests, limit_messages_state_the_limit);
}
