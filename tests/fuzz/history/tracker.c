/*
 * A tracker called in any order, over real pixels. What is declared while a frame is open belongs
 * to the next, and boxes are used as late as the header allows.
 */
#include <math.h>
#include <string.h>

#define SIDE 24

#include "../clipped.h"
#include "parts.h"
#include "unit/history/picture.h"

enum {
	BUFFERS = 4,
	MOST_STEPS = 96
};

struct buffer {
	struct picture picture;
	/* What committed frames have declared since it was painted. */
	pixman_region32_t missed;
	/* The frame that it holds, or 0 if the tracker need not trust it. */
	uint64_t frame;
	/* The swapchain's count when it was last presented. */
	int32_t presents;
};

/* What is known of the open frame. */
struct opened {
	/* NULL for a frame that uses none. */
	struct buffer *buffer;
	bool has_true_age;
	struct picture wanted;
	struct dmg_boxes damage, repaint;
	struct dmg_copy_plan plan;
	bool has_damage, has_repaint, has_plan;
};

struct run {
	struct random *random;
	struct dmg_tracker *tracker;
	/* It stays when its frame ends, to be misused. */
	struct dmg_frame *frame;
	uint64_t depth, frames, viewer_frame;
	pixman_box32_t bounds;
	bool is_by_age, is_open;
	/* What scrolls, and a box that stays above it. */
	struct picture content;
	pixman_box32_t overlay;
	pixman_region32_t pending, declared;
	struct opened opened;
	struct buffer buffers[BUFFERS], *previous;
	int32_t presents;
	struct picture screen, viewer;
};

static void copy(
	const struct run *run, struct picture *to, const struct picture *from, struct dmg_copy what) {
	pixman_region32_t region;
	clipped_init_checked(&region, what.boxes, run->bounds);
	pixman_region32_fini(&region);
	picture_copy(to, from, what, run->bounds);
}

static void catch_up(const struct run *run, struct picture *picture, const struct picture *wanted,
	struct dmg_boxes boxes, const char *name) {
	copy(run, picture, wanted, (struct dmg_copy){boxes, 0, 0});
	require(picture_equal(picture, wanted, run->bounds), "the %s is stale", name);
}

static void move_content(struct run *run, pixman_box32_t area, int32_t dx, int32_t dy) {
	picture_move(&run->content, area, dx, dy, run->bounds, run->random);
	clipped_add(&run->pending, BOXES(area), 0, 0, run->bounds);
}

static pixman_box32_t choose_box(struct random *random, int32_t longest) {
	return random_between(random, 0, 7) == 7 ? random_extreme_box(random)
											 : random_box(random, SIDE, SIDE, longest);
}

static void change(struct run *run) {
	for (int32_t left = random_between(run->random, 1, 4); left > 0; left--) {
		const pixman_box32_t box = choose_box(run->random, 8);
		move_content(run, box, SIDE, 0);
		dmg_accumulator_add_box(dmg_tracker_damage(run->tracker), box);
	}
}

static void move_overlay(struct run *run) {
	const pixman_box32_t both[] = {run->overlay, choose_box(run->random, 8)};
	dmg_accumulator_add_boxes(
		dmg_tracker_damage(run->tracker), (struct dmg_boxes){both, LENGTH(both)});
	clipped_add(&run->pending, (struct dmg_boxes){both, LENGTH(both)}, 0, 0, run->bounds);
	run->overlay = both[1];
}

static double choose_distance(struct random *random) {
	const double odd[] = {0.5, -1e-300, -0.0, NAN, INFINITY, -1e30, INT32_MAX, INT32_MIN};
	const int32_t choice = random_between(random, -SIDE, SIDE + LENGTH(odd));
	return choice <= SIDE ? choice : odd[choice - SIDE - 1];
}

static void scroll_area(struct run *run, pixman_box32_t area, double dx, double dy) {
	const bool is_whole =
		fabs(dx) <= SIDE && fabs(dy) <= SIDE && dx == floor(dx) && dy == floor(dy);
	if (dx != 0 || dy != 0) {
		move_content(run, area, is_whole ? (int32_t)dx : SIDE, is_whole ? (int32_t)dy : 0);
	}
	dmg_tracker_scroll(run->tracker, area, dx, dy, BOXES(run->overlay));
}

static void scroll(struct run *run) {
	const pixman_box32_t panes[] = {{-3, 2, 10, 15}, {10, 0, 60, 21}, EVERYWHERE};
	const int32_t pane = random_between(run->random, 0, LENGTH(panes) + 1);
	const double dx = random_one_in(run->random, 2) ? 0 : choose_distance(run->random);
	const double dy = choose_distance(run->random);
	if (pane <= LENGTH(panes)) {
		scroll_area(
			run, pane < LENGTH(panes) ? panes[pane] : choose_box(run->random, SIDE), dx, dy);
		return;
	}
	// Enough columns to pass the limit on areas.
	for (int32_t x = 2 * random_between(run->random, 0, 7); x < SIDE; x += 2) {
		scroll_area(run, BOX(x, 1, x + 2, SIDE), dx, dy);
	}
}

static void spoil(struct run *run, struct buffer *buffer) {
	memset(&buffer->picture, 0xee, sizeof(buffer->picture));
	buffer->frame = 0;
	if (run->previous == buffer) {
		run->previous = NULL;
		run->opened.has_plan = false;
	}
}

static void resize(struct run *run) {
	const int32_t width = SIDE - random_between(run->random, 0, SIDE + 1);
	const int32_t height = SIDE - random_between(run->random, 0, SIDE);
	const enum dmg_status expected = width < 0 ? DMG_ERROR_INVALID : DMG_OK;
	const enum dmg_status status = dmg_tracker_resize(run->tracker, width, height);
	require(status == (run->is_open ? DMG_ERROR_FRAME_OPEN : expected), "resize: wrong status");
	if (status == DMG_OK && (width != run->bounds.x2 || height != run->bounds.y2)) {
		run->bounds = BOX(0, 0, width, height);
		pixman_region32_clear(&run->pending);
		move_content(run, EVERYWHERE, SIDE, 0);
		for (int i = 0; i < BUFFERS; i++) {
			spoil(run, &run->buffers[i]);
		}
	}
	const pixman_box32_t bounds = dmg_tracker_bounds(run->tracker);
	require(memcmp(&bounds, &run->bounds, sizeof(bounds)) == 0, "the bounds are wrong");
}

static void forget(struct run *run) {
	struct buffer *buffer = &run->buffers[random_between(run->random, 0, BUFFERS - 1)];
	if (run->is_open && run->opened.buffer == buffer) {
		return;
	}
	dmg_history_forget_buffer(dmg_tracker_history(run->tracker), run->is_by_age ? NULL : buffer);
	spoil(run, buffer);
	for (int i = 0; run->is_by_age && i < BUFFERS; i++) {
		run->buffers[i].frame = 0;
	}
}

static enum dmg_status begin_in(struct run *run, struct buffer *buffer, bool *has_true_age) {
	*has_true_age = true;
	if (buffer == NULL) {
		return dmg_tracker_begin_unbuffered(run->tracker, &run->frame);
	}
	if (!run->is_by_age) {
		return dmg_tracker_begin_buffer(run->tracker, buffer, &run->frame);
	}
	// An age that is too great, or none, is always safe.
	const int32_t age = buffer->presents == 0 ? 0 : run->presents - buffer->presents + 1;
	const int32_t other = random_one_in(run->random, 8) ? random_extreme(run->random) : age;
	*has_true_age = age == 0 || other == age || (other > 0 && other < age);
	return dmg_tracker_begin_age(run->tracker, *has_true_age ? age : other, &run->frame);
}

static void begin(struct run *run) {
	const int32_t index = random_between(run->random, 0, BUFFERS);
	struct buffer *buffer = index < BUFFERS ? &run->buffers[index] : NULL;
	bool has_true_age;
	const enum dmg_status status = begin_in(run, buffer, &has_true_age);
	require(status == (run->is_open ? DMG_ERROR_FRAME_OPEN : DMG_OK), "begin: wrong status");
	if (run->is_open) {
		return;
	}
	run->is_open = true;
	run->opened = (struct opened){buffer, has_true_age, .wanted = run->content};
	pixman_region32_clear(&run->declared);
	clipped_add(&run->declared, BOXES(run->overlay), 0, 0, run->bounds);
	copy(run, &run->opened.wanted, &(struct picture){0},
		(struct dmg_copy){clipped_boxes(&run->declared), 0, 0});
	pixman_region32_copy(&run->declared, &run->pending);
	pixman_region32_clear(&run->pending);
	require(buffer == NULL || !has_true_age || buffer->frame == 0 ||
			run->frames - buffer->frame >= run->depth || dmg_frame_age(run->frame) > 0,
		"a buffer is lost too soon");
}

static void check_tight(struct run *run, struct dmg_boxes boxes, bool is_rounded,
	pixman_region32_t *missed, const char *name) {
	pixman_region32_t given;
	clipped_init_checked(&given, boxes, run->bounds);
	pixman_region32_subtract(&given, &given, missed);
	require(is_rounded || clipped_contains(&run->declared, &given),
		"the %s holds more than was declared", name);
	pixman_region32_fini(&given);
}

static void count(struct run *run) {
	const struct dmg_counters counters = *dmg_frame_counters(run->frame);
	const struct dmg_boxes damage = dmg_frame_damage(run->frame);
	const struct dmg_boxes repaint = dmg_frame_repaint(run->frame);
	require(counters.damage_boxes == damage.count && counters.repaint_boxes == repaint.count &&
			counters.damage_pixels == clipped_area(damage) &&
			counters.repaint_pixels == clipped_area(repaint),
		"the counters are wrong");
	pixman_region32_t nothing;
	pixman_region32_init(&nothing);
	check_tight(run, damage, counters.damage_is_rounded, &nothing, "frame damage");
	struct buffer *buffer = run->opened.buffer;
	require(buffer != NULL || repaint.count == 0, "a frame with no buffer has a repaint");
	if (buffer != NULL && run->opened.has_true_age && dmg_frame_age(run->frame) > 0) {
		check_tight(run, repaint, counters.repaint_is_rounded, &buffer->missed, "repaint");
	}
}

static struct dmg_boxes checked_cover(struct run *run, bool of_repaint) {
	const struct dmg_budget budget = choose_budget(run->random);
	const struct dmg_cover cover =
		(of_repaint ? dmg_frame_repaint_cover : dmg_frame_damage_cover)(run->frame, budget);
	check_cover(cover, budget, (of_repaint ? dmg_frame_repaint : dmg_frame_damage)(run->frame),
		run->bounds);
	return cover.boxes;
}

/* Keeps the first answers for the commit. With no frame open, they only need to be safe to ask. */
static void ask(struct run *run) {
	struct opened *opened = &run->opened;
	const int32_t question = run->frame != NULL ? random_between(run->random, 0, 5) : -1;
	if (question == 0 && !opened->has_damage) {
		opened->damage = dmg_frame_damage(run->frame);
		opened->has_damage = true;
	} else if (question == 1 && !opened->has_repaint) {
		opened->repaint = dmg_frame_repaint(run->frame);
		opened->has_repaint = true;
	} else if (question == 2 && !opened->has_plan) {
		opened->plan = dmg_frame_copy_plan(run->frame);
		opened->has_plan = true;
	} else if (question == 3 && run->is_open) {
		count(run);
	} else if (question > 3) {
		checked_cover(run, question == 4);
	}
}

/* Paints by the repaint, by its cover and by the copy plan, and each must give the same. */
static void paint(struct run *run, struct buffer *buffer) {
	const struct opened *opened = &run->opened;
	const struct dmg_copy_plan plan =
		opened->has_plan ? opened->plan : dmg_frame_copy_plan(run->frame);
	struct picture trial = buffer->picture;
	catch_up(run, &trial, &opened->wanted,
		opened->has_repaint ? opened->repaint : dmg_frame_repaint(run->frame), "repainted buffer");
	if (random_one_in(run->random, 4)) {
		trial = buffer->picture;
		catch_up(run, &trial, &opened->wanted, checked_cover(run, true), "covered buffer");
	}
	for (size_t i = 0; i < plan.copy_count; i++) {
		require(run->previous != NULL, "a copy has no buffer to read");
		copy(run, &buffer->picture, &run->previous->picture, plan.copies[i]);
	}
	catch_up(run, &buffer->picture, &opened->wanted, plan.draw, "planned buffer");
}

static void commit(struct run *run) {
	if (!run->is_open) {
		require(dmg_frame_commit(run->frame) == DMG_ERROR_NO_FRAME, "commit: not refused");
		return;
	}
	const struct opened *opened = &run->opened;
	if (opened->buffer != NULL) {
		paint(run, opened->buffer);
	}
	catch_up(run, &run->screen, &opened->wanted,
		opened->has_damage ? opened->damage : dmg_frame_damage(run->frame), "screen");
	require_ok(dmg_frame_commit(run->frame));
	run->is_open = false;
	run->frames++;
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_union(&run->buffers[i].missed, &run->buffers[i].missed, &run->declared);
	}
	run->previous = opened->buffer;
	if (opened->buffer != NULL) {
		pixman_region32_clear(&opened->buffer->missed);
		opened->buffer->frame = run->frames;
		opened->buffer->presents = ++run->presents;
	}
	run->opened = (struct opened){0};
}

static void abort_frame(struct run *run) {
	require(dmg_frame_abort(run->frame) == (run->is_open ? DMG_OK : DMG_ERROR_NO_FRAME),
		"abort: wrong status");
	struct buffer *buffer = run->opened.buffer;
	if (run->is_open) {
		pixman_region32_union(&run->pending, &run->pending, &run->declared);
	}
	run->is_open = false;
	run->opened = (struct opened){0};
	if (buffer == NULL) {
		return;
	}
	spoil(run, buffer);
	for (int i = 0; run->is_by_age && i < BUFFERS; i++) {
		run->buffers[i].frame = 0;
	}
	// A swapchain may or may not count the failed frame.
	if (run->is_by_age && random_one_in(run->random, 2)) {
		buffer->presents = ++run->presents;
	}
}

static void whole_frame(struct run *run) {
	begin(run);
	commit(run);
}

static void serve_viewer(struct run *run) {
	struct dmg_history *history = dmg_tracker_history(run->tracker);
	require(dmg_history_last_frame(history) == run->frames, "the frame's number is wrong");
	struct dmg_accumulator *missed = NULL;
	require_ok(dmg_accumulator_create(run->bounds.x2, run->bounds.y2, NULL, &missed));
	dmg_history_changes_since(history, run->viewer_frame, missed);
	catch_up(run, &run->viewer, &run->screen, dmg_accumulator_boxes(missed), "viewer");
	run->viewer_frame = run->frames;
	dmg_accumulator_destroy(missed);
}

void fuzz_tracker(struct random *random, const struct dmg_history_options *options) {
	static void (*const calls[])(struct run *) = {whole_frame, whole_frame, change, change, scroll,
		scroll, move_overlay, begin, ask, ask, commit, abort_frame, forget, resize, serve_viewer};
	struct run run = {.random = random,
		.depth = options->depth,
		.bounds = {0, 0, SIDE, SIDE},
		.is_by_age = random_one_in(random, 2)};
	require_ok(dmg_tracker_create(SIDE, SIDE, options, &run.tracker));
	pixman_region32_init(&run.pending);
	pixman_region32_init(&run.declared);
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_init(&run.buffers[i].missed);
	}
	move_content(&run, EVERYWHERE, SIDE, 0);
	for (int step = 0; step < MOST_STEPS && fuzz_has_input(); step++) {
		calls[random_between(random, 0, LENGTH(calls) - 1)](&run);
	}
	whole_frame(&run);
	dmg_tracker_destroy(run.tracker);
	pixman_region32_fini(&run.pending);
	pixman_region32_fini(&run.declared);
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_fini(&run.buffers[i].missed);
	}
}
