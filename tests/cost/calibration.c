/* The meter sees each kind of work, so that the bounds in the other cost tests can fail. */
#include "meter.h"
#include "support/suite.h"

static int64_t steps_to_blit(pixman_format_code_t format, int32_t side) {
	// The steps of a row depend on its alignment.
	static _Alignas(4096) uint32_t pixels[2][1024 * 1024];
	pixman_image_t *source = pixman_image_create_bits(format, side, side, pixels[0], 4 * side);
	pixman_image_t *target =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, side, side, pixels[1], 4 * side);
	const pixman_box32_t all = {0, 0, side, side};
	const int64_t before = meter_steps();
	const enum dmg_status status =
		dmg_image_blit(target, (struct dmg_boxes){&all, 1}, source, NULL, 0, 0);
	const int64_t steps = meter_steps() - before;
	assert_ok(status);
	pixman_image_unref(source);
	pixman_image_unref(target);
	return steps;
}

/* Copied and converted by the library's kernels, and converted by pixman. */
static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_r3g3b2};

START_TEST(steps_follow_the_pixels_and_repeat) {
	const int64_t small = steps_to_blit(formats[_i], 256), large = steps_to_blit(formats[_i], 1024);
	ck_assert_int_gt(large, 10 * small);
	ck_assert_int_lt(large, 20 * small);
	ck_assert_int_eq(steps_to_blit(formats[_i], 1024), large);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, steps_follow_the_pixels_and_repeat, 0, LENGTH(formats));
}
