/* Holding and releasing content updates, and the limits of a queue. */
#include "probe.h"
#include "support/heap.h"

static struct probe *root, *child, *grandchild;
/* Only their addresses are used. */
static char updates[DMG_MAX_QUEUED_UPDATES + 1];

static void set_up(void) {
	root = probe_create_shown(1, 1);
	child = probe_create_child(root, 1, 1);
	grandchild = probe_create_child(child, 1, 1);
	probe_commit(child);
	probe_commit(root);
	root->applied_count = child->applied_count = 0;
}

static void tear_down(void) {
	probe_destroy(root);
	probe_destroy(child);
	probe_destroy(grandchild);
}

/* Each update is known by the width of its buffer. */
static enum dmg_status commit(struct probe *probe, int32_t width, uint32_t holds) {
	require_ok(dmg_surface_attach(probe->surface, width, 1, false));
	return dmg_surface_commit_update(probe->surface, &updates[width - 1], holds);
}

static enum dmg_status release(struct probe *probe, int32_t width) {
	return dmg_surface_release_update(probe->surface, &updates[width - 1]);
}

#define assert_widths(a, b, c) \
	ck_assert_msg(root->state->width == (a) && child->state->width == (b) && \
			grandchild->state->width == (c), \
		"the widths are %d, %d and %d", root->state->width, child->state->width, \
		grandchild->state->width)

START_TEST(an_update_waits_for_all_its_holds_and_later_ones_arrive_with_it) {
	dmg_surface_offset(root->surface, 3, INT32_MIN);
	assert_ok(commit(root, 2, 2));
	dmg_surface_offset(root->surface, 4, -1);
	assert_ok(commit(root, 3, 0));
	assert_ok(commit(root, 4, 1));
	assert_ok(release(root, 2));
	assert_widths(1, 1, 1);
	assert_ok(release(root, 2));
	assert_widths(3, 1, 1);
	ck_assert(root->applied_count == 1 && root->last.update == &updates[1]);
	ck_assert(root->last.dx == 7 && root->last.dy == INT32_MIN);
}
END_TEST

START_TEST(a_held_grandchild_holds_the_whole_graph) {
	assert_ok(commit(grandchild, 2, 1));
	assert_ok(commit(child, 2, 0));
	dmg_subsurface_set_position(child->surface, 5, 0);
	assert_ok(commit(root, 2, 0));
	dmg_subsurface_set_position(child->surface, 6, 0);
	assert_ok(commit(root, 3, 1));
	assert_widths(1, 1, 1);
	assert_ok(release(grandchild, 2));
	assert_widths(2, 2, 2);
	ck_assert_int_eq(child->state->x, 5);
}
END_TEST

START_TEST(set_desync_leaves_an_update_with_the_parent_that_took_it) {
	assert_ok(commit(child, 2, 0));
	assert_ok(commit(root, 2, 1));
	dmg_subsurface_set_synchronized(child->surface, false);
	assert_ok(commit(child, 3, 0));
	assert_widths(1, 1, 1);
	assert_ok(release(root, 2));
	assert_widths(2, 3, 1);
}
END_TEST

START_TEST(a_surface_that_leaves_neither_holds_nor_is_held_by_its_parent) {
	const bool holds_root = _i % 2 == 0;
	assert_ok(commit(grandchild, 2, !holds_root));
	assert_ok(commit(child, 2, 0));
	assert_ok(commit(root, 2, holds_root));
	if (_i < 2) {
		dmg_subsurface_unlink(child->surface);
	} else {
		probe_destroy(child);
		child = probe_create_shown(9, 1);
	}
	assert_widths(holds_root ? 1 : 2, _i >= 2 ? 9 : holds_root ? 2 : 1, holds_root ? 2 : 1);
}
END_TEST

START_TEST(bad_holds_and_releases_are_refused) {
	ck_assert_int_eq(dmg_surface_commit_update(root->surface, NULL, 1), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_surface_release_update(root->surface, NULL), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_surface_release_update(NULL, updates), DMG_ERROR_INVALID);
	assert_ok(commit(child, 2, 1));
	ck_assert_int_eq(release(root, 2), DMG_ERROR_STALE_HANDLE);
	assert_ok(release(child, 2));
	ck_assert_int_eq(release(child, 2), DMG_ERROR_STALE_HANDLE);
}
END_TEST

START_TEST(a_full_queue_takes_only_commits_that_merge) {
	for (int32_t width = 1; width <= DMG_MAX_QUEUED_UPDATES; width++) {
		require_ok(commit(root, width, 1));
	}
	ck_assert_int_eq(commit(root, DMG_MAX_QUEUED_UPDATES + 1, 1), DMG_ERROR_TOO_MANY_UPDATES);
	assert_ok(dmg_surface_commit(root->surface));
	assert_ok(commit(child, 2, 1));
	ck_assert_int_eq(dmg_surface_commit(root->surface), DMG_ERROR_TOO_MANY_UPDATES);
	assert_ok(release(root, 100));
	assert_ok(dmg_surface_commit(root->surface));
	for (int32_t width = DMG_MAX_QUEUED_UPDATES; width > 0; width--) {
		require(width == 100 || release(root, width) == DMG_OK, "update %d", width);
	}
	assert_widths(DMG_MAX_QUEUED_UPDATES + 1, 1, 1);
	ck_assert_int_eq(root->applied_count, 1);
}
END_TEST

START_TEST(without_memory_a_hold_is_refused_and_other_commits_apply_early) {
	assert_ok(commit(grandchild, 2, 0));
	assert_ok(commit(child, 2, 0));
	heap_watch(0);
	const enum dmg_status held = commit(grandchild, 3, 1), plain = commit(grandchild, 4, 0);
	heap_stop();
	ck_assert_int_eq(held, DMG_ERROR_NO_MEMORY);
	assert_ok(plain);
	assert_ok(commit(root, 2, 0));
	assert_widths(2, 2, 4);
}
END_TEST

START_TEST(without_memory_a_position_applies_early) {
	assert_ok(commit(root, 2, 1));
	assert_ok(commit(root, 3, 1));
	assert_ok(release(root, 2));
	assert_ok(release(root, 3));
	heap_watch(0);
	for (int32_t width = 4; width <= 5; width++) {
		dmg_subsurface_set_position(child->surface, width, 0);
		require_ok(commit(root, width, 1));
	}
	ck_assert_int_eq(heap_stop().refused, 1);
	assert_ok(release(root, 4));
	ck_assert_int_eq(child->state->x, 5);
	assert_ok(release(root, 5));
	assert_widths(5, 1, 1);
}
END_TEST

START_TEST(a_steady_queue_allocates_nothing) {
	for (int32_t frame = 0; frame < 1000; frame++) {
		if (frame == 10) {
			heap_watch(HEAP_UNLIMITED);
		}
		for (int32_t i = 0; i < 20; i++) {
			dmg_surface_damage(child->surface, 2 * i, 0, 1, 1);
		}
		require_ok(commit(child, 100, 0));
		dmg_subsurface_set_position(child->surface, frame, 0);
		require_ok(commit(root, 1 + frame % 4, 1));
		if (frame >= 3) {
			require_ok(release(root, 1 + (frame - 3) % 4));
		}
	}
	ck_assert_int_eq(heap_stop().requests, 0);
	ck_assert_int_eq(child->state->x, 996);
}
END_TEST

/* What a compositor written for 0.1 keeps: the side of the last buffer that was committed. */
struct buffer_slot {
	int32_t side, mismatches;
};

static void check_slot(void *data, const struct dmg_commit *commit) {
	struct buffer_slot *slot = data;
	slot->mismatches += dmg_surface_current(commit->surface)->width != slot->side;
}

START_TEST(a_program_built_for_one_buffer_slot_never_sees_an_older_buffer) {
	const bool is_old = _i == 0;
	struct buffer_slot slot = {0};
	const struct dmg_surface_options options = {
		.size = is_old ? offsetof(struct dmg_surface_options, merged) : sizeof(options),
		.applied = check_slot,
		.data = &slot};
	struct dmg_surface *top, *middle, *inner;
	assert_ok(dmg_surface_create(NULL, &top));
	assert_ok(dmg_surface_create(NULL, &middle));
	assert_ok(dmg_surface_create(&options, &inner));
	assert_ok(dmg_subsurface_link(middle, top));
	assert_ok(dmg_subsurface_link(inner, middle));
	struct dmg_surface *const parents[] = {middle, top};
	for (int i = 0; i < 2; i++) {
		slot.side = 2000 >> 8 * i;
		assert_ok(dmg_surface_attach(inner, slot.side, slot.side, true));
		assert_ok(dmg_surface_commit(inner));
		assert_ok(dmg_surface_commit(parents[i]));
	}
	ck_assert_int_eq(dmg_surface_current(inner)->width, is_old ? 7 : 2000);
	ck_assert_int_eq(slot.mismatches, !is_old);
	dmg_surface_destroy(inner);
	dmg_surface_destroy(middle);
	dmg_surface_destroy(top);
}
END_TEST

START_TEST(a_subsurface_is_synchronized_if_any_ancestor_is) {
	struct dmg_surface *surfaces[3];
	for (int i = 0; i < 3; i++) {
		assert_ok(dmg_surface_create(NULL, &surfaces[i]));
		assert_ok(i > 0 ? dmg_subsurface_link(surfaces[i], surfaces[i - 1]) : DMG_OK);
	}
	dmg_subsurface_set_synchronized(surfaces[2], false);
	ck_assert(!dmg_subsurface_is_synchronized(surfaces[0]));
	ck_assert(dmg_subsurface_is_synchronized(surfaces[2]));
	dmg_subsurface_set_synchronized(surfaces[1], false);
	ck_assert(!dmg_subsurface_is_synchronized(surfaces[2]));
	for (int i = 0; i < 3; i++) {
		dmg_surface_destroy(surfaces[i]);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_program_built_for_one_buffer_slot_never_sees_an_older_buffer, 0, 2);
	tcase_add_test(tests, a_subsurface_is_synchronized_if_any_ancestor_is);
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, an_update_waits_for_all_its_holds_and_later_ones_arrive_with_it);
	tcase_add_test(tests, a_held_grandchild_holds_the_whole_graph);
	tcase_add_test(tests, set_desync_leaves_an_update_with_the_parent_that_took_it);
	tcase_add_loop_test(tests, a_surface_that_leaves_neither_holds_nor_is_held_by_its_parent, 0, 4);
	tcase_add_test(tests, bad_holds_and_releases_are_refused);
	tcase_add_test(tests, a_full_queue_takes_only_commits_that_merge);
	tcase_add_test(tests, without_memory_a_hold_is_refused_and_other_commits_apply_early);
	tcase_add_test(tests, without_memory_a_position_applies_early);
	tcase_add_test(tests, a_steady_queue_allocates_nothing);
}
