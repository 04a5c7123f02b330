/* When the state of a subsurface takes effect. */
#include <string.h>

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

START_TEST(cached_commits_each_use_their_own_mapping) {
	dmg_surface_damage(child->surface, 1, 1, 1, 1);
	assert_ok(dmg_surface_set_buffer_scale(child->surface, 2));
	probe_commit(child);
	dmg_surface_damage(child->surface, 9, 9, 1, 1);
	assert_ok(dmg_surface_set_buffer_scale(child->surface, 1));
	probe_commit(child);
	dmg_surface_damage(child->surface, 15, 15, 1, 1);
	probe_commit(root);
	ck_assert_int_eq(child->applied_count, 1);
	assert_boxes(child->last.upload_damage, BOXES(RECT(2, 2, 2, 2), RECT(9, 9, 1, 1)));
}
END_TEST

START_TEST(a_subsurface_ignores_its_offset) {
	dmg_subsurface_set_synchronized(child->surface, _i == 0);
	dmg_subsurface_set_position(child->surface, 20, 20);
	probe_commit(root);
	for (int i = 0; i < 3; i++) {
		dmg_surface_offset(child->surface, 5, 7);
		probe_commit(child);
		probe_commit(root);
	}
	ck_assert(child->state->x == 20 && child->state->y == 20);
	ck_assert(child->last.dx == 0 && child->last.dy == 0);
}
END_TEST

START_TEST(position_and_order_wait_for_the_next_commit_of_the_parent) {
	probe_commit(child);
	dmg_subsurface_set_position(grandchild->surface, 50, 50);
	assert_ok(dmg_subsurface_place_below(grandchild->surface, child->surface));
	probe_commit(root);
	ck_assert(grandchild->state->x == 0 && grandchild->state->y == 0);
	assert_stack(child, STACK(child, grandchild));
	probe_commit(child);
	probe_commit(root);
	ck_assert(grandchild->state->x == 50 && grandchild->state->y == 50);
	assert_stack(child, STACK(grandchild, child));
}
END_TEST

START_TEST(a_commit_takes_only_what_its_children_committed_before_it) {
	if (_i == 1) {
		assert_ok(dmg_surface_attach(grandchild->surface, 25, 20, false));
		probe_commit(grandchild);
	}
	probe_commit(child);
	assert_ok(dmg_surface_attach(grandchild->surface, 30, 20, false));
	probe_commit(grandchild);
	probe_commit(root);
	ck_assert_int_eq(grandchild->state->width, _i == 1 ? 25 : 20);
	probe_commit(child);
	probe_commit(root);
	ck_assert_int_eq(grandchild->state->width, 30);
}
END_TEST

/* Placing many children at one spot uses up the numbers that order them. */
START_TEST(a_crowded_stack_keeps_its_order_in_each_queued_update) {
	enum {
		COUNT = 200
	};
	struct probe *shown[COUNT + 3] = {child, grandchild}, *next[COUNT + 3] = {child, grandchild};
	struct random random = {(uint64_t)_i};
	for (int i = 2; i < COUNT + 2; i++) {
		next[i] = probe_create_child(child, 1, 1);
	}
	for (int round = 0; round < 40; round++) {
		probe_commit(child);
		memcpy(shown, next, sizeof(shown));
		const int spot = (round % 4 == 0 ? 0 : random_between(&random, 0, COUNT - 1));
		for (int i = 0; i < 150; i++) {
			const int from = random_between(&random, spot + 1, COUNT + 1);
			struct probe *moved = next[from];
			if (moved != child) {
				require_ok(dmg_subsurface_place_below(moved->surface, next[spot]->surface));
				memmove(&next[spot + 1], &next[spot], (size_t)(from - spot) * sizeof(void *));
				next[spot] = moved;
			}
		}
		probe_commit(root);
		assert_stack(child, shown);
	}
	for (int i = 0; i < COUNT + 2; i++) {
		if (next[i] != child && next[i] != grandchild) {
			probe_destroy(next[i]);
		}
	}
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
	tcase_add_test(tests, cached_commits_each_use_their_own_mapping);
	tcase_add_loop_test(tests, a_subsurface_ignores_its_offset, 0, 2);
	tcase_add_test(tests, position_and_order_wait_for_the_next_commit_of_the_parent);
	tcase_add_loop_test(tests, a_commit_takes_only_what_its_children_committed_before_it, 0, 2);
	tcase_add_loop_test(tests, a_crowded_stack_keeps_its_order_in_each_queued_update, 0, 3);
	tcase_add_test(tests, a_size_that_changes_and_returns_in_the_cache_loses_no_damage);
	tcase_add_test(tests, an_unlinked_surface_keeps_its_cache_for_its_next_commit);
}
