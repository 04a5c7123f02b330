/* Invalid input, allocation counts, and allocation failures. */
#include "fixture.h"
#include "support/heap.h"

static pixman_image_t *same_image(void *data, uint64_t key) {
	(void)key;
	return data;
}

START_TEST(bad_options_are_refused) {
	struct dmg_atlas *atlas = NULL;
	struct dmg_atlas_options options = {.size = sizeof(options)};
	ck_assert_int_eq(dmg_atlas_create(NULL, &atlas), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_atlas_create(&options, &atlas), DMG_ERROR_INVALID);
	options.source = same_image;
	ck_assert_int_eq(dmg_atlas_create(&options, NULL), DMG_ERROR_INVALID);
	options.page_size = DMG_MAX_SIDE + 1;
	ck_assert_int_eq(dmg_atlas_create(&options, &atlas), DMG_ERROR_TOO_LARGE);
	options.page_size = DMG_MAX_SIDE;
	options.max_side = -1;
	ck_assert_int_eq(dmg_atlas_create(&options, &atlas), DMG_ERROR_INVALID);
	ck_assert_ptr_null(atlas);
	options.max_side = 32768;
	assert_ok(dmg_atlas_create(&options, &atlas));
	ck_assert_ptr_null(dmg_atlas_page_at(atlas, 0));
	dmg_atlas_destroy(atlas);
	dmg_atlas_destroy(NULL);
}

START_TEST(a_float_image_is_accepted) {
	struct atlas_fixture *fixture = fixture_create((struct dmg_atlas_options){.page_size = 8});
	fixture_draw(fixture, 0, PIXMAN_rgba_float, 4, 3);
	assert_ok(fixture_get(fixture, 0));
	fixture_check(fixture);
	fixture_destroy(fixture);
}

START_TEST(bad_images_and_handles_evict_nothing) {
	struct atlas_fixture *fixture =
		fixture_create((struct dmg_atlas_options){.page_size = 8, .max_pages = 1});
	assert_ok(fixture_add(fixture, 0, 6, 6));
	fixture_release(fixture);
	ck_assert_int_eq(fixture_get(fixture, 1), DMG_ERROR_INVALID);
	fixture->model[1].image = pixman_image_create_solid_fill(&(pixman_color_t){0});
	ck_assert_int_eq(fixture_get(fixture, 1), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_atlas_load(fixture->atlas, &(uint64_t){1}, 1), DMG_ERROR_FORMAT);
	fixture_draw(fixture, 1, PIXMAN_c8, 6, 6);
	ck_assert_int_eq(fixture_get(fixture, 1), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_atlas_load(fixture->atlas, NULL, 1), DMG_ERROR_INVALID);
	assert_ok(dmg_atlas_load(fixture->atlas, NULL, 0));
	ck_assert_int_eq(fixture_add(fixture, 2, DMG_MAX_SIDE + 1, 1), DMG_ERROR_TEXTURE_LIMIT);
	ck_assert_int_eq(dmg_atlas_get(fixture->atlas, 0, NULL), DMG_ERROR_INVALID);
	const dmg_atlas_slot_id real = fixture->model[0].slot.id;
	struct dmg_atlas_slot slot;
	for (int bit = 0; bit < 64; bit++) {
		const dmg_atlas_slot_id id = real ^ UINT64_C(1) << bit;
		ck_assert_int_eq(dmg_atlas_hold(fixture->atlas, id, &slot), DMG_ERROR_STALE_HANDLE);
	}
	ck_assert_int_eq(dmg_atlas_hold(fixture->atlas, 1, &slot), DMG_ERROR_STALE_HANDLE);
	ck_assert_uint_eq(fixture->stats->evictions, 0);
	fixture_check(fixture);
	fixture_destroy(fixture);
}

START_TEST(many_keys_are_found_again_without_allocating) {
	enum {
		COUNT = 20000
	};
	pixman_image_t *dot = pixman_image_create_bits(PIXMAN_a8r8g8b8, 1, 1, NULL, 0);
	const struct dmg_atlas_options options = {
		.size = sizeof(options), .source = same_image, .data = dot, .page_size = 128};
	struct dmg_atlas *atlas;
	assert_ok(dmg_atlas_create(&options, &atlas));
	static struct dmg_atlas_slot slots[COUNT];
	for (uint64_t i = 0; i < COUNT; i++) {
		REQUIRE(dmg_atlas_get(atlas, i << 48, &slots[i]) == DMG_OK);
	}
	heap_watch(HEAP_UNLIMITED);
	for (uint64_t i = 0; i < COUNT; i++) {
		struct dmg_atlas_slot slot;
		REQUIRE(dmg_atlas_get(atlas, i << 48, &slot) == DMG_OK && slot.id == slots[i].id);
		REQUIRE(dmg_atlas_hold(atlas, slots[i].id, &slot) == DMG_OK);
		REQUIRE(dmg_atlas_load(atlas, &(uint64_t){i << 48}, 1) == DMG_OK);
		dmg_atlas_release(atlas);
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
	ck_assert_uint_eq(dmg_atlas_stats(atlas)->misses, COUNT);
	dmg_atlas_destroy(atlas);
	pixman_image_unref(dot);
}

static bool add_keys(
	struct dmg_atlas *atlas, uint64_t first, uint64_t end, dmg_atlas_slot_id *ids) {
	struct dmg_atlas_slot slot = {0};
	for (; first < end && dmg_atlas_get(atlas, first, &slot) == DMG_OK; first++) {
		ids[first] = slot.id;
	}
	dmg_atlas_release(atlas);
	return first == end;
}

static bool remove_keys(struct dmg_atlas *atlas, uint64_t first, uint64_t end) {
	while (first < end && dmg_atlas_remove(atlas, first) == DMG_OK) {
		first++;
	}
	return first == end;
}

START_TEST(a_burst_is_given_back_and_its_handles_stay_stale) {
	enum {
		KEPT = 10,
		COUNT = 50000
	};
	static dmg_atlas_slot_id ids[COUNT], later_ids[COUNT];
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, 4, 4, NULL, 0);
	const struct dmg_atlas_options options = {
		.size = sizeof(options), .source = same_image, .data = image, .page_size = 128};
	struct dmg_atlas *atlas;
	assert_ok(dmg_atlas_create(&options, &atlas));
	ck_assert(add_keys(atlas, 0, KEPT, ids));
	heap_watch(HEAP_UNLIMITED);
	// The last image outlives the burst, and leaves a gap among the pages and the entries.
	bool ok = add_keys(atlas, KEPT, COUNT, ids) && remove_keys(atlas, KEPT, COUNT - 1);
	for (int frame = 0; frame < 600; frame++) {
		ok = ok && add_keys(atlas, 0, KEPT, ids);
	}
	const struct heap_stats use = heap_stop();
	ck_assert(ok);
	ck_assert_int_lt(use.growth, use.peak / 50);
	ck_assert_uint_eq(dmg_atlas_stats(atlas)->page_pixels, 2 * 128 * 128);

	ck_assert(add_keys(atlas, 0, COUNT, later_ids));
	for (int i = 0; i < COUNT; i++) {
		const bool was_kept = i < KEPT || i == COUNT - 1;
		struct dmg_atlas_slot slot;
		REQUIRE(
			dmg_atlas_hold(atlas, ids[i], &slot) == (was_kept ? DMG_OK : DMG_ERROR_STALE_HANDLE));
		REQUIRE(dmg_atlas_hold(atlas, later_ids[i], &slot) == DMG_OK);
	}
	ck_assert_uint_eq(dmg_atlas_stats(atlas)->images, COUNT);
	dmg_atlas_destroy(atlas);
	pixman_image_unref(image);
}

START_TEST(images_that_come_and_go_in_every_frame_allocate_nothing) {
	static dmg_atlas_slot_id ids[500];
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, 4, 4, NULL, 0);
	const struct dmg_atlas_options options = {
		.size = sizeof(options), .source = same_image, .data = image, .page_size = 128};
	struct dmg_atlas *atlas;
	assert_ok(dmg_atlas_create(&options, &atlas));
	bool ok = true;
	for (int frame = 0; frame < 1200; frame++) {
		if (frame == 10) {
			heap_watch(HEAP_UNLIMITED);
		}
		ok = ok && add_keys(atlas, 0, LENGTH(ids), ids) && remove_keys(atlas, 0, LENGTH(ids));
		for (uint32_t page = 0; ok && page < 2; page++) {
			dmg_accumulator_clear(dmg_atlas_page_at(atlas, page)->damage);
		}
		dmg_atlas_release(atlas);
	}
	ck_assert_int_eq(heap_stop().requests, 0);
	ck_assert(ok);
	dmg_atlas_destroy(atlas);
	pixman_image_unref(image);
}

START_TEST(every_failed_allocation_leaves_the_atlas_consistent) {
	struct atlas_fixture *fixture =
		fixture_create((struct dmg_atlas_options){.page_size = 64, .max_pages = 2});
	int failures = 0;
	for (uint64_t key = 0; key < 150; key++) {
		const int32_t width = key % 90 == 80 ? 70 : random_between(&fixture->random, 1, 8);
		fixture_draw(fixture, key, key % 2 == 0 ? PIXMAN_a8r8g8b8 : PIXMAN_r5g6b5, width, 6);
		fixture_release(fixture);
		for (int64_t granted = 0; !fixture->model[key].present; granted++) {
			heap_watch(granted);
			const enum dmg_status status = fixture_get(fixture, key);
			const struct heap_stats use = heap_stop();
			REQUIRE(status == DMG_OK || (status == DMG_ERROR_NO_MEMORY && use.refused > 0));
			failures += status != DMG_OK;
			fixture_check(fixture);
		}
	}
	ck_assert_int_gt(failures, 0);
	// No slot was lost on the way.
	fixture_release(fixture);
	assert_ok(fixture_add(fixture, 200, 62, 62));
	assert_ok(fixture_add(fixture, 201, 62, 62));
	fixture_destroy(fixture);
}

START_TEST(nothing_leaks_wherever_memory_runs_out) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, NULL, 0);
	const struct dmg_atlas_options options = {
		.size = sizeof(options), .source = same_image, .data = image, .page_size = _i ? 16 : 50};
	const uint64_t keys[] = {1, 2, 3, 4, 5};
	enum dmg_status status = DMG_ERROR_NO_MEMORY;
	for (int64_t granted = 0; status != DMG_OK; granted++) {
		heap_watch(granted);
		struct dmg_atlas *atlas = NULL;
		status = dmg_atlas_create(&options, &atlas);
		status = status == DMG_OK ? dmg_atlas_load(atlas, keys, 5) : status;
		dmg_atlas_destroy(atlas);
		const struct heap_stats use = heap_stop();
		ck_assert_int_eq(use.growth, 0);
		ck_assert(status == DMG_OK || (status == DMG_ERROR_NO_MEMORY && use.refused > 0));
	}
	pixman_image_unref(image);
}

void add_tests(TCase *tests) {
	tcase_add_test(tests, bad_options_are_refused);
	tcase_add_test(tests, a_float_image_is_accepted);
	tcase_add_test(tests, bad_images_and_handles_evict_nothing);
	tcase_add_test(tests, many_keys_are_found_again_without_allocating);
	tcase_add_test(tests, a_burst_is_given_back_and_its_handles_stay_stale);
	tcase_add_test(tests, images_that_come_and_go_in_every_frame_allocate_nothing);
	tcase_add_test(tests, every_failed_allocation_leaves_the_atlas_consistent);
	tcase_add_loop_test(tests, nothing_leaks_wherever_memory_runs_out, 0, 2);
}
