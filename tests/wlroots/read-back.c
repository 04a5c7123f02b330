/* wlr_texture_read_pixels(), beside the same on wlroots' pixman renderer. */
#include <limits.h>
#include <string.h>

#include "fixture.h"

enum {
	WIDTH = 300,
	HEIGHT = 40
};

static struct wlr_renderer *ours, *stock;

static void create_renderers(void) {
	ours = dmg_wlr_renderer_create();
	stock = wlr_pixman_renderer_create();
	ck_assert(ours != NULL && stock != NULL);
}

static void destroy_renderers(void) {
	wlr_renderer_destroy(ours);
	wlr_renderer_destroy(stock);
}

/* The renderer destroys it. */
static struct wlr_texture *noise(struct wlr_renderer *renderer, const struct format *format) {
	struct test_buffer *buffer = create_buffer(format, WIDTH, HEIGHT, 8, 1);
	if (renderer == ours) {
		make_strict(buffer);
	}
	struct wlr_texture *texture = wlr_texture_from_buffer(renderer, &buffer->base);
	ck_assert_ptr_nonnull(texture);
	wlr_buffer_drop(&buffer->base);
	return texture;
}

static bool read_into(struct test_buffer *out, struct wlr_texture *texture, struct wlr_box part,
	uint32_t x, uint32_t y) {
	return wlr_texture_read_pixels(texture,
		&(struct wlr_texture_read_pixels_options){
			out->pixels, out->format->drm, (uint32_t)out->stride, x, y, part});
}

/* A screen capture may name a region that reaches outside the output. */
static const struct wlr_box parts[] = {
	{0}, {17, 3, 101, 20}, {-9, -2, 50, 11}, {WIDTH - 5, HEIGHT - 5, 31, 9}, {WIDTH, 0, 8, 8}};

START_TEST(equals_stock_between_all_formats) {
	struct wlr_texture *texture = noise(ours, &formats[_i]);
	struct wlr_texture *stock_texture = noise(stock, &formats[_i]);
	ck_assert_uint_eq(wlr_texture_preferred_read_format(texture),
		wlr_texture_preferred_read_format(stock_texture));
	for (int i = 0; i < FORMAT_COUNT * LENGTH(parts); i++) {
		const struct format *format = &formats[i / LENGTH(parts)];
		const struct wlr_box part = parts[i % LENGTH(parts)];
		struct test_buffer *actual = create_buffer(format, WIDTH + 4, HEIGHT + 2, 4, 2);
		struct test_buffer *expected = create_buffer(format, WIDTH + 4, HEIGHT + 2, 4, 2);
		const uint32_t x = (uint32_t)i % 4, y = (uint32_t)i % 3;
		ck_assert(read_into(actual, texture, part, x, y));
		ck_assert(read_into(expected, stock_texture, part, x, y));
		assert_same_pixels(actual, expected);
		wlr_buffer_drop(&actual->base);
		wlr_buffer_drop(&expected->base);
	}
}
END_TEST

/* pixman takes no such stride, so the oracle reads into aligned rows. */
START_TEST(takes_any_alignment) {
	const struct format *format = _i % 2 == 0 ? XRGB : RGB565;
	struct test_buffer *actual = create_buffer(format, WIDTH, HEIGHT + 1, (size_t)_i / 2 + 1, 2);
	struct test_buffer *before = create_buffer(format, WIDTH, HEIGHT + 1, (size_t)_i / 2 + 1, 2);
	struct test_buffer *expected = create_buffer(format, WIDTH, HEIGHT, 0, 3);
	const struct wlr_box part = {-3, 2, WIDTH, HEIGHT};
	ck_assert(read_into(actual, noise(ours, ARGB), part, 0, 1));
	ck_assert(read_into(expected, noise(stock, ARGB), part, 0, 0));
	for (int32_t y = 0; y < HEIGHT; y++) {
		memcpy(buffer_row(before, y + 1), buffer_row(expected, y), expected->stride);
	}
	assert_same_pixels(actual, before);
	wlr_buffer_drop(&actual->base);
	wlr_buffer_drop(&before->base);
	wlr_buffer_drop(&expected->base);
}
END_TEST

START_TEST(a_part_far_outside_is_zero) {
	uint32_t pixels[2] = {1, 1};
	ck_assert(wlr_texture_read_pixels(noise(ours, XRGB),
		&(struct wlr_texture_read_pixels_options){
			pixels, ARGB->drm, sizeof(pixels), .src_box = {_i == 0 ? INT_MIN : INT_MAX, 0, 2, 1}}));
	ck_assert(pixels[0] == 0 && pixels[1] == 0);
}
END_TEST

START_TEST(refuses_bad_options_and_writes_nothing) {
	uint32_t pixels[4] = {1, 1, 1, 1};
	const struct wlr_texture_read_pixels_options options[] = {
		{pixels, DRM_FORMAT_NV12, 8, .src_box = {0, 0, 2, 2}},
		{pixels, DRM_FORMAT_RGB888, 8, .src_box = {0, 0, 2, 2}},
		{pixels, DRM_FORMAT_ARGB8888, 7, .src_box = {0, 0, 2, 2}},
		{pixels, DRM_FORMAT_ARGB8888, 4, .src_box = {0, 0, 1, INT_MAX}},
	};
	struct wlr_texture *texture = noise(ours, XRGB);
	for (int i = 0; i < LENGTH(options); i++) {
		ck_assert(!wlr_texture_read_pixels(texture, &options[i]));
		ck_assert_uint_eq(pixels[i], 1);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, create_renderers, destroy_renderers);
	tcase_add_loop_test(tests, equals_stock_between_all_formats, 0, FORMAT_COUNT);
	tcase_add_loop_test(tests, takes_any_alignment, 0, 6);
	tcase_add_loop_test(tests, a_part_far_outside_is_zero, 0, 2);
	tcase_add_test(tests, refuses_bad_options_and_writes_nothing);
}
