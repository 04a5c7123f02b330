/* How full an atlas page gets, and whether more images make the atlas slower. */
#include "bench.h"

#include <damage/atlas.h>

#include "support/random.h"

enum {
	LEAST_SIDE = 8,
	SIDES = 57,
	FILL_SEEDS = 8,
	FILL_INSERTS = 30000,
	FEW = 1000,
	MANY = 100000,
	/* The timed images have sides of 8 to 15, so that copying does not hide the rest. */
	TIMED_SIDES = 8,
	BATCH = 1000,
};

static pixman_image_t *images[SIDES][SIDES];

struct world {
	struct dmg_atlas *atlas;
	int32_t sides;
	uint64_t next_key;
	/* Look-ups choose among this many keys, `spacing` apart. */
	uint32_t choices, spacing;
	struct random random;
};

static pixman_image_t *source(void *data, uint64_t key) {
	const struct world *world = data;
	struct random random = {key};
	const int32_t row = random_between(&random, 0, world->sides - 1);
	return images[row][random_between(&random, 0, world->sides - 1)];
}

static void open_atlas(struct world *world, int32_t page_size, uint32_t max_pages) {
	const struct dmg_atlas_options options = {
		.size = sizeof(options),
		.source = source,
		.data = world,
		.page_size = page_size,
		.budget = UINT64_MAX,
		.max_pages = max_pages,
	};
	bench_require(dmg_atlas_create(&options, &world->atlas) == DMG_OK, "an atlas");
}

static void get(struct world *world, uint64_t key) {
	struct dmg_atlas_slot slot;
	bench_require(dmg_atlas_get(world->atlas, key, &slot) == DMG_OK, "room in the atlas");
	dmg_atlas_release(world->atlas);
}

/* The fill just before the first eviction, and its mean just after each later insert that evicts.
 */
static void measure_fill(uint64_t seed, double *first, double *later) {
	struct world world = {.sides = SIDES};
	open_atlas(&world, 2048, 1);
	const struct dmg_cache_stats *stats = dmg_atlas_stats(world.atlas);
	double sum = 0;
	double samples = 0;
	for (uint64_t i = 0; i < FILL_INSERTS; i++) {
		const uint64_t evictions = stats->evictions;
		get(&world, seed << 32 | i);
		const double fill = (double)stats->image_pixels / (double)stats->page_pixels;
		if (stats->evictions == 0) {
			*first = fill;
		} else if (stats->evictions > evictions && evictions > 0) {
			sum += fill;
			samples++;
		}
	}
	bench_require(samples > 0, "evictions");
	*later = sum / samples;
	dmg_atlas_destroy(world.atlas);
}

static void report_fill(void) {
	static const char first_name[] = "atlas fill at the first eviction";
	static const char later_name[] = "atlas fill at later evictions";
	if (!bench_wanted(first_name) && !bench_wanted(later_name)) {
		return;
	}
	double worst_first = 1;
	double worst_later = 1;
	for (uint64_t seed = 0; seed < FILL_SEEDS; seed++) {
		double first = 0;
		double later = 0;
		measure_fill(seed, &first, &later);
		worst_first = first < worst_first ? first : worst_first;
		worst_later = later < worst_later ? later : worst_later;
	}
	bench_report_ratio(first_name, "the page, worst of 8 seeds", worst_first, 0.8);
	bench_report_ratio(later_name, "the page, worst of 8 seeds", worst_later, 0.7);
}

static void run_look_ups(void *state) {
	struct world *world = state;
	for (int i = 0; i < BATCH; i++) {
		get(world, (uint64_t)(random_next(&world->random) % world->choices) * world->spacing);
	}
}

static void run_inserts(void *state) {
	struct world *world = state;
	for (int i = 0; i < BATCH; i++) {
		get(world, world->next_key++);
	}
	// As after an upload.
	const struct dmg_atlas_page *page;
	for (uint32_t i = 0; (page = dmg_atlas_page_at(world->atlas, i)) != NULL; i++) {
		dmg_accumulator_clear(page->damage);
	}
}

/* A flat cost gives 1, and one that grows with the count 0.01. */
static void compare(const char *name, void (*run)(void *), struct world worlds[2], double target) {
	struct contender both[] = {
		{.run = run, .state = &worlds[0]},
		{.name = "the same among 1000", .run = run, .state = &worlds[1]},
	};
	bench_time(both, 2);
	both[0].seconds /= BATCH;
	both[1].seconds /= BATCH;
	bench_report(name, &both[0], &both[1], target);
}

static void populate(struct world *world, uint32_t count, int32_t page_size) {
	*world = (struct world){.sides = TIMED_SIDES, .choices = FEW, .spacing = count / FEW};
	open_atlas(world, page_size, 1);
	while (world->next_key < count) {
		get(world, world->next_key++);
	}
	bench_require(dmg_atlas_stats(world->atlas)->images == count, "every image to stay");
}

static void report_times(void) {
	static const char some_name[] = "atlas look-up of 1000 among 100000";
	static const char all_name[] = "atlas look-up of any among 100000";
	static const char insert_name[] = "atlas insert and evict among 100000";
	if (!bench_wanted(some_name) && !bench_wanted(all_name) && !bench_wanted(insert_name)) {
		return;
	}
	// These pages hold a little more than that many images.
	struct world worlds[2];
	populate(&worlds[0], MANY, 4700);
	populate(&worlds[1], FEW, 480);
	compare(some_name, run_look_ups, worlds, 0.5);
	// This one outgrows the processor's caches, which no table can help.
	worlds[0].choices = MANY;
	worlds[0].spacing = 1;
	compare(all_name, run_look_ups, worlds, 0);
	for (size_t i = 0; i < 2; i++) {
		const struct dmg_cache_stats *stats = dmg_atlas_stats(worlds[i].atlas);
		bench_require(stats->misses == worlds[i].next_key, "look-ups to hit");
		while (stats->evictions < 2 * stats->images) {
			run_inserts(&worlds[i]);
		}
	}
	compare(insert_name, run_inserts, worlds, 0.5);
	dmg_atlas_destroy(worlds[0].atlas);
	dmg_atlas_destroy(worlds[1].atlas);
}

void bench_atlas(void) {
	static uint32_t pixels[(LEAST_SIDE + SIDES) * (LEAST_SIDE + SIDES)];
	for (int32_t i = 0; i < SIDES * SIDES; i++) {
		const int32_t width = LEAST_SIDE + i % SIDES;
		images[i / SIDES][i % SIDES] = pixman_image_create_bits(
			PIXMAN_a8r8g8b8, width, LEAST_SIDE + i / SIDES, pixels, width * 4);
		bench_require(images[i / SIDES][i % SIDES] != NULL, "memory for an image");
	}
	report_fill();
	report_times();
	for (int32_t i = 0; i < SIDES * SIDES; i++) {
		pixman_image_unref(images[i / SIDES][i % SIDES]);
	}
}
