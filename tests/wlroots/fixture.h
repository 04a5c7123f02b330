/* Buffers for testing the renderer beside wlroots' pixman renderer, which is the oracle. */
#ifndef TESTS_WLROOTS_FIXTURE_H
#define TESTS_WLROOTS_FIXTURE_H

#define WLR_USE_UNSTABLE
#include <damage/wlroots.h>
#include <drm_fourcc.h>
#include <wlr/interfaces/wlr_buffer.h>
#include <wlr/render/drm_format_set.h>
#include <wlr/render/pixman.h>
#include <wlr/render/wlr_renderer.h>
#include <wlr/util/log.h>

#include "support/random.h"
#include "support/suite.h"

struct format {
	uint32_t drm;
	int32_t bytes;
	/* The bits that are not padding. */
	uint32_t defined;
};

enum {
	FORMAT_COUNT = 14
};

extern const struct format formats[FORMAT_COUNT];

#define ARGB (&formats[0])
#define XRGB (&formats[1])
#define RGB565 (&formats[8])
#define ARGB2101010 (&formats[10])

/* Its last row ends at a guard page. */
struct test_buffer {
	struct wlr_buffer base;
	const struct format *format;
	size_t stride;
	uint8_t *pixels, *mapping;
	size_t mapping_size;
	/* Its pixels move at each access, and allow only what an open access asked for. */
	bool is_strict;
	bool refuses_access;
	int accesses;
	/* If not NULL, set when it is destroyed. */
	bool *is_destroyed;
};

/* Filled with noise from the seed. `padding` is in bytes, after rounding each row up to four. */
struct test_buffer *create_buffer(
	const struct format *format, int32_t width, int32_t height, size_t padding, uint64_t seed);

void make_strict(struct test_buffer *buffer);

/* For the test's own use. A strict buffer stops being so. */
uint8_t *buffer_row(struct test_buffer *buffer, int32_t y);

/* Compares `width` pixels in their defined bits, and the rest of `bytes` exactly. */
void assert_same_row(const struct format *format, const uint8_t *actual, const uint8_t *expected,
	int32_t width, size_t bytes, int32_t y);

void assert_same_pixels(struct test_buffer *actual, struct test_buffer *expected);

/* One pass that draws a texture. */
void draw_texture(struct test_buffer *target, const struct wlr_render_texture_options *options);

#endif
