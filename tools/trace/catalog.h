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
	/* Counts the surfaces in the order of their first frames, from 0. */
	size_t index;
	uint32_t id, generation;
	/* These three are set once the whole trace has been read. */
	bool shares_id;
	char *title, *role;
	uint64_t frames;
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
	/* Returns false once it has said why the reading must stop. */
	bool (*frame)(void *data, const struct surface *surface, const struct trace_frame *frame);
	/* May be NULL. */
	void (*surface_ended)(void *data, const struct surface *surface);
	void *data;
};

/*
 * `path` may be "-". Returns false once it has said what went wrong, and a trace with no frames is
 * wrong. Either way, finish the catalog.
 */
bool catalog_read(struct catalog *catalog, const char *path, struct catalog_visitor visitor);
void catalog_finish(struct catalog *catalog);

struct surface_label {
	char text[sizeof("4294967295.4294967295")];
};

/* What --surface takes: "3", or "3.2" if the id is shared. */
struct surface_label surface_label(const struct surface *surface);

/* Such as: surface 3 (toplevel) "Title". It is one line of text, whatever the title. */
void surface_write_name(const struct surface *surface, FILE *file);

#endif
