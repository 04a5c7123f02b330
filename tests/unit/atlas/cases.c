/* Single situations with known results. */
#include "gallery.h"

enum {
	PAGE_BYTES = 64 * 64 * 4
};

static struct gallery *pages_of_64(uint64_t count) {
	return gallery_create(
		(struct dmg_atlas_options){.page_size = 64, .max_side = 100, .budget = count * PAGE_BYTES});
}

static void add_squares(struct gallery *gallery, uint64_t count, int32_t side) {
	for (uint64_t key = 0; key < count; key++) {
		assert_ok(gallery_add(gallery, key, side, side));
	}
	gallery_release(gallery);
}

static void add_plain(struct gallery *gallery, uint64_t key, int32_t side, uint32_t color) {
	gallery_draw(gallery, key, PIXMAN_a8r8g8b8, side, side);
	uint32_t *pixels = pixman_image_get_data(gallery->pictures[key].image);
	for (int32_t i = 0; i < side * side; i++) {
		pixels[i] = color;
	}
	assert_ok(gallery_get(gallery, key));
}

START_TEST(red_in_the_slot_of_green_shows_no_green_when_doubled) {
	struct gallery *gallery = pages_of_64(1);
	add_plain(gallery, 0, 16, 0xff00ff00);
	gallery_release(gallery);
	assert_ok(gallery_remove(gallery, 0));
	add_plain(gallery, 1, 8, 0xffff0000);
	const pixman_box32_t box = gallery->pictures[1].slot.box;
	ck_assert_int_eq(box.x1, gallery->pictures[0].slot.box.x1);
	ck_assert_int_eq(box.y1, gallery->pictures[0].slot.box.y1);

	pixman_image_t *page = dmg_atlas_page_at(gallery->atlas, 0)->image;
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
	gallery_destroy(gallery);
}

START_TEST(a_hit_saves_an_image_and_one_eviction_makes_room_for_an_equal) {
	struct gallery *gallery = pages_of_64(1);
	add_squares(gallery, 16, 14);
	assert_ok(gallery_get(gallery, 0));
	gallery_release(gallery);
	assert_ok(gallery_add(gallery, 16, 14, 14));
	ck_assert_uint_eq(gallery->evicted[0], 1);
	ck_assert_uint_eq(gallery->stats->evictions, 1);
	ck_assert_uint_eq(gallery->stats->hits, 1);
	ck_assert_uint_eq(gallery->stats->misses, 17);
	gallery_destroy(gallery);
}

START_TEST(free_slots_merge_and_so_do_empty_shelves) {
	struct gallery *gallery = pages_of_64(1);
	add_squares(gallery, 16, 14);
	const uint64_t freed[] = {0, 2, 1, 4, 5, 6, 7, 12, 13, 14, 15, 11, 9, 8, 10};
	for (size_t i = 0; i < sizeof(freed) / sizeof(*freed); i++) {
		assert_ok(gallery_remove(gallery, freed[i]));
	}
	assert_ok(gallery_add(gallery, 20, 46, 14));
	assert_ok(gallery_add(gallery, 21, 62, 46));
	ck_assert_uint_eq(gallery->stats->evictions, 0);
	gallery_check(gallery);
	gallery_destroy(gallery);
}

START_TEST(a_load_goes_tallest_first_and_spares_its_own_keys) {
	struct gallery *gallery = pages_of_64(1);
	assert_ok(gallery_add(gallery, 0, 62, 6));
	assert_ok(gallery_add(gallery, 9, 62, 54));
	gallery_release(gallery);
	const int32_t heights[] = {4, 20, 10};
	for (uint64_t key = 1; key <= 3; key++) {
		gallery_draw(gallery, key, PIXMAN_a8r8g8b8, 62, heights[key - 1]);
	}
	const uint64_t keys[] = {1, 2, 3, 2, 0};
	assert_ok(dmg_atlas_load(gallery->atlas, keys, 5));
	ck_assert(gallery->pictures[0].present && !gallery->pictures[9].present);
	int32_t tops[4];
	for (uint64_t key = 0; key <= 3; key++) {
		ck_assert_int_eq(gallery_remove(gallery, key), DMG_ERROR_IN_USE);
		assert_ok(gallery_get(gallery, key));
		tops[key] = gallery->pictures[key].slot.box.y1;
	}
	ck_assert(tops[2] < tops[3] && tops[3] < tops[1]);
	ck_assert_uint_eq(gallery->stats->misses, 5);
	gallery_check(gallery);
	gallery_destroy(gallery);
}

START_TEST(a_large_image_takes_the_oldest_page_and_its_memory_leaves_with_it) {
	struct gallery *gallery = pages_of_64(3);
	add_squares(gallery, 12, 30);
	assert_ok(gallery_get(gallery, 0));
	gallery_release(gallery);
	const uint64_t generation = dmg_atlas_page_at(gallery->atlas, 1)->generation;
	assert_ok(gallery_add(gallery, 20, 80, 10));
	ck_assert_uint_eq(gallery->evicted_count, 4);
	ck_assert_uint_eq(gallery->pictures[20].slot.page, 1);
	ck_assert_uint_ne(dmg_atlas_page_at(gallery->atlas, 1)->generation, generation);
	ck_assert_uint_eq(gallery->stats->page_pixels, 2 * 64 * 64 + 82 * 12);
	gallery_check(gallery);
	gallery_release(gallery);
	assert_ok(gallery_remove(gallery, 20));
	ck_assert_ptr_null(dmg_atlas_page_at(gallery->atlas, 1)->image);
	ck_assert_uint_eq(gallery->stats->page_pixels, UINT64_C(2) * 64 * 64);
	gallery_destroy(gallery);
}

START_TEST(a_large_image_that_must_wait_evicts_nothing_and_then_passes_the_budget_alone) {
	struct gallery *gallery = pages_of_64(2);
	add_squares(gallery, 8, 30);
	assert_ok(gallery_get(gallery, 0));
	ck_assert_int_eq(gallery_add(gallery, 20, 98, 98), DMG_ATLAS_FULL);
	ck_assert_uint_eq(gallery->stats->evictions, 0);
	gallery_release(gallery);
	assert_ok(gallery_get(gallery, 20));
	ck_assert_uint_eq(gallery->stats->page_pixels, 10000);
	ck_assert_int_eq(gallery_get(gallery, 0), DMG_ATLAS_FULL);
	gallery_destroy(gallery);
}

START_TEST(the_gutter_gives_way_to_the_texture_limit) {
	struct gallery *gallery = pages_of_64(100);
	const int32_t page_widths[] = {100, 99, 100};
	for (uint32_t i = 0; i < 3; i++) {
		assert_ok(gallery_add(gallery, i, 98 + (int32_t)i, 5));
		pixman_image_t *page = dmg_atlas_page_at(gallery->atlas, i)->image;
		ck_assert_int_eq(pixman_image_get_width(page), page_widths[i]);
		ck_assert_int_eq(pixman_image_get_height(page), 7);
	}
	ck_assert_int_eq(gallery_add(gallery, 3, 5, 101), DMG_ERROR_TEXTURE_LIMIT);
	gallery_check(gallery);
	gallery_destroy(gallery);
}

START_TEST(a_refresh_copies_an_equal_size_and_removes_another) {
	struct gallery *gallery = pages_of_64(1);
	assert_ok(gallery_add(gallery, 0, 9, 9));
	gallery_draw(gallery, 0, PIXMAN_r5g6b5, 9, 9);
	assert_ok(dmg_atlas_refresh(gallery->atlas, 0, NULL));
	gallery_check(gallery);
	gallery_draw(gallery, 0, PIXMAN_r5g6b5, 9, 10);
	ck_assert_int_eq(dmg_atlas_refresh(gallery->atlas, 0, NULL), DMG_ERROR_IN_USE);
	gallery_release(gallery);
	assert_ok(dmg_atlas_refresh(gallery->atlas, 0, NULL));
	ck_assert_uint_eq(gallery->stats->images, 0);
	gallery_destroy(gallery);
}

START_TEST(one_giant_does_not_make_later_shelves_tall) {
	struct gallery *gallery =
		gallery_create((struct dmg_atlas_options){.page_size = 256, .max_pages = 1});
	assert_ok(gallery_add(gallery, GALLERY_KEYS - 1, 254, 126));
	// These need five eighths of the rows that are left.
	for (uint64_t key = 0; key < 80; key++) {
		assert_ok(gallery_add(gallery, key, 14, 14));
	}
	gallery_check(gallery);
	gallery_destroy(gallery);
}

void add_tests(TCase *tests) {
	tcase_add_test(tests, red_in_the_slot_of_green_shows_no_green_when_doubled);
	tcase_add_test(tests, a_hit_saves_an_image_and_one_eviction_makes_room_for_an_equal);
	tcase_add_test(tests, free_slots_merge_and_so_do_empty_shelves);
	tcase_add_test(tests, a_load_goes_tallest_first_and_spares_its_own_keys);
	tcase_add_test(tests, a_large_image_takes_the_oldest_page_and_its_memory_leaves_with_it);
	tcase_add_test(
		tests, a_large_image_that_must_wait_evicts_nothing_and_then_passes_the_budget_alone);
	tcase_add_test(tests, the_gutter_gives_way_to_the_texture_limit);
	tcase_add_test(tests, a_refresh_copies_an_equal_size_and_removes_another);
	tcase_add_test(tests, one_giant_does_not_make_later_shelves_tall);
}
