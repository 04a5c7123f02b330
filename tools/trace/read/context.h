/* State that the parsers share: the listener, the current line and the result. */
#ifndef TOOLS_TRACE_READ_CONTEXT_H
#define TOOLS_TRACE_READ_CONTEXT_H

#include <damage/accumulator.h>

#include "reader.h"

enum {
	/* Enough for any damage at 1080p. Bounds the memory of a frame that never ends. */
	TRACE_EXACT_BOXES = 1 << 21
};

struct parse_context {
	const struct trace_listener *listener;
	/* TRACE_DONE until parsing fails or is stopped. */
	enum trace_result result;
	struct trace_error error;
	/* The 1-based line number for messages, or 0 for none. */
	uint64_t line;
	uint64_t frames;
	bool has_rounded;
};

/* Records an error, unless there is one already. Always returns false. */
__attribute__((format(printf, 2, 3))) bool context_fail(
	struct parse_context *context, const char *format, ...);

__attribute__((format(printf, 2, 3))) void context_warn(
	const struct parse_context *context, const char *format, ...);

/* Fails with the status's text unless it is DMG_OK. */
bool context_check(struct parse_context *context, enum dmg_status status);

void context_emit_frame(struct parse_context *context, const struct trace_frame *frame);
void context_end_surface(const struct parse_context *context, struct trace_surface *surface);

/* Creates a maximum-size accumulator that stays exact up to TRACE_EXACT_BOXES. */
bool context_create_accumulator(struct parse_context *context, struct dmg_accumulator **out);

/* Returns the accumulator's boxes. Warns, once per trace, if they were rounded. */
struct dmg_boxes context_get_boxes(
	struct parse_context *context, struct dmg_accumulator *accumulator);

#endif
