/* Small random meshes, in random memory layouts. */
#ifndef TESTS_UNIT_LIST_RANDOM_MESH_H
#define TESTS_UNIT_LIST_RANDOM_MESH_H

#include "fixture.h"

enum {
	RANDOM_MESH_MAX_VERTICES = 12,
	RANDOM_MESH_MAX_INDICES = 20,
};

struct random_mesh {
	/* All but the pointers, the texture and the tag. */
	struct dmg_mesh call;
	float positions[RANDOM_MESH_MAX_VERTICES][2];
	/* Each goes in one byte of its vertex, if there is a byte beside the position. */
	uint8_t colors[RANDOM_MESH_MAX_VERTICES];
	uint8_t indices[RANDOM_MESH_MAX_INDICES];
	uint8_t state[3];
};

struct random_mesh random_mesh_create(struct random *random, int32_t pitch);
/* Changes one thing. */
void random_mesh_edit(struct random_mesh *mesh, struct random *random, int32_t pitch);
/* Packs it at an address that depends on the tag, and adds it. */
void random_mesh_add(
	const struct random_mesh *mesh, struct list_fixture *f, uint64_t texture, uint64_t tag);

#endif
