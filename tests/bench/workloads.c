/* Inputs and checks that several groups of rows share. */
#include <stdlib.h>

#include "bench.h"
#include "support/random.h"

void *bench_calloc(size_t count, size_t size) {
	void *memory = calloc(count, size);
	bench_require(memory != NULL, "memory");
	return memory;
}

static uint32_t *image_row(pixman_image_t *image, int32_t y) {
	return pixman_image_get_data(image) + (ptrdiff_t)y * (pixman_image_get_stride(image) / 4);
}

static void free_pixels(pixman_image_t *image, void *pixels) {
	(void)image;
	free(pixels);
}

pixman_image_t *bench_image(pixman_format_code_t format, int32_t width, int32_t height) {
	// Page-aligned, as shared buffers are. Otherwise the speed of memcpy() depends on where
	// the allocator happens to put the two images.
	const size_t page = 4096;
	const int32_t stride = width * 4;
	uint32_t *pixels = aligned_alloc(page, ((size_t)stride * (size_t)height / page + 1) * page);
	bench_require(pixels != NULL, "memory for pixels");
	pixman_image_t *image = pixman_image_create_bits(format, width, height, pixels, stride);
	bench_require(image != NULL, "memory for an image");
	pixman_image_set_destroy_function(image, free_pixels, pixels);
	struct random random = {1};
	for (int32_t y = 0; y < height; y++) {
		uint32_t *row = image_row(image, y);
		for (int32_t x = 0; x < width; x++) {
			row[x] = random_next(&random) | 0xff000000;
		}
	}
	return image;
}

bool bench_same_pixels(pixman_image_t *a, pixman_image_t *b) {
	const int32_t width = pixman_image_get_width(a);
	for (int32_t y = 0; y < pixman_image_get_height(a); y++) {
		const uint32_t *row_a = image_row(a, y);
		const uint32_t *row_b = image_row(b, y);
		for (int32_t x = 0; x < width; x++) {
			if (((row_a[x] ^ row_b[x]) & 0xffffff) != 0) {
				return false;
			}
		}
	}
	return true;
}

double bench_area(struct dmg_boxes boxes) {
	double area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		area += (double)(box.x2 - box.x1) * (box.y2 - box.y1);
	}
	return area;
}

double bench_require_covered(struct dmg_boxes boxes, pixman_region32_t *damage) {
	pixman_region32_t region;
	bench_require(
		pixman_region32_init_rects(&region, boxes.items, (int)boxes.count), "memory for a region");
	int count = 0;
	const pixman_box32_t *disjoint = pixman_region32_rectangles(&region, &count);
	const double area = bench_area((struct dmg_boxes){disjoint, (size_t)count});
	bench_require(
		pixman_region32_subtract(&region, damage, &region) && !pixman_region32_not_empty(&region),
		"the boxes to contain all the damage");
	pixman_region32_fini(&region);
	return area;
}

void bench_scatter(pixman_box32_t boxes[static BENCH_SCATTER_BOXES]) {
	struct random random = {2};
	for (size_t i = 0; i < BENCH_SCATTER_BOXES; i += 2) {
		const int32_t x = random_between(&random, 1, BENCH_WIDTH - 6);
		const int32_t y = random_between(&random, 1, BENCH_HEIGHT - 6);
		const int32_t dx = random_one_in(&random, 2) ? 1 : -1;
		const int32_t dy = random_one_in(&random, 2) ? 1 : -1;
		boxes[i] = (pixman_box32_t){x, y, x + 5, y + 5};
		boxes[i + 1] = (pixman_box32_t){x + dx, y + dy, x + dx + 5, y + dy + 5};
	}
}
