/* Marks and counts tiles, and converts them back to boxes. */
#include "accumulator/tile_layout.h"

static size_t set_layout(struct dmg_tiles *tiles, int32_t shift) {
	tiles->shift = shift;
	tiles->columns = (tiles->width + (1 << shift) - 1) >> shift;
	tiles->rows = (tiles->height + (1 << shift) - 1) >> shift;
	tiles->row_words = tiles->columns / WORD_BITS + 1;
	// One extra word, because window_at() also reads the word before.
	return ((size_t)tiles->rows + 2) * (size_t)tiles->row_words + 1;
}

bool dmg_tiles_allocate(
	struct dmg_tiles *tiles, int32_t width, int32_t height, int32_t shift, size_t max_bytes) {
	if (tiles->memory != NULL && tiles->width == width && tiles->height == height) {
		return true;
	}
	dmg_tiles_finish(tiles);
	tiles->width = width;
	tiles->height = height;
	size_t words = set_layout(tiles, shift);
	while (words * sizeof(uint64_t) > max_bytes) {
		words = set_layout(tiles, tiles->shift + 1);
	}
	tiles->memory = calloc(words, sizeof(uint64_t));
	if (tiles->memory == NULL) {
		return false;
	}
	tiles->words = tiles->memory + tiles->row_words + 1;
	return true;
}

void dmg_tiles_finish(struct dmg_tiles *tiles) {
	free(tiles->memory);
	*tiles = (struct dmg_tiles){0};
}

pixman_box32_t dmg_tiles_snap(const struct dmg_tiles *tiles, pixman_box32_t box) {
	return to_pixels(tiles, to_tiles(tiles->shift, box));
}

/* The bits of a word that fall in the columns [first, end). They must reach into it. */
static uint64_t word_mask(int32_t word, int32_t first, int32_t end) {
	const int32_t low = dmg_max(first - word * WORD_BITS, 0);
	const int32_t high = dmg_min(end - word * WORD_BITS, WORD_BITS);
	return (UINT64_MAX << low) & (UINT64_MAX >> (WORD_BITS - high));
}

static void write_span(struct dmg_tiles *tiles, pixman_box32_t span, uint64_t value) {
	const ptrdiff_t stride = tiles->row_words;
	for (int32_t word = span.x1 / WORD_BITS; word * WORD_BITS < span.x2; word++) {
		const uint64_t mask = word_mask(word, span.x1, span.x2);
		uint64_t *at = row_at(tiles, span.y1) + word;
		for (int32_t row = span.y1; row < span.y2; row++, at += stride) {
			*at = (*at & ~mask) | (value & mask);
		}
	}
}

uint64_t dmg_tiles_mark(struct dmg_tiles *tiles, struct dmg_boxes boxes) {
	const int32_t shift = tiles->shift;
	const size_t stride = (size_t)tiles->row_words;
	uint64_t *const words = tiles->words;
	uint64_t marked = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const uint32_t left = (uint32_t)boxes.items[i].x1 >> shift;
		const uint32_t right = (uint32_t)(boxes.items[i].x2 - 1) >> shift;
		const uint32_t top = (uint32_t)boxes.items[i].y1 >> shift;
		const uint32_t more_rows = ((uint32_t)(boxes.items[i].y2 - 1) >> shift) - top;
		marked += (right - left + 1) * (more_rows + 1);
		if (__builtin_expect((left ^ right) >= WORD_BITS || more_rows > 2, false)) {
			write_span(tiles, to_tiles(shift, boxes.items[i]), UINT64_MAX);
			continue;
		}
		// Up to three rows within one word. Writing a row twice is cheaper than branching.
		const uint64_t mask =
			(UINT64_C(2) << right % WORD_BITS) - (UINT64_C(1) << left % WORD_BITS);
		uint64_t *const first = words + top * stride + left / WORD_BITS;
		uint64_t *const middle = first + (more_rows >> 1) * stride;
		uint64_t *const last = first + more_rows * stride;
		const uint64_t values[] = {*first | mask, *middle | mask, *last | mask};
		*first = values[0];
		*middle = values[1];
		*last = values[2];
	}
	return marked;
}

void dmg_tiles_unmark(struct dmg_tiles *tiles, pixman_box32_t box) {
	const int32_t round_up = (1 << tiles->shift) - 1;
	const pixman_box32_t span = {
		(box.x1 + round_up) >> tiles->shift,
		(box.y1 + round_up) >> tiles->shift,
		box.x2 == tiles->width ? tiles->columns : box.x2 >> tiles->shift,
		box.y2 == tiles->height ? tiles->rows : box.y2 >> tiles->shift,
	};
	if (!dmg_box_is_empty(span)) {
		write_span(tiles, span, 0);
	}
}

static size_t words_in_rows(const struct dmg_tiles *tiles, pixman_box32_t span) {
	return (size_t)(span.y2 - span.y1) * (size_t)tiles->row_words;
}

void dmg_tiles_clear(struct dmg_tiles *tiles, pixman_box32_t extents) {
	const pixman_box32_t span = to_tiles(tiles->shift, extents);
	memset(row_at(tiles, span.y1), 0, words_in_rows(tiles, span) * sizeof(uint64_t));
}

void dmg_tiles_add(struct dmg_tiles *tiles, const struct dmg_tiles *other, pixman_box32_t extents) {
	const pixman_box32_t span = to_tiles(tiles->shift, extents);
	uint64_t *restrict const to = row_at(tiles, span.y1);
	const uint64_t *restrict const from = row_at(other, span.y1);
	const size_t count = words_in_rows(tiles, span);
	for (size_t i = 0; i < count; i++) {
		to[i] |= from[i];
	}
}

/* A popcount that vectorises, since baseline x86-64 has no instruction for it. */
static uint64_t popcount_words(const uint64_t *words, size_t count) {
	enum {
		WORDS_PER_BYTE_SUM = 30
	};
	uint64_t total = 0;
	for (size_t start = 0; start < count; start += WORDS_PER_BYTE_SUM) {
		const size_t end = count - start > WORDS_PER_BYTE_SUM ? start + WORDS_PER_BYTE_SUM : count;
		uint64_t bytes = 0;
		for (size_t i = start; i < end; i++) {
			uint64_t bits = words[i] - ((words[i] >> 1) & 0x5555555555555555);
			bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
			bytes += (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
		}
		const uint64_t pairs = (bytes & 0x00ff00ff00ff00ff) + ((bytes >> 8) & 0x00ff00ff00ff00ff);
		total += (pairs * 0x0001000100010001) >> 48;
	}
	return total;
}

static bool is_marked(const struct dmg_tiles *tiles, int32_t column, int32_t row) {
	return (row_at(tiles, row)[column / WORD_BITS] >> column % WORD_BITS) & 1;
}

uint64_t dmg_tiles_scaled_area(const struct dmg_tiles *tiles, pixman_box32_t extents,
	int32_t scale_x, int32_t scale_y, pixman_box32_t clip) {
	const pixman_box32_t span = to_tiles(tiles->shift, extents);
	const uint64_t width = (uint64_t)scale_x << tiles->shift;
	const uint64_t height = (uint64_t)scale_y << tiles->shift;
	uint64_t area =
		popcount_words(row_at(tiles, span.y1), words_in_rows(tiles, span)) * width * height;

	// The last column and the last row may hang over the edge.
	const uint64_t over_x = (uint64_t)tiles->columns * width - (uint64_t)clip.x2;
	const uint64_t over_y = (uint64_t)tiles->rows * height - (uint64_t)clip.y2;
	area += is_marked(tiles, tiles->columns - 1, tiles->rows - 1) * over_x * over_y;
	area -=
		popcount_words(row_at(tiles, tiles->rows - 1), (size_t)tiles->row_words) * over_y * width;
	for (int32_t row = span.y1; over_x != 0 && row < span.y2; row++) {
		area -= is_marked(tiles, tiles->columns - 1, row) * over_x * height;
	}
	return area;
}

uint64_t dmg_tiles_area(const struct dmg_tiles *tiles, pixman_box32_t extents) {
	return dmg_tiles_scaled_area(
		tiles, extents, 1, 1, (pixman_box32_t){0, 0, tiles->width, tiles->height});
}

/* The 64 bits of the row that end with `bit` of this word. */
static uint64_t window_at(const uint64_t *word, int32_t bit) {
	return word[0] << (WORD_BITS - 1 - bit) | word[-1] >> 1 >> bit;
}

/* As extend_run(), for a run that does not fit one window. */
static pixman_box32_t extend_long_run(const struct dmg_tiles *tiles, int32_t end, int32_t row) {
	const int32_t bit = end % WORD_BITS;
	const uint64_t *const last = row_at(tiles, row) + end / WORD_BITS;
	int32_t windows = 0;
	uint64_t gaps = ~window_at(last, bit) & (UINT64_MAX >> 1);
	while (gaps == 0) {
		gaps = ~window_at(last - ++windows, bit);
	}
	const int32_t ones = __builtin_clzll(gaps);
	pixman_box32_t span = {end + 1 - windows * WORD_BITS - ones, row, end, row + 1};
	for (const uint64_t *below = last + tiles->row_words;; below += tiles->row_words, span.y2++) {
		uint64_t differences = (window_at(below - windows, bit) ^ window_at(last - windows, bit)) >>
			(WORD_BITS - 1 - ones);
		for (int32_t i = 0; i < windows; i++) {
			differences |= window_at(below - i, bit) ^ window_at(last - i, bit);
		}
		if (differences != 0) {
			return span;
		}
	}
}

/* The box for the run that ends before column `end`, extended down while the rows repeat it. */
static inline pixman_box32_t extend_run(
	const struct dmg_tiles *tiles, const uint64_t *word, int32_t bit, int32_t end, int32_t row) {
	const uint64_t window = window_at(word, bit);
	const uint64_t gaps = ~window & (UINT64_MAX >> 1);
	if (__builtin_expect(gaps == 0, false)) {
		return extend_long_run(tiles, end, row);
	}
	// A row repeats the run only if the clear bit at each end repeats too.
	const int32_t unrelated = WORD_BITS - 1 - __builtin_clzll(gaps);
	pixman_box32_t span = {end - (WORD_BITS - 2 - unrelated), row, end, row + 1};
	for (word += tiles->row_words; (window_at(word, bit) ^ window) >> unrelated == 0;
		 word += tiles->row_words) {
		span.y2++;
	}
	return span;
}

/* For one word of a row, the bit just after each run that starts a box. */
struct run_ends {
	uint64_t bits;
	int32_t word, row;
};

/*
 * A run starts a box unless the row above has the same run. To find those runs without visiting
 * the others, the bits that differ from the row above are added to the row as one long integer: the
 * carry ripples through each changed run and sets the bit after it.
 */
static struct run_ends *find_ends(
	const struct dmg_tiles *tiles, int32_t row, struct run_ends *out) {
	const uint64_t *word = row_at(tiles, row);
	uint64_t carry = 0;
	uint64_t last_bit = 0;
	uint64_t last_change = 0;
	for (int32_t i = 0; i < tiles->row_words; i++, word++) {
		const uint64_t bits = *word;
		const uint64_t changes = bits ^ word[-tiles->row_words];
		const uint64_t touched = (changes | changes << 1 | last_change) & bits;
		uint64_t sum;
		uint64_t next_carry = __builtin_add_overflow(bits, touched, &sum);
		next_carry |= __builtin_add_overflow(sum, carry, &sum);
		const uint64_t ends = (sum | (changes & (bits << 1 | last_bit))) & ~bits;
		carry = next_carry;
		last_bit = bits >> (WORD_BITS - 1);
		last_change = changes >> (WORD_BITS - 1);
		*out = (struct run_ends){ends, i, row};
		out += ends != 0;
	}
	return out;
}

static pixman_box32_t *extend_runs(
	const struct dmg_tiles *tiles, struct run_ends ends, pixman_box32_t *out) {
	const uint64_t *const word = row_at(tiles, ends.row) + ends.word;
	do {
		const int32_t bit = __builtin_ctzll(ends.bits);
		*out++ =
			to_pixels(tiles, extend_run(tiles, word, bit, ends.word * WORD_BITS + bit, ends.row));
		ends.bits &= ends.bits - 1;
	} while (ends.bits != 0);
	return out;
}

enum {
	/* One row always fits. */
	MAX_RUN_ENDS = DMG_MAX_SIDE / WORD_BITS + 2
};

bool dmg_tiles_to_boxes(const struct dmg_tiles *tiles, pixman_box32_t extents, size_t limit,
	struct dmg_box_array *out) {
	// A local copy cannot alias `out`, so it stays in registers.
	const struct dmg_tiles layout = *tiles;
	const pixman_box32_t span = to_tiles(layout.shift, extents);
	const size_t old_capacity = out->capacity;
	out->count = 0;
	// Collecting the words first avoids a mispredicted branch on each word of sparse damage.
	struct run_ends list[MAX_RUN_ENDS];
	for (int32_t row = span.y1; row < span.y2;) {
		struct run_ends *end = list;
		while (row < span.y2 && end - list + layout.row_words <= MAX_RUN_ENDS) {
			end = find_ends(&layout, row++, end);
		}
		for (const struct run_ends *ends = list; ends < end; ends++) {
			if (out->count > limit || !DMG_RESERVE(out, out->count + DMG_TILES_OVERRUN)) {
				return false;
			}
			out->count =
				(size_t)(extend_runs(&layout, *ends, out->items + out->count) - out->items);
		}
	}
	DMG_RESTORE_HEADROOM(out, old_capacity);
	return out->count <= limit;
}
