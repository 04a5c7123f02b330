/* Rounded corners, fading, scaling and shaped blurs, with their exact damage and pixels. */
#include <math.h>
#include <stdlib.h>

#include "fixture.h"

#define CORNERS(x, y, side, radius) \
	rect(x, y, radius, radius), rect((x) + (side) - (radius), y, radius, radius), \
		rect(x, (y) + (side) - (radius), radius, radius), \
		rect((x) + (side) - (radius), (y) + (side) - (radius), radius, radius)

static struct dmg_surface *make_opaque_surface(int32_t width, int32_t height, uint32_t pixel) {
	struct dmg_surface *surface = make_surface(width, height, pixel);
	commit_opaque(surface, rect(0, 0, width, height));
	return surface;
}

/* An opaque blue window of 100x100 at 50,40, made in one of four ways. */
static struct dmg_node *add_window(int kind) {
	const pixman_box32_t box = rect(50, 40, 100, 100);
	if (kind < 3) {
		return kind == 0 ? add_color(box, BLUE)
			: kind == 1	 ? add_buffer(box, BLUE)
						 : add_surface(make_opaque_surface(100, 100, BLUE), 50, 40);
	}
	struct dmg_node *group = add_group(root);
	put_in(group, add_color(rect(0, 0, 100, 5), BLUE));
	put_in(group, add_buffer(rect(40, 35, 120, 120), BLUE));
	dmg_node_set_clip(group, &box);
	return group;
}

START_TEST(a_change_beneath_a_rounded_window_damages_its_four_corners) {
	struct dmg_node *beneath = add_color(rect(50, 40, 100, 100), RED);
	assert_ok(dmg_node_set_corner_radius(add_window(_i), 8));
	run_checked_frame();
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(GREEN)));
	assert_damage(CORNERS(50, 40, 100, 8));
	ck_assert_uint_eq(pixel_at(50, 40), GREEN);
	ck_assert_uint_eq(pixel_at(149, 139), GREEN);
	ck_assert_uint_eq(pixel_at(58, 40), BLUE);
}
END_TEST

START_TEST(a_new_radius_damages_only_the_corners) {
	struct dmg_node *window = add_window(_i);
	run_checked_frame();
	assert_ok(dmg_node_set_corner_radius(window, 8));
	assert_damage(CORNERS(50, 40, 100, 8));
	assert_ok(dmg_node_set_corner_radius(window, 20));
	assert_damage(CORNERS(50, 40, 100, 20));
	assert_ok(dmg_node_set_corner_radius(window, 0));
	assert_damage(CORNERS(50, 40, 100, 20));
	ck_assert_int_eq(count_pixels(BLUE), 100 * 100);
	ck_assert_uint_eq(plan_box(WHOLE)->draw_count, 1);
}
END_TEST

/* The share of a pixel that lies in a circle about the origin, from 256 samples. */
static int32_t circle_coverage(int32_t x, int32_t y, int32_t radius) {
	int32_t inside = 0;
	for (int32_t row = 0; row < 16; row++) {
		for (int32_t column = 0; column < 16; column++) {
			inside += hypot(x + (column + 0.5) / 16, y + (row + 0.5) / 16) <= radius;
		}
	}
	return inside * 255 / 256;
}

START_TEST(corners_are_antialiased_circles_of_at_most_half_the_shorter_side) {
	const int32_t asked[] = {3, 8, 20, DMG_MAX_SIDE}, radius = _i < 3 ? asked[_i] : 20;
	assert_ok(dmg_node_set_corner_radius(add_color(rect(0, 0, 60, 40), WHITE), asked[_i]));
	run_checked_frame();
	for (int32_t y = 0; y < radius; y++) {
		for (int32_t x = 0; x < radius; x++) {
			const uint32_t pixel = pixel_at(x, y);
			const int32_t exact = circle_coverage(x - radius, y - radius, radius);
			ck_assert_int_le(abs((int32_t)(pixel & 255) - exact), 20);
			ck_assert(pixel == pixel_at(59 - x, y) && pixel == pixel_at(x, 39 - y) &&
				pixel == pixel_at(59 - x, 39 - y) && pixel == pixel_at(y, x));
		}
	}
}
END_TEST

START_TEST(a_corner_is_cut_from_stacked_layers_as_from_one) {
	struct dmg_surface *top = make_opaque_surface(100, 100, BLUE);
	make_child(top, rect(0, 0, 100, 100), RED);
	assert_ok(dmg_node_set_corner_radius(add_surface(top, 0, 0), 12));
	assert_ok(dmg_node_set_corner_radius(add_color(rect(100, 0, 100, 100), RED), 12));
	run_checked_frame();
	for (int32_t i = 0; i < 12 * 12; i++) {
		ck_assert_uint_eq(pixel_at(i % 12, i / 12), pixel_at(100 + i % 12, i / 12));
	}
}
END_TEST

START_TEST(corners_follow_a_surface_that_resizes) {
	struct dmg_surface *surface = make_opaque_surface(100, 100, BLUE);
	make_child(surface, rect(0, 0, 100, 100), BLUE);
	assert_ok(dmg_node_set_corner_radius(add_surface(surface, 0, 0), 8));
	run_checked_frame();
	assert_ok(dmg_surface_set_destination(surface, 50, 50));
	assert_ok(dmg_surface_commit(surface));
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(99, 99), BLUE);
	ck_assert_uint_eq(pixel_at(49, 49), BLACK);
}
END_TEST

START_TEST(a_radius_follows_the_scales_of_the_node_and_the_output) {
	struct dmg_node *beneath = add_color(rect(0, 0, 50, 50), RED);
	struct dmg_node *window = add_color(rect(0, 0, 100, 100), BLUE);
	assert_ok(dmg_node_set_corner_radius(window, 8));
	assert_ok(dmg_node_set_scale(window, 0.5, DMG_FILTER_BILINEAR));
	assert_ok(dmg_output_set_scale(output, 360));
	run_checked_frame();
	dmg_node_destroy(beneath);
	assert_damage(CORNERS(0, 0, 150, 12));
}
END_TEST

static struct dmg_node *add_red_on_blue(void) {
	struct dmg_surface *top = make_opaque_surface(100, 100, BLUE);
	commit_opaque(make_child(top, rect(10, 10, 20, 20), RED), rect(0, 0, 10, 20));
	return add_surface(top, 0, 0);
}

START_TEST(a_group_fades_as_one_picture) {
	struct dmg_node *window = add_red_on_blue();
	struct dmg_node *faded = _i == 0 ? window : add_group(root);
	if (faded != window) {
		put_in(faded, window);
	}
	run_checked_frame();
	assert_ok(dmg_node_set_group_opacity(faded, 128));
	assert_damage(rect(0, 0, 100, 100));
	ck_assert_int_eq(count_pixels(0xff800000), 20 * 20);
	ck_assert_int_eq(count_pixels(0xff000080), 100 * 100 - 20 * 20);
	assert_ok(dmg_node_set_group_opacity(faded, 255));
	dmg_node_set_opacity(faded, 128);
	assert_damage(rect(0, 0, 100, 100));
	ck_assert_uint_eq(pixel_at(10, 10), 0xff800040);
}
END_TEST

START_TEST(a_faded_group_hides_its_own_nodes_and_no_others) {
	struct dmg_node *beneath = add_color(rect(20, 20, 10, 10), RED), *group = add_group(root);
	struct dmg_node *covered = put_in(group, add_color(rect(40, 40, 10, 10), RED));
	put_in(group, add_color(rect(0, 0, 100, 100), BLUE));
	assert_ok(dmg_node_set_group_opacity(group, 128));
	run_checked_frame();
	assert_ok(dmg_node_set_color(covered, color_from_pixel(GREEN)));
	assert_idle();
	ck_assert(!dmg_output_shows_node(output, covered));
	assert_ok(dmg_node_set_color(beneath, color_from_pixel(GREEN)));
	assert_damage(rect(20, 20, 10, 10));
	ck_assert_uint_eq(pixel_at(20, 20), 0xff007f80);
	assert_ok(dmg_node_set_group_opacity(group, 0));
	assert_damage(rect(0, 0, 100, 100));
	ck_assert(!dmg_output_shows_node(output, group));
}
END_TEST

START_TEST(a_node_that_enters_or_leaves_a_faded_group_is_repainted) {
	struct dmg_node *group = add_group(root), *node = add_color(rect(5, 5, 10, 10), RED);
	assert_ok(dmg_node_set_group_opacity(group, 128));
	run_checked_frame();
	put_in(group, node);
	assert_damage(rect(5, 5, 10, 10));
	ck_assert_uint_eq(pixel_at(5, 5), 0xff800000);
	put_in(root, node);
	dmg_node_destroy(group);
	assert_damage(rect(5, 5, 10, 10));
	ck_assert_uint_eq(pixel_at(5, 5), RED);
}
END_TEST

START_TEST(a_plan_brackets_nested_groups) {
	struct dmg_node *outer = add_group(root);
	struct dmg_node *inner = put_in(outer, add_color(rect(10, 10, 50, 50), RED));
	assert_ok(dmg_node_set_group_opacity(outer, 200));
	assert_ok(dmg_node_set_corner_radius(inner, 6));
	const struct dmg_plan *plan = plan_box(WHOLE);
	const enum dmg_draw_kind kinds[] = {DMG_DRAW_BEGIN_GROUP, DMG_DRAW_BEGIN_GROUP, DMG_DRAW_COLOR,
		DMG_DRAW_END_GROUP, DMG_DRAW_END_GROUP};
	ck_assert_uint_eq(plan->draw_count, 5);
	for (int i = 0; i < 5; i++) {
		ck_assert_int_eq(plan->draws[i]->kind, kinds[i]);
		ck_assert_ptr_eq(plan->draws[i]->node, i % 4 == 0 ? outer : inner);
	}
	for (int i = 0; i < 2; i++) {
		assert_boxes(plan->draws[4 * i]->blend_clip, rect(10, 10, 50, 50));
		assert_boxes(plan->draws[1 + 2 * i]->blend_clip, CORNERS(10, 10, 50, 6));
	}
	ck_assert_uint_eq(plan->draws[4]->opacity, 200);
	ck_assert_uint_eq(plan->draws[3]->opacity, 255);
	ck_assert_int_eq(plan->draws[3]->corner_radius, 6);
	assert_boxes(one_box(&plan->draws[3]->box), rect(10, 10, 50, 50));
}
END_TEST

START_TEST(a_surface_with_its_own_opacity_fades_alone) {
	struct dmg_surface *top = make_opaque_surface(100, 100, BLUE);
	struct dmg_surface *child = make_child(top, rect(10, 10, 20, 20), RED);
	commit_opaque(child, rect(0, 0, 20, 20));
	make_child(child, rect(0, 0, 5, 20), GREEN);
	add_surface(top, 0, 0);
	run_checked_frame();
	dmg_surface_set_opacity(child, 128);
	assert_idle();
	assert_ok(dmg_surface_commit(child));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(0xff80007f), 15 * 20);
	ck_assert_int_eq(count_pixels(GREEN), 5 * 20);
	ck_assert_int_eq(count_pixels(BLUE), 100 * 100 - 20 * 20);
	commit_damage(top, rect(20, 20, 2, 2));
	assert_damage(rect(20, 20, 2, 2));
	dmg_surface_set_opacity(child, 0);
	assert_ok(dmg_surface_commit(child));
	run_checked_frame();
	ck_assert_int_eq(count_pixels(GREEN), 5 * 20);
	ck_assert(!dmg_output_shows_surface(output, child));
}
END_TEST

START_TEST(the_opacity_of_a_synchronized_subsurface_waits_for_its_parent) {
	struct dmg_surface *top = make_surface(100, 100, BLACK);
	struct dmg_surface *child = make_child(top, rect(10, 10, 20, 20), RED);
	dmg_subsurface_set_synchronized(child, true);
	add_surface(top, 0, 0);
	run_checked_frame();
	dmg_surface_set_opacity(child, 64);
	assert_ok(dmg_surface_commit(child));
	dmg_surface_set_opacity(child, 128);
	assert_ok(dmg_surface_commit(child));
	dmg_surface_set_opacity(child, 7);
	assert_idle();
	ck_assert_uint_eq(dmg_surface_current(child)->opacity, 255);
	assert_ok(dmg_surface_commit(top));
	assert_damage(rect(10, 10, 20, 20));
	ck_assert_uint_eq(dmg_surface_current(child)->opacity, 128);
	ck_assert_uint_eq(pixel_at(10, 10), 0xff800000);
}
END_TEST

START_TEST(each_held_commit_keeps_its_own_opacity) {
	struct dmg_surface *surface = make_surface(20, 20, RED);
	add_surface(surface, 0, 0);
	run_checked_frame();
	uint8_t opacities[] = {128, 0, 255};
	for (int i = 0; i < 3; i++) {
		dmg_surface_set_opacity(surface, opacities[i]);
		assert_ok(dmg_surface_commit_update(surface, &opacities[i], 1));
	}
	assert_idle();
	for (int i = 0; i < 3; i++) {
		assert_ok(dmg_surface_release_update(surface, &opacities[i]));
		assert_damage(rect(0, 0, 20, 20));
		ck_assert_uint_eq(pixel_at(0, 0), BLACK | (uint32_t)opacities[i] << 16);
	}
}
END_TEST

START_TEST(an_opacity_outlasts_the_buffer_and_reaches_later_nodes) {
	struct dmg_surface *surface = make_surface(20, 20, RED);
	dmg_surface_set_opacity(surface, 128);
	dmg_surface_detach(surface);
	assert_ok(dmg_surface_commit(surface));
	assert_ok(dmg_surface_attach(surface, 20, 20, false));
	assert_ok(dmg_surface_commit(surface));
	add_surface(surface, 0, 0);
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(0, 0), 0xff800000);
}
END_TEST

static void record_commit(void *data, const struct dmg_commit *commit) {
	size_t *counts = data;
	counts[0] = (size_t)dmg_boxes_area(commit->upload_damage);
	counts[1] = (size_t)dmg_boxes_area(commit->surface_damage);
}

START_TEST(a_new_opacity_damages_the_surface_and_uploads_nothing) {
	size_t pixels[2];
	const struct dmg_surface_options options = {
		.size = sizeof(options), .applied = record_commit, .data = pixels};
	struct dmg_surface *surface = NULL;
	assert_ok(dmg_surface_create(&options, &surface));
	assert_ok(dmg_surface_attach(surface, 20, 10, false));
	assert_ok(dmg_surface_commit(surface));
	for (int i = 0; i < 2; i++) {
		dmg_surface_set_opacity(surface, 9);
		assert_ok(dmg_surface_commit(surface));
		ck_assert_uint_eq(pixels[0], 0);
		ck_assert_uint_eq(pixels[1], i == 0 ? 200 : 0);
	}
	dmg_surface_destroy(surface);
}
END_TEST

/* Returns a blur of 100x100 at 20,20, over stripes in both directions. */
static struct dmg_node *add_blur_over_stripes(void) {
	for (int32_t at = 0; at < 140; at += 7) {
		add_color(rect(at, 0, 3, 140), WHITE);
		add_color(rect(0, at, 140, 2), RED);
	}
	struct dmg_node *blur = add_color(rect(20, 20, 100, 100), 0);
	assert_ok(dmg_node_set_backdrop_radius(blur, 5));
	return blur;
}

static void copy_screen(pixman_image_t *copy) {
	pixman_image_composite32(PIXMAN_OP_SRC, screen, NULL, copy, 0, 0, 0, 0, 0, 0, 400, 300);
}

START_TEST(a_blur_of_two_touching_boxes_is_one_blur_clipped_to_them) {
	pixman_image_t *sharp = make_image(PIXMAN_a8r8g8b8, 400, 300, 0);
	pixman_image_t *blurred = make_image(PIXMAN_a8r8g8b8, 400, 300, 0);
	struct dmg_node *blur = add_blur_over_stripes();
	run_checked_frame();
	copy_screen(blurred);
	assert_ok(dmg_node_set_backdrop_radius(blur, 0));
	run_checked_frame();
	copy_screen(sharp);
	ck_assert_uint_ne(image_pixel(sharp, 50, 50), image_pixel(blurred, 50, 50));

	pixman_region32_t shape;
	pixman_region32_init_rect(&shape, 10, 10, 60, 20);
	pixman_region32_union_rect(&shape, &shape, 30, 30, 200, 25);
	assert_ok(dmg_node_set_backdrop_radius(blur, 5));
	assert_ok(dmg_node_set_backdrop_region(blur, &shape));
	run_checked_frame();
	int32_t wrong = 0;
	for (int32_t y = 0; y < 140; y++) {
		for (int32_t x = 0; x < 140; x++) {
			const bool is_inside =
				x < 120 && pixman_region32_contains_point(&shape, x - 20, y - 20, NULL);
			wrong += pixel_at(x, y) != image_pixel(is_inside ? blurred : sharp, x, y);
		}
	}
	ck_assert_int_eq(wrong, 0);
	pixman_region32_fini(&shape);

	assert_ok(dmg_node_set_backdrop_region(blur, NULL));
	run_checked_frame();
	ck_assert_uint_eq(pixel_at(21, 21), image_pixel(blurred, 21, 21));
	assert_ok(dmg_node_set_backdrop_region(blur, REGION(rect(0, 0, 0, 0))));
	run_checked_frame();
	ck_assert_mem_eq(pixman_image_get_data(screen), pixman_image_get_data(sharp), 400 * 300 * 4);
}
END_TEST

START_TEST(damage_spreads_only_inside_the_shape_of_a_blur) {
	struct dmg_node *dot = add_color(rect(48, 40, 1, 1), RED), *blur = add_color(WHOLE, 0);
	pixman_region32_t shape;
	pixman_region32_init_rect(&shape, 50, 0, 50, 42);
	pixman_region32_union_rect(&shape, &shape, 0, 200, 10, 10);
	assert_ok(dmg_node_set_backdrop_radius(blur, 5));
	assert_ok(dmg_node_set_backdrop_region(blur, &shape));
	pixman_region32_fini(&shape);
	run_checked_frame();
	dmg_node_move(dot, 20, 100);
	assert_damage(rect(48, 40, 1, 1), rect(50, 35, 4, 7), rect(20, 100, 1, 1));
	assert_boxes(
		plan_box(WHOLE)->draws[1]->backdrop_clip, rect(50, 0, 50, 42), rect(0, 200, 10, 10));
}
END_TEST

START_TEST(a_new_shape_of_a_blur_damages_only_the_difference) {
	struct dmg_node *dot = add_color(rect(52, 40, 1, 1), RED), *blur = add_color(WHOLE, 0);
	assert_ok(dmg_node_set_backdrop_radius(blur, 5));
	for (uint32_t width = 50; width <= 51; width++) {
		run_checked_frame();
		pixman_region32_t shape;
		pixman_region32_init_rect(&shape, 0, 0, width, 50);
		assert_ok(dmg_node_set_backdrop_region(blur, &shape));
		pixman_region32_fini(&shape);
	}
	assert_damage(rect(50, 0, 1, 50));
	dmg_node_set_visible(dot, false);
	assert_damage(rect(52, 40, 1, 1), rect(47, 35, 4, 11));
}
END_TEST

START_TEST(a_blur_is_cut_by_rounded_corners) {
	struct dmg_node *blur = add_blur_over_stripes();
	run_checked_frame();
	const uint32_t blurred = pixel_at(60, 21);
	assert_ok(dmg_node_set_corner_radius(blur, 16));
	assert_damage(CORNERS(20, 20, 100, 16));
	ck_assert_uint_eq(pixel_at(21, 21), RED);
	ck_assert_uint_eq(pixel_at(60, 21), blurred);
}
END_TEST

/* The smallest box that holds all that is not black. */
static pixman_box32_t lit_extents(void) {
	pixman_box32_t box = {400, 300, 0, 0};
	const uint32_t *pixels = pixman_image_get_data(screen);
	for (int32_t y = 0; y < 300; y++) {
		for (int32_t x = 0; x < 400; x++) {
			if (pixels[y * 400 + x] != BLACK) {
				box = (pixman_box32_t){x < box.x1 ? x : box.x1, y < box.y1 ? y : box.y1,
					x >= box.x2 ? x + 1 : box.x2, y + 1};
			}
		}
	}
	return box;
}

START_TEST(a_scaled_window_moves_by_thirds_without_a_seam_or_a_trail) {
	// A gap or an overlap between translucent parts has another colour.
	struct dmg_surface *top = make_surface(101, 77, 0x80800000);
	make_child(make_child(top, rect(101, 0, 33, 77), 0x80800000), rect(33, 0, 9, 77), 0x80800000);
	make_child(top, rect(0, -19, 143, 19), 0x80800000);
	struct dmg_node *window = add_surface(top, 0, 0);
	const int32_t output_scale = _i % 2 == 0 ? 120 : 150;
	assert_ok(dmg_output_set_scale(output, output_scale));
	assert_ok(dmg_node_set_scale(window, 0.37, _i < 2 ? DMG_FILTER_BILINEAR : DMG_FILTER_AVERAGE));
	for (int32_t step = 0; step < 13; step++) {
		const double at = 20 + step / 3.0;
		assert_ok(dmg_node_move_fractional(window, at, at));
		if (dmg_output_update(output) == DMG_OK) {
			run_checked_frame();
		}
		const pixman_box32_t box = lit_extents();
		ck_assert_int_eq(count_pixels(0xff800000), (box.x2 - box.x1) * (box.y2 - box.y1));
		ck_assert_double_eq_tol(box.x1, at * output_scale / 120, 0.51);
		ck_assert_double_eq_tol(box.x2, (at + 143 * 0.37) * output_scale / 120, 0.51);
		ck_assert_double_eq_tol(box.y1, (at - 19 * 0.37) * output_scale / 120, 0.51);
	}
}
END_TEST

START_TEST(thin_lines_survive_averaging) {
	pixman_image_t *lines = make_image(PIXMAN_x8r8g8b8, 160, 80, BLACK);
	for (int32_t x = 0; x < 160; x += 8) {
		fill_image(lines, rect(x, 0, 2, 80), WHITE);
	}
	struct dmg_node *group = add_group(root);
	struct dmg_node *node = put_in(group, add_buffer(rect(0, 0, 160, 80), BLACK));
	show_image(node, lines);
	if (_i == 0) {
		assert_ok(dmg_node_set_scale(group, 0.125, DMG_FILTER_AVERAGE));
	} else {
		assert_ok(dmg_node_resize(node, 20, 10));
		assert_ok(dmg_node_set_filter(node, DMG_FILTER_AVERAGE));
	}
	run_checked_frame();
	ck_assert_int_eq(count_pixels(0xff404040), 20 * 10);
	fill_image(lines, rect(23, 15, 1, 1), WHITE);
	const struct dmg_buffer buffer = {.size = sizeof(buffer), .image = lines};
	assert_ok(dmg_node_set_buffer(node, &buffer, REGION(rect(23, 15, 1, 1))));
	assert_damage(rect(2, 1, 1, 1));
	ck_assert_uint_eq(pixel_at(2, 1), 0xff444444);
}
END_TEST

START_TEST(a_scale_lends_its_filter_only_while_it_is_not_one) {
	struct dmg_node *group = add_group(root);
	put_in(group, add_buffer(rect(0, 0, 10, 10), RED));
	assert_ok(dmg_node_set_scale(group, 2, DMG_FILTER_NEAREST));
	ck_assert_int_eq(plan_box(WHOLE)->draws[0]->mapping->filter, DMG_FILTER_NEAREST);
	assert_ok(dmg_node_set_scale(group, 1, DMG_FILTER_NEAREST));
	ck_assert_int_eq(plan_box(WHOLE)->draws[0]->mapping->filter, DMG_FILTER_BILINEAR);
}
END_TEST

START_TEST(scales_multiply_and_apply_to_clips_offsets_and_outsets) {
	struct dmg_node *outer = add_group(root), *inner = add_group(outer);
	struct dmg_node *node = put_in(inner, add_drawn(rect(4, 4, 20, 20)));
	assert_ok(dmg_node_set_outset(node, 2));
	dmg_node_move(outer, 100, 50);
	dmg_node_move(inner, 20, 40);
	assert_ok(dmg_node_set_scale(outer, 0.5, DMG_FILTER_BILINEAR));
	assert_ok(dmg_node_set_scale(inner, 6, DMG_FILTER_BILINEAR));
	dmg_node_set_clip(inner, &(pixman_box32_t){0, 0, 10, 100});
	assert_damage((pixman_box32_t){116, 76, 140, 148});
}
END_TEST

START_TEST(the_same_effect_again_makes_no_damage) {
	struct dmg_surface *surface = make_surface(100, 100, RED);
	struct dmg_node *window = add_surface(surface, 0, 0);
	for (int i = 0; i < 2; i++) {
		assert_ok(dmg_node_move_fractional(window, 10.25, 7.5));
		assert_ok(dmg_node_set_scale(window, 0.37, DMG_FILTER_FAST));
		assert_ok(dmg_node_set_group_opacity(window, 100));
		assert_ok(dmg_node_set_corner_radius(window, 9));
		assert_ok(dmg_node_set_placement(window, DMG_PLACE_IN_GROUP));
		assert_ok(dmg_node_set_backdrop_radius(window, 3));
		assert_ok(dmg_node_set_backdrop_region(window, REGION(rect(5, 5, 50, 50))));
		dmg_surface_set_opacity(surface, 200);
		assert_ok(dmg_surface_commit(surface));
		if (i == 0) {
			run_checked_frame();
		}
	}
	assert_idle();
}
END_TEST

START_TEST(an_effect_that_is_undone_before_the_update_makes_no_damage) {
	struct dmg_node *window = add_red_on_blue();
	run_checked_frame();
	for (int i = 1; i >= 0; i--) {
		assert_ok(dmg_node_move_fractional(window, i * 3.5, 0));
		assert_ok(dmg_node_set_scale(window, 1 + i, DMG_FILTER_FAST));
		assert_ok(dmg_node_set_group_opacity(window, (uint8_t)(255 - i)));
		assert_ok(dmg_node_set_corner_radius(window, 9 * i));
	}
	assert_idle();
}
END_TEST

START_TEST(a_move_that_changes_no_pixel_makes_no_damage) {
	struct dmg_node *window = add_red_on_blue();
	run_checked_frame();
	assert_ok(dmg_node_move_fractional(window, 0.25, -0.25));
	assert_idle();
	assert_ok(dmg_node_set_scale(window, 1.0001, DMG_FILTER_BILINEAR));
	assert_idle();
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_loop_test(tests, a_change_beneath_a_rounded_window_damages_its_four_corners, 0, 4);
	tcase_add_loop_test(tests, a_new_radius_damages_only_the_corners, 0, 4);
	tcase_add_loop_test(
		tests, corners_are_antialiased_circles_of_at_most_half_the_shorter_side, 0, 4);
	tcase_add_test(tests, a_corner_is_cut_from_stacked_layers_as_from_one);
	tcase_add_test(tests, corners_follow_a_surface_that_resizes);
	tcase_add_test(tests, a_radius_follows_the_scales_of_the_node_and_the_output);
	tcase_add_loop_test(tests, a_group_fades_as_one_picture, 0, 2);
	tcase_add_test(tests, a_faded_group_hides_its_own_nodes_and_no_others);
	tcase_add_test(tests, a_node_that_enters_or_leaves_a_faded_group_is_repainted);
	tcase_add_test(tests, a_plan_brackets_nested_groups);
	tcase_add_test(tests, a_surface_with_its_own_opacity_fades_alone);
	tcase_add_test(tests, the_opacity_of_a_synchronized_subsurface_waits_for_its_parent);
	tcase_add_test(tests, each_held_commit_keeps_its_own_opacity);
	tcase_add_test(tests, an_opacity_outlasts_the_buffer_and_reaches_later_nodes);
	tcase_add_test(tests, a_new_opacity_damages_the_surface_and_uploads_nothing);
	tcase_add_test(tests, a_blur_of_two_touching_boxes_is_one_blur_clipped_to_them);
	tcase_add_test(tests, damage_spreads_only_inside_the_shape_of_a_blur);
	tcase_add_test(tests, a_new_shape_of_a_blur_damages_only_the_difference);
	tcase_add_test(tests, a_blur_is_cut_by_rounded_corners);
	tcase_add_loop_test(tests, a_scaled_window_moves_by_thirds_without_a_seam_or_a_trail, 0, 4);
	tcase_add_loop_test(tests, thin_lines_survive_averaging, 0, 2);
	tcase_add_test(tests, a_scale_lends_its_filter_only_while_it_is_not_one);
	tcase_add_test(tests, scales_multiply_and_apply_to_clips_offsets_and_outsets);
	tcase_add_test(tests, the_same_effect_again_makes_no_damage);
	tcase_add_test(tests, an_effect_that_is_undone_before_the_update_makes_no_damage);
	tcase_add_test(tests, a_move_that_changes_no_pixel_makes_no_damage);
}
