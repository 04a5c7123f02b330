/* Random use of an atlas, checked after every step. */
#ifndef TESTS_UNIT_ATLAS_TOUR_H
#define TESTS_UNIT_ATLAS_TOUR_H

#include "gallery.h"

enum {
	TOUR_MAX_PAGES = 4,
};

/* What a renderer would have: it learns of pixels only through the damage. */
struct texture {
	uint64_t generation;
	uint32_t *texels;
};

struct tour {
	struct gallery *gallery;
	struct dmg_atlas_options options;
	int32_t keys;
	struct texture textures[TOUR_MAX_PAGES];
};

/* Every limit must be given, and the page must be no larger than `max_side`. */
struct tour tour_begin(struct dmg_atlas_options options, int32_t keys, uint64_t seed);
void tour_step(struct tour *tour);
/* Checks that all space comes back, and frees the tour. */
void tour_end(struct tour *tour);

#endif
