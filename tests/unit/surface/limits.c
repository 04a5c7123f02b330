/* Time and memory under the largest things that a client can ask for. */
#include <stdlib.h>

#include "probe.h"
#include "support/heap.h"

static void keep_upload(void *bitmap, const struct dmg_commit *commit) {
	bitmap_add_boxes(*(struct bitmap *)bitmap, commit->upload_damage);
}

START_TEST(a_million_rectangles_are_all_kept_in_little_memory) {
	struct bitmap sent = bitmap_create(2000, 2000), uploaded = bitmap_create(2000, 2000);
	const struct dmg_surface_options options = {
		.size = sizeof(options), .applied = keep_upload, .data = &uploaded};
	struct dmg_surface *surface;
	assert_ok(dmg_surface_create(&options, &surface));
	assert_ok(dmg_surface_attach(surface, 2000, 2000, false));
	assert_ok(dmg_surface_commit(surface));
	bitmap_set_box(uploaded, RECT(0, 0, 2000, 2000), false);
	struct random random = {1};
	heap_watch(HEAP_UNLIMITED);
	for (int i = 0; i < 1000000; i++) {
		const int32_t x = 8 * random_between(&random, 0, 249), y = random_between(&random, 0, 1999);
		(i % 2 == 0 ? dmg_surface_damage : dmg_surface_damage_buffer)(surface, x, y, 1, 1);
		bitmap_set_box(sent, RECT(x, y, 1, 1), true);
	}
	const enum dmg_status status = dmg_surface_commit(surface);
	ck_assert_int_lt(heap_stop().growth, 1 << 20);
	assert_ok(status);
	ck_assert(bitmap_contains(uploaded, sent));
	ck_assert_uint_le(bitmap_area(uploaded), 2000 * 2000 / 2);
	dmg_surface_destroy(surface);
	bitmap_destroy(sent);
	bitmap_destroy(uploaded);
}
END_TEST

START_TEST(a_checkerboard_opaque_region_keeps_its_largest_boxes) {
	enum {
		SIDE = 500
	};
	const pixman_box32_t large_box = RECT(0, SIDE + 1, SIDE, 50);
	pixman_box32_t *boxes = calloc(SIDE * SIDE / 2 + 1, sizeof(*boxes));
	ck_assert_ptr_nonnull(boxes);
	int count = 0;
	for (int32_t y = 0; y < SIDE; y++) {
		for (int32_t x = y % 2; x < SIDE; x += 2) {
			boxes[count++] = RECT(x, y, 1, 1);
		}
	}
	boxes[count++] = large_box;
	pixman_region32_t region;
	ck_assert(pixman_region32_init_rects(&region, boxes, count));
	struct probe *probe = probe_create_shown(SIDE, 2 * SIDE);
	dmg_surface_set_opaque_region(probe->surface, &region);
	probe_commit(probe);
	const struct dmg_boxes kept = probe->state->opaque;
	ck_assert_uint_le(kept.count, 32);
	ck_assert(boxes_contain(kept, BOXES(large_box)));
	for (size_t i = 0; i < kept.count; i++) {
		ck_assert(pixman_region32_contains_rectangle(&region, &kept.items[i]) == PIXMAN_REGION_IN);
	}
	probe_destroy(probe);
	pixman_region32_fini(&region);
	free(boxes);
}
END_TEST

/* If a commit visited every child, this would take 10^10 steps and time out. */
START_TEST(ten_thousand_subsurfaces_are_small_and_cost_nothing_while_idle) {
	enum {
		COUNT = 10000
	};
	static struct dmg_surface *children[COUNT];
	struct probe *root = probe_create_shown(10, 10);
	heap_watch(HEAP_UNLIMITED);
	for (int i = 0; i < COUNT; i++) {
		require_ok(dmg_surface_create(NULL, &children[i]));
		require_ok(dmg_subsurface_link(children[i], root->surface));
		require_ok(dmg_surface_attach(children[i], 64, 64, false));
		dmg_surface_damage(children[i], 1, 1, 5, 5);
		require_ok(dmg_surface_commit(children[i]));
	}
	probe_commit(root);
	ck_assert_int_lt(heap_stop().growth / COUNT, 1600);
	for (int i = 0; i < 100 * COUNT; i++) {
		require_ok(dmg_subsurface_place_below(children[i % COUNT], root->surface));
		dmg_subsurface_set_position(children[i % COUNT], i, 0);
		probe_commit(root);
	}
	struct dmg_surface *entry = NULL;
	for (int i = 0; i < COUNT; i++) {
		entry = dmg_surface_stack_next(root->surface, entry);
		require(
			entry == children[i] && dmg_surface_current(entry)->x == 99 * COUNT + i, "child %d", i);
	}
	probe_destroy(root);
	for (int i = 0; i < COUNT; i++) {
		dmg_surface_destroy(children[i]);
	}
}
END_TEST

START_TEST(a_steady_commit_allocates_nothing) {
	const int rectangles[] = {1, 30, 2000};
	struct dmg_surface *surface;
	assert_ok(dmg_surface_create(NULL, &surface));
	assert_ok(dmg_surface_set_buffer_scale(surface, 2));
	struct random random = {2};
	for (int frame = 0; frame < 200; frame++) {
		if (frame == 20) {
			heap_watch(HEAP_UNLIMITED);
		}
		require_ok(dmg_surface_attach(surface, 1000, 1000, false));
		for (int i = 0; i < rectangles[_i]; i++) {
			const int32_t x = random_between(&random, 0, 510), y = random_between(&random, 0, 510);
			dmg_surface_damage(surface, x, y, 3, 3);
			dmg_surface_damage_buffer(surface, 2 * y, 2 * x, 3, 3);
		}
		const pixman_region32_t opaque = {RECT(0, 0, 100 + frame, 100), NULL};
		dmg_surface_set_opaque_region(surface, &opaque);
		require_ok(dmg_surface_commit(surface));
	}
	ck_assert_int_eq(heap_stop().requests, 0);
	dmg_surface_destroy(surface);
}
END_TEST

START_TEST(extreme_numbers_keep_damage_inside_the_surface) {
	struct random random = {3};
	struct probe *probe = probe_create(0);
	const int32_t sides[] = {1, 2, 255, DMG_MAX_SIDE};
	for (int i = 0; i < 20000; i++) {
		const pixman_box32_t any = random_extreme_box(&random);
		const int32_t side = sides[random_next(&random) % 4],
					  other = sides[random_next(&random) % 4];
		dmg_surface_damage(probe->surface, any.x1, any.y1, any.x2, any.y2);
		dmg_surface_damage_buffer(probe->surface, any.y2, any.x2, any.y1, any.x1);
		dmg_surface_offset(probe->surface, any.x1, any.y2);
		if (i % 8 == 0) {
			require_ok(dmg_surface_attach(probe->surface, side, other, false));
			require_ok(dmg_surface_set_destination(probe->surface, other, side));
			(void)dmg_surface_set_source(probe->surface,
				i % 16 == 0 ? NO_SOURCE : (struct dmg_fixed_rect){any.x1, any.y1, any.x2, 1});
		}
		if (dmg_surface_commit(probe->surface) == DMG_OK) {
			require(boxes_contain(BOXES(RECT(0, 0, probe->state->width, probe->state->height)),
						probe->last.surface_damage),
				"step %d", i);
		}
	}
	ck_assert_int_gt(probe->applied_count, 10000);
	probe_destroy(probe);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_steady_commit_allocates_nothing, 0, 3);
	tcase_add_test(tests, a_million_rectangles_are_all_kept_in_little_memory);
	tcase_add_test(tests, a_checkerboard_opaque_region_keeps_its_largest_boxes);
	tcase_add_test(tests, ten_thousand_subsurfaces_are_small_and_cost_nothing_while_idle);
	tcase_add_test(tests, extreme_numbers_keep_damage_inside_the_surface);
}
