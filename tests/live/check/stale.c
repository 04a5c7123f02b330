/* Stale pixels, their causes and excuses, and waste. Most modes change 20x10 pixels at 40,30. */
#include <string.h>

#include "fixture.h"

#define ROW_BELOW "one row below the declared damage"
#define NO_DAMAGE "a buffer was committed with no damage"
#define IN_SURFACE "damage_buffer was given surface coordinates"
#define IN_BUFFER "wl_surface.damage was given buffer coordinates"

START_TEST(each_fault_is_counted_and_explained_or_excused) {
	static const struct checker_case cases[] = {
		{"", "short-top", CHECKER_FAULTY, 20, 0, "one row above the declared damage"},
		{"", "short-bottom", CHECKER_FAULTY, 20, 0, ROW_BELOW},
		{"", "short-left", CHECKER_FAULTY, 10, 0, "one column to the left of the declared damage"},
		{"", "short-right", CHECKER_FAULTY, 10, 0, "one column to the right of the declared"},
		{"--scale 2", "short-bottom", CHECKER_FAULTY, 80, 0, "two rows below"},
		{"--transform 90", "short-bottom", CHECKER_FAULTY, 20, 0, ROW_BELOW},
		// The fault is off the screen.
		{"--size 32x24", "short-bottom", CHECKER_FAULTY, 20, 0, ROW_BELOW},
		{"", "no-damage", CHECKER_FAULTY, 200, 0, NO_DAMAGE},
		{"", "damage-outside", CHECKER_FAULTY, 200, 0, "outside the buffer"},
		{"", "damage-before-buffer", CHECKER_FAULTY, 200, 0, "committed without a buffer"},
		{"--scale 2", "surface-coordinates", CHECKER_FAULTY, 800, 0, IN_SURFACE},
		{"", "--rotated surface-coordinates", CHECKER_FAULTY, 200, 0, IN_SURFACE},
		{"", "--rotated buffer-coordinates", CHECKER_FAULTY, 200, 0, IN_BUFFER},
		{"", "--viewport buffer-coordinates", CHECKER_FAULTY, 800, 0, IN_BUFFER},
		{"", "flip-y", CHECKER_FAULTY, 200, 0, "upside down"},
		{"", "trail", CHECKER_FAULTY, 600, 0, "old place was left out"},
		{"", "change-right-half", CHECKER_FAULTY, 200, 0, "20x10 at 150,60"},
		// The last buffer lacks the box, so it is also forgotten.
		{"", "skip-repair", CHECKER_FAULTY, 200, 200, "buffer was not brought up to date"},
		{"", "--subsurface short-top", CHECKER_FAULTY, 20, 0, "(subsurface \"Test client\") what"},
		{"", "--popup short-top", CHECKER_FAULTY, 20, 0, "(popup \"Test client\") what"},
		{"", "--layer short-top", CHECKER_FAULTY, 20, 0, "(layer surface \"Test client\") what"},
		// Neither a later repaint nor the end of the program hides it.
		{"", "short-bottom exact", CHECKER_FAULTY, 20, 0, ROW_BELOW},
		{"", "short-bottom quit", CHECKER_FAULTY, 20, 0, ROW_BELOW},

		{"", "exact", CHECKER_CLEAN, 0, 0, "Clean"},
		{"--scale 2 --transform flipped-90", "exact", CHECKER_CLEAN, 0, 0, NULL},
		{"--scale 1.25", "--rotated exact", CHECKER_CLEAN, 0, 0, NULL},
		{"", "--viewport exact", CHECKER_CLEAN, 0, 0, NULL},
		{"", "--cropped change-right-half", CHECKER_CLEAN, 0, 0, NULL},
		{"", "surface-coordinates buffer-coordinates", CHECKER_CLEAN, 0, 0, NULL},

		{"--ignore-area 40,39,20,1", "short-bottom", CHECKER_CLEAN, 0, 0, "20 pixels excused"},
		{"--ignore-area 40,0,20,39", "short-bottom", CHECKER_FAULTY, 20, 0, NULL},
		{"--ignore-area 0,0,45,99", "no-damage", CHECKER_FAULTY, 150, 0, "50 pixels excused"},
		{"--ignore-area 0,0,45,99 --ignore-area 45,0,99,99", "no-damage", CHECKER_CLEAN, 0, 0,
			"200 pixels excused"},
		// Areas are in the window's coordinates, and a child lies at 50,60.
		{"--scale 2 --ignore-area 40,30,20,10", "no-damage", CHECKER_CLEAN, 0, 0, "800 pixels"},
		{"--ignore-area 40,30,20,10", "--rotated no-damage", CHECKER_CLEAN, 0, 0, "200 pixels"},
		{"--ignore-area 90,90,20,10", "--subsurface no-damage", CHECKER_CLEAN, 0, 0, "200 pixels"},
		{"--ignore-area 90,90,20,10", "--popup no-damage", CHECKER_CLEAN, 0, 0, "200 pixels"},
		{"--ignore-area 40,30,20,10", "--popup no-damage", CHECKER_FAULTY, 200, 0,
			"--ignore-area 90,90,20,10"},

		{"--ignore-time 0-60000", "no-damage", CHECKER_CLEAN, 0, 0, "200 pixels excused"},
		{"--ignore-time 60000-", "no-damage", CHECKER_FAULTY, 200, 0, NULL},
		{"--ignore-time 200-", "--delay 400 no-damage", CHECKER_CLEAN, 0, 0, "200 pixels excused"},
		{"--ignore-time 0-200", "--delay 400 no-damage", CHECKER_FAULTY, 200, 0, NULL},

		{"--max-waste 96", "waste", CHECKER_CLEAN, 0, 0, "96.0% waste"},
		{"--max-waste 95.9", "waste", CHECKER_FAULTY, 0, 0, "Wasteful"},
		{"--max-waste 0", "exact", CHECKER_CLEAN, 0, 0, NULL},
		{"--max-waste 0", "--always-repaint exact", CHECKER_CLEAN, 0, 0, "400 pixels declared"},
		{"--max-waste 0", "still", CHECKER_CLEAN, 0, 0, NULL},
	};
	checker_run_cases(cases, LENGTH(cases));
}
END_TEST

static void expect_waste(struct checker *checker, int64_t declared, int64_t changed) {
	checker_wait(checker, CHECKER_CLEAN);
	checker_expect_number(checker, "declared_pixels", declared);
	checker_expect_number(checker, "changed_pixels", changed);
}

START_TEST(faults_and_waste_are_told_in_detail) {
	struct checker faults = checker_start_client("", NULL, "exact short-bottom trail");
	struct checker waste = checker_start_client("", NULL, "waste");
	struct checker scaled = checker_start_client("--scale 2", NULL, "waste");
	struct checker resized = checker_start_client("", "resize 300 200\nidle\n", "waste");
	struct checker child = checker_start_client("", NULL, "--subsurface waste");

	checker_wait(&faults, CHECKER_FAULTY);
	ck_assert_int_eq(live_count(checker_json(&faults), "\"kind\":"), 2);
	// One commit asks for a configure, one has the first buffer, and two are exact.
	checker_expect_words(&faults, "where: 20x1 at 40,39 in the buffer when: commit 5,");
	checker_expect_words(&faults, "declared: damage(40, 30, 20, 9)");
	checker_expect_words(&faults, "3 times, with 600 pixels in all");

	expect_waste(&waste, 20000, 800);
	expect_waste(&scaled, 80000, 3200);
	expect_waste(&resized, 20000, 800);
	expect_waste(&child, 20000, 800);
	const char *parent = strstr(checker_json(&child), "\"role\":\"window\"");
	const char *subsurface = strstr(checker_json(&child), "\"role\":\"subsurface\"");
	ck_assert(parent != NULL && subsurface != NULL);
	ck_assert_double_eq(live_json_number(parent, "declared_pixels"), 0);
	ck_assert_double_eq(live_json_number(subsurface, "declared_pixels"), 20000);

	struct checker *const all[] = {&faults, &waste, &scaled, &resized, &child};
	for (int i = 0; i < LENGTH(all); i++) {
		checker_destroy(all[i]);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, each_fault_is_counted_and_explained_or_excused);
	tcase_add_test(tests, faults_and_waste_are_told_in_detail);
}
