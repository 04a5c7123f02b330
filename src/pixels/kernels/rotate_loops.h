/*
 * The loops that mirror and transpose, written once for all instruction sets. Besides what
 * scale_loops.h lists, the including file defines:
 *
 * reverse(pixels)                   the lanes in reverse order
 * load_columns(columns, from, down) four columns of 32 bits, from LANES rows `down` bytes apart
 *
 * Pixels of 16 bits are moved in pairs, and those of other sizes one by one.
 */
#ifndef DMG_PIXELS_KERNELS_ROTATE_LOOPS_H
#define DMG_PIXELS_KERNELS_ROTATE_LOOPS_H

#include "scale_loops.h"

enum {
	VECTOR_BYTES = 4 * LANES,
	LINE_VECTORS = DMG_CACHE_LINE / VECTOR_BYTES,
	/* What load_columns() reads of each row. */
	BLOCK_BYTES = 16,
};

/* The source pixel of (x, y) is at `from + x * across + y * down`. */
DMG_SIMD_INLINE void move_pixels(
	struct dmg_plane out, const uint8_t *from, ptrdiff_t across, ptrdiff_t down, ptrdiff_t size) {
	for (ptrdiff_t y = 0; y < out.height; y++) {
		for (ptrdiff_t x = 0; x < out.width; x++) {
			memcpy(
				out.pixels + y * out.stride + x * size, from + x * across + y * down, (size_t)size);
		}
	}
}

DMG_SIMD_INLINE vector load_reversed(const uint8_t *end, ptrdiff_t size) {
	const vector pixels = reverse(load(end - VECTOR_BYTES));
	return size == 2 ? pixels << 16 | pixels >> 16 : pixels;
}

DMG_SIMD_INLINE void mirror_sized(
	struct dmg_plane out, struct dmg_plane source, bool streams, ptrdiff_t size) {
	const ptrdiff_t bytes = out.width * size;
	if (bytes < VECTOR_BYTES || (size != 2 && size != 4)) {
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
		mirror_sized(*out, *source, false, out->bits / 8);
	}
}

/* Writes `count` vectors to each of BLOCK_BYTES / `size` rows, one row after another. */
DMG_SIMD_INLINE void transpose_block(uint8_t *to, ptrdiff_t stride, const uint8_t *from,
	ptrdiff_t down, ptrdiff_t count, bool streams, ptrdiff_t size) {
	const ptrdiff_t rows = BLOCK_BYTES / size;
	vector even[LINE_VECTORS][4], odd[LINE_VECTORS][4];
#pragma GCC unroll 4
	for (ptrdiff_t i = 0; i < count; i++) {
		const uint8_t *first = from + i * (VECTOR_BYTES / size) * down;
		load_columns(even[i], first, 4 / size * down);
		if (size == 2) {
			load_columns(odd[i], first + down, 2 * down);
		}
	}
#pragma GCC unroll 8
	for (ptrdiff_t y = 0; y < rows; y++) {
#pragma GCC unroll 4
		for (ptrdiff_t i = 0; i < count; i++) {
			vector pixels = even[i][y * size / 4];
			if (size == 2) {
				pixels = y % 2 == 0 ? (pixels & 0xffff) | odd[i][y / 2] << 16
									: pixels >> 16 | (odd[i][y / 2] & 0xffff0000);
			}
			if (streams) {
				stream(to + y * stride + i * VECTOR_BYTES, pixels);
			} else {
				store(to + y * stride + i * VECTOR_BYTES, pixels);
			}
		}
	}
}

/* Fills `count` vectors of each row from column `x` on. The last block may overlap another. */
DMG_SIMD_INLINE void transpose_strip(const struct dmg_plane *out, const struct dmg_plane *source,
	ptrdiff_t x, ptrdiff_t count, bool streams, ptrdiff_t size) {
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
			if (!streams) {
				prefetch(to + i * out->stride, DMG_CACHE_LINE);
			}
		}
		transpose_block(to, out->stride, from + y * size, source->stride, count, streams, size);
	}
}

/* Works in strips whose rows are a cache line of `out`, and so reads along the source's rows. */
DMG_SIMD_INLINE void transpose_sized(
	struct dmg_plane out, struct dmg_plane source, bool streams, ptrdiff_t size) {
	const ptrdiff_t narrowest = VECTOR_BYTES / size, line = DMG_CACHE_LINE / size;
	if (out.width < narrowest || out.height < BLOCK_BYTES / size) {
		move_pixels(out, source.pixels, source.stride, size, size);
		return;
	}
	ptrdiff_t x = 0;
	for (; streams && CAN_STREAM && x + line <= out.width; x += line) {
		transpose_strip(&out, &source, x, LINE_VECTORS, true, size);
	}
	for (; x + line <= out.width; x += line) {
		transpose_strip(&out, &source, x, LINE_VECTORS, false, size);
	}
	for (; x < out.width; x += narrowest) {
		transpose_strip(
			&out, &source, x + narrowest <= out.width ? x : out.width - narrowest, 1, false, size);
	}
}

DMG_SIMD_TARGET static void transpose(
	const struct dmg_plane *out, const struct dmg_plane *source, bool streams) {
	if (out->bits == 32) {
		transpose_sized(*out, *source, streams, 4);
	} else if (out->bits == 16 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
		transpose_sized(*out, *source, streams, 2);
	} else {
		move_pixels(*out, source->pixels, source->stride, out->bits / 8, out->bits / 8);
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
