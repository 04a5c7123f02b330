/* Sprites in other formats, beside pixman and beside the same frames in ARGB; and lent threads. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "support/random.h"
#include "thread_pool.h"

enum {
	MAX_SPRITES = 40000
};

struct formats {
	const char *name;
	pixman_format_code_t image, background, target;
};

struct workload {
	const char *name;
	int32_t sprites, side;
	/* How many sprites move in each frame. */
	int32_t moves;
	bool is_rotated;
	enum dmg_paint_mode mode;
};

struct painter {
	const struct workload *work;
	pixman_image_t *image, *background, *target;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	size_t frame;
	dmg_sprite_id sprites[MAX_SPRITES];
	float x[MAX_SPRITES], y[MAX_SPRITES];
};

static const struct formats argb = {"ARGB", PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8};

/* Takes the reference to the source. */
static pixman_image_t *convert(pixman_image_t *source, pixman_format_code_t format) {
	const int32_t width = pixman_image_get_width(source), height = pixman_image_get_height(source);
	pixman_image_t *image = pixman_image_create_bits(format, width, height, NULL, 0);
	bench_require(image != NULL, "memory for an image");
	pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, image, 0, 0, 0, 0, 0, 0, width, height);
	pixman_image_unref(source);
	return image;
}

static struct painter *painter_create(const struct workload *work, const struct formats *formats) {
	struct painter *painter = bench_calloc(1, sizeof(*painter));
	pixman_image_t *image = bench_image(PIXMAN_a8r8g8b8, work->side, work->side);
	for (int32_t i = 0; i < work->side * work->side; i++) {
		pixman_image_get_data(image)[i] &= 0xaa7f7f7f;
	}
	painter->work = work;
	painter->image = convert(image, formats->image);
	painter->background =
		convert(bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT), formats->background);
	painter->target =
		convert(bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT), formats->target);
	dmg_image_id id = 0;
	bool ok = dmg_tracker_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &painter->tracker) == DMG_OK &&
		dmg_layer_create(dmg_tracker_damage(painter->tracker), &painter->layer) == DMG_OK &&
		dmg_layer_set_background(painter->layer, (pixman_color_t){0}, painter->background) ==
			DMG_OK &&
		dmg_layer_add_image(painter->layer, painter->image, &id) == DMG_OK;
	struct random random = {3};
	for (int32_t i = 0; ok && i < work->sprites; i++) {
		dmg_sprite_id *sprite = &painter->sprites[i];
		painter->x[i] = (float)random_between(&random, 0, BENCH_WIDTH);
		painter->y[i] = (float)random_between(&random, 0, BENCH_HEIGHT);
		ok = dmg_sprite_add(painter->layer, id, painter->x[i], painter->y[i], sprite) == DMG_OK &&
			(!work->is_rotated ||
				(dmg_sprite_set_angle(painter->layer, *sprite, (float)i) == DMG_OK &&
					dmg_sprite_set_opacity(painter->layer, *sprite, 200) == DMG_OK &&
					dmg_sprite_set_filter(painter->layer, *sprite, DMG_FILTER_BILINEAR) == DMG_OK));
	}
	bench_require(ok, "a layer");
	return painter;
}

static void painter_destroy(struct painter *painter) {
	dmg_layer_destroy(painter->layer);
	dmg_tracker_destroy(painter->tracker);
	pixman_image_unref(painter->image);
	pixman_image_unref(painter->background);
	pixman_image_unref(painter->target);
	free(painter);
}

static void move_sprites(struct painter *painter) {
	const float step = painter->frame++ % 16 < 8 ? 2 : -2;
	for (int32_t i = 0; i < painter->work->moves; i++) {
		painter->x[i] += step;
	}
}

static void run_ours(void *state) {
	struct painter *painter = state;
	move_sprites(painter);
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays), .x = painter->x, .y = painter->y};
	struct dmg_frame *frame = NULL;
	bench_require(dmg_layer_update(painter->layer, painter->sprites, (size_t)painter->work->moves,
					  &arrays) == DMG_OK &&
			dmg_tracker_begin_buffer(painter->tracker, painter->target, &frame) == DMG_OK &&
			dmg_layer_paint_frame(painter->layer, painter->target, frame, painter->work->mode) ==
				DMG_OK &&
			dmg_frame_commit(frame) == DMG_OK,
		"a frame to be painted");
}

static void composite_sprites(const struct painter *painter, bool erases) {
	const int32_t side = painter->work->side;
	for (int32_t i = 0; i < painter->work->sprites; i++) {
		const int32_t x = (int32_t)painter->x[i], y = (int32_t)painter->y[i];
		pixman_image_composite32(erases ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
			erases ? painter->background : painter->image, NULL, painter->target, erases ? x : 0,
			erases ? y : 0, 0, 0, x, y, side, side);
	}
}

static void run_pixman_full(void *state) {
	struct painter *painter = state;
	move_sprites(painter);
	pixman_image_composite32(PIXMAN_OP_SRC, painter->background, NULL, painter->target, 0, 0, 0, 0,
		0, 0, BENCH_WIDTH, BENCH_HEIGHT);
	composite_sprites(painter, false);
}

static void run_pixman_erasing(void *state) {
	struct painter *painter = state;
	composite_sprites(painter, true);
	move_sprites(painter);
	composite_sprites(painter, false);
}

static void require_same_picture(const struct painter *a, const struct painter *b) {
	pixman_image_t *first = convert(pixman_image_ref(a->target), PIXMAN_x8r8g8b8);
	pixman_image_t *second = convert(pixman_image_ref(b->target), PIXMAN_x8r8g8b8);
	bench_require(bench_same_pixels(first, second), "the same picture");
	pixman_image_unref(first);
	pixman_image_unref(second);
}

static void measure_formats(const struct workload *work, const struct formats *formats) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "layer formats %s, %s", work->name, formats->name);
	if (!bench_wanted(name)) {
		return;
	}
	// An image without alpha is compared with one that has none either.
	struct formats native = argb;
	native.image = PIXMAN_FORMAT_A(formats->image) == 0 ? PIXMAN_x8r8g8b8 : native.image;
	struct contender contenders[] = {
		{.run = run_ours},
		{.name = "our ARGB", .run = run_ours},
		{.name = "pixman, repainting", .run = run_pixman_full},
		{.name = "pixman, erasing", .run = run_pixman_erasing},
	};
	// pixman's rotated sprites are in sprites.c.
	const size_t count = work->is_rotated ? 2 : ARRAY_LENGTH(contenders);
	for (size_t i = 0; i < count; i++) {
		contenders[i].state = painter_create(work, i == 1 ? &native : formats);
		(i < 2 ? run_ours : run_pixman_full)(contenders[i].state);
		contenders[i].run(contenders[i].state);
		if (i >= 2) {
			require_same_picture(contenders[0].state, contenders[i].state);
		}
	}
	bench_time(contenders, count);
	bench_report(name, &contenders[0], &contenders[1], 0);
	if (count > 2) {
		bench_report(name, &contenders[0], bench_fastest(&contenders[2], 2), 1.2);
	}
	for (size_t i = 0; i < count; i++) {
		painter_destroy(contenders[i].state);
	}
}

static void measure_threads(const struct workload *work, double target) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "layer on two threads, %s", work->name);
	if (!bench_wanted(name)) {
		return;
	}
	bench_use_all_cores(true);
	struct thread_pool *pool = thread_pool_create(2);
	struct painter *two = painter_create(work, &argb), *one = painter_create(work, &argb);
	bench_require(pool != NULL &&
			dmg_layer_set_parallel_for(two->layer, thread_pool_parallel_for(pool)) == DMG_OK,
		"a second thread");
	for (int frame = 0; frame < 3; frame++) {
		run_ours(two);
		run_ours(one);
	}
	require_same_picture(two, one);
	struct contender contenders[] = {
		{.run = run_ours, .state = two},
		{.name = "one thread", .run = run_ours, .state = one},
	};
	bench_time(contenders, 2);
	bench_report(name, &contenders[0], &contenders[1], target);
	painter_destroy(two);
	painter_destroy(one);
	thread_pool_destroy(pool);
	bench_use_all_cores(false);
}

void bench_layer_formats(void) {
	static const struct workload workloads[] = {
		{"6000 of 5x5", 6000, 5, 6000, false, DMG_PAINT_AUTO},
		{"2000 of 32x32", 2000, 32, 2000, false, DMG_PAINT_AUTO},
		{"5000 rotated 16x16", 5000, 16, 5000, true, DMG_PAINT_AUTO},
	};
	static const struct formats formats[] = {
		{"ABGR on XRGB", PIXMAN_a8b8g8r8, PIXMAN_x8b8g8r8, PIXMAN_x8r8g8b8},
		{"XRGB on ARGB", PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8},
		{"ARGB on BGRX", PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_b8g8r8x8},
		{"RGB565 on XRGB", PIXMAN_r5g6b5, PIXMAN_r5g6b5, PIXMAN_x8r8g8b8},
		{"ARGB on RGB565", PIXMAN_a8r8g8b8, PIXMAN_r5g6b5, PIXMAN_r5g6b5},
		{"10-bit on XRGB", PIXMAN_a2r10g10b10, PIXMAN_x2r10g10b10, PIXMAN_x8r8g8b8},
		{"ARGB on 10-bit", PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_x2r10g10b10},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(workloads); i++) {
		for (size_t j = 0; j < ARRAY_LENGTH(formats); j++) {
			measure_formats(&workloads[i], &formats[j]);
		}
	}
	measure_threads(&(struct workload){"40000 rotated 16x16", 40000, 16, 40000, true, 0}, 1.5);
	measure_threads(&(struct workload){"200 of 256x256", 200, 256, 200, false, 0}, 1.5);
	measure_threads(&(struct workload){"40000 of 5x5", 40000, 5, 40000, false, 0}, 0);
	measure_threads(&workloads[0], 0);
	measure_threads(
		&(struct workload){"damage of 200 of 5000 rotated", 5000, 32, 200, true, DMG_PAINT_DAMAGE},
		0);
}
