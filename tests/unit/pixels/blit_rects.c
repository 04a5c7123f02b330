/* The batches of small rectangles that the sprite layer draws with. */
#include "canvas.h"
#include "pixels/blit_rect.h"

enum {
	WIDTH = 90,
	HEIGHT = 40,
	MAX_RECTS = 40,
};

static size_t random_rects(struct random *random, struct dmg_blit_rect rects[static MAX_RECTS]) {
	const size_t count = random_next(random) % (MAX_RECTS + 1);
	for (size_t i = 0; i < count; i++) {
		const int32_t width = random_between(random, 1, random_one_in(random, 2) ? 10 : WIDTH);
		const int32_t height = random_between(random, 1, random_one_in(random, 2) ? 6 : HEIGHT);
		// Corners lie against the guard pages.
		const int32_t x = random_between(random, 0, WIDTH - width);
		const int32_t y = random_between(random, 0, HEIGHT - height);
		const int32_t corners[][2] = {{0, 0}, {WIDTH - width, HEIGHT - height}, {x, y}, {x, y}};
		const int32_t *to = PICK(random, corners);
		const int32_t *from = PICK(random, corners);
		rects[i] = (struct dmg_blit_rect){(uint16_t)to[0], (uint16_t)to[1], (uint16_t)width,
			(uint16_t)height, (uint16_t)from[0], (uint16_t)from[1], random_next(random) % 3};
	}
	return count;
}

static void draw_expected(const struct canvas *target, struct dmg_blit_rect rect,
	const struct dmg_blit_source *source, const struct canvas *picture) {
	if (source->kind == DMG_BLIT_FILL) {
		for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
			uint32_t *row = (void *)canvas_row(target, y);
			for (int32_t x = rect.x; x < rect.x + rect.width; x++) {
				row[x] = source->params.color;
			}
		}
		return;
	}
	pixman_image_composite32(source->kind == DMG_BLIT_COPY ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
		picture->image, NULL, target->image, rect.source_x, rect.source_y, 0, 0, rect.x, rect.y,
		rect.width, rect.height);
}

static void check_rects(bool erase) {
	struct random random = {1};
	for (int round = 0; round < 500; round++) {
		// Long strides have loops of their own.
		const int32_t strides[] = {WIDTH * 4, -WIDTH * 4, 4096, -4096};
		struct canvas target = canvas_create_with_stride(
			&random, PIXMAN_a8r8g8b8, WIDTH, HEIGHT, PICK(&random, strides));
		struct canvas picture = canvas_create(&random, PIXMAN_a8r8g8b8, WIDTH, HEIGHT);
		struct canvas expected = canvas_clone(&target);
		const struct dmg_blit_source sources[] = {
			{NULL, 0, DMG_BLIT_FILL, {.color = random_next(&random)}},
			{canvas_row(&picture, 0), picture.stride, DMG_BLIT_COPY, {0}},
			{canvas_row(&picture, 0), picture.stride, DMG_BLIT_BLEND, {0}},
		};
		// At the end of the array, so that a sanitizer sees a lookahead that goes too far.
		struct dmg_blit_rect generated[MAX_RECTS];
		struct dmg_blit_rect storage[MAX_RECTS];
		const size_t count = random_rects(&random, generated);
		struct dmg_blit_rect *rects = storage + MAX_RECTS - count;
		for (size_t i = 0; i < count; i++) {
			rects[i] = generated[i];
			if (erase) {
				generated[i].source_x = generated[i].x;
				generated[i].source_y = generated[i].y;
				generated[i].source = (uint32_t)round % 2;
			}
			draw_expected(&expected, generated[i], &sources[generated[i].source], &picture);
		}
		if (erase) {
			dmg_blit_rects_erase(
				canvas_row(&target, 0), target.stride, rects, count, &sources[round % 2]);
		} else {
			dmg_blit_rects_draw(canvas_row(&target, 0), target.stride, rects, count, sources);
		}
		assert_same_canvas(&target, &expected, (struct dmg_boxes){NULL, 0});
		canvas_destroy(&expected);
		canvas_destroy(&picture);
		canvas_destroy(&target);
	}
}

START_TEST(rects_are_drawn_in_order_as_pixman_would) {
	use_kernels(_i);
	check_rects(false);
}

START_TEST(erasing_restores_the_background_from_the_same_place) {
	use_kernels(_i);
	check_rects(true);
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, rects_are_drawn_in_order_as_pixman_would);
	add_kernel_test(tests, erasing_restores_the_background_from_the_same_place);
}
