/* What draw lists cost, in steps and bytes. */
#include "list_cases.h"
#include "meter.h"
#include "support/bitmap.h"
#include "support/heap.h"

enum {
	FEW = 1000,
	MANY = 16 * FEW,
	KILOBYTE = 1024,
	WARM_UP_FRAMES = 8,
	QUIET_FRAMES = 600,
};

static struct dmg_draw_list *list;
static struct dmg_accumulator *damage;
static struct list_command commands[2 * MANY];

static void set_up(void) {
	assert_ok(dmg_draw_list_create(&list));
	assert_ok(dmg_accumulator_create(LIST_WIDTH, LIST_CASE_HEIGHT, NULL, &damage));
}

static void tear_down(void) {
	dmg_draw_list_destroy(list);
	dmg_accumulator_destroy(damage);
}

static void end_frame(void) {
	// The accumulator gives back what the first frame took, which is not the list's doing.
	heap_exempt(true);
	dmg_accumulator_clear(damage);
	heap_exempt(false);
	dmg_draw_list_end_frame(list, damage);
}

static void query(struct dmg_boxes boxes) {
	struct dmg_tags tags;
	struct dmg_index_ranges ranges;
	require_ok(dmg_draw_list_query_tags(list, boxes, &tags));
	if (boxes.count > 0) {
		require_ok(dmg_draw_list_query_indices(list, boxes.items[0], &ranges));
	}
}

static void end_frame_and_query(void) {
	end_frame();
	query(dmg_accumulator_boxes(damage));
}

static int64_t steps_of_case(const struct list_case *list_case, int32_t count) {
	list_case_fill(list_case, commands, count);
	list_add_commands(list, commands, count);
	end_frame();
	const int64_t start = meter_steps();
	list_add_commands(list, commands + count, count);
	end_frame_and_query();
	return meter_steps() - start;
}

/* Quadratic growth would be 16 times the linear. */
static void assert_near_linear(const char *name, int64_t few_steps, int64_t many_steps) {
	ck_assert_msg(many_steps < few_steps * 3 * (MANY / FEW), "%s: %d steps an item, and then %d",
		name, (int)(few_steps / FEW), (int)(many_steps / MANY));
}

START_TEST(a_frame_is_near_linear_in_any_order) {
	const int64_t few_steps = steps_of_case(&list_cases[_i], FEW);
	assert_near_linear(list_cases[_i].name, few_steps, steps_of_case(&list_cases[_i], MANY));
}

/* The ids differ only in some of their bits, as addresses and packed handles do. */
static int64_t steps_of_ids(int32_t count, int shift) {
	const int64_t start = meter_steps();
	for (int frame = 0; frame < 2; frame++) {
		for (int32_t i = 0; i < count; i++) {
			const uint64_t id = (uint64_t)(frame == 0 ? i : count - 1 - i) << shift;
			dmg_draw_list_damage_texture(list, id);
			if (frame == 0 || !dmg_draw_list_keep_group(list, id)) {
				dmg_draw_list_begin_group(list, id);
				dmg_draw_list_add(list,
					&(struct dmg_item){RECT(i % 900, i / 900, 1, 1), .texture = id, .tag = id});
				dmg_draw_list_end_group(list);
			}
		}
		end_frame_and_query();
	}
	return meter_steps() - start;
}

START_TEST(keys_textures_and_tags_are_near_linear) {
	const int64_t few_steps = steps_of_ids(FEW, 12 * _i);
	assert_near_linear("ids", few_steps, steps_of_ids(MANY, 12 * _i));
}

/* Dots between the items, so that no search ends early. */
static int64_t steps_of_query(int32_t count) {
	static pixman_box32_t boxes[MANY];
	list_case_fill(&list_cases[0], commands, count);
	list_add_commands(list, commands, count);
	end_frame();
	for (int32_t i = 0; i < count; i++) {
		boxes[i] = RECT(commands[i].box.x2, commands[i].box.y1, 1, 1);
	}
	const int64_t start = meter_steps();
	query((struct dmg_boxes){boxes, (size_t)count});
	return meter_steps() - start;
}

START_TEST(a_query_is_near_linear_in_items_and_boxes) {
	const int64_t few_steps = steps_of_query(FEW);
	assert_near_linear("query", few_steps, steps_of_query(MANY));
}

static int64_t steps_of_keeping(int32_t count) {
	list_case_fill(&list_cases[0], commands, count);
	dmg_draw_list_begin_group(list, 1);
	list_add_commands(list, commands, count);
	int64_t start = 0;
	for (int32_t frame = 0; frame < QUIET_FRAMES + 4; frame++) {
		end_frame();
		start = frame == 4 ? meter_steps() : start;
		require(dmg_draw_list_keep_group(list, 1), "the group is not kept");
		dmg_draw_list_add(list, &(struct dmg_item){.box = RECT(frame, 0, 9, 9)});
	}
	end_frame();
	return meter_steps() - start;
}

START_TEST(a_kept_group_costs_the_same_at_any_size) {
	const int64_t few_steps = steps_of_keeping(FEW);
	ck_assert_int_lt(steps_of_keeping(MANY), few_steps * 5 / 4);
}

/* Rows of different lengths come into view and leave it. */
static void add_scrolling_text(int32_t frame) {
	static const char text[64];
	for (int32_t row = frame / 4; row < frame / 4 + 50; row++) {
		for (int32_t word = 0; word < 5 + row * 7 % 11; word++) {
			dmg_draw_list_add(list,
				&(struct dmg_item){RECT(word * 70, row * 20 - frame * 5, 60, 16), text,
					.byte_count = (size_t)(row * word) % sizeof(text), .tag = (uint64_t)row});
		}
	}
}

static void add_window(uint64_t key, int32_t place, int32_t frame) {
	dmg_draw_list_begin_group(list, key);
	for (int32_t i = 0; i < 40; i++) {
		dmg_draw_list_add(list,
			&(struct dmg_item){RECT(place * 30 + i * 5, place * 20, 8, 90), &frame,
				.byte_count = i == 0 ? sizeof(frame) : 0, .texture = key, .tag = key});
	}
	dmg_draw_list_end_group(list);
}

static void add_changing_keys(int32_t frame) {
	for (int32_t i = 0; i < 20; i++) {
		const uint64_t key = (uint64_t)frame + (uint64_t)i;
		if (!dmg_draw_list_keep_group(list, key)) {
			add_window(key, (int32_t)(key % 20), frame);
		}
	}
	dmg_draw_list_damage_texture(list, (uint64_t)frame + 5);
}

/* One small window is rebuilt in each frame, so the memory of old ones builds up slowly. */
static void add_kept_windows(int32_t frame) {
	for (int32_t i = 0; i < 30; i++) {
		if (i == frame % 7 || !dmg_draw_list_keep_group(list, (uint64_t)i)) {
			add_window((uint64_t)i, i, frame);
		}
	}
}

static void add_raised_windows(int32_t frame) {
	for (int32_t i = 0; i < 12; i++) {
		const int32_t place = (i + frame) % 12;
		add_window((uint64_t)place, place, 0);
	}
}

static void add_moving_plot(int32_t frame) {
	enum {
		SEGMENTS = 30
	};
	float vertices[2 * SEGMENTS + 2][2];
	uint16_t indices[6 * SEGMENTS];
	for (int32_t i = 0; i < LENGTH(vertices); i++) {
		const int32_t point = i / 2, height = (point + frame) * 97 % 300;
		vertices[i][0] = (float)(point * 40);
		vertices[i][1] = (float)(height + i % 2);
	}
	for (int32_t i = 0; i < LENGTH(indices); i++) {
		indices[i] = (uint16_t)(i / 3 + i % 3);
	}
	dmg_draw_list_add_mesh(list,
		&(struct dmg_mesh){.size = sizeof(struct dmg_mesh),
			.vertices = vertices,
			.vertex_count = LENGTH(vertices),
			.vertex_size = sizeof(*vertices),
			.indices = indices,
			.index_count = LENGTH(indices),
			.index_size = sizeof(*indices),
			.scissor = EVERYWHERE});
}

static void (*const programs[])(int32_t frame) = {
	add_scrolling_text, add_changing_keys, add_kept_windows, add_raised_windows, add_moving_plot};

static void run_frames(int program, int32_t first, int32_t end) {
	for (int32_t frame = first; frame < end; frame++) {
		programs[program](frame);
		end_frame_and_query();
	}
}

START_TEST(a_steady_frame_allocates_nothing) {
	run_frames(_i, 0, WARM_UP_FRAMES);
	heap_watch(HEAP_UNLIMITED);
	run_frames(_i, WARM_UP_FRAMES, QUIET_FRAMES);
	ck_assert_int_eq(heap_stop().requests, 0);
}

/* The quiet frames keep a group that was added after the burst's items, or do not. */
START_TEST(memory_is_given_back_after_a_burst) {
	heap_watch(HEAP_UNLIMITED);
	steps_of_case(&list_cases[4], MANY);
	steps_of_query(MANY);
	steps_of_ids(MANY, 8);
	list_add_commands(list, commands, MANY);
	for (int32_t frame = 0; frame < QUIET_FRAMES; frame++) {
		if (_i == 0 || !dmg_draw_list_keep_group(list, 1)) {
			add_window(1, 0, 0);
		}
		end_frame_and_query();
	}
	dmg_accumulator_destroy(damage);
	damage = NULL;
	const struct heap_stats use = heap_stop();
	ck_assert_int_gt(use.peak, 4000 * KILOBYTE);
	// A large array that shrinks keeps a whole page.
	ck_assert_int_lt(use.growth, 120 * KILOBYTE);
}

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, a_frame_is_near_linear_in_any_order, 0, list_case_count);
	tcase_add_loop_test(tests, keys_textures_and_tags_are_near_linear, 0, 5);
	tcase_add_test(tests, a_query_is_near_linear_in_items_and_boxes);
	tcase_add_test(tests, a_kept_group_costs_the_same_at_any_size);
	tcase_add_loop_test(tests, a_steady_frame_allocates_nothing, 0, LENGTH(programs));
	tcase_add_loop_test(tests, memory_is_given_back_after_a_burst, 0, 2);
}
