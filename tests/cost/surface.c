/* The work and memory of surfaces follow what a client sends, whatever its shape or order. */
#include "meter.h"
#include "support/bitmap.h"
#include "support/heap.h"

enum {
	WIDTH = 1920,
	HEIGHT = 1080,
	MAX_BARS = 32,
};

static void commit(struct dmg_surface *surface) {
	require_ok(dmg_surface_commit(surface));
}

static struct dmg_surface *create_shown(struct dmg_surface *parent) {
	struct dmg_surface *surface;
	require_ok(dmg_surface_create(NULL, &surface));
	require_ok(dmg_surface_attach(surface, WIDTH, HEIGHT, false));
	commit(surface);
	if (parent != NULL) {
		require_ok(dmg_subsurface_link(surface, parent));
	}
	return surface;
}

/* Alternates between rows and either columns or the same rows a little lower. */
static int64_t steps_to_alternate(int32_t bars, bool crosses) {
	struct dmg_surface *surface = create_shown(NULL);
	const int64_t before = meter_steps();
	for (int32_t i = 0; i < 100; i++) {
		pixman_box32_t boxes[MAX_BARS];
		for (int32_t j = 0; j < bars; j++) {
			boxes[j] = i % 2 == 1 && crosses ? RECT(56 * j, 0, 16, HEIGHT)
											 : RECT(0, 32 * j + i % 2, WIDTH, 16);
		}
		pixman_region32_t region;
		require(pixman_region32_init_rects(&region, boxes, bars), "no memory");
		dmg_surface_set_opaque_region(surface, &region);
		pixman_region32_fini(&region);
		commit(surface);
	}
	const int64_t steps = meter_steps() - before;
	dmg_surface_destroy(surface);
	return steps;
}

START_TEST(crossing_opaque_regions_cost_no_more_than_parallel_ones) {
	ck_assert_int_lt(steps_to_alternate(_i, true), 2 * steps_to_alternate(MAX_BARS, false));
}
END_TEST

static void damage_lines(struct dmg_surface *surface, int32_t spacing, bool in_buffer) {
	for (int32_t at = 0; at < WIDTH; at += spacing) {
		(in_buffer ? dmg_surface_damage_buffer : dmg_surface_damage)(surface, at, 0, 1, HEIGHT);
		(in_buffer ? dmg_surface_damage_buffer : dmg_surface_damage)(surface, 0, at, WIDTH, 1);
	}
}

/* 240 lines cross 135 in 32,400 places. */
START_TEST(a_grid_of_lines_takes_little_work_and_memory) {
	struct dmg_surface *surface = create_shown(NULL);
	require_ok(dmg_surface_set_buffer_scale(surface, 1 + _i / 2 % 2));
	require_ok(dmg_surface_set_buffer_transform(surface, _i / 4));
	commit(surface);
	int64_t before = meter_steps();
	for (int32_t i = 0; i < 32400; i++) {
		dmg_surface_damage_buffer(surface, 0, 0, 1, 1);
	}
	const int64_t one_call_for_each_crossing = meter_steps() - before;
	heap_watch(HEAP_UNLIMITED);
	before = meter_steps();
	damage_lines(surface, 8, _i % 2 == 0);
	commit(surface);
	const int64_t steps = meter_steps() - before;
	ck_assert_int_lt(heap_stop().peak, 128 << 10);
	ck_assert_int_lt(steps, 3 * one_call_for_each_crossing);
	dmg_surface_destroy(surface);
}
END_TEST

START_TEST(quiet_commits_give_back_a_burst) {
	struct dmg_surface *surface = create_shown(NULL);
	require_ok(dmg_surface_set_buffer_scale(surface, 2));
	heap_watch(HEAP_UNLIMITED);
	damage_lines(surface, 24, true);
	damage_lines(surface, 24, false);
	for (int frame = 0; frame < 600; frame++) {
		commit(surface);
		dmg_surface_damage(surface, frame, 0, 10, 10);
	}
	const struct heap_stats heap = heap_stop();
	ck_assert_int_gt(heap.peak, 10000);
	ck_assert_int_lt(heap.growth, 1000);
	dmg_surface_destroy(surface);
}
END_TEST

struct cost {
	int64_t steps, bytes;
};

enum hold {
	HOLD_NOTHING,
	/* The deepest surface's first update is never released. */
	HOLD_FOR_EVER,
	/* And each of the others is held until the next commit. */
	HOLD_EACH,
	HOLD_COUNT
};

/* Commits, restacks and switches modes anywhere below the root of a chain with many leaves. */
static struct cost cost_of_commits(int commits, int leaves, enum hold hold) {
	enum {
		DEPTH = 6,
		MAX_LEAVES = 2000
	};
	static struct dmg_surface *surfaces[DEPTH + MAX_LEAVES];
	static char stuck, passing[2];
	for (int i = 0; i < DEPTH + leaves; i++) {
		surfaces[i] = create_shown(i == 0 ? NULL : surfaces[i < DEPTH ? i - 1 : DEPTH - 1]);
	}
	require_ok(dmg_surface_commit_update(surfaces[DEPTH], &stuck, hold != HOLD_NOTHING));
	struct random random = {1};
	struct dmg_surface *held = NULL;
	heap_watch(HEAP_UNLIMITED);
	const int64_t before = meter_steps();
	for (int i = 0; i < commits; i++) {
		struct dmg_surface *leaf = surfaces[DEPTH + random_between(&random, 0, leaves - 1)];
		const int level = random_between(&random, 1, DEPTH);
		struct dmg_surface *surface = level == DEPTH ? leaf : surfaces[level];
		require_ok(dmg_subsurface_place_above(leaf, surfaces[DEPTH - 1]));
		dmg_subsurface_set_position(surface, i, i);
		dmg_subsurface_set_synchronized(surface, level == 1 || random_one_in(&random, 2));
		require_ok(dmg_surface_commit_update(surface, &passing[i % 2], hold == HOLD_EACH));
		if (held != NULL) {
			require_ok(dmg_surface_release_update(held, &passing[1 - i % 2]));
		}
		held = hold == HOLD_EACH ? surface : NULL;
	}
	const int64_t steps = meter_steps() - before;
	const struct cost cost = {steps, heap_stop().peak};
	for (int i = 0; i < DEPTH + leaves; i++) {
		dmg_surface_destroy(surfaces[i]);
	}
	return cost;
}

START_TEST(a_million_commits_take_the_memory_of_a_thousand) {
	const struct cost few = cost_of_commits(1000, 4, (enum hold)_i);
	const struct cost many = cost_of_commits(1000000, 4, (enum hold)_i);
	ck_assert_int_lt(many.bytes, 2 * few.bytes);
	ck_assert_int_lt(many.steps, 1500 * few.steps);
}
END_TEST

START_TEST(a_commit_hardly_depends_on_the_number_of_children) {
	const struct cost few = cost_of_commits(100000, 20, (enum hold)_i);
	const struct cost many = cost_of_commits(100000, 2000, (enum hold)_i);
	ck_assert_int_lt(many.steps, 4 * few.steps);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, crossing_opaque_regions_cost_no_more_than_parallel_ones, 1, MAX_BARS + 1);
	tcase_add_loop_test(tests, a_grid_of_lines_takes_little_work_and_memory, 0, 8);
	tcase_add_test(tests, quiet_commits_give_back_a_burst);
	tcase_add_loop_test(tests, a_million_commits_take_the_memory_of_a_thousand, 0, HOLD_COUNT);
	tcase_add_loop_test(tests, a_commit_hardly_depends_on_the_number_of_children, 0, HOLD_COUNT);
}
