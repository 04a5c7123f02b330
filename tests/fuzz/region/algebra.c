/* Fuzzes region algebra and mappings with arbitrary int32 arguments. Results become operands. */
#include <stdlib.h>
#include <string.h>

#include "../mapped.h"
#include "parts.h"

enum {
	REGIONS = 3,
	MAX_LISTED_BOXES = 20,
	/* Above the library's thresholds of 32. Larger results are cleared, to keep runs short. */
	MAX_BOXES = 48,
};

struct operand {
	pixman_region32_t region;
	bool is_broken;
};

/* `out` may be `a` or `b`. */
struct call {
	struct random *random;
	struct operand *out, *a, *b;
	int32_t listed_boxes;
};

static const pixman_box32_t everywhere = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};

static struct dmg_boxes known_boxes(struct operand *operand) {
	int count = 0;
	const pixman_box32_t *items = pixman_region32_rectangles(&operand->region, &count);
	return (struct dmg_boxes){items, (size_t)count};
}

static struct dmg_boxes possible_boxes(struct operand *operand) {
	return operand->is_broken ? (struct dmg_boxes){&everywhere, 1} : known_boxes(operand);
}

static struct shape copy_of(struct dmg_boxes boxes) {
	return shape_combine(boxes, NO_BOXES, SHAPE_UNION);
}

/* Frees `expected`. */
static void check_result(
	struct operand *out, enum dmg_status status, struct shape expected, const char *name) {
	require(status == DMG_OK, "%s: %s", name, dmg_status_text(status));
	out->is_broken = false;
	require(pixman_region32_selfcheck(&out->region), "%s: the region is malformed", name);
	const struct dmg_boxes boxes = dmg_boxes_from_region(&out->region);
	require(boxes.count == known_boxes(out).count, "%s: pixman counts other boxes", name);
	// pixman compares regions box by box, so the bands must be joined just as it joins them.
	const struct shape banded = copy_of(shape_boxes(expected));
	require(boxes.count == banded.count &&
			memcmp(boxes.items, banded.items, boxes.count * sizeof(*boxes.items)) == 0,
		"%s: the result is wrong", name);
	free(banded.items);
	uint64_t area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		require(box.x1 < box.x2 && box.y1 < box.y2, "%s: a box is empty", name);
		area += (uint64_t)((int64_t)box.x2 - box.x1) * (uint64_t)((int64_t)box.y2 - box.y1);
	}
	require(dmg_boxes_area(boxes) == area, "%s: the area is wrong", name);
	free(expected.items);
}

/* A refused call must leave `out` as it was. */
static void check_rejected(
	struct operand *out, enum dmg_status status, struct shape before, const char *name) {
	require(status == DMG_ERROR_INVALID || status == DMG_ERROR_TOO_LARGE, "%s: not refused", name);
	require(shape_equal(dmg_boxes_from_region(&out->region), shape_boxes(before)),
		"%s: refused, but the region changed", name);
	free(before.items);
}

static void check_outcome(struct operand *out, enum dmg_status status, bool is_valid,
	struct shape expected, const char *name) {
	(is_valid ? check_result : check_rejected)(out, status, expected, name);
}

static pixman_box32_t choose_box(struct random *random) {
	if (random_one_in(random, 2)) {
		return random_box(random, 40, 40, 16);
	}
	if (random_one_in(random, 2)) {
		return random_extreme_box(random);
	}
	const pixman_box32_t rect = random_extreme_box(random);
	const pixman_box32_t box = dmg_box_from_rect(rect.x1, rect.y1, rect.x2, rect.y2);
	const pixman_box32_t expected = BOX(rect.x1, rect.y1, saturated((int64_t)rect.x1 + rect.x2),
		saturated((int64_t)rect.y1 + rect.y2));
	require(boxes_equal(BOXES(box), BOXES(expected)), "dmg_box_from_rect is wrong");
	return box;
}

static void set_boxes(struct call call) {
	pixman_box32_t items[MAX_LISTED_BOXES];
	struct dmg_boxes boxes = possible_boxes(call.a);
	if (!random_one_in(call.random, 8)) {
		const int32_t count = random_between(call.random, 0, call.listed_boxes);
		for (boxes = (struct dmg_boxes){items, 0}; (int32_t)boxes.count < count; boxes.count++) {
			items[boxes.count] = choose_box(call.random);
		}
	}
	const struct shape expected = copy_of(boxes);
	check_result(call.out, dmg_region_set_boxes(&call.out->region, boxes), expected, "set_boxes");
}

/* Many boxes from few bytes: bars, slopes and checkerboards. */
static void set_lattice(struct call call) {
	pixman_box32_t items[MAX_BOXES];
	const int32_t count = random_between(call.random, 0, LENGTH(items));
	const int32_t columns = random_between(call.random, 1, 8);
	const int32_t gap = random_between(call.random, 0, 3),
				  slant = random_between(call.random, 0, 3);
	const pixman_box32_t cell = random_box(call.random, 8, 8, 8);
	const int32_t width = cell.x2 - cell.x1, height = cell.y2 - cell.y1;
	for (int32_t i = 0; i < count; i++) {
		items[i] = RECT(cell.x1 + i % columns * (width + gap) + i / columns * slant,
			cell.y1 + i / columns * (height + gap / 2), width, height);
	}
	const struct dmg_boxes boxes = {items, (size_t)count};
	check_result(
		call.out, dmg_region_set_boxes(&call.out->region, boxes), copy_of(boxes), "set_boxes");
}

static void break_region(struct call call) {
	pixman_region32_fini(&call.out->region);
	region_init_broken(&call.out->region);
	call.out->is_broken = true;
}

static void combine_box(struct call call) {
	const bool adds = random_one_in(call.random, 2);
	const pixman_box32_t box = choose_box(call.random);
	const struct shape expected =
		shape_combine(possible_boxes(call.a), BOXES(box), adds ? SHAPE_UNION : SHAPE_INTERSECT);
	const enum dmg_status status = (adds ? dmg_region_union_box : dmg_region_intersect_box)(
		&call.out->region, &call.a->region, box);
	check_result(call.out, status, expected, adds ? "union_box" : "intersect_box");
}

static void combine(struct call call) {
	static const struct {
		const char *name;
		enum dmg_status (*function)(
			pixman_region32_t *, const pixman_region32_t *, const pixman_region32_t *);
		enum shape_operation operation;
	} operations[] = {{"union", dmg_region_union, SHAPE_UNION},
		{"intersect", dmg_region_intersect, SHAPE_INTERSECT},
		{"subtract", dmg_region_subtract, SHAPE_SUBTRACT}};
	const int32_t index = random_between(call.random, 0, LENGTH(operations) - 1);
	const enum shape_operation operation = operations[index].operation;
	const struct shape expected = shape_combine(possible_boxes(call.a),
		operation == SHAPE_SUBTRACT ? known_boxes(call.b) : possible_boxes(call.b), operation);
	check_result(call.out,
		operations[index].function(&call.out->region, &call.a->region, &call.b->region), expected,
		operations[index].name);
}

static void translate_or_grow(struct call call) {
	const bool grows = random_one_in(call.random, 2);
	const int64_t dx = random_extreme(call.random), dy = random_extreme(call.random);
	const bool is_valid = !grows || (dx >= 0 && dy >= 0);
	const struct shape expected = copy_of(possible_boxes(is_valid ? call.a : call.out));
	for (size_t i = 0; is_valid && i < expected.count; i++) {
		const pixman_box32_t box = expected.items[i];
		expected.items[i] = BOX(saturated(box.x1 + (grows ? -dx : dx)),
			saturated(box.y1 + (grows ? -dy : dy)), saturated(box.x2 + dx), saturated(box.y2 + dy));
	}
	const enum dmg_status status = (grows ? dmg_region_grow : dmg_region_translate)(
		&call.out->region, &call.a->region, (int32_t)dx, (int32_t)dy);
	check_outcome(call.out, status, is_valid, expected, grows ? "grow" : "translate");
}

/* Usually from low to high, and otherwise any int32. */
static int32_t mostly_between(struct random *random, int32_t low, int32_t high) {
	return random_between(random, 0, 15) < 15 ? random_between(random, low, high)
											  : random_extreme(random);
}

static struct dmg_ratio choose_ratio(struct random *random) {
	// Whole numbers, in any terms, have paths of their own.
	const int32_t kind = random_between(random, 0, 5);
	if (kind < 3) {
		const int32_t unit = random_between(random, 0, 3);
		const int32_t multiple = kind == 0 ? unit : unit * random_between(random, 2, 5);
		return kind == 1 ? (struct dmg_ratio){multiple, unit} : (struct dmg_ratio){unit, multiple};
	}
	int32_t terms[2];
	for (int i = 0; i < LENGTH(terms); i++) {
		terms[i] = random_one_in(random, 2) ? mostly_between(random, 1, 16)
											: random_extreme(random) & INT32_MAX;
	}
	return (struct dmg_ratio){terms[0], terms[1]};
}

static void scale_length(struct call call) {
	const struct dmg_ratio ratio = choose_ratio(call.random);
	const int32_t length = random_extreme(call.random);
	int64_t expected = length;
	if (ratio.numerator > 0 && ratio.denominator > 0) {
		const lldiv_t parts = lldiv(llabs(length) * ratio.numerator, ratio.denominator);
		expected = (parts.quot + (2 * parts.rem >= ratio.denominator)) * (length < 0 ? -1 : 1);
	}
	require(dmg_ratio_scale(ratio, length) == saturated(expected), "dmg_ratio_scale is wrong");
}

static struct dmg_boxes boxes_to_round(struct operand *operand, enum dmg_rounding rounding) {
	return rounding == DMG_ROUND_INWARD ? known_boxes(operand) : possible_boxes(operand);
}

static void scale(struct call call) {
	const struct dmg_ratio ratio = choose_ratio(call.random);
	const enum dmg_rounding rounding = (enum dmg_rounding)mostly_between(call.random, 0, 2);
	const bool is_valid = is_valid_ratio(ratio) && (unsigned)rounding <= DMG_ROUND_NEAREST;
	const struct shape expected = is_valid
		? expect_scaled(boxes_to_round(call.a, rounding), ratio, rounding)
		: copy_of(possible_boxes(call.out));
	check_outcome(call.out, dmg_region_scale(&call.out->region, &call.a->region, ratio, rounding),
		is_valid, expected, "scale");
}

static struct dmg_mapping choose_mapping(struct random *random) {
	struct dmg_mapping mapping = {.size = sizeof(mapping)};
	const bool only_moves = random_one_in(random, 4);
	mapping.transform = (enum dmg_transform)(only_moves ? 0 : mostly_between(random, 0, 7));
	mapping.filter = (enum dmg_filter)mostly_between(random, 0, 1);
	const bool is_cropped = random_one_in(random, 2);
	int32_t sides[2], starts[2] = {0}, lengths[2] = {0};
	for (int axis = 0; axis < 2; axis++) {
		sides[axis] = random_one_in(random, 2) ? mostly_between(random, 0, 40)
											   : DMG_MAX_SIDE - random_between(random, -1, 40);
		if (is_cropped && sides[axis] > 0 && sides[axis] <= DMG_MAX_SIDE) {
			const int32_t step = random_one_in(random, 2) ? 256 : 1;
			const int32_t steps = sides[axis] * 256 / step;
			const int32_t start = random_between(random, 0, steps - 1);
			starts[axis] = start * step;
			lengths[axis] = (steps - start - random_between(random, 0, steps - start)) * step;
		}
	}
	mapping.crop = (struct dmg_fixed_rect){starts[0], starts[1], lengths[0], lengths[1]};
	if (random_between(random, 0, 15) == 15) {
		const pixman_box32_t any = random_extreme_box(random);
		mapping.crop = (struct dmg_fixed_rect){any.x1, any.y1, any.x2, any.y2};
	}
	mapping.buffer_width = sides[mapping.transform & 1];
	mapping.buffer_height = sides[~mapping.transform & 1];
	if (!only_moves) {
		mapping.scale_x = choose_ratio(random);
		mapping.scale_y = random_one_in(random, 2) ? mapping.scale_x : choose_ratio(random);
	}
	if (!random_one_in(random, 3)) {
		mapping.x = random_extreme(random);
		mapping.y = random_extreme(random);
	}
	return mapping;
}

static void map(struct call call) {
	const struct dmg_mapping mapping = choose_mapping(call.random);
	const bool to_surface = random_one_in(call.random, 2);
	const enum dmg_rounding rounding = (enum dmg_rounding)mostly_between(call.random, 0, 2);
	const bool is_valid = is_valid_mapping(&mapping) && (unsigned)rounding <= DMG_ROUND_NEAREST;
	const char *name = to_surface ? "to_surface" : "to_buffer";

	const pixman_box32_t box = choose_box(call.random);
	pixman_box32_t mapped;
	enum dmg_status status =
		(to_surface ? dmg_box_to_surface : dmg_box_to_buffer)(&mapped, box, &mapping, rounding);
	require((status == DMG_OK) == is_valid, "box_%s: %s", name, dmg_status_text(status));
	if (is_valid) {
		const struct shape single = expect_mapped(BOXES(box), &mapping, to_surface, rounding);
		require(shape_equal(BOXES(mapped), shape_boxes(single)), "box_%s is wrong", name);
		free(single.items);
	}

	const struct shape expected = is_valid
		? expect_mapped(boxes_to_round(call.a, rounding), &mapping, to_surface, rounding)
		: copy_of(possible_boxes(call.out));
	status = (to_surface ? dmg_region_to_surface : dmg_region_to_buffer)(
		&call.out->region, &call.a->region, &mapping, rounding);
	check_outcome(call.out, status, is_valid, expected, name);
}

void fuzz_algebra(struct random *random, struct limits limits) {
	static void (*const calls[])(struct call) = {set_boxes, combine_box, combine, translate_or_grow,
		scale, map, scale_length, break_region, set_lattice, combine, map};
	struct operand operands[REGIONS] = {0};
	for (int i = 0; i < REGIONS; i++) {
		pixman_region32_init(&operands[i].region);
	}
	// With every operand empty, the first call would test little.
	const int32_t listed =
		limits.listed_boxes < MAX_LISTED_BOXES ? limits.listed_boxes : MAX_LISTED_BOXES;
	(random_one_in(random, 4) ? set_lattice : set_boxes)(
		(struct call){random, operands, operands, operands, listed});
	for (; limits.calls > 0 && limits.boxes > 0 && fuzz_has_input(); limits.calls--) {
		// Half of the inputs are the first region.
		const int32_t which = random_between(random, 0, REGIONS * 4 * 4 - 1);
		const struct call call = {random, &operands[which / 16], &operands[which % 4 % REGIONS],
			&operands[which / 4 % 4 % REGIONS], listed};
		calls[random_between(random, 0, LENGTH(calls) - 1)](call);
		limits.boxes -= (int32_t)(known_boxes(call.a).count + known_boxes(call.out).count);
		if (known_boxes(call.out).count > MAX_BOXES) {
			pixman_region32_clear(&call.out->region);
		}
	}
	for (int i = 0; i < REGIONS; i++) {
		pixman_region32_fini(&operands[i].region);
	}
}
