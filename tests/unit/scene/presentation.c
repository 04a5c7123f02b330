/* Nodes and surfaces that one output leaves out or has on a plane, and direct scan-out. */
#include "fixture.h"

START_TEST(a_cursor_that_a_capture_leaves_out_damages_only_the_screen) {
	add_color(WHOLE, BLUE);
	struct dmg_node *cursor = add_buffer(rect(10, 10, 16, 16), WHITE);
	const struct display capture = add_display();
	run_checked_frame();
	assert_ok(dmg_output_set_node_presentation(capture.output, cursor, DMG_PRESENT_LEFT_OUT));
	assert_idle();
	assert_damage_on(capture, rect(10, 10, 16, 16));
	ck_assert_uint_eq(image_pixel(capture.image, 10, 10), BLUE);
	dmg_node_move(cursor, 50, 50);
	assert_damage(rect(10, 10, 16, 16), rect(50, 50, 16, 16));
	ck_assert_int_eq(dmg_output_update(capture.output), DMG_IDLE);
	ck_assert(!dmg_output_shows_node(capture.output, cursor));
	assert_ok(dmg_output_set_node_presentation(capture.output, cursor, DMG_PRESENT_COMPOSITED));
	assert_idle();
	assert_damage_on(capture, rect(50, 50, 16, 16));
}
END_TEST

START_TEST(a_capture_shows_what_is_beneath_a_private_window) {
	struct dmg_node *beneath = add_color(rect(20, 20, 10, 10), RED), *window = add_group(root);
	struct dmg_node *content = put_in(window, add_color(rect(0, 0, 100, 100), BLUE));
	assert_ok(dmg_node_set_corner_radius(content, 8));
	const struct display capture = add_display();
	assert_ok(dmg_output_set_node_presentation(capture.output, window, DMG_PRESENT_LEFT_OUT));
	assert_damage_on(capture, rect(0, 0, 100, 100));
	run_checked_frame();
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(GREEN)));
	assert_idle();
	assert_damage_on(capture, rect(20, 20, 10, 10));
	ck_assert_uint_eq(image_pixel(capture.image, 20, 20), GREEN);

	struct dmg_node *popup = put_in(window, add_color(rect(200, 0, 10, 10), HALF_BLACK));
	assert_ok(dmg_node_set_backdrop_radius(popup, 4));
	ck_assert_int_eq(dmg_output_update(capture.output), DMG_IDLE);
	put_in(root, popup);
	assert_damage_on(capture, rect(200, 0, 10, 10));
	dmg_node_destroy(window);
	ck_assert_int_eq(dmg_output_update(capture.output), DMG_IDLE);
}
END_TEST

START_TEST(a_surface_is_left_out_in_all_its_nodes_without_its_subsurfaces) {
	struct dmg_surface *top = make_surface(20, 20, RED);
	make_child(top, rect(30, 0, 5, 5), GREEN);
	assert_ok(dmg_output_set_surface_presentation(output, top, DMG_PRESENT_LEFT_OUT));
	add_surface(top, 0, 0);
	add_surface(top, 0, 100);
	assert_damage(rect(30, 0, 5, 5), rect(30, 100, 5, 5));
	commit_damage(top, rect(0, 0, 20, 20));
	assert_idle();
	assert_ok(dmg_output_set_surface_presentation(output, top, DMG_PRESENT_COMPOSITED));
	assert_damage(rect(0, 0, 20, 20), rect(0, 100, 20, 20));
}
END_TEST

static struct dmg_surface *player, *video;

/* A player whose opaque video of 60x40 at 20,20 is on a plane. */
static struct dmg_node *add_player(void) {
	player = make_surface(100, 100, BLUE);
	video = make_child(player, rect(20, 20, 60, 40), RED);
	commit_opaque(video, rect(0, 0, 60, 40));
	struct dmg_node *window = add_surface(player, 0, 0);
	run_checked_frame();
	assert_ok(dmg_output_set_surface_presentation(output, video, DMG_PRESENT_ON_PLANE));
	assert_damage(rect(20, 20, 60, 40));
	return window;
}

START_TEST(a_video_on_a_plane_leaves_the_output_idle_and_counts_as_shown) {
	add_player();
	const struct display capture = add_display();
	commit_damage(video, rect(0, 0, 60, 40));
	assert_idle();
	assert_damage_on(capture, rect(20, 20, 60, 40));
	ck_assert(dmg_output_shows_surface(output, video));
	assert_ok(dmg_output_set_surface_presentation(output, video, DMG_PRESENT_ON_PLANE));
	assert_idle();
	assert_ok(dmg_output_set_surface_presentation(output, video, DMG_PRESENT_COMPOSITED));
	assert_damage(rect(20, 20, 60, 40));
	ck_assert_int_eq(count_pixels(RED), 60 * 40);
}
END_TEST

START_TEST(a_plane_hides_what_is_beneath_and_leaves_a_hole) {
	add_player();
	ck_assert_int_eq(count_pixels(0), 60 * 40);
	const struct dmg_draw *hole = plan_box(WHOLE)->draws[1];
	ck_assert_int_eq(hole->kind, DMG_DRAW_HOLE);
	assert_boxes(hole->opaque_clip, rect(20, 20, 60, 40));
	commit_damage(player, rect(70, 30, 20, 1));
	assert_damage(rect(80, 30, 10, 1));
	struct dmg_node *subtitles = add_color(rect(30, 50, 20, 5), HALF_BLACK);
	assert_damage(rect(30, 50, 20, 5));
	ck_assert_uint_eq(pixel_at(30, 50), HALF_BLACK);
	dmg_node_destroy(subtitles);
	add_color(rect(20, 20, 60, 40), GREEN);
	ck_assert(!dmg_output_shows_surface(output, video));
}
END_TEST

START_TEST(a_hole_follows_its_plane) {
	struct dmg_node *window = add_player();
	dmg_subsurface_set_position(video, 30, 20);
	assert_ok(dmg_surface_commit(player));
	run_checked_frame();
	ck_assert(pixel_at(29, 20) == BLUE && pixel_at(89, 20) == 0);
	commit_opaque(video, rect(0, 0, 10, 40));
	assert_damage(rect(40, 20, 50, 40));
	ck_assert_int_eq(count_pixels(0), 10 * 40);
	destroy_surface(video);
	assert_damage(rect(30, 20, 10, 40));
	dmg_node_destroy(window);
	assert_damage(rect(0, 0, 100, 100));
}
END_TEST

START_TEST(a_new_buffer_on_a_plane_makes_no_damage) {
	struct dmg_node *node = add_buffer(rect(0, 0, 64, 36), RED);
	assert_ok(dmg_output_set_node_presentation(output, node, DMG_PRESENT_ON_PLANE));
	run_checked_frame();
	show_image(node, make_image(PIXMAN_x8r8g8b8, 64, 36, GREEN));
	assert_idle();
}
END_TEST

START_TEST(a_translucent_cursor_on_a_plane_moves_without_damage) {
	struct dmg_node *beneath = add_color(WHOLE, BLUE);
	struct dmg_node *cursor = add_buffer(rect(10, 10, 16, 16), HALF_BLACK);
	assert_ok(dmg_output_set_node_presentation(output, cursor, DMG_PRESENT_ON_PLANE));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(BLUE), 400 * 300);
	for (int32_t x = 380; x < 420; x += 10) {
		dmg_node_move(cursor, x, 0);
		assert_idle();
		ck_assert(dmg_output_shows_node(output, cursor) == (x < 400));
	}
	dmg_node_move(cursor, 0, 0);
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(RED)));
	assert_damage(WHOLE);
	dmg_node_destroy(cursor);
	assert_idle();
}
END_TEST

START_TEST(the_highest_presentation_counts) {
	struct dmg_node *window = add_player();
	assert_ok(dmg_output_set_node_presentation(output, root, DMG_PRESENT_LEFT_OUT));
	assert_ok(dmg_output_set_node_presentation(output, window, DMG_PRESENT_ON_PLANE));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(BLACK), 400 * 300);
	assert_ok(dmg_output_set_node_presentation(output, root, DMG_PRESENT_COMPOSITED));
	assert_ok(dmg_output_set_surface_presentation(output, video, DMG_PRESENT_LEFT_OUT));
	assert_idle();
	ck_assert(dmg_output_shows_surface(output, player) && !dmg_output_shows_surface(output, video));
}
END_TEST

START_TEST(a_presentation_ends_with_its_output) {
	struct dmg_surface *surface = make_surface(10, 10, RED);
	struct dmg_node *node = add_surface(surface, 0, 0);
	struct dmg_output *capture = add_display().output;
	assert_ok(dmg_output_set_node_presentation(capture, node, DMG_PRESENT_LEFT_OUT));
	assert_ok(dmg_output_set_surface_presentation(capture, surface, DMG_PRESENT_LEFT_OUT));
	dmg_output_destroy(capture);
	commit_damage(surface, rect(0, 0, 1, 1));
	ck_assert_uint_eq(image_pixel(add_display().image, 5, 5), RED);
}
END_TEST

START_TEST(a_bad_presentation_is_refused) {
	struct dmg_surface *surface = make_surface(10, 10, RED);
	struct dmg_scene *other = NULL;
	assert_ok(dmg_scene_create(&other));
	assert_invalid(
		dmg_output_set_node_presentation(output, dmg_scene_root(other), DMG_PRESENT_LEFT_OUT));
	dmg_scene_destroy(other);
	assert_invalid(dmg_output_set_node_presentation(output, NULL, DMG_PRESENT_LEFT_OUT));
	assert_invalid(dmg_output_set_node_presentation(output, root, (enum dmg_presentation)3));
	assert_invalid(dmg_output_set_surface_presentation(output, NULL, DMG_PRESENT_LEFT_OUT));
	assert_invalid(dmg_output_set_surface_presentation(output, surface, (enum dmg_presentation)3));
}
END_TEST

static bool scans_out(const struct dmg_node *node) {
	const struct dmg_draw *draw = dmg_output_scanout(output);
	ck_assert(draw == NULL || draw->node == node);
	return draw != NULL;
}

START_TEST(one_opaque_buffer_that_fills_the_output_is_scanned_out) {
	ck_assert_ptr_null(dmg_output_scanout(output));
	add_color(WHOLE, BLUE);
	ck_assert_ptr_null(dmg_output_scanout(output));
	struct dmg_node *game = add_buffer(WHOLE, RED);
	ck_assert(scans_out(game));
	add_color(WHOLE, 0);
	ck_assert(scans_out(game));
	dmg_node_move(game, -1, 0);
	ck_assert(!scans_out(game));
	assert_ok(dmg_node_resize(game, 800, 600));
	ck_assert(scans_out(game));
	assert_boxes(one_box(&dmg_output_scanout(output)->box), rect(-1, 0, 800, 600));
	dmg_node_set_clip(game, &(pixman_box32_t){0, 0, 800, 299});
	ck_assert(!scans_out(game));
	dmg_node_set_clip(game, NULL);
	show_image(game, make_image(PIXMAN_a8r8g8b8, 400, 300, RED));
	ck_assert(!scans_out(game));
}
END_TEST

START_TEST(a_surface_is_scanned_out_if_its_opaque_region_is_whole) {
	struct dmg_surface *top = make_surface(10, 10, BLUE), *game = make_child(top, WHOLE, RED);
	struct dmg_node *window = add_surface(top, 0, 0);
	commit_opaque(game, rect(0, 0, 400, 299));
	ck_assert(!scans_out(window));
	commit_opaque(game, WHOLE);
	ck_assert(scans_out(window));
	ck_assert_ptr_eq(dmg_output_scanout(output)->surface, game);
	dmg_surface_set_opacity(game, 254);
	assert_ok(dmg_surface_commit(game));
	ck_assert(!scans_out(window));
}
END_TEST

START_TEST(an_effect_prevents_scan_out_while_it_lasts) {
	struct dmg_node *game = add_buffer(WHOLE, RED);
	assert_ok(dmg_node_set_corner_radius(game, 1));
	ck_assert(!scans_out(game));
	assert_ok(dmg_node_set_corner_radius(game, 0));
	assert_ok(dmg_node_set_group_opacity(game, 254));
	ck_assert(!scans_out(game));
	assert_ok(dmg_node_set_group_opacity(game, 255));
	ck_assert(scans_out(game));
}
END_TEST

START_TEST(a_cursor_prevents_scan_out_unless_it_is_painted_elsewhere) {
	struct dmg_node *game = add_buffer(WHOLE, RED);
	struct dmg_node *cursor = add_buffer(rect(399, 299, 16, 16), HALF_BLACK);
	ck_assert(!scans_out(game));
	assert_ok(dmg_output_set_node_presentation(output, cursor, DMG_PRESENT_ON_PLANE));
	ck_assert(scans_out(game));
	assert_ok(dmg_output_set_node_presentation(output, cursor, DMG_PRESENT_LEFT_OUT));
	ck_assert(scans_out(game));
	assert_damage(WHOLE);
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, a_cursor_that_a_capture_leaves_out_damages_only_the_screen);
	tcase_add_test(tests, a_capture_shows_what_is_beneath_a_private_window);
	tcase_add_test(tests, a_surface_is_left_out_in_all_its_nodes_without_its_subsurfaces);
	tcase_add_test(tests, a_video_on_a_plane_leaves_the_output_idle_and_counts_as_shown);
	tcase_add_test(tests, a_plane_hides_what_is_beneath_and_leaves_a_hole);
	tcase_add_test(tests, a_hole_follows_its_plane);
	tcase_add_test(tests, a_new_buffer_on_a_plane_makes_no_damage);
	tcase_add_test(tests, a_translucent_cursor_on_a_plane_moves_without_damage);
	tcase_add_test(tests, the_highest_presentation_counts);
	tcase_add_test(tests, a_presentation_ends_with_its_output);
	tcase_add_test(tests, a_bad_presentation_is_refused);
	tcase_add_test(tests, one_opaque_buffer_that_fills_the_output_is_scanned_out);
	tcase_add_test(tests, a_surface_is_scanned_out_if_its_opaque_region_is_whole);
	tcase_add_test(tests, an_effect_prevents_scan_out_while_it_lasts);
	tcase_add_test(tests, a_cursor_prevents_scan_out_unless_it_is_painted_elsewhere);
}
