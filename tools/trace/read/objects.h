/* The protocol objects that affect damage, keyed by kind and id. */
#ifndef TOOLS_TRACE_READ_OBJECTS_H
#define TOOLS_TRACE_READ_OBJECTS_H

#include "replay.h"

enum object_kind {
	OBJECT_NONE,
	OBJECT_REGISTRY,
	OBJECT_SURFACE,
	OBJECT_BUFFER,
	OBJECT_BUFFER_PARAMS,
	OBJECT_VIEWPORT,
	OBJECT_SUBSURFACE,
	/* An xdg_surface, an xdg_toplevel or the like. */
	OBJECT_SHELL,
	OBJECT_KIND_COUNT,
};

struct object {
	enum object_kind kind;
	uint32_t id;
	/* A surface's entry outlives it, to count the generations of its id. */
	struct replay_surface *surface;
	/* The surface that this object is, or belongs to. */
	uint32_t surface_id, generation;
	/* Whether wl_display.delete_id has released the id. */
	bool is_released;
	/* The size of a buffer, or the size requested through zwp_linux_buffer_params_v1. */
	int32_t width, height;
	/* The replay's `gaps` when it was made. In a later gap its id may have been reused. */
	uint64_t gaps;
};

/* Zero-initialize for an empty table. */
struct objects {
	void *tree;
	size_t count;
};

struct object *objects_find(const struct objects *objects, enum object_kind kind, uint32_t id);

/* The key must not be in the table. Returns NULL after context_fail(). */
struct object *objects_add(
	struct objects *objects, struct parse_context *context, enum object_kind kind, uint32_t id);

/* Accepts NULL. */
void objects_remove(struct objects *objects, struct object *object);

/* Destroys the surfaces too. */
void objects_finish(struct objects *objects);

#endif
