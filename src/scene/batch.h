/* A queue of fills, blits, blends and mixes that are painted together, in bands of rows. */
#ifndef DMG_SCENE_BATCH_H
#define DMG_SCENE_BATCH_H

#include "pixels/job.h"
#include "pixels/resample.h"
#include "scene/group_pass.h"
#include "scene/stream_map.h"

enum {
	DMG_BATCH_CAPACITY = 128
};

enum dmg_command_kind {
	DMG_COMMAND_JOB,
	DMG_COMMAND_RESAMPLE,
	/* The passes before and after a group. They count as blending. */
	DMG_COMMAND_SAVE,
	DMG_COMMAND_MIX,
};

/* One clip of a draw. Each pixel that it paints depends on no other pixel of the target. */
struct dmg_command {
	struct dmg_boxes clip;
	/* It paints only in here, which is inside the target. */
	pixman_box32_t bounds;
	enum dmg_command_kind kind;
	bool blends;
	union {
		struct dmg_job job;
		struct dmg_resample_params resample;
		struct dmg_group_pass pass;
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

/* Takes the command after the last, which the caller has set. A batch that fills up is flushed. */
enum dmg_status dmg_batch_add(struct dmg_batch *batch);

/* Paints the commands and removes them, even after an error. */
enum dmg_status dmg_batch_flush(struct dmg_batch *batch);

#endif
