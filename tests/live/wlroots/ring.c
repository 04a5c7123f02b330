/* The detail that damage-wlroots keeps of a real damage ring, against a region for each buffer. */
#include "ring.h"

#include <wlr/types/wlr_buffer.h>
#include <wlr/types/wlr_damage_ring.h>
#include <wlr/util/box.h>

#include "support/random.h"
#include "support/suite.h"

enum {
	WIDTH = 1920,
	HEIGHT = 1080,
	BUFFERS = 3,
	FRAMES = 24,
};

enum outcome {
	EXACT,
	/* Less than half of the bounding box. */
	COVERED,
	BOUNDING_BOX,
};

/* Each frame damages boxes within `reach` of the screen's corners. */
static const struct pattern {
	int count, width, height, reach_x, reach_y;
	enum outcome outcome;
} patterns[] = {
	{30, 16, 16, WIDTH / 2, HEIGHT / 2, EXACT},
	{5000, 2, 2, 200, 200, COVERED},
	{5000, 2, 2, WIDTH / 2, HEIGHT / 2, BOUNDING_BOX},
	// Few pixels, but many short rows.
	{200, 1, HEIGHT - 1, WIDTH / 2, 1, BOUNDING_BOX},
};

struct fixture {
	struct wlr_damage_ring ring;
	/* What each buffer lacks, or the damage of each of the last frames. */
	pixman_region32_t regions[BUFFERS];
	pixman_region32_t result;
	struct random random;
};

static void start(struct fixture *fixture) {
	wlr_damage_ring_init(&fixture->ring);
	wlr_damage_ring_set_bounds(&fixture->ring, WIDTH, HEIGHT);
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_init_rect(&fixture->regions[i], 0, 0, WIDTH, HEIGHT);
	}
	pixman_region32_init(&fixture->result);
}

static void finish(struct fixture *fixture) {
	wlr_damage_ring_finish(&fixture->ring);
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_fini(&fixture->regions[i]);
	}
	pixman_region32_fini(&fixture->result);
}

static void add_damage(struct fixture *fixture, const struct pattern *pattern) {
	static pixman_box32_t boxes[5000];
	for (int i = 0; i < pattern->count; i++) {
		int x = random_between(&fixture->random, 0, pattern->reach_x - 1);
		int y = random_between(&fixture->random, 0, pattern->reach_y - 1);
		x = i & 1 ? WIDTH - pattern->width - x : x;
		y = i & 2 ? HEIGHT - pattern->height - y : y;
		boxes[i] = (pixman_box32_t){x, y, x + pattern->width, y + pattern->height};
	}
	pixman_region32_t damage;
	ck_assert(pixman_region32_init_rects(&damage, boxes, pattern->count));
	wlr_damage_ring_add(&fixture->ring, &damage);
	for (int i = 0; i < BUFFERS; i++) {
		pixman_region32_union(&fixture->regions[i], &fixture->regions[i], &damage);
	}
	pixman_region32_fini(&damage);
}

static int64_t area(const pixman_box32_t *boxes, int count) {
	int64_t sum = 0;
	for (int i = 0; i < count; i++) {
		sum += (int64_t)(boxes[i].x2 - boxes[i].x1) * (boxes[i].y2 - boxes[i].y1);
	}
	return sum;
}

static void check(pixman_region32_t *result, pixman_region32_t *stale, enum outcome outcome) {
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(result, &count);
	ck_assert_int_le(count, RING_MAX_RECTS);
	ck_assert_mem_eq(&result->extents, &stale->extents, sizeof(stale->extents));
	if (outcome == EXACT || pixman_region32_n_rects(stale) == 1) {
		ck_assert(pixman_region32_equal(result, stale));
	} else if (outcome == COVERED) {
		ck_assert_int_lt(2 * area(boxes, count), area(&stale->extents, 1));
	} else {
		ck_assert_int_gt(4 * area(boxes, count), 3 * area(&stale->extents, 1));
		ck_assert_int_le(count, 64);
	}
	pixman_region32_t missed;
	pixman_region32_init(&missed);
	pixman_region32_subtract(&missed, stale, result);
	ck_assert(!pixman_region32_not_empty(&missed));
	pixman_region32_fini(&missed);
}

START_TEST(each_buffer_gets_what_it_lacks) {
	static const int order[] = {0, 1, 0, 1, 2, 0, 0, 1, 2, 2, 1};
	struct fixture fixture = {.random = {1}};
	struct wlr_buffer buffers[BUFFERS] = {0};
	start(&fixture);
	for (int i = 0; i < BUFFERS; i++) {
		wl_signal_init(&buffers[i].events.destroy);
	}
	for (int frame = 0; frame < FRAMES; frame++) {
		add_damage(&fixture, &patterns[_i]);
		if (frame % 7 == 6) {
			// A new buffer takes the place of one that is destroyed.
			const int old = frame % BUFFERS;
			wl_signal_emit_mutable(&buffers[old].events.destroy, NULL);
			pixman_region32_reset(&fixture.regions[old], &(pixman_box32_t){0, 0, WIDTH, HEIGHT});
		}
		const int next = order[frame % LENGTH(order)];
		ring_rotate(wlr_damage_ring_rotate_buffer, &fixture.ring, &buffers[next], &fixture.result);
		check(&fixture.result, &fixture.regions[next], patterns[_i].outcome);
		pixman_region32_clear(&fixture.regions[next]);
	}
	finish(&fixture);
}
END_TEST

START_TEST(each_age_gets_what_it_lacks) {
	struct fixture fixture = {.random = {2}};
	pixman_region32_t whole;
	pixman_region32_init_rect(&whole, 0, 0, WIDTH, HEIGHT);
	start(&fixture);
	for (int frame = 0; frame < FRAMES / 3; frame++) {
		add_damage(&fixture, &patterns[_i]);
		for (int age = 0; age <= BUFFERS + 1; age++) {
			ring_query(wlr_damage_ring_get_buffer_damage, &fixture.ring, age, &fixture.result);
			const bool is_known = age >= 1 && age <= BUFFERS;
			check(&fixture.result,
				is_known ? &fixture.regions[(frame + BUFFERS - age) % BUFFERS] : &whole,
				patterns[_i].outcome);
		}
		wlr_damage_ring_rotate(&fixture.ring);
		pixman_region32_clear(&fixture.regions[frame % BUFFERS]);
	}
	finish(&fixture);
}
END_TEST

/* Such damage is too far out for an accumulator. */
START_TEST(a_ring_without_bounds_keeps_its_bounding_box) {
	struct wlr_damage_ring ring;
	pixman_region32_t result;
	wlr_damage_ring_init(&ring);
	pixman_region32_init(&result);
	for (int i = 0; i <= RING_MAX_RECTS; i++) {
		wlr_damage_ring_add_box(&ring, &(struct wlr_box){i * 100000, i * 100000, 1, 1});
	}
	ring_query(wlr_damage_ring_get_buffer_damage, &ring, 1, &result);
	ck_assert_int_eq(pixman_region32_n_rects(&result), 1);
	ck_assert_mem_eq(&result.extents, &ring.current.extents, sizeof(result.extents));
	pixman_region32_fini(&result);
	wlr_damage_ring_finish(&ring);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, each_buffer_gets_what_it_lacks, 0, LENGTH(patterns));
	tcase_add_loop_test(tests, each_age_gets_what_it_lacks, 0, LENGTH(patterns));
	tcase_add_test(tests, a_ring_without_bounds_keeps_its_bounding_box);
}
