/* Images of noise between guard pages, and pixman as the oracle for painting on them. */
#ifndef TESTS_UNIT_PIXELS_CANVAS_H
#define TESTS_UNIT_PIXELS_CANVAS_H

#include "support/random.h"
#include "support/suite.h"

#define PICK(random, array) ((array)[random_between(random, 0, LENGTH(array) - 1)])

/* Older headers lack its name. */
#define A16B16G16R16 \
	((pixman_format_code_t)PIXMAN_FORMAT_BYTE(64, PIXMAN_TYPE_ABGR, 16, 16, 16, 16))

/* Whether the pixman that is running draws a format of these tests. */
static inline bool pixman_draws(pixman_format_code_t format) {
	return format != A16B16G16R16 || pixman_version() >= PIXMAN_VERSION_ENCODE(0, 46, 0);
}

bool has_kernels(int kernels);

/* A loop test over this processor's kernel sets. Its body begins with use_kernels(_i). */
#define add_kernel_test(tests, test) \
	for (int set = DMG_KERNELS_C; dmg_kernels_name((enum dmg_kernels)set); set++) { \
		tcase_add_loop_test(tests, test, set, set + has_kernels(set)); \
	}

/* Falls back on plain C where the processor lacks the set. */
void use_kernels(int kernels);

struct canvas {
	pixman_image_t *image;
	pixman_format_code_t format;
	int32_t width, height, stride;
	/* All rows, lowest address first. One end touches a guard page. */
	uint8_t *bytes;
	size_t size;
	uint8_t *mapping;
	size_t mapping_size;
};

/* The stride has random padding and a random sign. */
struct canvas canvas_create(
	struct random *random, pixman_format_code_t format, int32_t width, int32_t height);
struct canvas canvas_create_with_stride(struct random *random, pixman_format_code_t format,
	int32_t width, int32_t height, int32_t stride);
struct canvas canvas_clone(const struct canvas *original);
void canvas_destroy(struct canvas *canvas);

/* Makes runs of a 32-bit canvas opaque, transparent or without alpha, some but for one pixel. */
void canvas_add_runs(struct random *random, const struct canvas *canvas);

uint8_t *canvas_row(const struct canvas *canvas, int32_t y);

/* Compares the defined channels inside the clip, and every bit outside it. */
void assert_same_canvas(
	const struct canvas *actual, const struct canvas *expected, struct dmg_boxes clip);

enum {
	MAX_CLIP_BOXES = 512,
};

/* Disjoint boxes in and around an image, as a region's bands or as tiles in no order. */
struct dmg_boxes random_clip(struct random *random, pixman_box32_t boxes[static MAX_CLIP_BOXES],
	int32_t width, int32_t height, bool banded);

pixman_color_t random_color(struct random *random);

/* Composites `part` of the source at (x, y) through a pixman clip. Takes any numbers. */
void composite(pixman_op_t op, pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, pixman_box32_t part, int32_t x, int32_t y, uint8_t opacity);

#endif
