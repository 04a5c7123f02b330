/* Finding what changed in a 1080p frame, beside memcmp(). */
#include <stdio.h>
#include <stdlib.h>

#include "plain.h"
#include "support/random.h"

enum {
	PIXELS = BENCH_WIDTH * BENCH_HEIGHT,
	CHANGED_PIXELS = PIXELS / 100,
	TILE_SIZES = 2,
};

static const pixman_box32_t whole = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};

/* All contenders share the two images, so that none has better luck with its pages. */
struct compare_fixture {
	pixman_image_t *shadow, *frame;
	struct dmg_accumulator *changes;
	/* The offsets of the pixels that change before every search, ascending. */
	uint32_t *offsets;
	struct dmg_boxes found;
	int memcmp_result;
};

static struct compare_fixture fixture_create(void) {
	struct compare_fixture fixture = {
		.shadow = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		.frame = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
	};
	bench_require(
		dmg_accumulator_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &fixture.changes) == DMG_OK,
		"an accumulator");
	return fixture;
}

static void fixture_destroy(const struct compare_fixture *fixture) {
	free(fixture->offsets);
	dmg_accumulator_destroy(fixture->changes);
	pixman_image_unref(fixture->frame);
	pixman_image_unref(fixture->shadow);
}

static void run_compare(void *state) {
	struct compare_fixture *fixture = state;
	dmg_accumulator_clear(fixture->changes);
	bench_require(dmg_image_compare(fixture->shadow, fixture->frame, (struct dmg_boxes){&whole, 1},
					  fixture->changes) == DMG_OK,
		"a comparison");
	fixture->found = dmg_accumulator_boxes(fixture->changes);
}

static void run_memcmp(void *state) {
	struct compare_fixture *fixture = state;
	fixture->memcmp_result = memcmp(pixman_image_get_data(fixture->shadow),
		pixman_image_get_data(fixture->frame), sizeof(uint32_t) * PIXELS);
}

static void measure_equal_frames(const char *name) {
	if (!bench_wanted(name)) {
		return;
	}
	struct compare_fixture fixture = fixture_create();
	struct contender both[] = {
		{.run = run_compare, .state = &fixture},
		{.name = "memcmp", .run = run_memcmp, .state = &fixture},
	};
	run_compare(&fixture);
	run_memcmp(&fixture);
	bench_require(
		fixture.found.count == 0 && fixture.memcmp_result == 0, "no change in equal frames");
	bench_time(both, 2);
	bench_report(name, &both[0], &both[1], 0.9);
	fixture_destroy(&fixture);
}

static void change_pixels(const struct compare_fixture *fixture) {
	uint32_t *pixels = pixman_image_get_data(fixture->frame);
	for (size_t i = 0; i < CHANGED_PIXELS; i++) {
		pixels[fixture->offsets[i]] ^= 0x808080;
	}
}

static void run_refine(void *state) {
	struct compare_fixture *fixture = state;
	change_pixels(fixture);
	dmg_accumulator_clear(fixture->changes);
	dmg_image_refine(
		fixture->shadow, fixture->frame, (struct dmg_boxes){&whole, 1}, fixture->changes);
	fixture->found = dmg_accumulator_boxes(fixture->changes);
}

struct tile_peer {
	struct compare_fixture *fixture;
	struct dirty_cells tiles;
	pixman_box32_t *runs;
	char name[BENCH_NAME_SIZE], note[BENCH_NAME_SIZE];
};

/* Reads in memory order, and copies each row of a tile that differs into the shadow. */
static void run_tiles(void *state) {
	struct tile_peer *peer = state;
	change_pixels(peer->fixture);
	uint32_t *shadow = pixman_image_get_data(peer->fixture->shadow);
	const uint32_t *frame = pixman_image_get_data(peer->fixture->frame);
	const int32_t side = 1 << peer->tiles.shift;
	const size_t bytes = sizeof(*frame) * (size_t)side;
	dirty_cells_clear(&peer->tiles);
	for (int32_t y = 0; y < BENCH_HEIGHT; y++) {
		for (int32_t x = 0; x < BENCH_WIDTH; x += side, shadow += side, frame += side) {
			if (memcmp(shadow, frame, bytes) != 0) {
				memcpy(shadow, frame, bytes);
				dirty_cells_set(&peer->tiles, x, y);
			}
		}
	}
	peer->fixture->found =
		(struct dmg_boxes){peer->runs, dirty_cells_runs(&peer->tiles, whole, peer->runs)};
}

/* Squares at random positions, until they cover one pixel in a hundred. */
static uint32_t *scatter(int32_t side) {
	bool *changes = bench_calloc(PIXELS, sizeof(*changes));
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
	uint32_t *offsets = bench_calloc(CHANGED_PIXELS, sizeof(*offsets));
	for (uint32_t offset = 0, count = 0; offset < PIXELS; offset++) {
		if (changes[offset]) {
			offsets[count++] = offset;
		}
	}
	free(changes);
	return offsets;
}

/* Runs a contender once, checks it, and returns the area that it found over the changed area. */
static double checked_area(const struct compare_fixture *fixture, const struct contender *search) {
	search->run(search->state);
	bench_require(bench_same_pixels(fixture->shadow, fixture->frame), "an updated shadow");
	pixman_region32_t found;
	pixman_region32_init_rects(&found, fixture->found.items, (int)fixture->found.count);
	for (size_t i = 0; i < CHANGED_PIXELS; i++) {
		const int at = (int)fixture->offsets[i];
		bench_require(
			pixman_region32_contains_point(&found, at % BENCH_WIDTH, at / BENCH_WIDTH, NULL),
			"every changed pixel to be found");
	}
	pixman_region32_fini(&found);
	return bench_area(fixture->found) / CHANGED_PIXELS;
}

static void measure_scattered(const char *name, int32_t side) {
	if (!bench_wanted(name)) {
		return;
	}
	struct compare_fixture fixture = fixture_create();
	fixture.offsets = scatter(side);
	struct contender contenders[1 + TILE_SIZES] = {{.run = run_refine, .state = &fixture}};
	const double our_area = checked_area(&fixture, &contenders[0]);
	// Both divide the width.
	const int32_t tile_sides[TILE_SIZES] = {16, 64};
	struct tile_peer peers[TILE_SIZES];
	double areas[TILE_SIZES];
	for (size_t i = 0; i < TILE_SIZES; i++) {
		struct tile_peer *peer = &peers[i];
		peer->fixture = &fixture;
		dirty_cells_init(&peer->tiles, BENCH_WIDTH, BENCH_HEIGHT, tile_sides[i]);
		peer->runs = dirty_cells_alloc_runs(&peer->tiles);
		snprintf(peer->name, sizeof(peer->name), "memcmp of %d-pixel tiles", tile_sides[i]);
		contenders[1 + i] = (struct contender){
			.name = peer->name, .run = run_tiles, .state = peer, .note = peer->note};
		areas[i] = checked_area(&fixture, &contenders[1 + i]);
		snprintf(peer->note, sizeof(peer->note), "ours has %.2fx its area", our_area / areas[i]);
	}
	bench_time(contenders, ARRAY_LENGTH(contenders));
	for (size_t i = 0; i < TILE_SIZES; i++) {
		bench_report(name, &contenders[0], &contenders[1 + i], 0);
		bench_report_values(name, "area", peers[i].name, our_area, areas[i], 0);
		free(peers[i].runs);
		dirty_cells_finish(&peers[i].tiles);
	}
	fixture_destroy(&fixture);
}

void bench_compare(void) {
	measure_equal_frames("compare equal frames");
	measure_scattered("compare 1% in 5x5 squares", 5);
	measure_scattered("compare 1% in single pixels", 1);
}
