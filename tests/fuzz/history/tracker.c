/*
 * Fuzzes a tracker with calls in any order, over real pixels. Damage added while a frame is open
 * belongs to the next, and borrowed boxes are read as late as the header allows.
 */
#include <math.h>
#include <string.h>

#define SIDE 24

#include "../clipped.h"
#include "parts.h"
#include "unit/history/picture.h"

enum {
	BUFFERS = 4,
	MAX_STEPS = 96
};

struct buffer {
	struct picture picture;
	/* Damage committed since this buffer was painted. */
	pixman_region32_t missed;
	/* The frame that it holds, or 0 if the tracker need not trust it. */
	uint64_t frame;
	/* The swapchain's count when it was last presented. */
	int32_t presents;
	/* Whether that frame was begun by age. */
	bool was_by_age;
	/* Whether any buffer has been spoiled since, so that an age may be wrong. */
	bool age_is_doubtful;
};

/* The model's state for the open frame. */
struct frame_state {
	/* NULL for an unbuffered frame. */
	struct buffer *buffer;
	/* Whether the tracker can tell which frame the buffer holds. */
	bool has_true_age;
	bool is_by_age;
	struct picture expected;
	struct dmg_boxes damage, repaint;
	struct dmg_copy_plan plan;
	bool has_damage, has_repaint, has_plan;
};

struct model {
	struct random *random;
	struct dmg_tracker *tracker;
	/* Kept after the frame ends, to test calls on a closed frame. */
	struct dmg_frame *frame;
	uint64_t depth, frames, viewer_frame;
	struct alignment align;
	pixman_box32_t bounds;
	/* How many in four of the buffers are given by age. */
	int32_t quarters_by_age;
	bool is_open;
	/* The scrolling content, and a fixed overlay above it. */
	struct picture content;
	pixman_box32_t overlay;
	pixman_region32_t pending, declared;
	struct frame_state current;
	struct buffer buffers[BUFFERS], *previous;
	int32_t presents;
	struct picture screen, viewer;
};

static void copy(const struct model *model, struct picture *to, const struct picture *from,
	struct dmg_copy what) {
	pixman_region32_t region;
	clipped_init_checked(&region, what.boxes, model->bounds);
	pixman_region32_fini(&region);
	picture_copy(to, from, what, model->bounds);
}

static void check_aligned(const struct model *model, struct dmg_boxes boxes, const char *name) {
	require(boxes_are_aligned(boxes, model->align, model->bounds.x2, model->bounds.y2),
		"a block of the %s is cut", name);
}

static void paint_and_check(const struct model *model, struct picture *picture,
	const struct picture *expected, struct dmg_boxes boxes, const char *name) {
	check_aligned(model, boxes, name);
	copy(model, picture, expected, (struct dmg_copy){boxes, 0, 0});
	require(picture_equal(picture, expected, model->bounds), "the %s is stale", name);
}

static void move_content(struct model *model, pixman_box32_t area, int32_t dx, int32_t dy) {
	picture_move(&model->content, area, dx, dy, model->bounds, model->random);
	clipped_add(&model->pending, BOXES(area), 0, 0, model->bounds);
}

static pixman_box32_t choose_box(struct random *random, int32_t longest) {
	return random_between(random, 0, 7) == 7 ? random_extreme_box(random)
											 : random_box(random, SIDE, SIDE, longest);
}

static void change(struct model *model) {
	for (int32_t left = random_between(model->random, 1, 4); left > 0; left--) {
		const pixman_box32_t box = choose_box(model->random, 8);
		move_content(model, box, SIDE, 0);
		dmg_accumulator_add_box(dmg_tracker_damage(model->tracker), box);
	}
}

static void move_overlay(struct model *model) {
	const pixman_box32_t both[] = {model->overlay, choose_box(model->random, 8)};
	dmg_accumulator_add_boxes(
		dmg_tracker_damage(model->tracker), (struct dmg_boxes){both, LENGTH(both)});
	clipped_add(&model->pending, (struct dmg_boxes){both, LENGTH(both)}, 0, 0, model->bounds);
	model->overlay = both[1];
}

static double choose_distance(struct random *random) {
	const double special[] = {0.5, -1e-300, -0.0, NAN, INFINITY, -1e30, INT32_MAX, INT32_MIN};
	const int32_t choice = random_between(random, -SIDE, SIDE + LENGTH(special));
	return choice <= SIDE ? choice : special[choice - SIDE - 1];
}

static void scroll_area(struct model *model, pixman_box32_t area, double dx, double dy) {
	const bool is_whole =
		fabs(dx) <= SIDE && fabs(dy) <= SIDE && dx == floor(dx) && dy == floor(dy);
	if (dx != 0 || dy != 0) {
		move_content(model, area, is_whole ? (int32_t)dx : SIDE, is_whole ? (int32_t)dy : 0);
	}
	dmg_tracker_scroll(model->tracker, area, dx, dy, BOXES(model->overlay));
}

static void scroll(struct model *model) {
	const pixman_box32_t areas[] = {{-3, 2, 10, 15}, {10, 0, 60, 21}, EVERYWHERE};
	const int32_t index = random_between(model->random, 0, LENGTH(areas) + 1);
	const double dx = random_one_in(model->random, 2) ? 0 : choose_distance(model->random);
	const double dy = choose_distance(model->random);
	if (index <= LENGTH(areas)) {
		scroll_area(
			model, index < LENGTH(areas) ? areas[index] : choose_box(model->random, SIDE), dx, dy);
		return;
	}
	// Enough columns to exceed the limit on scrolled areas.
	for (int32_t x = 2 * random_between(model->random, 0, 7); x < SIDE; x += 2) {
		scroll_area(model, BOX(x, 1, x + 2, SIDE), dx, dy);
	}
}

static void invalidate(struct model *model, struct buffer *buffer) {
	memset(&buffer->picture, 0xee, sizeof(buffer->picture));
	buffer->frame = 0;
	if (model->previous == buffer) {
		model->previous = NULL;
		model->current.has_plan = false;
	}
}

static void resize(struct model *model) {
	const int32_t width = SIDE - random_between(model->random, 0, SIDE + 1);
	const int32_t height = SIDE - random_between(model->random, 0, SIDE);
	const enum dmg_status expected = width < 0 ? DMG_ERROR_INVALID : DMG_OK;
	const enum dmg_status status = dmg_tracker_resize(model->tracker, width, height);
	require(status == (model->is_open ? DMG_ERROR_FRAME_OPEN : expected), "resize: wrong status");
	if (status == DMG_OK && (width != model->bounds.x2 || height != model->bounds.y2)) {
		model->bounds = BOX(0, 0, width, height);
		pixman_region32_clear(&model->pending);
		move_content(model, EVERYWHERE, SIDE, 0);
		for (int i = 0; i < BUFFERS; i++) {
			invalidate(model, &model->buffers[i]);
		}
	}
	const pixman_box32_t bounds = dmg_tracker_bounds(model->tracker);
	require(memcmp(&bounds, &model->bounds, sizeof(bounds)) == 0, "the bounds are wrong");
}

static bool choose_by_age(struct model *model) {
	return model->quarters_by_age % 4 == 0
		? model->quarters_by_age > 0
		: random_between(model->random, 0, 3) < model->quarters_by_age;
}

/* One given by age may be any buffer, and so may one that was presented by age. */
static void spoil(struct model *model, struct buffer *buffer, bool is_by_age) {
	invalidate(model, buffer);
	for (int i = 0; i < BUFFERS; i++) {
		struct buffer *other = &model->buffers[i];
		other->frame = is_by_age || other->was_by_age ? 0 : other->frame;
		other->age_is_doubtful = true;
	}
}

static void forget(struct model *model) {
	struct buffer *buffer = &model->buffers[random_between(model->random, 0, BUFFERS - 1)];
	if (model->is_open && model->current.buffer == buffer) {
		return;
	}
	const bool is_by_age = choose_by_age(model);
	dmg_history_forget_buffer(dmg_tracker_history(model->tracker), is_by_age ? NULL : buffer);
	spoil(model, buffer, is_by_age);
}

static enum dmg_status begin_in(
	struct model *model, struct buffer *buffer, bool is_by_age, bool *has_true_age) {
	*has_true_age = true;
	if (buffer == NULL) {
		return dmg_tracker_begin_unbuffered(model->tracker, &model->frame);
	}
	if (!is_by_age) {
		*has_true_age = !buffer->was_by_age;
		return dmg_tracker_begin_buffer(model->tracker, buffer, &model->frame);
	}
	// Overstating the age, or passing 0, is always safe.
	const int32_t age = buffer->presents == 0 ? 0 : model->presents - buffer->presents + 1;
	const int32_t other = random_one_in(model->random, 8) ? random_extreme(model->random) : age;
	*has_true_age = age == 0 || other == age || (other > 0 && other < age);
	return dmg_tracker_begin_age(model->tracker, *has_true_age ? age : other, &model->frame);
}

static void begin(struct model *model) {
	const int32_t index = random_between(model->random, 0, BUFFERS);
	struct buffer *buffer = index < BUFFERS ? &model->buffers[index] : NULL;
	const bool is_by_age = choose_by_age(model);
	bool has_true_age;
	const enum dmg_status status = begin_in(model, buffer, is_by_age, &has_true_age);
	require(status == (model->is_open ? DMG_ERROR_FRAME_OPEN : DMG_OK), "begin: wrong status");
	if (model->is_open) {
		return;
	}
	model->is_open = true;
	model->current =
		(struct frame_state){buffer, has_true_age, is_by_age, .expected = model->content};
	pixman_region32_clear(&model->declared);
	clipped_add(&model->declared, BOXES(model->overlay), 0, 0, model->bounds);
	copy(model, &model->current.expected, &(struct picture){0},
		(struct dmg_copy){clipped_boxes(&model->declared), 0, 0});
	pixman_region32_copy(&model->declared, &model->pending);
	clipped_align(&model->declared, model->align, model->bounds);
	pixman_region32_clear(&model->pending);
	require(buffer == NULL || !has_true_age || buffer->frame == 0 ||
			(is_by_age && buffer->age_is_doubtful) ||
			model->frames - buffer->frame >= model->depth || dmg_frame_age(model->frame) > 0,
		"a buffer is lost too soon");
}

static void check_tight(struct model *model, struct dmg_boxes boxes, bool is_rounded,
	pixman_region32_t *missed, const char *name) {
	pixman_region32_t given;
	clipped_init_checked(&given, boxes, model->bounds);
	pixman_region32_subtract(&given, &given, missed);
	require(is_rounded || clipped_contains(&model->declared, &given),
		"the %s holds more than was declared", name);
	pixman_region32_fini(&given);
}

static void check_region(
	const struct model *model, const pixman_region32_t *region, struct dmg_boxes boxes) {
	pixman_region32_t expected;
	clipped_init_checked(&expected, boxes, model->bounds);
	require(pixman_region32_equal(&expected, (pixman_region32_t *)region), "a region is wrong");
	pixman_region32_fini(&expected);
}

static void check_counters(struct model *model) {
	const struct dmg_counters counters = *dmg_frame_counters(model->frame);
	const struct dmg_boxes damage = dmg_frame_damage(model->frame);
	const struct dmg_boxes repaint = dmg_frame_repaint(model->frame);
	require(counters.damage_boxes == damage.count && counters.repaint_boxes == repaint.count &&
			counters.damage_pixels == clipped_area(damage) &&
			counters.repaint_pixels == clipped_area(repaint),
		"the counters are wrong");
	check_region(model, dmg_frame_damage_region(model->frame), damage);
	check_region(model, dmg_frame_repaint_region(model->frame), repaint);
	pixman_region32_t nothing;
	pixman_region32_init(&nothing);
	check_tight(model, damage, counters.damage_is_rounded, &nothing, "frame damage");
	struct buffer *buffer = model->current.buffer;
	require(buffer != NULL || repaint.count == 0, "a frame with no buffer has a repaint");
	if (buffer != NULL && model->current.has_true_age && dmg_frame_age(model->frame) > 0) {
		check_tight(model, repaint, counters.repaint_is_rounded, &buffer->missed, "repaint");
	}
}

static struct dmg_boxes checked_cover(struct model *model, bool of_repaint) {
	const struct dmg_budget budget = choose_budget(model->random);
	const struct dmg_cover cover =
		(of_repaint ? dmg_frame_repaint_cover : dmg_frame_damage_cover)(model->frame, budget);
	check_cover(cover, budget, (of_repaint ? dmg_frame_repaint : dmg_frame_damage)(model->frame),
		model->bounds);
	check_aligned(model, cover.boxes, "cover");
	return cover.boxes;
}

/* Keeps each query's first result for the commit. With no frame open, queries must not crash. */
static void query_frame(struct model *model) {
	struct frame_state *current = &model->current;
	const int32_t query = model->frame != NULL ? random_between(model->random, 0, 5) : -1;
	if (query == 0 && !current->has_damage) {
		current->damage = dmg_frame_damage(model->frame);
		current->has_damage = true;
	} else if (query == 1 && !current->has_repaint) {
		current->repaint = dmg_frame_repaint(model->frame);
		current->has_repaint = true;
	} else if (query == 2 && !current->has_plan) {
		current->plan = dmg_frame_copy_plan(model->frame);
		current->has_plan = true;
	} else if (query == 3 && model->is_open) {
		check_counters(model);
	} else if (query > 3) {
		checked_cover(model, query == 4);
	}
}

/* Paints from the repaint, from its cover and from the copy plan. All three must agree. */
static void paint(struct model *model, struct buffer *buffer) {
	const struct frame_state *current = &model->current;
	const struct dmg_copy_plan plan =
		current->has_plan ? current->plan : dmg_frame_copy_plan(model->frame);
	struct picture scratch = buffer->picture;
	paint_and_check(model, &scratch, &current->expected,
		current->has_repaint ? current->repaint : dmg_frame_repaint(model->frame),
		"repainted buffer");
	if (random_one_in(model->random, 4)) {
		scratch = buffer->picture;
		paint_and_check(
			model, &scratch, &current->expected, checked_cover(model, true), "covered buffer");
	}
	for (size_t i = 0; i < plan.copy_count; i++) {
		require(model->previous != NULL, "a copy has no buffer to read");
		check_aligned(model, plan.copies[i].boxes, "copy");
		copy(model, &buffer->picture, &model->previous->picture, plan.copies[i]);
	}
	paint_and_check(model, &buffer->picture, &current->expected, plan.draw, "planned buffer");
}

static void commit(struct model *model) {
	if (!model->is_open) {
		require(dmg_frame_commit(model->frame) == DMG_ERROR_NO_FRAME, "commit: not refused");
		return;
	}
	const struct frame_state *current = &model->current;
	if (current->buffer != NULL) {
		paint(model, current->buffer);
	}
	paint_and_check(model, &model->screen, &current->expected,
		current->has_damage ? current->damage : dmg_frame_damage(model->frame), "screen");
	require_ok(dmg_frame_commit(model->frame));
	model->is_open = false;
	model->frames++;
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_union(
			&model->buffers[i].missed, &model->buffers[i].missed, &model->declared);
	}
	model->previous = current->buffer;
	if (current->buffer != NULL) {
		pixman_region32_clear(&current->buffer->missed);
		current->buffer->frame = model->frames;
		current->buffer->presents = ++model->presents;
		current->buffer->was_by_age = current->is_by_age;
		current->buffer->age_is_doubtful = false;
	}
	model->current = (struct frame_state){0};
}

static void abort_frame(struct model *model) {
	require(dmg_frame_abort(model->frame) == (model->is_open ? DMG_OK : DMG_ERROR_NO_FRAME),
		"abort: wrong status");
	struct buffer *buffer = model->current.buffer;
	const bool is_by_age = model->current.is_by_age;
	if (model->is_open) {
		pixman_region32_union(&model->pending, &model->pending, &model->declared);
	}
	model->is_open = false;
	model->current = (struct frame_state){0};
	if (buffer == NULL) {
		return;
	}
	spoil(model, buffer, is_by_age);
	// A swapchain may or may not count the failed frame.
	if (model->quarters_by_age > 0 && random_one_in(model->random, 2)) {
		buffer->presents = ++model->presents;
	}
}

static void whole_frame(struct model *model) {
	begin(model);
	commit(model);
}

static void update_viewer(struct model *model) {
	struct dmg_history *history = dmg_tracker_history(model->tracker);
	require(dmg_history_last_frame(history) == model->frames, "the frame's number is wrong");
	struct dmg_accumulator *missed = NULL;
	const struct dmg_accumulator_options options = {.size = sizeof(options),
		.align_x = (size_t)model->align.x,
		.align_y = (size_t)model->align.y};
	require_ok(dmg_accumulator_create(model->bounds.x2, model->bounds.y2, &options, &missed));
	dmg_history_changes_since(history, model->viewer_frame, missed);
	paint_and_check(model, &model->viewer, &model->screen, dmg_accumulator_boxes(missed), "viewer");
	model->viewer_frame = model->frames;
	dmg_accumulator_destroy(missed);
}

void fuzz_tracker(struct random *random, const struct dmg_history_options *options) {
	static void (*const calls[])(struct model *) = {whole_frame, whole_frame, change, change,
		scroll, scroll, move_overlay, begin, query_frame, query_frame, commit, abort_frame, forget,
		resize, update_viewer};
	struct model model = {.random = random,
		.depth = options->depth,
		.align = {(int32_t)options->align_x, (int32_t)options->align_y},
		.bounds = {0, 0, SIDE, SIDE},
		.quarters_by_age = random_between(random, 0, 4)};
	require_ok(dmg_tracker_create(SIDE, SIDE, options, &model.tracker));
	pixman_region32_init(&model.pending);
	pixman_region32_init(&model.declared);
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_init(&model.buffers[i].missed);
	}
	move_content(&model, EVERYWHERE, SIDE, 0);
	for (int step = 0; step < MAX_STEPS && fuzz_has_input(); step++) {
		calls[random_between(random, 0, LENGTH(calls) - 1)](&model);
	}
	whole_frame(&model);
	dmg_tracker_destroy(model.tracker);
	pixman_region32_fini(&model.pending);
	pixman_region32_fini(&model.declared);
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_fini(&model.buffers[i].missed);
	}
}
