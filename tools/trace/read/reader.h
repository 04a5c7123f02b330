/* Streams the frames of a WAYLAND_DEBUG log or a .rects file. The format is auto-detected. */
#ifndef TOOLS_TRACE_READ_READER_H
#define TOOLS_TRACE_READ_READER_H

#include <damage/region.h>

/* Valid until `surface_ended` is called or trace_read() returns. */
struct trace_surface {
	/* The protocol object id, which a later surface may reuse. 1 in a .rects file. */
	uint32_t id;
	/* Counts the surfaces that have had this id, from 1. */
	uint32_t generation;
	/*
	 * The latest title, which for a subsurface is its window's. It is as the client sent it, so not
	 * always valid UTF-8. Never NULL, and valid only during a callback for this surface.
	 */
	const char *title;
	/* Such as "toplevel", "popup", "subsurface" or "cursor", or "" if not known. */
	const char *role;
	/* For the listener's use. Initially NULL. */
	void *data;
};

enum trace_space {
	TRACE_SPACE_SURFACE,
	TRACE_SPACE_BUFFER,
	TRACE_SPACE_COUNT,
};

/* A frame in one coordinate space. In a .rects file both spaces are the same. */
struct trace_view {
	/* May be zero in a .rects file, or while an unsized surface has had no damage. */
	int32_t width, height;
	/*
	 * Clipped, with no filter margin, and exact unless there has been a warning. Full if a log
	 * changes the size or mapping.
	 */
	struct dmg_boxes damage;
};

enum trace_frame_kind {
	/* A buffer with damage, a new mapping, or any frame of a .rects file. */
	TRACE_FRAME_DRAWN,
	/*
	 * Neither a buffer nor damage, as when a commit only asks for a frame callback. Also a buffer
	 * whose damage may be missing from the log.
	 */
	TRACE_FRAME_NOT_DRAWN,
	/* These two count as drawn, but a compositor may show nothing new. */
	TRACE_FRAME_BUFFER_WITHOUT_DAMAGE,
	TRACE_FRAME_DAMAGE_WITHOUT_BUFFER,
	TRACE_FRAME_KIND_COUNT,
};

/* An applied commit that leaves the surface with content, or a frame of a .rects file. */
struct trace_frame {
	struct trace_surface *surface;
	struct trace_view views[TRACE_SPACE_COUNT];
	/* How many rectangles the program sent, including overlapping and off-surface ones. */
	uint64_t declared_rects;
	/* The rectangles as sent, so they may overlap. Empty for a log, or beyond 262,144. */
	struct dmg_boxes declared;
	enum trace_frame_kind kind;
	/* The line of the commit, in a log. */
	uint64_t line;
	/* The buffer's size is not known. Both views are unmapped, and just hold the damage so far. */
	bool is_unsized;
	/* It is unsized, but declares everything at any size. */
	bool is_unbounded;
	/* Its damage is in surface space, and the scale may have been set before the log starts. */
	bool is_scale_unknown;
};

/* `frame` is required. The other callbacks may be NULL. */
struct trace_listener {
	/* The frame is valid during the call only. Return false to stop with TRACE_STOPPED. */
	bool (*frame)(void *data, const struct trace_frame *frame);
	/* Called once for each surface that had a frame, when it is destroyed or reading ends. */
	void (*surface_ended)(void *data, struct trace_surface *surface);
	/* A one-line message about a problem that reading survives. Their number is bounded. */
	void (*warning)(void *data, const char *text);
	/* Called about once a megabyte. */
	void (*progress)(void *data, uint64_t bytes_read);
	void *data;
};

enum trace_result {
	TRACE_DONE,
	TRACE_STOPPED,
	TRACE_FAILED,
};

/* A one-line message with the cause and, if known, the line number. */
struct trace_error {
	char text[512];
};

/* Reads `fd` to its end in bounded memory. Fills `error` if it returns TRACE_FAILED. */
enum trace_result trace_read(
	int fd, const struct trace_listener *listener, struct trace_error *error);

#endif
