/* The files of --report. Each test works in an empty folder. */
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

enum {
	BACKGROUND = 0x204060,
	OLD = 0x00ff00,
	NEW = 0xffff00,
	/* The colors that the page's legend names. */
	WRONG = 0xe6003c,
	DECLARED = 0x0a84ff,
};

static char folder[32];
static struct findings *findings;

static void set_up(void) {
	snprintf(folder, sizeof(folder), "/tmp/results-XXXXXX");
	ck_assert_ptr_nonnull(mkdtemp(folder));
	ck_assert_int_eq(chdir(folder), 0);
	findings = sample_create();
}

static void tear_down(void) {
	sample_destroy(findings);
	ck_assert_int_eq(chdir("/"), 0);
	live_run(NULL, LIVE_COMMAND("rm", "-r", folder));
}

/* The text lasts until the next call. */
static const char *read_text(const char *path) {
	static char text[1 << 16];
	FILE *file = fopen(path, "r");
	ck_assert_msg(file, "cannot read %s", path);
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	return text;
}

static void write_text(const char *path, const char *text) {
	FILE *file = fopen(path, "w");
	ck_assert_ptr_nonnull(file);
	fputs(text, file);
	ck_assert_int_eq(fclose(file), 0);
}

static int count_files(const char *pattern) {
	glob_t found = {0};
	const int count = glob(pattern, 0, NULL, &found) == 0 ? (int)found.gl_pathc : 0;
	globfree(&found);
	return count;
}

/* Sends standard error to the file "errors". Returns the old one, for stop_capture(). */
static int start_capture(void) {
	const int kept = dup(STDERR_FILENO);
	FILE *file = fopen("errors", "w");
	ck_assert_ptr_nonnull(file);
	dup2(fileno(file), STDERR_FILENO);
	fclose(file);
	return kept;
}

static const char *stop_capture(int kept) {
	dup2(kept, STDERR_FILENO);
	close(kept);
	return read_text("errors");
}

static void fill(pixman_image_t *image, struct rect area, uint32_t pixel) {
	ck_assert(pixman_fill(pixman_image_get_data(image), pixman_image_get_stride(image) / 4, 32,
		area.x, area.y, area.width, area.height, pixel));
}

/* Its padding bytes are zero, which must not be read as alpha. */
static pixman_image_t *create_image(const struct surface_findings *surface) {
	pixman_image_t *image =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, surface->width, surface->height, NULL, 0);
	fill(image, (struct rect){0, 0, surface->width, surface->height}, BACKGROUND);
	return image;
}

static struct fault *add_pictured_fault(struct rect area) {
	struct fault *fault = sample_add_fault(findings, FAULT_STALE, area);
	fault->shown = create_image(fault->surface);
	fault->expected = create_image(fault->surface);
	fill(fault->shown, area, OLD);
	fill(fault->expected, area, NEW);
	return fault;
}

static void add_waste_map(struct surface_findings *surface) {
	surface->waste = calloc((size_t)surface->width * (size_t)surface->height, sizeof(uint32_t));
	surface->waste_picture = create_image(surface);
}

static uint32_t color_at(pixman_image_t *image, int32_t x, int32_t y) {
	return pixman_image_get_data(image)[y * (pixman_image_get_stride(image) / 4) + x] & 0xffffff;
}

static int count_color(const char *path, uint32_t color) {
	pixman_image_t *image = live_load_png(path);
	int count = 0;
	for (int32_t y = 0; y < pixman_image_get_height(image); y++) {
		for (int32_t x = 0; x < pixman_image_get_width(image); x++) {
			count += color_at(image, x, y) == color;
		}
	}
	pixman_image_unref(image);
	return count;
}

static bool is_gray(uint32_t color) {
	return color == (color & 0xff) * 0x010101;
}

static void expect_picture(const char *path, pixman_image_t *expected) {
	pixman_image_t *image = live_load_png(path);
	ck_assert_int_eq(pixman_image_get_width(image), pixman_image_get_width(expected));
	ck_assert_uint_eq(live_count_differences(image, expected, 0, 0), 0);
	pixman_image_unref(image);
}

START_TEST(pictures_show_both_buffers_and_their_difference) {
	sample_add_surface(findings, "Notes", 400, 300);
	struct fault *fault = add_pictured_fault((struct rect){100, 80, 2, 18});
	pixman_region32_union_rect(&fault->declared, &fault->declared, 200, 200, 50, 40);
	ck_assert(report_write(findings, "."));

	expect_picture("fault-1-shown.png", fault->shown);
	expect_picture("fault-1-expected.png", fault->expected);
	pixman_image_t *difference = live_load_png("fault-1-difference.png");
	ck_assert_uint_eq(color_at(difference, 100, 80), WRONG);
	ck_assert_uint_eq(color_at(difference, 101, 97), WRONG);
	ck_assert_uint_eq(color_at(difference, 200, 200), DECLARED);
	ck_assert_uint_eq(color_at(difference, 249, 239), DECLARED);
	ck_assert(is_gray(color_at(difference, 250, 239)));
	ck_assert(is_gray(color_at(difference, 199, 200)));
	pixman_image_unref(difference);
	ck_assert_int_eq(count_color("fault-1-difference.png", WRONG), 36);
	ck_assert_int_gt(count_color("fault-1-difference.png", 0x000000), 0);

	ck_assert_int_eq(count_color("fault-1-shown-detail.png", OLD), 36 * 8 * 8);
	ck_assert_int_eq(count_color("fault-1-expected-detail.png", NEW), 36 * 8 * 8);
	ck_assert_int_eq(count_color("fault-1-difference-detail.png", WRONG), 36 * 8 * 8);

	const char *page = read_text("index.html");
	assert_has(
		page, "<h2>Fault 1: 36 stale pixels in wl_surface@10 (window &quot;Notes&quot;)</h2>");
	assert_has(page, "<dd>--ignore-area 97,76,2,18</dd>");
	assert_has(page, "#e6003c\"></span>stale");
	assert_has(page, "#0a84ff\"></span>declared");
	int images = 0;
	for (const char *at = page; (at = strstr(at, "src=\"")); at++, images++) {
		char name[64];
		ck_assert_int_eq(sscanf(at, "src=\"%63[^\"]", name), 1);
		ck_assert_int_eq(count_files(name), 1);
	}
	ck_assert_int_eq(images, count_files("*.png"));
}
END_TEST

static const struct rect thin_faults[] = {
	{0, 0, 1, 1},
	{999, 599, 1, 1},
	{0, 599, 1000, 1},
	{999, 0, 1, 600},
	{300, 200, 500, 2},
};

START_TEST(a_thin_fault_is_enlarged_wherever_it_lies) {
	sample_add_surface(findings, "", 1000, 600);
	add_pictured_fault(thin_faults[_i]);
	ck_assert(report_write(findings, "."));
	const int pixels = count_color("fault-1-difference-detail.png", WRONG);
	ck_assert_int_ge(pixels, findings->faults[0].pixels == 1 ? 64 : 6 * 200);
	ck_assert_int_eq(count_color("fault-1-shown-detail.png", OLD), pixels);
}
END_TEST

START_TEST(the_detail_of_scattered_pixels_shows_the_largest_patch) {
	sample_add_surface(findings, "", 1000, 600);
	struct fault *fault = add_pictured_fault((struct rect){900, 500, 3, 3});
	pixman_region32_union_rect(&fault->wrong, &fault->wrong, 10, 10, 1, 1);
	fault->bounds = *pixman_region32_extents(&fault->wrong);
	ck_assert(report_write(findings, "."));
	ck_assert_int_eq(count_color("fault-1-difference-detail.png", WRONG), 9 * 8 * 8);
}
END_TEST

START_TEST(a_huge_surface_is_shrunk_and_loses_no_mark) {
	struct surface_findings *surface = sample_add_surface(findings, "", DMG_MAX_SIDE, 40);
	add_pictured_fault((struct rect){DMG_MAX_SIDE - 2, 39, 1, 1});
	add_waste_map(surface);
	surface->waste[40 * DMG_MAX_SIDE - 1] = 1;
	ck_assert(report_write(findings, "."));

	ck_assert_int_eq(count_color("fault-1-difference.png", WRONG), 1);
	ck_assert_int_eq(count_color("fault-1-shown-detail.png", OLD), 8 * 8);
	ck_assert_int_ge(count_color("fault-1-shown.png", BACKGROUND), 3 * 2048 - 1);
	pixman_image_t *map = live_load_png("waste-1.png");
	ck_assert_int_eq(pixman_image_get_width(map), 2048);
	ck_assert(!is_gray(color_at(map, 2047, 2)));
	ck_assert(is_gray(color_at(map, 2046, 2)));
	pixman_image_unref(map);
}
END_TEST

START_TEST(translucent_pixels_lie_over_a_checkerboard) {
	sample_add_surface(findings, "", 16, 16);
	struct fault *fault = add_pictured_fault((struct rect){0, 0, 1, 1});
	pixman_image_unref(fault->shown);
	fault->shown = pixman_image_create_bits(PIXMAN_a8r8g8b8, 16, 16, NULL, 0);
	fill(fault->shown, (struct rect){8, 0, 1, 1}, 0x80800000);
	ck_assert(report_write(findings, "."));

	pixman_image_t *shown = live_load_png("fault-1-shown.png");
	ck_assert_uint_eq(color_at(shown, 0, 0), 0xcccccc);
	ck_assert_uint_eq(color_at(shown, 0, 8), 0xffffff);
	ck_assert_uint_eq(color_at(shown, 8, 0), 0xff7f7f);
	pixman_image_unref(shown);
}
END_TEST

START_TEST(the_waste_map_has_a_color_for_each_band) {
	static const uint32_t counts[] = {0, 1, 2, 9, 10, 99, 100, UINT32_MAX};
	sample_add_surface(findings, "no waste", 8, 3);
	struct surface_findings *surface = sample_add_surface(findings, "", 8, 3);
	add_waste_map(surface);
	memcpy(&surface->waste[8], counts, sizeof(counts));
	ck_assert(report_write(findings, "."));

	ck_assert_int_eq(count_files("*.png"), 1);
	pixman_image_t *map = live_load_png("waste-2.png");
	for (int32_t x = 1; x < LENGTH(counts); x++) {
		ck_assert(is_gray(color_at(map, x, 0)) && !is_gray(color_at(map, x, 1)));
		const bool starts_band = x == 1 || x % 2 == 0;
		ck_assert((color_at(map, x, 1) != color_at(map, x - 1, 1)) == starts_band);
	}
	pixman_image_unref(map);
	const char *page = read_text("index.html");
	assert_has(page, "Clean: ");
	assert_has(page, "10 to 99 times");
}
END_TEST

START_TEST(text_from_outside_stays_text) {
	static const char hostile[] = "</title><script>&\"\x1b\xff";
	findings->command = findings->command_line = (char *const[]){(char *)hostile, "a b", NULL};
	struct surface_findings *surface = sample_add_surface(findings, hostile, 8, 8);
	surface->unchecked_reason = hostile;
	struct fault *fault = add_pictured_fault((struct rect){0, 0, 1, 1});
	snprintf(fault->cause, sizeof(fault->cause), "%s", hostile);
	sample_add_fault(findings, FAULT_FORGOTTEN, (struct rect){0, 0, 1, 1})->is_excused = true;
	findings->verdict = VERDICT_FAILED;
	snprintf(findings->failure, sizeof(findings->failure), "%s", hostile);
	ck_assert(report_write(findings, "."));

	const char *page = read_text("index.html");
	assert_lacks(page, "<script");
	assert_lacks(page, "//");
	ck_assert_ptr_null(strpbrk(page, "\x1b\xff"));
	/* The command twice, the title three times, the reason, the cause and the failure. */
	ck_assert_int_eq(live_count(page, "&lt;/title&gt;&lt;script&gt;&amp;&quot;\\x1b\\xff"), 8);
	assert_has(page, " 'a b'</code>");
}
END_TEST

START_TEST(a_second_report_replaces_the_first_and_nothing_else) {
	add_waste_map(sample_add_surface(findings, "", 8, 8));
	for (int i = 0; i < MAX_LISTED_FAULTS; i++) {
		add_pictured_fault((struct rect){0, 0, 1, 1});
	}
	ck_assert(report_write(findings, "."));
	ck_assert_int_eq(count_files("*.png"), 6 * MAX_LISTED_FAULTS + 1);
	write_text("fault-1-mine.png", "mine");
	ck_assert_int_eq(unlink("index.html"), 0);
	ck_assert_int_eq(symlink("fault-1-mine.png", "index.html"), 0);

	struct findings *clean = sample_create();
	ck_assert(report_write(clean, "."));
	sample_destroy(clean);
	ck_assert_int_eq(count_files("*"), 2);
	ck_assert_str_eq(read_text("fault-1-mine.png"), "mine");
	assert_has(read_text("index.html"), "Clean: ");
}
END_TEST

START_TEST(the_folder_is_made_or_refused_beforehand) {
	ck_assert(report_prepare("a//b c/d/"));
	ck_assert(report_prepare("a/b c/d"));
	ck_assert(report_prepare(folder));
	ck_assert(report_write(findings, "a//b c/d/"));
	ck_assert_int_eq(count_files("a/b c/d/index.html"), 1);

	write_text("file", "mine");
	const int kept = start_capture();
	const bool accepted = report_prepare("file") || report_prepare("file/a") || report_prepare("");
	const char *errors = stop_capture(kept);
	ck_assert(!accepted);
	assert_has(errors, "'file': Not a directory\n");
	assert_has(errors, "'file/a': Not a directory\n");
	assert_has(errors, "'': No such file or directory\n");
	ck_assert_str_eq(read_text("file"), "mine");
}
END_TEST

START_TEST(a_file_that_cannot_be_replaced_is_named) {
	const char *name = _i == 0 ? "index.html" : "fault-1-shown.png";
	sample_add_surface(findings, "", 8, 8);
	add_pictured_fault((struct rect){0, 0, 1, 1});
	ck_assert_int_eq(mkdir(name, 0777), 0);
	const int kept = start_capture();
	const bool written = report_write(findings, ".");
	const char *errors = stop_capture(kept);
	ck_assert(!written);
	assert_has(errors, name);
	ck_assert_int_eq(live_count(errors, "\n"), 1);
}
END_TEST

/* In a child, because Check's own file must not be limited. */
START_TEST(a_full_disk_is_told_and_leaves_no_cut_file) {
	if (_i == 1) {
		add_waste_map(sample_add_surface(findings, "", 1000, 1000));
	}
	const int kept = start_capture();
	const pid_t child = fork();
	if (child == 0) {
		signal(SIGXFSZ, SIG_IGN);
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, 500});
		_exit(report_write(findings, ".") ? 0 : 7);
	}
	int status = 0;
	waitpid(child, &status, 0);
	const char *errors = stop_capture(kept);
	ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == 7);
	assert_has(errors, _i == 0 ? "index.html: File too large" : "waste-1.png: File too large");
	ck_assert_int_eq(count_files("*.*"), 0);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, pictures_show_both_buffers_and_their_difference);
	tcase_add_loop_test(tests, a_thin_fault_is_enlarged_wherever_it_lies, 0, LENGTH(thin_faults));
	tcase_add_test(tests, the_detail_of_scattered_pixels_shows_the_largest_patch);
	tcase_add_test(tests, a_huge_surface_is_shrunk_and_loses_no_mark);
	tcase_add_test(tests, translucent_pixels_lie_over_a_checkerboard);
	tcase_add_test(tests, the_waste_map_has_a_color_for_each_band);
	tcase_add_test(tests, text_from_outside_stays_text);
	tcase_add_test(tests, a_second_report_replaces_the_first_and_nothing_else);
	tcase_add_test(tests, the_folder_is_made_or_refused_beforehand);
	tcase_add_loop_test(tests, a_file_that_cannot_be_replaced_is_named, 0, 2);
	tcase_add_loop_test(tests, a_full_disk_is_told_and_leaves_no_cut_file, 0, 2);
}
