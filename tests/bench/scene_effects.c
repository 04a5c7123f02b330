/* A caret blinks in one of five windows that have every effect, beside a full repaint. */
#include <stdio.h>

#include "bench.h"

enum {
	WINDOWS = 5,
	WIDTH = 800,
	HEIGHT = 560,
	TITLE_HEIGHT = 28,
	SHADOW = 24,
	CORNER_RADIUS = 12,
	BLUR_RADIUS = 12,
	PANEL_HEIGHT = 36,
	CHECKED_FRAMES = 4,
};

struct caret_spec {
	const char *name;
	size_t window;
	pixman_box32_t box;
	double target;
};

static const struct caret_spec specs[] = {
	{"in the top window", WINDOWS - 1, {200, 150, 202, 170}, 100},
	{"in the bottom window", 0, {60, 50, 62, 70}, 100},
	{"seen through another window", WINDOWS - 2, {700, 120, 702, 140}, 0},
};

struct desktop {
	const struct caret_spec *spec;
	bool repaints_all;
	struct dmg_scene *scene;
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	/* Of the window that has the caret. */
	struct dmg_node *content;
	pixman_image_t *image;
	pixman_image_t *front, *back;
};

static void require_ok(enum dmg_status status) {
	bench_require(status == DMG_OK, "each call on the scene to succeed");
}

/* Noise with half its brightness, and an alpha that lets the blur show. */
static pixman_image_t *translucent_image(int32_t width, int32_t height) {
	pixman_image_t *image = bench_image(PIXMAN_a8r8g8b8, width, height);
	uint32_t *pixels = pixman_image_get_data(image);
	for (int32_t i = 0; i < width * height; i++) {
		pixels[i] = 0xd0000000 | (pixels[i] & 0x7f7f7f);
	}
	return image;
}

/* The node takes over the image. */
static struct dmg_node *add_image(struct dmg_node *parent, pixman_image_t *image) {
	struct dmg_node *node;
	require_ok(dmg_node_create_buffer(
		parent, pixman_image_get_width(image), pixman_image_get_height(image), &node));
	const struct dmg_buffer buffer = {.size = sizeof(buffer), .image = image};
	require_ok(dmg_node_set_buffer(node, &buffer, NULL));
	pixman_image_unref(image);
	return node;
}

/* Scaled, at a fractional position and faded, with a shadow, rounded corners and a shaped blur. */
static void add_window(struct desktop *desktop, size_t index) {
	struct dmg_node *window, *body, *title;
	require_ok(dmg_node_create_group(dmg_scene_root(desktop->scene), &window));
	require_ok(
		dmg_node_move_fractional(window, 80.5 + 250 * (double)index, 70.25 + 100 * (double)index));
	require_ok(dmg_node_set_scale(window, 0.9, DMG_FILTER_AVERAGE));
	require_ok(dmg_node_set_group_opacity(window, 240));
	struct dmg_node *shadow =
		add_image(window, translucent_image(WIDTH + 2 * SHADOW, HEIGHT + 2 * SHADOW));
	dmg_node_move(shadow, -SHADOW, -SHADOW);
	dmg_node_set_opacity(shadow, 80);

	require_ok(dmg_node_create_group(window, &body));
	dmg_node_set_clip(body, &(pixman_box32_t){0, 0, WIDTH, HEIGHT});
	require_ok(dmg_node_set_corner_radius(body, CORNER_RADIUS));
	require_ok(dmg_node_create_color(
		body, WIDTH, TITLE_HEIGHT, (pixman_color_t){0x2800, 0x5500, 0x7700, 0xffff}, &title));
	pixman_image_t *image = translucent_image(WIDTH, HEIGHT - TITLE_HEIGHT);
	struct dmg_node *content = add_image(body, image);
	dmg_node_move(content, 0, TITLE_HEIGHT);
	require_ok(dmg_node_set_backdrop_radius(content, BLUR_RADIUS));
	const pixman_box32_t shape[] = {{0, 0, WIDTH, 400}, {0, 400, 240, HEIGHT - TITLE_HEIGHT}};
	pixman_region32_t region;
	pixman_region32_init_rects(&region, shape, ARRAY_LENGTH(shape));
	require_ok(dmg_node_set_backdrop_region(content, &region));
	pixman_region32_fini(&region);
	if (index == desktop->spec->window) {
		desktop->content = content;
		desktop->image = image;
	}
}

static void desktop_init(
	struct desktop *desktop, const struct caret_spec *spec, bool repaints_all) {
	*desktop = (struct desktop){
		.spec = spec,
		.repaints_all = repaints_all,
		.front = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		.back = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
	};
	require_ok(dmg_scene_create(&desktop->scene));
	require_ok(dmg_tracker_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &desktop->tracker));
	require_ok(dmg_output_create(desktop->scene, desktop->tracker, &desktop->output));
	struct dmg_node *root = dmg_scene_root(desktop->scene);
	add_image(root, bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT));
	for (size_t i = 0; i < WINDOWS; i++) {
		add_window(desktop, i);
	}
	struct dmg_node *panel = add_image(root, translucent_image(BENCH_WIDTH, PANEL_HEIGHT));
	require_ok(dmg_node_set_backdrop_radius(panel, BLUR_RADIUS));
}

static void desktop_finish(struct desktop *desktop) {
	dmg_scene_destroy(desktop->scene);
	dmg_tracker_destroy(desktop->tracker);
	pixman_image_unref(desktop->front);
	pixman_image_unref(desktop->back);
}

static void blink(struct desktop *desktop) {
	const pixman_box32_t box = desktop->spec->box;
	uint32_t *pixels = pixman_image_get_data(desktop->image);
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			pixels[y * WIDTH + x] ^= 0x7f7f7f;
		}
	}
	pixman_region32_t damage;
	pixman_region32_init_with_extents(&damage, &(pixman_box32_t){box.x1, box.y1, box.x2, box.y2});
	const struct dmg_buffer buffer = {.size = sizeof(buffer), .image = desktop->image};
	require_ok(dmg_node_set_buffer(desktop->content, &buffer, &damage));
	pixman_region32_fini(&damage);
}

static void run_frame(void *state) {
	struct desktop *desktop = state;
	blink(desktop);
	require_ok(dmg_output_update(desktop->output));
	struct dmg_visibility_changes changes;
	require_ok(dmg_output_visibility_changes(desktop->output, &changes));
	bench_require(dmg_node_primary_output(desktop->content) != NULL, "the caret to be shown");
	pixman_image_t *target = desktop->back;
	struct dmg_frame *frame;
	require_ok(dmg_tracker_begin_buffer(desktop->tracker, target, &frame));
	const pixman_box32_t all = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};
	require_ok(desktop->repaints_all
			? dmg_output_paint(desktop->output, target, (struct dmg_boxes){&all, 1})
			: dmg_output_paint_frame(desktop->output, target, frame));
	require_ok(dmg_frame_commit(frame));
	desktop->back = desktop->front;
	desktop->front = target;
}

static void measure(const struct caret_spec *spec, const char *name) {
	struct desktop partial, full;
	desktop_init(&partial, spec, false);
	desktop_init(&full, spec, true);
	for (int frame = 0; frame < CHECKED_FRAMES; frame++) {
		run_frame(&partial);
		run_frame(&full);
		bench_require(bench_same_pixels(partial.front, full.front) &&
				!bench_same_pixels(full.front, full.back),
			"a caret that blinks, with the pixels of a full repaint");
	}
	struct contender both[] = {
		{.run = run_frame, .state = &partial},
		{.name = "our full repaint", .run = run_frame, .state = &full},
	};
	bench_time(both, 2);
	bench_report(name, &both[0], &both[1], spec->target);
	desktop_finish(&partial);
	desktop_finish(&full);
}

void bench_scene_effects(void) {
	for (size_t i = 0; i < ARRAY_LENGTH(specs); i++) {
		char name[BENCH_NAME_SIZE];
		snprintf(name, sizeof(name), "desktop with effects: caret %s", specs[i].name);
		if (bench_wanted(name)) {
			measure(&specs[i], name);
		}
	}
}
