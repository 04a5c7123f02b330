/* Sequences of requests that are as expensive as a client can make them. */
#include "shapes.h"

#include <stdlib.h>

#include "support/random.h"

#define expect(fixture, condition) \
	((fixture)->failed_check = \
			(condition) || (fixture)->failed_check != NULL ? (fixture)->failed_check : #condition)
#define expect_ok(fixture, call) expect(fixture, (call) == DMG_OK)

static void paint_frame(struct compositor_fixture *fixture) {
	struct dmg_frame *frame = NULL;
	expect(fixture, dmg_output_update(fixture->output) >= DMG_OK);
	expect_ok(fixture, dmg_tracker_begin_age(fixture->tracker, 1, &frame));
	expect_ok(fixture, dmg_output_paint_frame(fixture->output, fixture->screen, frame));
	fixture->cover_boxes = dmg_frame_damage_cover(frame, (struct dmg_budget){0}).boxes.count;
	expect_ok(fixture, dmg_frame_commit(frame));
}

static void commit_and_paint(struct compositor_fixture *fixture) {
	expect_ok(fixture, dmg_surface_commit(fixture->surfaces[0]));
	paint_frame(fixture);
}

static struct dmg_surface *add_surface(
	struct compositor_fixture *fixture, pixman_image_t *image, bool is_opaque) {
	struct dmg_surface *surface = NULL;
	const struct dmg_surface_options options = {.size = sizeof(options), .data = image};
	expect_ok(fixture, dmg_surface_create(&options, &surface));
	expect_ok(fixture,
		dmg_surface_attach(
			surface, pixman_image_get_width(image), pixman_image_get_height(image), is_opaque));
	dmg_surface_set_image(surface, image);
	return fixture->surfaces[fixture->surface_count++] = surface;
}

static struct dmg_surface *add_scaled(struct compositor_fixture *fixture, int32_t image,
	int32_t width, int32_t height, bool is_opaque) {
	struct dmg_surface *surface = add_surface(fixture, fixture->solid_images[image], is_opaque);
	expect_ok(fixture, dmg_surface_set_destination(surface, width, height));
	return surface;
}

/* A 2x2 buffer, scaled to a size. With a 1x1 buffer the painter would skip resampling. */
static struct dmg_surface *add_solid(
	struct compositor_fixture *fixture, int32_t width, int32_t height, bool is_opaque) {
	return add_scaled(
		fixture, 1 + fixture->surface_count % (SOLID_IMAGES - 1), width, height, is_opaque);
}

static void add_to_window(
	struct compositor_fixture *fixture, struct dmg_surface *surface, int32_t x, int32_t y) {
	expect_ok(fixture, dmg_subsurface_link(surface, fixture->surfaces[0]));
	dmg_subsurface_set_position(surface, x, y);
	expect_ok(fixture, dmg_surface_commit(surface));
}

struct compositor_fixture *compositor_fixture_create(void) {
	struct compositor_fixture *fixture = calloc(1, sizeof(*fixture));
	if (fixture == NULL) {
		abort();
	}
	fixture->screen =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, OUTPUT_WIDTH, OUTPUT_HEIGHT, NULL, 0);
	fixture->window_pixels =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, OUTPUT_WIDTH, OUTPUT_HEIGHT, NULL, 0);
	for (uint32_t i = 0; i < SOLID_IMAGES; i++) {
		const int side = i == 0 ? 1 : 2;
		fixture->solid_images[i] = pixman_image_create_bits(PIXMAN_a8r8g8b8, side, side, NULL, 0);
		for (int j = 0; j < side * side; j++) {
			pixman_image_get_data(fixture->solid_images[i])[j] = 0xff102030 + i * 0x1c1008;
		}
	}
	struct dmg_node *node;
	expect_ok(fixture, dmg_scene_create(&fixture->scene));
	expect_ok(fixture, dmg_tracker_create(OUTPUT_WIDTH, OUTPUT_HEIGHT, NULL, &fixture->tracker));
	expect_ok(fixture, dmg_output_create(fixture->scene, fixture->tracker, &fixture->output));
	struct dmg_surface *window = add_surface(fixture, fixture->window_pixels, false);
	expect_ok(fixture, dmg_node_create_surface(dmg_scene_root(fixture->scene), window, &node));
	commit_and_paint(fixture);
	return fixture;
}

void compositor_fixture_destroy(struct compositor_fixture *fixture) {
	for (int32_t i = 0; i < fixture->surface_count; i++) {
		dmg_surface_destroy(fixture->surfaces[i]);
	}
	dmg_scene_destroy(fixture->scene);
	dmg_tracker_destroy(fixture->tracker);
	for (int i = 0; i < SOLID_IMAGES; i++) {
		pixman_image_unref(fixture->solid_images[i]);
	}
	pixman_image_unref(fixture->window_pixels);
	pixman_image_unref(fixture->screen);
	free(fixture);
}

/* Damages a rectangle of the window, and changes its first and last pixel. */
static void damage_window(
	struct compositor_fixture *fixture, int32_t x, int32_t y, int32_t width, int32_t height) {
	uint32_t *pixels = pixman_image_get_data(fixture->window_pixels);
	pixels[y * OUTPUT_WIDTH + x]++;
	pixels[(y + height - 1) * OUTPUT_WIDTH + x + width - 1]++;
	dmg_surface_damage(fixture->surfaces[0], x, y, width, height);
}

/* A checkerboard's nth square. It wraps around when the window is full. */
static pixman_box32_t square(int32_t index, int32_t side) {
	const int32_t per_row = OUTPUT_WIDTH / side / 2, row = index / per_row % (OUTPUT_HEIGHT / side);
	return dmg_box_from_rect((index % per_row * 2 + row % 2) * side, row * side, side, side);
}

static void send_squares(struct compositor_fixture *fixture, int32_t count, int32_t side) {
	for (int32_t i = 0; i < count; i++) {
		const pixman_box32_t box = square(i, side);
		damage_window(fixture, box.x1, box.y1, side, side);
	}
	commit_and_paint(fixture);
}

static void pixel_checkerboard(struct compositor_fixture *fixture, int32_t count) {
	send_squares(fixture, count, 1);
}

/* Squares as large as tiles, so that rounding does not merge them. */
static void tile_checkerboard(struct compositor_fixture *fixture, int32_t count) {
	send_squares(fixture, count, 4);
}

static void rectangles(struct compositor_fixture *fixture, int32_t count) {
	struct random random = {1};
	for (int32_t i = 0; i < count; i++) {
		const int32_t x = 8 * random_between(&random, 0, OUTPUT_WIDTH / 8 - 1);
		damage_window(fixture, x, 8 * random_between(&random, 0, OUTPUT_HEIGHT / 8 - 1), 1 + i % 3,
			1 + i % 4);
	}
	commit_and_paint(fixture);
}

static void commits(struct compositor_fixture *fixture, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		const pixman_box32_t box = square(i, 4);
		damage_window(fixture, box.x1, box.y1, 4, 4);
		expect_ok(fixture, dmg_surface_commit(fixture->surfaces[0]));
	}
	paint_frame(fixture);
}

/* Each starts and ends on a row of its own, which cuts all the others into bands. */
static void staggered_bars(struct compositor_fixture *fixture, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		damage_window(fixture, i * 8 % OUTPUT_WIDTH, i % 239 * 2, 1, OUTPUT_HEIGHT / 2);
	}
	commit_and_paint(fixture);
}

/* These merge into a few boxes, so the damage stays exact. */
static void overlapping_bars(struct compositor_fixture *fixture, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		damage_window(fixture, i % 4 * 8, i % 499, 1, OUTPUT_HEIGHT / 2);
	}
	commit_and_paint(fixture);
}

/* A subsurface that declares the largest buffer, scales it down and never supplies pixels. */
static struct dmg_surface *add_huge(
	struct compositor_fixture *fixture, int32_t side, int32_t x, int32_t y) {
	struct dmg_surface *surface = NULL;
	expect_ok(fixture, dmg_surface_create(NULL, &surface));
	expect_ok(fixture, dmg_surface_attach(surface, DMG_MAX_SIDE, DMG_MAX_SIDE, false));
	expect_ok(fixture, dmg_surface_set_destination(surface, side, side));
	add_to_window(fixture, surface, x, y);
	return fixture->surfaces[fixture->surface_count++] = surface;
}

static void bars_in_the_largest_buffer(struct compositor_fixture *fixture, int32_t count) {
	struct dmg_surface *surface = add_huge(fixture, 1000, 0, 0);
	commit_and_paint(fixture);
	for (int32_t i = 0; i < count; i++) {
		dmg_surface_damage_buffer(surface, i % 255 * 128, i % 16000, 1, 16000);
	}
	expect_ok(fixture, dmg_surface_commit(surface));
	commit_and_paint(fixture);
}

static void damage_huge_buffers(
	struct compositor_fixture *fixture, int32_t count, int32_t rects_per_surface) {
	for (int32_t i = 0; i < count; i++) {
		add_huge(fixture, 8, i % 100 * 16, i / 100 * 16);
	}
	commit_and_paint(fixture);
	for (int32_t i = 1; i <= count; i++) {
		for (int32_t j = 0; j < rects_per_surface; j++) {
			dmg_surface_damage_buffer(fixture->surfaces[i], j * 7919 % 32000, j * 107, 1, 1);
		}
		expect_ok(fixture, dmg_surface_commit(fixture->surfaces[i]));
	}
	commit_and_paint(fixture);
}

/* Each gets slightly more rectangles than are kept exactly. */
static void largest_buffers(struct compositor_fixture *fixture, int32_t count) {
	damage_huge_buffers(fixture, count, 300);
}

/* Each gets slightly more rectangles than a surface stores inline. */
static void damaged_subsurfaces(struct compositor_fixture *fixture, int32_t count) {
	damage_huge_buffers(fixture, count, 10);
}

static void checkerboard_under_a_blur(struct compositor_fixture *fixture, int32_t count) {
	struct dmg_node *root = dmg_scene_root(fixture->scene);
	for (int32_t i = 0; i < 2; i++) {
		struct dmg_node *blur = NULL;
		expect_ok(fixture,
			dmg_node_create_color(root, BLUR_WIDTH, OUTPUT_HEIGHT, (pixman_color_t){0}, &blur));
		expect_ok(fixture, dmg_node_set_backdrop_radius(blur, 1 + 200 * i));
	}
	paint_frame(fixture);
	send_squares(fixture, count, 4);
}

static void opaque_checkerboard(struct compositor_fixture *fixture, int32_t count) {
	pixman_box32_t *boxes = calloc((size_t)count, sizeof(*boxes));
	for (int32_t i = 0; boxes != NULL && i < count; i++) {
		boxes[i] = square(i, 1);
	}
	pixman_region32_t region;
	pixman_region32_init(&region);
	expect_ok(fixture, dmg_region_set_boxes(&region, (struct dmg_boxes){boxes, (size_t)count}));
	free(boxes);
	struct dmg_surface *surface = add_solid(fixture, OUTPUT_WIDTH, OUTPUT_HEIGHT, false);
	dmg_surface_set_opaque_region(surface, &region);
	dmg_surface_set_opaque_region(fixture->surfaces[0], &region);
	pixman_region32_fini(&region);
	add_to_window(fixture, surface, 0, OUTPUT_HEIGHT / 2);
	commit_and_paint(fixture);
}

static void scaled_pixel(struct compositor_fixture *fixture, int32_t side) {
	add_to_window(fixture, add_scaled(fixture, 0, side, side, false), 100 - side / 2, 100);
	add_to_window(fixture, add_solid(fixture, side, side, false), 100 - side / 2, 500);
	commit_and_paint(fixture);
	expect(fixture,
		dmg_surface_set_destination(fixture->surfaces[1], DMG_MAX_SIDE + 1, 1) ==
			DMG_ERROR_TOO_LARGE);
}

static void scatter(struct compositor_fixture *fixture, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		add_to_window(fixture, add_solid(fixture, 16, 16, i % 2 == 0), i * 37 % OUTPUT_WIDTH,
			i * 53 % OUTPUT_HEIGHT);
	}
	commit_and_paint(fixture);
}

/* Restacks and moves every subsurface. */
static void shuffle(struct compositor_fixture *fixture) {
	struct random random = {2};
	for (int32_t i = 1; i < fixture->surface_count; i++) {
		struct dmg_surface *surface = fixture->surfaces[i];
		const struct dmg_surface_state *state = dmg_surface_current(surface);
		dmg_subsurface_set_position(surface, state->x + 1, state->y + 1);
		struct dmg_surface *sibling = fixture->surfaces[random_between(&random, 0, i - 1)];
		expect_ok(fixture, dmg_subsurface_place_above(surface, sibling));
	}
	commit_and_paint(fixture);
}

static void scattered_subsurfaces(struct compositor_fixture *fixture, int32_t count) {
	scatter(fixture, count);
	shuffle(fixture);
}

static void stack_up(
	struct compositor_fixture *fixture, int32_t count, int32_t side, bool is_opaque) {
	for (int32_t i = 0; i < count; i++) {
		add_to_window(fixture, add_solid(fixture, side, side, is_opaque), 0, 0);
	}
	commit_and_paint(fixture);
}

static void stacked_subsurfaces(struct compositor_fixture *fixture, int32_t count) {
	stack_up(fixture, count, 1000, true);
	shuffle(fixture);
}

/* What a compositor asks before it sends frame callbacks. */
static void visibility_queries(struct compositor_fixture *fixture, int32_t count) {
	stack_up(fixture, count, 16, false);
	for (int32_t i = 0; i < fixture->surface_count; i++) {
		expect(fixture, dmg_output_shows_surface(fixture->output, fixture->surfaces[i]));
	}
}

/* Each large subsurface shows a sliver of the one beneath. */
static void staircase(struct compositor_fixture *fixture, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		add_to_window(
			fixture, add_solid(fixture, 900, 500, true), i * 1000 / count, i * 500 / count);
	}
	commit_and_paint(fixture);
}

static void lattice(struct compositor_fixture *fixture, int32_t count) {
	for (int32_t i = 0; i < count; i += 2) {
		add_to_window(fixture, add_solid(fixture, 1, OUTPUT_HEIGHT, true), i % OUTPUT_WIDTH, 0);
		add_to_window(fixture, add_solid(fixture, OUTPUT_WIDTH, 1, true), 0, i % OUTPUT_HEIGHT);
	}
	commit_and_paint(fixture);
}

static void checkerboard_under_a_lattice(struct compositor_fixture *fixture, int32_t count) {
	lattice(fixture, count);
	send_squares(fixture, count, 8);
}

static void checkerboard_over_a_stack(struct compositor_fixture *fixture, int32_t count) {
	stack_up(fixture, count, OUTPUT_WIDTH, true);
	for (int32_t i = 1; i <= count; i++) {
		expect_ok(fixture, dmg_subsurface_place_below(fixture->surfaces[i], fixture->surfaces[0]));
	}
	commit_and_paint(fixture);
	send_squares(fixture, count, 8);
}

/* Chains of subsurfaces that reach the depth limit and try to exceed it. */
static void nesting(struct compositor_fixture *fixture, int32_t count) {
	struct dmg_surface *parent = fixture->surfaces[0];
	for (int32_t i = 0, depth = 0; i < count; i++, depth++) {
		struct dmg_surface *surface = add_solid(fixture, 8, 8, false);
		if (depth == DMG_MAX_DEPTH) {
			expect(fixture, dmg_subsurface_link(surface, parent) == DMG_ERROR_TOO_DEEP);
			parent = fixture->surfaces[0];
			depth = 0;
		}
		expect_ok(fixture, dmg_subsurface_link(surface, parent));
		dmg_subsurface_set_position(surface, depth == 0 ? i / 8 : 2, 3);
		dmg_subsurface_set_synchronized(surface, false);
		expect_ok(fixture, dmg_surface_commit(surface));
		expect_ok(fixture, dmg_surface_commit(parent));
		parent = surface;
	}
	paint_frame(fixture);
}

/* Returns a subsurface that is the parent of all the others. */
static struct dmg_surface *add_subtree(struct compositor_fixture *fixture, int32_t count) {
	struct dmg_surface *parent = add_solid(fixture, 8, 8, true);
	for (int32_t i = 1; i < count; i++) {
		struct dmg_surface *child = add_solid(fixture, 8, 8, true);
		expect_ok(fixture, dmg_subsurface_link(child, parent));
		dmg_subsurface_set_position(child, i % 100 * 10, i / 100 * 10);
		dmg_subsurface_set_synchronized(child, i % 2 == 0);
		expect_ok(fixture, dmg_surface_commit(child));
	}
	add_to_window(fixture, parent, 0, 0);
	return parent;
}

static void relinked_subtree(struct compositor_fixture *fixture, int32_t count) {
	struct dmg_surface *parent = add_subtree(fixture, count);
	for (int32_t i = 0; i < count; i++) {
		dmg_subsurface_unlink(parent);
		add_to_window(fixture, parent, 5, 5);
	}
	commit_and_paint(fixture);
}

static void resynchronized_subtree(struct compositor_fixture *fixture, int32_t count) {
	struct dmg_surface *parent = add_subtree(fixture, count);
	for (int32_t i = 0; i < 2 * count; i++) {
		dmg_subsurface_set_synchronized(parent, i % 2 == 0);
	}
	commit_and_paint(fixture);
}

const struct shape shapes[] = {
	{"rectangles", rectangles, 1000000},
	{"commits", commits, 1000000},
	{"staggered-bars", staggered_bars, 1000000},
	{"overlapping-bars", overlapping_bars, 1000000},
	{"bars-in-the-largest-buffer", bars_in_the_largest_buffer, 100000},
	{"pixel-checkerboard", pixel_checkerboard, 1000000},
	{"tile-checkerboard", tile_checkerboard, 64800},
	{"opaque-checkerboard", opaque_checkerboard, 1000000},
	{"scaled-pixel", scaled_pixel, DMG_MAX_SIDE},
	{"largest-buffers", largest_buffers, 1000},
	{"damaged-subsurfaces", damaged_subsurfaces, 10000},
	{"checkerboard-under-a-blur", checkerboard_under_a_blur, 64800},
	{"scattered-subsurfaces", scattered_subsurfaces, 10000},
	{"stacked-subsurfaces", stacked_subsurfaces, 10000},
	{"visibility-queries", visibility_queries, 10000},
	{"staircase", staircase, 10000},
	{"checkerboard-under-a-lattice", checkerboard_under_a_lattice, 10000},
	{"checkerboard-over-a-stack", checkerboard_over_a_stack, 10000},
	{"nesting", nesting, 10000},
	{"relinked-subtree", relinked_subtree, 10000},
	{"resynchronized-subtree", resynchronized_subtree, 10000},
};
const int shape_count = sizeof(shapes) / sizeof(*shapes);
