/* A scene on one output, for the tests with fixed inputs. */
#ifndef TESTS_SCENE_FIXTURE_H
#define TESTS_SCENE_FIXTURE_H

#include <damage/output.h>

#include "support/suite.h"

#define BLACK 0xff000000U
#define WHITE 0xffffffffU
#define RED 0xffff0000U
#define GREEN 0xff00ff00U
#define BLUE 0xff0000ffU
#define HALF_BLACK 0x80000000U

/* All of the output. */
#define WHOLE rect(0, 0, 400, 300)

static inline pixman_box32_t rect(int32_t x, int32_t y, int32_t width, int32_t height) {
	return (pixman_box32_t){x, y, x + width, y + height};
}

static inline struct dmg_boxes one_box(const pixman_box32_t *box) {
	return (struct dmg_boxes){.items = box, .count = 1};
}

/* A region of one box, which needs no freeing. */
#define REGION(box) (&(pixman_region32_t){(box), NULL})

static inline pixman_color_t color_from_pixel(uint32_t pixel) {
	return (pixman_color_t){.red = (uint16_t)((pixel >> 16 & 255) * 257),
		.green = (uint16_t)((pixel >> 8 & 255) * 257),
		.blue = (uint16_t)((pixel & 255) * 257),
		.alpha = (uint16_t)((pixel >> 24) * 257)};
}

/* Created for each test, with a 400x300 output whose first frame has been committed. */
extern struct dmg_scene *scene;
extern struct dmg_node *root;
extern struct dmg_tracker *tracker;
extern struct dmg_output *output;
extern pixman_image_t *screen;

/* An output with its tracker and its one buffer. */
struct display {
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	pixman_image_t *image;
};

void use_fixture(TCase *tests);

/* A further output like the first, which is freed after the test. */
struct display add_display(void);

struct dmg_node *add_group(struct dmg_node *parent);
struct dmg_node *add_color(pixman_box32_t box, uint32_t pixel);
struct dmg_node *add_drawn(pixman_box32_t box);
struct dmg_node *add_surface(struct dmg_surface *surface, int32_t x, int32_t y);
/* A buffer node of one colour, shown pixel for pixel. Its format has alpha unless it is opaque. */
struct dmg_node *add_buffer(pixman_box32_t box, uint32_t pixel);
/* Reparents the node, and returns it. */
struct dmg_node *put_in(struct dmg_node *group, struct dmg_node *node);

/* An image of one colour, which is freed after the test. */
pixman_image_t *make_image(
	pixman_format_code_t format, int32_t width, int32_t height, uint32_t pixel);
void fill_image(pixman_image_t *image, pixman_box32_t box, uint32_t pixel);
/* Gives a buffer node the whole image, with all of it damaged. */
void show_image(struct dmg_node *node, pixman_image_t *image);

/* A committed surface of one colour, with an alpha channel. It is freed after the test. */
struct dmg_surface *make_surface(int32_t width, int32_t height, uint32_t pixel);
/* The same as a desynchronized subsurface, and commits the parent. */
struct dmg_surface *make_child(struct dmg_surface *parent, pixman_box32_t box, uint32_t pixel);
void destroy_surface(struct dmg_surface *surface);
void commit_damage(struct dmg_surface *surface, pixman_box32_t box);
void commit_opaque(struct dmg_surface *surface, pixman_box32_t box);

/* Runs a frame of age 1 on `screen`, and checks that it equals a full repaint. */
void run_checked_frame(void);
uint32_t pixel_at(int32_t x, int32_t y);
uint32_t image_pixel(pixman_image_t *image, int32_t x, int32_t y);
/* How many pixels of `screen` have this value. */
int32_t count_pixels(uint32_t pixel);

/* Plans one box, and checks that each draw's clips are disjoint and inside the output. */
const struct dmg_plan *plan_box(pixman_box32_t box);

/* Whether the boxes are disjoint and cover the same pixels as `expected`, which may overlap. */
bool boxes_match(struct dmg_boxes boxes, struct dmg_boxes expected);
bool next_damage_is(struct dmg_boxes expected);
bool next_damage_on_is(struct display display, struct dmg_boxes expected);

#define BOXES(...) \
	((struct dmg_boxes){.items = (const pixman_box32_t[]){__VA_ARGS__}, \
		.count = sizeof((const pixman_box32_t[]){__VA_ARGS__}) / sizeof(pixman_box32_t)})
#define assert_boxes(boxes, ...) ck_assert(boxes_match((boxes), BOXES(__VA_ARGS__)))
/* Runs a frame, whose damage must be exactly these boxes. */
#define assert_damage(...) ck_assert(next_damage_is(BOXES(__VA_ARGS__)))
#define assert_damage_on(display, ...) ck_assert(next_damage_on_is((display), BOXES(__VA_ARGS__)))
#define assert_invalid(call) ck_assert_int_eq((call), DMG_ERROR_INVALID)
#define assert_idle() ck_assert_int_eq(dmg_output_update(output), DMG_IDLE)

#endif
