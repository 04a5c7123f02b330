/* Replays a client's requests on a dmg_surface, and emits a frame for each applied commit. */
#ifndef TOOLS_TRACE_READ_REPLAY_H
#define TOOLS_TRACE_READ_REPLAY_H

#include <damage/surface.h>

#include "context.h"
#include "rect_buffer.h"
#include "window_name.h"

/* Scratch state that the surfaces of one log share. */
struct replay {
	struct parse_context *context;
	struct dmg_box_array boxes;
	/* Counts the places where requests are missing from the log. */
	uint64_t gaps;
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
	/* Of the commit. */
	uint64_t line;
	/* The surface has a buffer of unknown size, and so the dmg_surface has none. */
	bool is_unsized;
	/* The buffer's size is only that of an earlier buffer. */
	bool is_size_guessed;
	/* Its buffer or its damage may be missing from the log. */
	bool is_incomplete;
};

struct replay_surface {
	struct trace_surface trace;
	struct dmg_surface *surface;
	struct replay *replay;
	struct replay_update pending;
	/* The updates that `surface` has queued, oldest first, and one to reuse. */
	struct replay_update *queued, *spare;
	struct window_name *name;
	/* The viewport's pending source. */
	struct dmg_fixed_rect source;
	/* Of the latest buffer whose size was known, or 0. */
	int32_t buffer_width, buffer_height;
	/* How far the damage of frames with no known size has reached, or 0. */
	int32_t unsized_width, unsized_height;
	/* The replay's `gaps` at the latest commit. */
	uint64_t gaps;
	bool had_content, had_frame, had_unknown_buffer, is_scale_unknown;
	/* Whether damage has shown the guessed size to be too small. */
	bool is_guess_wrong;
};

void replay_close(struct replay *replay);

/* Returns NULL after context_fail(). */
struct replay_surface *replay_surface_create(
	struct replay *replay, uint32_t id, uint32_t generation);
/* Accepts NULL. */
void replay_surface_destroy(struct replay_surface *surface);

/* For a surface from before the log, which may have any buffer, scale and pending state. */
void replay_presume_content(struct replay_surface *surface);

enum dmg_status replay_link(struct replay_surface *surface, struct replay_surface *parent);
void replay_unlink(struct replay_surface *surface);

enum dmg_status replay_attach(
	struct replay_surface *surface, int32_t width, int32_t height, bool is_guess);
/* A buffer of unknown size is taken to have that of the one before, if there was one. */
void replay_attach_unknown(struct replay_surface *surface);
void replay_detach(struct replay_surface *surface);

enum dmg_status replay_set_source(struct replay_surface *surface, struct dmg_fixed_rect source);
void replay_unset_viewport(struct replay_surface *surface);

void replay_damage(struct replay_surface *surface, enum trace_space space, const int32_t rect[4]);
/* After a protocol error, it warns and commits as a lenient compositor would. */
void replay_commit(struct replay_surface *surface);

#endif
