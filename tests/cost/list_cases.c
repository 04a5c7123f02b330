/* Layouts of items, and changes to them. */
#include "list_cases.h"

#include <string.h>

#include "support/random.h"

static pixman_box32_t rect(int32_t x, int32_t y, int32_t width, int32_t height) {
	return (pixman_box32_t){x, y, x + width, y + height};
}

/* Dots in rows, none of which overlap. */
static pixman_box32_t place_apart(int32_t index, int32_t count) {
	(void)count;
	return rect(index % 480 * 4, index / 480 * 4, 3, 3);
}

/* At any count, each overlaps about 13 others. */
static pixman_box32_t place_scattered(int32_t index, int32_t count) {
	struct random random = {(uint64_t)index};
	const int32_t x = random_between(&random, 0, LIST_WIDTH);
	return rect(x, random_between(&random, 0, count / 110), 8, 8);
}

static pixman_box32_t place_stacked(int32_t index, int32_t count) {
	(void)index;
	(void)count;
	return rect(100, 100, 50, 50);
}

/* All overlap, and none holds another. */
static pixman_box32_t place_overlapping(int32_t index, int32_t count) {
	(void)count;
	return rect(index % 400, index / 400, 600, 400);
}

static pixman_box32_t place_rows(int32_t index, int32_t count) {
	(void)count;
	return rect(0, index, LIST_WIDTH, 1);
}

/* Each row crosses each column, and neither kind crosses its own. */
static pixman_box32_t place_lattice(int32_t index, int32_t count) {
	const int32_t half = count / 2, at = index % half * 400 / half * 2;
	return index < half ? rect(0, at, 800, 1) : rect(at, 0, 1, 800);
}

static void change_nothing(struct list_command *commands, int32_t count) {
	(void)commands;
	(void)count;
}

/* Editing both ends leaves no common prefix or suffix. */
static void edit_ends(struct list_command *commands, int32_t count) {
	commands[0].look[1]++;
	commands[count - 1].look[1]++;
}

static void edit_all(struct list_command *commands, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		commands[i].look[7]++;
	}
}

static void swap(struct list_command *a, struct list_command *b) {
	const struct list_command first = *a;
	*a = *b;
	*b = first;
}

static void reverse(struct list_command *commands, int32_t count) {
	for (int32_t i = 0; i < count / 2; i++) {
		swap(&commands[i], &commands[count - 1 - i]);
	}
}

static void shuffle(struct list_command *commands, int32_t count) {
	struct random random = {1};
	for (int32_t i = count - 1; i > 0; i--) {
		swap(&commands[i], &commands[random_between(&random, 0, i)]);
	}
}

static void swap_halves(struct list_command *commands, int32_t count) {
	for (int32_t i = 0; i < count / 2; i++) {
		swap(&commands[i], &commands[count / 2 + i]);
	}
}

static void swap_neighbours(struct list_command *commands, int32_t count) {
	for (int32_t i = 0; i + 1 < count; i += 2) {
		swap(&commands[i], &commands[i + 1]);
	}
}

const struct list_case list_cases[] = {
	{"unchanged", place_apart, change_nothing, 0},
	{"both-ends-edited", place_apart, edit_ends, 0},
	{"all-edited", place_apart, edit_all, 0},
	{"reversed", place_apart, reverse, 0},
	{"shuffled", place_apart, shuffle, 0},
	{"scattered-shuffled", place_scattered, shuffle, 0},
	{"identical", place_stacked, edit_ends, 1},
	{"three-kinds-shuffled", place_stacked, shuffle, 3},
	{"overlapping-shuffled", place_overlapping, shuffle, 0},
	{"overlapping-pairs-swapped", place_overlapping, swap_neighbours, 0},
	{"rows-shuffled", place_rows, shuffle, 0},
	{"rows-over-columns", place_lattice, swap_halves, 0},
};
const int list_case_count = sizeof(list_cases) / sizeof(*list_cases);

void list_case_fill(const struct list_case *list_case, struct list_command *frames, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		const int32_t look = list_case->looks > 0 ? i % list_case->looks : i;
		frames[i] = (struct list_command){list_case->place(i, count), {(uint32_t)look}};
	}
	memcpy(frames + count, frames, (size_t)count * sizeof(*frames));
	list_case->change(frames + count, count);
}

void list_add_commands(
	struct dmg_draw_list *list, const struct list_command *commands, int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		dmg_draw_list_add(list,
			&(struct dmg_item){.box = commands[i].box,
				.bytes = commands[i].look,
				.byte_count = sizeof(commands[i].look),
				.tag = (uint64_t)i});
	}
}
