/* A set of pixels, one byte each: the oracle for regions and damage. It never calls the library. */
#ifndef TESTS_SUPPORT_BITMAP_H
#define TESTS_SUPPORT_BITMAP_H

#include "box.h"
#include "random.h"
#include "suite.h"

/* Like ck_assert_msg(), without its system call on success. For hot loops. */
#define require(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))
#define require_ok(call) require((call) == DMG_OK, "%s failed", #call)

#define BOX(x1, y1, x2, y2) ((pixman_box32_t){(x1), (y1), (x2), (y2)})
#define RECT(x, y, width, height) BOX((x), (y), (x) + (width), (y) + (height))
#define BOXES(...) \
	((struct dmg_boxes){(const pixman_box32_t[]){__VA_ARGS__}, \
		sizeof((const pixman_box32_t[]){__VA_ARGS__}) / sizeof(pixman_box32_t)})
#define NO_BOXES ((struct dmg_boxes){NULL, 0})
#define EVERYWHERE BOX(INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX)

struct bitmap {
	int32_t width, height;
	bool *pixels;
};

/* The sides of a block, in pixels. */
struct alignment {
	int32_t x, y;
};

struct bitmap bitmap_create(int32_t width, int32_t height);
void bitmap_destroy(struct bitmap bitmap);
/* Fails the test unless the boxes are disjoint, inside the area and not empty. */
struct bitmap bitmap_from_boxes(int32_t width, int32_t height, struct dmg_boxes boxes);
/* Returns the bitmap rounded outward to tiles. */
struct bitmap bitmap_round_to_tiles(struct bitmap bitmap, int32_t tile_size);
/* Rounds the bitmap outward to blocks, in place. */
void bitmap_align(struct bitmap bitmap, struct alignment align);
void bitmap_resize(struct bitmap *bitmap, int32_t width, int32_t height);

/* These clip to the bitmap. */
void bitmap_set_box(struct bitmap bitmap, pixman_box32_t box, bool value);
void bitmap_add_boxes(struct bitmap bitmap, struct dmg_boxes boxes);
void bitmap_add_bitmap(struct bitmap bitmap, struct bitmap other, int64_t dx, int64_t dy);

static inline bool bitmap_get(struct bitmap bitmap, int64_t x, int64_t y) {
	return x >= 0 && y >= 0 && x < bitmap.width && y < bitmap.height &&
		bitmap.pixels[y * bitmap.width + x];
}

uint64_t bitmap_area(struct bitmap bitmap);
/* All zeroes for an empty bitmap. */
pixman_box32_t bitmap_bounds(struct bitmap bitmap);
/* The number of boxes in pixman's y-x banded representation. */
size_t bitmap_count_boxes(struct bitmap bitmap);
bool bitmap_contains(struct bitmap outer, struct bitmap inner);
bool bitmap_equal(struct bitmap a, struct bitmap b);

/* Whether two lists of disjoint boxes hold the same pixels. For short lists anywhere in int32. */
bool boxes_equal(struct dmg_boxes a, struct dmg_boxes b);
/* Likewise, whether `outer` contains every pixel of `inner`. */
bool boxes_contain(struct dmg_boxes outer, struct dmg_boxes inner);
/* Whether each edge of each box is on a multiple, or is the edge of the area. */
bool boxes_are_aligned(
	struct dmg_boxes boxes, struct alignment align, int32_t width, int32_t height);
#define assert_boxes(a, b) ck_assert_msg(boxes_equal((a), (b)), "%s is not %s", #a, #b)

/* A box with sides of 1 to `longest` that may reach outside the area, or lie just beyond it. */
pixman_box32_t random_box(struct random *random, int32_t width, int32_t height, int32_t longest);
/* Biased towards zero, INT32_MIN and INT32_MAX. */
int32_t random_extreme(struct random *random);
pixman_box32_t random_extreme_box(struct random *random);

/* Initialises a region as pixman leaves it after a failed allocation. */
void region_init_broken(pixman_region32_t *region);

#endif
