/* Checks the library's surfaces against their models. */
#include "compare.h"

#include "support/heap.h"

/* Where exactness is not promised, damage may only be larger and an opaque area only smaller. */
static bool agrees(const struct subject *subject, struct dmg_boxes boxes, int32_t width,
	int32_t height, struct bitmap expected, bool is_damage) {
	struct bitmap got = bitmap_from_boxes(width, height, boxes);
	bitmap_resize(&got, MODEL_SIDE, MODEL_SIDE);
	const bool is_safe =
		is_damage ? bitmap_contains(got, expected) : bitmap_contains(expected, got);
	const bool is_exact = subject->fixture->mode == EXACT && !(is_damage && subject->was_long);
	const bool result = is_exact ? bitmap_equal(got, expected) : is_safe;
	bitmap_destroy(got);
	return result;
}

#define check(condition) require(condition, "%s at step %d", #condition, subject->fixture->step)

static void compare_commit(const struct subject *subject, const struct dmg_commit *commit) {
	const struct model *model = subject->model;
	const struct dmg_surface_state *state = dmg_surface_current(subject->surface);
	const struct model_point size = model_size(&model->current);
	check(commit->attached == model->reported_changes.attached);
	check(commit->dx == model->reported_changes.dx && commit->dy == model->reported_changes.dy);
	check(commit->remapped == model->remapped);
	check(agrees(subject, commit->upload_damage, model->current.buffer_width,
		model->current.buffer_height, model->reported_upload, true));
	check(agrees(subject, state->opaque, size.x, size.y, model->opaque, false));
	// A truncated opaque region changes in different places from the model's.
	check(subject->fixture->mode == OUT_OF_MEMORY_WITH_OPAQUE ||
		agrees(subject, commit->surface_damage, size.x, size.y, model->reported_damage, true));
}

void compare_applied(void *data, const struct dmg_commit *commit) {
	struct subject *subject = data;
	const struct model_update *update = commit->update;
	heap_exempt(true);
	check(commit->surface == subject->surface && update == subject->model->first);
	check(update->last_merged->is_applied);
	model_report(subject->model, update->last_merged);
	compare_commit(subject, commit);
	subject->applied_count++;
	subject->was_long &= --subject->queued > 0;
	heap_exempt(false);
}

void compare_merged(void *data, void *earlier, void *later) {
	struct subject *subject = data;
	struct model_update *into = earlier;
	const struct model_update *from = later;
	heap_exempt(true);
	check(into->last_merged->next == from && from->holds == 0);
	into->last_merged = from->last_merged;
	subject->queued--;
	heap_exempt(false);
}

static struct dmg_surface *surface_of(const struct fixture *fixture, const struct model *model) {
	return model == NULL ? NULL : fixture->subjects[model - fixture->models].surface;
}

static void compare_state(const struct subject *subject) {
	const struct model *model = subject->model;
	const struct dmg_surface_state *state = dmg_surface_current(subject->surface);
	const struct model_point size = model_size(&model->current), position = model_position(model);
	check(model->first == NULL || !model->first->is_applied);
	check(state->width == size.x && state->height == size.y);
	check(state->has_buffer == (model->current.buffer_width > 0));
	check(state->buffer_is_opaque == model->current.is_opaque);
	check(state->x == position.x && state->y == position.y);
	check(dmg_surface_parent(subject->surface) == surface_of(subject->fixture, model->parent));
	struct dmg_surface *entry = NULL;
	for (int i = 0; i < model->stack.count; i++) {
		entry = dmg_surface_stack_next(subject->surface, entry);
		check(entry == surface_of(subject->fixture, model->stack.items[i].model));
	}
	check(dmg_surface_stack_next(subject->surface, entry) == NULL);
}

/* Only holds and depth keep updates apart. */
static void check_merging(const struct subject *subject, int held) {
	int levels = 0;
	for (const struct model *model = subject->model; model != NULL; model = model->parent) {
		levels++;
	}
	check(subject->queued <= (2 * held + 1) * levels);
	check(subject->applied_count <= 1 || subject->fixture->held > 0);
}

void compare_all(struct fixture *fixture) {
	int held = 0;
	for (int i = 0; i < MODEL_COUNT; i++) {
		for (const struct model_update *update = fixture->models[i].first; update != NULL;
			 update = update->next) {
			held += update->holds > 0;
		}
	}
	for (int i = 0; i < MODEL_COUNT; i++) {
		compare_state(&fixture->subjects[i]);
		check_merging(&fixture->subjects[i], held);
		fixture->subjects[i].applied_count = 0;
	}
	fixture->held = held;
	fixture->step++;
}
