/* The main() of every Check program. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "suite.h"

int test_rounds(int all) {
	const char *text = getenv("DMG_TEST_ROUNDS_PERCENT");
	if (text == NULL) {
		return all;
	}
	char *end;
	const long percent = strtol(text, &end, 10);
	if (*end != '\0' || percent < 1 || percent > 100) {
		fputs("DMG_TEST_ROUNDS_PERCENT must be a number from 1 to 100\n", stderr);
		exit(EXIT_FAILURE);
	}
	return (int)((all * percent + 99) / 100);
}

int main(void) {
	Suite *suite = suite_create(program_invocation_short_name);
	TCase *tests = tcase_create("all");
	// Only to catch hangs: no test depends on the machine's speed.
	tcase_set_timeout(tests, 120);
	add_tests(tests);
	suite_add_tcase(suite, tests);

	SRunner *runner = srunner_create(suite);
	srunner_run_all(runner, CK_ENV);
	const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
	srunner_free(runner);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
