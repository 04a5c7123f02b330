/* Small scenes. Every fixture_present() compares the frame with the naive painter's. */
#include <math.h>

#include "layer_fixture.h"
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
	fixture_open(WIDTH, HEIGHT, PIXMAN_a8r8g8b8, 1);
	fixture_set_background(
		(pixman_color_t){0}, fixture_make_image(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, TEXTURE_OPAQUE));
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 10, 10, TEXTURE_SOLID));
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 5, 5, TEXTURE_TRANSLUCENT));
}

static void present_frames(int count, int buffers, int mode) {
	for (int i = 0; i < count; i++) {
		fixture_present(fixture.frames % buffers, (enum dmg_paint_mode)mode);
	}
}

#define assert_damage(boxes) \
	assert_boxes(dmg_accumulator_boxes(dmg_tracker_damage(fixture.tracker)), boxes)

START_TEST(overlapping_damage_is_blended_once) {
	pixman_image_t *shade = pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, NULL, 0);
	pixman_fill(pixman_image_get_data(shade), 20, 32, 0, 0, 20, 20, 0x80000000);
	fixture_set_background((pixman_color_t){0xffff, 0xffff, 0xffff, 0xffff}, NULL);
	fixture_add(fixture_add_image(shade), 0, 0);
	present_frames(1, 1, DMG_PAINT_DAMAGE);

	dmg_accumulator_add_rect(dmg_tracker_damage(fixture.tracker), 0, 0, 10, 10);
	dmg_accumulator_add_rect(dmg_tracker_damage(fixture.tracker), 5, 5, 10, 10);
	uint32_t pixels[20 * 20] = {0};
	pixman_image_t *target = pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, pixels, 20 * 4);
	assert_ok(dmg_layer_paint(
		fixture.layer, target, dmg_accumulator_boxes(dmg_tracker_damage(fixture.tracker))));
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
	struct plain_sprite *sprite = fixture_add(SQUARE, 130, 70);
	present_frames(10, FIXTURE_MAX_BUFFERS, _i);
	fixture_move(sprite, 200, 101);
	assert_damage(BOXES(RECT(130, 70, 10, 10), RECT(200, 101, 10, 10)));
	present_frames(FIXTURE_MAX_BUFFERS + 1, FIXTURE_MAX_BUFFERS, _i);
}
END_TEST

START_TEST(a_sprite_passes_above_and_below_still_ones_and_leaves_them_whole) {
	fixture_add(SQUARE, 50, 50);
	struct plain_sprite *sprite = fixture_add(DOT, 40, 53);
	fixture_add(fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 9, 9, TEXTURE_TINT)), 57, 55);
	for (int32_t x = 40; x < 75; x += 3) {
		fixture_move(sprite, (float)x, 53);
		present_frames(1, 2, _i);
	}
}
END_TEST

START_TEST(damage_inside_a_sprite_reads_that_part_of_its_image) {
	fixture_add(
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 100, 50, TEXTURE_OPAQUE)), 70, 100);
	fixture_check_clip(BOXES(RECT(100, 110, 20, 10)));
	fixture_check_clip(BOXES(EVERYWHERE));
	fixture_check_clip(BOXES(BOX(90, 120, 80, 110), BOX(INT32_MIN, 105, 75, INT32_MAX)));
	fixture_check_clip(NO_BOXES);
}
END_TEST

START_TEST(halves_go_up_and_left) {
	const float positions[] = {
		10.5F, 10.500001F, 9.500001F, -0.5F, -1.5F, 0.49999997F, 0.50000006F, -0.49999997F};
	const int32_t pixels[] = {10, 11, 10, -1, -2, 0, 1, 0};
	present_frames(1, 1, DMG_PAINT_AUTO);
	fixture_add(SQUARE, positions[_i], positions[_i]);
	const int32_t start = pixels[_i] < 0 ? 0 : pixels[_i];
	assert_damage(BOXES(BOX(start, start, pixels[_i] + 10, pixels[_i] + 10)));
	present_frames(1, 1, DMG_PAINT_AUTO);
}
END_TEST

START_TEST(unchanged_values_and_hidden_sprites_make_no_damage) {
	struct plain_sprite *shown = fixture_add(DOT, 20, 20), *hidden = fixture_add(DOT, 40, 40);
	fixture_change(hidden, (struct plain_sprite){hidden->id, 40, 40, 0, DOT, false});
	present_frames(1, 1, DMG_PAINT_AUTO);

	fixture_change(shown, *shown);
	fixture_move(shown, 20.25F, 19.75F);
	const struct dmg_sprite_arrays same = {.size = sizeof(same),
		.x = &shown->x,
		.y = &shown->y,
		.image = &fixture.image_ids[DOT],
		.z = &shown->z,
		.visible = &shown->visible};
	assert_ok(dmg_layer_update(fixture.layer, &shown->id, 1, &same));
	assert_ok(dmg_layer_set_background(fixture.layer, fixture.color, fixture.background));
	assert_ok(dmg_layer_damage_image(fixture.layer, fixture.image_ids[SQUARE], NULL));
	fixture_change(hidden, (struct plain_sprite){hidden->id, 90, 90, 5, SQUARE, false});
	fixture_remove(hidden);
	assert_damage(NO_BOXES);
	present_frames(1, 1, DMG_PAINT_AUTO);
	ck_assert_uint_eq(dmg_layer_stats(fixture.layer)->drawn_sprites, 0);
	ck_assert_uint_eq(dmg_layer_stats(fixture.layer)->restored_pixels, 0);
}
END_TEST

START_TEST(a_change_to_part_of_an_image_damages_that_part_of_each_sprite) {
	fixture_add(SQUARE, 20, 20);
	fixture_add(SQUARE, 100, 50);
	fixture_add(DOT, 200, 50);
	present_frames(1, 1, DMG_PAINT_AUTO);
	assert_ok(
		dmg_layer_damage_image(fixture.layer, fixture.image_ids[SQUARE], &BOX(8, 2, INT32_MAX, 3)));
	assert_damage(BOXES(RECT(28, 22, 2, 1), RECT(108, 52, 2, 1)));
}
END_TEST

/* An image is filled, copied or blended, and a change to a part may call for any of them. */
START_TEST(small_changes_to_an_image_are_drawn_whatever_they_make_of_its_opacity) {
	const int image = fixture_add_image(
		fixture_make_image(PIXMAN_a8r8g8b8, 30, 20, (enum texture)(_i % TEXTURE_COUNT)));
	const struct plain_sprite *sprite = fixture_add(image, 20, 20);
	for (int i = 0; i < 30; i++) {
		const int32_t shape = pick(16);
		const pixman_box32_t box =
			RECT(shape % 2 * 3, shape / 2 % 2, 2 + shape / 4 % 2 * 3, 2 + shape / 8);
		fixture_randomize(
			fixture.images[image], box, (enum texture)(i == 0 ? _i / TEXTURE_COUNT : pick(3)));
		assert_ok(dmg_layer_damage_image(fixture.layer, fixture.image_ids[image], &box));
		fixture_allow_damage(sprite);
		present_frames(1, 1, i % 2 == 0 ? DMG_PAINT_FULL : DMG_PAINT_DAMAGE);
	}
}
END_TEST

static void add_many_sprites(void) {
	for (int32_t y = 0; y < HEIGHT; y += 10) {
		for (int32_t x = 0; x < WIDTH; x += 10) {
			fixture_add(DOT, (float)x, (float)y);
		}
	}
}

START_TEST(sprites_far_from_the_damage_are_not_drawn) {
	add_many_sprites();
	for (int i = 0; i < 5; i++) {
		fixture_move(&fixture.sprites[410], 100 + (float)i, 100);
		present_frames(1, 2, _i == 0 ? DMG_PAINT_AUTO : DMG_PAINT_DAMAGE);
	}
	const struct dmg_paint_stats *stats = dmg_layer_stats(fixture.layer);
	ck_assert_int_eq(stats->mode, DMG_PAINT_DAMAGE);
	ck_assert(stats->drawn_sprites >= 1 && stats->drawn_sprites <= 4);
	ck_assert(stats->restored_pixels >= 35 && stats->restored_pixels <= 100);

	present_frames(1, 2, DMG_PAINT_FULL);
	ck_assert_uint_ge(stats->drawn_sprites, (uint64_t)fixture.sprite_count);
	ck_assert_uint_eq(stats->restored_pixels, WIDTH * HEIGHT);
}
END_TEST

START_TEST(erasing_restores_only_where_the_sprites_were) {
	struct plain_sprite *sprite = fixture_add(SQUARE, 20, 20);
	for (int i = 0; i < 5; i++) {
		fixture_move(sprite, sprite->x + 15, 20);
		present_frames(1, 2, DMG_PAINT_ERASE);
	}
	ck_assert_int_eq(dmg_layer_stats(fixture.layer)->mode, DMG_PAINT_ERASE);
	ck_assert_uint_eq(dmg_layer_stats(fixture.layer)->restored_pixels, 100);
}
END_TEST

enum damage_source {
	ADD_RECT,
	ADD_BOX,
	ADD_BOXES,
	ADD_REGION,
	ADD_EXACT_ACCUMULATOR,
	ADD_TILED_ACCUMULATOR,
	ADD_ALL,
	SCROLL,
	DAMAGE_SOURCES,
};

static void add_through_accumulator(
	struct dmg_accumulator *damage, pixman_box32_t box, bool tiled) {
	struct dmg_accumulator *other = NULL;
	assert_ok(dmg_accumulator_create(WIDTH, HEIGHT, NULL, &other));
	dmg_accumulator_add_box(other, box);
	for (int32_t i = 0; tiled && i < 2000; i++) {
		dmg_accumulator_add_rect(other, i % 50 * 8, i / 50 * 2, 1, 1);
	}
	ck_assert(dmg_accumulator_is_exact(other) == !tiled && !dmg_accumulator_is_full(other));
	dmg_accumulator_add_accumulator(damage, other, 0, 0);
	dmg_accumulator_destroy(other);
}

static void add_callers_damage(enum damage_source source, pixman_box32_t box) {
	struct dmg_accumulator *damage = dmg_tracker_damage(fixture.tracker);
	pixman_region32_t region;
	switch (source) {
	case ADD_RECT:
		dmg_accumulator_add_rect(damage, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		break;
	case ADD_BOX:
		dmg_accumulator_add_box(damage, box);
		break;
	case ADD_BOXES:
		dmg_accumulator_add_boxes(damage, BOXES(box, RECT(0, 0, 1, 1)));
		break;
	case ADD_REGION:
		pixman_region32_init_with_extents(&region, &box);
		dmg_accumulator_add_region(damage, &region, 0, 0);
		pixman_region32_fini(&region);
		break;
	case ADD_EXACT_ACCUMULATOR:
	case ADD_TILED_ACCUMULATOR:
		add_through_accumulator(damage, box, source == ADD_TILED_ACCUMULATOR);
		break;
	case ADD_ALL:
		dmg_accumulator_add_all(damage);
		break;
	default:
		dmg_tracker_scroll(fixture.tracker, box, 0, 8, NO_BOXES);
	}
}

/* What the sprites' own damage has made of the accumulator. Each has its own paths for adding. */
enum own_damage {
	OWN_NONE,
	OWN_EXACT,
	OWN_TILED,
	OWN_FULL,
	OWN_DAMAGE_KINDS,
};

static void move_sprites(enum own_damage own) {
	const int counts[] = {
		[OWN_EXACT] = 1, [OWN_TILED] = fixture.sprite_count, [OWN_FULL] = fixture.sprite_count};
	for (int i = 0; i < counts[own]; i++) {
		fixture_move(&fixture.sprites[i], fixture.sprites[i].x + 1, fixture.sprites[i].y);
	}
	struct dmg_accumulator *damage = dmg_tracker_damage(fixture.tracker);
	ck_assert(dmg_accumulator_is_empty(damage) == (own == OWN_NONE));
	ck_assert(dmg_accumulator_is_full(damage) == (own == OWN_FULL));
	ck_assert(own == OWN_FULL || dmg_accumulator_is_exact(damage) == (own != OWN_TILED));
}

static void present_erasing(enum dmg_paint_mode expected) {
	present_frames(1, 2, DMG_PAINT_ERASE);
	ck_assert_int_eq(dmg_layer_stats(fixture.layer)->mode, expected);
}

START_TEST(any_damage_of_the_callers_stops_erasing_once_in_each_buffer) {
	const enum own_damage own = (enum own_damage)(_i / DAMAGE_SOURCES);
	add_many_sprites();
	if (own == OWN_FULL) {
		// It is wider than the target, so it still covers everything after each move.
		fixture_add(fixture_add_image(
						fixture_make_image(PIXMAN_a8r8g8b8, WIDTH + 10, HEIGHT, TEXTURE_TINT)),
			-10, 0);
	}
	present_frames(2, 2, DMG_PAINT_ERASE);
	move_sprites(own);
	present_erasing(DMG_PAINT_ERASE);

	// The layer is not told about these pixels, so erasing would leave them stale.
	const pixman_box32_t box = RECT(100, 120, 40, 30);
	fixture_randomize(fixture.background, box, TEXTURE_OPAQUE);
	move_sprites(own);
	add_callers_damage((enum damage_source)(_i % DAMAGE_SOURCES), box);
	bitmap_set_box(fixture.changed, EVERYWHERE, true);
	present_erasing(DMG_PAINT_FULL);
	present_erasing(DMG_PAINT_FULL);
	move_sprites(own);
	present_erasing(DMG_PAINT_ERASE);
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing) {
	add_many_sprites();
	for (int i = 0; i < 60; i++) {
		if (i == 40) {
			heap_watch(HEAP_UNLIMITED);
		}
		for (int j = 0; j < fixture.sprite_count; j += _i < MODES ? 1 : 50) {
			fixture_move(&fixture.sprites[j], fixture.sprites[j].x + (i % 4 < 2 ? 1.0F : -1.0F),
				fixture.sprites[j].y);
		}
		struct dmg_frame *frame = NULL;
		require_ok(dmg_tracker_begin_buffer(fixture.tracker, fixture.buffers[i % 2], &frame));
		require_ok(dmg_layer_paint_frame(
			fixture.layer, fixture.buffers[i % 2], frame, (enum dmg_paint_mode)(_i % MODES)));
		dmg_frame_damage_cover(frame, (struct dmg_budget){32, 1000});
		require_ok(dmg_frame_commit(frame));
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
}
END_TEST

START_TEST(out_of_memory_a_frame_is_right_and_so_is_the_next) {
	add_many_sprites();
	fixture_add(
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 150, 90, TEXTURE_TINT)), 30, 30);
	for (int i = 0; i < 16; i++) {
		fixture_move(&fixture.sprites[i * 41], 77, fixture.sprites[i * 41].y);
		bitmap_set_box(fixture.changed, EVERYWHERE, true);
		struct dmg_frame *frame = NULL;
		assert_ok(dmg_tracker_begin_buffer(fixture.tracker, fixture.buffers[0], &frame));
		heap_watch(i % 2);
		const enum dmg_status status = dmg_layer_paint_frame(
			fixture.layer, fixture.buffers[0], frame, (enum dmg_paint_mode)_i);
		heap_stop();
		assert_ok(status);
		fixture_commit(0, frame);
	}
	present_frames(1, 1, _i);
}
END_TEST

START_TEST(stale_handles_are_refused_even_when_their_slot_is_reused) {
	struct plain_sprite *gone = fixture_add(DOT, 20, 20);
	const dmg_sprite_id stale[] = {gone->id, 0, UINT64_MAX, gone->id + 1000};
	fixture_remove(gone);
	const struct plain_sprite *successor = fixture_add(DOT, 30, 30);
	present_frames(1, 1, DMG_PAINT_AUTO);
	for (int i = 0; i < LENGTH(stale); i++) {
		ck_assert_int_eq(dmg_sprite_move(fixture.layer, stale[i], 1, 1), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_sprite_set_z(fixture.layer, stale[i], 1), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(
			dmg_sprite_set_visible(fixture.layer, stale[i], false), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_sprite_set_image(fixture.layer, stale[i], fixture.image_ids[SQUARE]),
			DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_sprite_remove(fixture.layer, stale[i]), DMG_ERROR_STALE_HANDLE);
	}

	ck_assert_int_eq(
		dmg_layer_remove_image(fixture.layer, fixture.image_ids[DOT]), DMG_ERROR_IN_USE);
	assert_ok(dmg_layer_remove_image(fixture.layer, fixture.image_ids[SQUARE]));
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 3, 3, TEXTURE_SOLID));
	const dmg_image_id images[] = {fixture.image_ids[SQUARE], 0, UINT64_MAX};
	for (int i = 0; i < LENGTH(images); i++) {
		dmg_sprite_id id;
		ck_assert_int_eq(
			dmg_sprite_add(fixture.layer, images[i], 1, 1, &id), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(
			dmg_sprite_set_image(fixture.layer, successor->id, images[i]), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(
			dmg_layer_damage_image(fixture.layer, images[i], NULL), DMG_ERROR_STALE_HANDLE);
		ck_assert_int_eq(dmg_layer_remove_image(fixture.layer, images[i]), DMG_ERROR_STALE_HANDLE);
	}
	assert_damage(NO_BOXES);
	present_frames(1, 1, DMG_PAINT_FULL);
}
END_TEST

START_TEST(an_image_can_be_removed_once_no_sprite_has_it) {
	struct plain_sprite *first = fixture_add(DOT, 20, 20), *second = fixture_add(DOT, 50, 20);
	present_frames(2, 2, _i);
	fixture_remove(first);
	fixture_change(second, (struct plain_sprite){second->id, 50, 20, 0, SQUARE, true});
	assert_ok(dmg_layer_remove_image(fixture.layer, fixture.image_ids[DOT]));
	present_frames(2, 2, _i);
}
END_TEST

START_TEST(positions_that_are_not_numbers_are_refused) {
	const float bad[] = {NAN, INFINITY, -INFINITY};
	const struct plain_sprite *sprite = fixture_add(DOT, 20, 20);
	present_frames(1, 1, DMG_PAINT_AUTO);
	for (int i = 0; i < LENGTH(bad); i++) {
		dmg_sprite_id id;
		ck_assert_int_eq(dmg_sprite_add(fixture.layer, fixture.image_ids[DOT], 1, bad[i], &id),
			DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_sprite_move(fixture.layer, sprite->id, bad[i], 1), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_sprite_move(fixture.layer, sprite->id, 1, bad[i]), DMG_ERROR_INVALID);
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
		ids[i] = fixture_add(DOT, (float)i * 9, 20)->id;
		x[i] = (float)i * 9 + 3;
		y[i] = 60;
		images[i] = fixture.image_ids[DOT];
	}
	present_frames(1, 1, DMG_PAINT_AUTO);
	for (int i = 0; i < COUNT; i++) {
		if (i != FAULTY) {
			fixture_record(
				&fixture.sprites[i], (struct plain_sprite){ids[i], x[i], y[i], 0, DOT, true});
		}
	}
	y[FAULTY] = _i == 0 ? NAN : y[FAULTY];
	ids[FAULTY] = _i == 1 ? 0 : ids[FAULTY];
	images[FAULTY] = 0;
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays), .x = x, .y = y, .image = _i == 2 ? images : NULL};
	ck_assert_int_eq(dmg_layer_update(fixture.layer, ids, COUNT, &arrays),
		_i == 0 ? DMG_ERROR_INVALID : DMG_ERROR_STALE_HANDLE);
	present_frames(1, 1, DMG_PAINT_DAMAGE);
	present_frames(1, 1, DMG_PAINT_FULL);
}
END_TEST

START_TEST(a_sprite_listed_twice_ends_at_its_last_place) {
	struct plain_sprite *sprite = fixture_add(SQUARE, 20, 20);
	present_frames(1, 1, DMG_PAINT_AUTO);
	const dmg_sprite_id ids[] = {sprite->id, sprite->id};
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays), .x = (const float[]){60, 90}};
	assert_ok(dmg_layer_update(fixture.layer, ids, 2, &arrays));
	fixture_record(sprite, (struct plain_sprite){sprite->id, 60, 20, 0, SQUARE, true});
	fixture_record(sprite, (struct plain_sprite){sprite->id, 90, 20, 0, SQUARE, true});
	present_frames(1, 1, DMG_PAINT_DAMAGE);
}
END_TEST

START_TEST(indexed_images_are_refused_before_they_can_spoil_a_frame) {
	pixman_image_t *image =
		pixman_image_create_bits(_i == 0 ? PIXMAN_c8 : PIXMAN_g4, 8, 8, NULL, 0);
	dmg_image_id id;
	ck_assert_int_eq(dmg_layer_add_image(fixture.layer, image, &id), DMG_ERROR_FORMAT);
	ck_assert_int_eq(
		dmg_layer_set_background(fixture.layer, fixture.color, image), DMG_ERROR_FORMAT);
	ck_assert(pixman_image_unref(image));
	present_frames(1, 1, DMG_PAINT_DAMAGE);
}
END_TEST

START_TEST(images_without_pixels_and_unknown_modes_are_refused) {
	pixman_image_t *color = pixman_image_create_solid_fill(&fixture.color);
	dmg_image_id id;
	ck_assert_int_eq(dmg_layer_add_image(fixture.layer, color, &id), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_layer_add_image(fixture.layer, NULL, &id), DMG_ERROR_INVALID);
	ck_assert_int_eq(
		dmg_layer_set_background(fixture.layer, fixture.color, color), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_layer_paint(fixture.layer, color, BOXES(EVERYWHERE)), DMG_ERROR_FORMAT);
	ck_assert(pixman_image_unref(color));

	struct dmg_frame *frame = NULL;
	assert_ok(dmg_tracker_begin_buffer(fixture.tracker, fixture.buffers[0], &frame));
	ck_assert_int_eq(
		dmg_layer_paint_frame(fixture.layer, fixture.buffers[0], frame, (enum dmg_paint_mode)MODES),
		DMG_ERROR_INVALID);
	assert_ok(dmg_frame_abort(frame));
	dmg_layer_destroy(NULL);
	present_frames(1, 1, DMG_PAINT_AUTO);
}
END_TEST

START_TEST(erasing_stays_inside_a_target_that_has_shrunk) {
	fixture_set_background((pixman_color_t){0xffff, 0, 0, 0xffff}, NULL);
	struct plain_sprite *sprite = fixture_add(SQUARE, 300, 150);
	present_frames(1, 1, DMG_PAINT_ERASE);
	fixture_move(sprite, 0, 0);

	static uint32_t pixels[HEIGHT][WIDTH];
	pixman_image_t *corner =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, 20, 20, pixels[0], sizeof(pixels[0]));
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_begin_age(fixture.tracker, 1, &frame));
	assert_ok(dmg_layer_paint_frame(fixture.layer, corner, frame, DMG_PAINT_ERASE));
	pixman_image_unref(corner);
	ck_assert_uint_ne(pixels[0][0], 0);
	ck_assert_uint_eq(pixels[150][300], 0);
}
END_TEST

/* The painter works in bands of rows from 256 sprites and 262,144 pixels on. */
START_TEST(many_sprites_on_a_large_target_are_whole_across_bands) {
	fixture_resize(530, 500);
	if (_i % 2 == 0) {
		fixture_set_background((pixman_color_t){0x4000, 0, 0x8000, 0xffff}, NULL);
	}
	const int tall =
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 7, 150, TEXTURE_TRANSLUCENT));
	while (fixture.sprite_count < 250) {
		fixture_add(fixture.sprite_count % 9 == 0 ? tall : DOT, 0, 0);
	}
	for (int frame = 0; frame < 5; frame++) {
		// The third frame erases a list without bands, and draws one with them.
		while (frame == 2 && fixture.sprite_count < 300) {
			fixture_add(SQUARE, 0, 0);
		}
		for (int i = 0; i < fixture.sprite_count; i++) {
			const int32_t x = pick(550) - 10, y = pick(600) - 100;
			fixture_move(&fixture.sprites[i], (float)x, (float)y);
		}
		present_frames(1, 1, _i < 2 ? DMG_PAINT_ERASE : DMG_PAINT_FULL);
	}
}
END_TEST

START_TEST(an_image_without_alpha_is_opaque_in_either_channel_order) {
	static const pixman_format_code_t formats[] = {
		PIXMAN_x8r8g8b8, PIXMAN_x8b8g8r8, PIXMAN_a8r8g8b8, PIXMAN_a8b8g8r8};
	fixture_close();
	fixture_open(40, 30, formats[_i / 2], 1);
	fixture_add(fixture_add_image(fixture_make_image(formats[_i % 2], 9, 9, TEXTURE_OPAQUE)), 3, 4);
	present_frames(1, 1, DMG_PAINT_FULL);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, fixture_close);
	tcase_add_test(tests, overlapping_damage_is_blended_once);
	tcase_add_loop_test(tests, a_sprite_that_stood_still_is_erased_from_every_buffer, 0, MODES);
	tcase_add_loop_test(
		tests, a_sprite_passes_above_and_below_still_ones_and_leaves_them_whole, 0, MODES);
	tcase_add_test(tests, damage_inside_a_sprite_reads_that_part_of_its_image);
	tcase_add_loop_test(tests, halves_go_up_and_left, 0, 8);
	tcase_add_test(tests, unchanged_values_and_hidden_sprites_make_no_damage);
	tcase_add_test(tests, a_change_to_part_of_an_image_damages_that_part_of_each_sprite);
	tcase_add_loop_test(tests,
		small_changes_to_an_image_are_drawn_whatever_they_make_of_its_opacity, 0,
		TEXTURE_COUNT * TEXTURE_COUNT);
	tcase_add_loop_test(tests, sprites_far_from_the_damage_are_not_drawn, 0, 2);
	tcase_add_test(tests, erasing_restores_only_where_the_sprites_were);
	tcase_add_test(tests, erasing_stays_inside_a_target_that_has_shrunk);
	tcase_add_loop_test(tests, any_damage_of_the_callers_stops_erasing_once_in_each_buffer, 0,
		OWN_DAMAGE_KINDS * DAMAGE_SOURCES);
	tcase_add_loop_test(tests, a_steady_frame_allocates_nothing, 0, 2 * MODES);
	tcase_add_loop_test(tests, out_of_memory_a_frame_is_right_and_so_is_the_next, 0, MODES);
	tcase_add_test(tests, stale_handles_are_refused_even_when_their_slot_is_reused);
	tcase_add_loop_test(tests, an_image_can_be_removed_once_no_sprite_has_it, 0, MODES);
	tcase_add_test(tests, positions_that_are_not_numbers_are_refused);
	tcase_add_loop_test(tests, a_bulk_update_skips_a_faulty_sprite_and_changes_the_rest, 0, 3);
	tcase_add_test(tests, a_sprite_listed_twice_ends_at_its_last_place);
	tcase_add_loop_test(tests, indexed_images_are_refused_before_they_can_spoil_a_frame, 0, 2);
	tcase_add_test(tests, images_without_pixels_and_unknown_modes_are_refused);
	tcase_add_loop_test(tests, many_sprites_on_a_large_target_are_whole_across_bands, 0, 4);
	tcase_add_loop_test(tests, an_image_without_alpha_is_opaque_in_either_channel_order, 0, 8);
}
