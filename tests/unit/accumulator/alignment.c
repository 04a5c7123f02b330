/* Aligned accumulators: named cases, and seeded sequences against a bitmap. */
#include <string.h>

#include "support/bitmap.h"
#include "support/heap.h"

#define assert_holds(accumulator, boxes) assert_boxes(dmg_accumulator_boxes(accumulator), boxes)

static struct dmg_accumulator *create(
	int32_t width, int32_t height, struct alignment align, uint32_t exact_boxes) {
	const struct dmg_accumulator_options options = {.size = sizeof(options),
		.exact_boxes = exact_boxes,
		.align_x = (size_t)align.x,
		.align_y = (size_t)align.y};
	struct dmg_accumulator *accumulator = NULL;
	require_ok(dmg_accumulator_create(width, height, &options, &accumulator));
	return accumulator;
}

START_TEST(a_box_grows_to_whole_blocks_or_to_the_edge) {
	const struct {
		struct alignment align;
		pixman_box32_t added, held;
	} cases[] = {
		{{2, 2}, RECT(3, 5, 2, 2), RECT(2, 4, 4, 4)},
		{{0, 8}, RECT(3, 5, 2, 2), RECT(3, 0, 2, 8)},
		{{12, 3}, RECT(12, 3, 24, 3), RECT(12, 3, 24, 3)},
		{{6, 7}, RECT(97, 49, 50, 50), BOX(96, 49, 100, 50)},
		{{100, 1}, RECT(3, 5, 2, 2), RECT(0, 5, 100, 2)},
		{{DMG_MAX_SIDE, 1}, RECT(99, 5, 2, 2), RECT(0, 5, 100, 2)},
		{{1, INT32_MAX}, RECT(3, 5, 2, 2), RECT(3, 0, 2, 50)},
		{{3, 3}, BOX(INT32_MIN, 4, INT32_MAX, 5), RECT(0, 3, 100, 3)},
	};
	for (int i = 0; i < LENGTH(cases); i++) {
		struct dmg_accumulator *damage = create(100, 50, cases[i].align, 0);
		dmg_accumulator_add_boxes(damage, BOXES(RECT(100, 0, 1, 1), BOX(5, 5, 5, 9)));
		ck_assert(dmg_accumulator_is_empty(damage));
		dmg_accumulator_add_box(damage, cases[i].added);
		assert_holds(damage, BOXES(cases[i].held));
		ck_assert(dmg_accumulator_is_exact(damage));
		ck_assert_uint_eq(dmg_accumulator_cover(damage, DMG_COMPOSITOR_BUDGET).waste, 0);
		dmg_accumulator_destroy(damage);
	}
}
END_TEST

/* The example at the top of src/accumulator/blocks.c. */
START_TEST(a_resize_completes_the_blocks_that_the_edge_cut) {
	struct dmg_accumulator *damage = create(11, 4, (struct alignment){3, 2}, 0);
	dmg_accumulator_add_boxes(damage, BOXES(BOX(4, 1, 5, 2), BOX(10, 3, 11, 4)));
	assert_holds(damage, BOXES(BOX(3, 0, 6, 2), BOX(9, 2, 11, 4)));
	assert_ok(dmg_accumulator_resize(damage, 10, 3));
	assert_holds(damage, BOXES(BOX(3, 0, 6, 2), BOX(9, 2, 10, 3)));
	assert_ok(dmg_accumulator_resize(damage, 40, 40));
	assert_holds(damage, BOXES(BOX(3, 0, 6, 2), BOX(9, 2, 12, 4)));
	assert_ok(dmg_accumulator_resize(damage, 0, 40));
	ck_assert_uint_eq(dmg_accumulator_cover(damage, DMG_COMPOSITOR_BUDGET).boxes.count, 0);
	dmg_accumulator_destroy(damage);
}
END_TEST

START_TEST(a_box_still_costs_pixels) {
	// Bridging the gap between the first two takes 12 blocks, which are 288 pixels.
	struct dmg_accumulator *damage = create(600, 600, (struct alignment){8, 3}, 0);
	const pixman_box32_t far = RECT(592, 597, 8, 3);
	const struct dmg_boxes apart = BOXES(RECT(0, 0, 8, 3), RECT(104, 0, 8, 3), far);
	dmg_accumulator_add_boxes(damage, apart);
	assert_boxes(dmg_accumulator_cover(damage, DMG_BUDGET(8, 260)).boxes, apart);
	const struct dmg_cover cover = dmg_accumulator_cover(damage, DMG_BUDGET(8, 320));
	assert_boxes(cover.boxes, BOXES(RECT(0, 0, 112, 3), far));
	ck_assert_uint_eq(cover.waste, 288);
	dmg_accumulator_destroy(damage);
}
END_TEST

struct model {
	struct dmg_accumulator *accumulator;
	struct alignment align;
	uint32_t exact_boxes;
	/* What it must hold, and what it may once it has tiles. */
	struct bitmap least, most;
	bool must_be_exact;
};

static struct model model_create(struct random *random, bool may_be_unaligned) {
	const int32_t sides[] = {1, 1, 2, 2, 3, 6, 8, 12, DMG_MAX_SIDE};
	const uint32_t limits[] = {1, 8, 256};
	struct model model = {.must_be_exact = true};
	do {
		model.align.x = sides[random_between(random, 0, LENGTH(sides) - 1)];
		model.align.y = sides[random_between(random, 0, LENGTH(sides) - 2)];
	} while (!may_be_unaligned && model.align.x * model.align.y == 1);
	model.exact_boxes = limits[random_between(random, 0, LENGTH(limits) - 1)];
	const int32_t width = random_between(random, 60, 150), height = random_between(random, 50, 90);
	model.accumulator = create(width, height, model.align, model.exact_boxes);
	model.least = bitmap_create(width, height);
	model.most = bitmap_create(width, height);
	return model;
}

static void model_destroy(struct model *model) {
	dmg_accumulator_destroy(model->accumulator);
	bitmap_destroy(model->least);
	bitmap_destroy(model->most);
}

static void model_round(struct model *model) {
	bitmap_align(model->least, model->align);
	bitmap_align(model->most, model->align);
	model->must_be_exact &= bitmap_count_boxes(model->least) <= model->exact_boxes;
	if (model->must_be_exact) {
		return;
	}
	const int32_t longer = model->align.x > model->align.y ? model->align.x : model->align.y;
	const int32_t blocks = longer <= 2 ? 4 / longer : 1;
	bitmap_align(model->most, (struct alignment){model->align.x * blocks, model->align.y * blocks});
	// Less than seven eighths, since tiles that hang over the edge count as whole.
	if (bitmap_area(model->most) * 3 >= (uint64_t)(model->most.width * model->most.height) * 2) {
		bitmap_set_box(model->most, EVERYWHERE, true);
	}
}

static void model_add(struct model *model, struct dmg_boxes boxes, int32_t dx, int32_t dy) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		const pixman_box32_t moved = {box.x1 + dx, box.y1 + dy, box.x2 + dx, box.y2 + dy};
		bitmap_set_box(model->least, moved, true);
		bitmap_set_box(model->most, moved, true);
	}
	// The limit may be met half-way through a call.
	model->must_be_exact &= boxes.count == 1 || (boxes.count <= 8 && model->exact_boxes > 8);
	model_round(model);
}

static void add_bitmap(struct bitmap to, struct bitmap from, int32_t dx, int32_t dy) {
	const struct bitmap copy = bitmap_round_to_tiles(from, 1);
	bitmap_add_bitmap(to, copy, dx, dy);
	bitmap_destroy(copy);
}

static void model_step(struct model *model, struct model *other, struct random *random) {
	pixman_box32_t items[300];
	const int32_t most_boxes = random_one_in(random, 6) ? LENGTH(items) : 5;
	const struct dmg_boxes boxes = {items, (size_t)random_between(random, 1, most_boxes)};
	for (size_t i = 0; i < boxes.count; i++) {
		items[i] =
			random_box(random, model->least.width, model->least.height, boxes.count > 5 ? 2 : 14);
	}
	const int32_t reach = random_one_in(random, 2) ? 0 : 20;
	const int32_t dx = random_between(random, -reach, reach);
	const int32_t dy = random_between(random, -reach, reach);
	const int32_t choice = random_between(random, 0, 9);
	if (choice < 4) {
		dmg_accumulator_add_boxes(model->accumulator, boxes);
		model_add(model, boxes, 0, 0);
	} else if (choice == 4) {
		dmg_accumulator_add_region(model->accumulator, &(pixman_region32_t){*items, NULL}, dx, dy);
		model_add(model, BOXES(*items), dx, dy);
	} else if (choice < 7) {
		other = random_one_in(random, 3) ? model : other;
		dmg_accumulator_add_accumulator(model->accumulator, other->accumulator, dx, dy);
		add_bitmap(model->least, other->least, dx, dy);
		add_bitmap(model->most, other->most, dx, dy);
		model->must_be_exact = false;
	} else if (choice == 7) {
		const int32_t width = random_between(random, 60, 150), height = 70 + dy;
		require_ok(dmg_accumulator_resize(model->accumulator, width, height));
		bitmap_resize(&model->least, width, height);
		bitmap_resize(&model->most, width, height);
	} else {
		dmg_accumulator_clear(model->accumulator);
		bitmap_set_box(model->least, EVERYWHERE, false);
		bitmap_set_box(model->most, EVERYWHERE, false);
		model->must_be_exact = true;
	}
	model_round(model);
}

static void check_cover(struct dmg_accumulator *accumulator, struct alignment align,
	struct bitmap held, struct dmg_budget budget) {
	const struct dmg_cover cover = dmg_accumulator_cover(accumulator, budget);
	const struct bitmap covered = bitmap_from_boxes(held.width, held.height, cover.boxes);
	require(boxes_are_aligned(cover.boxes, align, held.width, held.height), "a cover cuts a block");
	require(bitmap_contains(covered, held), "the cover loses damage");
	require(cover.boxes.count <= budget.max_boxes, "the cover has too many boxes");
	require(cover.area == bitmap_area(covered) && cover.waste == cover.area - bitmap_area(held),
		"the cover's area or waste is wrong");
	require(cover.area + cover.boxes.count * budget.box_cost <=
			dmg_boxes_area(BOXES(bitmap_bounds(held))) + budget.box_cost,
		"the bounding box is cheaper than the cover");
	bitmap_destroy(covered);
}

static void model_check(struct model *model, struct random *random) {
	const bool is_exact = dmg_accumulator_is_exact(model->accumulator);
	const struct dmg_boxes boxes = dmg_accumulator_boxes(model->accumulator);
	const struct bitmap held = bitmap_from_boxes(model->least.width, model->least.height, boxes);
	require(boxes_are_aligned(boxes, model->align, held.width, held.height), "a block is cut");
	require(bitmap_contains(held, model->least), "damage is lost");
	require(bitmap_contains(model->most, held), "too much is held");
	require(is_exact || !model->must_be_exact, "not exact");
	require(!is_exact || bitmap_equal(held, model->least), "rounded, but says that it is exact");
	const uint32_t costs[] = {0, 1, 30, 400};
	const uint32_t max_boxes = (uint32_t)random_between(random, 1, 40);
	check_cover(model->accumulator, model->align, held,
		DMG_BUDGET(max_boxes, costs[random_between(random, 0, LENGTH(costs) - 1)]));
	bitmap_destroy(held);
}

START_TEST(any_sequence_holds_the_blocks_that_were_touched) {
	struct random random = {(uint64_t)_i};
	struct model models[2];
	models[0] = model_create(&random, false);
	// Every third pair is alike, and so is added with no conversion.
	random.state = _i % 3 == 0 ? (uint64_t)_i : random.state;
	models[1] = model_create(&random, _i % 3 != 0);
	for (int step = 0; step < 100; step++) {
		model_step(&models[step % 2], &models[1 - step % 2], &random);
		// Not every time: reading normalizes the list.
		if (random_one_in(&random, 2)) {
			model_check(&models[step % 2], &random);
		}
	}
	model_destroy(&models[0]);
	model_destroy(&models[1]);
}
END_TEST

/* Enough for each way of finding a cover: by splitting, by wide cells and by fine cells. */
START_TEST(covers_of_thousands_of_boxes_are_aligned) {
	const struct alignment aligns[] = {{2, 2}, {3, 1}, {1, 5}}, align = aligns[_i];
	const int32_t width = 1001, height = 803;
	struct random random = {(uint64_t)_i};
	struct dmg_accumulator *damage = create(width, height, align, 0);
	for (int count = 600; count < 20000; count *= 30) {
		for (int i = 0; i < count; i++) {
			const pixman_box32_t box = random_box(&random, width, height, 1);
			if (box.x1 > box.y1 / 3) {
				dmg_accumulator_add_box(damage, box);
			}
		}
		const struct bitmap held = bitmap_from_boxes(width, height, dmg_accumulator_boxes(damage));
		check_cover(damage, align, held, DMG_BUDGET(6, 0));
		check_cover(damage, align, held, DMG_BUDGET(500, 10));
		check_cover(damage, align, held, DMG_GL_REPAINT_BUDGET);
		bitmap_destroy(held);
	}
	dmg_accumulator_destroy(damage);
}
END_TEST

START_TEST(out_of_memory_gives_an_aligned_bounding_box_for_good) {
	struct dmg_accumulator *damage = create(100, 100, (struct alignment){3, 8}, 0);
	dmg_accumulator_add_boxes(damage, BOXES(RECT(4, 9, 1, 1), RECT(50, 97, 1, 1)));
	ck_assert(dmg_accumulator_is_exact(damage));
	heap_watch(0);
	const struct dmg_cover cover = dmg_accumulator_cover(damage, DMG_BUDGET(8, 0));
	const struct dmg_boxes boxes = dmg_accumulator_boxes(damage);
	heap_stop();
	assert_boxes(cover.boxes, BOXES(BOX(3, 8, 51, 100)));
	assert_boxes(boxes, BOXES(BOX(3, 8, 51, 100)));
	assert_holds(damage, BOXES(BOX(3, 8, 51, 100)));
	ck_assert(!dmg_accumulator_is_exact(damage));
	dmg_accumulator_destroy(damage);
}
END_TEST

START_TEST(the_padding_of_released_options_is_not_an_alignment) {
	struct {
		size_t size;
		uint32_t depth, exact_boxes, tile_size;
	} released;
	memset(&released, 0x07, sizeof(released));
	released.size = sizeof(released);
	released.depth = released.exact_boxes = released.tile_size = 0;
	struct dmg_history_options options;
	memset(&options, 0x07, sizeof(options));
	memcpy(&options, &released, sizeof(released));
	struct dmg_tracker *tracker;
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_create(100, 100, &options, &tracker));
	assert_ok(dmg_tracker_begin_age(tracker, 0, &frame));
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 3, 5, 2, 2);
	assert_holds(dmg_tracker_damage(tracker), BOXES(RECT(3, 5, 2, 2)));
	dmg_tracker_destroy(tracker);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, a_box_grows_to_whole_blocks_or_to_the_edge);
	tcase_add_test(tests, a_resize_completes_the_blocks_that_the_edge_cut);
	tcase_add_test(tests, a_box_still_costs_pixels);
	tcase_add_loop_test(tests, any_sequence_holds_the_blocks_that_were_touched, 0, test_rounds(48));
	tcase_add_loop_test(tests, covers_of_thousands_of_boxes_are_aligned, 0, 3);
	tcase_add_test(tests, out_of_memory_gives_an_aligned_bounding_box_for_good);
	tcase_add_test(tests, the_padding_of_released_options_is_not_an_alignment);
}
