/* The fireworks of damage-particles, headless. */
#include <string.h>

#include "demo.h"

#define FIREWORKS "--motion fireworks "
#define SCENE FIREWORKS "--size 331x203 --frames 40 "

static const char *const first_screens[] = {
	"--frames 15", "--frames 300", "--frames 60 --seed 2", "--frames 30 --size 1920x1080"};

START_TEST(several_boxes_and_a_modest_area_are_sent_from_the_start) {
	struct live_process *process =
		demo_run(FIREWORKS "--backend headless --json %s", first_screens[_i]);
	ck_assert_ptr_nonnull(strstr(process->out, "\"motion\":\"fireworks\""));
	ck_assert_double_ge(live_json_number(process->out, "boxes_sent"), 4);
	ck_assert_double_gt(live_json_number(process->out, "sent_percent"), 5);
	ck_assert_double_lt(live_json_number(process->out, "sent_percent"), 35);
	live_process_destroy(process);
}
END_TEST

static const char *const small_sizes[] = {"1100x700", "1024x600", "800x600", "640x480", "400x300"};

START_TEST(a_small_window_repaints_a_part_for_thousands_of_sparks) {
	struct live_process *process =
		demo_run(FIREWORKS "--backend headless --json --size %s", small_sizes[_i]);
	ck_assert_double_ge(live_json_number(process->out, "count"), 2000);
	ck_assert_double_lt(live_json_number(process->out, "repainted_percent"), 40);
	live_process_destroy(process);
}
END_TEST

START_TEST(a_given_count_and_mode_hold_in_a_small_window) {
	struct live_process *process =
		demo_run(SCENE "--backend headless --json --count 6000 --mode auto");
	ck_assert_double_eq(live_json_number(process->out, "count"), 6000);
	ck_assert_ptr_nonnull(strstr(process->out, "\"mode\":\"auto\""));
	live_process_destroy(process);
}
END_TEST

START_TEST(drift_is_the_default_and_the_last_motion_counts) {
	pixman_image_t *plain = demo_render("--size 331x203 --frames 40");
	ck_assert_uint_eq(demo_differences(plain, demo_render(SCENE "--motion drift")), 0);
	ck_assert_uint_gt(demo_differences(plain, demo_render(SCENE)), 0);
	pixman_image_unref(plain);
}
END_TEST

START_TEST(the_picture_depends_on_the_scene_alone) {
	static const char *const same[] = {"", "--threads 3", "--compare"};
	static const char *const different[] = {"--seed 2", "--frames 41", "--count 1000", "--opaque",
		"--sprite-size 6", "--moving 50", "--rotate", "--zoom", "--images 9", "--scroll"};
	pixman_image_t *baseline = demo_render(SCENE "--count 500");
	for (int i = 0; i < LENGTH(same); i++) {
		pixman_image_t *other = demo_render(SCENE "--count 500 %s", same[i]);
		ck_assert_msg(demo_differences(baseline, other) == 0, "\"%s\" differs", same[i]);
	}
	for (int i = 0; i < LENGTH(different); i++) {
		pixman_image_t *other = demo_render(SCENE "--count 500 %s", different[i]);
		ck_assert_msg(demo_differences(baseline, other) > 0, "%s changes nothing", different[i]);
	}
	pixman_image_unref(baseline);
}
END_TEST

/* The pixels that differ from another picture: their extents, and how much brighter they are in
 * all.
 */
struct sparks {
	pixman_box32_t box;
	int light;
};

/* Only the first of the seven shells moves. The others are also in `still`, and so do not count. */
static pixman_image_t *render_first_shell(int frames) {
	return demo_render(
		FIREWORKS "--size 320x240 --count 1400 --moving 14.28 --mode fill --frames %d", frames);
}

static int sum_channels(uint32_t pixel) {
	return (int)((pixel >> 16 & 255) + (pixel >> 8 & 255) + (pixel & 255));
}

static struct sparks find_sparks(pixman_image_t *still, int frames) {
	pixman_image_t *image = render_first_shell(frames);
	const uint32_t *pixels = pixman_image_get_data(image), *others = pixman_image_get_data(still);
	struct sparks sparks = {.box = {320, 240, 0, 0}};
	for (int y = 0; y < 240; y++) {
		for (int x = 0; x < 320; x++) {
			const uint32_t pixel = pixels[y * 320 + x];
			// The corner shows the background.
			if (pixel != others[y * 320 + x] && others[y * 320 + x] == others[0]) {
				sparks.light += sum_channels(pixel) - sum_channels(others[0]);
				sparks.box.x1 = x < sparks.box.x1 ? x : sparks.box.x1;
				sparks.box.y1 = y < sparks.box.y1 ? y : sparks.box.y1;
				sparks.box.x2 = x < sparks.box.x2 ? sparks.box.x2 : x + 1;
				sparks.box.y2 = y + 1;
			}
		}
	}
	pixman_image_unref(image);
	return sparks;
}

START_TEST(a_shell_rises_spreads_and_fades) {
	// Its next launch is due at this frame, and comes up to 18 frames late. It rises for 60.
	const int launch = 128;
	pixman_image_t *still = render_first_shell(launch);
	const struct sparks low = find_sparks(still, launch + 25),
						high = find_sparks(still, launch + 58);
	const struct sparks young = find_sparks(still, launch + 90),
						wide = find_sparks(still, launch + 150);
	const struct sparks old = find_sparks(still, launch + 235);
	ck_assert_int_lt(low.box.y1, 240);
	ck_assert_int_lt(high.box.y1, low.box.y1 - 30);
	ck_assert_int_lt(high.box.x2 - high.box.x1, 15);
	ck_assert_int_gt(young.box.x2 - young.box.x1, 20);
	ck_assert_int_gt(wide.box.x2 - wide.box.x1, young.box.x2 - young.box.x1 + 10);
	ck_assert_int_lt(old.light, wide.light / 3);
	pixman_image_unref(still);
}
END_TEST

static const char *const extreme_scenes[] = {"--count 0", "--count 1", "--count 8",
	"--size 1x1 --count 99 --scroll --images 3", "--size 40x30 --count 9 --sprite-size 400",
	"--count 100000 --frames 2"};

START_TEST(extreme_scenes_equal_a_full_repaint) {
	pixman_image_t *full = demo_render(SCENE "%s --mode full", extreme_scenes[_i]);
	ck_assert_uint_eq(
		demo_differences(full, demo_render(SCENE "%s --mode damage", extreme_scenes[_i])), 0);
	pixman_image_unref(full);
}
END_TEST

START_TEST(only_the_hud_of_fireworks_names_their_key) {
	// With no particles and no figures yet, nothing else differs.
	pixman_image_t *drift = demo_render_with_hud("--size 331x203 --frames 1 --count 0");
	ck_assert_uint_gt(
		demo_differences(drift, demo_render_with_hud(SCENE "--frames 1 --count 0")), 100);
	pixman_image_unref(drift);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, several_boxes_and_a_modest_area_are_sent_from_the_start, 0, LENGTH(first_screens));
	tcase_add_loop_test(
		tests, a_small_window_repaints_a_part_for_thousands_of_sparks, 0, LENGTH(small_sizes));
	tcase_add_test(tests, a_given_count_and_mode_hold_in_a_small_window);
	tcase_add_test(tests, drift_is_the_default_and_the_last_motion_counts);
	tcase_add_test(tests, the_picture_depends_on_the_scene_alone);
	tcase_add_test(tests, a_shell_rises_spreads_and_fades);
	tcase_add_loop_test(tests, extreme_scenes_equal_a_full_repaint, 0, LENGTH(extreme_scenes));
	tcase_add_test(tests, only_the_hud_of_fireworks_names_their_key);
}
