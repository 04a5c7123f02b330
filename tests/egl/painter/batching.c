/* How many calls the GL painter makes, and how much it uploads. */
#include <dlfcn.h>

#include "rig.h"

enum {
	WIDTH = 640,
	HEIGHT = 400,
	IMAGES = 300,
};

static dmg_image_id images[IMAGES];

/* The painter's figures are checked against the calls that reach GL. */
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
	rig_paint(0, clip);
	ck_assert_uint_ge(calls, rig.stats->draw_calls);
	ck_assert_uint_le(calls, rig.stats->draw_calls + rig.stats->other_draw_calls);
}

static void add_images(void) {
	for (int i = 0; i < IMAGES; i++) {
		pixman_image_t *image =
			stage_make_image(PIXMAN_a8r8g8b8, 1 + i % 5, 1 + i % 4, TEXTURE_OPAQUE);
		require_ok(dmg_layer_add_image(stage.layer, image, &images[i]));
		pixman_image_unref(image);
	}
}

/* Opaque and plain, so that GL and the CPU must agree exactly. */
static void add_crowd(int count) {
	for (int i = 0; i < count; i++) {
		const float x = (float)pick(WIDTH - 5), y = (float)pick(HEIGHT - 5);
		dmg_sprite_id sprite = 0;
		require_ok(dmg_sprite_add(stage.layer, images[pick(IMAGES)], x, y, &sprite));
		require_ok(dmg_sprite_set_z(stage.layer, sprite, pick(7)));
	}
}

START_TEST(a_crowd_with_many_images_takes_one_call_and_keeps_its_order) {
	rig_open(_i, WIDTH, HEIGHT, 0, 0);
	const int count = rig.variant == UNBATCHED ? 5000 : 70000;
	add_images();
	add_crowd(count);
	paint_counting(BOXES(BOX(0, 0, WIDTH, HEIGHT)));
	ck_assert_uint_eq(rig.stats->drawn_sprites, (uint64_t)count);
	ck_assert_uint_eq(rig.stats->draw_calls, rig.variant == UNBATCHED ? (uint64_t)count : 1);
	rig_require_same(rig_read(0), cast_paint(stage.layer));
}
END_TEST

START_TEST(calls_under_a_clip_do_not_grow_with_the_sprites) {
	rig_open(_i, WIDTH, HEIGHT, 0, 0);
	add_images();
	pixman_box32_t items[24];
	for (int i = 0; i < LENGTH(items); i++) {
		items[i] = RECT(i % 6 * 100 + 3, i / 6 * 90 + 5, 30, 20);
	}
	const struct dmg_boxes clip = {items, LENGTH(items)};
	for (int count = 1000; count <= 16000; count *= 4) {
		add_crowd(count);
		rig_paint_all(0);
		const uint64_t everything = rig.stats->drawn_sprites;
		paint_counting(clip);
		ck_assert_uint_le(rig.stats->draw_calls, clip.count);
		ck_assert_uint_le(rig.stats->other_draw_calls, 2 * clip.count);
		ck_assert_uint_lt(rig.stats->drawn_sprites, everything / 5);
		rig_require_same(rig_read(0), cast_paint(stage.layer));
	}
}
END_TEST

START_TEST(only_what_changed_is_uploaded) {
	rig_open(_i, WIDTH, HEIGHT, 0, 0);
	stage_set_background(
		(pixman_color_t){0}, stage_make_image(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, TEXTURE_OPAQUE));
	const int image = stage_add_image(stage_make_image(PIXMAN_a8r8g8b8, 60, 60, TEXTURE_OPAQUE));
	add_images();
	add_crowd(2000);
	struct figure *figure = cast_add(figure_plain(image, 10, 10));
	add_crowd(2000);
	rig_paint_all(0);
	ck_assert_uint_ge(rig.stats->uploaded_sprites, 4001);
	ck_assert_uint_ge(rig.stats->uploaded_texels, WIDTH * HEIGHT + 60 * 60);

	cast_repeat(figure);
	rig_paint_all(0);
	ck_assert_uint_eq(rig.stats->uploaded_sprites, 0);
	ck_assert_uint_eq(rig.stats->uploaded_texels, 0);

	cast_change(figure, figure_plain(image, 300, 200));
	rig_paint_all(0);
	ck_assert_uint_eq(rig.stats->uploaded_sprites, 1);
	ck_assert_uint_eq(rig.stats->uploaded_texels, 0);

	const pixman_box32_t box = RECT(20, 30, 8, 5);
	stage_scribble(stage.images[image], box, TEXTURE_OPAQUE);
	assert_ok(dmg_layer_damage_image(stage.layer, stage.image_ids[image], &box));
	stage_scribble(stage.background, box, TEXTURE_OPAQUE);
	dmg_layer_damage_background(stage.layer, &box);
	rig_paint_all(0);
	ck_assert_uint_eq(rig.stats->uploaded_sprites, 0);
	ck_assert_uint_eq(rig.stats->uploaded_texels, 2 * 8 * 5);
	rig_require_same(rig_read(0), cast_paint(stage.layer));
}
END_TEST

void add_tests(TCase *tests) {
	rig_require_egl();
	tcase_add_checked_fixture(tests, NULL, rig_close);
	tcase_add_loop_test(
		tests, a_crowd_with_many_images_takes_one_call_and_keeps_its_order, 0, VARIANT_COUNT);
	tcase_add_loop_test(tests, calls_under_a_clip_do_not_grow_with_the_sprites, 0, UNBATCHED);
	tcase_add_loop_test(tests, only_what_changed_is_uploaded, 0, VARIANT_COUNT);
}
