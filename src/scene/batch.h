/* A queue of fills, blits and blends that are painted together, in bands of rows. */
#ifndef DMG_SCENE_BATCH_H
#define DMG_SCENE_BATCH_H

#include "pixels/job.h"
#include "pixels/resample.h"
#include "scene/stream_map.h"

enum {
	DMG_BATCH_CAPACITY = 128
};

/* One clip of a draw. Each pixel that it paints depends on no other pixel of the target. */
struct dmg_command {
	struct dmg_boxes clip;
	/* It paints only in here, which is inside the target. */
	pixman_box32_t bounds;
	bool blends, resamples;
	union {
		/* Planned. */
		struct dmg_job job;
		struct dmg_resample_params resample;
	};
};

/* Zero-initialize. */
struct dmg_batch {
	struct dmg_parallel_for parallel;
	struct dmg_stream_map stream_map;
	size_t count;
	/* From the bottom up. */
	struct dmg_command commands[DMG_BATCH_CAPACITY];
};

/* Paints the commands and removes them, even after an error. */
enum dmg_status dmg_batch_flush(struct dmg_batch *batch);

#endif
