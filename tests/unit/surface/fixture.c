/* Sends random requests to surfaces and to their models. */
#include "fixture.h"

#include "compare.h"
#include "support/heap.h"

enum {
	/* Damage is exact in an update that is queued behind fewer than this. */
	LONG_QUEUE = 8,
	MAX_HELD = 20,
};

static int32_t pick(struct fixture *fixture, int32_t low, int32_t high) {
	return random_between(&fixture->random, low, high);
}

static void create(struct fixture *fixture, int index) {
	struct subject *subject = &fixture->subjects[index];
	*subject = (struct subject){.fixture = fixture, .model = &fixture->models[index]};
	const struct dmg_surface_options options = {.size = sizeof(options),
		.applied = compare_applied,
		.merged = compare_merged,
		.data = subject,
		.exact_boxes = fixture->mode == ROUNDED ? 4 : PROBE_MAX_BOXES};
	require_ok(dmg_surface_create(&options, &subject->surface));
	model_init(subject->model, fixture->models);
}

static void destroy(struct fixture *fixture, int index) {
	model_finish(&fixture->models[index]);
	dmg_surface_destroy(fixture->subjects[index].surface);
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
	dmg_surface_set_opaque_region(fixture->subjects[index].surface, &region);
	pixman_region32_fini(&region);
}

static void send_tree_request(struct fixture *fixture, int index) {
	struct dmg_surface *surface = fixture->subjects[index].surface;
	struct model *model = &fixture->models[index];
	const int other_index = pick(fixture, 0, MODEL_COUNT - 1);
	struct dmg_surface *other = fixture->subjects[other_index].surface;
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
		model_set_synchronized(model, coin);
		dmg_subsurface_set_synchronized(surface, coin);
	} else if (choice < 37) {
		const int32_t x = pick(fixture, -9, 9), y = pick(fixture, -9, 9);
		model_set_position(model, x, y);
		dmg_subsurface_set_position(surface, x, y);
	} else if (choice < 39) {
		model_unlink(model);
		dmg_subsurface_unlink(surface);
	} else if (coin) {
		destroy(fixture, index);
		create(fixture, index);
	}
}

static void limit_memory(struct fixture *fixture, bool may_fail) {
	heap_watch(may_fail && fixture->mode >= OUT_OF_MEMORY ? pick(fixture, 0, 1) : HEAP_UNLIMITED);
}

static void send_commit(struct fixture *fixture, struct subject *subject) {
	const bool is_held =
		fixture->uses_holds && fixture->held < MAX_HELD && pick(fixture, 0, 3) == 0;
	const uint32_t holds = is_held ? (uint32_t)pick(fixture, 1, 2) : 0;
	struct model_update *update = model_commit(subject->model, holds);
	// The queue itself must not run out of memory, as it would then apply updates early.
	limit_memory(fixture,
		subject->queued == 0 ||
			(subject->model->pending_stack.count == 1 && subject->most_queued < LONG_QUEUE &&
				subject->queued < subject->most_queued));
	subject->was_long |= subject->queued >= LONG_QUEUE;
	subject->queued += update != NULL;
	const enum dmg_status status =
		dmg_surface_commit_update(subject->surface, update, update != NULL ? holds : 0);
	heap_stop();
	require((status == DMG_OK) == (update != NULL), "commit at step %d", fixture->step);
	if (subject->queued > subject->most_queued) {
		subject->most_queued = subject->queued;
	}
}

/* Usually releases the oldest held update, but sometimes a later one. */
static void send_release(struct fixture *fixture, struct subject *subject) {
	struct model_update *chosen = NULL;
	for (struct model_update *update = subject->model->first; update != NULL;
		 update = update->next) {
		if (update->holds > 0 && (chosen == NULL || pick(fixture, 0, 3) == 0)) {
			chosen = update;
		}
	}
	if (chosen != NULL) {
		model_release(chosen);
		limit_memory(fixture, true);
		const enum dmg_status status = dmg_surface_release_update(subject->surface, chosen);
		heap_stop();
		require_ok(status);
	}
}

void fixture_send_request(struct fixture *fixture) {
	const int index = pick(fixture, 0, MODEL_COUNT - 1);
	struct dmg_surface *surface = fixture->subjects[index].surface;
	struct model *model = &fixture->models[index];
	const int32_t choice = pick(fixture, 0, 29);
	if (choice < 10) {
		send_tree_request(fixture, index);
	} else if (choice == 10) {
		const pixman_box32_t box = random_box(&fixture->random, MODEL_SIDE, MODEL_SIDE, 20);
		fixture_send_opaque(
			fixture, index, box, random_box(&fixture->random, MODEL_SIDE, MODEL_SIDE, 20));
	} else if (choice == 11) {
		send_buffer(fixture, surface, model);
	} else if (choice == 12 || (choice < 17 && !model_allows(&model->pending))) {
		send_mapping(fixture, surface, &model->pending);
	} else if (choice == 13) {
		model->pending_changes.dx = pick(fixture, -3, 3);
		model->pending_changes.dy = pick(fixture, -3, 3);
		dmg_surface_offset(surface, model->pending_changes.dx, model->pending_changes.dy);
	} else if (choice < 19) {
		limit_memory(fixture, true);
		send_damage(fixture, surface, model);
		heap_stop();
	} else if (choice < 27) {
		send_commit(fixture, &fixture->subjects[index]);
	} else {
		send_release(fixture, &fixture->subjects[index]);
	}
}
