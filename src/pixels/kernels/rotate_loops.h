/*
 * The loops that mirror and transpose, written once for all instruction sets. Besides what
 * scale_loops.h lists, the including file defines:
 *
 * reverse(pixels)                   the lanes in reverse order
 * load_columns(columns, from, down) four columns of 32 bits, from LANES rows `down` bytes apart
 *
 * Pixels of 16 bits are moved in pairs, and bytes are transposed in fours. Others go one by one.
 */
#ifndef DMG_PIXELS_KERNELS_ROTATE_LOOPS_H
#define DMG_PIXELS_KERNELS_ROTATE_LOOPS_H

#include "scale_loops.h"

enum {
	VECTOR_BYTES = 4 * LANES,
	LINE_VECTORS = DMG_CACHE_LINE / VECTOR_BYTES,
	/* What load_columns() reads of each row. */
	BLOCK_BYTES = 16,
	/* With fewer in a row, non-temporal stores are slow at strides that are multiples of 512. */
	STREAMED_LINES = 4,
};

/* The source pixel of (x, y) is at `from + x * across + y * down`. */
DMG_SIMD_INLINE void move_pixels(
	struct dmg_plane out, const uint8_t *from, ptrdiff_t across, ptrdiff_t down, ptrdiff_t size) {
	for (ptrdiff_t y = 0; y < out.height; y++) {
#pragma GCC unroll 4
		for (ptrdiff_t x = 0; x < out.width; x++) {
			memcpy(
				out.pixels + y * out.stride + x * size, from + x * across + y * down, (size_t)size);
		}
	}
}

DMG_SIMD_INLINE void move_any_pixels(
	struct dmg_plane out, const uint8_t *from, ptrdiff_t across, ptrdiff_t down) {
	// A constant size turns each memcpy() into a move.
	if (out.bits == 8) {
		move_pixels(out, from, across, down, 1);
	} else if (out.bits == 24) {
		move_pixels(out, from, across, down, 3);
	} else {
		move_pixels(out, from, across, down, out.bits / 8);
	}
}

DMG_SIMD_INLINE vector load_reversed(const uint8_t *end, ptrdiff_t size) {
	const vector pixels = reverse(load(end - VECTOR_BYTES));
	return size == 2 ? pixels << 16 | pixels >> 16 : pixels;
}

DMG_SIMD_INLINE void mirror_sized(
	struct dmg_plane out, struct dmg_plane source, bool streams, ptrdiff_t size) {
	const ptrdiff_t bytes = out.width * size;
	if (bytes < VECTOR_BYTES) {
		move_pixels(out, source.pixels + bytes - size, -size, source.stride, size);
		return;
	}
	const ptrdiff_t streamed = streams && CAN_STREAM ? bytes & -DMG_CACHE_LINE : 0;
	for (ptrdiff_t y = 0; y < out.height; y++) {
		uint8_t *to = out.pixels + y * out.stride;
		const uint8_t *end = source.pixels + y * source.stride + bytes;
		ptrdiff_t x = 0;
		for (; x < streamed; x += VECTOR_BYTES) {
			prefetch(end - x, source.stride);
			stream(to + x, load_reversed(end - x, size));
		}
		for (; x + VECTOR_BYTES <= bytes; x += VECTOR_BYTES) {
			prefetch(end - x, source.stride);
			store(to + x, load_reversed(end - x, size));
		}
		if (x < bytes) {
			store(to + bytes - VECTOR_BYTES, load_reversed(end - bytes + VECTOR_BYTES, size));
		}
	}
}

DMG_SIMD_TARGET static void mirror(
	const struct dmg_plane *out, const struct dmg_plane *source, bool streams) {
	if (out->bits == 32) {
		mirror_sized(*out, *source, streams, 4);
	} else if (out->bits == 16) {
		mirror_sized(*out, *source, streams, 2);
	} else {
		move_any_pixels(
			*out, dmg_plane_at(source, out->width - 1, 0), -out->bits / 8, source->stride);
	}
}

/* Writes `count` vectors to each of BLOCK_BYTES / `size` rows, one row after another. */
DMG_SIMD_INLINE void transpose_block(uint8_t *to, ptrdiff_t stride, const uint8_t *from,
	ptrdiff_t down, ptrdiff_t count, ptrdiff_t size) {
	const ptrdiff_t rows = BLOCK_BYTES / size, per_lane = 4 / size;
	const uint32_t mask = UINT32_MAX >> (32 - 8 * size);
	// The pixels that share a lane of the target come from adjacent rows of the source.
	vector columns[LINE_VECTORS][4][4];
#pragma GCC unroll 4
	for (ptrdiff_t i = 0; i < count; i++) {
#pragma GCC unroll 4
		for (ptrdiff_t j = 0; j < per_lane; j++) {
			load_columns(columns[i][j], from + (i * LANES * per_lane + j) * down, per_lane * down);
		}
	}
#pragma GCC unroll 16
	for (ptrdiff_t y = 0; y < rows; y++) {
		const int shift = (int)(y % per_lane * size * 8);
#pragma GCC unroll 4
		for (ptrdiff_t i = 0; i < count; i++) {
			vector pixels = columns[i][0][y / per_lane] >> shift & mask;
#pragma GCC unroll 4
			for (ptrdiff_t j = 1; j < per_lane; j++) {
				pixels |= (columns[i][j][y / per_lane] >> shift & mask) << (int)(j * size * 8);
			}
			store(to + y * stride + i * VECTOR_BYTES, pixels);
		}
	}
}

/* Fills `count` vectors of each row from column `x` on. The last block may overlap another. */
DMG_SIMD_INLINE void transpose_strip(const struct dmg_plane *out, const struct dmg_plane *source,
	ptrdiff_t x, ptrdiff_t count, ptrdiff_t size) {
	const ptrdiff_t block = BLOCK_BYTES / size, line = DMG_CACHE_LINE / size;
	const ptrdiff_t ahead = (out->height >= 64 ? 1 : out->height >= 32 ? 2 : 4) * line;
	const ptrdiff_t prefetched = count == LINE_VECTORS ? block : 0;
	const uint8_t *from = source->pixels + x * source->stride;
	for (ptrdiff_t next = 0; next < out->height; next += block) {
		const ptrdiff_t y = next + block <= out->height ? next : out->height - block;
		uint8_t *to = out->pixels + y * out->stride + x * size;
		// Four blocks read a line of each source row, so each prefetches a quarter of the rows.
#pragma GCC unroll 8
		for (ptrdiff_t i = 0; i < prefetched; i++) {
			prefetch(from + y * size, (ahead + (next & (line - 1)) + i) * source->stride);
			prefetch(to + i * out->stride, DMG_CACHE_LINE);
		}
		transpose_block(to, out->stride, from + y * size, source->stride, count, size);
	}
}

/*
 * The same for `bytes` of each row, which are whole lines. They pass through a buffer, so that each
 * line of the source is read at once and those of a target row are written together.
 */
DMG_SIMD_INLINE void stream_strip(const struct dmg_plane *out, const struct dmg_plane *source,
	ptrdiff_t x, ptrdiff_t bytes, ptrdiff_t size) {
	_Alignas(DMG_CACHE_LINE) uint8_t rows[DMG_CACHE_LINE / 2][STREAMED_LINES * DMG_CACHE_LINE];
	const ptrdiff_t line = DMG_CACHE_LINE / size, height = out->height;
	const ptrdiff_t stride = out->stride, down = source->stride;
	const uint8_t *from = source->pixels + x * down;
	uint8_t *to = out->pixels + x * size;
	for (ptrdiff_t next = 0; next < height; next += line) {
		const ptrdiff_t y = next + line <= height ? next : height - line;
		for (ptrdiff_t i = 0; i < bytes; i += VECTOR_BYTES) {
#pragma GCC unroll 4
			for (ptrdiff_t j = 0; j < line; j += BLOCK_BYTES / size) {
				transpose_block(&rows[j][i], sizeof(rows[0]),
					from + i / size * down + (y + j) * size, down, 1, size);
			}
		}
		// Two lines on, which at the end is in the next strip.
		const ptrdiff_t soon = next + 2 * line;
		ptrdiff_t ahead =
			soon < height ? soon * size : bytes / size * down + (soon - height) * size;
		for (ptrdiff_t j = next - y; j < line; j++) {
			for (ptrdiff_t i = 0; i < bytes; i += DMG_CACHE_LINE, ahead += down) {
				prefetch(from, ahead);
#pragma GCC unroll 4
				for (ptrdiff_t k = 0; k < DMG_CACHE_LINE; k += VECTOR_BYTES) {
					stream(to + (y + j) * stride + i + k, load(&rows[j][i + k]));
				}
			}
		}
	}
}

/* Works in strips whose rows are cache lines of `out`, and so reads along the source's rows. */
DMG_SIMD_INLINE void transpose_sized(
	struct dmg_plane out, struct dmg_plane source, bool streams, ptrdiff_t size) {
	const ptrdiff_t narrowest = VECTOR_BYTES / size, line = DMG_CACHE_LINE / size;
	if (out.width < narrowest || out.height < BLOCK_BYTES / size) {
		move_pixels(out, source.pixels, source.stride, size, size);
		return;
	}
	ptrdiff_t x = 0;
	while (streams && CAN_STREAM && out.height >= line && x + line <= out.width) {
		const ptrdiff_t lines = dmg_min((int32_t)((out.width - x) / line), STREAMED_LINES);
		stream_strip(&out, &source, x, lines * DMG_CACHE_LINE, size);
		x += lines * line;
	}
	for (; x + line <= out.width; x += line) {
		transpose_strip(&out, &source, x, LINE_VECTORS, size);
	}
	for (; x < out.width; x += narrowest) {
		transpose_strip(
			&out, &source, x + narrowest <= out.width ? x : out.width - narrowest, 1, size);
	}
}

DMG_SIMD_TARGET static void transpose(
	const struct dmg_plane *out, const struct dmg_plane *source, bool streams) {
	if (out->bits == 32) {
		transpose_sized(*out, *source, streams, 4);
	} else if (out->bits == 16 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
		transpose_sized(*out, *source, streams, 2);
	} else if (out->bits == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
		transpose_sized(*out, *source, false, 1);
	} else {
		move_any_pixels(*out, source->pixels, source->stride, out->bits / 8);
	}
}

DMG_SIMD_TARGET static void fence(void) {
#if DMG_X86
	if (CAN_STREAM) {
		_mm_sfence();
	}
#endif
}

#endif
