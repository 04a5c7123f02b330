/*
 * Moves are found by random sample consensus, in rounds:
 *
 * 1. Pick seeds: short runs of the new frame that have detail, and are still wrong.
 * 2. Look them up in an index of the old frame (index.c). The index is sparse, so only some are
 *    found, but one is enough to propose a distance.
 * 3. Try each distance on every seed. Repeated lines propose false ones, but none of those fits as
 *    many seeds as the true one.
 * 4. Fit boxes to the best distances (fit.c).
 *
 * The next round samples only what is left, so a small move is found beside a large one.
 */
#include "search.h"

enum {
	/* One bit each in a mask. */
	MAX_SEEDS = 64,
	MAX_SAMPLES = 1024,
	DISTANCES_PER_SEED = 2,
	/* The seeds that a distance must fit to be tried, and to spare them their own lookups. */
	MIN_SUPPORT = 2,
	AMPLE_SUPPORT = 8,
	/* For each frame. */
	MAX_ROUNDS = 6,
	MAX_EMPTY_ROUNDS = 2,
	MAX_FITS = 10,
	MAX_FAILED_FITS = 3,
	/* A copy must save this many pixels, and this share of what changed. */
	MIN_SAVING = 512,
	MIN_SAVING_SHARE = 256,
	/* A move is sought across gaps this wide between changed tiles. */
	MAX_GAP = 128,
	GROWTH_PASSES = 4,
};

struct seed {
	/* Where windows are looked up, and the one of them that distances are tried on. */
	struct dmg_run run, window;
};

struct candidate {
	struct dmg_distance distance;
	/* The seeds that it fits. */
	uint64_t support;
};

struct round {
	struct seed seeds[MAX_SEEDS];
	struct candidate candidates[MAX_SEEDS * DISTANCES_PER_SEED];
	size_t seed_count, candidate_count;
};

static bool make_seed(const struct dmg_frames *frames, struct dmg_run run, struct seed *seed) {
	run.width = dmg_min(run.width, frames->bounds.x2 - 1 - run.x);
	const uint64_t wrong = run.width > 0 ? dmg_frames_wrong(frames, run) : 0;
	const uint64_t edges = wrong != 0 ? dmg_frames_edges(frames, &frames->pair.after, run) : 0;
	const uint64_t wrong_edges = edges & (wrong | wrong >> 1);
	if ((wrong_edges & (wrong_edges - 1)) == 0) {
		return false;
	}
	const int32_t x = dmg_min(run.x + __builtin_ctzll(wrong_edges), frames->bounds.x2 - DMG_WINDOW);
	*seed = (struct seed){run, {x, run.y, DMG_WINDOW}};
	return true;
}

static void pick_seeds(struct dmg_move_search *search, const struct dmg_frames *frames,
	struct dmg_boxes tiles, struct round *round) {
	const size_t samples = tiles.count < MAX_SAMPLES / 4 ? 4 * tiles.count : MAX_SAMPLES;
	round->seed_count = 0;
	for (size_t i = 0; i < samples && round->seed_count < MAX_SEEDS; i++) {
		const uint32_t sample = search->samples++;
		const pixman_box32_t tile = tiles.items[dmg_spread(sample, (uint32_t)tiles.count)];
		// A second irrational step, so that the row does not follow from the tile.
		const int32_t row =
			(int32_t)((sample * 0x6a09e667U >> 16) * (uint32_t)(tile.y2 - tile.y1) >> 16);
		const struct dmg_run run = {tile.x1, tile.y1 + row, tile.x2 - tile.x1};
		round->seed_count += make_seed(frames, run, &round->seeds[round->seed_count]);
	}
}

static uint64_t support_of(
	const struct dmg_frames *frames, const struct round *round, struct dmg_distance distance) {
	const pixman_box32_t reach = dmg_box_translate(frames->bounds, distance.dx, distance.dy);
	uint64_t support = 0;
	for (size_t i = 0; i < round->seed_count; i++) {
		const struct dmg_run window = round->seeds[i].window;
		const bool fits = dmg_box_contains(reach, dmg_run_box(window)) &&
			dmg_frames_mismatch(frames, window, distance.dx, distance.dy) == 0;
		support |= (uint64_t)fits << i;
	}
	return support;
}

static bool is_proposed(const struct round *round, struct dmg_distance distance) {
	for (size_t i = 0; i < round->candidate_count; i++) {
		const struct dmg_distance other = round->candidates[i].distance;
		if (other.dx == distance.dx && other.dy == distance.dy) {
			return true;
		}
	}
	return false;
}

static void propose(
	const struct dmg_move_search *search, const struct dmg_frames *frames, struct round *round) {
	uint64_t explained = 0;
	round->candidate_count = 0;
	for (size_t i = 0; i < round->seed_count; i++) {
		struct dmg_distance found[DISTANCES_PER_SEED];
		const size_t count = (explained >> i & 1) != 0
			? 0
			: dmg_window_index_find(
				  &search->index, frames, round->seeds[i].run, found, DISTANCES_PER_SEED);
		for (size_t j = 0; j < count; j++) {
			if (!is_proposed(round, found[j])) {
				const uint64_t support = support_of(frames, round, found[j]);
				round->candidates[round->candidate_count++] = (struct candidate){found[j], support};
				explained |= __builtin_popcountll(support) >= AMPLE_SUPPORT ? support : 0;
			}
		}
	}
}

/* Its seeds no longer count for the others. */
static struct candidate take_best(struct round *round) {
	struct candidate best = {0};
	for (size_t i = 0; i < round->candidate_count; i++) {
		const struct candidate other = round->candidates[i];
		if (__builtin_popcountll(other.support) > __builtin_popcountll(best.support)) {
			best = other;
		}
	}
	for (size_t i = 0; i < round->candidate_count; i++) {
		round->candidates[i].support &= ~best.support;
	}
	return best;
}

/* The bounding box of the changed tiles that are connected to these seeds. */
static pixman_box32_t area_around(
	const struct round *round, uint64_t seeds, struct dmg_boxes changed) {
	pixman_box32_t area = DMG_BOX_EMPTY, last = DMG_BOX_EMPTY;
	for (; seeds != 0; seeds &= seeds - 1) {
		area = dmg_box_union(area, dmg_run_box(round->seeds[__builtin_ctzll(seeds)].run));
	}
	for (int32_t pass = 0; pass < GROWTH_PASSES && !dmg_box_equal(area, last); pass++) {
		last = area;
		for (size_t i = 0; i < changed.count; i++) {
			const pixman_box32_t tile = changed.items[pass % 2 == 0 ? i : changed.count - 1 - i];
			if (!dmg_box_contains(area, tile) &&
				dmg_box_overlaps(area, dmg_box_grow(tile, MAX_GAP))) {
				area = dmg_box_union(area, tile);
			}
		}
	}
	return area;
}

void dmg_move_search_run(struct dmg_move_search *search, struct dmg_frames *frames,
	struct dmg_boxes changed, struct dmg_boxes due) {
	if (!dmg_window_index_build(&search->index, frames, due, search->samples)) {
		return;
	}
	const uint64_t min_saving = MIN_SAVING + dmg_boxes_area(due) / MIN_SAVING_SHARE;
	int32_t empty_rounds = 0, fits = 0, failed_fits = 0;
	struct round round;
	for (int32_t i = 0; i < MAX_ROUNDS && empty_rounds < MAX_EMPTY_ROUNDS; i++) {
		pick_seeds(search, frames, due, &round);
		propose(search, frames, &round);
		bool has_found = false;
		for (struct candidate best = take_best(&round);
			 __builtin_popcountll(best.support) >= MIN_SUPPORT; best = take_best(&round)) {
			const struct dmg_move move = {
				area_around(&round, best.support, changed), best.distance.dx, best.distance.dy};
			const bool is_found = dmg_fit_move(&search->fit, frames, move, min_saving);
			has_found |= is_found;
			failed_fits += !is_found;
			if (++fits == MAX_FITS || failed_fits == MAX_FAILED_FITS) {
				return;
			}
		}
		empty_rounds += !has_found;
	}
}
