/* Whole frames of a scene, changes and painting, beside wlr_scene and plain painters. */
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/random.h"

struct scene_spec {
	const char *name;
	size_t count, moving;
	int32_t side;
	/* Beside wlr_scene. */
	double target;
};

static const struct scene_spec specs[] = {
	{"scene 1000 of 32x32, all moving", 1000, 1000, 32, 0},
	{"scene 1000 of 32x32, 10 moving", 1000, 10, 32, 0},
	{"scene 1000 of 32x32, 1 moving", 1000, 1, 32, 5},
	{"scene 100 of 64x64, all moving", 100, 100, 64, 2},
	{"scene 20 of 400x400, 1 moving", 20, 1, 400, 1},
};

static pixman_image_t *texture(struct random *random, int32_t side) {
	pixman_image_t *image = bench_image(PIXMAN_x8r8g8b8, side, side);
	uint32_t *pixels = pixman_image_get_data(image);
	const uint32_t tint = random_next(random) & 0xffffff;
	for (int32_t i = 0; i < side * side; i++) {
		pixels[i] ^= tint;
	}
	return image;
}

/* Each further screen lies to the right, and has a node just beneath each one of the first. */
static struct scene_layout layout_create(const struct scene_spec *spec, size_t screens) {
	struct scene_layout layout = {.count = spec->count * screens, .moving = spec->moving};
	layout.nodes = calloc(layout.count, sizeof(*layout.nodes));
	bench_require(layout.nodes != NULL, "memory for a layout");
	for (size_t screen = 0; screen < screens; screen++) {
		struct random random = {screen};
		for (size_t i = 0; i < spec->count; i++) {
			struct scene_node *node = &layout.nodes[(i + 1) * screens - 1 - screen];
			node->x = (int32_t)screen * BENCH_WIDTH +
				random_between(&random, 0, BENCH_WIDTH - spec->side - SCENE_TRAVEL);
			node->y = random_between(&random, 0, BENCH_HEIGHT - spec->side);
			node->image = texture(&random, spec->side);
		}
	}
	return layout;
}

static void layout_destroy(struct scene_layout layout) {
	for (size_t i = 0; i < layout.count; i++) {
		pixman_image_unref(layout.nodes[i].image);
	}
	free(layout.nodes);
}

struct window {
	struct dmg_surface *surface;
	struct dmg_node *node;
};

struct our_view {
	struct scene_view view;
	struct dmg_scene *scene;
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	struct window *windows;
	pixman_image_t *front, *back;
	/* The surfaces whose visibility is queried in each frame. */
	struct dmg_surface **queried;
	size_t queried_count, visible_count;
};

static void require_ok(enum dmg_status status) {
	bench_require(status == DMG_OK, "each call on the scene to succeed");
}

static void window_init(
	struct window *window, struct dmg_scene *scene, const struct scene_node *node) {
	const int32_t side = pixman_image_get_width(node->image);
	require_ok(dmg_surface_create(NULL, &window->surface));
	require_ok(dmg_surface_attach(window->surface, side, side, true));
	dmg_surface_set_image(window->surface, node->image);
	require_ok(dmg_surface_commit(window->surface));
	require_ok(dmg_node_create_surface(dmg_scene_root(scene), window->surface, &window->node));
	dmg_node_move(window->node, node->x, node->y);
}

static void our_view_init(struct our_view *ours, const struct scene_layout *layout) {
	*ours = (struct our_view){
		.view.layout = layout,
		.windows = calloc(layout->count, sizeof(*ours->windows)),
		.front = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		.back = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
	};
	bench_require(ours->windows != NULL, "memory for a scene");
	require_ok(dmg_scene_create(&ours->scene));
	require_ok(dmg_tracker_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &ours->tracker));
	require_ok(dmg_output_create(ours->scene, ours->tracker, &ours->output));
	for (size_t i = 0; i < layout->count; i++) {
		window_init(&ours->windows[i], ours->scene, &layout->nodes[i]);
	}
}

/*
 * wlr_scene 0.18 updates the visibility of a node that moves and of those that it overlaps. The
 * overlaps are found here once, over the whole travel, so the frames ask about slightly more nodes
 * than wlr_scene does but do not search for them.
 */
static void query_visibility(struct our_view *ours) {
	const struct scene_layout *layout = ours->view.layout;
	const int32_t side = pixman_image_get_width(layout->nodes[0].image);
	ours->queried = bench_calloc(layout->count, sizeof(*ours->queried));
	for (size_t i = 0; i < layout->count; i++) {
		for (size_t j = layout->count - layout->moving; j < layout->count; j++) {
			const int32_t dx = layout->nodes[i].x - layout->nodes[j].x;
			const int32_t dy = layout->nodes[i].y - layout->nodes[j].y;
			if (dx > -side && dx < side + SCENE_TRAVEL && abs(dy) < side) {
				ours->queried[ours->queried_count++] = ours->windows[i].surface;
				break;
			}
		}
	}
}

static void our_view_finish(struct our_view *ours) {
	dmg_scene_destroy(ours->scene);
	dmg_tracker_destroy(ours->tracker);
	for (size_t i = 0; i < ours->view.layout->count; i++) {
		dmg_surface_destroy(ours->windows[i].surface);
	}
	free(ours->queried);
	free(ours->windows);
	pixman_image_unref(ours->front);
	pixman_image_unref(ours->back);
}

static void our_view_run(void *state) {
	struct our_view *ours = state;
	const struct scene_layout *layout = ours->view.layout;
	const int32_t offset = scene_offset(ours->view.frame++);
	for (size_t i = layout->count - layout->moving; i < layout->count; i++) {
		dmg_node_move(ours->windows[i].node, layout->nodes[i].x + offset, layout->nodes[i].y);
	}
	require_ok(dmg_output_update(ours->output));
	ours->visible_count = 0;
	for (size_t i = 0; i < ours->queried_count; i++) {
		ours->visible_count += dmg_output_shows_surface(ours->output, ours->queried[i]);
	}
	pixman_image_t *target = ours->back;
	struct dmg_frame *frame;
	require_ok(dmg_tracker_begin_buffer(ours->tracker, target, &frame));
	require_ok(dmg_output_paint_frame(ours->output, target, frame));
	require_ok(dmg_frame_commit(frame));
	ours->back = ours->front;
	ours->front = target;
}

/* Runs a contender to the end of a cycle of the motion. */
static void finish_cycle(const struct contender *contender) {
	const struct scene_view *view = contender->state;
	do {
		contender->run(contender->state);
	} while (view->frame % (2 * SCENE_TRAVEL) != 0);
}

enum {
	OURS,
	OURS_WITH_VISIBILITY,
	FULL_REPAINT,
	PIXMAN_REPAINT,
	CELLS,
	WLROOTS = CELLS + SCENE_CELL_SIZES,
	CONTENDERS,
	/* Two frames fill the buffers, and the rest are partial. */
	CHECKED_FRAMES = 6,
};

static void check_frames(
	const struct contender *contenders, const struct scene_peer *const *peers, size_t count) {
	const struct our_view *ours = contenders[OURS].state;
	const struct our_view *querying = contenders[OURS_WITH_VISIBILITY].state;
	for (int frame = 0; frame < CHECKED_FRAMES; frame++) {
		for (size_t i = 0; i < count; i++) {
			contenders[i].run(contenders[i].state);
			bench_require(i < FULL_REPAINT || peers[i]->shows(contenders[i].state, ours->front),
				"the same pixels as each peer");
		}
		bench_require(
			bench_same_pixels(ours->front, querying->front) && querying->visible_count > 0,
			"the same pixels with visibility queries, and a visible node");
	}
}

static void report(
	const struct scene_spec *spec, const struct contender *contenders, size_t count) {
	if (count > WLROOTS) {
		bench_report(spec->name, &contenders[OURS], &contenders[WLROOTS], spec->target);
		char name[BENCH_NAME_SIZE];
		snprintf(name, sizeof(name), "%s, with visibility", spec->name);
		struct contender wlroots = contenders[WLROOTS];
		wlroots.note = "ours asks about the nodes that move or are overlapped";
		bench_report(name, &contenders[OURS_WITH_VISIBILITY], &wlroots, 0);
	} else {
		fprintf(
			stderr, "%s: wlr_scene is left out, as it needs wlroots 0.15 or 0.18\n", spec->name);
	}
	bench_report(spec->name, &contenders[OURS], &contenders[FULL_REPAINT], 0);
	bench_report(spec->name, &contenders[OURS], &contenders[PIXMAN_REPAINT], 1 / 1.1);
	bench_report(
		spec->name, &contenders[OURS], bench_fastest(&contenders[CELLS], SCENE_CELL_SIZES), 0);
}

static void measure_beside_peers(const struct scene_spec *spec) {
	const struct scene_layout layout = layout_create(spec, 1);
	struct contender contenders[CONTENDERS];
	struct our_view ours[FULL_REPAINT];
	for (size_t i = 0; i < FULL_REPAINT; i++) {
		our_view_init(&ours[i], &layout);
		contenders[i] = (struct contender){.run = our_view_run, .state = &ours[i]};
	}
	query_visibility(&ours[OURS_WITH_VISIBILITY]);
	const struct scene_peer *peers[CONTENDERS] = {[FULL_REPAINT] = &full_repaint_peer,
		[PIXMAN_REPAINT] = &pixman_repaint_peer,
		[WLROOTS] = &wlroots_peer};
	for (size_t i = 0; i < SCENE_CELL_SIZES; i++) {
		peers[CELLS + i] = &dirty_cells_peers[i];
	}
	const size_t count = wlroots_peer.name != NULL ? CONTENDERS : WLROOTS;
	for (size_t i = FULL_REPAINT; i < count; i++) {
		contenders[i] = (struct contender){.name = peers[i]->name,
			.run = peers[i]->run,
			.state = peers[i]->create(&layout),
			.note = peers[i]->note};
	}
	check_frames(contenders, peers, count);
	bench_time(contenders, count);
	report(spec, contenders, count);
	for (size_t i = FULL_REPAINT; i < count; i++) {
		peers[i]->destroy(contenders[i].state);
	}
	for (size_t i = 0; i < FULL_REPAINT; i++) {
		our_view_finish(&ours[i]);
	}
	layout_destroy(layout);
}

/* Ten times the nodes may cost twice as much, so the ratio is allowance / cost. */
static void measure_scaling(const struct scene_spec *spec) {
	const struct scene_layout layouts[] = {layout_create(spec, 1), layout_create(spec, 10)};
	struct our_view views[2];
	struct contender both[2];
	for (size_t i = 0; i < 2; i++) {
		our_view_init(&views[i], &layouts[i]);
		both[i] = (struct contender){.run = our_view_run, .state = &views[i]};
	}
	bench_time(both, 2);
	finish_cycle(&both[0]);
	finish_cycle(&both[1]);
	bench_require(bench_same_pixels(views[0].front, views[1].front), "the same part of a layout");
	const struct contender allowance = {
		.name = "twice a tenth as many", .seconds = 2 * both[0].seconds};
	bench_report(spec->name, &both[1], &allowance, spec->target);
	for (size_t i = 0; i < 2; i++) {
		our_view_finish(&views[i]);
		layout_destroy(layouts[i]);
	}
}

void bench_scene(void) {
	for (size_t i = 0; i < ARRAY_LENGTH(specs); i++) {
		if (bench_wanted(specs[i].name)) {
			measure_beside_peers(&specs[i]);
		}
	}
	const struct scene_spec scaling = {"scene 10000 on ten screens, 1 moving", 1000, 1, 32, 1};
	if (bench_wanted(scaling.name)) {
		measure_scaling(&scaling);
	}
}
