/* Checks one blit, blend or fill against pixman. */
#include "paint_oracle.h"

const pixman_format_code_t kernel_formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_x8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_b8g8r8x8, PIXMAN_r8g8b8a8, PIXMAN_r8g8b8x8,
	PIXMAN_a2r10g10b10, PIXMAN_x2r10g10b10, PIXMAN_a2b10g10r10, PIXMAN_x2b10g10r10, PIXMAN_r5g6b5,
	PIXMAN_b5g6r5};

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
