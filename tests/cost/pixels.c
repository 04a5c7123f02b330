/* Scaling, blurring and moving pixels cost what is painted, not a buffer or a bounding box. */
#include "meter.h"
#include "pixels/blur.h"
#include "pixels/resample.h"
#include "support/heap.h"
#include "support/suite.h"

struct cost {
	int64_t steps, bytes;
};

static int64_t steps_at_start;

static void start(void) {
	heap_watch(HEAP_UNLIMITED);
	steps_at_start = meter_steps();
}

static struct cost stop(enum dmg_status status) {
	const struct cost cost = {meter_steps() - steps_at_start, heap_stop().peak};
	assert_ok(status);
	return cost;
}

static pixman_image_t *image_create(
	struct dmg_plane *plane, pixman_format_code_t format, int32_t width, int32_t height) {
	pixman_image_t *image = pixman_image_create_bits(format, width, height, NULL, 0);
	assert_ok(dmg_plane_from_image(plane, image));
	return image;
}

enum {
	MAX_BOXES = 100000
};

static pixman_box32_t boxes[MAX_BOXES];

/* Boxes of one size, `gap` apart, all over a plane. */
static struct dmg_boxes grid(
	const struct dmg_plane *plane, int32_t width, int32_t height, int32_t gap) {
	size_t count = 0;
	for (int32_t y = 0; y + height <= plane->height; y += height + gap) {
		for (int32_t x = 0; x + width <= plane->width && count < MAX_BOXES; x += width + gap) {
			boxes[count++] = (pixman_box32_t){x, y, x + width, y + height};
		}
	}
	return (struct dmg_boxes){boxes, count};
}

static const pixman_format_code_t converted[] = {PIXMAN_x2r10g10b10, PIXMAN_r5g6b5, PIXMAN_r8g8b8,
	PIXMAN_a8, PIXMAN_a4, PIXMAN_a1, PIXMAN_yuy2, PIXMAN_rgba_float};

/* Shows a whole buffer at 320x180, whole or through boxes of 9x9. */
static struct cost cost_to_show(
	const struct dmg_plane *buffer, struct dmg_mapping mapping, bool is_scattered) {
	const bool swaps = mapping.transform % 2 == 1;
	mapping.crop = (struct dmg_fixed_rect){0, 0, (swaps ? buffer->height : buffer->width) * 256,
		(swaps ? buffer->width : buffer->height) * 256};
	struct dmg_resample_params params = {
		.source = *buffer, .mapping = &mapping, .box = {0, 0, 320, 180}, .opacity = 255};
	pixman_image_t *target = image_create(&params.target, PIXMAN_x8r8g8b8, 320, 180);
	const struct dmg_boxes clip =
		is_scattered ? grid(&params.target, 9, 9, 9) : (struct dmg_boxes){&params.box, 1};
	start();
	const struct cost cost = stop(dmg_resample(&params, clip));
	pixman_image_unref(target);
	return cost;
}

START_TEST(a_converted_buffer_that_is_scaled_down_costs_the_pixels_painted) {
	// The smaller has as many texels as the taps read, in groups of up to eight.
	const int32_t bits = (int32_t)PIXMAN_FORMAT_BPP((uint32_t)converted[_i]);
	const int32_t group = bits == 1 ? 8 : bits == 4 || converted[_i] == PIXMAN_yuy2 ? 2 : 1;
	struct dmg_plane small, large;
	pixman_image_t *images[] = {image_create(&small, converted[_i], 640 * group, 640),
		image_create(&large, converted[_i], 3840 * (group == 8 ? 4 : 1), 2160)};
	for (int variant = 0; variant < 8 * 3 * 2; variant++) {
		const struct dmg_mapping mapping = {.transform = (enum dmg_transform)(variant % 8),
			.filter = (enum dmg_filter)(variant / 8 % 3)};
		const struct cost cost = cost_to_show(&large, mapping, variant >= 24);
		ck_assert_int_lt(cost.steps, 3 * cost_to_show(&small, mapping, variant >= 24).steps);
		ck_assert_int_lt(cost.bytes, 512 << 10);
	}
	pixman_image_unref(images[0]);
	pixman_image_unref(images[1]);
}

START_TEST(averaging_costs_the_texels_covered_at_any_ratio) {
	static const pixman_box32_t boxes_shown[] = {
		{0, 0, 1, 1}, {0, 0, 2000, 1}, {0, 0, 1, 500}, {0, 0, 33, 9}, {0, 0, 1999, 499}};
	const struct dmg_mapping mapping = {
		.crop = {0, 0, 2000 * 256, 500 * 256}, .filter = DMG_FILTER_AVERAGE};
	struct dmg_resample_params params = {.mapping = &mapping, .opacity = 255};
	pixman_image_t *buffer = image_create(&params.source, PIXMAN_a8r8g8b8, 2000, 500);
	pixman_image_t *target = image_create(&params.target, PIXMAN_a8r8g8b8, 2000, 500);
	for (int i = 0; i < LENGTH(boxes_shown); i++) {
		params.box = boxes_shown[i];
		start();
		const struct cost cost = stop(dmg_resample(&params, (struct dmg_boxes){&params.box, 1}));
		ck_assert_int_lt(cost.steps, 2000 * 500 * 60);
		ck_assert_int_eq(cost.bytes, 0);
	}
	pixman_image_unref(target);
	pixman_image_unref(buffer);
}

static const struct dmg_parallel_for one_thread;

START_TEST(a_stretched_pixel_costs_a_fill) {
	struct dmg_plane plane;
	pixman_image_t *pixel = image_create(&plane, PIXMAN_a8r8g8b8, 1, 1);
	pixman_image_t *target = image_create(&plane, PIXMAN_x8r8g8b8, 640, 480);
	const struct dmg_boxes all = {&(pixman_box32_t){0, 0, 640, 480}, 1};
	const struct dmg_mapping mapping = {
		sizeof(mapping), 1, 1, .scale_x = {640, 1}, .scale_y = {480, 1}, .filter = DMG_FILTER_FAST};
	start();
	const struct cost fill = stop(dmg_image_fill(target, all, (pixman_color_t){0}));
	start();
	const struct cost cost = stop(dmg_image_blit_mapped(target, all, pixel, &mapping));
	ck_assert_int_lt(cost.steps, fill.steps + 1000);
	pixman_image_unref(target);
	pixman_image_unref(pixel);
}

static struct cost cost_to_blur(
	const struct dmg_plane *plane, struct dmg_boxes clip, int32_t radius) {
	struct dmg_blur_context context = {0};
	start();
	const struct cost cost = stop(dmg_blur_boxes(&context, plane, clip, radius, &one_thread));
	dmg_blur_context_finish(&context);
	return cost;
}

static const struct {
	int32_t width, height, gap, radius;
} blurs[] = {{5, 5, 10, 2}, {5, 5, 10, 40}, {5, 5, 10, 30000}, {1, 1, 3, 1}, {1, 1, 7, 1},
	{1, 540, 3, 1}, {960, 1, 3, 1}};

START_TEST(blurring_many_boxes_costs_about_their_bounding_box) {
	const pixman_format_code_t formats[] = {PIXMAN_x8r8g8b8, PIXMAN_r5g6b5};
	for (int i = 0; i < LENGTH(formats); i++) {
		struct dmg_plane plane;
		pixman_image_t *image = image_create(&plane, formats[i], 960, 540);
		const pixman_box32_t all = {0, 0, plane.width, plane.height};
		const struct dmg_boxes clip =
			grid(&plane, blurs[_i].width, blurs[_i].height, blurs[_i].gap);
		const struct cost whole =
			cost_to_blur(&plane, (struct dmg_boxes){&all, 1}, blurs[_i].radius);
		ck_assert_int_lt(
			whole.steps, cost_to_blur(&plane, (struct dmg_boxes){&all, 1}, 1).steps * 5 / 2);
		const struct cost cost = cost_to_blur(&plane, clip, blurs[_i].radius);
		// Any way of blurring the boxes must write each of them.
		start();
		const struct cost fill = stop(dmg_image_fill(image, clip, (pixman_color_t){0}));
		ck_assert_int_lt(cost.steps - fill.steps, whole.steps * 3 / 2);
		ck_assert_int_lt(cost.bytes, (int64_t)dmg_box_area(all) * 4 * (i + 1) + (64 << 10));
		pixman_image_unref(image);
	}
}

START_TEST(a_blur_takes_memory_for_a_strip_or_for_its_boxes) {
	struct dmg_plane plane;
	pixman_image_t *image =
		image_create(&plane, _i == 0 ? PIXMAN_x8r8g8b8 : PIXMAN_r5g6b5, 1000, 4000);
	const pixman_box32_t all = {0, 0, 1000, 4000};
	const pixman_box32_t corners[] = {{0, 0, 9, 9}, {990, 3990, 1000, 4000}};
	ck_assert_int_lt(cost_to_blur(&plane, (struct dmg_boxes){&all, 1}, 8).bytes, 2 << 20);
	ck_assert_int_lt(cost_to_blur(&plane, (struct dmg_boxes){corners, 2}, 8).bytes, 256 << 10);
	pixman_image_unref(image);
}

START_TEST(a_blur_gives_back_a_burst_while_small_ones_go_on) {
	struct dmg_plane plane;
	pixman_image_t *image = image_create(&plane, PIXMAN_r5g6b5, 1920, 1080);
	const pixman_box32_t all = {0, 0, 1920, 1080}, small = {10, 10, 30, 30};
	struct dmg_blur_context context = {0};
	heap_watch(HEAP_UNLIMITED);
	int failures =
		dmg_blur_boxes(&context, &plane, (struct dmg_boxes){&all, 1}, 500, &one_thread) != DMG_OK;
	for (int trims = 0; trims < 2; trims++) {
		failures += dmg_blur_boxes(
						&context, &plane, (struct dmg_boxes){&small, 1}, 5, &one_thread) != DMG_OK;
		dmg_blur_context_trim(&context);
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(failures, 0);
	ck_assert_int_lt(use.growth, use.peak / 20);
	dmg_blur_context_finish(&context);
	pixman_image_unref(image);
}

START_TEST(moving_boxes_within_an_image_costs_the_boxes) {
	struct dmg_plane plane;
	pixman_image_t *image = image_create(&plane, PIXMAN_x8r8g8b8, 4000, 4000);
	const pixman_box32_t unordered[] = {{3990, 3990, 4000, 4000}, {0, 0, 9, 9}};
	start();
	struct cost cost =
		stop(dmg_image_blit(image, (struct dmg_boxes){unordered, 2}, image, NULL, 1, 1));
	ck_assert_int_lt(cost.bytes, 4096);

	// One band, of which a single box is in the part.
	const pixman_box32_t part = {2000, 0, 2001, 4000};
	start();
	const struct cost alone =
		stop(dmg_image_blit(image, (struct dmg_boxes){&part, 1}, image, &part, part.x1, 1));
	const struct dmg_boxes band = grid(&plane, 1, 4000, 1);
	start();
	cost = stop(dmg_image_blit(image, band, image, &part, part.x1, 1));
	ck_assert_int_lt(cost.steps, alone.steps + 20 * (int64_t)band.count);
	pixman_image_unref(image);
}

void add_tests(TCase *tests) {
	tcase_add_test(tests, averaging_costs_the_texels_covered_at_any_ratio);
	tcase_add_test(tests, a_stretched_pixel_costs_a_fill);
	tcase_add_loop_test(tests, a_converted_buffer_that_is_scaled_down_costs_the_pixels_painted, 0,
		LENGTH(converted));
	tcase_add_loop_test(
		tests, blurring_many_boxes_costs_about_their_bounding_box, 0, LENGTH(blurs));
	tcase_add_loop_test(tests, a_blur_takes_memory_for_a_strip_or_for_its_boxes, 0, 2);
	tcase_add_test(tests, a_blur_gives_back_a_burst_while_small_ones_go_on);
	tcase_add_test(tests, moving_boxes_within_an_image_costs_the_boxes);
}
