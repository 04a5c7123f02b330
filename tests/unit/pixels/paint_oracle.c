/* Checks one blit, blend or fill against pixman. */
#include "paint_oracle.h"

#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) || defined(__aarch64__)
static const bool rounds_as_pixman = true;
#else
static const bool rounds_as_pixman = false;
#endif

const pixman_format_code_t kernel_formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_x8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_b8g8r8x8, PIXMAN_r8g8b8a8, PIXMAN_r8g8b8x8,
	PIXMAN_a2r10g10b10, PIXMAN_x2r10g10b10, PIXMAN_a2b10g10r10, PIXMAN_x2b10g10r10, PIXMAN_r5g6b5,
	PIXMAN_b5g6r5};

/* The lowest channel is as wide as red, even where it is alpha or padding. */
static bool is_within_a_level(uint32_t format, uint32_t a, uint32_t b) {
	for (int i = 0; i < 4; i++) {
		const uint32_t levels = 1U << (i == 1 ? PIXMAN_FORMAT_G(format) : PIXMAN_FORMAT_R(format));
		const bool is_padding = PIXMAN_FORMAT_A(format) == 0 &&
			i == (PIXMAN_FORMAT_TYPE(format) >= PIXMAN_TYPE_BGRA ? 0 : 3);
		if (!is_padding && abs((int)(a % levels) - (int)(b % levels)) > 1) {
			return false;
		}
		a /= levels;
		b /= levels;
	}
	return true;
}

void allow_float_rounding(
	const struct canvas *expected, const struct canvas *actual, pixman_format_code_t source) {
	const uint32_t format = actual->format;
	const size_t bytes = PIXMAN_FORMAT_BPP(format) / 8;
	if ((bytes != 2 && bytes != 4) || rounds_as_pixman ||
		(PIXMAN_FORMAT_G(format) != 10 && PIXMAN_FORMAT_G((uint32_t)source) != 10)) {
		return;
	}
	for (size_t at = 0; at < actual->size; at += bytes) {
		uint32_t got = 0, wanted = 0;
		memcpy(&got, actual->bytes + at, bytes);
		memcpy(&wanted, expected->bytes + at, bytes);
		if (got != wanted && is_within_a_level(format, got, wanted)) {
			memcpy(expected->bytes + at, &got, bytes);
		}
	}
}

void check_paint_op(enum paint_op op, struct random *random, const struct canvas *target,
	struct dmg_boxes clip, pixman_image_t *source, pixman_box32_t part, int32_t x, int32_t y) {
	struct canvas expected = canvas_clone(target);
	const pixman_op_t pixman_op = op == BLIT || op == FILL ? PIXMAN_OP_SRC : PIXMAN_OP_OVER;
	if (op == FILL || op == BLEND_COLOR) {
		const pixman_color_t color = random_color(random);
		pixman_image_t *solid = pixman_image_create_solid_fill(&color);
		composite(pixman_op, expected.image, clip, solid,
			(pixman_box32_t){0, 0, target->width, target->height}, 0, 0, 255);
		pixman_image_unref(solid);
		assert_ok(op == FILL ? dmg_image_fill(target->image, clip, color)
							 : dmg_image_blend_color(target->image, clip, color));
	} else {
		const uint8_t opacity = op == BLEND_FADED ? (uint8_t)random_between(random, 0, 255) : 255;
		composite(pixman_op, expected.image, clip, source, part, x, y, opacity);
		assert_ok(op == BLIT ? dmg_image_blit(target->image, clip, source, &part, x, y)
							 : dmg_image_blend(target->image, clip, source, &part, x, y, opacity));
	}
	if (pixman_op == PIXMAN_OP_OVER) {
		allow_float_rounding(&expected, target,
			op == BLEND_COLOR ? target->format : pixman_image_get_format(source));
	}
	assert_same_canvas(target, &expected, clip);
	canvas_destroy(&expected);
}

pixman_image_t *view_create(const struct canvas *canvas, struct view view) {
	const int32_t bits = (int32_t)PIXMAN_FORMAT_BPP((uint32_t)view.format);
	uint8_t *row = canvas_row(canvas, view.flipped ? canvas->height - 1 : view.rows);
	pixman_image_t *image = pixman_image_create_bits(view.format,
		canvas->width - (view.words * 32 + bits - 1) / bits, canvas->height - view.rows,
		(void *)(row + view.words * 4), view.flipped ? -canvas->stride : canvas->stride);
	ck_assert_ptr_nonnull(image);
	return image;
}
