/* Thin wrappers of the library's regions, and exact differences between images. */
#include "regions.h"

#include <damage/pixels.h>

#include "base/box.h"
#include "buffer.h"

/* Two boxes are one cluster if the box around them adds fewer pixels than this. */
#define CLUSTER_BUDGET DMG_BUDGET(MAX_CLUSTERS, 1024)

static bool has_run_out;

void memory_note_failure(void) {
	has_run_out = true;
}

bool memory_has_run_out(void) {
	return has_run_out;
}

void region_set(pixman_region32_t *region, struct dmg_boxes boxes) {
	memory_check(dmg_region_set_boxes(region, boxes) == DMG_OK);
}

void region_add(pixman_region32_t *region, const pixman_region32_t *other) {
	memory_check(dmg_region_union(region, region, other) == DMG_OK);
}

void region_add_box(pixman_region32_t *region, pixman_box32_t box) {
	memory_check(dmg_region_union_box(region, region, box) == DMG_OK);
}

void region_remove(pixman_region32_t *region, const pixman_region32_t *other) {
	memory_check(dmg_region_subtract(region, region, other) == DMG_OK);
}

void region_keep(pixman_region32_t *region, const pixman_region32_t *other) {
	memory_check(dmg_region_intersect(region, region, other) == DMG_OK);
}

uint64_t region_area(const pixman_region32_t *region) {
	return dmg_boxes_area(dmg_boxes_from_region(region));
}

bool region_is_empty(const pixman_region32_t *region) {
	return dmg_boxes_from_region(region).count == 0;
}

bool region_contains(const pixman_region32_t *region, const pixman_region32_t *other) {
	pixman_region32_t rest;
	pixman_region32_init(&rest);
	memory_check(dmg_region_subtract(&rest, other, region) == DMG_OK);
	const bool contains = region_is_empty(&rest);
	pixman_region32_fini(&rest);
	return contains;
}

bool region_overlaps(const pixman_region32_t *region, pixman_box32_t box) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	for (size_t i = 0; i < boxes.count; i++) {
		if (dmg_box_overlaps(boxes.items[i], box)) {
			return true;
		}
	}
	return false;
}

void region_keep_differences(pixman_region32_t *region, pixman_image_t *a, pixman_image_t *b) {
	const uint32_t defined = image_defined_bits(a);
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	struct dmg_box_array runs = {0};
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], image_bounds(a));
		for (int32_t y = box.y1; y < box.y2; y++) {
			const uint32_t *row_a = image_row(a, y), *row_b = image_row(b, y);
			for (int32_t x = box.x1; x < box.x2; x++) {
				const int32_t start = x;
				while (x < box.x2 && ((row_a[x] ^ row_b[x]) & defined) != 0) {
					x++;
				}
				if (x > start) {
					memory_check(dmg_box_array_push(&runs, (pixman_box32_t){start, y, x, y + 1}));
				}
			}
		}
	}
	region_set(region, dmg_box_array_view(&runs));
	free(runs.items);
}

int region_mean_difference(const pixman_region32_t *region, pixman_image_t *a, pixman_image_t *b) {
	const uint32_t defined = image_defined_bits(a);
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	uint64_t sum = 0, count = 0;
	for (const pixman_box32_t *box = boxes.items; box != boxes.items + boxes.count; box++) {
		for (int32_t y = box->y1; y < box->y2; y++) {
			for (int32_t x = box->x1; x < box->x2; x++) {
				const uint32_t one = image_row(a, y)[x] & defined,
							   other = image_row(b, y)[x] & defined;
				int largest = 0;
				for (int shift = 0; shift < 32; shift += 8) {
					largest =
						dmg_max(largest, abs((uint8_t)(one >> shift) - (uint8_t)(other >> shift)));
				}
				sum += (uint64_t)largest;
				count++;
			}
		}
	}
	return count > 0 ? (int)(sum / count) : 0;
}

size_t region_find_clusters(
	const pixman_region32_t *region, pixman_box32_t clusters[static MAX_CLUSTERS]) {
	struct dmg_accumulator *accumulator;
	if (region_is_empty(region) ||
		!memory_check(dmg_accumulator_create(
						  region->extents.x2, region->extents.y2, NULL, &accumulator) == DMG_OK)) {
		return 0;
	}
	dmg_accumulator_add_region(accumulator, region, 0, 0);
	const struct dmg_boxes cover = dmg_accumulator_cover(accumulator, CLUSTER_BUDGET).boxes;
	memcpy(clusters, cover.items, cover.count * sizeof(*clusters));
	dmg_accumulator_destroy(accumulator);
	return cover.count;
}

pixman_box32_t box_to_buffer(pixman_box32_t box, const struct dmg_mapping *mapping) {
	struct dmg_mapping unfiltered = *mapping;
	unfiltered.filter = DMG_FILTER_NEAREST;
	pixman_box32_t result = {0};
	dmg_box_to_buffer(&result, box, &unfiltered, DMG_ROUND_OUTWARD);
	return result;
}

pixman_box32_t box_to_surface(pixman_box32_t box, const struct dmg_mapping *mapping) {
	/* A buffer pixel that the nearest filter skips would map to nothing. */
	struct dmg_mapping unfiltered = *mapping;
	unfiltered.filter = DMG_FILTER_NEAREST;
	pixman_box32_t result = {0};
	dmg_box_to_surface(&result, box, &unfiltered, DMG_ROUND_OUTWARD);
	if (dmg_box_is_empty(result)) {
		dmg_box_to_surface(&result, box, mapping, DMG_ROUND_OUTWARD);
	}
	return result;
}

pixman_box32_t image_bounds(pixman_image_t *image) {
	return (pixman_box32_t){0, 0, pixman_image_get_width(image), pixman_image_get_height(image)};
}

bool images_match(pixman_image_t *a, pixman_image_t *b) {
	return b &&
		image_fits(
			a, pixman_image_get_format(b), pixman_image_get_width(b), pixman_image_get_height(b));
}

uint32_t image_defined_bits(pixman_image_t *image) {
	return pixman_image_get_format(image) == PIXMAN_a8r8g8b8 ? UINT32_MAX : 0xffffff;
}

const uint32_t *image_row(pixman_image_t *image, int32_t y) {
	const ptrdiff_t stride = pixman_image_get_stride(image) / (int)sizeof(uint32_t);
	return pixman_image_get_data(image) + y * stride;
}

void image_copy(pixman_image_t **copy, pixman_image_t *image) {
	const pixman_box32_t all = image_bounds(image);
	if (!images_match(*copy, image)) {
		image_drop(copy);
		*copy = pixman_image_create_bits(pixman_image_get_format(image), all.x2, all.y2, NULL, 0);
	}
	if (memory_check(*copy)) {
		dmg_image_blit(*copy, (struct dmg_boxes){&all, 1}, image, NULL, 0, 0);
	}
}
