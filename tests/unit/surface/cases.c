/* The damage and state that result from committing one surface. */
#include "probe.h"

static struct probe *probe;
static struct dmg_surface *surface;

static void set_up(void) {
	probe = probe_create_shown(100, 100);
	surface = probe->surface;
}

static void tear_down(void) {
	probe_destroy(probe);
}

static void commit_and_expect(struct dmg_boxes upload_damage, struct dmg_boxes surface_damage) {
	probe_commit(probe);
	assert_boxes(probe->last.upload_damage, upload_damage);
	assert_boxes(probe->last.surface_damage, surface_damage);
}

#define WHOLE BOXES(RECT(0, 0, 100, 100))

START_TEST(the_first_buffer_is_damaged_whole) {
	ck_assert(probe->last.attached && probe->last.remapped && probe->state->has_buffer);
	assert_boxes(probe->last.upload_damage, WHOLE);
	assert_boxes(probe->last.surface_damage, WHOLE);
	commit_and_expect(NO_BOXES, NO_BOXES);
	ck_assert(!probe->last.attached && !probe->last.remapped);
}
END_TEST

START_TEST(huge_and_negative_rectangles_are_clipped) {
	void (*const damage)(struct dmg_surface *, int32_t, int32_t, int32_t, int32_t) =
		_i == 0 ? dmg_surface_damage : dmg_surface_damage_buffer;
	damage(surface, 0, 0, INT32_MAX, INT32_MAX);
	commit_and_expect(WHOLE, WHOLE);
	damage(surface, 5, 5, INT32_MAX, INT32_MAX);
	commit_and_expect(BOXES(RECT(5, 5, 95, 95)), BOXES(RECT(5, 5, 95, 95)));
	damage(surface, 0, 0, -1, -1);
	damage(surface, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX);
	damage(surface, INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX);
	commit_and_expect(NO_BOXES, NO_BOXES);
}
END_TEST

START_TEST(transforms_map_damage_as_weston_does) {
	const pixman_box32_t transformed[] = {RECT(4, 2, 10, 6), RECT(32, 4, 6, 10),
		RECT(46, 32, 10, 6), RECT(2, 46, 6, 10), RECT(46, 2, 10, 6), RECT(2, 4, 6, 10),
		RECT(4, 32, 10, 6), RECT(32, 46, 6, 10)};
	const pixman_box32_t box = transformed[_i];
	assert_ok(dmg_surface_attach(surface, 60, 40, false));
	assert_ok(dmg_surface_set_buffer_transform(surface, _i));
	probe_commit(probe);
	ck_assert_int_eq(probe->state->width, _i % 2 == 0 ? 60 : 40);
	dmg_surface_damage_buffer(surface, 4, 2, 10, 6);
	commit_and_expect(BOXES(transformed[0]), BOXES(box));
	dmg_surface_damage(surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	commit_and_expect(BOXES(transformed[0]), BOXES(box));
}
END_TEST

START_TEST(damage_follows_a_scale_that_is_set_after_it) {
	dmg_surface_damage(surface, 10, 10, 5, 5);
	dmg_surface_damage_buffer(surface, 60, 60, 5, 5);
	assert_ok(dmg_surface_set_buffer_scale(surface, 2));
	commit_and_expect(BOXES(RECT(20, 20, 10, 10), RECT(60, 60, 5, 5)), BOXES(RECT(0, 0, 50, 50)));
	dmg_surface_damage_buffer(surface, 61, 61, 2, 2);
	commit_and_expect(BOXES(RECT(61, 61, 2, 2)), BOXES(RECT(30, 30, 2, 2)));
}
END_TEST

START_TEST(a_moving_source_damages_the_surface_and_uploads_nothing) {
	assert_ok(dmg_surface_set_source(surface, PIXELS(0, 0, 40, 30)));
	probe_commit(probe);
	assert_ok(dmg_surface_set_source(surface, PIXELS(1, 0, 40, 30)));
	commit_and_expect(NO_BOXES, BOXES(RECT(0, 0, 40, 30)));
	ck_assert(probe->last.remapped);
}
END_TEST

/* The surface may look the same as before, so the client need not send damage. */
START_TEST(a_buffer_that_comes_with_a_new_mapping_is_uploaded_whole) {
	assert_ok(dmg_surface_set_source(surface, PIXELS(0, 0, 40, 40)));
	probe_commit(probe);
	assert_ok(dmg_surface_attach(surface, 100, 100, false));
	assert_ok(_i == 0 ? dmg_surface_set_source(surface, PIXELS(50, 0, 40, 40))
			: _i == 1 ? dmg_surface_set_buffer_scale(surface, 2)
					  : dmg_surface_set_buffer_transform(surface, DMG_TRANSFORM_180));
	commit_and_expect(WHOLE, BOXES(RECT(0, 0, 40, 40)));
	assert_ok(dmg_surface_attach(surface, 100, 100, false));
	commit_and_expect(NO_BOXES, NO_BOXES);
}
END_TEST

START_TEST(a_viewport_that_changes_nothing_does_not_remap) {
	assert_ok(dmg_surface_set_source(surface, PIXELS(0, 0, 100, 100)));
	assert_ok(dmg_surface_set_destination(surface, 100, 100));
	commit_and_expect(NO_BOXES, NO_BOXES);
	ck_assert(!probe->last.remapped);
}
END_TEST

START_TEST(a_new_size_or_opacity_or_a_detach_uploads_everything) {
	assert_ok(dmg_surface_attach(surface, 100, 100, false));
	commit_and_expect(NO_BOXES, NO_BOXES);
	assert_ok(dmg_surface_attach(surface, 100, 100, true));
	commit_and_expect(WHOLE, WHOLE);
	ck_assert(probe->state->buffer_is_opaque);
	dmg_surface_detach(surface);
	dmg_surface_damage(surface, 0, 0, 9, 9);
	commit_and_expect(NO_BOXES, NO_BOXES);
	ck_assert(probe->last.attached && probe->last.remapped && !probe->state->has_buffer);
	ck_assert_int_eq(probe->state->mapping->buffer_width, 0);
	assert_ok(dmg_surface_attach(surface, 100, 100, true));
	commit_and_expect(WHOLE, WHOLE);
	assert_ok(dmg_surface_attach(surface, 100, 90, true));
	commit_and_expect(BOXES(RECT(0, 0, 100, 90)), BOXES(RECT(0, 0, 100, 90)));
}
END_TEST

START_TEST(a_lenient_surface_fits_its_whole_buffer_to_the_size_rounded_down) {
	assert_ok(dmg_surface_attach(surface, 64, 64, false));
	assert_ok(dmg_surface_set_buffer_scale(surface, 3));
	ck_assert_int_eq(dmg_surface_commit(surface), DMG_ERROR_SURFACE_SIZE);
	dmg_surface_set_lenient_size(surface, true);
	commit_and_expect(BOXES(RECT(0, 0, 64, 64)), BOXES(RECT(0, 0, 21, 21)));
	dmg_surface_damage_buffer(surface, 63, 63, 1, 1);
	commit_and_expect(BOXES(RECT(63, 63, 1, 1)), BOXES(RECT(20, 20, 1, 1)));
	dmg_surface_damage(surface, 0, 0, 21, 21);
	commit_and_expect(BOXES(RECT(0, 0, 64, 64)), BOXES(RECT(0, 0, 21, 21)));
	assert_ok(dmg_surface_attach(surface, 2, 64, false));
	assert_ok(dmg_surface_set_buffer_transform(surface, DMG_TRANSFORM_90));
	commit_and_expect(BOXES(RECT(0, 0, 2, 64)), BOXES(RECT(0, 0, 21, 1)));
	dmg_surface_set_lenient_size(surface, false);
	ck_assert_int_eq(dmg_surface_commit(surface), DMG_ERROR_SURFACE_SIZE);
}
END_TEST

START_TEST(a_lenient_surface_takes_its_source_at_the_true_scale) {
	dmg_surface_set_lenient_size(surface, true);
	assert_ok(dmg_surface_attach(surface, 101, 101, false));
	assert_ok(dmg_surface_set_buffer_scale(surface, 2));
	assert_ok(dmg_surface_set_source(surface, PIXELS(0, 0, 50, 50)));
	commit_and_expect(BOXES(RECT(0, 0, 101, 101)), BOXES(RECT(0, 0, 50, 50)));
	dmg_surface_damage_buffer(surface, 98, 98, 3, 3);
	commit_and_expect(BOXES(RECT(98, 98, 3, 3)), BOXES(RECT(49, 49, 1, 1)));
	assert_ok(dmg_surface_set_source(surface, PIXELS(0, 0, 51, 50)));
	ck_assert_int_eq(dmg_surface_commit(surface), DMG_ERROR_VIEWPORT_OUT_OF_BUFFER);
}
END_TEST

START_TEST(a_shrinking_opaque_region_damages_the_difference) {
	probe_set_opaque(probe, RECT(0, 0, 100, 100));
	probe_commit(probe);
	probe_set_opaque(probe, RECT(0, 0, 50, 100));
	commit_and_expect(NO_BOXES, BOXES(RECT(50, 0, 50, 100)));
	assert_boxes(probe->state->opaque, BOXES(RECT(0, 0, 50, 100)));
	dmg_surface_set_opaque_region(surface, NULL);
	commit_and_expect(NO_BOXES, BOXES(RECT(0, 0, 50, 100)));
	assert_boxes(probe->state->opaque, NO_BOXES);
}
END_TEST

/* Few bars are worked out exactly, and many become one box. A box that stays adds nothing. */
START_TEST(crossing_opaque_bars_damage_at_least_what_changed) {
	const int32_t bars = _i == 0 ? 4 : 20;
	struct bitmap changed = bitmap_create(100, 100);
	for (int side = 0; side < 2; side++) {
		pixman_box32_t boxes[21] = {RECT(0, 95, 100, 5)};
		for (int32_t i = 0; i < bars; i++) {
			boxes[1 + i] = side == 0 ? RECT(0, 4 * i, 90, 2) : RECT(4 * i, 0, 2, 90);
		}
		pixman_region32_t region;
		ck_assert(pixman_region32_init_rects(&region, boxes, 1 + bars));
		dmg_surface_set_opaque_region(surface, &region);
		probe_commit(probe);
		for (int32_t i = 0; i < 100 * 100; i++) {
			changed.pixels[i] ^=
				pixman_region32_contains_point(&region, i % 100, i / 100, NULL) != 0;
		}
		pixman_region32_fini(&region);
	}
	struct bitmap damage = bitmap_from_boxes(100, 100, probe->last.surface_damage);
	ck_assert(_i == 0 ? bitmap_equal(damage, changed) : bitmap_contains(damage, changed));
	ck_assert(boxes_contain(BOXES(RECT(0, 0, 90, 90)), probe->last.surface_damage));
	bitmap_destroy(damage);
	bitmap_destroy(changed);
}
END_TEST

START_TEST(the_opaque_region_is_clipped_to_the_current_size) {
	probe_set_opaque(probe, RECT(0, 0, 100, 100));
	assert_ok(dmg_surface_attach(surface, 50, 50, false));
	probe_commit(probe);
	assert_boxes(probe->state->opaque, BOXES(RECT(0, 0, 50, 50)));
	assert_ok(dmg_surface_attach(surface, 200, 200, false));
	probe_commit(probe);
	assert_boxes(probe->state->opaque, WHOLE);
}
END_TEST

START_TEST(a_broken_opaque_region_hides_nothing) {
	probe_set_opaque(probe, EVERYWHERE);
	probe_commit(probe);
	assert_boxes(probe->state->opaque, WHOLE);
	pixman_region32_t broken;
	region_init_broken(&broken);
	dmg_surface_set_opaque_region(surface, &broken);
	probe_commit(probe);
	assert_boxes(probe->state->opaque, NO_BOXES);
}
END_TEST

static void mark_destroyed(pixman_image_t *image, void *is_destroyed) {
	(void)image;
	*(bool *)is_destroyed = true;
}

START_TEST(a_surface_holds_a_reference_to_its_image) {
	bool is_destroyed = false;
	struct dmg_surface *holder;
	assert_ok(dmg_surface_create(NULL, &holder));
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, 1, 1, NULL, 0);
	pixman_image_set_destroy_function(image, mark_destroyed, &is_destroyed);
	dmg_surface_set_image(holder, image);
	pixman_image_unref(image);
	dmg_surface_set_image(holder, image);
	ck_assert(!is_destroyed);
	dmg_surface_destroy(holder);
	ck_assert(is_destroyed);
}
END_TEST

static struct dmg_boxes refine_to_two_boxes(void *calls, struct dmg_boxes declared) {
	static const pixman_box32_t changed[] = {{-5, 10, 20, 14}, {10, 10, 30, 14}};
	assert_boxes(declared, WHOLE);
	++*(int *)calls;
	return (struct dmg_boxes){changed, 2};
}

static void expect_refined(void *calls, const struct dmg_commit *commit) {
	(void)calls;
	if (commit->attached) {
		assert_boxes(commit->upload_damage, BOXES(RECT(0, 10, 30, 4)));
		assert_boxes(commit->surface_damage,
			commit->remapped ? BOXES(RECT(0, 0, 50, 50)) : BOXES(RECT(0, 5, 15, 2)));
	}
}

START_TEST(refined_boxes_are_clipped_and_replace_the_damage_of_a_new_buffer) {
	int calls = 0;
	const struct dmg_surface_options options = {.size = sizeof(options),
		.applied = expect_refined,
		.refine = refine_to_two_boxes,
		.data = &calls};
	struct dmg_surface *refined;
	assert_ok(dmg_surface_create(&options, &refined));
	assert_ok(dmg_surface_set_buffer_scale(refined, 2));
	for (int i = 0; i < 3; i++) {
		if (i < 2) {
			assert_ok(dmg_surface_attach(refined, 100, 100, true));
		}
		dmg_surface_damage_buffer(refined, 0, 0, 100, 100);
		assert_ok(dmg_surface_commit(refined));
	}
	ck_assert_int_eq(calls, 2);
	dmg_surface_destroy(refined);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, huge_and_negative_rectangles_are_clipped, 0, 2);
	tcase_add_loop_test(tests, transforms_map_damage_as_weston_does, 0, 8);
	tcase_add_loop_test(tests, a_buffer_that_comes_with_a_new_mapping_is_uploaded_whole, 0, 3);
	tcase_add_test(tests, the_first_buffer_is_damaged_whole);
	tcase_add_test(tests, damage_follows_a_scale_that_is_set_after_it);
	tcase_add_test(tests, a_moving_source_damages_the_surface_and_uploads_nothing);
	tcase_add_test(tests, a_viewport_that_changes_nothing_does_not_remap);
	tcase_add_test(tests, a_new_size_or_opacity_or_a_detach_uploads_everything);
	tcase_add_test(tests, a_lenient_surface_fits_its_whole_buffer_to_the_size_rounded_down);
	tcase_add_test(tests, a_lenient_surface_takes_its_source_at_the_true_scale);
	tcase_add_test(tests, a_shrinking_opaque_region_damages_the_difference);
	tcase_add_loop_test(tests, crossing_opaque_bars_damage_at_least_what_changed, 0, 2);
	tcase_add_test(tests, the_opaque_region_is_clipped_to_the_current_size);
	tcase_add_test(tests, a_broken_opaque_region_hides_nothing);
	tcase_add_test(tests, refined_boxes_are_clipped_and_replace_the_damage_of_a_new_buffer);
	tcase_add_test(tests, a_surface_holds_a_reference_to_its_image);
}
