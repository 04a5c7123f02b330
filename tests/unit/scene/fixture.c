/* A scene on one output, with helpers that add nodes and check frames. */
#include "fixture.h"

#include <string.h>

enum {
	WIDTH = 400,
	HEIGHT = 300,
	MAX_SURFACES = 300,
	MAX_IMAGES = 32,
	MAX_DISPLAYS = 4,
};

struct dmg_scene *scene;
struct dmg_node *root;
struct dmg_tracker *tracker;
struct dmg_output *output;
pixman_image_t *screen;

static struct dmg_surface *surfaces[MAX_SURFACES];
static size_t surface_count;
static pixman_image_t *images[MAX_IMAGES];
static size_t image_count;
static struct dmg_tracker *trackers[MAX_DISPLAYS];
static size_t tracker_count;

struct display add_display(void) {
	struct display display = {.image = make_image(PIXMAN_a8r8g8b8, WIDTH, HEIGHT, 0)};
	ck_assert_uint_lt(tracker_count, MAX_DISPLAYS);
	assert_ok(dmg_tracker_create(WIDTH, HEIGHT, NULL, &display.tracker));
	trackers[tracker_count++] = display.tracker;
	assert_ok(dmg_output_create(scene, display.tracker, &display.output));
	assert_damage_on(display, WHOLE);
	return display;
}

static void set_up(void) {
	assert_ok(dmg_scene_create(&scene));
	root = dmg_scene_root(scene);
	const struct display first = add_display();
	tracker = first.tracker;
	output = first.output;
	screen = first.image;
}

static void tear_down(void) {
	while (surface_count > 0) {
		dmg_surface_destroy(surfaces[--surface_count]);
	}
	dmg_scene_destroy(scene);
	while (tracker_count > 0) {
		dmg_tracker_destroy(trackers[--tracker_count]);
	}
	while (image_count > 0) {
		pixman_image_unref(images[--image_count]);
	}
}

void use_fixture(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
}

struct dmg_node *add_group(struct dmg_node *parent) {
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_group(parent, &node));
	return node;
}

struct dmg_node *add_color(pixman_box32_t box, uint32_t pixel) {
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_color(
		root, box.x2 - box.x1, box.y2 - box.y1, color_from_pixel(pixel), &node));
	dmg_node_move(node, box.x1, box.y1);
	return node;
}

static void draw_nothing(void *data, pixman_image_t *target, const struct dmg_draw *draw) {
	(void)data;
	(void)target;
	(void)draw;
}

struct dmg_node *add_drawn(pixman_box32_t box) {
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_drawn(root, box.x2 - box.x1, box.y2 - box.y1, draw_nothing, &node));
	dmg_node_move(node, box.x1, box.y1);
	return node;
}

struct dmg_node *add_surface(struct dmg_surface *surface, int32_t x, int32_t y) {
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_surface(root, surface, &node));
	dmg_node_move(node, x, y);
	return node;
}

struct dmg_node *add_buffer(pixman_box32_t box, uint32_t pixel) {
	const int32_t width = box.x2 - box.x1, height = box.y2 - box.y1;
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_buffer(root, width, height, &node));
	dmg_node_move(node, box.x1, box.y1);
	show_image(
		node, make_image(pixel >= BLACK ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8, width, height, pixel));
	return node;
}

struct dmg_node *put_in(struct dmg_node *group, struct dmg_node *node) {
	assert_ok(dmg_node_reparent(node, group));
	return node;
}

pixman_image_t *make_image(
	pixman_format_code_t format, int32_t width, int32_t height, uint32_t pixel) {
	ck_assert_uint_lt(image_count, MAX_IMAGES);
	pixman_image_t *image = pixman_image_create_bits(format, width, height, NULL, 0);
	fill_image(image, rect(0, 0, width, height), pixel);
	return images[image_count++] = image;
}

void fill_image(pixman_image_t *image, pixman_box32_t box, uint32_t pixel) {
	const pixman_color_t color = color_from_pixel(pixel);
	ck_assert(pixman_image_fill_boxes(PIXMAN_OP_SRC, image, &color, 1, &box));
}

void show_image(struct dmg_node *node, pixman_image_t *image) {
	const struct dmg_buffer buffer = {.size = sizeof(buffer), .image = image};
	assert_ok(dmg_node_set_buffer(node, &buffer, NULL));
}

struct dmg_surface *make_surface(int32_t width, int32_t height, uint32_t pixel) {
	struct dmg_surface *surface = NULL;
	assert_ok(dmg_surface_create(NULL, &surface));
	ck_assert_uint_lt(surface_count, MAX_SURFACES);
	surfaces[surface_count++] = surface;
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	for (int32_t i = 0; i < width * height; i++) {
		pixman_image_get_data(image)[i] = pixel;
	}
	dmg_surface_set_image(surface, image);
	pixman_image_unref(image);
	assert_ok(dmg_surface_attach(surface, width, height, false));
	assert_ok(dmg_surface_commit(surface));
	return surface;
}

struct dmg_surface *make_child(struct dmg_surface *parent, pixman_box32_t box, uint32_t pixel) {
	struct dmg_surface *child = make_surface(box.x2 - box.x1, box.y2 - box.y1, pixel);
	assert_ok(dmg_subsurface_link(child, parent));
	dmg_subsurface_set_synchronized(child, false);
	dmg_subsurface_set_position(child, box.x1, box.y1);
	assert_ok(dmg_surface_commit(parent));
	return child;
}

void destroy_surface(struct dmg_surface *surface) {
	for (size_t i = 0; i < surface_count; i++) {
		surfaces[i] = surfaces[i] == surface ? NULL : surfaces[i];
	}
	dmg_surface_destroy(surface);
}

void commit_damage(struct dmg_surface *surface, pixman_box32_t box) {
	dmg_surface_damage_buffer(surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	assert_ok(dmg_surface_commit(surface));
}

void commit_opaque(struct dmg_surface *surface, pixman_box32_t box) {
	pixman_region32_t region;
	pixman_region32_init_rects(&region, &box, 1);
	dmg_surface_set_opaque_region(surface, &region);
	pixman_region32_fini(&region);
	assert_ok(dmg_surface_commit(surface));
}

static struct dmg_frame *paint_frame(struct display display) {
	struct dmg_frame *frame = NULL;
	assert_ok(dmg_output_update(display.output));
	assert_ok(dmg_tracker_begin_age(display.tracker, 1, &frame));
	assert_ok(dmg_output_paint(display.output, display.image, dmg_frame_repaint(frame)));

	pixman_image_t *full = pixman_image_create_bits(PIXMAN_a8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	assert_ok(dmg_output_paint(display.output, full, BOXES(rect(0, 0, WIDTH, HEIGHT))));
	ck_assert_msg(memcmp(pixman_image_get_data(display.image), pixman_image_get_data(full),
					  sizeof(uint32_t) * WIDTH * HEIGHT) == 0,
		"the frame differs from a full repaint");
	pixman_image_unref(full);
	return frame;
}

void run_checked_frame(void) {
	assert_ok(dmg_frame_commit(paint_frame((struct display){tracker, output, screen})));
}

bool next_damage_is(struct dmg_boxes expected) {
	return next_damage_on_is((struct display){tracker, output, screen}, expected);
}

bool next_damage_on_is(struct display display, struct dmg_boxes expected) {
	struct dmg_frame *frame = paint_frame(display);
	const bool matches = boxes_match(dmg_frame_damage(frame), expected);
	assert_ok(dmg_frame_commit(frame));
	return matches;
}

uint32_t pixel_at(int32_t x, int32_t y) {
	return image_pixel(screen, x, y);
}

uint32_t image_pixel(pixman_image_t *image, int32_t x, int32_t y) {
	return pixman_image_get_data(image)[y * pixman_image_get_width(image) + x];
}

int32_t count_pixels(uint32_t pixel) {
	const uint32_t *pixels = pixman_image_get_data(screen);
	int32_t count = 0;
	for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
		count += pixels[i] == pixel;
	}
	return count;
}

static int64_t boxes_total_area(const pixman_box32_t *boxes, size_t count) {
	int64_t area = 0;
	for (size_t i = 0; i < count; i++) {
		area += (int64_t)(boxes[i].x2 - boxes[i].x1) * (boxes[i].y2 - boxes[i].y1);
	}
	return area;
}

static int64_t region_area(pixman_region32_t *region) {
	int count = 0;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
	return boxes_total_area(boxes, (size_t)count);
}

bool boxes_match(struct dmg_boxes boxes, struct dmg_boxes expected) {
	pixman_region32_t got, wanted;
	pixman_region32_init_rects(&got, boxes.items, (int)boxes.count);
	pixman_region32_init_rects(&wanted, expected.items, (int)expected.count);
	const bool matches = pixman_region32_equal(&got, &wanted) &&
		region_area(&got) == boxes_total_area(boxes.items, boxes.count);
	pixman_region32_fini(&got);
	pixman_region32_fini(&wanted);
	return matches;
}

const struct dmg_plan *plan_box(pixman_box32_t box) {
	const struct dmg_plan *plan = NULL;
	assert_ok(dmg_output_plan(output, one_box(&box), &plan));
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_boxes opaque = plan->draws[i]->opaque_clip;
		const struct dmg_boxes blend = plan->draws[i]->blend_clip;
		pixman_region32_t both, blended;
		pixman_region32_init_rects(&both, opaque.items, (int)opaque.count);
		pixman_region32_init_rects(&blended, blend.items, (int)blend.count);
		pixman_region32_union(&both, &both, &blended);
		pixman_region32_intersect_rect(
			&both, &both, 0, 0, (unsigned)bounds.x2, (unsigned)bounds.y2);
		ck_assert(pixman_region32_not_empty(&both));
		ck_assert_int_eq(region_area(&both),
			boxes_total_area(opaque.items, opaque.count) +
				boxes_total_area(blend.items, blend.count));
		pixman_region32_fini(&both);
		pixman_region32_fini(&blended);
	}
	return plan;
}
