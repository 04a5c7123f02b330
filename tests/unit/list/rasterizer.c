/* Edge functions, evaluated at each sample. */
#include "rasterizer.h"

#include <math.h>

/* The pixel's centre and Vulkan's standard sample locations, in sixteenths of a pixel. */
static const struct point samples[] = {{8, 8}, {6, 2}, {14, 6}, {2, 10}, {10, 14}, {9, 5}, {7, 11},
	{13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}};

struct mask rasterize_box(pixman_box32_t box, int32_t pitch) {
	uint64_t row = 0;
	for (int32_t x = 0; x < MASK_WIDTH; x++) {
		row |= (uint64_t)(box.x1 <= x * pitch && x * pitch < box.x2) << x;
	}
	struct mask mask;
	for (int32_t y = 0; y < MASK_HEIGHT; y++) {
		mask.rows[y] = box.y1 <= y * pitch && y * pitch < box.y2 ? row : 0;
	}
	return mask;
}

/* Positive on one side of the line from a to b, and NaN where doubles cannot tell the side. */
static double edge_function(struct point a, struct point b, struct point p) {
	const double left = (b.x - a.x) * (p.y - a.y), right = (b.y - a.y) * (p.x - a.x);
	const double magnitude = fabs(left) + fabs(right);
	return magnitude > 0x1p36 && fabs(left - right) < magnitude * 0x1p-40 ? NAN : left - right;
}

static bool covers_pixel(const struct point corners[static 3], int32_t x, int32_t y) {
	for (int i = 0; i < LENGTH(samples); i++) {
		const struct point p = {x + samples[i].x / 16, y + samples[i].y / 16};
		if (edge_function(corners[0], corners[1], p) >= 0 &&
			edge_function(corners[1], corners[2], p) >= 0 &&
			edge_function(corners[2], corners[0], p) >= 0) {
			return true;
		}
	}
	return false;
}

static void add_snapped(struct mask *mask, const struct point corners[static 3],
	const struct mask *scissor, int32_t pitch, double steps) {
	struct point snapped[3], low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
	for (int i = 0; i < 3; i++) {
		snapped[i].x = round(corners[i].x * steps) / steps;
		snapped[i].y = round(corners[i].y * steps) / steps;
		low = (struct point){fmin(low.x, snapped[i].x), fmin(low.y, snapped[i].y)};
		high = (struct point){fmax(high.x, snapped[i].x), fmax(high.y, snapped[i].y)};
	}
	const double area = edge_function(snapped[0], snapped[1], snapped[2]);
	if (area == 0 || !isfinite(area)) {
		return;
	}
	const struct point wound[] = {snapped[0], snapped[area > 0 ? 1 : 2], snapped[area > 0 ? 2 : 1]};
	for (int32_t y = 0; y < MASK_HEIGHT; y++) {
		const bool is_near = y * pitch + 1 >= low.y && y * pitch <= high.y;
		for (uint64_t bits = is_near ? scissor->rows[y] & ~mask->rows[y] : 0; bits != 0;
			 bits &= bits - 1) {
			const int32_t x = __builtin_ctzll(bits);
			if (x * pitch + 1 >= low.x && x * pitch <= high.x &&
				covers_pixel(wound, x * pitch, y * pitch)) {
				mask->rows[y] |= (uint64_t)1 << x;
			}
		}
	}
}

struct mask rasterize_triangle(
	const struct point corners[static 3], pixman_box32_t scissor, int32_t pitch) {
	const struct mask inside = rasterize_box(scissor, pitch);
	struct mask mask = {0};
	add_snapped(&mask, corners, &inside, pitch, 16);
	add_snapped(&mask, corners, &inside, pitch, 256);
	return mask;
}
