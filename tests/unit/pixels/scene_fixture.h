/* A scene that shows one surface on one output, to reach the resampler and the blur. */
#ifndef TESTS_UNIT_PIXELS_SCENE_FIXTURE_H
#define TESTS_UNIT_PIXELS_SCENE_FIXTURE_H

#include <damage/output.h>

#include "canvas.h"

struct scene_fixture {
	struct dmg_tracker *tracker;
	struct dmg_scene *scene;
	struct dmg_output *output;
	struct dmg_surface *surface;
	struct dmg_node *node;
};

/* The output has the size of the target, and the surface has committed the picture. */
static inline struct scene_fixture scene_fixture_create(
	const struct canvas *target, const struct canvas *picture, bool is_opaque) {
	struct scene_fixture fixture;
	assert_ok(dmg_tracker_create(target->width, target->height, NULL, &fixture.tracker));
	assert_ok(dmg_scene_create(&fixture.scene));
	assert_ok(dmg_output_create(fixture.scene, fixture.tracker, &fixture.output));
	assert_ok(dmg_surface_create(NULL, &fixture.surface));
	assert_ok(
		dmg_node_create_surface(dmg_scene_root(fixture.scene), fixture.surface, &fixture.node));
	assert_ok(dmg_surface_attach(fixture.surface, picture->width, picture->height, is_opaque));
	assert_ok(dmg_surface_commit(fixture.surface));
	dmg_surface_set_image(fixture.surface, picture->image);
	return fixture;
}

/* Adds a top node that blurs its backdrop and draws nothing. */
static inline struct dmg_node *scene_fixture_add_blur(
	const struct scene_fixture *fixture, pixman_box32_t box, int32_t radius) {
	struct dmg_node *node;
	assert_ok(dmg_node_create_drawn(
		dmg_scene_root(fixture->scene), box.x2 - box.x1, box.y2 - box.y1, NULL, &node));
	dmg_node_move(node, box.x1, box.y1);
	assert_ok(dmg_node_set_backdrop_radius(node, radius));
	return node;
}

static inline void scene_fixture_destroy(const struct scene_fixture *fixture) {
	dmg_scene_destroy(fixture->scene);
	dmg_surface_destroy(fixture->surface);
	dmg_tracker_destroy(fixture->tracker);
}

static inline pixman_box32_t canvas_box(const struct canvas *canvas) {
	return (pixman_box32_t){0, 0, canvas->width, canvas->height};
}

static inline uint32_t *word_at(const struct canvas *canvas, int32_t x, int32_t y) {
	return (uint32_t *)(void *)canvas_row(canvas, y) + x;
}

/* A copy in a8r8g8b8, made by pixman. */
static inline struct canvas as_argb(struct random *random, const struct canvas *canvas) {
	struct canvas copy = canvas_create(random, PIXMAN_a8r8g8b8, canvas->width, canvas->height);
	const pixman_box32_t all = canvas_box(canvas);
	composite(
		PIXMAN_OP_SRC, copy.image, (struct dmg_boxes){&all, 1}, canvas->image, all, 0, 0, 255);
	return copy;
}

static inline int32_t clamp_index(int64_t index, int32_t count) {
	return index < 0 ? 0 : index >= count ? count - 1 : (int32_t)index;
}

#endif
