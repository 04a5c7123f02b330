/* A scene as plain data, and a naive painter for it that shares no code with the library. */
#ifndef TESTS_SCENE_MODEL_H
#define TESTS_SCENE_MODEL_H

#include <damage/output.h>

#include "support/box.h"
#include "support/random.h"

enum {
	MAX_ITEMS = 32,
	ITEM_SIDE = 36,
	VIEW_SIDE = 80,
	VIEW_PIXELS = VIEW_SIDE * VIEW_SIDE
};

enum kind {
	UNUSED,
	GROUP,
	COLOR,
	DRAWN,
	SURFACE,
	SUBSURFACE
};

/* An output's geometry. The size is that of its buffer. */
struct view {
	int32_t width, height, x, y, scale_120;
	enum dmg_transform transform;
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

	/* The content of a surface or a caller-drawn node, with a stride of ITEM_SIDE pixels. */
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

struct model {
	/* The first is the root. */
	struct item items[MAX_ITEMS];
	uint32_t background;
	struct dmg_scene *scene;
	/* The output that the library is painting. */
	const struct view *painting;
	struct random random;
	/* Proportional to the number of items, so that a few still overlap. */
	int32_t position_range;
	/* Whether to use blurs, and whether declared opaque regions may contain translucent pixels. */
	bool blurs, false_opaque;
};

static inline int32_t saturate(int64_t value) {
	return (int32_t)(value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : value);
}

/* Applies a buffer transform to a box. The size is the buffer's. */
pixman_box32_t model_upright(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height);

/* Paints the whole view, with a stride of VIEW_SIDE pixels. */
void model_paint(const struct model *model, const struct view *view, uint32_t *pixels);

/* The draw function of caller-drawn items. */
void model_draw(void *data, pixman_image_t *target, const struct dmg_draw *draw);

/* random_ops.c: these change both the model and the library's scene. */
struct model *model_create(uint64_t seed, int32_t max_items, bool blurs, bool false_opaque);
void model_destroy(struct model *model);
void model_change(struct model *model);
struct item *model_pick(struct model *model);
void item_move(struct item *item, int32_t x, int32_t y);
void item_declare_opaque(struct item *item);
/* Commits the surface and its ancestors, so that nothing stays cached. */
void item_commit(const struct item *item);
void item_destroy(struct item *item);

#endif
