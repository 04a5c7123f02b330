/* A sprite layer on real threads, beside its twin on one. Also meant to run under ThreadSanitizer.
 */
#include <pthread.h>
#include <string.h>

#include "support/bitmap.h"

enum {
	WIDTH = 643,
	HEIGHT = 450,
	THREADS = 4,
	MAX_SPRITES = 5000,
	MODES = 4,
	IMAGES = 4,
};

struct twin {
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	pixman_image_t *target;
	dmg_image_id images[IMAGES];
	dmg_sprite_id sprites[MAX_SPRITES];
};

static const struct scenario {
	pixman_format_code_t target, background;
	int sprites;
	int32_t side;
} scenarios[] = {
	{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, MAX_SPRITES, 4},
	{PIXMAN_r5g6b5, PIXMAN_x8b8g8r8, 60, 90},
	{PIXMAN_x2r10g10b10, PIXMAN_r5g6b5, 700, 17},
	// pixman draws into this one.
	{PIXMAN_r8g8b8, PIXMAN_x8r8g8b8, 60, 60},
};

/* The first has the threads. */
static struct twin twins[2];
static pixman_image_t *images[IMAGES];
static struct random generator;
static int runs;

struct task {
	pthread_t thread;
	dmg_task_function function;
	void *context;
	int32_t index;
};

static void *run_task(void *data) {
	const struct task *task = data;
	task->function(task->context, task->index);
	return NULL;
}

/* A pool's mutex could order the tasks, and so hide a race. */
static void run_on_new_threads(
	void *data, int32_t count, dmg_task_function function, void *context) {
	struct task tasks[THREADS];
	require(data == &runs && count >= 2 && count <= THREADS, "%d tasks", count);
	runs++;
	for (int32_t i = 0; i < count; i++) {
		tasks[i] = (struct task){.function = function, .context = context, .index = i};
		require(pthread_create(&tasks[i].thread, NULL, run_task, &tasks[i]) == 0, "a thread");
	}
	for (int32_t i = 0; i < count; i++) {
		require(pthread_join(tasks[i].thread, NULL) == 0, "a join");
	}
}

static const struct dmg_parallel_for parallel = {run_on_new_threads, &runs, THREADS};

static size_t size_of(pixman_image_t *image) {
	return (size_t)pixman_image_get_stride(image) * (size_t)pixman_image_get_height(image);
}

static pixman_image_t *randomize(pixman_image_t *image) {
	uint32_t *words = pixman_image_get_data(image);
	for (size_t i = size_of(image) / 4; i-- > 0;) {
		words[i] = random_next(&generator);
	}
	return image;
}

static void open_twins(const struct scenario *scenario) {
	static const pixman_format_code_t formats[IMAGES] = {
		PIXMAN_a8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_r5g6b5, PIXMAN_a2r10g10b10};
	generator = (struct random){1};
	runs = 0;
	for (int i = 0; i < IMAGES; i++) {
		images[i] = randomize(
			pixman_image_create_bits(formats[i], scenario->side, scenario->side + i, NULL, 0));
	}
	pixman_image_t *background =
		randomize(pixman_image_create_bits(scenario->background, WIDTH, HEIGHT, NULL, 0));
	for (struct twin *twin = twins; twin < twins + 2; twin++) {
		twin->target = pixman_image_create_bits(scenario->target, WIDTH, HEIGHT, NULL, 0);
		require_ok(dmg_tracker_create(WIDTH, HEIGHT, NULL, &twin->tracker));
		require_ok(dmg_layer_create(dmg_tracker_damage(twin->tracker), &twin->layer));
		require_ok(dmg_layer_set_background(twin->layer, (pixman_color_t){0}, background));
		for (int i = 0; i < IMAGES; i++) {
			require_ok(dmg_layer_add_image(twin->layer, images[i], &twin->images[i]));
		}
		for (int i = 0; i < scenario->sprites; i++) {
			require_ok(
				dmg_sprite_add(twin->layer, twin->images[i % IMAGES], 0, 0, &twin->sprites[i]));
			require_ok(dmg_sprite_set_angle(twin->layer, twin->sprites[i], i % 3 ? 0 : (float)i));
		}
	}
	pixman_image_unref(background);
	require_ok(dmg_layer_set_parallel_for(twins[0].layer, &parallel));
}

static void close_twins(void) {
	for (struct twin *twin = twins; twin < twins + 2; twin++) {
		dmg_layer_destroy(twin->layer);
		dmg_tracker_destroy(twin->tracker);
		pixman_image_unref(twin->target);
	}
	for (int i = 0; i < IMAGES; i++) {
		pixman_image_unref(images[i]);
	}
}

static void scatter(int count) {
	for (int i = 0; i < count; i++) {
		const float x = random_float(&generator, -9, WIDTH);
		const float y = random_float(&generator, -9, HEIGHT);
		for (struct twin *twin = twins; twin < twins + 2; twin++) {
			require_ok(dmg_sprite_move(twin->layer, twin->sprites[i], x, y));
		}
	}
}

/* Leaves the layer's converted copy out of date. */
static void change_image(int image) {
	randomize(images[image]);
	for (struct twin *twin = twins; twin < twins + 2; twin++) {
		require_ok(dmg_layer_damage_image(twin->layer, twin->images[image], NULL));
	}
}

static void compare_twins(void) {
	const struct dmg_paint_stats *banded = dmg_layer_stats(twins[0].layer);
	const struct dmg_paint_stats *serial = dmg_layer_stats(twins[1].layer);
	ck_assert_int_eq(banded->mode, serial->mode);
	ck_assert_uint_eq(banded->restored_pixels, serial->restored_pixels);
	ck_assert_uint_eq(banded->drawn_sprites, serial->drawn_sprites);
	require(memcmp(pixman_image_get_data(twins[0].target), pixman_image_get_data(twins[1].target),
				size_of(twins[0].target)) == 0,
		"the pixels differ in mode %d", serial->mode);
}

/* Returns whether the threads were used. */
static bool paint_frame(enum dmg_paint_mode mode) {
	const int before = runs;
	for (struct twin *twin = twins; twin < twins + 2; twin++) {
		struct dmg_frame *frame = NULL;
		require_ok(dmg_tracker_begin_buffer(twin->tracker, twin->target, &frame));
		require_ok(dmg_layer_paint_frame(twin->layer, twin->target, frame, mode));
		require_ok(dmg_frame_commit(frame));
	}
	compare_twins();
	return runs > before;
}

START_TEST(every_mode_gives_the_pixels_and_statistics_of_one_thread) {
	const struct scenario *scenario = &scenarios[_i / MODES];
	const enum dmg_paint_mode mode = (enum dmg_paint_mode)(_i % MODES);
	open_twins(scenario);
	for (int frame = 0; frame < 3; frame++) {
		scatter(scenario->sprites);
		change_image(1 + frame);
		ck_assert(paint_frame(mode));
	}
	scatter(scenario->sprites / 20);
	paint_frame(mode);
}
END_TEST

START_TEST(a_clip_of_many_boxes_in_any_order_is_painted_in_bands) {
	enum {
		// More than are collected at a time.
		COLUMNS = 162,
		ROWS = 114,
	};
	static pixman_box32_t boxes[COLUMNS * ROWS];
	for (int i = 0; i < LENGTH(boxes); i++) {
		const int cell = _i ? i * 101 % LENGTH(boxes) : i;
		boxes[i] = RECT(cell % COLUMNS * 4 - 2, cell / COLUMNS * 4 - 2, 3 + i % 2, 4);
	}
	open_twins(&scenarios[0]);
	scatter(MAX_SPRITES);
	for (struct twin *twin = twins; twin < twins + 2; twin++) {
		require_ok(
			dmg_layer_paint(twin->layer, twin->target, (struct dmg_boxes){boxes, LENGTH(boxes)}));
	}
	compare_twins();
	ck_assert_int_gt(runs, 0);
}
END_TEST

START_TEST(a_small_frame_wakes_no_thread) {
	open_twins(&(struct scenario){PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, 200, 8});
	scatter(200);
	ck_assert(paint_frame(DMG_PAINT_FULL));
	static const enum dmg_paint_mode modes[] = {DMG_PAINT_ERASE, DMG_PAINT_DAMAGE, DMG_PAINT_AUTO};
	for (int i = 0; i < LENGTH(modes); i++) {
		scatter(20);
		ck_assert(!paint_frame(modes[i]));
	}
}
END_TEST

START_TEST(a_bad_parallel_for_changes_nothing_and_null_takes_the_threads_back) {
	open_twins(&scenarios[1]);
	const struct dmg_parallel_for bad[] = {{NULL, NULL, 2}, {run_on_new_threads, NULL, 0},
		{run_on_new_threads, NULL, DMG_MAX_THREADS + 1}};
	for (int i = 0; i < LENGTH(bad); i++) {
		ck_assert_int_eq(dmg_layer_set_parallel_for(twins[0].layer, &bad[i]), DMG_ERROR_INVALID);
	}
	ck_assert(paint_frame(DMG_PAINT_FULL));
	assert_ok(dmg_layer_set_parallel_for(twins[0].layer, NULL));
	scatter(1);
	ck_assert(!paint_frame(DMG_PAINT_FULL));
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, NULL, close_twins);
	tcase_add_loop_test(tests, every_mode_gives_the_pixels_and_statistics_of_one_thread, 0,
		MODES * LENGTH(scenarios));
	tcase_add_loop_test(tests, a_clip_of_many_boxes_in_any_order_is_painted_in_bands, 0, 2);
	tcase_add_test(tests, a_small_frame_wakes_no_thread);
	tcase_add_test(tests, a_bad_parallel_for_changes_nothing_and_null_takes_the_threads_back);
}
