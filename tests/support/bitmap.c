/* The bitmap oracle, box list comparison and random boxes. */
#include "bitmap.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
	return value < low ? low : value > high ? high : value;
}

static size_t pixel_count(struct bitmap bitmap) {
	return (size_t)bitmap.width * (size_t)bitmap.height;
}

struct bitmap bitmap_create(int32_t width, int32_t height) {
	struct bitmap bitmap = {width, height, NULL};
	bitmap.pixels = calloc(pixel_count(bitmap) + 1, sizeof(bool));
	require(bitmap.pixels != NULL, "no memory for a bitmap");
	return bitmap;
}

void bitmap_destroy(struct bitmap bitmap) {
	free(bitmap.pixels);
}

struct bitmap bitmap_from_boxes(int32_t width, int32_t height, struct dmg_boxes boxes) {
	const struct bitmap bitmap = bitmap_create(width, height);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		require(0 <= box.x1 && box.x1 < box.x2 && box.x2 <= width && 0 <= box.y1 &&
				box.y1 < box.y2 && box.y2 <= height,
			"box %d,%d to %d,%d is empty or outside %dx%d", box.x1, box.y1, box.x2, box.y2, width,
			height);
		for (int32_t y = box.y1; y < box.y2; y++) {
			require(!memchr(&bitmap.pixels[y * width + box.x1], true, (size_t)(box.x2 - box.x1)),
				"box %d,%d to %d,%d overlaps another", box.x1, box.y1, box.x2, box.y2);
		}
		bitmap_set_box(bitmap, box, true);
	}
	return bitmap;
}

static struct bitmap round_to_blocks(struct bitmap bitmap, struct alignment align) {
	const struct bitmap snapped = bitmap_create(bitmap.width, bitmap.height);
	for (int32_t y = 0; y < bitmap.height; y++) {
		for (int32_t x = 0; x < bitmap.width; x++) {
			if (bitmap_get(bitmap, x, y) && !bitmap_get(snapped, x, y)) {
				const int32_t left = x - x % align.x, top = y - y % align.y;
				bitmap_set_box(snapped, RECT(left, top, align.x, align.y), true);
			}
		}
	}
	return snapped;
}

struct bitmap bitmap_round_to_tiles(struct bitmap bitmap, int32_t tile_size) {
	return round_to_blocks(bitmap, (struct alignment){tile_size, tile_size});
}

void bitmap_align(struct bitmap bitmap, struct alignment align) {
	if (align.x == 1 && align.y == 1) {
		return;
	}
	const struct bitmap snapped = round_to_blocks(bitmap, align);
	bitmap_add_bitmap(bitmap, snapped, 0, 0);
	bitmap_destroy(snapped);
}

void bitmap_resize(struct bitmap *bitmap, int32_t width, int32_t height) {
	const struct bitmap resized = bitmap_create(width, height);
	bitmap_add_bitmap(resized, *bitmap, 0, 0);
	bitmap_destroy(*bitmap);
	*bitmap = resized;
}

void bitmap_set_box(struct bitmap bitmap, pixman_box32_t box, bool value) {
	const int64_t left = clamp(box.x1, 0, bitmap.width), right = clamp(box.x2, left, bitmap.width);
	for (int64_t y = clamp(box.y1, 0, bitmap.height); y < clamp(box.y2, 0, bitmap.height); y++) {
		memset(&bitmap.pixels[y * bitmap.width + left], value, (size_t)(right - left));
	}
}

void bitmap_add_boxes(struct bitmap bitmap, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		bitmap_set_box(bitmap, boxes.items[i], true);
	}
}

void bitmap_add_bitmap(struct bitmap bitmap, struct bitmap other, int64_t dx, int64_t dy) {
	for (int32_t y = 0; y < bitmap.height; y++) {
		for (int32_t x = 0; x < bitmap.width; x++) {
			if (bitmap_get(other, x - dx, y - dy)) {
				bitmap.pixels[y * bitmap.width + x] = true;
			}
		}
	}
}

uint64_t bitmap_area(struct bitmap bitmap) {
	uint64_t area = 0;
	for (size_t i = 0; i < pixel_count(bitmap); i++) {
		area += bitmap.pixels[i];
	}
	return area;
}

pixman_box32_t bitmap_bounds(struct bitmap bitmap) {
	pixman_box32_t bounds = {0};
	for (int32_t y = 0; y < bitmap.height; y++) {
		for (int32_t x = 0; x < bitmap.width; x++) {
			if (bitmap_get(bitmap, x, y)) {
				bounds = bounds.y2 == 0 ? RECT(x, y, 1, 1) : bounds;
				bounds.x1 = x < bounds.x1 ? x : bounds.x1;
				bounds.x2 = x < bounds.x2 ? bounds.x2 : x + 1;
				bounds.y2 = y + 1;
			}
		}
	}
	return bounds;
}

size_t bitmap_count_boxes(struct bitmap bitmap) {
	size_t count = 0;
	for (int32_t y = 0; y < bitmap.height; y++) {
		const bool *row = &bitmap.pixels[y * bitmap.width];
		if (y > 0 && memcmp(row, row - bitmap.width, (size_t)bitmap.width) == 0) {
			continue;
		}
		for (int32_t x = 0; x < bitmap.width; x++) {
			count += row[x] && (x == 0 || !row[x - 1]);
		}
	}
	return count;
}

bool bitmap_contains(struct bitmap outer, struct bitmap inner) {
	require(outer.width == inner.width && outer.height == inner.height, "sizes differ");
	for (size_t i = 0; i < pixel_count(inner); i++) {
		if (inner.pixels[i] && !outer.pixels[i]) {
			return false;
		}
	}
	return true;
}

bool bitmap_equal(struct bitmap a, struct bitmap b) {
	return a.width == b.width && a.height == b.height &&
		memcmp(a.pixels, b.pixels, pixel_count(a)) == 0;
}

static uint64_t shared_area(pixman_box32_t a, pixman_box32_t b) {
	if (a.x2 <= a.x1 || a.y2 <= a.y1 || b.x2 <= b.x1 || b.y2 <= b.y1) {
		return 0;
	}
	return (uint64_t)(clamp(a.x2, b.x1, b.x2) - clamp(a.x1, b.x1, b.x2)) *
		(uint64_t)(clamp(a.y2, b.y1, b.y2) - clamp(a.y1, b.y1, b.y2));
}

bool boxes_contain(struct dmg_boxes outer, struct dmg_boxes inner) {
	for (size_t i = 0; i < inner.count; i++) {
		uint64_t covered = 0;
		for (size_t j = 0; j < outer.count; j++) {
			covered += shared_area(inner.items[i], outer.items[j]);
		}
		if (covered != shared_area(inner.items[i], EVERYWHERE)) {
			return false;
		}
	}
	return true;
}

bool boxes_equal(struct dmg_boxes a, struct dmg_boxes b) {
	return boxes_contain(a, b) && boxes_contain(b, a);
}

bool boxes_are_aligned(
	struct dmg_boxes boxes, struct alignment align, int32_t width, int32_t height) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		if (box.x1 % align.x != 0 || box.y1 % align.y != 0 ||
			(box.x2 % align.x != 0 && box.x2 != width) ||
			(box.y2 % align.y != 0 && box.y2 != height)) {
			return false;
		}
	}
	return true;
}

pixman_box32_t random_box(struct random *random, int32_t width, int32_t height, int32_t longest) {
	const int32_t box_width = random_between(random, 1, longest);
	const int32_t box_height = random_between(random, 1, longest);
	const int32_t x = random_between(random, -box_width, width);
	const int32_t y = random_between(random, -box_height, height);
	return RECT(x, y, box_width, box_height);
}

int32_t random_extreme(struct random *random) {
	switch (random_between(random, 0, 4)) {
	case 0:
		return INT32_MIN + random_between(random, 0, 2);
	case 1:
		return INT32_MAX - random_between(random, 0, 2);
	case 2:
		return random_between(random, INT32_MIN, INT32_MAX);
	case 3:
		return random_between(random, -2, 2);
	default:
		return random_between(random, -20, 100);
	}
}

pixman_box32_t random_extreme_box(struct random *random) {
	pixman_box32_t box;
	box.x1 = random_extreme(random);
	box.y1 = random_extreme(random);
	box.x2 = random_extreme(random);
	box.y2 = random_extreme(random);
	return box;
}

void region_init_broken(pixman_region32_t *region) {
	// pixman refuses to allocate this many boxes, before it reads any.
	const pixman_box32_t unread = {0};
	ck_assert(!pixman_region32_init_rects(region, &unread, INT_MAX));
}
