/* Reads a trace and lists its surfaces. */
#ifndef TOOLS_TRACE_CATALOG_H
#define TOOLS_TRACE_CATALOG_H

#include <stdio.h>

#include "base/array.h"
#include "read/reader.h"

struct size {
	int32_t width, height;
};

struct surface {
	/* Zero-based, in order of first frame. */
	size_t index;
	uint32_t id, generation;
	/* These three are set once the whole trace has been read. */
	bool shares_id;
	char *title, *role;
	uint64_t frames;
	/* The frames of each kind, and the line of the first. */
	struct {
		uint64_t frames, first_line;
	} kinds[TRACE_FRAME_KIND_COUNT];
	/* Summed over the frames, in surface space. */
	uint64_t damaged_pixels;
	/* The greatest width and the greatest height. */
	struct size largest[TRACE_SPACE_COUNT];
};

struct catalog {
	/* The busiest first: by frames, then by damaged pixels, with cursors last. */
	DMG_ARRAY(struct surface *) surfaces;
};

struct catalog_visitor {
	/* Returns false, after printing an error, to stop reading. */
	bool (*frame)(void *data, const struct surface *surface, const struct trace_frame *frame);
	/* May be NULL. */
	void (*surface_ended)(void *data, const struct surface *surface);
	void *data;
};

/*
 * `path` may be "-" for stdin. Prints an error and returns false on failure, or if the trace has no
 * frames. Call catalog_finish() either way.
 */
bool catalog_read(struct catalog *catalog, const char *path, struct catalog_visitor visitor);
void catalog_finish(struct catalog *catalog);

static inline uint64_t surface_drawn_frames(const struct surface *surface) {
	return surface->frames - surface->kinds[TRACE_FRAME_NOT_DRAWN].frames;
}

struct surface_label {
	char text[sizeof("4294967295.4294967295")];
};

/* The name that --surface accepts: "3", or "3.2" if the id was reused. */
struct surface_label surface_label(const struct surface *surface);

/* Writes, for example: surface 3 (toplevel) "Title". The title is escaped to one line. */
void surface_write_name(const struct surface *surface, FILE *file);

#endif
