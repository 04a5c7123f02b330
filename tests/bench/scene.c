/* Whole frames of a scene, changes and painting, beside wlr_scene. */
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/random.h"

struct scene_spec {
	const char *name;
	size_t count, moving;
	int32_t side;
	double target;
};

static const struct scene_spec specs[] = {
	{"scene 1000 of 32x32, all moving", 1000, 1000, 32, 40},
	{"scene 1000 of 32x32, 10 moving", 1000, 10, 32, 40},
	{"scene 1000 of 32x32, 1 moving", 1000, 1, 32, 5},
	{"scene 100 of 64x64, all moving", 100, 100, 64, 2},
	{"scene 20 of 400x400, 1 moving", 20, 1, 400, 1},
};

static pixman_image_t *texture(struct random *random, int32_t side) {
	pixman_image_t *image = bench_image(PIXMAN_x8r8g8b8, side, side);
	uint32_t *pixels = pixman_image_get_data(image);
	const uint32_t own = random_next(random) & 0xffffff;
	for (int32_t i = 0; i < side * side; i++) {
		pixels[i] ^= own;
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
				random_between(&random, 0, BENCH_WIDTH - spec->side - SCENE_SWING);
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
};

static void must(enum dmg_status status) {
	bench_require(status == DMG_OK, "each call on the scene to succeed");
}

static void window_init(
	struct window *window, struct dmg_scene *scene, const struct scene_node *node) {
	const int32_t side = pixman_image_get_width(node->image);
	must(dmg_surface_create(NULL, &window->surface));
	must(dmg_surface_attach(window->surface, side, side, true));
	dmg_surface_set_image(window->surface, node->image);
	must(dmg_surface_commit(window->surface));
	must(dmg_node_create_surface(dmg_scene_root(scene), window->surface, &window->node));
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
	must(dmg_scene_create(&ours->scene));
	must(dmg_tracker_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &ours->tracker));
	must(dmg_output_create(ours->scene, ours->tracker, &ours->output));
	for (size_t i = 0; i < layout->count; i++) {
		window_init(&ours->windows[i], ours->scene, &layout->nodes[i]);
	}
}

static void our_view_finish(struct our_view *ours) {
	dmg_scene_destroy(ours->scene);
	dmg_tracker_destroy(ours->tracker);
	for (size_t i = 0; i < ours->view.layout->count; i++) {
		dmg_surface_destroy(ours->windows[i].surface);
	}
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
	must(dmg_output_update(ours->output));
	pixman_image_t *target = ours->back;
	struct dmg_frame *frame;
	must(dmg_tracker_begin_buffer(ours->tracker, target, &frame));
	must(dmg_output_paint(ours->output, target, dmg_frame_repaint(frame)));
	must(dmg_frame_commit(frame));
	ours->back = ours->front;
	ours->front = target;
}

/* Shows one more frame of the second, and as many of the first as it takes to get there too. */
static void run_to_same_frame(struct contender both[2]) {
	const struct scene_view *first = both[0].state;
	const struct scene_view *second = both[1].state;
	both[1].run(both[1].state);
	do {
		both[0].run(both[0].state);
	} while ((first->frame - second->frame) % (2 * SCENE_SWING) != 0);
}

static void compare_with_peer(const struct scene_spec *spec) {
	const struct scene_layout layout = layout_create(spec, 1);
	struct our_view ours;
	our_view_init(&ours, &layout);
	struct scene_view *peer = scene_peer.create(&layout);
	struct contender both[] = {
		{.run = our_view_run, .state = &ours},
		{.name = scene_peer.name, .run = scene_peer.run, .state = peer},
	};
	// The first two frames fill the buffers.
	run_to_same_frame(both);
	run_to_same_frame(both);
	bench_time(both, 2);
	for (int buffer = 0; buffer < 2; buffer++) {
		run_to_same_frame(both);
		bench_require(scene_peer.shows(peer, ours.front), "the same pixels as wlr_scene");
	}
	bench_report(spec->name, &both[0], &both[1], spec->target);
	scene_peer.destroy(peer);
	our_view_finish(&ours);
	layout_destroy(layout);
}

/* Ten times the nodes may cost twice as much, so the ratio is allowance / cost. */
static void compare_scaling(const struct scene_spec *spec) {
	const struct scene_layout layouts[] = {layout_create(spec, 1), layout_create(spec, 10)};
	struct our_view views[2];
	struct contender both[2];
	for (size_t i = 0; i < 2; i++) {
		our_view_init(&views[i], &layouts[i]);
		both[i] = (struct contender){.run = our_view_run, .state = &views[i]};
	}
	bench_time(both, 2);
	run_to_same_frame(both);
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
	for (size_t i = 0; i < sizeof(specs) / sizeof(*specs); i++) {
		if (!bench_wanted(specs[i].name)) {
			continue;
		}
		if (scene_peer.name != NULL) {
			compare_with_peer(&specs[i]);
		} else {
			fprintf(stderr, "%s: left out, as it needs wlroots 0.15 or 0.18\n", specs[i].name);
		}
	}
	const struct scene_spec scaling = {"scene 10000 on ten screens, 1 moving", 1000, 1, 32, 1};
	if (bench_wanted(scaling.name)) {
		compare_scaling(&scaling);
	}
}
