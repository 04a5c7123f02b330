/* The GL painter's upload calls: how many there are, and what they write into. */
#include "gl_fixture.h"
#include "gl_spy.h"

enum {
	WIDTH = 320,
	HEIGHT = 200,
	MAX_UPLOADS = 16,
	MAX_SPRITES = 100000,
	IMAGES = 400,
};

static dmg_sprite_id sprites[MAX_SPRITES];
static int sprite_count;

/* Opaque and plain, so that GL and the CPU must agree exactly. */
static void start(int variant, int count) {
	gl_fixture_open(variant, WIDTH, HEIGHT, 0, 0);
	for (int i = 0; i < 8; i++) {
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 2, 2, TEXTURE_OPAQUE));
	}
	for (sprite_count = 0; sprite_count < count; sprite_count++) {
		require_ok(dmg_sprite_add(fixture.layer, fixture.image_ids[pick(8)], (float)pick(WIDTH),
			(float)pick(HEIGHT), &sprites[sprite_count]));
	}
	gl_paint_all(0);
}

static void move(int index) {
	require_ok(
		dmg_sprite_move(fixture.layer, sprites[index], (float)pick(WIDTH), (float)pick(HEIGHT)));
}

static void move_some(int count) {
	for (int i = 0; i < count; i++) {
		move(pick(sprite_count));
	}
}

static void check_picture(void) {
	gl_require_same(gl_read(0), model_paint(fixture.layer));
}

static void paint_within_limits(struct dmg_boxes clip) {
	spy_begin_frame();
	gl_paint(0, clip);
	ck_assert_uint_le(spy.uploads, MAX_UPLOADS);
	ck_assert_uint_eq(spy.stalls, 0);
}

static void paint_all_within_limits(void) {
	paint_within_limits(BOXES(BOX(0, 0, WIDTH, HEIGHT)));
}

START_TEST(a_tenth_of_many_sprites_move_in_few_calls_and_without_a_stall) {
	start(_i, MAX_SPRITES);
	for (int frame = 0; frame < 4; frame++) {
		move_some(MAX_SPRITES / 10);
		paint_all_within_limits();
	}
	check_picture();
}
END_TEST

static void change_at_random(void) {
	const int index = pick(sprite_count);
	switch (pick(9)) {
	case 0:
		move_some(1 << pick(10));
		break;
	case 1:
		for (int i = index, end = index + pick(1500); i < end && i < sprite_count; i++) {
			move(i);
		}
		break;
	case 2:
		// Many runs, but close enough together to be patched.
		for (int i = index, n = 0; n < 60 && i < sprite_count; n++, i += 1 + pick(30)) {
			move(i);
		}
		break;
	case 3:
		require_ok(dmg_sprite_set_z(fixture.layer, sprites[index], pick(3)));
		break;
	case 4:
		require_ok(dmg_sprite_set_visible(fixture.layer, sprites[index], one_in(2)));
		break;
	case 5:
		for (int left = 1 << pick(9); left > 0; left--) {
			require_ok(dmg_sprite_add(fixture.layer, fixture.image_ids[pick(8)], (float)pick(WIDTH),
				(float)pick(HEIGHT), &sprites[sprite_count++]));
		}
		break;
	case 6:
		for (int left = 1 << pick(9); left > 0 && sprite_count > 1; left--) {
			require_ok(dmg_sprite_remove(fixture.layer, sprites[--sprite_count]));
		}
		break;
	case 7:
		move(index);
		break;
	default:
		break;
	}
}

START_TEST(any_pattern_of_change_takes_few_calls_and_no_stall) {
	start(_i, _i < VARIANT_COUNT ? 4000 : 1000);
	for (int frame = 0; frame < 120; frame++) {
		change_at_random();
		if (one_in(5)) {
			paint_within_limits(BOXES(dmg_box_from_rect(pick(50), pick(50), 200, 100)));
		} else {
			paint_all_within_limits();
			check_picture();
		}
	}
}
END_TEST

START_TEST(a_few_moving_sprites_do_not_send_the_rest) {
	start(_i, 5000);
	for (int frame = 0; frame < 6; frame++) {
		move_some(3);
		paint_all_within_limits();
		// Each copy catches up with the two frames that it missed.
		ck_assert_uint_le(gl.stats->uploaded_sprites, 9);
		ck_assert_uint_lt(spy.bytes, 4096);
	}
	// Of more runs than calls, the nearest are joined.
	for (int i = 0; i < 40; i++) {
		move(i % 2 * 4000 + i * 2);
	}
	paint_all_within_limits();
	ck_assert_uint_lt(gl.stats->uploaded_sprites, 200);
	check_picture();
}
END_TEST

START_TEST(many_paints_in_a_frame_do_not_stall) {
	start(_i, 3000);
	for (int frame = 0; frame < 5; frame++) {
		spy_begin_frame();
		move_some(20);
		for (int y = 0; y < HEIGHT; y += HEIGHT / 8) {
			gl_paint(0, BOXES(RECT(0, y, WIDTH, HEIGHT / 8)));
		}
		gl_paint_all(1);
		gl_paint_all(2);
		ck_assert_uint_eq(spy.stalls, 0);
		check_picture();
	}
}
END_TEST

START_TEST(the_batches_of_an_overflowing_atlas_do_not_stall) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 32, 32 * 32 * 4);
	for (int i = 0; i < 8; i++) {
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 20, 20, TEXTURE_OPAQUE));
		model_add(default_sprite(i, (float)i * 15, 9));
	}
	gl_paint_all(0);
	ck_assert_uint_eq(gl.stats->draw_calls, 8);
	ck_assert_uint_eq(spy.stalls, 0);
	check_picture();
}
END_TEST

START_TEST(many_damaged_images_take_few_calls) {
	gl_fixture_open(_i, WIDTH, HEIGHT, _i < VARIANT_COUNT ? 0 : 96, 0);
	pixman_image_t *images[IMAGES];
	dmg_image_id ids[IMAGES];
	for (int i = 0; i < IMAGES; i++) {
		images[i] = fixture_make_image(PIXMAN_a8r8g8b8, 5 + i % 6, 5 + i % 5, TEXTURE_OPAQUE);
		require_ok(dmg_layer_add_image(fixture.layer, images[i], &ids[i]));
		const int x = i % 25 * 12, y = i / 25 * 12;
		require_ok(dmg_sprite_add(fixture.layer, ids[i], (float)x, (float)y, &sprites[i]));
	}
	for (int frame = 0; frame < 4; frame++) {
		paint_all_within_limits();
		check_picture();
		for (int i = frame; i < IMAGES; i += 1 + frame * 3) {
			const pixman_box32_t box = dmg_box_from_rect(pick(4), pick(4), 2, 2);
			fixture_randomize(images[i], box, TEXTURE_OPAQUE);
			require_ok(dmg_layer_damage_image(fixture.layer, ids[i], &box));
		}
	}
	for (int i = 0; i < IMAGES; i++) {
		pixman_image_unref(images[i]);
	}
}
END_TEST

START_TEST(an_xrgb_background_is_sent_as_it_is_in_one_call) {
	static const struct {
		enum variant variant;
		const char *extensions;
	} contexts[] = {
		{INSTANCED, ""},
		{VERTICES_ON_GLES2, NULL},
		{VERTICES_ON_GLES2, "GL_EXT_texture_format_BGRA8888"},
	};
	spy.extensions = contexts[_i].extensions;
	gl_fixture_open((int)contexts[_i].variant, 640, 400, 0, 0);
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, 640, 400, NULL, 0);
	// The unused byte is noise too.
	for (int i = 0; i < 640 * 400; i++) {
		pixman_image_get_data(image)[i] = random_next(&fixture.random);
	}
	fixture_set_background(fixture.color, image);
	spy_begin_frame();
	gl_paint_all(0);
	// The other call has the clip's vertices.
	ck_assert_uint_eq(spy.uploads, 2);
	ck_assert_ptr_eq(spy.texels, pixman_image_get_data(image));
	check_picture();

	const pixman_box32_t box = RECT(30, 40, 500, 300);
	fixture_randomize(image, box, TEXTURE_OPAQUE);
	dmg_layer_damage_background(fixture.layer, &box);
	spy_begin_frame();
	gl_paint_all(0);
	ck_assert_uint_eq(spy.uploads, 2);
	check_picture();
}
END_TEST

START_TEST(backgrounds_of_one_size_may_differ_in_format) {
	static const pixman_format_code_t formats[] = {PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
		PIXMAN_a8r8g8b8, PIXMAN_r5g6b5, PIXMAN_b8g8r8x8, PIXMAN_x8b8g8r8, PIXMAN_r8g8b8a8};
	spy.extensions = _i < VARIANT_COUNT ? NULL : "";
	start(_i, 100);
	for (int i = 0; i < LENGTH(formats); i++) {
		fixture_set_background(
			fixture.color, fixture_make_image(formats[i], 300, 150, TEXTURE_TRANSLUCENT));
		gl_paint_all(0);
		check_picture();
	}
}
END_TEST

void add_tests(TCase *tests) {
	gl_require_egl();
	tcase_add_checked_fixture(tests, NULL, gl_fixture_close);
	tcase_add_loop_test(
		tests, a_tenth_of_many_sprites_move_in_few_calls_and_without_a_stall, 0, UNBATCHED);
	tcase_add_loop_test(
		tests, any_pattern_of_change_takes_few_calls_and_no_stall, 0, VARIANT_COUNT + UNBATCHED);
	tcase_add_loop_test(tests, a_few_moving_sprites_do_not_send_the_rest, 0, UNBATCHED);
	tcase_add_loop_test(tests, many_paints_in_a_frame_do_not_stall, 0, UNBATCHED);
	tcase_add_loop_test(tests, the_batches_of_an_overflowing_atlas_do_not_stall, 0, UNBATCHED);
	tcase_add_loop_test(tests, many_damaged_images_take_few_calls, 0, VARIANT_COUNT + UNBATCHED);
	tcase_add_loop_test(tests, an_xrgb_background_is_sent_as_it_is_in_one_call, 0, 3);
	tcase_add_loop_test(
		tests, backgrounds_of_one_size_may_differ_in_format, 0, VARIANT_COUNT + UNBATCHED);
}
