/* Each guess mends the declared damage in one way, and holds if that covers every wrong pixel. */
#include "causes.h"

#include <stdio.h>

#include "base/box.h"
#include "regions.h"

enum {
	/* Further from the damage than this, an error is no slip at its edge. */
	MAX_OVERHANG = 4
};

/* The declared boxes, each with these amounts added to its four edges. */
static bool is_within_extended(struct evidence evidence, pixman_box32_t extension) {
	const struct dmg_boxes declared = dmg_boxes_from_region(evidence.declared);
	struct dmg_box_array boxes = {0};
	for (size_t i = 0; i < declared.count; i++) {
		const pixman_box32_t box = declared.items[i];
		memory_check(dmg_box_array_push(&boxes,
			(pixman_box32_t){box.x1 + extension.x1, box.y1 + extension.y1, box.x2 + extension.x2,
				box.y2 + extension.y2}));
	}
	pixman_region32_t extended;
	pixman_region32_init(&extended);
	region_set(&extended, dmg_box_array_view(&boxes));
	const bool is_within = region_contains(&extended, evidence.wrong);
	pixman_region32_fini(&extended);
	free(boxes.items);
	return is_within;
}

static bool describe_overhang(char text[static FINDINGS_TEXT_SIZE], struct evidence evidence) {
	static const char *const numbers[MAX_OVERHANG] = {"one", "two", "three", "four"};
	static const struct {
		pixman_box32_t edges;
		const char *unit, *place, *hint;
	} sides[] = {
		{{0, 0, 0, 1}, "row", "below", ""},
		{{0, -1, 0, 0}, "row", "above", ""},
		{{0, 0, 1, 0}, "column", "to the right of", ""},
		{{-1, 0, 0, 0}, "column", "to the left of", ""},
		{{0, 0, 1, 1}, "pixel", "below and to the right of", ", as when a size is rounded down"},
		{{-1, -1, 1, 1}, "pixel", "around", ", as when antialiasing or an outline is left out"},
	};
	if (!is_within_extended(
			evidence, (pixman_box32_t){-MAX_OVERHANG, -MAX_OVERHANG, MAX_OVERHANG, MAX_OVERHANG})) {
		return false;
	}
	for (size_t i = 0; i < sizeof(sides) / sizeof(*sides); i++) {
		const pixman_box32_t edges = sides[i].edges;
		for (int32_t n = 1; n <= MAX_OVERHANG; n++) {
			if (is_within_extended(evidence,
					(pixman_box32_t){n * edges.x1, n * edges.y1, n * edges.x2, n * edges.y2})) {
				snprintf(text, FINDINGS_TEXT_SIZE, "%s %s%s %s the declared damage%s",
					numbers[n - 1], sides[i].unit, n > 1 ? "s" : "", sides[i].place, sides[i].hint);
				return true;
			}
		}
	}
	return false;
}

enum misreading {
	/* The numbers were meant for the other of the two requests. */
	MEANT_IN_SURFACE,
	MEANT_IN_BUFFER,
	MEANT_FROM_BOTTOM,
};

static pixman_box32_t reread(
	const struct watch *watch, struct damage_request request, enum misreading misreading) {
	const struct dmg_mapping *mapping = watch_mapping(watch);
	const struct rect rect = request.rect;
	const pixman_box32_t box = dmg_box_from_rect(rect.x, rect.y, rect.width, rect.height);
	if (misreading == MEANT_IN_SURFACE) {
		return box_to_buffer(box, mapping);
	}
	const pixman_box32_t in_buffer = misreading == MEANT_IN_BUFFER || request.in_buffer
		? dmg_box_intersect(box, image_bounds(watch->current))
		: box_to_buffer(box, mapping);
	if (misreading == MEANT_IN_BUFFER || dmg_box_is_empty(in_buffer)) {
		return in_buffer;
	}
	return (pixman_box32_t){in_buffer.x1, mapping->buffer_height - in_buffer.y2, in_buffer.x2,
		mapping->buffer_height - in_buffer.y1};
}

static bool is_misread(
	const struct watch *watch, struct evidence evidence, enum misreading misreading) {
	pixman_region32_t meant;
	pixman_region32_init(&meant);
	for (size_t i = 0; i < findings_listed(evidence.commit->requests.count, MAX_LISTED_REQUESTS);
		 i++) {
		region_add_box(&meant, reread(watch, evidence.commit->requests.items[i], misreading));
	}
	const bool is_within = region_contains(&meant, evidence.wrong);
	pixman_region32_fini(&meant);
	return is_within;
}

static bool was_declared_earlier(const struct watch *watch, struct evidence evidence) {
	pixman_region32_t earlier;
	pixman_region32_init(&earlier);
	region_add(&earlier, &watch->earlier[0]);
	region_add(&earlier, &watch->earlier[1]);
	const bool is_within = region_contains(&earlier, evidence.wrong);
	pixman_region32_fini(&earlier);
	return is_within;
}

/* Returns a cause that needs no numbers, or NULL. */
static const char *find_misplacement(const struct watch *watch, struct evidence evidence) {
	if (evidence.commit->requests.count == 0) {
		return "a buffer was committed with no damage";
	}
	if (is_misread(watch, evidence, MEANT_IN_SURFACE)) {
		return "wl_surface.damage_buffer was given surface coordinates, without the buffer's "
			   "scale, transform or viewport";
	}
	if (is_misread(watch, evidence, MEANT_IN_BUFFER)) {
		return "wl_surface.damage was given buffer coordinates, which belong in damage_buffer";
	}
	if (region_is_empty(evidence.declared)) {
		return "the declared damage is empty, or outside the buffer";
	}
	return NULL;
}

void cause_describe(
	char text[static FINDINGS_TEXT_SIZE], const struct watch *watch, struct evidence evidence) {
	const char *cause = NULL;
	if (region_contains(&watch->orphaned, evidence.wrong)) {
		cause = "damage was committed without a buffer, and was not declared again with the next";
	} else if (evidence.kind == FAULT_STALE) {
		cause = find_misplacement(watch, evidence);
		if (!cause && describe_overhang(text, evidence)) {
			return;
		}
		if (!cause && is_misread(watch, evidence, MEANT_FROM_BOTTOM)) {
			cause = "the damage is upside down, as when y counts from the bottom";
		} else if (!cause && was_declared_earlier(watch, evidence)) {
			cause = "the last frames were damaged there: something's old place was left out, or "
					"a reused buffer was not brought up to date";
		}
	}
	snprintf(text, FINDINGS_TEXT_SIZE, "%s", cause ? cause : "");
}
