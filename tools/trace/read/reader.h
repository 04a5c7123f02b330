/* Reads a client's WAYLAND_DEBUG log or a .rects file, told apart by content, as a stream of
 * frames. */
#ifndef TOOLS_TRACE_READ_READER_H
#define TOOLS_TRACE_READ_READER_H

#include <damage/region.h>

/* It lasts until `surface_ended` or the end of trace_read(). */
struct trace_surface {
	/* The protocol's object id, which a later surface may have too. 1 in a .rects file. */
	uint32_t id;
	/* Counts the surfaces that have had this id, from 1. */
	uint32_t generation;
	/* The latest, as the client sent it, so it may not be UTF-8. Never NULL. */
	const char *title;
	/* Such as "toplevel", "popup", "subsurface" or "cursor", or "" if not known. */
	const char *role;
	/* The listener's, NULL at first. */
	void *data;
};

enum trace_space {
	TRACE_SPACE_SURFACE,
	TRACE_SPACE_BUFFER,
	TRACE_SPACE_COUNT,
};

/* A frame in one space. In a .rects file both are the same. */
struct trace_view {
	/* They may be zero in a .rects file. */
	int32_t width, height;
	/* Exact, clipped and with no filter margin. Everything if a log changes the size or mapping. */
	struct dmg_boxes damage;
};

/* An applied commit that leaves the surface with content, or a frame of a .rects file. */
struct trace_frame {
	struct trace_surface *surface;
	struct trace_view views[TRACE_SPACE_COUNT];
	/* The rectangles that the program sent for it, however they overlap or lie outside. */
	uint64_t declared_rects;
	/* Those rectangles in order, so they may overlap. None for a log, or past 262,144. */
	struct dmg_boxes declared;
};

/* Only `frame` may not be NULL. */
struct trace_listener {
	/* The frame lasts for the call. Returning false ends the reading with TRACE_STOPPED. */
	bool (*frame)(void *data, const struct trace_frame *frame);
	/* Told once of each surface that had a frame, when it is destroyed or the reading ends. */
	void (*surface_ended)(void *data, struct trace_surface *surface);
	/* One line, about something that leaves the rest of the result sound. */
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

/* One line that names the cause, and the input's line if there is one. */
struct trace_error {
	char text[512];
};

/* Reads to the end of `fd` in flat memory. `error` is filled for TRACE_FAILED. */
enum trace_result trace_read(
	int fd, const struct trace_listener *listener, struct trace_error *error);

#endif
