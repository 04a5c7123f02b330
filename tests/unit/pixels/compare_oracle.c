/* Checks comparing and refining against a pixel-by-pixel search. */
#include "compare_oracle.h"

#include <string.h>

const struct layout layouts[LAYOUT_COUNT] = {
	{PIXMAN_a8r8g8b8, 4, 0},
	{PIXMAN_x8r8g8b8, 4, 0xff000000},
	{PIXMAN_b8g8r8x8, 4, 0xff},
	{PIXMAN_r8g8b8x8, 4, 0xff},
	{PIXMAN_x2r10g10b10, 4, 0xc0000000},
	{PIXMAN_r5g6b5, 2, 0},
	{PIXMAN_x1r5g5b5, 2, 0x8000},
	{PIXMAN_r8g8b8, 3, 0},
	{PIXMAN_a8, 1, 0},
	{PIXMAN_rgb_float, 12, 0},
	{PIXMAN_rgba_float, 16, 0},
	{PIXMAN_x4r4g4b4, 2, 0xf000},
	{PIXMAN_x14r6g6b6, 4, 0xfffc0000},
};

struct comparison {
	struct layout layout;
	struct canvas before, after;
	bool declared[MAX_HEIGHT][MAX_WIDTH], expected[MAX_HEIGHT][MAX_WIDTH];
};

static uint8_t *pixel_at(const struct canvas *canvas, struct layout layout, int32_t x, int32_t y) {
	return canvas_row(canvas, y) + (size_t)x * layout.bytes;
}

static bool differs(const struct canvas *one, const struct canvas *other, struct layout layout,
	int32_t x, int32_t y) {
	const void *a = pixel_at(one, layout, x, y), *b = pixel_at(other, layout, x, y);
	if (layout.padding == 0) {
		return memcmp(a, b, layout.bytes) != 0;
	}
	const uint32_t bits = layout.bytes == 2
		? (uint32_t)(*(const uint16_t *)a ^ *(const uint16_t *)b)
		: *(const uint32_t *)a ^ *(const uint32_t *)b;
	return (bits & ~layout.padding) != 0;
}

static int32_t min(int32_t a, int32_t b) {
	return a < b ? a : b;
}

static int32_t max(int32_t a, int32_t b) {
	return a > b ? a : b;
}

static void mark(bool map[MAX_HEIGHT][MAX_WIDTH], pixman_box32_t box) {
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			map[y][x] = true;
		}
	}
}

static void expect_cell(struct comparison *comparison, pixman_box32_t cell) {
	pixman_box32_t bounds = {cell.x2, cell.y2, cell.x1, cell.y1};
	for (int32_t y = cell.y1; y < cell.y2; y++) {
		for (int32_t x = cell.x1; x < cell.x2; x++) {
			if (differs(&comparison->before, &comparison->after, comparison->layout, x, y)) {
				bounds = (pixman_box32_t){min(bounds.x1, x), min(bounds.y1, y),
					max(bounds.x2, x + 1), max(bounds.y2, y + 1)};
			}
		}
	}
	mark(comparison->declared, cell);
	mark(comparison->expected, bounds);
}

static void expect_box(struct comparison *comparison, pixman_box32_t box) {
	const int32_t x2 = min(box.x2, comparison->after.width),
				  y2 = min(box.y2, comparison->after.height);
	for (int32_t y = max(box.y1, 0); y < y2; y += CELL) {
		for (int32_t x = max(box.x1, 0); x < x2; x += CELL) {
			expect_cell(comparison, (pixman_box32_t){x, y, min(x + CELL, x2), min(y + CELL, y2)});
		}
	}
}

/* Two images with strides of their own, which differ by single bits, in the padding too. */
static void make_images(
	struct comparison *comparison, struct random *random, int32_t width, int32_t height) {
	const struct layout layout = comparison->layout;
	const int32_t unit = layout.bytes == 16 ? 16 : 4;
	const int32_t stride = (width * (int32_t)layout.bytes + 3) / 4 * 4 + unit;
	comparison->before = canvas_create_with_stride(random, layout.format, width, height, stride);
	comparison->after = canvas_create(random, layout.format, width, height);
	const uint32_t odds[] = {1, 9, 100, 2000};
	const uint32_t change_odds = PICK(random, odds);
	for (int32_t y = 0; y < height; y++) {
		memcpy(canvas_row(&comparison->after, y), canvas_row(&comparison->before, y),
			(size_t)width * layout.bytes);
		for (int32_t x = 0; x < width; x++) {
			if (random_next(random) % change_odds == 0) {
				pixel_at(&comparison->after, layout, x, y)[random_next(random) % layout.bytes] ^=
					(uint8_t)(1U << random_next(random) % 8);
			}
		}
	}
}

struct dmg_accumulator *exact_accumulator(int32_t width, int32_t height) {
	const struct dmg_accumulator_options options = {.size = sizeof(options), .tile_size = 1};
	struct dmg_accumulator *changes;
	assert_ok(dmg_accumulator_create(width, height, &options, &changes));
	return changes;
}

/* An accumulator may fill up once seven eighths are damaged, so this one is oversized. */
static void assert_finds(struct comparison *comparison, struct canvas *before,
	struct dmg_boxes declared,
	enum dmg_status (*find)(
		pixman_image_t *, pixman_image_t *, struct dmg_boxes, struct dmg_accumulator *)) {
	struct dmg_accumulator *changes = exact_accumulator(2 * MAX_WIDTH, MAX_HEIGHT);
	assert_ok(find(before->image, comparison->after.image, declared, changes));
	const struct dmg_boxes boxes = dmg_accumulator_boxes(changes);
	bool found[MAX_HEIGHT][MAX_WIDTH] = {0};
	for (size_t i = 0; i < boxes.count; i++) {
		if (boxes.items[i].x2 > before->width) {
			ck_abort_msg("a box is outside the image");
		}
		mark(found, boxes.items[i]);
	}
	ck_assert_msg(memcmp(found, comparison->expected, sizeof(found)) == 0, "format %#x at %dx%d",
		before->format, before->width, before->height);
	dmg_accumulator_destroy(changes);
}

void check_changes(struct random *random, struct layout layout, int32_t width, int32_t height,
	struct dmg_boxes declared) {
	struct comparison comparison = {.layout = layout};
	make_images(&comparison, random, width, height);
	for (size_t i = 0; i < declared.count; i++) {
		expect_box(&comparison, declared.items[i]);
	}
	struct canvas shadow = canvas_clone(&comparison.before);
	assert_finds(&comparison, &shadow, declared, dmg_image_compare);
	ck_assert(memcmp(shadow.bytes, comparison.before.bytes, shadow.size) == 0);
	assert_finds(&comparison, &shadow, declared, dmg_image_refine);

	for (int32_t i = 0; i < width * height; i++) {
		const int32_t x = i % width, y = i / width;
		if (comparison.expected[y][x]) {
			memcpy(pixel_at(&comparison.before, comparison.layout, x, y),
				pixel_at(&comparison.after, comparison.layout, x, y), comparison.layout.bytes);
		}
		if (comparison.declared[y][x] &&
			differs(&shadow, &comparison.after, comparison.layout, x, y)) {
			ck_abort_msg("the shadow is stale at %d,%d", x, y);
		}
	}
	ck_assert(memcmp(shadow.bytes, comparison.before.bytes, shadow.size) == 0);
	canvas_destroy(&shadow);
	canvas_destroy(&comparison.after);
	canvas_destroy(&comparison.before);
}
