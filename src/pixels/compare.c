/* Refines declared damage to the bounding box of the changed pixels in each 16x16 cell. */
#include "compare.h"

#include "base/box.h"

enum {
	/* Changes are reported as one bounding box for each square cell of this side. */
	CELL = 16,
	BATCH_BOXES = 128,
};

/* Which columns and rows have changes, in 16 bits for each of the four cells of a run. */
struct cells {
	uint64_t columns, rows;
};

struct refinement {
	struct dmg_image_pair pair;
	bool updates_shadow;
	struct dmg_accumulator *changes;
	size_t count;
	pixman_box32_t batch[BATCH_BOXES];
};

static void update_shadow(const struct dmg_image_pair *pair, pixman_box32_t box) {
	const size_t bytes = (size_t)(box.x2 - box.x1) * pair->pixel_bytes;
	for (int32_t y = box.y1; y < box.y2; y++) {
		memmove(
			dmg_plane_at(&pair->before, box.x1, y), dmg_plane_at(&pair->after, box.x1, y), bytes);
	}
}

static void flush(struct refinement *refinement) {
	dmg_accumulator_add_boxes(
		refinement->changes, (struct dmg_boxes){refinement->batch, refinement->count});
	refinement->count = 0;
}

/* Only what is reported is copied, so the two agree even if a client is drawing meanwhile. */
static void report(struct refinement *refinement, pixman_box32_t box) {
	if (dmg_box_is_empty(box)) {
		return;
	}
	if (refinement->updates_shadow) {
		update_shadow(&refinement->pair, box);
	}
	refinement->batch[refinement->count++] = box;
	if (refinement->count == BATCH_BOXES) {
		flush(refinement);
	}
}

/* Sets the lowest bit of each cell that has any bit set. */
static uint64_t occupied_cells(uint64_t bits) {
	const uint64_t low = 0x7fff7fff7fff7fffU;
	return ((((bits & low) + low) | bits) & ~low) >> (CELL - 1);
}

/* The cell's bits begin at `shift`, and are not all zero. The run begins at (x, y). */
static pixman_box32_t cell_bounds(struct cells cells, int shift, int32_t x, int32_t y) {
	const uint32_t columns = (uint16_t)(cells.columns >> shift);
	const uint32_t rows = (uint16_t)(cells.rows >> shift);
	return (pixman_box32_t){x + shift + __builtin_ctz(columns), y + __builtin_ctz(rows),
		x + shift + 32 - __builtin_clz(columns), y + 32 - __builtin_clz(rows)};
}

static void report_band(
	struct refinement *refinement, pixman_box32_t band, const struct cells *cells) {
	pixman_box32_t pending = {0};
	for (int32_t x = band.x1; x < band.x2; x += DMG_RUN, cells++) {
		for (uint64_t remaining = occupied_cells(cells->columns); remaining != 0;
			 remaining &= remaining - 1) {
			const pixman_box32_t box = cell_bounds(*cells, __builtin_ctzll(remaining), x, band.y1);
			if (box.x1 == pending.x2 && box.y1 == pending.y1 && box.y2 == pending.y2) {
				pending.x2 = box.x2;
			} else {
				report(refinement, pending);
				pending = box;
			}
		}
	}
	report(refinement, pending);
}

static void refine_band(struct refinement *refinement, pixman_box32_t band) {
	const int32_t width = band.x2 - band.x1;
	struct cells cells[DMG_MAX_RUNS];
	memset(cells, 0, (size_t)(width + DMG_RUN - 1) / DMG_RUN * sizeof(*cells));
	for (int32_t y = band.y1; y < band.y2; y++) {
		struct dmg_changed_run runs[DMG_MAX_RUNS];
		const size_t count =
			dmg_image_pair_find_changes(&refinement->pair, band.x1, y, width, runs);
		for (size_t i = 0; i < count; i++) {
			cells[runs[i].index].columns |= runs[i].bits;
			cells[runs[i].index].rows |= occupied_cells(runs[i].bits) << (y - band.y1);
		}
	}
	report_band(refinement, band, cells);
}

static void refine(const struct dmg_image_pair *pair, struct dmg_boxes declared,
	struct dmg_accumulator *changes, bool updates_shadow) {
	struct refinement refinement;
	refinement.pair = *pair;
	refinement.updates_shadow = updates_shadow;
	refinement.changes = changes;
	refinement.count = 0;
	const pixman_box32_t whole = {0, 0, pair->after.width, pair->after.height};
	for (size_t i = 0; i < declared.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(declared.items[i], whole);
		for (int32_t y = box.y1; y < box.y2 && box.x1 < box.x2; y += CELL) {
			refine_band(
				&refinement, (pixman_box32_t){box.x1, y, box.x2, dmg_min(y + CELL, box.y2)});
		}
	}
	flush(&refinement);
}

void dmg_image_pair_refine(
	const struct dmg_image_pair *pair, struct dmg_boxes declared, struct dmg_accumulator *changes) {
	refine(pair, declared, changes, true);
}

static enum dmg_status refine_images(pixman_image_t *before, pixman_image_t *after,
	struct dmg_boxes declared, struct dmg_accumulator *changes, bool updates_shadow) {
	if (changes == NULL || (declared.items == NULL && declared.count != 0)) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_image_pair pair;
	const enum dmg_status status = dmg_image_pair_from_images(&pair, before, after);
	if (status == DMG_OK) {
		refine(&pair, declared, changes, updates_shadow);
	}
	return status;
}

enum dmg_status dmg_image_compare(pixman_image_t *before, pixman_image_t *after,
	struct dmg_boxes declared, struct dmg_accumulator *changes) {
	return refine_images(before, after, declared, changes, false);
}

enum dmg_status dmg_image_refine(pixman_image_t *shadow, pixman_image_t *image,
	struct dmg_boxes declared, struct dmg_accumulator *changes) {
	return refine_images(shadow, image, declared, changes, true);
}
