/* The highlight over a swapchain, against pictures that are built pixel by pixel. */
#include <string.h>

#include "support/bitmap.h"
#include "support/heap.h"

enum {
	SIDE = 48,
	MAX_BUFFERS = 4,
	MAX_FRAMES = 5,
};

/* The stride is fixed, whatever the window's size. */
struct picture {
	uint32_t pixels[SIDE][SIDE];
};

struct window {
	struct random random;
	struct dmg_tracker *tracker;
	struct dmg_highlight *highlight;
	int32_t width, height;
	int buffer_count, next;
	uint32_t frames;
	struct picture content, buffers[MAX_BUFFERS];
	/* The damage of the coming frame and of those before it. */
	struct bitmap damage[MAX_FRAMES];
	/* Set if the library need not round to tiles, so that exactly `damage` is tinted. */
	bool is_exact;
};

static const pixman_color_t color = {0x7800, 0x3c00, 0, 0x7800};

static void window_init(struct window *window, int seed, uint32_t exact_boxes) {
	*window = (struct window){
		.random = {(uint64_t)seed},
		.width = SIDE,
		.height = SIDE,
		.buffer_count = 1 + seed % MAX_BUFFERS,
		.frames = 1 + (uint32_t)seed % MAX_FRAMES,
	};
	const struct dmg_history_options history = {
		.size = sizeof(history), .exact_boxes = exact_boxes};
	const struct dmg_highlight_options options = {sizeof(options), window->frames, color};
	assert_ok(dmg_tracker_create(SIDE, SIDE, &history, &window->tracker));
	assert_ok(dmg_highlight_create(window->tracker, &options, &window->highlight));
	for (int i = 0; i < MAX_FRAMES; i++) {
		window->damage[i] = bitmap_create(SIDE, SIDE);
	}
	bitmap_set_box(window->damage[0], EVERYWHERE, true);
}

static void window_finish(struct window *window) {
	dmg_highlight_destroy(window->highlight);
	dmg_tracker_destroy(window->tracker);
	for (int i = 0; i < MAX_FRAMES; i++) {
		bitmap_destroy(window->damage[i]);
	}
}

static void change(struct window *window, pixman_box32_t box) {
	const uint32_t value = random_next(&window->random);
	for (int32_t y = 0; y < SIDE; y++) {
		for (int32_t x = 0; x < SIDE; x++) {
			if (x >= box.x1 && x < box.x2 && y >= box.y1 && y < box.y2) {
				window->content.pixels[y][x] = value;
			}
		}
	}
	dmg_accumulator_add_box(dmg_tracker_damage(window->tracker), box);
	bitmap_set_box(window->damage[0], box, true);
}

static void change_at_random(struct window *window) {
	for (int32_t i = random_between(&window->random, -3, 6); i > 0; i--) {
		change(window, random_box(&window->random, window->width, window->height, 10));
	}
}

static void resize_at_random(struct window *window) {
	// The width always differs, since an equal size damages nothing.
	window->width = (window->width + random_between(&window->random, 0, SIDE - 2)) % SIDE + 1;
	window->height = random_between(&window->random, 1, SIDE);
	require_ok(dmg_tracker_resize(window->tracker, window->width, window->height));
	for (int i = 0; i < MAX_FRAMES; i++) {
		bitmap_resize(&window->damage[i], window->width, window->height);
	}
	change(window, EVERYWHERE);
}

static void blend(struct picture *picture, struct bitmap where, pixman_color_t tint) {
	const uint32_t channels[] = {tint.blue, tint.green, tint.red, tint.alpha};
	for (int32_t i = 0; i < where.width * where.height; i++) {
		uint32_t *pixel = &picture->pixels[i / where.width][i % where.width];
		for (int shift = 0; where.pixels[i] && shift < 32; shift += 8) {
			const uint32_t kept = (*pixel >> shift & 255) * (255 - (channels[3] >> 8));
			const uint32_t sum = (kept + 127) / 255 + (channels[shift / 8] >> 8);
			*pixel = (*pixel & ~(255U << shift)) | sum << shift;
		}
	}
}

/* The content with each tint blended once: the model's tints if exact, or else the library's. */
static struct picture expected_picture(struct window *window) {
	struct picture picture = window->content;
	for (uint32_t left = 1; window->is_exact && left <= window->frames; left++) {
		const uint16_t alpha = (uint16_t)(color.alpha * left / window->frames);
		blend(&picture, window->damage[window->frames - left],
			(pixman_color_t){alpha, alpha / 2, 0, alpha});
	}
	struct dmg_tint tint;
	for (size_t i = 0;
		 !window->is_exact && window->highlight && dmg_highlight_tint(window->highlight, i, &tint);
		 i++) {
		struct bitmap where = bitmap_from_boxes(window->width, window->height, tint.boxes);
		blend(&picture, where, tint.color);
		bitmap_destroy(where);
	}
	return picture;
}

static void require_equal(
	const struct window *window, const struct picture *a, const struct picture *b) {
	for (int32_t y = 0; y < window->height; y++) {
		require(memcmp(a->pixels[y], b->pixels[y], (size_t)window->width * 4) == 0,
			"row %d differs", y);
	}
}

/* A server updates only the reported damage, so tints must lie inside it. */
static void require_tints_in_damage(struct window *window, struct dmg_frame *frame) {
	struct bitmap damage =
		bitmap_from_boxes(window->width, window->height, dmg_frame_damage(frame));
	struct dmg_tint tint;
	for (size_t i = 0; dmg_highlight_tint(window->highlight, i, &tint); i++) {
		struct bitmap where = bitmap_from_boxes(window->width, window->height, tint.boxes);
		require(bitmap_contains(damage, where), "tint %zu leaves the frame damage", i);
		bitmap_destroy(where);
	}
	bitmap_destroy(damage);
}

static struct dmg_frame *paint(struct window *window) {
	struct picture *buffer = &window->buffers[window->next];
	window->next = (window->next + 1) % window->buffer_count;
	struct dmg_frame *frame;
	require_ok(dmg_tracker_begin_buffer(window->tracker, buffer, &frame));
	const struct dmg_boxes repaint = dmg_frame_repaint(frame);
	for (size_t i = 0; i < repaint.count; i++) {
		const pixman_box32_t box = repaint.items[i];
		for (int32_t y = box.y1; y < box.y2; y++) {
			memcpy(&buffer->pixels[y][box.x1], &window->content.pixels[y][box.x1],
				(size_t)(box.x2 - box.x1) * 4);
		}
	}
	if (window->highlight) {
		pixman_image_t *image = pixman_image_create_bits(
			PIXMAN_a8r8g8b8, window->width, window->height, buffer->pixels[0], SIDE * 4);
		require_ok(dmg_highlight_draw(window->highlight, image));
		pixman_image_unref(image);
		require_tints_in_damage(window, frame);
	}
	const struct picture expected = expected_picture(window);
	require_equal(window, buffer, &expected);
	return frame;
}

static void present(struct window *window) {
	require_ok(dmg_frame_commit(paint(window)));
	const struct bitmap oldest = window->damage[MAX_FRAMES - 1];
	memmove(window->damage + 1, window->damage, (MAX_FRAMES - 1) * sizeof(oldest));
	window->damage[0] = oldest;
	bitmap_set_box(oldest, EVERYWHERE, false);
}

static void prepare_and_present(struct window *window) {
	dmg_highlight_prepare(window->highlight);
	present(window);
}

/* Presents frames until the highlight has faded, then checks every buffer. */
static void assert_fades_to_idle(struct window *window) {
	uint32_t frames = 0;
	while (dmg_highlight_is_fading(window->highlight)) {
		ck_assert_uint_lt(frames++, window->frames);
		prepare_and_present(window);
	}
	for (int i = 0; i < window->buffer_count; i++) {
		dmg_highlight_prepare(window->highlight);
		ck_assert(dmg_accumulator_is_empty(dmg_tracker_damage(window->tracker)));
		const struct picture *buffer = &window->buffers[window->next];
		present(window);
		require_equal(window, buffer, &window->content);
	}
}

START_TEST(each_frames_damage_is_tinted_once_and_fades) {
	struct window window;
	window_init(&window, _i, 4096);
	window.is_exact = true;
	for (int frame = 0; frame < 150; frame++) {
		if (random_one_in(&window.random, 30)) {
			resize_at_random(&window);
		}
		change_at_random(&window);
		// Attempts that find no buffer, or fail.
		while (random_one_in(&window.random, 3)) {
			dmg_highlight_prepare(window.highlight);
			if (random_one_in(&window.random, 2)) {
				require_ok(dmg_frame_abort(paint(&window)));
			}
		}
		prepare_and_present(&window);
	}
	assert_fades_to_idle(&window);
	window_finish(&window);
}
END_TEST

START_TEST(tile_rounding_and_random_call_order_leave_no_stale_tint) {
	struct window window;
	window_init(&window, _i, _i % 3 == 0 ? 0 : 3);
	for (int step = 0; step < 500; step++) {
		change_at_random(&window);
		if (random_one_in(&window.random, 30)) {
			resize_at_random(&window);
		}
		heap_watch(random_one_in(&window.random, 10) ? 0 : HEAP_UNLIMITED);
		dmg_highlight_prepare(window.highlight);
		heap_stop();
		change_at_random(&window);
		if (random_one_in(&window.random, 5)) {
			require_ok(dmg_frame_abort(paint(&window)));
		} else if (!random_one_in(&window.random, 4)) {
			present(&window);
		}
	}
	prepare_and_present(&window);
	assert_fades_to_idle(&window);
	window_finish(&window);
}
END_TEST

START_TEST(damage_between_attempts_is_tinted) {
	struct window window;
	window_init(&window, 7, 0);
	window.is_exact = true;
	prepare_and_present(&window);
	assert_fades_to_idle(&window);
	change(&window, RECT(1, 1, 9, 9));
	prepare_and_present(&window);
	dmg_highlight_prepare(window.highlight);
	assert_ok(dmg_frame_abort(paint(&window)));
	change(&window, RECT(20, 5, 9, 9));
	prepare_and_present(&window);
	window_finish(&window);
}
END_TEST

START_TEST(a_tint_rounded_beyond_the_damage_is_repainted) {
	struct window window;
	window_init(&window, 4, 3);
	prepare_and_present(&window);
	assert_fades_to_idle(&window);
	change(&window, RECT(5, 5, 1, 1));
	prepare_and_present(&window);
	dmg_highlight_prepare(window.highlight);
	// Two boxes for the tracker, but five for the new tint, which excludes the old one.
	change(&window, RECT(1, 1, 9, 9));
	change(&window, RECT(21, 21, 9, 9));
	prepare_and_present(&window);
	assert_fades_to_idle(&window);
	window_finish(&window);
}
END_TEST

START_TEST(destroy_erases_tints_from_every_buffer) {
	struct window window;
	window_init(&window, _i, 0);
	for (int frame = 0; frame < 12; frame++) {
		change(&window, RECT(frame * 4, frame, 3, 3));
		prepare_and_present(&window);
	}
	if (_i % 3 == 0) {
		dmg_highlight_prepare(window.highlight);
	}
	dmg_highlight_destroy(window.highlight);
	window.highlight = NULL;
	for (int i = 0; i < window.buffer_count; i++) {
		present(&window);
	}
	window_finish(&window);
}
END_TEST

START_TEST(defaults_apply_and_bad_arguments_are_refused) {
	struct dmg_tracker *tracker;
	struct dmg_highlight *highlight = NULL;
	assert_ok(dmg_tracker_create(SIDE, SIDE, NULL, &tracker));
	const struct dmg_highlight_options too_long = {.size = sizeof(too_long), .frames = 65};
	ck_assert_int_eq(dmg_highlight_create(tracker, &too_long, &highlight), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_highlight_create(NULL, NULL, &highlight), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_highlight_create(tracker, NULL, NULL), DMG_ERROR_INVALID);
	heap_watch(0);
	const enum dmg_status status = dmg_highlight_create(tracker, NULL, &highlight);
	heap_stop();
	ck_assert_int_eq(status, DMG_ERROR_NO_MEMORY);

	assert_ok(dmg_highlight_create(tracker, NULL, &highlight));
	ck_assert_int_eq(dmg_highlight_draw(highlight, NULL), DMG_ERROR_INVALID);
	for (int age = 0; age <= 8; age++) {
		struct dmg_tint tint;
		ck_assert(!dmg_highlight_tint(highlight, 0, &tint));
		dmg_highlight_prepare(highlight);
		ck_assert(dmg_highlight_tint(highlight, 0, &tint) == (age < 8));
		ck_assert(age == 8 || (tint.color.red > tint.color.blue && tint.color.alpha < 0x8000));
		struct dmg_frame *frame;
		assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
		assert_ok(dmg_frame_commit(frame));
		ck_assert(dmg_highlight_is_fading(highlight) == (age < 8));
	}
	dmg_highlight_destroy(highlight);
	dmg_tracker_destroy(tracker);
}
END_TEST

START_TEST(default_tints_leave_constant_damage_readable) {
	struct dmg_tracker *tracker;
	struct dmg_highlight *highlight;
	assert_ok(dmg_tracker_create(2, 1, NULL, &tracker));
	assert_ok(dmg_highlight_create(tracker, NULL, &highlight));
	uint32_t pixels[2];
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, 2, 1, pixels, sizeof(pixels));
	for (int i = 0; i < 20; i++) {
		dmg_accumulator_add_all(dmg_tracker_damage(tracker));
		dmg_highlight_prepare(highlight);
		struct dmg_frame *frame;
		assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
		pixels[0] = 0xff000000;
		pixels[1] = 0xffffffff;
		assert_ok(dmg_highlight_draw(highlight, image));
		assert_ok(dmg_frame_commit(frame));
		// The tint can be seen, and black and white keep over half their contrast.
		ck_assert_uint_ge(pixels[0] >> 16 & 255, 24);
		ck_assert_uint_gt((pixels[1] & 255) - (pixels[0] & 255), 128);
	}
	pixman_image_unref(image);
	dmg_highlight_destroy(highlight);
	dmg_tracker_destroy(tracker);
}
END_TEST

/* The bytes that a tracker takes and keeps, over a burst of damage and 600 quiet frames. */
static struct heap_stats memory_of_a_burst(bool is_highlighted) {
	const struct dmg_history_options options = {.size = sizeof(options), .exact_boxes = 30000};
	struct dmg_tracker *tracker;
	struct dmg_highlight *highlight = NULL;
	assert_ok(dmg_tracker_create(2000, 2000, &options, &tracker));
	if (is_highlighted) {
		assert_ok(dmg_highlight_create(tracker, NULL, &highlight));
	}
	int failures = 0;
	heap_watch(HEAP_UNLIMITED);
	for (int i = 0; i < 620; i++) {
		for (int32_t n = 0; n < (i >= 10 && i < 20 ? 20000 : 1); n++) {
			const int32_t x = n % 150 * 13, y = n / 150 * 13 + n % 3;
			dmg_accumulator_add_box(
				dmg_tracker_damage(tracker), (pixman_box32_t){x, y, x + 5, y + 5});
		}
		if (is_highlighted) {
			dmg_highlight_prepare(highlight);
		}
		struct dmg_frame *frame;
		failures += dmg_tracker_begin_age(tracker, 1, &frame) != DMG_OK ||
			dmg_frame_repaint(frame).count == 0 || dmg_frame_commit(frame) != DMG_OK;
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(failures, 0);
	dmg_highlight_destroy(highlight);
	dmg_tracker_destroy(tracker);
	return use;
}

START_TEST(the_memory_of_a_burst_is_given_back) {
	const struct heap_stats plain = memory_of_a_burst(false), tinted = memory_of_a_burst(true);
	ck_assert_int_lt(tinted.growth - plain.growth, (tinted.peak - plain.peak) / 20);
}
END_TEST

void add_tests(TCase *tests) {
	const int combinations = MAX_BUFFERS * MAX_FRAMES;
	tcase_add_loop_test(tests, each_frames_damage_is_tinted_once_and_fades, 0, combinations);
	tcase_add_loop_test(
		tests, tile_rounding_and_random_call_order_leave_no_stale_tint, 0, combinations);
	tcase_add_test(tests, damage_between_attempts_is_tinted);
	tcase_add_test(tests, a_tint_rounded_beyond_the_damage_is_repainted);
	tcase_add_loop_test(tests, destroy_erases_tints_from_every_buffer, 0, combinations);
	tcase_add_test(tests, default_tints_leave_constant_damage_readable);
	tcase_add_test(tests, the_memory_of_a_burst_is_given_back);
	tcase_add_test(tests, defaults_apply_and_bad_arguments_are_refused);
}
