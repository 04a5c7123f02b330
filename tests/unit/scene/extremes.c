/* Bad arguments and extreme values for positions, scales and effects. */
#include <math.h>
#include <stdlib.h>

#include "fixture.h"

START_TEST(a_bad_effect_is_refused_and_changes_nothing) {
	struct dmg_node *node = add_color(rect(0, 0, 50, 50), RED);
	run_checked_frame();
	const double positions[] = {NAN, INFINITY, -INFINITY, INT32_MAX + 1.0, INT32_MIN - 1.0};
	const double scales[] = {NAN, INFINITY, -1e-9, 16.001, 1e300};
	for (int i = 0; i < LENGTH(positions); i++) {
		assert_invalid(dmg_node_move_fractional(node, positions[i], 5));
		assert_invalid(dmg_node_move_fractional(node, 5, positions[i]));
		assert_invalid(dmg_node_set_scale(node, scales[i], DMG_FILTER_BILINEAR));
	}
	assert_invalid(dmg_node_set_scale(node, 2, (enum dmg_filter)4));
	assert_invalid(dmg_node_set_corner_radius(node, -1));
	ck_assert_int_eq(dmg_node_set_corner_radius(node, INT32_MAX), DMG_ERROR_TOO_LARGE);
	assert_invalid(dmg_node_set_backdrop_region(root, REGION(WHOLE)));
	assert_invalid(dmg_node_set_placement(root, DMG_PLACE_SIZE));
	assert_invalid(dmg_node_set_placement(node, (enum dmg_placement)3));
	assert_idle();
}
END_TEST

START_TEST(a_scale_of_zero_shows_and_hits_nothing) {
	struct dmg_node *node = add_buffer(rect(10, 10, 50, 50), RED);
	assert_ok(dmg_node_set_corner_radius(node, 5));
	assert_ok(dmg_node_set_backdrop_radius(node, 5));
	assert_ok(dmg_node_set_outset(node, 5));
	run_checked_frame();
	assert_ok(dmg_node_set_scale(node, _i * 1e-300, DMG_FILTER_BILINEAR));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(BLACK), 400 * 300);
	struct dmg_hit hit;
	ck_assert(!dmg_output_shows_node(output, node) && !dmg_node_at(root, 10, 10, NULL, NULL, &hit));
	assert_ok(dmg_node_set_scale(node, 1, DMG_FILTER_BILINEAR));
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(30, 30), RED);
}
END_TEST

START_TEST(nested_scales_stop_at_sixteen) {
	struct dmg_node *group = add_group(root);
	struct dmg_node *node = put_in(group, add_color(rect(0, 0, 2, 3), RED));
	assert_ok(dmg_node_set_scale(group, 16, DMG_FILTER_BILINEAR));
	assert_ok(dmg_node_set_scale(node, 16, DMG_FILTER_BILINEAR));
	assert_damage(rect(0, 0, 32, 48));
	ck_assert(dmg_node_describe(node).scale == 16);
}
END_TEST

/* The even rounds see its top left corner, and the odd ones its bottom right. */
START_TEST(the_largest_node_is_painted_at_the_largest_scales) {
	struct dmg_node *node = _i < 4 ? add_color(WHOLE, RED) : add_buffer(rect(0, 0, 2, 2), RED);
	assert_ok(dmg_node_resize(node, DMG_MAX_SIDE, DMG_MAX_SIDE));
	assert_ok(dmg_node_set_scale(node, 16, DMG_FILTER_BILINEAR));
	const int32_t zoom = _i % 4 < 2 ? 1 : 16, at = _i % 2 == 0 ? 10 : 10 - 16 * DMG_MAX_SIDE;
	assert_ok(dmg_output_set_scale(output, 120 * zoom));
	dmg_node_move(node, at, at);
	run_checked_frame();
	const int32_t edge = 10 * zoom;
	ck_assert_int_eq(count_pixels(RED), _i % 2 == 0 ? (400 - edge) * (300 - edge) : edge * edge);
	assert_ok(dmg_node_set_corner_radius(node, DMG_MAX_SIDE));
	assert_ok(dmg_node_set_outset(node, DMG_MAX_SIDE));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(BLACK), 400 * 300);
}
END_TEST

START_TEST(the_largest_blur_is_painted_at_the_largest_scales) {
	add_color(WHOLE, RED);
	struct dmg_node *blur = add_color(rect(0, 0, 1, 1), 0);
	assert_ok(dmg_node_set_backdrop_radius(blur, DMG_MAX_SIDE));
	assert_ok(dmg_node_set_backdrop_region(
		blur, REGION(((pixman_box32_t){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}))));
	assert_ok(dmg_node_set_scale(blur, 16, DMG_FILTER_BILINEAR));
	assert_ok(dmg_output_set_scale(output, 1920));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(RED), 400 * 300);
}
END_TEST

START_TEST(effects_work_at_the_ends_of_int32) {
	const int32_t far = _i == 0 ? INT32_MIN : INT32_MAX;
	struct dmg_node *node = add_color(rect(0, 0, 100, 100), RED);
	assert_ok(dmg_node_move_fractional(node, far, far));
	assert_ok(dmg_node_set_scale(node, 0.5, DMG_FILTER_BILINEAR));
	assert_ok(dmg_node_set_corner_radius(node, 16));
	assert_idle();
	dmg_output_move(output, far, far);
	run_checked_frame();
	ck_assert(pixel_at(0, 0) == BLACK && pixel_at(49, 25) == RED && pixel_at(50, 25) == BLACK);
	struct dmg_hit hit;
	ck_assert(dmg_node_at(root, far + 20.0, far + 25.0, NULL, NULL, &hit) && hit.y == 50);
}
END_TEST

START_TEST(a_huge_clip_has_its_corners_far_away) {
	struct dmg_node *node = add_color(WHOLE, RED);
	dmg_node_set_clip(node, &(pixman_box32_t){INT32_MIN + 1, INT32_MIN, INT32_MAX, INT32_MAX});
	assert_ok(dmg_node_set_corner_radius(node, DMG_MAX_SIDE));
	assert_ok(dmg_node_set_scale(node, 16, DMG_FILTER_BILINEAR));
	assert_ok(dmg_output_set_scale(output, 1919));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(RED), 400 * 300);
	dmg_node_set_clip(node, &(pixman_box32_t){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN});
	run_checked_frame();
	ck_assert_int_eq(count_pixels(BLACK), 400 * 300);
}
END_TEST

START_TEST(the_deepest_tree_of_far_and_scaled_groups_does_not_overflow) {
	const int32_t far = _i % 2 == 0 ? INT32_MIN : INT32_MAX;
	struct dmg_node *group = root;
	for (int32_t depth = 0; depth < DMG_MAX_DEPTH; depth++) {
		group = add_group(group);
		dmg_node_move(group, far, far);
		assert_ok(dmg_node_set_scale(group, _i < 2 ? 16 : 1, DMG_FILTER_BILINEAR));
		assert_ok(dmg_node_set_placement(group, DMG_PLACE_IN_GROUP));
	}
	struct dmg_node *node = put_in(group, add_buffer(rect(0, 0, 10, 10), RED));
	assert_ok(dmg_node_set_placement(node, DMG_PLACE_IN_GROUP));
	dmg_node_set_clip(node, &(pixman_box32_t){INT32_MIN, 0, INT32_MAX, 5});
	assert_ok(dmg_node_set_corner_radius(node, 3));
	assert_ok(dmg_output_set_scale(output, 1919));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(BLACK), 400 * 300);
	ck_assert(fabs(dmg_node_describe(node).x) >= 255.0 * INT32_MAX);
}
END_TEST

START_TEST(every_group_of_the_deepest_tree_can_be_rounded_or_faded) {
	struct dmg_node *beneath = add_color(rect(0, 0, 40, 40), BLUE), *group = root;
	for (int32_t depth = 0; depth < DMG_MAX_DEPTH; depth++) {
		group = add_group(group);
		dmg_node_set_clip(group, &(pixman_box32_t){0, 0, 40, 40});
		assert_ok(dmg_node_set_corner_radius(group, 1 + depth % 8));
		assert_ok(dmg_node_set_group_opacity(group, _i == 0 ? 255 : 254));
	}
	struct dmg_node *node = put_in(group, add_color(rect(0, 0, 40, 40), RED));
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(0, 0), BLUE);
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(BLACK)));
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(0, 0), BLACK);
	// Each level that fades takes one step off, until that rounds to none.
	ck_assert_uint_eq(pixel_at(20, 20), _i == 0 ? RED : 0xff7f0000);
	struct dmg_hit hit;
	ck_assert(dmg_node_at(root, 20, 20, NULL, NULL, &hit) && hit.node == node);
}
END_TEST

START_TEST(a_blur_uses_the_256_largest_boxes_of_its_region) {
	struct dmg_node *blur = add_color(WHOLE, 0);
	pixman_box32_t boxes[290];
	for (int32_t y = 0; y < LENGTH(boxes); y++) {
		boxes[y] = rect(0, y, 1 + y, 1);
	}
	pixman_region32_t region;
	pixman_region32_init_rects(&region, boxes, LENGTH(boxes));
	assert_ok(dmg_node_set_backdrop_radius(blur, 1));
	assert_ok(dmg_node_set_backdrop_region(blur, &region));
	pixman_region32_fini(&region);
	ck_assert(boxes_match(
		plan_box(WHOLE)->draws[0]->backdrop_clip, (struct dmg_boxes){boxes + 290 - 256, 256}));
}
END_TEST

START_TEST(groups_fade_on_targets_of_other_formats) {
	const pixman_format_code_t formats[] = {
		PIXMAN_r5g6b5, PIXMAN_b8g8r8a8, PIXMAN_x2b10g10r10, PIXMAN_r8g8b8, PIXMAN_r8g8b8x8};
	pixman_image_t *target = make_image(formats[_i], 400, 300, 0);
	add_color(rect(0, 0, 10, 10), GREEN);
	assert_ok(dmg_node_set_group_opacity(add_color(rect(0, 0, 10, 10), RED), 64));
	assert_ok(dmg_output_paint(output, target, BOXES(WHOLE)));
	pixman_image_composite32(PIXMAN_OP_SRC, target, NULL, screen, 0, 0, 0, 0, 0, 0, 10, 10);
	const uint32_t pixel = pixel_at(5, 5);
	ck_assert_uint_eq(pixel & 0xff0000ff, BLACK);
	ck_assert_int_le(abs((int32_t)(pixel >> 16 & 255) - 64), 4);
	ck_assert_int_le(abs((int32_t)(pixel >> 8 & 255) - 191), 4);
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, a_bad_effect_is_refused_and_changes_nothing);
	tcase_add_loop_test(tests, a_scale_of_zero_shows_and_hits_nothing, 0, 2);
	tcase_add_test(tests, nested_scales_stop_at_sixteen);
	tcase_add_loop_test(tests, the_largest_node_is_painted_at_the_largest_scales, 0, 8);
	tcase_add_test(tests, the_largest_blur_is_painted_at_the_largest_scales);
	tcase_add_loop_test(tests, effects_work_at_the_ends_of_int32, 0, 2);
	tcase_add_test(tests, a_huge_clip_has_its_corners_far_away);
	tcase_add_loop_test(tests, the_deepest_tree_of_far_and_scaled_groups_does_not_overflow, 0, 4);
	tcase_add_loop_test(tests, every_group_of_the_deepest_tree_can_be_rounded_or_faded, 0, 2);
	tcase_add_test(tests, a_blur_uses_the_256_largest_boxes_of_its_region);
	tcase_add_loop_test(tests, groups_fade_on_targets_of_other_formats, 0, 5);
}
