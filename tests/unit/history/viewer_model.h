/* A screen of noise, its history, and viewers that are kept up to date by plans alone. */
#ifndef TESTS_UNIT_HISTORY_VIEWER_MODEL_H
#define TESTS_UNIT_HISTORY_VIEWER_MODEL_H

#include "unit/pixels/replay.h"

enum {
	VIEWER_COUNT = 3
};

struct viewer {
	uint64_t frame;
	struct raster picture;
};

struct viewer_model {
	struct random random;
	/* NULL if frames are pushed to the history. */
	struct dmg_tracker *tracker;
	struct dmg_frame *open_frame;
	struct dmg_history *history;
	struct dmg_accumulator *damage;
	struct alignment align;
	/* The screen as it is now, as it was when the open frame began, and in the newest frame. */
	struct raster live, begun, shown;
	struct raster scratch;
	struct viewer viewers[VIEWER_COUNT];
	/* The last one that a viewer got. */
	struct dmg_copy_plan plan;
};

/* Every viewer starts with the first frame. After this, only the library allocates. */
struct viewer_model viewer_model_create(
	int32_t width, int32_t height, struct dmg_history_options options, bool has_tracker);
void viewer_model_destroy(struct viewer_model *m);

/* To at most the first size. */
void viewer_model_resize(struct viewer_model *m, int32_t width, int32_t height);

/* Changes pixels for the next frame. */
void viewer_model_damage(struct viewer_model *m, pixman_box32_t box);

/* Ends a frame. With a tracker, it is first begun if it is not open. */
void viewer_model_commit(struct viewer_model *m, bool is_buffered);

/* These need a tracker. */
void viewer_model_scroll(
	struct viewer_model *m, pixman_box32_t area, int32_t dx, int32_t dy, struct dmg_boxes overlays);
void viewer_model_begin(struct viewer_model *m, bool is_buffered);
void viewer_model_abort(struct viewer_model *m);

/* This needs none, and no damage since the last frame. */
void viewer_model_push_plan(struct viewer_model *m, struct dmg_copy_plan plan);

/* A frame in which an area scrolls: declared to the tracker, or else pushed as a plan. */
void viewer_model_scroll_frame(struct viewer_model *m, pixman_box32_t area, int32_t dx, int32_t dy);

/* Brings a viewer up to date, and checks both the plan and the plain damage. */
struct replay viewer_model_update(struct viewer_model *m, int index);

#endif
