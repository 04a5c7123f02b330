/* Random poses against the oracle, and random changes against a rebuilt layer. */
#include <stdlib.h>

#include "oracle.h"

START_TEST(random_poses_match_the_oracle) {
	// These seeds give the two formats that the oracle reads.
	fixture_open_at_random(131, 97, _i / 2 * 5 + _i % 2);
	model_open();
	int shown = 0;
	for (int round = 0; round < 12; round++) {
		model_add_at_random(8);
		pixman_image_t *picture = model_paint(fixture.layer);
		struct estimate *estimates = oracle_estimate(ORACLE_EPSILON);
		shown += oracle_compare(estimates, picture, NULL, ORACLE_TOLERANCE);
		free(estimates);
		pixman_image_unref(picture);
		for (int i = model.count - 8; i < model.count; i++) {
			model_remove(&model.sprites[i]);
		}
	}
	ck_assert_int_gt(shown, 5000);
	fixture_close();
}
END_TEST

static void run_frames(int frames, int buffers) {
	enum dmg_paint_mode mode = DMG_PAINT_DAMAGE;
	for (int frame = 0; frame < frames; frame++) {
		mode = one_in(4) ? (enum dmg_paint_mode)pick(4) : mode;
		model_change_at_random();
		if (one_in(10)) {
			fixture_check_random_clip();
		}
		if (one_in(30)) {
			fixture_resize(fixture.height + 40, fixture.width - 39);
		}
		(one_in(15) ? fixture_abort : fixture_present)(
			one_in(6) ? pick(buffers) : frame % buffers, mode);
	}
}

START_TEST(partial_frames_of_any_kernels_equal_full_ones_in_plain_c) {
	fixture_open_at_random(141, 93, _i);
	model_open();
	model_add_at_random(3 + _i % 7 * 4);
	run_frames(40, 1 + _i % FIXTURE_MAX_BUFFERS);
	fixture_close();
}
END_TEST

START_TEST(many_plain_sprites_get_poses_midway) {
	fixture_open_at_random(301, 203, 100 + _i);
	model_open();
	model.images = SMALL_IMAGES;
	model.is_plain = true;
	model_add_at_random(1000);
	run_frames(5, 1 + _i % FIXTURE_MAX_BUFFERS);
	model.is_plain = false;
	run_frames(15, 1 + _i % FIXTURE_MAX_BUFFERS);
	fixture_close();
}
END_TEST

START_TEST(bands_on_lent_threads_equal_one_thread) {
	fixture_open_at_random(401, 263, 300 + _i);
	fixture_lend_threads(2 + _i % 5 * 3);
	model_open();
	model_add_at_random(150);
	run_frames(6, 1 + _i % FIXTURE_MAX_BUFFERS);
	ck_assert_int_gt(fixture.parallel_runs, 0);
	fixture_close();
}
END_TEST

START_TEST(tiny_and_huge_values_paint_the_same_in_part_and_in_full) {
	fixture_open_at_random(83, 71, 200 + _i);
	model_open();
	model.is_extreme = true;
	model_add_at_random(20);
	run_frames(40, 1 + _i % FIXTURE_MAX_BUFFERS);
	fixture_close();
}
END_TEST

START_TEST(a_very_long_sprite_does_not_drift) {
	fixture_open(1500, 12, PIXMAN_a8r8g8b8, 1);
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 2000, 8, TEXTURE_OPAQUE));
	model_open();
	struct posed_sprite posed = default_sprite(0, -30.3F, -1.2F);
	posed.angle = 0.0007F;
	posed.scale_x = 0.77F;
	posed.filter = _i ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	model_add(posed);
	fixture_present(0, DMG_PAINT_AUTO);
	struct estimate *estimates = oracle_estimate(1.0 / 256);
	ck_assert_int_gt(oracle_compare(estimates, fixture.buffers[0], NULL, ORACLE_TOLERANCE), 8000);
	free(estimates);
	fixture_close();
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, random_poses_match_the_oracle, 0, test_rounds(18));
	tcase_add_loop_test(
		tests, partial_frames_of_any_kernels_equal_full_ones_in_plain_c, 0, test_rounds(30));
	tcase_add_loop_test(tests, many_plain_sprites_get_poses_midway, 0, test_rounds(6));
	tcase_add_loop_test(tests, bands_on_lent_threads_equal_one_thread, 0, test_rounds(5));
	tcase_add_loop_test(
		tests, tiny_and_huge_values_paint_the_same_in_part_and_in_full, 0, test_rounds(15));
	tcase_add_loop_test(tests, a_very_long_sprite_does_not_drift, 0, 2);
}
