/* Small scenes. Every stage_present() compares the frame with the naive painter's. */
#include <math.h>

#include "stage.h"
#include "support/heap.h"

enum {
	WIDTH = 400,
	HEIGHT = 200,
	MODES = 4
};

/* The images that every test starts with. */
enum {
	SQUARE,
	DOT
};

static void set_up(void) {
	stage_open(WIDTH, HEIGHT, PIXMAN_a8r8g8b8, 1);
	stage_set_background(
		(pixman_color_t){0}, stage_make_image(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, TEXTURE_OPAQUE));
	stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 10, 10, TEXTURE_SOLID));
	stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 5, 5, TEXTURE_TRANSLUCENT));
}

static void present_frames(int count, int buffers, int mode) {
	for (int i = 0; i < count; i++) {
		stage_present(stage.frames % buffers, (enum dmg_paint_mode)mode);
	}
}

#define assert_damage(boxes) \
	assert_boxes(dmg_accumulator_boxes(dmg_tracker_damage(stage.tracker)), boxes)

START_TEST(overlapping_damage_is_blended_once) {
	pixman_image_t *shade = pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, NULL, 0);
	pixman_fill(pixman_image_get_data(shade), 20, 32, 0, 0, 20, 20, 0x80000000);
	stage_set_background((pixman_color_t){0xffff, 0xffff, 0xffff, 0xffff}, NULL);
	stage_add(stage_add_image(shade), 0, 0);
	present_frames(1, 1, DMG_PAINT_DAMAGE);

	dmg_accumulator_add_rect(dmg_tracker_damage(stage.tracker), 0, 0, 10, 10);
	dmg_accumulator_add_rect(dmg_tracker_damage(stage.tracker), 5, 5, 10, 10);
	uint32_t pixels[20 * 20] = {0};
	pixman_image_t *target = pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, pixels, 20 * 4);
	assert_ok(dmg_layer_paint(
		stage.layer, target, dmg_accumulator_boxes(dmg_tracker_damage(stage.tracker))));
	pixman_image_unref(target);
	int blended = 0, untouched = 0;
	for (int i = 0; i < LENGTH(pixels); i++) {
		blended += pixels[i] == 0xff7f7f7f;
		untouched += pixels[i] == 0;
	}
	ck_assert_int_eq(blended, 175);
	ck_assert_int_eq(untouched, LENGTH(pixels) - 175);
}
END_TEST

START_TEST(a_sprite_that_stood_still_is_erased_from_every_buffer) {
	struct actor *actor = stage_add(SQUARE, 130, 70);
	present_frames(10, STAGE_MOST_BUFFERS, _i);
	stage_move(actor, 200, 101);
	assert_damage(BOXES(RECT(130, 70, 10, 10), RECT(200, 101, 10, 10)));
	present_frames(STAGE_MOST_BUFFERS + 1, STAGE_MOST_BUFFERS, _i);
}
END_TEST

START_TEST(a_sprite_passes_above_and_below_still_ones_and_leaves_them_whole) {
	stage_add(SQUARE, 50, 50);
	struct actor *actor = stage_add(DOT, 40, 53);
	stage_add(stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 9, 9, TEXTURE_TINT)), 57, 55);
	for (int32_t x = 40; x < 75; x += 3) {
		stage_move(actor, (float)x, 53);
		present_frames(1, 2, _i);
	}
}
END_TEST

START_TEST(damage_inside_a_sprite_reads_that_part_of_its_image) {
	stage_add(stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 100, 50, TEXTURE_OPAQUE)), 70, 100);
	stage_check_clip(BOXES(RECT(100, 110, 20, 10)));
	stage_check_clip(BOXES(EVERYWHERE));
	stage_check_clip(BOXES(BOX(90, 120, 80, 110), BOX(INT32_MIN, 105, 75, INT32_MAX)));
	stage_check_clip(NO_BOXES);
}
END_TEST

START_TEST(halves_go_up_and_left) {
	const float positions[] = {
		10.5F, 10.500001F, 9.500001F, -0.5F, -1.5F, 0.49999997F, 0.50000006F, -0.49999997F};
	const int32_t pixels[] = {10, 11, 10, -1, -2, 0, 1, 0};
	present_frames(1, 1, DMG_PAINT_AUTO);
	stage_add(SQUARE, positions[_i], positions[_i]);
	const int32_t start = pixels[_i] < 0 ? 0 : pixels[_i];
	assert_damage(BOXES(BOX(start, start, pixels[_i] + 10, pixels[_i] + 10)));
	present_frames(1, 1, DMG_PAINT_AUTO);
}
END_TEST

START_TEST(unchanged_values_and_hidden_sprites_make_no_damage) {
	struct actor *shown = stage_add(DOT, 20, 20), *hidden = stage_add(DOT, 40, 40);
	stage_change(hidden, (struct actor){hidden->id, 40, 40, 0, DOT, false});
	present_frames(1, 1, DMG_PAINT_AUTO);

	stage_change(shown, *shown);
	stage_move(shown, 20.25F, 19.75F);
	const struct dmg_sprite_arrays same = {.size = sizeof(same),
		.x = &shown->x,
		.y = &shown->y,
		.image = &stage.image_ids[DOT],
		.z = &shown->z,
		.visible = &shown->visible};
	assert_ok(dmg_layer_update(stage.layer, &shown->id, 1, &same));
	assert_ok(dmg_layer_set_background(stage.layer, stage.color, stage.background));
	assert_ok(dmg_layer_damage_image(stage.layer, stage.image_ids[SQUARE], NULL));
	stage_change(hidden, (struct actor){hidden->id, 90, 90, 5, SQUARE, false});
	stage_remove(hidden);
	assert_damage(NO_BOXES);
	present_frames(1, 1, DMG_PAINT_AUTO);
	ck_assert_uint_eq(dmg_layer_stats(stage.layer)->drawn_sprites, 0);
	ck_assert_uint_eq(dmg_layer_stats(stage.layer)->restored_pixels, 0);
}
END_TEST

START_TEST(a_change_to_part_of_an_image_damages_that_part_of_each_sprite) {
	stage_add(SQUARE, 20, 20);
	stage_add(SQUARE, 100, 50);
	stage_add(DOT, 200, 50);
	present_frames(1, 1, DMG_PAINT_AUTO);
	assert_ok(
		dmg_layer_damage_image(stage.layer, stage.image_ids[SQUARE], &BOX(8, 2, INT32_MAX, 3)));
	assert_damage(BOXES(RECT(28, 22, 2, 1), RECT(108, 52, 2, 1)));
}
END_TEST

static void add_crowd(void) {
	for (int32_t y = 0; y < HEIGHT; y += 10) {
		for (int32_t x = 0; x < WIDTH; x += 10) {
			stage_add(DOT, (float)x, (float)y);
		}
	}
}

START_TEST(sprites_far_from_the_damage_are_not_drawn) {
	add_crowd();
	for (int i = 0; i < 5; i++) {
		stage_move(&stage.actors[410], 100 + (float)i, 100);
		present_frames(1, 2, _i == 0 ? DMG_PAINT_AUTO : DMG_PAINT_DAMAGE);
	}
	const struct dmg_paint_stats *stats = dmg_layer_stats(stage.layer);
	ck_assert_int_eq(stats->mode, DMG_PAINT_DAMAGE);
	ck_assert(stats->drawn_sprites >= 1 && stats->drawn_sprites <= 4);
	ck_assert(stats->restored_pixels >= 35 && stats->restored_pixels <= 100);

	present_frames(1, 2, DMG_PAINT_FULL);
	ck_assert_uint_ge(stats->drawn_sprites, (uint64_t)stage.actor_count);
	ck_assert_uint_eq(stats->restored_pixels, WIDTH * HEIGHT);
}
END_TEST

START_TEST(erasing_restores_only_where_the_sprites_were) {
	struct actor *actor = stage_add(SQUARE, 20, 20);
	for (int i = 0; i < 5; i++) {
		stage_move(actor, actor->x + 15, 20);
		present_frames(1, 2, DMG_PAINT_ERASE);
	}
	ck_assert_int_eq(dmg_layer_stats(stage.layer)->mode, DMG_PAINT_ERASE);
	ck_assert_uint_eq(dmg_layer_stats(stage.layer)->restored_pixels, 100);
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing) {
	add_crowd();
	for (int i = 0; i < 60; i++) {
		if (i == 40) {
			heap_watch(HEAP_UNLIMITED);
		}
		for (int j = 0; j < stage.actor_count; j += _i < MODES ? 1 : 50) {
			stage_move(&stage.actors[j], stage.actors[j].x + (i % 4 < 2 ? 1.0F : -1.0F),
				stage.actors[j].y);
		}
		struct dmg_frame *frame = NULL;
		require_ok(dmg_tracker_begin_buffer(stage.tracker, stage.buffers[i % 2], &frame));
		require_ok(dmg_layer_paint_frame(
			stage.layer, stage.buffers[i % 2], frame, (enum dmg_paint_mode)(_i % MODES)));
		dmg_frame_damage_cover(frame, (struct dmg_budget){32, 1000});
		require_ok(dmg_frame_commit(frame));
	}
	const struct heap_use use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
}
END_TEST

START_TEST(short_of_memory_a_frame_is_right_or_fails_and_the_next_is_right) {
	add_crowd();
	stage_add(stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 150, 90, TEXTURE_TINT)), 30, 30);
	for (int i = 0; i < 16; i++) {
		stage_move(&stage.actors[i * 41], 77, stage.actors[i * 41].y);
		bitmap_set_box(stage.changed, EVERYWHERE, true);
		struct dmg_frame *frame = NULL;
		assert_ok(dmg_tracker_begin_buffer(stage.tracker, stage.buffers[0], &frame));
		heap_watch(i % 2);
		const enum dmg_status status =
			dmg_layer_paint_frame(stage.layer, stage.buffers[0], frame, (enum dmg_paint_mode)_i);
		heap_stop();
		if (status == DMG_OK) {
			stage_commit(0, frame);
		} else {
			ck_assert_int_eq(status, DMG_ERROR_NO_MEMORY);
			assert_ok(dmg_frame_abort(frame));
		}
	}
	present_frames(1, 1, _i);
}
END_TEST

START_TEST(stale_handles_are_refused_even_when_their_place_is_reused) {
	struct actor *gone = stage_add(DOT, 20, 20);
	const dmg_sprite_id stale[] = {gone->id, 0, UINT64_MAX, gone->id + 1000};
	stage_remove(gone);
	const struct actor *heir = stage_add(DOT, 30, 30);
	present_frames(1, 1, DMG_PAINT_AUTO);
	for (int i = 0; i < LENGTH(stale); i++) {
		ck_assert_int_eq(dmg_sprite_move(stage.layer, stale[i], 1, 1), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_sprite_set_z(stage.layer, stale[i], 1), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(
			dmg_sprite_set_visible(stage.layer, stale[i], false), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_sprite_set_image(stage.layer, stale[i], stage.image_ids[SQUARE]),
			DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_sprite_remove(stage.layer, stale[i]), DMG_ERROR_STALE_HANDLE);
	}

	ck_assert_int_eq(dmg_layer_remove_image(stage.layer, stage.image_ids[DOT]), DMG_ERROR_IN_USE);
	assert_ok(dmg_layer_remove_image(stage.layer, stage.image_ids[SQUARE]));
	stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 3, 3, TEXTURE_SOLID));
	const dmg_image_id images[] = {stage.image_ids[SQUARE], 0, UINT64_MAX};
	for (int i = 0; i < LENGTH(images); i++) {
		dmg_sprite_id id;
		ck_assert_int_eq(dmg_sprite_add(stage.layer, images[i], 1, 1, &id), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(
			dmg_sprite_set_image(stage.layer, heir->id, images[i]), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(
			dmg_layer_damage_image(stage.layer, images[i], NULL), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_layer_remove_image(stage.layer, images[i]), DMG_ERROR_STALE_HANDLE);
	}
	assert_damage(NO_BOXES);
	present_frames(1, 1, DMG_PAINT_FULL);
}
END_TEST

START_TEST(an_image_is_free_to_go_once_no_sprite_has_it) {
	struct actor *first = stage_add(DOT, 20, 20), *second = stage_add(DOT, 50, 20);
	present_frames(2, 2, _i);
	stage_remove(first);
	stage_change(second, (struct actor){second->id, 50, 20, 0, SQUARE, true});
	assert_ok(dmg_layer_remove_image(stage.layer, stage.image_ids[DOT]));
	present_frames(2, 2, _i);
}
END_TEST

START_TEST(positions_that_are_not_numbers_are_refused) {
	const float bad[] = {NAN, INFINITY, -INFINITY};
	const struct actor *actor = stage_add(DOT, 20, 20);
	present_frames(1, 1, DMG_PAINT_AUTO);
	for (int i = 0; i < LENGTH(bad); i++) {
		dmg_sprite_id id;
		ck_assert_int_eq(
			dmg_sprite_add(stage.layer, stage.image_ids[DOT], 1, bad[i], &id), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_sprite_move(stage.layer, actor->id, bad[i], 1), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_sprite_move(stage.layer, actor->id, 1, bad[i]), DMG_ERROR_INVALID);
	}
	assert_damage(NO_BOXES);
	present_frames(1, 1, DMG_PAINT_FULL);
}
END_TEST

START_TEST(a_bulk_update_skips_a_faulty_sprite_and_changes_the_rest) {
	enum {
		COUNT = 40,
		FAULTY = 21
	};
	dmg_sprite_id ids[COUNT];
	float x[COUNT], y[COUNT];
	dmg_image_id images[COUNT];
	for (int i = 0; i < COUNT; i++) {
		ids[i] = stage_add(DOT, (float)i * 9, 20)->id;
		x[i] = (float)i * 9 + 3;
		y[i] = 60;
		images[i] = stage.image_ids[DOT];
	}
	present_frames(1, 1, DMG_PAINT_AUTO);
	for (int i = 0; i < COUNT; i++) {
		if (i != FAULTY) {
			stage_record(&stage.actors[i], (struct actor){ids[i], x[i], y[i], 0, DOT, true});
		}
	}
	y[FAULTY] = _i == 0 ? NAN : y[FAULTY];
	ids[FAULTY] = _i == 1 ? 0 : ids[FAULTY];
	images[FAULTY] = 0;
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays), .x = x, .y = y, .image = _i == 2 ? images : NULL};
	ck_assert_int_eq(dmg_layer_update(stage.layer, ids, COUNT, &arrays),
		_i == 0 ? DMG_ERROR_INVALID : DMG_ERROR_STALE_HANDLE);
	present_frames(1, 1, DMG_PAINT_DAMAGE);
	present_frames(1, 1, DMG_PAINT_FULL);
}
END_TEST

START_TEST(a_sprite_listed_twice_ends_at_its_last_place) {
	struct actor *actor = stage_add(SQUARE, 20, 20);
	present_frames(1, 1, DMG_PAINT_AUTO);
	const dmg_sprite_id ids[] = {actor->id, actor->id};
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays), .x = (const float[]){60, 90}};
	assert_ok(dmg_layer_update(stage.layer, ids, 2, &arrays));
	stage_record(actor, (struct actor){actor->id, 60, 20, 0, SQUARE, true});
	stage_record(actor, (struct actor){actor->id, 90, 20, 0, SQUARE, true});
	present_frames(1, 1, DMG_PAINT_DAMAGE);
}
END_TEST

START_TEST(indexed_images_are_refused_before_they_can_spoil_a_frame) {
	pixman_image_t *image =
		pixman_image_create_bits(_i == 0 ? PIXMAN_c8 : PIXMAN_g4, 8, 8, NULL, 0);
	dmg_image_id id;
	ck_assert_int_eq(dmg_layer_add_image(stage.layer, image, &id), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_layer_set_background(stage.layer, stage.color, image), DMG_ERROR_FORMAT);
	ck_assert(pixman_image_unref(image));
	present_frames(1, 1, DMG_PAINT_DAMAGE);
}
END_TEST

START_TEST(images_without_pixels_and_unknown_modes_are_refused) {
	pixman_image_t *color = pixman_image_create_solid_fill(&stage.color);
	dmg_image_id id;
	ck_assert_int_eq(dmg_layer_add_image(stage.layer, color, &id), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_layer_add_image(stage.layer, NULL, &id), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_layer_set_background(stage.layer, stage.color, color), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_layer_paint(stage.layer, color, BOXES(EVERYWHERE)), DMG_ERROR_FORMAT);
	ck_assert(pixman_image_unref(color));

	struct dmg_frame *frame = NULL;
	assert_ok(dmg_tracker_begin_buffer(stage.tracker, stage.buffers[0], &frame));
	ck_assert_int_eq(
		dmg_layer_paint_frame(stage.layer, stage.buffers[0], frame, (enum dmg_paint_mode)MODES),
		DMG_ERROR_INVALID);
	assert_ok(dmg_frame_abort(frame));
	dmg_layer_destroy(NULL);
	present_frames(1, 1, DMG_PAINT_AUTO);
}
END_TEST

START_TEST(erasing_stays_inside_a_target_that_has_shrunk) {
	stage_set_background((pixman_color_t){0xffff, 0, 0, 0xffff}, NULL);
	struct actor *actor = stage_add(SQUARE, 300, 150);
	present_frames(1, 1, DMG_PAINT_ERASE);
	stage_move(actor, 0, 0);

	static uint32_t pixels[HEIGHT][WIDTH];
	pixman_image_t *corner =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, pixels[0], sizeof(pixels[0]));
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_begin_age(stage.tracker, 1, &frame));
	assert_ok(dmg_layer_paint_frame(stage.layer, corner, frame, DMG_PAINT_ERASE));
	pixman_image_unref(corner);
	ck_assert_uint_ne(pixels[0][0], 0);
	ck_assert_uint_eq(pixels[150][300], 0);
}
END_TEST

/* The painter works in bands of rows from 256 sprites and 262,144 pixels on. */
START_TEST(a_crowd_on_a_large_target_is_whole_across_bands) {
	stage_resize(530, 500);
	if (_i % 2 == 0) {
		stage_set_background((pixman_color_t){0x4000, 0, 0x8000, 0xffff}, NULL);
	}
	const int tall =
		stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 7, 150, TEXTURE_TRANSLUCENT));
	while (stage.actor_count < 250) {
		stage_add(stage.actor_count % 9 == 0 ? tall : DOT, 0, 0);
	}
	for (int frame = 0; frame < 5; frame++) {
		// The third frame erases a list without bands, and draws one with them.
		while (frame == 2 && stage.actor_count < 300) {
			stage_add(SQUARE, 0, 0);
		}
		for (int i = 0; i < stage.actor_count; i++) {
			const int32_t x = pick(550) - 10, y = pick(600) - 100;
			stage_move(&stage.actors[i], (float)x, (float)y);
		}
		present_frames(1, 1, _i < 2 ? DMG_PAINT_ERASE : DMG_PAINT_FULL);
	}
}
END_TEST

START_TEST(an_image_without_alpha_is_opaque_in_either_channel_order) {
	static const pixman_format_code_t formats[] = {
		PIXMAN_x8r8g8b8, PIXMAN_x8b8g8r8, PIXMAN_a8r8g8b8, PIXMAN_a8b8g8r8};
	stage_close();
	stage_open(40, 30, formats[_i / 2], 1);
	stage_add(stage_add_image(stage_make_image(formats[_i % 2], 9, 9, TEXTURE_OPAQUE)), 3, 4);
	present_frames(1, 1, DMG_PAINT_FULL);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, stage_close);
	tcase_add_test(tests, overlapping_damage_is_blended_once);
	tcase_add_loop_test(tests, a_sprite_that_stood_still_is_erased_from_every_buffer, 0, MODES);
	tcase_add_loop_test(
		tests, a_sprite_passes_above_and_below_still_ones_and_leaves_them_whole, 0, MODES);
	tcase_add_test(tests, damage_inside_a_sprite_reads_that_part_of_its_image);
	tcase_add_loop_test(tests, halves_go_up_and_left, 0, 8);
	tcase_add_test(tests, unchanged_values_and_hidden_sprites_make_no_damage);
	tcase_add_test(tests, a_change_to_part_of_an_image_damages_that_part_of_each_sprite);
	tcase_add_loop_test(tests, sprites_far_from_the_damage_are_not_drawn, 0, 2);
	tcase_add_test(tests, erasing_restores_only_where_the_sprites_were);
	tcase_add_test(tests, erasing_stays_inside_a_target_that_has_shrunk);
	tcase_add_loop_test(tests, a_steady_frame_allocates_nothing, 0, 2 * MODES);
	tcase_add_loop_test(
		tests, short_of_memory_a_frame_is_right_or_fails_and_the_next_is_right, 0, MODES);
	tcase_add_test(tests, stale_handles_are_refused_even_when_their_place_is_reused);
	tcase_add_loop_test(tests, an_image_is_free_to_go_once_no_sprite_has_it, 0, MODES);
	tcase_add_test(tests, positions_that_are_not_numbers_are_refused);
	tcase_add_loop_test(tests, a_bulk_update_skips_a_faulty_sprite_and_changes_the_rest, 0, 3);
	tcase_add_test(tests, a_sprite_listed_twice_ends_at_its_last_place);
	tcase_add_loop_test(tests, indexed_images_are_refused_before_they_can_spoil_a_frame, 0, 2);
	tcase_add_test(tests, images_without_pixels_and_unknown_modes_are_refused);
	tcase_add_loop_test(tests, a_crowd_on_a_large_target_is_whole_across_bands, 0, 4);
	tcase_add_loop_test(tests, an_image_without_alpha_is_opaque_in_either_channel_order, 0, 8);
}
