/* Turns the applied commits of a dmg_surface into trace frames. */
#include "replay.h"

#include <stdlib.h>

bool replay_open(struct replay *replay, struct parse_context *context) {
	*replay = (struct replay){.context = context};
	return context_create_accumulator(context, &replay->views[TRACE_SPACE_SURFACE]) &&
		context_create_accumulator(context, &replay->views[TRACE_SPACE_BUFFER]);
}

void replay_close(struct replay *replay) {
	dmg_accumulator_destroy(replay->views[TRACE_SPACE_SURFACE]);
	dmg_accumulator_destroy(replay->views[TRACE_SPACE_BUFFER]);
}

/* Loads a view's damage into the scratch accumulator of its space, and returns that. */
static struct dmg_accumulator *load_view(
	struct replay *replay, const struct trace_frame *frame, enum trace_space space) {
	const struct trace_view *view = &frame->views[space];
	struct dmg_accumulator *damage = replay->views[space];
	dmg_accumulator_clear(damage);
	context_check(replay->context, dmg_accumulator_resize(damage, view->width, view->height));
	dmg_accumulator_add_boxes(damage, view->damage);
	return damage;
}

static void add_surface_damage(struct replay *replay, struct trace_frame *frame,
	struct dmg_boxes boxes, struct dmg_mapping mapping) {
	struct dmg_accumulator *on_surface = load_view(replay, frame, TRACE_SPACE_SURFACE);
	dmg_accumulator_add_boxes(on_surface, boxes);
	frame->views[TRACE_SPACE_SURFACE].damage = context_get_boxes(replay->context, on_surface);

	struct dmg_accumulator *on_buffer = load_view(replay, frame, TRACE_SPACE_BUFFER);
	mapping.filter = DMG_FILTER_NEAREST;
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t box;
		if (context_check(replay->context,
				dmg_box_to_buffer(&box, boxes.items[i], &mapping, DMG_ROUND_OUTWARD))) {
			dmg_accumulator_add_box(on_buffer, box);
		}
	}
	frame->views[TRACE_SPACE_BUFFER].damage = context_get_boxes(replay->context, on_buffer);
}

static void emit(struct replay_surface *surface, const struct dmg_commit *commit) {
	struct parse_context *context = surface->replay->context;
	const struct dmg_surface_state *state = dmg_surface_current(surface->surface);
	const struct dmg_mapping *mapping = state->mapping;
	const pixman_box32_t buffer = {0, 0, mapping->buffer_width, mapping->buffer_height};
	struct trace_frame frame = {
		.surface = &surface->trace,
		.views[TRACE_SPACE_SURFACE] = {state->width, state->height, commit->surface_damage},
		.views[TRACE_SPACE_BUFFER] = {buffer.x2, buffer.y2, commit->upload_damage},
		.declared_rects = surface->committed_rects,
	};
	if (commit->remapped) {
		frame.views[TRACE_SPACE_BUFFER].damage = (struct dmg_boxes){&buffer, 1};
	} else if (!dmg_accumulator_is_empty(surface->surface_damage)) {
		add_surface_damage(
			surface->replay, &frame, context_get_boxes(context, surface->surface_damage), *mapping);
	}
	if (context->result == TRACE_DONE) {
		surface->had_frame = true;
		context_emit_frame(context, &frame);
	}
}

static void applied(void *data, const struct dmg_commit *commit) {
	struct replay_surface *surface = data;
	if (dmg_surface_current(surface->surface)->has_buffer) {
		emit(surface, commit);
	}
	surface->committed_rects = 0;
	dmg_accumulator_clear(surface->surface_damage);
}

struct replay_surface *replay_surface_create(
	struct replay *replay, uint32_t id, uint32_t generation) {
	struct replay_surface *surface = calloc(1, sizeof(*surface));
	if (surface == NULL) {
		context_check(replay->context, DMG_ERROR_NO_MEMORY);
		return NULL;
	}
	surface->trace =
		(struct trace_surface){.id = id, .generation = generation, .title = "", .role = ""};
	surface->replay = replay;
	const struct dmg_surface_options options = {.size = sizeof(options),
		.applied = applied,
		.data = surface,
		.exact_boxes = TRACE_EXACT_BOXES};
	if (!context_check(replay->context, dmg_surface_create(&options, &surface->surface)) ||
		!context_create_accumulator(
			replay->context, &surface->pending[TRACE_SPACE_SURFACE].accumulator) ||
		!context_create_accumulator(
			replay->context, &surface->pending[TRACE_SPACE_BUFFER].accumulator) ||
		!context_create_accumulator(replay->context, &surface->surface_damage)) {
		replay_surface_destroy(surface);
		return NULL;
	}
	return surface;
}

void replay_surface_destroy(struct replay_surface *surface) {
	if (surface == NULL) {
		return;
	}
	if (surface->had_frame) {
		context_end_surface(surface->replay->context, &surface->trace);
	}
	dmg_surface_destroy(surface->surface);
	dmg_accumulator_destroy(surface->pending[TRACE_SPACE_SURFACE].accumulator);
	dmg_accumulator_destroy(surface->pending[TRACE_SPACE_BUFFER].accumulator);
	dmg_accumulator_destroy(surface->surface_damage);
	free(surface->title);
	free(surface->app_id);
	free(surface);
}

enum dmg_status replay_set_name(struct replay_surface *surface, char **name, struct text text) {
	char *copy = strndup(text.start, text_length(text));
	if (copy == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	free(*name);
	*name = copy;
	const char *const fallback = surface->app_id != NULL ? surface->app_id : "";
	surface->trace.title =
		surface->title != NULL && *surface->title != '\0' ? surface->title : fallback;
	return DMG_OK;
}

void replay_damage(struct replay_surface *surface, enum trace_space space, const int32_t rect[4]) {
	surface->pending_rects++;
	rect_buffer_add(&surface->pending[space], rect);
}

enum dmg_status replay_commit(struct replay_surface *surface) {
	struct parse_context *context = surface->replay->context;
	struct dmg_boxes boxes =
		context_get_boxes(context, surface->pending[TRACE_SPACE_SURFACE].accumulator);
	dmg_accumulator_add_boxes(surface->surface_damage, boxes);
	boxes = context_get_boxes(context, surface->pending[TRACE_SPACE_BUFFER].accumulator);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		dmg_surface_damage_buffer(
			surface->surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	rect_buffer_clear(&surface->pending[TRACE_SPACE_SURFACE]);
	rect_buffer_clear(&surface->pending[TRACE_SPACE_BUFFER]);
	surface->committed_rects += surface->pending_rects;
	surface->pending_rects = 0;
	return dmg_surface_commit(surface->surface);
}
