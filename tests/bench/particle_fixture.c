/* Generates the particles, and paints them with a layer. */
#include "particle_fixture.h"

#include <stdlib.h>

#include "bench.h"
#include "support/random.h"

/* One coordinate of a particle, which moves one or two pixels a frame and bounces. */
struct axis {
	int32_t position, speed, limit;
};

static struct axis axis_start(struct random *random, int32_t side) {
	struct axis axis = {.limit = side - PARTICLE_SIDE};
	axis.position = random_between(random, 0, axis.limit);
	axis.speed = random_between(random, 1, 2);
	axis.speed *= random_one_in(random, 2) ? 1 : -1;
	return axis;
}

static void axis_step(struct axis *axis) {
	if (axis->position + axis->speed < 0 || axis->position + axis->speed > axis->limit) {
		axis->speed = -axis->speed;
	}
	axis->position += axis->speed;
}

/* A solid square, or a soft dot. */
static pixman_image_t *make_sprite(bool opaque) {
	pixman_image_t *image =
		bench_image(opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8, PARTICLE_SIDE, PARTICLE_SIDE);
	uint32_t *pixels = pixman_image_get_data(image);
	for (int32_t i = 0; i < PARTICLE_SIDE * PARTICLE_SIDE; i++) {
		const int32_t dx = i % PARTICLE_SIDE - PARTICLE_SIDE / 2;
		const int32_t dy = i / PARTICLE_SIDE - PARTICLE_SIDE / 2;
		const uint32_t alpha = (uint32_t)(224 - 26 * (dx * dx + dy * dy));
		pixels[i] =
			opaque ? PARTICLE_COLOR : alpha << 24 | alpha << 16 | alpha / 2 << 8 | alpha / 4;
	}
	return image;
}

void particle_fixture_init(struct particle_fixture *fixture, struct particle_spec spec) {
	const size_t moving = spec.count * spec.moving_percent / 100;
	*fixture = (struct particle_fixture){
		.spec = spec,
		.moving = moving,
		.start = bench_calloc(spec.count, sizeof(struct position)),
		.positions = bench_calloc(moving * PARTICLE_STEPS, sizeof(struct position)),
		.x = bench_calloc(moving * PARTICLE_STEPS, sizeof(float)),
		.y = bench_calloc(moving * PARTICLE_STEPS, sizeof(float)),
		.background = bench_image(PIXMAN_x8r8g8b8, spec.width, spec.height),
		.sprite = make_sprite(spec.opaque),
		.buffers = {bench_image(PIXMAN_x8r8g8b8, spec.width, spec.height),
			bench_image(PIXMAN_x8r8g8b8, spec.width, spec.height)},
	};
	struct random random = {3};
	for (size_t i = 0; i < spec.count; i++) {
		struct axis x = axis_start(&random, spec.width);
		struct axis y = axis_start(&random, spec.height);
		fixture->start[i] = (struct position){x.position, y.position};
		for (size_t step = 0; i < moving && step < PARTICLE_STEPS; step++) {
			fixture->positions[step * moving + i] = (struct position){x.position, y.position};
			fixture->x[step * moving + i] = (float)x.position;
			fixture->y[step * moving + i] = (float)y.position;
			axis_step(&x);
			axis_step(&y);
		}
	}
}

void particle_fixture_finish(struct particle_fixture *fixture) {
	pixman_image_unref(fixture->buffers[1]);
	pixman_image_unref(fixture->buffers[0]);
	pixman_image_unref(fixture->sprite);
	pixman_image_unref(fixture->background);
	free(fixture->y);
	free(fixture->x);
	free(fixture->positions);
	free(fixture->start);
}

size_t particle_step_offset(const struct particle_fixture *fixture, size_t frame) {
	const size_t period = 2 * ((size_t)PARTICLE_STEPS - 1);
	const size_t phase = frame % period;
	return (phase < PARTICLE_STEPS ? phase : period - phase) * fixture->moving;
}

void layer_painter_init(struct layer_painter *painter, const struct particle_fixture *fixture,
	enum dmg_paint_mode mode) {
	*painter = (struct layer_painter){
		.fixture = fixture,
		.mode = mode,
		.sprites = bench_calloc(fixture->spec.count, sizeof(dmg_sprite_id)),
	};
	const pixman_color_t black = {.alpha = UINT16_MAX};
	dmg_image_id image = 0;
	bench_require(dmg_tracker_create(fixture->spec.width, fixture->spec.height, NULL,
					  &painter->tracker) == DMG_OK &&
			dmg_layer_create(dmg_tracker_damage(painter->tracker), &painter->layer) == DMG_OK &&
			dmg_layer_set_background(painter->layer, black, fixture->background) == DMG_OK &&
			dmg_layer_add_image(painter->layer, fixture->sprite, &image) == DMG_OK,
		"a layer");
	for (size_t i = 0; i < fixture->spec.count; i++) {
		const struct position at = fixture->start[i];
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
	const struct particle_fixture *fixture = painter->fixture;
	const size_t step = particle_step_offset(fixture, painter->frame);
	pixman_image_t *target = fixture->buffers[painter->frame++ % 2];
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays), .x = fixture->x + step, .y = fixture->y + step};
	struct dmg_frame *frame = NULL;
	bench_require(
		dmg_layer_update(painter->layer, painter->sprites, fixture->moving, &arrays) == DMG_OK &&
			dmg_tracker_begin_buffer(painter->tracker, target, &frame) == DMG_OK &&
			dmg_layer_paint_frame(painter->layer, target, frame, painter->mode) == DMG_OK,
		"a frame to be painted");
	if (painter->mode == DMG_PAINT_AUTO || painter->mode == DMG_PAINT_DAMAGE) {
		const size_t count = dmg_frame_damage_cover(frame, DMG_COMPOSITOR_BUDGET).boxes.count;
		bench_require(
			count > 0 && count <= DMG_COMPOSITOR_BUDGET.max_boxes, "a cover within its budget");
	}
	bench_require(dmg_frame_commit(frame) == DMG_OK, "a frame to be committed");
}
