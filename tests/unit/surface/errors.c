/* Each error status, and the state after it. */
#include "probe.h"
#include "support/heap.h"

#define assert_status(call, status) ck_assert_int_eq((call), (status))

static struct probe *probe;
static struct dmg_surface *surface;

static void set_up(void) {
	probe = probe_create_shown(60, 40);
	surface = probe->surface;
}

static void tear_down(void) {
	probe_destroy(probe);
}

static void assert_nothing_is_pending(void) {
	probe_commit(probe);
	ck_assert(!probe->last.attached && !probe->last.remapped);
}

static void assert_commit_fails(enum dmg_status status) {
	const int count = probe->applied_count;
	const int32_t width = probe->state->width;
	assert_status(dmg_surface_commit(surface), status);
	ck_assert_int_eq(probe->applied_count, count);
	ck_assert_int_eq(probe->state->width, width);
}

START_TEST(bad_scales_and_transforms_are_refused) {
	assert_status(dmg_surface_set_buffer_scale(surface, 0), DMG_ERROR_SURFACE_SCALE);
	assert_status(dmg_surface_set_buffer_scale(surface, INT32_MIN), DMG_ERROR_SURFACE_SCALE);
	assert_status(dmg_surface_set_buffer_transform(surface, -1), DMG_ERROR_SURFACE_TRANSFORM);
	assert_status(dmg_surface_set_buffer_transform(surface, 8), DMG_ERROR_SURFACE_TRANSFORM);
	assert_nothing_is_pending();
}
END_TEST

START_TEST(bad_sizes_are_refused) {
	assert_status(dmg_surface_attach(surface, 0, 1, false), DMG_ERROR_INVALID);
	assert_status(dmg_surface_attach(surface, 1, -1, false), DMG_ERROR_INVALID);
	assert_status(dmg_surface_attach(surface, 1, DMG_MAX_SIDE + 1, false), DMG_ERROR_TOO_LARGE);
	assert_status(dmg_surface_set_destination(surface, INT32_MAX, 1), DMG_ERROR_TOO_LARGE);
	assert_nothing_is_pending();
}
END_TEST

START_TEST(bad_viewport_values_are_refused) {
	const struct dmg_fixed_rect sources[] = {{-1, 0, 1, 1}, {0, -1, 1, 1}, {0, 0, 0, 1},
		{0, 0, 1, 0}, {-1, -1, -1, -1}, PIXELS(-1, -1, -1, 1)};
	for (int i = 0; i < LENGTH(sources); i++) {
		assert_status(dmg_surface_set_source(surface, sources[i]), DMG_ERROR_VIEWPORT_VALUE);
	}
	assert_status(dmg_surface_set_destination(surface, 0, 1), DMG_ERROR_VIEWPORT_VALUE);
	assert_status(dmg_surface_set_destination(surface, 1, -1), DMG_ERROR_VIEWPORT_VALUE);
	assert_nothing_is_pending();
}
END_TEST

START_TEST(a_buffer_must_divide_by_its_scale_and_a_failed_commit_loses_nothing) {
	dmg_surface_damage_buffer(surface, 1, 2, 3, 4);
	assert_ok(dmg_surface_set_buffer_scale(surface, 3));
	assert_commit_fails(DMG_ERROR_SURFACE_SIZE);
	assert_ok(dmg_surface_set_buffer_scale(surface, INT32_MAX));
	assert_commit_fails(DMG_ERROR_SURFACE_SIZE);
	assert_ok(dmg_surface_set_buffer_scale(surface, 1));
	probe_commit(probe);
	assert_boxes(probe->last.upload_damage, BOXES(RECT(1, 2, 3, 4)));
}
END_TEST

START_TEST(a_fractional_source_needs_a_destination) {
	assert_ok(dmg_surface_set_source(surface, (struct dmg_fixed_rect){0, 0, 256, 257}));
	assert_commit_fails(DMG_ERROR_VIEWPORT_SIZE);
	assert_ok(dmg_surface_set_destination(surface, 7, 7));
	probe_commit(probe);
	ck_assert_int_eq(probe->state->width, 7);
}
END_TEST

START_TEST(a_source_must_lie_in_the_transformed_and_scaled_buffer) {
	assert_ok(dmg_surface_set_buffer_scale(surface, 2));
	assert_ok(dmg_surface_set_buffer_transform(surface, DMG_TRANSFORM_90));
	assert_ok(dmg_surface_set_source(surface, PIXELS(0, 0, 20, 30)));
	probe_commit(probe);
	assert_ok(dmg_surface_set_source(surface, (struct dmg_fixed_rect){1, 0, 20 * 256, 256}));
	assert_commit_fails(DMG_ERROR_VIEWPORT_OUT_OF_BUFFER);
	assert_ok(dmg_surface_set_source(surface, (struct dmg_fixed_rect){0, INT32_MAX, 256, 256}));
	assert_commit_fails(DMG_ERROR_VIEWPORT_OUT_OF_BUFFER);
	dmg_surface_detach(surface);
	probe_commit(probe);
}
END_TEST

START_TEST(a_role_is_taken_once_and_outlasts_the_parent) {
	struct probe *parent = probe_create(0), *other = probe_create(0);
	assert_ok(dmg_subsurface_link(surface, parent->surface));
	assert_status(dmg_subsurface_link(surface, other->surface), DMG_ERROR_SUBSURFACE_ROLE);
	probe_destroy(parent);
	assert_status(dmg_subsurface_link(surface, other->surface), DMG_ERROR_SUBSURFACE_ROLE);
	dmg_subsurface_unlink(surface);
	assert_ok(dmg_subsurface_link(surface, other->surface));
	probe_destroy(other);
}
END_TEST

START_TEST(cycles_and_non_siblings_are_refused) {
	struct probe *child = probe_create_child(probe, 1, 1);
	struct probe *grandchild = probe_create_child(child, 1, 1);
	assert_status(dmg_subsurface_link(surface, surface), DMG_ERROR_SUBSURFACE_PARENT);
	assert_status(dmg_subsurface_link(surface, grandchild->surface), DMG_ERROR_SUBSURFACE_PARENT);
	ck_assert_ptr_null(dmg_surface_parent(surface));
	const enum dmg_status bad_sibling = DMG_ERROR_SUBSURFACE_SIBLING;
	assert_status(dmg_subsurface_place_above(child->surface, child->surface), bad_sibling);
	assert_status(dmg_subsurface_place_above(child->surface, grandchild->surface), bad_sibling);
	assert_status(dmg_subsurface_place_below(grandchild->surface, surface), bad_sibling);
	assert_status(dmg_subsurface_place_below(surface, child->surface), bad_sibling);
	probe_destroy(child);
	probe_destroy(grandchild);
}
END_TEST

START_TEST(two_deep_trees_link_only_within_the_limit) {
	enum {
		COUNT = DMG_MAX_DEPTH + 2,
		CUT = 100
	};
	struct dmg_surface *chain[COUNT];
	for (int i = 0; i < COUNT; i++) {
		require_ok(dmg_surface_create(NULL, &chain[i]));
		if (i != 0 && i != CUT) {
			require_ok(dmg_subsurface_link(chain[i], chain[i - 1]));
		}
	}
	assert_status(dmg_subsurface_link(chain[CUT], chain[CUT - 1]), DMG_ERROR_TOO_DEEP);
	assert_ok(dmg_subsurface_link(chain[CUT], chain[CUT - 2]));
	assert_status(dmg_subsurface_link(surface, chain[COUNT - 1]), DMG_ERROR_TOO_DEEP);
	assert_ok(dmg_subsurface_link(surface, chain[COUNT - 2]));
	probe_commit(probe);
	for (int i = COUNT; i-- > 0;) {
		require(probe->applied_count == 0, "applied before the root committed");
		require_ok(dmg_surface_commit(chain[i]));
	}
	ck_assert_int_eq(probe->applied_count, 1);
	for (int i = 0; i < COUNT; i++) {
		dmg_surface_destroy(chain[i]);
	}
}
END_TEST

START_TEST(bad_arguments_and_no_memory_are_reported) {
	struct dmg_surface *created = NULL;
	assert_status(dmg_surface_create(NULL, NULL), DMG_ERROR_INVALID);
	assert_status(
		dmg_surface_create(&(struct dmg_surface_options){0}, &created), DMG_ERROR_INVALID);
	assert_status(dmg_surface_commit(NULL), DMG_ERROR_INVALID);
	assert_status(dmg_subsurface_link(surface, NULL), DMG_ERROR_INVALID);
	assert_status(dmg_subsurface_place_above(surface, NULL), DMG_ERROR_INVALID);
	heap_watch(0);
	const enum dmg_status status = dmg_surface_create(NULL, &created);
	heap_stop();
	assert_status(status, DMG_ERROR_NO_MEMORY);
	ck_assert_ptr_null(created);
	dmg_surface_destroy(NULL);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, bad_scales_and_transforms_are_refused);
	tcase_add_test(tests, bad_sizes_are_refused);
	tcase_add_test(tests, bad_viewport_values_are_refused);
	tcase_add_test(tests, a_buffer_must_divide_by_its_scale_and_a_failed_commit_loses_nothing);
	tcase_add_test(tests, a_fractional_source_needs_a_destination);
	tcase_add_test(tests, a_source_must_lie_in_the_transformed_and_scaled_buffer);
	tcase_add_test(tests, a_role_is_taken_once_and_outlasts_the_parent);
	tcase_add_test(tests, cycles_and_non_siblings_are_refused);
	tcase_add_test(tests, two_deep_trees_link_only_within_the_limit);
	tcase_add_test(tests, bad_arguments_and_no_memory_are_reported);
}
