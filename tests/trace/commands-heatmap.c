/* Tests of the heatmap command, which check the pixels of its PNG. */
#include <glob.h>

#include "commands.h"

/* Where the map begins in the picture. */
enum {
	MAP_X = 24,
	MAP_Y = 76,
	NEVER = 0xd9dde2,
};

static pixman_image_t *draw(const char *trace, const char *flags) {
	const struct live_file png = live_create_file();
	free(output_of(
		SCRIPT("printf %s \"$1\" | \"$0\" heatmap -o \"$2\" - $3", trace, png.path, flags)));
	return live_take_png(&png);
}

static uint32_t colour(pixman_image_t *image, int32_t x, int32_t y) {
	const int stride = pixman_image_get_stride(image) / 4;
	return pixman_image_get_data(image)[(MAP_Y + y) * stride + MAP_X + x] & 0xffffff;
}

static uint32_t lightness(uint32_t rgb) {
	return 2126 * (rgb >> 16) + 7152 * (rgb >> 8 & 0xff) + 722 * (rgb & 0xff);
}

START_TEST(more_damage_is_darker_across_a_resize) {
	// Frame i damages the columns before 10 * (i + 1), and the rows before 30.
	char trace[2048] = "";
	for (int i = 0; i < 40; i++) {
		const size_t used = strlen(trace);
		snprintf(trace + used, sizeof(trace) - used, "size %s\nrect 0 0 %d 30\nframe\n",
			i < 20 ? "200 60" : "500 40", 10 * (i + 1));
	}
	pixman_image_t *image = draw(trace, "");
	for (int32_t y = 0; y < 60; y++) {
		for (int32_t x = 0; x < 500; x++) {
			const uint32_t here = colour(image, x, y), left = colour(image, x - 1, y);
			const bool is_damaged = x < 400 && y < 30;
			require((here != NEVER) == is_damaged, "wrong at %d, %d", x, y);
			if (is_damaged && x > 0) {
				require(x % 10 == 0 ? lightness(here) > lightness(left) : here == left,
					"out of order at %d, %d", x, y);
			}
		}
	}
	pixman_image_unref(image);
}
END_TEST

START_TEST(one_pixel_of_a_huge_surface_shows) {
	pixman_image_t *image =
		draw("size 32766 32766\nrect 32765 32765 1 1\nrect 0 0 36 35\nframe\n", "");
	// Cells of 35 pixels.
	ck_assert_int_lt(pixman_image_get_height(image), 1200);
	for (int32_t y = 0; y < 937; y++) {
		for (int32_t x = 0; x < 937; x++) {
			const bool is_damaged = (x == 936 && y == 936) || (x < 2 && y == 0);
			require((colour(image, x, y) != NEVER) == is_damaged, "wrong at %d, %d", x, y);
		}
	}
	pixman_image_unref(image);
}
END_TEST

START_TEST(unusual_title_is_drawn_in_both_spaces) {
	pixman_image_t *image = draw(three_surfaces, _i ? "--surface 3 --space buffer" : "--surface 3");
	// Both grow to 720x360, where the second frame's damage begins at 36, 72.
	ck_assert_uint_lt(lightness(colour(image, 36, 72)), lightness(colour(image, 35, 72)));
	ck_assert_uint_eq(colour(image, 36, 71), colour(image, 719, 359));
	// The end of the title was drawn.
	int text_pixels = 0;
	for (int32_t x = 450; x < 500; x++) {
		text_pixels += colour(image, x, -45) != 0xffffff;
	}
	ck_assert_int_gt(text_pixels, 0);
	pixman_image_unref(image);
}
END_TEST

START_TEST(a_failure_leaves_the_old_file) {
	static const char old[] = "size 9 9\nframe\n";
	static const char *const cases[][2] = {
		{"printf 'size 9 9\\nrect x\\n' | \"$0\" heatmap - -o \"$1\"", "line 2"},
		{"\"$0\" heatmap \"$1\" -o \"$1\"", "the trace itself"},
		{"trap '' XFSZ; ulimit -f 2; cat \"$1\" | \"$0\" heatmap - -o \"$1\"", "File too large"},
		{"\"$0\" heatmap \"$1\" -o \"$1/map.png\"", "Not a directory"},
		{"\"$0\" heatmap \"$1\" -o - >/dev/full", "No space left"},
	};
	const struct live_file file = create_file_with(old);
	live_expect_failure(SCRIPT(cases[_i][0], file.path), 1, cases[_i][1]);
	char *kept = output_of(live_spawn(NULL, LIVE_COMMAND("cat", file.path)));
	ck_assert_str_eq(kept, old);
	free(kept);
	unlink(file.path);

	char pattern[64];
	snprintf(pattern, sizeof(pattern), "%s*", file.path);
	glob_t leftovers;
	ck_assert_int_eq(glob(pattern, 0, NULL, &leftovers), GLOB_NOMATCH);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, more_damage_is_darker_across_a_resize);
	tcase_add_test(tests, one_pixel_of_a_huge_surface_shows);
	tcase_add_loop_test(tests, unusual_title_is_drawn_in_both_spaces, 0, 2);
	tcase_add_loop_test(tests, a_failure_leaves_the_old_file, 0, 5);
}
