/* Rotated and scaled sprites on the CPU, beside a full repaint with pixman and with a C loop. */
#include <math.h>
#include <sys/param.h>

#include "plain.h"
#include "sprite_fixture.h"

/* A sprite's bounding box, and the transform from the box's corner to the sprite's image. */
struct placement {
	pixman_box32_t box;
	pixman_transform_t inverse;
};

struct painter {
	const struct sprite_fixture *fixture;
	struct sprite_layer *layer;
	pixman_image_t *target;
	/* For the peers. */
	void (*draw)(const struct painter *painter, const struct placement *placement);
	pixman_image_t *source;
	size_t next_frame;
};

static void run_ours(void *state) {
	const struct painter *painter = state;
	sprite_layer_step(painter->layer, painter->fixture->count);
	struct dmg_frame *frame;
	bench_require(
		dmg_tracker_begin_buffer(painter->layer->tracker, painter->target, &frame) == DMG_OK &&
			dmg_layer_paint_frame(painter->layer->layer, painter->target, frame, DMG_PAINT_AUTO) ==
				DMG_OK &&
			dmg_frame_commit(frame) == DMG_OK,
		"painting to succeed");
}

/* Returns false for a sprite so thin that its inverse does not fit in 16.16 fixed point. */
static bool place_sprite(
	const struct sprite_frame *frame, size_t i, int32_t side, struct placement *placement) {
	const float half = (float)side / 2;
	const float scale_x = frame->scale_x[i], scale_y = frame->scale_y[i];
	if (fminf(scale_x, scale_y) < 0.01F) {
		return false;
	}
	const float cosine = cosf(frame->angle[i]), sine = sinf(frame->angle[i]);
	const float extent_x = half * (fabsf(cosine) * scale_x + fabsf(sine) * scale_y);
	const float extent_y = half * (fabsf(sine) * scale_x + fabsf(cosine) * scale_y);
	const float left = ceilf(frame->x[i] - extent_x - 0.5F);
	const float top = ceilf(frame->y[i] - extent_y - 0.5F);
	const float dx = left - frame->x[i], dy = top - frame->y[i];
	placement->box =
		(pixman_box32_t){(int32_t)left, (int32_t)top, (int32_t)ceilf(frame->x[i] + extent_x - 0.5F),
			(int32_t)ceilf(frame->y[i] + extent_y - 0.5F)};
	placement->inverse = (pixman_transform_t){{
		{pixman_double_to_fixed(cosine / scale_x), pixman_double_to_fixed(sine / scale_x),
			pixman_double_to_fixed((cosine * dx + sine * dy) / scale_x + half)},
		{pixman_double_to_fixed(-sine / scale_y), pixman_double_to_fixed(cosine / scale_y),
			pixman_double_to_fixed((cosine * dy - sine * dx) / scale_y + half)},
		{0, 0, pixman_fixed_1},
	}};
	return true;
}

static void draw_with_pixman(const struct painter *painter, const struct placement *placement) {
	const pixman_box32_t box = placement->box;
	pixman_image_set_transform(painter->source, &placement->inverse);
	pixman_image_composite32(PIXMAN_OP_OVER, painter->source, NULL, painter->target, 0, 0, 0, 0,
		box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
}

/* Spreads the four channels over 16 bits each, so that one multiplication weights them all. */
static inline uint64_t spread(uint32_t pixel) {
	return (pixel | (uint64_t)pixel << 24) & 0x00ff00ff00ff00ff;
}

static inline uint64_t lerp(uint64_t a, uint64_t b, uint64_t weight) {
	return (a * (256 - weight) + b * weight + 0x0080008000800080) >> 8 & 0x00ff00ff00ff00ff;
}

/* Skips samples that need a texel outside the image, since the image's rim is transparent. */
static void draw_with_loop(const struct painter *painter, const struct placement *placement) {
	const pixman_box32_t box = placement->box;
	const pixman_fixed_t *to_u = placement->inverse.matrix[0], *to_v = placement->inverse.matrix[1];
	const int64_t side = painter->fixture->side, step_u = to_u[0], step_v = to_v[0];
	const uint64_t limit = (uint64_t)(side - 1) << 16;
	const uint32_t *texels = pixman_image_get_data(painter->source);
	uint32_t *pixels = pixman_image_get_data(painter->target);
	const int64_t left = MAX(box.x1, 0), right = MIN(box.x2, SPRITE_SCREEN_WIDTH);
	for (int64_t y = MAX(box.y1, 0); y < MIN(box.y2, SPRITE_SCREEN_HEIGHT); y++) {
		// Pixel centres, in half pixels.
		const int64_t dx = 2 * (left - box.x1) + 1, dy = 2 * (y - box.y1) + 1;
		int64_t u = (step_u * dx + to_u[1] * dy - pixman_fixed_1) / 2 + to_u[2];
		int64_t v = (step_v * dx + to_v[1] * dy - pixman_fixed_1) / 2 + to_v[2];
		uint32_t *row = pixels + y * SPRITE_SCREEN_WIDTH;
		for (int64_t x = left; x < right; x++, u += step_u, v += step_v) {
			if ((uint64_t)u >= limit || (uint64_t)v >= limit) {
				continue;
			}
			const uint32_t *at = texels + (v >> 16) * side + (u >> 16);
			if ((at[0] | at[1] | at[side] | at[side + 1]) == 0) {
				continue;
			}
			const uint64_t weight = (uint64_t)u >> 8 & 0xff;
			const uint64_t sample = lerp(lerp(spread(at[0]), spread(at[1]), weight),
				lerp(spread(at[side]), spread(at[side + 1]), weight), (uint64_t)v >> 8 & 0xff);
			row[x] = plain_over((uint32_t)(sample | sample >> 24), row[x]);
		}
	}
}

static void run_peer(void *state) {
	struct painter *painter = state;
	const struct sprite_fixture *fixture = painter->fixture;
	const struct sprite_frame *frame = &fixture->frames[painter->next_frame++ % SPRITE_FRAMES];
	const pixman_box32_t whole = {0, 0, SPRITE_SCREEN_WIDTH, SPRITE_SCREEN_HEIGHT};
	pixman_image_fill_boxes(PIXMAN_OP_SRC, painter->target, &sprite_background, 1, &whole);
	for (size_t i = 0; i < fixture->count; i++) {
		struct placement placement;
		if (place_sprite(frame, i, fixture->side, &placement)) {
			painter->draw(painter, &placement);
		}
	}
}

static void measure(const char *name, size_t count, int32_t side, double target) {
	if (!bench_wanted(name)) {
		return;
	}
	struct sprite_fixture *fixture = sprite_fixture_create(count, side);
	pixman_image_t *source = pixman_image_create_bits(
		PIXMAN_a8r8g8b8, side, side, pixman_image_get_data(fixture->image), 4 * side);
	pixman_image_set_filter(source, PIXMAN_FILTER_BILINEAR, NULL, 0);
	struct painter painters[] = {
		{.layer = sprite_layer_create(fixture, SPRITE_SCREEN_WIDTH, SPRITE_SCREEN_HEIGHT)},
		{.draw = draw_with_pixman, .source = source},
		{.draw = draw_with_loop, .source = source},
	};
	static const char note[] = "its filter rounds differently";
	struct contender contenders[] = {
		{.run = run_ours},
		{.name = "a pixman composite each", .run = run_peer, .note = note},
		{.name = "bilinear C loop", .run = run_peer, .note = note},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(painters); i++) {
		painters[i].fixture = fixture;
		painters[i].target =
			bench_image(PIXMAN_x8r8g8b8, SPRITE_SCREEN_WIDTH, SPRITE_SCREEN_HEIGHT);
		contenders[i].state = &painters[i];
		contenders[i].run(&painters[i]);
		// The peers have other filter weights, and do not snap corners.
		bench_require(
			mean_difference(painters[0].target, painters[i].target) < 2, "the peer's picture");
	}
	bench_time(contenders, ARRAY_LENGTH(contenders));
	bench_report(name, &contenders[0], &contenders[1], target);
	bench_report(name, &contenders[0], &contenders[2], 0);

	for (size_t i = 0; i < ARRAY_LENGTH(painters); i++) {
		pixman_image_unref(painters[i].target);
	}
	pixman_image_unref(source);
	sprite_layer_destroy(painters[0].layer);
	sprite_fixture_destroy(fixture);
}

void bench_sprites(void) {
	measure("cpu sprites 40000 of 16x16", MAX_SPRITES, 16, 7);
	// Fewer, because pixman takes half a millisecond for each.
	measure("cpu sprites 2000 of 256x256", 2000, 256, 0);
}
