/* Pixels that a client never repaints, and animations that must not be taken for them. */
#include "fixture.h"

/* An animation is watched until the time is up. */
#define BRIEFLY "--timeout 4"
#define UNCHECKED "not checked for forgotten pixels"

enum {
	CLIENT_PIXELS = 200 * 120
};

static void expect_forgotten_pixels(void) {
	static const struct checker_case cases[] = {
		{"", "forget", CHECKER_FAULTY, 0, 200, "20x10 at 40,30"},
		{"", "--ignore-scale forget", CHECKER_FAULTY, 0, 200, "20x10 at 40,30"},
		{"", "--ignore-size forget", CHECKER_FAULTY, 0, 200, "20x10 at 40,30"},
		{"--scale 2", "forget", CHECKER_FAULTY, 0, 800, "--ignore-area 40,30,20,10"},
		{"--scale 1.25 --transform 270", "--rotated forget", CHECKER_FAULTY, 0, 800, NULL},
		{"", "--subsurface forget", CHECKER_FAULTY, 0, 200, "(subsurface \"Test client\") what"},
		{"", "--popup forget", CHECKER_FAULTY, 0, 200, "(popup \"Test client\") what"},
		{"", "--layer forget", CHECKER_FAULTY, 0, 200, "(layer surface \"Test client\") what"},
		{"", "--layer --ignore-scale forget", CHECKER_FAULTY, 0, 200, NULL},
		{"", "slow-clock", CHECKER_CLEAN, 0, 0, NULL},
		{"", "waste forget", CHECKER_FAULTY, 0, 200, NULL},
		{"", "forget-faint-highlight", CHECKER_FAULTY, 0, 200, NULL},
		{"", "forget-line", CHECKER_FAULTY, 0, 10, NULL},
		{"", "forget-faint-line", CHECKER_CLEAN, 0, 0, NULL},
		{"", "--show-repaints forget", CHECKER_FAULTY, 0, 200, NULL},
		{BRIEFLY, "forget caret", CHECKER_FAULTY, 0, 200, "20x10 at 40,30"},
		{BRIEFLY, "--ignore-scale forget caret", CHECKER_FAULTY, 0, 200, "20x10 at 40,30"},
		{BRIEFLY, "forget progress", CHECKER_FAULTY, 0, 200, "20x10 at 40,30"},
		{"--ignore-area 40,30,20,10", "forget", CHECKER_CLEAN, 0, 0, "200 pixels excused"},
		{"--ignore-area 40,30,20,4", "forget", CHECKER_FAULTY, 0, 120, "80 pixels excused"},
		{"", "--ignore-size --ignore-scale forget", CHECKER_CLEAN, 0, 0,
			UNCHECKED ": it did not repaint"},
	};
	checker_run_cases(cases, LENGTH(cases));
}

/* One test, so that all the runs wait at the same time. */
START_TEST(only_forgotten_pixels_fail_and_what_was_checked_is_told) {
	static const struct {
		const char *arguments;
		int64_t least_checked, most_checked;
		const char *words;
	} cases[] = {
		{"still", CLIENT_PIXELS, CLIENT_PIXELS, "came to rest"},
		{"--ignore-scale waste", CLIENT_PIXELS, CLIENT_PIXELS, "came to rest"},
		{"--ignore-size --ignore-scale still", 0, 0, UNCHECKED},
		{"--show-repaints still", CLIENT_PIXELS * 9 / 10, CLIENT_PIXELS - 1, "in every repaint"},
		{"caret", CLIENT_PIXELS * 9 / 10, CLIENT_PIXELS - 2 * 14, "did not come to rest"},
		{"progress", CLIENT_PIXELS / 2, CLIENT_PIXELS - 1, UNCHECKED},
		{"--ignore-scale progress", CLIENT_PIXELS / 2, CLIENT_PIXELS - 1, UNCHECKED},
		{"bounce", 0, CLIENT_PIXELS - 1, UNCHECKED},
		{"--ignore-scale bounce", 0, CLIENT_PIXELS - 1, UNCHECKED},
		// The trail comes back after the repaint, as a slow clock's next tick would.
		{"retrace-trail", 0, CLIENT_PIXELS - 1, UNCHECKED},
		{"dots", 0, CLIENT_PIXELS - 1, UNCHECKED},
		// With these, a lone dot tends to appear while the scale is doubled.
		{"--delay 130 dots", 0, CLIENT_PIXELS - 1, UNCHECKED},
		{"--delay 260 dots", 0, CLIENT_PIXELS - 1, UNCHECKED},
		{"--ignore-scale dots", 0, CLIENT_PIXELS - 1, UNCHECKED},
	};
	struct checker checkers[LENGTH(cases)];
	for (int i = 0; i < LENGTH(cases); i++) {
		checkers[i] = checker_start_client(BRIEFLY, NULL, cases[i].arguments);
	}
	expect_forgotten_pixels();
	for (int i = 0; i < LENGTH(cases); i++) {
		checker_wait(&checkers[i], CHECKER_CLEAN);
		const int64_t checked = checker_number(&checkers[i], "checked_pixels");
		ck_assert_msg(checked >= cases[i].least_checked && checked <= cases[i].most_checked,
			"%s: %s", checkers[i].label, checkers[i].process->out);
		checker_expect_words(&checkers[i], cases[i].words);
		checker_destroy(&checkers[i]);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, only_forgotten_pixels_fail_and_what_was_checked_is_told);
}
