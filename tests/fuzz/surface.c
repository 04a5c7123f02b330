/*
 * Fuzzes surface requests. A tree of small surfaces is compared with its model at every pixel, and
 * a single surface of any size at the corners of its damage and opaque boxes.
 */
#include "accepted.h"
#include "fuzz.h"
#include "unit/surface/compare.h"

enum {
	MAX_DAMAGE = 64,
	OPAQUE_BOXES = 40
};

/* A side of at most `max_side`, or an invalid one. */
static int32_t pick_side(struct random *random, int32_t max_side) {
	if (!random_one_in(random, 4)) {
		return random_between(random, 1, random_one_in(random, 2) ? MODEL_SIDE : max_side);
	}
	const int32_t side = random_extreme(random);
	return side > max_side && side <= DMG_MAX_SIDE ? max_side : side;
}

/* In 1/256 pixel. */
static int32_t pick_fixed(struct random *random, int32_t side) {
	if (random_one_in(random, 8)) {
		return random_extreme(random);
	}
	const int32_t whole = 256 * random_between(random, 0, side / 2);
	return whole + (random_one_in(random, 2) ? random_between(random, 0, 255) : 0);
}

static bool is_side(int32_t side) {
	return side >= 1 && side <= DMG_MAX_SIDE;
}

/* Returns whether it attached a buffer. */
static bool send_setting(struct random *random, struct dmg_surface *surface,
	struct model_settings *s, int32_t max_side) {
	const int32_t a = pick_side(random, max_side), b = pick_side(random, max_side);
	switch (random_between(random, 0, 4)) {
	case 0:
		s->is_lenient = b % 2 != 0;
		dmg_surface_set_lenient_size(surface, s->is_lenient);
		if (accepted(dmg_surface_set_buffer_scale(surface, a), a > 0)) {
			s->scale = a;
		}
		return false;
	case 1:
		if (accepted(dmg_surface_set_buffer_transform(surface, a), a >= 0 && a < 8)) {
			s->transform = a;
		}
		return false;
	case 2:
		if (accepted(dmg_surface_set_destination(surface, a, b),
				(is_side(a) && is_side(b)) || (a == -1 && b == -1))) {
			s->destination_width = a;
			s->destination_height = b;
		}
		return false;
	case 3: {
		struct dmg_fixed_rect source;
		source.x = pick_fixed(random, s->buffer_width);
		source.y = pick_fixed(random, s->buffer_height);
		source.width = pick_fixed(random, s->buffer_width);
		source.height = pick_fixed(random, s->buffer_height);
		const bool unsets = a == b ||
			(source.x == -256 && source.y == -256 && source.width == -256 && source.height == -256);
		source = unsets ? NO_SOURCE : source;
		if (accepted(dmg_surface_set_source(surface, source),
				unsets ||
					(source.x >= 0 && source.y >= 0 && source.width > 0 && source.height > 0))) {
			s->source = source;
		}
		return false;
	}
	default: {
		const bool is_opaque = random_one_in(random, 4);
		if (!accepted(dmg_surface_attach(surface, a, b, is_opaque), is_side(a) && is_side(b))) {
			return false;
		}
		s->buffer_width = a;
		s->buffer_height = b;
		s->is_opaque = is_opaque;
		return true;
	}
	}
}

/* `n` holds x, y, width and height. Returns that rectangle as a box. */
static pixman_box32_t send_damage(struct dmg_surface *surface, bool in_buffer, pixman_box32_t n) {
	(in_buffer ? dmg_surface_damage_buffer : dmg_surface_damage)(surface, n.x1, n.y1, n.x2, n.y2);
	return BOX(n.x1, n.y1, add_saturating(n.x1, n.x2), add_saturating(n.y1, n.y2));
}

static void send_extreme_request(struct fixture *fixture) {
	struct random *random = &fixture->random;
	const int index = random_between(random, 0, MODEL_COUNT - 1);
	struct dmg_surface *surface = fixture->subjects[index].surface;
	struct model *model = &fixture->models[index];
	const int32_t choice = random_between(random, 0, 7);
	if (choice > 4) {
		model->pending_changes.attached |=
			send_setting(random, surface, &model->pending, MODEL_SIDE);
		return;
	}
	const pixman_box32_t numbers = random_extreme_box(random);
	if (choice < 2) {
		bitmap_set_box(choice == 0 ? model->buffer_damage : model->damage,
			send_damage(surface, choice == 0, numbers), true);
	} else if (choice == 2) {
		fixture_send_opaque(fixture, index, numbers, random_extreme_box(random));
	} else if (choice == 3) {
		model->pending_changes.dx = numbers.x1;
		model->pending_changes.dy = numbers.y1;
		dmg_surface_offset(surface, numbers.x1, numbers.y1);
	} else {
		model_set_position(model, numbers.x1, numbers.y1);
		dmg_subsurface_set_position(surface, numbers.x1, numbers.y1);
	}
}

static void run_tree(struct random random, enum mode mode) {
	struct fixture fixture = {.random = random, .mode = mode, .uses_holds = true};
	fixture_init(&fixture);
	while (fuzz_has_input()) {
		if (random_one_in(&fixture.random, 3)) {
			send_extreme_request(&fixture);
		} else {
			fixture_send_request(&fixture);
		}
		compare_all(&fixture);
	}
	fixture_finish(&fixture);
}

struct box_list {
	pixman_box32_t items[MAX_DAMAGE];
	size_t count;
};

struct single {
	struct random random;
	struct dmg_surface *surface;
	struct model_settings pending, shown;
	/* As the client declared them. The opaque boxes may overlap. */
	struct box_list damage, buffer_damage, opaque;
	/* What the library kept of the opaque region at the previous commit. */
	struct box_list was_opaque;
};

static struct dmg_boxes boxes_of(const struct box_list *list) {
	return (struct dmg_boxes){list->items, list->count};
}

static bool boxes_contain_point(struct dmg_boxes boxes, struct model_point at) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		if (at.x >= box.x1 && at.x < box.x2 && at.y >= box.y1 && at.y < box.y2) {
			return true;
		}
	}
	return false;
}

/* A pixel that a full repaint would change is uploaded and repainted by a partial one. */
static void check_pixel(
	const struct single *single, const struct dmg_commit *commit, struct model_point at) {
	const struct dmg_surface_state *state = dmg_surface_current(single->surface);
	if (!boxes_contain_point(BOXES(BOX(0, 0, state->width, state->height)), at)) {
		return;
	}
	const struct model_point texel = model_sample(&single->pending, at),
							 old = model_size(&single->shown);
	const bool is_uploaded = boxes_contain_point(commit->upload_damage, texel);
	require(is_uploaded ||
			!(boxes_contain_point(boxes_of(&single->damage), at) ||
				boxes_contain_point(boxes_of(&single->buffer_damage), texel)),
		"buffer pixel %d,%d is not uploaded", texel.x, texel.y);
	const bool is_opaque = boxes_contain_point(state->opaque, at);
	require(!is_opaque || boxes_contain_point(boxes_of(&single->opaque), at), "%d,%d is not opaque",
		at.x, at.y);
	if (boxes_contain_point(commit->surface_damage, at)) {
		return;
	}
	require(!is_uploaded && at.x < old.x && at.y < old.y, "%d,%d is not damaged", at.x, at.y);
	const struct model_point old_texel = model_sample(&single->shown, at);
	require(old_texel.x == texel.x && old_texel.y == texel.y &&
			(state->buffer_is_opaque ||
				is_opaque == boxes_contain_point(boxes_of(&single->was_opaque), at)),
		"%d,%d is shown in another way but not damaged", at.x, at.y);
}

/* Just inside and just outside two corners of each box. */
static void check_corners(
	const struct single *single, const struct dmg_commit *commit, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		for (int32_t j = 0; j < 4; j++) {
			const int32_t dx = -(j % 2), dy = -(j / 2);
			check_pixel(single, commit,
				(struct model_point){add_saturating(box.x1, dx), add_saturating(box.y1, dy)});
			check_pixel(single, commit,
				(struct model_point){add_saturating(box.x2, dx), add_saturating(box.y2, dy)});
		}
	}
}

static void check_inside(struct dmg_boxes boxes, int32_t width, int32_t height) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		require(0 <= box.x1 && box.x1 < box.x2 && box.x2 <= width && 0 <= box.y1 &&
				box.y1 < box.y2 && box.y2 <= height,
			"a box is empty or outside %dx%d", width, height);
	}
}

static void check_commit(void *data, const struct dmg_commit *commit) {
	struct single *single = data;
	const struct dmg_surface_state *state = dmg_surface_current(single->surface);
	const struct model_point size = model_size(&single->pending);
	require(
		state->width == size.x && state->height == size.y, "the size is not %dx%d", size.x, size.y);
	check_inside(
		commit->upload_damage, single->pending.buffer_width, single->pending.buffer_height);
	check_inside(commit->surface_damage, size.x, size.y);
	check_inside(state->opaque, size.x, size.y);

	// The library's mapping only picks the pixels to check; the model gives the expected values.
	for (size_t i = 0; i < single->buffer_damage.count && state->has_buffer; i++) {
		pixman_box32_t box;
		require_ok(dmg_box_to_surface(
			&box, single->buffer_damage.items[i], state->mapping, DMG_ROUND_NEAREST));
		check_corners(single, commit, BOXES(box));
	}
	const struct dmg_boxes places[] = {BOXES(BOX(0, 0, size.x, size.y)), boxes_of(&single->damage),
		commit->surface_damage, state->opaque, boxes_of(&single->was_opaque)};
	for (int i = 0; i < LENGTH(places); i++) {
		const size_t count = places[i].count < MAX_DAMAGE ? places[i].count : MAX_DAMAGE;
		check_corners(single, commit, (struct dmg_boxes){places[i].items, count});
	}

	require(state->opaque.count <= MAX_DAMAGE, "the opaque region is not bounded");
	single->was_opaque.count = state->opaque.count;
	for (size_t i = 0; i < state->opaque.count; i++) {
		single->was_opaque.items[i] = state->opaque.items[i];
	}
	single->damage.count = single->buffer_damage.count = 0;
	single->shown = single->pending;
}

static void send_single_damage(struct single *single, bool in_buffer) {
	struct random *random = &single->random;
	struct box_list *list = in_buffer ? &single->buffer_damage : &single->damage;
	const struct model_point size = in_buffer
		? (struct model_point){single->shown.buffer_width, single->shown.buffer_height}
		: model_size(&single->shown);
	for (int32_t i = random_between(random, 1, 12); i > 0 && list->count < MAX_DAMAGE; i--) {
		pixman_box32_t numbers;
		if (random_one_in(random, 8)) {
			numbers = random_extreme_box(random);
		} else {
			const pixman_box32_t box = random_box(random, size.x, size.y, 1 + size.x / 8);
			numbers = BOX(box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		}
		list->items[list->count++] = send_damage(single->surface, in_buffer, numbers);
	}
}

static void send_single_opaque(struct single *single) {
	struct random *random = &single->random;
	const struct model_point size = model_size(&single->shown);
	// pixman complains of a single inverted box.
	single->opaque.count = (size_t)random_between(random, 2, OPAQUE_BOXES);
	for (size_t i = 0; i < single->opaque.count; i++) {
		single->opaque.items[i] = random_one_in(random, 16)
			? random_extreme_box(random)
			: random_box(random, size.x, size.y, 1 + size.x / 4);
	}
	pixman_region32_t region;
	require(pixman_region32_init_rects(&region, single->opaque.items, (int)single->opaque.count),
		"no memory");
	dmg_surface_set_opaque_region(single->surface, &region);
	pixman_region32_fini(&region);
}

static void run_single(struct random random, uint32_t exact_boxes) {
	struct single single = {.random = random, .pending.scale = 1, .shown.scale = 1};
	const struct dmg_surface_options options = {.size = sizeof(options),
		.applied = check_commit,
		.data = &single,
		.exact_boxes = exact_boxes};
	require_ok(dmg_surface_create(&options, &single.surface));
	while (fuzz_has_input()) {
		const int32_t choice = random_between(&single.random, 0, 9);
		if (choice < 3) {
			send_setting(&single.random, single.surface, &single.pending, DMG_MAX_SIDE);
		} else if (choice < 5) {
			send_single_damage(&single, choice == 3);
		} else if (choice == 5) {
			send_single_opaque(&single);
		} else if (accepted(dmg_surface_commit(single.surface), model_allows(&single.pending))) {
			require(single.damage.count + single.buffer_damage.count == 0,
				"the commit was not applied");
		}
	}
	dmg_surface_destroy(single.surface);
}

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	const int32_t choice = random_between(&random, 0, MODE_COUNT + 1);
	if (choice < MODE_COUNT) {
		run_tree(random, (enum mode)choice);
	} else {
		run_single(random, choice == MODE_COUNT ? 0 : 4);
	}
}
