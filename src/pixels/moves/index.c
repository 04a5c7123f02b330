/*
 * A window's key is where its edges are, and three of its pixels. That slides along a row with a
 * shift, ignores padding bits, and tells text and photographs apart. A key only picks candidates.
 */
#include "index.h"

#include "tiles.h"

enum {
	/* Of this many tiles or more, only every second row is sampled, or every fourth. */
	HALF_ROWS_TILES = 64,
	QUARTER_ROWS_TILES = 256,
	/* Windows start on a multiple of this in their tile, to touch few cache lines. */
	WINDOW_STEP = 16,
	/* A match must hold this far above or below too: one row of text matches in many places. */
	CONFIRM_ROWS = 3,
	PREFETCH_DEPTH = 8,
};

/* A flat window, or one with a single edge, matches anywhere. */
static bool is_distinct(uint32_t edges) {
	return (edges & (edges - 1)) != 0;
}

/* Of a pixel wider than 32 bits, the first 32 will do. */
static uint32_t pixel_at(const struct dmg_image_pair *pair, const uint8_t *row, int32_t x) {
	const uint8_t *bytes = row + (size_t)x * pair->pixel_bytes;
	uint32_t pixel = *bytes;
	if (pair->pixel_bytes >= sizeof(pixel)) {
		memcpy(&pixel, bytes, sizeof(pixel));
	} else if (pair->pixel_bytes > 1) {
		uint16_t half;
		memcpy(&half, bytes, sizeof(half));
		pixel = half;
	}
	return pixel & pair->defined;
}

static uint32_t key_of(const struct dmg_image_pair *pair, const uint8_t *window, uint32_t edges) {
	const uint64_t odd = 0x9e3779b97f4a7c15U;
	const uint64_t first = pixel_at(pair, window, __builtin_ctz(edges) + 1);
	const uint64_t last = pixel_at(pair, window, DMG_WINDOW - 1 - __builtin_clz(edges));
	const uint64_t middle = pixel_at(pair, window, DMG_WINDOW / 2);
	const uint64_t mixed = (first << 32 | edges) * odd;
	return (uint32_t)((mixed ^ mixed >> 32 ^ (last << 32 | middle)) * odd >> 32) | 1;
}

static struct dmg_index_bucket *bucket_of(const struct dmg_window_index *index, uint32_t key) {
	return &index->buckets.items[(uint64_t)key * index->buckets.count >> 32];
}

static void insert(
	struct dmg_window_index *index, const struct dmg_frames *frames, struct dmg_run window) {
	const int32_t x = window.x, y = window.y;
	const struct dmg_plane *old = &frames->pair.before;
	const uint32_t edges =
		(uint32_t)dmg_frames_edges(frames, old, (struct dmg_run){x, y, DMG_WINDOW});
	if (!is_distinct(edges)) {
		return;
	}
	const uint32_t key = key_of(&frames->pair, dmg_plane_at(old, x, y), edges);
	struct dmg_index_bucket *bucket = bucket_of(index, key);
	const size_t way =
		(size_t)(bucket->keys[0] != 0) + (bucket->keys[1] != 0) + (bucket->keys[2] != 0);
	bucket->keys[way] = key;
	bucket->x[way] = (int16_t)x;
	bucket->y[way] = (int16_t)y;
}

bool dmg_window_index_build(struct dmg_window_index *index, const struct dmg_frames *frames,
	struct dmg_boxes tiles, uint32_t phase) {
	const int32_t period = tiles.count >= QUARTER_ROWS_TILES ? 4
		: tiles.count >= HALF_ROWS_TILES					 ? 2
															 : 1;
	// Two windows a bucket, if none is flat.
	const size_t buckets = tiles.count * (size_t)(DMG_MOVE_TILE_HEIGHT / period) / 2;
	const int32_t last_x = frames->bounds.x2 - 1 - DMG_WINDOW;
	if (last_x < 0 || !DMG_RESERVE(&index->buckets, buckets)) {
		return false;
	}
	index->buckets.count = buckets;
	memset(index->buckets.items, 0, buckets * sizeof(*index->buckets.items));
	// Each window waits in a queue while its pixels are fetched.
	struct dmg_run queue[PREFETCH_DEPTH];
	size_t count = 0;
	for (size_t i = 0; i < tiles.count; i++) {
		const pixman_box32_t tile = tiles.items[i];
		const uint32_t columns = (uint32_t)dmg_divide_up(tile.x2 - tile.x1, WINDOW_STEP);
		const int32_t top = tile.y1 + (int32_t)dmg_spread(phase + (uint32_t)i, (uint32_t)period);
		for (int32_t y = top; y < tile.y2; y += period) {
			const int32_t x = tile.x1 + (int32_t)dmg_spread((uint32_t)y, columns) * WINDOW_STEP;
			struct dmg_run *slot = &queue[count % PREFETCH_DEPTH];
			if (count++ >= PREFETCH_DEPTH) {
				insert(index, frames, *slot);
			}
			*slot = (struct dmg_run){dmg_min(x, last_x), y, DMG_WINDOW + 1};
			dmg_run_prefetch(&frames->pair.before, *slot);
		}
	}
	for (size_t i = 0; i < count && i < PREFETCH_DEPTH; i++) {
		insert(index, frames, queue[i]);
	}
	return true;
}

static bool row_matches(
	const struct dmg_frames *frames, int32_t x, int32_t y, struct dmg_distance distance) {
	return dmg_min(y, y - distance.dy) >= 0 && dmg_max(y, y - distance.dy) < frames->bounds.y2 &&
		dmg_frames_mismatch(frames, (struct dmg_run){x, y, DMG_WINDOW}, distance.dx, distance.dy) ==
		0;
}

static bool is_confirmed(
	const struct dmg_frames *frames, int32_t x, int32_t y, struct dmg_distance distance) {
	return (distance.dx != 0 || distance.dy != 0) && row_matches(frames, x, y, distance) &&
		(row_matches(frames, x, y - CONFIRM_ROWS, distance) ||
			row_matches(frames, x, y + CONFIRM_ROWS, distance));
}

size_t dmg_window_index_find(const struct dmg_window_index *index, const struct dmg_frames *frames,
	struct dmg_run run, struct dmg_distance *found, size_t limit) {
	const struct dmg_plane *image = &frames->pair.after;
	const int32_t end = dmg_min(run.x + run.width, frames->bounds.x2 - DMG_WINDOW);
	size_t count = 0;
	uint64_t edges = 0;
	for (int32_t x = run.x; x < end; x++, edges >>= 1) {
		if ((x - run.x) % DMG_WINDOW == 0) {
			const int32_t width = dmg_min(DMG_RUN, frames->bounds.x2 - 1 - x);
			edges = dmg_frames_edges(frames, image, (struct dmg_run){x, run.y, width});
		}
		if (!is_distinct((uint32_t)edges)) {
			continue;
		}
		const uint32_t key = key_of(&frames->pair, dmg_plane_at(image, x, run.y), (uint32_t)edges);
		const struct dmg_index_bucket *bucket = bucket_of(index, key);
		for (size_t way = 0; way < DMG_INDEX_WAYS; way++) {
			if (bucket->keys[way] == key) {
				found[count] = (struct dmg_distance){x - bucket->x[way], run.y - bucket->y[way]};
				count += is_confirmed(frames, x, run.y, found[count]);
				if (count == limit) {
					return count;
				}
			}
		}
	}
	return count;
}
