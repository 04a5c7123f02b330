/* A history by itself, at any size, against a diary that forgets nothing. */
#include "../clipped.h"
#include "parts.h"

enum {
	MOST_STEPS = 64,
	BUFFERS = 4
};

struct entry {
	pixman_region32_t damage;
	const char *buffer;
	bool is_buffered, is_forgotten;
};

struct diary {
	struct random *random;
	struct dmg_history *history;
	uint64_t depth;
	pixman_box32_t bounds;
	/* By frame number. */
	struct entry entries[MOST_STEPS + 1];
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

static void push(struct diary *diary) {
	struct random *random = diary->random;
	struct entry *entry = &diary->entries[++diary->last];
	pixman_region32_init(&entry->damage);
	// What lies outside the history must be cut off.
	struct dmg_accumulator *damage = create_accumulator(BOX(0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE));
	for (int32_t left = random_between(random, 0, 3); left > 0; left--) {
		const pixman_box32_t box = random_one_in(random, 4)
			? random_extreme_box(random)
			: random_box(random, diary->bounds.x2, diary->bounds.y2, 32);
		dmg_accumulator_add_box(damage, box);
		clipped_add(&entry->damage, BOXES(box), 0, 0, diary->bounds);
	}
	entry->is_buffered = !random_one_in(random, 3);
	entry->buffer = entry->is_buffered ? choose_buffer(random) : NULL;
	const uint64_t number = entry->is_buffered
		? dmg_history_push(diary->history, damage, entry->buffer)
		: dmg_history_push_unbuffered(diary->history, damage);
	require(number == diary->last && dmg_history_last_frame(diary->history) == number,
		"the frame's number is wrong");
	dmg_accumulator_destroy(damage);
}

static void resize(struct diary *diary) {
	const int32_t width =
		random_one_in(diary->random, 2) ? diary->bounds.x2 : random_extreme(diary->random);
	const enum dmg_status status = dmg_history_resize(diary->history, width, diary->bounds.y2);
	require((status == DMG_OK) == (width >= 0 && width <= DMG_MAX_SIDE), "resize: wrong status");
	if (status == DMG_OK && width != diary->bounds.x2) {
		diary->bounds.x2 = width;
		diary->first_of_this_size = diary->last + 1;
	}
}

static void forget(struct diary *diary) {
	const char *buffer = choose_buffer(diary->random);
	dmg_history_forget_buffer(diary->history, buffer);
	for (uint64_t frame = 1; frame <= diary->last; frame++) {
		diary->entries[frame].is_forgotten |=
			buffer == NULL || diary->entries[frame].buffer == buffer;
	}
}

static bool may_know(const struct diary *diary, uint64_t frame) {
	return frame >= diary->first_of_this_size && frame <= diary->last;
}

static bool must_know(const struct diary *diary, uint64_t frame) {
	return may_know(diary, frame) && diary->last - frame < diary->depth;
}

/* Checks an answer about the buffer that holds a frame, which is either right or 0. */
static void check_answer(
	const struct diary *diary, uint64_t frame, uint64_t answer, uint64_t right) {
	const bool is_trusted = may_know(diary, frame) && !diary->entries[frame].is_forgotten;
	require(answer == 0 || (is_trusted && answer == right), "a buffer is mistaken");
	require(answer != 0 || !is_trusted || !must_know(diary, frame), "a buffer is lost too soon");
}

static void ask_ages(struct diary *diary) {
	const int32_t asked_age = random_one_in(diary->random, 4) ? random_extreme(diary->random)
															  : random_between(diary->random, 0, 9);
	const char *buffer = choose_buffer(diary->random);
	uint64_t at_age = 0, in_buffer = 0;
	int32_t age = 0, buffer_age = 0;
	for (uint64_t frame = diary->last; frame > 0; frame--) {
		const struct entry *entry = &diary->entries[frame];
		if (entry->is_buffered && ++age == asked_age) {
			at_age = frame;
		}
		if (in_buffer == 0 && buffer != NULL && entry->buffer == buffer) {
			in_buffer = frame;
			buffer_age = age;
		}
	}
	check_answer(diary, at_age, dmg_history_frame_at_age(diary->history, asked_age), at_age);
	check_answer(diary, in_buffer, (uint64_t)dmg_history_buffer_age(diary->history, buffer),
		(uint64_t)buffer_age);
}

static void ask_changes(struct diary *diary) {
	// It may be in the future, or wrap round.
	const uint64_t frame = diary->last - (uint64_t)random_between(diary->random, -2, 29);
	struct dmg_accumulator *out = create_accumulator(diary->bounds);
	const bool is_known = dmg_history_changes_since(diary->history, frame, out);
	require(is_known ? may_know(diary, frame) : !must_know(diary, frame), "wrong about knowing");
	pixman_region32_t changed, given;
	pixman_region32_init(&changed);
	clipped_add(&changed, is_known ? NO_BOXES : BOXES(EVERYWHERE), 0, 0, diary->bounds);
	for (uint64_t later = frame + 1; is_known && later <= diary->last; later++) {
		pixman_region32_union(&changed, &changed, &diary->entries[later].damage);
	}
	clipped_init_checked(&given, dmg_accumulator_boxes(out), diary->bounds);
	require(clipped_contains(&given, &changed), "changes are lost");
	const bool may_be_folded = is_known && !diary->entries[frame].is_buffered;
	require(may_be_folded || !dmg_accumulator_is_exact(out) || clipped_contains(&changed, &given),
		"more is given than changed");
	pixman_region32_fini(&changed);
	pixman_region32_fini(&given);
	dmg_accumulator_destroy(out);
}

void fuzz_bare_history(struct random *random, const struct dmg_history_options *options) {
	static void (*const calls[])(struct diary *) = {
		push, push, push, ask_changes, ask_changes, ask_ages, forget, resize};
	struct diary diary = {.random = random, .depth = options->depth, .first_of_this_size = 1};
	diary.bounds.x2 = choose_side(random, 255);
	diary.bounds.y2 = choose_side(random, 255);
	require_ok(dmg_history_create(diary.bounds.x2, diary.bounds.y2, options, &diary.history));
	for (int step = 0; step < MOST_STEPS && fuzz_has_input(); step++) {
		calls[random_between(random, 0, LENGTH(calls) - 1)](&diary);
	}
	for (uint64_t frame = 1; frame <= diary.last; frame++) {
		pixman_region32_fini(&diary.entries[frame].damage);
	}
	dmg_history_destroy(diary.history);
}
