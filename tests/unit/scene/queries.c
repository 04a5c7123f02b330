/* Idle frames, visibility queries, plans and blame. */
#include "fixture.h"

START_TEST(the_same_value_makes_no_damage) {
	const pixman_box32_t clip = rect(0, 0, 5, 5);
	struct dmg_surface *surface = make_surface(10, 10, HALF_BLACK);
	struct dmg_node *lower = add_surface(surface, 0, 0);
	struct dmg_node *middle = add_drawn(rect(2, 2, 10, 10));
	struct dmg_node *upper = add_color(rect(5, 5, 10, 10), HALF_BLACK);
	dmg_node_set_clip(upper, &clip);
	run_checked_frame();
	dmg_node_move(upper, 5, 5);
	dmg_node_set_visible(upper, true);
	dmg_node_set_clip(upper, &clip);
	dmg_node_set_clip(lower, NULL);
	dmg_node_set_opacity(upper, 255);
	assert_ok(dmg_node_resize(upper, 10, 10));
	assert_ok(dmg_node_set_color(upper, color_from_pixel(HALF_BLACK)));
	assert_ok(dmg_node_set_placement(upper, DMG_PLACE_EDGES));
	assert_ok(dmg_node_set_placement(lower, DMG_PLACE_SIZE));
	assert_ok(dmg_node_set_filter(lower, DMG_FILTER_BILINEAR));
	assert_ok(dmg_node_set_outset(lower, 0));
	assert_ok(dmg_node_set_backdrop_radius(upper, 0));
	assert_ok(dmg_node_set_opaque_region(middle, NULL));
	assert_ok(dmg_node_damage(middle, &(pixman_box32_t){1, 1, 1, 1}));
	assert_ok(dmg_node_place_above(upper, NULL));
	assert_ok(dmg_node_place_above(upper, middle));
	assert_ok(dmg_node_place_below(lower, NULL));
	assert_ok(dmg_node_place_below(lower, middle));
	assert_ok(dmg_node_reparent(upper, root));
	assert_ok(dmg_surface_commit(surface));
	dmg_scene_set_background(scene, color_from_pixel(BLACK));
	dmg_output_move(output, 0, 0);
	assert_ok(dmg_output_set_scale(output, 120));
	assert_ok(dmg_output_set_transform(output, DMG_TRANSFORM_NORMAL));
	assert_idle();
}
END_TEST

START_TEST(changes_that_are_undone_or_unseen_leave_the_frame_idle) {
	struct dmg_node *node = add_color(rect(0, 0, 10, 10), RED);
	run_checked_frame();
	dmg_node_move(node, 50, 50);
	dmg_node_move(node, 0, 0);
	dmg_node_destroy(add_color(rect(20, 20, 10, 10), RED));
	dmg_node_set_visible(add_color(rect(20, 20, 10, 10), RED), false);
	add_color(rect(400, 0, 10, 10), RED);
	add_color(rect(20, 20, 0, 10), RED);
	add_group(root);
	assert_idle();
}
END_TEST

START_TEST(a_change_during_a_frame_goes_to_the_next) {
	struct dmg_node *node = add_color(rect(0, 0, 10, 10), RED);
	assert_ok(dmg_output_update(output));
	struct dmg_frame *frame = NULL;
	assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
	dmg_node_move(node, 20, 0);
	assert_ok(dmg_output_paint(output, screen, dmg_frame_repaint(frame)));
	assert_ok(dmg_frame_commit(frame));
	assert_damage(rect(0, 0, 10, 10), rect(20, 0, 10, 10));
}
END_TEST

START_TEST(a_node_is_shown_while_one_pixel_of_it_is) {
	struct dmg_node *group = add_group(root);
	ck_assert(!dmg_output_shows_node(output, group));
	struct dmg_node *node = add_color(rect(10, 10, 20, 20), RED);
	assert_ok(dmg_node_reparent(node, group));
	add_color(rect(10, 10, 10, 20), BLUE);
	struct dmg_node *right = add_color(rect(20, 10, 10, 20), BLUE);
	ck_assert(!dmg_output_shows_node(output, node));
	dmg_node_move(right, 21, 10);
	ck_assert(dmg_output_shows_node(output, node));
	ck_assert(dmg_output_shows_node(output, group));
	dmg_node_set_opacity(group, 0);
	ck_assert(!dmg_output_shows_node(output, node));
	dmg_node_set_opacity(group, 1);
	ck_assert(dmg_output_shows_node(output, node));
	dmg_node_set_clip(group, &(pixman_box32_t){0, 0, 20, 100});
	ck_assert(!dmg_output_shows_node(output, node));
	dmg_output_move(output, 31, 0);
	ck_assert(!dmg_output_shows_node(output, root));
}
END_TEST

START_TEST(a_surface_is_shown_apart_from_its_subsurfaces) {
	struct dmg_surface *top = make_surface(10, 10, RED);
	struct dmg_surface *child = make_child(top, rect(20, 0, 10, 10), GREEN);
	ck_assert(!dmg_output_shows_surface(output, top));
	struct dmg_node *node = add_surface(top, 0, 0);
	add_color(rect(0, 0, 10, 10), BLUE);
	ck_assert(!dmg_output_shows_surface(output, top));
	ck_assert(dmg_output_shows_surface(output, child));
	ck_assert(dmg_output_shows_node(output, node));
	add_surface(top, 100, 100);
	ck_assert(dmg_output_shows_surface(output, top));
	dmg_surface_detach(top);
	assert_ok(dmg_surface_commit(top));
	ck_assert(!dmg_output_shows_surface(output, child));
}
END_TEST

START_TEST(a_plan_leaves_out_what_is_hidden) {
	add_color(rect(10, 10, 10, 10), RED);
	struct dmg_node *lower = add_color(rect(0, 0, 80, 50), GREEN);
	struct dmg_surface *surface = make_surface(50, 50, BLUE);
	commit_opaque(surface, rect(0, 0, 30, 50));
	struct dmg_node *upper = add_surface(surface, 0, 0);
	dmg_node_set_visible(add_color(WHOLE, RED), false);
	add_color(rect(200, 200, 10, 10), RED);

	const struct dmg_plan *plan = plan_box(rect(0, 0, 100, 50));
	ck_assert_uint_eq(plan->draw_count, 2);
	ck_assert_uint_eq(plan->borrowed.count, 0);
	assert_boxes(plan->background, rect(80, 0, 20, 50));
	ck_assert(plan->draws[0]->node == lower && plan->draws[0]->kind == DMG_DRAW_COLOR);
	assert_boxes(plan->draws[0]->opaque_clip, rect(30, 0, 50, 50));
	ck_assert(plan->draws[1]->node == upper && plan->draws[1]->surface == surface);
	assert_boxes(plan->draws[1]->opaque_clip, rect(0, 0, 30, 50));
	assert_boxes(plan->draws[1]->blend_clip, rect(30, 0, 20, 50));
}
END_TEST

/* The example at the top of src/scene/occlusion.c. */
START_TEST(two_opaque_windows_paint_each_pixel_once) {
	add_color(rect(0, 0, 60, 40), BLUE);
	add_color(rect(20, 20, 60, 40), RED);
	const struct dmg_plan *plan = plan_box(rect(0, 0, 100, 60));
	ck_assert_uint_eq(plan->draw_count, 2);
	assert_boxes(plan->draws[1]->opaque_clip, {20, 20, 80, 60});
	assert_boxes(plan->draws[0]->opaque_clip, {0, 0, 60, 20}, {0, 20, 20, 40});
	assert_boxes(plan->background, {60, 0, 100, 20}, {0, 40, 20, 60}, {80, 20, 100, 60});
	ck_assert_uint_eq(plan->draws[0]->opaque_clip.count, 2);
	ck_assert_uint_eq(plan->background.count, 3);
}
END_TEST

START_TEST(the_clips_of_a_draw_are_disjoint) {
	pixman_region32_t stairs;
	pixman_region32_init(&stairs);
	for (int32_t i = 0; i < 12; i++) {
		pixman_region32_union_rect(&stairs, &stairs, 3 * i, 4 * i, 20, 4);
	}
	for (int32_t i = 0; i < 40; i++) {
		struct dmg_node *node = add_drawn(rect(i * 37 % 190 - 20, i * 23 % 140 - 20, 60, 50));
		assert_ok(dmg_node_set_opaque_region(node, &stairs));
		assert_ok(dmg_node_set_outset(node, i % 3));
		assert_ok(dmg_node_set_backdrop_radius(node, i % 7 == 0 ? 4 : 0));
	}
	pixman_region32_fini(&stairs);
	assert_ok(dmg_output_set_scale(output, 150));
	assert_ok(dmg_output_set_transform(output, (enum dmg_transform)_i));
	ck_assert_uint_gt(plan_box(WHOLE)->draw_count, 30);
	ck_assert_uint_gt(plan_box(rect(150, 100, 100, 100))->draw_count, 0);
}
END_TEST

START_TEST(blame_names_the_last_damaged_visible_node) {
	struct dmg_surface *top = make_surface(50, 50, HALF_BLACK);
	struct dmg_surface *child = make_child(top, rect(10, 10, 10, 10), HALF_BLACK);
	struct dmg_node *window = add_surface(top, 0, 0);
	struct dmg_node *drawn = add_drawn(rect(0, 0, 30, 30));
	add_color(rect(0, 0, 100, 100), HALF_BLACK);
	add_color(rect(0, 0, 5, 5), RED);
	commit_damage(child, rect(0, 0, 1, 1));
	const struct dmg_draw *draw = dmg_output_blame(output, 15, 15);
	ck_assert(draw != NULL && draw->surface == child && draw->node == window);
	assert_ok(dmg_node_damage(drawn, NULL));
	ck_assert_ptr_eq(dmg_output_blame(output, 15, 15)->node, drawn);
	assert_ok(dmg_surface_commit(top));
	ck_assert_ptr_eq(dmg_output_blame(output, 15, 15)->surface, top);
	ck_assert_ptr_null(dmg_output_blame(output, 2, 2));
	ck_assert_ptr_null(dmg_output_blame(output, 70, 70));
	ck_assert_ptr_null(dmg_output_blame(output, INT32_MAX, INT32_MIN));
}
END_TEST

START_TEST(blame_reaches_through_a_blur) {
	struct dmg_node *drawn = add_drawn(rect(0, 0, 10, 10));
	assert_ok(dmg_node_set_backdrop_radius(add_color(WHOLE, HALF_BLACK), 4));
	ck_assert_ptr_eq(dmg_output_blame(output, 13, 13)->node, drawn);
	ck_assert_ptr_null(dmg_output_blame(output, 14, 13));
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, the_same_value_makes_no_damage);
	tcase_add_test(tests, changes_that_are_undone_or_unseen_leave_the_frame_idle);
	tcase_add_test(tests, a_change_during_a_frame_goes_to_the_next);
	tcase_add_test(tests, a_node_is_shown_while_one_pixel_of_it_is);
	tcase_add_test(tests, a_surface_is_shown_apart_from_its_subsurfaces);
	tcase_add_test(tests, a_plan_leaves_out_what_is_hidden);
	tcase_add_test(tests, two_opaque_windows_paint_each_pixel_once);
	tcase_add_loop_test(tests, the_clips_of_a_draw_are_disjoint, 0, 8);
	tcase_add_test(tests, blame_names_the_last_damaged_visible_node);
	tcase_add_test(tests, blame_reaches_through_a_blur);
}
