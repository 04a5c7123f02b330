/* How many calls the GL painter makes, and how much it uploads. */
#include <dlfcn.h>

#include "gl_fixture.h"

enum {
	WIDTH = 640,
	HEIGHT = 400,
	IMAGES = 300,
};

static dmg_image_id images[IMAGES];

/* The painter's statistics are checked against the calls that reach GL. */
static uint64_t calls;

#define COUNT_CALLS(name, parameters, ...) \
	__attribute__((visibility("default"))) void name parameters { \
		__typeof__(name) *real = NULL; \
		*(void **)&real = dlsym(RTLD_NEXT, #name); \
		calls++; \
		real(__VA_ARGS__); \
	}

COUNT_CALLS(glDrawArrays, (GLenum mode, GLint first, GLsizei count), mode, first, count)
COUNT_CALLS(glDrawElements, (GLenum mode, GLsizei count, GLenum type, const void *indices), mode,
	count, type, indices)
COUNT_CALLS(glDrawArraysInstanced, (GLenum mode, GLint first, GLsizei count, GLsizei instancecount),
	mode, first, count, instancecount)
COUNT_CALLS(glDrawElementsInstanced,
	(GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instancecount), mode,
	count, type, indices, instancecount)

static void paint_counting(struct dmg_boxes clip) {
	calls = 0;
	gl_paint(0, clip);
	ck_assert_uint_ge(calls, gl.stats->draw_calls);
	ck_assert_uint_le(calls, gl.stats->draw_calls + gl.stats->other_draw_calls);
}

static void add_images(void) {
	for (int i = 0; i < IMAGES; i++) {
		pixman_image_t *image =
			fixture_make_image(PIXMAN_a8r8g8b8, 1 + i % 5, 1 + i % 4, TEXTURE_OPAQUE);
		require_ok(dmg_layer_add_image(fixture.layer, image, &images[i]));
		pixman_image_unref(image);
	}
}

/* Opaque and plain, so that GL and the CPU must agree exactly. */
static void add_many_sprites(int count) {
	for (int i = 0; i < count; i++) {
		const float x = (float)pick(WIDTH - 5), y = (float)pick(HEIGHT - 5);
		dmg_sprite_id sprite = 0;
		require_ok(dmg_sprite_add(fixture.layer, images[pick(IMAGES)], x, y, &sprite));
		require_ok(dmg_sprite_set_z(fixture.layer, sprite, pick(7)));
	}
}

START_TEST(sprites_with_many_images_take_one_call_and_keep_their_order) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	const int count = gl.variant == UNBATCHED ? 5000 : 70000;
	add_images();
	add_many_sprites(count);
	paint_counting(BOXES(BOX(0, 0, WIDTH, HEIGHT)));
	ck_assert_uint_eq(gl.stats->drawn_sprites, (uint64_t)count);
	ck_assert_uint_eq(gl.stats->draw_calls, gl.variant == UNBATCHED ? (uint64_t)count : 1);
	gl_require_same(gl_read(0), model_paint(fixture.layer));
}
END_TEST

START_TEST(calls_under_a_clip_do_not_grow_with_the_sprites) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	add_images();
	pixman_box32_t items[24];
	for (int i = 0; i < LENGTH(items); i++) {
		items[i] = RECT(i % 6 * 100 + 3, i / 6 * 90 + 5, 30, 20);
	}
	const struct dmg_boxes clip = {items, LENGTH(items)};
	for (int count = 1000; count <= 16000; count *= 4) {
		add_many_sprites(count);
		gl_paint_all(0);
		const uint64_t everything = gl.stats->drawn_sprites;
		paint_counting(clip);
		ck_assert_uint_le(gl.stats->draw_calls, clip.count);
		ck_assert_uint_le(gl.stats->other_draw_calls, 2 * clip.count);
		ck_assert_uint_lt(gl.stats->drawn_sprites, everything / 5);
		gl_require_same(gl_read(0), model_paint(fixture.layer));
	}
}
END_TEST

START_TEST(only_what_changed_is_uploaded) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	fixture_set_background(
		(pixman_color_t){0}, fixture_make_image(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, TEXTURE_OPAQUE));
	const int image =
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 60, 60, TEXTURE_OPAQUE));
	add_images();
	add_many_sprites(2000);
	struct posed_sprite *posed = model_add(default_sprite(image, 10, 10));
	add_many_sprites(2000);
	gl_paint_all(0);
	ck_assert_uint_ge(gl.stats->uploaded_sprites, 4001);
	ck_assert_uint_ge(gl.stats->uploaded_texels, WIDTH * HEIGHT + 60 * 60);

	model_set_same_values(posed);
	gl_paint_all(0);
	ck_assert_uint_eq(gl.stats->uploaded_sprites, 0);
	ck_assert_uint_eq(gl.stats->uploaded_texels, 0);

	model_change(posed, default_sprite(image, 300, 200));
	gl_paint_all(0);
	ck_assert_uint_eq(gl.stats->uploaded_sprites, 1);
	ck_assert_uint_eq(gl.stats->uploaded_texels, 0);

	const pixman_box32_t box = RECT(20, 30, 8, 5);
	fixture_randomize(fixture.images[image], box, TEXTURE_OPAQUE);
	assert_ok(dmg_layer_damage_image(fixture.layer, fixture.image_ids[image], &box));
	fixture_randomize(fixture.background, box, TEXTURE_OPAQUE);
	dmg_layer_damage_background(fixture.layer, &box);
	gl_paint_all(0);
	ck_assert_uint_eq(gl.stats->uploaded_sprites, 0);
	ck_assert_uint_eq(gl.stats->uploaded_texels, 2 * 8 * 5);
	gl_require_same(gl_read(0), model_paint(fixture.layer));
}
END_TEST

void add_tests(TCase *tests) {
	gl_require_egl();
	tcase_add_checked_fixture(tests, NULL, gl_fixture_close);
	tcase_add_loop_test(
		tests, sprites_with_many_images_take_one_call_and_keep_their_order, 0, VARIANT_COUNT);
	tcase_add_loop_test(tests, calls_under_a_clip_do_not_grow_with_the_sprites, 0, UNBATCHED);
	tcase_add_loop_test(tests, only_what_changed_is_uploaded, 0, VARIANT_COUNT);
}
