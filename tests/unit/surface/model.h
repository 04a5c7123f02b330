/* A pixel-by-pixel reference model of the surface protocol. It never calls the library. */
#ifndef TESTS_UNIT_SURFACE_MODEL_H
#define TESTS_UNIT_SURFACE_MODEL_H

#include "support/bitmap.h"

enum {
	MODEL_COUNT = 5,
	/* No buffer or surface is larger. */
	MODEL_SIDE = 24
};

struct model_settings {
	int32_t buffer_width, buffer_height, scale, transform, destination_width, destination_height;
	bool is_opaque, is_lenient;
	struct dmg_fixed_rect source;
	pixman_box32_t opaque[2];
};

struct model_changes {
	bool attached;
	int32_t dx, dy;
};

struct model_stack {
	struct model *items[MODEL_COUNT];
	int count;
};

struct model {
	struct model_settings pending, cached, current;
	struct model_changes pending_changes, cached_changes, applied_changes;
	struct bitmap damage, buffer_damage, cached_upload;
	bool has_cache;

	struct model *parent;
	bool has_role, is_synchronized, has_new_position;
	int32_t x, y, new_x, new_y;
	struct model_stack pending_stack, stack;

	/* The current state, and what the last commit to be applied did. */
	int32_t width, height;
	int applied_count;
	bool remapped;
	struct bitmap opaque, applied_upload, applied_damage;
};

struct model_point {
	int32_t x, y;
};

int32_t add_saturating(int32_t a, int32_t b);

/* The next three functions are not limited to MODEL_SIDE. */

/* Whether the settings may be committed. */
bool model_allows(const struct model_settings *settings);
struct model_point model_size(const struct model_settings *settings);
/* The buffer pixel under the centre of a surface pixel. */
struct model_point model_sample(const struct model_settings *settings, struct model_point at);

void model_init(struct model *model);
void model_finish(struct model *model);

/* These return whether the protocol allows the request. */
bool model_commit(struct model *model);
bool model_link(struct model *model, struct model *parent);
bool model_place(struct model *model, struct model *sibling, bool above);

void model_unlink(struct model *model);
void model_set_synchronized(struct model *model, bool synchronized);

#endif
