/*
 * Region and image operations for the checker, in place. A lack of memory is remembered and ends
 * the check, so callers need not test for it.
 */
#ifndef TOOLS_COMPOSITOR_CHECK_REGIONS_H
#define TOOLS_COMPOSITOR_CHECK_REGIONS_H

#include <damage/mapping.h>

void memory_note_failure(void);
bool memory_has_run_out(void);

static inline bool memory_check(bool succeeded) {
	if (!succeeded) {
		memory_note_failure();
	}
	return succeeded;
}

void region_set(pixman_region32_t *region, struct dmg_boxes boxes);
void region_add(pixman_region32_t *region, const pixman_region32_t *other);
void region_add_box(pixman_region32_t *region, pixman_box32_t box);
void region_remove(pixman_region32_t *region, const pixman_region32_t *other);
void region_keep(pixman_region32_t *region, const pixman_region32_t *other);

uint64_t region_area(const pixman_region32_t *region);
bool region_is_empty(const pixman_region32_t *region);
bool region_contains(const pixman_region32_t *region, const pixman_region32_t *other);
bool region_overlaps(const pixman_region32_t *region, pixman_box32_t box);

/* Keeps the pixels in which two ARGB or XRGB images of one size differ. */
void region_keep_differences(pixman_region32_t *region, pixman_image_t *a, pixman_image_t *b);

/* Returns the mean, over a region inside both images, of the channel that differs most. */
int region_mean_difference(const pixman_region32_t *region, pixman_image_t *a, pixman_image_t *b);

enum {
	MAX_CLUSTERS = 16
};

/* Gives a box for each group of nearby pixels of a region in buffer space, and their number. */
size_t region_find_clusters(
	const pixman_region32_t *region, pixman_box32_t clusters[static MAX_CLUSTERS]);

/* Map a box as a compositor maps damage, with no margin for its filter. */
pixman_box32_t box_to_buffer(pixman_box32_t box, const struct dmg_mapping *mapping);
pixman_box32_t box_to_surface(pixman_box32_t box, const struct dmg_mapping *mapping);

pixman_box32_t image_bounds(pixman_image_t *image);

/* Whether both exist, with one size and format. */
bool images_match(pixman_image_t *a, pixman_image_t *b);

/* The bits of an ARGB or XRGB pixel that are not padding. */
uint32_t image_defined_bits(pixman_image_t *image);

const uint32_t *image_row(pixman_image_t *image, int32_t y);

/* Makes `*copy` equal to `image`, and reallocates it if need be. It is NULL on failure. */
void image_copy(pixman_image_t **copy, pixman_image_t *image);

#endif
