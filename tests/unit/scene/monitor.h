/* An output with its swapchain and screen, whose every frame is compared with a full repaint. */
#ifndef TESTS_SCENE_MONITOR_H
#define TESTS_SCENE_MONITOR_H

#include "model.h"

enum {
	BUFFERS = 4
};

enum output_property {
	PROPERTY_POSITION,
	PROPERTY_SCALE,
	PROPERTY_TRANSFORM,
	PROPERTY_SIZE,
	PROPERTY_COUNT
};

/* Summed over the frames in which the output was not reconfigured. */
struct pixel_counts {
	int64_t all, changed, damaged;
	/* Over all full plans. */
	int64_t overdrawn;
};

struct monitor {
	struct model *model;
	struct view view;
	int32_t min_side, max_side;
	bool reconfigured;
	/* What the listener has heard since the last frame. */
	bool needs_update, needs_frame;
	pixman_format_code_t format;
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	uint32_t buffers[BUFFERS][VIEW_PIXELS];
	/* The number of the frame that each buffer holds, or 0. */
	int32_t buffer_frame[BUFFERS], frames;
	/* Receives only frame damage. */
	uint32_t screen[VIEW_PIXELS];
	uint32_t expected[VIEW_PIXELS], scratch[VIEW_PIXELS], taken_as_opaque[VIEW_PIXELS];
	uint64_t seed;
	int step;
};

/* It becomes the model's output `index`. Its sides are random, and at most VIEW_SIDE. */
struct monitor *monitor_create(struct model *model, int32_t index, int32_t min_side,
	int32_t max_side, const struct dmg_history_options *options);
/* Destroy the output or the model first. */
void monitor_destroy(struct monitor *monitor);

/* Fails the test with this message, and says where. */
void monitor_expect(const struct monitor *monitor, bool holds, const char *otherwise);

void monitor_configure(struct monitor *monitor, enum output_property property);
void monitor_run_frame(struct monitor *monitor, struct pixel_counts *counts);

/*
 * Paints the view enlarged, since it is too small for bands, with and without threads, and compares
 * the two. Returns how often the parallel-for was called.
 */
int32_t monitor_check_threads(const struct monitor *monitor);

#endif
