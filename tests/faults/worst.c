/* The worst shapes give the right picture in bounded memory. The benchmark times them. */
#include <string.h>

#include "shapes.h"
#include "support/bitmap.h"
#include "support/heap.h"

/* The pixel of a subsurface tree at a point relative to its root, or else `beneath`. */
static uint32_t pixel_of_tree(struct dmg_surface *root, int32_t x, int32_t y, uint32_t beneath) {
	for (struct dmg_surface *at = NULL; (at = dmg_surface_stack_next(root, at)) != NULL;) {
		const struct dmg_surface_state *state = dmg_surface_current(at);
		pixman_image_t *image = dmg_surface_data(at);
		if (at != root) {
			beneath = pixel_of_tree(at, x - state->x, y - state->y, beneath);
		} else if (image != NULL && x >= 0 && y >= 0 && x < state->width && y < state->height) {
			const bool is_solid = pixman_image_get_width(image) <= 2;
			beneath =
				0xff000000 | pixman_image_get_data(image)[is_solid ? 0 : y * OUTPUT_WIDTH + x];
		}
	}
	return beneath;
}

/* Takes fewer samples with more surfaces, so as to visit about a million in all. */
static void check_samples(const struct compositor_fixture *fixture, const char *name) {
	struct random random = {3};
	for (int32_t i = 0; i < 1000000 / (fixture->surface_count + 10); i++) {
		const int32_t x = random_between(&random, BLUR_WIDTH, OUTPUT_WIDTH - 1);
		const int32_t y = random_between(&random, 0, OUTPUT_HEIGHT - 1);
		require(pixman_image_get_data(fixture->screen)[y * OUTPUT_WIDTH + x] ==
				pixel_of_tree(fixture->surfaces[0], x, y, 0),
			"%s: pixel %d,%d is wrong", name, x, y);
	}
}

START_TEST(a_worst_shape_is_painted_correctly_within_256_megabytes) {
	const struct shape *shape = &shapes[_i];
	heap_watch(HEAP_UNLIMITED);
	struct compositor_fixture *fixture = compositor_fixture_create();
	shape->send(fixture, shape->count);
	const int64_t peak = heap_stop().peak;
	ck_assert_msg(
		fixture->failed_check == NULL, "%s: expected %s", shape->name, fixture->failed_check);
	ck_assert_msg(peak <= 256000000, "%s: took %d MB", shape->name, (int)(peak / 1000000));
	ck_assert_uint_le(fixture->cover_boxes, 32);
	check_samples(fixture, shape->name);

	pixman_image_t *full =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, OUTPUT_WIDTH, OUTPUT_HEIGHT, NULL, 0);
	assert_ok(
		dmg_output_paint(fixture->output, full, BOXES(RECT(0, 0, OUTPUT_WIDTH, OUTPUT_HEIGHT))));
	ck_assert_msg(memcmp(pixman_image_get_data(full), pixman_image_get_data(fixture->screen),
					  sizeof(uint32_t) * OUTPUT_WIDTH * OUTPUT_HEIGHT) == 0,
		"%s: the frame differs from a full repaint", shape->name);
	pixman_image_unref(full);
	compositor_fixture_destroy(fixture);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_worst_shape_is_painted_correctly_within_256_megabytes, 0, shape_count);
}
