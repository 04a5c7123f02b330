/* Bad and extreme arguments, and the choice of kernels. */
#include <stdlib.h>
#include <string.h>

#include "canvas.h"

static const pixman_box32_t everything = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
static const struct dmg_boxes no_clip = {&everything, 1};
static const pixman_color_t red = {0xffff, 0, 0, 0xffff};

static struct canvas target, source, expected;

static void set_up(void) {
	struct random random = {1};
	target = canvas_create_with_stride(&random, PIXMAN_a8r8g8b8, 8, 8, 32);
	source = canvas_create_with_stride(&random, PIXMAN_a8r8g8b8, 8, 8, 32);
	expected = canvas_clone(&target);
}

static void compare_and_tear_down(void) {
	ck_assert_mem_eq(target.bytes, expected.bytes, target.size);
	canvas_destroy(&expected);
	canvas_destroy(&source);
	canvas_destroy(&target);
}

/* Uses the image in every role, and then releases it. */
static void check_status(pixman_image_t *image, enum dmg_status status) {
	ck_assert_int_eq(dmg_image_blit(target.image, no_clip, image, NULL, 0, 0), status);
	ck_assert_int_eq(dmg_image_blit(image, no_clip, source.image, NULL, 0, 0), status);
	ck_assert_int_eq(dmg_image_blend(target.image, no_clip, image, NULL, 0, 0, 9), status);
	ck_assert_int_eq(dmg_image_blend(image, no_clip, source.image, NULL, 0, 0, 9), status);
	ck_assert_int_eq(dmg_image_fill(image, no_clip, red), status);
	ck_assert_int_eq(dmg_image_blend_color(image, no_clip, red), status);
	if (image != NULL) {
		pixman_image_unref(image);
	}
}

START_TEST(unusable_images_are_refused) {
	uint32_t *pixels = pixman_image_get_data(source.image);
	check_status(NULL, DMG_ERROR_INVALID);
	check_status(pixman_image_create_bits(PIXMAN_a8r8g8b8, 8, 8, pixels, 28), DMG_ERROR_INVALID);
	check_status(pixman_image_create_solid_fill(&red), DMG_ERROR_FORMAT);
	check_status(pixman_image_create_bits(PIXMAN_c8, 8, 8, NULL, 0), DMG_ERROR_FORMAT);
	check_status(pixman_image_create_bits(PIXMAN_yv12, 8, 8, NULL, 0), DMG_ERROR_FORMAT);
	check_status(
		pixman_image_create_bits(PIXMAN_a8, DMG_MAX_SIDE + 1, 1, NULL, 0), DMG_ERROR_TOO_LARGE);
	check_status(
		pixman_image_create_bits(PIXMAN_a8, 1, DMG_MAX_SIDE + 1, NULL, 0), DMG_ERROR_TOO_LARGE);
	ck_assert_int_eq(
		dmg_image_fill(target.image, (struct dmg_boxes){NULL, 1}, red), DMG_ERROR_INVALID);
}

START_TEST(empty_images_boxes_and_parts_paint_nothing) {
	check_status(pixman_image_create_bits(PIXMAN_a8r8g8b8, 0, 0, NULL, 0), DMG_OK);
	assert_ok(dmg_image_fill(target.image, (struct dmg_boxes){NULL, 0}, red));
	const pixman_box32_t empty[] = {{2, 2, 2, 6}, {6, 6, 2, 2}, {INT32_MAX, 0, INT32_MIN, 8}};
	const struct dmg_boxes clip = {empty, LENGTH(empty)};
	assert_ok(dmg_image_fill(target.image, clip, red));
	assert_ok(dmg_image_blit(target.image, clip, target.image, NULL, 1, 1));
	for (int i = 0; i < LENGTH(empty); i++) {
		assert_ok(dmg_image_blit(target.image, no_clip, source.image, &empty[i], 0, 0));
	}
	assert_ok(dmg_image_blend(target.image, no_clip, source.image, NULL, 0, 0, 0));
}

START_TEST(extreme_coordinates_do_not_wrap) {
	assert_ok(dmg_image_blit(target.image, no_clip, source.image, NULL, INT32_MAX, INT32_MAX));
	assert_ok(dmg_image_blit(target.image, no_clip, source.image, NULL, INT32_MIN, INT32_MIN));
	assert_ok(dmg_image_blit(target.image, no_clip, source.image, &everything, INT32_MAX, 0));
	ck_assert_mem_eq(target.bytes, expected.bytes, target.size);
	assert_ok(
		dmg_image_blit(target.image, no_clip, source.image, &everything, INT32_MIN, INT32_MIN + 3));
	memcpy(canvas_row(&expected, 3), source.bytes, 5 * (size_t)source.stride);
}

START_TEST(state_set_on_an_image_is_neither_honoured_nor_changed) {
	// A conversion, so that pixman does the work.
	pixman_image_t *swapped =
		pixman_image_create_bits(PIXMAN_a8b8g8r8, 4, 8, pixman_image_get_data(source.image), 32);
	pixman_image_composite32(PIXMAN_OP_SRC, swapped, NULL, expected.image, 0, 0, 0, 0, 0, 0, 4, 8);
	pixman_transform_t twice;
	pixman_transform_init_scale(&twice, 2 * pixman_fixed_1, 2 * pixman_fixed_1);
	ck_assert(pixman_image_set_transform(swapped, &twice));
	pixman_image_set_repeat(swapped, PIXMAN_REPEAT_NORMAL);
	pixman_region32_t corner;
	pixman_region32_init_rect(&corner, 0, 0, 1, 1);
	ck_assert(pixman_image_set_clip_region32(target.image, &corner));

	assert_ok(dmg_image_blit(target.image, no_clip, swapped, NULL, 0, 0));
	pixman_image_composite32(PIXMAN_OP_CLEAR, swapped, NULL, target.image, 0, 0, 0, 0, 0, 0, 8, 8);
	memset(expected.bytes, 0, 4);
	pixman_region32_fini(&corner);
	pixman_image_unref(swapped);
}

START_TEST(kernels_are_named_and_unknown_ones_refused) {
	ck_assert_str_eq(dmg_kernels_name(DMG_KERNELS_AUTO), "auto");
	ck_assert_str_eq(dmg_kernels_name(DMG_KERNELS_C), "c");
	ck_assert_str_eq(dmg_kernels_name(DMG_KERNELS_SSE2), "sse2");
	ck_assert_str_eq(dmg_kernels_name(DMG_KERNELS_AVX2), "avx2");
	ck_assert_str_eq(dmg_kernels_name(DMG_KERNELS_NEON), "neon");
	ck_assert_ptr_null(dmg_kernels_name((enum dmg_kernels)99));
	assert_ok(dmg_kernels_select(DMG_KERNELS_C));
	ck_assert_int_eq(dmg_kernels_select((enum dmg_kernels)99), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_kernels_current(), DMG_KERNELS_C);
}

static enum dmg_kernels chosen_for(const char *name) {
	ck_assert_int_eq(setenv("DMG_KERNELS", name, 1), 0);
	assert_ok(dmg_kernels_select(DMG_KERNELS_AUTO));
	return dmg_kernels_current();
}

START_TEST(the_environment_names_the_kernels_or_the_fastest_are_used) {
	enum dmg_kernels fastest = DMG_KERNELS_C;
#if defined(__x86_64__)
	fastest = __builtin_cpu_supports("avx2") ? DMG_KERNELS_AVX2 : DMG_KERNELS_SSE2;
	ck_assert_int_eq(chosen_for("sse2"), DMG_KERNELS_SSE2);
#elif defined(__i386__)
	fastest = chosen_for("avx2");
#elif defined(__AARCH64EL__)
	fastest = DMG_KERNELS_NEON;
	ck_assert_int_eq(chosen_for("neon"), DMG_KERNELS_NEON);
#endif
	ck_assert_int_eq(chosen_for("c"), DMG_KERNELS_C);
	ck_assert_int_eq(chosen_for("auto"), fastest);
	ck_assert_int_eq(chosen_for("abacus"), fastest);
}

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, compare_and_tear_down);
	tcase_add_test(tests, unusable_images_are_refused);
	tcase_add_test(tests, empty_images_boxes_and_parts_paint_nothing);
	tcase_add_test(tests, extreme_coordinates_do_not_wrap);
	tcase_add_test(tests, state_set_on_an_image_is_neither_honoured_nor_changed);
	tcase_add_test(tests, kernels_are_named_and_unknown_ones_refused);
	tcase_add_test(tests, the_environment_names_the_kernels_or_the_fastest_are_used);
}
