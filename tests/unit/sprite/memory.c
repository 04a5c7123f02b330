/* A layer stays right when it compacts its slots and trims its arrays, and when memory runs out. */
#include "reader_model.h"
#include "support/heap.h"

enum {
	WIDTH = 61,
	HEIGHT = 43,
	BURST = 3000,
	/* Enough for a compaction and the trims after it. */
	QUIET_FRAMES = 600,
};

/* Sprites and images that the model does not know, so they must be gone before it checks. */
static dmg_sprite_id burst_sprites[BURST];
static dmg_image_id burst_images[BURST];

static void add_burst(void) {
	for (int i = 0; i < BURST; i++) {
		require_ok(dmg_layer_add_image(fixture.layer, fixture.images[0], &burst_images[i]));
		require_ok(dmg_sprite_add(fixture.layer, burst_images[i], (float)pick(WIDTH),
			(float)pick(HEIGHT), &burst_sprites[i]));
	}
	bitmap_set_box(fixture.changed, EVERYWHERE, true);
}

static void remove_burst(void) {
	for (int i = 0; i < BURST; i++) {
		require_ok(dmg_sprite_remove(fixture.layer, burst_sprites[i]));
		require_ok(dmg_layer_remove_image(fixture.layer, burst_images[i]));
	}
}

static void check_burst_is_stale(void) {
	for (int i = 0; i < BURST; i++) {
		require(dmg_sprite_move(fixture.layer, burst_sprites[i], 1, 1) == DMG_ERROR_STALE_HANDLE &&
				dmg_sprite_remove(fixture.layer, burst_sprites[i]) == DMG_ERROR_STALE_HANDLE &&
				dmg_layer_damage_image(fixture.layer, burst_images[i], NULL) ==
					DMG_ERROR_STALE_HANDLE,
			"handle %d is accepted", i);
	}
}

/* The fixture's images and sprites are added after the burst, so they have the last slots. */
static void open_with_survivors(int seed, bool is_plain) {
	fixture_open(WIDTH, HEIGHT, PIXMAN_a8r8g8b8, (uint64_t)seed);
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 3, 3, TEXTURE_TINT));
	add_burst();
	fixture_add_random_images();
	model_open();
	model.is_plain = is_plain;
	model_add_at_random(20);
	remove_burst();
}

static void present(void) {
	fixture_present(pick(2), (enum dmg_paint_mode)pick(DMG_PAINT_DAMAGE + 1));
}

START_TEST(survivors_of_a_burst_keep_their_handles_and_the_rest_stay_stale) {
	open_with_survivors(_i, _i % 2 == 0);
	for (int frame = 0; frame < QUIET_FRAMES; frame++) {
		if (frame % 4 == 0) {
			model_change_at_random();
		}
		// A second burst takes the slots that were dropped, and the survivors move again.
		if (frame == 50 && _i >= 2) {
			static dmg_sprite_id again[BURST];
			for (int i = 0; i < BURST; i++) {
				require_ok(dmg_sprite_add(fixture.layer, fixture.image_ids[0], -9, -9, &again[i]));
			}
			check_burst_is_stale();
			model_add_at_random(5);
			for (int i = 0; i < BURST; i++) {
				require_ok(dmg_sprite_remove(fixture.layer, again[i]));
			}
		}
		present();
	}
	check_burst_is_stale();
	for (int i = 0; i < model.count; i++) {
		const dmg_sprite_id id = model.sprites[i].id;
		if (id != 0) {
			model_remove(&model.sprites[i]);
			ck_assert_int_eq(dmg_sprite_move(fixture.layer, id, 1, 1), DMG_ERROR_STALE_HANDLE);
		}
	}
	present();
}
END_TEST

/* What a painter would hold, from the reported changes alone. */
static struct dmg_quad quads[2 * BURST];
static dmg_image_id image_ids[2 * BURST];

static const struct dmg_layer_reading *read_into_copy(struct dmg_layer_reader *reader) {
	const struct dmg_layer_reading *reading = NULL;
	require_ok(dmg_layer_reader_read(reader, &reading));
	for (size_t i = 0; i < reading->changed.count; i++) {
		require(reading->changed.items[i] < reading->quad_count, "a changed slot does not exist");
		quads[reading->changed.items[i]] = reading->quads[reading->changed.items[i]];
	}
	for (size_t i = 0; i < reading->image_change_count; i++) {
		image_ids[reading->image_changes[i].slot] = reading->image_changes[i].id;
	}
	return reading;
}

static size_t count_shown_quads(void) {
	size_t count = 0;
	for (int i = 0; i < LENGTH(quads); i++) {
		count += quads[i].across_x != 0;
	}
	return count;
}

static struct dmg_layer_reader *open_with_two_survivors(void) {
	fixture_open(WIDTH, HEIGHT, PIXMAN_a8r8g8b8, 1);
	memset(quads, 0, sizeof(quads));
	memset(image_ids, 0, sizeof(image_ids));
	struct dmg_layer_reader *reader = NULL;
	require_ok(dmg_layer_reader_create(fixture.layer, &reader));
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 3, 3, TEXTURE_TINT));
	add_burst();
	fixture_add(fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 5, 5, TEXTURE_TINT)), 7, 7);
	fixture_add(0, 9, 9);
	read_into_copy(reader);
	remove_burst();
	return reader;
}

START_TEST(a_reader_is_told_of_slots_that_move_and_sees_the_dropped_ones_empty) {
	struct dmg_layer_reader *reader = open_with_two_survivors();
	const struct dmg_layer_reading *reading = NULL;
	uint32_t order[2] = {0};
	for (int frame = 0; frame < QUIET_FRAMES; frame++) {
		reading = read_into_copy(reader);
		if (reading->order_changed && reading->order.count == 2) {
			memcpy(order, reading->order.items, sizeof(order));
		}
		require(count_shown_quads() == 2, "the copy shows the wrong sprites");
	}
	ck_assert_uint_eq(reading->quad_count, 2);
	ck_assert_int_eq(quads[order[0]].x, 7 * 256);
	ck_assert_int_eq(quads[order[1]].x, 9 * 256);
	ck_assert_uint_eq(quads[order[0]].image, 1);
	ck_assert_uint_eq(image_ids[1], fixture.image_ids[1]);
	ck_assert_uint_eq(image_ids[BURST + 1], 0);
	dmg_layer_reader_destroy(reader);
	present();
}
END_TEST

START_TEST(painting_leaves_a_reading_valid) {
	struct dmg_layer_reader *reader = open_with_two_survivors();
	const struct dmg_layer_reading *reading = read_into_copy(reader);
	for (int frame = 0; frame < QUIET_FRAMES; frame++) {
		present();
	}
	ck_assert_int_eq(memcmp(reading->quads, quads, reading->quad_count * sizeof(*quads)), 0);
	ck_assert_uint_eq(reading->order.items[reading->order.count - 1], BURST + 1);
	dmg_layer_reader_destroy(reader);
}
END_TEST

START_TEST(a_search_before_each_reading_lists_slots_of_that_reading) {
	struct dmg_layer_reader *reader = open_with_two_survivors();
	for (int frame = 0; frame < QUIET_FRAMES; frame++) {
		struct dmg_slots found = {0};
		require_ok(dmg_layer_reader_search(reader, BOXES(RECT(7, 7, 1, 1)), &found));
		read_into_copy(reader);
		require(found.count == 1 && quads[found.items[0]].x == 7 * 256, "the slot is out of date");
	}
	dmg_layer_reader_destroy(reader);
}
END_TEST

START_TEST(a_buffer_that_is_seldom_painted_is_erased_right_across_trims) {
	fixture_open(WIDTH, HEIGHT, PIXMAN_a8r8g8b8, 1);
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 3, 3, TEXTURE_TINT));
	for (int i = 0; i < BURST; i++) {
		fixture_add(0, (float)pick(WIDTH), (float)pick(HEIGHT));
	}
	fixture_present(0, DMG_PAINT_ERASE);
	for (int i = _i == 0 ? BURST : 1; i < BURST; i++) {
		fixture_remove(&fixture.sprites[i]);
	}
	for (int frame = 0; frame < 2 * QUIET_FRAMES; frame++) {
		require_ok(dmg_layer_paint(fixture.layer, fixture.buffers[1], NO_BOXES));
	}
	fixture_move(&fixture.sprites[0], 20, 20);
	fixture_present(0, DMG_PAINT_ERASE);
	fixture_move(&fixture.sprites[0], 30, 20);
	fixture_present(0, DMG_PAINT_DAMAGE);
}
END_TEST

START_TEST(without_memory_a_frame_is_painted_all_the_same) {
	fixture_open(WIDTH, HEIGHT, _i % 2 == 0 ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8, (uint64_t)_i);
	fixture_set_background((pixman_color_t){0x4000, 0, 0x8000, 0xffff},
		fixture_make_image(PIXMAN_x8r8g8b8, 30, 30, TEXTURE_OPAQUE));
	for (int texture = 0; texture < TEXTURE_COUNT; texture++) {
		fixture_add_image(
			fixture_make_image(PIXMAN_a8r8g8b8, 4 + texture, 7, (enum texture)texture));
	}
	model_open();
	model.is_plain = _i / 2 % 2 == 0;
	for (int i = 0; i < 12; i++) {
		model_add_at_random(i == 0 ? 300 : 1);
		struct dmg_frame *frame = NULL;
		pixman_image_t *buffer = fixture.buffers[i % 2];
		assert_ok(dmg_tracker_begin_buffer(fixture.tracker, buffer, &frame));
		const struct dmg_boxes repaint = dmg_frame_repaint(frame);
		heap_watch(i < 8 ? 0 : 1);
		const enum dmg_status status = _i / 4 > DMG_PAINT_DAMAGE
			? dmg_layer_paint(fixture.layer, buffer, repaint)
			: dmg_layer_paint_frame(fixture.layer, buffer, frame, (enum dmg_paint_mode)(_i / 4));
		const struct heap_stats use = heap_stop();
		assert_ok(status);
		ck_assert(i > 0 || use.refused > 0);
		fixture_commit(i % 2, frame);
	}
	present();
}
END_TEST

START_TEST(without_memory_a_clip_of_many_boxes_is_painted_and_nothing_else) {
	fixture_open(WIDTH, HEIGHT, PIXMAN_a8r8g8b8, 1);
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 9, 9, TEXTURE_TRANSLUCENT));
	for (int i = 0; i < 200; i++) {
		struct plain_sprite *sprite = fixture_add(0, (float)pick(WIDTH), (float)pick(HEIGHT));
		fixture_change(
			sprite, (struct plain_sprite){sprite->id, sprite->x, sprite->y, pick(9) - 4, 0, true});
	}
	pixman_box32_t boxes[150];
	for (int i = 0; i < LENGTH(boxes); i++) {
		boxes[i] = RECT(i % 15 * 5 - 2, i / 15 * 5 - 2, 3, 4);
	}
	const struct dmg_boxes clip = {boxes, LENGTH(boxes)};
	pixman_image_t *painted = fixture_create_buffer(), *expected = fixture_create_buffer();
	pixman_image_t *whole = fixture_paint_naively();
	pixman_image_composite32(
		PIXMAN_OP_SRC, painted, NULL, expected, 0, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
	for (const pixman_box32_t *box = boxes; box < boxes + LENGTH(boxes); box++) {
		pixman_image_composite32(
			PIXMAN_OP_SRC, whole, NULL, expected, box->x1, box->y1, 0, 0, box->x1, box->y1, 3, 4);
	}
	heap_watch(0);
	const enum dmg_status status = dmg_layer_paint(fixture.layer, painted, clip);
	const struct heap_stats use = heap_stop();
	ck_assert_int_gt(use.refused, 0);
	assert_ok(status);
	fixture_compare("the clip", painted, expected);
	pixman_image_unref(whole);
	pixman_image_unref(expected);
	pixman_image_unref(painted);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, NULL, fixture_close);
	tcase_add_loop_test(
		tests, survivors_of_a_burst_keep_their_handles_and_the_rest_stay_stale, 0, 4);
	tcase_add_test(tests, a_reader_is_told_of_slots_that_move_and_sees_the_dropped_ones_empty);
	tcase_add_test(tests, painting_leaves_a_reading_valid);
	tcase_add_test(tests, a_search_before_each_reading_lists_slots_of_that_reading);
	tcase_add_loop_test(tests, a_buffer_that_is_seldom_painted_is_erased_right_across_trims, 0, 2);
	tcase_add_loop_test(tests, without_memory_a_frame_is_painted_all_the_same, 0, 20);
	tcase_add_test(tests, without_memory_a_clip_of_many_boxes_is_painted_and_nothing_else);
}
