/* Costly frames on 1080p, each beside a plainer one. Tests count their steps; the benchmark times.
 */
#ifndef TESTS_COST_SCENE_CASES_H
#define TESTS_COST_SCENE_CASES_H

#include "scene_fixture.h"

struct scene_case {
	const char *name;
	/* From the bottom up, until one with a count of zero. */
	struct batch_spec batches[3];
	/* What each surface of the first batch damages in a frame. With no count, the batch moves. */
	struct pattern damage;
	/* The output's scale in 120ths, or 0. */
	int32_t scale;
	/* The peer damages everything. If this is set, it also has only the first batch. */
	bool is_peer_bare;
	/* How many of the peer's frames one of ours may cost. */
	double limit;
	/* For each batch. */
	struct batch_effects effects[3];
};

extern const struct scene_case scene_cases[];
extern const int scene_case_count;

struct scene_run {
	struct scene_fixture fixture;
	const struct scene_case *spec;
	bool is_peer;
	int32_t frames;
	pixman_box32_t *damage;
};

/* Builds the scene and fills both buffers. */
void scene_run_init(struct scene_run *run, const struct scene_case *spec, bool is_peer);
void scene_run_finish(struct scene_run *run);

/* One frame, requests included. Takes a struct scene_run. */
void scene_run_frame(void *data);

#endif
