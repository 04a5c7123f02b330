/* A few surfaces and their models, which get the same random requests. */
#ifndef TESTS_UNIT_SURFACE_FIXTURE_H
#define TESTS_UNIT_SURFACE_FIXTURE_H

#include "model.h"
#include "probe.h"

enum mode {
	EXACT,
	ROUNDED,
	/* Sets no opaque region, so that the model's surface damage is a lower bound. */
	OUT_OF_MEMORY,
	OUT_OF_MEMORY_WITH_OPAQUE,
	MODE_COUNT
};

struct fixture {
	struct random random;
	enum mode mode;
	int step;
	struct probe *probes[MODEL_COUNT];
	struct model models[MODEL_COUNT];
};

/* Set `random` and `mode` first. */
void fixture_init(struct fixture *fixture);
void fixture_finish(struct fixture *fixture);

void fixture_send_request(struct fixture *fixture);
void fixture_send_opaque(struct fixture *fixture, int index, pixman_box32_t a, pixman_box32_t b);

/* Fails unless each surface agrees with its model. Call it after each request. */
void fixture_compare(struct fixture *fixture);

#endif
