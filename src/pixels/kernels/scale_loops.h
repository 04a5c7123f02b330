/*
 * The loops that scale, written once for all instruction sets. The including file defines:
 *
 * vector, LANES                   LANES pixels of 32 bits
 * struct channels {low, high}     two vectors: the same pixels in 16 bits a channel, in any order
 * load, store, stream, CAN_STREAM `stream` is aligned, and non-temporal if CAN_STREAM
 * store_first(to, count, pixels)  fewer than LANES
 * pick(row, columns, x, is_dense) the nearest texels of the taps from x on
 * pick_16(to, row, columns, ...)  stores the same, for pixels of 16 bits
 * struct column_group, load_group the same taps, ready to filter any row
 * filter_across, filter_down      the two passes; row_weight() prepares the second one's weight
 *
 * A target row is made in one loop, which filters whichever of its two source rows are not cached,
 * mixes them and stores. So reading the source, the arithmetic and writing the target overlap.
 */
#ifndef DMG_PIXELS_KERNELS_SCALE_LOOPS_H
#define DMG_PIXELS_KERNELS_SCALE_LOOPS_H

#include <stdlib.h>

#include "base/simd.h"
#include "sampling.h"

/* The arguments that are constants where a loop is inlined. */
struct variant {
	enum dmg_filter filter;
	bool is_dense;
	/* How many source rows are not cached. The second is the first to be missing. */
	int missing;
};

/* What one target row is made from. */
struct row_pair {
	const uint8_t *source[2];
	uint32_t *cache[2];
	/* From each source row to one that will soon be needed, in bytes. */
	ptrdiff_t ahead;
	/* The same for the target row. */
	ptrdiff_t target_ahead;
	/* That of the second row. */
	vector weight;
};

/* The address may lie outside the image. A loop over single pixels is too slow to gain. */
DMG_SIMD_INLINE void prefetch(const uint8_t *base, ptrdiff_t offset) {
	if (LANES > 1) {
		// NOLINTNEXTLINE(performance-no-int-to-ptr)
		__builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)offset));
	}
}

/* Strips are too narrow for the processor's own prefetcher. */
DMG_SIMD_INLINE void prefetch_taps(
	const uint8_t *row, ptrdiff_t ahead, const int32_t *texels, bool is_dense) {
	prefetch(row + (ptrdiff_t)texels[0] * 4, ahead);
	if (LANES > 4 && !is_dense) {
		prefetch(row + (ptrdiff_t)texels[4] * 4, ahead);
	}
}

DMG_SIMD_INLINE struct channels filtered_row(const struct row_pair *pair, int index,
	const struct column_group *group, const int32_t *texels, ptrdiff_t x, struct variant variant) {
	uint32_t *cached = &pair->cache[index][2 * x];
	if (index + variant.missing < 2) {
		return (struct channels){load(cached), load(cached + LANES)};
	}
	prefetch_taps(pair->source[index], pair->ahead, texels, variant.is_dense);
	const struct channels channels =
		filter_across(pair->source[index], group, variant.filter, variant.is_dense);
	store(cached, channels.low);
	store(cached + LANES, channels.high);
	return channels;
}

DMG_SIMD_INLINE vector sample(const struct row_pair *pair, const struct dmg_columns *columns,
	ptrdiff_t x, struct variant variant) {
	const int32_t *texels = &columns->texels[x];
	if (variant.filter == DMG_FILTER_NEAREST) {
		prefetch_taps(pair->source[0], pair->ahead, texels, variant.is_dense);
		return pick(pair->source[0], columns, x, variant.is_dense);
	}
	const struct column_group group = load_group(columns, x);
	const struct channels first = filtered_row(pair, 0, &group, texels, x, variant);
	const struct channels second = filtered_row(pair, 1, &group, texels, x, variant);
	return filter_down(first, second, pair->weight, variant.filter);
}

DMG_SIMD_INLINE void scale_row(uint8_t *to, const struct row_pair *pair,
	const struct dmg_columns *columns, ptrdiff_t streamed, struct variant variant) {
	const ptrdiff_t count = columns->count;
	ptrdiff_t x = 0;
	for (; x < streamed; x += LANES) {
		stream(to + x * 4, sample(pair, columns, x, variant));
	}
	for (; x < count; x += LANES) {
		const vector pixels = sample(pair, columns, x, variant);
		prefetch(to + x * 4, pair->target_ahead);
		if (x + LANES <= count) {
			store(to + x * 4, pixels);
		} else {
			store_first(to + x * 4, (int32_t)(count - x), pixels);
		}
	}
}

/* Fills in the pair for a row tap, and returns how many of its rows are not cached. */
DMG_SIMD_INLINE int find_rows(struct row_pair *pair, const struct dmg_plane *source,
	struct dmg_columns *columns, int32_t texel, int32_t weight, enum dmg_filter filter) {
	// A row with no weight is not read.
	const int32_t upper = texel + (weight == 256), lower = texel + (weight != 0);
	const bool has_upper = columns->cached_y[upper & 1] == upper;
	const bool has_lower = columns->cached_y[lower & 1] == lower;
	const int32_t ys[2] = {has_lower ? lower : upper, has_lower ? upper : lower};
	for (int i = 0; i < 2; i++) {
		pair->source[i] = source->pixels + ys[i] * source->stride;
		pair->cache[i] = columns->cache[ys[i] & 1];
		columns->cached_y[ys[i] & 1] = ys[i];
	}
	pair->weight = row_weight(has_lower ? 256 - weight : weight, filter);
	return 2 - has_upper - has_lower;
}

DMG_SIMD_INLINE void scale_rows(struct dmg_plane out, struct dmg_plane source,
	struct dmg_columns *columns, struct dmg_taps rows, bool streams, struct variant variant) {
	const ptrdiff_t streamed = streams ? columns->count & -(DMG_CACHE_LINE / 4) : 0;
	const ptrdiff_t rows_ahead = columns->count > 256 ? 2 : columns->count > 64 ? 4 : 8;
	// Near its own size every source row is filtered once, and a distance that varies from row to
	// row would prefetch some twice and others never.
	const int32_t span = abs(rows.texels[rows.count - 1] - rows.texels[0]);
	const bool is_distance_fixed =
		variant.filter != DMG_FILTER_NEAREST && span < 2 * rows.count && rows.count < 2 * span;
	for (ptrdiff_t y = 0; y < rows.count; y++) {
		uint8_t *to = out.pixels + y * out.stride;
		const int32_t *texels = &rows.texels[is_distance_fixed ? 0 : y];
		struct row_pair pair = {.ahead = (texels[rows_ahead] - texels[0]) * source.stride,
			.target_ahead = rows_ahead * out.stride};
		if (variant.filter == DMG_FILTER_NEAREST) {
			pair.source[0] = source.pixels + rows.texels[y] * source.stride;
			scale_row(to, &pair, columns, streamed, variant);
			continue;
		}
		const int missing =
			find_rows(&pair, &source, columns, rows.texels[y], rows.weights[y], variant.filter);
		// Texels are loaded in pairs.
		uint32_t doubled[2][2];
		for (int i = 0; i < 2 && !variant.is_dense && source.width == 1; i++) {
			memcpy(&doubled[i][0], pair.source[i], 4);
			doubled[i][1] = doubled[i][0];
			pair.source[i] = (const uint8_t *)doubled[i];
		}
		const enum dmg_filter filter = variant.filter;
		if (missing == 0) {
			scale_row(to, &pair, columns, streamed, (struct variant){filter, variant.is_dense, 0});
		} else if (missing == 1) {
			scale_row(to, &pair, columns, streamed, (struct variant){filter, variant.is_dense, 1});
		} else {
			scale_row(to, &pair, columns, streamed, (struct variant){filter, variant.is_dense, 2});
		}
	}
}

DMG_SIMD_INLINE void scale_with(const struct dmg_plane *out, const struct dmg_plane *source,
	struct dmg_columns *columns, const struct dmg_taps *rows, bool streams,
	enum dmg_filter filter) {
	// Only AVX2 has loads for dense taps.
	if (LANES > 4 && columns->is_dense) {
		scale_rows(*out, *source, columns, *rows, streams, (struct variant){filter, true, 0});
	} else {
		scale_rows(*out, *source, columns, *rows, streams, (struct variant){filter, false, 0});
	}
}

/* Each source row is picked once, into the cache, and copied to the rows that show it. */
DMG_SIMD_INLINE void scale_16(struct dmg_plane out, struct dmg_plane source,
	struct dmg_columns *columns, struct dmg_taps rows, bool is_dense) {
	const ptrdiff_t count = columns->count;
	uint8_t *picked = (uint8_t *)columns->cache[0];
	for (ptrdiff_t y = 0; y < rows.count; y++) {
		const uint8_t *row = source.pixels + rows.texels[y] * source.stride;
		const ptrdiff_t ahead = (rows.texels[y + 4] - rows.texels[y]) * source.stride;
		const bool is_new = y == 0 || rows.texels[y] != rows.texels[y - 1];
		for (ptrdiff_t x = 0; is_new && x < count; x += LANES) {
			prefetch(row + (ptrdiff_t)columns->texels[x] * 2, ahead);
			prefetch(out.pixels + x * 2, (y + 4) * out.stride);
			pick_16(picked + x * 2, row, columns, x, is_dense);
		}
		memcpy(out.pixels + y * out.stride, picked, (size_t)count * 2);
	}
}

DMG_SIMD_TARGET static void scale(const struct dmg_plane *out, const struct dmg_plane *source,
	struct dmg_columns *columns, const struct dmg_taps *rows, bool streams) {
	streams = streams && CAN_STREAM;
	if (columns->bits == 16 && LANES > 4 && columns->is_dense) {
		scale_16(*out, *source, columns, *rows, true);
	} else if (columns->bits == 16) {
		scale_16(*out, *source, columns, *rows, false);
	} else if (columns->filter == DMG_FILTER_NEAREST) {
		scale_with(out, source, columns, rows, streams, DMG_FILTER_NEAREST);
	} else if (columns->filter == DMG_FILTER_FAST) {
		scale_with(out, source, columns, rows, streams, DMG_FILTER_FAST);
	} else {
		scale_with(out, source, columns, rows, streams, DMG_FILTER_BILINEAR);
	}
}

#endif
