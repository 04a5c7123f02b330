/*
 * The content updates of wl_surface.commit in wayland.xml 1.26, taken literally: each commit is a
 * node of a graph, which is searched afresh for every question.
 *
 * The protocol does not say when the synchronized updates of a surface that has lost its parent are
 * applied. There this follows damage/surface.h: at the surface's next commit.
 */
#include "model.h"

#include <stdlib.h>
#include <string.h>

#define ALL RECT(0, 0, MODEL_SIDE, MODEL_SIDE)

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare.
#define FOR_EACH_MODEL(other, any) \
	for (struct model *other = (any)->all; other != (any)->all + MODEL_COUNT; other++)
#define FOR_EACH_UPDATE(update, model) \
	for (struct model_update *update = (model)->first; update != NULL; update = update->next)
// NOLINTEND(bugprone-macro-parentheses)

int32_t add_saturating(int32_t a, int32_t b) {
	const int64_t sum = (int64_t)a + b;
	return (int32_t)(sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum);
}

static void clip(struct bitmap bitmap, int32_t width, int32_t height) {
	bitmap_set_box(bitmap, BOX(width, 0, MODEL_SIDE, MODEL_SIDE), false);
	bitmap_set_box(bitmap, BOX(0, height, MODEL_SIDE, MODEL_SIDE), false);
}

static void for_each_bitmap(struct model *model, bool create) {
	struct bitmap *bitmaps[] = {&model->damage, &model->buffer_damage, &model->opaque,
		&model->reported_upload, &model->reported_damage};
	for (int i = 0; i < LENGTH(bitmaps); i++) {
		if (create) {
			*bitmaps[i] = bitmap_create(MODEL_SIDE, MODEL_SIDE);
		} else {
			bitmap_destroy(*bitmaps[i]);
		}
	}
}

void model_init(struct model *model, struct model *all) {
	*model = (struct model){.all = all, .pending.scale = 1, .stack = {{{.model = model}}, 1}};
	model->current = model->committed = model->pending;
	model->pending_stack = model->stack;
	for_each_bitmap(model, true);
}

static bool is_effectively_synchronized(const struct model *model) {
	return model->parent != NULL &&
		(model->is_synchronized || is_effectively_synchronized(model->parent));
}

static void remove_edge_to(struct model_update *update) {
	if (update->dependent != NULL) {
		update->dependent->dependencies[update->model - update->model->all] = NULL;
		update->dependent = NULL;
	}
}

static void clear_marks(const struct model *model) {
	FOR_EACH_MODEL (other, model) {
		FOR_EACH_UPDATE (update, other) {
			update->is_marked = false;
		}
	}
}

/* Marks the graph that is reachable from an update. Returns whether it marked a held one. */
static bool mark_reachable(struct model_update *from) {
	if (from == NULL || from->is_applied || from->is_marked) {
		return false;
	}
	from->is_marked = true;
	bool is_held = mark_reachable(from->previous) || from->holds > 0;
	for (int i = 0; i < MODEL_COUNT; i++) {
		is_held |= mark_reachable(from->dependencies[i]);
	}
	return is_held;
}

static void apply_marked(const struct model *model) {
	FOR_EACH_MODEL (other, model) {
		FOR_EACH_UPDATE (update, other) {
			if (update->is_marked) {
				update->is_applied = true;
				remove_edge_to(update);
				other->stack = update->stack;
			}
		}
	}
}

/* The graph of any other candidate contains that of the first. */
static bool apply_first_candidate(const struct model *model) {
	struct model_update *first = model->first;
	while (first != NULL && first->is_applied) {
		first = first->next;
	}
	if (first == NULL || first->is_synchronized) {
		return false;
	}
	clear_marks(model);
	if (mark_reachable(first)) {
		return false;
	}
	apply_marked(model);
	return true;
}

static void apply_candidates(const struct model *model) {
	for (bool has_applied = true; has_applied;) {
		has_applied = false;
		FOR_EACH_MODEL (other, model) {
			has_applied |= apply_first_candidate(other);
		}
	}
}

static void mark_reachable_from_desynchronized(const struct model *model) {
	clear_marks(model);
	FOR_EACH_MODEL (other, model) {
		FOR_EACH_UPDATE (update, other) {
			if (!update->is_synchronized) {
				mark_reachable(update);
			}
		}
	}
}

/* The transition to effectively desynchronized. */
static void desynchronize_queue(const struct model *model) {
	mark_reachable_from_desynchronized(model);
	FOR_EACH_UPDATE (update, model) {
		if (!update->is_marked) {
			update->is_synchronized = false;
			remove_edge_to(update);
		}
	}
}

/* Parents make the transition before their children. */
static void desynchronize_tree(const struct model *model) {
	if (!is_effectively_synchronized(model)) {
		desynchronize_queue(model);
		FOR_EACH_MODEL (other, model) {
			if (other->parent == model) {
				desynchronize_tree(other);
			}
		}
	}
}

void model_set_synchronized(struct model *model, bool synchronized) {
	model->is_synchronized = synchronized;
	if (model->parent != NULL) {
		desynchronize_tree(model);
		apply_candidates(model);
	}
}

static struct bitmap take_damage(struct model *model) {
	const struct model_settings *next = &model->pending, *last = &model->committed;
	const struct bitmap upload = bitmap_create(MODEL_SIDE, MODEL_SIDE);
	bitmap_set_box(upload, ALL,
		next->is_opaque != last->is_opaque ||
			(model->pending_changes.attached && !model_same_mapping(next, last)));
	bitmap_add_bitmap(upload, model->buffer_damage, 0, 0);
	model_map(next, upload, model->damage, false);
	bitmap_set_box(model->damage, ALL, false);
	bitmap_set_box(model->buffer_damage, ALL, false);
	return upload;
}

struct model_update *model_commit(struct model *model, uint32_t holds) {
	if (!model_allows(&model->pending)) {
		return NULL;
	}
	if (!is_effectively_synchronized(model) && model->last != NULL) {
		desynchronize_queue(model);
	}
	struct model_update *update = malloc(sizeof(*update));
	if (update == NULL) {
		abort();
	}
	*update = (struct model_update){.model = model,
		.previous = model->last,
		.is_synchronized = is_effectively_synchronized(model),
		.holds = holds,
		.settings = model->pending,
		.changes = model->pending_changes,
		.upload = take_damage(model),
		.stack = model->pending_stack,
		.last_merged = update};
	if (model->has_role) {
		update->changes.dx = update->changes.dy = 0;
	}
	model->committed = model->pending;
	model->pending_changes = (struct model_changes){0};
	*(model->last != NULL ? &model->last->next : &model->first) = update;
	model->last = update;
	FOR_EACH_MODEL (child, model) {
		if (child->parent == model && child->last != NULL && child->last->is_synchronized &&
			child->last->dependent == NULL) {
			child->last->dependent = update;
			update->dependencies[child - model->all] = child->last;
		}
	}
	apply_candidates(model);
	return update;
}

void model_release(struct model_update *update) {
	update->holds--;
	apply_candidates(update->model);
}

static void free_first(struct model *model) {
	struct model_update *update = model->first;
	model->first = update->next;
	*(model->first != NULL ? &model->first->previous : &model->last) = NULL;
	bitmap_destroy(update->upload);
	free(update);
}

static void report_surface_damage(struct model *model) {
	const struct model_point size = model_size(&model->current);
	bitmap_set_box(model->reported_damage, ALL, false);
	model_map(&model->current, model->reported_upload, model->reported_damage, true);

	bool was_opaque[MODEL_SIDE * MODEL_SIDE];
	memcpy(was_opaque, model->opaque.pixels, sizeof(was_opaque));
	bitmap_set_box(model->opaque, ALL, false);
	bitmap_add_boxes(model->opaque, (struct dmg_boxes){model->current.opaque, 2});
	clip(model->opaque, size.x, size.y);
	for (int i = 0; i < LENGTH(was_opaque); i++) {
		model->reported_damage.pixels[i] |= model->remapped ||
			(!model->current.is_opaque && was_opaque[i] != model->opaque.pixels[i]);
	}
	clip(model->reported_damage, size.x, size.y);
}

void model_report(struct model *model, const struct model_update *last) {
	struct model_changes *sum = &model->reported_changes;
	*sum = (struct model_changes){0};
	model->remapped = !model_same_mapping(&model->current, &last->settings);
	model->current = last->settings;
	bitmap_set_box(model->reported_upload, ALL, false);
	for (const struct model_update *end = last->next; model->first != end; free_first(model)) {
		const struct model_update *update = model->first;
		sum->attached |= update->changes.attached;
		sum->dx = add_saturating(sum->dx, update->changes.dx);
		sum->dy = add_saturating(sum->dy, update->changes.dy);
		bitmap_add_bitmap(model->reported_upload, update->upload, 0, 0);
		clip(model->reported_upload, update->settings.buffer_width, update->settings.buffer_height);
	}
	report_surface_damage(model);
}

static int index_of(const struct model_stack *stack, const struct model *model) {
	int index = 0;
	while (index < stack->count && stack->items[index].model != model) {
		index++;
	}
	return index;
}

static void stack_remove(struct model_stack *stack, const struct model *model) {
	int kept = 0;
	for (int i = 0; i < stack->count; i++) {
		if (stack->items[i].model != model) {
			stack->items[kept++] = stack->items[i];
		}
	}
	stack->count = kept;
}

struct model_point model_position(const struct model *model) {
	const struct model_stack *stack = model->parent != NULL ? &model->parent->stack : NULL;
	return stack != NULL && index_of(stack, model) < stack->count
		? stack->items[index_of(stack, model)].position
		: (struct model_point){0, 0};
}

void model_set_position(struct model *model, int32_t x, int32_t y) {
	if (model->parent != NULL) {
		struct model_stack *stack = &model->parent->pending_stack;
		stack->items[index_of(stack, model)].position = (struct model_point){x, y};
	}
}

/* What a desynchronized update could reach needs no further commit. */
static void leave_parent(struct model *model) {
	if (model->parent == NULL) {
		return;
	}
	mark_reachable_from_desynchronized(model);
	FOR_EACH_UPDATE (update, model) {
		update->is_synchronized = !update->is_marked;
		remove_edge_to(update);
	}
	stack_remove(&model->parent->stack, model);
	stack_remove(&model->parent->pending_stack, model);
	FOR_EACH_UPDATE (update, model->parent) {
		stack_remove(&update->stack, model);
	}
	model->parent = NULL;
}

void model_unlink(struct model *model) {
	leave_parent(model);
	model->has_role = false;
	apply_candidates(model);
}

void model_finish(struct model *model) {
	leave_parent(model);
	FOR_EACH_MODEL (child, model) {
		if (child->parent == model) {
			leave_parent(child);
		}
	}
	while (model->first != NULL) {
		free_first(model);
	}
	for_each_bitmap(model, false);
	apply_candidates(model);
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
	parent->pending_stack.items[parent->pending_stack.count++] =
		(struct model_entry){.model = model};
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
	const struct model_entry entry = stack->items[index_of(stack, model)];
	stack_remove(stack, model);
	const int place = index_of(stack, sibling) + above;
	for (int i = stack->count++; i > place; i--) {
		stack->items[i] = stack->items[i - 1];
	}
	stack->items[place] = entry;
	return true;
}
