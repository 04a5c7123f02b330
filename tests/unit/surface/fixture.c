/* Sends random requests to surfaces and to their models, and compares the two. */
#include "fixture.h"

#include "support/heap.h"

static int32_t pick(struct fixture *fixture, int32_t low, int32_t high) {
	return random_between(&fixture->random, low, high);
}

static void create(struct fixture *fixture, int index) {
	fixture->probes[index] = probe_create(fixture->mode == ROUNDED ? 4 : PROBE_MAX_BOXES);
	model_init(&fixture->models[index]);
}

static void destroy(struct fixture *fixture, int index) {
	probe_destroy(fixture->probes[index]);
	model_finish(&fixture->models[index]);
}

void fixture_init(struct fixture *fixture) {
	for (int i = 0; i < MODEL_COUNT; i++) {
		create(fixture, i);
	}
}

void fixture_finish(struct fixture *fixture) {
	for (int i = 0; i < MODEL_COUNT; i++) {
		destroy(fixture, i);
	}
}

static void send_damage(struct fixture *fixture, struct dmg_surface *surface, struct model *model) {
	const bool in_buffer = pick(fixture, 0, 1) == 0;
	for (int i = pick(fixture, 0, 3) == 0 ? 20 : 1; i > 0; i--) {
		const pixman_box32_t box =
			random_box(&fixture->random, MODEL_SIDE, MODEL_SIDE, i == 1 ? 12 : 3);
		(in_buffer ? dmg_surface_damage_buffer : dmg_surface_damage)(
			surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		bitmap_set_box(in_buffer ? model->buffer_damage : model->damage, box, true);
	}
}

static void send_buffer(struct fixture *fixture, struct dmg_surface *surface, struct model *model) {
	struct model_settings *pending = &model->pending;
	model->pending_changes.attached = true;
	if (pick(fixture, 0, 7) == 0) {
		pending->buffer_width = pending->buffer_height = 0;
		pending->is_opaque = false;
		dmg_surface_detach(surface);
		return;
	}
	pending->buffer_width = 6 * pick(fixture, 3, 4);
	pending->buffer_height = pick(fixture, 0, 3) == 0 ? 16 : 24;
	pending->is_opaque = pick(fixture, 0, 5) == 0;
	require_ok(dmg_surface_attach(
		surface, pending->buffer_width, pending->buffer_height, pending->is_opaque));
}

static void send_mapping(
	struct fixture *fixture, struct dmg_surface *surface, struct model_settings *pending) {
	const bool unsets = pick(fixture, 0, 1) == 0;
	const int32_t unit = pick(fixture, 0, 2) == 0 ? 1 : 256;
	switch (pick(fixture, 0, 3)) {
	case 0:
		pending->is_lenient = pick(fixture, 0, 1) == 0;
		dmg_surface_set_lenient_size(surface, pending->is_lenient);
		pending->scale = unsets ? 1 : pick(fixture, 2, pending->is_lenient ? 20 : 3);
		require_ok(dmg_surface_set_buffer_scale(surface, pending->scale));
		break;
	case 1:
		pending->transform = unsets ? 0 : pick(fixture, 1, 7);
		require_ok(dmg_surface_set_buffer_transform(surface, pending->transform));
		break;
	case 2:
		pending->source = NO_SOURCE;
		if (!unsets) {
			pending->source.x = pick(fixture, 0, 700);
			pending->source.y = 256 * pick(fixture, 0, 2);
			pending->source.width = unit * pick(fixture, 1, 2560 / unit);
			pending->source.height = unit * pick(fixture, 1, 2560 / unit);
		}
		require_ok(dmg_surface_set_source(surface, pending->source));
		break;
	default:
		pending->destination_width = unsets ? -1 : pick(fixture, 1, MODEL_SIDE);
		pending->destination_height = unsets ? -1 : pick(fixture, 1, MODEL_SIDE);
		require_ok(dmg_surface_set_destination(
			surface, pending->destination_width, pending->destination_height));
	}
}

void fixture_send_opaque(struct fixture *fixture, int index, pixman_box32_t a, pixman_box32_t b) {
	if (fixture->mode == OUT_OF_MEMORY) {
		return;
	}
	pixman_box32_t *boxes = fixture->models[index].pending.opaque;
	boxes[0] = a;
	boxes[1] = b;
	pixman_region32_t region;
	require(pixman_region32_init_rects(&region, boxes, 2), "no memory");
	dmg_surface_set_opaque_region(fixture->probes[index]->surface, &region);
	pixman_region32_fini(&region);
}

static void send_tree_request(struct fixture *fixture, int index) {
	struct dmg_surface *surface = fixture->probes[index]->surface;
	struct model *model = &fixture->models[index];
	const int other_index = pick(fixture, 0, MODEL_COUNT - 1);
	struct dmg_surface *other = fixture->probes[other_index]->surface;
	struct model *other_model = &fixture->models[other_index];
	const bool coin = pick(fixture, 0, 1) == 0;
	const int32_t choice = pick(fixture, 0, 39);
	if (choice < 8) {
		require((dmg_subsurface_link(surface, other) == DMG_OK) == model_link(model, other_model),
			"link at step %d", fixture->step);
	} else if (choice < 26) {
		const enum dmg_status status =
			(coin ? dmg_subsurface_place_above : dmg_subsurface_place_below)(surface, other);
		require((status == DMG_OK) == model_place(model, other_model, coin), "place at step %d",
			fixture->step);
	} else if (choice < 33) {
		dmg_subsurface_set_synchronized(surface, coin);
		model_set_synchronized(model, coin);
	} else if (choice < 37) {
		model->has_new_position = true;
		model->new_x = pick(fixture, -9, 9);
		model->new_y = pick(fixture, -9, 9);
		dmg_subsurface_set_position(surface, model->new_x, model->new_y);
	} else if (choice < 39) {
		dmg_subsurface_unlink(surface);
		model_unlink(model);
	} else if (coin) {
		destroy(fixture, index);
		create(fixture, index);
	}
}

void fixture_send_request(struct fixture *fixture) {
	const int index = pick(fixture, 0, MODEL_COUNT - 1);
	struct dmg_surface *surface = fixture->probes[index]->surface;
	struct model *model = &fixture->models[index];
	const int32_t choice = pick(fixture, 0, 24);
	if (choice < 10) {
		send_tree_request(fixture, index);
	} else if (choice == 10) {
		const pixman_box32_t box = random_box(&fixture->random, MODEL_SIDE, MODEL_SIDE, 20);
		fixture_send_opaque(
			fixture, index, box, random_box(&fixture->random, MODEL_SIDE, MODEL_SIDE, 20));
	} else if (choice == 11) {
		send_buffer(fixture, surface, model);
	} else if (choice == 12) {
		send_mapping(fixture, surface, &model->pending);
	} else if (choice == 13) {
		model->pending_changes.dx = pick(fixture, -3, 3);
		model->pending_changes.dy = pick(fixture, -3, 3);
		dmg_surface_offset(surface, model->pending_changes.dx, model->pending_changes.dy);
	} else {
		heap_watch(fixture->mode >= OUT_OF_MEMORY ? pick(fixture, 0, 1) : HEAP_UNLIMITED);
		if (choice < 19) {
			send_damage(fixture, surface, model);
		} else {
			require((dmg_surface_commit(surface) == DMG_OK) == model_commit(model),
				"commit at step %d", fixture->step);
		}
		heap_stop();
	}
}

/* Where exactness is not promised, damage may only be larger and an opaque area only smaller. */
static bool agrees(const struct fixture *fixture, struct dmg_boxes boxes, int32_t width,
	int32_t height, struct bitmap expected, bool is_damage) {
	struct bitmap got = bitmap_from_boxes(width, height, boxes);
	bitmap_resize(&got, MODEL_SIDE, MODEL_SIDE);
	const bool is_safe =
		is_damage ? bitmap_contains(got, expected) : bitmap_contains(expected, got);
	const bool result = fixture->mode == EXACT ? bitmap_equal(got, expected) : is_safe;
	bitmap_destroy(got);
	return result;
}

#define check(condition) require(condition, "%s at step %d", #condition, fixture->step)

static struct dmg_surface *surface_of(const struct fixture *fixture, const struct model *model) {
	return model == NULL ? NULL : fixture->probes[model - fixture->models]->surface;
}

static void compare_commit(
	const struct fixture *fixture, const struct probe *probe, const struct model *model) {
	const struct dmg_commit *commit = &probe->last;
	check(commit->attached == model->applied_changes.attached);
	check(commit->dx == model->applied_changes.dx && commit->dy == model->applied_changes.dy);
	check(commit->remapped == model->remapped);
	check(agrees(fixture, commit->upload_damage, model->current.buffer_width,
		model->current.buffer_height, model->applied_upload, true));
	check(agrees(fixture, probe->state->opaque, model->width, model->height, model->opaque, false));
	// A truncated opaque region changes in different places from the model's.
	check(fixture->mode == OUT_OF_MEMORY_WITH_OPAQUE ||
		agrees(fixture, commit->surface_damage, model->width, model->height, model->applied_damage,
			true));
}

static void compare(const struct fixture *fixture, struct probe *probe, struct model *model) {
	const struct dmg_surface_state *state = probe->state;
	check(state->width == model->width && state->height == model->height);
	check(state->has_buffer == (model->current.buffer_width > 0));
	check(state->buffer_is_opaque == model->current.is_opaque);
	check(state->x == model->x && state->y == model->y);
	check(dmg_surface_parent(probe->surface) == surface_of(fixture, model->parent));
	struct dmg_surface *entry = NULL;
	for (int i = 0; i < model->stack.count; i++) {
		entry = dmg_surface_stack_next(probe->surface, entry);
		check(entry == surface_of(fixture, model->stack.items[i]));
	}
	check(dmg_surface_stack_next(probe->surface, entry) == NULL);
	check(probe->applied_count == model->applied_count);
	if (model->applied_count > 0) {
		compare_commit(fixture, probe, model);
	}
	probe->applied_count = model->applied_count = 0;
}

void fixture_compare(struct fixture *fixture) {
	for (int i = 0; i < MODEL_COUNT; i++) {
		compare(fixture, fixture->probes[i], &fixture->models[i]);
	}
	fixture->step++;
}
