/* Clients that declare too little damage. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client.h"

static const struct rect withheld = {61, 43, 12, 9};
#define IN_BUFFER "changed without damage, first at 61,43, within 12x9 at 61,43"

static uint32_t id_of(const struct test_window *window) {
	return wl_proxy_get_id((struct wl_proxy *)window->surface);
}

__attribute__((format(printf, 2, 3))) static void expect_substring(
	const char *line, const char *format, ...) {
	char part[128];
	va_list values;
	va_start(values, format);
	vsnprintf(part, sizeof(part), format, values);
	va_end(values);
	ck_assert_msg(strstr(line, part), "'%s' is not in: %s", part, line);
}

/* Changes two rectangles, and declares only one. */
static void withhold(struct test_window *window) {
	image_randomize(window->image, withheld);
	test_window_change(window, (struct rect){5, 5, 20, 20});
	test_window_present(window);
}

/* Ends a run that must fail, and returns its only report. */
static const char *end_stale(struct run *run) {
	ck_assert_int_eq(run_end(run), 1);
	char *line = strstr(run->process->err, STALE_LINE);
	ck_assert_msg(line != NULL && live_count(line, "\n") == 1, "not one report: %s",
		live_tail(run->process->err));
	line[strcspn(line, "\n")] = '\0';
	return line;
}

START_TEST(withheld_damage_is_reported_with_its_surface_and_position) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *good = test_window_open(client, "honest", 300, 200);
	struct test_window *bad = test_window_open(client, "liar", 120, 100);
	withhold(bad);
	test_window_animate(good, 3);
	const char *line = end_stale(&run);
	const struct point at = image_locate(run.last_frame, bad->image);
	const int32_t x = at.x + withheld.x, y = at.y + withheld.y;
	expect_substring(line, "in surface %u \"liar\": 108 on tick", id_of(bad));
	expect_substring(line, "first at %d,%d, within 12x9 at %d,%d of the output", x, y, x, y);
	expect_substring(line, IN_BUFFER);
	ck_assert_int_ge(run_stat(&run, "stale_pixels"), 108);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

static const char *const outputs[] = {"--verify --scale 1.25", "--verify --scale 2 --transform 90",
	"--verify --shuffle", "--verify --highlight"};

START_TEST(a_subsurface_is_blamed_on_any_output) {
	struct run run = run_headless(outputs[_i]);
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", 160, 120);
	struct test_window *child = test_window_create(client, 100, 80);
	test_window_make_subsurface(child, parent, (struct point){20, 20});
	wl_subsurface_set_desync(child->subsurface);
	test_window_present(parent);
	test_window_attach_whole(child);
	test_window_present(child);
	withhold(child);
	const char *line = end_stale(&run);
	expect_substring(line, "in surface %u \"parent\"", id_of(child));
	expect_substring(line, IN_BUFFER);
	ck_assert_int_gt(run_stat(&run, "stale_pixels"), 0);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(a_translucent_surface_that_commits_later_is_not_blamed) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", 160, 120);
	struct test_window *overlay = test_window_create(client, 160, 120);
	overlay->format = WL_SHM_FORMAT_ARGB8888;
	memset(pixman_image_get_data(overlay->image), 0, sizeof(uint32_t) * 160 * 120);
	test_window_make_subsurface(overlay, parent, (struct point){0, 0});
	// It is synchronized, so it takes effect just after its parent.
	test_window_attach_whole(overlay);
	test_window_commit(overlay);
	test_window_present(parent);
	test_window_commit(overlay);
	withhold(parent);
	const char *line = end_stale(&run);
	expect_substring(line, "in surface %u \"parent\"", id_of(parent));
	expect_substring(line, IN_BUFFER);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(control_characters_in_a_title_are_sanitised) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	withhold(test_window_open(client, "start\033[2J\a\r\n\"%n%s\xc2\x9b\xff end", 120, 100));
	const char *line = end_stale(&run);
	ck_assert_msg(
		strstr(line, "start") && strstr(line, "%n%s") && strstr(line, " end"), "%s", line);
	for (const char *byte = line; *byte != '\0'; byte++) {
		ck_assert_msg(*byte >= ' ' && *byte <= '~', "byte %d got through", (unsigned char)*byte);
	}
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, withheld_damage_is_reported_with_its_surface_and_position);
	tcase_add_loop_test(tests, a_subsurface_is_blamed_on_any_output, 0, LENGTH(outputs));
	tcase_add_test(tests, a_translucent_surface_that_commits_later_is_not_blamed);
	tcase_add_test(tests, control_characters_in_a_title_are_sanitised);
}
