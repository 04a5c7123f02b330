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

/* One of the library's surfaces, and what its callbacks have said. */
struct subject {
	struct fixture *fixture;
	struct model *model;
	struct dmg_surface *surface;
	/* Updates that were committed, and have not been applied or merged into another. */
	int queued, most_queued;
	/* Whether its queue has been too long for exact damage since it was last empty. */
	bool was_long;
	/* Calls of `applied` in this step. */
	int applied_count;
};

struct fixture {
	struct random random;
	enum mode mode;
	int step;
	/* Whether the compositor ever holds an update, and how many it held before this step. */
	bool uses_holds;
	int held;
	struct subject subjects[MODEL_COUNT];
	struct model models[MODEL_COUNT];
};

/* Set `random`, `mode` and `uses_holds` first. */
void fixture_init(struct fixture *fixture);
void fixture_finish(struct fixture *fixture);

void fixture_send_request(struct fixture *fixture);
void fixture_send_opaque(struct fixture *fixture, int index, pixman_box32_t a, pixman_box32_t b);

#endif
