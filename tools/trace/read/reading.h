/* What the parts of the reader share: where it is, whom it tells, and how it ended. */
#ifndef TOOLS_TRACE_READ_READING_H
#define TOOLS_TRACE_READ_READING_H

#include <damage/accumulator.h>

#include "reader.h"

enum {
	/* More than any damage on 1080p needs. It bounds the memory of a frame that never ends. */
	READING_EXACT_BOXES = 1 << 21
};

struct reading {
	const struct trace_listener *listener;
	/* TRACE_DONE for as long as all is well. */
	enum trace_result result;
	struct trace_error error;
	/* The line that messages name, from 1, or 0 for none. */
	uint64_t line;
	uint64_t frames;
	bool has_rounded;
};

/* Keeps the first failure, and returns false. */
__attribute__((format(printf, 2, 3))) bool reading_fail(
	struct reading *reading, const char *format, ...);

__attribute__((format(printf, 2, 3))) void reading_warn(
	const struct reading *reading, const char *format, ...);

/* Fails with the status's text unless it is DMG_OK. */
bool reading_check(struct reading *reading, enum dmg_status status);

void reading_emit(struct reading *reading, const struct trace_frame *frame);
void reading_end_surface(const struct reading *reading, struct trace_surface *surface);

/* Makes an accumulator of the largest size that stays exact up to READING_EXACT_BOXES. */
bool reading_make_accumulator(struct reading *reading, struct dmg_accumulator **out);

/* Returns its boxes, with a warning the first time that any are not exact. */
struct dmg_boxes reading_boxes(struct reading *reading, struct dmg_accumulator *accumulator);

#endif
