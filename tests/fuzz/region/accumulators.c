/* Fuzzes two accumulators against lower and upper bounds on their contents. */
#include <stdlib.h>

#include "../clipped.h"
#include "../shape.h"
#include "parts.h"

struct model {
	struct dmg_accumulator *accumulator;
	struct dmg_accumulator_options options;
	struct alignment align;
	pixman_box32_t bounds;
	pixman_region32_t lower, upper;
	bool must_be_exact;
};

struct call {
	struct random *random;
	/* They may be the same. */
	struct model *model, *other;
	/* Its boxes count down. */
	struct limits *limits;
	/* The most boxes of a region or an accumulator that is added whole. */
	size_t max_boxes;
};

static struct alignment tile_of(const struct model *model) {
	const int32_t size = model->options.tile_size != 0 ? (int32_t)model->options.tile_size : 4;
	struct alignment tile = model->align;
	// Rows of 8-byte words, rounded up and with a border, in 256 KB.
	while ((2 * tile.x <= size && 2 * tile.y <= size) ||
		(model->bounds.x2 / tile.x / 64 + 2) * (model->bounds.y2 / tile.y + 3) * 8 >= 256 * 1000) {
		tile = (struct alignment){2 * tile.x, 2 * tile.y};
	}
	return tile;
}

/* Aligns both bounds, and grows the upper one by the tile rounding that the header allows. */
static void model_round(struct model *model) {
	clipped_align(&model->lower, model->align, model->bounds);
	clipped_align(&model->upper, model->align, model->bounds);
	const uint32_t limit = model->options.exact_boxes != 0 ? model->options.exact_boxes : 256;
	model->must_be_exact &= clipped_boxes(&model->lower).count <= limit;
	if (model->must_be_exact) {
		return;
	}
	// A tile that hangs over the edge may count as whole.
	clipped_align(&model->upper, tile_of(model), EVERYWHERE);
	if (clipped_area(clipped_boxes(&model->upper)) * 8 >= clipped_area(BOXES(model->bounds)) * 7) {
		clipped_add(&model->upper, BOXES(EVERYWHERE), 0, 0, model->bounds);
	}
	pixman_region32_intersect_rect(
		&model->upper, &model->upper, 0, 0, (unsigned)model->bounds.x2, (unsigned)model->bounds.y2);
}

static void model_add(struct model *model, struct dmg_boxes boxes, int32_t dx, int32_t dy) {
	// The exact-box limit may be reached part-way through a call.
	size_t done = 0;
	for (; done < boxes.count && model->must_be_exact; done++) {
		clipped_add(&model->lower, BOXES(boxes.items[done]), dx, dy, model->bounds);
		model_round(model);
	}
	if (done < boxes.count) {
		const struct dmg_boxes rest = {boxes.items + done, boxes.count - done};
		clipped_add(&model->lower, rest, dx, dy, model->bounds);
	}
	clipped_add(&model->upper, boxes, dx, dy, model->bounds);
	model_round(model);
}

/* Adds another model. Its boxes come in any order, which may exceed the exact-box limit. */
static void model_add_model(struct model *model, struct model *other, int32_t dx, int32_t dy) {
	model->must_be_exact &= other->must_be_exact && clipped_boxes(&other->lower).count == 0;
	clipped_add(&model->upper, clipped_boxes(&other->upper), dx, dy, model->bounds);
	clipped_add(&model->lower, clipped_boxes(&other->lower), dx, dy, model->bounds);
	model_round(model);
}

static void model_clear(struct model *model) {
	pixman_region32_clear(&model->lower);
	pixman_region32_clear(&model->upper);
	model->must_be_exact = true;
}

/* Many boxes from few bytes: noise, or a lattice that makes bars, slopes and checkerboards. */
static void fill_pattern(struct random *random, struct shape shape, pixman_box32_t bounds) {
	struct random noise = {(uint64_t)random_between(random, 0, 255)};
	const int32_t columns = random_between(random, 0, 63), slant = random_between(random, 0, 7);
	const int32_t scale = 1 << random_between(random, 0, 9);
	const pixman_box32_t cell = random_box(random, bounds.x2, bounds.y2, 32);
	const int32_t gap = random_between(random, 0, 15);
	const int32_t width = cell.x2 - cell.x1, height = cell.y2 - cell.y1;
	for (int32_t i = 0; i < (int32_t)shape.count; i++) {
		int32_t x = (int32_t)(random_next(&noise) % (uint32_t)(bounds.x2 + 1));
		int32_t y = (int32_t)(random_next(&noise) % (uint32_t)(bounds.y2 + 1));
		if (columns != 0) {
			x = cell.x1 + (i % columns * (width + gap) + i / columns * slant) * scale;
			y = cell.y1 + (i / columns * (height + gap) + i % columns * slant) * scale;
		}
		shape.items[i] = RECT(x, y, width * scale, height * scale);
	}
}

static struct shape choose_boxes(struct call call) {
	const pixman_box32_t bounds = call.model->bounds;
	const int32_t kind = random_between(call.random, 0, 3);
	const int32_t most = kind == 3 ? call.limits->boxes : call.limits->listed_boxes;
	const struct shape shape = shape_create((size_t)random_between(call.random, 0, most));
	if (kind == 3) {
		call.limits->boxes -= (int32_t)shape.count;
		fill_pattern(call.random, shape, bounds);
	}
	for (size_t i = 0; kind < 3 && i < shape.count; i++) {
		shape.items[i] = kind == 2
			? random_extreme_box(call.random)
			: random_box(call.random, bounds.x2, bounds.y2, kind == 0 ? 16 : bounds.x2 + 1);
	}
	return shape;
}

static int32_t side_within(struct random *random, const struct limits *limits) {
	return limits->has_large_sides ? choose_side(random, limits->side)
								   : limits->side - random_between(random, 0, limits->side);
}

static int32_t choose_offset(struct random *random) {
	return random_one_in(random, 2) ? 0 : random_extreme(random);
}

static void add_rect(struct call call) {
	pixman_box32_t rect = random_box(call.random, call.model->bounds.x2, call.model->bounds.y2, 64);
	rect = random_one_in(call.random, 2)
		? BOX(rect.x1, rect.y1, rect.x2 - rect.x1, rect.y2 - rect.y1)
		: random_extreme_box(call.random);
	dmg_accumulator_add_rect(call.model->accumulator, rect.x1, rect.y1, rect.x2, rect.y2);
	model_add(call.model, BOXES(BOX(0, 0, rect.x2, rect.y2)), rect.x1, rect.y1);
}

static void add_boxes(struct call call) {
	const struct shape shape = choose_boxes(call);
	dmg_accumulator_add_boxes(
		call.model->accumulator, (struct dmg_boxes){shape.items, shape.count});
	model_add(call.model, shape_boxes(shape), 0, 0);
	free(shape.items);
}

static void add_region(struct call call) {
	const struct shape shape = choose_boxes(call);
	const int32_t dx = choose_offset(call.random), dy = choose_offset(call.random);
	pixman_region32_t region;
	pixman_region32_init(&region);
	require_ok(dmg_region_set_boxes(&region, shape_boxes(shape)));
	if (clipped_boxes(&region).count <= call.max_boxes) {
		dmg_accumulator_add_region(call.model->accumulator, &region, dx, dy);
		model_add(call.model, clipped_boxes(&region), dx, dy);
	}
	pixman_region32_fini(&region);
	free(shape.items);
}

static void add_everything(struct call call) {
	if (random_one_in(call.random, 2)) {
		dmg_accumulator_add_all(call.model->accumulator);
	} else {
		pixman_region32_t broken;
		region_init_broken(&broken);
		dmg_accumulator_add_region(
			call.model->accumulator, &broken, random_extreme(call.random), 0);
		call.model->must_be_exact = false;
	}
	model_add(call.model, BOXES(EVERYWHERE), 0, 0);
}

static void add_accumulator(struct call call) {
	const int32_t dx = choose_offset(call.random), dy = choose_offset(call.random);
	// Each such call can double the boxes.
	if (clipped_boxes(&call.other->lower).count <= call.max_boxes) {
		dmg_accumulator_add_accumulator(call.model->accumulator, call.other->accumulator, dx, dy);
		model_add_model(call.model, call.other, dx, dy);
	}
}

static void resize(struct call call) {
	struct model *model = call.model;
	const bool is_extreme = random_one_in(call.random, 4);
	int32_t width = is_extreme ? random_extreme(call.random) : call.other->bounds.x2;
	if (!call.limits->has_large_sides && width > call.limits->side && width <= DMG_MAX_SIDE) {
		width = call.limits->side;
	}
	const int32_t height =
		call.other == model ? side_within(call.random, call.limits) : call.other->bounds.y2;
	const enum dmg_status status = dmg_accumulator_resize(model->accumulator, width, height);
	require((status == DMG_OK) == (width >= 0 && width <= DMG_MAX_SIDE), "resize: wrong status");
	if (status == DMG_OK) {
		struct model old = *model;
		model->bounds = BOX(0, 0, width, height);
		pixman_region32_init(&model->lower);
		pixman_region32_init(&model->upper);
		model_add_model(model, &old, 0, 0);
		pixman_region32_fini(&old.lower);
		pixman_region32_fini(&old.upper);
	}
}

static void clear(struct call call) {
	dmg_accumulator_clear(call.model->accumulator);
	model_clear(call.model);
}

/* Reading normalises the accumulator, so it is a fuzzed call and not a check after every step. */
static void check_contents(struct call call) {
	struct model *model = call.model;
	const bool is_empty = dmg_accumulator_is_empty(model->accumulator);
	const struct dmg_boxes boxes = dmg_accumulator_boxes(model->accumulator);
	const bool is_exact = dmg_accumulator_is_exact(model->accumulator);
	pixman_region32_t held;
	clipped_init_checked(&held, boxes, model->bounds);
	require(boxes_are_aligned(boxes, model->align, model->bounds.x2, model->bounds.y2),
		"a block is cut");
	require(clipped_contains(&held, &model->lower), "damage is lost");
	require(clipped_contains(&model->upper, &held), "too much is held");
	require(is_exact || !model->must_be_exact, "rounded within the limit");
	require(!is_exact || clipped_contains(&model->lower, &held), "rounded, but says it is exact");
	require(is_empty == (boxes.count == 0), "wrong about being empty");
	require(!dmg_accumulator_is_full(model->accumulator) ||
			clipped_area(boxes) == clipped_area(BOXES(model->bounds)),
		"not full, but says that it is");
	pixman_region32_fini(&held);
}

static void cover(struct call call) {
	struct dmg_accumulator *accumulator = call.model->accumulator;
	const struct dmg_budget budget = choose_budget(call.random);
	const struct dmg_cover result = dmg_accumulator_cover(accumulator, budget);
	check_cover(result, budget, dmg_accumulator_boxes(accumulator), call.model->bounds);
	require(boxes_are_aligned(
				result.boxes, call.model->align, call.model->bounds.x2, call.model->bounds.y2),
		"the cover cuts a block");
}

static struct model choose_model(struct random *random, const struct limits *limits) {
	const uint32_t counts[] = {0, 1, 2, 5, 16, 100, 400, UINT32_MAX};
	struct model model = {.options.size = sizeof(model.options), .must_be_exact = true};
	const int32_t choice = random_between(random, 0, 255);
	model.options.exact_boxes = counts[choice % LENGTH(counts)];
	model.align = alignment_at(choice / LENGTH(counts));
	model.options.align_x = (size_t)model.align.x;
	model.options.align_y = (size_t)model.align.y;
	model.options.tile_size = (1U << random_between(random, 0, 11)) / 2;
	model.bounds.x2 = side_within(random, limits);
	model.bounds.y2 = side_within(random, limits);
	return model;
}

static void model_init(struct model *model) {
	require_ok(dmg_accumulator_create(
		model->bounds.x2, model->bounds.y2, &model->options, &model->accumulator));
	pixman_region32_init(&model->lower);
	pixman_region32_init(&model->upper);
}

void fuzz_accumulators(struct random *random, struct limits limits) {
	static void (*const calls[])(struct call) = {add_rect, add_boxes, add_region, add_accumulator,
		add_everything, resize, clear, check_contents, cover, add_boxes, cover};
	struct model models[2];
	models[0] = choose_model(random, &limits);
	// Two that are alike are added tile by tile.
	models[1] = random_one_in(random, 2) ? models[0] : choose_model(random, &limits);
	model_init(&models[0]);
	model_init(&models[1]);
	const size_t max_boxes = (size_t)limits.boxes;
	for (; limits.calls > 0 && fuzz_has_input(); limits.calls--) {
		const int32_t which = random_between(random, 0, 3);
		calls[random_between(random, 0, LENGTH(calls) - 1)](
			(struct call){random, &models[which % 2], &models[which / 2], &limits, max_boxes});
	}
	for (int i = 0; i < LENGTH(models); i++) {
		check_contents((struct call){.model = &models[i]});
		dmg_accumulator_destroy(models[i].accumulator);
		pixman_region32_fini(&models[i].lower);
		pixman_region32_fini(&models[i].upper);
	}
}
