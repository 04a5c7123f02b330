/* Computes the blurred rows of one box, from the top down, without allocating. */
#ifndef DMG_PIXELS_BLUR_ROWS_H
#define DMG_PIXELS_BLUR_ROWS_H

#include "kernels/blur_kernels.h"
#include "scratch.h"

/* One thread's work on a plane. It takes one box after another. */
struct dmg_blur_rows {
	const struct dmg_plane *plane;
	const struct dmg_blur_kernels *kernels;
	struct dmg_blur_square square;
	struct dmg_column_sums sums;
	/* A ring of rows as a8r8g8b8, if the plane is not 8888. */
	struct dmg_plane converted;
	/* What the box reads. The members below count from its corner. */
	pixman_box32_t sampled;
	/* The sampled pixels, in place or in the ring. Rows from `available` on are not there yet. */
	struct dmg_plane source;
	int32_t available;
	pixman_box32_t box;
	int32_t next_y;
};

/* The pixels that the blur of a box reads. */
static inline pixman_box32_t dmg_blur_footprint(
	const struct dmg_plane *plane, pixman_box32_t box, int32_t radius) {
	return dmg_box_intersect(
		dmg_box_grow(box, radius), (pixman_box32_t){0, 0, plane->width, plane->height});
}

/* The words of memory for the column sums of any box of the plane. */
size_t dmg_blur_sum_words(const struct dmg_plane *plane);

/*
 * Unless the plane is 8888, `converted` is as wide as each box's footprint, and either as tall or
 * taller than 2 * radius + 1 rows.
 */
void dmg_blur_rows_init(struct dmg_blur_rows *rows, const struct dmg_plane *plane, int32_t radius,
	uint32_t *sums, const struct dmg_plane *converted);

enum dmg_status dmg_blur_rows_start(struct dmg_blur_rows *rows, pixman_box32_t box);

/*
 * Fills a plane in dmg_plane_as_8888()'s format with the next rows of the box. Later calls read
 * no further up than the radius above the row that is then next.
 */
enum dmg_status dmg_blur_rows_next(struct dmg_blur_rows *rows, const struct dmg_plane *result);

#endif
