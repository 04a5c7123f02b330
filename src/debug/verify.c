/* Compares two frames 64 pixels at a time, against a bitmap of the claimed damage. */
#include <damage/debug.h>

#include "pixels/plane.h"
#include "region/box.h"

enum {
	/* Pixels in a word of a bitmap. */
	RUN = 64,
	/* The claim is drawn one band of rows at a time, so that nothing is allocated. */
	BAND_WORDS = 2048,
};

struct comparison {
	struct dmg_plane previous, full;
	size_t pixel_bytes;
	/* The bits that are not padding, for pixels of up to four bytes. */
	uint32_t defined;
	struct dmg_verdict verdict;
};

static uint32_t defined_bits(const struct dmg_plane *plane) {
	const uint32_t format = (uint32_t)plane->format;
	const uint32_t depth = PIXMAN_FORMAT_DEPTH(format);
	// Indexed formats declare no channels.
	if (depth == 0 || depth >= 32) {
		return UINT32_MAX;
	}
	const uint32_t type = PIXMAN_FORMAT_TYPE(format);
	const bool padding_is_low = type == PIXMAN_TYPE_BGRA || type == PIXMAN_TYPE_RGBA;
	return ((1U << depth) - 1) << (padding_is_low ? (uint32_t)plane->bits - depth : 0);
}

static inline uint32_t load(const uint8_t *pixel, size_t bytes) {
	uint32_t word;
	uint16_t half;
	switch (bytes) {
	case sizeof(word):
		memcpy(&word, pixel, sizeof(word));
		return word;
	case sizeof(half):
		memcpy(&half, pixel, sizeof(half));
		return half;
	default:
		return *pixel;
	}
}

/* Inlined with constant sizes, this loop is vectorised. */
static inline void flag_changes(uint8_t *restrict flags, const uint8_t *a, const uint8_t *b,
	size_t count, size_t bytes, uint32_t defined) {
	for (size_t i = 0; i < count; i++) {
		flags[i] = ((load(a + i * bytes, bytes) ^ load(b + i * bytes, bytes)) & defined) != 0;
	}
}

/* Bit i of the result is flag i, which is 0 or 1. */
static uint64_t pack_flags(const uint8_t flags[RUN]) {
	uint64_t bits = 0;
	for (size_t i = 0; i < RUN; i += 8) {
		uint64_t eight;
		memcpy(&eight, flags + i, sizeof(eight));
		// Each multiplier gathers the low bits of eight bytes in the top one.
		const uint64_t gather =
			__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080U : 0x8040201008040201U;
		bits |= (eight * gather >> 56) << i;
	}
	return bits;
}

/* Returns a bit for each of up to RUN pixels that differs. */
static uint64_t changes_in_run(
	const struct comparison *comparison, const uint8_t *a, const uint8_t *b, size_t count) {
	const size_t bytes = comparison->pixel_bytes;
	if (memcmp(a, b, count * bytes) == 0) {
		return 0;
	}
	uint8_t flags[RUN] = {0};
	if (bytes == 4 && count == RUN) {
		flag_changes(flags, a, b, RUN, 4, comparison->defined);
	} else if (bytes <= 2 || bytes == 4) {
		flag_changes(flags, a, b, count, bytes, comparison->defined);
	} else {
		// No format of these sizes has padding.
		for (size_t i = 0; i < count; i++) {
			flags[i] = memcmp(a + i * bytes, b + i * bytes, bytes) != 0;
		}
	}
	return pack_flags(flags);
}

/* Runs must come in reading order. */
static void note_missed(struct dmg_verdict *verdict, uint64_t missed, int32_t x, int32_t y) {
	const pixman_box32_t box = {
		x + __builtin_ctzll(missed), y, x + RUN - __builtin_clzll(missed), y + 1};
	if (verdict->missed_pixels == 0) {
		verdict->first_x = box.x1;
		verdict->first_y = y;
		verdict->missed_bounds = box;
	}
	verdict->missed_bounds = dmg_box_join(verdict->missed_bounds, box);
	verdict->missed_pixels += (uint64_t)__builtin_popcountll(missed);
}

static void compare_row(struct comparison *comparison, int32_t y, const uint64_t *claim) {
	const uint8_t *previous = dmg_plane_at(&comparison->previous, 0, y);
	const uint8_t *full = dmg_plane_at(&comparison->full, 0, y);
	const int32_t width = comparison->full.width;
	for (int32_t x = 0; x < width; x += RUN) {
		const size_t offset = (size_t)x * comparison->pixel_bytes;
		const uint64_t changed = changes_in_run(
			comparison, previous + offset, full + offset, (size_t)dmg_min(RUN, width - x));
		const uint64_t claimed = claim[x / RUN];
		if ((changed & ~claimed) != 0) {
			note_missed(&comparison->verdict, changed & ~claimed, x, y);
		}
		if ((claimed & ~changed) != 0) {
			comparison->verdict.needless_pixels +=
				(uint64_t)__builtin_popcountll(claimed & ~changed);
		}
	}
}

static void draw_claim(
	uint64_t *bitmap, ptrdiff_t row_words, pixman_box32_t band, struct dmg_boxes claimed) {
	for (size_t i = 0; i < claimed.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(claimed.items[i], band);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		for (int32_t x = box.x1 / RUN * RUN; x < box.x2; x += RUN) {
			const uint64_t bits = (UINT64_MAX << dmg_max(box.x1 - x, 0)) &
				(UINT64_MAX >> dmg_max(x + RUN - box.x2, 0));
			for (int32_t y = box.y1; y < box.y2; y++) {
				bitmap[(y - band.y1) * row_words + x / RUN] |= bits;
			}
		}
	}
}

static void compare(struct comparison *comparison, struct dmg_boxes claimed) {
	const int32_t width = comparison->full.width;
	const int32_t height = comparison->full.height;
	const ptrdiff_t row_words = (width + RUN - 1) / RUN;
	const int32_t band_rows = (int32_t)(BAND_WORDS / row_words);
	for (int32_t top = 0; top < height; top += band_rows) {
		const pixman_box32_t band = {0, top, width, dmg_min(top + band_rows, height)};
		uint64_t bitmap[BAND_WORDS] = {0};
		draw_claim(bitmap, row_words, band, claimed);
		for (int32_t y = top; y < band.y2; y++) {
			compare_row(comparison, y, bitmap + (y - top) * row_words);
		}
	}
}

static enum dmg_status read_images(
	struct comparison *comparison, pixman_image_t *previous, pixman_image_t *full) {
	enum dmg_status status = dmg_plane_from_image(&comparison->previous, previous);
	if (status == DMG_OK) {
		status = dmg_plane_from_image(&comparison->full, full);
	}
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_plane *plane = &comparison->full;
	// In YUY2, neighbours share their colour, so a pixel has no bytes of its own.
	if (plane->format != comparison->previous.format || plane->bits % 8 != 0 ||
		plane->format == PIXMAN_yuy2) {
		return DMG_ERROR_FORMAT;
	}
	if (plane->width != comparison->previous.width ||
		plane->height != comparison->previous.height) {
		return DMG_ERROR_INVALID;
	}
	comparison->pixel_bytes = (size_t)plane->bits / 8;
	comparison->defined = defined_bits(plane);
	return DMG_OK;
}

enum dmg_status dmg_verify(pixman_image_t *previous, pixman_image_t *full, struct dmg_boxes claimed,
	struct dmg_verdict *verdict) {
	if (verdict == NULL || verdict->size < sizeof(*verdict) ||
		(claimed.items == NULL && claimed.count != 0)) {
		return DMG_ERROR_INVALID;
	}
	struct comparison comparison = {.verdict.size = verdict->size};
	const enum dmg_status status = read_images(&comparison, previous, full);
	if (status != DMG_OK) {
		return status;
	}
	if (comparison.full.width != 0) {
		compare(&comparison, claimed);
	}
	*verdict = comparison.verdict;
	return DMG_OK;
}
