/* The object table, as a tsearch() tree. */
#include "objects.h"

#include <search.h>
#include <stdlib.h>

enum {
	/* Bounds memory. Far more than any real client has. */
	MAX_OBJECTS = 1 << 18
};

static int compare(const void *a, const void *b) {
	const struct object *left = a, *right = b;
	return left->id != right->id ? (left->id > right->id) - (left->id < right->id)
								 : (int)left->kind - (int)right->kind;
}

struct object *objects_find(const struct objects *objects, enum object_kind kind, uint32_t id) {
	const struct object key = {.kind = kind, .id = id};
	struct object *const *node = tfind(&key, &objects->tree, compare);
	return node != NULL ? *node : NULL;
}

struct object *objects_add(
	struct objects *objects, struct parse_context *context, enum object_kind kind, uint32_t id) {
	if (objects->count == MAX_OBJECTS) {
		context_fail(context, "the log has more than %d objects at once", MAX_OBJECTS);
		return NULL;
	}
	struct object *object = malloc(sizeof(*object));
	if (object != NULL) {
		*object = (struct object){.kind = kind, .id = id};
	}
	if (object == NULL || tsearch(object, &objects->tree, compare) == NULL) {
		free(object);
		context_check(context, DMG_ERROR_NO_MEMORY);
		return NULL;
	}
	objects->count++;
	return object;
}

static void destroy(void *data) {
	struct object *object = data;
	replay_surface_destroy(object->surface);
	free(object);
}

void objects_remove(struct objects *objects, struct object *object) {
	if (object != NULL) {
		tdelete(object, &objects->tree, compare);
		destroy(object);
		objects->count--;
	}
}

void objects_finish(struct objects *objects) {
	tdestroy(objects->tree, destroy);
}
