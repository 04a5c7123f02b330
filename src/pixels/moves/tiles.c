/* A tile is read only up to its first changed row, so a scroll or video costs little here. */
#include "tiles.h"

struct band {
	pixman_box32_t box;
	int32_t tiles, changed_tiles;
	bool is_changed[DMG_MAX_RUNS];
};

static void compare_tiles(
	const struct dmg_image_pair *pair, struct band *band, int32_t y, int32_t first, int32_t end) {
	struct dmg_changed_run runs[DMG_MAX_RUNS];
	const int32_t x = band->box.x1 + first * DMG_RUN;
	const int32_t width = dmg_min((end - first) * DMG_RUN, band->box.x2 - x);
	const size_t count = dmg_image_pair_find_changes(pair, x, y, width, runs);
	for (size_t i = 0; i < count; i++) {
		bool *is_changed = &band->is_changed[(size_t)first + runs[i].index];
		band->changed_tiles += !*is_changed;
		*is_changed = true;
	}
}

static void compare_row(const struct dmg_image_pair *pair, struct band *band, int32_t y) {
	// Stepping over a few tiles takes longer than reading them.
	if (band->changed_tiles * 8 < band->tiles) {
		compare_tiles(pair, band, y, 0, band->tiles);
		return;
	}
	for (int32_t first = 0, end = 0; first < band->tiles; first = ++end) {
		while (end < band->tiles && !band->is_changed[end]) {
			end++;
		}
		if (end > first) {
			compare_tiles(pair, band, y, first, end);
		}
	}
}

static bool find_in_band(
	const struct dmg_image_pair *pair, pixman_box32_t box, struct dmg_box_array *tiles) {
	struct band band;
	band.box = box;
	band.tiles = dmg_divide_up(box.x2 - box.x1, DMG_RUN);
	band.changed_tiles = 0;
	memset(band.is_changed, false, (size_t)band.tiles);
	for (int32_t y = box.y1; y < box.y2 && band.changed_tiles < band.tiles; y++) {
		compare_row(pair, &band, y);
	}
	const size_t count = tiles->count + (size_t)band.changed_tiles;
	if (!DMG_RESERVE(tiles, count)) {
		return false;
	}
	for (int32_t i = 0; i < band.tiles && tiles->count < count; i++) {
		const int32_t x = box.x1 + i * DMG_RUN;
		if (band.is_changed[i]) {
			tiles->items[tiles->count++] =
				(pixman_box32_t){x, box.y1, dmg_min(x + DMG_RUN, box.x2), box.y2};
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
