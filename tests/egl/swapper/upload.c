/* Texture uploads on surfaceless Mesa. Texels are read back and compared with pixman's. */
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
	WIDTH = 401,
	HEIGHT = 273,
	UNTOUCHED = 0x5a,
};

enum context {
	GLES3,
	GLES2,
	/* Mesa cannot turn its unpacking extensions off, so they are hidden. */
	BARE_GLES2,
	/* The same, but with BGRA textures. */
	BGRA_GLES2,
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
static bool refuses_mapping;
/* Calls of glTexSubImage2D(), and those of them that read from the image. */
static int calls, direct_calls;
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
	if (context < BARE_GLES2 || name != GL_EXTENSIONS) {
		return real(name);
	}
	return (const GLubyte *)(context == BGRA_GLES2 ? "GL_EXT_texture_format_BGRA8888" : "");
}

void glPixelStorei(GLenum pname, GLint param) {
	static __typeof__(&glPixelStorei) real;
	real = real != NULL ? real : REAL(glPixelStorei);
	if (context >= BARE_GLES2 && pname != GL_UNPACK_ALIGNMENT) {
		ck_abort_msg("GLES 2 has no setting %#x", pname);
	}
	real(pname, param);
}

void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
	GLsizei height, GLenum format, GLenum type, const void *pixels) {
	calls++;
	direct_calls += (uintptr_t)pixels - (uintptr_t)storage < sizeof(storage);
	if (!skips_uploads) {
		REAL(glTexSubImage2D)(target, level, xoffset, yoffset, width, height, format, type, pixels);
	}
}

/* An empty range makes it fail with a real GL error. */
void *glMapBufferRange(GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access) {
	return REAL(glMapBufferRange)(target, offset, refuses_mapping ? 0 : length, access);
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

/* Compares the framebuffer with boxes of the image over a cleared texture, and unrefs the image. */
static void check_texels(pixman_image_t *image, struct dmg_boxes boxes) {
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

static void check_upload(pixman_image_t *image, struct dmg_boxes boxes) {
	assert_ok(dmg_egl_upload(image, boxes));
	check_texels(image, boxes);
}

/* Draws the bound texture into the framebuffer. */
static void sample_texture(bool ignores_alpha) {
	const char *const sources[] = {
		"attribute vec2 corner; varying vec2 at;"
		"void main() { at = corner; gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0); }",
		"precision highp float; varying vec2 at; uniform sampler2D image; uniform vec4 least;"
		"void main() { gl_FragColor = max(texture2D(image, at), least); }",
	};
	static GLuint program;
	if (program == 0) {
		program = glCreateProgram();
		for (size_t i = 0; i < 2; i++) {
			const GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
			glShaderSource(shader, 1, &sources[i], NULL);
			glCompileShader(shader);
			glAttachShader(program, shader);
		}
		glBindAttribLocation(program, 0, "corner");
		glLinkProgram(program);
	}
	glUseProgram(program);
	glUniform4f(glGetUniformLocation(program, "least"), 0, 0, 0, ignores_alpha ? 1 : 0);
	static const GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
	glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
	glEnableVertexAttribArray(0);
	glViewport(0, 0, WIDTH, HEIGHT);
	glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* The texture must equal the whole image, which is unreffed. */
static void check_sampled(pixman_image_t *image) {
	sample_texture(context != GLES3 && PIXMAN_FORMAT_A(pixman_image_get_format(image)) == 0);
	check_texels(image, (struct dmg_boxes){&infinite_box, 1});
}

/* Binds a second texture, since the first is the framebuffer's. */
static void start_sampling(int kind) {
	start(kind);
	GLuint texture;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void fill_texture(pixman_image_t *image) {
	assert_ok(dmg_egl_allocate_texture(pixman_image_get_format(image), WIDTH, HEIGHT));
	calls = direct_calls = 0;
	assert_ok(dmg_egl_update_texture(image, (struct dmg_boxes){&infinite_box, 1}));
}

START_TEST(an_allocated_texture_samples_as_the_image_in_every_format) {
	start_sampling(_i);
	for (size_t i = 0; i < 2 * sizeof(formats) / sizeof(*formats); i++) {
		pixman_image_t *image = make_noise(formats[i / 2], i % 2 == 1);
		fill_texture(image);
		check_sampled(image);
	}
}
END_TEST

START_TEST(xrgb_is_not_converted_and_any_damage_takes_few_calls) {
	start_sampling(_i);
	pixman_image_unref(make_noise(PIXMAN_x8r8g8b8, false));
	// Without a row length, only rows that have no padding can be read in place.
	const int stride = WIDTH + (context >= BARE_GLES2 ? 0 : 3);
	uint32_t *const pixels = (uint32_t *)storage;
	pixman_image_t *image =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, pixels, stride * 4);
	fill_texture(image);
	ck_assert(context == BARE_GLES2 ? direct_calls == 0 : calls == 1 && direct_calls == 1);
	static pixman_box32_t boxes[1000];
	for (size_t count = 1; count <= 1000; count *= 10) {
		for (size_t i = 0; i < count; i++) {
			const int32_t x = random_between(&seed, -9, WIDTH),
						  y = random_between(&seed, -9, HEIGHT);
			boxes[i] = count == 1 ? (pixman_box32_t){9, 9, 390, 260}
								  : (pixman_box32_t){x, y, x + 9, y + 40};
			const pixman_box32_t box = boxes[i];
			for (int32_t row = box.y1 > 0 ? box.y1 : 0; row < box.y2 && row < HEIGHT; row++) {
				for (int32_t at = box.x1 > 0 ? box.x1 : 0; at < box.x2 && at < WIDTH; at++) {
					pixels[row * stride + at] = random_next(&seed);
				}
			}
		}
		calls = 0;
		assert_ok(dmg_egl_update_texture(image, (struct dmg_boxes){boxes, count}));
		ck_assert_int_le(calls, count == 1 && context != BARE_GLES2 ? 1 : 16);
		check_sampled(pixman_image_ref(image));
	}
	pixman_image_unref(image);
}
END_TEST

START_TEST(a_large_box_is_converted_for_one_call_where_pixel_buffers_exist) {
	start(_i == 2 ? GLES3 : _i);
	refuses_mapping = _i == 2;
	check_upload(make_noise(PIXMAN_x8r8g8b8, false), (struct dmg_boxes){&infinite_box, 1});
	ck_assert(refuses_mapping ? calls > 1 : calls == 1);
}
END_TEST

START_TEST(the_boxes_arrive_from_every_format_and_nothing_else_changes) {
	start(_i);
	// A box in each cell of a grid that overhangs the image.
	pixman_box32_t small[17 * 10];
	for (int i = 0; i < 17 * 10; i++) {
		const int32_t x = i % 17 * 20 - 5, y = i / 17 * 20 - 5;
		small[i] = (pixman_box32_t){x, y, x + 1 + i * 7 % 20, y + random_between(&seed, 1, 20)};
	}
	const struct dmg_boxes lists[] = {{small, sizeof(small) / sizeof(*small)}, {&infinite_box, 1},
		{&(pixman_box32_t){3, 1, 398, 270}, 1}};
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
	const size_t count = context >= BARE_GLES2 ? 1 : 4;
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
	// Small enough for the stack, since Mesa allocates for a pixel buffer.
	const struct dmg_boxes all = {&(pixman_box32_t){0, 0, 301, 173}, 1};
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
	ck_assert_int_eq(dmg_egl_allocate_texture(PIXMAN_a8r8g8b8, 1, 1), DMG_ERROR_CONTEXT_LOST);
	start(GLES3);
	ck_assert_int_eq(dmg_egl_allocate_texture(PIXMAN_a8r8g8b8, -1, 1), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_egl_allocate_texture(PIXMAN_a8r8g8b8, 20000, 1), DMG_ERROR_GL);
	ck_assert_int_eq(dmg_egl_allocate_texture(0, 1, 1), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_egl_allocate_texture(PIXMAN_a8r8g8b8 + 1, 1, 1), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_egl_allocate_texture(PIXMAN_c8, 1, 1), DMG_ERROR_FORMAT);
	ck_assert_int_eq(dmg_egl_update_texture(NULL, all), DMG_ERROR_INVALID);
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
	tcase_add_loop_test(
		tests, an_allocated_texture_samples_as_the_image_in_every_format, 0, CONTEXTS);
	tcase_add_loop_test(tests, xrgb_is_not_converted_and_any_damage_takes_few_calls, 0, CONTEXTS);
	tcase_add_loop_test(
		tests, a_large_box_is_converted_for_one_call_where_pixel_buffers_exist, 0, 3);
	tcase_add_test(tests, bad_input_is_reported);
}
