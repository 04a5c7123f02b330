/* Layers at their worst, beside a full repaint: dense sprites, and damage to images. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "support/random.h"

enum {
	MAX_SPRITES = 100000,
	/* Enough for the grid to be built, and for attempts that fail to thin out. */
	WARM_FRAMES = 32,
};

struct workload {
	const char *name;
	int32_t sprites, images, width, height;
	/* What each frame changes. */
	int32_t moves, image_changes;
	/* The sprites lie in this share of the screen's width and height. */
	float spread;
	bool is_opaque, is_rotated;
	double target;
};

struct painter {
	const struct workload *work;
	enum dmg_paint_mode mode;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	pixman_image_t **buffers;
	size_t frame;
	dmg_sprite_id sprites[MAX_SPRITES];
	dmg_image_id images[MAX_SPRITES];
	float x[MAX_SPRITES], y[MAX_SPRITES];
};

static void run_frame(void *state) {
	struct painter *painter = state;
	const struct workload *work = painter->work;
	for (int32_t i = 0; i < work->moves; i++) {
		painter->x[i] += painter->frame % 16 < 8 ? 2 : -2;
	}
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays), .x = painter->x, .y = painter->y};
	bool ok =
		dmg_layer_update(painter->layer, painter->sprites, (size_t)work->moves, &arrays) == DMG_OK;
	// A full repaint has no need to be told of changed pixels.
	for (int32_t i = 0; painter->mode == DMG_PAINT_AUTO && i < work->image_changes; i++) {
		const pixman_box32_t box =
			dmg_box_from_rect(i * 16 % work->width, i * 16 % work->height, 8, 16);
		ok &= dmg_layer_damage_image(painter->layer, painter->images[i % work->images], &box) ==
			DMG_OK;
	}
	pixman_image_t *target = painter->buffers[painter->frame++ % 2];
	struct dmg_frame *frame = NULL;
	bench_require(ok && dmg_tracker_begin_buffer(painter->tracker, target, &frame) == DMG_OK &&
			dmg_layer_paint_frame(painter->layer, target, frame, painter->mode) == DMG_OK &&
			dmg_frame_commit(frame) == DMG_OK,
		"a frame to be painted");
}

static void fill_layer(struct painter *painter, pixman_image_t *pixels) {
	const struct workload *work = painter->work;
	bool ok = dmg_tracker_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &painter->tracker) == DMG_OK &&
		dmg_layer_create(dmg_tracker_damage(painter->tracker), &painter->layer) == DMG_OK;
	for (int32_t i = 0; ok && i < work->images; i++) {
		ok = dmg_layer_add_image(painter->layer, pixels, &painter->images[i]) == DMG_OK;
	}
	struct random random = {3};
	for (int32_t i = 0; ok && i < work->sprites; i++) {
		painter->x[i] = random_float(&random, 0, BENCH_WIDTH * work->spread);
		painter->y[i] = random_float(&random, 0, BENCH_HEIGHT * work->spread);
		ok = dmg_sprite_add(painter->layer, painter->images[i % work->images], painter->x[i],
				 painter->y[i], &painter->sprites[i]) == DMG_OK &&
			(!work->is_rotated ||
				dmg_sprite_set_angle(painter->layer, painter->sprites[i], (float)i) == DMG_OK);
	}
	bench_require(ok, "a layer");
}

static void measure(const struct workload *work) {
	pixman_image_t *pixels = bench_image(PIXMAN_a8r8g8b8, work->width, work->height);
	for (int32_t i = 0; !work->is_opaque && i < work->width * work->height; i++) {
		pixman_image_get_data(pixels)[i] &= 0x807f7f7f;
	}
	pixman_image_t *buffers[] = {bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT)};
	struct painter *painters = bench_calloc(2, sizeof(*painters));
	struct contender contenders[2];
	for (size_t i = 0; i < 2; i++) {
		painters[i].work = work;
		painters[i].mode = i == 0 ? DMG_PAINT_AUTO : DMG_PAINT_FULL;
		painters[i].buffers = buffers;
		fill_layer(&painters[i], pixels);
		contenders[i] =
			(struct contender){.name = "our full", .run = run_frame, .state = &painters[i]};
		for (int frame = 0; frame < WARM_FRAMES; frame++) {
			run_frame(&painters[i]);
		}
	}
	// They paint over each other's frames, which changes the pixels but not the work.
	bench_time(contenders, 2);
	bench_report(work->name, &contenders[0], &contenders[1], work->target);
	for (size_t i = 0; i < 2; i++) {
		dmg_layer_destroy(painters[i].layer);
		dmg_tracker_destroy(painters[i].tracker);
		pixman_image_unref(buffers[i]);
	}
	free(painters);
	pixman_image_unref(pixels);
}

void bench_layer(void) {
	static const double at_par = 1 / 1.1;
	const struct workload workloads[] = {
		{"layer 1% of 100000 move", 100000, 1, 5, 5, 1000, 0, 1, false, false, at_par},
		{"layer 1% of 100000 opaque move", 100000, 1, 5, 5, 1000, 0, 1, true, false, at_par},
		{"layer 0.1% of 100000 move", 100000, 1, 5, 5, 100, 0, 1, false, false, 2},
		{"layer 0.1% of 100000 crowded move", 100000, 1, 5, 5, 100, 0, 0.25F, false, false, at_par},
		{"layer 3% of 30000 move", 30000, 1, 5, 5, 900, 0, 1, false, false, at_par},
		{"layer 10% of 20000 rotated move", 20000, 1, 8, 8, 2000, 0, 1, false, true, at_par},
		{"layer 100 changes to a 1080p image", 1, 1, BENCH_WIDTH, BENCH_HEIGHT, 0, 100, 0, true,
			false, 5},
		{"layer a change to each of 30000 images", 30000, 30000, 4, 4, 0, 30000, 1, false, false,
			0.15},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(workloads); i++) {
		if (bench_wanted(workloads[i].name)) {
			measure(&workloads[i]);
		}
	}
}
