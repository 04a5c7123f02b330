/* dmg_egl_upload() on surfaceless Mesa. Texels are read back and compared with pixman's. */
#include <damage/egl.h>

#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "support/heap.h"
#include "support/random.h"
#include "support/suite.h"

enum {
	WIDTH = 301,
	HEIGHT = 173,
	UNTOUCHED = 0x5a,
};

enum context {
	GLES3,
	GLES2,
	/* Mesa cannot turn its unpacking extensions off, so they are hidden. */
	BARE_GLES2,
	CONTEXTS,
};

/* The first eight have 8-bit channels in 32 bits. */
static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_x8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_b8g8r8x8, PIXMAN_r8g8b8a8, PIXMAN_r8g8b8x8,
	PIXMAN_r5g6b5, PIXMAN_r8g8b8, PIXMAN_a2r10g10b10, PIXMAN_a8, PIXMAN_a1};

static const pixman_box32_t infinite_box = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};

static enum context context;
/* Skips the real glTexSubImage2D(), as Mesa allocates for each call. */
static bool skips_uploads;
static uint8_t texels[HEIGHT][WIDTH][4];
static uint32_t storage[HEIGHT][WIDTH + 3];
static struct random seed;

/* With heap.c interposed, LeakSanitizer reports the dynamic loader's own allocations. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
	return "leak:ld-linux\n";
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

const GLubyte *glGetString(GLenum name) {
	static __typeof__(&glGetString) real;
	real = real != NULL ? real : REAL(glGetString);
	return context == BARE_GLES2 && name == GL_EXTENSIONS ? (const GLubyte *)"" : real(name);
}

void glPixelStorei(GLenum pname, GLint param) {
	static __typeof__(&glPixelStorei) real;
	real = real != NULL ? real : REAL(glPixelStorei);
	if (context == BARE_GLES2 && pname != GL_UNPACK_ALIGNMENT) {
		ck_abort_msg("GLES 2 has no setting %#x", pname);
	}
	real(pname, param);
}

void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
	GLsizei height, GLenum format, GLenum type, const void *pixels) {
	if (!skips_uploads) {
		REAL(glTexSubImage2D)(target, level, xoffset, yoffset, width, height, format, type, pixels);
	}
}

static void clear_texture(void) {
	memset(texels, UNTOUCHED, sizeof(texels));
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static void start(int kind) {
	context = (enum context)kind;
	setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
	setenv("MESA_GLES_VERSION_OVERRIDE", context == GLES3 ? "3.0" : "2.0", 1);
	EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	ck_assert(eglInitialize(display, NULL, NULL));
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
	ck_assert(eglMakeCurrent(
		display, NULL, NULL, eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, version)));
	ck_assert_ptr_nonnull(
		strstr((const char *)glGetString(GL_VERSION), context == GLES3 ? "ES 3." : "ES 2."));
	GLuint texture, framebuffer;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	clear_texture();
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

static pixman_image_t *make_noise(pixman_format_code_t format, bool bottom_up) {
	for (size_t y = 0; y < HEIGHT; y++) {
		for (size_t x = 0; x < sizeof(*storage) / 4; x++) {
			storage[y][x] = random_next(&seed);
		}
	}
	const int stride = sizeof(*storage);
	return pixman_image_create_bits(
		format, WIDTH, HEIGHT, storage[bottom_up ? HEIGHT - 1 : 0], bottom_up ? -stride : stride);
}

/* Uploads to a cleared texture, and unrefs the image. */
static void check_upload(pixman_image_t *image, struct dmg_boxes boxes) {
	assert_ok(dmg_egl_upload(image, boxes));
	glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, texels);
	static uint32_t expected[HEIGHT][WIDTH];
	memset(expected, UNTOUCHED, sizeof(expected));
	pixman_image_t *target =
		pixman_image_create_bits(PIXMAN_r8g8b8a8, WIDTH, HEIGHT, *expected, sizeof(*expected));
	pixman_region32_t clip;
	pixman_region32_init_rects(&clip, boxes.items, (int)boxes.count);
	pixman_image_set_clip_region32(target, &clip);
	pixman_image_composite32(PIXMAN_OP_SRC, image, NULL, target, 0, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
	int wrong = 0;
	for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
		const int x = i / 4 % WIDTH, y = i / 4 / WIDTH, channel = i % 4;
		wrong += texels[y][x][channel] != (uint8_t)(expected[y][x] >> (24 - 8 * channel));
	}
	ck_assert_msg(wrong == 0, "%d wrong bytes from %#x", wrong, pixman_image_get_format(image));
	pixman_region32_fini(&clip);
	pixman_image_unref(target);
	pixman_image_unref(image);
}

START_TEST(the_boxes_arrive_from_every_format_and_nothing_else_changes) {
	start(_i);
	// A box in each cell of a grid that overhangs the image.
	pixman_box32_t small[17 * 10];
	for (int i = 0; i < 17 * 10; i++) {
		const int32_t x = i % 17 * 20 - 5, y = i / 17 * 20 - 5;
		small[i] = (pixman_box32_t){x, y, x + 1 + i * 7 % 20, y + random_between(&seed, 1, 20)};
	}
	const struct dmg_boxes lists[] = {{small, sizeof(small) / sizeof(*small)}, {&infinite_box, 1},
		{&(pixman_box32_t){3, 1, 298, 170}, 1}};
	for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++) {
		for (int j = 0; j < 6; j++) {
			clear_texture();
			check_upload(make_noise(formats[i], j >= 3), lists[j % 3]);
		}
	}
}
END_TEST

START_TEST(the_callers_unpack_state_is_neither_obeyed_nor_changed) {
	start(_i);
	static const struct {
		GLenum name;
		GLint value;
	} settings[] = {{GL_UNPACK_ALIGNMENT, 8}, {GL_UNPACK_ROW_LENGTH, 7}, {GL_UNPACK_SKIP_ROWS, 2},
		{GL_UNPACK_SKIP_PIXELS, 3}};
	const size_t count = context == BARE_GLES2 ? 1 : 4;
	for (size_t i = 0; i < count; i++) {
		glPixelStorei(settings[i].name, settings[i].value);
	}
	GLuint buffer = 0;
	if (context == GLES3) {
		glGenBuffers(1, &buffer);
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
	}
	check_upload(make_noise(PIXMAN_a8r8g8b8, false), (struct dmg_boxes){&infinite_box, 1});
	check_upload(make_noise(PIXMAN_a8b8g8r8, false), (struct dmg_boxes){&infinite_box, 1});
	GLint value = 0;
	if (context == GLES3) {
		glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &value);
		ck_assert_int_eq(value, buffer);
	}
	for (size_t i = 0; i < count; i++) {
		glGetIntegerv(settings[i].name, &value);
		ck_assert_int_eq(value, settings[i].value);
	}
}
END_TEST

START_TEST(formats_of_four_bytes_need_no_allocation) {
	start(_i);
	skips_uploads = true;
	const struct dmg_boxes all = {&infinite_box, 1};
	for (size_t i = 0; i < 8; i++) {
		pixman_image_t *image = make_noise(formats[i], false);
		assert_ok(dmg_egl_upload(image, all));
		heap_watch(HEAP_UNLIMITED);
		const enum dmg_status status = dmg_egl_upload(image, all);
		const struct heap_stats use = heap_stop();
		assert_ok(status);
		ck_assert_int_eq(use.requests, 0);
		pixman_image_unref(image);
	}
}
END_TEST

START_TEST(bad_input_is_reported) {
	const struct dmg_boxes all = {&infinite_box, 1};
	pixman_image_t *wide = pixman_image_create_bits(PIXMAN_a8r8g8b8, 20000, 2, NULL, 0);
	pixman_image_t *solid = pixman_image_create_solid_fill(&(pixman_color_t){0});
	ck_assert_int_eq(dmg_egl_upload(wide, all), DMG_ERROR_CONTEXT_LOST);
	start(GLES3);
	ck_assert_int_eq(dmg_egl_upload(NULL, all), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_egl_upload(wide, (struct dmg_boxes){NULL, 1}), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_egl_upload(solid, all), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_egl_upload(wide, all), DMG_ERROR_GL);
	// An error of the caller's is not blamed on the upload.
	glEnable(GL_RGBA);
	assert_ok(dmg_egl_upload(wide, (struct dmg_boxes){&(pixman_box32_t){9, 2, 1, 0}, 1}));
	check_upload(make_noise(PIXMAN_a8r8g8b8, false), (struct dmg_boxes){0});
	pixman_image_unref(wide);
	pixman_image_unref(solid);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, the_boxes_arrive_from_every_format_and_nothing_else_changes, 0, CONTEXTS);
	tcase_add_loop_test(tests, the_callers_unpack_state_is_neither_obeyed_nor_changed, 0, CONTEXTS);
	tcase_add_loop_test(tests, formats_of_four_bytes_need_no_allocation, 0, CONTEXTS);
	tcase_add_test(tests, bad_input_is_reported);
}
