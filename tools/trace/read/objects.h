/* The protocol objects that matter to damage, found by kind and id. */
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
	/* The surface that it is or that it belongs to. */
	uint32_t surface_id, generation;
	/* Whether the server has said that the id may be used again. */
	bool is_released;
	/* Of a buffer, or of the one that parameters ask for. */
	int32_t width, height;
};

/* All zeroes is an empty set. */
struct objects {
	void *tree;
	size_t count;
	struct object *last_found;
};

struct object *objects_find(struct objects *objects, enum object_kind kind, uint32_t id);

/* Returns a new object, or NULL after failing the reading. There must be none like it. */
struct object *objects_add(
	struct objects *objects, struct reading *reading, enum object_kind kind, uint32_t id);

/* Takes NULL. */
void objects_remove(struct objects *objects, struct object *object);

/* Destroys the surfaces too. */
void objects_finish(struct objects *objects);

#endif
