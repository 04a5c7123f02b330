/* Two ring buffers: the damage of recent frames, and the buffers that they were painted into. */
#include "history/history.h"

#include "base/options.h"
#include "history/copies.h"

enum {
	DEFAULT_DEPTH = 8,
	MAX_DEPTH = 1024
};

/* What changed from one frame, the base, up to frame `last`, which is usually the next one. */
struct step {
	uint64_t last;
	bool base_was_buffered;
	struct dmg_accumulator *damage;
	/* The same change with copies, if it has any moves. NULL until a frame needs it. */
	struct dmg_copies *copies;
};

/* A frame that was painted into a buffer. */
struct presentation {
	/* 0 once the buffer's contents are unknown. */
	uint64_t frame;
	const void *buffer;
};

struct dmg_history {
	size_t depth;
	uint64_t last_frame;
	bool last_was_buffered;
	/* Each ring has `depth` entries, and its head is the index of the newest. */
	struct step *steps;
	size_t step_head, step_count;
	struct presentation *presentations;
	size_t presentation_head;
	/* The oldest frame since which the changes are known. */
	uint64_t oldest_known;
	/* The newest frame at the time when a buffer was last forgotten. */
	uint64_t forgotten_at;
	uint32_t pushes;
	struct dmg_viewer_plan viewer_plan;
};

static enum dmg_status read_options(const struct dmg_history_options *options, size_t *depth,
	struct dmg_accumulator_options *accumulator) {
	struct dmg_history_options read;
	const enum dmg_status status = dmg_options_read(&read, sizeof(read), options);
	*depth = read.depth != 0 ? read.depth : DEFAULT_DEPTH;
	*accumulator = (struct dmg_accumulator_options){
		.size = sizeof(*accumulator),
		.exact_boxes = read.exact_boxes,
		.tile_size = read.tile_size,
		.align_x = read.align_x,
		.align_y = read.align_y,
	};
	return status == DMG_OK && *depth > MAX_DEPTH ? DMG_ERROR_INVALID : status;
}

enum dmg_status dmg_history_create(int32_t width, int32_t height,
	const struct dmg_history_options *options, struct dmg_history **out) {
	size_t depth;
	struct dmg_accumulator_options accumulator_options;
	enum dmg_status status = read_options(options, &depth, &accumulator_options);
	if (status != DMG_OK || out == NULL) {
		return status != DMG_OK ? status : DMG_ERROR_INVALID;
	}
	struct dmg_history *history = calloc(1, sizeof(*history));
	if (history == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	history->oldest_known = 1;
	history->steps = calloc(depth, sizeof(*history->steps));
	history->presentations = calloc(depth, sizeof(*history->presentations));
	if (history->steps == NULL || history->presentations == NULL) {
		status = DMG_ERROR_NO_MEMORY;
	}
	for (; status == DMG_OK && history->depth < depth; history->depth++) {
		status = dmg_accumulator_create_owned(
			width, height, &accumulator_options, &history->steps[history->depth].damage);
	}
	if (status == DMG_OK &&
		!dmg_viewer_plan_init(&history->viewer_plan, history->steps[0].damage)) {
		status = DMG_ERROR_NO_MEMORY;
	}
	if (status != DMG_OK) {
		dmg_history_destroy(history);
		return status;
	}
	*out = history;
	return DMG_OK;
}

void dmg_history_destroy(struct dmg_history *history) {
	if (history == NULL) {
		return;
	}
	for (size_t i = 0; i < history->depth; i++) {
		dmg_accumulator_destroy(history->steps[i].damage);
		dmg_copies_destroy(history->steps[i].copies);
	}
	dmg_viewer_plan_finish(&history->viewer_plan);
	free(history->steps);
	free(history->presentations);
	free(history);
}

enum dmg_status dmg_history_resize(struct dmg_history *history, int32_t width, int32_t height) {
	const enum dmg_status status = dmg_size_check(width, height);
	if (status != DMG_OK ||
		dmg_box_equal(dmg_accumulator_bounds(history->steps[0].damage),
			(pixman_box32_t){0, 0, width, height})) {
		return status;
	}
	for (size_t i = 0; i < history->depth; i++) {
		dmg_accumulator_clear(history->steps[i].damage);
		dmg_accumulator_resize(history->steps[i].damage, width, height);
		dmg_copies_destroy(history->steps[i].copies);
		history->steps[i].copies = NULL;
	}
	history->step_count = 0;
	history->oldest_known = history->last_frame + 1;
	dmg_history_forget_buffer(history, NULL);
	return DMG_OK;
}

size_t dmg_history_depth(const struct dmg_history *history) {
	return history->depth;
}

struct dmg_accumulator *dmg_history_create_accumulator(const struct dmg_history *history) {
	return dmg_accumulator_create_like(history->steps[0].damage);
}

/* The index that lies `back` entries before `head`, where `back` is less than the depth. */
static size_t ring_index(const struct dmg_history *history, size_t head, size_t back) {
	return head >= back ? head - back : head + history->depth - back;
}

static struct step *step_at(const struct dmg_history *history, size_t back) {
	return &history->steps[ring_index(history, history->step_head, back)];
}

static struct presentation *presentation_at(const struct dmg_history *history, size_t back) {
	return &history->presentations[ring_index(history, history->presentation_head, back)];
}

static void forget_copies(struct step *step) {
	if (step->copies != NULL) {
		step->copies->moves.count = 0;
		dmg_accumulator_clear(step->copies->draw);
	}
}

/* Frees a step. Unbuffered frames are merged first, so they never evict one that a buffer holds. */
static void drop_step(struct dmg_history *history) {
	const size_t oldest = history->step_count - 1;
	size_t merged = oldest;
	while (merged > 0 && step_at(history, merged - 1)->base_was_buffered) {
		merged--;
	}
	history->step_count--;
	if (merged == 0 || !step_at(history, oldest)->base_was_buffered) {
		history->oldest_known = step_at(history, oldest)->last;
		return;
	}
	struct step *older = step_at(history, merged);
	struct step *newer = step_at(history, merged - 1);
	dmg_accumulator_add_accumulator(newer->damage, older->damage, 0, 0);
	forget_copies(newer);
	newer->base_was_buffered = older->base_was_buffered;
	const struct step freed = *older;
	for (size_t back = merged; back < oldest; back++) {
		*step_at(history, back) = *step_at(history, back + 1);
	}
	*step_at(history, oldest) = freed;
}

struct dmg_accumulator *dmg_history_advance(
	struct dmg_history *history, bool is_buffered, const void *buffer) {
	if (history->step_count == history->depth) {
		drop_step(history);
	}
	history->step_head = ring_index(history, history->step_head, history->depth - 1);
	history->step_count++;
	struct step *step = step_at(history, 0);
	step->last = ++history->last_frame;
	step->base_was_buffered = history->last_was_buffered;
	dmg_accumulator_clear(step->damage);
	forget_copies(step);

	history->last_was_buffered = is_buffered;
	if (is_buffered) {
		history->presentation_head =
			ring_index(history, history->presentation_head, history->depth - 1);
		*presentation_at(history, 0) = (struct presentation){history->last_frame, buffer};
	}
	return step->damage;
}

void dmg_history_set_copies(struct dmg_history *history, struct dmg_copy_plan plan) {
	struct step *step = step_at(history, 0);
	if (step->copies == NULL) {
		step->copies = dmg_copies_create(step->damage);
	}
	// Without memory for them, viewers get the plain damage.
	if (step->copies != NULL) {
		dmg_copies_set_plan(step->copies, plan);
	}
}

void dmg_history_trim(struct dmg_history *history) {
	// In a deep history, older steps were idle all period. They will need what the newer ones did.
	for (size_t back = 1; history->depth > DMG_TRIM_PERIOD && back < history->depth; back++) {
		dmg_accumulator_share_needs(
			step_at(history, back)->damage, step_at(history, back - 1)->damage);
	}
	for (size_t i = 0; i < history->depth; i++) {
		const struct step *step = &history->steps[i];
		dmg_accumulator_trim(step->damage);
		dmg_accumulator_trim(step->copies != NULL ? step->copies->draw : NULL);
	}
	dmg_viewer_plan_trim(&history->viewer_plan);
}

static uint64_t end_push(struct dmg_history *history) {
	if (dmg_trim_is_due(&history->pushes)) {
		dmg_history_trim(history);
	}
	return history->last_frame;
}

static uint64_t push(struct dmg_history *history, struct dmg_accumulator *damage, bool is_buffered,
	const void *buffer) {
	dmg_accumulator_add_accumulator(
		dmg_history_advance(history, is_buffered, buffer), damage, 0, 0);
	return end_push(history);
}

uint64_t dmg_history_push(
	struct dmg_history *history, struct dmg_accumulator *frame_damage, const void *buffer) {
	return push(history, frame_damage, true, buffer);
}

uint64_t dmg_history_push_unbuffered(
	struct dmg_history *history, struct dmg_accumulator *frame_damage) {
	return push(history, frame_damage, false, NULL);
}

uint64_t dmg_history_push_plan(
	struct dmg_history *history, struct dmg_copy_plan plan, const void *buffer) {
	struct dmg_accumulator *damage = dmg_history_advance(history, true, buffer);
	dmg_accumulator_add_boxes(damage, plan.draw);
	for (size_t i = 0; i < plan.copy_count; i++) {
		if (plan.copies[i].dx != 0 || plan.copies[i].dy != 0) {
			dmg_accumulator_add_boxes(damage, plan.copies[i].boxes);
		}
	}
	if (plan.copy_count > 0) {
		dmg_history_set_copies(history, plan);
	}
	return end_push(history);
}

void dmg_history_forget_buffer(struct dmg_history *history, const void *buffer) {
	for (size_t i = 0; i < history->depth; i++) {
		// A buffer that is known only by age may be this one.
		const void *const other = history->presentations[i].buffer;
		if (buffer == NULL || other == NULL || other == buffer) {
			history->presentations[i] = (struct presentation){0};
		}
	}
	history->forgotten_at = history->last_frame;
}

bool dmg_history_doubts_age(const struct dmg_history *history, int32_t age) {
	const uint64_t frame = dmg_history_frame_at_age(history, age);
	return frame != 0 && frame <= history->forgotten_at;
}

uint64_t dmg_history_last_frame(const struct dmg_history *history) {
	return history->last_frame;
}

bool dmg_history_knows(const struct dmg_history *history, uint64_t frame) {
	return frame >= history->oldest_known && frame <= history->last_frame;
}

uint64_t dmg_history_frame_at_age(const struct dmg_history *history, int32_t age) {
	if (age <= 0 || (size_t)age > history->depth) {
		return 0;
	}
	const uint64_t frame = presentation_at(history, (size_t)age - 1)->frame;
	return dmg_history_knows(history, frame) ? frame : 0;
}

int32_t dmg_history_buffer_age(const struct dmg_history *history, const void *buffer) {
	for (size_t back = 0; buffer != NULL && back < history->depth; back++) {
		const struct presentation *presentation = presentation_at(history, back);
		if (presentation->buffer == buffer) {
			return dmg_history_knows(history, presentation->frame) ? (int32_t)back + 1 : 0;
		}
	}
	return 0;
}

/* How many of the newest steps end after the frame. */
static size_t steps_since(const struct dmg_history *history, uint64_t frame) {
	size_t count = 0;
	while (count < history->step_count && step_at(history, count)->last > frame) {
		count++;
	}
	return count;
}

bool dmg_history_changes_since(
	struct dmg_history *history, uint64_t frame, struct dmg_accumulator *out) {
	if (!dmg_history_knows(history, frame)) {
		dmg_accumulator_add_all(out);
		return false;
	}
	for (size_t back = steps_since(history, frame); back-- > 0;) {
		dmg_accumulator_add_accumulator(out, step_at(history, back)->damage, 0, 0);
	}
	return true;
}

struct dmg_copy_plan dmg_history_plan_since(struct dmg_history *history, uint64_t frame) {
	struct dmg_viewer_plan *plan = &history->viewer_plan;
	dmg_viewer_plan_begin(plan, dmg_accumulator_bounds(history->steps[0].damage));
	if (!dmg_history_knows(history, frame)) {
		dmg_accumulator_add_all(plan->combined.draw);
	}
	const size_t count = steps_since(history, frame);
	for (size_t back = 0; back < count; back++) {
		const struct step *step = step_at(history, back);
		dmg_viewer_plan_add_earlier(plan, step->damage, step->copies);
	}
	return dmg_viewer_plan_end(plan);
}

struct dmg_damage_estimate dmg_history_estimate(const struct dmg_history *history, uint64_t frame) {
	struct dmg_damage_estimate sum = {0, 0, DMG_BOX_EMPTY};
	for (size_t back = steps_since(history, frame); back-- > 0;) {
		const struct dmg_damage_estimate step =
			dmg_accumulator_estimate(step_at(history, back)->damage);
		sum.boxes += step.boxes;
		sum.area += step.area;
		sum.extents = dmg_box_union(sum.extents, step.extents);
	}
	return sum;
}
