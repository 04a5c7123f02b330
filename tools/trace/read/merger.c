/*
 * N rectangles can need N * N disjoint boxes. A pixman region starts a band at each top or bottom
 * edge, and cuts every rectangle that crosses it:
 *
 *     A....      1....
 *     A.B..      2.3..
 *     A.B.C      4.5.6
 *     ..B.C      ..7.8
 *     ....C      ....9
 *
 * These pieces can be counted in linear time without making them. For the input, their number is
 * the work of a sweep, and for its disjoint result, the size of the region.
 *
 * Both are charged to a token bucket. Each rectangle of the trace pays for a few boxes, and a debt
 * of one largest result is allowed, so an occasional intricate frame is exact. Damage that would
 * pass that limit is rounded outward to tiles, as fine as its own rectangles pay for.
 */
#include "merger.h"

#include "base/box.h"

enum {
	BOXES_PER_RECT = 64,
	/* A sweep handles this many pieces in the time that one box takes to make and print. */
	PIECES_PER_BOX = 16,
	/* What sorting and covering an input box costs, in the same unit. */
	INPUT_COST = 4,
	/* Within this area, pixels bound the result, so only the input has to be paid for. */
	MAX_FREE_AREA = 1920 * 1080,
	MIN_TILE_SIZE = 4,
	MAX_TILE_SIZE = 1024,
	MIN_ROUNDED_BOXES = 1024,
	/* Rounded damage is not worth the time of a largest result. */
	MAX_ROUNDED_BOXES = MERGER_MAX_BOXES / 4,
};

void merger_finish(struct merger *merger) {
	dmg_accumulator_destroy(merger->exact);
	dmg_accumulator_destroy(merger->rounded);
	free(merger->band_at_row.items);
}

static pixman_box32_t clipped_extents(struct merger_input input) {
	return dmg_box_intersect(
		dmg_boxes_extents(input.boxes), (pixman_box32_t){0, 0, input.width, input.height});
}

/* `bands` has space for the index clip.y2. */
static uint64_t count_pieces(uint16_t *bands, struct dmg_boxes boxes, pixman_box32_t clip) {
	memset(bands + clip.y1, 0, (size_t)(clip.y2 - clip.y1 + 1) * sizeof(*bands));
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], clip);
		if (!dmg_box_is_empty(box)) {
			bands[box.y1] = bands[box.y2] = 1;
		}
	}
	for (int32_t y = clip.y1; y < clip.y2; y++) {
		bands[y + 1] = (uint16_t)(bands[y + 1] + bands[y]);
	}
	uint64_t pieces = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], clip);
		pieces += dmg_box_is_empty(box) ? 0 : (uint64_t)(bands[box.y2] - bands[box.y1]);
	}
	return pieces;
}

static enum dmg_status merge_exactly(struct merger *merger, struct merger_input input) {
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = MERGER_MAX_BOXES};
	enum dmg_status status =
		merger->exact != NULL ? DMG_OK : dmg_accumulator_create(0, 0, &options, &merger->exact);
	if (status == DMG_OK) {
		dmg_accumulator_clear(merger->exact);
		status = dmg_accumulator_resize(merger->exact, input.width, input.height);
		dmg_accumulator_add_boxes(merger->exact, input.boxes);
		merger->result = merger->exact;
	}
	return status;
}

static uint64_t count_tiles(pixman_box32_t box, int32_t side) {
	return (uint64_t)((box.x2 - 1) / side - box.x1 / side + 1) *
		(uint64_t)((box.y2 - 1) / side - box.y1 / side + 1);
}

enum dmg_status merger_round(struct merger *merger, struct merger_input input, uint64_t max_boxes) {
	const pixman_box32_t extents = clipped_extents(input);
	int32_t side = MIN_TILE_SIZE;
	while (!dmg_box_is_empty(extents) && side < MAX_TILE_SIZE &&
		count_tiles(extents, side) > max_boxes) {
		side *= 2;
	}
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = 1, .tile_size = (uint32_t)side};
	struct dmg_accumulator *rounded;
	const enum dmg_status status =
		dmg_accumulator_create(input.width, input.height, &options, &rounded);
	if (status == DMG_OK) {
		dmg_accumulator_add_boxes(rounded, input.boxes);
		dmg_accumulator_destroy(merger->rounded);
		merger->result = merger->rounded = rounded;
	}
	return status;
}

static uint64_t at_most(uint64_t value, uint64_t limit) {
	return value < limit ? value : limit;
}

enum dmg_status merger_merge(struct merger *merger, struct merger_input input) {
	const uint64_t income = BOXES_PER_RECT * input.rects;
	const pixman_box32_t extents = clipped_extents(input);
	const uint64_t input_work = INPUT_COST * (uint64_t)input.boxes.count;
	// So few boxes make at most BOXES_PER_RECT each.
	if (input.boxes.count <= BOXES_PER_RECT || dmg_box_is_empty(extents) ||
		(dmg_box_area(extents) <= MAX_FREE_AREA && input_work <= income)) {
		merger->debt -= at_most(income, merger->debt);
		return merge_exactly(merger, input);
	}
	if (!DMG_RESERVE_BOUND(&merger->band_at_row, (size_t)extents.y2 + 1)) {
		return DMG_ERROR_NO_MEMORY;
	}
	uint16_t *const bands = merger->band_at_row.items;
	uint64_t budget = MERGER_MAX_BOXES - merger->debt + income;
	const uint64_t work = input_work + count_pieces(bands, input.boxes, extents) / PIECES_PER_BOX;
	bool is_exact = false;
	if (work <= budget) {
		const enum dmg_status status = merge_exactly(merger, input);
		if (status != DMG_OK) {
			return status;
		}
		const uint64_t boxes = dmg_accumulator_is_exact(merger->exact)
			? count_pieces(bands, dmg_accumulator_boxes(merger->exact), extents)
			: UINT64_MAX;
		is_exact = boxes <= at_most(budget, MERGER_MAX_BOXES);
		budget -= is_exact && boxes > work ? boxes : work;
	}
	// A rounded result spends the income too.
	budget -= is_exact ? 0 : at_most(income, budget);
	merger->debt = MERGER_MAX_BOXES - at_most(budget, MERGER_MAX_BOXES);
	return is_exact
		? DMG_OK
		: merger_round(merger, input, MIN_ROUNDED_BOXES + at_most(income, MAX_ROUNDED_BOXES));
}
