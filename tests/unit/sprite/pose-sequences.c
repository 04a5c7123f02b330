/* Random poses beside the oracle, and random changes beside a layer that is painted afresh. */
#include <stdlib.h>

#include "oracle.h"

START_TEST(random_poses_match_the_oracle) {
	// These seeds give the two formats that the oracle reads.
	stage_open_at_random(131, 97, _i / 2 * 5 + _i % 2);
	cast_open();
	int shown = 0;
	for (int round = 0; round < 12; round++) {
		cast_add_at_random(8);
		pixman_image_t *picture = cast_paint(stage.layer);
		struct estimate *estimates = oracle_estimate(ORACLE_HAIR);
		shown += oracle_compare(estimates, picture, NULL, ORACLE_TOLERANCE);
		free(estimates);
		pixman_image_unref(picture);
		for (int i = cast.count - 8; i < cast.count; i++) {
			cast_remove(&cast.figures[i]);
		}
	}
	ck_assert_int_gt(shown, 5000);
	stage_close();
}
END_TEST

static void perform(int frames, int buffers) {
	enum dmg_paint_mode mode = DMG_PAINT_DAMAGE;
	for (int frame = 0; frame < frames; frame++) {
		mode = one_in(4) ? (enum dmg_paint_mode)pick(4) : mode;
		cast_change_at_random();
		if (one_in(10)) {
			stage_check_random_clip();
		}
		if (one_in(30)) {
			stage_resize(stage.height + 40, stage.width - 39);
		}
		(one_in(15) ? stage_fail : stage_present)(
			one_in(6) ? pick(buffers) : frame % buffers, mode);
	}
}

START_TEST(partial_frames_of_any_kernels_equal_full_ones_in_plain_c) {
	stage_open_at_random(141, 93, _i);
	cast_open();
	cast_add_at_random(3 + _i % 7 * 4);
	perform(40, 1 + _i % STAGE_MOST_BUFFERS);
	stage_close();
}
END_TEST

START_TEST(a_plain_crowd_takes_on_poses_midway) {
	stage_open_at_random(301, 203, 100 + _i);
	cast_open();
	cast.images = SMALL_IMAGES;
	cast.is_plain = true;
	cast_add_at_random(1000);
	perform(5, 1 + _i % STAGE_MOST_BUFFERS);
	cast.is_plain = false;
	perform(15, 1 + _i % STAGE_MOST_BUFFERS);
	stage_close();
}
END_TEST

START_TEST(tiny_and_huge_values_paint_the_same_in_part_and_in_full) {
	stage_open_at_random(83, 71, 200 + _i);
	cast_open();
	cast.is_extreme = true;
	cast_add_at_random(20);
	perform(40, 1 + _i % STAGE_MOST_BUFFERS);
	stage_close();
}
END_TEST

START_TEST(a_very_long_sprite_does_not_drift) {
	stage_open(1500, 12, PIXMAN_a8r8g8b8, 1);
	stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 2000, 8, TEXTURE_OPAQUE));
	cast_open();
	struct figure figure = figure_plain(0, -30.3F, -1.2F);
	figure.angle = 0.0007F;
	figure.scale_x = 0.77F;
	figure.filter = _i ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	cast_add(figure);
	stage_present(0, DMG_PAINT_AUTO);
	struct estimate *estimates = oracle_estimate(1.0 / 256);
	ck_assert_int_gt(oracle_compare(estimates, stage.buffers[0], NULL, ORACLE_TOLERANCE), 8000);
	free(estimates);
	stage_close();
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, random_poses_match_the_oracle, 0, test_rounds(18));
	tcase_add_loop_test(
		tests, partial_frames_of_any_kernels_equal_full_ones_in_plain_c, 0, test_rounds(30));
	tcase_add_loop_test(tests, a_plain_crowd_takes_on_poses_midway, 0, test_rounds(6));
	tcase_add_loop_test(
		tests, tiny_and_huge_values_paint_the_same_in_part_and_in_full, 0, test_rounds(15));
	tcase_add_loop_test(tests, a_very_long_sprite_does_not_drift, 0, 2);
}
