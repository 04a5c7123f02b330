/* How full an atlas page gets beside a shelf packer, and look-ups beside a bare hash table. */
#include "bench.h"

#include <damage/atlas.h>
#include <math.h>
#include <stdlib.h>

#include "support/random.h"

enum {
	MIN_SIDE = 8,
	SIDES = 57,
	FILL_PAGE_SIZE = 2048,
	FILL_SEEDS = 8,
	FILL_INSERTS = 30000,
	FEW = 1000,
	MANY = 100000,
	/* The images of the look-ups have sides of 8 to 15, so that all fit on one page. */
	LOOKUP_SIDES = 8,
	BATCH = 1000,
	TABLE_BITS = 18,
};

static pixman_image_t *images[SIDES][SIDES];

struct table_entry {
	/* The key plus one, or zero if the entry is free. */
	uint64_t tag;
	uint64_t last_use;
	struct dmg_atlas_slot slot;
};

struct atlas_fixture {
	struct dmg_atlas *atlas;
	/* The number of different widths, and of heights. */
	int32_t sides;
	/* Look-ups choose among this many keys, `spacing` apart. */
	uint32_t choices, spacing;
	struct random random;
	/* The peer: open addressing with linear probing. */
	struct table_entry *table;
	uint64_t clock;
	struct dmg_atlas_slot found;
};

static pixman_image_t *image_for_key(void *data, uint64_t key) {
	const struct atlas_fixture *fixture = data;
	struct random random = {key};
	const int32_t row = random_between(&random, 0, fixture->sides - 1);
	return images[row][random_between(&random, 0, fixture->sides - 1)];
}

static void create_atlas(struct atlas_fixture *fixture, int32_t page_size) {
	const struct dmg_atlas_options options = {
		.size = sizeof(options),
		.source = image_for_key,
		.data = fixture,
		.page_size = page_size,
		.budget = UINT64_MAX,
		.max_pages = 1,
	};
	bench_require(dmg_atlas_create(&options, &fixture->atlas) == DMG_OK, "an atlas");
}

static void get(struct atlas_fixture *fixture, uint64_t key) {
	bench_require(
		dmg_atlas_get(fixture->atlas, key, &fixture->found) == DMG_OK, "free space in the atlas");
	dmg_atlas_release(fixture->atlas);
}

/* The fill just before the first eviction, and its mean after each later insert that evicts. */
static void measure_fill(uint64_t seed, double *first, double *later) {
	struct atlas_fixture fixture = {.sides = SIDES};
	create_atlas(&fixture, FILL_PAGE_SIZE);
	const struct dmg_cache_stats *stats = dmg_atlas_stats(fixture.atlas);
	double sum = 0;
	double samples = 0;
	for (uint64_t i = 0; i < FILL_INSERTS; i++) {
		const uint64_t evictions = stats->evictions;
		get(&fixture, seed << 32 | i);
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
	dmg_atlas_destroy(fixture.atlas);
}

/*
 * The fill of a shelf packer when an image first does not fit. Shelf heights are multiples of
 * `step`, and each image has the one-pixel gutter that the atlas gives it.
 */
static double shelf_fill(uint64_t seed, int32_t step) {
	struct atlas_fixture fixture = {.sides = SIDES};
	// The free width in the open shelf of each height.
	int32_t free_width[2 * (MIN_SIDE + SIDES)] = {0};
	int32_t free_height = FILL_PAGE_SIZE;
	double pixels = 0;
	for (uint64_t i = 0;; i++) {
		pixman_image_t *image = image_for_key(&fixture, seed << 32 | i);
		const int32_t width = pixman_image_get_width(image);
		const int32_t height = pixman_image_get_height(image);
		int32_t shelf = (height + 2 + step - 1) / step * step;
		if (free_width[shelf] < width + 2 && free_height >= shelf) {
			free_height -= shelf;
			free_width[shelf] = FILL_PAGE_SIZE;
		}
		while (free_width[shelf] < width + 2) {
			if (++shelf == (int32_t)ARRAY_LENGTH(free_width)) {
				return pixels / FILL_PAGE_SIZE / FILL_PAGE_SIZE;
			}
		}
		free_width[shelf] -= width + 2;
		pixels += width * height;
	}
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
		worst_first = fmin(worst_first, first);
		worst_later = fmin(worst_later, later);
	}
	double best_shelves = 0;
	for (int32_t step = 2; step <= 8; step++) {
		double worst = 1;
		for (uint64_t seed = 0; seed < FILL_SEEDS; seed++) {
			worst = fmin(worst, shelf_fill(seed, step));
		}
		best_shelves = fmax(best_shelves, worst);
	}
	bench_report_ratio(first_name, "the page, worst of 8 seeds", worst_first, 0.8);
	bench_report_ratio(first_name, "shelf packer", worst_first / best_shelves, 0);
	bench_report_ratio(later_name, "the page, worst of 8 seeds", worst_later, 0.7);
}

/* Returns the key's entry, or the free one where it belongs. */
static struct table_entry *table_find(const struct atlas_fixture *fixture, uint64_t key) {
	uint64_t index = key * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS);
	while (fixture->table[index].tag != key + 1 && fixture->table[index].tag != 0) {
		index = (index + 1) % (1 << TABLE_BITS);
	}
	return &fixture->table[index];
}

static uint64_t random_key(struct atlas_fixture *fixture) {
	return (uint64_t)(random_next(&fixture->random) % fixture->choices) * fixture->spacing;
}

static void run_atlas_lookups(void *state) {
	for (int i = 0; i < BATCH; i++) {
		get(state, random_key(state));
	}
}

static void run_table_lookups(void *state) {
	struct atlas_fixture *fixture = state;
	for (int i = 0; i < BATCH; i++) {
		struct table_entry *entry = table_find(fixture, random_key(fixture));
		bench_require(entry->tag != 0, "a hit in the table");
		entry->last_use = ++fixture->clock;
		fixture->found = entry->slot;
	}
}

static void populate(struct atlas_fixture *fixture, uint32_t count, int32_t page_size) {
	*fixture = (struct atlas_fixture){.sides = LOOKUP_SIDES,
		.choices = FEW,
		.spacing = count / FEW,
		.table = bench_calloc(1 << TABLE_BITS, sizeof(struct table_entry))};
	create_atlas(fixture, page_size);
	for (uint64_t key = 0; key < count; key++) {
		get(fixture, key);
		*table_find(fixture, key) = (struct table_entry){.tag = key + 1, .slot = fixture->found};
	}
	bench_require(dmg_atlas_stats(fixture->atlas)->images == count, "every image to stay");
}

/* Beside the small atlas, a constant cost gives 1 and a linear one 0.01. */
static void measure_lookups(
	const char *name, struct atlas_fixture *large, struct atlas_fixture *small, double target) {
	struct contender contenders[] = {
		{.run = run_atlas_lookups, .state = large},
		{.name = "the same among 1000", .run = run_atlas_lookups, .state = small},
		{.name = "hash table",
			.run = run_table_lookups,
			.state = large,
			.note = "it keeps a time of use, and no LRU list"},
	};
	bench_time(contenders, ARRAY_LENGTH(contenders));
	for (size_t i = 0; i < ARRAY_LENGTH(contenders); i++) {
		contenders[i].seconds /= BATCH;
	}
	bench_require(dmg_atlas_stats(large->atlas)->misses == MANY &&
			dmg_atlas_stats(small->atlas)->misses == FEW,
		"look-ups to hit");
	bench_report(name, &contenders[0], &contenders[1], target);
	bench_report(name, &contenders[0], &contenders[2], 0);
}

static void report_lookups(void) {
	static const char some_name[] = "atlas look-up of 1000 among 100000";
	static const char any_name[] = "atlas look-up of any among 100000";
	if (!bench_wanted(some_name) && !bench_wanted(any_name)) {
		return;
	}
	// These pages hold a little more than that many images.
	struct atlas_fixture fixtures[2];
	populate(&fixtures[0], MANY, 4700);
	populate(&fixtures[1], FEW, 480);
	measure_lookups(some_name, &fixtures[0], &fixtures[1], 0.5);
	// This working set outgrows the processor's caches.
	fixtures[0].choices = MANY;
	fixtures[0].spacing = 1;
	measure_lookups(any_name, &fixtures[0], &fixtures[1], 0);
	for (size_t i = 0; i < 2; i++) {
		free(fixtures[i].table);
		dmg_atlas_destroy(fixtures[i].atlas);
	}
}

void bench_atlas(void) {
	static uint32_t pixels[(MIN_SIDE + SIDES) * (MIN_SIDE + SIDES)];
	for (int32_t i = 0; i < SIDES * SIDES; i++) {
		const int32_t width = MIN_SIDE + i % SIDES;
		images[i / SIDES][i % SIDES] = pixman_image_create_bits(
			PIXMAN_a8r8g8b8, width, MIN_SIDE + i / SIDES, pixels, width * 4);
		bench_require(images[i / SIDES][i % SIDES] != NULL, "memory for an image");
	}
	report_fill();
	report_lookups();
	for (int32_t i = 0; i < SIDES * SIDES; i++) {
		pixman_image_unref(images[i / SIDES][i % SIDES]);
	}
}
