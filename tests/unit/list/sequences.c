/* Long sequences of random frames, each compared with a full repaint. */
#include "random_ops.h"

enum {
	FRAMES = 150,
	CROWD = 3000,
};

static const int32_t pitches[] = {1, 7, 30};

static void run_frames(struct random_ops ops, int seed, int frames) {
	ops.fixture = fixture_create(pitches[seed % LENGTH(pitches)]);
	ops.random.state = (uint64_t)seed;
	for (int i = 0; i < frames; i++) {
		random_ops_frame(&ops);
	}
	fixture_destroy(ops.fixture);
}

START_TEST(items_damage_exactly_what_changed) {
	run_frames((struct random_ops){0}, _i, FRAMES);
}

START_TEST(so_do_groups) {
	run_frames((struct random_ops){.has_groups = true}, _i, FRAMES);
}

START_TEST(meshes_and_dropped_frames_leave_nothing_stale) {
	run_frames(
		(struct random_ops){.has_groups = true, .has_meshes = true, .has_invalid_items = true}, _i,
		FRAMES / 2);
}

/* Alone, so that the damage of no other item can hide a box that is too small. */
START_TEST(one_mesh_holds_what_a_gpu_draws) {
	struct list_fixture *f = fixture_create(_i % 4 == 3 ? 9 : 1);
	struct random random = {(uint64_t)_i};
	struct random_mesh mesh = random_mesh_create(&random, f->pitch);
	for (uint64_t frame = 0; frame < FRAMES; frame++) {
		random_mesh_add(&mesh, f, 0, frame);
		fixture_end_frame(f);
		const pixman_box32_t box =
			random_box(&random, MASK_WIDTH * f->pitch, MASK_HEIGHT * f->pitch, 6 * f->pitch);
		fixture_check_queries(f, BOXES(box));
		if (random_one_in(&random, 6)) {
			mesh = random_mesh_create(&random, f->pitch);
		} else {
			random_mesh_edit(&mesh, &random, f->pitch);
		}
	}
	fixture_destroy(f);
}

static void swap_boxes(pixman_box32_t *a, pixman_box32_t *b) {
	const pixman_box32_t first = *a;
	*a = *b;
	*b = first;
}

/* Half of the items are copies of a few. Odd seeds reorder them, and even ones only replace some.
 */
START_TEST(thousands_of_items_leave_nothing_stale) {
	struct list_fixture *f = fixture_create(30);
	f->is_crowded = _i % 2 == 1;
	struct random random = {(uint64_t)_i};
	const int32_t width = MASK_WIDTH * f->pitch, height = MASK_HEIGHT * f->pitch;
	static pixman_box32_t boxes[CROWD];
	for (int i = 0; i < CROWD; i++) {
		boxes[i] = i > 40 && random_one_in(&random, 2)
			? boxes[random_between(&random, 0, 40)]
			: random_box(&random, width, height, i % 50 == 0 ? width : 60);
	}
	for (int frame = 0; frame < 12; frame++) {
		for (int change = 0; change < 1 << frame; change++) {
			pixman_box32_t *box = &boxes[random_between(&random, 0, CROWD - 1)];
			if (f->is_crowded) {
				swap_boxes(box, &boxes[random_between(&random, 0, CROWD - 1)]);
			} else {
				// An empty box stands for a removed item.
				*box = change % 2 == 0 ? BOX(0, 0, 0, 0) : random_box(&random, width, height, 60);
			}
		}
		for (int i = 0; i < CROWD; i++) {
			if (_i % 4 >= 2 && i % 10 == 0) {
				fixture_end_group(f);
				fixture_begin_group(f, (uint64_t)i);
			}
			fixture_add(f, (struct dmg_item){.box = boxes[i], .tag = (uint64_t)i});
		}
		fixture_end_frame(f);
	}
	fixture_destroy(f);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, items_damage_exactly_what_changed, 0, test_rounds(12));
	tcase_add_loop_test(tests, so_do_groups, 0, test_rounds(18));
	tcase_add_loop_test(tests, meshes_and_dropped_frames_leave_nothing_stale, 0, test_rounds(9));
	tcase_add_loop_test(tests, one_mesh_holds_what_a_gpu_draws, 0, test_rounds(24));
	tcase_add_loop_test(tests, thousands_of_items_leave_nothing_stale, 0, 4);
}
