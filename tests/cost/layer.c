/* The work and the memory of a sprite layer follow what changes. */
#include <damage/reader.h>
#include <stdlib.h>

#include "meter.h"
#include "support/bitmap.h"
#include "support/heap.h"

enum {
	WIDTH = 1920,
	HEIGHT = 1080,
	MAX_SPRITES = 1000000,
	QUIET_FRAMES = 600,
};

static struct dmg_tracker *tracker;
static struct dmg_layer *layer;
static pixman_image_t *target;
static struct random generator;
static dmg_sprite_id sprites[MAX_SPRITES];
static int frames, buffers;

static void open_layer(void) {
	target = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	require_ok(dmg_tracker_create(WIDTH, HEIGHT, NULL, &tracker));
	require_ok(dmg_layer_create(dmg_tracker_damage(tracker), &layer));
	generator = (struct random){1};
	frames = 0;
	buffers = 1;
}

static void close_layer(void) {
	dmg_layer_destroy(layer);
	dmg_tracker_destroy(tracker);
	pixman_image_unref(target);
}

/* Every byte is `value` but the first, so that it is not of one colour. The layer owns it. */
static dmg_image_id add_image(
	pixman_format_code_t format, int32_t width, int32_t height, uint8_t value, uint32_t **data) {
	pixman_image_t *pixels = pixman_image_create_bits(format, width, height, NULL, 0);
	memset((uint8_t *)pixman_image_get_data(pixels) + 1, value,
		(size_t)(pixman_image_get_stride(pixels) * height) - 1);
	if (data != NULL) {
		*data = pixman_image_get_data(pixels);
	}
	dmg_image_id image = 0;
	require_ok(dmg_layer_add_image(layer, pixels, &image));
	pixman_image_unref(pixels);
	return image;
}

static void scatter(int first, int count, dmg_image_id image, float width, float height) {
	for (int i = first; i < first + count; i++) {
		const float x = random_float(&generator, 0, width);
		require_ok(
			dmg_sprite_add(layer, image, x, random_float(&generator, 0, height), &sprites[i]));
	}
}

/* Returns its steps. Pixels do not affect those, so every buffer is the one target. */
static int64_t paint(enum dmg_paint_mode mode) {
	static const char keys[8];
	const int64_t before = meter_steps();
	struct dmg_frame *frame = NULL;
	require_ok(dmg_tracker_begin_buffer(tracker, &keys[frames++ % buffers], &frame));
	require_ok(dmg_layer_paint_frame(layer, target, frame, mode));
	require_ok(dmg_frame_commit(frame));
	return meter_steps() - before;
}

enum large_image {
	OPAQUE,
	BLINKING,
	WITHOUT_ALPHA,
	FADED,
	ROTATED_AND_CONVERTED,
	LARGE_IMAGE_KINDS
};

START_TEST(damage_to_a_large_image_costs_what_its_box_does) {
	uint32_t *data = NULL;
	const bool has_alpha = _i != WITHOUT_ALPHA && _i != ROTATED_AND_CONVERTED;
	const dmg_image_id image =
		add_image(has_alpha ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8, WIDTH, HEIGHT, 0xff, &data);
	scatter(0, 1, image, 0, 0);
	if (_i >= FADED) {
		assert_ok(dmg_sprite_set_opacity(layer, sprites[0], 200));
		assert_ok(dmg_sprite_set_angle(layer, sprites[0], _i == FADED ? 0 : 0.1F));
	}
	paint(DMG_PAINT_AUTO);
	const int64_t full = paint(DMG_PAINT_FULL);
	const int64_t before = meter_steps();
	for (int32_t i = 0; i < 100; i++) {
		const int32_t x = _i == BLINKING ? 1900 : i * 19, y = _i == BLINKING ? 1060 : i * 10;
		data[y * WIDTH + x] = _i == BLINKING && i % 2 == 0 ? 0 : 0xff102030;
		require_ok(dmg_layer_damage_image(layer, image, &RECT(x, y, 8, 16)));
	}
	paint(DMG_PAINT_AUTO);
	ck_assert_int_lt(meter_steps() - before, full / 3);
	// It is still copied, not blended.
	ck_assert_int_lt(paint(DMG_PAINT_FULL), full + full / 20);
}
END_TEST

START_TEST(damage_to_the_background_image_costs_what_its_box_does) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	assert_ok(dmg_layer_set_background(layer, (pixman_color_t){0}, image));
	pixman_image_unref(image);
	const int64_t full = paint(DMG_PAINT_FULL), before = meter_steps();
	for (int32_t i = 0; i < 100; i++) {
		dmg_layer_damage_background(layer, &RECT(i * 19, i * 10, 8, 16));
	}
	paint(DMG_PAINT_AUTO);
	ck_assert_int_lt(meter_steps() - before, full / 3);
}
END_TEST

static int64_t steps_to_damage_each_image(int count) {
	static dmg_image_id images[30000];
	close_layer();
	open_layer();
	for (int i = 0; i < count; i++) {
		images[i] = add_image(PIXMAN_a8r8g8b8, 2, 2, 0x80, NULL);
		scatter(i, 1, images[i], WIDTH, HEIGHT);
	}
	paint(DMG_PAINT_AUTO);
	const int64_t before = meter_steps();
	for (int i = 0; i < count; i++) {
		require_ok(dmg_layer_damage_image(layer, images[i], NULL));
	}
	return meter_steps() - before;
}

START_TEST(damage_to_an_image_visits_only_its_own_sprites) {
	const int64_t few = steps_to_damage_each_image(3000);
	ck_assert_int_lt(steps_to_damage_each_image(30000), 12 * few);
	ck_assert(!dmg_accumulator_is_full(dmg_tracker_damage(tracker)));
}
END_TEST

START_TEST(many_changes_to_an_image_of_many_sprites_cost_a_few_repaints_at_most) {
	const dmg_image_id image = add_image(PIXMAN_a8r8g8b8, 8, 8, 0x80, NULL);
	scatter(0, 20000, image, 300, 300);
	const int64_t full = paint(DMG_PAINT_FULL), before = meter_steps();
	for (int32_t i = 0; i < 1000; i++) {
		require_ok(dmg_layer_damage_image(layer, image, &RECT(i % 8, i / 8 % 8, 1, 1)));
	}
	paint(DMG_PAINT_AUTO);
	ck_assert_int_lt(meter_steps() - before, 2 * full);
	// The next frame has a new budget.
	assert_ok(dmg_layer_damage_image(layer, image, NULL));
	ck_assert(!dmg_accumulator_is_full(dmg_tracker_damage(tracker)));
}
END_TEST

static const struct workload {
	int count, moving, buffers;
	int32_t width, height;
	/* The sprites lie in this share of the target's width and height. */
	float spread;
	bool is_rotated;
	/* The most that it may cost, in hundredths of a full repaint. */
	int percent;
} workloads[] = {
	{100000, 1000, 2, 5, 5, 1, false, 110},
	{100000, 1000, 1, 2, 2, 1, false, 110},
	{100000, 3000, 3, 5, 5, 1, false, 110},
	{100000, 1000, 2, 16, 16, 1, false, 110},
	{100000, 100, 2, 5, 5, 0.25F, false, 110},
	{100000, 10, 2, 5, 5, 0.03F, false, 110},
	{100000, 1, 1, 5, 5, 0, false, 110},
	{20000, 20000, 2, 5, 5, 1, false, 110},
	{10000, 2000, 2, 8, 8, 1, true, 110},
	{3000, 60, 2, 500, 2, 1, false, 110},
	{1000, 300, 2, 2, 500, 1, false, 110},
	{100000, 50, 2, 5, 5, 1, false, 10},
	{100000, 1000, 2, 5, 5, 10, false, 30},
	{6000, 60, 2, 5, 5, 1, false, 20},
};

struct formats {
	pixman_format_code_t image, target;
};

static int64_t steps_to_animate(
	const struct workload *work, struct formats formats, enum dmg_paint_mode mode) {
	close_layer();
	open_layer();
	pixman_image_unref(target);
	target = pixman_image_create_bits(formats.target, WIDTH, HEIGHT, NULL, 0);
	buffers = work->buffers;
	const float width = WIDTH * work->spread + 3, height = HEIGHT * work->spread + 3;
	scatter(0, work->count, add_image(formats.image, work->width, work->height, 0x80, NULL), width,
		height);
	for (int i = 0; work->is_rotated && i < work->count; i++) {
		require_ok(dmg_sprite_set_angle(layer, sprites[i], (float)i));
	}
	// The grid is built once, which may be spread over many frames.
	const int first = mode != DMG_PAINT_AUTO ? buffers : work->percent == 10 ? 20 : buffers + 2;
	int64_t before = 0;
	for (int frame = 0; frame < first + 4; frame++) {
		before = frame == first ? meter_steps() : before;
		static float x[20000], y[20000];
		for (int i = 0; i < work->moving; i++) {
			x[i] = random_float(&generator, 0, width);
			y[i] = random_float(&generator, 0, height);
		}
		const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays), .x = x, .y = y};
		require_ok(dmg_layer_update(layer, sprites, (size_t)work->moving, &arrays));
		paint(mode);
	}
	return meter_steps() - before;
}

START_TEST(an_automatic_frame_costs_no_more_than_a_full_one) {
	const struct formats argb = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8};
	const int64_t full = steps_to_animate(&workloads[_i], argb, DMG_PAINT_FULL);
	const int64_t automatic = steps_to_animate(&workloads[_i], argb, DMG_PAINT_AUTO);
	ck_assert_int_le(automatic * 100 / full, workloads[_i].percent);
	// Steps do not show cache misses, which make searching this many sprites several times slower.
	if (workloads[_i].count == 100000 && workloads[_i].percent > 100) {
		ck_assert_int_eq(dmg_layer_stats(layer)->mode, DMG_PAINT_FULL);
	}
}
END_TEST

static const struct formats other_formats[] = {
	{PIXMAN_a8b8g8r8, PIXMAN_x8r8g8b8},
	{PIXMAN_a8r8g8b8, PIXMAN_r5g6b5},
	{PIXMAN_a8r8g8b8, PIXMAN_x2r10g10b10},
	{PIXMAN_a2r10g10b10, PIXMAN_b8g8r8a8},
};

START_TEST(an_automatic_frame_in_other_formats_is_near_the_cheapest) {
	static const struct workload works[] = {
		{3000, 3000, 2, 5, 5, 1, false, 0},
		{3000, 200, 2, 24, 24, 1, false, 0},
		{3000, 20, 2, 24, 24, 1, false, 0},
	};
	const struct workload *work = &works[_i % LENGTH(works)];
	const struct formats formats = other_formats[_i / LENGTH(works)];
	const int64_t automatic = steps_to_animate(work, formats, DMG_PAINT_AUTO);
	ck_assert_int_le(automatic * 100 / steps_to_animate(work, formats, DMG_PAINT_FULL), 110);
	ck_assert_int_le(automatic * 100 / steps_to_animate(work, formats, DMG_PAINT_DAMAGE), 150);
}
END_TEST

enum painter {
	BY_FRAME,
	BY_CLIP,
	BY_READER,
	PAINTERS
};

static struct dmg_layer_reader *reader;

static void present(enum painter painter) {
	if (painter == BY_FRAME) {
		paint(DMG_PAINT_AUTO);
		return;
	}
	struct dmg_frame *frame = NULL;
	require_ok(dmg_tracker_begin_buffer(tracker, target, &frame));
	const struct dmg_boxes repaint = dmg_frame_repaint(frame);
	if (painter == BY_CLIP) {
		require_ok(dmg_layer_paint(layer, target, repaint));
	} else {
		const struct dmg_layer_reading *reading = NULL;
		struct dmg_slots found;
		require_ok(dmg_layer_reader_read(reader, &reading));
		require_ok(dmg_layer_reader_search(reader, repaint, &found));
	}
	require_ok(dmg_frame_commit(frame));
}

static void open_reader(enum painter painter) {
	reader = NULL;
	require(painter != BY_READER || dmg_layer_reader_create(layer, &reader) == DMG_OK, "a reader");
}

START_TEST(the_memory_of_a_burst_is_given_back) {
	enum {
		IMAGES = 50000
	};
	static dmg_image_id images[IMAGES];
	const enum painter painter = (enum painter)(_i / 2);
	// Every 10,000th survives, and that includes the last.
	const int period = _i % 2 == 0 ? INT32_MAX : 10000;
	open_reader(painter);
	// The worst moment: just after a trim.
	for (int i = 0; i < 256; i++) {
		present(painter);
	}
	heap_watch(HEAP_UNLIMITED);
	for (int i = 0; i < IMAGES; i++) {
		images[i] = add_image(PIXMAN_a8r8g8b8, 1, 1, 0x80, NULL);
	}
	scatter(0, MAX_SPRITES, images[IMAGES - 1], WIDTH, HEIGHT);
	present(painter);
	require_ok(dmg_sprite_move(layer, sprites[0], 1, 1));
	present(painter);
	for (int i = 0; i < MAX_SPRITES; i++) {
		require((i + 1) % period == 0 || dmg_sprite_remove(layer, sprites[i]) == DMG_OK, "removal");
	}
	for (int i = 0; i < IMAGES; i++) {
		require(
			(i + 1) % period == 0 || dmg_layer_remove_image(layer, images[i]) == DMG_OK, "removal");
	}
	for (int i = 0; i < QUIET_FRAMES; i++) {
		present(painter);
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_gt(use.peak, 50 << 20);
	ck_assert_int_lt(use.growth, 1 << 20);
	for (int i = 999; i < MAX_SPRITES; i += 1000) {
		ck_assert_int_eq(dmg_sprite_move(layer, sprites[i], 5, 5),
			(i + 1) % period == 0 ? DMG_OK : DMG_ERROR_STALE_HANDLE);
	}
	dmg_layer_reader_destroy(reader);
}
END_TEST

START_TEST(steady_frames_allocate_nothing_across_trims) {
	enum {
		COUNT = 2000,
		WARM_FRAMES = 800
	};
	const enum painter painter = (enum painter)(_i / 2);
	open_reader(painter);
	const dmg_image_id image = add_image(PIXMAN_a8r8g8b8, 3, 3, 0x80, NULL);
	scatter(0, 10, image, 200, 200);
	for (int frame = 0; frame < 2 * WARM_FRAMES; frame++) {
		if (frame == WARM_FRAMES) {
			heap_watch(HEAP_UNLIMITED);
		}
		require_ok(dmg_sprite_move(layer, sprites[0], (float)(frame % 100), 0));
		// Sprites that come and go every 100 frames are steady too, though their slots are
		// compacted.
		if (frame == 0 || (_i % 2 == 1 && frame % 100 == 0)) {
			generator = (struct random){2};
			scatter(10, COUNT, image, 200, 200);
		}
		for (int i = 10; _i % 2 == 1 && frame % 100 == 10 && i < 10 + COUNT; i++) {
			require_ok(dmg_sprite_remove(layer, sprites[i]));
		}
		present(painter);
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
	dmg_layer_reader_destroy(reader);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, open_layer, close_layer);
	tcase_add_loop_test(
		tests, damage_to_a_large_image_costs_what_its_box_does, 0, LARGE_IMAGE_KINDS);
	tcase_add_test(tests, damage_to_the_background_image_costs_what_its_box_does);
	tcase_add_test(tests, damage_to_an_image_visits_only_its_own_sprites);
	tcase_add_test(tests, many_changes_to_an_image_of_many_sprites_cost_a_few_repaints_at_most);
	tcase_add_loop_test(
		tests, an_automatic_frame_costs_no_more_than_a_full_one, 0, LENGTH(workloads));
	tcase_add_loop_test(tests, an_automatic_frame_in_other_formats_is_near_the_cheapest, 0,
		3 * LENGTH(other_formats));
	tcase_add_loop_test(tests, the_memory_of_a_burst_is_given_back, 0, 2 * PAINTERS);
	tcase_add_loop_test(tests, steady_frames_allocate_nothing_across_trims, 0, 2 * PAINTERS);
}
