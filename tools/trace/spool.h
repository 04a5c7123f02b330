/*
 * Frames kept in an unlinked temporary file, since the busiest surface is known only at the end of
 * a trace and a pipe cannot be read twice. Each call returns false once it has said what is wrong.
 */
#ifndef TOOLS_TRACE_SPOOL_H
#define TOOLS_TRACE_SPOOL_H

#include <stdio.h>

#include "base/array.h"
#include "read/reader.h"

/* Half of a pixman box, which DMG_MAX_SIDE allows. */
struct spooled_box {
	int16_t x1, y1, x2, y2;
};

struct spool {
	const char *folder;
	FILE *file;
	DMG_ARRAY(struct spooled_box) packed;
	DMG_ARRAY(pixman_box32_t) boxes;
};

/* Whatever it returns, finish the spool. */
bool spool_open(struct spool *spool);
void spool_finish(struct spool *spool);

bool spool_write(struct spool *spool, size_t surface_index, const struct trace_view *view);

/* Ends the writing. */
bool spool_rewind(struct spool *spool);

/* Reads the surface's next frame, which must exist. Its boxes last until the next call. */
bool spool_read(struct spool *spool, size_t surface_index, struct trace_view *view);

#endif
