/*
 * The items of two frames: the last one, and the next, which is being built. Items and their bytes
 * are appended to two arrays that both frames share, and a frame is a list of runs in them. So
 * keeping a group copies only its run. What no frame uses is compacted away once it is half.
 *
 *   items   | A  A  A | b  b | C  C | b' b' b'|
 *   last      [A] [b] [C]
 *   next      [C] [b'] [A]          ^ first_new
 *
 * An item's position is its place in the paint order of a frame.
 */
#ifndef DMG_LIST_STORE_H
#define DMG_LIST_STORE_H

#include <damage/list.h>

#include "base/box.h"
#include "base/sort.h"
#include "list/id_table.h"

enum {
	/* Consecutive items tend to lie close together, so queries skip this many at a time. */
	DMG_BLOCK_ITEMS = 32,
	/* A fill's bytes end with the positions of its corners, and hold them nowhere else. */
	DMG_FILL_CORNER_BYTES = 8 * sizeof(float),
};

struct dmg_stored_item {
	pixman_box32_t box;
	uint64_t texture, tag;
	uint32_t first_byte, byte_count;
	/* Its triangles, if it is from a mesh. */
	uint32_t first_index;
	uint8_t index_count;
	/* How many items before it are strips of the same triangles. */
	uint8_t strip;
	/* Whether its triangles directly follow those before them in the same mesh. */
	bool continues_mesh;
	bool always_changes;
	/* See fills.h. */
	bool is_fill;
};

/* A group, or the items between two groups. */
struct dmg_run {
	uint32_t first, count, first_byte, byte_count;
	/* Of its first item, in its own frame and, if it was kept, in the one before. */
	uint32_t position, old_position;
	uint64_t key;
	/* A Bloom filter of its items' textures: see dmg_texture_bit(). */
	uint64_t textures;
	bool has_always_changes;
	/* Whether it is a group that the next frame can still keep. */
	bool can_keep;
	/* In the next frame, whether it came from the last. In the last, whether it went to the next.
	 */
	bool is_kept;
};

struct dmg_list_frame {
	DMG_ARRAY(struct dmg_run) runs;
	size_t item_count, byte_count, group_count;
	/* Why the frame was dropped, or DMG_OK. */
	enum dmg_status status;
};

struct dmg_store {
	DMG_ARRAY(struct dmg_stored_item) items;
	DMG_ARRAY(uint8_t) bytes;
	struct dmg_list_frame last, next;
	/* The items from here on were added to the next frame, and are in paint order. */
	uint32_t first_new;
	/* The run of the next frame that items are added to, or NULL. */
	struct dmg_run *open_run;
	/* The bounds of each DMG_BLOCK_ITEMS items before first_new, dead ones included. */
	struct dmg_box_array blocks;
	/* From the key of each group of the last frame to its run's index plus one. */
	struct dmg_id_table groups;
	DMG_ARRAY(struct dmg_sort_item) runs_by_address;
};

static inline uint64_t dmg_texture_bit(uint64_t texture) {
	return UINT64_C(1) << (dmg_id_hash(texture) >> 58);
}

/* Returns false if out of memory. The store must be finished even then. */
bool dmg_store_init(struct dmg_store *store);

void dmg_store_finish(struct dmg_store *store);

/* Drops the next frame, which then ignores what is added. The first reason stays. */
void dmg_store_drop_frame(struct dmg_store *store, enum dmg_status reason);

void dmg_store_begin_group(struct dmg_store *store, uint64_t key);

void dmg_store_end_group(struct dmg_store *store);

bool dmg_store_keep_group(struct dmg_store *store, uint64_t key);

/*
 * Appends items that share their bytes, and returns where to write those, or NULL if the frame is
 * dropped. The items are copies of `model`, with a box each.
 */
uint8_t *dmg_store_append(struct dmg_store *store, const struct dmg_stored_item *model,
	struct dmg_boxes boxes, size_t byte_count);

/* Makes the next frame the last one, and trims if asked. If out of memory, it drops that frame. */
void dmg_store_end_frame(struct dmg_store *store, bool trims);

#endif
