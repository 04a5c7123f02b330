/* What a headless run paints. */
#include <stdlib.h>

#include "demo.h"

/* An odd size, so that rows and tiles do not line up. */
#define SCENE "--size 331x203 --frames 40"

static const char *const scenes[] = {
	"--count 300",
	"--count 300 --opaque --moving 10",
	"--count 3000 --sprite-size 3 --seed 7",
	"--count 6 --sprite-size 70 --moving 50",
	"--count 60 --sprite-size 24 --images 20 --rotate --zoom --moving 20",
	"--motion fireworks --count 2500",
	"--motion fireworks --count 90 --sprite-size 12 --images 20 --rotate --moving 50 --scroll",
};

START_TEST(every_mode_and_buffer_count_paints_the_same) {
	static const char *const modes[] = {"erase", "damage", "auto"};
	pixman_image_t *full = demo_render(SCENE " %s --mode full", scenes[_i]);
	for (int mode = 0; mode < LENGTH(modes); mode++) {
		for (int buffers = 1; buffers <= 4; buffers++) {
			pixman_image_t *partial =
				demo_render(SCENE " %s --mode %s --buffers %d", scenes[_i], modes[mode], buffers);
			ck_assert_msg(
				demo_differences(full, partial) == 0, "%s on %d buffers", modes[mode], buffers);
		}
	}
	pixman_image_unref(full);
}
END_TEST

START_TEST(several_threads_paint_the_same_as_one) {
	// Large enough for every mode to use them.
	static const char scene[] =
		"--size 701x503 --frames 6 --count 3000 --sprite-size 13 --images 9 --rotate --moving 60";
	static const char *const modes[] = {"full", "erase", "damage", "auto"};
	pixman_image_t *expected = demo_render("%s", scene);
	for (int mode = 0; mode < LENGTH(modes); mode++) {
		pixman_image_t *banded = demo_render("%s --mode %s --threads 3", scene, modes[mode]);
		ck_assert_msg(demo_differences(expected, banded) == 0, "%s differs", modes[mode]);
	}
	pixman_image_unref(expected);
}
END_TEST

START_TEST(every_simd_level_paints_the_same) {
	pixman_image_t *expected = demo_render(SCENE " --count 900 --mode full");
	for (enum dmg_kernels kernels = DMG_KERNELS_C; dmg_kernels_name(kernels); kernels++) {
		if (dmg_kernels_select(kernels) != DMG_OK) {
			continue;
		}
		setenv("DMG_KERNELS", dmg_kernels_name(kernels), 1);
		ck_assert_uint_eq(demo_differences(expected, demo_render(SCENE " --count 900")), 0);
		struct live_process *process =
			demo_spawn(NULL, "--backend headless --no-hud --json " SCENE);
		live_process_await(process, dmg_kernels_name(kernels));
		live_process_destroy(process);
	}
	unsetenv("DMG_KERNELS");
	pixman_image_unref(expected);
}
END_TEST

START_TEST(each_flag_of_the_scene_changes_the_picture) {
	static const char *const changes[] = {"--frames 41", "--seed 2", "--count 299", "--opaque",
		"--sprite-size 6", "--moving 99", "--mode fill", "--highlight", "--rotate", "--zoom",
		"--images 9", "--scroll"};
	pixman_image_t *baseline = demo_render(SCENE " --count 300");
	for (int i = 0; i < LENGTH(changes); i++) {
		pixman_image_t *changed = demo_render(SCENE " --count 300 %s", changes[i]);
		ck_assert_msg(demo_differences(baseline, changed) > 0, "%s changes nothing", changes[i]);
	}
	pixman_image_unref(baseline);
}
END_TEST

static uint32_t pixel_at(pixman_image_t *image, int x, int y) {
	return pixman_image_get_data(image)[y * pixman_image_get_stride(image) / 4 + x] & 0xffffff;
}

static uint64_t count_pixels_unlike_first(pixman_image_t *image) {
	uint64_t count = 0;
	for (int y = 0; y < pixman_image_get_height(image); y++) {
		for (int x = 0; x < pixman_image_get_width(image); x++) {
			count += pixel_at(image, x, y) != pixel_at(image, 0, 0);
		}
	}
	pixman_image_unref(image);
	return count;
}

START_TEST(the_background_is_a_picture_except_under_fill) {
	ck_assert_uint_eq(count_pixels_unlike_first(demo_render(SCENE " --count 0 --mode fill")), 0);
	ck_assert_uint_gt(count_pixels_unlike_first(demo_render(SCENE " --count 0")), 331 * 203 / 2);
}
END_TEST

START_TEST(an_opaque_particle_is_a_whole_square_and_a_dot_is_round) {
	pixman_image_t *empty = demo_render(SCENE " --count 0");
	ck_assert_uint_eq(demo_differences(empty,
						  demo_render(SCENE " --count 1 --sprite-size 20 --opaque --frames 5000")),
		400);
	const uint64_t dot = demo_differences(empty, demo_render(SCENE " --count 1 --sprite-size 20"));
	ck_assert_uint_gt(dot, 200);
	ck_assert_uint_lt(dot, 360);
	pixman_image_unref(empty);
}
END_TEST

START_TEST(only_the_moving_percentage_moves) {
	pixman_image_t *first = demo_render(SCENE " --opaque --count 200 --moving 0 --frames 1");
	ck_assert_uint_eq(
		demo_differences(first, demo_render(SCENE " --opaque --count 200 --moving 0")), 0);
	// Two squares of 25 pixels have moved.
	const uint64_t moved =
		demo_differences(first, demo_render(SCENE " --opaque --count 200 --moving 1"));
	ck_assert_uint_gt(moved, 50);
	ck_assert_uint_le(moved, 100);
	pixman_image_unref(first);
}
END_TEST

START_TEST(a_sprite_may_be_larger_than_the_window) {
	pixman_image_t *square =
		demo_render("--size 40x30 --frames 40 --count 3 --sprite-size 500 --opaque");
	ck_assert_uint_eq(count_pixels_unlike_first(square), 0);
	pixman_image_t *full = demo_render("--size 1x1 --frames 40 --count 9 --mode full");
	ck_assert_uint_eq(demo_differences(full, demo_render("--size 1x1 --frames 40 --count 9")), 0);
	pixman_image_unref(full);
}
END_TEST

START_TEST(the_highlight_tints_one_frame_and_is_erased) {
	pixman_image_t *plain = demo_render(SCENE " --count 1 --sprite-size 20 --size 1280x300");
	for (int buffers = 1; buffers <= 4; buffers++) {
		// The old and new positions of a particle that moves three pixels at most.
		const uint64_t tinted = demo_differences(plain,
			demo_render(SCENE
				" --count 1 --sprite-size 20 --size 1280x300 --highlight --buffers %d",
				buffers));
		ck_assert_uint_gt(tinted, 20 * 20);
		ck_assert_uint_le(tinted, 23 * 23);
	}
	pixman_image_unref(plain);

	pixman_image_t *still = demo_render(SCENE " --moving 0");
	ck_assert_uint_eq(
		demo_differences(still, demo_render(SCENE " --moving 0 --highlight --frames 2")), 0);
	pixman_image_unref(still);
}
END_TEST

START_TEST(the_hud_covers_only_its_corner) {
	pixman_image_t *plain = demo_render("--size 640x400 --frames 9 --count 300");
	pixman_image_t *shown = demo_render_with_hud("--size 640x400 --frames 9 --count 300");
	ck_assert_uint_gt(live_count_differences(shown, plain, 0, 0), 200 * 200);
	pixman_image_composite32(PIXMAN_OP_SRC, plain, NULL, shown, 0, 0, 0, 0, 0, 0, 300, 300);
	ck_assert_uint_eq(demo_differences(plain, shown), 0);
	pixman_image_unref(plain);
}
END_TEST

START_TEST(the_highlight_tints_all_around_the_hud_but_not_over_it) {
	// The first frame damages everything, and has no figures that depend on the clock.
#define FIRST_FRAME "--size 400x330 --frames 1 --mode damage --renderer %s"
	const char *const renderer = _i ? "gl" : "cpu";
	pixman_image_t *shown = demo_render_with_hud(FIRST_FRAME " --highlight", renderer);
	pixman_image_t *expected = demo_render(FIRST_FRAME " --highlight", renderer);
	pixman_image_t *plain = demo_render_with_hud(FIRST_FRAME, renderer);
	ck_assert_uint_eq(live_count_differences(shown, plain, 0, 0), 400 * 330 - 272 * 283);
	pixman_image_composite32(PIXMAN_OP_SRC, plain, NULL, expected, 16, 16, 0, 0, 16, 16, 272, 283);
	ck_assert_uint_eq(demo_differences(shown, expected), 0);
	pixman_image_unref(plain);
	pixman_image_unref(shown);
}
END_TEST

START_TEST(compare_ends_on_the_same_frame_as_a_plain_run) {
	pixman_image_t *plain = demo_render(SCENE " --count 300 --mode full");
	ck_assert_uint_eq(demo_differences(plain, demo_render(SCENE " --count 300 --compare")), 0);
	pixman_image_unref(plain);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, every_mode_and_buffer_count_paints_the_same, 0, LENGTH(scenes));
	tcase_add_test(tests, several_threads_paint_the_same_as_one);
	tcase_add_test(tests, every_simd_level_paints_the_same);
	tcase_add_test(tests, each_flag_of_the_scene_changes_the_picture);
	tcase_add_test(tests, the_background_is_a_picture_except_under_fill);
	tcase_add_test(tests, an_opaque_particle_is_a_whole_square_and_a_dot_is_round);
	tcase_add_test(tests, only_the_moving_percentage_moves);
	tcase_add_test(tests, a_sprite_may_be_larger_than_the_window);
	tcase_add_test(tests, the_highlight_tints_one_frame_and_is_erased);
	tcase_add_test(tests, the_hud_covers_only_its_corner);
	tcase_add_loop_test(
		tests, the_highlight_tints_all_around_the_hud_but_not_over_it, 0, 1 + HAVE_GL);
	tcase_add_test(tests, compare_ends_on_the_same_frame_as_a_plain_run);
}
