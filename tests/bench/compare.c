/* Finding what changed in a 1080p frame, beside memcmp and beside hashing tiles. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "support/random.h"

#if defined(HAVE_XXHASH_DISPATCH)
#include <xxh_x86dispatch.h>
#elif defined(HAVE_XXHASH)
#include <xxhash.h>
#endif

enum {
	PIXELS = BENCH_WIDTH * BENCH_HEIGHT
};

static const pixman_box32_t whole = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};

struct frames {
	pixman_image_t *shadow, *frame;
	struct dmg_accumulator *changes;
	struct dmg_boxes found;
	int order;
};

static struct frames frames_create(void) {
	struct frames frames = {
		.shadow = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		.frame = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
	};
	memcpy(pixman_image_get_data(frames.shadow), pixman_image_get_data(frames.frame),
		sizeof(uint32_t) * PIXELS);
	bench_require(
		dmg_accumulator_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &frames.changes) == DMG_OK,
		"an accumulator");
	return frames;
}

static void frames_destroy(const struct frames *frames) {
	dmg_accumulator_destroy(frames->changes);
	pixman_image_unref(frames->frame);
	pixman_image_unref(frames->shadow);
}

static void run_compare(void *state) {
	struct frames *frames = state;
	dmg_accumulator_clear(frames->changes);
	bench_require(dmg_image_compare(frames->shadow, frames->frame, (struct dmg_boxes){&whole, 1},
					  frames->changes) == DMG_OK,
		"a comparison");
	frames->found = dmg_accumulator_boxes(frames->changes);
}

static void run_memcmp(void *state) {
	struct frames *frames = state;
	frames->order = memcmp(pixman_image_get_data(frames->shadow),
		pixman_image_get_data(frames->frame), sizeof(uint32_t) * PIXELS);
}

static void compare_equal_frames(const char *name) {
	if (!bench_wanted(name)) {
		return;
	}
	struct frames frames = frames_create();
	struct contender both[] = {
		{.run = run_compare, .state = &frames},
		{.name = "memcmp", .run = run_memcmp, .state = &frames},
	};
	bench_time(both, 2);
	bench_require(frames.found.count == 0 && frames.order == 0, "no change in equal frames");
	bench_report(name, &both[0], &both[1], 0.9);
	frames_destroy(&frames);
}

#ifdef HAVE_XXHASH
enum {
	TILE = 32,
	TILES = BENCH_WIDTH / TILE * ((BENCH_HEIGHT + TILE - 1) / TILE),
	CHANGED_PIXELS = PIXELS / 100,
};

/* Each side has a frame of its own, and changes it before every search. */
struct search {
	struct frames frames;
	/* Where the pixels that change are, in the order of memory. */
	const uint32_t *places;
	uint64_t hashes[TILES];
	pixman_box32_t tiles[TILES];
};

static void draw(const struct search *search) {
	uint32_t *pixels = pixman_image_get_data(search->frames.frame);
	for (size_t i = 0; i < CHANGED_PIXELS; i++) {
		pixels[search->places[i]] ^= 0x808080;
	}
}

static void run_refine(void *state) {
	struct search *search = state;
	struct frames *frames = &search->frames;
	draw(search);
	dmg_accumulator_clear(frames->changes);
	dmg_image_refine(frames->shadow, frames->frame, (struct dmg_boxes){&whole, 1}, frames->changes);
	frames->found = dmg_accumulator_boxes(frames->changes);
}

/* A tile is gathered and hashed in one call, as XXH3 uses vectors only on long input. */
static void run_hashes(void *state) {
	struct search *search = state;
	draw(search);
	const uint32_t *pixels = pixman_image_get_data(search->frames.frame);
	uint64_t *kept = search->hashes;
	size_t count = 0;
	for (int32_t y = 0; y < BENCH_HEIGHT; y += TILE) {
		const int32_t rows = BENCH_HEIGHT - y < TILE ? BENCH_HEIGHT - y : TILE;
		for (int32_t x = 0; x < BENCH_WIDTH; x += TILE, kept++) {
			_Alignas(64) uint32_t tile[TILE][TILE];
			for (ptrdiff_t row = 0; row < rows; row++) {
				const uint32_t *from = pixels + (y + row) * BENCH_WIDTH + x;
				memcpy(tile[row], from, sizeof(*tile));
				// The next tile arrives while this one is hashed.
				__builtin_prefetch(from + TILE);
				__builtin_prefetch(from + TILE + TILE / 2);
			}
			const uint64_t hash = XXH3_64bits(tile, (size_t)rows * sizeof(*tile));
			if (hash != *kept) {
				*kept = hash;
				search->tiles[count++] = (pixman_box32_t){x, y, x + TILE, y + rows};
			}
		}
	}
	search->frames.found = (struct dmg_boxes){search->tiles, count};
}

/* Squares at random places, until they cover one pixel in a hundred. */
static void scatter(uint32_t places[static CHANGED_PIXELS], int32_t side) {
	bool *changes = calloc(PIXELS, sizeof(*changes));
	bench_require(changes != NULL, "memory");
	struct random random = {1};
	for (size_t count = 0; count < CHANGED_PIXELS;) {
		const int32_t x = random_between(&random, 0, BENCH_WIDTH - side);
		const int32_t y = random_between(&random, 0, BENCH_HEIGHT - side);
		for (int32_t i = 0; i < side * side && count < CHANGED_PIXELS; i++) {
			bool *pixel = &changes[(y + i / side) * BENCH_WIDTH + x + i % side];
			count += !*pixel;
			*pixel = true;
		}
	}
	for (uint32_t place = 0; place < PIXELS; place++) {
		if (changes[place]) {
			*places++ = place;
		}
	}
	free(changes);
}

static void require_all_found(const struct search *search) {
	pixman_region32_t found;
	pixman_region32_init_rects(&found, search->frames.found.items, (int)search->frames.found.count);
	for (size_t i = 0; i < CHANGED_PIXELS; i++) {
		const int place = (int)search->places[i];
		bench_require(
			pixman_region32_contains_point(&found, place % BENCH_WIDTH, place / BENCH_WIDTH, NULL),
			"every changed pixel found");
	}
	pixman_region32_fini(&found);
}

static void find_scattered(const char *name, const char *area_name, int32_t side, bool has_target) {
	if (!bench_wanted(name) && !bench_wanted(area_name)) {
		return;
	}
	static uint32_t places[CHANGED_PIXELS];
	scatter(places, side);
	static struct search ours, peer;
	ours = (struct search){.frames = frames_create(), .places = places};
	peer = (struct search){.frames = frames_create(), .places = places};
	struct contender both[] = {
		{.run = run_refine, .state = &ours},
		{.name = "XXH3 of 32x32 tiles", .run = run_hashes, .state = &peer},
	};
	bench_time(both, 2);
	require_all_found(&ours);
	require_all_found(&peer);
	bench_require(bench_same_pixels(ours.frames.shadow, ours.frames.frame), "a current shadow");
	bench_report(name, &both[0], &both[1], has_target ? 1.5 : 0);
	bench_report_ratio(area_name, both[1].name,
		(double)dmg_boxes_area(peer.frames.found) / (double)dmg_boxes_area(ours.frames.found),
		has_target ? 4 : 0);
	frames_destroy(&peer.frames);
	frames_destroy(&ours.frames);
}
#endif

void bench_compare(void) {
	compare_equal_frames("compare equal frames");
#ifdef HAVE_XXHASH
	find_scattered("compare 1% in 5x5 squares", "compare 1% in squares, area", 5, true);
	find_scattered("compare 1% in lone pixels", "compare 1% in pixels, area", 1, false);
#endif
}
