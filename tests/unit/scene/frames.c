/* dmg_output_paint_frame(), and frames that are over budget or short of memory. */
#include <string.h>

#include "fixture.h"
#include "support/heap.h"
#include "support/random.h"

enum {
	POISON = 0x12345678,
	PIXELS = 400 * 300
};

static struct dmg_frame *begin_frame(void) {
	struct dmg_frame *frame = NULL;
	assert_ok(dmg_output_update(output));
	assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
	return frame;
}

static void check_screen_and_commit(struct dmg_frame *frame) {
	pixman_image_t *full = pixman_image_create_bits(PIXMAN_a8r8g8b8, 400, 300, NULL, 0);
	assert_ok(dmg_output_paint(output, full, BOXES(WHOLE)));
	ck_assert(memcmp(pixman_image_get_data(screen), pixman_image_get_data(full),
				  sizeof(uint32_t) * PIXELS) == 0);
	pixman_image_unref(full);
	assert_ok(dmg_frame_commit(frame));
}

START_TEST(only_an_open_buffered_frame_of_its_own_tracker_is_painted) {
	struct dmg_tracker *other = NULL;
	struct dmg_frame *frame = NULL;
	ck_assert_int_eq(dmg_output_paint_frame(output, screen, NULL), DMG_ERROR_NO_FRAME);
	assert_ok(dmg_tracker_create(400, 300, NULL, &other));
	assert_ok(dmg_tracker_begin_age(other, 0, &frame));
	ck_assert_int_eq(dmg_output_paint_frame(output, screen, frame), DMG_ERROR_INVALID);
	dmg_tracker_destroy(other);
	assert_ok(dmg_tracker_begin_unbuffered(tracker, &frame));
	ck_assert_int_eq(dmg_output_paint_frame(output, screen, frame), DMG_ERROR_INVALID);
	assert_ok(dmg_frame_commit(frame));
	ck_assert_int_eq(dmg_output_paint_frame(output, screen, frame), DMG_ERROR_NO_FRAME);
	assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
	ck_assert_int_eq(dmg_output_paint_frame(output, NULL, frame), DMG_ERROR_INVALID);
	pixman_image_t *small = pixman_image_create_bits(PIXMAN_a8r8g8b8, 399, 300, NULL, 0);
	ck_assert_int_eq(dmg_output_paint_frame(output, small, frame), DMG_ERROR_INVALID);
	pixman_image_unref(small);
	assert_ok(dmg_output_paint_frame(output, screen, frame));
}
END_TEST

START_TEST(a_small_repaint_is_painted_alone_and_a_dense_one_whole) {
	struct dmg_surface *surface = make_surface(400, 300, RED);
	add_surface(surface, 0, 0);
	run_checked_frame();
	for (int32_t i = 0; i < (_i == 0 ? 3 : 450); i++) {
		dmg_surface_damage(surface, 16 + i % 24 * 16, i / 24 * 16, 1, 1);
	}
	assert_ok(dmg_surface_commit(surface));
	pixman_image_get_data(screen)[8] = POISON;
	struct dmg_frame *frame = begin_frame();
	assert_ok(dmg_output_paint_frame(output, screen, frame));
	ck_assert_uint_eq(pixel_at(8, 0), _i == 0 ? POISON : RED);
}
END_TEST

static void paint_green(void *data, pixman_image_t *target, const struct dmg_draw *draw) {
	(void)data;
	dmg_image_fill(target, draw->opaque_clip, color_from_pixel(GREEN));
	dmg_image_blend_color(target, draw->blend_clip, color_from_pixel(0x80008000));
}

START_TEST(with_no_memory_at_all_a_frame_is_still_painted) {
	struct random random = {1};
	struct dmg_surface *surface = make_surface(90, 70, 0x80800000);
	commit_opaque(surface, rect(10, 10, 50, 40));
	assert_ok(dmg_output_set_scale(output, _i % 2 == 0 ? 120 : 150));
	for (int i = 0; i < 60; i++) {
		struct dmg_node *node = NULL;
		if (i % 3 == 0) {
			assert_ok(dmg_node_create_drawn(root, 30, 20, paint_green, &node));
			assert_ok(dmg_node_set_opaque_region(node, &(pixman_region32_t){{5, 5, 9, 9}, NULL}));
		} else {
			node = i % 3 == 1 ? add_surface(surface, 0, 0) : add_color(rect(0, 0, 40, 9), BLUE);
		}
		assert_ok(dmg_node_set_outset(node, i % 2 * 3));
		const int32_t x = random_between(&random, -20, 380);
		dmg_node_move(node, x, random_between(&random, -20, 280));
	}
	struct dmg_frame *frame = NULL;
	heap_watch(0);
	const bool is_painted = dmg_output_update(output) == DMG_OK &&
		dmg_tracker_begin_age(tracker, 1, &frame) == DMG_OK &&
		(_i < 2 ? dmg_output_paint_frame(output, screen, frame)
				: dmg_output_paint(output, screen, dmg_frame_repaint(frame))) == DMG_OK;
	ck_assert_int_gt(heap_stop().refused, 0);
	ck_assert(is_painted);
	check_screen_and_commit(frame);
}
END_TEST

/* So many changes, blurs and boxes that each stage runs out of budget. */
START_TEST(over_budget_a_clip_is_still_painted_exactly) {
	enum {
		COUNT = 1200
	};
	static struct dmg_node *nodes[COUNT];
	struct random random = {(uint64_t)_i};
	for (int i = 0; i < COUNT; i++) {
		nodes[i] = add_color(rect(0, 0, 1 + i % 3, 1 + i % 5), i % 2 == 0 ? RED : 0x80000080);
		if (i % (_i % 2 == 0 ? 7 : 401) == 1) {
			assert_ok(dmg_node_set_backdrop_radius(nodes[i], 1 + i % 9));
			assert_ok(dmg_node_resize(nodes[i], 20 + _i * 15, 20));
		}
	}
	for (int step = 0; step < 4; step++) {
		for (int i = 0; i < COUNT; i += step == 0 ? 1 : 2 * step) {
			const int32_t x = random_between(&random, 0, _i < 2 ? 399 : 250);
			dmg_node_move(nodes[i], x, random_between(&random, 0, 299));
		}
		run_checked_frame();
	}

	static pixman_box32_t dots[PIXELS / 16];
	for (int32_t i = 0; i < LENGTH(dots); i++) {
		dots[i] = rect(i % 100 * 4, i / 100 * 4, 1, 1);
	}
	pixman_image_t *target = pixman_image_create_bits(PIXMAN_a8r8g8b8, 400, 300, NULL, 0);
	assert_ok(dmg_image_fill(target, BOXES(WHOLE), color_from_pixel(POISON)));
	assert_ok(dmg_output_paint(output, target, (struct dmg_boxes){dots, LENGTH(dots)}));
	int32_t wrong = 0;
	for (int32_t i = 0; i < PIXELS; i++) {
		const bool is_dot = i % 4 == 0 && i / 400 % 4 == 0;
		wrong += pixman_image_get_data(target)[i] != (is_dot ? pixel_at(i % 400, i / 400) : POISON);
	}
	ck_assert_int_eq(wrong, 0);
	pixman_image_unref(target);
}
END_TEST

START_TEST(more_content_damage_than_a_node_lists_is_all_kept) {
	struct dmg_node *node = add_drawn(WHOLE);
	run_checked_frame();
	for (int32_t i = 0; i < 5000; i++) {
		const pixman_box32_t box = i == 0 ? rect(1, 2, 3, 4)
			: i == 4999					  ? rect(300, 200, 1, 1)
										  : rect(100 + i % 2, 100, 1, 1);
		assert_ok(dmg_node_damage(node, &box));
	}
	assert_damage(rect(1, 2, 3, 4), rect(100, 100, 2, 1), rect(300, 200, 1, 1));
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, only_an_open_buffered_frame_of_its_own_tracker_is_painted);
	tcase_add_loop_test(tests, a_small_repaint_is_painted_alone_and_a_dense_one_whole, 0, 2);
	tcase_add_loop_test(tests, with_no_memory_at_all_a_frame_is_still_painted, 0, 4);
	tcase_add_loop_test(tests, over_budget_a_clip_is_still_painted_exactly, 0, 4);
	tcase_add_test(tests, more_content_damage_than_a_node_lists_is_all_kept);
}
