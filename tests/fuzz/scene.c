/* The unit tests' random scenes, with any numbers from clients and compositor, on two outputs. */
#include "accepted.h"
#include "fuzz.h"
#include "unit/scene/monitor.h"

enum {
	MONITORS = 2,
	FIRST_ITEMS = 12,
	FEWEST_STEPS = 24,
	LONGEST_SIDE = 40,
	MAX_ORPHANS = 2 * MAX_ITEMS
};

struct desktop {
	struct model *model;
	struct random *random;
	struct monitor *monitors[MONITORS];
	/* Surfaces that have lost their way to a node, and live on for a while. */
	struct dmg_surface *orphans[MAX_ORPHANS];
	int32_t orphan_count;
};

struct point {
	int64_t x, y;
};

static struct point corner_in_layout(const struct item *item) {
	struct point corner = {0};
	for (; item != NULL; item = item->parent) {
		corner.x += item->x;
		corner.y += item->y;
	}
	return corner;
}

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

/* Far things only show if something brings them back: this lies near an edge that matters. */
static int64_t pick_edge(struct random *random, int32_t length, int32_t outset) {
	const int32_t edges[] = {0, length, length / 2, -outset, length + outset};
	const int32_t edge = edges[random_between(random, 0, LENGTH(edges) - 1)];
	return edge - random_between(random, 0, LONGEST_SIDE);
}

static struct point pick_point_of(struct random *random, const struct item *item) {
	struct point point = corner_in_layout(item);
	point.x += pick_edge(random, item->width, item->outset);
	point.y += pick_edge(random, item->height, item->outset);
	return point;
}

static void move_item(struct desktop *desktop, struct item *item) {
	struct random *random = desktop->random;
	if (random_one_in(random, 2)) {
		const struct view *view = &desktop->monitors[0]->view;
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
	item->x = saturate((int64_t)item->x + x);
	item->y = saturate((int64_t)item->y + y);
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

/* Damage that changes nothing and, where the model expects lies, any opaque region. */
static void declare_anything(struct random *random, struct item *item) {
	const pixman_box32_t boxes[] = {random_extreme_box(random), {0}};
	const pixman_box32_t n = boxes[0];
	pixman_region32_t region;
	require(pixman_region32_init_rects(&region, boxes, LENGTH(boxes)), "no memory");
	const bool declares_opaque = item->model->lies && random_one_in(random, 2);
	if (item->kind < SURFACE) {
		accepted(declares_opaque ? dmg_node_set_opaque_region(item->node, &region)
								 : dmg_node_damage(item->node, &n),
			item->kind == DRAWN);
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
	const int32_t reach = pick_length(random);
	if (accepted(
			(choice == 1 ? dmg_node_set_outset : dmg_node_set_backdrop_radius)(item->node, reach),
			is_length(reach) && item->kind != GROUP)) {
		*(choice == 1 ? &item->outset : &item->radius) = reach;
	}
}

static void adopt_descendants(struct desktop *desktop, struct item *item) {
	for (int32_t i = 0; i < item->stack_count; i++) {
		struct item *child = item->stack[i];
		if (child == item) {
			continue;
		}
		adopt_descendants(desktop, child);
		if (child->surface != NULL && desktop->orphan_count < MAX_ORPHANS) {
			desktop->orphans[desktop->orphan_count++] = child->surface;
			child->surface = NULL;
		}
	}
}

static void use_orphan(struct desktop *desktop) {
	struct dmg_surface **orphan =
		&desktop->orphans[random_between(desktop->random, 0, desktop->orphan_count - 1)];
	const int32_t choice = random_between(desktop->random, 0, 2);
	if (choice == 0) {
		dmg_surface_destroy(*orphan);
		*orphan = desktop->orphans[--desktop->orphan_count];
	} else if (choice == 1) {
		dmg_subsurface_unlink(*orphan);
	} else {
		dmg_surface_damage(*orphan, 0, 0, INT32_MAX, INT32_MAX);
		require_ok(dmg_surface_commit(*orphan));
	}
}

static void change_item(struct desktop *desktop) {
	struct item *item = model_pick(desktop->model);
	const int32_t choice = random_between(desktop->random, 0, 9);
	if (choice < 2) {
		move_item(desktop, item);
	} else if (choice < 4) {
		stretch(desktop->random, item);
	} else if (choice < 7 && item->node != NULL) {
		change_node(desktop->random, item);
	} else if (choice == 7 && item->parent != NULL) {
		adopt_descendants(desktop, item);
		item_destroy(item);
	} else if (choice == 8 && desktop->orphan_count > 0) {
		use_orphan(desktop);
	} else {
		declare_anything(desktop->random, item);
	}
}

static void change_monitor(struct desktop *desktop, struct monitor **slot) {
	struct random *random = desktop->random;
	struct monitor *monitor = *slot;
	struct view *view = &monitor->view;
	const int32_t choice = random_between(random, 0, ASPECT_COUNT + 3);
	if (choice < ASPECT_COUNT) {
		monitor_configure(monitor, (enum aspect)choice);
	} else if (choice == ASPECT_COUNT) {
		const int32_t scale =
			random_one_in(random, 4) ? random_extreme(random) : random_between(random, 11, 1921);
		if (accepted(dmg_output_set_scale(monitor->output, scale), scale >= 12 && scale <= 1920)) {
			view->scale_120 = scale;
		}
	} else if (choice == ASPECT_COUNT + 1) {
		dmg_output_destroy(monitor->output);
		monitor_destroy(monitor);
		*slot = monitor_create(desktop->model, 1, LONGEST_SIDE);
	} else {
		const bool is_anywhere = random_one_in(random, 4);
		const struct point point = pick_point_of(random, model_pick(desktop->model));
		view->x = is_anywhere ? random_extreme(random) : saturate(point.x);
		view->y = is_anywhere ? random_extreme(random) : saturate(point.y);
		dmg_output_move(monitor->output, view->x, view->y);
	}
}

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random first = {0};
	const uint64_t seed = (uint64_t)random_between(&first, 0, 255);
	const bool lies = random_between(&first, 0, 3) == 3;
	const bool blurs = !random_one_in(&first, 3);
	// Extreme numbers soon hide everything, so some inputs have few of them.
	const uint32_t extreme_one_in = 1U << random_between(&first, 1, 4);
	struct desktop desktop = {.model = model_create(seed, FIRST_ITEMS, blurs, lies)};
	desktop.random = &desktop.model->random;
	desktop.monitors[0] = monitor_create(desktop.model, LONGEST_SIDE * 3 / 4, LONGEST_SIDE);
	desktop.monitors[1] = monitor_create(desktop.model, 1, LONGEST_SIDE);
	struct tally tally = {0};
	for (int step = 0; fuzz_has_input() || step < FEWEST_STEPS; step++) {
		const int32_t choice = random_between(desktop.random, 0, 15);
		if (choice < 5) {
			monitor_run_frame(desktop.monitors[choice == 4], &tally);
		} else if (choice == 5) {
			change_monitor(&desktop, &desktop.monitors[random_one_in(desktop.random, 2)]);
		} else if (random_one_in(desktop.random, extreme_one_in)) {
			change_item(&desktop);
		} else {
			model_change(desktop.model);
		}
	}
	monitor_run_frame(desktop.monitors[0], &tally);
	model_destroy(desktop.model);
	for (int i = 0; i < MONITORS; i++) {
		monitor_destroy(desktop.monitors[i]);
	}
	while (desktop.orphan_count > 0) {
		dmg_surface_destroy(desktop.orphans[--desktop.orphan_count]);
	}
}
