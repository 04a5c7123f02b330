/* Compares two frames 64 pixels at a time, against a bitmap of the claimed damage. */
#include <damage/debug.h>
#include <string.h>

#include "base/box.h"
#include "pixels/pair.h"

enum {
	/* The claimed damage is rasterised one band of rows at a time, so that nothing is allocated. */
	BAND_WORDS = 2048,
	/* A caller's verdict may lack the members that follow this one. */
	MIN_VERDICT_SIZE = offsetof(struct dmg_verdict, needless_pixels) + sizeof(uint64_t),
};

struct comparison {
	struct dmg_image_pair pair;
	struct dmg_verdict verdict;
};

/* Runs must come in row-major order. */
static void record_missed(struct dmg_verdict *verdict, uint64_t missed, int32_t x, int32_t y) {
	const pixman_box32_t box = {
		x + __builtin_ctzll(missed), y, x + DMG_RUN - __builtin_clzll(missed), y + 1};
	if (verdict->missed_pixels == 0) {
		verdict->first_x = box.x1;
		verdict->first_y = y;
		verdict->missed_bounds = box;
	}
	verdict->missed_bounds = dmg_box_union(verdict->missed_bounds, box);
	verdict->missed_pixels += (uint64_t)__builtin_popcountll(missed);
}

/* A changed pixel that is not claimed was missed. A claimed one that is unchanged is needless. */
static void compare_row(struct comparison *comparison, int32_t y, uint64_t *claim) {
	const int32_t width = comparison->pair.after.width;
	struct dmg_changed_run runs[DMG_MAX_RUNS];
	const size_t count = dmg_image_pair_find_changes(&comparison->pair, 0, y, width, runs);
	for (size_t i = 0; i < count; i++) {
		const uint64_t missed = runs[i].bits & ~claim[runs[i].index];
		if (missed != 0) {
			record_missed(&comparison->verdict, missed, (int32_t)runs[i].index * DMG_RUN, y);
		}
		claim[runs[i].index] &= ~runs[i].bits;
	}
	for (int32_t x = 0; x < width; x += DMG_RUN) {
		if (claim[x / DMG_RUN] != 0) {
			comparison->verdict.needless_pixels +=
				(uint64_t)__builtin_popcountll(claim[x / DMG_RUN]);
		}
	}
}

static void rasterise_claim(
	uint64_t *bitmap, ptrdiff_t row_words, pixman_box32_t band, struct dmg_boxes claimed) {
	for (size_t i = 0; i < claimed.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(claimed.items[i], band);
		if (dmg_box_is_empty(box)) {
			continue;
		}
		for (int32_t x = box.x1 / DMG_RUN * DMG_RUN; x < box.x2; x += DMG_RUN) {
			const uint64_t bits = (UINT64_MAX << dmg_max(box.x1 - x, 0)) &
				(UINT64_MAX >> dmg_max(x + DMG_RUN - box.x2, 0));
			for (int32_t y = box.y1; y < box.y2; y++) {
				bitmap[(y - band.y1) * row_words + x / DMG_RUN] |= bits;
			}
		}
	}
}

static void compare(struct comparison *comparison, struct dmg_boxes claimed) {
	const int32_t width = comparison->pair.after.width;
	const int32_t height = comparison->pair.after.height;
	const ptrdiff_t row_words = (width + DMG_RUN - 1) / DMG_RUN;
	const int32_t band_rows = (int32_t)(BAND_WORDS / row_words);
	for (int32_t top = 0; top < height; top += band_rows) {
		const pixman_box32_t band = {0, top, width, dmg_min(top + band_rows, height)};
		uint64_t bitmap[BAND_WORDS] = {0};
		rasterise_claim(bitmap, row_words, band, claimed);
		for (int32_t y = top; y < band.y2; y++) {
			compare_row(comparison, y, bitmap + (y - top) * row_words);
		}
	}
}

enum dmg_status dmg_verify(pixman_image_t *previous, pixman_image_t *full, struct dmg_boxes claimed,
	struct dmg_verdict *verdict) {
	if (verdict == NULL || verdict->size < MIN_VERDICT_SIZE ||
		(claimed.items == NULL && claimed.count != 0)) {
		return DMG_ERROR_INVALID;
	}
	struct comparison comparison = {.verdict.size = verdict->size};
	const enum dmg_status status = dmg_image_pair_from_images(&comparison.pair, previous, full);
	if (status != DMG_OK) {
		return status;
	}
	if (comparison.pair.after.width != 0) {
		compare(&comparison, claimed);
	}
	memcpy(verdict, &comparison.verdict,
		verdict->size < sizeof(*verdict) ? verdict->size : sizeof(*verdict));
	return DMG_OK;
}
