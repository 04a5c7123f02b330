/* Error reporting and listener callbacks for the parsers. */
#include "context.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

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

void context_warn(const struct parse_context *context, const char *format, ...) {
	if (context->listener->warning != NULL) {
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

bool context_create_accumulator(struct parse_context *context, struct dmg_accumulator **out) {
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = TRACE_EXACT_BOXES};
	return context_check(
		context, dmg_accumulator_create(DMG_MAX_SIDE, DMG_MAX_SIDE, &options, out));
}

struct dmg_boxes context_get_boxes(
	struct parse_context *context, struct dmg_accumulator *accumulator) {
	const struct dmg_boxes boxes = dmg_accumulator_boxes(accumulator);
	if (!context->has_rounded && !dmg_accumulator_is_exact(accumulator)) {
		context->has_rounded = true;
		context_warn(context, "damage too intricate to keep exact is rounded outward");
	}
	return boxes;
}
