#include "reading.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 3, 0))) static void describe(
	struct trace_error *out, uint64_t line, const char *format, va_list arguments) {
	const int used =
		line == 0 ? 0 : snprintf(out->text, sizeof(out->text), "line %" PRIu64 ": ", line);
	vsnprintf(out->text + used, sizeof(out->text) - (size_t)used, format, arguments);
}

bool reading_fail(struct reading *reading, const char *format, ...) {
	if (reading->result == TRACE_DONE) {
		reading->result = TRACE_FAILED;
		va_list arguments;
		va_start(arguments, format);
		describe(&reading->error, reading->line, format, arguments);
		va_end(arguments);
	}
	return false;
}

void reading_warn(const struct reading *reading, const char *format, ...) {
	if (reading->listener->warning != NULL) {
		struct trace_error warning;
		va_list arguments;
		va_start(arguments, format);
		describe(&warning, reading->line, format, arguments);
		va_end(arguments);
		reading->listener->warning(reading->listener->data, warning.text);
	}
}

bool reading_check(struct reading *reading, enum dmg_status status) {
	return status == DMG_OK || reading_fail(reading, "%s", dmg_status_text(status));
}

void reading_emit(struct reading *reading, const struct trace_frame *frame) {
	reading->frames++;
	if (!reading->listener->frame(reading->listener->data, frame)) {
		reading->result = TRACE_STOPPED;
	}
}

void reading_end_surface(const struct reading *reading, struct trace_surface *surface) {
	if (reading->listener->surface_ended != NULL) {
		reading->listener->surface_ended(reading->listener->data, surface);
	}
}

bool reading_make_accumulator(struct reading *reading, struct dmg_accumulator **out) {
	const struct dmg_accumulator_options options = {
		.size = sizeof(options), .exact_boxes = READING_EXACT_BOXES};
	return reading_check(
		reading, dmg_accumulator_create(DMG_MAX_SIDE, DMG_MAX_SIDE, &options, out));
}

struct dmg_boxes reading_boxes(struct reading *reading, struct dmg_accumulator *accumulator) {
	const struct dmg_boxes boxes = dmg_accumulator_boxes(accumulator);
	if (!reading->has_rounded && !dmg_accumulator_is_exact(accumulator)) {
		reading->has_rounded = true;
		reading_warn(reading, "damage too intricate to keep exact is rounded outward");
	}
	return boxes;
}
