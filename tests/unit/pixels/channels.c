/* Every value of a channel, converted and blended with each set of kernels as pixman does it. */
#include <string.h>

#include "paint_oracle.h"

struct bits {
	uint32_t alpha, red, green, blue;
};

static struct bits bits_of(uint32_t format) {
	return (struct bits){PIXMAN_FORMAT_A(format), PIXMAN_FORMAT_R(format), PIXMAN_FORMAT_G(format),
		PIXMAN_FORMAT_B(format)};
}

/* For an ARGB format. The channels wrap. */
static void set_pixel(const struct canvas *canvas, int32_t x, int32_t y, struct bits value) {
	const struct bits bits = bits_of(canvas->format);
	uint32_t pixel = value.alpha % (1U << bits.alpha);
	pixel = pixel << bits.red | value.red % (1U << bits.red);
	pixel = pixel << bits.green | value.green % (1U << bits.green);
	pixel = pixel << bits.blue | value.blue % (1U << bits.blue);
	if (bits.green == 6) {
		((uint16_t *)(void *)canvas_row(canvas, y))[x] = (uint16_t)pixel;
	} else {
		((uint32_t *)(void *)canvas_row(canvas, y))[x] = pixel;
	}
}

/* Blends with each set. All must give the same bits, and pixman's channels. */
static void check_blend(const struct canvas *target, const struct canvas *source, uint8_t opacity) {
	const pixman_box32_t all = {0, 0, target->width, target->height};
	const struct dmg_boxes clip = {&all, 1};
	struct canvas expected = canvas_clone(target), plain = canvas_clone(target);
	composite(PIXMAN_OP_OVER, expected.image, clip, source->image, all, 0, 0, opacity);
	use_kernels(DMG_KERNELS_C);
	assert_ok(dmg_image_blend(plain.image, clip, source->image, NULL, 0, 0, opacity));
	allow_float_rounding(&expected, &plain, source->format);
	assert_same_canvas(&plain, &expected, clip);
	for (int set = DMG_KERNELS_C + 1; dmg_kernels_name((enum dmg_kernels)set) != NULL; set++) {
		if (dmg_kernels_select((enum dmg_kernels)set) == DMG_OK) {
			memcpy(expected.bytes, target->bytes, target->size);
			assert_ok(dmg_image_blend(expected.image, clip, source->image, NULL, 0, 0, opacity));
			ck_assert_int_eq(memcmp(expected.bytes, plain.bytes, plain.size), 0);
		}
	}
	canvas_destroy(&plain);
	canvas_destroy(&expected);
}

/* The source, and then the target. */
static const pixman_format_code_t blends[][2] = {
	{PIXMAN_a8r8g8b8, PIXMAN_r5g6b5},
	{PIXMAN_a8r8g8b8, PIXMAN_a2r10g10b10},
	{PIXMAN_r5g6b5, PIXMAN_a2r10g10b10},
	{PIXMAN_a2r10g10b10, PIXMAN_a8r8g8b8},
	{PIXMAN_a2r10g10b10, PIXMAN_r5g6b5},
	{PIXMAN_a2r10g10b10, PIXMAN_a2r10g10b10},
};

/* The colour channels share the values of the source, a third each, if they have one depth. */
START_TEST(every_value_blends_over_every_value_with_every_alpha) {
	struct random random = {1};
	const struct bits from = bits_of(blends[_i][0]), to = bits_of(blends[_i][1]);
	const uint32_t shares = from.red == from.green && to.red == to.green ? 3 : 1;
	const int32_t width = 1 << to.green, height = (int32_t)((1U << from.green) / shares) + 1;
	struct canvas source = canvas_create(&random, blends[_i][0], width, height);
	struct canvas target = canvas_create(&random, blends[_i][1], width, height);
	const uint32_t alphas = 1U << from.alpha, rounds = (uint32_t)test_rounds((int)alphas);
	for (uint32_t round = 0; round < rounds; round++) {
		const uint32_t alpha = round * alphas / rounds;
		for (int32_t y = 0; y < height; y++) {
			for (int32_t x = 0; x < width; x++) {
				const uint32_t over = (uint32_t)y * shares, under = (uint32_t)x;
				set_pixel(&source, x, y, (struct bits){alpha, over, over + 1, over + 2});
				set_pixel(&target, x, y, (struct bits){under, under, under, under});
			}
		}
		check_blend(&target, &source, alphas == 1 ? 85 : 255);
	}
	canvas_destroy(&target);
	canvas_destroy(&source);
}

START_TEST(noise_is_faded_with_every_opacity) {
	struct random random = {2};
	struct canvas source = canvas_create(&random, blends[_i][0], 200, 16);
	struct canvas target = canvas_create(&random, blends[_i][1], 200, 16);
	for (int opacity = 0; opacity <= UINT8_MAX; opacity++) {
		check_blend(&target, &source, (uint8_t)opacity);
	}
	canvas_destroy(&target);
	canvas_destroy(&source);
}

/* Each pixel's bits count up in fields of 8 and of 10 bits, or of 5 and 6, with a row for each. */
static void fill_with_ramps(const struct canvas *canvas) {
	const bool is_short = PIXMAN_FORMAT_BPP((uint32_t)canvas->format) == 16;
	for (uint32_t x = 0; x < 1024; x++) {
		const uint32_t rows[] = {
			is_short ? x % 32 * 0x08010801 : x % 256 * 0x01010101,
			is_short ? x % 64 * 0x00200020 : x * 0x40100401,
		};
		for (int32_t y = 0; y < LENGTH(rows); y++) {
			memcpy(canvas_row(canvas, y) + x * (is_short ? 2 : 4), &rows[y], is_short ? 2 : 4);
		}
	}
}

START_TEST(every_value_is_converted_between_every_pair) {
	use_kernels(_i);
	struct random random = {3};
	const pixman_box32_t all = {0, 0, 1024, 3};
	for (int i = 0; i < KERNEL_FORMATS * KERNEL_FORMATS; i++) {
		struct canvas source = canvas_create(&random, kernel_formats[i / KERNEL_FORMATS], 1024, 3);
		struct canvas target = canvas_create(&random, kernel_formats[i % KERNEL_FORMATS], 1024, 3);
		fill_with_ramps(&source);
		check_paint_op(
			BLIT, &random, &target, (struct dmg_boxes){&all, 1}, source.image, all, 0, 0);
		canvas_destroy(&target);
		canvas_destroy(&source);
	}
}

START_TEST(every_colour_fills_ten_bits) {
	uint32_t pixels[2];
	pixman_image_t *ours = pixman_image_create_bits(PIXMAN_a2r10g10b10, 1, 1, &pixels[0], 4);
	pixman_image_t *theirs = pixman_image_create_bits(PIXMAN_a2r10g10b10, 1, 1, &pixels[1], 4);
	const pixman_box32_t all = {0, 0, 1, 1};
	int differences = 0;
	for (uint32_t value = 0; value <= UINT16_MAX; value += 3) {
		const pixman_color_t color = {
			(uint16_t)value, (uint16_t)(value + 1), (uint16_t)(value + 2), (uint16_t)value};
		pixman_image_t *solid = pixman_image_create_solid_fill(&color);
		pixman_image_composite32(PIXMAN_OP_SRC, solid, NULL, theirs, 0, 0, 0, 0, 0, 0, 1, 1);
		pixman_image_unref(solid);
		differences += dmg_image_fill(ours, (struct dmg_boxes){&all, 1}, color) != DMG_OK ||
			pixels[0] != pixels[1];
	}
	ck_assert_int_eq(differences, 0);
	pixman_image_unref(theirs);
	pixman_image_unref(ours);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, every_value_blends_over_every_value_with_every_alpha, 0, LENGTH(blends));
	tcase_add_loop_test(tests, noise_is_faded_with_every_opacity, 0, LENGTH(blends));
	add_kernel_test(tests, every_value_is_converted_between_every_pair);
	tcase_add_test(tests, every_colour_fills_ten_bits);
}
