/* A few surfaces and their models, which get the same random requests. */
#ifndef TESTS_UNIT_SURFACE_WORLD_H
#define TESTS_UNIT_SURFACE_WORLD_H

#include "model.h"
#include "probe.h"

enum mode {
	EXACT,
	ROUNDED,
	/* Sets no opaque region, so that the model's surface damage is a lower bound. */
	SHORT_OF_MEMORY,
	SHORT_OF_MEMORY_WITH_OPAQUE,
	MODE_COUNT
};

struct world {
	struct random random;
	enum mode mode;
	int step;
	struct probe *probes[MODEL_COUNT];
	struct model models[MODEL_COUNT];
};

/* Set `random` and `mode` first. */
void world_populate(struct world *world);
void world_finish(struct world *world);

void world_send_request(struct world *world);
void world_send_opaque(struct world *world, int index, pixman_box32_t a, pixman_box32_t b);

/* Fails unless each surface agrees with its model. Call it after each request. */
void world_compare(struct world *world);

#endif
