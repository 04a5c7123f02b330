/* The GL painter with a small atlas, large images, and a context that changes under it. */
#include <dlfcn.h>

#include "gl_fixture.h"

enum {
	WIDTH = 141,
	HEIGHT = 93,
	PAGE = 64,
	PAGE_BYTES = PAGE * PAGE * 4,
};

static const uint32_t RED = 0xffff0000, GREEN = 0xff00ff00;

static bool refuses_next_texture;

/* Wraps Mesa's function. A negative level makes it fail with a real GL error. */
__attribute__((visibility("default"))) void glTexImage2D(GLenum target, GLint level,
	GLint internalformat, GLsizei width, GLsizei height, GLint border, GLenum format, GLenum type,
	const void *pixels) {
	__typeof__(glTexImage2D) *real = NULL;
	*(void **)&real = dlsym(RTLD_NEXT, "glTexImage2D");
	real(target, refuses_next_texture ? -1 : level, internalformat, width, height, border, format,
		type, pixels);
	refuses_next_texture = false;
}

static const struct dmg_cache_stats *atlas_stats(void) {
	return dmg_atlas_stats(dmg_egl_painter_atlas(gl.painter));
}

static void paint_and_compare(void) {
	gl_paint_all(0);
	gl_compare_with_cpu(0);
	fixture.frames++;
}

START_TEST(images_that_overflow_the_atlas_are_evicted_and_return) {
	gl_fixture_open(
		_i, WIDTH, HEIGHT, PAGE, (uint64_t)PAGE_BYTES * (uint64_t)(1 + _i / VARIANT_COUNT));
	for (int i = 0; i < 16; i++) {
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 20 + i, 35 - i, TEXTURE_TRANSLUCENT));
	}
	// Two of these are larger than a page, and so than the budget.
	gl_populate(40);
	for (int frame = 0; frame < 12; frame++) {
		paint_and_compare();
		gl_paint(0, BOXES(RECT(3, 5, 40, 30), RECT(60, 20, 50, 60)));
		gl_compare_with_cpu(0);
		model_change_at_random();
	}
	ck_assert_uint_gt(atlas_stats()->evictions, 16);
}
END_TEST

START_TEST(no_green_bleeds_into_the_red_image_that_takes_its_place) {
	// The page has space for the green image and its gutter, and no more.
	gl_fixture_open(_i, WIDTH, HEIGHT, 18, 18 * 18 * 4);
	struct posed_sprite *sprite =
		model_add(default_sprite(model_add_flat_image(16, 16, GREEN), 10, 10));
	paint_and_compare();
	struct posed_sprite posed = default_sprite(model_add_flat_image(8, 8, RED), 10, 10);
	posed.scale_x = posed.scale_y = 2;
	posed.filter = DMG_FILTER_BILINEAR;
	model_change(sprite, posed);
	gl_paint_all(0);
	ck_assert_uint_eq(atlas_stats()->images, 1);
	gl_require_same(gl_read(0), model_paint(fixture.layer));
}
END_TEST

START_TEST(an_image_that_takes_a_removed_ones_slot_shows_its_own_pixels) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	for (int32_t round = 0; round < 4; round++) {
		const int image = fixture_add_image(
			fixture_make_image(PIXMAN_a8r8g8b8, 9 + round / 2, 9, TEXTURE_OPAQUE));
		struct posed_sprite *posed = model_add(default_sprite(image, 10, 10));
		paint_and_compare();
		ck_assert_uint_eq(atlas_stats()->images, 1);
		model_remove(posed);
		assert_ok(dmg_layer_remove_image(fixture.layer, fixture.image_ids[image]));
		pixman_image_unref(fixture.images[--fixture.image_count]);
	}
}
END_TEST

START_TEST(an_image_larger_than_a_page_is_drawn_and_one_beyond_the_limit_is_refused) {
	gl_fixture_open(_i, WIDTH, HEIGHT, PAGE, 0);
	GLint limit = 0;
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
	ck_assert_int_lt(limit, DMG_MAX_SIDE);
	gl_populate(10);
	model_add(default_sprite(
		fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 300, 70, TEXTURE_TRANSLUCENT)), -99,
		9));
	const int too_wide = model_add_flat_image(limit + 1, 2, RED);
	paint_and_compare();

	struct posed_sprite *posed = model_add(default_sprite(too_wide, 0, 0));
	for (int tries = 0; tries < 2; tries++) {
		ck_assert_int_eq(gl_try_paint(0, BOXES(BOX(0, 0, WIDTH, HEIGHT))), DMG_ERROR_TEXTURE_LIMIT);
		model_add(default_sprite(0, 20, (float)tries * 20));
	}
	model_remove(posed);
	paint_and_compare();

	fixture_set_background(
		fixture.color, fixture_make_image(PIXMAN_x8r8g8b8, 2, limit + 1, TEXTURE_SOLID));
	ck_assert_int_eq(gl_try_paint(0, BOXES(BOX(0, 0, WIDTH, HEIGHT))), DMG_ERROR_TEXTURE_LIMIT);
	fixture_change_background();
	paint_and_compare();
}
END_TEST

START_TEST(a_texture_that_gl_refuses_fails_the_paint_and_the_next_one_is_right) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	gl_populate(10);
	refuses_next_texture = true;
	ck_assert_int_eq(gl_try_paint(0, BOXES(BOX(0, 0, WIDTH, HEIGHT))), DMG_ERROR_GL);
	paint_and_compare();
}
END_TEST

START_TEST(a_sprite_that_waits_at_the_edge_of_a_sparse_world_shows_when_it_enters) {
	// Each has its corner on the screen, and covers no pixel of it.
	static const struct {
		float x, y, scale_x, scale_y;
	} waiting[] = {
		{WIDTH - 0.25F, 40, 1, 1}, {40, HEIGHT - 0.25F, 1, 1}, {0, 40, -1, 1}, {40, 0, 1, -1}};
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	const int image = model_add_flat_image(8, 8, RED);
	for (int i = 0; i < 40; i++) {
		model_add(default_sprite(image, 1000, (float)i));
	}
	struct posed_sprite *sprite = model_add(default_sprite(image, 1000, 0));
	for (int i = 0; i < LENGTH(waiting); i++) {
		struct posed_sprite posed = default_sprite(image, 1000, 0);
		posed.filter = DMG_FILTER_BILINEAR;
		posed.scale_x = waiting[i].scale_x;
		posed.scale_y = waiting[i].scale_y;
		model_change(sprite, posed);
		gl_paint_all(0);
		posed.x = waiting[i].x;
		posed.y = waiting[i].y;
		model_change(sprite, posed);
		gl_paint_all(0);
		posed.x = posed.y = 40;
		model_change(sprite, posed);
		gl_paint_all(0);
		gl_require_same(gl_read(0), model_paint(fixture.layer));
	}
}
END_TEST

START_TEST(a_new_context_gets_the_same_picture) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	gl_populate(30);
	fixture_set_background(
		fixture.color, fixture_make_image(PIXMAN_x8r8g8b8, 99, 77, TEXTURE_OPAQUE));
	for (int round = 0; round < 3; round++) {
		gl_paint_all(0);
		pixman_image_t *expected = gl_read(0);
		if (round == 1) {
			eglMakeCurrent(gl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
			ck_assert_int_eq(
				dmg_egl_painter_paint(gl.painter, WIDTH, HEIGHT, BOXES(RECT(0, 0, 9, 9))),
				DMG_ERROR_CONTEXT_LOST);
		}
		// The new context often gets the old one's address.
		gl_replace_context(true);
		gl_paint_all(0);
		gl_require_same(gl_read(0), expected);
		model_change_at_random();
	}
	paint_and_compare();
}
END_TEST

START_TEST(destroying_the_painter_spares_the_objects_of_another_context) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	gl_populate(10);
	gl_paint_all(0);
	gl_replace_context(true);
	GLuint textures[8], buffers[8];
	glGenTextures(LENGTH(textures), textures);
	glGenBuffers(LENGTH(buffers), buffers);
	for (int i = 0; i < LENGTH(textures); i++) {
		glBindTexture(GL_TEXTURE_2D, textures[i]);
		glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
	}
	dmg_egl_painter_destroy(gl.painter);
	gl.painter = NULL;
	for (int i = 0; i < LENGTH(textures); i++) {
		ck_assert(glIsTexture(textures[i]) && glIsBuffer(buffers[i]));
	}
}
END_TEST

START_TEST(the_callers_vertex_array_is_left_as_it_was) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	gl_populate(10);
	// Mesa has the extension on GLES 2 and 3 alike.
	const PFNGLGENVERTEXARRAYSPROC generate =
		(PFNGLGENVERTEXARRAYSPROC)eglGetProcAddress("glGenVertexArraysOES");
	const PFNGLBINDVERTEXARRAYPROC bind =
		(PFNGLBINDVERTEXARRAYPROC)eglGetProcAddress("glBindVertexArrayOES");
	GLuint array = 0;
	generate(1, &array);
	ck_assert_uint_ne(array, 0);
	bind(array);
	paint_and_compare();
	bind(array);
	GLint buffer = -1;
	glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
	ck_assert_int_eq(buffer, 0);
}
END_TEST

void add_tests(TCase *tests) {
	gl_require_egl();
	tcase_add_checked_fixture(tests, NULL, gl_fixture_close);
	tcase_add_loop_test(
		tests, images_that_overflow_the_atlas_are_evicted_and_return, 0, 2 * VARIANT_COUNT);
	tcase_add_loop_test(
		tests, no_green_bleeds_into_the_red_image_that_takes_its_place, 0, VARIANT_COUNT);
	tcase_add_loop_test(tests, an_image_that_takes_a_removed_ones_slot_shows_its_own_pixels, 0, 2);
	tcase_add_loop_test(tests,
		an_image_larger_than_a_page_is_drawn_and_one_beyond_the_limit_is_refused, 0, VARIANT_COUNT);
	tcase_add_loop_test(
		tests, a_texture_that_gl_refuses_fails_the_paint_and_the_next_one_is_right, 0, 2);
	tcase_add_loop_test(
		tests, a_sprite_that_waits_at_the_edge_of_a_sparse_world_shows_when_it_enters, 0, 2);
	tcase_add_loop_test(tests, a_new_context_gets_the_same_picture, 0, VARIANT_COUNT);
	tcase_add_test(tests, destroying_the_painter_spares_the_objects_of_another_context);
	tcase_add_loop_test(tests, the_callers_vertex_array_is_left_as_it_was, 0, VARIANT_COUNT);
}
