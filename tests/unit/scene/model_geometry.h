/* Where the model's items lie on an output. */
#ifndef TESTS_SCENE_MODEL_GEOMETRY_H
#define TESTS_SCENE_MODEL_GEOMETRY_H

#include "model.h"

/* A corner along one axis: in UNITs of layout space, and rounded to the upright output. */
struct coordinate {
	int64_t layout, pixel;
};

/* An item's geometry, with what it inherits. */
struct location {
	const struct view *view;
	const struct item *item;
	struct coordinate corner[2], parent_corner[2];
	int64_t scale;
	enum dmg_placement placement;
};

/* Applies a buffer transform to a box. The size is the buffer's. */
pixman_box32_t model_upright(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height);

/* The inverse of model_upright(). The size is still the buffer's. */
pixman_box32_t upright_to_buffer(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height);

struct location locate(const struct item *item, const struct view *view);

/* The results of these are in output space. */
pixman_box32_t place_content(const struct location *at);
pixman_box32_t place_clip(const struct location *at);
/* For a box that is relative to the item's corner. */
pixman_box32_t place_part(const struct location *at, pixman_box32_t part);
/* For an outset or a backdrop radius. */
int32_t scale_reach(const struct location *at, int32_t distance);
int32_t scale_corner_radius(const struct location *at, pixman_box32_t box);

#endif
