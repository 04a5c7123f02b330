/* The backdrop blur against plain sums. */
#include "scene_fixture.h"

/* How many coordinates within the radius of `centre` are clamped onto each index. */
static void count_samples(int64_t *times, int32_t count, int32_t centre, int32_t radius) {
	int64_t below = 0;
	for (int32_t i = 0; i < count; i++) {
		const int32_t side = 2 * radius + 1;
		const int64_t up_to =
			i == count - 1 ? side : clamp_index(i - centre + radius + 1, side + 1);
		times[i] = up_to - below;
		below = up_to;
	}
}

enum {
	MAX_SIDE = 500
};

static uint32_t mean_around(const struct canvas *backdrop, int32_t x, int32_t y, int32_t radius) {
	static int64_t across[MAX_SIDE], down[MAX_SIDE];
	int64_t sums[4] = {0};
	count_samples(across, backdrop->width, x, radius);
	count_samples(down, backdrop->height, y, radius);
	for (int32_t v = 0; v < backdrop->height; v++) {
		for (int32_t u = 0; down[v] > 0 && u < backdrop->width; u++) {
			const uint32_t pixel = *word_at(backdrop, u, v);
			for (int i = 0; i < 4; i++) {
				sums[i] += across[u] * down[v] * (pixel >> 8 * i & 255);
			}
		}
	}
	const int64_t area = (2 * (int64_t)radius + 1) * (2 * (int64_t)radius + 1);
	uint32_t mean = 0;
	for (int i = 0; i < 4; i++) {
		mean |= (uint32_t)((sums[i] + area / 2) / area) << 8 * i;
	}
	return mean;
}

/* Blurs noise in a box of layout space, at a whole scale. */
static void check_blur(struct random *random, pixman_format_code_t format, int32_t scale,
	int32_t radius, int32_t widest, int32_t tallest) {
	const int32_t width = random_between(random, 1, widest);
	const int32_t height = random_between(random, 1, tallest);
	struct canvas picture = canvas_create(random, format, width * scale, height * scale);
	struct canvas target = canvas_create(random, format, width * scale, height * scale);
	struct canvas expected = canvas_clone(&target), backdrop = as_argb(random, &picture);
	struct canvas blurred = canvas_clone(&backdrop);
	const struct scene_fixture fixture = scene_fixture_create(&target, &picture, true);
	assert_ok(dmg_output_set_scale(fixture.output, 120 * scale));
	assert_ok(dmg_surface_set_buffer_scale(fixture.surface, scale));
	assert_ok(dmg_surface_commit(fixture.surface));
	const pixman_box32_t box = {random_between(random, 0, width / 3),
		random_between(random, 0, height / 3), width - random_between(random, 0, width / 3),
		height - random_between(random, 0, height / 3)};
	assert_ok(dmg_node_set_outset(
		scene_fixture_add_blur(&fixture, box, radius), random_one_in(random, 2)));
	pixman_box32_t boxes[MAX_CLIP_BOXES];
	struct dmg_boxes clip = random_clip(random, boxes, target.width, target.height, false);
	clip.count = clip.count > 3 && random_one_in(random, 2) ? 3 : clip.count;
	assert_ok(dmg_output_paint(fixture.output, target.image, clip));

	for (int32_t y = box.y1 * scale; y < box.y2 * scale; y++) {
		for (int32_t x = box.x1 * scale; x < box.x2 * scale; x++) {
			*word_at(&blurred, x, y) = mean_around(&backdrop, x, y, radius * scale);
		}
	}
	composite(PIXMAN_OP_SRC, expected.image, clip, blurred.image, canvas_box(&target), 0, 0, 255);
	assert_same_canvas(&target, &expected, clip);

	scene_fixture_destroy(&fixture);
	struct canvas *canvases[] = {&picture, &target, &expected, &backdrop, &blurred};
	for (size_t i = 0; i < LENGTH(canvases); i++) {
		canvas_destroy(canvases[i]);
	}
}

START_TEST(a_blur_is_the_rounded_mean_and_restores_pixels_outside_the_clip) {
	const pixman_format_code_t formats[] = {
		PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_b8g8r8a8, PIXMAN_r5g6b5, PIXMAN_r8g8b8, PIXMAN_a4};
	struct random random = {1};
	for (int i = 0; i < 500; i++) {
		const int32_t radius = random_between(&random, 1, i % 8 == 0 ? 70 : 4);
		check_blur(&random, PICK(&random, formats), 1, radius, 48, 48);
	}
}

START_TEST(a_blur_of_many_strips_has_no_seams) {
	struct random random = {3};
	for (int i = 0; i < 60; i++) {
		const int32_t radius = random_between(&random, 1, i % 4 == 0 ? 20 : 4);
		check_blur(&random, i % 3 == 0 ? PIXMAN_r5g6b5 : PIXMAN_a8r8g8b8, 1, radius, 12, MAX_SIDE);
	}
}

START_TEST(the_largest_radius_does_not_overflow) {
	struct random random = {2};
	for (int i = 0; i < 20; i++) {
		check_blur(&random, PIXMAN_a8r8g8b8, 16, DMG_MAX_SIDE, 3, 3);
	}
}

void add_tests(TCase *tests) {
	tcase_add_test(tests, a_blur_is_the_rounded_mean_and_restores_pixels_outside_the_clip);
	tcase_add_test(tests, a_blur_of_many_strips_has_no_seams);
	tcase_add_test(tests, the_largest_radius_does_not_overflow);
}
