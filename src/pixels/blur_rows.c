/* Slides the column sums down a box, and feeds the kernels with rows in an 8888 format. */
#include "blur_rows.h"

#include <math.h>

#include "base/cpu.h"

enum {
	PADDING_WORDS = DMG_BLUR_PADDING * DMG_BLUR_CHANNELS,
};

static enum dmg_blur_form form_for(int32_t radius) {
	if (radius <= DMG_BLUR_MAX_MULTIPLY_RADIUS) {
		return DMG_BLUR_MULTIPLY;
	}
	return radius <= DMG_BLUR_MAX_DIVIDE_RADIUS ? DMG_BLUR_DIVIDE : DMG_BLUR_WIDE;
}

static const struct dmg_blur_kernels *kernels_for(int32_t radius) {
	const struct dmg_blur_kernels *forms = NULL;
	switch (dmg_kernels_current()) {
#if DMG_X86
	case DMG_KERNELS_AVX2:
		forms = dmg_blur_kernels_avx2;
		break;
#endif
#if DMG_X86 || DMG_NEON
	case DMG_KERNELS_SSE2:
	case DMG_KERNELS_NEON:
		forms = dmg_blur_kernels_simd128;
		break;
#endif
	default:
		return &dmg_blur_kernels_c;
	}
	return &forms[form_for(radius)];
}

static struct dmg_blur_square square_of(int32_t radius) {
	const double side = 2.0 * radius + 1, area = side * side;
	const float rounded = (float)(1 / area);
	return (struct dmg_blur_square){
		radius, area, 1 / area, rounded * area < 1 ? nextafterf(rounded, 1) : rounded};
}

size_t dmg_blur_sum_words(const struct dmg_plane *plane) {
	// A cache line for alignment, and one between threads.
	return ((size_t)plane->width + 2 * (size_t)DMG_BLUR_PADDING) * DMG_BLUR_CHANNELS +
		2 * (DMG_CACHE_LINE / sizeof(uint32_t));
}

void dmg_blur_rows_init(struct dmg_blur_rows *rows, const struct dmg_plane *plane, int32_t radius,
	uint32_t *sums, const struct dmg_plane *converted) {
	rows->plane = plane;
	rows->kernels = kernels_for(radius);
	rows->square = square_of(radius);
	rows->sums.columns = sums + -(uintptr_t)sums % DMG_CACHE_LINE / sizeof(*sums) + PADDING_WORDS;
	rows->converted = *converted;
}

static const uint8_t *source_row(const struct dmg_blur_rows *rows, int32_t y) {
	const struct dmg_plane *source = &rows->source;
	return source->pixels + (y < source->height ? y : y % source->height) * source->stride;
}

/* Converts as many more rows as fit the ring in one piece, keeping those from `oldest` on. */
static enum dmg_status convert_more(struct dmg_blur_rows *rows, int32_t oldest) {
	const pixman_box32_t sampled = rows->sampled;
	const int32_t capacity = rows->source.height, start = rows->available, slot = start % capacity;
	const int32_t end = dmg_min(dmg_min(oldest, start - slot) + capacity, sampled.y2 - sampled.y1);
	const struct dmg_plane part = dmg_plane_view(
		&rows->source, (pixman_box32_t){0, slot, rows->sums.width, slot + end - start});
	rows->available = end;
	return dmg_plane_get_argb(&part, rows->plane,
		(pixman_box32_t){sampled.x1, sampled.y1 + start, sampled.x2, sampled.y1 + end});
}

/* How many coordinates from `low` to `high` land on `index` once clamped between 0 and `last`. */
static int32_t times_sampled(int32_t index, int32_t low, int32_t high, int32_t last) {
	return (index == last ? high : index) - (index == 0 ? low : index) + 1;
}

enum dmg_status dmg_blur_rows_start(struct dmg_blur_rows *rows, pixman_box32_t box) {
	const int32_t radius = rows->square.radius;
	const pixman_box32_t sampled = dmg_blur_footprint(rows->plane, box, radius);
	const int32_t y = box.y1 - sampled.y1, last = sampled.y2 - sampled.y1 - 1;
	rows->sampled = sampled;
	rows->sums.width = sampled.x2 - sampled.x1;
	rows->box = dmg_box_translate(box, -sampled.x1, -sampled.y1);
	rows->next_y = y;
	if (dmg_format_is_8888(rows->plane->format)) {
		rows->source = dmg_plane_view(rows->plane, sampled);
		rows->available = last + 1;
	} else {
		rows->source = rows->converted;
		rows->available = 0;
		const enum dmg_status status = convert_more(rows, 0);
		if (status != DMG_OK) {
			return status;
		}
	}
	rows->kernels->clear(rows->sums);
	for (int32_t row = 0; row <= dmg_min(y + radius, last); row++) {
		rows->kernels->add_row(
			rows->sums, source_row(rows, row), times_sampled(row, y - radius, y + radius, last));
	}
	return DMG_OK;
}

enum dmg_status dmg_blur_rows_next(struct dmg_blur_rows *rows, const struct dmg_plane *result) {
	const int32_t radius = rows->square.radius, last = rows->sampled.y2 - rows->sampled.y1 - 1;
	for (int32_t i = 0; i < result->height; i++) {
		const int32_t y = rows->next_y++;
		struct dmg_row_change next = {0};
		if (y + 1 < rows->box.y2) {
			const int32_t entering = dmg_min(y + 1 + radius, last);
			const int32_t leaving = dmg_max(y - radius, 0);
			const enum dmg_status status =
				entering < rows->available ? DMG_OK : convert_more(rows, leaving);
			if (status != DMG_OK) {
				return status;
			}
			next = (struct dmg_row_change){source_row(rows, entering), source_row(rows, leaving)};
		}
		rows->kernels->blur_row(rows->sums, &rows->square, rows->box.x1, rows->box.x2,
			dmg_plane_at(result, 0, i), &next);
	}
	return DMG_OK;
}
