/*
 * The move detector finds the changed tiles, searches them for moves, does those moves in the
 * shadow, and refines it. Every copied pixel is compared, so the plan is exact whatever the search,
 * which only samples, believed.
 */
#include <damage/moves.h>

#include "accumulator/accumulator.h"
#include "backoff.h"
#include "pixels/compare.h"
#include "search.h"
#include "tiles.h"

enum {
	/* Fewer changed pixels than this, counted in whole tiles, are not worth a search. */
	MIN_AREA = 4096,
	/* What is left of a move that others have cut is drawn if it is smaller than this. */
	MIN_COPY_AREA = 512,
	MIN_BOX_LIMIT = 64,
};

struct dmg_move_detector {
	struct dmg_frames frames;
	struct dmg_box_array changed, due;
	struct dmg_backoff backoff;
	struct dmg_move_search search;
	struct dmg_accumulator *draw;
	struct dmg_copy copies[DMG_MAX_MOVES];
	uint32_t calls;
};

enum dmg_status dmg_move_detector_create(struct dmg_move_detector **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_move_detector *detector = calloc(1, sizeof(*detector));
	const enum dmg_status status = detector != NULL
		? dmg_accumulator_create(0, 0, NULL, &detector->draw)
		: DMG_ERROR_NO_MEMORY;
	if (status != DMG_OK) {
		free(detector);
		return status;
	}
	*out = detector;
	return DMG_OK;
}

void dmg_move_detector_destroy(struct dmg_move_detector *detector) {
	if (detector == NULL) {
		return;
	}
	free(detector->changed.items);
	free(detector->due.items);
	free(detector->backoff.cells.items);
	free(detector->search.index.buckets.items);
	free(detector->search.fit.scores.items);
	free(detector->search.fit.sums.items);
	dmg_accumulator_destroy(detector->draw);
	free(detector);
}

static void trim(struct dmg_move_detector *detector) {
	DMG_TRIM_SCRATCH(&detector->changed);
	DMG_TRIM_SCRATCH(&detector->due);
	DMG_TRIM(&detector->backoff.cells);
	DMG_TRIM_SCRATCH(&detector->search.index.buckets);
	DMG_TRIM_SCRATCH(&detector->search.fit.scores);
	DMG_TRIM_SCRATCH(&detector->search.fit.sums);
}

/* Counts overlaps again, and stops at `limit`. */
static bool has_area(struct dmg_boxes boxes, pixman_box32_t bounds, uint64_t limit) {
	uint64_t area = 0;
	for (size_t i = 0; i < boxes.count && area < limit; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], bounds);
		area += dmg_box_is_empty(box) ? 0 : dmg_box_area(box);
	}
	return area >= limit;
}

static bool is_large(struct dmg_boxes boxes, pixman_box32_t bounds) {
	return has_area(boxes, bounds, MIN_AREA);
}

/* Boxes that overlap much, or outnumber the frame's tiles, would cost more than the whole frame. */
static struct dmg_boxes bound_work(struct dmg_boxes declared, const pixman_box32_t *bounds) {
	const uint64_t area = dmg_box_area(*bounds);
	const bool is_costly = declared.count > MIN_BOX_LIMIT + area / DMG_RUN / DMG_MOVE_TILE_HEIGHT ||
		has_area(declared, *bounds, area + 1);
	return is_costly ? (struct dmg_boxes){bounds, 1} : declared;
}

/* Keeps the order. */
static void drop_slivers(struct dmg_move_set *moves) {
	size_t count = 0;
	for (size_t i = 0; i < moves->count; i++) {
		if (dmg_box_area(moves->items[i].target) >= MIN_COPY_AREA) {
			moves->items[count++] = moves->items[i];
		}
	}
	moves->count = count;
}

static void find_moves(struct dmg_move_detector *detector) {
	struct dmg_frames *frames = &detector->frames;
	const struct dmg_boxes changed = dmg_box_array_view(&detector->changed);
	if (!is_large(changed, frames->bounds) ||
		!dmg_backoff_select(&detector->backoff, frames->bounds, changed, &detector->due) ||
		!is_large(dmg_box_array_view(&detector->due), frames->bounds)) {
		return;
	}
	dmg_move_search_run(&detector->search, frames, changed, dmg_box_array_view(&detector->due));
	drop_slivers(&frames->moves);
	dmg_move_set_order(&frames->moves, (struct dmg_move_fallback){0});
	drop_slivers(&frames->moves);
	for (size_t i = 0; i < frames->moves.count; i++) {
		const struct dmg_move move = frames->moves.items[i];
		dmg_backoff_reset(&detector->backoff, move.target);
		dmg_backoff_reset(&detector->backoff, dmg_box_translate(move.target, -move.dx, -move.dy));
	}
}

static void move_in_shadow(
	const struct dmg_image_pair *pair, pixman_image_t *shadow, const struct dmg_move *move) {
	const pixman_box32_t box = move->target;
	const struct dmg_boxes clip = {&box, 1};
	if (dmg_image_blit(shadow, clip, shadow, NULL, move->dx, move->dy) == DMG_OK) {
		return;
	}
	// Indexed formats can be compared, but a blit refuses them.
	for (int32_t i = 0; i < box.y2 - box.y1; i++) {
		const int32_t y = move->dy > 0 ? box.y2 - 1 - i : box.y1 + i;
		memmove(dmg_plane_at(&pair->before, box.x1, y),
			dmg_plane_at(&pair->before, box.x1 - move->dx, y - move->dy),
			(size_t)(box.x2 - box.x1) * pair->pixel_bytes);
	}
}

/* Whether the move, which is yet to be done, gets every pixel right. */
static bool is_exact(const struct dmg_image_pair *pair, struct dmg_move move) {
	const pixman_box32_t box = move.target;
	struct dmg_image_pair aligned = *pair;
	aligned.before.pixels = dmg_plane_at(&pair->before, box.x1 - move.dx, box.y1 - move.dy);
	aligned.after.pixels = dmg_plane_at(&pair->after, box.x1, box.y1);
	struct dmg_changed_run runs[DMG_MAX_RUNS];
	size_t wrong = 0;
	for (int32_t y = 0; y < box.y2 - box.y1 && wrong == 0; y++) {
		wrong = dmg_image_pair_find_changes(&aligned, 0, y, box.x2 - box.x1, runs);
	}
	return wrong == 0;
}

/* Compares a band before it moves: that fetches both frames at once, and leaves them in cache. */
static void move_and_refine(
	struct dmg_move_detector *detector, pixman_image_t *shadow, struct dmg_move move) {
	const struct dmg_image_pair *pair = &detector->frames.pair;
	const pixman_box32_t box = move.target;
	const int32_t bands = dmg_divide_up(box.y2 - box.y1, DMG_MOVE_TILE_HEIGHT);
	for (int32_t i = 0; i < bands; i++) {
		move.target.y1 = box.y1 + (move.dy > 0 ? bands - 1 - i : i) * DMG_MOVE_TILE_HEIGHT;
		move.target.y2 = dmg_min(move.target.y1 + DMG_MOVE_TILE_HEIGHT, box.y2);
		const bool needs_refining = !is_exact(pair, move);
		move_in_shadow(pair, shadow, &move);
		if (needs_refining) {
			dmg_image_pair_refine(pair, (struct dmg_boxes){&move.target, 1}, detector->draw);
		}
	}
}

/* Leaves the tiles that no move covers, joined into rows, which are faster to refine. */
static void join_unmoved(struct dmg_box_array *tiles, const struct dmg_move_set *moves) {
	size_t count = 0;
	for (size_t i = 0; i < tiles->count; i++) {
		const pixman_box32_t tile = tiles->items[i];
		if (dmg_move_set_covers(moves, tile)) {
			continue;
		}
		pixman_box32_t *last = &tiles->items[count > 0 ? count - 1 : 0];
		if (count > 0 && last->x2 == tile.x1 && last->y1 == tile.y1 && last->y2 == tile.y2) {
			last->x2 = tile.x2;
		} else {
			tiles->items[count++] = tile;
		}
	}
	tiles->count = count;
}

enum dmg_status dmg_move_detector_refine(struct dmg_move_detector *detector, pixman_image_t *shadow,
	pixman_image_t *image, struct dmg_boxes declared, struct dmg_copy_plan *out) {
	if (detector == NULL || out == NULL || (declared.items == NULL && declared.count != 0)) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_frames *frames = &detector->frames;
	const enum dmg_status status = dmg_image_pair_from_images(&frames->pair, shadow, image);
	if (status != DMG_OK) {
		return status;
	}
	if (dmg_trim_is_due(&detector->calls)) {
		trim(detector);
	}
	frames->bounds = (pixman_box32_t){0, 0, frames->pair.after.width, frames->pair.after.height};
	frames->moves.count = 0;
	dmg_backoff_begin_frame(&detector->backoff);
	dmg_accumulator_clear(detector->draw);
	dmg_accumulator_resize(detector->draw, frames->bounds.x2, frames->bounds.y2);
	if (is_large(declared, frames->bounds) &&
		dmg_find_changed_tiles(
			&frames->pair, bound_work(declared, &frames->bounds), &detector->changed)) {
		find_moves(detector);
		join_unmoved(&detector->changed, &frames->moves);
		declared = dmg_box_array_view(&detector->changed);
	}
	for (size_t i = 0; i < frames->moves.count; i++) {
		move_and_refine(detector, shadow, frames->moves.items[i]);
	}
	dmg_image_pair_refine(&frames->pair, declared, detector->draw);
	*out =
		dmg_move_set_plan(&frames->moves, detector->copies, dmg_accumulator_boxes(detector->draw));
	return DMG_OK;
}
