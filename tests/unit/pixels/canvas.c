/* Guarded test images, random clips and colours, and compositing with pixman. */
#include "canvas.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool has_kernels(int kernels) {
	const enum dmg_kernels before = dmg_kernels_current();
	return dmg_kernels_select((enum dmg_kernels)kernels) == DMG_OK &&
		dmg_kernels_select(before) == DMG_OK;
}

void use_kernels(int kernels) {
	if (dmg_kernels_select((enum dmg_kernels)kernels) == DMG_ERROR_UNSUPPORTED) {
		assert_ok(dmg_kernels_select(DMG_KERNELS_C));
	} else {
		ck_assert_int_eq(dmg_kernels_current(), kernels);
	}
}

static int32_t bits_of(pixman_format_code_t format) {
	return (int32_t)PIXMAN_FORMAT_BPP((uint32_t)format);
}

uint8_t *canvas_row(const struct canvas *canvas, int32_t y) {
	const ptrdiff_t lowest_row = canvas->stride < 0 ? canvas->height - 1 : 0;
	return canvas->bytes + (y - lowest_row) * canvas->stride;
}

static void map_canvas(struct canvas *canvas, bool at_end) {
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	canvas->size = (size_t)abs(canvas->stride) * (size_t)canvas->height;
	const size_t usable = (canvas->size + page - 1) / page * page;
	canvas->mapping_size = usable + 2 * page;
	canvas->mapping =
		mmap(NULL, canvas->mapping_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ck_assert(canvas->mapping != MAP_FAILED);
	ck_assert_int_eq(mprotect(canvas->mapping + page, usable, PROT_READ | PROT_WRITE), 0);
	canvas->bytes = canvas->mapping + page + (at_end ? usable - canvas->size : 0);
	canvas->image = pixman_image_create_bits(canvas->format, canvas->width, canvas->height,
		(void *)canvas_row(canvas, 0), canvas->stride);
	ck_assert_ptr_nonnull(canvas->image);
}

struct canvas canvas_create_with_stride(struct random *random, pixman_format_code_t format,
	int32_t width, int32_t height, int32_t stride) {
	struct canvas canvas = {.format = format, .width = width, .height = height, .stride = stride};
	map_canvas(&canvas, random_one_in(random, 2));
	for (size_t i = 0; i < canvas.size; i += 4) {
		uint32_t word = random_next(random);
		if (PIXMAN_FORMAT_TYPE(format) == PIXMAN_TYPE_RGBA_FLOAT) {
			const float channel = (float)(word >> 8) / (float)(1 << 24);
			memcpy(&word, &channel, 4);
		} else if (random_next(random) % 8 == 0) {
			word = random_next(random) % 2 == 0 ? word | 0xff0000ff : word & 0x00ffff00;
		}
		memcpy(canvas.bytes + i, &word, 4);
	}
	return canvas;
}

struct canvas canvas_create(
	struct random *random, pixman_format_code_t format, int32_t width, int32_t height) {
	const int32_t unit = bits_of(format) == 128 ? 16 : 4;
	const int32_t padding = random_one_in(random, 2) ? 0 : unit * random_between(random, 1, 12);
	const int32_t stride = (width * bits_of(format) + 31) / 32 * 4 + padding;
	return canvas_create_with_stride(
		random, format, width, height, random_one_in(random, 3) ? -stride : stride);
}

void canvas_add_runs(struct random *random, const struct canvas *canvas) {
	if (bits_of(canvas->format) != 32) {
		return;
	}
	const int type = PIXMAN_FORMAT_TYPE(canvas->format);
	const uint32_t alpha = type == PIXMAN_TYPE_BGRA || type == PIXMAN_TYPE_RGBA ? 0xff : 0xff000000;
	uint32_t *pixels = (void *)canvas->bytes;
	const size_t count = canvas->size / 4;
	for (size_t start = 0, end = 0; start < count; start = end) {
		end = start + 1 + random_next(random) % 150;
		const uint32_t kind = random_next(random) % 5;
		const uint32_t sets[] = {0, alpha, ~alpha, 0, 0}, clears[] = {0, 0, 0, alpha, UINT32_MAX};
		const size_t exception = start + random_next(random) % 200;
		for (size_t i = start; i < end && i < count; i++) {
			pixels[i] = i == exception ? pixels[i] : (pixels[i] | sets[kind]) & ~clears[kind];
		}
	}
}

struct canvas canvas_clone(const struct canvas *original) {
	struct canvas canvas = *original;
	map_canvas(&canvas, true);
	memcpy(canvas.bytes, original->bytes, canvas.size);
	return canvas;
}

void canvas_destroy(struct canvas *canvas) {
	pixman_image_unref(canvas->image);
	munmap(canvas->mapping, canvas->mapping_size);
}

static bool holds(struct dmg_boxes clip, int32_t x, int32_t y) {
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = clip.items[i];
		if (x >= box.x1 && x < box.x2 && y >= box.y1 && y < box.y2) {
			return true;
		}
	}
	return false;
}

/* The padding of a 32-bit format. No narrower format with padding is tested. */
static uint32_t undefined_bits(pixman_format_code_t format) {
	const uint32_t depth = PIXMAN_FORMAT_DEPTH((uint32_t)format);
	if (bits_of(format) != 32 || depth == 32) {
		return 0;
	}
	const int type = PIXMAN_FORMAT_TYPE(format);
	return type == PIXMAN_TYPE_BGRA || type == PIXMAN_TYPE_RGBA ? 0xff : UINT32_MAX << depth;
}

void assert_same_canvas(
	const struct canvas *actual, const struct canvas *expected, struct dmg_boxes clip) {
	const uint32_t undefined = undefined_bits(actual->format);
	for (int32_t y = 0; y < actual->height; y++) {
		const uint32_t *got = (const void *)canvas_row(actual, y);
		const uint32_t *wanted = (const void *)canvas_row(expected, y);
		for (int32_t i = 0; i < abs(actual->stride) / 4; i++) {
			const uint32_t wrong = got[i] ^ wanted[i];
			if (wrong != 0 &&
				((wrong & ~undefined) != 0 || i >= actual->width || !holds(clip, i, y))) {
				ck_abort_msg("format %#x, row %d, word %d: %08x, not %08x", actual->format, y, i,
					got[i], wanted[i]);
			}
		}
	}
}

/* Columns that are each cut at their own heights, so that no banded order exists. */
static size_t random_tiles(
	struct random *random, pixman_box32_t *boxes, int32_t width, int32_t height) {
	const int32_t widest = random_between(random, 1 + width / 8, width + 6);
	size_t count = 0;
	for (int32_t x1 = -3, x2 = 0; x1 < width; x1 = x2) {
		x2 = x1 + random_between(random, 1, widest);
		for (int32_t y1 = -3, y2 = 0; y1 < height && count < MAX_CLIP_BOXES; y1 = y2) {
			y2 = y1 + random_between(random, 1, height + 3);
			if (!random_one_in(random, 3)) {
				const size_t place = random_next(random) % (count + 1);
				boxes[count] = (pixman_box32_t){x1, y1, x2, y2};
				const pixman_box32_t other = boxes[place];
				boxes[place] = boxes[count];
				boxes[count++] = other;
			}
		}
	}
	return count;
}

struct dmg_boxes random_clip(struct random *random, pixman_box32_t boxes[static MAX_CLIP_BOXES],
	int32_t width, int32_t height, bool banded) {
	size_t count = random_tiles(random, boxes, width, height);
	if (banded) {
		pixman_region32_t region;
		ck_assert(pixman_region32_init_rects(&region, boxes, (int)count));
		int band_count;
		const pixman_box32_t *bands = pixman_region32_rectangles(&region, &band_count);
		count = band_count < MAX_CLIP_BOXES ? (size_t)band_count : MAX_CLIP_BOXES;
		memcpy(boxes, bands, count * sizeof(*boxes));
		pixman_region32_fini(&region);
	}
	return (struct dmg_boxes){boxes, count};
}

pixman_color_t random_color(struct random *random) {
	const int32_t alphas[] = {0, 0xfeff, 0xff00, 0xffff, random_between(random, 0, 0xffff),
		random_between(random, 0, 0xffff)};
	pixman_color_t color = {.alpha = (uint16_t)PICK(random, alphas)};
	color.red = (uint16_t)random_between(random, 0, color.alpha);
	color.green = (uint16_t)random_between(random, 0, color.alpha);
	color.blue = (uint16_t)random_between(random, 0, color.alpha);
	return color;
}

static int32_t clamp(int64_t value, int32_t low, int32_t high) {
	return value < low ? low : value > high ? high : (int32_t)value;
}

/* An edge of the part: kept within the source, moved, and kept within the target. */
static int32_t clipped_edge(int32_t edge, int32_t source_side, int64_t shift, int32_t target_side) {
	return clamp(clamp(edge, 0, source_side) + shift, 0, target_side);
}

void composite(pixman_op_t op, pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, pixman_box32_t part, int32_t x, int32_t y, uint8_t opacity) {
	const int32_t width = pixman_image_get_width(target), height = pixman_image_get_height(target);
	const bool is_solid = pixman_image_get_data(source) == NULL;
	const int32_t source_width = is_solid ? INT32_MAX : pixman_image_get_width(source);
	const int32_t source_height = is_solid ? INT32_MAX : pixman_image_get_height(source);
	const int64_t dx = (int64_t)x - part.x1, dy = (int64_t)y - part.y1;
	const pixman_box32_t place = {clipped_edge(part.x1, source_width, dx, width),
		clipped_edge(part.y1, source_height, dy, height),
		clipped_edge(part.x2, source_width, dx, width),
		clipped_edge(part.y2, source_height, dy, height)};
	if (place.x1 >= place.x2 || place.y1 >= place.y2) {
		return;
	}
	const pixman_color_t fade = {.alpha = (uint16_t)(opacity * 257)};
	pixman_image_t *mask = pixman_image_create_solid_fill(&fade);
	pixman_region32_t region;
	if (clip.count == 1 && (clip.items->x1 >= clip.items->x2 || clip.items->y1 >= clip.items->y2)) {
		// pixman drops empty boxes only from longer lists.
		clip.count = 0;
	}
	ck_assert(pixman_region32_init_rects(&region, clip.items, (int)clip.count));
	ck_assert(pixman_image_set_clip_region32(target, &region));
	pixman_image_composite32(op, source, opacity < 255 ? mask : NULL, target,
		(int32_t)(place.x1 - dx), (int32_t)(place.y1 - dy), 0, 0, place.x1, place.y1,
		place.x2 - place.x1, place.y2 - place.y1);
	pixman_image_set_clip_region32(target, NULL);
	pixman_region32_fini(&region);
	pixman_image_unref(mask);
}
