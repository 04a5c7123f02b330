/* What an output tells its owner: what entered and left, and when it needs an update or a frame. */
#include "fixture.h"

#define ENTERED(it) \
	{ .node = (it), .is_shown = true }
#define LEFT(it) \
	{ .node = (it) }
#define SURFACE_ENTERED(it) \
	{ .surface = (it), .is_shown = true }
#define SURFACE_LEFT(it) \
	{ .surface = (it) }

/* In any order. */
static bool changes_are(
	struct dmg_output *of, const struct dmg_visibility_change *expected, size_t count) {
	struct dmg_visibility_changes changes;
	assert_ok(dmg_output_visibility_changes(of, &changes));
	size_t found = 0;
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < changes.count; j++) {
			if (changes.items[j].node == expected[i].node &&
				changes.items[j].surface == expected[i].surface &&
				changes.items[j].is_shown == expected[i].is_shown) {
				found++;
				break;
			}
		}
	}
	return changes.count == count && found == count;
}

#define assert_changes(of, ...) \
	ck_assert(changes_are((of), (const struct dmg_visibility_change[]){__VA_ARGS__}, \
		sizeof((const struct dmg_visibility_change[]){__VA_ARGS__}) / \
			sizeof(struct dmg_visibility_change)))
#define assert_no_changes(of) ck_assert(changes_are((of), NULL, 0))

START_TEST(each_leaf_and_surface_is_announced_once) {
	assert_no_changes(output);
	struct dmg_node *group = add_group(root);
	struct dmg_surface *top = make_surface(20, 20, RED);
	struct dmg_surface *child = make_child(top, rect(30, 0, 5, 5), RED);
	put_in(group, add_surface(top, 0, 0));
	put_in(group, add_surface(top, 0, 50));
	struct dmg_node *color = put_in(group, add_color(rect(100, 0, 5, 5), RED));
	struct dmg_node *drawn = put_in(group, add_drawn(rect(110, 0, 5, 5)));
	struct dmg_node *buffer = put_in(group, add_buffer(rect(120, 0, 5, 5), RED));
	add_color(rect(400, 0, 5, 5), RED);
	assert_ok(dmg_node_set_group_opacity(group, 100));
	assert_ok(dmg_node_set_corner_radius(buffer, 2));
	assert_changes(output, SURFACE_ENTERED(top), SURFACE_ENTERED(child), ENTERED(color),
		ENTERED(drawn), ENTERED(buffer));
	assert_no_changes(output);
	dmg_node_move(group, 1, 1);
	commit_damage(top, rect(0, 0, 20, 20));
	assert_no_changes(output);
	dmg_node_set_visible(group, false);
	assert_changes(
		output, SURFACE_LEFT(top), SURFACE_LEFT(child), LEFT(color), LEFT(drawn), LEFT(buffer));
}
END_TEST

START_TEST(a_node_leaves_when_its_last_pixel_is_covered) {
	struct dmg_node *node = add_color(rect(10, 10, 10, 10), RED);
	struct dmg_node *cover = add_color(rect(11, 10, 50, 50), BLUE);
	assert_changes(output, ENTERED(node), ENTERED(cover));
	dmg_node_move(cover, 10, 10);
	assert_changes(output, LEFT(node));
	assert_ok(dmg_node_set_corner_radius(cover, 4));
	assert_changes(output, ENTERED(node));
	assert_ok(dmg_node_set_corner_radius(cover, 0));
	assert_changes(output, LEFT(node));
	assert_ok(dmg_node_set_color(cover, color_from_pixel(HALF_BLACK)));
	assert_changes(output, ENTERED(node));
}
END_TEST

START_TEST(changes_wait_through_frames_and_cancel_out) {
	struct dmg_node *stays = add_color(rect(0, 0, 5, 5), RED);
	struct dmg_node *passes = add_color(rect(10, 0, 5, 5), RED);
	run_checked_frame();
	ck_assert(dmg_output_shows_node(output, passes));
	dmg_node_set_visible(passes, false);
	run_checked_frame();
	assert_changes(output, ENTERED(stays));
	dmg_node_set_visible(stays, false);
	ck_assert(!dmg_output_shows_node(output, stays));
	dmg_node_set_visible(stays, true);
	assert_no_changes(output);
}
END_TEST

START_TEST(a_surface_leaves_with_its_last_node) {
	struct dmg_surface *surface = make_surface(20, 20, RED);
	struct dmg_node *first = add_surface(surface, 0, 0), *second = add_surface(surface, 50, 0);
	assert_changes(output, SURFACE_ENTERED(surface));
	dmg_node_destroy(first);
	assert_no_changes(output);
	dmg_node_destroy(second);
	assert_changes(output, SURFACE_LEFT(surface));
	add_surface(surface, 0, 0);
	assert_changes(output, SURFACE_ENTERED(surface));
}
END_TEST

START_TEST(what_is_destroyed_is_not_listed_and_what_replaces_it_is) {
	struct dmg_node *node = add_color(rect(0, 0, 5, 5), RED);
	struct dmg_surface *top = make_surface(20, 20, RED);
	struct dmg_surface *child = make_child(top, rect(30, 0, 5, 5), RED);
	add_surface(top, 50, 0);
	assert_changes(output, ENTERED(node), SURFACE_ENTERED(top), SURFACE_ENTERED(child));
	dmg_node_destroy(node);
	destroy_surface(top);
	if (_i == 1) {
		run_checked_frame();
	}
	struct dmg_node *shown = add_color(rect(0, 0, 5, 5), RED);
	add_color(rect(-5, 0, 5, 5), RED);
	add_color(rect(-5, 0, 5, 5), RED);
	assert_changes(output, ENTERED(shown), SURFACE_LEFT(child));
}
END_TEST

START_TEST(each_output_has_its_own_changes) {
	struct dmg_node *node = add_color(rect(380, 0, 20, 20), RED);
	struct dmg_output *right = add_display().output;
	assert_changes(right, ENTERED(node));
	dmg_output_move(right, 400, 0);
	assert_changes(right, LEFT(node));
	assert_changes(output, ENTERED(node));
	dmg_node_move(node, 400, 0);
	assert_changes(right, ENTERED(node));
	assert_changes(output, LEFT(node));
	assert_ok(dmg_output_set_scale(output, 60));
	assert_changes(output, ENTERED(node));
	assert_ok(dmg_tracker_resize(tracker, 100, 100));
	assert_changes(output, LEFT(node));
	assert_no_changes(right);
}
END_TEST

START_TEST(the_scene_may_change_while_the_list_is_read) {
	for (int32_t i = 0; i < 300; i++) {
		add_color(rect(i, 0, 1, 1), RED);
	}
	struct dmg_visibility_changes changes;
	assert_ok(dmg_output_visibility_changes(output, &changes));
	ck_assert_uint_eq(changes.count, 300);
	for (size_t i = 0; i < changes.count; i++) {
		dmg_node_destroy(changes.items[i].node);
		assert_ok(dmg_output_update(output));
	}
	ck_assert_ptr_null(dmg_node_next_child(root, NULL));
	assert_no_changes(output);
	assert_invalid(dmg_output_visibility_changes(output, NULL));
}
END_TEST

START_TEST(the_primary_output_shows_most_in_layout_space) {
	struct dmg_output *right = add_display().output;
	dmg_output_move(right, 400, 0);
	assert_ok(dmg_output_set_scale(right, 240));
	struct dmg_node *node = _i == 1 ? add_surface(make_surface(100, 50, RED), 0, 0)
									: add_color(rect(0, 0, 100, 50), RED);
	if (_i == 2) {
		node = dmg_node_parent(put_in(add_group(root), node));
	}
	ck_assert_ptr_eq(dmg_node_primary_output(node), output);
	dmg_node_move(node, 350, 0);
	ck_assert_ptr_eq(dmg_node_primary_output(node), output);
	dmg_node_move(node, 351, 0);
	ck_assert_ptr_eq(dmg_node_primary_output(node), right);
	add_color(rect(420, 0, 100, 10), BLUE);
	ck_assert_ptr_eq(dmg_node_primary_output(node), output);
	assert_ok(dmg_output_set_node_presentation(output, node, DMG_PRESENT_LEFT_OUT));
	ck_assert_ptr_eq(dmg_node_primary_output(node), right);
	dmg_output_destroy(right);
	ck_assert_ptr_null(dmg_node_primary_output(node));
}
END_TEST

START_TEST(what_is_not_part_of_a_node_adds_nothing_to_its_area) {
	struct dmg_output *right = add_display().output;
	dmg_output_move(right, 400, 0);
	add_color(rect(400, 0, 400, 300), BLUE);
	struct dmg_node *node = add_color(rect(340, 0, 100, 50), HALF_BLACK);
	add_color(rect(400, 0, 400, 300), HALF_BLACK);
	ck_assert_ptr_eq(dmg_node_primary_output(node), output);
}
END_TEST

struct calls {
	int32_t updates, frames, destructions;
};

static void count_update(void *data) {
	((struct calls *)data)->updates++;
}

static void count_frame(void *data) {
	((struct calls *)data)->frames++;
}

static void count_destruction(void *data) {
	((struct calls *)data)->destructions++;
}

/* Static, as the fixture destroys the outputs after a test has returned. */
static struct calls calls, other_calls;

static void count_calls(struct dmg_output *of, struct calls *counts) {
	*counts = (struct calls){0};
	const struct dmg_output_listener listener = {.size = sizeof(listener),
		.data = counts,
		.needs_update = count_update,
		.needs_frame = count_frame,
		.destroyed = count_destruction};
	assert_ok(dmg_output_set_listener(of, &listener));
}

#define assert_calls(counts, update_count, frame_count) \
	ck_assert_msg((counts).updates == (update_count) && (counts).frames == (frame_count), \
		"%d updates and %d frames", (counts).updates, (counts).frames)

START_TEST(an_output_asks_once_for_an_update_and_once_for_a_frame) {
	count_calls(output, &calls);
	struct dmg_node *node = add_color(rect(0, 0, 5, 5), RED);
	dmg_node_move(node, 5, 5);
	assert_calls(calls, 1, 0);
	assert_ok(dmg_output_update(output));
	assert_calls(calls, 1, 1);
	dmg_node_move(node, 6, 6);
	run_checked_frame();
	assert_calls(calls, 2, 1);
	assert_idle();
	dmg_node_destroy(node);
	assert_calls(calls, 3, 1);
	run_checked_frame();
	assert_calls(calls, 3, 2);
}
END_TEST

START_TEST(only_the_output_that_is_damaged_asks_for_a_frame) {
	struct dmg_node *hidden = add_color(rect(0, 0, 5, 5), RED);
	add_color(rect(0, 0, 10, 10), BLUE);
	const struct display right = add_display();
	dmg_output_move(right.output, 400, 0);
	assert_damage_on(right, WHOLE);
	run_checked_frame();
	count_calls(output, &calls);
	count_calls(right.output, &other_calls);
	dmg_node_move(hidden, 1, 1);
	assert_idle();
	assert_calls(other_calls, 1, 0);
	dmg_node_move(hidden, 500, 0);
	assert_idle();
	assert_calls(calls, 2, 0);
	assert_calls(other_calls, 2, 1);
}
END_TEST

START_TEST(every_kind_of_commit_asks_for_an_update) {
	struct dmg_surface *top = make_surface(20, 20, RED);
	add_surface(top, 0, 0);
	run_checked_frame();
	count_calls(output, &calls);
	dmg_surface_damage(top, 0, 0, 1, 1);
	assert_calls(calls, 0, 0);
	assert_ok(dmg_surface_commit(top));
	run_checked_frame();
	assert_calls(calls, 1, 1);
	struct dmg_surface *child = make_child(top, rect(30, 0, 5, 5), RED);
	run_checked_frame();
	assert_calls(calls, 2, 2);
	dmg_subsurface_unlink(child);
	assert_calls(calls, 3, 2);
	run_checked_frame();
	destroy_surface(top);
	run_checked_frame();
	assert_calls(calls, 4, 4);
}
END_TEST

START_TEST(a_change_of_the_output_or_the_background_asks_for_a_frame) {
	count_calls(output, &calls);
	for (int32_t i = 0; i < 8; i++) {
		// Each is set twice, and the second time is no change.
		dmg_output_move(output, 5, 5);
		assert_ok(dmg_output_set_scale(output, i < 2 ? 120 : 150));
		assert_ok(
			dmg_output_set_transform(output, i < 4 ? DMG_TRANSFORM_NORMAL : DMG_TRANSFORM_90));
		dmg_scene_set_background(scene, color_from_pixel(i < 6 ? BLACK : RED));
		assert_calls(calls, 0, i / 2 + 1);
		if (i % 2 == 0) {
			run_checked_frame();
		}
	}
}
END_TEST

START_TEST(a_change_during_a_frame_asks_for_the_next) {
	struct dmg_node *node = add_color(rect(0, 0, 5, 5), RED);
	assert_ok(dmg_output_update(output));
	struct dmg_frame *frame = NULL;
	assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
	count_calls(output, &calls);
	dmg_node_move(node, 1, 1);
	assert_ok(dmg_output_paint_frame(output, screen, frame));
	assert_ok(dmg_frame_commit(frame));
	assert_calls(calls, 1, 1);
}
END_TEST

START_TEST(a_new_listener_hears_of_the_next_change) {
	struct dmg_node *node = add_color(rect(0, 0, 5, 5), RED);
	count_calls(output, &calls);
	dmg_node_move(node, 1, 1);
	assert_calls(calls, 1, 0);
}
END_TEST

START_TEST(the_same_value_asks_for_no_update) {
	struct dmg_node *node = add_color(rect(0, 0, 50, 50), RED);
	struct dmg_node *buffer = add_buffer(rect(0, 0, 5, 5), RED);
	for (int i = 0; i < 2; i++) {
		count_calls(output, &calls);
		assert_ok(dmg_node_move_fractional(node, 0.5, 0.5));
		assert_ok(dmg_node_set_scale(node, 2, DMG_FILTER_FAST));
		assert_ok(dmg_node_set_group_opacity(node, 100));
		assert_ok(dmg_node_set_corner_radius(node, 9));
		assert_ok(dmg_node_set_backdrop_region(node, REGION(rect(0, 0, 9, 9))));
		assert_ok(dmg_output_set_node_presentation(output, buffer, DMG_PRESENT_LEFT_OUT));
		assert_ok(dmg_node_set_color(node, color_from_pixel(GREEN)));
		assert_ok(dmg_node_set_placement(node, DMG_PLACE_IN_GROUP));
		assert_ok(dmg_node_set_outset(node, 2));
		assert_ok(dmg_node_set_backdrop_radius(node, 2));
		assert_ok(dmg_node_set_filter(buffer, DMG_FILTER_NEAREST));
		ck_assert_int_eq(calls.updates, 1 - i);
		dmg_output_update(output);
	}
}
END_TEST

START_TEST(an_output_tells_of_its_end_once) {
	struct dmg_output *other = add_display().output;
	add_color(rect(0, 0, 5, 5), RED);
	run_checked_frame();
	count_calls(output, &calls);
	count_calls(other, &other_calls);
	assert_invalid(dmg_output_set_listener(other, &(struct dmg_output_listener){0}));
	dmg_output_destroy(other);
	ck_assert(calls.destructions == 0 && other_calls.destructions == 1);
	dmg_scene_destroy(scene);
	scene = NULL;
	ck_assert(calls.destructions == 1 && other_calls.destructions == 1);
	assert_calls(calls, 0, 0);
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, each_leaf_and_surface_is_announced_once);
	tcase_add_test(tests, a_node_leaves_when_its_last_pixel_is_covered);
	tcase_add_test(tests, changes_wait_through_frames_and_cancel_out);
	tcase_add_test(tests, a_surface_leaves_with_its_last_node);
	tcase_add_loop_test(tests, what_is_destroyed_is_not_listed_and_what_replaces_it_is, 0, 2);
	tcase_add_test(tests, each_output_has_its_own_changes);
	tcase_add_test(tests, the_scene_may_change_while_the_list_is_read);
	tcase_add_loop_test(tests, the_primary_output_shows_most_in_layout_space, 0, 3);
	tcase_add_test(tests, what_is_not_part_of_a_node_adds_nothing_to_its_area);
	tcase_add_test(tests, an_output_asks_once_for_an_update_and_once_for_a_frame);
	tcase_add_test(tests, only_the_output_that_is_damaged_asks_for_a_frame);
	tcase_add_test(tests, every_kind_of_commit_asks_for_an_update);
	tcase_add_test(tests, a_change_of_the_output_or_the_background_asks_for_a_frame);
	tcase_add_test(tests, a_change_during_a_frame_asks_for_the_next);
	tcase_add_test(tests, a_new_listener_hears_of_the_next_change);
	tcase_add_test(tests, the_same_value_asks_for_no_update);
	tcase_add_test(tests, an_output_tells_of_its_end_once);
}
