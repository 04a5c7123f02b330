/*
 * For each row of the target, the buffer's rows that it covers are weighed into one row of means,
 * and that is weighed into pixels. The kernels' weights have 16 bits, which is too coarse for a
 * pixel of very many texels, so such an axis takes plain loops with finer weights.
 */
#include "average.h"

#include "base/cpu.h"
#include "scratch.h"

enum {
	MAX_KERNEL_RATIO = DMG_AVERAGE_MAX_ROWS - 2,
	FINE_WEIGHT_BITS = 23,
	FINE_CHUNK = 128,
	MAX_PREFETCHED_SIDE = 96,
};

/* What a pixel covers along an axis, in 1/256 of a texel of the transformed buffer. */
struct footprint {
	int32_t start, end;
};

/* Steps from pixel to pixel exactly, with a quotient and a remainder. */
struct stepper {
	int64_t position, remainder, step, step_remainder, divisor;
	int32_t limit;
	bool shrinks;
};

/* The texels under a footprint, in the buffer's order and counted from the first that is shown. */
struct texel_run {
	int32_t first, count;
};

/* The buffer's rows under one row of the target. */
struct rows {
	struct footprint footprint;
	struct texel_run run;
	/* Unless the axis needs fine weights. */
	int16_t weights[DMG_AVERAGE_MAX_ROWS + 1];
};

static const struct dmg_average_kernels *current_kernels(void) {
	switch (dmg_kernels_current()) {
#if DMG_X86
	case DMG_KERNELS_AVX2:
		return &dmg_average_avx2;
#endif
#if DMG_X86 || DMG_NEON
	case DMG_KERNELS_SSE2:
	case DMG_KERNELS_NEON:
		return &dmg_average_128;
#endif
	default:
		return &dmg_average_c;
	}
}

static bool needs_fine_weights(const struct dmg_sampled_axis *axis) {
	return axis->subpixels > axis->pixels * DMG_SUBPIXELS * MAX_KERNEL_RATIO;
}

static struct stepper stepper_at(const struct dmg_sampled_axis *axis, int32_t pixel) {
	const bool shrinks = dmg_sampled_axis_shrinks(axis);
	// The pixel's edge, or else its centre.
	const int64_t at = (2 * ((int64_t)pixel - axis->box_start) + !shrinks) * axis->subpixels / 2;
	return (struct stepper){axis->crop_start + at / axis->pixels, at % axis->pixels,
		axis->subpixels / axis->pixels, axis->subpixels % axis->pixels, axis->pixels,
		axis->texel_count * DMG_SUBPIXELS, shrinks};
}

/* Bilinear weights are those of a footprint one texel wide. */
static inline struct footprint next_footprint(struct stepper *stepper) {
	const int32_t at = (int32_t)stepper->position;
	stepper->remainder += stepper->step_remainder;
	const bool carries = stepper->remainder >= stepper->divisor;
	stepper->remainder -= carries ? stepper->divisor : 0;
	stepper->position += stepper->step + carries;
	const int32_t start = stepper->shrinks ? at : dmg_max(at - DMG_SUBPIXELS / 2, 0);
	const int32_t end = stepper->shrinks ? (int32_t)stepper->position : at + DMG_SUBPIXELS / 2;
	return (struct footprint){start, dmg_min(end, stepper->limit)};
}

static inline struct texel_run run_of(
	const struct dmg_sampled_axis *axis, struct footprint footprint) {
	const int32_t first = footprint.start >> 8, end = (footprint.end + DMG_SUBPIXELS - 1) >> 8;
	return (struct texel_run){axis->is_reversed ? axis->texel_count - end : first, end - first};
}

/* The fine weights of the footprint's texels before this one of the transformed buffer. */
static uint32_t fine_weight_before(struct footprint footprint, int32_t texel) {
	const int64_t covered =
		dmg_min(dmg_max(texel * DMG_SUBPIXELS, footprint.start), footprint.end) - footprint.start;
	return (uint32_t)((covered << FINE_WEIGHT_BITS) / (footprint.end - footprint.start));
}

static uint32_t fine_weight(
	const struct dmg_sampled_axis *axis, struct footprint footprint, int32_t texel) {
	texel = axis->is_reversed ? axis->texel_count - 1 - texel : texel;
	return fine_weight_before(footprint, texel + 1) - fine_weight_before(footprint, texel);
}

/* Writes the weights of the footprint's texels in the buffer's order. */
static inline void find_weights(
	int16_t *weights, const struct dmg_sampled_axis *axis, struct footprint footprint) {
	const uint32_t length = (uint32_t)(footprint.end - footprint.start);
	const ptrdiff_t step = axis->is_reversed ? -1 : 1;
	ptrdiff_t i = axis->is_reversed ? run_of(axis, footprint).count - 1 : 0;
	uint32_t before = 0;
	for (uint32_t covered = DMG_SUBPIXELS - (uint32_t)footprint.start % DMG_SUBPIXELS;
		 covered < length; covered += DMG_SUBPIXELS, i += step) {
		const uint32_t sum = (covered << DMG_AVERAGE_WEIGHT_BITS) / length;
		weights[i] = (int16_t)(sum - before);
		before = sum;
	}
	weights[i] = (int16_t)((1 << DMG_AVERAGE_WEIGHT_BITS) - before);
}

int32_t dmg_averager_max_columns(const struct dmg_averager *averager) {
	const struct dmg_sampled_axis *x = averager->x;
	const int64_t texels = DMG_AVERAGE_MAX_TEXELS - DMG_AVERAGE_GROUP;
	const int32_t fitting = dmg_saturate(texels * DMG_SUBPIXELS * x->pixels / x->subpixels);
	return needs_fine_weights(x) ? DMG_MAX_COLUMNS
								 : dmg_min(fitting & -DMG_AVERAGE_GROUP, DMG_MAX_COLUMNS);
}

static int32_t whole_groups(int32_t count) {
	return (count + DMG_AVERAGE_GROUP - 1) & -DMG_AVERAGE_GROUP;
}

/* Sets the strip's texels, and returns the most pairs of them that one pixel covers. */
static int32_t measure_strip(struct dmg_averager *averager, struct stepper stepper) {
	int32_t start = INT32_MAX, end = 0, pairs = 0;
	for (int32_t x = averager->x1; x < averager->x2; x++) {
		const struct texel_run run = run_of(averager->x, next_footprint(&stepper));
		start = dmg_min(start, run.first & -2);
		end = dmg_max(end, run.first + run.count);
		pairs = dmg_max(pairs, ((run.first & 1) + run.count + 1) >> 1);
	}
	averager->texel_start = start;
	// Part of a vector takes longer than a whole one.
	averager->texel_end = dmg_min(start + whole_groups(end - start), averager->x->texel_count);
	return pairs;
}

/* Whether each pixel covers so many whole texels. */
static bool has_step(const struct dmg_sampled_axis *axis, int32_t step) {
	return axis->subpixels == axis->pixels * DMG_SUBPIXELS * step && axis->crop_start == 0 &&
		axis->texel_count % step == 0;
}

/* The side of the squares that the strip's pixels cover, if a kernel has them; else 0. */
static int32_t square_side(const struct dmg_averager *averager) {
	if (averager->kernels->squares == NULL || averager->x2 - averager->x1 < DMG_AVERAGE_GROUP ||
		averager->x->is_reversed || !dmg_format_is_8888(averager->buffer->format)) {
		return 0;
	}
	for (int32_t side = 4; side <= 16; side *= 2) {
		if (has_step(averager->x, side) && has_step(averager->y, side)) {
			return side;
		}
	}
	return 0;
}

void dmg_averager_set_columns(struct dmg_averager *averager, int32_t x1, int32_t x2) {
	averager->kernels = current_kernels();
	averager->x1 = x1;
	averager->x2 = x2;
	const int32_t side = square_side(averager);
	averager->has_squares = side > 0;
	if (averager->has_squares) {
		averager->texel_start = (x1 - averager->x->box_start) * side;
		averager->texel_end = (x2 - averager->x->box_start) * side;
	}
	if (averager->has_squares || needs_fine_weights(averager->x)) {
		return;
	}
	struct stepper stepper = stepper_at(averager->x, x1);
	const int32_t pairs = measure_strip(averager, stepper);
	const int32_t last_start = (averager->texel_end - averager->texel_start + 1) / 2 - pairs;
	const ptrdiff_t stride = whole_groups(x2 - x1);
	averager->taps =
		(struct dmg_pair_taps){x2 - x1, pairs, averager->starts, averager->weights, stride};
	memset(averager->starts, 0, (size_t)stride * sizeof(*averager->starts));
	memset(averager->weights, 0, (size_t)(stride * pairs) * sizeof(*averager->weights));
	int16_t weights[DMG_AVERAGE_MAX_ROWS] = {0};
	for (ptrdiff_t x = 0; x < x2 - x1; x++) {
		const struct footprint footprint = next_footprint(&stepper);
		const struct texel_run run = run_of(averager->x, footprint);
		const int32_t first = run.first - averager->texel_start;
		const int32_t start = dmg_min(first >> 1, last_start);
		find_weights(weights, averager->x, footprint);
		averager->starts[x] = (uint16_t)((size_t)start * sizeof(*averager->means));
		for (int32_t i = 0, at = first - 2 * start; i < run.count; i++, at++) {
			averager->weights[(at >> 1) * stride + x][at & 1] = weights[i];
		}
	}
}

/* A box of the shown texels in 8888. */
static enum dmg_status read_box(
	const struct dmg_averager *averager, pixman_box32_t box, struct dmg_plane *out) {
	box = dmg_box_translate(box, averager->x->first_texel, averager->y->first_texel);
	if (dmg_format_is_8888(averager->buffer->format)) {
		*out = dmg_plane_view(averager->buffer, box);
		return DMG_OK;
	}
	const int32_t width = box.x2 - box.x1;
	*out = (struct dmg_plane){(uint8_t *)averager->converted, (ptrdiff_t)width * 4, width,
		box.y2 - box.y1, PIXMAN_a8r8g8b8, 32};
	return dmg_plane_get_argb(out, averager->buffer, box);
}

/* The first pass with fine weights, for up to FINE_CHUNK columns. */
static enum dmg_status fine_down(const struct dmg_averager *averager, struct dmg_mean_pair *out,
	pixman_box32_t box, struct footprint footprint) {
	uint32_t sums[4 * FINE_CHUNK] = {0};
	const int32_t width = box.x2 - box.x1;
	for (int32_t y = box.y1; y < box.y2; y++) {
		struct dmg_plane row;
		const enum dmg_status status =
			read_box(averager, (pixman_box32_t){box.x1, y, box.x2, y + 1}, &row);
		if (status != DMG_OK) {
			return status;
		}
		const uint32_t weight = fine_weight(averager->y, footprint, y);
		for (int32_t i = 0; i < 4 * width; i++) {
			sums[i] += row.pixels[i] * weight;
		}
	}
	const int shift = FINE_WEIGHT_BITS - DMG_AVERAGE_FRACTION_BITS;
	for (int32_t i = 0; i < 4 * (width + width % 2); i++) {
		out[i / 8].channels[i % 4][i / 4 % 2] = (int16_t)((sums[i] + (1U << (shift - 1))) >> shift);
	}
	return DMG_OK;
}

/* Fills the means from these columns. */
static enum dmg_status average_down(
	struct dmg_averager *averager, const struct rows *rows, int32_t start, int32_t end) {
	const bool is_fine = needs_fine_weights(averager->y);
	int32_t chunk = is_fine ? FINE_CHUNK : DMG_AVERAGE_MAX_TEXELS;
	if (!is_fine && !dmg_format_is_8888(averager->buffer->format)) {
		chunk = averager->converted_capacity / rows->run.count & -DMG_AVERAGE_GROUP;
	}
	enum dmg_status status = DMG_OK;
	for (int32_t x = start; x < end && status == DMG_OK; x += chunk) {
		const pixman_box32_t box = {
			x, rows->run.first, dmg_min(x + chunk, end), rows->run.first + rows->run.count};
		struct dmg_mean_pair *out = &averager->means[(x - start) / 2];
		struct dmg_plane source;
		status = is_fine ? fine_down(averager, out, box, rows->footprint)
						 : read_box(averager, box, &source);
		if (!is_fine && status == DMG_OK) {
			averager->kernels->down(out, &source, rows->weights);
		}
	}
	return status;
}

/* Both passes for one pixel, with fine weights along the row. */
static enum dmg_status fine_pixel(struct dmg_averager *averager, uint8_t *out,
	const struct rows *rows, struct footprint footprint) {
	const struct texel_run run = run_of(averager->x, footprint);
	const int32_t end = run.first + run.count;
	uint64_t sums[4] = {0};
	for (int32_t x = run.first; x < end; x += DMG_AVERAGE_MAX_TEXELS) {
		const int32_t count = dmg_min(end - x, DMG_AVERAGE_MAX_TEXELS);
		const enum dmg_status status = average_down(averager, rows, x, x + count);
		if (status != DMG_OK) {
			return status;
		}
		for (int32_t i = 0; i < count; i++) {
			const uint64_t weight = fine_weight(averager->x, footprint, x + i);
			for (int c = 0; c < 4; c++) {
				sums[c] += (uint64_t)averager->means[i / 2].channels[c][i % 2] * weight;
			}
		}
	}
	const int shift = FINE_WEIGHT_BITS + DMG_AVERAGE_FRACTION_BITS;
	for (int c = 0; c < 4; c++) {
		out[c] = (uint8_t)((sums[c] + (UINT64_C(1) << (shift - 1))) >> shift);
	}
	return DMG_OK;
}

static enum dmg_status average_row(
	struct dmg_averager *averager, uint8_t *out, const struct rows *rows) {
	enum dmg_status status = DMG_OK;
	if (averager->has_squares) {
		const pixman_box32_t box = {averager->texel_start, rows->run.first, averager->texel_end,
			rows->run.first + rows->run.count};
		struct dmg_plane source;
		status = read_box(averager, box, &source);
		averager->kernels->squares(out, &source);
		return status;
	}
	if (needs_fine_weights(averager->x)) {
		struct stepper stepper = stepper_at(averager->x, averager->x1);
		for (ptrdiff_t x = 0; x < averager->x2 - averager->x1 && status == DMG_OK; x++) {
			status = fine_pixel(averager, out + x * 4, rows, next_footprint(&stepper));
		}
		return status;
	}
	status = average_down(averager, rows, averager->texel_start, averager->texel_end);
	if (status == DMG_OK) {
		averager->kernels->across(out, averager->means, &averager->taps);
	}
	return status;
}

/*
 * The kernels prefetch one row of the target ahead, which is too late for a small box: each row
 * would wait for memory. Always inlined: gcc drops a call that only prefetches.
 */
static inline __attribute__((always_inline)) void prefetch_small_box(
	const struct dmg_averager *averager, int32_t y1, int32_t y2) {
	if (needs_fine_weights(averager->x) ||
		averager->texel_end - averager->texel_start > MAX_PREFETCHED_SIDE) {
		return;
	}
	struct stepper top = stepper_at(averager->y, y1), bottom = stepper_at(averager->y, y2 - 1);
	const struct texel_run run = run_of(
		averager->y, (struct footprint){next_footprint(&top).start, next_footprint(&bottom).end});
	const pixman_box32_t box = dmg_box_translate((pixman_box32_t){averager->texel_start, run.first,
													 averager->texel_end, run.first + run.count},
		averager->x->first_texel, averager->y->first_texel);
	for (int32_t y = box.y1; y < box.y2 && run.count <= MAX_PREFETCHED_SIDE; y++) {
		for (int32_t x = box.x1; x < box.x2; x += DMG_CACHE_LINE / 4) {
			__builtin_prefetch(dmg_plane_at(averager->buffer, x, y));
		}
		__builtin_prefetch(dmg_plane_at(averager->buffer, box.x2 - 1, y));
	}
}

enum dmg_status dmg_averager_run(
	struct dmg_averager *averager, const struct dmg_plane *out, int32_t y1, int32_t y2) {
	prefetch_small_box(averager, y1, y2);
	struct stepper stepper = stepper_at(averager->y, y1);
	enum dmg_status status = DMG_OK;
	for (int32_t y = 0; y < y2 - y1 && status == DMG_OK; y++) {
		struct rows rows;
		rows.footprint = next_footprint(&stepper);
		rows.run = run_of(averager->y, rows.footprint);
		if (!needs_fine_weights(averager->y)) {
			find_weights(rows.weights, averager->y, rows.footprint);
			rows.weights[rows.run.count] = 0;
		}
		status = average_row(averager, dmg_plane_at(out, 0, y), &rows);
	}
	return status;
}
