/* Fuzzes the unit tests' random scenes on two outputs, adding extreme values to every request. */
#include "accepted.h"
#include "fuzz.h"
#include "unit/scene/model_geometry.h"
#include "unit/scene/monitor.h"
#include "unit/scene/random_ops.h"

enum {
	INITIAL_ITEMS = 12,
	MIN_STEPS = 24,
	MAX_OUTPUT_SIDE = 40,
	MAX_ORPHANS = 2 * MAX_ITEMS
};

struct fixture {
	struct model *model;
	struct random *random;
	struct monitor *monitors[MAX_OUTPUTS];
	/* Surfaces that outlive their node or their parent. */
	struct dmg_surface *orphans[MAX_ORPHANS];
	int32_t orphan_count;
};

struct point {
	int64_t x, y;
};

static int32_t pick_length(struct random *random) {
	switch (random_between(random, 0, 3)) {
	case 0:
		return DMG_MAX_SIDE + random_between(random, -2, 1);
	case 1:
		return random_between(random, 0, DMG_MAX_SIDE);
	default:
		return random_extreme(random);
	}
}

static bool is_length(int32_t length) {
	return length >= 0 && length <= DMG_MAX_SIDE;
}

/* An offset near an edge or the middle of an item, to bring distant items back into view. */
static int64_t pick_edge(struct random *random, int32_t length, int32_t outset, int64_t scale) {
	const int32_t edges[] = {0, length, length / 2, -outset, length + outset};
	const int32_t edge = edges[random_between(random, 0, LENGTH(edges) - 1)];
	return edge * scale / UNIT - random_between(random, 0, MAX_OUTPUT_SIDE);
}

static struct point pick_point_of(struct random *random, const struct item *item) {
	const struct location at = locate(item, &(struct view){.scale_120 = 120});
	const int64_t x = pick_edge(random, item->width, item->outset, at.scale);
	const int64_t y = pick_edge(random, item->height, item->outset, at.scale);
	return (struct point){at.corner[0].layout / UNIT + x, at.corner[1].layout / UNIT + y};
}

static void move_item(struct fixture *fixture, struct item *item) {
	struct random *random = fixture->random;
	if (random_one_in(random, 2)) {
		const struct view *view = &fixture->monitors[0]->view;
		const struct point point = pick_point_of(random, item);
		item_move(
			item, saturate(view->x - point.x + item->x), saturate(view->y - point.y + item->y));
		return;
	}
	const int32_t x = random_extreme(random), y = random_extreme(random);
	if (item->kind != SUBSURFACE || random_one_in(random, 2)) {
		item_move(item, x, y);
		return;
	}
	// A subsurface ignores its offset.
	dmg_surface_offset(item->surface, x, y);
	item_commit(item);
}

static void stretch(struct random *random, struct item *item) {
	const int32_t width = pick_length(random), height = pick_length(random);
	const bool fits = is_length(width) && is_length(height);
	if (item->kind < SURFACE) {
		if (accepted(dmg_node_resize(item->node, width, height), fits && item->kind != GROUP)) {
			item->width = width;
			item->height = height;
		}
		if (item->kind == BUFFER) {
			item_declare_opaque(item);
		}
		return;
	}
	if ((width == -1 && height == -1) ||
		!accepted(dmg_surface_set_destination(item->surface, width, height),
			fits && width > 0 && height > 0)) {
		return;
	}
	item->width = width;
	item->height = height;
	if (random_one_in(random, 2)) {
		const int32_t scale = item->buffer_scale;
		struct dmg_fixed_rect source = {.x = item->crop.x1 / scale, .y = item->crop.y1 / scale};
		source.width = random_between(random, 1, (item->crop.x2 - item->crop.x1) / scale);
		source.height = random_between(random, 1, (item->crop.y2 - item->crop.y1) / scale);
		require_ok(dmg_surface_set_source(item->surface, source));
		item->has_source = true;
		item->crop.x2 = item->crop.x1 + source.width * scale;
		item->crop.y2 = item->crop.y1 + source.height * scale;
	}
	item_declare_opaque(item);
	item_commit(item);
}

/* Sends extreme damage without changing pixels or, with `false_opaque`, any opaque region. */
static void send_extreme_region(struct random *random, struct item *item) {
	const pixman_box32_t boxes[] = {random_extreme_box(random), {0}};
	const pixman_box32_t n = boxes[0];
	pixman_region32_t region;
	require(pixman_region32_init_rects(&region, boxes, LENGTH(boxes)), "no memory");
	const bool declares_opaque = item->model->uses.false_opaque && random_one_in(random, 2);
	if (item->kind == BUFFER && item->attached && !declares_opaque) {
		item_set_buffer(item, &n);
	} else if (item->kind < SURFACE) {
		accepted(declares_opaque ? dmg_node_set_opaque_region(item->node, &region)
								 : dmg_node_damage(item->node, &n),
			item->kind == DRAWN || (item->kind == BUFFER && declares_opaque));
	} else if (declares_opaque) {
		dmg_surface_set_opaque_region(item->surface, &region);
	} else {
		(random_one_in(random, 2) ? dmg_surface_damage : dmg_surface_damage_buffer)(
			item->surface, n.x1, n.y1, n.x2, n.y2);
	}
	item_commit(item);
	pixman_region32_fini(&region);
}

static void change_node(struct random *random, struct item *item) {
	const int32_t choice = random_between(random, 0, 2);
	if (choice == 0) {
		item->clip = random_extreme_box(random);
		item->clipped = !boxes_contain(BOXES(item->clip), BOXES(EVERYWHERE));
		dmg_node_set_clip(item->node, &item->clip);
		return;
	}
	const int32_t distance = pick_length(random);
	if (accepted((choice == 1 ? dmg_node_set_outset : dmg_node_set_backdrop_radius)(
					 item->node, distance),
			is_length(distance) && item->kind != GROUP)) {
		*(choice == 1 ? &item->outset : &item->radius) = distance;
	}
}

static void change_effect(struct random *random, struct item *item) {
	static const int32_t scales[] = {0, 1, UNIT / 256, UNIT - 1, UNIT + 1, 16 * UNIT};
	const int32_t choice = random_between(random, 0, item->kind == GROUP ? 2 : 3);
	if (choice == 0) {
		item_set_scale(item, scales[random_between(random, 0, LENGTH(scales) - 1)]);
	} else if (choice == 1) {
		item_set_scale(item, random_between(random, 0, 16 * UNIT));
	} else if (choice == 2) {
		const int32_t radius = pick_length(random);
		if (accepted(dmg_node_set_corner_radius(item->node, radius), is_length(radius))) {
			item->corner_radius = radius;
		}
	} else {
		item->has_backdrop_region = true;
		item->backdrop_region[random_between(random, 0, REGION_BOXES - 1)] =
			random_extreme_box(random);
		item_send_backdrop_region(item);
	}
}

static void orphan_descendants(struct fixture *fixture, struct item *item) {
	for (int32_t i = 0; i < item->stack_count; i++) {
		struct item *child = item->stack[i];
		if (child == item) {
			continue;
		}
		orphan_descendants(fixture, child);
		if (child->surface != NULL && fixture->orphan_count < MAX_ORPHANS) {
			fixture->orphans[fixture->orphan_count++] = child->surface;
			child->surface = NULL;
		}
	}
}

static void use_orphan(struct fixture *fixture) {
	struct dmg_surface **orphan =
		&fixture->orphans[random_between(fixture->random, 0, fixture->orphan_count - 1)];
	const int32_t choice = random_between(fixture->random, 0, 2);
	if (choice == 0) {
		dmg_surface_destroy(*orphan);
		*orphan = fixture->orphans[--fixture->orphan_count];
	} else if (choice == 1) {
		dmg_subsurface_unlink(*orphan);
	} else {
		dmg_surface_damage(*orphan, 0, 0, INT32_MAX, INT32_MAX);
		require_ok(dmg_surface_commit(*orphan));
	}
}

static void change_item(struct fixture *fixture) {
	struct item *item = model_pick(fixture->model);
	const int32_t choice =
		random_between(fixture->random, 0, fixture->model->uses.effects ? 12 : 9);
	if (choice > 9 && item->node != NULL) {
		change_effect(fixture->random, item);
	} else if (choice < 2) {
		move_item(fixture, item);
	} else if (choice < 4) {
		stretch(fixture->random, item);
	} else if (choice < 7 && item->node != NULL) {
		change_node(fixture->random, item);
	} else if (choice == 7 && item->parent != NULL) {
		orphan_descendants(fixture, item);
		item_destroy(item);
	} else if (choice == 8 && fixture->orphan_count > 0) {
		use_orphan(fixture);
	} else {
		send_extreme_region(fixture->random, item);
	}
}

static void change_monitor(struct fixture *fixture, struct monitor **slot) {
	struct random *random = fixture->random;
	struct monitor *monitor = *slot;
	struct view *view = &monitor->view;
	const int32_t choice = random_between(random, 0, PROPERTY_COUNT + 3);
	if (choice < PROPERTY_COUNT) {
		monitor_configure(monitor, (enum output_property)choice);
	} else if (choice == PROPERTY_COUNT) {
		const int32_t scale =
			random_one_in(random, 4) ? random_extreme(random) : random_between(random, 11, 1921);
		if (accepted(dmg_output_set_scale(monitor->output, scale), scale >= 12 && scale <= 1920)) {
			view->scale_120 = scale;
		}
	} else if (choice == PROPERTY_COUNT + 1) {
		const int32_t index = view->index;
		dmg_output_destroy(monitor->output);
		monitor_destroy(monitor);
		*slot = monitor_create(fixture->model, index, 1, MAX_OUTPUT_SIDE, NULL);
	} else {
		const bool is_anywhere = random_one_in(random, 4);
		const struct point point = pick_point_of(random, model_pick(fixture->model));
		view->x = is_anywhere ? random_extreme(random) : saturate(point.x);
		view->y = is_anywhere ? random_extreme(random) : saturate(point.y);
		dmg_output_move(monitor->output, view->x, view->y);
	}
}

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random first = {0};
	struct model_options uses = {.effects = !random_one_in(&first, 8)};
	const uint64_t seed = (uint64_t)random_between(&first, 0, 255);
	uses.false_opaque = random_between(&first, 0, 3) == 3;
	uses.blurs = !random_one_in(&first, 3);
	// Extreme numbers soon hide everything, so some inputs have few of them.
	const uint32_t extreme_one_in = 1U << random_between(&first, 1, 4);
	struct fixture fixture = {.model = model_create(seed, INITIAL_ITEMS, uses)};
	fixture.random = &fixture.model->random;
	fixture.monitors[0] =
		monitor_create(fixture.model, 0, MAX_OUTPUT_SIDE * 3 / 4, MAX_OUTPUT_SIDE, NULL);
	const struct dmg_history_options aligned = {
		.size = sizeof(aligned), .align_x = 3, .align_y = 2};
	fixture.monitors[1] = monitor_create(fixture.model, 1, 1, MAX_OUTPUT_SIDE, &aligned);
	struct pixel_counts counts = {0};
	for (int step = 0; fuzz_has_input() || step < MIN_STEPS; step++) {
		const int32_t choice = random_between(fixture.random, 0, 15);
		if (choice < 5) {
			monitor_run_frame(fixture.monitors[choice == 4], &counts);
		} else if (choice == 5) {
			change_monitor(&fixture, &fixture.monitors[random_one_in(fixture.random, 2)]);
		} else if (random_one_in(fixture.random, extreme_one_in)) {
			change_item(&fixture);
		} else {
			model_change(fixture.model);
		}
	}
	monitor_run_frame(fixture.monitors[0], &counts);
	// This takes as long as many other inputs together.
	if (seed % 128 == 1) {
		monitor_check_threads(fixture.monitors[0]);
	}
	model_destroy(fixture.model);
	for (int i = 0; i < MAX_OUTPUTS; i++) {
		monitor_destroy(fixture.monitors[i]);
	}
	while (fixture.orphan_count > 0) {
		dmg_surface_destroy(fixture.orphans[--fixture.orphan_count]);
	}
}
