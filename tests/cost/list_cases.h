/* Pairs of frames that are hard for a draw list, for the cost tests and the benchmark. */
#ifndef TESTS_COST_LIST_CASES_H
#define TESTS_COST_LIST_CASES_H

#include <damage/damage.h>

enum {
	LIST_WIDTH = 1920,
	/* A row for each item of the largest case. */
	LIST_CASE_HEIGHT = 30000,
};

/* About the size of a command of a small toolkit. */
struct list_command {
	pixman_box32_t box;
	uint32_t look[8];
};

struct list_case {
	const char *name;
	/* The box of each command of the first frame. */
	pixman_box32_t (*place)(int32_t index, int32_t count);
	/* Turns a copy of the first frame into the second. */
	void (*change)(struct list_command *commands, int32_t count);
	/* How many looks the commands have between them, or 0 for one each. */
	int32_t looks;
};

extern const struct list_case list_cases[];
extern const int list_case_count;

/* Fills in two frames of `count` commands, one after the other. */
void list_case_fill(const struct list_case *list_case, struct list_command *frames, int32_t count);

/* Adds the commands, each tagged with its index. */
void list_add_commands(
	struct dmg_draw_list *list, const struct list_command *commands, int32_t count);

#endif
