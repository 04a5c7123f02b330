#include "world.h"

#include "support/heap.h"

static int32_t pick(struct world *world, int32_t low, int32_t high) {
	return random_between(&world->random, low, high);
}

static void create(struct world *world, int index) {
	world->probes[index] = probe_create(world->mode == ROUNDED ? 4 : PROBE_MAX_BOXES);
	model_init(&world->models[index]);
}

static void destroy(struct world *world, int index) {
	probe_destroy(world->probes[index]);
	model_finish(&world->models[index]);
}

void world_populate(struct world *world) {
	for (int i = 0; i < MODEL_COUNT; i++) {
		create(world, i);
	}
}

void world_finish(struct world *world) {
	for (int i = 0; i < MODEL_COUNT; i++) {
		destroy(world, i);
	}
}

static void send_damage(struct world *world, struct dmg_surface *surface, struct model *model) {
	const bool in_buffer = pick(world, 0, 1) == 0;
	for (int i = pick(world, 0, 3) == 0 ? 20 : 1; i > 0; i--) {
		const pixman_box32_t box =
			random_box(&world->random, MODEL_SIDE, MODEL_SIDE, i == 1 ? 12 : 3);
		(in_buffer ? dmg_surface_damage_buffer : dmg_surface_damage)(
			surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		bitmap_set_box(in_buffer ? model->buffer_damage : model->damage, box, true);
	}
}

static void send_buffer(struct world *world, struct dmg_surface *surface, struct model *model) {
	struct model_settings *pending = &model->pending;
	model->pending_changes.attached = true;
	if (pick(world, 0, 7) == 0) {
		pending->buffer_width = pending->buffer_height = 0;
		pending->is_opaque = false;
		dmg_surface_detach(surface);
		return;
	}
	pending->buffer_width = 6 * pick(world, 3, 4);
	pending->buffer_height = pick(world, 0, 3) == 0 ? 16 : 24;
	pending->is_opaque = pick(world, 0, 5) == 0;
	require_ok(dmg_surface_attach(
		surface, pending->buffer_width, pending->buffer_height, pending->is_opaque));
}

static void send_mapping(
	struct world *world, struct dmg_surface *surface, struct model_settings *pending) {
	const bool unsets = pick(world, 0, 1) == 0;
	const int32_t unit = pick(world, 0, 2) == 0 ? 1 : 256;
	switch (pick(world, 0, 3)) {
	case 0:
		pending->scale = unsets ? 1 : pick(world, 2, 3);
		require_ok(dmg_surface_set_buffer_scale(surface, pending->scale));
		break;
	case 1:
		pending->transform = unsets ? 0 : pick(world, 1, 7);
		require_ok(dmg_surface_set_buffer_transform(surface, pending->transform));
		break;
	case 2:
		pending->source = NO_SOURCE;
		if (!unsets) {
			pending->source.x = pick(world, 0, 700);
			pending->source.y = 256 * pick(world, 0, 2);
			pending->source.width = unit * pick(world, 1, 2560 / unit);
			pending->source.height = unit * pick(world, 1, 2560 / unit);
		}
		require_ok(dmg_surface_set_source(surface, pending->source));
		break;
	default:
		pending->destination_width = unsets ? -1 : pick(world, 1, MODEL_SIDE);
		pending->destination_height = unsets ? -1 : pick(world, 1, MODEL_SIDE);
		require_ok(dmg_surface_set_destination(
			surface, pending->destination_width, pending->destination_height));
	}
}

void world_send_opaque(struct world *world, int index, pixman_box32_t a, pixman_box32_t b) {
	if (world->mode == SHORT_OF_MEMORY) {
		return;
	}
	pixman_box32_t *boxes = world->models[index].pending.opaque;
	boxes[0] = a;
	boxes[1] = b;
	pixman_region32_t region;
	require(pixman_region32_init_rects(&region, boxes, 2), "no memory");
	dmg_surface_set_opaque_region(world->probes[index]->surface, &region);
	pixman_region32_fini(&region);
}

static void send_tree_request(struct world *world, int index) {
	struct dmg_surface *surface = world->probes[index]->surface;
	struct model *model = &world->models[index];
	const int other_index = pick(world, 0, MODEL_COUNT - 1);
	struct dmg_surface *other = world->probes[other_index]->surface;
	struct model *other_model = &world->models[other_index];
	const bool coin = pick(world, 0, 1) == 0;
	const int32_t choice = pick(world, 0, 39);
	if (choice < 8) {
		require((dmg_subsurface_link(surface, other) == DMG_OK) == model_link(model, other_model),
			"link at step %d", world->step);
	} else if (choice < 26) {
		const enum dmg_status status =
			(coin ? dmg_subsurface_place_above : dmg_subsurface_place_below)(surface, other);
		require((status == DMG_OK) == model_place(model, other_model, coin), "place at step %d",
			world->step);
	} else if (choice < 33) {
		dmg_subsurface_set_synchronized(surface, coin);
		model_set_synchronized(model, coin);
	} else if (choice < 37) {
		model->has_new_position = true;
		model->new_x = pick(world, -9, 9);
		model->new_y = pick(world, -9, 9);
		dmg_subsurface_set_position(surface, model->new_x, model->new_y);
	} else if (choice < 39) {
		dmg_subsurface_unlink(surface);
		model_unlink(model);
	} else if (coin) {
		destroy(world, index);
		create(world, index);
	}
}

void world_send_request(struct world *world) {
	const int index = pick(world, 0, MODEL_COUNT - 1);
	struct dmg_surface *surface = world->probes[index]->surface;
	struct model *model = &world->models[index];
	const int32_t choice = pick(world, 0, 24);
	if (choice < 10) {
		send_tree_request(world, index);
	} else if (choice == 10) {
		const pixman_box32_t box = random_box(&world->random, MODEL_SIDE, MODEL_SIDE, 20);
		world_send_opaque(
			world, index, box, random_box(&world->random, MODEL_SIDE, MODEL_SIDE, 20));
	} else if (choice == 11) {
		send_buffer(world, surface, model);
	} else if (choice == 12) {
		send_mapping(world, surface, &model->pending);
	} else if (choice == 13) {
		model->pending_changes.dx = pick(world, -3, 3);
		model->pending_changes.dy = pick(world, -3, 3);
		dmg_surface_offset(surface, model->pending_changes.dx, model->pending_changes.dy);
	} else {
		heap_watch(world->mode >= SHORT_OF_MEMORY ? pick(world, 0, 1) : HEAP_UNLIMITED);
		if (choice < 19) {
			send_damage(world, surface, model);
		} else {
			require((dmg_surface_commit(surface) == DMG_OK) == model_commit(model),
				"commit at step %d", world->step);
		}
		heap_stop();
	}
}

/* Where exactness is not promised, damage may only be larger and an opaque area only smaller. */
static bool agrees(const struct world *world, struct dmg_boxes boxes, int32_t width, int32_t height,
	struct bitmap expected, bool is_damage) {
	struct bitmap got = bitmap_from_boxes(width, height, boxes);
	bitmap_resize(&got, MODEL_SIDE, MODEL_SIDE);
	const bool is_safe =
		is_damage ? bitmap_contains(got, expected) : bitmap_contains(expected, got);
	const bool result = world->mode == EXACT ? bitmap_equal(got, expected) : is_safe;
	bitmap_destroy(got);
	return result;
}

#define check(condition) require(condition, "%s at step %d", #condition, world->step)

static struct dmg_surface *surface_of(const struct world *world, const struct model *model) {
	return model == NULL ? NULL : world->probes[model - world->models]->surface;
}

static void compare_commit(
	const struct world *world, const struct probe *probe, const struct model *model) {
	const struct dmg_commit *commit = &probe->last;
	check(commit->attached == model->applied_changes.attached);
	check(commit->dx == model->applied_changes.dx && commit->dy == model->applied_changes.dy);
	check(commit->remapped == model->remapped);
	check(agrees(world, commit->upload_damage, model->current.buffer_width,
		model->current.buffer_height, model->applied_upload, true));
	check(agrees(world, probe->state->opaque, model->width, model->height, model->opaque, false));
	// An opaque region that was not kept whole changes in other places than the model's.
	check(world->mode == SHORT_OF_MEMORY_WITH_OPAQUE ||
		agrees(world, commit->surface_damage, model->width, model->height, model->applied_damage,
			true));
}

static void compare(const struct world *world, struct probe *probe, struct model *model) {
	const struct dmg_surface_state *state = probe->state;
	check(state->width == model->width && state->height == model->height);
	check(state->has_buffer == (model->current.buffer_width > 0));
	check(state->buffer_is_opaque == model->current.is_opaque);
	check(state->x == model->x && state->y == model->y);
	check(dmg_surface_parent(probe->surface) == surface_of(world, model->parent));
	struct dmg_surface *entry = NULL;
	for (int i = 0; i < model->stack.count; i++) {
		entry = dmg_surface_stack_next(probe->surface, entry);
		check(entry == surface_of(world, model->stack.items[i]));
	}
	check(dmg_surface_stack_next(probe->surface, entry) == NULL);
	check(probe->applied_count == model->applied_count);
	if (model->applied_count > 0) {
		compare_commit(world, probe, model);
	}
	probe->applied_count = model->applied_count = 0;
}

void world_compare(struct world *world) {
	for (int i = 0; i < MODEL_COUNT; i++) {
		compare(world, world->probes[i], &world->models[i]);
	}
	world->step++;
}
