/* When the state of a subsurface takes effect. */
#include "probe.h"

static struct probe *root, *child, *grandchild;

static void set_up(void) {
	root = probe_create_shown(100, 100);
	child = probe_create_child(root, 20, 20);
	grandchild = probe_create_child(child, 20, 20);
	probe_commit(child);
	probe_commit(root);
	root->applied_count = child->applied_count = 0;
}

static void tear_down(void) {
	probe_destroy(root);
	probe_destroy(child);
	probe_destroy(grandchild);
}

static void assert_stack(struct probe *owner, struct probe *const *expected) {
	struct dmg_surface *surface = owner->surface, *entry = NULL;
	for (; *expected != NULL; expected++) {
		entry = dmg_surface_stack_next(surface, entry);
		ck_assert_ptr_eq(entry, (*expected)->surface);
	}
	ck_assert_ptr_null(dmg_surface_stack_next(surface, entry));
}

#define STACK(...) ((struct probe *const[]){__VA_ARGS__, NULL})

START_TEST(a_grandchild_is_not_clipped_to_its_parents) {
	dmg_subsurface_set_position(child->surface, 10, 10);
	dmg_subsurface_set_position(grandchild->surface, 5, -20);
	dmg_surface_damage(grandchild->surface, 1, 1, 2, 2);
	probe_commit(grandchild);
	probe_commit(child);
	probe_commit(root);
	assert_boxes(grandchild->last.surface_damage, BOXES(RECT(1, 1, 2, 2)));
	ck_assert_int_eq(100 + child->state->x + grandchild->state->x + 1, 116);
	ck_assert_int_eq(100 + child->state->y + grandchild->state->y + 1, 91);
	ck_assert(root->serial < child->serial && child->serial < grandchild->serial);
}
END_TEST

START_TEST(order_and_position_wait_for_the_parent_even_when_desynchronized) {
	struct probe *sibling = probe_create_child(root, 20, 20);
	assert_stack(root, STACK(root, child));
	probe_commit(root);
	dmg_subsurface_set_synchronized(child->surface, false);
	assert_ok(dmg_subsurface_place_above(child->surface, sibling->surface));
	dmg_subsurface_set_position(child->surface, 10, 10);
	probe_commit(child);
	assert_stack(root, STACK(root, child, sibling));
	ck_assert_int_eq(child->state->x, 0);
	probe_commit(root);
	assert_stack(root, STACK(root, sibling, child));
	ck_assert_int_eq(child->state->x, 10);
	probe_destroy(sibling);
	assert_stack(root, STACK(root, child));
}
END_TEST

START_TEST(a_grandchild_waits_until_its_own_parent_is_applied) {
	dmg_subsurface_set_synchronized(grandchild->surface, false);
	probe_commit(grandchild);
	probe_commit(root);
	probe_commit(child);
	ck_assert_int_eq(grandchild->applied_count, 0);
	probe_commit(root);
	probe_commit(root);
	ck_assert_int_eq(grandchild->applied_count, 1);
}
END_TEST

START_TEST(set_desync_applies_the_caches_of_descendants) {
	probe_commit(grandchild);
	dmg_subsurface_set_synchronized(grandchild->surface, false);
	ck_assert_int_eq(grandchild->applied_count, 0);
	dmg_subsurface_set_synchronized(child->surface, false);
	ck_assert_int_eq(grandchild->applied_count, 1);
	ck_assert_int_eq(child->applied_count, 0);
}
END_TEST

START_TEST(cached_commits_each_use_their_own_mapping_and_add_their_offsets) {
	dmg_surface_damage(child->surface, 1, 1, 1, 1);
	assert_ok(dmg_surface_set_buffer_scale(child->surface, 2));
	dmg_surface_offset(child->surface, 3, INT32_MIN);
	probe_commit(child);
	dmg_surface_damage(child->surface, 9, 9, 1, 1);
	assert_ok(dmg_surface_set_buffer_scale(child->surface, 1));
	dmg_surface_offset(child->surface, 4, -1);
	probe_commit(child);
	dmg_surface_damage(child->surface, 15, 15, 1, 1);
	dmg_subsurface_set_position(child->surface, 10, -10);
	probe_commit(root);
	ck_assert_int_eq(child->applied_count, 1);
	assert_boxes(child->last.upload_damage, BOXES(RECT(2, 2, 2, 2), RECT(9, 9, 1, 1)));
	ck_assert_int_eq(child->last.dx, 7);
	ck_assert_int_eq(child->state->x, 17);
	ck_assert_int_eq(child->state->y, INT32_MIN);
}
END_TEST

START_TEST(a_size_that_changes_and_returns_in_the_cache_loses_no_damage) {
	assert_ok(dmg_surface_attach(child->surface, 5, 5, false));
	probe_commit(child);
	assert_ok(dmg_surface_attach(child->surface, 20, 20, false));
	probe_commit(child);
	probe_commit(root);
	assert_boxes(child->last.upload_damage, BOXES(RECT(0, 0, 20, 20)));
	assert_boxes(child->last.surface_damage, BOXES(RECT(0, 0, 20, 20)));
}
END_TEST

START_TEST(an_unlinked_surface_keeps_its_cache_for_its_next_commit) {
	dmg_surface_damage(child->surface, 1, 1, 1, 1);
	probe_commit(child);
	dmg_subsurface_unlink(child->surface);
	assert_stack(root, STACK(root));
	probe_commit(root);
	ck_assert_int_eq(child->applied_count, 0);
	probe_commit(child);
	assert_boxes(child->last.upload_damage, BOXES(RECT(1, 1, 1, 1)));
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, a_grandchild_is_not_clipped_to_its_parents);
	tcase_add_test(tests, order_and_position_wait_for_the_parent_even_when_desynchronized);
	tcase_add_test(tests, a_grandchild_waits_until_its_own_parent_is_applied);
	tcase_add_test(tests, set_desync_applies_the_caches_of_descendants);
	tcase_add_test(tests, cached_commits_each_use_their_own_mapping_and_add_their_offsets);
	tcase_add_test(tests, a_size_that_changes_and_returns_in_the_cache_loses_no_damage);
	tcase_add_test(tests, an_unlinked_surface_keeps_its_cache_for_its_next_commit);
}
