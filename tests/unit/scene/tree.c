/* Reading the tree, finding the node at a point, and being told of destruction. */
#include <math.h>

#include "fixture.h"

START_TEST(children_are_listed_from_the_bottom_up) {
	struct dmg_node *group = add_group(root);
	struct dmg_node *first = put_in(group, add_color(rect(0, 0, 5, 5), RED));
	struct dmg_node *second = put_in(group, add_drawn(rect(0, 0, 5, 5)));
	assert_ok(dmg_node_set_group_opacity(group, 9));
	assert_ok(dmg_node_place_below(second, NULL));
	ck_assert_ptr_eq(dmg_node_next_child(group, NULL), second);
	ck_assert_ptr_eq(dmg_node_next_child(group, second), first);
	ck_assert_ptr_null(dmg_node_next_child(group, first));
	ck_assert_ptr_null(dmg_node_next_child(root, second));
	ck_assert_ptr_eq(dmg_node_parent(first), group);
	ck_assert_ptr_null(dmg_node_parent(root));
	run_checked_frame();
	dmg_node_destroy(second);
	ck_assert_ptr_eq(dmg_node_next_child(group, NULL), first);
}
END_TEST

START_TEST(a_node_tells_its_kind_and_size_before_any_update) {
	struct dmg_surface *surface = make_surface(7, 9, RED);
	make_child(surface, rect(20, 20, 5, 5), RED);
	struct dmg_node *nodes[] = {[DMG_NODE_GROUP] = add_group(root),
		[DMG_NODE_COLOR] = add_color(rect(0, 0, 7, 9), RED),
		[DMG_NODE_DRAWN] = add_drawn(rect(0, 0, 7, 9)),
		[DMG_NODE_SURFACE] = add_surface(surface, 0, 0),
		[DMG_NODE_BUFFER] = add_buffer(rect(0, 0, 7, 9), RED)};
	for (int i = 0; i < LENGTH(nodes); i++) {
		const struct dmg_node_info info = dmg_node_describe(nodes[i]);
		ck_assert_int_eq(info.kind, i);
		ck_assert(info.is_visible && info.scale == 1);
		ck_assert(info.width == (i == 0 ? 0 : 7) && info.height == (i == 0 ? 0 : 9));
		ck_assert_ptr_null(dmg_node_next_child(nodes[i], NULL));
	}
	destroy_surface(surface);
	ck_assert_int_eq(dmg_node_describe(nodes[DMG_NODE_SURFACE]).width, 0);
}
END_TEST

START_TEST(a_position_follows_the_moves_and_scales_of_ancestors) {
	struct dmg_node *outer = add_group(root), *inner = add_group(outer);
	struct dmg_node *node = put_in(inner, add_color(rect(10, -20, 7, 9), RED));
	assert_ok(dmg_node_move_fractional(outer, 100.25, -0.75));
	assert_ok(dmg_node_set_scale(outer, 0.5, DMG_FILTER_BILINEAR));
	dmg_node_move(inner, 8, 4);
	assert_ok(dmg_node_set_scale(inner, 3, DMG_FILTER_BILINEAR));
	dmg_node_set_visible(outer, false);
	const struct dmg_node_info info = dmg_node_describe(node);
	ck_assert(info.x == 119.25 && info.y == -28.75 && info.scale == 1.5);
	ck_assert(!info.is_visible && info.width == 7);
	dmg_node_move(outer, 100, -1);
	ck_assert(dmg_node_describe(outer).x == 100);
}
END_TEST

static struct dmg_node *node_at(double x, double y) {
	struct dmg_hit hit;
	return dmg_node_at(root, x, y, NULL, NULL, &hit) ? hit.node : NULL;
}

START_TEST(the_topmost_visible_node_is_hit_whatever_its_opacity) {
	struct dmg_node *lower = add_color(rect(10, 10, 20, 20), RED);
	struct dmg_node *upper = add_buffer(rect(20, 20, 20, 20), BLUE);
	ck_assert(node_at(10, 10) == lower && node_at(19.99, 25) == lower);
	ck_assert(node_at(20, 20) == upper && node_at(39.99, 39.99) == upper);
	ck_assert(node_at(9.99, 10) == NULL && node_at(40, 25) == NULL && node_at(25, 40) == NULL);
	dmg_node_set_opacity(upper, 0);
	assert_ok(dmg_node_set_group_opacity(upper, 0));
	assert_ok(dmg_node_set_outset(upper, 5));
	ck_assert(node_at(25, 25) == upper && node_at(41, 25) == NULL);
	assert_ok(dmg_node_place_above(lower, NULL));
	ck_assert_ptr_eq(node_at(25, 25), lower);
	dmg_node_set_visible(lower, false);
	ck_assert_ptr_eq(node_at(25, 25), upper);
	assert_ok(dmg_node_set_buffer(upper, NULL, NULL));
	ck_assert_ptr_null(node_at(25, 25));
}
END_TEST

START_TEST(a_hit_names_the_subsurface_and_the_point_in_its_units) {
	struct dmg_surface *top = make_surface(100, 100, RED);
	struct dmg_surface *child = make_child(top, rect(90, 90, 40, 40), GREEN);
	struct dmg_surface *grandchild = make_child(child, rect(20, 20, 10, 10), BLUE);
	struct dmg_node *window = add_surface(top, 200, 100);
	assert_ok(dmg_node_set_scale(window, 0.5, DMG_FILTER_BILINEAR));
	struct dmg_hit hit;
	ck_assert(dmg_node_at(root, 256, 157.25, NULL, NULL, &hit));
	ck_assert(hit.node == window && hit.surface == grandchild && hit.x == 2 && hit.y == 4.5);
	ck_assert(dmg_node_at(root, 246, 147, NULL, NULL, &hit) && hit.surface == child);
	assert_ok(dmg_subsurface_place_below(child, top));
	assert_ok(dmg_surface_commit(top));
	ck_assert(dmg_node_at(root, 246, 147, NULL, NULL, &hit));
	ck_assert(hit.surface == top && hit.x == 92 && hit.y == 94);
	dmg_surface_detach(child);
	assert_ok(dmg_surface_commit(child));
	ck_assert_ptr_null(node_at(256, 157.25));
	destroy_surface(top);
	ck_assert_ptr_null(node_at(201, 101));
}
END_TEST

static bool refuse_one(void *refused, const struct dmg_hit *hit) {
	return hit->node != refused && hit->surface != refused;
}

START_TEST(what_the_input_test_refuses_is_passed_over) {
	struct dmg_node *beneath = add_color(rect(-5, -5, 50, 50), RED);
	struct dmg_surface *top = make_surface(100, 100, RED);
	struct dmg_surface *child = make_child(top, rect(10, 10, 10, 10), GREEN);
	struct dmg_node *window = add_surface(top, 0, 0);
	struct dmg_hit hit;
	ck_assert(dmg_node_at(root, 15, 16, refuse_one, child, &hit));
	ck_assert(hit.surface == top && hit.x == 15 && hit.y == 16);
	ck_assert(dmg_node_at(root, 15, 16, refuse_one, top, &hit) && hit.surface == child);
	ck_assert(dmg_node_at(root, 15, 16, refuse_one, window, &hit));
	ck_assert(hit.node == beneath && hit.surface == NULL && hit.x == 20 && hit.y == 21);
	ck_assert(!dmg_node_at(root, 80, 80, refuse_one, window, &hit));
}
END_TEST

START_TEST(a_search_of_a_subtree_obeys_its_ancestors) {
	struct dmg_node *outer = add_group(root), *inner = add_group(outer);
	struct dmg_node *node = put_in(inner, add_color(rect(0, 0, 100, 100), RED));
	add_color(WHOLE, BLUE);
	dmg_node_move(outer, 50, 50);
	dmg_node_set_clip(outer, &(pixman_box32_t){0, 0, 20, 20});
	struct dmg_hit hit;
	ck_assert(dmg_node_at(inner, 60, 65, NULL, NULL, &hit) && hit.node == node && hit.y == 15);
	ck_assert(dmg_node_at(node, 60, 65, NULL, NULL, &hit));
	ck_assert(!dmg_node_at(inner, 70, 65, NULL, NULL, &hit));
	dmg_node_set_visible(outer, false);
	ck_assert(!dmg_node_at(inner, 60, 65, NULL, NULL, &hit));
}
END_TEST

START_TEST(hits_agree_with_the_painted_clip_and_corners) {
	struct dmg_surface *top = make_surface(60, 40, WHITE);
	make_child(top, rect(50, 10, 30, 10), WHITE);
	struct dmg_node *window = add_surface(top, 10, 10);
	assert_ok(dmg_node_set_corner_radius(window, _i < 2 ? 12 : 500));
	assert_ok(dmg_node_set_scale(window, 2, DMG_FILTER_NEAREST));
	dmg_node_set_clip(window, _i % 2 == 0 ? NULL : &(pixman_box32_t){5, 5, 55, 35});
	run_checked_frame();
	int32_t wrong = 0;
	for (int32_t y = 0; y < 100; y++) {
		for (int32_t x = 0; x < 180; x++) {
			wrong += pixel_at(x, y) == (node_at(x + 0.5, y + 0.5) != NULL ? BLACK : WHITE);
		}
	}
	ck_assert_int_eq(wrong, 0);
	ck_assert_ptr_eq(node_at(70, 50), window);
}
END_TEST

START_TEST(a_point_that_is_not_finite_hits_nothing) {
	add_color(WHOLE, RED);
	assert_ok(dmg_node_set_corner_radius(add_color(WHOLE, RED), 5));
	ck_assert(node_at(NAN, 5) == NULL && node_at(5, NAN) == NULL);
	ck_assert(node_at(INFINITY, 5) == NULL && node_at(5, -1e300) == NULL);
}
END_TEST

/* The user data of a node whose destruction is watched. */
struct watch {
	struct dmg_node *node;
	/* From 1, or 0 if it was not told. */
	int32_t order;
	/* What its function destroys. */
	struct dmg_node *victim;
};

static int32_t destroyed_count;

static void note_destroyed(void *data, struct dmg_node *node) {
	struct watch *watch = data;
	ck_assert(watch->node == node && watch->order == 0);
	ck_assert(dmg_node_describe(node).is_visible);
	watch->order = ++destroyed_count;
	dmg_node_destroy(watch->victim);
}

static struct dmg_node *watch_node(struct watch *watch, struct dmg_node *node) {
	destroyed_count = 0;
	*watch = (struct watch){.node = node};
	assert_ok(dmg_node_set_addon(node, note_destroyed, watch));
	return node;
}

START_TEST(a_group_is_told_before_its_descendants) {
	struct watch watches[4];
	struct dmg_node *group = watch_node(&watches[0], add_group(root));
	struct dmg_node *inner = watch_node(&watches[1], add_group(group));
	struct dmg_surface *top = make_surface(10, 10, RED);
	struct dmg_surface *child = make_child(top, rect(0, 0, 5, 5), RED);
	put_in(inner, watch_node(&watches[2], add_surface(top, 0, 0)));
	put_in(group, watch_node(&watches[3], add_buffer(rect(5, 5, 5, 5), RED)));
	assert_ok(dmg_node_set_addon(watches[3].node, note_destroyed, NULL));
	assert_ok(dmg_node_set_corner_radius(watches[2].node, 2));
	run_checked_frame();
	destroy_surface(child);
	run_checked_frame();
	ck_assert_int_eq(destroyed_count, 0);
	dmg_node_destroy(group);
	ck_assert(watches[0].order == 1 && watches[1].order == 2 && watches[2].order == 3);
	assert_damage(rect(0, 0, 10, 10));
	ck_assert_int_eq(destroyed_count, 3);
}
END_TEST

/* Odd rounds have shown the nodes, and the last two destroy the scene. */
START_TEST(a_destroy_function_may_destroy_other_nodes) {
	struct watch watches[6];
	struct dmg_node *group = watch_node(&watches[0], add_group(root));
	for (int32_t i = 1; i < 6; i++) {
		put_in(i < 5 ? group : root, watch_node(&watches[i], add_color(rect(i, 0, 1, 1), RED)));
	}
	// Its child, the next sibling, one in another group, and one that is being destroyed.
	watches[0].victim = watches[4].node;
	watches[1].victim = watches[2].node;
	watches[3].victim = watches[5].node;
	watches[5].victim = watches[3].node;
	watches[2].victim = watches[2].node;
	if (_i % 2 == 1) {
		run_checked_frame();
	}
	if (_i < 2) {
		dmg_node_destroy(group);
		ck_assert_ptr_null(dmg_node_next_child(root, NULL));
	} else {
		dmg_scene_destroy(scene);
		scene = NULL;
	}
	ck_assert_int_eq(destroyed_count, 6);
	if (_i == 1) {
		assert_damage(rect(1, 0, 5, 1));
	}
}
END_TEST

static void destroy_node(void *data, struct dmg_node *node) {
	dmg_node_destroy(data);
	ck_assert(dmg_node_describe(node).is_visible);
	destroyed_count++;
}

/* The leaf destroys a bystander, and that the leaf's parent or grandparent. */
START_TEST(an_addon_may_lead_to_the_destruction_of_an_ancestor) {
	struct dmg_node *outer = add_group(root), *inner = add_group(outer);
	struct dmg_node *leaf = add_color(rect(0, 0, 5, 5), RED), *bystander = add_group(root);
	put_in(inner, leaf);
	put_in(inner, add_color(rect(5, 0, 5, 5), BLUE));
	assert_ok(dmg_node_set_addon(leaf, destroy_node, bystander));
	assert_ok(dmg_node_set_addon(bystander, destroy_node, _i % 2 == 0 ? inner : outer));
	run_checked_frame();
	destroyed_count = 0;
	dmg_node_destroy(_i < 2 ? leaf : inner);
	ck_assert_int_eq(destroyed_count, 2);
	ck_assert_ptr_eq(dmg_node_next_child(root, NULL), _i % 2 == 0 ? outer : NULL);
	assert_damage(rect(0, 0, 10, 5));
}
END_TEST

static void keep_first_child(void *data, struct dmg_node *node) {
	put_in(root, dmg_node_next_child(node, NULL));
	*(struct dmg_node **)data = add_color(rect(50, 0, 5, 5), GREEN);
	run_checked_frame();
}

START_TEST(a_destroy_function_may_keep_a_child_add_a_node_and_paint) {
	struct dmg_node *group = add_group(root), *added = NULL;
	put_in(group, add_color(rect(0, 0, 5, 5), RED));
	put_in(group, add_color(rect(10, 0, 5, 5), BLUE));
	assert_ok(dmg_node_set_addon(group, keep_first_child, (void *)&added));
	run_checked_frame();
	dmg_node_destroy(group);
	assert_damage(rect(10, 0, 5, 5));
	ck_assert(count_pixels(RED) == 25 && count_pixels(BLUE) == 0 && node_at(50, 0) == added);
}
END_TEST

static void note_newer_destroyed(void *data, struct dmg_node *node) {
	ck_assert_ptr_nonnull(dmg_node_addon(node, note_destroyed));
	ck_assert_ptr_null(dmg_node_addon(node, note_newer_destroyed));
	assert_invalid(dmg_node_set_addon(node, note_newer_destroyed, data));
	((struct watch *)data)->order = ++destroyed_count;
}

START_TEST(a_node_has_an_addon_for_each_function_and_the_newest_is_told_first) {
	struct watch older, replaced = {0}, newer = {0};
	struct dmg_node *group = watch_node(&older, add_group(root));
	ck_assert_ptr_null(dmg_node_addon(group, note_newer_destroyed));
	assert_ok(dmg_node_set_addon(group, note_newer_destroyed, NULL));
	assert_ok(dmg_node_set_addon(group, note_newer_destroyed, &replaced));
	assert_ok(dmg_node_set_addon(group, note_newer_destroyed, &newer));
	assert_invalid(dmg_node_set_addon(group, NULL, &newer));
	ck_assert_ptr_eq(dmg_node_addon(group, note_newer_destroyed), &newer);
	ck_assert_ptr_eq(dmg_node_addon(group, note_destroyed), &older);
	dmg_node_destroy(group);
	ck_assert(newer.order == 1 && older.order == 2 && replaced.order == 0);
}
END_TEST

START_TEST(the_root_is_told_only_with_the_scene) {
	struct watch watch;
	dmg_node_destroy(watch_node(&watch, root));
	ck_assert_int_eq(watch.order, 0);
	dmg_scene_destroy(scene);
	scene = NULL;
	ck_assert_int_eq(watch.order, 1);
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, children_are_listed_from_the_bottom_up);
	tcase_add_test(tests, a_node_tells_its_kind_and_size_before_any_update);
	tcase_add_test(tests, a_position_follows_the_moves_and_scales_of_ancestors);
	tcase_add_test(tests, the_topmost_visible_node_is_hit_whatever_its_opacity);
	tcase_add_test(tests, a_hit_names_the_subsurface_and_the_point_in_its_units);
	tcase_add_test(tests, what_the_input_test_refuses_is_passed_over);
	tcase_add_test(tests, a_search_of_a_subtree_obeys_its_ancestors);
	tcase_add_loop_test(tests, hits_agree_with_the_painted_clip_and_corners, 0, 4);
	tcase_add_test(tests, a_point_that_is_not_finite_hits_nothing);
	tcase_add_test(tests, a_group_is_told_before_its_descendants);
	tcase_add_loop_test(tests, a_destroy_function_may_destroy_other_nodes, 0, 4);
	tcase_add_loop_test(tests, an_addon_may_lead_to_the_destruction_of_an_ancestor, 0, 4);
	tcase_add_test(tests, a_destroy_function_may_keep_a_child_add_a_node_and_paint);
	tcase_add_test(tests, a_node_has_an_addon_for_each_function_and_the_newest_is_told_first);
	tcase_add_test(tests, the_root_is_told_only_with_the_scene);
}
