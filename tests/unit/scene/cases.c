/* Small scenes whose exact damage and pixels are known. */
#include "fixture.h"

START_TEST(subsurfaces_are_not_clipped_to_their_parents) {
	struct dmg_surface *top = make_surface(30, 30, RED);
	struct dmg_surface *child = make_child(top, rect(10, 10, 10, 10), GREEN);
	struct dmg_surface *grandchild = make_child(child, rect(5, -20, 8, 8), BLUE);
	add_surface(top, 100, 100);
	run_checked_frame();
	commit_damage(grandchild, rect(1, 1, 2, 2));
	assert_damage(rect(116, 91, 2, 2));
	ck_assert_uint_eq(pixel_at(116, 91), BLUE);
}
END_TEST

START_TEST(swapped_subsurfaces_wait_for_their_parent) {
	struct dmg_surface *top = make_surface(100, 100, RED);
	struct dmg_surface *lower = make_child(top, rect(0, 0, 20, 20), GREEN);
	struct dmg_surface *upper = make_child(top, rect(10, 10, 20, 20), BLUE);
	add_surface(top, 0, 0);
	run_checked_frame();
	assert_ok(dmg_subsurface_place_above(lower, upper));
	assert_idle();
	assert_ok(dmg_surface_commit(top));
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(10, 10), GREEN);
	ck_assert_uint_eq(pixel_at(20, 20), BLUE);
}
END_TEST

START_TEST(a_moved_viewport_source_damages_the_whole_surface) {
	struct dmg_surface *surface = make_surface(100, 100, RED);
	add_surface(surface, 10, 10);
	for (int32_t x = 0; x <= 256; x += 128) {
		assert_ok(
			dmg_surface_set_source(surface, (struct dmg_fixed_rect){x, 0, 50 * 256, 40 * 256}));
		assert_ok(dmg_surface_commit(surface));
		assert_damage(rect(10, 10, 50, 40));
	}
}
END_TEST

START_TEST(a_destroyed_subsurface_damages_its_place) {
	struct dmg_surface *top = make_surface(100, 100, RED);
	struct dmg_surface *child = make_child(top, rect(80, 80, 50, 50), GREEN);
	add_surface(top, 0, 0);
	run_checked_frame();
	destroy_surface(child);
	assert_damage(rect(80, 80, 50, 50));
}
END_TEST

START_TEST(destroyed_subsurfaces_leave_their_siblings_undamaged) {
	struct dmg_surface *top = make_surface(10, 10, RED);
	struct dmg_surface *first = make_child(top, rect(20, 0, 10, 10), GREEN);
	struct dmg_surface *second = make_child(top, rect(40, 0, 10, 10), GREEN);
	make_child(top, rect(60, 0, 10, 10), BLUE);
	add_surface(top, 0, 0);
	run_checked_frame();
	destroy_surface(first);
	destroy_surface(second);
	assert_damage(rect(20, 0, 10, 10), rect(40, 0, 10, 10));
}
END_TEST

START_TEST(a_relinked_subsurface_starts_at_the_origin) {
	struct dmg_surface *top = make_surface(10, 10, RED);
	struct dmg_surface *child = make_child(top, rect(20, 0, 5, 5), GREEN);
	add_surface(top, 0, 0);
	run_checked_frame();
	dmg_subsurface_unlink(child);
	assert_ok(dmg_subsurface_link(child, top));
	assert_ok(dmg_surface_commit(top));
	assert_damage(rect(20, 0, 5, 5), rect(0, 0, 5, 5));
}
END_TEST

START_TEST(every_node_of_a_surface_follows_it) {
	struct dmg_surface *top = make_surface(10, 10, RED);
	struct dmg_surface *child = make_child(top, rect(20, 0, 5, 5), GREEN);
	add_surface(top, 0, 0);
	add_surface(top, 100, 0);
	run_checked_frame();
	commit_damage(child, rect(1, 1, 1, 1));
	assert_damage(rect(21, 1, 1, 1), rect(121, 1, 1, 1));
	dmg_subsurface_set_position(child, 20, 10);
	assert_ok(dmg_surface_commit(top));
	assert_damage(rect(20, 0, 5, 5), rect(120, 0, 5, 5), rect(20, 10, 5, 5), rect(120, 10, 5, 5));
}
END_TEST

START_TEST(a_shrunken_opaque_region_damages_the_difference) {
	struct dmg_surface *surface = make_surface(100, 100, HALF_BLACK);
	commit_opaque(surface, rect(0, 0, 100, 100));
	add_surface(surface, 0, 0);
	run_checked_frame();
	commit_opaque(surface, rect(0, 0, 50, 100));
	assert_damage(rect(50, 0, 50, 100));
}
END_TEST

START_TEST(an_opaque_region_hides_nothing_outside_its_surface) {
	struct dmg_node *beneath = add_color(rect(60, 60, 10, 10), RED);
	struct dmg_surface *surface = make_surface(100, 100, BLUE);
	commit_opaque(surface, rect(0, 0, 100, 100));
	add_surface(surface, 0, 0);
	run_checked_frame();
	assert_ok(dmg_surface_set_destination(surface, 50, 50));
	assert_ok(dmg_surface_commit(surface));
	run_checked_frame();
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(GREEN)));
	assert_damage(rect(60, 60, 10, 10));
	ck_assert_uint_eq(pixel_at(60, 60), GREEN);
}
END_TEST

START_TEST(a_faded_node_hides_nothing) {
	struct dmg_node *beneath = add_color(rect(20, 20, 10, 10), RED);
	struct dmg_node *cover = add_color(rect(10, 10, 50, 50), BLUE);
	run_checked_frame();
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(WHITE)));
	assert_idle();
	dmg_node_set_opacity(cover, 128);
	assert_damage(rect(10, 10, 50, 50));
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(GREEN)));
	assert_damage(rect(20, 20, 10, 10));
	ck_assert_uint_eq(pixel_at(20, 20), 0xff007f80);
}
END_TEST

START_TEST(a_rotated_output_repaints_every_buffer) {
	for (int i = 0; i < 3; i++) {
		add_color(rect(i, 0, 1, 1), RED);
		run_checked_frame();
	}
	assert_ok(dmg_output_set_transform(output, DMG_TRANSFORM_180));
	assert_damage(WHOLE);
	add_color(rect(0, 5, 1, 1), RED);
	assert_ok(dmg_output_update(output));
	struct dmg_frame *frame = NULL;
	assert_ok(dmg_tracker_begin_age(tracker, 2, &frame));
	assert_boxes(dmg_frame_damage(frame), rect(399, 294, 1, 1));
	assert_boxes(dmg_frame_repaint(frame), WHOLE);
}
END_TEST

START_TEST(a_jumping_cursor_damages_two_places) {
	struct dmg_node *pointer = add_group(root);
	assert_ok(dmg_node_reparent(add_surface(make_surface(24, 24, RED), -4, -4), pointer));
	dmg_node_move(pointer, 104, 104);
	run_checked_frame();
	dmg_node_move(pointer, 200, 150);
	dmg_node_move(pointer, 304, 204);
	assert_damage(rect(100, 100, 24, 24), rect(300, 200, 24, 24));
}
END_TEST

/* Returns a square beneath the panel. */
static struct dmg_node *add_blurring_panel(void) {
	add_color(rect(30, 30, 10, 50), WHITE);
	struct dmg_node *square = add_color(rect(50, 50, 10, 10), RED);
	assert_ok(dmg_node_set_backdrop_radius(add_color(rect(0, 0, 200, 200), HALF_BLACK), 8));
	run_checked_frame();
	return square;
}

START_TEST(a_blur_spreads_damage_and_borrows_a_ring) {
	assert_ok(dmg_node_set_color(add_blurring_panel(), color_from_pixel(GREEN)));
	assert_damage(rect(42, 42, 26, 26));
	assert_boxes(plan_box(rect(42, 42, 26, 26))->borrowed, rect(34, 34, 42, 8), rect(34, 68, 42, 8),
		rect(34, 34, 8, 42), rect(68, 34, 8, 42));
}
END_TEST

START_TEST(damage_spreads_before_higher_nodes_occlude_it) {
	struct dmg_node *square = add_blurring_panel();
	add_color(rect(50, 50, 10, 10), BLUE);
	run_checked_frame();
	ck_assert(dmg_output_shows_node(output, square));
	assert_ok(dmg_node_set_color(square, color_from_pixel(GREEN)));
	assert_damage(
		rect(42, 42, 26, 8), rect(42, 60, 26, 8), rect(42, 42, 8, 26), rect(60, 42, 8, 26));
}
END_TEST

START_TEST(stacked_blurs_add_their_radii) {
	struct dmg_node *square = add_blurring_panel();
	assert_ok(dmg_node_set_backdrop_radius(add_color(rect(0, 0, 200, 200), HALF_BLACK), 3));
	run_checked_frame();
	dmg_node_destroy(square);
	assert_damage(rect(39, 39, 32, 32));
}
END_TEST

START_TEST(an_outset_spreads_damage_up_to_the_clip) {
	struct dmg_node *node = add_drawn(rect(50, 50, 20, 20));
	assert_ok(dmg_node_set_outset(node, 5));
	assert_damage(rect(45, 45, 30, 30));
	assert_ok(dmg_node_damage(node, &(pixman_box32_t){0, 0, 2, 2}));
	assert_damage(rect(45, 45, 12, 12));
	dmg_node_set_clip(node, &(pixman_box32_t){-1, -1, 100, 100});
	run_checked_frame();
	assert_ok(dmg_node_damage(node, NULL));
	assert_damage(rect(49, 49, 26, 26));
}
END_TEST

START_TEST(huge_client_damage_is_clipped_to_the_surface) {
	struct dmg_surface *surface = make_surface(100, 100, RED);
	add_surface(surface, 10, 10);
	run_checked_frame();
	for (int32_t at = 0; at <= 5; at += 5) {
		dmg_surface_damage(surface, at, at, INT32_MAX, INT32_MAX);
		assert_ok(dmg_surface_commit(surface));
		assert_damage(rect(10 + at, 10 + at, 100 - at, 100 - at));
	}
	dmg_surface_damage(surface, 0, 0, -1, -1);
	assert_ok(dmg_surface_commit(surface));
	assert_idle();
}
END_TEST

START_TEST(layout_space_is_transformed_onto_the_buffer) {
	static const pixman_box32_t corners[] = {{10, 20, 40, 60}, {20, 1040, 60, 1070},
		{1880, 1020, 1910, 1060}, {1860, 10, 1900, 40}, {1880, 20, 1910, 60}, {20, 10, 60, 40},
		{10, 1020, 40, 1060}, {1860, 1040, 1900, 1070}};
	assert_ok(dmg_tracker_resize(tracker, 1920, 1080));
	assert_ok(dmg_output_set_transform(output, (enum dmg_transform)_i));
	struct dmg_frame *frame = NULL;
	assert_ok(dmg_tracker_begin_age(tracker, 0, &frame));
	assert_ok(dmg_frame_commit(frame));
	add_color(rect(10, 20, 30, 40), RED);
	assert_ok(dmg_output_update(output));
	assert_boxes(dmg_accumulator_boxes(dmg_tracker_damage(tracker)), corners[_i]);
}
END_TEST

START_TEST(a_buffer_made_for_the_scale_is_shown_unfiltered_anywhere) {
	assert_ok(dmg_output_set_scale(output, 150));
	struct dmg_surface *surface = make_surface(126, 5, RED);
	assert_ok(dmg_surface_set_destination(surface, 101, 4));
	assert_ok(dmg_surface_commit(surface));
	add_surface(surface, _i, 0);
	run_checked_frame();
	assert_boxes(plan_box(WHOLE)->draws[0]->blend_clip, rect((_i * 5 + 2) / 4, 0, 126, 5));
	commit_damage(surface, rect(60, 2, 1, 1));
	assert_damage(rect((_i * 5 + 2) / 4 + 60, 2, 1, 1));
}
END_TEST

START_TEST(neighbours_share_their_edges) {
	static const int32_t edges[] = {0, 5, 9, 14};
	assert_ok(dmg_output_set_scale(output, 180));
	run_checked_frame();
	for (int32_t i = 0; i < 3; i++) {
		add_color(rect(3 * i, 0, 3, 2), HALF_BLACK);
		assert_damage({edges[i], 0, edges[i + 1], 3});
	}
}
END_TEST

START_TEST(only_the_bilinear_filter_widens_damage) {
	static const int32_t spans[][2] = {{19, 23}, {38, 46}, {76, 92}};
	const int32_t scale = 2 << _i;
	assert_ok(dmg_output_set_scale(output, 120 * scale));
	struct dmg_surface *surface = make_surface(20, 1, RED);
	struct dmg_node *node = add_surface(surface, 0, 0);
	run_checked_frame();
	commit_damage(surface, rect(10, 0, 1, 1));
	assert_damage({spans[_i][0], 0, spans[_i][1], scale});
	assert_ok(dmg_node_set_filter(node, DMG_FILTER_NEAREST));
	run_checked_frame();
	commit_damage(surface, rect(10, 0, 1, 1));
	assert_damage(rect(10 * scale, 0, scale, scale));
}
END_TEST

START_TEST(overlapping_damage_is_blended_once) {
	dmg_scene_set_background(scene, color_from_pixel(WHITE));
	struct dmg_surface *surface = make_surface(30, 30, HALF_BLACK);
	add_surface(surface, 0, 0);
	assert_damage(WHOLE);
	commit_damage(surface, rect(0, 0, 10, 10));
	commit_damage(surface, rect(5, 5, 10, 10));
	assert_damage(rect(0, 0, 10, 10), rect(5, 5, 10, 10));
	ck_assert_uint_eq(pixel_at(7, 7), 0xff7f7f7f);
}
END_TEST

START_TEST(moving_a_node_keeps_an_overlapping_one_intact) {
	struct dmg_node *still = add_color(rect(0, 0, 20, 20), RED);
	struct dmg_node *moving = add_color(rect(10, 10, 20, 20), GREEN);
	assert_ok((_i == 0 ? dmg_node_place_above : dmg_node_place_below)(moving, still));
	run_checked_frame();
	dmg_node_move(moving, 15, 15);
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(12, 12), RED);
	ck_assert_uint_eq(pixel_at(17, 17), _i == 0 ? GREEN : RED);
}
END_TEST

START_TEST(one_scaled_pixel_keeps_its_colour_to_the_edge) {
	struct dmg_surface *surface = make_surface(1, 1, RED);
	assert_ok(dmg_surface_set_destination(surface, 4, 4));
	assert_ok(dmg_surface_commit(surface));
	add_surface(surface, 0, 0);
	assert_damage(rect(0, 0, 4, 4));
	for (int32_t i = 0; i < 16; i++) {
		ck_assert_uint_eq(pixel_at(i % 4, i / 4), RED);
	}
}
END_TEST

START_TEST(one_scaled_pixel_looks_like_a_resampled_patch_of_it) {
	static const uint32_t pixels[] = {0xff123456, 0x80402001, 0x01010001, 0xfefd7f80};
	add_color(WHOLE, 0xff3070b0);
	for (int32_t side = 1; side <= 2; side++) {
		struct dmg_surface *surface = make_surface(side, side, pixels[_i]);
		assert_ok(dmg_surface_set_destination(surface, 9, 9));
		assert_ok(dmg_surface_commit(surface));
		for (int32_t step = 0; step < 16; step++) {
			struct dmg_node *node = add_surface(surface, 10 * step, 10 * side);
			dmg_node_set_opacity(node, (uint8_t)(17 * step));
		}
	}
	run_checked_frame();
	for (int32_t x = 0; x < 160; x++) {
		ck_assert_uint_eq(pixel_at(x, 14), pixel_at(x, 24));
	}
	ck_assert_uint_ne(pixel_at(150, 14), pixel_at(159, 14));
}
END_TEST

START_TEST(a_plan_maps_damage_back_to_its_source) {
	struct dmg_surface *surface = make_surface(100, 400, RED);
	assert_ok(dmg_surface_set_source(
		surface, (struct dmg_fixed_rect){0, 300 * 256, 100 * 256, 50 * 256}));
	assert_ok(dmg_surface_commit(surface));
	add_surface(surface, 70, 100);
	const struct dmg_draw *draw = plan_box(rect(100, 110, 20, 10))->draws[0];
	pixman_box32_t read;
	assert_ok(
		dmg_box_to_buffer(&read, draw->blend_clip.items[0], draw->mapping, DMG_ROUND_OUTWARD));
	assert_boxes(one_box(&read), rect(30, 310, 20, 10));
}
END_TEST

/* Squares are too many to cull the change by. Crossing bars are few, and cut it into 169 boxes. */
START_TEST(a_change_in_many_pieces_spreads_through_a_blur) {
	struct dmg_node *background = add_color(rect(20, 20, 300, 200), RED);
	for (int32_t i = 0; _i == 0 && i < 12 * 12; i++) {
		add_color(rect(30 + i % 12 * 24, 30 + i / 12 * 15, 4, 4), BLUE);
	}
	for (int32_t i = 0; _i == 1 && i < 12; i++) {
		add_color(rect(30 + i * 24, 20, 4, 200), BLUE);
		add_color(rect(20, 30 + i * 15, 300, 4), BLUE);
	}
	assert_ok(dmg_node_set_backdrop_radius(add_color(WHOLE, HALF_BLACK), 3));
	run_checked_frame();
	assert_ok(dmg_node_set_color(background, color_from_pixel(GREEN)));
	assert_damage(rect(17, 17, 306, 206));
}
END_TEST

START_TEST(a_node_keeps_its_user_data) {
	struct dmg_node *group = add_group(root);
	ck_assert_ptr_null(dmg_node_data(group));
	dmg_node_set_data(group, &group);
	ck_assert_ptr_eq(dmg_node_data(group), &group);
	ck_assert_ptr_null(dmg_node_data(root));
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, subsurfaces_are_not_clipped_to_their_parents);
	tcase_add_test(tests, swapped_subsurfaces_wait_for_their_parent);
	tcase_add_test(tests, a_moved_viewport_source_damages_the_whole_surface);
	tcase_add_test(tests, a_destroyed_subsurface_damages_its_place);
	tcase_add_test(tests, destroyed_subsurfaces_leave_their_siblings_undamaged);
	tcase_add_test(tests, a_relinked_subsurface_starts_at_the_origin);
	tcase_add_test(tests, every_node_of_a_surface_follows_it);
	tcase_add_test(tests, a_shrunken_opaque_region_damages_the_difference);
	tcase_add_test(tests, an_opaque_region_hides_nothing_outside_its_surface);
	tcase_add_test(tests, a_faded_node_hides_nothing);
	tcase_add_test(tests, a_rotated_output_repaints_every_buffer);
	tcase_add_test(tests, a_jumping_cursor_damages_two_places);
	tcase_add_test(tests, a_blur_spreads_damage_and_borrows_a_ring);
	tcase_add_test(tests, damage_spreads_before_higher_nodes_occlude_it);
	tcase_add_test(tests, stacked_blurs_add_their_radii);
	tcase_add_test(tests, an_outset_spreads_damage_up_to_the_clip);
	tcase_add_test(tests, huge_client_damage_is_clipped_to_the_surface);
	tcase_add_loop_test(tests, layout_space_is_transformed_onto_the_buffer, 0, 8);
	tcase_add_loop_test(tests, a_buffer_made_for_the_scale_is_shown_unfiltered_anywhere, 0, 4);
	tcase_add_test(tests, neighbours_share_their_edges);
	tcase_add_loop_test(tests, only_the_bilinear_filter_widens_damage, 0, 3);
	tcase_add_test(tests, overlapping_damage_is_blended_once);
	tcase_add_loop_test(tests, moving_a_node_keeps_an_overlapping_one_intact, 0, 2);
	tcase_add_test(tests, one_scaled_pixel_keeps_its_colour_to_the_edge);
	tcase_add_loop_test(tests, one_scaled_pixel_looks_like_a_resampled_patch_of_it, 0, 4);
	tcase_add_test(tests, a_plan_maps_damage_back_to_its_source);
	tcase_add_loop_test(tests, a_change_in_many_pieces_spreads_through_a_blur, 0, 2);
	tcase_add_test(tests, a_node_keeps_its_user_data);
}
