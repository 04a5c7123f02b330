/* Turns the applied commits of a dmg_surface into trace frames. */
#include "replay.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	MAX_REORDERED_BOXES = 64
};

static const struct dmg_fixed_rect no_source = {-256, -256, -256, -256};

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

/* A box that runs to the limit stands for "all the rest", so only its start shows the size. */
static int32_t least_side(int32_t side, int32_t start, int32_t end) {
	return dmg_max(side, end < DMG_MAX_SIDE ? end : start + 1);
}

/* With no size there is no mapping, so the damage of both spaces is taken as it was declared. */
static void make_unsized_views(struct replay_surface *surface, struct trace_frame *frame) {
	surface->replay->boxes.count = 0;
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		const struct dmg_boxes boxes = dmg_box_array_view(&surface->queued->damage[space].boxes);
		for (size_t i = 0; i < boxes.count; i++) {
			const pixman_box32_t box = boxes.items[i];
			surface->unsized_width = least_side(surface->unsized_width, box.x1, box.x2);
			surface->unsized_height = least_side(surface->unsized_height, box.y1, box.y2);
			frame->is_unbounded |=
				box.x1 == 0 && box.y1 == 0 && box.x2 >= DMG_MAX_SIDE && box.y2 >= DMG_MAX_SIDE;
			add_box(surface->replay, box);
		}
	}
	frame->views[TRACE_SPACE_SURFACE] = frame->views[TRACE_SPACE_BUFFER] =
		merge(surface, TRACE_SPACE_SURFACE, surface->unsized_width, surface->unsized_height);
}

/* A subsurface takes the name of its tree's root, and keeps it once it has left the tree. */
static void update_title(struct replay_surface *surface) {
	const struct replay_surface *root = surface;
	for (const struct dmg_surface *parent; (parent = dmg_surface_parent(root->surface)) != NULL;) {
		root = dmg_surface_data(parent);
	}
	if (root->name != surface->name) {
		window_name_unref(surface->name);
		surface->name = window_name_ref(root->name);
	}
	surface->trace.title = window_name_text(surface->name);
}

static enum trace_frame_kind classify(
	const struct replay_update *update, const struct dmg_commit *commit, struct trace_view buffer) {
	if (update->is_incomplete) {
		return buffer.damage.count > 0 ? TRACE_FRAME_DRAWN : TRACE_FRAME_NOT_DRAWN;
	}
	if (buffer.damage.count == 0) {
		return commit->attached ? TRACE_FRAME_BUFFER_WITHOUT_DAMAGE : TRACE_FRAME_NOT_DRAWN;
	}
	return commit->attached || commit->remapped ? TRACE_FRAME_DRAWN
												: TRACE_FRAME_DAMAGE_WITHOUT_BUFFER;
}

static bool has_damage(const struct replay_update *update, enum trace_space space) {
	return update->damage[space].boxes.count > 0;
}

static void emit(struct replay_surface *surface, const struct dmg_commit *commit) {
	struct parse_context *context = surface->replay->context;
	const struct replay_update *update = surface->queued;
	struct trace_frame frame = {
		.surface = &surface->trace,
		.declared_rects = update->rects,
		.line = update->line,
		.is_scale_unknown = surface->is_scale_unknown && has_damage(update, TRACE_SPACE_SURFACE),
	};
	if (!update->is_unsized) {
		for (enum trace_space space = 0; space < TRACE_SPACE_COUNT; space++) {
			frame.views[space] = make_view(surface, commit, space);
		}
		const bool is_clipped_away = frame.views[TRACE_SPACE_BUFFER].damage.count == 0 &&
			(has_damage(update, TRACE_SPACE_SURFACE) || has_damage(update, TRACE_SPACE_BUFFER));
		surface->is_guess_wrong =
			update->is_size_guessed && (surface->is_guess_wrong || is_clipped_away);
	}
	frame.is_unsized = update->is_unsized || surface->is_guess_wrong;
	if (frame.is_unsized) {
		make_unsized_views(surface, &frame);
	}
	frame.kind = classify(update, commit, frame.views[TRACE_SPACE_BUFFER]);
	// A first buffer needs no damage, and then tells nothing of the size.
	const bool is_first = !surface->had_content;
	surface->had_content = true;
	if (is_first && commit->attached && frame.views[TRACE_SPACE_BUFFER].width == 0) {
		return;
	}
	update_title(surface);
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
	to->line = from->line;
	to->is_unsized = from->is_unsized;
	to->is_size_guessed = from->is_size_guessed;
	to->is_incomplete |= from->is_incomplete;
	from->is_incomplete = false;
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
	update->is_incomplete = false;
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
	if (dmg_surface_current(surface->surface)->has_buffer || surface->queued->is_unsized) {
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
	surface->gaps = replay->gaps;
	const struct dmg_surface_options options = {
		.size = sizeof(options), .applied = applied, .merged = merged, .data = surface};
	surface->source = no_source;
	surface->name = window_name_create();
	if (!context_check(replay->context,
			surface->name != NULL ? dmg_surface_create(&options, &surface->surface)
								  : DMG_ERROR_NO_MEMORY)) {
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
		update_title(surface);
		context_end_surface(surface->replay->context, &surface->trace);
	}
	dmg_surface_destroy(surface->surface);
	finish_damage(&surface->pending);
	destroy_updates(surface->queued);
	destroy_updates(surface->spare);
	window_name_unref(surface->name);
	free(surface);
}

void replay_presume_content(struct replay_surface *surface) {
	surface->pending.is_unsized = surface->pending.is_incomplete = true;
	surface->is_scale_unknown = true;
}

enum dmg_status replay_link(struct replay_surface *surface, struct replay_surface *parent) {
	const enum dmg_status status = dmg_subsurface_link(surface->surface, parent->surface);
	update_title(surface);
	return status;
}

void replay_unlink(struct replay_surface *surface) {
	update_title(surface);
	dmg_subsurface_unlink(surface->surface);
}

enum dmg_status replay_attach(
	struct replay_surface *surface, int32_t width, int32_t height, bool is_guess) {
	// Ignore opacity: a change of it is not damage that the program declared.
	const enum dmg_status status = dmg_surface_attach(surface->surface, width, height, false);
	if (status == DMG_OK) {
		surface->buffer_width = width;
		surface->buffer_height = height;
		surface->pending.is_unsized = false;
		surface->pending.is_size_guessed = is_guess;
	}
	return status;
}

void replay_attach_unknown(struct replay_surface *surface) {
	if (surface->buffer_width != 0) {
		replay_attach(surface, surface->buffer_width, surface->buffer_height, true);
	} else {
		dmg_surface_detach(surface->surface);
		surface->pending.is_unsized = true;
	}
}

void replay_detach(struct replay_surface *surface) {
	dmg_surface_detach(surface->surface);
	surface->pending.is_unsized = false;
}

enum dmg_status replay_set_source(struct replay_surface *surface, struct dmg_fixed_rect source) {
	const enum dmg_status status = dmg_surface_set_source(surface->surface, source);
	if (status == DMG_OK) {
		surface->source = source;
	}
	return status;
}

void replay_unset_viewport(struct replay_surface *surface) {
	replay_set_source(surface, no_source);
	dmg_surface_set_destination(surface->surface, -1, -1);
}

void replay_damage(struct replay_surface *surface, enum trace_space space, const int32_t rect[4]) {
	surface->pending.rects++;
	rect_buffer_add(&surface->pending.damage[space], surface->replay->context,
		dmg_box_from_rect(rect[0], rect[1], rect[2], rect[3]));
}

static void warn_of_bad_commit(
	const struct replay_surface *surface, enum dmg_status status, const char *outcome) {
	context_warn(surface->replay->context, WARNING_PROTOCOL_ERROR,
		"a commit of surface %" PRIu32 " breaks the protocol, so %s: %s", surface->trace.id,
		outcome, dmg_status_text(status));
}

static enum dmg_status commit_leniently(
	struct replay_surface *surface, struct replay_update *update) {
	enum dmg_status status = dmg_surface_commit_update(surface->surface, update, 0);
	if (status == DMG_ERROR_SURFACE_SIZE) {
		warn_of_bad_commit(surface, status, "its size is rounded down");
		dmg_surface_set_lenient_size(surface->surface, true);
		status = dmg_surface_commit_update(surface->surface, update, 0);
	}
	if (status == DMG_ERROR_VIEWPORT_SIZE || status == DMG_ERROR_VIEWPORT_OUT_OF_BUFFER) {
		warn_of_bad_commit(surface, status, "it is not cropped");
		dmg_surface_set_source(surface->surface, no_source);
		status = dmg_surface_commit_update(surface->surface, update, 0);
		// The source may fit the next buffer.
		dmg_surface_set_source(surface->surface, surface->source);
	}
	return status;
}

void replay_commit(struct replay_surface *surface) {
	struct parse_context *context = surface->replay->context;
	struct replay_update *update =
		surface->spare != NULL ? surface->spare : calloc(1, sizeof(*update));
	if (update == NULL) {
		context_check(context, DMG_ERROR_NO_MEMORY);
		return;
	}
	surface->spare = NULL;
	struct replay_update **end = &surface->queued;
	while (*end != NULL) {
		end = &(*end)->next;
	}
	*end = update;
	surface->pending.line = context->line;
	surface->pending.is_incomplete |= surface->gaps != surface->replay->gaps;
	surface->gaps = surface->replay->gaps;
	move_damage(context, update, &surface->pending);
	if (!context_check(context, commit_leniently(surface, update))) {
		remove_update(surface, end);
	}
}
