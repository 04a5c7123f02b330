/* Draw lists: their growth in the worst orders, groups, queries, and an editor's frames. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "list_cells.h"

enum {
	MANY = LIST_CASE_HEIGHT,
	QUERY_ITEMS = 10000,
	QUERY_BOXES = 1000,
	EDITOR_ROWS = 54,
	EDITOR_WORDS = 36,
	/* Each row has a background. */
	EDITOR_COMMANDS = EDITOR_ROWS * (EDITOR_WORDS + 1),
};

/* Shows two frames in alternation. */
struct player {
	struct dmg_draw_list *list;
	struct dmg_accumulator *damage;
	struct list_command *frames;
	int32_t count, next;
	struct hashed_cells *cells;
	/* The last answers. */
	struct dmg_boxes boxes;
	struct dmg_tags tags;
};

static struct player player_create(int32_t count, int32_t height) {
	struct player player = {
		.frames = bench_calloc(2 * (size_t)count, sizeof(*player.frames)), .count = count};
	bench_require(dmg_draw_list_create(&player.list) == DMG_OK &&
			dmg_accumulator_create(LIST_WIDTH, height, NULL, &player.damage) == DMG_OK,
		"a list and an accumulator");
	return player;
}

static struct player player_for_case(const struct list_case *list_case, int32_t count) {
	const struct player player = player_create(count, LIST_CASE_HEIGHT);
	list_case_fill(list_case, player.frames, count);
	return player;
}

static void player_destroy(struct player player) {
	dmg_draw_list_destroy(player.list);
	dmg_accumulator_destroy(player.damage);
	free(player.frames);
	free(player.cells);
}

static const struct list_command *next_frame(struct player *player) {
	player->next = !player->next;
	return player->frames + (player->next ? 0 : player->count);
}

static void end_frame(struct player *player) {
	dmg_accumulator_clear(player->damage);
	dmg_draw_list_end_frame(player->list, player->damage);
}

static void query(void *state) {
	struct player *player = state;
	bench_require(
		dmg_draw_list_query_tags(player->list, player->boxes, &player->tags) == DMG_OK, "a query");
}

static void play_frame(void *state) {
	struct player *player = state;
	list_add_commands(player->list, next_frame(player), player->count);
	end_frame(player);
	player->boxes = dmg_accumulator_boxes(player->damage);
	query(player);
}

static void play_ten_frames(void *state) {
	for (int i = 0; i < 10; i++) {
		play_frame(state);
	}
}

static void bench_growth(const struct list_case *list_case) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "list/growth/%s", list_case->name);
	if (!bench_wanted(name)) {
		return;
	}
	struct player many = player_for_case(list_case, MANY);
	struct player few = player_for_case(list_case, MANY / 10);
	struct contender contenders[] = {{"libdamage", play_frame, .state = &many},
		{"ten frames of a tenth", play_ten_frames, .state = &few}};
	bench_time(contenders, ARRAY_LENGTH(contenders));
	// Quadratic growth gives 0.1. Sorting and cache misses may cost some of the rest.
	bench_report(name, &contenders[0], &contenders[1], 0.5);
	player_destroy(many);
	player_destroy(few);
}

/* A caret blinks above the group. */
static void rebuild_group(void *state) {
	struct player *player = state;
	dmg_draw_list_begin_group(player->list, 1);
	list_add_commands(player->list, player->frames, player->count);
	dmg_draw_list_end_group(player->list);
	list_add_commands(player->list, player->frames, player->next = !player->next);
	end_frame(player);
}

static void keep_group(void *state) {
	struct player *player = state;
	bench_require(dmg_draw_list_keep_group(player->list, 1), "the group to be kept");
	list_add_commands(player->list, player->frames, player->next = !player->next);
	end_frame(player);
}

static void bench_kept_group(void) {
	const char *name = "list/kept group";
	if (!bench_wanted(name)) {
		return;
	}
	struct player players[] = {player_for_case(list_cases, MANY), player_for_case(list_cases, 10),
		player_for_case(list_cases, MANY)};
	rebuild_group(&players[0]);
	rebuild_group(&players[1]);
	struct contender contenders[] = {{"libdamage", keep_group, .state = &players[0]},
		{"keeping one of ten items", keep_group, .state = &players[1]},
		{"adding it again", rebuild_group, .state = &players[2]}};
	bench_time(contenders, ARRAY_LENGTH(contenders));
	bench_report(name, &contenders[0], &contenders[1], 0.5);
	bench_report(name, &contenders[0], &contenders[2], 0);
	for (size_t i = 0; i < ARRAY_LENGTH(players); i++) {
		player_destroy(players[i]);
	}
}

static void query_each_pair(void *state) {
	static uint64_t tags[QUERY_ITEMS];
	struct player *player = state;
	player->tags =
		(struct dmg_tags){tags, find_commands(player->frames, player->count, player->boxes, tags)};
}

static void bench_query(void) {
	const char *name = "list/query";
	if (!bench_wanted(name)) {
		return;
	}
	static pixman_box32_t boxes[QUERY_BOXES];
	struct player ours = player_for_case(list_cases, QUERY_ITEMS);
	play_frame(&ours);
	for (size_t i = 0; i < QUERY_BOXES; i++) {
		boxes[i] = ours.frames[i * 7919 % QUERY_ITEMS].box;
	}
	ours.boxes = (struct dmg_boxes){boxes, QUERY_BOXES};
	struct player peer = ours;
	struct contender contenders[] = {{"libdamage", query, .state = &ours},
		{"testing each pair", query_each_pair, .state = &peer}};
	bench_time(contenders, ARRAY_LENGTH(contenders));
	bench_require(ours.tags.count == QUERY_BOXES && peer.tags.count == QUERY_BOXES &&
			memcmp(ours.tags.items, peer.tags.items, QUERY_BOXES * sizeof(uint64_t)) == 0,
		"the same tags");
	bench_report(name, &contenders[0], &contenders[1], 0);
	player_destroy(ours);
}

static void play_cells(void *state) {
	static uint64_t tags[EDITOR_COMMANDS];
	struct player *player = state;
	const struct list_command *commands = next_frame(player);
	player->boxes = hashed_cells_diff(player->cells, commands, player->count);
	player->tags =
		(struct dmg_tags){tags, find_commands(commands, player->count, player->boxes, tags)};
}

/* Words on rows, in which every `step`th command from `first` to `end` differs between frames. */
struct editor_change {
	const char *name;
	int32_t first, end, step;
};

static struct player editor_create(struct editor_change change, pixman_region32_t *changed) {
	const struct player player = player_create(EDITOR_COMMANDS, BENCH_HEIGHT);
	for (int32_t i = 0; i < EDITOR_COMMANDS; i++) {
		const int32_t word = i % (EDITOR_WORDS + 1) - 1, y = i / (EDITOR_WORDS + 1) * 20;
		const pixman_box32_t box = word < 0
			? (pixman_box32_t){0, y, LIST_WIDTH, y + 20}
			: (pixman_box32_t){word * 53, y + 2, word * 53 + 45, y + 18};
		const bool differs =
			i >= change.first && i < change.end && (i - change.first) % change.step == 0;
		player.frames[i] = (struct list_command){box, {(uint32_t)i}};
		player.frames[EDITOR_COMMANDS + i] = (struct list_command){box, {(uint32_t)i, differs}};
		if (differs) {
			pixman_region32_union_rect(changed, changed, box.x1, box.y1,
				(uint32_t)(box.x2 - box.x1), (uint32_t)(box.y2 - box.y1));
		}
	}
	return player;
}

static void bench_editor(struct editor_change change) {
	if (!bench_wanted(change.name)) {
		return;
	}
	pixman_region32_t changed;
	pixman_region32_init(&changed);
	struct player ours = editor_create(change, &changed), peer = editor_create(change, &changed);
	peer.cells = hashed_cells_create();
	struct contender contenders[] = {{"libdamage", play_frame, .state = &ours},
		{"32-pixel hashed cells", play_cells, .state = &peer, .note = "compares only hashes"}};
	bench_time(contenders, ARRAY_LENGTH(contenders));
	bench_report(change.name, &contenders[0], &contenders[1], 0);
	const double area = bench_require_covered(ours.boxes, &changed);
	const double peer_area = bench_require_covered(peer.boxes, &changed);
	if (area > 0) {
		bench_report_values(change.name, "pixels", contenders[1].name, area, peer_area, 1);
		bench_report_values(change.name, "commands drawn", contenders[1].name,
			(double)ours.tags.count, (double)peer.tags.count, 0);
	}
	pixman_region32_fini(&changed);
	player_destroy(ours);
	player_destroy(peer);
}

void bench_list(void) {
	static const struct editor_change changes[] = {
		{"list/editor/idle", 0, 0, 1},
		{"list/editor/one word", 1010, 1011, 1},
		{"list/editor/twenty words", 10, 10 + 20 * 75, 75},
		{"list/editor/half", EDITOR_COMMANDS / 2, EDITOR_COMMANDS, 1},
		{"list/editor/all", 0, EDITOR_COMMANDS, 1},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(changes); i++) {
		bench_editor(changes[i]);
	}
	for (int i = 0; i < list_case_count; i++) {
		bench_growth(&list_cases[i]);
	}
	bench_kept_group();
	bench_query();
}
