/* Turns the applied commits of a dmg_surface into trace frames. */
#include "replay.h"

#include <stdlib.h>

enum {
	MAX_REORDERED_BOXES = 64
};

void replay_close(struct replay *replay) {
	free(replay->boxes.items);
}

static void add_box(struct replay *replay, pixman_box32_t box) {
	if (!dmg_box_is_empty(box) && !dmg_box_array_push(&replay->boxes, box)) {
		context_check(replay->context, DMG_ERROR_NO_MEMORY);
	}
}

/* Adds boxes of one space to the scratch list, in the space `to`. */
static void add_boxes(const struct replay_surface *surface, struct dmg_boxes boxes,
	enum trace_space from, enum trace_space to) {
	struct dmg_mapping mapping = *dmg_surface_current(surface->surface)->mapping;
	mapping.filter = DMG_FILTER_NEAREST;
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t box = boxes.items[i];
		if (from != to) {
			context_check(surface->replay->context,
				(to == TRACE_SPACE_BUFFER ? dmg_box_to_buffer : dmg_box_to_surface)(
					&box, box, &mapping, DMG_ROUND_OUTWARD));
		}
		add_box(surface->replay, box);
	}
}

static struct trace_view merge(
	const struct replay_surface *surface, enum trace_space space, int32_t width, int32_t height) {
	const struct merger_input input = {
		width, height, dmg_box_array_view(&surface->replay->boxes), surface->queued->rects};
	return context_merge(surface->replay->context, space, input);
}

static struct trace_view make_view(
	const struct replay_surface *surface, const struct dmg_commit *commit, enum trace_space space) {
	struct replay *replay = surface->replay;
	const struct dmg_surface_state *state = dmg_surface_current(surface->surface);
	const bool is_buffer = space == TRACE_SPACE_BUFFER;
	const int32_t width = is_buffer ? state->mapping->buffer_width : state->width;
	const int32_t height = is_buffer ? state->mapping->buffer_height : state->height;
	replay->boxes.count = 0;
	if (commit->remapped) {
		add_box(replay, (pixman_box32_t){0, 0, width, height});
	} else {
		// This is everything if a buffer came with a mapping that a later commit has undone.
		add_boxes(surface, commit->upload_damage, TRACE_SPACE_BUFFER, space);
		add_boxes(surface, dmg_box_array_view(&surface->queued->damage[TRACE_SPACE_BUFFER].boxes),
			TRACE_SPACE_BUFFER, space);
		add_boxes(surface, dmg_box_array_view(&surface->queued->damage[TRACE_SPACE_SURFACE].boxes),
			TRACE_SPACE_SURFACE, space);
	}
	const struct trace_view view = merge(surface, space, width, height);
	if (view.damage.count < 2 || view.damage.count > MAX_REORDERED_BOXES) {
		return view;
	}
	// A second merge moves separate boxes to the front. `dump --max-rects` prints that order.
	replay->boxes.count = 0;
	add_boxes(surface, view.damage, space, space);
	return merge(surface, space, width, height);
}

static void emit(struct replay_surface *surface, const struct dmg_commit *commit) {
	struct parse_context *context = surface->replay->context;
	struct trace_frame frame = {
		.surface = &surface->trace, .declared_rects = surface->queued->rects};
	for (enum trace_space space = 0; space < TRACE_SPACE_COUNT; space++) {
		frame.views[space] = make_view(surface, commit, space);
	}
	if (context->result == TRACE_DONE) {
		surface->had_frame = true;
		context_emit_frame(context, &frame);
	}
}

static void move_damage(
	struct parse_context *context, struct replay_update *to, struct replay_update *from) {
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		const struct dmg_boxes boxes = dmg_box_array_view(&from->damage[space].boxes);
		for (size_t i = 0; i < boxes.count; i++) {
			rect_buffer_add(&to->damage[space], context, boxes.items[i]);
		}
		rect_buffer_clear(&from->damage[space]);
	}
	to->rects += from->rects;
	from->rects = 0;
}

static void finish_damage(struct replay_update *update) {
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		rect_buffer_finish(&update->damage[space]);
	}
}

static void destroy_updates(struct replay_update *update) {
	for (struct replay_update *next; update != NULL; update = next) {
		next = update->next;
		finish_damage(update);
		free(update);
	}
}

/* Takes the update at `link` out of the queue, and keeps it as the spare. */
static void remove_update(struct replay_surface *surface, struct replay_update **link) {
	struct replay_update *update = *link;
	*link = update->next;
	update->next = NULL;
	update->rects = 0;
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		rect_buffer_clear(&update->damage[space]);
	}
	destroy_updates(surface->spare);
	surface->spare = update;
}

static void merged(void *data, void *earlier, void *later) {
	struct replay_surface *surface = data;
	struct replay_update *into = earlier;
	move_damage(surface->replay->context, into, later);
	remove_update(surface, &into->next);
}

static void applied(void *data, const struct dmg_commit *commit) {
	struct replay_surface *surface = data;
	if (dmg_surface_current(surface->surface)->has_buffer) {
		emit(surface, commit);
	}
	remove_update(surface, &surface->queued);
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
	const struct dmg_surface_options options = {
		.size = sizeof(options), .applied = applied, .merged = merged, .data = surface};
	if (!context_check(replay->context, dmg_surface_create(&options, &surface->surface))) {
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
	finish_damage(&surface->pending);
	destroy_updates(surface->queued);
	destroy_updates(surface->spare);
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
	surface->pending.rects++;
	rect_buffer_add(&surface->pending.damage[space], surface->replay->context,
		dmg_box_from_rect(rect[0], rect[1], rect[2], rect[3]));
}

enum dmg_status replay_commit(struct replay_surface *surface) {
	struct replay_update *update =
		surface->spare != NULL ? surface->spare : calloc(1, sizeof(*update));
	if (update == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	surface->spare = NULL;
	struct replay_update **end = &surface->queued;
	while (*end != NULL) {
		end = &(*end)->next;
	}
	*end = update;
	move_damage(surface->replay->context, update, &surface->pending);
	const enum dmg_status status = dmg_surface_commit_update(surface->surface, update, 0);
	if (status != DMG_OK) {
		move_damage(surface->replay->context, &surface->pending, update);
		remove_update(surface, end);
	}
	return status;
}
