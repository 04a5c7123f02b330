/* A scene as plain data, and a naive painter for it that shares no code with the library. */
#ifndef TESTS_SCENE_MODEL_H
#define TESTS_SCENE_MODEL_H

#include <damage/output.h>

#include "support/box.h"
#include "support/random.h"

enum {
	MAX_ITEMS = 32,
	MAX_OUTPUTS = 2,
	REGION_BOXES = 3,
	/* Positions and scales count 65,536ths. */
	UNIT = 65536,
	ITEM_SIDE = 36,
	VIEW_SIDE = 80,
	VIEW_PIXELS = VIEW_SIDE * VIEW_SIDE
};

enum kind {
	UNUSED,
	GROUP,
	COLOR,
	DRAWN,
	BUFFER,
	SURFACE,
	SUBSURFACE
};

/* An output's geometry. The size is that of its buffer. */
struct view {
	int32_t width, height, x, y, scale_120;
	enum dmg_transform transform;
	/* Into model::outputs and item::on_output. */
	int32_t index;
	/*
	 * For each pixel, a bit for each item that a full plan takes as opaque there. How much of an
	 * opaque region is used is the library's choice, and shows in a hole or if the region is false.
	 */
	const uint32_t *taken_as_opaque;
};

struct item_on_output {
	enum dmg_presentation node, surface;
	/* Whether its last visibility change said that it is shown. */
	bool is_reported;
};

struct item {
	enum kind kind;
	struct model *model;
	struct item *parent;
	/* From the bottom up. An item that is not a group is in its own stack. */
	struct item *stack[MAX_ITEMS];
	int32_t stack_count;

	int32_t x, y, width, height, outset, radius;
	bool visible, clipped;
	pixman_box32_t clip;
	uint8_t opacity;
	enum dmg_placement placement;
	enum dmg_filter filter;
	uint32_t color;

	int32_t fraction_x, fraction_y, scale, corner_radius;
	enum dmg_filter scale_filter;
	uint8_t group_opacity, surface_opacity;
	bool has_backdrop_region;
	/* These may overlap. */
	pixman_box32_t backdrop_region[REGION_BOXES];
	struct item_on_output on_output[MAX_OUTPUTS];

	/* The content of a surface, a buffer or a caller-drawn node, with a stride of ITEM_SIDE pixels.
	 */
	uint32_t pixels[ITEM_SIDE * ITEM_SIDE];
	int32_t buffer_width, buffer_height, buffer_scale;
	enum dmg_transform transform;
	bool attached, is_opaque, has_source;
	/* What is shown of the upright buffer, in 1/256 of its pixels. */
	pixman_box32_t crop;
	/* The part of the upright buffer that is kept opaque. */
	pixman_box32_t opaque_box;

	struct dmg_node *node;
	struct dmg_surface *surface;
};

struct model_options {
	bool blurs;
	/* Whether declared opaque regions may contain translucent pixels. */
	bool false_opaque;
	/* Whether to use buffer nodes and all that random_effects.c does. */
	bool effects;
};

struct model {
	/* The first is the root. */
	struct item items[MAX_ITEMS];
	uint32_t background;
	struct dmg_scene *scene;
	struct dmg_output *outputs[MAX_OUTPUTS];
	/* The output that the library is painting. */
	const struct view *painting;
	struct random random;
	/* Proportional to the number of items, so that a few still overlap. */
	int32_t position_range;
	struct model_options uses;
};

static inline int32_t saturate(int64_t value) {
	return (int32_t)(value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : value);
}

static inline int32_t clamp(int32_t value, int32_t low, int32_t high) {
	return value < low ? low : value > high ? high : value;
}

static inline pixman_box32_t clamp_box(pixman_box32_t box, pixman_box32_t clip) {
	return (pixman_box32_t){clamp(box.x1, clip.x1, clip.x2), clamp(box.y1, clip.y1, clip.y2),
		clamp(box.x2, clip.x1, clip.x2), clamp(box.y2, clip.y1, clip.y2)};
}

static inline int64_t floor_divide(int64_t dividend, int64_t divisor) {
	return dividend / divisor - (dividend % divisor < 0);
}

static inline uint32_t item_bit(const struct item *item) {
	return 1U << (item - item->model->items);
}

/* Paints the whole view, with a stride of VIEW_SIDE pixels. */
void model_paint(const struct model *model, const struct view *view, uint32_t *pixels);

/* Returns NULL if the surface is no item's. */
struct item *model_find_surface(struct model *model, const struct dmg_surface *surface);

#endif
