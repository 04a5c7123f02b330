/* The CPU painter's turned and scaled sprites beside a transformed pixman composite for each. */
#include <math.h>

#include "swirl.h"

struct painter {
	const struct swirl *swirl;
	struct swirl_layer *layer;
	pixman_image_t *target;
	/* For pixman: the swirl's pixels with a filter, and the frame to draw next. */
	pixman_image_t *source;
	size_t next_frame;
};

static void run_ours(void *state) {
	const struct painter *painter = state;
	swirl_layer_step(painter->layer, painter->swirl->count);
	struct dmg_frame *frame;
	bench_require(
		dmg_tracker_begin_buffer(painter->layer->tracker, painter->target, &frame) == DMG_OK &&
			dmg_layer_paint_frame(painter->layer->layer, painter->target, frame, DMG_PAINT_AUTO) ==
				DMG_OK &&
			dmg_frame_commit(frame) == DMG_OK,
		"painting to succeed");
}

/* Composites only the sprite's bounding box. */
static void composite_sprite(
	const struct painter *painter, const struct swirl_frame *frame, size_t i) {
	const float half = (float)painter->swirl->side / 2;
	const float scale_x = frame->scale_x[i], scale_y = frame->scale_y[i];
	// The inverse of anything thinner does not fit pixman's matrix.
	if (fminf(scale_x, scale_y) < 0.01F) {
		return;
	}
	const float cosine = cosf(frame->angle[i]), sine = sinf(frame->angle[i]);
	const float reach_x = half * (fabsf(cosine) * scale_x + fabsf(sine) * scale_y);
	const float reach_y = half * (fabsf(sine) * scale_x + fabsf(cosine) * scale_y);
	const float left = ceilf(frame->x[i] - reach_x - 0.5F),
				top = ceilf(frame->y[i] - reach_y - 0.5F);
	const float dx = left - frame->x[i], dy = top - frame->y[i];
	const pixman_transform_t inverse = {{
		{pixman_double_to_fixed(cosine / scale_x), pixman_double_to_fixed(sine / scale_x),
			pixman_double_to_fixed((cosine * dx + sine * dy) / scale_x + half)},
		{pixman_double_to_fixed(-sine / scale_y), pixman_double_to_fixed(cosine / scale_y),
			pixman_double_to_fixed((cosine * dy - sine * dx) / scale_y + half)},
		{0, 0, pixman_fixed_1},
	}};
	pixman_image_set_transform(painter->source, &inverse);
	pixman_image_composite32(PIXMAN_OP_OVER, painter->source, NULL, painter->target, 0, 0, 0, 0,
		(int32_t)left, (int32_t)top, (int32_t)(ceilf(frame->x[i] + reach_x - 0.5F) - left),
		(int32_t)(ceilf(frame->y[i] + reach_y - 0.5F) - top));
}

static void run_pixman(void *state) {
	struct painter *painter = state;
	const struct swirl_frame *frame = &painter->swirl->frames[painter->next_frame++ % SWIRL_FRAMES];
	const pixman_box32_t whole = {0, 0, SWIRL_WIDTH, SWIRL_HEIGHT};
	pixman_image_fill_boxes(PIXMAN_OP_SRC, painter->target, &swirl_background, 1, &whole);
	for (size_t i = 0; i < painter->swirl->count; i++) {
		composite_sprite(painter, frame, i);
	}
}

static void bench_case(const char *name, size_t count, int32_t side, double target) {
	if (!bench_wanted(name)) {
		return;
	}
	struct swirl *swirl = swirl_create(count, side);
	struct painter ours = {.swirl = swirl,
		.layer = swirl_layer_create(swirl, SWIRL_WIDTH, SWIRL_HEIGHT),
		.target = bench_image(PIXMAN_x8r8g8b8, SWIRL_WIDTH, SWIRL_HEIGHT)};
	struct painter peer = {.swirl = swirl,
		.target = bench_image(PIXMAN_x8r8g8b8, SWIRL_WIDTH, SWIRL_HEIGHT),
		.source = pixman_image_create_bits(
			PIXMAN_a8r8g8b8, side, side, pixman_image_get_data(swirl->image), 4 * side)};
	pixman_image_set_filter(peer.source, PIXMAN_FILTER_BILINEAR, NULL, 0);

	run_ours(&ours);
	run_pixman(&peer);
	// pixman has 7-bit weights and does not snap corners.
	bench_require(swirl_difference(ours.target, peer.target) < 2, "the same picture as pixman's");
	struct contender contenders[] = {{.name = "ours", .run = run_ours, .state = &ours},
		{.name = "a pixman composite each", .run = run_pixman, .state = &peer}};
	bench_time(contenders, 2);
	bench_report(name, &contenders[0], &contenders[1], target);

	pixman_image_unref(peer.source);
	pixman_image_unref(peer.target);
	pixman_image_unref(ours.target);
	swirl_layer_destroy(ours.layer);
	swirl_destroy(swirl);
}

void bench_sprites(void) {
	bench_case("cpu sprites 40000 of 16x16", SWIRL_SPRITES, 16, 7);
	// Fewer, because pixman takes half a millisecond for each.
	bench_case("cpu sprites 2000 of 256x256", 2000, 256, 0);
}
