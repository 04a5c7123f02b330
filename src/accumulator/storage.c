/* Adds to, subtracts from and reads each form of storage, and converts between them. */
#include "accumulator/storage.h"

#include "accumulator/cells.h"

enum {
	/* Boxes are translated and clipped this many at a time. */
	BATCH = 256,
	/* A list is preallocated in full, up to this capacity. */
	MAX_INITIAL_CAPACITY = 1024,
	LOW_MEMORY_INITIAL_CAPACITY = 32,
	MAX_TILE_BYTES = 256 * 1000,
	LOW_MEMORY_TILE_BYTES = 32 * 1024,
	/* Low-memory tiles read out as one box for this many pixels, within these two counts. */
	LOW_MEMORY_PIXELS_PER_BOX = 1024,
	LOW_MEMORY_MIN_BOXES = 256,
	LOW_MEMORY_MAX_BOXES = 1536,
	/*
	 * Past this many pairs of a box and a hole, the remaining holes are swept. A default list that
	 * every hole cuts becomes tiles sooner, which is cheaper.
	 */
	MAX_PAIRS_TO_SUBTRACT = 1 << 19,
};

void dmg_storage_init(struct dmg_storage *storage, struct dmg_storage_config config) {
	*storage = (struct dmg_storage){.config = config};
	dmg_storage_clear(storage);
}

void dmg_storage_finish(struct dmg_storage *storage) {
	free(storage->damage.list.items);
	dmg_tiles_finish(&storage->damage.tiles);
	dmg_sweep_finish(&storage->sweep);
	free(storage->tile_boxes.items);
}

void dmg_storage_clear(struct dmg_storage *storage) {
	struct dmg_stored_damage *damage = &storage->damage;
	if (damage->form == DMG_FORM_TILES && !dmg_storage_is_empty(storage)) {
		dmg_tiles_clear(&damage->tiles, damage->extents);
	}
	damage->form = DMG_FORM_LIST;
	damage->extents = DMG_BOX_EMPTY;
	damage->is_rounded = false;
	damage->list.count = 0;
	damage->list_is_disjoint = true;
}

/* Normalizing leaves at most `exact_boxes` of this, so its cost is amortised over the rest. */
static size_t max_list_length(const struct dmg_storage *storage) {
	return (storage->config.low_memory ? 3 : 6) * storage->config.exact_boxes / 2 + 16;
}

/* Subtracting a hole adds up to three boxes to a full list. */
static size_t full_capacity(const struct dmg_storage *storage) {
	return max_list_length(storage) + 3;
}

static size_t initial_capacity(const struct dmg_storage *storage) {
	const size_t wanted = full_capacity(storage);
	const size_t limit =
		storage->config.low_memory ? LOW_MEMORY_INITIAL_CAPACITY : MAX_INITIAL_CAPACITY;
	return wanted < limit ? wanted : limit;
}

static bool reserve_list(struct dmg_storage *storage) {
	return DMG_RESERVE_BOUND(&storage->damage.list, initial_capacity(storage));
}

void dmg_storage_trim(struct dmg_storage *storage) {
	struct dmg_stored_damage *damage = &storage->damage;
	if (damage->list.peak < initial_capacity(storage)) {
		damage->list.peak = initial_capacity(storage);
	}
	const size_t old_capacity = damage->list.capacity;
	DMG_TRIM(&damage->list);
	if (damage->list.capacity < old_capacity) {
		// The sweep reserves for the list's capacity, so its own peak is a period late.
		dmg_sweep_finish(&storage->sweep);
	}
	dmg_sweep_trim(&storage->sweep);
	if (damage->form != DMG_FORM_TILES) {
		storage->tile_boxes.count = 0;
		if (!damage->tiles_were_needed) {
			dmg_tiles_finish(&damage->tiles);
		}
	}
	damage->tiles_were_needed = false;
	DMG_TRIM(&storage->tile_boxes);
}

/* The headroom stops at the most that the list can hold. */
static bool grow_list(struct dmg_storage *storage) {
	struct dmg_box_array *list = &storage->damage.list;
	if (list->count < initial_capacity(storage)) {
		return reserve_list(storage);
	}
	const size_t wanted = dmg_array_with_headroom(list->count), most = full_capacity(storage);
	return DMG_RESERVE_BOUND(list, wanted < most ? wanted : most);
}

static inline bool push(struct dmg_storage *storage, pixman_box32_t box) {
	struct dmg_box_array *list = &storage->damage.list;
	return (list->count < list->capacity || grow_list(storage)) && dmg_box_array_push(list, box);
}

static bool reserve_tiles(struct dmg_storage *storage) {
	const struct dmg_storage_config *config = &storage->config;
	storage->damage.tiles_were_needed = true;
	return dmg_tiles_allocate(&storage->damage.tiles, config->bounds.x2, config->bounds.y2,
		config->tile_shift, config->low_memory ? LOW_MEMORY_TILE_BYTES : MAX_TILE_BYTES);
}

void dmg_storage_share_needs(struct dmg_storage *to, const struct dmg_storage *from) {
	struct dmg_stored_damage *damage = &to->damage;
	if (damage->list.peak < from->damage.list.peak) {
		damage->list.peak = from->damage.list.peak;
	}
	damage->tiles_were_needed |= from->damage.tiles_were_needed;
}

void dmg_storage_move(struct dmg_storage *to, struct dmg_storage *from) {
	const struct dmg_stored_damage recycled = to->damage;
	to->damage = from->damage;
	to->tile_boxes_are_valid = false;
	from->damage = recycled;
	dmg_storage_clear(from);
	// Storage is swapped between accumulators. Preallocate, so that steady frames do not allocate.
	// A failure is handled when the memory is first used. The peak is the use, not the capacity, or
	// a burst would be handed on for ever.
	struct dmg_box_array *list = &from->damage.list;
	const size_t peak = list->peak;
	(void)DMG_RESERVE_BOUND(list, to->damage.list.capacity);
	list->peak = peak;
	dmg_storage_share_needs(from, to);
	if (to->damage.tiles_were_needed) {
		(void)reserve_tiles(from);
	}
}

void dmg_storage_use_extents(struct dmg_storage *storage, pixman_box32_t extents, bool is_rounded) {
	dmg_storage_clear(storage);
	storage->damage.form = DMG_FORM_EXTENTS;
	storage->damage.extents = extents;
	storage->damage.is_rounded = is_rounded;
}

static uint64_t nearly_full_area(const struct dmg_storage *storage) {
	const uint64_t whole = dmg_box_area(storage->config.bounds);
	return whole - whole / 8;
}

/* Rounds nearly full tiles up to everything. Counts them only when that may have happened. */
static void tiles_were_marked(struct dmg_storage *storage, uint64_t boxes, uint64_t pixels) {
	struct dmg_stored_damage *damage = &storage->damage;
	storage->tile_boxes_are_valid = false;
	damage->marked_boxes += boxes;
	damage->marked_pixels += pixels;
	if (damage->marked_pixels < damage->recount_at) {
		return;
	}
	const uint64_t threshold = nearly_full_area(storage);
	const uint64_t area = dmg_tiles_area(&damage->tiles, damage->extents);
	if (area >= threshold) {
		dmg_storage_use_extents(storage, storage->config.bounds, true);
	} else {
		damage->marked_pixels = area;
		damage->recount_at = area + threshold / 64 > threshold ? area + threshold / 64 : threshold;
	}
}

/* The extents must already contain the boxes. */
static void mark_tiles(struct dmg_storage *storage, struct dmg_boxes boxes) {
	struct dmg_tiles *tiles = &storage->damage.tiles;
	tiles_were_marked(storage, boxes.count, dmg_tiles_mark(tiles, boxes) << (2 * tiles->shift));
}

bool dmg_storage_use_tiles(struct dmg_storage *storage) {
	struct dmg_stored_damage *damage = &storage->damage;
	if (!reserve_tiles(storage)) {
		return false;
	}
	damage->form = DMG_FORM_TILES;
	damage->is_rounded = true;
	damage->marked_boxes = damage->marked_pixels = 0;
	damage->recount_at = nearly_full_area(storage);
	mark_tiles(storage, dmg_box_array_view(&damage->list));
	damage->list.count = 0;
	return true;
}

static bool sweeps_on_stack(const struct dmg_storage *storage) {
	return storage->config.low_memory && storage->config.exact_boxes <= DMG_STACK_SWEEP_LIMIT &&
		storage->damage.list.count <= DMG_STACK_SWEEP_BOXES;
}

void dmg_storage_normalize(struct dmg_storage *storage) {
	struct dmg_stored_damage *damage = &storage->damage;
	if (damage->form == DMG_FORM_TILES && reserve_list(storage) && !sweeps_on_stack(storage)) {
		// A later frame may be small enough to stay a list, and must not allocate then.
		(void)dmg_sweep_reserve(&storage->sweep, &damage->list);
	}
	if (damage->form != DMG_FORM_LIST || damage->list_is_disjoint) {
		return;
	}
	const size_t limit = storage->config.exact_boxes;
	if (sweeps_on_stack(storage) ? dmg_sweep_make_disjoint_on_stack(&damage->list, limit)
								 : dmg_sweep_make_disjoint(&storage->sweep, &damage->list, limit)) {
		damage->list_is_disjoint = true;
		if (damage->list.count == 1 &&
			dmg_box_equal(damage->list.items[0], storage->config.bounds)) {
			dmg_storage_use_extents(storage, storage->config.bounds, damage->is_rounded);
		}
	} else if (!dmg_storage_use_tiles(storage)) {
		dmg_storage_use_extents(storage, damage->extents, true);
	}
}

/* The box is clipped to the bounds. */
static void add_box(struct dmg_storage *storage, pixman_box32_t box) {
	struct dmg_stored_damage *damage = &storage->damage;
	struct dmg_box_array *list = &damage->list;
	if (dmg_box_is_empty(box)) {
		return;
	}
	if (dmg_box_equal(box, storage->config.bounds)) {
		dmg_storage_use_extents(storage, box, false);
		return;
	}
	if (dmg_box_contains(box, damage->extents)) {
		dmg_storage_clear(storage);
	} else if (damage->form == DMG_FORM_LIST && list->count >= max_list_length(storage)) {
		dmg_storage_normalize(storage);
	}

	damage->extents = dmg_box_union(damage->extents, box);
	if (damage->form == DMG_FORM_TILES) {
		mark_tiles(storage, (struct dmg_boxes){&box, 1});
	} else if (damage->form == DMG_FORM_LIST &&
		(list->count == 0 || !dmg_box_contains(list->items[list->count - 1], box))) {
		damage->list_is_disjoint = list->count == 0;
		if (!push(storage, box)) {
			dmg_storage_use_extents(storage, damage->extents, true);
		}
	}
}

/* Boxes are seldom empty or out of bounds, so a batch is tested as a whole and rarely copied. */
static void add_batch_to_tiles(struct dmg_storage *storage, struct dmg_boxes boxes) {
	pixman_box32_t extents = DMG_BOX_EMPTY;
	bool any_empty = false;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		extents = dmg_box_union(extents, box);
		any_empty |= (box.x2 <= box.x1) | (box.y2 <= box.y1);
	}
	pixman_box32_t clipped[BATCH];
	if (any_empty || !dmg_box_contains(storage->config.bounds, extents)) {
		size_t count = 0;
		extents = DMG_BOX_EMPTY;
		for (size_t i = 0; i < boxes.count; i++) {
			const pixman_box32_t box = dmg_box_intersect(boxes.items[i], storage->config.bounds);
			if (!dmg_box_is_empty(box)) {
				extents = dmg_box_union(extents, box);
				clipped[count++] = box;
			}
		}
		boxes = (struct dmg_boxes){clipped, count};
	}
	storage->damage.extents = dmg_box_union(storage->damage.extents, extents);
	mark_tiles(storage, boxes);
}

static struct dmg_boxes batch_at(struct dmg_boxes boxes, size_t first) {
	const size_t left = boxes.count - first;
	return (struct dmg_boxes){boxes.items + first, left < BATCH ? left : BATCH};
}

static void add_boxes(struct dmg_storage *storage, struct dmg_boxes boxes) {
	for (size_t done = 0; done < boxes.count;) {
		if (storage->damage.form == DMG_FORM_TILES && boxes.count > 1) {
			add_batch_to_tiles(storage, batch_at(boxes, done));
			done += BATCH;
		} else {
			add_box(storage, dmg_box_intersect(boxes.items[done++], storage->config.bounds));
		}
		if (dmg_storage_is_full(storage)) {
			return;
		}
	}
}

void dmg_storage_add_boxes(
	struct dmg_storage *storage, struct dmg_boxes boxes, int32_t dx, int32_t dy) {
	if (dx == 0 && dy == 0) {
		add_boxes(storage, boxes);
		return;
	}
	pixman_box32_t moved[BATCH];
	for (size_t done = 0; done < boxes.count; done += BATCH) {
		const struct dmg_boxes batch = batch_at(boxes, done);
		for (size_t i = 0; i < batch.count; i++) {
			moved[i] = dmg_box_translate(batch.items[i], dx, dy);
		}
		add_boxes(storage, (struct dmg_boxes){moved, batch.count});
	}
}

/* ORs one bitmap into the other. False unless both can be tiles of the same layout. */
static bool add_tiles(struct dmg_storage *storage, const struct dmg_storage *other) {
	struct dmg_stored_damage *damage = &storage->damage;
	if (other->damage.form != DMG_FORM_TILES ||
		!dmg_box_equal(storage->config.bounds, other->config.bounds) ||
		storage->config.tile_shift != other->config.tile_shift ||
		storage->config.low_memory != other->config.low_memory ||
		(damage->form == DMG_FORM_LIST && !dmg_storage_use_tiles(storage)) ||
		damage->form != DMG_FORM_TILES) {
		return false;
	}
	dmg_tiles_add(&damage->tiles, &other->damage.tiles, other->damage.extents);
	damage->extents = dmg_box_union(damage->extents, other->damage.extents);
	tiles_were_marked(storage, other->damage.marked_boxes, other->damage.marked_pixels);
	return true;
}

void dmg_storage_add_storage(
	struct dmg_storage *storage, struct dmg_storage *other, int32_t dx, int32_t dy) {
	if (dmg_storage_is_empty(other) || dmg_storage_is_full(storage)) {
		return;
	}
	bool is_rounded = other->damage.is_rounded;
	if (storage == other) {
		struct dmg_storage copy;
		dmg_storage_init(&copy, storage->config);
		add_boxes(&copy, dmg_storage_boxes(storage));
		// Reading the boxes may have rounded them, and the add below may forget that.
		is_rounded = storage->damage.is_rounded;
		dmg_storage_add_boxes(storage, dmg_storage_boxes(&copy), dx, dy);
		is_rounded |= copy.damage.is_rounded;
		dmg_storage_finish(&copy);
	} else if (dx != 0 || dy != 0 || !add_tiles(storage, other)) {
		dmg_storage_add_boxes(storage, dmg_storage_overlapping_boxes(other), dx, dy);
	}
	storage->damage.is_rounded |= is_rounded && !dmg_storage_is_empty(storage);
}

/* If the list becomes tiles, they may hold any of the holes. */
static void subtract_from_list(struct dmg_storage *storage, struct dmg_boxes holes) {
	struct dmg_stored_damage *damage = &storage->damage;
	size_t pairs = 0;
	for (size_t i = 0; damage->form == DMG_FORM_LIST && i < holes.count; i++) {
		pairs += damage->list.count;
		if (pairs > MAX_PAIRS_TO_SUBTRACT) {
			const struct dmg_boxes rest = {holes.items + i, holes.count - i};
			if (dmg_sweep_subtract(
					&storage->sweep, &damage->list, rest, storage->config.exact_boxes)) {
				damage->list_is_disjoint = true;
			} else {
				(void)dmg_storage_use_tiles(storage);
			}
			return;
		}
		dmg_box_array_subtract(&damage->list, holes.items[i]);
		damage->list_is_disjoint = false;
		if (damage->list.count >= max_list_length(storage)) {
			dmg_storage_normalize(storage);
		}
	}
}

void dmg_storage_subtract(struct dmg_storage *storage, struct dmg_boxes holes) {
	struct dmg_stored_damage *damage = &storage->damage;
	if (damage->form == DMG_FORM_EXTENTS && push(storage, damage->extents)) {
		damage->form = DMG_FORM_LIST;
	}
	subtract_from_list(storage, holes);
	for (size_t i = 0; damage->form == DMG_FORM_TILES && i < holes.count; i++) {
		dmg_tiles_unmark(&damage->tiles, holes.items[i]);
		storage->tile_boxes_are_valid = false;
	}
	const struct dmg_boxes left = dmg_storage_overlapping_boxes(storage);
	damage->extents = dmg_boxes_extents(left);
	if (left.count == 0) {
		dmg_storage_clear(storage);
	}
}

bool dmg_storage_read_tiles(struct dmg_storage *storage, size_t limit) {
	const struct dmg_stored_damage *damage = &storage->damage;
	storage->tile_boxes_are_valid = storage->tile_boxes_are_valid ||
		dmg_tiles_to_boxes(&damage->tiles, damage->extents, limit, &storage->tile_boxes);
	return storage->tile_boxes_are_valid && storage->tile_boxes.count <= limit;
}

static size_t low_memory_limit(const struct dmg_storage *storage, pixman_box32_t extents) {
	const uint64_t share = dmg_box_area(extents) / LOW_MEMORY_PIXELS_PER_BOX;
	const size_t limit =
		(size_t)dmg_max(LOW_MEMORY_MIN_BOXES, dmg_min((int32_t)share, LOW_MEMORY_MAX_BOXES));
	return limit > storage->config.exact_boxes ? limit : storage->config.exact_boxes;
}

/* Caches the tiles as boxes, or as cells if those are too many. False to use the extents. */
static bool read_low_memory_tiles(struct dmg_storage *storage) {
	struct dmg_stored_damage *damage = &storage->damage;
	struct dmg_box_array *boxes = &storage->tile_boxes;
	const size_t limit = low_memory_limit(storage, damage->extents);
	// Reserving for the whole area keeps the array from doubling, or growing with the extents.
	if (!DMG_RESERVE_BOUND(
			boxes, low_memory_limit(storage, storage->config.bounds) + DMG_TILES_OVERRUN)) {
		return false;
	}
	if (dmg_storage_read_tiles(storage, limit)) {
		return true;
	}
	storage->tile_boxes_are_valid =
		dmg_tiles_to_fine_cells(&damage->tiles, damage->extents, limit, boxes);
	return storage->tile_boxes_are_valid &&
		dmg_boxes_area(dmg_box_array_view(boxes)) < nearly_full_area(storage);
}

struct dmg_boxes dmg_storage_boxes(struct dmg_storage *storage) {
	struct dmg_stored_damage *damage = &storage->damage;
	dmg_storage_normalize(storage);
	if (damage->form == DMG_FORM_LIST || dmg_storage_is_empty(storage)) {
		return dmg_box_array_view(&damage->list);
	}
	if (damage->form == DMG_FORM_TILES) {
		if (storage->tile_boxes_are_valid ||
			(storage->config.low_memory ? read_low_memory_tiles(storage)
										: dmg_storage_read_tiles(storage, SIZE_MAX))) {
			return dmg_box_array_view(&storage->tile_boxes);
		}
		dmg_storage_use_extents(storage, damage->extents, true);
	}
	return (struct dmg_boxes){&damage->extents, 1};
}

struct dmg_boxes dmg_storage_overlapping_boxes(struct dmg_storage *storage) {
	return storage->damage.form == DMG_FORM_LIST ? dmg_box_array_view(&storage->damage.list)
												 : dmg_storage_boxes(storage);
}
