/* Comparing and refining, against an oracle that looks at one pixel at a time. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "canvas.h"

enum {
	CELL = 16,
	MAX_WIDTH = 210,
	MAX_HEIGHT = 40,
};

struct layout {
	pixman_format_code_t format;
	size_t bytes;
	/* The bits of a 16-bit or 32-bit pixel that are in no channel. */
	uint32_t padding;
};

static const struct layout layouts[] = {
	{PIXMAN_a8r8g8b8, 4, 0},
	{PIXMAN_x8r8g8b8, 4, 0xff000000},
	{PIXMAN_b8g8r8x8, 4, 0xff},
	{PIXMAN_r8g8b8x8, 4, 0xff},
	{PIXMAN_x2r10g10b10, 4, 0xc0000000},
	{PIXMAN_r5g6b5, 2, 0},
	{PIXMAN_x1r5g5b5, 2, 0x8000},
	{PIXMAN_r8g8b8, 3, 0},
	{PIXMAN_a8, 1, 0},
	{PIXMAN_rgba_float, 16, 0},
};

struct trial {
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

static int32_t least(int32_t a, int32_t b) {
	return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b) {
	return a > b ? a : b;
}

static void mark(bool map[MAX_HEIGHT][MAX_WIDTH], pixman_box32_t box) {
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			map[y][x] = true;
		}
	}
}

static void expect_cell(struct trial *trial, pixman_box32_t cell) {
	pixman_box32_t bounds = {cell.x2, cell.y2, cell.x1, cell.y1};
	for (int32_t y = cell.y1; y < cell.y2; y++) {
		for (int32_t x = cell.x1; x < cell.x2; x++) {
			if (differs(&trial->before, &trial->after, trial->layout, x, y)) {
				bounds = (pixman_box32_t){least(bounds.x1, x), least(bounds.y1, y),
					most(bounds.x2, x + 1), most(bounds.y2, y + 1)};
			}
		}
	}
	mark(trial->declared, cell);
	mark(trial->expected, bounds);
}

static void expect_box(struct trial *trial, pixman_box32_t box) {
	const int32_t x2 = least(box.x2, trial->after.width), y2 = least(box.y2, trial->after.height);
	for (int32_t y = most(box.y1, 0); y < y2; y += CELL) {
		for (int32_t x = most(box.x1, 0); x < x2; x += CELL) {
			expect_cell(trial, (pixman_box32_t){x, y, least(x + CELL, x2), least(y + CELL, y2)});
		}
	}
}

/* Two images with strides of their own, which differ by single bits, in the padding too. */
static void make_images(struct trial *trial, struct random *random) {
	const struct layout layout = trial->layout;
	const int32_t width = random_between(random, 1, MAX_WIDTH);
	const int32_t height = random_between(random, 1, MAX_HEIGHT);
	const int32_t unit = layout.bytes == 16 ? 16 : 4;
	const int32_t stride = (width * (int32_t)layout.bytes + 3) / 4 * 4 + unit;
	trial->before = canvas_create_with_stride(random, layout.format, width, height, stride);
	trial->after = canvas_create(random, layout.format, width, height);
	const uint32_t rarities[] = {1, 9, 100, 2000};
	const uint32_t rarity = PICK(random, rarities);
	for (int32_t y = 0; y < height; y++) {
		memcpy(canvas_row(&trial->after, y), canvas_row(&trial->before, y),
			(size_t)width * layout.bytes);
		for (int32_t x = 0; x < width; x++) {
			if (random_one_in(random, rarity)) {
				pixel_at(&trial->after, layout, x, y)[random_next(random) % layout.bytes] ^=
					(uint8_t)(1U << random_next(random) % 8);
			}
		}
	}
}

static struct dmg_accumulator *exact_accumulator(int32_t width, int32_t height) {
	const struct dmg_accumulator_options options = {.size = sizeof(options), .tile_size = 1};
	struct dmg_accumulator *changes;
	assert_ok(dmg_accumulator_create(width, height, &options, &changes));
	return changes;
}

/* An accumulator may fill up once seven eighths are damaged, so this one is oversized. */
static void assert_finds(struct trial *trial, struct canvas *before, struct dmg_boxes declared,
	enum dmg_status (*find)(
		pixman_image_t *, pixman_image_t *, struct dmg_boxes, struct dmg_accumulator *)) {
	struct dmg_accumulator *changes = exact_accumulator(2 * MAX_WIDTH, MAX_HEIGHT);
	assert_ok(find(before->image, trial->after.image, declared, changes));
	const struct dmg_boxes boxes = dmg_accumulator_boxes(changes);
	bool found[MAX_HEIGHT][MAX_WIDTH] = {0};
	for (size_t i = 0; i < boxes.count; i++) {
		if (boxes.items[i].x2 > before->width) {
			ck_abort_msg("a box is outside the image");
		}
		mark(found, boxes.items[i]);
	}
	ck_assert_msg(memcmp(found, trial->expected, sizeof(found)) == 0, "format %#x at %dx%d",
		before->format, before->width, before->height);
	dmg_accumulator_destroy(changes);
}

START_TEST(changes_are_the_bounds_in_each_cell_and_only_they_are_copied) {
	use_kernels(_i);
	struct random random = {5};
	for (size_t round = 0; round < 30 * LENGTH(layouts); round++) {
		struct trial trial = {.layout = layouts[round % LENGTH(layouts)]};
		make_images(&trial, &random);
		const int32_t width = trial.after.width, height = trial.after.height;
		pixman_box32_t boxes[MAX_CLIP_BOXES] = {{INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}};
		const struct dmg_boxes declared = random_one_in(&random, 3)
			? (struct dmg_boxes){boxes, 1}
			: random_clip(&random, boxes, width, height, false);
		for (size_t i = 0; i < declared.count; i++) {
			expect_box(&trial, declared.items[i]);
		}
		struct canvas shadow = canvas_clone(&trial.before);
		assert_finds(&trial, &shadow, declared, dmg_image_compare);
		ck_assert(memcmp(shadow.bytes, trial.before.bytes, shadow.size) == 0);
		assert_finds(&trial, &shadow, declared, dmg_image_refine);

		for (int32_t i = 0; i < width * height; i++) {
			const int32_t x = i % width, y = i / width;
			if (trial.expected[y][x]) {
				memcpy(pixel_at(&trial.before, trial.layout, x, y),
					pixel_at(&trial.after, trial.layout, x, y), trial.layout.bytes);
			}
			if (trial.declared[y][x] && differs(&shadow, &trial.after, trial.layout, x, y)) {
				ck_abort_msg("round %zu: the shadow is stale at %d,%d", round, x, y);
			}
		}
		ck_assert(memcmp(shadow.bytes, trial.before.bytes, shadow.size) == 0);
		canvas_destroy(&shadow);
		canvas_destroy(&trial.after);
		canvas_destroy(&trial.before);
	}
}

/* Rows of three pages, of which only the middle one can be touched. */
static struct canvas fenced_canvas(struct random *random, struct layout layout, int32_t page) {
	const struct canvas canvas = canvas_create_with_stride(
		random, layout.format, 3 * page / (int32_t)layout.bytes, 1, 3 * page);
	ck_assert_int_eq(mprotect(canvas.bytes, (size_t)page, PROT_NONE), 0);
	ck_assert_int_eq(mprotect(canvas.bytes + 2 * (size_t)page, (size_t)page, PROT_NONE), 0);
	return canvas;
}

START_TEST(no_byte_beside_a_declared_box_is_touched) {
	use_kernels(_i);
	struct random random = {6};
	const int32_t page = (int32_t)sysconf(_SC_PAGESIZE);
	for (size_t i = 0; i < LENGTH(layouts); i++) {
		const int32_t bytes = (int32_t)layouts[i].bytes;
		if (3 * page / bytes > DMG_MAX_SIDE) {
			continue;
		}
		struct canvas shadow = fenced_canvas(&random, layouts[i], page);
		struct canvas image = fenced_canvas(&random, layouts[i], page);
		struct dmg_accumulator *changes = exact_accumulator(image.width, 1);
		const int32_t first = (page + bytes - 1) / bytes, end = 2 * page / bytes;
		for (int32_t width = 1; width <= 130; width++) {
			const pixman_box32_t ends[] = {{first, 0, first + width, 1}, {end - width, 0, end, 1}};
			memset(shadow.bytes + page, 0, (size_t)page);
			memset(image.bytes + page, 0xff, (size_t)page);
			dmg_accumulator_clear(changes);
			assert_ok(
				dmg_image_refine(shadow.image, image.image, (struct dmg_boxes){ends, 2}, changes));
			ck_assert_int_eq((int64_t)dmg_boxes_area(dmg_accumulator_boxes(changes)),
				least(2 * width, end - first));
		}
		dmg_accumulator_destroy(changes);
		canvas_destroy(&image);
		canvas_destroy(&shadow);
	}
}

START_TEST(bad_arguments_are_refused_and_change_nothing) {
	static const struct {
		pixman_format_code_t before, after;
		int32_t width, height;
		enum dmg_status status;
	} pairs[] = {
		{PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_a4, PIXMAN_a4, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_yuy2, PIXMAN_yuy2, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_a8, PIXMAN_a8, 9, 8, DMG_ERROR_INVALID},
		{PIXMAN_a8, PIXMAN_a8, 8, 7, DMG_ERROR_INVALID},
	};
	struct random random = {7};
	const struct dmg_boxes all = {&(pixman_box32_t){0, 0, 8, 8}, 1};
	struct dmg_accumulator *changes = exact_accumulator(8, 8);
	for (size_t i = 0; i < LENGTH(pairs); i++) {
		struct canvas a = canvas_create(&random, pairs[i].before, 8, 8);
		struct canvas b = canvas_create(&random, pairs[i].after, pairs[i].width, pairs[i].height);
		struct canvas kept = canvas_clone(&a);
		ck_assert_int_eq(dmg_image_compare(a.image, b.image, all, changes), pairs[i].status);
		ck_assert_int_eq(dmg_image_refine(a.image, b.image, all, changes), pairs[i].status);
		ck_assert_int_eq(dmg_image_refine(NULL, b.image, all, changes), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_image_refine(a.image, NULL, all, changes), DMG_ERROR_INVALID);
		ck_assert_int_eq(dmg_image_refine(a.image, kept.image, all, NULL), DMG_ERROR_INVALID);
		ck_assert_int_eq(
			dmg_image_refine(a.image, kept.image, (struct dmg_boxes){NULL, 1}, changes),
			DMG_ERROR_INVALID);
		ck_assert_mem_eq(a.bytes, kept.bytes, a.size);
		canvas_destroy(&kept);
		canvas_destroy(&b);
		canvas_destroy(&a);
	}
	ck_assert(dmg_accumulator_is_empty(changes));
	dmg_accumulator_destroy(changes);
}

START_TEST(hundreds_of_separate_changes_are_all_reported) {
	const pixman_box32_t all = {0, 0, 20 * CELL, 15 * CELL};
	pixman_image_t *before = pixman_image_create_bits(PIXMAN_a8r8g8b8, all.x2, all.y2, NULL, 0);
	pixman_image_t *after = pixman_image_create_bits(PIXMAN_a8r8g8b8, all.x2, all.y2, NULL, 0);
	for (int32_t i = 0; i < 20 * 15; i++) {
		pixman_image_get_data(after)[i / 20 * CELL * all.x2 + i % 20 * CELL] = 1;
	}
	struct dmg_accumulator *changes = exact_accumulator(all.x2, all.y2);
	assert_ok(dmg_image_compare(before, after, (struct dmg_boxes){&all, 1}, changes));
	const struct dmg_boxes boxes = dmg_accumulator_boxes(changes);
	ck_assert_uint_eq(dmg_boxes_area(boxes), 300);
	for (size_t i = 0; i < boxes.count; i++) {
		ck_assert(boxes.items[i].x1 % CELL == 0 && boxes.items[i].y1 % CELL == 0);
	}
	dmg_accumulator_destroy(changes);
	pixman_image_unref(after);
	pixman_image_unref(before);
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, changes_are_the_bounds_in_each_cell_and_only_they_are_copied);
	add_kernel_test(tests, no_byte_beside_a_declared_box_is_touched);
	tcase_add_test(tests, bad_arguments_are_refused_and_change_nothing);
	tcase_add_test(tests, hundreds_of_separate_changes_are_all_reported);
}
