/* An atlas with its source images, and a model of what it should hold. */
#ifndef TESTS_UNIT_ATLAS_FIXTURE_H
#define TESTS_UNIT_ATLAS_FIXTURE_H

#include <damage/atlas.h>

#include "support/random.h"
#include "support/suite.h"

enum {
	FIXTURE_KEYS = 400
};

/* Check's own assertions write to a pipe even when they pass, which is too slow for every pixel. */
#define REQUIRE(condition) \
	do { \
		if (!(condition)) { \
			ck_abort_msg("expected %s", #condition); \
		} \
	} while (0)

struct model_entry {
	pixman_image_t *image;
	/* The last slot, which is kept after eviction or removal. */
	struct dmg_atlas_slot slot;
	bool present, held;
	uint64_t used;
};

struct atlas_fixture {
	struct dmg_atlas *atlas;
	const struct dmg_cache_stats *stats;
	struct model_entry model[FIXTURE_KEYS];
	struct random random;
	uint64_t clock, fetches;
	/* The atlas knows entry `n` by the key `n << key_shift`. */
	int32_t key_shift;
	/* The keys that the latest fixture_get() evicted, in order. */
	uint64_t evicted[FIXTURE_KEYS];
	size_t evicted_count;
};

/* Fills in the size and the callbacks of the options. */
struct atlas_fixture *fixture_create(struct dmg_atlas_options options);
void fixture_destroy(struct atlas_fixture *fixture);

/* Gives a key a new image of noise, without telling the atlas. */
void fixture_draw(struct atlas_fixture *fixture, uint64_t key, pixman_format_code_t format,
	int32_t width, int32_t height);

/* These call the atlas and update the model. They allocate nothing themselves. */
enum dmg_status fixture_get(struct atlas_fixture *fixture, uint64_t key);
enum dmg_status fixture_remove(struct atlas_fixture *fixture, uint64_t key);
/* Looks up each image afterwards, to learn which were loaded. */
enum dmg_status fixture_load(struct atlas_fixture *fixture, const uint64_t *keys, size_t count);
void fixture_release(struct atlas_fixture *fixture);

/* Draws an a8r8g8b8 image and gets it. */
enum dmg_status fixture_add(
	struct atlas_fixture *fixture, uint64_t key, int32_t width, int32_t height);

/* Checks that no slots or gutters overlap, that they show their sources, and the statistics. */
void fixture_check(const struct atlas_fixture *fixture);

#endif
