/* The summary and the JSON line. */
#include "fixture.h"

/* The text lasts until the next call. */
static const char *printed(
	void (*print)(const struct findings *findings, FILE *file), const struct findings *findings) {
	static char text[1 << 17];
	FILE *file = fmemopen(text, sizeof(text), "w");
	print(findings, file);
	ck_assert_int_eq(fclose(file), 0);
	return text;
}

static struct findings *create_faulty_run(void) {
	struct findings *findings = sample_create();
	struct surface_findings *surface = sample_add_surface(findings, "Notes", 200, 100);
	surface->pixels.declared = findings->pixels.declared = 4000;
	surface->pixels.changed = findings->pixels.changed = 1000;
	surface->pixels.excused = findings->pixels.excused = 6;
	surface->checked_pixels = 15000;
	surface->unchecked_reason = "it kept changing";

	sample_add_fault(findings, FAULT_STALE, (struct rect){5, 6, 2, 3})->is_excused = true;
	surface->pixels.stale = findings->pixels.stale = 0;

	struct fault *row = sample_add_fault(findings, FAULT_STALE, (struct rect){20, 40, 50, 1});
	row->occurrences = 3;
	row->total_pixels = surface->pixels.stale = findings->pixels.stale = 150;
	row->requests =
		(struct damage_requests){2, {{{20, 30, 50, 10}, true}, {{-1, 0, INT32_MAX, 2}, false}}};
	snprintf(row->cause, sizeof(row->cause), "one row below the declared damage");

	sample_add_fault(findings, FAULT_FORGOTTEN, (struct rect){90, 10, 2, 18});
	return findings;
}

START_TEST(a_faulty_run_is_told_in_words) {
	struct findings *findings = create_faulty_run();
	ck_assert_str_eq(printed(summary_print, findings),
		"Fault 1: 50 stale pixels in wl_surface@10 (window \"Notes\")\n"
		"  what:         the buffer changed outside the declared damage\n"
		"  where:        50x1 at 20,40 in the buffer\n"
		"  when:         commit 7, 250 ms after the first window\n"
		"  seen:         3 times, with 150 pixels in all\n"
		"  declared:     damage_buffer(20, 30, 50, 10), damage(-1, 0, 2147483647, 2)\n"
		"  likely cause: one row below the declared damage\n"
		"  to excuse:    --ignore-area 17,36,50,1 (repeats may lie elsewhere)\n"
		"\n"
		"Fault 2: 36 forgotten pixels in wl_surface@10 (window \"Notes\")\n"
		"  what:         the buffer kept old pixels until a repaint was forced\n"
		"  where:        2x18 at 90,10 in the buffer\n"
		"  when:         after commit 7, found 250 ms after the first window\n"
		"  to excuse:    --ignore-area 87,6,2,18\n"
		"\n"
		"Excused: 6 stale pixels in wl_surface@10 (window \"Notes\"), 2x3 at 5,6 in the buffer\n"
		"\n"
		"wl_surface@10 (window \"Notes\"): 200x100, 9 commits, 1 buffer\n"
		"  4000 pixels declared, 1000 changed: 75.0% waste\n"
		"  25.0% not checked for forgotten pixels: it kept changing\n"
		"\n"
		"The program came to rest. 1 surface was not fully checked for forgotten pixels.\n"
		"Faulty: 150 stale and 36 forgotten pixels (6 pixels excused).\n");
	snprintf(findings->faults[2].cause, FINDINGS_TEXT_SIZE, "a guess");
	assert_has(printed(summary_print, findings), "no damage in the last commit before the repaint");
	sample_destroy(findings);
}
END_TEST

START_TEST(a_faulty_run_is_told_as_json) {
	struct findings *findings = create_faulty_run();
	ck_assert_str_eq(printed(json_print, findings),
		"{\"stale_pixels\":150,\"forgotten_pixels\":36,\"declared_pixels\":4000,"
		"\"changed_pixels\":1000,\"excused_pixels\":6,\"result\":\"faulty\",\"failure\":null,"
		"\"surfaces\":[{\"id\":10,\"title\":\"Notes\",\"role\":\"window\",\"width\":200,"
		"\"height\":100,\"commits\":9,\"stale_pixels\":150,\"forgotten_pixels\":36,"
		"\"declared_pixels\":4000,\"changed_pixels\":1000,\"excused_pixels\":6,"
		"\"checked_pixels\":15000,\"unchecked_reason\":\"it kept changing\"}],\"faults\":["
		"{\"kind\":\"stale\",\"excused\":true,\"surface\":10,\"commit\":7,\"time_ms\":250,"
		"\"pixels\":6,\"area\":[2,2,2,3],\"occurrences\":1,\"cause\":null},"
		"{\"kind\":\"stale\",\"excused\":false,\"surface\":10,\"commit\":7,\"time_ms\":250,"
		"\"pixels\":50,\"area\":[17,36,50,1],\"occurrences\":3,"
		"\"cause\":\"one row below the declared damage\"},"
		"{\"kind\":\"forgotten\",\"excused\":false,\"surface\":10,\"commit\":7,\"time_ms\":250,"
		"\"pixels\":36,\"area\":[87,6,2,18],\"occurrences\":1,\"cause\":null}]}\n");
	sample_destroy(findings);
}
END_TEST

START_TEST(each_verdict_has_its_line) {
	struct findings *findings = sample_create();
	ck_assert_str_eq(printed(summary_print, findings),
		"The program came to rest.\nClean: no stale or forgotten pixels were found.\n");
	assert_has(printed(json_print, findings),
		"\"result\":\"clean\",\"failure\":null,\"surfaces\":[],\"faults\":[]}\n");

	findings->verdict = VERDICT_WASTEFUL;
	findings->came_to_rest = false;
	findings->max_waste = 12.5;
	findings->pixels = (struct pixel_counts){.declared = 1000000, .changed = 1};
	ck_assert_str_eq(printed(summary_print, findings),
		"The program did not come to rest.\n"
		"Wasteful: 99.9% of the declared pixels did not change; the limit is 12.5%.\n");
	assert_has(printed(json_print, findings), "\"result\":\"wasteful\"");

	findings->has_exited = true;
	assert_has(printed(summary_print, findings), "The program exited.\n");

	findings->verdict = VERDICT_FAILED;
	snprintf(findings->failure, sizeof(findings->failure), "\"a\nb\" showed nothing");
	ck_assert_str_eq(printed(summary_print, findings), "Failed: \"a\\x0ab\" showed nothing.\n");
	assert_has(printed(json_print, findings),
		"\"result\":\"failed\",\"failure\":\"\\\"a\\u000ab\\\" showed nothing\",");
	sample_destroy(findings);
}
END_TEST

START_TEST(a_title_stays_text) {
	struct findings *findings = sample_create();
	sample_add_surface(findings, "\"\\\n\x1b[2J %s \xc3\xa9\xff\xe2\x82", 8, 8);
	sample_add_surface(findings, "", 8, 8);
	const char *words = printed(summary_print, findings);
	assert_has(words, "(window \"\"\\\\x0a\\x1b[2J %s \xc3\xa9\\xff\\xe2\\x82\"): 8x8");
	assert_has(words, "wl_surface@11 (window): 8x8");
	const char *json = printed(json_print, findings);
	assert_has(json, "\"title\":\"\\\"\\\\\\u000a\\u001b[2J %s \xc3\xa9\\ufffd\\ufffd\\ufffd\",");
	assert_has(json, "null},{\"id\":11,\"title\":\"\",");
	sample_destroy(findings);
}
END_TEST

START_TEST(many_surfaces_are_told_briefly) {
	struct findings *findings = sample_create();
	struct surface_findings *cursor = sample_add_surface(findings, "", 4000, 4000);
	cursor->role = "cursor";
	cursor->unchecked_reason = "it is a cursor";
	for (int i = 0; i < 20; i++) {
		struct surface_findings *part = sample_add_surface(findings, "part", 1000, 10 + i);
		part->role = "subsurface";
		part->unchecked_reason = "it is gone";
	}
	sample_add_surface(findings, "main", 9, 9);
	sample_add_surface(findings, "faulty", 1, 1)->role = "subsurface";
	sample_add_fault(findings, FAULT_STALE, (struct rect){0, 0, 1, 1});

	const char *words = printed(summary_print, findings);
	assert_lacks(words, "cursor");
	assert_has(words, "\"main\"): 9x9");
	assert_has(words, "\"faulty\"): 1x1");
	assert_has(words, "\"part\"): 1000x29");
	ck_assert_int_eq(live_count(words, "\"part\""), 4);
	assert_has(words, "16 more surfaces are not listed.\n");
	assert_has(words, " 20 surfaces were not fully checked");
	ck_assert_int_eq(live_count(printed(json_print, findings), "\"id\""), 23);
	sample_destroy(findings);
}
END_TEST

START_TEST(counts_may_exceed_the_lists) {
	struct findings *findings = sample_create();
	for (int i = 0; i < MAX_LISTED_SURFACES; i++) {
		sample_add_surface(findings, "", 10, 10);
	}
	for (int i = 0; i < MAX_LISTED_FAULTS; i++) {
		sample_add_fault(findings, FAULT_STALE, (struct rect){0, 0, 1, 1});
	}
	findings->faults[0].requests.count = 5000;
	findings->surface_count = 1006;
	findings->fault_count++;

	const char *words = printed(summary_print, findings);
	assert_has(words, "damage(0, 0, 0, 0) and 4994 more\n");
	assert_has(words, "1 more fault is not listed.\n");
	assert_has(words, "1000 more surfaces are not listed.");
	const char *json = printed(json_print, findings);
	ck_assert_int_eq(live_count(json, "\"id\""), MAX_LISTED_SURFACES);
	ck_assert_int_eq(live_count(json, "\"kind\""), MAX_LISTED_FAULTS);
	sample_destroy(findings);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, a_faulty_run_is_told_in_words);
	tcase_add_test(tests, a_faulty_run_is_told_as_json);
	tcase_add_test(tests, each_verdict_has_its_line);
	tcase_add_test(tests, a_title_stays_text);
	tcase_add_test(tests, many_surfaces_are_told_briefly);
	tcase_add_test(tests, counts_may_exceed_the_lists);
}
