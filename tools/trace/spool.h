/*
 * Stores frames in an unlinked temporary file, because the busiest surface is known only at the end
 * of a trace and a pipe cannot be read twice. Functions print an error on failure.
 */
#ifndef TOOLS_TRACE_SPOOL_H
#define TOOLS_TRACE_SPOOL_H

#include <stdio.h>

#include "base/array.h"
#include "read/reader.h"

/* Half the size of a pixman_box32_t. DMG_MAX_SIDE fits in 16 bits. */
struct spooled_box {
	int16_t x1, y1, x2, y2;
};

struct spooled_frame {
	struct trace_view view;
	/* As the program sent them. */
	uint64_t rects;
};

struct spool {
	const char *folder;
	FILE *file;
	DMG_ARRAY(struct spooled_box) packed;
	DMG_ARRAY(pixman_box32_t) boxes;
};

/* Call spool_finish() even if this fails. */
bool spool_open(struct spool *spool);
void spool_finish(struct spool *spool);

bool spool_write(struct spool *spool, size_t surface_index, const struct spooled_frame *frame);

/* Switches from writing to reading. */
bool spool_rewind(struct spool *spool);

/* Reads the surface's next frame, which must exist. Its boxes are valid until the next call. */
bool spool_read(struct spool *spool, size_t surface_index, struct spooled_frame *frame);

#endif
