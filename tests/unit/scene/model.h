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

/* An output. Its size is that of its buffer. */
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

	/* The content of a surface or a caller-drawn node, with rows ITEM_SIDE apart. */
	uint32_t pixels[ITEM_SIDE * ITEM_SIDE];
	int32_t buffer_width, buffer_height, buffer_scale;
	enum dmg_transform transform;
	bool attached, lacks_alpha, has_source;
	/* What is shown of the upright buffer, in 1/256 of its pixels. */
	pixman_box32_t crop;
	/* The part of the upright buffer that is kept opaque. */
	pixman_box32_t solid;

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
	/* How far out items are put: the fewer, the closer, so that they still overlap. */
	int32_t spread;
	bool blurs, lies;
};

static inline int32_t saturate(int64_t value) {
	return (int32_t)(value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : value);
}

/* Turns a box of a buffer upright. The size is the buffer's. */
pixman_box32_t model_upright(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height);

/* Paints the whole view, with rows VIEW_SIDE apart. */
void model_paint(const struct model *model, const struct view *view, uint32_t *pixels);

/* The draw function of caller-drawn items. */
void model_draw(void *data, pixman_image_t *target, const struct dmg_draw *draw);

/* changes.c: these keep the model and the library's scene in step. */
struct model *model_create(uint64_t seed, int32_t most_items, bool blurs, bool lies);
void model_destroy(struct model *model);
void model_change(struct model *model);
struct item *model_pick(struct model *model);
void item_move(struct item *item, int32_t x, int32_t y);
void item_declare_opaque(struct item *item);
/* Up to the top surface, so that nothing stays cached. */
void item_commit(const struct item *item);
void item_destroy(struct item *item);

#endif
