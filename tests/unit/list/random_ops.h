/* An immediate-mode program that makes random changes, and is checked after every frame. */
#ifndef TESTS_UNIT_LIST_RANDOM_OPS_H
#define TESTS_UNIT_LIST_RANDOM_OPS_H

#include "random_mesh.h"

enum {
	RANDOM_OPS_WINDOWS = 5,
	RANDOM_OPS_MAX_COMMANDS = 24,
	RANDOM_OPS_MAX_BYTES = 70,
};

struct command {
	bool is_mesh;
	struct random_mesh mesh;
	/* A mesh takes its texture from here. */
	struct dmg_item item;
	uint8_t bytes[RANDOM_OPS_MAX_BYTES];
};

struct window {
	bool is_group, is_hidden;
	uint64_t key;
	int32_t count;
	struct command commands[RANDOM_OPS_MAX_COMMANDS];
};

/* Zero it, and set the first members. */
struct random_ops {
	struct list_fixture *fixture;
	struct random random;
	bool has_groups, has_meshes, has_invalid_items;
	uint64_t last_tag;
	/* In paint order. */
	struct window windows[RANDOM_OPS_WINDOWS];
};

void random_ops_frame(struct random_ops *ops);

#endif
