/* A reference implementation of the surface protocol, on bitmaps. */
#include "model.h"

#include <string.h>

#define ALL RECT(0, 0, MODEL_SIDE, MODEL_SIDE)

/* One axis: the shown part of the transformed buffer in 1/256 pixel, and the surface's length. */
struct axis {
	int64_t whole, start, length, surface_length;
};

struct view {
	struct axis x, y;
};

static struct axis axis_of(
	int64_t buffer_length, int64_t scale, int64_t start, int64_t length, int64_t destination) {
	if (buffer_length == 0) {
		return (struct axis){0};
	}
	struct axis axis = {256 * buffer_length, 0, 256 * buffer_length,
		buffer_length < scale ? 1 : buffer_length / scale};
	if (length > 0) {
		axis = (struct axis){axis.whole, start * scale, length * scale, length / 256};
	}
	if (destination > 0) {
		axis.surface_length = destination;
	}
	return axis;
}

static struct view view_of(const struct model_settings *s) {
	const bool swaps_axes = s->transform % 2 == 1;
	return (struct view){axis_of(swaps_axes ? s->buffer_height : s->buffer_width, s->scale,
							 s->source.x, s->source.width, s->destination_width),
		axis_of(swaps_axes ? s->buffer_width : s->buffer_height, s->scale, s->source.y,
			s->source.height, s->destination_height)};
}

static bool pixels_overlap(struct axis axis, int64_t transformed, int64_t on_surface) {
	const int64_t from = (256 * transformed - axis.start) * axis.surface_length;
	return from < (on_surface + 1) * axis.length &&
		from + 256 * axis.surface_length > on_surface * axis.length;
}

static struct model_point transform_point(const struct model_settings *s, int32_t x, int32_t y) {
	const int32_t back_x = s->buffer_width - 1 - x, back_y = s->buffer_height - 1 - y;
	const struct model_point transformed[] = {{x, y}, {back_y, x}, {back_x, back_y}, {y, back_x},
		{back_x, y}, {y, x}, {x, back_y}, {back_y, back_x}};
	return transformed[s->transform];
}

static int32_t sample_at_centre(struct axis axis, int64_t on_surface) {
	if (axis.surface_length == 0) {
		return -1;
	}
	return (int32_t)((axis.start + (2 * on_surface + 1) * axis.length / (2 * axis.surface_length)) /
		256);
}

struct model_point model_size(const struct model_settings *settings) {
	const struct view view = view_of(settings);
	return (struct model_point){(int32_t)view.x.surface_length, (int32_t)view.y.surface_length};
}

struct model_point model_sample(const struct model_settings *settings, struct model_point at) {
	const struct view view = view_of(settings);
	// Rotations by 90 and 270 degrees invert each other. Every other transform is its own inverse.
	const int32_t transform = settings->transform;
	const struct model_settings inverse = {.buffer_width = (int32_t)(view.x.whole / 256),
		.buffer_height = (int32_t)(view.y.whole / 256),
		.transform = transform == 1 || transform == 3 ? 4 - transform : transform};
	return transform_point(
		&inverse, sample_at_centre(view.x, at.x), sample_at_centre(view.y, at.y));
}

/* A pixel just outside the shown part is uploaded with its neighbour inside. */
static int32_t snap_to_crop(struct axis axis, int32_t transformed) {
	return transformed + (transformed == axis.start / 256 - 1) -
		(transformed == (axis.start + axis.length - 1) / 256 + 1);
}

/* Marks the pixels of one bitmap that overlap a marked pixel of the other. */
static void map_bitmap(
	const struct model_settings *s, struct bitmap buffer, struct bitmap surface, bool to_surface) {
	if (memchr((to_surface ? buffer : surface).pixels, true, (size_t)MODEL_SIDE * MODEL_SIDE) ==
		NULL) {
		return;
	}
	const struct view view = view_of(s);
	for (int32_t i = 0; i < s->buffer_width * s->buffer_height; i++) {
		const int32_t x = i % s->buffer_width, y = i / s->buffer_width;
		bool *in_buffer = &buffer.pixels[y * MODEL_SIDE + x];
		if (*in_buffer != to_surface) {
			continue;
		}
		const struct model_point transformed = transform_point(s, x, y);
		int32_t column = transformed.x, row = transformed.y;
		if (!to_surface) {
			column = snap_to_crop(view.x, column);
			row = snap_to_crop(view.y, row);
		}
		for (int32_t v = 0; v < view.y.surface_length; v++) {
			const bool is_in_row = pixels_overlap(view.y, row, v);
			for (int32_t u = 0; is_in_row && u < view.x.surface_length; u++) {
				bool *on_surface = &surface.pixels[v * MODEL_SIDE + u];
				if (pixels_overlap(view.x, column, u)) {
					*(to_surface ? on_surface : in_buffer) = *on_surface || *in_buffer;
				}
			}
		}
	}
}

static void clip(struct bitmap bitmap, int32_t width, int32_t height) {
	bitmap_set_box(bitmap, BOX(width, 0, MODEL_SIDE, MODEL_SIDE), false);
	bitmap_set_box(bitmap, BOX(0, height, MODEL_SIDE, MODEL_SIDE), false);
}

static void for_each_bitmap(struct model *model, bool create) {
	struct bitmap *bitmaps[] = {&model->damage, &model->buffer_damage, &model->cached_upload,
		&model->opaque, &model->applied_upload, &model->applied_damage};
	for (int i = 0; i < LENGTH(bitmaps); i++) {
		if (create) {
			*bitmaps[i] = bitmap_create(MODEL_SIDE, MODEL_SIDE);
		} else {
			bitmap_destroy(*bitmaps[i]);
		}
	}
}

void model_init(struct model *model) {
	*model = (struct model){.pending.scale = 1, .stack = {{model}, 1}};
	model->current = model->cached = model->pending;
	model->pending_stack = model->stack;
	for_each_bitmap(model, true);
}

static int index_of(const struct model_stack *stack, const struct model *model) {
	int index = 0;
	while (index < stack->count && stack->items[index] != model) {
		index++;
	}
	return index;
}

static void stack_remove(struct model_stack *stack, const struct model *model) {
	int kept = 0;
	for (int i = 0; i < stack->count; i++) {
		if (stack->items[i] != model) {
			stack->items[kept++] = stack->items[i];
		}
	}
	stack->count = kept;
}

void model_unlink(struct model *model) {
	if (model->parent != NULL) {
		stack_remove(&model->parent->stack, model);
		stack_remove(&model->parent->pending_stack, model);
	}
	model->parent = NULL;
	model->has_role = false;
	model->x = model->y = 0;
}

void model_finish(struct model *model) {
	model_unlink(model);
	const struct model_stack members = model->pending_stack;
	for (int i = 0; i < members.count; i++) {
		model_unlink(members.items[i]);
		members.items[i]->has_role = true;
	}
	for_each_bitmap(model, false);
}

static bool behaves_synchronized(const struct model *model) {
	return model->parent != NULL && (model->is_synchronized || behaves_synchronized(model->parent));
}

static void apply_own_state(struct model *model) {
	const struct view before = view_of(&model->current), view = view_of(&model->cached);
	model->width = (int32_t)view.x.surface_length;
	model->height = (int32_t)view.y.surface_length;
	model->remapped = memcmp(&before, &view, sizeof(view)) != 0 ||
		(model->width > 0 && model->current.transform != model->cached.transform);
	model->current = model->cached;

	bitmap_set_box(model->applied_damage, ALL, false);
	bitmap_set_box(model->applied_upload, ALL, false);
	bitmap_add_bitmap(model->applied_upload, model->cached_upload, 0, 0);
	bitmap_set_box(model->cached_upload, ALL, false);
	map_bitmap(&model->current, model->applied_upload, model->applied_damage, true);

	bool was_opaque[MODEL_SIDE * MODEL_SIDE];
	memcpy(was_opaque, model->opaque.pixels, sizeof(was_opaque));
	bitmap_set_box(model->opaque, ALL, false);
	bitmap_add_boxes(model->opaque, (struct dmg_boxes){model->current.opaque, 2});
	clip(model->opaque, model->width, model->height);
	for (int i = 0; i < LENGTH(was_opaque); i++) {
		model->applied_damage.pixels[i] |= model->remapped ||
			(!model->current.is_opaque && was_opaque[i] != model->opaque.pixels[i]);
	}
	clip(model->applied_damage, model->width, model->height);
}

int32_t add_saturating(int32_t a, int32_t b) {
	const int64_t sum = (int64_t)a + b;
	return (int32_t)(sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum);
}

static void apply(struct model *model) {
	apply_own_state(model);
	model->applied_count++;
	model->has_cache = false;
	model->applied_changes = model->cached_changes;
	model->cached_changes = (struct model_changes){0};
	if (model->parent != NULL) {
		model->x = add_saturating(model->x, model->applied_changes.dx);
		model->y = add_saturating(model->y, model->applied_changes.dy);
	}
	model->stack = model->pending_stack;
	for (int i = 0; i < model->stack.count; i++) {
		struct model *child = model->stack.items[i];
		if (child != model && child->has_new_position) {
			child->x = child->new_x;
			child->y = child->new_y;
			child->has_new_position = false;
		}
		if (child != model && child->has_cache) {
			apply(child);
		}
	}
}

bool model_allows(const struct model_settings *s) {
	const struct view view = view_of(s);
	return (s->is_lenient ||
			   (s->buffer_width % s->scale == 0 && s->buffer_height % s->scale == 0)) &&
		view.x.start + view.x.length <= view.x.whole &&
		view.y.start + view.y.length <= view.y.whole &&
		(s->destination_width > 0 || (s->source.width % 256 == 0 && s->source.height % 256 == 0));
}

bool model_commit(struct model *model) {
	const struct model_settings *next = &model->pending, *last = &model->cached;
	if (!model_allows(next)) {
		return false;
	}
	const struct view views[2] = {view_of(last), view_of(next)};
	const bool is_remapped =
		next->transform != last->transform || memcmp(&views[0], &views[1], sizeof(*views)) != 0;
	if (next->buffer_width != last->buffer_width || next->buffer_height != last->buffer_height ||
		next->is_opaque != last->is_opaque || (model->pending_changes.attached && is_remapped)) {
		bitmap_set_box(model->cached_upload, ALL, true);
	}
	bitmap_add_bitmap(model->cached_upload, model->buffer_damage, 0, 0);
	map_bitmap(next, model->cached_upload, model->damage, false);
	clip(model->cached_upload, next->buffer_width, next->buffer_height);
	bitmap_set_box(model->damage, ALL, false);
	bitmap_set_box(model->buffer_damage, ALL, false);
	model->cached = *next;
	model->cached_changes.attached |= model->pending_changes.attached;
	model->cached_changes.dx = add_saturating(model->cached_changes.dx, model->pending_changes.dx);
	model->cached_changes.dy = add_saturating(model->cached_changes.dy, model->pending_changes.dy);
	model->pending_changes = (struct model_changes){0};
	model->has_cache = true;
	if (!behaves_synchronized(model)) {
		apply(model);
	}
	return true;
}

bool model_link(struct model *model, struct model *parent) {
	const struct model *top = parent;
	while (top->parent != NULL) {
		top = top->parent;
	}
	if (model->has_role || top == model) {
		return false;
	}
	model->parent = parent;
	model->has_role = model->is_synchronized = true;
	model->has_new_position = false;
	parent->pending_stack.items[parent->pending_stack.count++] = model;
	return true;
}

bool model_place(struct model *model, struct model *sibling, bool above) {
	if (model->parent == NULL || sibling == model) {
		return false;
	}
	struct model_stack *stack = &model->parent->pending_stack;
	if (index_of(stack, sibling) == stack->count) {
		return false;
	}
	stack_remove(stack, model);
	const int place = index_of(stack, sibling) + above;
	for (int i = stack->count++; i > place; i--) {
		stack->items[i] = stack->items[i - 1];
	}
	stack->items[place] = model;
	return true;
}

static void apply_desynchronized(struct model *model) {
	if (behaves_synchronized(model)) {
		return;
	}
	if (model->has_cache) {
		apply(model);
	}
	for (int i = 0; i < model->pending_stack.count; i++) {
		if (model->pending_stack.items[i] != model) {
			apply_desynchronized(model->pending_stack.items[i]);
		}
	}
}

void model_set_synchronized(struct model *model, bool synchronized) {
	const bool has_work = behaves_synchronized(model) || model->has_cache;
	model->is_synchronized = synchronized;
	if (model->parent != NULL && has_work) {
		apply_desynchronized(model);
	}
}
