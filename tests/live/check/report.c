/* --report, on the buffers of a real client. tests/results has the details. */
#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"

static pixman_image_t *load(const char *folder, const char *name) {
	char path[128];
	snprintf(path, sizeof(path), "%s/new/fault-1-%s.png", folder, name);
	return live_load_png(path);
}

START_TEST(the_pictures_differ_in_the_wrong_pixels) {
	static const char *const modes[] = {"short-bottom", "forget"};
	static const char *const keys[] = {"stale_pixels", "forgotten_pixels"};
	char folders[2][32], flags[128];
	struct checker checkers[2];
	for (int i = 0; i < 2; i++) {
		snprintf(folders[i], sizeof(folders[i]), "/tmp/check-report-XXXXXX");
		ck_assert_ptr_nonnull(mkdtemp(folders[i]));
		snprintf(flags, sizeof(flags), "--report %s/new", folders[i]);
		checkers[i] = checker_start_client(flags, NULL, modes[i]);
	}
	for (int i = 0; i < 2; i++) {
		checker_wait(&checkers[i], CHECKER_FAULTY);
		pixman_image_t *shown = load(folders[i], "shown"), *expected = load(folders[i], "expected");
		live_run(NULL, LIVE_COMMAND("rm", "-r", folders[i]));
		const int64_t differences = (int64_t)live_count_differences(shown, expected, 0, 0);
		ck_assert_int_gt(differences, 0);
		checker_expect_number(&checkers[i], keys[i], differences);
		pixman_image_unref(shown);
		pixman_image_unref(expected);
		checker_destroy(&checkers[i]);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, the_pictures_differ_in_the_wrong_pixels);
}
