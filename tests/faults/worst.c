/* The worst shapes give the right picture in bounded memory. The benchmark times them. */
#include <string.h>

#include "shapes.h"
#include "support/bitmap.h"
#include "support/heap.h"

/* The pixel of the topmost surface of a tree that lies at a point of its root, or else `beneath`.
 */
static uint32_t pixel_of_tree(struct dmg_surface *root, int32_t x, int32_t y, uint32_t beneath) {
	for (struct dmg_surface *at = NULL; (at = dmg_surface_stack_next(root, at)) != NULL;) {
		const struct dmg_surface_state *state = dmg_surface_current(at);
		pixman_image_t *image = dmg_surface_data(at);
		if (at != root) {
			beneath = pixel_of_tree(at, x - state->x, y - state->y, beneath);
		} else if (image != NULL && x >= 0 && y >= 0 && x < state->width && y < state->height) {
			const bool is_dot = pixman_image_get_width(image) <= 2;
			beneath = 0xff000000 | pixman_image_get_data(image)[is_dot ? 0 : y * DESK_WIDTH + x];
		}
	}
	return beneath;
}

/* About a million surfaces are visited, whatever their number. */
static void check_samples(const struct desk *desk, const char *name) {
	struct random random = {3};
	for (int32_t i = 0; i < 1000000 / (desk->surface_count + 10); i++) {
		const int32_t x = random_between(&random, DESK_BLUR_WIDTH, DESK_WIDTH - 1);
		const int32_t y = random_between(&random, 0, DESK_HEIGHT - 1);
		require(pixman_image_get_data(desk->screen)[y * DESK_WIDTH + x] ==
				pixel_of_tree(desk->surfaces[0], x, y, 0),
			"%s: pixel %d,%d is wrong", name, x, y);
	}
}

START_TEST(a_worst_shape_is_shown_rightly_within_256_megabytes) {
	const struct shape *shape = &shapes[_i];
	heap_watch(HEAP_UNLIMITED);
	struct desk *desk = desk_create();
	shape->send(desk, shape->count);
	const int64_t peak = heap_stop().peak;
	ck_assert_msg(desk->fault == NULL, "%s: expected %s", shape->name, desk->fault);
	ck_assert_msg(peak <= 256000000, "%s: took %d MB", shape->name, (int)(peak / 1000000));
	ck_assert_uint_le(desk->cover_boxes, 32);
	check_samples(desk, shape->name);

	pixman_image_t *full =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, DESK_WIDTH, DESK_HEIGHT, NULL, 0);
	assert_ok(dmg_output_paint(desk->output, full, BOXES(RECT(0, 0, DESK_WIDTH, DESK_HEIGHT))));
	ck_assert_msg(memcmp(pixman_image_get_data(full), pixman_image_get_data(desk->screen),
					  sizeof(uint32_t) * DESK_WIDTH * DESK_HEIGHT) == 0,
		"%s: the frame differs from a full repaint", shape->name);
	pixman_image_unref(full);
	desk_destroy(desk);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_worst_shape_is_shown_rightly_within_256_megabytes, 0, shape_count);
}
