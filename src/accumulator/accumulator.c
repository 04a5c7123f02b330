#include "accumulator/accumulator.h"

#include "base/options.h"
#include "base/simd.h"

enum {
	DEFAULT_EXACT_BOXES = 256,
	MAX_EXACT_BOXES = 1 << 24,
	DEFAULT_TILE_SIZE = 4,
	MAX_TILE_SIZE = 1024,
	/* Boxes are clipped and marked this many at a time. */
	BATCH = 256,
	/* A list gets all its room at once, unless the options allow a longer one than this. */
	MAX_FIRST_ROOM = 1024,
	FRUGAL_FIRST_ROOM = 32,
	MAX_TILE_BYTES = 256 * 1000,
	FRUGAL_TILE_BYTES = 32 * 1024,
};

enum dmg_status dmg_accumulator_init(struct dmg_accumulator *accumulator, int32_t width,
	int32_t height, const struct dmg_accumulator_options *options) {
	struct dmg_accumulator_options read;
	enum dmg_status status = dmg_options_read(&read, sizeof(read), options);
	if (status == DMG_OK) {
		status = dmg_size_check(width, height);
	}
	if (status != DMG_OK) {
		return status;
	}
	const uint32_t tile_size = read.tile_size != 0 ? read.tile_size : DEFAULT_TILE_SIZE;
	if (tile_size > MAX_TILE_SIZE || (tile_size & (tile_size - 1)) != 0) {
		return DMG_ERROR_INVALID;
	}
	const uint32_t exact_boxes = read.exact_boxes != 0 ? read.exact_boxes : DEFAULT_EXACT_BOXES;
	*accumulator = (struct dmg_accumulator){
		.bounds = {0, 0, width, height},
		.exact_boxes = exact_boxes < MAX_EXACT_BOXES ? exact_boxes : MAX_EXACT_BOXES,
		.tile_shift = __builtin_ctz(tile_size),
	};
	dmg_accumulator_clear(accumulator);
	return DMG_OK;
}

void dmg_accumulator_finish(struct dmg_accumulator *accumulator) {
	free(accumulator->held.list.items);
	dmg_tiles_finish(&accumulator->held.tiles);
	dmg_sweep_finish(&accumulator->sweep);
	free(accumulator->read.items);
	dmg_cover_search_finish(&accumulator->search);
}

enum dmg_status dmg_accumulator_create(int32_t width, int32_t height,
	const struct dmg_accumulator_options *options, struct dmg_accumulator **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_accumulator *accumulator = malloc(sizeof(*accumulator));
	if (accumulator == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	const enum dmg_status status = dmg_accumulator_init(accumulator, width, height, options);
	if (status != DMG_OK) {
		free(accumulator);
		return status;
	}
	*out = accumulator;
	return DMG_OK;
}

void dmg_accumulator_destroy(struct dmg_accumulator *accumulator) {
	if (accumulator != NULL) {
		dmg_accumulator_finish(accumulator);
		free(accumulator);
	}
}

static void forget(struct dmg_held_damage *held) {
	held->form = DMG_FORM_LIST;
	held->extents = DMG_BOX_EMPTY;
	held->rounded = false;
	held->list.count = 0;
	held->list_is_disjoint = true;
}

/* Out of line, so that clearing a list needs no stack frame. */
__attribute__((noinline)) static void forget_tiles(struct dmg_held_damage *held) {
	if (!dmg_box_is_empty(held->extents)) {
		dmg_tiles_clear(&held->tiles, held->extents);
	}
	forget(held);
}

void dmg_accumulator_clear(struct dmg_accumulator *accumulator) {
	if (accumulator->held.form == DMG_FORM_TILES) {
		forget_tiles(&accumulator->held);
	} else {
		forget(&accumulator->held);
	}
}

/* Settling leaves at most a third of this, which spreads its cost over the other two. */
static size_t longest_list(const struct dmg_accumulator *accumulator) {
	return 3 * accumulator->exact_boxes + 16;
}

static bool prepare_list(struct dmg_accumulator *accumulator) {
	// Cutting a hole adds up to three boxes to the longest list.
	const size_t room = longest_list(accumulator) + 3;
	const size_t most = accumulator->low_memory ? FRUGAL_FIRST_ROOM : MAX_FIRST_ROOM;
	return DMG_RESERVE_BOUND(&accumulator->held.list, room < most ? room : most);
}

static bool push(struct dmg_accumulator *accumulator, pixman_box32_t box) {
	return prepare_list(accumulator) && dmg_box_array_push(&accumulator->held.list, box);
}

static bool prepare_tiles(struct dmg_accumulator *accumulator) {
	return dmg_tiles_prepare(&accumulator->held.tiles, accumulator->bounds.x2,
		accumulator->bounds.y2, accumulator->tile_shift,
		accumulator->low_memory ? FRUGAL_TILE_BYTES : MAX_TILE_BYTES);
}

void dmg_accumulator_move(struct dmg_accumulator *to, struct dmg_accumulator *from) {
	const struct dmg_held_damage recycled = to->held;
	to->held = from->held;
	to->read_is_current = false;
	from->held = recycled;
	dmg_accumulator_clear(from);
	// Memory goes round a tracker's accumulators. What one needed, the next gets now and not by
	// chance in some late frame. A failure here is met again when the memory is needed.
	(void)DMG_RESERVE_BOUND(&from->held.list, to->held.list.capacity);
	if (to->held.tiles.memory != NULL && from->held.tiles.memory == NULL) {
		prepare_tiles(from);
	}
}

/* From here on only the extents are kept. They must hold all the damage. */
static void keep_extents(
	struct dmg_accumulator *accumulator, pixman_box32_t extents, bool rounded) {
	dmg_accumulator_clear(accumulator);
	accumulator->held.form = DMG_FORM_EXTENTS;
	accumulator->held.extents = extents;
	accumulator->held.rounded = rounded;
}

static uint64_t nearly_everything(const struct dmg_accumulator *accumulator) {
	const uint64_t whole = dmg_box_area(accumulator->bounds);
	return whole - whole / 8;
}

/* Counts the tiles, but only when enough were marked for the answer to have changed. */
static void notice_nearly_full(struct dmg_accumulator *accumulator, uint64_t marked_pixels) {
	struct dmg_held_damage *held = &accumulator->held;
	accumulator->read_is_current = false;
	held->marked_pixels += marked_pixels;
	if (held->marked_pixels < held->next_count) {
		return;
	}
	const uint64_t enough = nearly_everything(accumulator);
	const uint64_t area = dmg_tiles_area(&held->tiles, held->extents);
	if (area >= enough) {
		keep_extents(accumulator, accumulator->bounds, true);
	} else {
		held->marked_pixels = area;
		held->next_count = area + enough / 64 > enough ? area + enough / 64 : enough;
	}
}

/* The extents must already hold the boxes. */
static void mark(struct dmg_accumulator *accumulator, const pixman_box32_t *boxes, size_t count) {
	struct dmg_held_damage *held = &accumulator->held;
	held->marked_boxes += count;
	const uint64_t tiles = dmg_tiles_mark(&held->tiles, boxes, count);
	notice_nearly_full(accumulator, tiles << (2 * held->tiles.shift));
}

/* Leaves the list form. False if there is no memory for tiles. */
static bool round_to_tiles(struct dmg_accumulator *accumulator) {
	struct dmg_held_damage *held = &accumulator->held;
	if (!prepare_tiles(accumulator)) {
		return false;
	}
	held->form = DMG_FORM_TILES;
	held->rounded = true;
	held->marked_boxes = held->marked_pixels = 0;
	held->next_count = nearly_everything(accumulator);
	mark(accumulator, held->list.items, held->list.count);
	held->list.count = 0;
	return true;
}

/* Makes the list disjoint and no longer than the limit, or gives it up. */
static void settle_list(struct dmg_accumulator *accumulator) {
	struct dmg_held_damage *held = &accumulator->held;
	if (held->form == DMG_FORM_TILES && prepare_list(accumulator)) {
		// Any later frame may happen to have few enough boxes to stay a list.
		dmg_sweep_reserve(&accumulator->sweep, &held->list);
	}
	if (held->form != DMG_FORM_LIST || held->list_is_disjoint) {
		return;
	}
	if (dmg_sweep_disjoin(&accumulator->sweep, &held->list, accumulator->exact_boxes)) {
		held->list_is_disjoint = true;
		if (held->list.count == 1 && dmg_box_equal(held->list.items[0], accumulator->bounds)) {
			keep_extents(accumulator, accumulator->bounds, held->rounded);
		}
	} else if (!round_to_tiles(accumulator)) {
		keep_extents(accumulator, held->extents, true);
	}
}

void dmg_accumulator_hint_count(struct dmg_accumulator *accumulator, size_t boxes) {
	if (accumulator->held.form == DMG_FORM_LIST && boxes > accumulator->exact_boxes &&
		!dmg_box_is_empty(accumulator->bounds)) {
		round_to_tiles(accumulator);
	}
}

/* Adds a box that is inside the bounds and not empty. */
static inline void add_clipped(struct dmg_accumulator *accumulator, pixman_box32_t box) {
	struct dmg_held_damage *held = &accumulator->held;
	if (dmg_box_contains(box, held->extents)) {
		// Nothing that was added before matters any more.
		dmg_accumulator_clear(accumulator);
		if (dmg_box_equal(box, accumulator->bounds)) {
			keep_extents(accumulator, box, false);
			return;
		}
	} else if (held->form == DMG_FORM_LIST && held->list.count >= longest_list(accumulator)) {
		settle_list(accumulator);
	}

	held->extents = dmg_box_union(held->extents, box);
	switch (held->form) {
	case DMG_FORM_LIST:
		if (held->list.count > 0 && dmg_box_contains(held->list.items[held->list.count - 1], box)) {
			return;
		}
		held->list_is_disjoint = held->list.count == 0;
		if (!push(accumulator, box)) {
			keep_extents(accumulator, held->extents, true);
		}
		return;
	case DMG_FORM_TILES:
		mark(accumulator, &box, 1);
		return;
	case DMG_FORM_EXTENTS:
		return;
	}
}

/*
 * The common case of add_clipped(), for a list that is not empty. Returns how many it took,
 * stopping at one that needs clipping or more room, replaces all the others or lies in the last.
 */
static inline size_t append(
	struct dmg_accumulator *accumulator, const pixman_box32_t *boxes, size_t count) {
	struct dmg_held_damage *held = &accumulator->held;
	const size_t longest = longest_list(accumulator);
	const size_t room = held->list.capacity < longest ? held->list.capacity : longest;
	pixman_box32_t *const items = held->list.items;
	size_t length = held->list.count;
	const dmg_simd_i32 bounds = dmg_simd_outward(dmg_simd_from_box(&accumulator->bounds));
	dmg_simd_i32 extents = dmg_simd_outward(dmg_simd_from_box(&held->extents));
	dmg_simd_i32 last = dmg_simd_outward(dmg_simd_from_box(&items[length - 1]));
	size_t taken = 0;
	for (; taken < count && length < room; taken++) {
		const dmg_simd_i32 box = dmg_simd_outward(dmg_simd_from_box(&boxes[taken]));
		const dmg_simd_i32 inward = box < extents;
		if (dmg_box_is_empty(boxes[taken]) || dmg_simd_movemask(box > bounds) != 0 ||
			dmg_simd_movemask(inward) == 0 || dmg_simd_movemask(box > last) == 0) {
			break;
		}
		items[length++] = boxes[taken];
		extents = dmg_simd_select(inward, extents, box);
		last = box;
	}
	held->list_is_disjoint &= taken == 0;
	held->list.count = length;
	dmg_simd_to_box(&held->extents, dmg_simd_outward(extents));
	return taken;
}

/* Out of line, like read_out(), so that the short way round it needs no stack frame. */
__attribute__((noinline)) static void clip_and_add(
	struct dmg_accumulator *accumulator, int32_t x, int32_t y, int32_t width, int32_t height) {
	const pixman_box32_t box = dmg_box_intersect(accumulator->bounds,
		(pixman_box32_t){
			x, y, dmg_saturate((int64_t)x + width), dmg_saturate((int64_t)y + height)});
	if (!dmg_box_is_empty(box)) {
		add_clipped(accumulator, box);
	}
}

void dmg_accumulator_add_rect(
	struct dmg_accumulator *accumulator, int32_t x, int32_t y, int32_t width, int32_t height) {
	accumulator->additions++;
	struct dmg_held_damage *held = &accumulator->held;
	// The first rectangle of a frame is often the only one. This one is inside and not everything.
	if (held->list.count == 0 && held->form == DMG_FORM_LIST && held->list.capacity > 0 &&
		(x | y) >= 0 && width > 0 && height > 0 && width < accumulator->bounds.x2 - x &&
		height <= accumulator->bounds.y2 - y) {
		held->extents = held->list.items[0] = (pixman_box32_t){x, y, x + width, y + height};
		held->list.count = 1;
	} else {
		clip_and_add(accumulator, x, y, width, height);
	}
}

/* Boxes are seldom empty or outside, so test the batch as a whole before clipping any. */
static void mark_batch(
	struct dmg_accumulator *accumulator, const pixman_box32_t *boxes, size_t count) {
	pixman_box32_t extents = DMG_BOX_EMPTY;
	bool any_empty = false;
	for (size_t i = 0; i < count; i++) {
		extents = dmg_box_union(extents, boxes[i]);
		any_empty |= (boxes[i].x2 <= boxes[i].x1) | (boxes[i].y2 <= boxes[i].y1);
	}
	pixman_box32_t clipped[BATCH];
	if (any_empty || !dmg_box_contains(accumulator->bounds, extents)) {
		size_t kept = 0;
		extents = DMG_BOX_EMPTY;
		for (size_t i = 0; i < count; i++) {
			clipped[kept] = dmg_box_intersect(boxes[i], accumulator->bounds);
			if (!dmg_box_is_empty(clipped[kept])) {
				extents = dmg_box_union(extents, clipped[kept++]);
			}
		}
		boxes = clipped;
		count = kept;
	}
	accumulator->held.extents = dmg_box_union(accumulator->held.extents, extents);
	mark(accumulator, boxes, count);
}

void dmg_accumulator_add_boxes(struct dmg_accumulator *accumulator, struct dmg_boxes boxes) {
	const size_t count = boxes.count;
	accumulator->additions++;
	for (size_t done = 0; done < count && !dmg_accumulator_is_full(accumulator);) {
		if (accumulator->held.form == DMG_FORM_TILES) {
			const size_t batch = count - done < BATCH ? count - done : BATCH;
			mark_batch(accumulator, boxes.items + done, batch);
			done += batch;
			continue;
		}
		const pixman_box32_t box = dmg_box_intersect(boxes.items[done++], accumulator->bounds);
		if (!dmg_box_is_empty(box)) {
			add_clipped(accumulator, box);
		}
		if (accumulator->held.form == DMG_FORM_LIST && accumulator->held.list.count > 0) {
			done += append(accumulator, boxes.items + done, count - done);
		}
	}
}

void dmg_accumulator_add_box(struct dmg_accumulator *accumulator, pixman_box32_t box) {
	dmg_accumulator_add_boxes(accumulator, (struct dmg_boxes){&box, 1});
}

bool dmg_accumulator_add_tiles(
	struct dmg_accumulator *accumulator, const struct dmg_accumulator *other) {
	struct dmg_held_damage *held = &accumulator->held;
	if (!dmg_box_equal(accumulator->bounds, other->bounds) ||
		accumulator->tile_shift != other->tile_shift ||
		accumulator->low_memory != other->low_memory ||
		(held->form == DMG_FORM_LIST && !round_to_tiles(accumulator)) ||
		held->form != DMG_FORM_TILES) {
		return false;
	}
	accumulator->additions++;
	dmg_tiles_add(&held->tiles, &other->held.tiles, other->held.extents);
	held->extents = dmg_box_union(held->extents, other->held.extents);
	held->marked_boxes += other->held.marked_boxes;
	notice_nearly_full(accumulator, other->held.marked_pixels);
	return true;
}

/* Replaces each box that the hole overlaps with what is left above, below and beside the hole. */
static void cut_hole(struct dmg_box_array *list, pixman_box32_t hole) {
	for (size_t i = list->count; i-- > 0;) {
		const pixman_box32_t box = list->items[i];
		const pixman_box32_t cut = dmg_box_intersect(box, hole);
		if (dmg_box_is_empty(cut) || !DMG_RESERVE(list, list->count + 3)) {
			continue;
		}
		list->items[i] = list->items[--list->count];
		const pixman_box32_t pieces[] = {
			{box.x1, box.y1, box.x2, cut.y1},
			{box.x1, cut.y1, cut.x1, cut.y2},
			{cut.x2, cut.y1, box.x2, cut.y2},
			{box.x1, cut.y2, box.x2, box.y2},
		};
		for (size_t j = 0; j < sizeof(pieces) / sizeof(*pieces); j++) {
			if (!dmg_box_is_empty(pieces[j])) {
				list->items[list->count++] = pieces[j];
			}
		}
	}
}

static void set_extents_from(struct dmg_accumulator *accumulator, struct dmg_boxes boxes) {
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (size_t i = 0; i < boxes.count; i++) {
		extents = dmg_box_union(extents, boxes.items[i]);
	}
	accumulator->held.extents = extents;
	if (boxes.count == 0) {
		dmg_accumulator_clear(accumulator);
	}
}

void dmg_accumulator_subtract(struct dmg_accumulator *accumulator, struct dmg_boxes holes) {
	struct dmg_held_damage *held = &accumulator->held;
	if (held->form == DMG_FORM_EXTENTS && push(accumulator, held->extents)) {
		held->form = DMG_FORM_LIST;
	}
	size_t done = 0;
	for (; held->form == DMG_FORM_LIST && done < holes.count; done++) {
		cut_hole(&held->list, holes.items[done]);
		held->list_is_disjoint = false;
		if (held->list.count >= longest_list(accumulator)) {
			settle_list(accumulator);
		}
	}
	if (held->form == DMG_FORM_LIST) {
		set_extents_from(accumulator, dmg_box_array_view(&held->list));
	} else if (held->form == DMG_FORM_TILES) {
		for (size_t i = 0; i < holes.count; i++) {
			dmg_tiles_unmark(&held->tiles, holes.items[i]);
		}
		accumulator->read_is_current = false;
		set_extents_from(accumulator, dmg_accumulator_boxes(accumulator));
	}
}

bool dmg_accumulator_is_empty(const struct dmg_accumulator *accumulator) {
	return dmg_box_is_empty(accumulator->held.extents);
}

bool dmg_accumulator_is_full(const struct dmg_accumulator *accumulator) {
	return accumulator->held.form == DMG_FORM_EXTENTS &&
		dmg_box_equal(accumulator->held.extents, accumulator->bounds);
}

bool dmg_accumulator_is_exact(struct dmg_accumulator *accumulator) {
	settle_list(accumulator);
	return !accumulator->held.rounded || dmg_accumulator_is_empty(accumulator);
}

__attribute__((noinline)) static struct dmg_boxes read_out(struct dmg_accumulator *accumulator) {
	struct dmg_held_damage *held = &accumulator->held;
	settle_list(accumulator);
	if (held->form == DMG_FORM_LIST || dmg_accumulator_is_empty(accumulator)) {
		return dmg_box_array_view(&held->list);
	}
	if (held->form == DMG_FORM_TILES) {
		if (accumulator->read_is_current ||
			dmg_tiles_read(&held->tiles, held->extents, &accumulator->read)) {
			accumulator->read_is_current = true;
			return dmg_box_array_view(&accumulator->read);
		}
		keep_extents(accumulator, held->extents, true);
	}
	return (struct dmg_boxes){&held->extents, 1};
}

struct dmg_boxes dmg_accumulator_boxes(struct dmg_accumulator *accumulator) {
	const struct dmg_held_damage *held = &accumulator->held;
	return held->form == DMG_FORM_LIST && held->list_is_disjoint ? dmg_box_array_view(&held->list)
																 : read_out(accumulator);
}

struct dmg_cover dmg_accumulator_cover(
	struct dmg_accumulator *accumulator, struct dmg_budget budget) {
	struct dmg_held_damage *held = &accumulator->held;
	settle_list(accumulator);
	if (held->form == DMG_FORM_TILES && !dmg_accumulator_is_empty(accumulator) &&
		dmg_cover_wants_outline(budget, held->marked_boxes)) {
		return dmg_cover_tiles(&accumulator->search, &held->tiles, held->extents, budget);
	}
	return dmg_cover_boxes(
		&accumulator->search, &accumulator->sweep, dmg_accumulator_boxes(accumulator), budget);
}

struct dmg_damage_estimate dmg_accumulator_estimate(const struct dmg_accumulator *accumulator) {
	const struct dmg_held_damage *held = &accumulator->held;
	if (dmg_accumulator_is_empty(accumulator)) {
		return (struct dmg_damage_estimate){0, 0};
	}
	if (held->form == DMG_FORM_LIST) {
		return (struct dmg_damage_estimate){
			held->list.count, dmg_clipped_area(dmg_box_array_view(&held->list))};
	}
	if (held->form == DMG_FORM_TILES) {
		return (struct dmg_damage_estimate){held->marked_boxes, held->marked_pixels};
	}
	return (struct dmg_damage_estimate){1, dmg_box_area(held->extents)};
}

enum dmg_status dmg_accumulator_create_low_memory(
	int32_t width, int32_t height, uint32_t exact_boxes, struct dmg_accumulator **out) {
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = exact_boxes};
	const enum dmg_status status = dmg_accumulator_create(width, height, &options, out);
	if (status == DMG_OK) {
		(*out)->low_memory = true;
	}
	return status;
}

pixman_box32_t dmg_accumulator_bounds(const struct dmg_accumulator *accumulator) {
	return accumulator->bounds;
}

uint64_t dmg_accumulator_add_count(const struct dmg_accumulator *accumulator) {
	return accumulator->additions;
}

struct dmg_boxes dmg_accumulator_overlapping_boxes(struct dmg_accumulator *accumulator) {
	return accumulator->held.form == DMG_FORM_LIST ? dmg_box_array_view(&accumulator->held.list)
												   : dmg_accumulator_boxes(accumulator);
}
