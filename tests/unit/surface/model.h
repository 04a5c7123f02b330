/* A reference model of wl_surface and wl_subsurface. It never calls the library. */
#ifndef TESTS_UNIT_SURFACE_MODEL_H
#define TESTS_UNIT_SURFACE_MODEL_H

#include "model_geometry.h"

enum {
	MODEL_COUNT = 5
};

struct model_changes {
	bool attached;
	int32_t dx, dy;
};

/* A surface and its children from the bottom up, each with its position. */
struct model_stack {
	struct model_entry {
		struct model *model;
		struct model_point position;
	} items[MODEL_COUNT];
	int count;
};

/* One commit. It never merges. */
struct model_update {
	struct model *model;
	/* In the same queue. */
	struct model_update *previous, *next;
	/* Its edges to the updates of each model, and the other end of an edge to this one. */
	struct model_update *dependencies[MODEL_COUNT], *dependent;
	bool is_synchronized, is_applied, is_marked;
	uint32_t holds;

	struct model_settings settings;
	struct model_changes changes;
	struct bitmap upload;
	struct model_stack stack;

	/* For the fixture: the last update that the library has merged into this one. */
	struct model_update *last_merged;
};

struct model {
	/* The MODEL_COUNT models that can share a tree. */
	struct model *all;
	struct model_settings pending, committed;
	struct model_changes pending_changes;
	struct bitmap damage, buffer_damage;
	/* Applied updates stay at the front until model_report() takes them. */
	struct model_update *first, *last;

	struct model *parent;
	bool has_role, is_synchronized;
	struct model_stack pending_stack, stack;

	/* The state after the last report, and what its updates changed together. */
	struct model_settings current;
	struct model_changes reported_changes;
	bool remapped;
	struct bitmap opaque, reported_upload, reported_damage;
};

int32_t add_saturating(int32_t a, int32_t b);

void model_init(struct model *model, struct model *all);
void model_finish(struct model *model);

/* Returns NULL if the protocol forbids it. */
struct model_update *model_commit(struct model *model, uint32_t holds);
void model_release(struct model_update *update);

/* These return whether the protocol allows the request. */
bool model_link(struct model *model, struct model *parent);
bool model_place(struct model *model, struct model *sibling, bool above);

void model_unlink(struct model *model);
void model_set_position(struct model *model, int32_t x, int32_t y);
void model_set_synchronized(struct model *model, bool synchronized);

/* Sums up and frees the applied updates from the first to `last`. */
void model_report(struct model *model, const struct model_update *last);

struct model_point model_position(const struct model *model);

#endif
