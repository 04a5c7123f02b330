/*
 * The accumulator. An add only appends to a list. Overlaps are resolved when the damage is read,
 * or when the list is full, so an add costs the same however much is already damaged.
 *
 * Take a 16x8 area with tiles of 4 pixels, and add A = (1,1)-(5,4) and B = (3,2)-(7,6):
 *
 *     as added            exact_boxes >= 3    exact_boxes = 2
 *     ................    ................    ########........
 *     .AAAA...........    .1111...........    ########........
 *     .AABBBB.........    .222222.........    ########........
 *     .AABBBB.........    .222222.........    ########........
 *     ...BBBB.........    ...3333.........    ########........
 *     ...BBBB.........    ...3333.........    ########........
 *     ................    ................    ########........
 *     ................    ................    ########........
 *
 * A sweep from top to bottom (sweep.c) makes three disjoint boxes of the list. If that is more than
 * `exact_boxes`, the list is rounded outward into a bitmap with one bit a tile (tiles.c). Later
 * adds then set bits, and this one reads back as the single box (0,0)-(8,8). Once 7/8 of the area
 * is marked, or memory runs out, only a bounding box is kept. storage.c moves between these three
 * forms, and cover/ fits the result to a budget. With an alignment, all of that counts in blocks of
 * pixels, and blocks.c converts what goes in and out.
 */
#include "accumulator/accumulator.h"

#include "accumulator/blocks.h"
#include "accumulator/cover/cover.h"
#include "base/options.h"
#include "region/region.h"

enum {
	DEFAULT_EXACT_BOXES = 256,
	MAX_EXACT_BOXES = 1 << 24,
	DEFAULT_TILE_SIZE = 4,
	MAX_TILE_SIZE = 1024,
};

struct dmg_accumulator {
	struct dmg_storage storage;
	struct dmg_block_grid grid;
	uint64_t add_count;
	struct dmg_cover_search cover;
	/* Used only with an alignment. */
	struct dmg_pixel_boxes aligned_boxes, aligned_cover;
	bool trims_itself;
	uint32_t clears;
};

static struct dmg_accumulator *create(
	struct dmg_block_grid grid, struct dmg_storage_config config) {
	struct dmg_accumulator *accumulator = calloc(1, sizeof(*accumulator));
	if (accumulator != NULL) {
		accumulator->grid = grid;
		dmg_storage_init(&accumulator->storage, config);
	}
	return accumulator;
}

static int32_t block_side(size_t alignment) {
	return alignment == 0 ? 1 : alignment < DMG_MAX_SIDE ? (int32_t)alignment : DMG_MAX_SIDE;
}

/* A tile has a power of two of blocks a side: as many as fit in `tile_size`, or else one. */
static int32_t tile_shift(const struct dmg_block_grid *grid, uint32_t tile_size) {
	const uint32_t blocks = tile_size / (uint32_t)dmg_max(grid->width, grid->height);
	return 31 - __builtin_clz(blocks | 1);
}

static enum dmg_status create_checked(int32_t width, int32_t height,
	struct dmg_accumulator_options options, bool low_memory, struct dmg_accumulator **out) {
	const enum dmg_status status = dmg_size_check(width, height);
	if (status != DMG_OK) {
		return status;
	}
	const uint32_t tile_size = options.tile_size != 0 ? options.tile_size : DEFAULT_TILE_SIZE;
	if (tile_size > MAX_TILE_SIZE || (tile_size & (tile_size - 1)) != 0) {
		return DMG_ERROR_INVALID;
	}
	const uint32_t exact_boxes =
		options.exact_boxes != 0 ? options.exact_boxes : DEFAULT_EXACT_BOXES;
	const struct dmg_block_grid grid = {
		{0, 0, width, height}, block_side(options.align_x), block_side(options.align_y)};
	struct dmg_accumulator *accumulator = create(grid,
		(struct dmg_storage_config){
			.bounds = dmg_blocks_touching(&grid, grid.bounds),
			.exact_boxes = exact_boxes < MAX_EXACT_BOXES ? exact_boxes : MAX_EXACT_BOXES,
			.tile_shift = tile_shift(&grid, tile_size),
			.low_memory = low_memory,
		});
	if (accumulator == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*out = accumulator;
	return DMG_OK;
}

enum dmg_status dmg_accumulator_create_owned(int32_t width, int32_t height,
	const struct dmg_accumulator_options *options, struct dmg_accumulator **out) {
	if (out == NULL) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_accumulator_options read;
	const enum dmg_status status = dmg_options_read(&read, sizeof(read), options);
	return status == DMG_OK ? create_checked(width, height, read, false, out) : status;
}

enum dmg_status dmg_accumulator_create(int32_t width, int32_t height,
	const struct dmg_accumulator_options *options, struct dmg_accumulator **out) {
	const enum dmg_status status = dmg_accumulator_create_owned(width, height, options, out);
	if (status == DMG_OK) {
		(*out)->trims_itself = true;
	}
	return status;
}

enum dmg_status dmg_accumulator_create_low_memory(
	int32_t width, int32_t height, uint32_t exact_boxes, struct dmg_accumulator **out) {
	return create_checked(
		width, height, (struct dmg_accumulator_options){.exact_boxes = exact_boxes}, true, out);
}

struct dmg_accumulator *dmg_accumulator_create_like(const struct dmg_accumulator *model) {
	return create(model->grid, model->storage.config);
}

void dmg_accumulator_destroy(struct dmg_accumulator *accumulator) {
	if (accumulator != NULL) {
		dmg_storage_finish(&accumulator->storage);
		dmg_cover_search_finish(&accumulator->cover);
		free(accumulator->aligned_boxes.array.items);
		free(accumulator->aligned_cover.array.items);
		free(accumulator);
	}
}

void dmg_accumulator_trim(struct dmg_accumulator *accumulator) {
	if (accumulator != NULL) {
		dmg_cover_search_trim(&accumulator->cover);
		dmg_storage_trim(&accumulator->storage);
		DMG_TRIM_SCRATCH(&accumulator->aligned_boxes.array);
		DMG_TRIM_SCRATCH(&accumulator->aligned_cover.array);
	}
}

void dmg_accumulator_share_needs(struct dmg_accumulator *to, const struct dmg_accumulator *from) {
	dmg_storage_share_needs(&to->storage, &from->storage);
}

/* What one call adds: boxes of pixels, or the damage of a storage that counts in the same units. */
struct addition {
	struct dmg_boxes boxes;
	struct dmg_storage *storage;
	int32_t dx, dy;
	/* The boxes stand in for damage that is not known exactly. */
	bool is_rounded;
};

/* The one way in for damage, so the count also sees adds that change nothing stored. */
static void add(struct dmg_accumulator *accumulator, struct addition addition) {
	struct dmg_storage *storage = &accumulator->storage;
	accumulator->add_count++;
	if (addition.storage != NULL) {
		dmg_storage_add_storage(storage, addition.storage, addition.dx, addition.dy);
	} else if (dmg_blocks_are_used(&accumulator->grid)) {
		dmg_blocks_add(&accumulator->grid, storage, addition.boxes, addition.dx, addition.dy);
	} else {
		dmg_storage_add_boxes(storage, addition.boxes, addition.dx, addition.dy);
	}
	storage->damage.is_rounded |= addition.is_rounded && !dmg_storage_is_empty(storage);
}

void dmg_accumulator_add_boxes(struct dmg_accumulator *accumulator, struct dmg_boxes boxes) {
	add(accumulator, (struct addition){.boxes = boxes});
}

void dmg_accumulator_add_box(struct dmg_accumulator *accumulator, pixman_box32_t box) {
	add(accumulator, (struct addition){.boxes = {&box, 1}});
}

void dmg_accumulator_add_rect(
	struct dmg_accumulator *accumulator, int32_t x, int32_t y, int32_t width, int32_t height) {
	dmg_accumulator_add_box(accumulator, dmg_box_from_rect(x, y, width, height));
}

void dmg_accumulator_add_all(struct dmg_accumulator *accumulator) {
	dmg_accumulator_add_box(accumulator, accumulator->grid.bounds);
}

void dmg_accumulator_add_unknown(struct dmg_accumulator *accumulator) {
	const struct dmg_boxes everything = {&accumulator->grid.bounds, 1};
	add(accumulator, (struct addition){.boxes = everything, .is_rounded = true});
}

void dmg_accumulator_add_region(
	struct dmg_accumulator *accumulator, const pixman_region32_t *region, int32_t dx, int32_t dy) {
	if (dmg_region_is_broken(region)) {
		dmg_accumulator_add_unknown(accumulator);
		return;
	}
	add(accumulator, (struct addition){.boxes = dmg_boxes_from_region(region), .dx = dx, .dy = dy});
}

/* Whether the storage of `from`, moved by dx, dy, can be added with no conversion. */
static bool units_match(
	const struct dmg_block_grid *to, const struct dmg_block_grid *from, int32_t dx, int32_t dy) {
	return to->width == from->width && to->height == from->height &&
		(!dmg_blocks_are_used(to) || (dx == 0 && dy == 0));
}

void dmg_accumulator_add_accumulator(
	struct dmg_accumulator *accumulator, struct dmg_accumulator *other, int32_t dx, int32_t dy) {
	struct addition addition = {.dx = dx, .dy = dy};
	if (units_match(&accumulator->grid, &other->grid, dx, dy)) {
		addition.storage = &other->storage;
	} else if (!dmg_accumulator_is_empty(other) && !dmg_accumulator_is_full(accumulator)) {
		addition.boxes = dmg_accumulator_overlapping_boxes(other);
		addition.is_rounded = other->storage.damage.is_rounded;
	}
	add(accumulator, addition);
}

uint64_t dmg_accumulator_add_count(const struct dmg_accumulator *accumulator) {
	return accumulator->add_count;
}

void dmg_accumulator_hint_count(struct dmg_accumulator *accumulator, size_t boxes) {
	struct dmg_storage *storage = &accumulator->storage;
	if (storage->damage.form == DMG_FORM_LIST && boxes > storage->config.exact_boxes &&
		!dmg_box_is_empty(storage->config.bounds)) {
		(void)dmg_storage_use_tiles(storage);
	}
}

enum dmg_status dmg_accumulator_resize(
	struct dmg_accumulator *accumulator, int32_t width, int32_t height) {
	const enum dmg_status status = dmg_size_check(width, height);
	const pixman_box32_t bounds = {0, 0, width, height};
	if (status != DMG_OK || dmg_box_equal(bounds, accumulator->grid.bounds)) {
		return status;
	}
	accumulator->grid.bounds = bounds;
	struct dmg_storage old = accumulator->storage;
	struct dmg_storage_config config = old.config;
	config.bounds = dmg_blocks_touching(&accumulator->grid, bounds);
	dmg_storage_init(&accumulator->storage, config);
	add(accumulator, (struct addition){.storage = &old});
	dmg_storage_finish(&old);
	return DMG_OK;
}

void dmg_accumulator_clear(struct dmg_accumulator *accumulator) {
	dmg_storage_clear(&accumulator->storage);
	if (accumulator->trims_itself && dmg_trim_is_due(&accumulator->clears)) {
		dmg_accumulator_trim(accumulator);
	}
}

void dmg_accumulator_move(struct dmg_accumulator *to, struct dmg_accumulator *from) {
	dmg_storage_move(&to->storage, &from->storage);
}

void dmg_accumulator_subtract(struct dmg_accumulator *accumulator, struct dmg_boxes holes) {
	if (dmg_blocks_are_used(&accumulator->grid)) {
		dmg_blocks_subtract(
			&accumulator->grid, &accumulator->storage, holes, &accumulator->aligned_boxes.array);
	} else {
		dmg_storage_subtract(&accumulator->storage, holes);
	}
}

pixman_box32_t dmg_accumulator_bounds(const struct dmg_accumulator *accumulator) {
	return accumulator->grid.bounds;
}

pixman_box32_t dmg_accumulator_align_inward(
	const struct dmg_accumulator *accumulator, pixman_box32_t box) {
	const struct dmg_block_grid *grid = &accumulator->grid;
	return dmg_box_is_empty(box) ? box : dmg_blocks_to_pixels(grid, dmg_blocks_within(grid, box));
}

bool dmg_accumulator_is_empty(const struct dmg_accumulator *accumulator) {
	return dmg_storage_is_empty(&accumulator->storage);
}

bool dmg_accumulator_is_full(const struct dmg_accumulator *accumulator) {
	return dmg_storage_is_full(&accumulator->storage);
}

bool dmg_accumulator_is_exact(struct dmg_accumulator *accumulator) {
	dmg_storage_normalize(&accumulator->storage);
	return !accumulator->storage.damage.is_rounded || dmg_accumulator_is_empty(accumulator);
}

struct dmg_boxes dmg_accumulator_boxes(struct dmg_accumulator *accumulator) {
	return dmg_blocks_are_used(&accumulator->grid)
		? dmg_blocks_read(&accumulator->grid, &accumulator->storage, &accumulator->aligned_boxes)
		: dmg_storage_boxes(&accumulator->storage);
}

struct dmg_boxes dmg_accumulator_overlapping_boxes(struct dmg_accumulator *accumulator) {
	return dmg_blocks_are_used(&accumulator->grid)
		? dmg_accumulator_boxes(accumulator)
		: dmg_storage_overlapping_boxes(&accumulator->storage);
}

static struct dmg_cover cover_storage(
	struct dmg_accumulator *accumulator, struct dmg_budget budget) {
	struct dmg_storage *storage = &accumulator->storage;
	const struct dmg_stored_damage *damage = &storage->damage;
	dmg_storage_normalize(storage);
	if (damage->form == DMG_FORM_TILES && !dmg_storage_is_empty(storage)) {
		if (dmg_cover_prefers_tiles(budget, damage->marked_boxes)) {
			return dmg_cover_tiles(&accumulator->cover, &damage->tiles, damage->extents, budget);
		}
		if (!storage->config.low_memory &&
			!dmg_storage_read_tiles(storage, dmg_cover_max_input(budget))) {
			return dmg_cover_dense_tiles(
				&accumulator->cover, &storage->sweep, &damage->tiles, damage->extents, budget);
		}
	}
	return dmg_cover_boxes(
		&accumulator->cover, &storage->sweep, dmg_storage_boxes(storage), budget);
}

struct dmg_cover dmg_accumulator_cover(
	struct dmg_accumulator *accumulator, struct dmg_budget budget) {
	const struct dmg_block_grid *grid = &accumulator->grid;
	if (!dmg_blocks_are_used(grid)) {
		return cover_storage(accumulator, budget);
	}
	const uint64_t pixels = dmg_blocks_pixels_each(grid);
	const struct dmg_budget in_blocks = {
		budget.max_boxes, (uint32_t)((budget.box_cost + pixels / 2) / pixels)};
	return dmg_blocks_convert_cover(grid, &accumulator->storage,
		cover_storage(accumulator, in_blocks).boxes, budget.box_cost, &accumulator->aligned_cover);
}

static struct dmg_damage_estimate estimate_stored(const struct dmg_stored_damage *damage) {
	if (damage->form == DMG_FORM_LIST) {
		return (struct dmg_damage_estimate){
			damage->list.count, dmg_boxes_area(dmg_box_array_view(&damage->list)), damage->extents};
	}
	if (damage->form == DMG_FORM_TILES) {
		return (struct dmg_damage_estimate){
			damage->marked_boxes, damage->marked_pixels, damage->extents};
	}
	return (struct dmg_damage_estimate){1, dmg_box_area(damage->extents), damage->extents};
}

struct dmg_damage_estimate dmg_accumulator_estimate(const struct dmg_accumulator *accumulator) {
	if (dmg_accumulator_is_empty(accumulator)) {
		return (struct dmg_damage_estimate){0, 0, DMG_BOX_EMPTY};
	}
	const struct dmg_block_grid *grid = &accumulator->grid;
	const struct dmg_damage_estimate stored = estimate_stored(&accumulator->storage.damage);
	return (struct dmg_damage_estimate){stored.boxes, stored.area * dmg_blocks_pixels_each(grid),
		dmg_blocks_to_pixels(grid, stored.extents)};
}
