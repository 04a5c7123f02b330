#include <errno.h>
#include <stdlib.h>

#include "suite.h"

int main(void) {
	Suite *suite = suite_create(program_invocation_short_name);
	TCase *tests = tcase_create("all");
	// Only to end a hang: no test depends on the machine's speed.
	tcase_set_timeout(tests, 120);
	add_tests(tests);
	suite_add_tcase(suite, tests);

	SRunner *runner = srunner_create(suite);
	srunner_run_all(runner, CK_ENV);
	const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
	srunner_free(runner);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
