/* A scene that shows one surface on one output, to reach the painter's pixel work. */
#ifndef TESTS_UNIT_PIXELS_EASEL_H
#define TESTS_UNIT_PIXELS_EASEL_H

#include <damage/output.h>

#include "canvas.h"

struct easel {
	struct dmg_tracker *tracker;
	struct dmg_scene *scene;
	struct dmg_output *output;
	struct dmg_surface *surface;
	struct dmg_node *node;
};

/* The output has the size of the target, and the surface has committed the picture. */
static inline struct easel easel_create(
	const struct canvas *target, const struct canvas *picture, bool is_opaque) {
	struct easel easel;
	assert_ok(dmg_tracker_create(target->width, target->height, NULL, &easel.tracker));
	assert_ok(dmg_scene_create(&easel.scene));
	assert_ok(dmg_output_create(easel.scene, easel.tracker, &easel.output));
	assert_ok(dmg_surface_create(NULL, &easel.surface));
	assert_ok(dmg_node_create_surface(dmg_scene_root(easel.scene), easel.surface, &easel.node));
	assert_ok(dmg_surface_attach(easel.surface, picture->width, picture->height, is_opaque));
	assert_ok(dmg_surface_commit(easel.surface));
	dmg_surface_set_image(easel.surface, picture->image);
	return easel;
}

/* Puts a node that draws nothing on top. */
static inline struct dmg_node *easel_add_blur(
	const struct easel *easel, pixman_box32_t box, int32_t radius) {
	struct dmg_node *node;
	assert_ok(dmg_node_create_drawn(
		dmg_scene_root(easel->scene), box.x2 - box.x1, box.y2 - box.y1, NULL, &node));
	dmg_node_move(node, box.x1, box.y1);
	assert_ok(dmg_node_set_backdrop_radius(node, radius));
	return node;
}

static inline void easel_destroy(const struct easel *easel) {
	dmg_scene_destroy(easel->scene);
	dmg_surface_destroy(easel->surface);
	dmg_tracker_destroy(easel->tracker);
}

static inline pixman_box32_t all_of(const struct canvas *canvas) {
	return (pixman_box32_t){0, 0, canvas->width, canvas->height};
}

static inline uint32_t *word_at(const struct canvas *canvas, int32_t x, int32_t y) {
	return (uint32_t *)(void *)canvas_row(canvas, y) + x;
}

/* A copy in a8r8g8b8, made by pixman. */
static inline struct canvas as_argb(struct random *random, const struct canvas *canvas) {
	struct canvas copy = canvas_create(random, PIXMAN_a8r8g8b8, canvas->width, canvas->height);
	const pixman_box32_t all = all_of(canvas);
	composite(
		PIXMAN_OP_SRC, copy.image, (struct dmg_boxes){&all, 1}, canvas->image, all, 0, 0, 255);
	return copy;
}

static inline int32_t clamp_index(int64_t index, int32_t count) {
	return index < 0 ? 0 : index >= count ? count - 1 : (int32_t)index;
}

#endif
