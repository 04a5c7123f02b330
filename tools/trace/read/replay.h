/* Replays a client's requests on a dmg_surface, and emits a frame for each applied commit. */
#ifndef TOOLS_TRACE_READ_REPLAY_H
#define TOOLS_TRACE_READ_REPLAY_H

#include <damage/surface.h>

#include "context.h"
#include "rect_buffer.h"
#include "text.h"

/* Scratch state that the surfaces of one log share. */
struct replay {
	struct parse_context *context;
	struct dmg_box_array boxes;
};

/*
 * The damage of one content update. It bypasses dmg_surface, which reports what a compositor must
 * repaint: through a viewport, that is rounded to buffer pixels. It would also merge boxes outside
 * our budget.
 */
struct replay_update {
	struct replay_update *next;
	struct rect_buffer damage[TRACE_SPACE_COUNT];
	uint64_t rects;
};

struct replay_surface {
	struct trace_surface trace;
	struct dmg_surface *surface;
	struct replay *replay;
	struct replay_update pending;
	/* The updates that `surface` has queued, oldest first, and one to reuse. */
	struct replay_update *queued, *spare;
	char *title, *app_id;
	bool had_frame;
};

void replay_close(struct replay *replay);

/* Returns NULL after context_fail(). */
struct replay_surface *replay_surface_create(
	struct replay *replay, uint32_t id, uint32_t generation);
/* Accepts NULL. */
void replay_surface_destroy(struct replay_surface *surface);

/* `name` is the surface's `title` or `app_id`. */
enum dmg_status replay_set_name(struct replay_surface *surface, char **name, struct text text);

void replay_damage(struct replay_surface *surface, enum trace_space space, const int32_t rect[4]);
enum dmg_status replay_commit(struct replay_surface *surface);

#endif
