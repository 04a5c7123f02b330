/* Fuzzes a standalone history of any size against a model that keeps every frame. */
#include "../clipped.h"
#include "parts.h"

enum {
	MAX_STEPS = 64,
	BUFFERS = 4
};

struct entry {
	pixman_region32_t damage;
	const char *buffer;
	bool is_buffered, is_forgotten;
};

struct model {
	struct random *random;
	struct dmg_history *history;
	uint64_t depth;
	struct alignment align;
	pixman_box32_t bounds;
	/* By frame number. */
	struct entry entries[MAX_STEPS + 1];
	uint64_t last, first_of_this_size;
};

static const char *choose_buffer(struct random *random) {
	static const char buffers[BUFFERS];
	const int32_t index = random_between(random, 0, BUFFERS);
	return index < BUFFERS ? &buffers[index] : NULL;
}

static struct dmg_accumulator *create_accumulator(pixman_box32_t bounds) {
	struct dmg_accumulator *accumulator = NULL;
	require_ok(dmg_accumulator_create(bounds.x2, bounds.y2, NULL, &accumulator));
	return accumulator;
}

static void push(struct model *model) {
	struct random *random = model->random;
	struct entry *entry = &model->entries[++model->last];
	pixman_region32_init(&entry->damage);
	// The history must clip damage that lies outside it.
	struct dmg_accumulator *damage = create_accumulator(BOX(0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE));
	for (int32_t left = random_between(random, 0, 3); left > 0; left--) {
		const pixman_box32_t box = random_one_in(random, 4)
			? random_extreme_box(random)
			: random_box(random, model->bounds.x2, model->bounds.y2, 32);
		dmg_accumulator_add_box(damage, box);
		clipped_add(&entry->damage, BOXES(box), 0, 0, model->bounds);
	}
	clipped_align(&entry->damage, model->align, model->bounds);
	entry->is_buffered = !random_one_in(random, 3);
	entry->buffer = entry->is_buffered ? choose_buffer(random) : NULL;
	const uint64_t number = entry->is_buffered
		? dmg_history_push(model->history, damage, entry->buffer)
		: dmg_history_push_unbuffered(model->history, damage);
	require(number == model->last && dmg_history_last_frame(model->history) == number,
		"the frame's number is wrong");
	dmg_accumulator_destroy(damage);
}

static void resize(struct model *model) {
	const int32_t width =
		random_one_in(model->random, 2) ? model->bounds.x2 : random_extreme(model->random);
	const enum dmg_status status = dmg_history_resize(model->history, width, model->bounds.y2);
	require((status == DMG_OK) == (width >= 0 && width <= DMG_MAX_SIDE), "resize: wrong status");
	if (status == DMG_OK && width != model->bounds.x2) {
		model->bounds.x2 = width;
		model->first_of_this_size = model->last + 1;
	}
}

static void forget(struct model *model) {
	const char *buffer = choose_buffer(model->random);
	dmg_history_forget_buffer(model->history, buffer);
	for (uint64_t frame = 1; frame <= model->last; frame++) {
		model->entries[frame].is_forgotten |= buffer == NULL ||
			model->entries[frame].buffer == NULL || model->entries[frame].buffer == buffer;
	}
}

static bool may_retain(const struct model *model, uint64_t frame) {
	return frame >= model->first_of_this_size && frame <= model->last;
}

static bool must_retain(const struct model *model, uint64_t frame) {
	return may_retain(model, frame) && model->last - frame < model->depth;
}

/* Checks a query about the buffer that holds a frame: the result is correct, or 0 for unknown. */
static void check_query(
	const struct model *model, uint64_t frame, uint64_t actual, uint64_t expected) {
	const bool is_trusted = may_retain(model, frame) && !model->entries[frame].is_forgotten;
	require(actual == 0 || (is_trusted && actual == expected), "a buffer is mistaken");
	require(actual != 0 || !is_trusted || !must_retain(model, frame), "a buffer is lost too soon");
}

static void query_ages(struct model *model) {
	const int32_t asked_age = random_one_in(model->random, 4) ? random_extreme(model->random)
															  : random_between(model->random, 0, 9);
	const char *buffer = choose_buffer(model->random);
	uint64_t at_age = 0, in_buffer = 0;
	int32_t age = 0, buffer_age = 0;
	for (uint64_t frame = model->last; frame > 0; frame--) {
		const struct entry *entry = &model->entries[frame];
		if (entry->is_buffered && ++age == asked_age) {
			at_age = frame;
		}
		if (in_buffer == 0 && buffer != NULL && entry->buffer == buffer) {
			in_buffer = frame;
			buffer_age = age;
		}
	}
	check_query(model, at_age, dmg_history_frame_at_age(model->history, asked_age), at_age);
	check_query(model, in_buffer, (uint64_t)dmg_history_buffer_age(model->history, buffer),
		(uint64_t)buffer_age);
}

static void query_changes(struct model *model) {
	// It may be in the future, or wrap round.
	const uint64_t frame = model->last - (uint64_t)random_between(model->random, -2, 29);
	struct dmg_accumulator *out = create_accumulator(model->bounds);
	const bool is_known = dmg_history_changes_since(model->history, frame, out);
	require(
		is_known ? may_retain(model, frame) : !must_retain(model, frame), "wrong about knowing");
	pixman_region32_t changed, actual_damage;
	pixman_region32_init(&changed);
	clipped_add(&changed, is_known ? NO_BOXES : BOXES(EVERYWHERE), 0, 0, model->bounds);
	for (uint64_t later = frame + 1; is_known && later <= model->last; later++) {
		pixman_region32_union(&changed, &changed, &model->entries[later].damage);
	}
	clipped_init_checked(&actual_damage, dmg_accumulator_boxes(out), model->bounds);
	require(clipped_contains(&actual_damage, &changed), "changes are lost");
	const bool may_be_merged = is_known && !model->entries[frame].is_buffered;
	require(may_be_merged || !dmg_accumulator_is_exact(out) ||
			clipped_contains(&changed, &actual_damage),
		"more is given than changed");
	pixman_region32_fini(&changed);
	pixman_region32_fini(&actual_damage);
	dmg_accumulator_destroy(out);
}

void fuzz_standalone_history(struct random *random, const struct dmg_history_options *options) {
	static void (*const calls[])(struct model *) = {
		push, push, push, query_changes, query_changes, query_ages, forget, resize};
	struct model model = {.random = random, .depth = options->depth, .first_of_this_size = 1};
	model.align = (struct alignment){(int32_t)options->align_x, (int32_t)options->align_y};
	model.bounds.x2 = choose_side(random, 255);
	model.bounds.y2 = choose_side(random, 255);
	require_ok(dmg_history_create(model.bounds.x2, model.bounds.y2, options, &model.history));
	for (int step = 0; step < MAX_STEPS && fuzz_has_input(); step++) {
		calls[random_between(random, 0, LENGTH(calls) - 1)](&model);
	}
	for (uint64_t frame = 1; frame <= model.last; frame++) {
		pixman_region32_fini(&model.entries[frame].damage);
	}
	dmg_history_destroy(model.history);
}
