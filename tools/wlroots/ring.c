/*
 * wlroots keeps each frame's damage exactly, and takes the bounding box only of the sum that it
 * returns. So the ring stays wlroots' own, and the sum is formed a second time here.
 */
#include "ring.h"

#include <damage/damage.h>
#include <wlr/types/wlr_damage_ring.h>

enum {
	/* Up to this many rectangles, wlroots returns them as they are. */
	STOCK_MAX_RECTS = 20,
	/* Costs in pixels of a large copy: of a rectangle in wlr_scene and the renderer, and of a row.
	 */
	RECT_COST = 400,
	ROW_COST = 48,
	/* What finding a cover costs, in the same pixels: at least, and for each rectangle. */
	COVER_COST = 130000,
	COVER_RECT_COST = 20,
	/* A region cuts a cover's boxes into bands, so few of them are many rectangles. */
	COVER_BOXES = 32,
	COVER_TILE_SIZE = 32,
	/* At a higher cost, the search works in cells of 64 tiles, which are wider than a screen. */
	COVER_BOX_COST = 255,
	/* Damage that is sampled in more cells of a grid over its bounding box has no useful cover. */
	GRID_SIDE = 8,
	MAX_GRID_CELLS = 40,
	GRID_SAMPLES = 256,
};

/* Kept for the life of the process, and as large as the largest output. */
static struct dmg_accumulator *accumulator;
static int32_t accumulator_width, accumulator_height;

static uint64_t paint_cost(const pixman_region32_t *region) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	uint64_t cost = dmg_boxes_area(boxes);
	for (size_t i = 0; i < boxes.count; i++) {
		cost += RECT_COST + ROW_COST * (uint64_t)(boxes.items[i].y2 - boxes.items[i].y1);
	}
	return cost;
}

static int32_t grid_cell(int32_t position, int32_t start, int32_t end) {
	return (int32_t)(((int64_t)position - start) * GRID_SIDE / ((int64_t)end - start));
}

static bool is_spread_out(const pixman_region32_t *region) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(region);
	const pixman_box32_t bounds = region->extents;
	const size_t samples = boxes.count < GRID_SAMPLES ? boxes.count : GRID_SAMPLES;
	uint64_t cells = 0;
	for (size_t i = 0; i < samples; i++) {
		const pixman_box32_t box = boxes.items[i * boxes.count / samples];
		const uint64_t columns = (2U << grid_cell(box.x2 - 1, bounds.x1, bounds.x2)) -
			(1U << grid_cell(box.x1, bounds.x1, bounds.x2));
		const int32_t last_row = grid_cell(box.y2 - 1, bounds.y1, bounds.y2);
		for (int32_t row = grid_cell(box.y1, bounds.y1, bounds.y2); row <= last_row; row++) {
			cells |= columns << (row * GRID_SIDE);
		}
	}
	return __builtin_popcountll(cells) > MAX_GRID_CELLS;
}

static bool fit_accumulator(int32_t width, int32_t height) {
	if (accumulator != NULL && width <= accumulator_width && height <= accumulator_height) {
		return true;
	}
	dmg_accumulator_destroy(accumulator);
	accumulator = NULL;
	accumulator_width = width > accumulator_width ? width : accumulator_width;
	accumulator_height = height > accumulator_height ? height : accumulator_height;
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = COVER_BOXES, .tile_size = COVER_TILE_SIZE};
	return dmg_accumulator_create(accumulator_width, accumulator_height, &options, &accumulator) ==
		DMG_OK;
}

/* Replaces `region` with a cover inside its bounding box. Returns false on failure. */
static bool coarsen(pixman_region32_t *region) {
	const pixman_box32_t bounds = region->extents;
	// A ring need not have bounds.
	if (bounds.x1 < 0 || bounds.y1 < 0 || bounds.x2 > DMG_MAX_SIDE || bounds.y2 > DMG_MAX_SIDE ||
		!fit_accumulator(bounds.x2, bounds.y2)) {
		return false;
	}
	dmg_accumulator_clear(accumulator);
	dmg_accumulator_add_region(accumulator, region, 0, 0);
	const struct dmg_cover cover =
		dmg_accumulator_cover(accumulator, (struct dmg_budget){COVER_BOXES, COVER_BOX_COST});
	return dmg_region_set_boxes(region, cover.boxes) == DMG_OK &&
		dmg_region_intersect_box(region, region, bounds) == DMG_OK;
}

static bool take_if_cheaper(pixman_region32_t *damage, pixman_region32_t *candidate) {
	if (pixman_region32_n_rects(candidate) > RING_MAX_RECTS ||
		paint_cost(candidate) >= paint_cost(damage)) {
		return false;
	}
	const pixman_region32_t old = *damage;
	*damage = *candidate;
	*candidate = old;
	return true;
}

/* Replaces `damage` with `exact`, or else a cover of it, if that is cheaper. Spoils `exact`. */
static void narrow(pixman_region32_t *damage, pixman_region32_t *exact) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(exact);
	if (boxes.count <= STOCK_MAX_RECTS || take_if_cheaper(damage, exact)) {
		return;
	}
	// The search may find nothing, so it must be cheap beside the most that it can save.
	const uint64_t search = COVER_COST + COVER_RECT_COST * boxes.count;
	if (!is_spread_out(exact) && dmg_boxes_area(boxes) + 2 * search < paint_cost(damage) &&
		coarsen(exact)) {
		take_if_cheaper(damage, exact);
	}
}

/* Sums the damage since `buffer` was painted. Returns false for a new buffer. */
static bool sum_since(
	const struct wlr_damage_ring *ring, const struct wlr_buffer *buffer, pixman_region32_t *sum) {
	dmg_region_union(sum, sum, &ring->current);
	// Newest first. Each entry has the damage between its buffer and the next older one.
	const struct wlr_damage_ring_buffer *entry;
	wl_list_for_each (entry, &ring->buffers, link) {
		if (entry->buffer == buffer) {
			return true;
		}
		dmg_region_union(sum, sum, &entry->damage);
	}
	return false;
}

void ring_rotate(ring_rotate_function *stock, struct wlr_damage_ring *ring,
	struct wlr_buffer *buffer, pixman_region32_t *damage) {
	pixman_region32_t exact;
	pixman_region32_init(&exact);
	const bool is_known = sum_since(ring, buffer, &exact);
	stock(ring, buffer, damage);
	if (is_known) {
		narrow(damage, &exact);
	}
	pixman_region32_fini(&exact);
}

void ring_query(
	ring_query_function *stock, struct wlr_damage_ring *ring, int age, pixman_region32_t *damage) {
	stock(ring, age, damage);
	if (age < 1 || age > 1 + WLR_DAMAGE_RING_PREVIOUS_LEN) {
		return;
	}
	pixman_region32_t exact;
	pixman_region32_init(&exact);
	dmg_region_union(&exact, &exact, &ring->current);
	for (size_t back = 0; back + 1 < (size_t)age; back++) {
		const size_t slot = (ring->previous_idx + back) % WLR_DAMAGE_RING_PREVIOUS_LEN;
		dmg_region_union(&exact, &exact, &ring->previous[slot]);
	}
	narrow(damage, &exact);
	pixman_region32_fini(&exact);
}
