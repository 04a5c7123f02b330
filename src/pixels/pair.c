/* Finds the pixels that differ between two images, a row at a time. */
#include "pair.h"

#include <string.h>

#include "base/box.h"

static uint32_t defined_bits(const struct dmg_plane *plane) {
	const uint32_t format = (uint32_t)plane->format;
	const uint32_t depth = PIXMAN_FORMAT_DEPTH(format);
	// Indexed formats declare no channels.
	if (depth == 0 || depth >= 32) {
		return UINT32_MAX;
	}
	const uint32_t type = PIXMAN_FORMAT_TYPE(format);
	const bool padding_is_low = type == PIXMAN_TYPE_BGRA || type == PIXMAN_TYPE_RGBA;
	return ((1U << depth) - 1) << (padding_is_low ? (uint32_t)plane->bits - depth : 0);
}

static bool pixel_differs(const struct dmg_image_pair *pair, const uint8_t *a, const uint8_t *b) {
	if (pair->pixel_bytes == sizeof(uint16_t)) {
		uint16_t before, after;
		memcpy(&before, a, sizeof(before));
		memcpy(&after, b, sizeof(after));
		return ((uint32_t)(before ^ after) & pair->defined) != 0;
	}
	// No format of three bytes, or of more than four, has padding.
	return pair->pixel_bytes == 1 ? ((uint32_t)(*a ^ *b) & pair->defined) != 0
								  : memcmp(a, b, pair->pixel_bytes) != 0;
}

/* Returns a bit for each of up to DMG_RUN pixels that differs. */
static uint64_t changes_in_run(
	const struct dmg_image_pair *pair, const uint8_t *a, const uint8_t *b, size_t count) {
	const size_t bytes = pair->pixel_bytes;
	if (memcmp(a, b, count * bytes) == 0) {
		return 0;
	}
	uint64_t bits = 0;
	for (size_t i = 0; i < count; i++) {
		bits |= (uint64_t)pixel_differs(pair, a + i * bytes, b + i * bytes) << i;
	}
	return bits;
}

uint64_t dmg_image_pair_compare_run(
	const struct dmg_image_pair *pair, const uint8_t *a, const uint8_t *b, int32_t count) {
	if (pair->pixel_bytes != sizeof(uint32_t)) {
		return changes_in_run(pair, a, b, (size_t)count);
	}
	struct dmg_changed_run run;
	return pair->kernels->find_changes(a, b, count, pair->defined, &run) != 0 ? run.bits : 0;
}

size_t dmg_image_pair_find_changes(const struct dmg_image_pair *pair, int32_t x, int32_t y,
	int32_t width, struct dmg_changed_run runs[static DMG_MAX_RUNS]) {
	const uint8_t *a = dmg_plane_at(&pair->before, x, y);
	const uint8_t *b = dmg_plane_at(&pair->after, x, y);
	if (pair->pixel_bytes == sizeof(uint32_t)) {
		return pair->kernels->find_changes(a, b, width, pair->defined, runs);
	}
	size_t count = 0;
	for (int32_t done = 0; done < width; done += DMG_RUN) {
		const size_t offset = (size_t)done * pair->pixel_bytes;
		const uint64_t bits =
			changes_in_run(pair, a + offset, b + offset, (size_t)dmg_min(DMG_RUN, width - done));
		if (bits != 0) {
			runs[count++] = (struct dmg_changed_run){bits, (size_t)done / DMG_RUN};
		}
	}
	return count;
}

enum dmg_status dmg_image_pair_from_images(
	struct dmg_image_pair *pair, pixman_image_t *before, pixman_image_t *after) {
	enum dmg_status status = dmg_plane_from_image(&pair->before, before);
	if (status == DMG_OK) {
		status = dmg_plane_from_image(&pair->after, after);
	}
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_plane *plane = &pair->after;
	// In YUY2, neighbours share their colour, so a pixel has no bytes of its own.
	if (plane->format != pair->before.format || plane->bits % 8 != 0 ||
		plane->format == PIXMAN_yuy2) {
		return DMG_ERROR_FORMAT;
	}
	if (plane->width != pair->before.width || plane->height != pair->before.height) {
		return DMG_ERROR_INVALID;
	}
	pair->pixel_bytes = (size_t)plane->bits / 8;
	pair->defined = defined_bits(plane);
	pair->kernels = dmg_kernel_set_current();
	return DMG_OK;
}
