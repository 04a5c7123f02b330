/*
 * Alignment. An aligned accumulator stores its damage in blocks of X by Y pixels, as if it were
 * that many times smaller. Tiles, covers and fallbacks know only whole blocks, so none of them can
 * cut one. Boxes are divided on the way in, and multiplied and clipped on the way out.
 *
 * Take an 11x4 area with blocks of 3x2, and add (4,1)-(5,2) and (10,3)-(11,4):
 *
 *     as added       stored    read
 *     ...........    .#..      ...###.....
 *     ....A......    ...#      ...###.....
 *     ...........              .........##
 *     ..........B              .........##
 */
#include "accumulator/blocks.h"

enum {
	BATCH = 256,
	/* Enough for the default exact boxes, and too little to be trimmed. */
	MIN_CAPACITY = 256,
};

pixman_box32_t dmg_blocks_touching(const struct dmg_block_grid *grid, pixman_box32_t box) {
	return (pixman_box32_t){box.x1 / grid->width, box.y1 / grid->height,
		dmg_divide_up(box.x2, grid->width), dmg_divide_up(box.y2, grid->height)};
}

pixman_box32_t dmg_blocks_within(const struct dmg_block_grid *grid, pixman_box32_t box) {
	return (pixman_box32_t){dmg_divide_up(box.x1, grid->width), dmg_divide_up(box.y1, grid->height),
		box.x2 == grid->bounds.x2 ? dmg_divide_up(box.x2, grid->width) : box.x2 / grid->width,
		box.y2 == grid->bounds.y2 ? dmg_divide_up(box.y2, grid->height) : box.y2 / grid->height};
}

pixman_box32_t dmg_blocks_to_pixels(const struct dmg_block_grid *grid, pixman_box32_t blocks) {
	return (pixman_box32_t){blocks.x1 * grid->width, blocks.y1 * grid->height,
		dmg_min(blocks.x2 * grid->width, grid->bounds.x2),
		dmg_min(blocks.y2 * grid->height, grid->bounds.y2)};
}

uint32_t dmg_blocks_pixels_each(const struct dmg_block_grid *grid) {
	const uint64_t area = dmg_box_area(dmg_blocks_to_pixels(grid, (pixman_box32_t){0, 0, 1, 1}));
	return area > 0 ? (uint32_t)area : 1;
}

void dmg_blocks_add(const struct dmg_block_grid *grid, struct dmg_storage *storage,
	struct dmg_boxes boxes, int32_t dx, int32_t dy) {
	pixman_box32_t blocks[BATCH];
	for (size_t i = 0; i < boxes.count;) {
		size_t count = 0;
		for (; i < boxes.count && count < BATCH; i++) {
			// Clipped first, or a box past the edge would damage the block that hangs over it.
			const pixman_box32_t box =
				dmg_box_intersect(dmg_box_translate(boxes.items[i], dx, dy), grid->bounds);
			if (!dmg_box_is_empty(box)) {
				blocks[count++] = dmg_blocks_touching(grid, box);
			}
		}
		dmg_storage_add_boxes(storage, (struct dmg_boxes){blocks, count}, 0, 0);
		if (dmg_storage_is_full(storage)) {
			return;
		}
	}
}

static bool reserve(struct dmg_box_array *array, size_t count) {
	return count <= MIN_CAPACITY ? DMG_RESERVE_BOUND(array, MIN_CAPACITY)
								 : DMG_RESERVE(array, count);
}

void dmg_blocks_subtract(const struct dmg_block_grid *grid, struct dmg_storage *storage,
	struct dmg_boxes holes, struct dmg_box_array *scratch) {
	if (!reserve(scratch, holes.count)) {
		return;
	}
	size_t count = 0;
	for (size_t i = 0; i < holes.count; i++) {
		scratch->items[count] = dmg_blocks_within(grid, holes.items[i]);
		count += !dmg_box_is_empty(scratch->items[count]);
	}
	dmg_storage_subtract(storage, (struct dmg_boxes){scratch->items, count});
}

static struct dmg_boxes bounding_box(
	const struct dmg_block_grid *grid, struct dmg_boxes blocks, struct dmg_pixel_boxes *out) {
	out->single = dmg_blocks_to_pixels(grid, dmg_boxes_extents(blocks));
	return (struct dmg_boxes){&out->single, 1};
}

/* Gives the bounding box if out of memory. */
static struct dmg_boxes convert(
	const struct dmg_block_grid *grid, struct dmg_boxes blocks, struct dmg_pixel_boxes *out) {
	if (blocks.count == 0) {
		return blocks;
	}
	if (!reserve(&out->array, blocks.count)) {
		return bounding_box(grid, blocks, out);
	}
	for (size_t i = 0; i < blocks.count; i++) {
		out->array.items[i] = dmg_blocks_to_pixels(grid, blocks.items[i]);
	}
	return (struct dmg_boxes){out->array.items, blocks.count};
}

struct dmg_boxes dmg_blocks_read(
	const struct dmg_block_grid *grid, struct dmg_storage *storage, struct dmg_pixel_boxes *out) {
	const struct dmg_boxes blocks = dmg_storage_boxes(storage);
	const struct dmg_boxes pixels = convert(grid, blocks, out);
	if (pixels.count < blocks.count) {
		// What is read later must hold what is read now.
		dmg_storage_use_extents(storage, dmg_boxes_extents(blocks), true);
	}
	return pixels;
}

/* Does not read tiles out as boxes, which a cover avoids too. */
static uint64_t stored_pixels(const struct dmg_block_grid *grid, struct dmg_storage *storage) {
	const struct dmg_stored_damage *damage = &storage->damage;
	if (damage->form == DMG_FORM_TILES && !dmg_storage_is_empty(storage)) {
		return dmg_tiles_scaled_area(
			&damage->tiles, damage->extents, grid->width, grid->height, grid->bounds);
	}
	const struct dmg_boxes blocks = dmg_storage_boxes(storage);
	uint64_t area = 0;
	for (size_t i = 0; i < blocks.count; i++) {
		area += dmg_box_area(dmg_blocks_to_pixels(grid, blocks.items[i]));
	}
	return area;
}

struct dmg_cover dmg_blocks_convert_cover(const struct dmg_block_grid *grid,
	struct dmg_storage *storage, struct dmg_boxes cover, uint32_t box_cost,
	struct dmg_pixel_boxes *out) {
	struct dmg_boxes boxes = convert(grid, cover, out);
	// The search saw a rounded cost, and took the blocks at the edge for whole ones.
	if (boxes.count > 1 &&
		dmg_box_area(dmg_boxes_extents(boxes)) <=
			dmg_boxes_area(boxes) + (uint64_t)(boxes.count - 1) * box_cost) {
		boxes = bounding_box(grid, cover, out);
	}
	const uint64_t area = dmg_boxes_area(boxes);
	return (struct dmg_cover){boxes, area, area - stored_pixels(grid, storage)};
}
