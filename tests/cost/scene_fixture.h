/* A compositor whose scene is made of batches of like nodes, for measuring what frames cost. */
#ifndef TESTS_COST_SCENE_FIXTURE_H
#define TESTS_COST_SCENE_FIXTURE_H

#include <damage/damage.h>

enum {
	MAX_BATCHES = 8,
	MAX_BACKDROP_SQUARES = 32,
	/* Of any buffer. */
	MAX_BUFFER_SIDE = 2048,
};

enum batch_content {
	CONTENT_COLOR,
	/* Surfaces with a buffer of their own size, of one pixel, or of half their size. */
	CONTENT_BUFFER,
	CONTENT_PIXEL,
	CONTENT_SCALED,
	/* Buffer nodes with a buffer of their own size. */
	CONTENT_BUFFER_NODE,
};

enum batch_opacity {
	BATCH_TRANSLUCENT,
	BATCH_OPAQUE,
	/* A surface that declares all but a border opaque. */
	BATCH_OPAQUE_INSIDE,
};

/*
 * `count` rectangles, each a step from the last. Positions wrap around inside `range_x` by
 * `range_y` from the first. With both steps at SCATTER they are random there.
 */
struct pattern {
	int32_t count;
	int32_t x, y, width, height;
	int32_t step_x, step_y, range_x, range_y;
};

#define SCATTER INT32_MIN

struct batch_spec {
	struct pattern pattern;
	enum batch_content content;
	enum batch_opacity opacity;
	int32_t backdrop_radius;
};

/* Zeroes mean none. A fade is what is missing from an opacity of 255. */
struct batch_effects {
	/* For each node. */
	int32_t corner_radius;
	uint8_t fade, surface_fade;
	/* Limits its blur to a checkerboard of up to this many squares a side. */
	int32_t backdrop_squares;
	bool is_placed_in_group;
	/* For the batch's group, which is clipped to its pattern if it has corners. */
	int32_t group_corner_radius;
	uint8_t group_fade;
	double scale, offset;
	enum dmg_filter filter;
	/* For every other node. */
	enum dmg_presentation presentation;
};

struct batch {
	struct batch_spec spec;
	struct dmg_node *group;
	struct dmg_node **nodes;
	struct dmg_surface **surfaces;
	/* What is given to buffer nodes. */
	struct dmg_buffer buffer;
};

struct scene_fixture {
	struct dmg_scene *scene;
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	pixman_box32_t bounds;
	/* The first shows the last frame. */
	pixman_image_t *buffers[2];
	struct batch batches[MAX_BATCHES];
	int32_t batch_count;
	/*
	 * If set, the same pixels are shown but nothing is declared opaque, so nothing is culled. What
	 * would be on a plane is painted.
	 */
	bool is_unculled;
};

/* Any failed call aborts. */
void scene_fixture_init(struct scene_fixture *fixture, int32_t width, int32_t height);
void scene_fixture_finish(struct scene_fixture *fixture);

pixman_box32_t pattern_box(const struct pattern *pattern, int32_t index);

/* Adds a batch on top. */
struct batch *scene_fixture_add(struct scene_fixture *fixture, struct batch_spec spec);
void scene_fixture_remove_last(struct scene_fixture *fixture);

/* Replaces the batch's effects. */
void scene_fixture_set_effects(const struct scene_fixture *fixture, const struct batch *batch,
	const struct batch_effects *effects);

/* Puts each of the first `count` nodes this far from its place in the pattern. */
void batch_move(const struct batch *batch, int32_t count, int32_t dx, int32_t dy);

/* Commits these rectangles as damage on each of the first `count` surfaces or buffers. */
void batch_damage(const struct batch *batch, int32_t count, struct dmg_boxes boxes);

/* Updates, and paints a frame into the older buffer. */
void scene_fixture_run_frame(struct scene_fixture *fixture);

/* Paints everything with dmg_output_paint(). */
void scene_fixture_paint_all(struct scene_fixture *fixture, pixman_image_t *target);

/* Whether the last frame has these pixels. */
bool scene_fixture_shows(const struct scene_fixture *fixture, pixman_image_t *image);

#endif
