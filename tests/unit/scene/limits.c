/* Bad arguments, extremes, lifetimes and memory. */
#include "fixture.h"
#include "support/heap.h"

#define assert_invalid(call) ck_assert_int_eq((call), DMG_ERROR_INVALID)

START_TEST(bad_arguments_are_refused_and_change_nothing) {
	const pixman_color_t red = color_from_pixel(RED);
	struct dmg_node *group = add_group(root), *inner = add_group(group), *out = NULL;
	struct dmg_node *color = add_color(rect(0, 0, 10, 10), BLUE);
	struct dmg_node *window = add_surface(make_surface(5, 5, RED), 0, 0);
	run_checked_frame();
	assert_invalid(dmg_node_create_group(NULL, &out));
	assert_invalid(dmg_node_create_group(color, &out));
	assert_invalid(dmg_node_create_group(window, &out));
	assert_invalid(dmg_node_create_color(root, -1, 1, red, &out));
	assert_invalid(dmg_node_create_color(root, 1, 1, red, NULL));
	assert_invalid(dmg_node_create_surface(root, NULL, &out));
	ck_assert_int_eq(
		dmg_node_create_drawn(root, 1, DMG_MAX_SIDE + 1, NULL, &out), DMG_ERROR_TOO_LARGE);
	ck_assert_ptr_null(out);
	ck_assert_int_eq(dmg_node_resize(color, DMG_MAX_SIDE + 1, 1), DMG_ERROR_TOO_LARGE);
	assert_invalid(dmg_node_resize(group, 1, 1));
	assert_invalid(dmg_node_resize(window, 1, 1));
	assert_invalid(dmg_node_set_color(window, red));
	assert_invalid(dmg_node_set_placement(group, DMG_PLACE_SIZE));
	assert_invalid(dmg_node_set_placement(color, (enum dmg_placement)3));
	assert_invalid(dmg_node_set_filter(color, DMG_FILTER_NEAREST));
	assert_invalid(dmg_node_set_filter(window, (enum dmg_filter)4));
	assert_invalid(dmg_node_set_opaque_region(color, NULL));
	assert_invalid(dmg_node_damage(color, NULL));
	assert_invalid(dmg_node_set_outset(group, 1));
	assert_invalid(dmg_node_set_outset(color, -1));
	assert_invalid(dmg_node_set_backdrop_radius(color, -1));
	assert_invalid(dmg_node_place_above(color, color));
	assert_invalid(dmg_node_place_below(color, inner));
	assert_invalid(dmg_node_place_above(root, NULL));
	assert_invalid(dmg_node_reparent(root, group));
	assert_invalid(dmg_node_reparent(group, group));
	assert_invalid(dmg_node_reparent(group, inner));
	assert_invalid(dmg_node_reparent(color, window));
	assert_invalid(dmg_output_set_scale(output, 11));
	assert_invalid(dmg_output_set_scale(output, 1921));
	assert_invalid(dmg_output_set_transform(output, (enum dmg_transform)8));
	assert_invalid(dmg_output_plan(output, BOXES(WHOLE), NULL));
	assert_invalid(dmg_output_paint(output, NULL, BOXES(WHOLE)));

	struct dmg_scene *other = NULL;
	assert_ok(dmg_scene_create(&other));
	assert_invalid(dmg_node_reparent(color, dmg_scene_root(other)));
	dmg_scene_destroy(other);
	dmg_node_destroy(root);
	dmg_node_destroy(NULL);
	dmg_output_destroy(NULL);
	dmg_scene_destroy(NULL);
	assert_idle();
}
END_TEST

START_TEST(groups_and_subsurfaces_nest_to_the_limit_and_no_further) {
	struct dmg_node *deepest = root, *above = NULL, *out = NULL;
	struct dmg_surface *top = make_surface(1, 1, RED), *surface = top;
	for (int i = 0; i < DMG_MAX_DEPTH; i++) {
		above = deepest;
		deepest = add_group(above);
		dmg_node_move(deepest, 1, 0);
	}
	for (int i = 1; i < DMG_MAX_DEPTH; i++) {
		surface = make_child(surface, rect(0, 1, 1, 1), RED);
	}
	ck_assert_int_eq(dmg_node_create_group(deepest, &out), DMG_ERROR_TOO_DEEP);
	struct dmg_node *outer = add_group(root), *inner = add_group(outer);
	ck_assert_int_eq(dmg_node_reparent(outer, above), DMG_ERROR_TOO_DEEP);
	assert_ok(dmg_node_reparent(inner, above));
	assert_ok(dmg_node_create_surface(deepest, top, &out));
	assert_damage(rect(DMG_MAX_DEPTH, 0, 1, DMG_MAX_DEPTH));
}
END_TEST

START_TEST(objects_can_be_destroyed_in_any_order) {
	struct dmg_surface *top = make_surface(20, 20, RED);
	struct dmg_surface *child = make_child(top, rect(30, 0, 10, 10), GREEN);
	struct dmg_node *node = add_surface(top, 0, 0);
	assert_ok(dmg_node_set_backdrop_radius(node, 2));
	run_checked_frame();
	commit_damage(child, rect(0, 0, 1, 1));
	enum {
		TOP,
		CHILD,
		NODE,
		OUTPUT,
		SCENE,
		OBJECT_COUNT
	} left[] = {TOP, CHILD, NODE, OUTPUT, SCENE};
	for (int count = OBJECT_COUNT, order = _i; count > 0; order /= count--) {
		const int index = order % count;
		if (left[index] == TOP || left[index] == CHILD) {
			destroy_surface(left[index] == TOP ? top : child);
			top = left[index] == TOP ? NULL : top;
		} else if (left[index] == NODE) {
			dmg_node_destroy(node);
			node = NULL;
		} else if (left[index] == OUTPUT) {
			dmg_output_destroy(output);
			output = NULL;
		} else {
			dmg_scene_destroy(scene);
			scene = NULL;
			output = NULL;
			node = NULL;
		}
		left[index] = left[count - 1];
		if (top != NULL) {
			commit_damage(top, rect(0, 0, 1, 1));
		}
		if (output != NULL) {
			ck_assert_int_eq(dmg_output_shows_node(output, root), top != NULL && node != NULL);
		}
	}
}
END_TEST

START_TEST(far_positions_do_not_wrap_around) {
	const int32_t far = _i % 2 == 0 ? INT32_MAX : INT32_MIN;
	assert_ok(dmg_output_set_scale(output, _i < 2 ? 120 : _i < 4 ? 12 : 1920));
	struct dmg_node *group = add_group(root);
	struct dmg_node *node = add_color(rect(0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE), RED);
	assert_ok(dmg_node_reparent(node, group));
	assert_ok(dmg_node_set_outset(node, DMG_MAX_SIDE));
	run_checked_frame();
	dmg_node_move(group, far, far);
	dmg_node_move(node, far, far);
	run_checked_frame();
	ck_assert(!dmg_output_shows_node(output, node));
	dmg_node_move(node, -1 - far, -1 - far);
	assert_damage(WHOLE);
	ck_assert_uint_eq(pixel_at(399, 299), RED);
}
END_TEST

START_TEST(an_output_at_the_end_of_layout_space_shows_what_is_there) {
	const int32_t far = _i % 2 == 0 ? INT32_MAX - 5 : INT32_MIN;
	struct dmg_node *node = add_color(rect(10, 10, 20, 20), RED);
	dmg_output_move(output, far, far);
	dmg_node_move(root, far, far);
	run_checked_frame();
	dmg_node_move(node, -5, -5);
	assert_damage(rect(10, 10, 20, 20), rect(0, 0, 15, 15));
	dmg_node_set_clip(node, &(pixman_box32_t){0, 0, 10, 10});
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(4, 4), RED);
	ck_assert_uint_eq(pixel_at(5, 5), BLACK);
}
END_TEST

START_TEST(the_widest_blur_averages_the_corners) {
	add_color(rect(0, 0, 200, 300), WHITE);
	assert_ok(dmg_node_set_backdrop_radius(add_color(rect(195, 100, 10, 10), 0), DMG_MAX_SIDE));
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(195, 100), 0xff808080);
	ck_assert_uint_eq(pixel_at(204, 100), 0xff7f7f7f);
}
END_TEST

START_TEST(z_order_survives_many_restacks_at_one_position) {
	enum {
		COUNT = 200
	};
	struct dmg_node *nodes[COUNT];
	struct dmg_node *bottom = add_color(rect(0, 0, 4, 4), HALF_BLACK);
	struct dmg_node *top = add_color(rect(0, 0, 4, 4), HALF_BLACK);
	// Deeply nested groups have few z values free for their children.
	struct dmg_node *group = root;
	for (int depth = 0; depth < _i / 2 * 20; depth++) {
		group = add_group(group);
		ck_assert(!dmg_output_shows_node(output, group));
	}
	assert_ok(dmg_node_reparent(bottom, group));
	assert_ok(dmg_node_reparent(top, group));
	add_color(rect(50, 0, 4, 4), RED);
	run_checked_frame();
	for (int i = 0; i < COUNT; i++) {
		nodes[i] = add_color(rect(0, 0, 4, 4), HALF_BLACK);
		assert_ok(dmg_node_reparent(nodes[i], group));
		assert_ok(_i % 2 == 0 ? dmg_node_place_below(nodes[i], top)
							  : dmg_node_place_above(nodes[i], bottom));
		const struct dmg_plan *plan = plan_box(rect(0, 0, 4, 4));
		bool is_in_order = plan->draw_count == (size_t)i + 3 && plan->draws[0]->node == bottom &&
			plan->draws[i + 2]->node == top;
		for (int j = 0; j <= i && is_in_order; j++) {
			is_in_order = plan->draws[j + 1]->node == nodes[_i % 2 == 0 ? j : i - j];
		}
		ck_assert(is_in_order);
	}
	assert_damage(rect(0, 0, 4, 4));
}
END_TEST

START_TEST(z_order_survives_repeated_raising_or_lowering) {
	struct dmg_node *group = add_group(root), *nodes[3];
	for (int i = 0; i < 3; i++) {
		nodes[i] = add_color(rect(0, 0, 4, 4), HALF_BLACK);
		assert_ok(dmg_node_reparent(nodes[i], group));
	}
	const pixman_box32_t box = rect(0, 0, 4, 4);
	bool is_in_order = true;
	for (int i = 0; i < 60000 && is_in_order; i++) {
		struct dmg_node *node = nodes[i % 3];
		const struct dmg_plan *plan = NULL;
		is_in_order =
			(_i == 0 ? dmg_node_place_below : dmg_node_place_above)(node, NULL) == DMG_OK &&
			dmg_output_plan(output, one_box(&box), &plan) == DMG_OK && plan->draw_count == 3 &&
			plan->draws[2 * _i]->node == node;
	}
	ck_assert(is_in_order);
}
END_TEST

START_TEST(ten_thousand_stacked_or_scattered_nodes_can_all_move) {
	enum {
		COUNT = 10000
	};
	static struct dmg_node *nodes[COUNT];
	const bool is_stacked = _i % 2 == 0;
	for (int32_t step = 0; step < 2; step++) {
		for (int32_t i = 0; i < COUNT; i++) {
			nodes[i] = step > 0 ? nodes[i] : add_color(rect(0, 0, 8, 8), _i < 2 ? RED : HALF_BLACK);
			dmg_node_move(
				nodes[i], step + (is_stacked ? 0 : i * 7 % 389), is_stacked ? 0 : i * 13 % 293);
		}
		run_checked_frame();
	}
	ck_assert_uint_eq(plan_box(rect(1, 0, 1, 1))->draw_count == COUNT, is_stacked && _i >= 2);
}
END_TEST

/* Asserts nothing, because Check allocates. */
static bool run_frame(void) {
	struct dmg_frame *frame = NULL;
	if (dmg_output_update(output) < DMG_OK || dmg_tracker_begin_age(tracker, 1, &frame) != DMG_OK) {
		return false;
	}
	if (dmg_output_paint(output, screen, dmg_frame_repaint(frame)) != DMG_OK) {
		dmg_frame_abort(frame);
		return false;
	}
	return dmg_frame_commit(frame) == DMG_OK;
}

START_TEST(a_steady_frame_allocates_nothing) {
	assert_ok(dmg_output_set_scale(output, _i == 0 ? 120 : 150));
	struct dmg_surface *surface = make_surface(40, 40, RED);
	commit_opaque(surface, rect(0, 0, 20, 40));
	struct dmg_surface *child = make_child(surface, rect(30, 30, 20, 20), HALF_BLACK);
	struct dmg_node *nodes[] = {add_surface(surface, 0, 0), add_drawn(rect(0, 0, 30, 30)),
		add_color(rect(0, 0, 30, 30), BLUE), add_color(rect(0, 0, 30, 30), HALF_BLACK)};
	assert_ok(dmg_node_set_backdrop_radius(nodes[3], 3));
	for (int pass = 0; pass < 3; pass++) {
		bool succeeded = true;
		heap_watch(HEAP_UNLIMITED);
		for (int32_t step = 0; step < 24; step++) {
			dmg_node_move(nodes[step % 4], step * 3, step * 2);
			dmg_node_set_opacity(nodes[0], step % 8 == 0 ? 200 : 255);
			dmg_surface_damage(child, step % 10, 0, 3, 3);
			succeeded &= dmg_node_place_above(nodes[step % 3], NULL) == DMG_OK &&
				dmg_node_damage(nodes[1], &(pixman_box32_t){1, 1, 5, 5}) == DMG_OK &&
				dmg_surface_commit(child) == DMG_OK && run_frame();
		}
		const struct heap_stats use = heap_stop();
		ck_assert(succeeded);
		ck_assert_msg(pass < 2 || use.requests == 0, "%d allocations", (int)use.requests);
	}
}
END_TEST

START_TEST(running_out_of_memory_loses_no_damage) {
	struct dmg_surface *surface = make_surface(40, 40, RED);
	make_child(surface, rect(30, 30, 20, 20), GREEN);
	add_surface(surface, 0, 0);
	add_color(rect(10, 10, 10, 10), BLUE);
	assert_ok(dmg_node_set_backdrop_radius(add_color(rect(5, 5, 30, 30), HALF_BLACK), 2));
	heap_watch(_i);
	const bool succeeded = run_frame();
	const struct heap_stats use = heap_stop();
	ck_assert(succeeded || use.refused > 0);
	add_color(rect(100, 100, 1, 1), RED);
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(45, 45), GREEN);
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, bad_arguments_are_refused_and_change_nothing);
	tcase_add_test(tests, groups_and_subsurfaces_nest_to_the_limit_and_no_further);
	tcase_add_loop_test(tests, objects_can_be_destroyed_in_any_order, 0, 120);
	tcase_add_loop_test(tests, far_positions_do_not_wrap_around, 0, 6);
	tcase_add_loop_test(tests, an_output_at_the_end_of_layout_space_shows_what_is_there, 0, 2);
	tcase_add_test(tests, the_widest_blur_averages_the_corners);
	tcase_add_loop_test(tests, z_order_survives_many_restacks_at_one_position, 0, 4);
	tcase_add_loop_test(tests, z_order_survives_repeated_raising_or_lowering, 0, 2);
	tcase_add_loop_test(tests, ten_thousand_stacked_or_scattered_nodes_can_all_move, 0, 4);
	tcase_add_loop_test(tests, a_steady_frame_allocates_nothing, 0, 2);
	tcase_add_loop_test(tests, running_out_of_memory_loses_no_damage, 0, 30);
}
