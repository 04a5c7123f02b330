/* Error reporting and listener callbacks for the parsers, and their shared mergers. */
#include "context.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
	MAX_WARNINGS_OF_A_KIND = 5
};

__attribute__((format(printf, 3, 0))) static void format_message(
	struct trace_error *out, uint64_t line, const char *format, va_list arguments) {
	const int used =
		line == 0 ? 0 : snprintf(out->text, sizeof(out->text), "line %" PRIu64 ": ", line);
	vsnprintf(out->text + used, sizeof(out->text) - (size_t)used, format, arguments);
}

bool context_fail(struct parse_context *context, const char *format, ...) {
	if (context->result == TRACE_DONE) {
		context->result = TRACE_FAILED;
		va_list arguments;
		va_start(arguments, format);
		format_message(&context->error, context->line, format, arguments);
		va_end(arguments);
	}
	return false;
}

void context_warn(struct parse_context *context, enum warning_kind kind, const char *format, ...) {
	if (++context->warnings[kind] <= MAX_WARNINGS_OF_A_KIND && context->listener->warning != NULL) {
		struct trace_error warning;
		va_list arguments;
		va_start(arguments, format);
		format_message(&warning, context->line, format, arguments);
		va_end(arguments);
		context->listener->warning(context->listener->data, warning.text);
	}
}

bool context_check(struct parse_context *context, enum dmg_status status) {
	return status == DMG_OK || context_fail(context, "%s", dmg_status_text(status));
}

void context_emit_frame(struct parse_context *context, const struct trace_frame *frame) {
	context->frames++;
	if (!context->listener->frame(context->listener->data, frame)) {
		context->result = TRACE_STOPPED;
	}
}

void context_end_surface(const struct parse_context *context, struct trace_surface *surface) {
	if (context->listener->surface_ended != NULL) {
		context->listener->surface_ended(context->listener->data, surface);
	}
}

void context_note_rounding(struct parse_context *context, struct dmg_accumulator *merged) {
	if (context->warnings[WARNING_ROUNDED] == 0 && !dmg_accumulator_is_exact(merged)) {
		context_warn(
			context, WARNING_ROUNDED, "damage too intricate to keep exact is rounded outward");
	}
}

struct trace_view context_merge(
	struct parse_context *context, enum trace_space space, struct merger_input input) {
	struct merger *merger = &context->mergers[space];
	struct trace_view view = {.width = input.width, .height = input.height};
	if (context_check(context, merger_merge(merger, input))) {
		view.damage = dmg_accumulator_boxes(merger->result);
		context_note_rounding(context, merger->result);
	}
	return view;
}

static void warn_of_rest(const struct parse_context *context) {
	uint64_t rest = 0;
	for (int kind = 0; kind < WARNING_KIND_COUNT; kind++) {
		const uint64_t count = context->warnings[kind];
		rest += count > MAX_WARNINGS_OF_A_KIND ? count - MAX_WARNINGS_OF_A_KIND : 0;
	}
	if (rest > 0 && context->listener->warning != NULL) {
		struct trace_error warning;
		snprintf(warning.text, sizeof(warning.text), "and %" PRIu64 " more like these", rest);
		context->listener->warning(context->listener->data, warning.text);
	}
}

void context_finish(struct parse_context *context) {
	warn_of_rest(context);
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		merger_finish(&context->mergers[space]);
	}
}
