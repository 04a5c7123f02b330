/*
 * The blur's SIMD kernels. A group is the pixels whose channels fill a vector at 16 bits each: two
 * for every 128 bits. At 32 bits a channel it takes two vectors, of its even and its odd pixels.
 *
 * The file of an instruction set defines these primitives, and then includes this one:
 *
 *   load_group            a group of pixels, unpacked to 16 bits
 *   subtract_even, _odd   the differences of those pixels of two groups, from signed 16 bits to 32
 *   load_alternate, store_alternate    every other pixel of a group that has 32 bits a channel
 *   add_previous          in a vector of two pixels, adds to each the one before it, which for the
 *                         first is in the previous vector; leaves a vector of one pixel as it is
 *   to_doubles, from_doubles    convert the halves of a vector, and truncate them back
 *   pack_groups           the bytes of two groups, in order
 */
#include "blur_kernels.h"

enum {
	PIXEL_BYTES = 4,
	GROUP = DMG_SIMD_WIDTH / 2,
	/* The loops take two groups at a time, which fill a vector of bytes. */
	STEP = 2 * GROUP,
	/* Narrow column sums count up from here, so that they can be subtracted as signed numbers. */
	NARROW_ZERO = INT16_MIN,
};

_Static_assert((int)STEP <= (int)DMG_BLUR_PADDING, "a step stays inside the padding");

struct group {
	dmg_simd_i32 even, odd;
};

DMG_SIMD_INLINE size_t column_bytes(bool is_wide) {
	return DMG_BLUR_CHANNELS * (is_wide ? sizeof(int32_t) : sizeof(int16_t));
}

DMG_SIMD_INLINE uint8_t *column_at(struct dmg_column_sums sums, ptrdiff_t x, bool is_wide) {
	return (uint8_t *)sums.columns + x * (ptrdiff_t)column_bytes(is_wide);
}

DMG_SIMD_INLINE dmg_simd_i16 narrow_zero(void) {
	return (dmg_simd_i16){0} + NARROW_ZERO;
}

DMG_SIMD_INLINE void clear(struct dmg_column_sums sums, bool is_wide) {
	const dmg_simd_i32 zero = is_wide ? dmg_simd_splat(0) : (dmg_simd_i32)narrow_zero();
	for (int32_t x = 0; x < sums.width; x += is_wide ? GROUP / 2 : GROUP) {
		dmg_simd_store(column_at(sums, x, is_wide), zero);
	}
}

/* Unsigned, since the padding may hold anything. */
DMG_SIMD_INLINE void add_alternate(uint8_t *columns, dmg_simd_i32 change, int32_t times) {
	const dmg_simd_u32 sum =
		(dmg_simd_u32)load_alternate(columns) + (dmg_simd_u32)change * (uint32_t)times;
	store_alternate(columns, (dmg_simd_i32)sum);
}

/* Adds the difference of two groups of pixels, `times` over. */
DMG_SIMD_INLINE void add_group(
	uint8_t *columns, dmg_simd_i16 entering, dmg_simd_i16 leaving, int32_t times, bool is_wide) {
	if (is_wide) {
		add_alternate(columns, subtract_even(entering, leaving), times);
		add_alternate(columns + column_bytes(true), subtract_odd(entering, leaving), times);
	} else {
		const dmg_simd_u16 change = (dmg_simd_u16)(entering - leaving) * (uint16_t)times;
		dmg_simd_store(columns, (dmg_simd_i32)((dmg_simd_u16)dmg_simd_load(columns) + change));
	}
}

/* A group that may reach past the end of its row, which is not read. */
DMG_SIMD_INLINE dmg_simd_i16 load_clamped(const uint8_t *row, int32_t x, int32_t last) {
	uint32_t pixels[GROUP];
#pragma GCC unroll 4
	for (int32_t i = 0; i < GROUP; i++) {
		memcpy(&pixels[i], row + (ptrdiff_t)dmg_min(x + i, last) * PIXEL_BYTES, PIXEL_BYTES);
	}
	return load_group((const uint8_t *)pixels);
}

/* Adds a step of one row, and takes away that of the other if it `subtracts`. */
DMG_SIMD_INLINE void add_step(struct dmg_column_sums sums, struct dmg_row_change rows, ptrdiff_t x,
	bool subtracts, int32_t times, bool is_wide) {
	const dmg_simd_i16 none = {0};
	const ptrdiff_t first = x * PIXEL_BYTES, second = (x + GROUP) * PIXEL_BYTES;
	add_group(column_at(sums, x, is_wide), load_group(rows.entering + first),
		subtracts ? load_group(rows.leaving + first) : none, times, is_wide);
	add_group(column_at(sums, x + GROUP, is_wide), load_group(rows.entering + second),
		subtracts ? load_group(rows.leaving + second) : none, times, is_wide);
}

/* The same from `x` to the end. */
DMG_SIMD_INLINE void add_rows(struct dmg_column_sums sums, struct dmg_row_change rows, ptrdiff_t x,
	bool subtracts, int32_t times, bool is_wide) {
	const dmg_simd_i16 none = {0};
	const int32_t last = sums.width - 1;
	for (; x + STEP <= sums.width; x += STEP) {
		add_step(sums, rows, x, subtracts, times, is_wide);
	}
	for (; x < sums.width; x += GROUP) {
		add_group(column_at(sums, x, is_wide), load_clamped(rows.entering, (int32_t)x, last),
			subtracts ? load_clamped(rows.leaving, (int32_t)x, last) : none, times, is_wide);
	}
}

/* Repeats each edge column for a step, so that clamping where a step begins clamps all of it. */
DMG_SIMD_INLINE void pad_edges(struct dmg_column_sums sums, bool is_wide) {
	uint64_t first[2], last[2];
	memcpy(first, column_at(sums, 0, is_wide), column_bytes(is_wide));
	memcpy(last, column_at(sums, sums.width - 1, is_wide), column_bytes(is_wide));
	for (int32_t i = 0; i < STEP; i++) {
		memcpy(column_at(sums, i - STEP, is_wide), first, column_bytes(is_wide));
	}
	for (int32_t i = 0; i < STEP; i++) {
		memcpy(column_at(sums, (ptrdiff_t)sums.width + i, is_wide), last, column_bytes(is_wide));
	}
}

DMG_SIMD_INLINE struct group load_columns(const uint8_t *columns, bool is_wide) {
	if (is_wide) {
		return (struct group){
			load_alternate(columns), load_alternate(columns + column_bytes(true))};
	}
	const dmg_simd_i16 sums = (dmg_simd_i16)dmg_simd_load(columns);
	return (struct group){subtract_even(sums, narrow_zero()), subtract_odd(sums, narrow_zero())};
}

DMG_SIMD_INLINE struct group subtract_columns(const uint8_t *a, const uint8_t *b, bool is_wide) {
	if (is_wide) {
		const struct group plus = load_columns(a, true), minus = load_columns(b, true);
		return (struct group){plus.even - minus.even, plus.odd - minus.odd};
	}
	const dmg_simd_i16 plus = (dmg_simd_i16)dmg_simd_load(a),
					   minus = (dmg_simd_i16)dmg_simd_load(b);
	return (struct group){subtract_even(plus, minus), subtract_odd(plus, minus)};
}

/* The sums of a vector of squares, plus half their area for rounding. A form uses only its own. */
struct totals {
	dmg_simd_i32 narrow;
	dmg_simd_f64 low, high;
};

DMG_SIMD_INLINE struct totals add(
	struct totals totals, dmg_simd_i32 amount, int32_t times, bool is_wide) {
	if (is_wide) {
		totals.low += to_doubles(amount, false) * (double)times;
		totals.high += to_doubles(amount, true) * (double)times;
	} else {
		totals.narrow += amount * times;
	}
	return totals;
}

DMG_SIMD_INLINE dmg_simd_i32 divide(
	struct totals totals, const struct dmg_blur_square *square, enum dmg_blur_form form) {
	if (form == DMG_BLUR_WIDE) {
		return from_doubles(totals.low * square->reciprocal, totals.high * square->reciprocal);
	}
	const dmg_simd_f32 sums = __builtin_convertvector(totals.narrow, dmg_simd_f32);
	return __builtin_convertvector(
		form == DMG_BLUR_MULTIPLY ? sums * square->float_reciprocal : sums / (float)square->area,
		dmg_simd_i32);
}

/* The square around the column before `first`, in every pixel of the vector. */
DMG_SIMD_INLINE struct totals square_before(struct dmg_column_sums sums,
	const struct dmg_blur_square *square, int32_t first, bool is_wide) {
	// The area is odd, so in doubles no quotient is within rounding error of a whole number.
	const dmg_simd_f64 half = (dmg_simd_f64){0} + square->area / 2;
	struct totals totals = {dmg_simd_splat(is_wide ? 0 : (int32_t)half[0]), half, half};
	const int32_t left = first - 1 - square->radius, right = first + square->radius;
	const int32_t end = dmg_min(right, sums.width);
	// Whole groups, which begin in the padding if need be.
	const int32_t start = -(-end & (GROUP - 1));
	const struct group before = load_columns(column_at(sums, -GROUP, is_wide), is_wide);
	const struct group after = load_columns(column_at(sums, sums.width, is_wide), is_wide);
	totals = add(totals, before.even, start - left, is_wide);
	totals = add(totals, after.even, right - end, is_wide);
	for (int32_t x = start; x < end; x += GROUP) {
		const struct group columns = load_columns(column_at(sums, x, is_wide), is_wide);
		const dmg_simd_i32 pairs = columns.even + columns.odd;
		totals = add(totals, add_previous(pairs, pairs), 1, is_wide);
	}
	return totals;
}

/* How the square changes from the pixel before, for each pixel of a step. */
struct changes {
	struct group first, second;
};

DMG_SIMD_INLINE struct changes changes_at(
	struct dmg_column_sums sums, int32_t x, int32_t radius, bool is_wide) {
	const uint8_t *entering = column_at(sums, dmg_min(x + radius, sums.width), is_wide);
	const uint8_t *leaving = column_at(sums, dmg_max(x - radius - 1, -STEP), is_wide);
	const size_t group_bytes = GROUP * column_bytes(is_wide);
	return (struct changes){subtract_columns(entering, leaving, is_wide),
		subtract_columns(entering + group_bytes, leaving + group_bytes, is_wide)};
}

/* The squares around a group, and how much the odd ones differ from two pixels before. */
struct squares {
	struct totals even, odd;
	dmg_simd_i32 change;
};

/* The change over four pixels still fits 32 bits. */
DMG_SIMD_INLINE struct squares next_squares(
	struct squares previous, struct group changes, bool is_wide) {
	const dmg_simd_i32 change = changes.even + changes.odd;
	const struct totals odd = add(previous.odd, add_previous(change, previous.change), 1, is_wide);
	return (struct squares){add(odd, changes.odd, -1, is_wide), odd, change};
}

DMG_SIMD_INLINE dmg_simd_i32 means_of(struct squares first, struct squares second,
	const struct dmg_blur_square *square, enum dmg_blur_form form) {
	return pack_groups(divide(first.even, square, form), divide(first.odd, square, form),
		divide(second.even, square, form), divide(second.odd, square, form));
}

/* Stores up to a step of pixels. */
DMG_SIMD_INLINE void store_first(uint8_t *to, int32_t count, dmg_simd_i32 pixels) {
	size_t done = 0;
#pragma GCC unroll 4
	for (size_t piece = STEP; piece > 0; piece /= 2) {
		if ((size_t)count & piece) {
			memcpy(to + done, (const uint8_t *)&pixels + done, piece * PIXEL_BYTES);
			done += piece * PIXEL_BYTES;
		}
	}
}

/*
 * A step's dependency chain is long, so the loop overlaps three things: the sums of one step, the
 * division of the step before, and moving down the columns that the square has left behind.
 */
DMG_SIMD_INLINE void blur_row(struct dmg_column_sums sums, struct dmg_blur_square square,
	int32_t x1, int32_t x2, uint8_t *means, struct dmg_row_change next, enum dmg_blur_form form) {
	const bool is_wide = form == DMG_BLUR_WIDE, has_next = next.entering != NULL;
	pad_edges(sums, is_wide);
	struct changes changes = changes_at(sums, x1, square.radius, is_wide);
	struct squares second = {.odd = square_before(sums, &square, x1, is_wide)};
	struct squares first = next_squares(second, changes.first, is_wide);
	second = next_squares(first, changes.second, is_wide);
	// The columns of a step are last read this far past it. `moved` stays a whole step behind x.
	const int32_t lag = has_next ? square.radius + 1 : DMG_MAX_SIDE;
	int32_t x = x1 + STEP, moved = 0;
	for (; x < x2; x += STEP, means += sizeof(dmg_simd_i32)) {
		changes = changes_at(sums, x, square.radius, is_wide);
		dmg_simd_store(means, means_of(first, second, &square, form));
		first = next_squares(second, changes.first, is_wide);
		second = next_squares(first, changes.second, is_wide);
		if (x >= moved + lag) {
			add_step(sums, next, moved, true, 1, is_wide);
			moved += STEP;
		}
	}
	store_first(means, x2 - (x - STEP), means_of(first, second, &square, form));
	if (has_next) {
		add_rows(sums, next, moved, true, 1, is_wide);
	}
}

#define DEFINE_COLUMN_KERNELS(name, is_wide) \
	static DMG_SIMD_TARGET void clear_##name(struct dmg_column_sums sums) { \
		clear(sums, is_wide); \
	} \
	static DMG_SIMD_TARGET void add_row_##name( \
		struct dmg_column_sums sums, const uint8_t *row, int32_t times) { \
		add_rows(sums, (struct dmg_row_change){row, NULL}, 0, false, times, is_wide); \
	}

#define DEFINE_BLUR_ROW(name, form) \
	static DMG_SIMD_TARGET void blur_row_##name(struct dmg_column_sums sums, \
		const struct dmg_blur_square *square, int32_t x1, int32_t x2, uint8_t *means, \
		const struct dmg_row_change *next) { \
		blur_row(sums, *square, x1, x2, means, *next, form); \
	}

DEFINE_COLUMN_KERNELS(narrow, false)
DEFINE_COLUMN_KERNELS(wide, true)
DEFINE_BLUR_ROW(multiply, DMG_BLUR_MULTIPLY)
DEFINE_BLUR_ROW(divide, DMG_BLUR_DIVIDE)
DEFINE_BLUR_ROW(wide, DMG_BLUR_WIDE)

#define BLUR_KERNELS \
	{ \
		[DMG_BLUR_MULTIPLY] = {clear_narrow, add_row_narrow, blur_row_multiply}, \
		[DMG_BLUR_DIVIDE] = {clear_narrow, add_row_narrow, blur_row_divide}, \
		[DMG_BLUR_WIDE] = {clear_wide, add_row_wide, blur_row_wide}, \
	}
