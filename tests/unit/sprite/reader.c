/* The reader of a layer. */
#include "reader_model.h"
#include "support/heap.h"

static void open_reader(int seed) {
	fixture_open_at_random(141, 93, seed);
	model_open();
	reader_model_open();
}

static void tear_down(void) {
	reader_model_close();
	fixture_close();
}

START_TEST(applying_only_the_changes_keeps_a_copy_equal_to_the_layer) {
	open_reader(_i);
	model.is_plain = _i % 2 == 0;
	model.is_extreme = _i % 3 == 0;
	model_add_at_random(5 + _i * 20);
	for (int frame = 0; frame < 50; frame++) {
		model.is_plain &= frame < 25;
		for (int32_t rounds = pick(3); rounds > 0; rounds--) {
			model_change_at_random();
		}
		if (one_in(10)) {
			fixture_present(0, (enum dmg_paint_mode)pick(4));
		}
		const struct dmg_layer_reading *reading = reader_model_read();
		require(memcmp(&reading->background_color, &fixture.color, sizeof(fixture.color)) == 0,
			"the background has the wrong colour");
		reader_model_check();
	}
}
END_TEST

START_TEST(only_what_changed_is_reported) {
	open_reader(1);
	model_add_at_random(100);
	struct posed_sprite *posed = model_add(default_sprite(0, 10, 10));
	reader_model_read();
	for (int i = 0; i < model.count; i++) {
		model_set_same_values(&model.sprites[i]);
	}
	const struct dmg_layer_reading *reading = reader_model_read();
	ck_assert_uint_eq(reading->changed.count, 0);
	ck_assert_uint_eq(reading->image_change_count, 0);
	ck_assert(!reading->order_changed);
	const pixman_box32_t change = reading->background_change;
	ck_assert_int_eq(change.x1 | change.y1 | change.x2 | change.y2, 0);

	model_change(posed, default_sprite(0, 20, 10));
	assert_ok(dmg_layer_damage_image(fixture.layer, fixture.image_ids[3], &BOX(-5, -5, 1, 1)));
	reading = reader_model_read();
	ck_assert_uint_eq(reading->changed.count, 1);
	ck_assert_int_eq(reading->quads[reading->changed.items[0]].x, 20 * 256);
	ck_assert(!reading->order_changed);
	ck_assert_uint_eq(reading->image_change_count, 1);
	assert_boxes(BOXES(reading->image_changes[0].box), BOXES(BOX(0, 0, 1, 1)));
}
END_TEST

START_TEST(an_image_that_is_removed_or_replaced_is_reported) {
	open_reader(2);
	reader_model_read();
	const int last = --fixture.image_count;
	assert_ok(dmg_layer_remove_image(fixture.layer, fixture.image_ids[last]));
	pixman_image_unref(fixture.images[last]);
	fixture.images[last] = NULL;
	if (_i == 1) {
		model_add(default_sprite(model_add_flat_image(7, 3, 0xff123456), 1, 1));
	}
	reader_model_read();
	reader_model_check();
}
END_TEST

START_TEST(a_layer_has_one_reader_and_the_next_is_told_everything) {
	open_reader(3);
	model_add_at_random(50);
	reader_model_read();
	struct dmg_layer_reader *second = NULL;
	ck_assert_int_eq(dmg_layer_reader_create(fixture.layer, &second), DMG_ERROR_IN_USE);
	reader_model_close();
	model_change_at_random();
	reader_model_open();
	reader_model_read();
	reader_model_check();
}
END_TEST

START_TEST(a_reading_that_lacks_memory_keeps_the_changes) {
	open_reader(4);
	model_add_at_random(300);
	int64_t granted = 0;
	const struct dmg_layer_reading *reading = NULL;
	for (enum dmg_status status = DMG_ERROR_NO_MEMORY; status != DMG_OK; granted++) {
		heap_watch(granted > 0);
		status = dmg_layer_reader_read(layer_reader, &reading);
		heap_stop();
		ck_assert(status == DMG_OK || status == DMG_ERROR_NO_MEMORY);
		ck_assert_int_lt(granted, 100);
	}
	ck_assert_int_gt(granted, 1);
	reader_model_apply(reading);
	reader_model_check();
}
END_TEST

START_TEST(a_search_lists_the_quads_near_the_boxes_from_the_bottom_up) {
	open_reader(10 + _i);
	model_add_at_random(20 + _i * 150);
	for (int round = 0; round < 20; round++) {
		model_change_at_random();
		reader_model_read();
		pixman_box32_t items[20];
		const struct dmg_boxes boxes = {items, (size_t)round + 1};
		for (size_t i = 0; i < boxes.count; i++) {
			items[i] = RECT((int32_t)i * 7, round * 3 + (int32_t)i % 3 * 9, 1 + (int32_t)i % 7, 9);
		}
		reader_model_check_search(boxes);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, NULL, tear_down);
	tcase_add_loop_test(
		tests, applying_only_the_changes_keeps_a_copy_equal_to_the_layer, 0, test_rounds(12));
	tcase_add_test(tests, only_what_changed_is_reported);
	tcase_add_loop_test(tests, an_image_that_is_removed_or_replaced_is_reported, 0, 2);
	tcase_add_test(tests, a_layer_has_one_reader_and_the_next_is_told_everything);
	tcase_add_test(tests, a_reading_that_lacks_memory_keeps_the_changes);
	tcase_add_loop_test(tests, a_search_lists_the_quads_near_the_boxes_from_the_bottom_up, 0, 4);
}
