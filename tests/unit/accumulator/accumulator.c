#include "support/bitmap.h"
#include "support/heap.h"

static struct dmg_accumulator *create(
	int32_t width, int32_t height, uint32_t exact_boxes, uint32_t tile_size) {
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = exact_boxes, .tile_size = tile_size};
	struct dmg_accumulator *accumulator = NULL;
	require_ok(dmg_accumulator_create(width, height, &options, &accumulator));
	return accumulator;
}

#define assert_holds(accumulator, boxes) assert_boxes(dmg_accumulator_boxes(accumulator), boxes)

/* An accumulator, with lower and upper bounds on the pixels that it may hold. */
struct model {
	struct dmg_accumulator *accumulator;
	uint32_t exact_boxes;
	int32_t tile_size;
	struct bitmap least, most;
	bool must_be_exact, took_rounded_damage;
};

static struct model model_create(struct random *random) {
	const uint32_t limits[] = {1, 3, 16, 64, 256};
	struct model model = {.must_be_exact = true};
	model.exact_boxes = limits[random_next(random) % LENGTH(limits)];
	model.tile_size = 1 << random_between(random, 0, 3);
	const int32_t width = random_between(random, 60, 150), height = random_between(random, 60, 80);
	model.accumulator = create(width, height, model.exact_boxes, (uint32_t)model.tile_size);
	model.least = bitmap_create(width, height);
	model.most = bitmap_create(width, height);
	return model;
}

static void model_destroy(struct model *model) {
	dmg_accumulator_destroy(model->accumulator);
	bitmap_destroy(model->least);
	bitmap_destroy(model->most);
}

/* Allows the rounding that the header allows. */
static void model_round(struct model *model) {
	// The limit may be met half-way through a call, so the callers go box by box.
	if (model->must_be_exact && bitmap_count_boxes(model->least) <= model->exact_boxes) {
		return;
	}
	model->must_be_exact = false;
	const struct bitmap snapped = bitmap_round_to_tiles(model->most, model->tile_size);
	bitmap_destroy(model->most);
	model->most = snapped;
	// Less than seven eighths, since tiles that hang over the edge may count as whole.
	if (bitmap_area(snapped) * 4 >= (uint64_t)snapped.width * (uint64_t)snapped.height * 3) {
		bitmap_set_box(snapped, EVERYWHERE, true);
	}
}

static void model_record(struct model *model, struct dmg_boxes boxes, int32_t dx, int32_t dy) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		const pixman_box32_t moved = {box.x1 + dx, box.y1 + dy, box.x2 + dx, box.y2 + dy};
		bitmap_set_box(model->least, moved, true);
		bitmap_set_box(model->most, moved, true);
		if (model->must_be_exact || i + 1 == boxes.count) {
			model_round(model);
		}
	}
}

static void model_add_model(struct model *model, struct model *other, int32_t dx, int32_t dy) {
	if (other->must_be_exact) {
		model_record(model, dmg_accumulator_boxes(other->accumulator), dx, dy);
	} else {
		const struct bitmap least = bitmap_round_to_tiles(other->least, 1);
		const struct bitmap most = bitmap_round_to_tiles(other->most, 1);
		bitmap_add_bitmap(model->least, least, dx, dy);
		bitmap_add_bitmap(model->most, most, dx, dy);
		bitmap_destroy(least);
		bitmap_destroy(most);
		model->must_be_exact = false;
		model->took_rounded_damage = true;
		model_round(model);
	}
	dmg_accumulator_add_accumulator(model->accumulator, other->accumulator, dx, dy);
}

static void model_step(struct model *model, struct model *other, struct random *random) {
	pixman_box32_t items[12];
	const struct dmg_boxes boxes = {items, (size_t)random_between(random, 1, LENGTH(items))};
	for (int i = 0; i < LENGTH(items); i++) {
		items[i] = random_box(
			random, model->least.width, model->least.height, random_one_in(random, 20) ? 90 : 9);
	}
	const int32_t reach = random_one_in(random, 2) ? 0 : 30;
	const int32_t dx = random_between(random, -reach, reach);
	const int32_t dy = random_between(random, -reach, reach);
	const int32_t choice = random_between(random, 0, 19);
	if (choice < 8) {
		dmg_accumulator_add_rect(model->accumulator, items[0].x1, items[0].y1,
			items[0].x2 - items[0].x1, items[0].y2 - items[0].y1);
		model_record(model, BOXES(items[0]), 0, 0);
	} else if (choice < 12) {
		items[0] = BOX(30, 30, 20, 40);
		dmg_accumulator_add_boxes(model->accumulator, (struct dmg_boxes){items, boxes.count});
		model_record(model, boxes, 0, 0);
	} else if (choice < 14) {
		pixman_region32_t region;
		pixman_region32_init_rects(&region, items, (int)boxes.count);
		dmg_accumulator_add_region(model->accumulator, &region, dx, dy);
		model_record(model, dmg_boxes_from_region(&region), dx, dy);
		pixman_region32_fini(&region);
	} else if (choice < 17) {
		model_add_model(model, choice == 16 ? model : other, dx, dy);
	} else if (choice == 17) {
		const int32_t width = random_between(random, 60, 300);
		require_ok(dmg_accumulator_resize(model->accumulator, width, 70 + dy / 3));
		bitmap_resize(&model->least, width, 70 + dy / 3);
		bitmap_resize(&model->most, width, 70 + dy / 3);
		model_round(model);
	} else {
		dmg_accumulator_clear(model->accumulator);
		bitmap_set_box(model->least, EVERYWHERE, false);
		bitmap_set_box(model->most, EVERYWHERE, false);
		model->must_be_exact = true;
		model->took_rounded_damage = false;
	}
}

static void model_check(struct model *model, int seed, int step) {
	const bool is_exact = dmg_accumulator_is_exact(model->accumulator);
	const struct bitmap held = bitmap_from_boxes(
		model->least.width, model->least.height, dmg_accumulator_boxes(model->accumulator));
	const uint64_t area = bitmap_area(held);
	require(bitmap_contains(held, model->least), "seed %d, step %d: damage is lost", seed, step);
	require(bitmap_contains(model->most, held), "seed %d, step %d: too much is held", seed, step);
	require(is_exact || !model->must_be_exact, "seed %d, step %d: not exact", seed, step);
	require(!is_exact || model->took_rounded_damage || bitmap_equal(held, model->least),
		"seed %d, step %d: rounded, but says that it is exact", seed, step);
	require(dmg_accumulator_is_empty(model->accumulator) == (area == 0),
		"seed %d, step %d: wrong about being empty", seed, step);
	require(!dmg_accumulator_is_full(model->accumulator) ||
			area == (uint64_t)held.width * (uint64_t)held.height,
		"seed %d, step %d: says that it is full", seed, step);
	bitmap_destroy(held);
}

START_TEST(any_sequence_is_exact_within_the_limit_and_rounds_to_tiles_beyond_it) {
	for (int seed = 0; seed < 40; seed++) {
		struct random random = {(uint64_t)seed};
		struct model models[2];
		models[0] = model_create(&random);
		models[1] = model_create(&random);
		for (int step = 0; step < 120; step++) {
			model_step(&models[step % 2], &models[1 - step % 2], &random);
			// Not every time: reading normalizes the list.
			if (random_one_in(&random, 3)) {
				model_check(&models[step % 2], seed, step);
			}
		}
		model_destroy(&models[0]);
		model_destroy(&models[1]);
	}
}
END_TEST

START_TEST(damage_is_exact_up_to_the_limit_however_often_it_is_repeated) {
	const uint32_t limits[] = {0, 1, 10, 3000};
	const int32_t limit = _i == 0 ? 256 : (int32_t)limits[_i];
	struct dmg_accumulator *accumulator = create(1000, 1000, limits[_i], 0);
	for (int32_t i = 0; i < limit * 5; i++) {
		dmg_accumulator_add_rect(accumulator, i % limit % 100 * 9 + 1, i % limit / 100 * 9, 2, 3);
	}
	ck_assert(dmg_accumulator_is_exact(accumulator));
	ck_assert_uint_eq(dmg_boxes_area(dmg_accumulator_boxes(accumulator)), (uint64_t)limit * 6);
	dmg_accumulator_add_rect(accumulator, 997, 997, 1, 1);
	ck_assert(!dmg_accumulator_is_exact(accumulator));
	ck_assert(boxes_contain(dmg_accumulator_boxes(accumulator), BOXES(RECT(996, 996, 4, 4))));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

/* The example at the top of src/accumulator/accumulator.c. */
START_TEST(two_overlapping_boxes_become_three_bands_or_tiles) {
	struct dmg_accumulator *accumulator = create(16, 8, _i == 0 ? 3 : 2, 4);
	dmg_accumulator_add_boxes(accumulator, BOXES(BOX(1, 1, 5, 4), BOX(3, 2, 7, 6)));
	ck_assert_uint_eq(dmg_accumulator_boxes(accumulator).count, _i == 0 ? 3 : 1);
	if (_i == 0) {
		assert_holds(accumulator, BOXES(BOX(1, 1, 5, 2), BOX(1, 2, 7, 4), BOX(3, 4, 7, 6)));
	} else {
		assert_holds(accumulator, BOXES(BOX(0, 0, 8, 8)));
	}
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(tiles_are_clipped_to_the_area) {
	struct dmg_accumulator *accumulator = create(50, 50, 1, 32);
	dmg_accumulator_add_rect(accumulator, 30, 30, 4, 4);
	dmg_accumulator_add_rect(accumulator, 1, 1, 1, 1);
	assert_holds(accumulator, BOXES(RECT(0, 0, 50, 50)));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(tiled_damage_rounds_up_to_everything_at_seven_eighths) {
	struct dmg_accumulator *accumulator = create(256, 256, 1, 0);
	for (int32_t tile = 0; tile < 64 * 58; tile++) {
		dmg_accumulator_add_rect(accumulator, tile % 64 * 4, tile / 64 * 4, 3, 3);
		if (tile + 1 == 64 * 54) {
			assert_holds(accumulator, BOXES(RECT(0, 0, 256, 216)));
			ck_assert(!dmg_accumulator_is_full(accumulator));
		}
	}
	assert_holds(accumulator, BOXES(RECT(0, 0, 256, 256)));
	ck_assert(dmg_accumulator_is_full(accumulator) && !dmg_accumulator_is_exact(accumulator));
	dmg_accumulator_clear(accumulator);
	ck_assert(dmg_accumulator_is_empty(accumulator) && !dmg_accumulator_is_full(accumulator));
	dmg_accumulator_add_rect(accumulator, 1, 1, 254, 254);
	assert_holds(accumulator, BOXES(RECT(1, 1, 254, 254)));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(growing_a_full_accumulator_leaves_the_new_area_clean) {
	struct dmg_accumulator *accumulator = create(50, 30, 0, 0);
	dmg_accumulator_add_all(accumulator);
	ck_assert(dmg_accumulator_is_full(accumulator) && dmg_accumulator_is_exact(accumulator));
	assert_ok(dmg_accumulator_resize(accumulator, 90, 21));
	ck_assert(!dmg_accumulator_is_full(accumulator));
	assert_holds(accumulator, BOXES(RECT(0, 0, 50, 21)));
	assert_ok(dmg_accumulator_resize(accumulator, 0, 21));
	dmg_accumulator_add_all(accumulator);
	ck_assert(dmg_accumulator_is_empty(accumulator));
	ck_assert_uint_eq(dmg_accumulator_boxes(accumulator).count, 0);
	assert_ok(dmg_accumulator_resize(accumulator, 9, 9));
	dmg_accumulator_add_rect(accumulator, 1, 1, 2, 2);
	assert_holds(accumulator, BOXES(RECT(1, 1, 2, 2)));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(extreme_coordinates_are_clipped) {
	struct random random = {5};
	struct dmg_accumulator *accumulator = create(40, 30, 0, 0), *other = create(40, 30, 0, 0);
	dmg_accumulator_add_rect(other, 0, 0, 40, 30);
	for (int round = 0; round < 6000; round++) {
		const pixman_box32_t box = random_extreme_box(&random);
		const int32_t dx = random_extreme(&random), dy = random_extreme(&random);
		int64_t x1 = box.x1, y1 = box.y1, x2 = box.x2, y2 = box.y2;
		dmg_accumulator_clear(accumulator);
		if (round % 4 == 0) {
			dmg_accumulator_add_box(accumulator, box);
		} else if (round % 4 == 1) {
			dmg_accumulator_add_rect(accumulator, box.x1, box.y1, box.x2, box.y2);
			x2 += x1, y2 += y1;
		} else if (round % 4 == 2 && x1 < x2 && y1 < y2) {
			dmg_accumulator_add_region(accumulator, &(pixman_region32_t){box, NULL}, dx, dy);
			x1 += dx, x2 += dx, y1 += dy, y2 += dy;
		} else {
			dmg_accumulator_add_accumulator(accumulator, other, dx, dy);
			x1 = dx, y1 = dy, x2 = x1 + 40, y2 = y1 + 30;
		}
		const struct bitmap held = bitmap_from_boxes(40, 30, dmg_accumulator_boxes(accumulator));
		for (int32_t i = 0; i < 40 * 30; i++) {
			require(held.pixels[i] == (x1 <= i % 40 && i % 40 < x2 && y1 <= i / 40 && i / 40 < y2),
				"round %d is wrong", round);
		}
		bitmap_destroy(held);
	}
	dmg_accumulator_destroy(accumulator);
	dmg_accumulator_destroy(other);
}
END_TEST

START_TEST(a_broken_region_damages_everything) {
	struct dmg_accumulator *accumulator = create(40, 30, 0, 0);
	pixman_region32_t broken;
	region_init_broken(&broken);
	dmg_accumulator_add_region(accumulator, &broken, INT32_MIN, 5);
	assert_holds(accumulator, BOXES(RECT(0, 0, 40, 30)));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

enum {
	SCATTERED = 600,
	KILOBYTE = 1024
};

static void scatter(pixman_box32_t items[SCATTERED], int32_t side) {
	struct random random = {6};
	for (int i = 0; i < SCATTERED; i++) {
		items[i].x1 = random_between(&random, side / 10, side / 2);
		items[i].y1 = random_between(&random, side / 10, side - 3);
		items[i] = RECT(items[i].x1, items[i].y1, 3, 3);
	}
}

START_TEST(tiles_double_only_when_they_would_pass_256_kilobytes) {
	// Tiles of 2 pixels take 2 KB a row here: 254,000 bytes, and then just over 256,000.
	const int32_t height = _i == 0 ? 244 : 246, tile = _i == 0 ? 2 : 4;
	struct dmg_accumulator *accumulator = create(DMG_MAX_SIDE, height, 1, 1);
	dmg_accumulator_add_rect(accumulator, 0, 0, 1, 1);
	dmg_accumulator_add_rect(accumulator, 8, 8, 1, 1);
	assert_holds(accumulator, BOXES(RECT(0, 0, tile, tile), RECT(8, 8, tile, tile)));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(tiles_are_allocated_lazily_and_stay_under_256_kilobytes) {
	const int32_t side = _i == 0 ? 7000 : DMG_MAX_SIDE;
	pixman_box32_t items[SCATTERED];
	scatter(items, side);
	heap_watch(HEAP_UNLIMITED);
	struct dmg_accumulator *accumulator = create(side, side, 16, 0);
	dmg_accumulator_add_boxes(accumulator, (struct dmg_boxes){items, 3});
	const bool began_exact = dmg_accumulator_is_exact(accumulator);
	const struct heap_stats simple = heap_stop();
	heap_watch(HEAP_UNLIMITED);
	dmg_accumulator_add_boxes(accumulator, (struct dmg_boxes){items, SCATTERED});
	const struct dmg_boxes held = dmg_accumulator_boxes(accumulator);
	const struct heap_stats tiled = heap_stop();

	ck_assert(began_exact && !dmg_accumulator_is_exact(accumulator));
	ck_assert_int_lt(simple.growth, 16 * KILOBYTE);
	// The rest is for the list of boxes.
	ck_assert_int_lt(tiled.growth, (256 + 64) * KILOBYTE);
	ck_assert(boxes_contain(held, (struct dmg_boxes){items, SCATTERED}));
	const uint64_t tile_size = _i == 0 ? 8 : 32;
	ck_assert_uint_le(dmg_boxes_area(held), 2 * tile_size * tile_size * SCATTERED);
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing) {
	pixman_box32_t items[SCATTERED];
	scatter(items, 1000);
	struct dmg_accumulator *accumulator = create(1000, 1000, 0, 0);
	for (int frame = 0; frame < 6; frame++) {
		heap_watch(HEAP_UNLIMITED);
		dmg_accumulator_clear(accumulator);
		dmg_accumulator_add_boxes(
			accumulator, (struct dmg_boxes){items, frame % 2 ? 40 : SCATTERED});
		dmg_accumulator_boxes(accumulator);
		dmg_accumulator_cover(accumulator, (struct dmg_budget){16, 100});
		const struct heap_stats use = heap_stop();
		ck_assert(frame < 4 || use.requests == 0);
	}
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(out_of_memory_damage_grows_no_further_than_its_bounding_box) {
	pixman_box32_t items[SCATTERED];
	scatter(items, 200);
	const struct dmg_boxes added = {items, _i == 0 ? 30 : SCATTERED};
	struct heap_stats use = {.refused = 1};
	for (int64_t granted = 0; use.refused > 0; granted++) {
		struct dmg_accumulator *accumulator = create(200, 200, 0, 0);
		heap_watch(granted);
		dmg_accumulator_add_boxes(accumulator, (struct dmg_boxes){items, added.count / 2});
		dmg_accumulator_add_accumulator(accumulator, accumulator, 0, 0);
		dmg_accumulator_add_boxes(
			accumulator, (struct dmg_boxes){items + added.count / 2, added.count / 2});
		const struct dmg_cover cover =
			dmg_accumulator_cover(accumulator, (struct dmg_budget){8, 0});
		const bool covered = cover.boxes.count <= 8 && boxes_contain(cover.boxes, added);
		const struct dmg_boxes held = dmg_accumulator_boxes(accumulator);
		use = heap_stop();
		ck_assert(covered && boxes_contain(held, added));
		ck_assert(boxes_contain(BOXES(BOX(20, 20, 104, 200)), held));
		dmg_accumulator_destroy(accumulator);
	}
}
END_TEST

START_TEST(damage_that_rounds_while_it_is_added_to_itself_is_not_exact) {
	struct dmg_accumulator *accumulator = create(64, 64, 1, 16);
	dmg_accumulator_add_boxes(accumulator, BOXES(RECT(20, 20, 2, 2), RECT(25, 25, 2, 2)));
	dmg_accumulator_add_accumulator(accumulator, accumulator, 1, 1);
	ck_assert_uint_gt(dmg_boxes_area(dmg_accumulator_boxes(accumulator)), 4 * 2 * 2);
	ck_assert(!dmg_accumulator_is_exact(accumulator));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(staggered_bars_do_not_become_thousands_of_bands) {
	struct dmg_accumulator *accumulator = create(2000, 2000, 0, 0);
	for (int32_t i = 0; i < 100; i++) {
		dmg_accumulator_add_rect(accumulator, i * 16, i * 5, 4, 1000);
	}
	const struct dmg_boxes held = dmg_accumulator_boxes(accumulator);
	ck_assert_uint_le(held.count, 256);
	ck_assert_uint_ge(dmg_boxes_area(held), 100 * 4 * 1000);
	ck_assert_uint_le(dmg_boxes_area(held), 100 * 4 * 1004);
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(bad_sizes_and_options_are_refused) {
	struct dmg_accumulator *accumulator = NULL;
	ck_assert_int_eq(dmg_accumulator_create(-1, 1, NULL, &accumulator), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_accumulator_create(1, 32767, NULL, &accumulator), DMG_ERROR_TOO_LARGE);
	ck_assert_int_eq(dmg_accumulator_create(1, 1, NULL, NULL), DMG_ERROR_INVALID);
	const struct dmg_accumulator_options bad[] = {
		{0}, {.size = sizeof(*bad), .tile_size = 3}, {.size = sizeof(*bad), .tile_size = 2048}};
	for (int i = 0; i < LENGTH(bad); i++) {
		ck_assert_int_eq(dmg_accumulator_create(1, 1, &bad[i], &accumulator), DMG_ERROR_INVALID);
	}
	dmg_accumulator_destroy(NULL);
	assert_ok(dmg_accumulator_create(9, 9, NULL, &accumulator));
	dmg_accumulator_add_all(accumulator);
	ck_assert_int_eq(dmg_accumulator_resize(accumulator, 32767, 1), DMG_ERROR_TOO_LARGE);
	ck_assert_int_eq(dmg_accumulator_resize(accumulator, 1, -1), DMG_ERROR_INVALID);
	assert_holds(accumulator, BOXES(RECT(0, 0, 9, 9)));
	dmg_accumulator_destroy(accumulator);
}
END_TEST

START_TEST(tiles_are_added_with_an_offset_along_either_axis) {
	const int32_t dx = _i == 0 ? 8 : 0, dy = 8 - dx;
	struct dmg_accumulator *from = create(64, 64, 1, 4), *to = create(64, 64, 1, 4);
	dmg_accumulator_add_rect(from, 1, 1, 1, 1);
	dmg_accumulator_add_rect(from, 21, 33, 1, 1);
	assert_holds(from, BOXES(RECT(0, 0, 4, 4), RECT(20, 32, 4, 4)));
	dmg_accumulator_add_accumulator(to, from, dx, dy);
	assert_holds(to, BOXES(RECT(dx, dy, 4, 4), RECT(20 + dx, 32 + dy, 4, 4)));
	dmg_accumulator_destroy(to);
	dmg_accumulator_destroy(from);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, any_sequence_is_exact_within_the_limit_and_rounds_to_tiles_beyond_it);
	tcase_add_loop_test(tests, damage_is_exact_up_to_the_limit_however_often_it_is_repeated, 0, 4);
	tcase_add_loop_test(tests, two_overlapping_boxes_become_three_bands_or_tiles, 0, 2);
	tcase_add_test(tests, tiles_are_clipped_to_the_area);
	tcase_add_test(tests, tiled_damage_rounds_up_to_everything_at_seven_eighths);
	tcase_add_test(tests, growing_a_full_accumulator_leaves_the_new_area_clean);
	tcase_add_test(tests, extreme_coordinates_are_clipped);
	tcase_add_test(tests, a_broken_region_damages_everything);
	tcase_add_loop_test(tests, tiles_double_only_when_they_would_pass_256_kilobytes, 0, 2);
	tcase_add_loop_test(tests, tiles_are_allocated_lazily_and_stay_under_256_kilobytes, 0, 2);
	tcase_add_test(tests, a_steady_frame_allocates_nothing);
	tcase_add_loop_test(tests, out_of_memory_damage_grows_no_further_than_its_bounding_box, 0, 2);
	tcase_add_test(tests, damage_that_rounds_while_it_is_added_to_itself_is_not_exact);
	tcase_add_test(tests, staggered_bars_do_not_become_thousands_of_bands);
	tcase_add_test(tests, bad_sizes_and_options_are_refused);
	tcase_add_loop_test(tests, tiles_are_added_with_an_offset_along_either_axis, 0, 2);
}
