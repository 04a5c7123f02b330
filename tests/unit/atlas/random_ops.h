/* Random operations on an atlas, checked after every step. */
#ifndef TESTS_UNIT_ATLAS_RANDOM_OPS_H
#define TESTS_UNIT_ATLAS_RANDOM_OPS_H

#include "fixture.h"

enum {
	RANDOM_OPS_MAX_PAGES = 4,
};

/* A renderer's copy of a page, updated only through the page's damage. */
struct texture {
	uint64_t generation;
	uint32_t *texels;
};

struct random_ops {
	struct atlas_fixture *fixture;
	struct dmg_atlas_options options;
	int32_t keys;
	struct texture textures[RANDOM_OPS_MAX_PAGES];
};

/* Every limit must be given, and the page must be no larger than `max_side`. */
struct random_ops random_ops_begin(struct dmg_atlas_options options, int32_t keys, uint64_t seed);
void random_ops_step(struct random_ops *ops);
/* Checks that all space comes back, and frees the state. */
void random_ops_end(struct random_ops *ops);

#endif
