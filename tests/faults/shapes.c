#include "shapes.h"

#include <stdlib.h>

#include "support/random.h"

#define expect(desk, condition) \
	((desk)->fault = (condition) || (desk)->fault != NULL ? (desk)->fault : #condition)
#define expect_ok(desk, call) expect(desk, (call) == DMG_OK)

static void show(struct desk *desk) {
	struct dmg_frame *frame = NULL;
	expect(desk, dmg_output_update(desk->output) >= DMG_OK);
	expect_ok(desk, dmg_tracker_begin_age(desk->tracker, 1, &frame));
	expect_ok(desk, dmg_output_paint(desk->output, desk->screen, dmg_frame_repaint(frame)));
	desk->cover_boxes = dmg_frame_damage_cover(frame, (struct dmg_budget){0}).boxes.count;
	expect_ok(desk, dmg_frame_commit(frame));
}

static void commit_and_show(struct desk *desk) {
	expect_ok(desk, dmg_surface_commit(desk->surfaces[0]));
	show(desk);
}

static struct dmg_surface *add_surface(struct desk *desk, pixman_image_t *image, bool is_opaque) {
	struct dmg_surface *surface = NULL;
	const struct dmg_surface_options options = {.size = sizeof(options), .data = image};
	expect_ok(desk, dmg_surface_create(&options, &surface));
	expect_ok(desk,
		dmg_surface_attach(
			surface, pixman_image_get_width(image), pixman_image_get_height(image), is_opaque));
	dmg_surface_set_image(surface, image);
	return desk->surfaces[desk->surface_count++] = surface;
}

static struct dmg_surface *add_scaled(
	struct desk *desk, int32_t dot, int32_t width, int32_t height, bool is_opaque) {
	struct dmg_surface *surface = add_surface(desk, desk->dots[dot], is_opaque);
	expect_ok(desk, dmg_surface_set_destination(surface, width, height));
	return surface;
}

/* A 2x2 buffer, scaled to a size. A single pixel would spare the painter its resampling. */
static struct dmg_surface *add_dot(
	struct desk *desk, int32_t width, int32_t height, bool is_opaque) {
	return add_scaled(desk, 1 + desk->surface_count % (DESK_DOTS - 1), width, height, is_opaque);
}

static void place(struct desk *desk, struct dmg_surface *surface, int32_t x, int32_t y) {
	expect_ok(desk, dmg_subsurface_link(surface, desk->surfaces[0]));
	dmg_subsurface_set_position(surface, x, y);
	expect_ok(desk, dmg_surface_commit(surface));
}

struct desk *desk_create(void) {
	struct desk *desk = calloc(1, sizeof(*desk));
	if (desk == NULL) {
		abort();
	}
	desk->screen = pixman_image_create_bits(PIXMAN_a8r8g8b8, DESK_WIDTH, DESK_HEIGHT, NULL, 0);
	desk->window_pixels =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, DESK_WIDTH, DESK_HEIGHT, NULL, 0);
	for (uint32_t i = 0; i < DESK_DOTS; i++) {
		const int side = i == 0 ? 1 : 2;
		desk->dots[i] = pixman_image_create_bits(PIXMAN_a8r8g8b8, side, side, NULL, 0);
		for (int j = 0; j < side * side; j++) {
			pixman_image_get_data(desk->dots[i])[j] = 0xff102030 + i * 0x1c1008;
		}
	}
	struct dmg_node *node;
	expect_ok(desk, dmg_scene_create(&desk->scene));
	expect_ok(desk, dmg_tracker_create(DESK_WIDTH, DESK_HEIGHT, NULL, &desk->tracker));
	expect_ok(desk, dmg_output_create(desk->scene, desk->tracker, &desk->output));
	struct dmg_surface *window = add_surface(desk, desk->window_pixels, false);
	expect_ok(desk, dmg_node_create_surface(dmg_scene_root(desk->scene), window, &node));
	commit_and_show(desk);
	return desk;
}

void desk_destroy(struct desk *desk) {
	for (int32_t i = 0; i < desk->surface_count; i++) {
		dmg_surface_destroy(desk->surfaces[i]);
	}
	dmg_scene_destroy(desk->scene);
	dmg_tracker_destroy(desk->tracker);
	for (int i = 0; i < DESK_DOTS; i++) {
		pixman_image_unref(desk->dots[i]);
	}
	pixman_image_unref(desk->window_pixels);
	pixman_image_unref(desk->screen);
	free(desk);
}

/* Damages a rectangle of the window, and changes its first and last pixel. */
static void touch(struct desk *desk, int32_t x, int32_t y, int32_t width, int32_t height) {
	uint32_t *pixels = pixman_image_get_data(desk->window_pixels);
	pixels[y * DESK_WIDTH + x]++;
	pixels[(y + height - 1) * DESK_WIDTH + x + width - 1]++;
	dmg_surface_damage(desk->surfaces[0], x, y, width, height);
}

/* A checkerboard's nth square. It starts again when the window is full. */
static pixman_box32_t square(int32_t index, int32_t side) {
	const int32_t in_a_row = DESK_WIDTH / side / 2, row = index / in_a_row % (DESK_HEIGHT / side);
	return dmg_box_from_rect((index % in_a_row * 2 + row % 2) * side, row * side, side, side);
}

static void send_squares(struct desk *desk, int32_t count, int32_t side) {
	for (int32_t i = 0; i < count; i++) {
		const pixman_box32_t box = square(i, side);
		touch(desk, box.x1, box.y1, side, side);
	}
	commit_and_show(desk);
}

static void pixel_checkerboard(struct desk *desk, int32_t count) {
	send_squares(desk, count, 1);
}

/* Squares as large as tiles, so that rounding does not merge them. */
static void tile_checkerboard(struct desk *desk, int32_t count) {
	send_squares(desk, count, 4);
}

static void rectangles(struct desk *desk, int32_t count) {
	struct random random = {1};
	for (int32_t i = 0; i < count; i++) {
		const int32_t x = 8 * random_between(&random, 0, DESK_WIDTH / 8 - 1);
		touch(desk, x, 8 * random_between(&random, 0, DESK_HEIGHT / 8 - 1), 1 + i % 3, 1 + i % 4);
	}
	commit_and_show(desk);
}

static void commits(struct desk *desk, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		const pixman_box32_t box = square(i, 4);
		touch(desk, box.x1, box.y1, 4, 4);
		expect_ok(desk, dmg_surface_commit(desk->surfaces[0]));
	}
	show(desk);
}

/* Each starts and ends on a row of its own, which cuts all the others into bands. */
static void staggered_bars(struct desk *desk, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		touch(desk, i * 8 % DESK_WIDTH, i % 239 * 2, 1, DESK_HEIGHT / 2);
	}
	commit_and_show(desk);
}

/* These merge into a few boxes, so the damage stays exact. */
static void overlapping_bars(struct desk *desk, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		touch(desk, i % 4 * 8, i % 499, 1, DESK_HEIGHT / 2);
	}
	commit_and_show(desk);
}

/* A subsurface that declares the largest buffer, shrinks it and never brings its pixels. */
static struct dmg_surface *add_vast(struct desk *desk, int32_t side, int32_t x, int32_t y) {
	struct dmg_surface *surface = NULL;
	expect_ok(desk, dmg_surface_create(NULL, &surface));
	expect_ok(desk, dmg_surface_attach(surface, DMG_MAX_SIDE, DMG_MAX_SIDE, false));
	expect_ok(desk, dmg_surface_set_destination(surface, side, side));
	place(desk, surface, x, y);
	return desk->surfaces[desk->surface_count++] = surface;
}

static void bars_in_the_largest_buffer(struct desk *desk, int32_t count) {
	struct dmg_surface *surface = add_vast(desk, 1000, 0, 0);
	commit_and_show(desk);
	for (int32_t i = 0; i < count; i++) {
		dmg_surface_damage_buffer(surface, i % 255 * 128, i % 16000, 1, 16000);
	}
	expect_ok(desk, dmg_surface_commit(surface));
	commit_and_show(desk);
}

static void damage_vast_buffers(struct desk *desk, int32_t count, int32_t rectangles_in_each) {
	for (int32_t i = 0; i < count; i++) {
		add_vast(desk, 8, i % 100 * 16, i / 100 * 16);
	}
	commit_and_show(desk);
	for (int32_t i = 1; i <= count; i++) {
		for (int32_t j = 0; j < rectangles_in_each; j++) {
			dmg_surface_damage_buffer(desk->surfaces[i], j * 7919 % 32000, j * 107, 1, 1);
		}
		expect_ok(desk, dmg_surface_commit(desk->surfaces[i]));
	}
	commit_and_show(desk);
}

/* Just too many rectangles in each to be kept exactly. */
static void largest_buffers(struct desk *desk, int32_t count) {
	damage_vast_buffers(desk, count, 300);
}

/* Just too many to be kept in the surface itself. */
static void damaged_subsurfaces(struct desk *desk, int32_t count) {
	damage_vast_buffers(desk, count, 10);
}

static void checkerboard_under_a_blur(struct desk *desk, int32_t count) {
	struct dmg_node *root = dmg_scene_root(desk->scene);
	for (int32_t i = 0; i < 2; i++) {
		struct dmg_node *glass = NULL;
		expect_ok(desk,
			dmg_node_create_color(root, DESK_BLUR_WIDTH, DESK_HEIGHT, (pixman_color_t){0}, &glass));
		expect_ok(desk, dmg_node_set_backdrop_radius(glass, 1 + 200 * i));
	}
	show(desk);
	send_squares(desk, count, 4);
}

static void opaque_checkerboard(struct desk *desk, int32_t count) {
	pixman_box32_t *boxes = calloc((size_t)count, sizeof(*boxes));
	for (int32_t i = 0; boxes != NULL && i < count; i++) {
		boxes[i] = square(i, 1);
	}
	pixman_region32_t region;
	pixman_region32_init(&region);
	expect_ok(desk, dmg_region_set_boxes(&region, (struct dmg_boxes){boxes, (size_t)count}));
	free(boxes);
	struct dmg_surface *surface = add_dot(desk, DESK_WIDTH, DESK_HEIGHT, false);
	dmg_surface_set_opaque_region(surface, &region);
	dmg_surface_set_opaque_region(desk->surfaces[0], &region);
	pixman_region32_fini(&region);
	place(desk, surface, 0, DESK_HEIGHT / 2);
	commit_and_show(desk);
}

static void scaled_dot(struct desk *desk, int32_t side) {
	place(desk, add_scaled(desk, 0, side, side, false), 100 - side / 2, 100);
	place(desk, add_dot(desk, side, side, false), 100 - side / 2, 500);
	commit_and_show(desk);
	expect(desk,
		dmg_surface_set_destination(desk->surfaces[1], DMG_MAX_SIDE + 1, 1) == DMG_ERROR_TOO_LARGE);
}

static void scatter(struct desk *desk, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		place(desk, add_dot(desk, 16, 16, i % 2 == 0), i * 37 % DESK_WIDTH, i * 53 % DESK_HEIGHT);
	}
	commit_and_show(desk);
}

/* Restacks and moves every subsurface. */
static void shuffle(struct desk *desk) {
	struct random random = {2};
	for (int32_t i = 1; i < desk->surface_count; i++) {
		struct dmg_surface *surface = desk->surfaces[i];
		const struct dmg_surface_state *state = dmg_surface_current(surface);
		dmg_subsurface_set_position(surface, state->x + 1, state->y + 1);
		struct dmg_surface *sibling = desk->surfaces[random_between(&random, 0, i - 1)];
		expect_ok(desk, dmg_subsurface_place_above(surface, sibling));
	}
	commit_and_show(desk);
}

static void scattered_subsurfaces(struct desk *desk, int32_t count) {
	scatter(desk, count);
	shuffle(desk);
}

static void pile(struct desk *desk, int32_t count, int32_t side, bool is_opaque) {
	for (int32_t i = 0; i < count; i++) {
		place(desk, add_dot(desk, side, side, is_opaque), 0, 0);
	}
	commit_and_show(desk);
}

static void piled_subsurfaces(struct desk *desk, int32_t count) {
	pile(desk, count, 1000, true);
	shuffle(desk);
}

/* What a compositor asks before it sends frame callbacks. */
static void questions_about_a_pile(struct desk *desk, int32_t count) {
	pile(desk, count, 16, false);
	for (int32_t i = 0; i < desk->surface_count; i++) {
		expect(desk, dmg_output_shows_surface(desk->output, desk->surfaces[i]));
	}
}

/* Each large subsurface shows a sliver of the one beneath. */
static void staircase(struct desk *desk, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		place(desk, add_dot(desk, 900, 500, true), i * 1000 / count, i * 500 / count);
	}
	commit_and_show(desk);
}

static void lattice(struct desk *desk, int32_t count) {
	for (int32_t i = 0; i < count; i += 2) {
		place(desk, add_dot(desk, 1, DESK_HEIGHT, true), i % DESK_WIDTH, 0);
		place(desk, add_dot(desk, DESK_WIDTH, 1, true), 0, i % DESK_HEIGHT);
	}
	commit_and_show(desk);
}

static void checkerboard_under_a_lattice(struct desk *desk, int32_t count) {
	lattice(desk, count);
	send_squares(desk, count, 8);
}

static void checkerboard_over_a_pile(struct desk *desk, int32_t count) {
	pile(desk, count, DESK_WIDTH, true);
	for (int32_t i = 1; i <= count; i++) {
		expect_ok(desk, dmg_subsurface_place_below(desk->surfaces[i], desk->surfaces[0]));
	}
	commit_and_show(desk);
	send_squares(desk, count, 8);
}

/* Chains that reach the limit, and try to pass it. */
static void nesting(struct desk *desk, int32_t count) {
	struct dmg_surface *parent = desk->surfaces[0];
	for (int32_t i = 0, depth = 0; i < count; i++, depth++) {
		struct dmg_surface *surface = add_dot(desk, 8, 8, false);
		if (depth == DMG_MAX_DEPTH) {
			expect(desk, dmg_subsurface_link(surface, parent) == DMG_ERROR_TOO_DEEP);
			parent = desk->surfaces[0];
			depth = 0;
		}
		expect_ok(desk, dmg_subsurface_link(surface, parent));
		dmg_subsurface_set_position(surface, depth == 0 ? i / 8 : 2, 3);
		dmg_subsurface_set_synchronized(surface, false);
		expect_ok(desk, dmg_surface_commit(surface));
		expect_ok(desk, dmg_surface_commit(parent));
		parent = surface;
	}
	show(desk);
}

/* Returns a subsurface that has all the others for its children. */
static struct dmg_surface *add_family(struct desk *desk, int32_t count) {
	struct dmg_surface *head = add_dot(desk, 8, 8, true);
	for (int32_t i = 1; i < count; i++) {
		struct dmg_surface *child = add_dot(desk, 8, 8, true);
		expect_ok(desk, dmg_subsurface_link(child, head));
		dmg_subsurface_set_position(child, i % 100 * 10, i / 100 * 10);
		dmg_subsurface_set_synchronized(child, i % 2 == 0);
		expect_ok(desk, dmg_surface_commit(child));
	}
	place(desk, head, 0, 0);
	return head;
}

static void relinked_family(struct desk *desk, int32_t count) {
	struct dmg_surface *head = add_family(desk, count);
	for (int32_t i = 0; i < count; i++) {
		dmg_subsurface_unlink(head);
		place(desk, head, 5, 5);
	}
	commit_and_show(desk);
}

static void resynchronized_family(struct desk *desk, int32_t count) {
	struct dmg_surface *head = add_family(desk, count);
	for (int32_t i = 0; i < 2 * count; i++) {
		dmg_subsurface_set_synchronized(head, i % 2 == 0);
	}
	commit_and_show(desk);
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
	{"scaled-dot", scaled_dot, DMG_MAX_SIDE},
	{"largest-buffers", largest_buffers, 1000},
	{"damaged-subsurfaces", damaged_subsurfaces, 10000},
	{"checkerboard-under-a-blur", checkerboard_under_a_blur, 64800},
	{"scattered-subsurfaces", scattered_subsurfaces, 10000},
	{"piled-subsurfaces", piled_subsurfaces, 10000},
	{"questions-about-a-pile", questions_about_a_pile, 10000},
	{"staircase", staircase, 10000},
	{"checkerboard-under-a-lattice", checkerboard_under_a_lattice, 10000},
	{"checkerboard-over-a-pile", checkerboard_over_a_pile, 10000},
	{"nesting", nesting, 10000},
	{"relinked-family", relinked_family, 10000},
	{"resynchronized-family", resynchronized_family, 10000},
};
const int shape_count = sizeof(shapes) / sizeof(*shapes);
