/* State that the parsers share: the listener, the current line and the result. */
#ifndef TOOLS_TRACE_READ_CONTEXT_H
#define TOOLS_TRACE_READ_CONTEXT_H

#include "merger.h"
#include "reader.h"

/* Each kind has its own limit, so that a flood of one does not hide the others. */
enum warning_kind {
	WARNING_ROUNDED,
	WARNING_CUT_LINE,
	WARNING_UNKNOWN_OBJECT,
	WARNING_UNKNOWN_SIZE,
	WARNING_PROTOCOL_ERROR,
	WARNING_KIND_COUNT,
};

struct parse_context {
	const struct trace_listener *listener;
	/* TRACE_DONE until parsing fails or is stopped. */
	enum trace_result result;
	struct trace_error error;
	/* The 1-based line number for messages, or 0 for none. */
	uint64_t line;
	uint64_t frames;
	/* One for each space, since both views of a frame are valid at once. */
	struct merger mergers[TRACE_SPACE_COUNT];
	/* Including those that were left out. */
	uint64_t warnings[WARNING_KIND_COUNT];
};

/* Also says how many warnings were left out. */
void context_finish(struct parse_context *context);

/* Records an error, unless there is one already. Always returns false. */
__attribute__((format(printf, 2, 3))) bool context_fail(
	struct parse_context *context, const char *format, ...);

__attribute__((format(printf, 3, 4))) void context_warn(
	struct parse_context *context, enum warning_kind kind, const char *format, ...);

/* Fails with the status's text unless it is DMG_OK. */
bool context_check(struct parse_context *context, enum dmg_status status);

void context_emit_frame(struct parse_context *context, const struct trace_frame *frame);
void context_end_surface(const struct parse_context *context, struct trace_surface *surface);

/* Warns, once per trace, if the result of a merge was rounded. */
void context_note_rounding(struct parse_context *context, struct dmg_accumulator *merged);

/* The view's boxes are valid until the next merge in that space. */
struct trace_view context_merge(
	struct parse_context *context, enum trace_space space, struct merger_input input);

#endif
