/* With DMG_PLACE_IN_GROUP, a window and its borders meet at every scale and position. */
#include "fixture.h"

enum {
	WIDTH = 13,
	HEIGHT = 7,
	BORDER = 1,
	TITLE = 3,
	SHADOW = 5,
};

enum layout {
	/* The window is at the group's corner with its default placement, and borders lie before it. */
	AT_CORNER,
	INSET,
	/* As INSET, but the window has a shadow that is clipped away, and rounded corners. */
	CLIPPED,
	/* As INSET, but the window is in a group of its own, with the same corner. */
	NESTED,
	/* As INSET, but all is in a further group, which is clipped and rounded. */
	ROUNDED_FRAME,
	LAYOUT_COUNT
};

/* Translucent, so that an overlap shows as well as a gap. */
#define TINT 0x80000080U

static struct dmg_node *place_in(struct dmg_node *group, struct dmg_node *node) {
	assert_ok(dmg_node_set_placement(node, DMG_PLACE_IN_GROUP));
	return put_in(group, node);
}

static void clip_and_round(struct dmg_node *node, pixman_box32_t clip) {
	dmg_node_set_clip(node, &clip);
	assert_ok(dmg_node_set_corner_radius(node, 2));
}

static void add_window(struct dmg_node *group, enum layout layout, bool is_buffer) {
	const int32_t margin = layout == CLIPPED ? SHADOW : 0;
	const int32_t width = WIDTH + 2 * margin, height = HEIGHT + 2 * margin;
	struct dmg_node *window = is_buffer ? add_buffer(rect(0, 0, width, height), TINT)
										: add_surface(make_surface(width, height, TINT), 0, 0);
	if (layout == AT_CORNER) {
		put_in(group, window);
	} else if (layout == NESTED) {
		dmg_node_move(place_in(place_in(group, add_group(root)), window), BORDER, TITLE);
	} else {
		dmg_node_move(place_in(group, window), BORDER - margin, TITLE - margin);
	}
	if (layout == CLIPPED) {
		clip_and_round(window, rect(SHADOW, SHADOW, WIDTH, HEIGHT));
	}
}

/* Returns the group that moves it. */
static struct dmg_node *add_decorated_window(enum layout layout, bool is_buffer) {
	struct dmg_node *top = add_group(root), *group = top;
	if (layout == ROUNDED_FRAME) {
		group = place_in(top, add_group(root));
		clip_and_round(group, rect(0, 0, WIDTH + 2 * BORDER, TITLE + HEIGHT + BORDER));
	}
	const int32_t x = layout == AT_CORNER ? 0 : BORDER, y = layout == AT_CORNER ? 0 : TITLE;
	place_in(group, add_buffer(rect(x - BORDER, y - TITLE, WIDTH + 2 * BORDER, TITLE), TINT));
	place_in(group, add_color(rect(x - BORDER, y, BORDER, HEIGHT), TINT));
	place_in(group, add_color(rect(x + WIDTH, y, BORDER, HEIGHT), TINT));
	place_in(group, add_color(rect(x - BORDER, y + HEIGHT, WIDTH + 2 * BORDER, BORDER), TINT));
	add_window(group, layout, is_buffer);
	return top;
}

/* What the plan covers, if that is a rectangle whose pixels are each drawn once. Otherwise empty.
 */
static pixman_box32_t tiled_box(const struct dmg_plan *plan) {
	pixman_region32_t covered;
	pixman_region32_init(&covered);
	uint64_t drawn = 0;
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_draw *draw = plan->draws[i];
		const bool is_group =
			draw->kind == DMG_DRAW_BEGIN_GROUP || draw->kind == DMG_DRAW_END_GROUP;
		for (size_t j = 0; !is_group && j < draw->blend_clip.count; j++) {
			const pixman_box32_t box = draw->blend_clip.items[j];
			pixman_region32_union(&covered, &covered, REGION(box));
			drawn += dmg_boxes_area(one_box(&box));
		}
	}
	const pixman_box32_t extents = covered.extents;
	const bool is_tiled =
		pixman_region32_n_rects(&covered) == 1 && drawn == dmg_boxes_area(one_box(&extents));
	pixman_region32_fini(&covered);
	return is_tiled ? extents : rect(0, 0, 0, 0);
}

/* Returns the first scale with a seam or a size that depends on the position, or 0. */
static int32_t find_bad_scale(struct dmg_node *window, enum layout layout) {
	const pixman_box32_t whole = WHOLE;
	for (int32_t scale = 12; scale <= 1920; scale++) {
		dmg_output_set_scale(output, scale);
		pixman_box32_t first = {0};
		for (int32_t step = 0; step < 5; step++) {
			const int32_t far = (scale % 7 - 3) * 100003;
			const double offset = step < 4 ? step : 0.3;
			dmg_output_move(output, far, -far);
			dmg_node_move_fractional(window, far + BORDER + offset, TITLE + offset - far);
			const struct dmg_plan *plan = NULL;
			if (dmg_output_plan(output, one_box(&whole), &plan) != DMG_OK) {
				return scale;
			}
			const pixman_box32_t box = tiled_box(plan);
			first = step == 0 ? box : first;
			if (box.x1 == box.x2 || box.x2 - box.x1 != first.x2 - first.x1 ||
				box.y2 - box.y1 != first.y2 - first.y1) {
				return scale;
			}
			const struct dmg_draw *last = plan->draws[plan->draw_count - 1];
			if (layout == ROUNDED_FRAME && last->kind == DMG_DRAW_END_GROUP &&
				!boxes_match(one_box(&last->box), one_box(&box))) {
				return scale;
			}
		}
	}
	return 0;
}

START_TEST(borders_meet_their_window_at_every_scale) {
	const enum layout layout = (enum layout)(_i / 2);
	ck_assert_int_eq(find_bad_scale(add_decorated_window(layout, _i % 2 == 1), layout), 0);
}
END_TEST

START_TEST(a_dragged_window_keeps_its_pixels_and_leaves_no_trail) {
	const int32_t scales[] = {150, 167, 210, 90};
	struct dmg_node *window = add_decorated_window((enum layout)_i, false);
	for (int i = 0; i < LENGTH(scales); i++) {
		assert_ok(dmg_output_set_scale(output, scales[i]));
		assert_ok(dmg_output_set_transform(output, (enum dmg_transform)(2 * i + i % 2)));
		int32_t tinted = 0;
		for (int32_t step = 0; step < 6; step++) {
			dmg_node_move(window, 10 + step, 10 + 2 * step);
			run_checked_frame();
			tinted = step == 0 ? count_pixels(BLACK | TINT) : tinted;
			ck_assert_int_gt(tinted, 0);
			ck_assert_int_eq(count_pixels(BLACK | TINT), tinted);
		}
	}
}
END_TEST

START_TEST(borders_meet_their_window_in_a_scaled_group) {
	struct dmg_node *window = add_decorated_window((enum layout)_i, false);
	assert_ok(dmg_output_set_scale(output, 150));
	for (int32_t step = 1; step < 100; step++) {
		assert_ok(dmg_node_set_scale(window, 0.1 * step, DMG_FILTER_BILINEAR));
		assert_ok(dmg_node_move_fractional(window, 40 + step / 7.0, 40 + step / 3.0));
		const pixman_box32_t box = tiled_box(plan_box(WHOLE));
		ck_assert_int_lt(box.x1, box.x2);
	}
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_loop_test(tests, borders_meet_their_window_at_every_scale, 0, 2 * LAYOUT_COUNT);
	tcase_add_loop_test(
		tests, a_dragged_window_keeps_its_pixels_and_leaves_no_trail, 0, LAYOUT_COUNT);
	tcase_add_loop_test(tests, borders_meet_their_window_in_a_scaled_group, 0, LAYOUT_COUNT);
}
