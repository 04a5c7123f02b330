/*
 * The damage highlight. A tint counts as frame damage in each frame that shows it and in the next,
 * so it is always blended over freshly painted pixels, and is repainted out of every buffer.
 */
#include <damage/debug.h>
#include <damage/pixels.h>

#include "base/options.h"
#include "history/tracker.h"

enum {
	DEFAULT_FRAMES = 8,
	MAX_FRAMES = 64
};

/* Faint, because the tints of damage that repeats every frame add up. */
static const pixman_color_t default_color = {.red = 0x1800, .alpha = 0x1800};

struct dmg_highlight {
	struct dmg_tracker *tracker;
	uint32_t frames;
	pixman_color_t color;
	/* The number that the frame last prepared gets when it is committed, or 0. */
	uint64_t prepared_frame;
	uint32_t prepared_count;
	/* The tracker's damage after that frame was prepared, tints included. */
	struct dmg_accumulator *seen;
	struct dmg_accumulator *scratch;
	/* A ring of `frames` tints and the one that has just expired. */
	uint32_t newest;
	struct dmg_accumulator *tints[];
};

static uint32_t slot_at_age(const struct dmg_highlight *highlight, uint32_t age) {
	return (highlight->newest + age) % (highlight->frames + 1);
}

static uint64_t next_frame(const struct dmg_highlight *highlight) {
	return dmg_history_last_frame(dmg_tracker_history(highlight->tracker)) + 1;
}

static bool is_prepared(const struct dmg_highlight *highlight) {
	return highlight->prepared_frame == next_frame(highlight);
}

static void free_highlight(struct dmg_highlight *highlight) {
	for (uint32_t i = 0; i <= highlight->frames; i++) {
		dmg_accumulator_destroy(highlight->tints[i]);
	}
	dmg_accumulator_destroy(highlight->seen);
	dmg_accumulator_destroy(highlight->scratch);
	free(highlight);
}

enum dmg_status dmg_highlight_create(struct dmg_tracker *tracker,
	const struct dmg_highlight_options *options, struct dmg_highlight **out) {
	struct dmg_highlight_options read;
	const enum dmg_status status = dmg_options_read(&read, sizeof(read), options);
	if (status != DMG_OK) {
		return status;
	}
	if (tracker == NULL || out == NULL || read.frames > MAX_FRAMES) {
		return DMG_ERROR_INVALID;
	}
	const uint32_t frames = read.frames != 0 ? read.frames : DEFAULT_FRAMES;
	struct dmg_highlight *highlight =
		calloc(1, sizeof(*highlight) + (frames + 1) * sizeof(*highlight->tints));
	if (highlight == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	const bool has_color =
		(read.color.red | read.color.green | read.color.blue | read.color.alpha) != 0;
	highlight->tracker = tracker;
	highlight->frames = frames;
	highlight->color = has_color ? read.color : default_color;

	// Tints round as the tracker does, so that they show what it holds.
	const struct dmg_accumulator *damage = dmg_tracker_damage(tracker);
	highlight->seen = dmg_accumulator_create_like(damage);
	highlight->scratch = dmg_accumulator_create_like(damage);
	bool ok = highlight->seen != NULL && highlight->scratch != NULL;
	for (uint32_t i = 0; ok && i <= frames; i++) {
		highlight->tints[i] = dmg_accumulator_create_like(damage);
		ok = highlight->tints[i] != NULL;
	}
	if (!ok) {
		free_highlight(highlight);
		return DMG_ERROR_NO_MEMORY;
	}
	*out = highlight;
	return DMG_OK;
}

/* The expired tint matters only until the frame that cleans it is committed. */
static uint32_t ages_on_screen(const struct dmg_highlight *highlight) {
	return highlight->frames + (is_prepared(highlight) ? 1 : 0);
}

/* Reading may round, so read first: `to` then contains every box that `from` can return. */
static void add_rounded(struct dmg_accumulator *to, struct dmg_accumulator *from) {
	dmg_accumulator_boxes(from);
	dmg_accumulator_add_accumulator(to, from, 0, 0);
}

static void damage_tints(struct dmg_highlight *highlight) {
	for (uint32_t age = 0; age < ages_on_screen(highlight); age++) {
		dmg_tracker_damage_shown(highlight->tracker,
			dmg_accumulator_boxes(highlight->tints[slot_at_age(highlight, age)]));
	}
}

void dmg_highlight_destroy(struct dmg_highlight *highlight) {
	if (highlight == NULL) {
		return;
	}
	damage_tints(highlight);
	free_highlight(highlight);
}

static void resize_to_tracker(struct dmg_highlight *highlight) {
	const pixman_box32_t bounds = dmg_tracker_bounds(highlight->tracker);
	if (dmg_box_equal(bounds, dmg_accumulator_bounds(highlight->seen))) {
		return;
	}
	dmg_accumulator_clear(highlight->seen);
	dmg_accumulator_resize(highlight->seen, bounds.x2, bounds.y2);
	dmg_accumulator_resize(highlight->scratch, bounds.x2, bounds.y2);
	for (uint32_t i = 0; i <= highlight->frames; i++) {
		dmg_accumulator_resize(highlight->tints[i], bounds.x2, bounds.y2);
	}
}

static void trim(struct dmg_highlight *highlight) {
	dmg_accumulator_trim(highlight->seen);
	dmg_accumulator_trim(highlight->scratch);
	for (uint32_t i = 0; i <= highlight->frames; i++) {
		dmg_accumulator_trim(highlight->tints[i]);
	}
}

void dmg_highlight_prepare(struct dmg_highlight *highlight) {
	if (!is_prepared(highlight)) {
		highlight->prepared_frame = next_frame(highlight);
		highlight->newest = slot_at_age(highlight, highlight->frames);
		dmg_accumulator_clear(highlight->tints[highlight->newest]);
		dmg_accumulator_clear(highlight->seen);
	}
	resize_to_tracker(highlight);
	if (dmg_trim_is_due(&highlight->prepared_count)) {
		trim(highlight);
	}

	// After an attempt that was not committed, the tracker still holds the tints.
	struct dmg_accumulator *damage = dmg_tracker_damage(highlight->tracker);
	struct dmg_accumulator *fresh = highlight->scratch;
	add_rounded(fresh, damage);
	if (!dmg_accumulator_is_empty(highlight->seen)) {
		dmg_accumulator_subtract(fresh, dmg_accumulator_boxes(highlight->seen));
	}
	dmg_accumulator_add_accumulator(highlight->tints[highlight->newest], fresh, 0, 0);
	dmg_accumulator_clear(fresh);

	damage_tints(highlight);
	dmg_accumulator_clear(highlight->seen);
	add_rounded(highlight->seen, damage);
}

bool dmg_highlight_is_fading(const struct dmg_highlight *highlight) {
	for (uint32_t age = 0; age < ages_on_screen(highlight); age++) {
		if (!dmg_accumulator_is_empty(highlight->tints[slot_at_age(highlight, age)])) {
			return true;
		}
	}
	return false;
}

static uint16_t fade(const struct dmg_highlight *highlight, uint16_t channel, uint32_t age) {
	return (uint16_t)(channel * (highlight->frames - age) / highlight->frames);
}

bool dmg_highlight_tint(struct dmg_highlight *highlight, size_t index, struct dmg_tint *out) {
	// The repaint of a frame that was not prepared does not hold the tints.
	if (!is_prepared(highlight)) {
		return false;
	}
	for (uint32_t age = highlight->frames; age-- > 0;) {
		struct dmg_accumulator *tint = highlight->tints[slot_at_age(highlight, age)];
		if (!dmg_accumulator_is_empty(tint) && index-- == 0) {
			const pixman_color_t color = highlight->color;
			*out = (struct dmg_tint){
				.boxes = dmg_accumulator_boxes(tint),
				.color = {fade(highlight, color.red, age), fade(highlight, color.green, age),
					fade(highlight, color.blue, age), fade(highlight, color.alpha, age)},
			};
			return true;
		}
	}
	return false;
}

enum dmg_status dmg_highlight_draw(struct dmg_highlight *highlight, pixman_image_t *target) {
	enum dmg_status status = target != NULL ? DMG_OK : DMG_ERROR_INVALID;
	struct dmg_tint tint;
	for (size_t i = 0; status == DMG_OK && dmg_highlight_tint(highlight, i, &tint); i++) {
		status = dmg_image_blend_color(target, tint.boxes, tint.color);
	}
	return status;
}
