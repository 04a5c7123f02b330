/* A list of rectangles that is merged now and then, so that a frame that never ends still fits. */
#include "rect_buffer.h"

enum {
	MERGE_INTERVAL = 1 << 16,
	MAX_KEPT_CAPACITY = 256,
};

static void merge(struct rect_buffer *buffer, struct parse_context *context) {
	struct merger *merger = &context->mergers[0];
	const struct merger_input input = {
		DMG_MAX_SIDE, DMG_MAX_SIDE, dmg_box_array_view(&buffer->boxes), buffer->added};
	if (!context_check(context, merger_merge(merger, input))) {
		return;
	}
	const struct dmg_boxes merged = dmg_accumulator_boxes(merger->result);
	buffer->merged = merged.count;
	buffer->added = 0;
	// Crossing rectangles take less space as they are.
	if (merged.count < buffer->boxes.count) {
		context_note_rounding(context, merger->result);
		for (size_t i = 0; i < merged.count; i++) {
			buffer->boxes.items[i] = merged.items[i];
		}
		buffer->boxes.count = merged.count;
	}
}

void rect_buffer_add(
	struct rect_buffer *buffer, struct parse_context *context, pixman_box32_t box) {
	box = dmg_box_intersect(box, (pixman_box32_t){0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE});
	if (dmg_box_is_empty(box)) {
		return;
	}
	if (!dmg_box_array_push(&buffer->boxes, box)) {
		context_check(context, DMG_ERROR_NO_MEMORY);
	} else if (++buffer->added > buffer->merged + MERGE_INTERVAL) {
		merge(buffer, context);
	}
}

void rect_buffer_clip(struct rect_buffer *buffer, int32_t width, int32_t height) {
	struct dmg_box_array *boxes = &buffer->boxes;
	size_t kept = 0;
	for (size_t i = 0; i < boxes->count; i++) {
		boxes->items[kept] =
			dmg_box_intersect(boxes->items[i], (pixman_box32_t){0, 0, width, height});
		kept += !dmg_box_is_empty(boxes->items[kept]);
	}
	boxes->count = kept;
}

void rect_buffer_clear(struct rect_buffer *buffer) {
	if (buffer->boxes.capacity > MAX_KEPT_CAPACITY) {
		rect_buffer_finish(buffer);
	}
	buffer->boxes.count = buffer->merged = buffer->added = 0;
}

void rect_buffer_finish(struct rect_buffer *buffer) {
	free(buffer->boxes.items);
	*buffer = (struct rect_buffer){0};
}
