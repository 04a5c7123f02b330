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
	MAX_SAMPLES = 320,
	ROWS_PER_SAMPLE = 3,
	DISTANCES_PER_SEED = 2,
	/* The seeds that a distance must fit to be tried, and to spare them their own lookups. */
	MIN_SUPPORT = 2,
	AMPLE_SUPPORT = 8,
	/* How far each axis is searched for a shorter distance, and how many of those are tried. */
	MAX_SHORTER = 64,
	SHORTER_TRIES = 4,
	/* The seeds that are followed down to where their shape ends, and how far. */
	ALIGN_SEEDS = 9,
	MAX_REPEATS = 64,
	/* For each frame. */
	MAX_ROUNDS = 6,
	MAX_EMPTY_ROUNDS = 3,
	MAX_FITS = 10,
	MAX_FAILED_FITS = 3,
	/* A copy must save this many pixels, and this share of what changed. */
	MIN_SAVING = 512,
	MIN_SAVING_SHARE = 128,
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
	uint64_t open_seeds;
};

static bool make_seed(const struct dmg_frames *frames, pixman_box32_t tile, uint32_t sample,
	bool skips_noise, struct seed *seed) {
	const int32_t height = tile.y2 - tile.y1;
	// A second irrational step, so that the row does not follow from the tile.
	const int32_t row = (int32_t)((sample * 0x6a09e667U >> 16) * (uint32_t)height >> 16);
	struct dmg_run run = {tile.x1, 0, dmg_min(tile.x2, frames->bounds.x2 - 1) - tile.x1};
	uint64_t edges = 0;
	// A row may fall between lines of text.
	for (int32_t i = 0; i < ROWS_PER_SAMPLE && edges == 0; i++) {
		run.y = tile.y1 + (row + i * height / ROWS_PER_SAMPLE) % height;
		edges = dmg_frames_edges(frames, &frames->pair.after, run);
	}
	if (edges == 0 || (skips_noise && __builtin_popcountll(edges) > run.width / 2)) {
		return false;
	}
	const uint64_t wrong = dmg_frames_wrong(frames, run);
	const uint64_t wrong_edges = edges & (wrong | wrong >> 1);
	if ((wrong_edges & (wrong_edges - 1)) == 0) {
		return false;
	}
	const int32_t x = dmg_min(run.x + __builtin_ctzll(wrong_edges), frames->bounds.x2 - DMG_WINDOW);
	*seed = (struct seed){run, {x, run.y, DMG_WINDOW}};
	return true;
}

static void pick_seeds(struct dmg_move_search *search, const struct dmg_frames *frames,
	struct dmg_boxes tiles, bool skips_noise, struct round *round) {
	const size_t samples = tiles.count < MAX_SAMPLES / 4 ? 4 * tiles.count : MAX_SAMPLES;
	round->seed_count = 0;
	for (size_t i = 0; i < samples && round->seed_count < MAX_SEEDS; i++) {
		const uint32_t sample = search->samples++;
		const pixman_box32_t tile = tiles.items[dmg_spread(sample, (uint32_t)tiles.count)];
		round->seed_count +=
			make_seed(frames, tile, sample, skips_noise, &round->seeds[round->seed_count]);
	}
}

static bool fits(const struct dmg_frames *frames, struct seed seed, struct dmg_distance distance) {
	const pixman_box32_t reach = dmg_box_translate(frames->bounds, distance.dx, distance.dy);
	return dmg_box_contains(reach, dmg_run_box(seed.window)) &&
		dmg_frames_mismatch(frames, seed.window, distance.dx, distance.dy) == 0;
}

static uint64_t support_of(
	const struct dmg_frames *frames, const struct round *round, struct dmg_distance distance) {
	uint64_t support = 0;
	for (size_t i = 0; i < round->seed_count; i++) {
		support |= (uint64_t)fits(frames, round->seeds[i], distance) << i;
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
	round->open_seeds = UINT64_MAX;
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

/*
 * A pattern that repeats fits at many distances, and the shortest reaches the most pixels. Looks
 * along one axis for a shorter one that fits the same seeds.
 */
static void shorten(const struct dmg_frames *frames, const struct round *round,
	struct candidate *best, bool is_vertical) {
	const struct seed first = round->seeds[__builtin_ctzll(best->support)];
	const struct seed last = round->seeds[MAX_SEEDS - 1 - __builtin_clzll(best->support)];
	struct dmg_distance other = best->distance;
	int32_t *axis = is_vertical ? &other.dy : &other.dx;
	const int32_t limit = dmg_min(abs(*axis), MAX_SHORTER);
	for (int32_t i = 0, tries = 0; i < 2 * limit - 1 && tries < SHORTER_TRIES; i++) {
		*axis = i % 2 == 0 ? -i / 2 : (i + 1) / 2;
		if (fits(frames, first, other) && fits(frames, last, other)) {
			const uint64_t support = support_of(frames, round, other) & round->open_seeds;
			if (__builtin_popcountll(support) >= __builtin_popcountll(best->support)) {
				*best = (struct candidate){other, support};
				return;
			}
			tries++;
		}
	}
}

/* How many rows below the window repeat it, up to MAX_REPEATS. */
static int32_t count_repeats(
	const struct dmg_frames *frames, const struct dmg_plane *plane, int32_t x, int32_t y) {
	const int32_t limit = dmg_min(MAX_REPEATS, frames->bounds.y2 - 1 - y);
	int32_t count = 0;
	while (count < limit &&
		dmg_image_pair_compare_run(&frames->pair, dmg_plane_at(plane, x, y),
			dmg_plane_at(plane, x, y + count + 1), DMG_WINDOW) == 0) {
		count++;
	}
	return count;
}

/*
 * A seed on a tall shape also fits a few rows off. Where the shape ends below it, in each frame,
 * tells how many. Takes the median of some seeds' answers.
 */
static void align_rows(
	const struct dmg_frames *frames, const struct round *round, struct candidate *best) {
	int32_t errors[ALIGN_SEEDS] = {0};
	size_t count = 0;
	for (uint64_t seeds = best->support; seeds != 0 && count < ALIGN_SEEDS; seeds &= seeds - 1) {
		const struct dmg_run window = round->seeds[__builtin_ctzll(seeds)].window;
		const int32_t error = count_repeats(frames, &frames->pair.after, window.x, window.y) -
			count_repeats(frames, &frames->pair.before, window.x - best->distance.dx,
				window.y - best->distance.dy);
		size_t i = count++;
		for (; i > 0 && errors[i - 1] > error; i--) {
			errors[i] = errors[i - 1];
		}
		errors[i] = error;
	}
	const struct dmg_distance aligned = {best->distance.dx, best->distance.dy + errors[count / 2]};
	if (aligned.dy != best->distance.dy) {
		const uint64_t support = support_of(frames, round, aligned) & round->open_seeds;
		if (__builtin_popcountll(support) >= __builtin_popcountll(best->support)) {
			*best = (struct candidate){aligned, support};
		}
	}
}

/* False if no distance fits enough of the open seeds. Those that the best one fits are closed. */
static bool take_best(
	const struct dmg_frames *frames, struct round *round, struct candidate *best) {
	*best = (struct candidate){0};
	for (size_t i = 0; i < round->candidate_count; i++) {
		const uint64_t support = round->candidates[i].support & round->open_seeds;
		if (__builtin_popcountll(support) > __builtin_popcountll(best->support)) {
			*best = (struct candidate){round->candidates[i].distance, support};
		}
	}
	if (__builtin_popcountll(best->support) < MIN_SUPPORT) {
		return false;
	}
	shorten(frames, round, best, true);
	shorten(frames, round, best, false);
	align_rows(frames, round, best);
	round->open_seeds &= ~best->support;
	return true;
}

/* The bounding box of the changed tiles that adjoin these seeds, other than through a move. */
static pixman_box32_t area_around(const struct dmg_frames *frames, const struct round *round,
	uint64_t seeds, struct dmg_boxes changed) {
	pixman_box32_t area = DMG_BOX_EMPTY, last = DMG_BOX_EMPTY;
	for (; seeds != 0; seeds &= seeds - 1) {
		area = dmg_box_union(area, dmg_run_box(round->seeds[__builtin_ctzll(seeds)].run));
	}
	const pixman_box32_t near = dmg_box_grow(area, MAX_GAP);
	for (int32_t pass = 0; pass < GROWTH_PASSES && !dmg_box_equal(area, last); pass++) {
		last = area;
		for (size_t i = 0; i < changed.count; i++) {
			const pixman_box32_t tile = changed.items[pass % 2 == 0 ? i : changed.count - 1 - i];
			if (!dmg_box_contains(area, tile) &&
				dmg_box_overlaps(area, dmg_box_grow(tile, MAX_GAP)) &&
				(dmg_box_overlaps(near, tile) || !dmg_move_set_covers(&frames->moves, tile))) {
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
	int32_t empty_rounds = 0, tried_fits = 0, failed_fits = 0;
	struct round round;
	for (int32_t i = 0; i < MAX_ROUNDS && empty_rounds < MAX_EMPTY_ROUNDS; i++) {
		// A video gives a seed for every sample, and would crowd out sparse text beside it.
		pick_seeds(search, frames, due, empty_rounds == 1, &round);
		propose(search, frames, &round);
		bool has_found = false;
		for (struct candidate best; take_best(frames, &round, &best);) {
			const struct dmg_move move = {area_around(frames, &round, best.support, changed),
				best.distance.dx, best.distance.dy};
			const bool is_found = dmg_fit_move(&search->fit, frames, move, min_saving);
			has_found |= is_found;
			failed_fits += !is_found;
			if (++tried_fits == MAX_FITS || failed_fits == MAX_FAILED_FITS) {
				return;
			}
		}
		// A round with too few seeds has seen all that is left.
		if (!has_found && round.seed_count < MAX_SEEDS / 2 && frames->moves.count > 0) {
			return;
		}
		empty_rounds += !has_found;
	}
}
