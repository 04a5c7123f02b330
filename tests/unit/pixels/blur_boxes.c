/* The blur itself, with each set of kernels and on lent threads, against sums from a table. */
#include "base/parallel.h"
#include "pixels/blur.h"
#include "scene_fixture.h"
#include "support/heap.h"
#include "thread_pool.h"

static const struct dmg_parallel_for one_thread;

/* Replaces each of `count` values, `step` apart, with the sum of those within the radius. */
static void sum_line(int64_t *values, int32_t count, ptrdiff_t step, int32_t radius) {
	static int64_t before[DMG_MAX_SIDE + 1];
	for (int32_t i = 0; i < count; i++) {
		before[i + 1] = before[i] + values[i * step];
	}
	const int64_t first = values[0], last = values[(count - 1) * step];
	for (int32_t i = 0; i < count; i++) {
		const int32_t low = clamp_index(i - radius, count), high = clamp_index(i + radius, count);
		values[i * step] = before[high + 1] - before[low] + first * (low - (i - radius)) +
			last * (i + radius - high);
	}
}

static struct canvas blurred_copy(const struct canvas *canvas, int32_t radius) {
	struct random random = {0};
	struct canvas copy = as_argb(&random, canvas);
	const int32_t bytes = copy.width * 4;
	const int64_t area = (2 * (int64_t)radius + 1) * (2 * (int64_t)radius + 1);
	int64_t *sums = calloc((size_t)bytes * (size_t)copy.height, sizeof(*sums));
	ck_assert_ptr_nonnull(sums);
	for (int32_t y = 0; y < copy.height; y++) {
		const uint8_t *row = canvas_row(&copy, y);
		int64_t *line = &sums[(ptrdiff_t)y * bytes];
		for (int32_t i = 0; i < bytes; i++) {
			line[i] = row[i];
		}
		for (int channel = 0; channel < 4; channel++) {
			sum_line(line + channel, copy.width, 4, radius);
		}
	}
	for (int32_t i = 0; i < bytes; i++) {
		sum_line(sums + i, copy.height, bytes, radius);
	}
	for (int32_t y = 0; y < copy.height; y++) {
		uint8_t *row = canvas_row(&copy, y);
		for (int32_t i = 0; i < bytes; i++) {
			row[i] = (uint8_t)((sums[(ptrdiff_t)y * bytes + i] + area / 2) / area);
		}
	}
	free(sums);
	return copy;
}

static struct canvas expected_after(
	const struct canvas *canvas, struct dmg_boxes boxes, int32_t radius) {
	struct canvas expected = canvas_clone(canvas), blurred = blurred_copy(canvas, radius);
	composite(PIXMAN_OP_SRC, expected.image, boxes, blurred.image, canvas_box(canvas), 0, 0, 255);
	canvas_destroy(&blurred);
	return expected;
}

static enum dmg_status blur(struct dmg_blur_context *context, const struct canvas *canvas,
	struct dmg_boxes boxes, int32_t radius, const struct dmg_parallel_for *parallel) {
	struct dmg_plane plane;
	const enum dmg_status status = dmg_plane_from_image(&plane, canvas->image);
	return status == DMG_OK ? dmg_blur_boxes(context, &plane, boxes, radius, parallel) : status;
}

static void check_blurred(const struct canvas *canvas, const struct canvas *expected,
	struct dmg_boxes boxes, int32_t radius, const struct dmg_parallel_for *parallel) {
	struct dmg_blur_context context = {0};
	struct canvas actual = canvas_clone(canvas);
	assert_ok(blur(&context, &actual, boxes, radius, parallel));
	assert_same_canvas(&actual, expected, boxes);
	canvas_destroy(&actual);
	dmg_blur_context_finish(&context);
}

static void check(const struct canvas *canvas, struct dmg_boxes boxes, int32_t radius) {
	struct canvas expected = expected_after(canvas, boxes, radius);
	check_blurred(canvas, &expected, boxes, radius, &one_thread);
	canvas_destroy(&expected);
}

static void check_whole(const struct canvas *canvas, int32_t radius) {
	const pixman_box32_t all = canvas_box(canvas);
	check(canvas, (struct dmg_boxes){&all, 1}, radius);
}

static pixman_box32_t random_box(struct random *random, pixman_box32_t within) {
	const int32_t x = random_between(random, within.x1, within.x2 - 1);
	const int32_t y = random_between(random, within.y1, within.y2 - 1);
	return (pixman_box32_t){
		x, y, random_between(random, x + 1, within.x2), random_between(random, y + 1, within.y2)};
}

START_TEST(boxes_of_any_size_and_place_get_the_rounded_mean) {
	use_kernels(_i);
	const pixman_format_code_t formats[] = {
		PIXMAN_a8r8g8b8, PIXMAN_b8g8r8a8, PIXMAN_x8b8g8r8, PIXMAN_r5g6b5, PIXMAN_a2b10g10r10};
	const int32_t largest_radii[] = {3, 3, 20, 150};
	struct random random = {1};
	for (int i = 0; i < test_rounds(600); i++) {
		const int32_t width = random_between(&random, 2, i % 5 == 0 ? 330 : 40);
		const int32_t height = random_between(&random, 1, i % 5 == 1 ? 330 : 24);
		struct canvas canvas = canvas_create(&random, PICK(&random, formats), width, height);
		const pixman_box32_t boxes[] = {
			random_box(&random, (pixman_box32_t){0, 0, width / 2, height}),
			random_box(&random, (pixman_box32_t){width / 2, 0, width, height})};
		check(&canvas, (struct dmg_boxes){boxes, (size_t)random_between(&random, 1, 2)},
			random_between(&random, 1, largest_radii[i % LENGTH(largest_radii)]));
		canvas_destroy(&canvas);
	}
}

/* Both sides of each limit of an arithmetic form, and of the limits that other forms would have. */
static const int32_t boundary_radii[] = {
	1, 7, 8, 63, 64, 73, 74, 127, 128, 129, 1450, 1451, 32766, (1 << 20) - 1};

START_TEST(the_largest_sums_and_changes_do_not_overflow) {
	use_kernels(_i);
	struct random random = {2};
	for (int i = 0; i < LENGTH(boundary_radii); i++) {
		struct canvas canvas = canvas_create(&random, PIXMAN_a8r8g8b8, 300, 3);
		// White, and then with black on the right and on the left.
		const int32_t white[][2] = {{0, 300}, {0, 150}, {150, 300}};
		for (int k = 0; k < LENGTH(white); k++) {
			for (int32_t at = 0; at < canvas.width * canvas.height; at++) {
				const int32_t x = at % canvas.width;
				*word_at(&canvas, x, at / canvas.width) =
					x >= white[k][0] && x < white[k][1] ? UINT32_MAX : 0;
			}
			check_whole(&canvas, boundary_radii[i]);
		}
		canvas_destroy(&canvas);
	}
}

/*
 * The square around the middle pixel is the whole image. Its sum is made the last that rounds down
 * in two channels, and the first that rounds up in the others.
 */
START_TEST(sums_beside_a_half_round_to_the_nearer_value) {
	use_kernels(_i);
	struct random random = {3};
	struct dmg_blur_context context = {0};
	for (int32_t radius = 1; radius <= 130; radius++) {
		const int32_t side = 2 * radius + 1, area = side * side;
		struct canvas canvas = canvas_create(&random, PIXMAN_a8r8g8b8, side, side);
		const pixman_box32_t middle = {radius, radius, radius + 1, radius + 1};
		for (int round = 0; round < 4; round++) {
			// Errors grow with the quotient.
			const uint32_t low = (254U - (uint32_t)round) * 0x0101U |
				(uint32_t)random_between(&random, 0, 254) * 0x01010000U;
			for (int32_t y = 0, at = 0; y < side; y++) {
				uint32_t *row = word_at(&canvas, 0, y);
				for (int32_t x = 0; x < side; x++, at++) {
					row[x] = low + (at < area / 2 ? 0x01010101 : at == area / 2 ? 0x00010001 : 0);
				}
			}
			assert_ok(blur(&context, &canvas, (struct dmg_boxes){&middle, 1}, radius, &one_thread));
			ck_assert_uint_eq(*word_at(&canvas, radius, radius), low + 0x00010001);
		}
		canvas_destroy(&canvas);
	}
	dmg_blur_context_finish(&context);
}

/* Counts its calls in `data`. */
static void run_in_reverse(void *data, int32_t count, dmg_task_function task, void *context) {
	++*(int *)data;
	while (count-- > 0) {
		task(context, count);
	}
}

/* The first task takes every band from the top down, so only this gives the other order for sure.
 */
static bool is_bottom_up;

struct bands {
	dmg_band_function paint;
	void *context;
	int32_t count;
};

static enum dmg_status paint_in_order(void *context, int32_t worker, int32_t band) {
	const struct bands *bands = context;
	return bands->paint(bands->context, worker, is_bottom_up ? bands->count - 1 - band : band);
}

__typeof__(dmg_parallel_bands) __real_dmg_parallel_bands, __wrap_dmg_parallel_bands;

enum dmg_status __wrap_dmg_parallel_bands(const struct dmg_parallel_for *parallel,
	int32_t max_workers, int32_t band_count, dmg_band_function paint, void *context) {
	struct bands bands = {paint, context, band_count};
	return __real_dmg_parallel_bands(parallel, max_workers, band_count, paint_in_order, &bands);
}

enum {
	WIDTH = 1100,
	HEIGHT = 900
};

static const struct {
	pixman_format_code_t format;
	int32_t radius;
	size_t count;
	pixman_box32_t boxes[4];
} large[] = {
	{PIXMAN_a8r8g8b8, 1, 1, {{0, 0, WIDTH, HEIGHT}}},
	{PIXMAN_x8r8g8b8, 8, 1, {{3, 5, 1090, 898}}},
	{PIXMAN_a8r8g8b8, 17, 3, {{9, 0, 1000, 7}, {0, 7, WIDTH, 440}, {30, 452, 1071, HEIGHT}}},
	{PIXMAN_a8r8g8b8, 140, 1, {{0, 0, WIDTH, HEIGHT}}},
	{PIXMAN_r5g6b5, 9, 1, {{1, 20, WIDTH, 880}}},
	// A frame, whose boxes are blurred one by one.
	{PIXMAN_a8r8g8b8, 5, 4,
		{{0, 0, WIDTH, 200}, {0, 200, 9, 700}, {800, 200, WIDTH, 700}, {0, 700, WIDTH, HEIGHT}}},
	{PIXMAN_a4, 3, 3, {{0, 0, 301, HEIGHT}, {301, 0, WIDTH, 250}, {700, 500, WIDTH, HEIGHT}}},
};

START_TEST(bands_have_no_seams_in_any_order) {
	struct random random = {4};
	const struct dmg_boxes boxes = {large[_i].boxes, large[_i].count};
	struct canvas canvas = canvas_create(&random, large[_i].format, WIDTH, HEIGHT);
	struct canvas expected = expected_after(&canvas, boxes, large[_i].radius);
	check_blurred(&canvas, &expected, boxes, large[_i].radius, &one_thread);
	const int32_t threads[] = {2, 3, DMG_MAX_THREADS};
	for (int i = 0; i < 2 * LENGTH(threads); i++) {
		int calls = 0;
		const struct dmg_parallel_for reversed = {run_in_reverse, &calls, threads[i / 2]};
		is_bottom_up = i % 2 == 0;
		check_blurred(&canvas, &expected, boxes, large[_i].radius, &reversed);
		ck_assert_int_gt(calls, 0);
	}
	struct thread_pool *pool = thread_pool_create(4);
	ck_assert_ptr_nonnull(pool);
	check_blurred(&canvas, &expected, boxes, large[_i].radius, thread_pool_parallel_for(pool));
	thread_pool_destroy(pool);
	canvas_destroy(&expected);
	canvas_destroy(&canvas);
}

START_TEST(a_small_blur_wakes_no_thread) {
	struct random random = {5};
	struct canvas canvas = canvas_create(&random, PIXMAN_a8r8g8b8, WIDTH, HEIGHT);
	const pixman_box32_t boxes[] = {{0, 0, 400, 300}, {1000, 800, WIDTH, HEIGHT}};
	struct dmg_blur_context context = {0};
	int calls = 0;
	const struct dmg_parallel_for reversed = {run_in_reverse, &calls, DMG_MAX_THREADS};
	assert_ok(blur(&context, &canvas, (struct dmg_boxes){boxes, 1}, 8, &reversed));
	assert_ok(blur(&context, &canvas, (struct dmg_boxes){boxes, 2}, 8, &reversed));
	ck_assert_int_eq(calls, 0);
	dmg_blur_context_finish(&context);
	canvas_destroy(&canvas);
}

START_TEST(without_memory_for_bands_one_thread_blurs_and_steady_bands_need_none) {
	struct random random = {6};
	const pixman_box32_t all = {0, 0, WIDTH, HEIGHT};
	const struct dmg_boxes boxes = {&all, 1};
	struct canvas canvas = canvas_create(&random, PIXMAN_a8r8g8b8, WIDTH, HEIGHT);
	struct canvas expected = expected_after(&canvas, boxes, 6), other = canvas_clone(&canvas);
	struct dmg_blur_context context = {0};
	int calls = 0;
	const struct dmg_parallel_for reversed = {run_in_reverse, &calls, 4};
	assert_ok(blur(&context, &other, boxes, 6, &one_thread));
	heap_watch(0);
	enum dmg_status status = blur(&context, &canvas, boxes, 6, &reversed);
	ck_assert_int_gt(heap_stop().refused, 0);
	assert_ok(status);
	ck_assert_int_eq(calls, 0);
	assert_same_canvas(&canvas, &expected, boxes);

	assert_ok(blur(&context, &other, boxes, 6, &reversed));
	heap_watch(HEAP_UNLIMITED);
	status = blur(&context, &other, boxes, 6, &reversed);
	ck_assert_int_eq(heap_stop().requests, 0);
	assert_ok(status);
	ck_assert_int_ge(calls, 2);
	dmg_blur_context_finish(&context);
	canvas_destroy(&other);
	canvas_destroy(&expected);
	canvas_destroy(&canvas);
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, boxes_of_any_size_and_place_get_the_rounded_mean);
	add_kernel_test(tests, the_largest_sums_and_changes_do_not_overflow);
	add_kernel_test(tests, sums_beside_a_half_round_to_the_nearer_value);
	tcase_add_loop_test(tests, bands_have_no_seams_in_any_order, 0, LENGTH(large));
	tcase_add_test(tests, a_small_blur_wakes_no_thread);
	tcase_add_test(tests, without_memory_for_bands_one_thread_blurs_and_steady_bands_need_none);
}
