/* Mixes each command's hash into the cells under it, and merges the cells that changed. */
#include "list_cells.h"

#include <string.h>

#include "bench.h"

enum {
	CELL = 32,
	COLUMNS = (LIST_WIDTH + CELL - 1) / CELL,
	ROWS = (BENCH_HEIGHT + CELL - 1) / CELL,
};

struct hashed_cells {
	uint32_t last[ROWS][COLUMNS];
	pixman_box32_t boxes[ROWS * COLUMNS];
};

struct hashed_cells *hashed_cells_create(void) {
	return bench_calloc(1, sizeof(struct hashed_cells));
}

/* By words, where lite-xl goes by bytes. */
static uint32_t hash_command(const struct list_command *command) {
	uint64_t words[sizeof(*command) / sizeof(uint64_t)], hash = 0;
	memcpy(words, command, sizeof(words));
	for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
		hash = ((hash << 23 | hash >> 41) ^ words[i]) * 0x9e3779b97f4a7c15U;
	}
	return (uint32_t)(hash >> 32);
}

/* A run of cells extends the box before it, if that has the same columns and ends just above. */
static size_t add_run(pixman_box32_t *boxes, size_t count, int32_t x1, int32_t x2, int32_t y) {
	const pixman_box32_t run = {
		x1 * CELL, y * CELL, x2 * CELL, y + 1 < ROWS ? (y + 1) * CELL : BENCH_HEIGHT};
	if (count > 0 && boxes[count - 1].x1 == run.x1 && boxes[count - 1].x2 == run.x2 &&
		boxes[count - 1].y2 == run.y1) {
		boxes[count - 1].y2 = run.y2;
		return count;
	}
	boxes[count] = run;
	return count + 1;
}

struct dmg_boxes hashed_cells_diff(
	struct hashed_cells *cells, const struct list_command *commands, int32_t count) {
	uint32_t next[ROWS][COLUMNS] = {0};
	for (int32_t i = 0; i < count; i++) {
		const pixman_box32_t box = commands[i].box;
		const uint32_t hash = hash_command(&commands[i]);
		for (int32_t y = box.y1 / CELL; y <= (box.y2 - 1) / CELL; y++) {
			for (int32_t x = box.x1 / CELL; x <= (box.x2 - 1) / CELL; x++) {
				next[y][x] = (next[y][x] ^ hash) * 16777619U;
			}
		}
	}
	size_t box_count = 0;
	for (int32_t y = 0; y < ROWS; y++) {
		for (int32_t x = 0; x < COLUMNS; x++) {
			const int32_t start = x;
			while (x < COLUMNS && next[y][x] != cells->last[y][x]) {
				x++;
			}
			box_count = x > start ? add_run(cells->boxes, box_count, start, x, y) : box_count;
		}
	}
	memcpy(cells->last, next, sizeof(next));
	return (struct dmg_boxes){cells->boxes, box_count};
}

size_t find_commands(
	const struct list_command *commands, int32_t count, struct dmg_boxes boxes, uint64_t *out) {
	size_t found = 0;
	for (int32_t i = 0; i < count && boxes.count > 0; i++) {
		const pixman_box32_t a = commands[i].box;
		for (const pixman_box32_t *b = boxes.items; b < boxes.items + boxes.count; b++) {
			if (a.y1 < b->y2 && b->y1 < a.y2 && a.x1 < b->x2 && b->x1 < a.x2) {
				out[found++] = (uint64_t)i;
				break;
			}
		}
	}
	return found;
}
