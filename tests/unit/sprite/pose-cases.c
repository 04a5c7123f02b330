/* Poses whose pixels and damage are known exactly. */
#include "pose_model.h"
#include "support/heap.h"

enum {
	SIDE = 300,
	MODES = 4,
	/* The image that every test starts with. */
	NOISE = 0,
	NOISE_WIDTH = 21,
	NOISE_HEIGHT = 6,
};

static const uint32_t RED = 0xffff0000, GREEN = 0xff00ff00, SHADE = 0x80000000;

static void set_up(void) {
	fixture_open(SIDE, SIDE, PIXMAN_a8r8g8b8, 1);
	fixture_add_image(
		fixture_make_image(PIXMAN_a8r8g8b8, NOISE_WIDTH, NOISE_HEIGHT, TEXTURE_TRANSLUCENT));
	model_open();
}

static void present(void) {
	fixture_present(0, DMG_PAINT_DAMAGE);
}

static uint32_t shown_at(int32_t x, int32_t y) {
	return *pixel_of(fixture.buffers[0], x, y);
}

static int count_in(pixman_box32_t box, uint32_t pixel) {
	int count = 0;
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			count += shown_at(x, y) == pixel;
		}
	}
	return count;
}

static int count(uint32_t pixel) {
	return count_in(BOX(0, 0, SIDE, SIDE), pixel);
}

static struct dmg_accumulator *damage(void) {
	return dmg_tracker_damage(fixture.tracker);
}

static struct posed_sprite scaled(int image, float x, float y, float scale_x, float scale_y) {
	struct posed_sprite posed = default_sprite(image, x, y);
	posed.scale_x = scale_x;
	posed.scale_y = scale_y;
	return posed;
}

START_TEST(right_angles_and_flips_move_pixels_exactly) {
	const int quadrants = _i % 8 - 3;
	struct posed_sprite posed = scaled(NOISE, 50, 60, _i & 8 ? -1 : 1, _i & 16 ? -1 : 1);
	posed.angle = (float)quadrants * RIGHT_ANGLE;
	posed.origin_x = 3;
	posed.origin_y = 2;
	posed.filter = _i & 32 ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	model_add(posed);
	present();
	int visible = 0;
	for (int32_t i = 0; i < NOISE_WIDTH * NOISE_HEIGHT; i++) {
		// From the origin to the texel's centre, in half pixels.
		int32_t x = (2 * (i % NOISE_WIDTH - 3) + 1) * (int32_t)posed.scale_x;
		int32_t y = (2 * (i / NOISE_WIDTH - 2) + 1) * (int32_t)posed.scale_y;
		for (int quadrant = 0; quadrant < quadrants + 4; quadrant++) {
			const int32_t was_x = x;
			x = -y;
			y = was_x;
		}
		const uint32_t texel = *pixel_of(fixture.images[NOISE], i % NOISE_WIDTH, i / NOISE_WIDTH);
		require(shown_at((100 + x) / 2, (120 + y) / 2) == texel, "texel %d is out of place", i);
		visible += texel != 0;
	}
	ck_assert_int_eq(count(0), SIDE * SIDE - visible);
}
END_TEST

START_TEST(one_red_pixel_scaled_by_four_is_sixteen_red_pixels) {
	struct posed_sprite posed = scaled(model_add_flat_image(1, 1, RED), 10, 20, 4, 4);
	posed.filter = DMG_FILTER_BILINEAR;
	model_add(posed);
	present();
	ck_assert_int_eq(count_in(RECT(10, 20, 4, 4), RED), 16);
	ck_assert_int_eq(count(0), SIDE * SIDE - 16);
}
END_TEST

START_TEST(a_square_rotated_by_45_degrees_is_a_square_inside_its_damage) {
	struct posed_sprite posed = default_sprite(model_add_flat_image(40, 40, RED), 100, 100);
	posed.origin_x = posed.origin_y = 20;
	posed.filter = _i ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	struct posed_sprite *square = model_add(posed);
	present();
	posed.angle = RIGHT_ANGLE / 2;
	model_change(square, posed);
	const struct bitmap damaged = bitmap_from_boxes(SIDE, SIDE, dmg_accumulator_boxes(damage()));
	present();
	for (int32_t y = 0; y < SIDE; y++) {
		for (int32_t x = 0; x < SIDE; x++) {
			const bool inside = fabs(x + 0.5 - 100) + fabs(y + 0.5 - 100) < 20 * M_SQRT2;
			require(shown_at(x, y) == (inside ? RED : 0), "%d,%d is wrong", x, y);
			require(!inside || bitmap_get(damaged, x, y), "%d,%d is not damaged", x, y);
		}
	}
	bitmap_destroy(damaged);
}
END_TEST

START_TEST(centres_on_the_top_and_left_edges_are_covered_and_no_others) {
	const float flip_x = _i & 1 ? -1 : 1, flip_y = _i & 2 ? -1 : 1;
	struct posed_sprite posed =
		scaled(model_add_flat_image(2, 2, RED), 20.5F, 30.5F, 3 * flip_x, 2 * flip_y);
	posed.origin_x = posed.origin_y = 1;
	posed.filter = _i & 4 ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	model_add(posed);
	present();
	ck_assert_int_eq(count_in(RECT(17, 28, 6, 4), RED), 24);
	ck_assert_int_eq(count(0), SIDE * SIDE - 24);
}
END_TEST

/* The edges are whole numbers of 1/256 pixel, so that neighbours share their corners. */
START_TEST(neighbours_leave_no_seam_and_blend_no_pixel_twice) {
	const int image = model_add_flat_image(1, 1, SHADE);
	const float edges[][2] = {{9, 0}, {8.5F, 0}, {7, 7}, {8, 4}, {9, 3}, {3, 9}, {7, 5}, {10, 1},
		{-6, 11}, {7.5F, 4.5F}, {11, -3}, {8.25F, 3.125F}, {13, 7}, {9.00390625F, 2.33203125F}};
	const float dx = edges[_i / 2][0], dy = edges[_i / 2][1], middle = _i % 2 ? 150.5F : 150;
	for (int row = -9; row < 9; row++) {
		for (int column = -9; column < 9; column++) {
			struct posed_sprite posed = scaled(image, middle + (float)column * dx - (float)row * dy,
				middle + (float)column * dy + (float)row * dx, hypotf(dx, dy), hypotf(dx, dy));
			posed.angle = atan2f(dy, dx);
			model_add(posed);
		}
	}
	present();
	ck_assert_int_eq(count_in(RECT(100, 100, 100, 100), SHADE), 100 * 100);
	ck_assert_int_eq(count(SHADE) + count(0), SIDE * SIDE);
}
END_TEST

START_TEST(nothing_bleeds_in_from_outside_the_source) {
	const int image = model_add_flat_image(16, 16, GREEN);
	const pixman_box32_t source = RECT(4, 5, 1 + _i % 3 * 3, 1 + _i / 3 * 2);
	pixman_fill(pixman_image_get_data(fixture.images[image]), 16, 32, source.x1, source.y1,
		source.x2 - source.x1, source.y2 - source.y1, RED);
	assert_ok(dmg_layer_damage_image(fixture.layer, fixture.image_ids[image], NULL));
	for (int i = 0; i < 500; i++) {
		struct posed_sprite posed = random_sprite();
		posed.image = image;
		posed.source = source;
		posed.opacity = 255;
		posed.tint = 0xffffff;
		model_add(posed);
	}
	present();
	ck_assert_int_gt(count(RED), 300);
	ck_assert_int_eq(count(RED) + count(0), SIDE * SIDE);
}
END_TEST

START_TEST(tint_and_opacity_multiply_the_colours) {
	struct posed_sprite posed = default_sprite(model_add_flat_image(3, 3, 0xffffffff), 0, 0);
	posed.tint = 0x12ff6600;
	struct posed_sprite *sprite = model_add(posed);
	present();
	ck_assert_int_eq(count(0xffff6600), 9);
	posed.opacity = 85;
	model_change(sprite, posed);
	present();
	ck_assert_int_eq(count(0x55552200), 9);
	posed.opacity = 0;
	model_change(sprite, posed);
	present();
	ck_assert_int_eq(count(0), SIDE * SIDE);
}
END_TEST

START_TEST(a_change_to_one_texel_reaches_every_pixel_that_samples_it) {
	const int image = fixture_add_image(
		fixture_make_image(_i % 2 == 0 ? PIXMAN_a8r8g8b8 : PIXMAN_r5g6b5, 23, 17, TEXTURE_OPAQUE));
	for (int i = 0; i < 60; i++) {
		struct posed_sprite posed = random_sprite();
		posed.image = image;
		posed.scale_x *= (float)(1 + (_i >> 1) * 4);
		struct posed_sprite *sprite = model_add(posed);
		present();
		const int32_t x = pick(23), y = pick(17);
		const pixman_box32_t texel = RECT(x, y, 1, 1);
		fixture_randomize(fixture.images[image], texel, TEXTURE_OPAQUE);
		assert_ok(dmg_layer_damage_image(fixture.layer, fixture.image_ids[image], &texel));
		bitmap_set_box(fixture.changed, EVERYWHERE, true);
		fixture_present(0, DMG_PAINT_DAMAGE);
		model_remove(sprite);
	}
}
END_TEST

START_TEST(only_bilinear_shows_positions_between_pixels) {
	const int image = model_add_flat_image(4, 1, 0);
	*pixel_of(fixture.images[image], 1, 0) = 0xc8c8c8c8;
	assert_ok(dmg_layer_damage_image(fixture.layer, fixture.image_ids[image], NULL));
	struct posed_sprite posed = default_sprite(image, 10.25F, 10);
	struct posed_sprite *sprite = model_add(posed);
	present();
	ck_assert_uint_eq(shown_at(11, 10), 0xc8c8c8c8);
	posed.filter = _i ? DMG_FILTER_FAST : DMG_FILTER_BILINEAR;
	model_change(sprite, posed);
	present();
	ck_assert_uint_eq(shown_at(11, 10), 0x96969696);
	ck_assert_uint_eq(shown_at(12, 10), 0x32323232);
}
END_TEST

START_TEST(a_reader_sees_the_other_filters_as_bilinear) {
	struct posed_sprite posed = scaled(NOISE, 10, 10, 2.5F, 2.5F);
	posed.filter = _i ? DMG_FILTER_AVERAGE : DMG_FILTER_FAST;
	model_add(posed);
	struct dmg_layer_reader *reader = NULL;
	const struct dmg_layer_reading *reading = NULL;
	assert_ok(dmg_layer_reader_create(fixture.layer, &reader));
	assert_ok(dmg_layer_reader_read(reader, &reading));
	ck_assert_uint_eq(reading->quads[reading->order.items[0]].filter, DMG_FILTER_BILINEAR);
	dmg_layer_reader_destroy(reader);
}
END_TEST

START_TEST(damage_is_tight_around_a_long_rotated_sprite) {
	present();
	struct posed_sprite posed = default_sprite(model_add_flat_image(300, 4, RED), 150, 150);
	posed.origin_x = 150;
	posed.angle = 0.5F + (float)_i * 0.3F;
	struct posed_sprite *sprite = model_add(posed);
	present();
	posed.x += 1.5F;
	model_change(sprite, posed);
	const struct bitmap damaged = bitmap_from_boxes(SIDE, SIDE, dmg_accumulator_boxes(damage()));
	const double bounds = fabsf(300 * cosf(posed.angle) * 300 * sinf(posed.angle));
	ck_assert_double_lt((double)bitmap_area(damaged), bounds / 8 + 3 * 300 * 4);
	bitmap_destroy(damaged);
	present();
}
END_TEST

START_TEST(the_same_values_make_no_damage) {
	model.is_extreme = _i == 1;
	model.is_plain = _i == 2;
	model_add_at_random(200);
	present();
	for (int i = 0; i < model.count; i++) {
		model_set_same_values(&model.sprites[i]);
		require(dmg_accumulator_is_empty(damage()), "sprite %d made damage", i);
	}
}
END_TEST

START_TEST(a_hidden_sprite_makes_no_damage_and_keeps_its_pose) {
	struct posed_sprite posed = default_sprite(NOISE, 50, 50);
	posed.hidden = true;
	struct posed_sprite *sprite = model_add(posed);
	for (int i = 0; i < 20; i++) {
		present();
		posed = random_sprite();
		posed.hidden = true;
		model_change(sprite, posed);
		ck_assert(dmg_accumulator_is_empty(damage()));
		posed.hidden = false;
		model_change(sprite, posed);
		present();
		posed.hidden = true;
		model_change(sprite, posed);
	}
}
END_TEST

START_TEST(values_that_are_not_finite_are_refused_and_change_nothing) {
	const float bad = (float[]){NAN, INFINITY, -INFINITY}[_i];
	const dmg_sprite_id id = model_add(scaled(NOISE, 50, 50, 2, 3))->id;
	struct posed_sprite *other = model_add(default_sprite(NOISE, 150, 50));
	present();
	const enum dmg_status statuses[] = {dmg_sprite_set_angle(fixture.layer, id, bad),
		dmg_sprite_move(fixture.layer, id, 1, bad), dmg_sprite_set_scale(fixture.layer, id, bad, 5),
		dmg_sprite_set_scale(fixture.layer, id, 5, bad),
		dmg_sprite_set_origin(fixture.layer, id, bad, 5),
		dmg_sprite_set_origin(fixture.layer, id, 5, bad),
		dmg_sprite_set_filter(fixture.layer, id, (enum dmg_filter)(4 + _i * 127))};
	for (int i = 0; i < LENGTH(statuses); i++) {
		require(statuses[i] == DMG_ERROR_INVALID, "call %d gave %d", i, statuses[i]);
	}
	ck_assert(dmg_accumulator_is_empty(damage()));

	other->x = 170;
	other->angle = 1;
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays),
		.x = (float[]){70, other->x},
		.angle = (float[]){bad, other->angle}};
	ck_assert_int_eq(dmg_layer_update(fixture.layer, (dmg_sprite_id[]){id, other->id}, 2, &arrays),
		DMG_ERROR_INVALID);
	present();
	assert_ok(dmg_sprite_move(fixture.layer, id, ++model.sprites[0].x, 50));
	present();
}
END_TEST

START_TEST(a_hugely_scaled_sprite_covers_everything) {
	struct posed_sprite posed = scaled(model_add_flat_image(2, 2, RED), 150, 150, 2e5F, 2e5F);
	posed.origin_x = posed.origin_y = 1;
	posed.angle = (float)_i;
	posed.filter = _i % 2 ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	present();
	model_add(posed);
	present();
	ck_assert_int_eq(count(RED), SIDE * SIDE);
}
END_TEST

START_TEST(the_first_pose_may_lack_memory_and_then_changes_nothing) {
	model.is_plain = true;
	model_add_at_random(50);
	struct posed_sprite *sprite = model_add(default_sprite(NOISE, 50, 50));
	int64_t granted = 0;
	for (enum dmg_status status = DMG_ERROR_NO_MEMORY; status != DMG_OK; granted++) {
		heap_watch(granted);
		status = dmg_sprite_set_angle(fixture.layer, sprite->id, 1);
		heap_stop();
		ck_assert(status == DMG_OK || status == DMG_ERROR_NO_MEMORY);
		sprite->angle = status == DMG_OK ? 1 : 0;
		present();
	}
	ck_assert_int_gt(granted, 1);
}
END_TEST

START_TEST(a_steady_frame_of_rotating_sprites_allocates_nothing) {
	model_add_at_random(300);
	for (int i = 0; i < 60; i++) {
		if (i == 40) {
			heap_watch(HEAP_UNLIMITED);
		}
		for (int j = 0; j < model.count; j += _i < MODES ? 1 : 50) {
			require_ok(
				dmg_sprite_set_angle(fixture.layer, model.sprites[j].id, (float)(i % 4 + j)));
		}
		struct dmg_frame *frame = NULL;
		pixman_image_t *buffer = fixture.buffers[i % 2];
		require_ok(dmg_tracker_begin_buffer(fixture.tracker, buffer, &frame));
		require_ok(
			dmg_layer_paint_frame(fixture.layer, buffer, frame, (enum dmg_paint_mode)(_i % MODES)));
		require_ok(dmg_frame_commit(frame));
	}
	const struct heap_stats use = heap_stop();
	ck_assert_int_eq(use.requests, 0);
}
END_TEST

START_TEST(damage_is_tight_when_a_long_sprite_rotates_back_upright) {
	const struct posed_sprite upright = default_sprite(model_add_flat_image(4, 200, RED), 150, 50);
	struct posed_sprite *posed = model_add(upright);
	struct posed_sprite next = *posed;
	next.angle = RIGHT_ANGLE / 2;
	model_change(posed, next);
	present();
	next.angle = 0;
	model_change(posed, next);
	// The bounds of the rotated sprite are over 140 pixels a side.
	ck_assert_uint_lt(dmg_boxes_area(dmg_accumulator_boxes(damage())), 140 * 140 / 2);
	present();
	ck_assert_int_eq(count(RED), 800);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, fixture_close);
	tcase_add_loop_test(tests, right_angles_and_flips_move_pixels_exactly, 0, 64);
	tcase_add_test(tests, one_red_pixel_scaled_by_four_is_sixteen_red_pixels);
	tcase_add_loop_test(tests, a_square_rotated_by_45_degrees_is_a_square_inside_its_damage, 0, 2);
	tcase_add_loop_test(tests, centres_on_the_top_and_left_edges_are_covered_and_no_others, 0, 8);
	tcase_add_loop_test(tests, neighbours_leave_no_seam_and_blend_no_pixel_twice, 0, 28);
	tcase_add_loop_test(tests, nothing_bleeds_in_from_outside_the_source, 0, 9);
	tcase_add_test(tests, tint_and_opacity_multiply_the_colours);
	tcase_add_loop_test(tests, a_change_to_one_texel_reaches_every_pixel_that_samples_it, 0, 4);
	tcase_add_loop_test(tests, only_bilinear_shows_positions_between_pixels, 0, 2);
	tcase_add_loop_test(tests, a_reader_sees_the_other_filters_as_bilinear, 0, 2);
	tcase_add_loop_test(tests, damage_is_tight_around_a_long_rotated_sprite, 0, 8);
	tcase_add_loop_test(tests, the_same_values_make_no_damage, 0, 3);
	tcase_add_test(tests, a_hidden_sprite_makes_no_damage_and_keeps_its_pose);
	tcase_add_loop_test(tests, values_that_are_not_finite_are_refused_and_change_nothing, 0, 3);
	tcase_add_loop_test(tests, a_hugely_scaled_sprite_covers_everything, 0, 4);
	tcase_add_test(tests, the_first_pose_may_lack_memory_and_then_changes_nothing);
	tcase_add_loop_test(tests, a_steady_frame_of_rotating_sprites_allocates_nothing, 0, 2 * MODES);
	tcase_add_test(tests, damage_is_tight_when_a_long_sprite_rotates_back_upright);
}
