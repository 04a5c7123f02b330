/* Random scrolls, plans, damage, aborts and resizes. */
#include "viewer_ops.h"

enum {
	WIDTH = 120,
	HEIGHT = 90,
	MAX_PUSHED_COPIES = 200,
};

struct viewer_ops viewer_ops_create(uint64_t seed, bool has_tracker) {
	struct random random = {seed};
	struct dmg_history_options options = {.depth = (uint32_t)random_between(&random, 0, 12)};
	if (random_one_in(&random, 4)) {
		options.exact_boxes = (uint32_t)random_between(&random, 1, 8);
		options.tile_size = 1U << random_between(&random, 0, 4);
	}
	if (random_one_in(&random, 4)) {
		options.align_x = (size_t)random_between(&random, 1, 9);
		options.align_y = (size_t)random_between(&random, 1, 9);
	}
	struct viewer_ops ops = {.model = viewer_model_create(WIDTH, HEIGHT, options, has_tracker)};
	const int32_t split = random_between(&random, 20, WIDTH - 20);
	ops.areas[0] = BOX(0, 0, split, HEIGHT);
	ops.areas[1] = BOX(split, 7, WIDTH, HEIGHT - 5);
	ops.areas[2] = random_box(&random, WIDTH, HEIGHT, 2 * WIDTH);
	ops.model.random = random;
	return ops;
}

static pixman_box32_t any_box(struct random *random, int32_t longest) {
	return random_one_in(random, 20) ? random_extreme_box(random)
									 : random_box(random, WIDTH, HEIGHT, longest);
}

static pixman_box32_t any_area(struct viewer_ops *ops) {
	struct random *random = &ops->model.random;
	return random_one_in(random, 4) ? any_box(random, WIDTH)
									: ops->areas[random_between(random, 0, LENGTH(ops->areas) - 1)];
}

static int32_t any_distance(struct random *random) {
	if (random_one_in(random, 20)) {
		return random_one_in(random, 2) ? random_extreme(random) : random_between(random, -99, 99);
	}
	return random_one_in(random, 3) ? 0 : random_between(random, -9, 9);
}

static void push_random_plan(struct viewer_ops *ops) {
	struct random *random = &ops->model.random;
	struct dmg_copy copies[MAX_PUSHED_COPIES];
	pixman_box32_t boxes[MAX_PUSHED_COPIES][3], draw[4];
	const int32_t count =
		random_between(random, 0, random_one_in(random, 20) ? MAX_PUSHED_COPIES : 4);
	for (int32_t i = 0; i < count; i++) {
		const int32_t box_count = random_one_in(random, 4) ? random_between(random, 0, 3) : 1;
		for (int32_t j = 0; j < box_count; j++) {
			boxes[i][j] = count > 4 ? any_box(random, 40) : any_area(ops);
		}
		copies[i].boxes = (struct dmg_boxes){boxes[i], (size_t)box_count};
		copies[i].dx = any_distance(random);
		copies[i].dy = any_distance(random);
	}
	const int32_t draw_count = random_between(random, 0, LENGTH(draw));
	for (int32_t i = 0; i < draw_count; i++) {
		draw[i] = any_box(random, 20);
	}
	viewer_model_push_plan(
		&ops->model, (struct dmg_copy_plan){copies, (size_t)count, {draw, (size_t)draw_count}});
}

static void push_frame(struct viewer_ops *ops) {
	struct viewer_model *m = &ops->model;
	if (random_one_in(&m->random, 2)) {
		push_random_plan(ops);
	} else if (random_one_in(&m->random, 2)) {
		const pixman_box32_t area = ops->areas[random_between(&m->random, 0, 1)];
		viewer_model_scroll_frame(m, area, 0, random_between(&m->random, -9, 9));
	} else {
		viewer_model_damage(m, any_box(&m->random, 30));
		viewer_model_commit(m, random_one_in(&m->random, 2));
	}
}

static void scroll_and_damage(struct viewer_ops *ops, int32_t most) {
	struct viewer_model *m = &ops->model;
	for (int32_t i = random_between(&m->random, 0, most); i > 0; i--) {
		if (random_one_in(&m->random, 3)) {
			viewer_model_damage(m, any_box(&m->random, 20));
			continue;
		}
		const pixman_box32_t area = any_area(ops), overlay = any_box(&m->random, 20);
		const int32_t dx = any_distance(&m->random), dy = any_distance(&m->random);
		viewer_model_scroll(
			m, area, dx, dy, (struct dmg_boxes){&overlay, random_one_in(&m->random, 3)});
	}
}

static void track_frame(struct viewer_ops *ops) {
	struct viewer_model *m = &ops->model;
	scroll_and_damage(ops, random_one_in(&m->random, 16) ? 14 : 3);
	viewer_model_begin(m, !random_one_in(&m->random, 4));
	if (random_one_in(&m->random, 6)) {
		scroll_and_damage(ops, 2);
		viewer_model_update(m, 0);
	}
	if (random_one_in(&m->random, 8)) {
		viewer_model_abort(m);
	} else {
		viewer_model_commit(m, true);
	}
}

void viewer_ops_frame(struct viewer_ops *ops) {
	struct viewer_model *m = &ops->model;
	if (random_one_in(&m->random, 40)) {
		const int32_t width = random_between(&m->random, WIDTH / 2, WIDTH);
		viewer_model_resize(m, width, random_between(&m->random, HEIGHT - 1, HEIGHT));
	}
	if (m->tracker != NULL) {
		track_frame(ops);
	} else {
		push_frame(ops);
	}
	for (int i = 0; i < VIEWER_COUNT; i++) {
		if (random_one_in(&m->random, 2U << i)) {
			const bool is_late = m->viewers[i].frame + 1 < dmg_history_last_frame(m->history);
			const int64_t copy_count = viewer_model_update(m, i).copy_count;
			ops->late_copies += is_late ? copy_count : 0;
		}
	}
}
