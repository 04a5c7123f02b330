#include "swarm.h"

#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "support/random.h"

static const uint32_t opaque_color = 0xffffc040;
static const struct dmg_budget wayland_budget = {.max_boxes = 32, .box_cost = 8000};

/* One coordinate of a particle, which moves one or two pixels a frame and bounces. */
struct axis {
	int32_t at, speed, limit;
};

static struct axis axis_start(struct random *random, int32_t side) {
	struct axis axis = {.limit = side - SWARM_SIDE};
	axis.at = random_between(random, 0, axis.limit);
	axis.speed = random_between(random, 1, 2);
	axis.speed *= random_one_in(random, 2) ? 1 : -1;
	return axis;
}

static void axis_step(struct axis *axis) {
	if (axis->at + axis->speed < 0 || axis->at + axis->speed > axis->limit) {
		axis->speed = -axis->speed;
	}
	axis->at += axis->speed;
}

static void *allocate(size_t count, size_t size) {
	void *memory = calloc(count, size);
	bench_require(memory != NULL, "memory for particles");
	return memory;
}

/* A solid square, or a soft dot. */
static pixman_image_t *make_sprite(bool opaque) {
	pixman_image_t *image =
		bench_image(opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8, SWARM_SIDE, SWARM_SIDE);
	uint32_t *pixels = pixman_image_get_data(image);
	for (int32_t i = 0; i < SWARM_SIDE * SWARM_SIDE; i++) {
		const int32_t dx = i % SWARM_SIDE - SWARM_SIDE / 2;
		const int32_t dy = i / SWARM_SIDE - SWARM_SIDE / 2;
		const uint32_t alpha = (uint32_t)(224 - 26 * (dx * dx + dy * dy));
		pixels[i] = opaque ? opaque_color : alpha << 24 | alpha << 16 | alpha / 2 << 8 | alpha / 4;
	}
	return image;
}

void swarm_init(struct swarm *swarm, struct swarm_spec spec) {
	const size_t moving = spec.count * spec.moving_percent / 100;
	*swarm = (struct swarm){
		.spec = spec,
		.moving = moving,
		.start = allocate(spec.count, sizeof(struct swarm_place)),
		.places = allocate(moving * SWARM_POSES, sizeof(struct swarm_place)),
		.x = allocate(moving * SWARM_POSES, sizeof(float)),
		.y = allocate(moving * SWARM_POSES, sizeof(float)),
		.background = bench_image(PIXMAN_x8r8g8b8, spec.width, spec.height),
		.sprite = make_sprite(spec.opaque),
		.buffers = {bench_image(PIXMAN_x8r8g8b8, spec.width, spec.height),
			bench_image(PIXMAN_x8r8g8b8, spec.width, spec.height)},
	};
	struct random random = {3};
	for (size_t i = 0; i < spec.count; i++) {
		struct axis x = axis_start(&random, spec.width);
		struct axis y = axis_start(&random, spec.height);
		swarm->start[i] = (struct swarm_place){x.at, y.at};
		for (size_t pose = 0; i < moving && pose < SWARM_POSES; pose++) {
			swarm->places[pose * moving + i] = (struct swarm_place){x.at, y.at};
			swarm->x[pose * moving + i] = (float)x.at;
			swarm->y[pose * moving + i] = (float)y.at;
			axis_step(&x);
			axis_step(&y);
		}
	}
}

void swarm_finish(struct swarm *swarm) {
	pixman_image_unref(swarm->buffers[1]);
	pixman_image_unref(swarm->buffers[0]);
	pixman_image_unref(swarm->sprite);
	pixman_image_unref(swarm->background);
	free(swarm->y);
	free(swarm->x);
	free(swarm->places);
	free(swarm->start);
}

/* Where a frame's pose begins in `places`, `x` and `y`. */
static size_t pose_offset(const struct swarm *swarm, size_t frame) {
	const size_t period = 2 * ((size_t)SWARM_POSES - 1);
	const size_t phase = frame % period;
	return (phase < SWARM_POSES ? phase : period - phase) * swarm->moving;
}

static void erase_places(const struct swarm *swarm, pixman_image_t *target,
	const struct swarm_place *places, size_t count) {
	uint32_t *from = pixman_image_get_data(swarm->background);
	uint32_t *to = pixman_image_get_data(target);
	const int32_t stride = swarm->spec.width;
	for (size_t i = 0; i < count; i++) {
		const struct swarm_place at = places[i];
		// pixman_blt() declines on processors for which pixman has no vector code.
		if (!pixman_blt(
				from, to, stride, stride, 32, 32, at.x, at.y, at.x, at.y, SWARM_SIDE, SWARM_SIDE)) {
			pixman_image_composite32(PIXMAN_OP_SRC, swarm->background, NULL, target, at.x, at.y, 0,
				0, at.x, at.y, SWARM_SIDE, SWARM_SIDE);
		}
	}
}

static void draw_places(const struct swarm *swarm, pixman_image_t *target,
	const struct swarm_place *places, size_t count) {
	uint32_t *to = pixman_image_get_data(target);
	for (size_t i = 0; i < count; i++) {
		const struct swarm_place at = places[i];
		if (swarm->spec.opaque) {
			pixman_fill(
				to, swarm->spec.width, 32, at.x, at.y, SWARM_SIDE, SWARM_SIDE, opaque_color);
		} else {
			pixman_image_composite32(PIXMAN_OP_OVER, swarm->sprite, NULL, target, 0, 0, 0, 0, at.x,
				at.y, SWARM_SIDE, SWARM_SIDE);
		}
	}
}

void pixman_painter_run(void *state) {
	struct pixman_painter *painter = state;
	const struct swarm *swarm = painter->swarm;
	const size_t frame = painter->frame++;
	pixman_image_t *target = swarm->buffers[frame % 2];
	const struct swarm_place *still = swarm->start + swarm->moving;
	const size_t still_count = swarm->spec.count - swarm->moving;
	if (painter->erase && frame >= 2) {
		erase_places(swarm, target, swarm->places + pose_offset(swarm, frame - 2), swarm->moving);
		erase_places(swarm, target, still, still_count);
	} else {
		memcpy(pixman_image_get_data(target), pixman_image_get_data(swarm->background),
			sizeof(uint32_t) * (size_t)swarm->spec.width * (size_t)swarm->spec.height);
	}
	draw_places(swarm, target, swarm->places + pose_offset(swarm, frame), swarm->moving);
	draw_places(swarm, target, still, still_count);
}

void layer_painter_init(
	struct layer_painter *painter, const struct swarm *swarm, enum dmg_paint_mode mode) {
	*painter = (struct layer_painter){
		.swarm = swarm,
		.mode = mode,
		.sprites = allocate(swarm->spec.count, sizeof(dmg_sprite_id)),
	};
	const pixman_color_t black = {.alpha = UINT16_MAX};
	dmg_image_id image = 0;
	bench_require(dmg_tracker_create(
					  swarm->spec.width, swarm->spec.height, NULL, &painter->tracker) == DMG_OK &&
			dmg_layer_create(dmg_tracker_damage(painter->tracker), &painter->layer) == DMG_OK &&
			dmg_layer_set_background(painter->layer, black, swarm->background) == DMG_OK &&
			dmg_layer_add_image(painter->layer, swarm->sprite, &image) == DMG_OK,
		"a layer");
	for (size_t i = 0; i < swarm->spec.count; i++) {
		const struct swarm_place at = swarm->start[i];
		bench_require(dmg_sprite_add(painter->layer, image, (float)at.x, (float)at.y,
						  &painter->sprites[i]) == DMG_OK,
			"a sprite");
	}
}

void layer_painter_finish(struct layer_painter *painter) {
	dmg_layer_destroy(painter->layer);
	dmg_tracker_destroy(painter->tracker);
	free(painter->sprites);
}

void layer_painter_run(void *state) {
	struct layer_painter *painter = state;
	const struct swarm *swarm = painter->swarm;
	const size_t pose = pose_offset(swarm, painter->frame);
	pixman_image_t *target = swarm->buffers[painter->frame++ % 2];
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays), .x = swarm->x + pose, .y = swarm->y + pose};
	struct dmg_frame *frame = NULL;
	bench_require(
		dmg_layer_update(painter->layer, painter->sprites, swarm->moving, &arrays) == DMG_OK &&
			dmg_tracker_begin_buffer(painter->tracker, target, &frame) == DMG_OK &&
			dmg_layer_paint_frame(painter->layer, target, frame, painter->mode) == DMG_OK,
		"a frame to be painted");
	if (painter->mode == DMG_PAINT_AUTO || painter->mode == DMG_PAINT_DAMAGE) {
		const size_t count = dmg_frame_damage_cover(frame, wayland_budget).boxes.count;
		bench_require(count > 0 && count <= wayland_budget.max_boxes, "a cover within its budget");
	}
	bench_require(dmg_frame_commit(frame) == DMG_OK, "a frame to be committed");
}
