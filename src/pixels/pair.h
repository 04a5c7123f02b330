/* Two images of one size and format, and the pixels in which a row of them differs. */
#ifndef DMG_PIXELS_PAIR_H
#define DMG_PIXELS_PAIR_H

#include "kernels/kernels.h"
#include "plane.h"

enum {
	/* The most runs in a row. */
	DMG_MAX_RUNS = (DMG_MAX_SIDE + DMG_RUN - 1) / DMG_RUN
};

struct dmg_image_pair {
	struct dmg_plane before, after;
	size_t pixel_bytes;
	/* The bits that are not padding, for pixels of up to four bytes. */
	uint32_t defined;
	const struct dmg_kernel_set *kernels;
};

/* Refuses unequal sizes or formats, and formats in which a pixel has no bytes of its own. */
enum dmg_status dmg_image_pair_from_images(
	struct dmg_image_pair *pair, pixman_image_t *before, pixman_image_t *after);

/* Returns a bit for each of up to DMG_RUN pixels that differs. The rows may be anywhere. */
uint64_t dmg_image_pair_compare_run(
	const struct dmg_image_pair *pair, const uint8_t *a, const uint8_t *b, int32_t count);

/* Lists the runs, counted from x, in which any of `width` pixels differs. Returns how many. */
size_t dmg_image_pair_find_changes(const struct dmg_image_pair *pair, int32_t x, int32_t y,
	int32_t width, struct dmg_changed_run runs[static DMG_MAX_RUNS]);

#endif
