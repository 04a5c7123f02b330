/* The spatial hash grid, with a doubly linked chain in each bucket. */
#include "base/grid.h"

enum {
	FINEST_SHIFT = 4,
	MIN_BUCKETS = 64,
};

static const uint32_t none = UINT32_MAX;

struct dmg_grid_entry {
	/* Empty if the id is not in the grid. */
	pixman_box32_t box;
	uint32_t next, previous;
	uint32_t bucket, level;
};

void dmg_grid_finish(struct dmg_grid *grid) {
	free(grid->entries.items);
	free(grid->buckets);
	free(grid->found.items);
}

/* The side must not be zero. */
static uint32_t level_for(uint32_t side) {
	return (uint32_t)(32 - FINEST_SHIFT - __builtin_clz((side - 1) | ((1U << FINEST_SHIFT) - 1)));
}

uint64_t dmg_grid_cell_side(uint32_t side) {
	return UINT64_C(1) << (FINEST_SHIFT + level_for(side));
}

static int64_t cell_of(int64_t coordinate, uint32_t level) {
	return coordinate >> (FINEST_SHIFT + level);
}

/* Cells along a row get neighbouring buckets. */
static uint32_t bucket_of(
	const struct dmg_grid *grid, int64_t column, int64_t row, uint32_t level) {
	const uint64_t row_hash = ((uint64_t)row + ((uint64_t)level << 20)) * 0x9e3779b97f4a7c15U;
	return ((uint32_t)(row_hash >> 38) + (uint32_t)column) & grid->bucket_mask;
}

static uint32_t bucket_for(const struct dmg_grid *grid, pixman_box32_t box, uint32_t level) {
	return bucket_of(grid, cell_of(box.x1, level), cell_of(box.y1, level), level);
}

static void link_entry(struct dmg_grid *grid, uint32_t id) {
	struct dmg_grid_entry *entry = &grid->entries.items[id];
	entry->bucket = bucket_for(grid, entry->box, entry->level);
	entry->previous = none;
	entry->next = grid->buckets[entry->bucket];
	if (entry->next != none) {
		grid->entries.items[entry->next].previous = id;
	}
	grid->buckets[entry->bucket] = id;
}

static void unlink_entry(struct dmg_grid *grid, const struct dmg_grid_entry *entry) {
	if (entry->next != none) {
		grid->entries.items[entry->next].previous = entry->previous;
	}
	if (entry->previous != none) {
		grid->entries.items[entry->previous].next = entry->next;
	} else {
		grid->buckets[entry->bucket] = entry->next;
	}
	if (--grid->levels[entry->level].count == 0) {
		grid->levels[entry->level].max_side = 0;
		grid->used_levels &= ~(1U << entry->level);
	}
}

static bool rehash(struct dmg_grid *grid, size_t count) {
	size_t size = MIN_BUCKETS;
	while (size < 2 * count) {
		size *= 2;
	}
	uint32_t *buckets = malloc(size * sizeof(*buckets));
	if (buckets == NULL) {
		return false;
	}
	memset(buckets, 0xff, size * sizeof(*buckets));
	free(grid->buckets);
	grid->buckets = buckets;
	grid->bucket_mask = (uint32_t)size - 1;
	for (uint32_t id = 0; id < grid->entries.count; id++) {
		if (!dmg_box_is_empty(grid->entries.items[id].box)) {
			link_entry(grid, id);
		}
	}
	return true;
}

bool dmg_grid_reserve(struct dmg_grid *grid, size_t count) {
	if (count <= grid->entries.count) {
		return true;
	}
	// The search writes one id past those it has found.
	if (!DMG_RESERVE(&grid->entries, count) || !DMG_RESERVE(&grid->found, count + 1) ||
		(count > grid->bucket_mask / 2 && !rehash(grid, count + 1))) {
		return false;
	}
	memset(grid->entries.items + grid->entries.count, 0,
		(count - grid->entries.count) * sizeof(*grid->entries.items));
	grid->entries.count = count;
	return true;
}

void dmg_grid_clear(struct dmg_grid *grid) {
	if (grid->buckets != NULL) {
		memset(grid->buckets, 0xff, ((size_t)grid->bucket_mask + 1) * sizeof(*grid->buckets));
	}
	memset(grid->levels, 0, sizeof(grid->levels));
	grid->used_levels = 0;
	grid->entries.count = 0;
}

void dmg_grid_trim(struct dmg_grid *grid, size_t count) {
	while (grid->entries.count > count) {
		dmg_grid_put(grid, (uint32_t)--grid->entries.count, (pixman_box32_t){0});
	}
	const size_t recent =
		grid->entries.peak > grid->entries.count ? grid->entries.peak : grid->entries.count;
	if (grid->bucket_mask / 16 > recent + MIN_BUCKETS) {
		(void)rehash(grid, recent + 1);
	}
	DMG_TRIM(&grid->entries);
	// The headroom holds the id that a search writes past those it has found.
	grid->found.peak = recent;
	DMG_TRIM_SCRATCH(&grid->found);
}

void dmg_grid_put(struct dmg_grid *grid, uint32_t id, pixman_box32_t box) {
	struct dmg_grid_entry *entry = &grid->entries.items[id];
	const bool was_linked = !dmg_box_is_empty(entry->box);
	entry->box = box;
	if (dmg_box_is_empty(box)) {
		if (was_linked) {
			unlink_entry(grid, entry);
		}
		return;
	}

	const uint32_t width = (uint32_t)box.x2 - (uint32_t)box.x1;
	const uint32_t height = (uint32_t)box.y2 - (uint32_t)box.y1;
	const uint32_t side = width > height ? width : height;
	const uint32_t level = level_for(side);
	if (!was_linked || level != entry->level || bucket_for(grid, box, level) != entry->bucket) {
		if (was_linked) {
			unlink_entry(grid, entry);
		}
		entry->level = level;
		link_entry(grid, id);
		grid->levels[level].count++;
		grid->used_levels |= 1U << level;
	}
	if (side > grid->levels[level].max_side) {
		grid->levels[level].max_side = side;
	}
}

static inline bool overlaps(const pixman_box32_t *a, pixman_box32_t b) {
	return (a->x1 < b.x2) & (b.x1 < a->x2) & (a->y1 < b.y2) & (b.y1 < a->y2);
}

static void search_all(struct dmg_grid *grid, pixman_box32_t box) {
	size_t count = 0;
	for (uint32_t id = 0; id < grid->entries.count; id++) {
		const pixman_box32_t *other = &grid->entries.items[id].box;
		grid->found.items[count] = id;
		count += overlaps(other, box) && !dmg_box_is_empty(*other);
	}
	grid->found.count = count;
	grid->visited = grid->entries.count;
}

/* The cells of a level in which a box that overlaps `box` may have its corner. */
struct cells {
	int64_t left, right, top, bottom;
};

static struct cells cells_near(const struct dmg_grid *grid, pixman_box32_t box, uint32_t level) {
	const int64_t reach = (int64_t)grid->levels[level].max_side - 1;
	return (struct cells){cell_of(box.x1 - reach, level), cell_of(box.x2 - 1, level),
		cell_of(box.y1 - reach, level), cell_of(box.y2 - 1, level)};
}

static int64_t cell_count(struct cells cells) {
	return (cells.right - cells.left + 1) * (cells.bottom - cells.top + 1);
}

uint64_t dmg_grid_search_cells(const struct dmg_grid *grid, pixman_box32_t box) {
	int64_t count = 0;
	for (uint32_t levels = grid->used_levels; levels != 0; levels &= levels - 1) {
		count += cell_count(cells_near(grid, box, (uint32_t)__builtin_ctz(levels)));
	}
	return (uint64_t)count;
}

static inline __attribute__((always_inline)) bool search(
	struct dmg_grid *grid, pixman_box32_t box, bool is_limited, size_t limit) {
	const struct dmg_grid_entry *const entries = grid->entries.items;
	uint32_t *const found = grid->found.items;
	size_t count = 0, visited = 0;
	for (uint32_t levels = grid->used_levels; levels != 0; levels &= levels - 1) {
		const uint32_t level = (uint32_t)__builtin_ctz(levels);
		const struct cells cells = cells_near(grid, box, level);
		if (cell_count(cells) > (int64_t)grid->entries.count) {
			if (is_limited && grid->entries.count > limit) {
				grid->visited = visited;
				return false;
			}
			search_all(grid, box);
			return true;
		}
		for (int64_t row = cells.top; row <= cells.bottom; row++) {
			for (int64_t column = cells.left; column <= cells.right; column++) {
				uint32_t id = grid->buckets[bucket_of(grid, column, row, level)];
				for (; id != none; id = entries[id].next, visited++) {
					if (is_limited && visited == limit) {
						grid->visited = visited;
						return false;
					}
					// Cells share buckets, so a box counts only in its own row and level.
					const struct dmg_grid_entry *entry = &entries[id];
					found[count] = id;
					count += (size_t)overlaps(&entry->box, box) & (entry->level == level) &
						(cell_of(entry->box.y1, level) == row);
				}
			}
		}
	}
	grid->found.count = count;
	grid->visited = visited;
	return true;
}

void dmg_grid_search(struct dmg_grid *grid, pixman_box32_t box) {
	search(grid, box, false, 0);
}

bool dmg_grid_search_up_to(struct dmg_grid *grid, pixman_box32_t box, size_t limit) {
	return search(grid, box, true, limit);
}
