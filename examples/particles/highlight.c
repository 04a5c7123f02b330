#include "highlight.h"

#include <damage/pixels.h>
#include <stdlib.h>

struct highlight {
	struct dmg_tracker *tracker;
	/* What the last frame tinted, and what the coming one will. */
	struct dmg_accumulator *shown, *coming;
};

struct highlight *highlight_create(struct dmg_tracker *tracker) {
	struct highlight *highlight = calloc(1, sizeof(*highlight));
	if (!highlight) {
		return NULL;
	}
	highlight->tracker = tracker;
	if (dmg_accumulator_create(0, 0, NULL, &highlight->shown) != DMG_OK ||
		dmg_accumulator_create(0, 0, NULL, &highlight->coming) != DMG_OK) {
		highlight_destroy(highlight);
		return NULL;
	}
	return highlight;
}

void highlight_destroy(struct highlight *highlight) {
	if (highlight) {
		dmg_accumulator_destroy(highlight->shown);
		dmg_accumulator_destroy(highlight->coming);
		free(highlight);
	}
}

enum dmg_status highlight_prepare(struct highlight *highlight) {
	const pixman_box32_t bounds = dmg_tracker_bounds(highlight->tracker);
	const enum dmg_status status = dmg_accumulator_resize(highlight->coming, bounds.x2, bounds.y2);
	if (status == DMG_OK) {
		struct dmg_accumulator *damage = dmg_tracker_damage(highlight->tracker);
		dmg_accumulator_add_accumulator(highlight->coming, damage, 0, 0);
		dmg_accumulator_add_accumulator(damage, highlight->shown, 0, 0);
	}
	return status;
}

enum dmg_status highlight_draw(struct highlight *highlight, pixman_image_t *target) {
	static const pixman_color_t tint = {
		.red = 0x6666, .green = 0x1414, .blue = 0x3333, .alpha = 0x6666};
	struct dmg_accumulator *const tinted = highlight->coming;
	highlight->coming = highlight->shown;
	highlight->shown = tinted;
	dmg_accumulator_clear(highlight->coming);
	return dmg_image_blend_color(target, dmg_accumulator_boxes(tinted), tint);
}

bool highlight_is_showing(const struct highlight *highlight) {
	return !dmg_accumulator_is_empty(highlight->shown);
}
