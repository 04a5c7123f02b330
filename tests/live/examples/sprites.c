/* The sprite guide's program loads each kind of PNG. */
#include "live.h"
#include "support/suite.h"

#include <stdio.h>

/* Each file has three pixels, which should look like this over the program's white background. */
static const struct {
	const char *name;
	uint32_t pixels[3];
} kinds[] = {
	{"rgb", {0xff0000, 0x0066cc, 0x333333}},
	{"rgb16", {0xff0000, 0x0066cc, 0x333333}},
	{"palette", {0xff0000, 0x0066cc, 0x333333}},
	{"grey", {0x000000, 0x666666, 0xcccccc}},
	// Opaque red, blue with an alpha of 40%, and transparent grey.
	{"rgba", {0xff0000, 0x9999ff, 0xffffff}},
	{"rgba16", {0xff0000, 0x9999ff, 0xffffff}},
	{"palette-alpha", {0xff0000, 0x9999ff, 0xffffff}},
};

START_TEST(each_kind_of_png_shows_its_colours) {
	char path[4096];
	snprintf(path, sizeof(path), "%s/%s.png", PNG_FOLDER, kinds[_i].name);
	const struct live_file file = live_create_file();
	live_run(NULL, LIVE_COMMAND(SPRITES, path, file.path));
	pixman_image_t *frame = live_take_png(&file);
	for (int x = 0; x < 3; x++) {
		ck_assert_uint_eq(pixman_image_get_data(frame)[x] & 0xffffff, kinds[_i].pixels[x]);
	}
	pixman_image_unref(frame);
}
END_TEST

START_TEST(a_bad_file_is_named) {
	live_expect_failure(live_spawn(NULL, LIVE_COMMAND(SPRITES, "missing.png")), 1,
		"missing.png: not a readable PNG (file not found)");
	live_expect_failure(
		live_spawn(NULL, LIVE_COMMAND(SPRITES, SPRITES)), 1, SPRITES ": not a readable PNG");
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, each_kind_of_png_shows_its_colours, 0, sizeof(kinds) / sizeof(*kinds));
	tcase_add_test(tests, a_bad_file_is_named);
}
