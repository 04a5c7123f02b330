/* Where popups are placed, by the text of xdg_positioner. The parent fills a screen of 600x600. */
#include "client.h"

enum {
	SCREEN = 600,
	FLIP =
		XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_FLIP_X | XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_FLIP_Y,
	SLIDE =
		XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X | XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_Y,
	RESIZE = XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_X |
		XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_Y,
};

/* Along one axis. The anchor rectangle is 20 long, and the gravity equals the anchor. */
struct placement {
	int32_t anchor_start;
	bool is_forward;
	int32_t length, offset;
	uint32_t adjustments;
	int32_t placed_start, placed_length;
};

static const struct placement placements[] = {
	// A flip keeps the offset.
	{500, true, 100, 10, FLIP, 410, 100},
	{50, false, 100, -10, FLIP, 60, 100},
	// No flip when it fits, or when the flipped popup does not.
	{470, true, 100, 10, FLIP, 500, 100},
	{300, true, 400, 0, FLIP, 320, 400},
	{500, true, 100, 10, 0, 530, 100},
	{500, true, 100, 10, SLIDE, 500, 100},
	{50, false, 100, 0, SLIDE, 0, 100},
	// A slide stops when the other edge reaches the screen's.
	{100, true, 700, 0, SLIDE, 0, 700},
	{400, false, 700, 0, SLIDE, -100, 700},
	{0, true, 700, -50, SLIDE, -30, 700},
	{500, true, 100, 10, RESIZE, 530, 70},
	// Flip, then slide, then resize.
	{500, true, 100, 10, FLIP | SLIDE | RESIZE, 410, 100},
	{300, true, 400, 0, FLIP | SLIDE | RESIZE, 200, 400},
	{300, true, 700, 0, FLIP | SLIDE | RESIZE, 0, 600},
};

/* On the other axis, the popup is 40 long and centred on 300. */
static struct xdg_positioner *create_positioner(
	struct client *client, struct placement rule, bool is_vertical) {
	struct xdg_positioner *positioner = xdg_wm_base_create_positioner(client->shell);
	uint32_t direction;
	if (is_vertical) {
		xdg_positioner_set_size(positioner, 40, rule.length);
		xdg_positioner_set_anchor_rect(positioner, 290, rule.anchor_start, 20, 20);
		xdg_positioner_set_offset(positioner, 0, rule.offset);
		direction = rule.is_forward ? XDG_POSITIONER_ANCHOR_BOTTOM : XDG_POSITIONER_ANCHOR_TOP;
	} else {
		xdg_positioner_set_size(positioner, rule.length, 40);
		xdg_positioner_set_anchor_rect(positioner, rule.anchor_start, 290, 20, 20);
		xdg_positioner_set_offset(positioner, rule.offset, 0);
		direction = rule.is_forward ? XDG_POSITIONER_ANCHOR_RIGHT : XDG_POSITIONER_ANCHOR_LEFT;
	}
	xdg_positioner_set_anchor(positioner, direction);
	xdg_positioner_set_gravity(positioner, direction);
	xdg_positioner_set_constraint_adjustment(positioner, rule.adjustments);
	return positioner;
}

START_TEST(a_popup_is_flipped_slid_and_resized_as_specified) {
	struct run run = run_headless("--size 600x600");
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", SCREEN, SCREEN);
	for (int i = 0; i < LENGTH(placements); i++) {
		const struct placement rule = placements[i];
		struct test_window *popup = test_window_create(client, 1, 1);
		test_window_make_popup_with(popup, parent, create_positioner(client, rule, _i));
		const struct rect at = popup->place;
		const struct rect along = _i ? (struct rect){at.y, at.x, at.height, at.width} : at;
		ck_assert_msg(along.x == rule.placed_start && along.width == rule.placed_length &&
				along.y == 280 && along.height == 40,
			"placement %d is %dx%d at %d,%d", i, at.width, at.height, at.x, at.y);
	}
	run_end_clean(&run);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(only_a_reactive_popup_is_constrained_again_when_its_parent_moves) {
	struct run run = run_headless("--size 600x600");
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", SCREEN, SCREEN);
	struct test_window *popup = test_window_create(client, 40, 100);
	struct xdg_positioner *positioner = create_positioner(client, placements[0], true);
	if (_i == 1) {
		xdg_positioner_set_reactive(positioner);
	}
	test_window_make_popup_with(popup, parent, positioner);
	test_window_attach_whole(popup);
	test_window_present(popup);

	wl_surface_attach(parent->surface, parent->buffer, 0, -50);
	test_window_present(parent);
	ck_assert_int_eq(popup->place.y, _i == 1 ? 530 : 410);
	run_end_clean(&run);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(a_reactive_popup_moves_without_a_commit_of_its_own) {
	struct run run = run_headless("--size 600x600");
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", SCREEN, SCREEN);
	struct test_window *popup = test_window_create(client, 40, 100);
	struct xdg_positioner *positioner = create_positioner(client, placements[0], true);
	xdg_positioner_set_reactive(positioner);
	test_window_make_popup_with(popup, parent, positioner);
	test_window_attach_whole(popup);
	test_window_present(popup);

	wl_surface_attach(parent->surface, parent->buffer, 0, -50);
	test_window_present(parent);
	test_window_present(parent);
	run_end_clean(&run);
	ck_assert_int_eq(image_locate(run.last_frame, popup->image).y, 530 - 50);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_popup_is_flipped_slid_and_resized_as_specified, 0, 2);
	tcase_add_loop_test(
		tests, only_a_reactive_popup_is_constrained_again_when_its_parent_moves, 0, 2);
	tcase_add_test(tests, a_reactive_popup_moves_without_a_commit_of_its_own);
}
