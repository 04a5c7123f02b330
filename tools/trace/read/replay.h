/* A client's surface as the library follows it, and the frames that come of its commits. */
#ifndef TOOLS_TRACE_READ_REPLAY_H
#define TOOLS_TRACE_READ_REPLAY_H

#include <damage/surface.h>

#include "pile.h"
#include "reading.h"
#include "text.h"

/* What the surfaces of one log share. */
struct replay {
	struct reading *reading;
	struct dmg_accumulator *views[TRACE_SPACE_COUNT];
};

struct replay_surface {
	struct trace_surface trace;
	struct dmg_surface *surface;
	struct replay *replay;
	struct pile pending[TRACE_SPACE_COUNT];
	/*
	 * Committed wl_surface.damage is kept here, as the library would answer with what a compositor
	 * repaints: through a viewport, that is whole buffer pixels and a margin.
	 */
	struct dmg_accumulator *surface_damage;
	uint64_t pending_rects, committed_rects;
	char *title, *app_id;
	bool had_frame;
};

bool replay_open(struct replay *replay, struct reading *reading);
void replay_close(struct replay *replay);

/* NULL after failing the reading. */
struct replay_surface *replay_surface_create(
	struct replay *replay, uint32_t id, uint32_t generation);
/* Takes NULL. */
void replay_surface_destroy(struct replay_surface *surface);

/* `name` is the surface's `title` or `app_id`. */
enum dmg_status replay_set_name(struct replay_surface *surface, char **name, struct text text);

void replay_damage(struct replay_surface *surface, enum trace_space space, const int32_t rect[4]);
enum dmg_status replay_commit(struct replay_surface *surface);

#endif
