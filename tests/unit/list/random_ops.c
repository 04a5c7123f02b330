/* Random changes to windows of draw commands. */
#include "random_ops.h"

#include <string.h>

enum {
	KEYS = 12,
	TEXTURES = 4,
	MAX_QUERY_BOXES = 40,
};

/* Ids that differ in their low half, their high half or both, and include 0. */
static uint64_t random_id(struct random_ops *ops, int32_t count) {
	const uint64_t id = (uint64_t)random_between(&ops->random, 0, count - 1);
	return id % 2 << 63 | id / 2;
}

static pixman_box32_t any_box(struct random_ops *ops) {
	struct random *random = &ops->random;
	if (random_one_in(random, 16)) {
		return random_extreme_box(random);
	}
	const int32_t pitch = ops->fixture->pitch;
	const int32_t longest = random_one_in(random, 4) ? MASK_WIDTH : 12;
	return random_box(random, MASK_WIDTH * pitch, MASK_HEIGHT * pitch, longest * pitch);
}

static struct window *any_window(struct random_ops *ops) {
	return &ops->windows[random_between(&ops->random, 0, RANDOM_OPS_WINDOWS - 1)];
}

static void insert_command(struct random_ops *ops, struct window *window, struct command command) {
	if (window->count < RANDOM_OPS_MAX_COMMANDS) {
		const int32_t place = random_between(&ops->random, 0, window->count);
		memmove(&window->commands[place + 1], &window->commands[place],
			(size_t)(window->count++ - place) * sizeof(command));
		window->commands[place] = command;
	}
}

static struct command remove_command(struct window *window, int32_t place) {
	const struct command command = window->commands[place];
	memmove(&window->commands[place], &window->commands[place + 1],
		(size_t)(--window->count - place) * sizeof(command));
	return command;
}

static struct command create_command(struct random_ops *ops) {
	struct command command = {.is_mesh = ops->has_meshes && random_one_in(&ops->random, 3)};
	command.item.texture = random_id(ops, TEXTURES);
	if (command.is_mesh) {
		command.mesh = random_mesh_create(&ops->random, ops->fixture->pitch);
	} else {
		command.item.box = any_box(ops);
		command.item.byte_count = (size_t)random_between(&ops->random, 0, RANDOM_OPS_MAX_BYTES);
	}
	return command;
}

static void edit_command(struct random_ops *ops, struct command *command) {
	struct random *random = &ops->random;
	struct dmg_item *item = &command->item;
	const int32_t choice = random_between(random, 0, 7);
	if (choice == 0) {
		item->texture = random_id(ops, TEXTURES);
	} else if (command->is_mesh) {
		random_mesh_edit(&command->mesh, random, ops->fixture->pitch);
	} else if (choice == 1) {
		item->box = any_box(ops);
	} else if (choice == 2) {
		int32_t *const edges[] = {&item->box.x1, &item->box.y1, &item->box.x2, &item->box.y2};
		*edges[random_between(random, 0, 3)] ^= 1;
	} else if (choice == 3) {
		item->byte_count = (item->byte_count + 1) % (RANDOM_OPS_MAX_BYTES + 1);
	} else if (choice == 4) {
		item->always_changes = random_one_in(random, 3);
	} else if (item->byte_count > 0) {
		uint8_t *byte = &command->bytes[random_between(random, 0, (int32_t)item->byte_count - 1)];
		*byte ^= (uint8_t)(1 << random_between(random, 0, 7));
	}
}

static void change_commands(struct random_ops *ops, struct window *window) {
	struct random *random = &ops->random;
	const int32_t choice = window->count == 0 ? 0 : random_between(random, 0, 11);
	if (choice <= 2) {
		insert_command(ops, window, create_command(ops));
		return;
	}
	const int32_t place = random_between(random, 0, window->count - 1);
	if (choice <= 4) {
		insert_command(ops, choice == 3 ? window : any_window(ops), window->commands[place]);
	} else if (choice == 5) {
		remove_command(window, place);
	} else if (choice <= 7) {
		insert_command(ops, choice == 6 ? window : any_window(ops), remove_command(window, place));
	} else if (choice == 8) {
		for (int32_t low = place, high = window->count - 1; low < high; low++, high--) {
			const struct command lower = window->commands[low];
			window->commands[low] = window->commands[high];
			window->commands[high] = lower;
		}
	} else {
		edit_command(ops, &window->commands[place]);
	}
}

static void change_window(struct random_ops *ops, struct window *window) {
	const int32_t choice = random_between(&ops->random, 0, 7);
	if (choice <= 2) {
		struct window *other = any_window(ops);
		const struct window copy = *other;
		*other = *window;
		*window = copy;
	} else if (choice == 3) {
		window->is_hidden = random_one_in(&ops->random, 3);
	} else if (choice == 4) {
		window->count /= 2;
	} else {
		window->is_group = ops->has_groups && !random_one_in(&ops->random, 4);
		window->key = random_id(ops, KEYS);
	}
}

static void add_command(struct random_ops *ops, const struct command *command, bool shares_tag) {
	ops->last_tag += !shares_tag;
	// Tags are in no order, and use all their bits.
	const uint64_t tag = ops->last_tag * 0x9e3779b97f4a7c15U;
	if (command->is_mesh) {
		random_mesh_add(&command->mesh, ops->fixture, command->item.texture, tag);
		return;
	}
	struct dmg_item item = command->item;
	item.bytes = item.byte_count > 0 ? command->bytes : NULL;
	item.tag = tag;
	fixture_add(ops->fixture, item);
}

static void add_window(struct random_ops *ops, const struct window *window) {
	struct list_fixture *f = ops->fixture;
	struct random *random = &ops->random;
	if (window->is_group && random_one_in(random, 2) && fixture_keep_group(f, window->key)) {
		return;
	}
	if (window->is_group) {
		fixture_begin_group(f, window->key);
	}
	const int32_t nested = window->is_group ? random_between(random, 0, 99) : -1;
	for (int32_t i = 0; i < window->count; i++) {
		const struct command *command = &window->commands[i];
		if (i == nested) {
			fixture_begin_group(f, random_id(ops, KEYS));
		}
		add_command(ops, command, i % 4 == 3 && !command[0].is_mesh && !command[-1].is_mesh);
		if (i == nested) {
			fixture_end_group(f);
		}
	}
	// Now and then a group stays open, and takes in the windows above it.
	if (window->is_group && random_between(random, 0, 39) != 39) {
		fixture_end_group(f);
	}
}

static void check_random_query(struct random_ops *ops) {
	pixman_box32_t boxes[MAX_QUERY_BOXES];
	const int32_t most = random_one_in(&ops->random, 4) ? MAX_QUERY_BOXES : 2;
	const size_t count = (size_t)random_between(&ops->random, 0, most);
	for (size_t i = 0; i < count; i++) {
		boxes[i] = any_box(ops);
	}
	fixture_check_queries(ops->fixture, (struct dmg_boxes){count > 0 ? boxes : NULL, count});
}

void random_ops_frame(struct random_ops *ops) {
	struct random *random = &ops->random;
	struct list_fixture *f = ops->fixture;
	const int32_t most = random_one_in(random, 4) ? 20 : 3;
	for (int32_t changes = random_between(random, 0, most); changes > 0; changes--) {
		struct window *window = any_window(ops);
		(random_one_in(random, 5) ? change_window : change_commands)(ops, window);
	}
	for (int i = 0; i < RANDOM_OPS_WINDOWS; i++) {
		if (!ops->windows[i].is_hidden) {
			add_window(ops, &ops->windows[i]);
		}
		const int32_t event = random_between(random, 0, 199);
		if (event == 199 && ops->has_invalid_items) {
			dmg_draw_list_add(f->list, &(struct dmg_item){.box = BOX(0, 0, 1, 1), .byte_count = 1});
			f->status = DMG_ERROR_INVALID;
		} else if (event >= 195) {
			fixture_damage_texture(f, random_id(ops, TEXTURES));
		} else if (event >= 185) {
			// A query is about the last frame, however much of this one is built.
			check_random_query(ops);
		}
	}
	fixture_end_frame(f);
	check_random_query(ops);
}
