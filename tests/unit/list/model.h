/* A frame of a draw list as a plain array, and the picture that it makes. */
#ifndef TESTS_UNIT_LIST_MODEL_H
#define TESTS_UNIT_LIST_MODEL_H

#include "rasterizer.h"

enum {
	MODEL_MAX_PRIMITIVES = 4096,
	MODEL_MAX_GROUPS = 1024,
};

/* An item, or one triangle of a mesh. */
struct primitive {
	uint64_t tag, texture;
	bool always_changes, is_triangle;
	/* A triangle's place among the indices. */
	uint32_t first;
	/* A hash of all that decides its pixels, and those pixels. */
	uint32_t color;
	struct mask mask;
	/*
	 * The library chooses how to cut a mesh into items, so upper bounds on damage and on queries
	 * use the box and the hash of the whole mesh. An item has its own here.
	 */
	pixman_box32_t bounds;
	uint32_t bounds_color;
	/* A hash of what it read when its frame ended. */
	uint32_t sampled;
	/* One more than its place in the earlier of two frames that share it by a kept group, or 0. */
	uint32_t kept_id;
};

/* A run of primitives. */
struct model_group {
	uint64_t key;
	size_t start, end;
	bool was_kept;
};

struct model {
	size_t count, group_count;
	int32_t depth;
	struct primitive primitives[MODEL_MAX_PRIMITIVES];
	struct model_group groups[MODEL_MAX_GROUPS];
};

struct picture {
	uint32_t pixels[MASK_HEIGHT][MASK_WIDTH];
};

void model_clear(struct model *model);
void model_add(struct model *model, const struct dmg_item *item, int32_t pitch);
void model_add_mesh(struct model *model, const struct dmg_mesh *mesh, int32_t pitch);
void model_begin_group(struct model *model, uint64_t key);
void model_end_group(struct model *model);
/* The group of `last` that list.h lets `model` keep, or NULL. */
struct model_group *model_find_group(const struct model *model, struct model *last, uint64_t key);
void model_keep_group(struct model *model, struct model *last, struct model_group *group);

/* Fail the test unless the result is the one that testing every primitive gives. */
void model_check_tags(
	const struct model *model, struct dmg_boxes boxes, struct dmg_tags tags, int32_t pitch);
void model_check_ranges(
	const struct model *model, pixman_box32_t box, struct dmg_index_ranges ranges, int32_t pitch);

/* A blend in which every layer shows, and so does their order. */
void picture_blend(
	struct picture *picture, const struct mask *shape, const struct mask *clip, uint32_t color);
void picture_clear(struct picture *picture, const struct mask *clip);

#endif
