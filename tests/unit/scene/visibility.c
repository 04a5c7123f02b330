/* Visibility that is kept up to date change by change, against painting node numbers in a grid. */
#include <string.h>

#include "fixture.h"
#include "support/random.h"

enum {
	MAX_NODES = 300,
	WIDTH = 400,
	HEIGHT = 300,
};

struct item {
	struct dmg_node *node;
	pixman_box32_t box;
	bool is_opaque;
};

/* From the top down, a node is shown if it has a pixel that no opaque one has taken. */
static void check_visibility(const struct item *items, int count) {
	static bool is_taken[HEIGHT][WIDTH];
	memset(is_taken, 0, sizeof(is_taken));
	for (int i = count; i-- > 0;) {
		const pixman_box32_t box = items[i].box;
		bool is_shown = false;
		for (int32_t y = box.y1; y < box.y2 && y < HEIGHT; y++) {
			for (int32_t x = box.x1; x < box.x2 && x < WIDTH; x++) {
				is_shown |= !is_taken[y][x];
				is_taken[y][x] |= items[i].is_opaque;
			}
		}
		if (dmg_output_shows_node(output, items[i].node) != is_shown) {
			ck_abort_msg("node %d is %s", i, is_shown ? "shown" : "hidden");
		}
	}
}

static struct item create_item(struct random *random, int32_t max_side) {
	const int32_t x = random_between(random, 0, WIDTH + 10), y = random_between(random, 0, HEIGHT);
	const int32_t width = random_between(random, 1, max_side);
	const pixman_box32_t box = rect(x, y, width, random_between(random, 1, max_side));
	return (struct item){add_color(box, RED), box, true};
}

static void change(struct random *random, struct item *items, int count, int32_t max_side) {
	const int index = random_between(random, 0, count - 1);
	struct item item = items[index];
	const int32_t choice = random_between(random, 0, 3);
	if (choice == 0) {
		const pixman_box32_t box = item.box;
		const int32_t x = (box.x1 + random_between(random, 0, 20)) % WIDTH;
		items[index].box = rect(x, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		dmg_node_move(item.node, x, box.y1);
		return;
	}
	if (choice == 1) {
		items[index].is_opaque = !item.is_opaque;
		assert_ok(
			dmg_node_set_color(item.node, color_from_pixel(item.is_opaque ? HALF_BLACK : RED)));
		return;
	}
	if (choice == 2) {
		assert_ok(dmg_node_place_above(item.node, NULL));
	} else {
		dmg_node_destroy(item.node);
		item = create_item(random, max_side);
	}
	memmove(items + index, items + index + 1, (size_t)(count - 1 - index) * sizeof(*items));
	items[count - 1] = item;
}

START_TEST(visibility_stays_exact_through_random_changes) {
	struct random random = {(uint64_t)_i};
	const int count = _i % 2 == 0 ? 40 : MAX_NODES;
	const int32_t max_side = _i % 4 < 2 ? 60 : 200;
	struct item items[MAX_NODES];
	for (int i = 0; i < count; i++) {
		items[i] = create_item(&random, max_side);
	}
	for (int step = 0; step < test_rounds(300); step++) {
		for (int32_t i = step % 50 == 49 ? 60 : random_between(&random, 1, 3); i > 0; i--) {
			change(&random, items, count, max_side);
			if (random_one_in(&random, 2)) {
				ck_assert_int_ge(dmg_output_update(output), DMG_OK);
			}
		}
		check_visibility(items, count);
	}
}
END_TEST

START_TEST(an_opaque_region_hides_and_shows_what_is_beneath) {
	struct dmg_node *beneath = add_color(rect(10, 10, 10, 10), RED);
	struct dmg_surface *surface = make_surface(50, 50, BLUE);
	add_surface(surface, 0, 0);
	ck_assert(dmg_output_shows_node(output, beneath));
	commit_opaque(surface, rect(0, 0, 30, 30));
	ck_assert(!dmg_output_shows_node(output, beneath));
	commit_opaque(surface, rect(0, 0, 30, 19));
	ck_assert(dmg_output_shows_node(output, beneath));
}
END_TEST

START_TEST(a_distant_blur_shows_a_hidden_node_while_it_reaches_it) {
	struct dmg_node *beneath = add_color(rect(0, 0, 10, 10), RED);
	struct dmg_node *blur = add_color(rect(30, 0, 10, 10), HALF_BLACK);
	add_color(rect(0, 0, 20, 20), BLUE);
	ck_assert(!dmg_output_shows_node(output, beneath));
	assert_ok(dmg_node_set_backdrop_radius(blur, 21));
	ck_assert(dmg_output_shows_node(output, beneath));
	dmg_node_destroy(blur);
	ck_assert(!dmg_output_shows_node(output, beneath));
}
END_TEST

START_TEST(a_plan_outlasts_queries_and_idle_updates) {
	struct dmg_node *first = add_color(rect(0, 0, 2, 2), RED);
	for (int32_t i = 1; i < 3000; i++) {
		add_color(rect(i % 100 * 4, i / 100 * 4, 2, 2), BLUE);
	}
	const struct dmg_plan *plan = plan_box(WHOLE);
	for (int i = 0; i < 1000; i++) {
		ck_assert(dmg_output_update(output) == DMG_OK && dmg_output_shows_node(output, first));
	}
	ck_assert_uint_eq(plan->draw_count, 3000);
	assert_boxes(plan->draws[0]->opaque_clip, rect(0, 0, 2, 2));
	assert_boxes(plan->draws[2999]->opaque_clip, rect(396, 116, 2, 2));
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_loop_test(tests, visibility_stays_exact_through_random_changes, 0, 4);
	tcase_add_test(tests, an_opaque_region_hides_and_shows_what_is_beneath);
	tcase_add_test(tests, a_distant_blur_shows_a_hidden_node_while_it_reaches_it);
	tcase_add_test(tests, a_plan_outlasts_queries_and_idle_updates);
}
