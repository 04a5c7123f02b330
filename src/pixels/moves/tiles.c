/* A tile is read only up to its first changed row, so a scroll or video costs little here. */
#include "tiles.h"

/* Returns how many tiles it marks. */
static size_t mark_row(const struct dmg_image_pair *pair, pixman_box32_t band, int32_t y,
	bool is_changed[static DMG_MAX_RUNS], int32_t tiles) {
	struct dmg_changed_run runs[DMG_MAX_RUNS];
	size_t marked = 0;
	for (int32_t first = 0, end = 0; first < tiles; first = end + 1) {
		const bool *next = memchr(is_changed + first, true, (size_t)(tiles - first));
		end = next != NULL ? (int32_t)(next - is_changed) : tiles;
		const int32_t x = band.x1 + first * DMG_RUN;
		const int32_t width = dmg_min((end - first) * DMG_RUN, band.x2 - x);
		const size_t count = width > 0 ? dmg_image_pair_find_changes(pair, x, y, width, runs) : 0;
		for (size_t i = 0; i < count; i++) {
			is_changed[(size_t)first + runs[i].index] = true;
		}
		marked += count;
	}
	return marked;
}

static bool find_in_band(
	const struct dmg_image_pair *pair, pixman_box32_t band, struct dmg_box_array *tiles) {
	const int32_t count = dmg_divide_up(band.x2 - band.x1, DMG_RUN);
	bool is_changed[DMG_MAX_RUNS];
	memset(is_changed, false, (size_t)count);
	size_t marked = 0;
	for (int32_t y = band.y1; y < band.y2 && marked < (size_t)count; y++) {
		marked += mark_row(pair, band, y, is_changed, count);
	}
	if (!DMG_RESERVE(tiles, tiles->count + marked)) {
		return false;
	}
	for (int32_t i = 0; i < count && marked > 0; i++) {
		const int32_t x = band.x1 + i * DMG_RUN;
		if (is_changed[i]) {
			tiles->items[tiles->count++] =
				(pixman_box32_t){x, band.y1, dmg_min(x + DMG_RUN, band.x2), band.y2};
		}
	}
	return true;
}

bool dmg_find_changed_tiles(
	const struct dmg_image_pair *pair, struct dmg_boxes declared, struct dmg_box_array *tiles) {
	const pixman_box32_t whole = {0, 0, pair->after.width, pair->after.height};
	tiles->count = 0;
	for (size_t i = 0; i < declared.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(declared.items[i], whole);
		for (int32_t y = box.y1; y < box.y2 && box.x1 < box.x2; y += DMG_MOVE_TILE_HEIGHT) {
			const pixman_box32_t band = {
				box.x1, y, box.x2, dmg_min(y + DMG_MOVE_TILE_HEIGHT, box.y2)};
			if (!find_in_band(pair, band, tiles)) {
				return false;
			}
		}
	}
	return true;
}
