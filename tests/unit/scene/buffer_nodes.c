/* Buffer nodes: their size, crop, transform, opaque region and damage. */
#include "fixture.h"

static struct dmg_node *add_empty_buffer(int32_t width, int32_t height) {
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_buffer(root, width, height, &node));
	return node;
}

static struct dmg_buffer buffer_of(pixman_image_t *image) {
	return (struct dmg_buffer){.size = sizeof(struct dmg_buffer), .image = image};
}

START_TEST(a_buffer_node_shows_only_while_it_has_a_buffer) {
	struct dmg_node *node = add_empty_buffer(30, 20);
	assert_idle();
	const struct dmg_buffer buffer = buffer_of(make_image(PIXMAN_a8r8g8b8, 30, 20, RED));
	for (int i = 0; i < 2; i++) {
		ck_assert(!dmg_output_shows_node(output, node));
		assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(0, 0, 1, 1))));
		assert_damage(rect(0, 0, 30, 20));
		ck_assert_int_eq(count_pixels(RED), 30 * 20);
		assert_ok(dmg_node_set_buffer(node, NULL, NULL));
		assert_damage(rect(0, 0, 30, 20));
		ck_assert_int_eq(count_pixels(RED), 0);
	}
}
END_TEST

START_TEST(a_buffer_that_replaces_none_between_updates_is_all_damaged) {
	struct dmg_node *node = add_buffer(rect(0, 0, 30, 20), RED);
	run_checked_frame();
	const struct dmg_buffer buffer = buffer_of(make_image(PIXMAN_x8r8g8b8, 30, 20, GREEN));
	assert_ok(dmg_node_set_buffer(node, NULL, NULL));
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(0, 0, 1, 1))));
	assert_damage(rect(0, 0, 30, 20));
}
END_TEST

START_TEST(the_damage_of_successive_buffers_adds_up) {
	struct dmg_node *node = add_buffer(rect(10, 10, 30, 20), RED);
	run_checked_frame();
	pixman_image_t *next = make_image(PIXMAN_x8r8g8b8, 30, 20, RED);
	const struct dmg_buffer buffer = buffer_of(next);
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(0, 0, 0, 0))));
	assert_idle();
	fill_image(next, rect(1, 2, 3, 4), GREEN);
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(1, 2, 3, 4))));
	assert_ok(dmg_node_set_buffer(
		node, &buffer, REGION(((pixman_box32_t){28, INT32_MIN, INT32_MAX, 1}))));
	assert_damage(rect(11, 12, 3, 4), rect(38, 10, 2, 1));
	ck_assert_int_eq(count_pixels(GREEN), 3 * 4);
}
END_TEST

START_TEST(damage_follows_the_transform_of_the_buffer) {
	// Where the buffer's pixel 1,0 lies in a node of 30x20, by the text of wl_output.transform.
	const int32_t places[8][2] = {
		{1, 0}, {29, 1}, {28, 19}, {0, 18}, {28, 0}, {0, 1}, {1, 19}, {29, 18}};
	struct dmg_node *node = add_empty_buffer(30, 20);
	struct dmg_buffer buffer =
		buffer_of(make_image(PIXMAN_x8r8g8b8, _i % 2 == 0 ? 30 : 20, _i % 2 == 0 ? 20 : 30, RED));
	buffer.transform = (enum dmg_transform)_i;
	assert_ok(dmg_node_set_buffer(node, &buffer, NULL));
	assert_damage(rect(0, 0, 30, 20));
	fill_image(buffer.image, rect(1, 0, 1, 1), GREEN);
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(1, 0, 1, 1))));
	assert_damage(rect(places[_i][0], places[_i][1], 1, 1));
	ck_assert_uint_eq(pixel_at(places[_i][0], places[_i][1]), GREEN);
}
END_TEST

START_TEST(a_crop_is_fitted_to_the_node_and_ignores_what_is_outside) {
	struct dmg_node *node = add_empty_buffer(40, 30);
	struct dmg_buffer buffer = buffer_of(make_image(PIXMAN_x8r8g8b8, 50, 50, GREEN));
	fill_image(buffer.image, rect(5, 20, 10, 10), RED);
	buffer.crop = (struct dmg_fixed_rect){5 * 256, 20 * 256, 10 * 256, 10 * 256};
	assert_ok(dmg_node_set_buffer(node, &buffer, NULL));
	assert_damage(rect(0, 0, 40, 30));
	ck_assert_int_eq(count_pixels(RED), 40 * 30);
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(30, 0, 20, 50))));
	assert_idle();
	assert_ok(dmg_node_set_filter(node, DMG_FILTER_NEAREST));
	run_checked_frame();
	fill_image(buffer.image, rect(6, 22, 1, 1), BLUE);
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(6, 22, 1, 1))));
	assert_damage(rect(4, 6, 4, 3));
	ck_assert_int_eq(count_pixels(BLUE), 4 * 3);
}
END_TEST

START_TEST(a_new_size_crop_or_transform_damages_all_of_the_node) {
	struct dmg_node *node = add_buffer(rect(0, 0, 30, 30), RED);
	run_checked_frame();
	const pixman_region32_t *nothing = REGION(rect(0, 0, 0, 0));
	struct dmg_buffer buffer = buffer_of(make_image(PIXMAN_x8r8g8b8, 60, 60, GREEN));
	for (int i = 0; i < 3; i++) {
		buffer.transform = i > 0 ? DMG_TRANSFORM_180 : DMG_TRANSFORM_NORMAL;
		buffer.crop = i > 1 ? (struct dmg_fixed_rect){128, 0, 2560, 2560} : buffer.crop;
		assert_ok(dmg_node_set_buffer(node, &buffer, nothing));
		assert_damage(rect(0, 0, 30, 30));
	}
	assert_ok(dmg_node_resize(node, 10, 50));
	assert_damage(rect(0, 0, 30, 30), rect(0, 0, 10, 50));
	ck_assert_int_eq(count_pixels(GREEN), 10 * 50);
}
END_TEST

START_TEST(a_size_that_changes_and_returns_between_updates_damages_all) {
	struct dmg_node *node = add_buffer(rect(0, 0, 30, 30), RED);
	run_checked_frame();
	for (int32_t side = 15; side <= 30; side += 15) {
		const struct dmg_buffer buffer = buffer_of(make_image(PIXMAN_x8r8g8b8, side, side, GREEN));
		assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(0, 0, 0, 0))));
	}
	assert_damage(rect(0, 0, 30, 30));
}
END_TEST

START_TEST(a_buffer_without_an_image_is_planned) {
	struct dmg_node *node = add_empty_buffer(30, 20);
	for (int i = 0; i < 2; i++) {
		const struct dmg_buffer buffer = {
			.size = sizeof(buffer), .width = 60, .height = 40, .is_opaque = i == 1};
		assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(0, 0, 0, 0))));
		const struct dmg_plan *plan = plan_box(WHOLE);
		ck_assert_uint_eq(plan->draw_count, 1);
		const struct dmg_draw *draw = plan->draws[0];
		ck_assert(draw->kind == DMG_DRAW_BUFFER && draw->node == node);
		ck_assert(draw->image == NULL && draw->surface == NULL);
		ck_assert(draw->mapping->buffer_width == 60 && draw->mapping->buffer_height == 40);
		assert_boxes(i == 1 ? draw->opaque_clip : draw->blend_clip, rect(0, 0, 30, 20));
	}
}
END_TEST

START_TEST(an_opaque_region_is_in_the_units_of_the_node) {
	struct dmg_node *beneath = add_color(rect(0, 0, 40, 20), RED), *node = add_empty_buffer(40, 20);
	assert_ok(dmg_node_set_filter(node, DMG_FILTER_NEAREST));
	assert_ok(dmg_node_set_opaque_region(node, REGION(rect(0, 0, 10, 20))));
	struct dmg_buffer buffer = buffer_of(make_image(PIXMAN_a8r8g8b8, 40, 80, BLUE));
	buffer.transform = DMG_TRANSFORM_90;
	assert_ok(dmg_node_set_buffer(node, &buffer, NULL));
	run_checked_frame();
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(GREEN)));
	assert_damage(rect(10, 0, 30, 20));
	assert_ok(dmg_node_set_opaque_region(node, REGION(rect(0, 0, 10, 20))));
	assert_idle();
	assert_ok(dmg_node_resize(node, 20, 20));
	run_checked_frame();
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(RED)));
	assert_damage(rect(10, 0, 30, 20));
	assert_ok(dmg_node_set_opaque_region(node, NULL));
	assert_damage(rect(0, 0, 10, 20));
}
END_TEST

START_TEST(a_buffer_that_gains_alpha_uncovers_what_is_beneath) {
	struct dmg_node *beneath = add_color(rect(0, 0, 10, 10), RED);
	struct dmg_node *node = add_buffer(rect(0, 0, 30, 20), BLUE);
	run_checked_frame();
	ck_assert(!dmg_output_shows_node(output, beneath));
	const struct dmg_buffer buffer = buffer_of(make_image(PIXMAN_a8r8g8b8, 30, 20, 0));
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(0, 0, 0, 0))));
	assert_damage(rect(0, 0, 30, 20));
	ck_assert(dmg_output_shows_node(output, beneath));
}
END_TEST

START_TEST(a_buffer_made_for_a_fractional_scale_is_shown_pixel_for_pixel) {
	struct dmg_node *node = add_empty_buffer(101, 10);
	pixman_image_t *image = make_image(PIXMAN_x8r8g8b8, 126, 13, RED);
	fill_image(image, rect(60, 0, 1, 13), GREEN);
	show_image(node, image);
	assert_ok(dmg_output_set_scale(output, 150));
	for (int32_t x = 0; x < 4; x++) {
		dmg_node_move(node, x, x);
		run_checked_frame();
		ck_assert_int_eq(count_pixels(RED), 125 * 13);
		ck_assert_int_eq(count_pixels(GREEN), 13);
	}
}
END_TEST

static void note_freed(pixman_image_t *image, void *is_freed) {
	(void)image;
	*(bool *)is_freed = true;
}

START_TEST(a_node_holds_its_image_until_it_is_replaced_or_destroyed) {
	struct dmg_node *node = add_empty_buffer(8, 8);
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, 8, 8, NULL, 0);
	bool is_freed = false;
	pixman_image_set_destroy_function(image, note_freed, &is_freed);
	show_image(node, image);
	pixman_image_unref(image);
	show_image(node, image);
	run_checked_frame();
	ck_assert(!is_freed);
	if (_i == 0) {
		dmg_node_destroy(node);
	} else if (_i == 1) {
		assert_ok(dmg_node_set_buffer(node, NULL, NULL));
	} else {
		show_image(node, make_image(PIXMAN_x8r8g8b8, 8, 8, RED));
	}
	ck_assert(is_freed);
	assert_damage(rect(0, 0, 8, 8));
}
END_TEST

START_TEST(a_bad_buffer_is_refused_and_the_old_one_stays) {
	struct dmg_node *node = add_buffer(rect(0, 0, 10, 10), RED);
	struct dmg_node *color = add_color(rect(20, 0, 5, 5), BLUE);
	run_checked_frame();
	pixman_image_t *image = make_image(PIXMAN_x8r8g8b8, 10, 20, GREEN);
	const size_t size = sizeof(struct dmg_buffer);
	const struct dmg_buffer bad[] = {
		{.image = image},
		{.size = size},
		{.size = size, .width = 10},
		{.size = size, .width = INT32_MIN, .height = 10},
		{.size = size, .image = image, .height = 10},
		{.size = size, .image = image, .transform = (enum dmg_transform)8},
		{.size = size, .image = image, .crop = {0, 0, 2561, 256}},
		{.size = size, .image = image, .crop = {-1, 0, 256, 256}},
		{.size = size, .image = image, .crop = {0, 0, 256, 0}},
		{.size = size, .image = image, .crop = {INT32_MAX, 0, INT32_MAX, 256}},
		{.size = size, .image = image, .transform = DMG_TRANSFORM_90, .crop = {0, 0, 256, 2561}},
	};
	for (int i = 0; i < LENGTH(bad); i++) {
		ck_assert_msg(
			dmg_node_set_buffer(node, &bad[i], NULL) == DMG_ERROR_INVALID, "buffer %d", i);
	}
	const struct dmg_buffer huge = {.size = size, .width = DMG_MAX_SIDE + 1, .height = 1};
	ck_assert_int_eq(dmg_node_set_buffer(node, &huge, NULL), DMG_ERROR_TOO_LARGE);
	const struct dmg_buffer good = buffer_of(image);
	assert_invalid(dmg_node_set_buffer(color, &good, NULL));
	assert_invalid(dmg_node_set_buffer(root, &good, NULL));
	assert_idle();
	dmg_node_move(node, 1, 1);
	run_checked_frame();
	ck_assert_int_eq(count_pixels(RED), 10 * 10);
}
END_TEST

START_TEST(a_buffer_node_needs_a_group_and_a_valid_size) {
	struct dmg_node *node = NULL;
	assert_invalid(dmg_node_create_buffer(NULL, 1, 1, &node));
	assert_invalid(dmg_node_create_buffer(root, 1, 1, NULL));
	assert_invalid(dmg_node_create_buffer(root, -1, 1, &node));
	ck_assert_int_eq(dmg_node_create_buffer(root, 1, INT32_MAX, &node), DMG_ERROR_TOO_LARGE);
	ck_assert_ptr_null(dmg_node_next_child(root, NULL));
	assert_invalid(dmg_node_create_buffer(add_empty_buffer(1, 1), 1, 1, &node));
	ck_assert_ptr_null(node);
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, a_buffer_node_shows_only_while_it_has_a_buffer);
	tcase_add_test(tests, a_buffer_that_replaces_none_between_updates_is_all_damaged);
	tcase_add_test(tests, the_damage_of_successive_buffers_adds_up);
	tcase_add_loop_test(tests, damage_follows_the_transform_of_the_buffer, 0, 8);
	tcase_add_test(tests, a_crop_is_fitted_to_the_node_and_ignores_what_is_outside);
	tcase_add_test(tests, a_new_size_crop_or_transform_damages_all_of_the_node);
	tcase_add_test(tests, a_size_that_changes_and_returns_between_updates_damages_all);
	tcase_add_test(tests, a_buffer_without_an_image_is_planned);
	tcase_add_test(tests, an_opaque_region_is_in_the_units_of_the_node);
	tcase_add_test(tests, a_buffer_that_gains_alpha_uncovers_what_is_beneath);
	tcase_add_test(tests, a_buffer_made_for_a_fractional_scale_is_shown_pixel_for_pixel);
	tcase_add_loop_test(tests, a_node_holds_its_image_until_it_is_replaced_or_destroyed, 0, 3);
	tcase_add_test(tests, a_bad_buffer_is_refused_and_the_old_one_stays);
	tcase_add_test(tests, a_buffer_node_needs_a_group_and_a_valid_size);
}
