/* An atlas with its source images, and a record of what it should hold. */
#ifndef TESTS_UNIT_ATLAS_GALLERY_H
#define TESTS_UNIT_ATLAS_GALLERY_H

#include <damage/atlas.h>

#include "support/random.h"
#include "support/suite.h"

enum {
	GALLERY_KEYS = 400
};

/* Check's own assertions write to a pipe even when they pass, which is too slow for every pixel. */
#define REQUIRE(condition) \
	do { \
		if (!(condition)) { \
			ck_abort_msg("expected %s", #condition); \
		} \
	} while (0)

struct picture {
	pixman_image_t *image;
	/* The latest place, which is kept when the image leaves. */
	struct dmg_atlas_slot slot;
	bool present, held;
	uint64_t used;
};

struct gallery {
	struct dmg_atlas *atlas;
	const struct dmg_cache_stats *stats;
	struct picture pictures[GALLERY_KEYS];
	struct random random;
	uint64_t clock, fetches;
	/* The atlas knows picture `n` by the key `n << key_shift`. */
	int32_t key_shift;
	/* The keys that the latest gallery_get() evicted, in order. */
	uint64_t evicted[GALLERY_KEYS];
	size_t evicted_count;
};

/* Fills in the size and the callbacks of the options. */
struct gallery *gallery_create(struct dmg_atlas_options options);
void gallery_destroy(struct gallery *gallery);

/* Gives a key a new image of noise, without telling the atlas. */
void gallery_draw(struct gallery *gallery, uint64_t key, pixman_format_code_t format, int32_t width,
	int32_t height);

/* These call the atlas and keep the record. They allocate nothing themselves. */
enum dmg_status gallery_get(struct gallery *gallery, uint64_t key);
enum dmg_status gallery_remove(struct gallery *gallery, uint64_t key);
/* Asks for each image again afterwards, to learn which are there. */
enum dmg_status gallery_load(struct gallery *gallery, const uint64_t *keys, size_t count);
void gallery_release(struct gallery *gallery);

/* Draws an a8r8g8b8 image and gets it. */
enum dmg_status gallery_add(struct gallery *gallery, uint64_t key, int32_t width, int32_t height);

/* Checks that no slots or gutters overlap, that they show their sources, and the statistics. */
void gallery_check(const struct gallery *gallery);

#endif
