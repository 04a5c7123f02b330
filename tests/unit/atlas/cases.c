/* Atlas test cases with known results. */
#include "fixture.h"

enum {
	PAGE_BYTES = 64 * 64 * 4
};

static struct atlas_fixture *pages_of_64(uint64_t count) {
	return fixture_create(
		(struct dmg_atlas_options){.page_size = 64, .max_side = 100, .budget = count * PAGE_BYTES});
}

static void add_squares(struct atlas_fixture *fixture, uint64_t count, int32_t side) {
	for (uint64_t key = 0; key < count; key++) {
		assert_ok(fixture_add(fixture, key, side, side));
	}
	fixture_release(fixture);
}

static void add_solid(struct atlas_fixture *fixture, uint64_t key, int32_t side, uint32_t color) {
	fixture_draw(fixture, key, PIXMAN_a8r8g8b8, side, side);
	uint32_t *pixels = pixman_image_get_data(fixture->model[key].image);
	for (int32_t i = 0; i < side * side; i++) {
		pixels[i] = color;
	}
	assert_ok(fixture_get(fixture, key));
}

START_TEST(red_in_the_slot_of_green_shows_no_green_when_doubled) {
	struct atlas_fixture *fixture = pages_of_64(1);
	add_solid(fixture, 0, 16, 0xff00ff00);
	fixture_release(fixture);
	assert_ok(fixture_remove(fixture, 0));
	add_solid(fixture, 1, 8, 0xffff0000);
	const pixman_box32_t box = fixture->model[1].slot.box;
	ck_assert_int_eq(box.x1, fixture->model[0].slot.box.x1);
	ck_assert_int_eq(box.y1, fixture->model[0].slot.box.y1);

	pixman_image_t *page = dmg_atlas_page_at(fixture->atlas, 0)->image;
	pixman_image_t *view =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, 64, 64, pixman_image_get_data(page), 64 * 4);
	pixman_transform_t half;
	pixman_transform_init_scale(&half, pixman_fixed_1 / 2, pixman_fixed_1 / 2);
	pixman_image_set_transform(view, &half);
	pixman_image_set_filter(view, PIXMAN_FILTER_BILINEAR, NULL, 0);
	uint32_t drawn[16 * 16] = {0};
	pixman_image_t *target = pixman_image_create_bits(PIXMAN_a8r8g8b8, 16, 16, drawn, 16 * 4);
	pixman_image_composite32(
		PIXMAN_OP_SRC, view, NULL, target, 2 * box.x1, 2 * box.y1, 0, 0, 0, 0, 16, 16);
	for (int i = 0; i < 16 * 16; i++) {
		ck_assert_uint_eq(drawn[i], 0xffff0000);
	}
	pixman_image_unref(target);
	pixman_image_unref(view);
	fixture_destroy(fixture);
}

START_TEST(a_hit_updates_the_lru_order_and_one_eviction_frees_an_equal_slot) {
	struct atlas_fixture *fixture = pages_of_64(1);
	add_squares(fixture, 16, 14);
	assert_ok(fixture_get(fixture, 0));
	fixture_release(fixture);
	assert_ok(fixture_add(fixture, 16, 14, 14));
	ck_assert_uint_eq(fixture->evicted[0], 1);
	ck_assert_uint_eq(fixture->stats->evictions, 1);
	ck_assert_uint_eq(fixture->stats->hits, 1);
	ck_assert_uint_eq(fixture->stats->misses, 17);
	fixture_destroy(fixture);
}

START_TEST(free_slots_merge_and_so_do_empty_shelves) {
	struct atlas_fixture *fixture = pages_of_64(1);
	add_squares(fixture, 16, 14);
	const uint64_t freed[] = {0, 2, 1, 4, 5, 6, 7, 12, 13, 14, 15, 11, 9, 8, 10};
	for (size_t i = 0; i < sizeof(freed) / sizeof(*freed); i++) {
		assert_ok(fixture_remove(fixture, freed[i]));
	}
	assert_ok(fixture_add(fixture, 20, 46, 14));
	assert_ok(fixture_add(fixture, 21, 62, 46));
	ck_assert_uint_eq(fixture->stats->evictions, 0);
	fixture_check(fixture);
	fixture_destroy(fixture);
}

START_TEST(a_load_inserts_tallest_first_and_does_not_evict_its_own_keys) {
	struct atlas_fixture *fixture = pages_of_64(1);
	assert_ok(fixture_add(fixture, 0, 62, 6));
	assert_ok(fixture_add(fixture, 9, 62, 54));
	fixture_release(fixture);
	const int32_t heights[] = {4, 20, 10};
	for (uint64_t key = 1; key <= 3; key++) {
		fixture_draw(fixture, key, PIXMAN_a8r8g8b8, 62, heights[key - 1]);
	}
	const uint64_t keys[] = {1, 2, 3, 2, 0};
	assert_ok(dmg_atlas_load(fixture->atlas, keys, 5));
	ck_assert(fixture->model[0].present && !fixture->model[9].present);
	int32_t tops[4];
	for (uint64_t key = 0; key <= 3; key++) {
		ck_assert_int_eq(fixture_remove(fixture, key), DMG_ERROR_IN_USE);
		assert_ok(fixture_get(fixture, key));
		tops[key] = fixture->model[key].slot.box.y1;
	}
	ck_assert(tops[2] < tops[3] && tops[3] < tops[1]);
	ck_assert_uint_eq(fixture->stats->misses, 5);
	fixture_check(fixture);
	fixture_destroy(fixture);
}

START_TEST(an_oversize_image_evicts_the_lru_page_and_removal_frees_its_memory) {
	struct atlas_fixture *fixture = pages_of_64(3);
	add_squares(fixture, 12, 30);
	assert_ok(fixture_get(fixture, 0));
	fixture_release(fixture);
	const uint64_t generation = dmg_atlas_page_at(fixture->atlas, 1)->generation;
	assert_ok(fixture_add(fixture, 20, 80, 10));
	ck_assert_uint_eq(fixture->evicted_count, 4);
	ck_assert_uint_eq(fixture->model[20].slot.page, 1);
	ck_assert_uint_ne(dmg_atlas_page_at(fixture->atlas, 1)->generation, generation);
	ck_assert_uint_eq(fixture->stats->page_pixels, 2 * 64 * 64 + 82 * 12);
	fixture_check(fixture);
	fixture_release(fixture);
	assert_ok(fixture_remove(fixture, 20));
	ck_assert_ptr_null(dmg_atlas_page_at(fixture->atlas, 1)->image);
	ck_assert_uint_eq(fixture->stats->page_pixels, UINT64_C(2) * 64 * 64);
	fixture_destroy(fixture);
}

START_TEST(an_oversize_image_waits_for_held_pages_and_may_then_exceed_the_budget) {
	struct atlas_fixture *fixture = pages_of_64(2);
	add_squares(fixture, 8, 30);
	assert_ok(fixture_get(fixture, 0));
	ck_assert_int_eq(fixture_add(fixture, 20, 98, 98), DMG_ATLAS_FULL);
	ck_assert_uint_eq(fixture->stats->evictions, 0);
	fixture_release(fixture);
	assert_ok(fixture_get(fixture, 20));
	ck_assert_uint_eq(fixture->stats->page_pixels, 10000);
	ck_assert_int_eq(fixture_get(fixture, 0), DMG_ATLAS_FULL);
	fixture_destroy(fixture);
}

START_TEST(the_gutter_is_dropped_at_the_texture_limit) {
	struct atlas_fixture *fixture = pages_of_64(100);
	const int32_t page_widths[] = {100, 99, 100};
	for (uint32_t i = 0; i < 3; i++) {
		assert_ok(fixture_add(fixture, i, 98 + (int32_t)i, 5));
		pixman_image_t *page = dmg_atlas_page_at(fixture->atlas, i)->image;
		ck_assert_int_eq(pixman_image_get_width(page), page_widths[i]);
		ck_assert_int_eq(pixman_image_get_height(page), 7);
	}
	ck_assert_int_eq(fixture_add(fixture, 3, 5, 101), DMG_ERROR_TEXTURE_LIMIT);
	fixture_check(fixture);
	fixture_destroy(fixture);
}

START_TEST(a_refresh_copies_an_image_and_removes_a_resized_one) {
	struct atlas_fixture *fixture = pages_of_64(1);
	assert_ok(fixture_add(fixture, 0, 9, 9));
	fixture_draw(fixture, 0, PIXMAN_r5g6b5, 9, 9);
	assert_ok(dmg_atlas_refresh(fixture->atlas, 0, NULL));
	fixture_check(fixture);
	fixture_draw(fixture, 0, PIXMAN_r5g6b5, 9, 10);
	ck_assert_int_eq(dmg_atlas_refresh(fixture->atlas, 0, NULL), DMG_ERROR_IN_USE);
	fixture_release(fixture);
	assert_ok(dmg_atlas_refresh(fixture->atlas, 0, NULL));
	ck_assert_uint_eq(fixture->stats->images, 0);
	fixture_destroy(fixture);
}

START_TEST(one_outlier_does_not_make_later_shelves_tall) {
	struct atlas_fixture *fixture =
		fixture_create((struct dmg_atlas_options){.page_size = 256, .max_pages = 1});
	assert_ok(fixture_add(fixture, FIXTURE_KEYS - 1, 254, 126));
	// These need five eighths of the rows that are left.
	for (uint64_t key = 0; key < 80; key++) {
		assert_ok(fixture_add(fixture, key, 14, 14));
	}
	fixture_check(fixture);
	fixture_destroy(fixture);
}

static void assert_position(
	const struct atlas_fixture *fixture, uint64_t key, int32_t x, int32_t y) {
	ck_assert(fixture->model[key].present);
	ck_assert_int_eq(fixture->model[key].slot.box.x1, x);
	ck_assert_int_eq(fixture->model[key].slot.box.y1, y);
}

/* The example at the top of src/atlas/alloc.c. */
START_TEST(the_worked_example_holds) {
	const uint64_t a = 0, b = 1, c = 2, d = 3, e = 4;
	struct atlas_fixture *fixture = pages_of_64(1);
	assert_ok(fixture_add(fixture, a, 30, 14));
	assert_ok(fixture_add(fixture, b, 30, 14));
	assert_ok(fixture_add(fixture, c, 22, 46));
	assert_ok(fixture_add(fixture, d, 30, 46));
	assert_position(fixture, a, 1, 1);
	assert_position(fixture, b, 33, 1);
	assert_position(fixture, c, 1, 17);
	assert_position(fixture, d, 25, 17);
	assert_ok(fixture_get(fixture, a));
	fixture_release(fixture);
	assert_ok(fixture_add(fixture, e, 38, 20));
	ck_assert_uint_eq(fixture->evicted_count, 3);
	ck_assert(fixture->evicted[0] == b && fixture->evicted[1] == c && fixture->evicted[2] == d);
	assert_position(fixture, e, 1, 17);
	fixture_check(fixture);
	fixture_destroy(fixture);
}

void add_tests(TCase *tests) {
	tcase_add_test(tests, the_worked_example_holds);
	tcase_add_test(tests, red_in_the_slot_of_green_shows_no_green_when_doubled);
	tcase_add_test(tests, a_hit_updates_the_lru_order_and_one_eviction_frees_an_equal_slot);
	tcase_add_test(tests, free_slots_merge_and_so_do_empty_shelves);
	tcase_add_test(tests, a_load_inserts_tallest_first_and_does_not_evict_its_own_keys);
	tcase_add_test(tests, an_oversize_image_evicts_the_lru_page_and_removal_frees_its_memory);
	tcase_add_test(tests, an_oversize_image_waits_for_held_pages_and_may_then_exceed_the_budget);
	tcase_add_test(tests, the_gutter_is_dropped_at_the_texture_limit);
	tcase_add_test(tests, a_refresh_copies_an_image_and_removes_a_resized_one);
	tcase_add_test(tests, one_outlier_does_not_make_later_shelves_tall);
}
