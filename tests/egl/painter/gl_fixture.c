/* Sets up EGL and the GL painter, and reads back its framebuffers. */
#include "gl_fixture.h"

#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit/sprite/oracle.h"

/* Of 255, for each sprite at a pixel. */
static const double TOLERANCE = 2;
/* In pixels. GL may snap corners and interpolate in its own way. */
static const double EPSILON = 1.0 / 64;

struct gl_fixture gl;

static bool open_display(void) {
	setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
	gl.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
	return gl.display != EGL_NO_DISPLAY && eglInitialize(gl.display, NULL, NULL);
}

void gl_require_egl(void) {
	const int skipped = 77;
	// In a child, since Mesa's threads would not survive the fork for each test.
	const pid_t child = fork();
	if (child == 0) {
		_exit(open_display() ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	int status = 0;
	if (waitpid(child, &status, 0) != child || status != 0) {
		fputs("These tests need Mesa's surfaceless EGL.\n", stderr);
		exit(getenv("CI") != NULL ? EXIT_FAILURE : skipped);
	}
}

void gl_replace_context(bool destroys_last) {
	if (destroys_last) {
		ck_assert(eglMakeCurrent(gl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
		ck_assert(eglDestroyContext(gl.display, gl.context));
	}
	const bool is_gles2 = gl.variant == VERTICES_ON_GLES2;
	const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, is_gles2 ? 2 : 3, EGL_NONE};
	gl.context = eglCreateContext(gl.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
	ck_assert(eglMakeCurrent(gl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl.context));
	ck_assert_ptr_nonnull(
		strstr((const char *)glGetString(GL_VERSION), is_gles2 ? "ES 2.0" : "ES 3."));
	glGenFramebuffers(FRAMEBUFFER_COUNT, gl.framebuffers);
	for (int i = 0; i < FRAMEBUFFER_COUNT; i++) {
		GLuint texture = 0;
		glGenTextures(1, &texture);
		glBindTexture(GL_TEXTURE_2D, texture);
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, fixture.width, fixture.height, 0, GL_RGBA,
			GL_UNSIGNED_BYTE, NULL);
		glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[i]);
		glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
		ck_assert_uint_eq(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
	}
	glBindTexture(GL_TEXTURE_2D, 0);
}

void gl_fixture_open(
	int variant, int32_t width, int32_t height, int32_t page_size, uint64_t atlas_budget) {
	gl = (struct gl_fixture){.variant = (enum variant)(variant % VARIANT_COUNT),
		.top_row_first = variant / VARIANT_COUNT % 2 == 1};
	fixture_open(width, height, PIXMAN_a8r8g8b8, (uint64_t)variant);
	model_open();
	if (gl.variant == VERTICES_ON_GLES2) {
		// Mesa otherwise gives its latest version to whoever asks for 2.
		setenv("MESA_GLES_VERSION_OVERRIDE", "2.0", 1);
	}
	ck_assert(open_display());
	gl_replace_context(false);
	const enum dmg_egl_path paths[] = {[INSTANCED] = DMG_EGL_PATH_AUTO,
		[VERTICES] = DMG_EGL_PATH_VERTICES,
		[VERTICES_ON_GLES2] = DMG_EGL_PATH_AUTO,
		[UNBATCHED] = DMG_EGL_PATH_UNBATCHED};
	const struct dmg_egl_painter_options options = {
		sizeof(options), paths[gl.variant], page_size, atlas_budget, gl.top_row_first};
	assert_ok(dmg_egl_painter_create(fixture.layer, &options, &gl.painter));
	gl.stats = dmg_egl_painter_stats(gl.painter);
}

void gl_fixture_close(void) {
	dmg_egl_painter_destroy(gl.painter);
	ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
	fixture_close();
	eglMakeCurrent(gl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(gl.display, gl.context);
}

void gl_populate(int sprites) {
	fixture_add_random_images();
	fixture_change_background();
	model.images = fixture.image_count;
	model_add_at_random(sprites);
}

enum dmg_status gl_try_paint(int buffer, struct dmg_boxes clip) {
	glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[buffer]);
	return dmg_egl_painter_paint(gl.painter, fixture.width, fixture.height, clip);
}

void gl_paint(int buffer, struct dmg_boxes clip) {
	const enum dmg_egl_path paths[] = {[INSTANCED] = DMG_EGL_PATH_INSTANCED,
		[VERTICES] = DMG_EGL_PATH_VERTICES,
		[VERTICES_ON_GLES2] = DMG_EGL_PATH_VERTICES,
		[UNBATCHED] = DMG_EGL_PATH_UNBATCHED};
	const enum dmg_status status = gl_try_paint(buffer, clip);
	require(status == DMG_OK, "painting gave %d", status);
	require(glGetError() == GL_NO_ERROR, "painting left a GL error");
	require(gl.stats->path == paths[gl.variant], "path %d was used", gl.stats->path);
}

void gl_paint_all(int buffer) {
	gl_paint(buffer, BOXES(BOX(0, 0, fixture.width, fixture.height)));
}

pixman_image_t *gl_read(int buffer) {
	uint8_t *bytes = malloc((size_t)fixture.width * (size_t)fixture.height * 4);
	require(bytes != NULL, "no memory for a picture");
	glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[buffer]);
	glReadPixels(0, 0, fixture.width, fixture.height, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
	pixman_image_t *picture = fixture_create_buffer();
	const uint8_t *rgba = bytes;
	for (int32_t row = 0; row < fixture.height; row++) {
		uint32_t *pixels = pixel_of(picture, 0, gl.top_row_first ? row : fixture.height - 1 - row);
		for (int32_t x = 0; x < fixture.width; x++, rgba += 4) {
			pixels[x] =
				(uint32_t)rgba[3] << 24 | (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
		}
	}
	free(bytes);
	return picture;
}

void gl_require_same(pixman_image_t *picture, pixman_image_t *expected) {
	fixture_compare("GL picture", picture, expected);
	pixman_image_unref(picture);
	pixman_image_unref(expected);
}

void gl_compare_with_cpu(int buffer) {
	pixman_image_t *picture = gl_read(buffer), *expected = fixture.paint_expected();
	struct estimate *estimates = oracle_estimate(EPSILON);
	require(oracle_compare(estimates, picture, expected, TOLERANCE) > 0, "no sprite was compared");
	free(estimates);
	pixman_image_unref(picture);
	pixman_image_unref(expected);
}
