/* The GL painter with multisampling, with GLES 2's extensions, and with a compiler that fails. */
#include <dlfcn.h>
#include <stdio.h>

#include <GLES3/gl32.h>

#include "gl_fixture.h"
#include "gl_spy.h"

#define WRAPPER __attribute__((visibility("default")))
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

enum {
	WIDTH = 141,
	HEIGHT = 93,
	SAMPLES = 4,
};

/* The name of the only divisor function that exists, or NULL. */
static const char *divisor_name;
/* Replaces the source of the next shader of this type. */
static GLint broken_type;
static const char *broken_source;

WRAPPER __eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname) {
	if (strstr(procname, "Divisor") == NULL) {
		return REAL(eglGetProcAddress)(procname);
	}
	ck_assert_pstr_eq(procname, divisor_name);
	return (__eglMustCastToProperFunctionPointerType)glVertexAttribDivisor;
}

WRAPPER void glCompileShader(GLuint shader) {
	GLint type = 0;
	glGetShaderiv(shader, GL_SHADER_TYPE, &type);
	if (type == broken_type) {
		glShaderSource(shader, 1, &broken_source, NULL);
		broken_type = 0;
	}
	REAL(glCompileShader)(shader);
}

static void paint_and_compare(void) {
	gl_paint_all(0);
	gl_compare_with_cpu(0);
}

/* Mesa's GLES 2 lacks multisampling and may lack divisors, so a later version poses as that. */
static void open_posing_as_gles2(const char *extensions) {
	gl_fixture_open(VERTICES, WIDTH, HEIGHT, 0, 0);
	spy.version = "OpenGL ES 2.0";
	spy.extensions = extensions;
	dmg_egl_painter_destroy(gl.painter);
	assert_ok(dmg_egl_painter_create(fixture.layer, NULL, &gl.painter));
	gl.stats = dmg_egl_painter_stats(gl.painter);
}

static void make_multisampled(int buffer) {
	GLuint storage = 0;
	glGenRenderbuffers(1, &storage);
	glBindRenderbuffer(GL_RENDERBUFFER, storage);
	glRenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, GL_RGBA8, WIDTH, HEIGHT);
	glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[buffer]);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
	ck_assert_uint_eq(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
}

/* Makes framebuffer 0 an EGL surface's. */
static void use_multisampled_surface(void) {
	const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
		EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_SAMPLES, SAMPLES, EGL_NONE};
	EGLConfig configs[64];
	EGLint count = 0, red = 0;
	ck_assert(eglChooseConfig(gl.display, wanted, configs, LENGTH(configs), &count));
	// Deeper configs come first.
	while (red != 8) {
		ck_assert(
			count > 0 && eglGetConfigAttrib(gl.display, configs[--count], EGL_RED_SIZE, &red));
	}
	EGLSurface surface = eglCreatePbufferSurface(gl.display, configs[count],
		(const EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
	ck_assert(eglDestroyContext(gl.display, gl.context));
	gl.context = eglCreateContext(gl.display, configs[count], EGL_NO_CONTEXT,
		(const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
	ck_assert(eglMakeCurrent(gl.display, surface, surface, gl.context));
	gl.framebuffers[0] = 0;
}

static pixman_image_t *resolve_and_read(int buffer) {
	GLint sample_buffers = 0;
	glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[buffer]);
	glGetIntegerv(GL_SAMPLE_BUFFERS, &sample_buffers);
	ck_assert_int_eq(sample_buffers, 1);
	if (gl.framebuffers[buffer] == 0) {
		return gl_read(buffer);
	}
	glBindFramebuffer(GL_DRAW_FRAMEBUFFER, gl.framebuffers[2]);
	glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
	return gl_read(2);
}

static void add_rotated_sprites(void) {
	gl_populate(0);
	for (int i = 0; i < 200; i++) {
		struct posed_sprite posed = random_sprite();
		posed.angle = (float)pick(6283) / 1000;
		// Some are far thinner than a pixel, so that rounding shears them.
		posed.scale_y = i % 8 == 0 ? 0.002F : posed.scale_y;
		model_add(posed);
	}
}

static void compare_multisampled_frames(void) {
	for (int frame = 0; frame < 8; frame++) {
		struct dmg_frame *open = NULL;
		require_ok(dmg_tracker_begin_buffer(fixture.tracker, fixture.buffers[0], &open));
		gl_paint(0, dmg_frame_repaint(open));
		require_ok(dmg_frame_commit(open));
		gl_paint(0,
			BOXES(dmg_box_from_rect(pick(40), pick(40), 30, 50),
				dmg_box_from_rect(80 + pick(40), 3, 9, 80)));
		gl_paint_all(1);
		gl_require_same(resolve_and_read(0), resolve_and_read(1));
		pixman_image_unref(resolve_and_read(0));
		gl_compare_with_cpu(2);
		model_change_at_random();
	}
}

START_TEST(with_four_samples_a_partial_frame_equals_a_full_one) {
	if (_i == VERTICES_ON_GLES2) {
		open_posing_as_gles2("");
	} else {
		gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	}
	make_multisampled(0);
	make_multisampled(1);
	add_rotated_sprites();
	compare_multisampled_frames();
}
END_TEST

START_TEST(a_multisampled_surface_paints_the_same_in_part_and_in_full) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	use_multisampled_surface();
	glClear(GL_COLOR_BUFFER_BIT);
	pixman_image_unref(gl_read(0));
	if (glGetError() != GL_NO_ERROR) {
		fputs("Left out: this Mesa cannot read a multisampled pbuffer.\n", stderr);
		return;
	}
	add_rotated_sprites();
	gl_paint_all(0);
	pixman_image_t *full = resolve_and_read(0);
	ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
	gl_compare_with_cpu(0);
	for (int y = 0; y < HEIGHT; y += 7) {
		gl_paint(0, BOXES(RECT(y, y, 90, 7)));
	}
	gl_require_same(resolve_and_read(0), full);
}
END_TEST

START_TEST(the_callers_sample_mask_and_sample_shading_do_not_matter) {
	gl_fixture_open(INSTANCED, WIDTH, HEIGHT, 0, 0);
	make_multisampled(0);
	add_rotated_sprites();
	gl_paint_all(0);
	pixman_image_t *expected = resolve_and_read(0);
	glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[0]);
	glClear(GL_COLOR_BUFFER_BIT);
	glEnable(_i == 0 ? GL_SAMPLE_MASK : GL_SAMPLE_SHADING);
	glSampleMaski(0, 1);
	glMinSampleShading(1);
	gl_paint_all(0);
	gl_require_same(resolve_and_read(0), expected);
}
END_TEST

START_TEST(divisors_are_reset_through_each_extension_of_gles2) {
	static const char *const names[][2] = {
		{"GL_EXT_instanced_arrays", "glVertexAttribDivisorEXT"},
		{"GL_ANGLE_instanced_arrays", "glVertexAttribDivisorANGLE"},
		{"GL_NV_instanced_arrays", "glVertexAttribDivisorNV"},
	};
	divisor_name = names[_i][1];
	open_posing_as_gles2(names[_i][0]);
	gl_populate(30);
	for (GLuint attribute = 0; attribute < 8; attribute++) {
		glVertexAttribDivisor(attribute, 1);
		paint_and_compare();
	}
}
END_TEST

START_TEST(the_callers_pixel_buffer_does_not_matter_on_gles2) {
	open_posing_as_gles2("GL_NV_pixel_buffer_object");
	gl_populate(30);
	GLuint buffer = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
	paint_and_compare();
}
END_TEST

START_TEST(the_log_of_a_shader_that_fails_can_be_read) {
	static const struct {
		GLint type;
		const char *source, *expected;
	} failures[] = {
		{GL_VERTEX_SHADER, "void main() { gl_Position = no_vertex; }", "no_vertex"},
		{GL_FRAGMENT_SHADER, "void main() { gl_FragColor = no_colour; }", "no_colour"},
		// This compiles, and does not link.
		{GL_FRAGMENT_SHADER, "#version 300 es\nvoid absent(); void main() { absent(); }", "absent"},
	};
	gl_fixture_open(INSTANCED, WIDTH, HEIGHT, 0, 0);
	ck_assert_str_eq(dmg_egl_painter_log(gl.painter), "");
	if (_i >= LENGTH(failures)) {
		// Then it is the sprites' program that fails, and not the background's.
		gl_paint_all(0);
	}
	model_add(default_sprite(model_add_flat_image(8, 8, 0xffff0000), 5, 5));
	broken_type = failures[_i % LENGTH(failures)].type;
	broken_source = failures[_i % LENGTH(failures)].source;
	ck_assert_int_eq(gl_try_paint(0, BOXES(BOX(0, 0, WIDTH, HEIGHT))), DMG_ERROR_GL);
	const char *log = dmg_egl_painter_log(gl.painter);
	ck_assert_msg(strstr(log, failures[_i % LENGTH(failures)].expected) != NULL, "%s", log);
	paint_and_compare();
	ck_assert_str_eq(dmg_egl_painter_log(gl.painter), "");
}
END_TEST

START_TEST(a_long_log_is_cut) {
	static const char error[] = "float a = b;\n";
	static char source[500 * sizeof(error)];
	for (size_t i = 0; i < 500; i++) {
		memcpy(source + i * strlen(error), error, sizeof(error));
	}
	gl_fixture_open(INSTANCED, WIDTH, HEIGHT, 0, 0);
	broken_type = GL_VERTEX_SHADER;
	broken_source = source;
	ck_assert_int_eq(gl_try_paint(0, BOXES(BOX(0, 0, WIDTH, HEIGHT))), DMG_ERROR_GL);
	const size_t length = strlen(dmg_egl_painter_log(gl.painter));
	ck_assert(length > 4000 && length < 4096);
}
END_TEST

void add_tests(TCase *tests) {
	gl_require_egl();
	tcase_add_checked_fixture(tests, NULL, gl_fixture_close);
	tcase_add_loop_test(
		tests, with_four_samples_a_partial_frame_equals_a_full_one, 0, VARIANT_COUNT + 2);
	tcase_add_loop_test(tests, a_multisampled_surface_paints_the_same_in_part_and_in_full, 0, 2);
	tcase_add_loop_test(tests, the_callers_sample_mask_and_sample_shading_do_not_matter, 0, 2);
	tcase_add_loop_test(tests, divisors_are_reset_through_each_extension_of_gles2, 0, 3);
	tcase_add_test(tests, the_callers_pixel_buffer_does_not_matter_on_gles2);
	tcase_add_loop_test(tests, the_log_of_a_shader_that_fails_can_be_read, 0, 6);
	tcase_add_test(tests, a_long_log_is_cut);
}
