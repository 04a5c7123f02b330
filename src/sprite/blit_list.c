/*
 * Sorts the sprites into bands of rows. Each row of a large image is on another page of memory, so
 * sprites drawn in z-order alone would miss the cache and the TLB nearly every time.
 */
#include "sprite/blit_list.h"

#include "base/simd.h"
#include "sprite/lookup.h"

enum {
	BAND_SHIFT = 6,
	BAND_HEIGHT = 1 << BAND_SHIFT,
	/* Below either of these, everything stays in the cache anyway. */
	MIN_SPRITES_FOR_BANDS = 256,
	MIN_PIXELS_FOR_BANDS = 256 * 1024,
};

_Static_assert(sizeof(struct dmg_blit_rect) == sizeof(dmg_simd_i16) &&
		offsetof(struct dmg_blit_rect, source_x) == 8,
	"a blit rectangle starts with x, y, width and height");

/* From x1, y1, x2, y2 to x, y, width, height. */
static dmg_simd_i32 box_to_rect(dmg_simd_i32 box) {
	return box - ((dmg_simd_i32){box[0], box[1], box[0], box[1]} & (dmg_simd_i32){0, 0, -1, -1});
}

/* Writes the rectangles of the sprites in `bounds`, from the bottom up. Returns how many. */
static size_t clip_sprites(struct dmg_blit_rect *out, const struct dmg_layer *layer,
	pixman_box32_t bounds, uint64_t *area) {
	const struct dmg_sprite *const sprites = layer->sprites.items;
	const uint32_t *const order = layer->order.items;
	const size_t sprite_count = layer->order.count;
	const dmg_simd_i32 min_rect = {bounds.x1, bounds.y1, 1, 1};
	const dmg_simd_i32 max_box = {bounds.x2, bounds.y2, bounds.x2, bounds.y2};
	size_t count = 0;
	uint64_t sum = 0;
	for (size_t i = 0; i < sprite_count; i++) {
		const struct dmg_sprite *sprite = &sprites[order[i]];
		const dmg_simd_i32 box = dmg_simd_load(&sprite->bounds);
		const dmg_simd_i32 rect = box_to_rect(box);
		if (__builtin_expect(dmg_simd_movemask((rect < min_rect) | (box > max_box)) == 0, true)) {
			// Fast path for an unclipped sprite, whose source starts at 0, 0.
			const dmg_simd_i16 packed = dmg_simd_narrow(rect, (dmg_simd_i32){0});
			memcpy(&out[count], &packed, sizeof(packed));
			out[count++].source = sprite->source;
			sum += (uint32_t)((sprite->bounds.x2 - sprite->bounds.x1) *
				(sprite->bounds.y2 - sprite->bounds.y1));
			continue;
		}
		const pixman_box32_t part = dmg_box_intersect(sprite->bounds, bounds);
		if (!dmg_box_is_empty(part)) {
			out[count++] = dmg_sprite_blit_rect(sprite, part);
			sum += dmg_box_area(part);
		}
	}
	*area = sum;
	return count;
}

static uint32_t last_band(const struct dmg_blit_rect *rect) {
	return (uint32_t)(rect->y + rect->height - 1) >> BAND_SHIFT;
}

/* First pass of a counting sort: finds where each band starts. Returns the number of pieces. */
static uint64_t count_pieces(
	uint32_t *starts, size_t bands, const struct dmg_blit_rect *rects, size_t count) {
	memset(starts, 0, bands * sizeof(*starts));
	for (size_t i = 0; i < count; i++) {
		uint32_t band = rects[i].y >> BAND_SHIFT;
		starts[band]++;
		while (__builtin_expect(band < last_band(&rects[i]), false)) {
			starts[++band]++;
		}
	}
	uint64_t total = 0;
	for (size_t band = 0; band < bands; band++) {
		const uint32_t pieces = starts[band];
		starts[band] = (uint32_t)total;
		total += pieces;
	}
	return total;
}

/* Second pass: splits the rectangles at band edges. Advances each band's cursor to its end. */
static void scatter_pieces(
	struct dmg_blit_rect *out, uint32_t *cursors, const struct dmg_blit_rect *rects, size_t count) {
	for (size_t i = 0; i < count; i++) {
		uint32_t band = rects[i].y >> BAND_SHIFT;
		const uint32_t last = last_band(&rects[i]);
		struct dmg_blit_rect *piece = &out[cursors[band]++];
		*piece = rects[i];
		while (__builtin_expect(band < last, false)) {
			struct dmg_blit_rect *rest = &out[cursors[++band]++];
			const uint16_t above = (uint16_t)((band << BAND_SHIFT) - piece->y);
			*rest = *piece;
			rest->y = (uint16_t)(piece->y + above);
			rest->source_y = (uint16_t)(piece->source_y + above);
			rest->height = (uint16_t)(piece->height - above);
			piece->height = above;
			piece = rest;
		}
	}
}

bool dmg_blit_list_build(
	struct dmg_blit_list *list, struct dmg_layer *layer, pixman_box32_t bounds) {
	const size_t bands = (size_t)(bounds.y2 >> BAND_SHIFT) + 1;
	list->frame = 0;
	list->bounds = bounds;
	if (!dmg_layer_update_order(layer) || !DMG_RESERVE(&list->band_ends, bands) ||
		!DMG_RESERVE(&list->rects, layer->order.count + 1)) {
		return false;
	}
	// Tall sprites gain nothing from bands, and would be cut into many pieces.
	const bool wants_bands = layer->order.count >= MIN_SPRITES_FOR_BANDS &&
		dmg_box_area(bounds) >= MIN_PIXELS_FOR_BANDS &&
		layer->sprite_area <= (uint64_t)layer->order.count * BAND_HEIGHT * BAND_HEIGHT;
	if (wants_bands && DMG_RESERVE(&layer->batch, layer->order.count)) {
		const size_t count = clip_sprites(layer->batch.items, layer, bounds, &list->area);
		const uint64_t pieces =
			count_pieces(list->band_ends.items, bands, layer->batch.items, count);
		if (pieces <= 3 * (uint64_t)count && DMG_RESERVE(&list->rects, (size_t)pieces)) {
			scatter_pieces(list->rects.items, list->band_ends.items, layer->batch.items, count);
			list->rects.count = (size_t)pieces;
			list->band_ends.count = bands;
			list->band_height = BAND_HEIGHT;
			return true;
		}
	}
	list->rects.count = clip_sprites(list->rects.items, layer, bounds, &list->area);
	list->band_ends.items[0] = (uint32_t)list->rects.count;
	list->band_ends.count = 1;
	list->band_height = bounds.y2;
	return true;
}
