/* Well-behaved clients, and the exact pixels that the compositor must show. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "client.h"

enum {
	FRAMES = 20
};

struct placed {
	pixman_image_t *image;
	/* Relative to the first image in the list, in output space. */
	struct point at;
};

/* Expects the background plus these images, in bottom-to-top z-order. */
static void expect_stack(
	const struct run *run, const char *flags, const struct placed *stack, int count) {
	pixman_image_t *expected = run_background(flags);
	const struct point origin = image_locate(run->last_frame, stack[0].image);
	for (int i = 0; i < count; i++) {
		image_paste(expected, stack[i].image,
			(struct point){origin.x + stack[i].at.x, origin.y + stack[i].at.y});
	}
	image_expect_equal(run->last_frame, expected);
	pixman_image_unref(expected);
}

static void expect_only(const struct run *run, const char *flags, pixman_image_t *image) {
	expect_stack(run, flags, &(struct placed){.image = image}, 1);
}

START_TEST(exactly_the_damage_is_uploaded_and_little_more_is_repainted) {
	struct run run = run_headless(_i == 0 ? "--verify" : "");
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "plain", 200, 120);
	test_window_animate(window, FRAMES);
	run_end_clean(&run);
	expect_only(&run, "", window->image);

	ck_assert_int_eq(run_stat(&run, "uploaded_pixels"), 200 * 120 + FRAMES * ANIMATED_PIXELS);
	// Each of two buffers is painted whole once, gets the window, and catches up on one frame.
	ck_assert_int_le(run_stat(&run, "repainted_pixels"),
		2 * (640 * 480 + 200 * 120 + 2 * FRAMES * ANIMATED_PIXELS));
	ck_assert_int_ge(run_stat(&run, "repainted_pixels"), 640 * 480 + FRAMES * ANIMATED_PIXELS);
	ck_assert_int_ge(run_stat(&run, "commits"), 1 + FRAMES);
	ck_assert_int_ge(run_stat(&run, "frames"), 1 + FRAMES);
	ck_assert_int_eq(run_stat(&run, "surfaces"), 1);
	ck_assert_int_eq(run_stat(&run, "dropped_clients"), 0);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(what_is_not_damaged_is_not_copied) {
	struct run run = run_headless("");
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "plain", 200, 120);
	pixman_image_t *expected = image_create_noise(200, 120), *patch = image_create_noise(30, 20);
	image_paste(expected, window->image, (struct point){0, 0});
	image_paste(expected, patch, (struct point){50, 40});

	image_randomize(window->image, (struct rect){0, 0, 200, 120});
	image_paste(window->image, patch, (struct point){50, 40});
	test_window_attach(window);
	wl_surface_damage(window->surface, 50, 40, 30, 20);
	test_window_present(window);
	run_end_clean(&run);
	expect_only(&run, "", expected);
	pixman_image_unref(expected);
	pixman_image_unref(patch);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

/* A buffer that is drawn for the output's scale and transform reaches it untouched. */
START_TEST(scales_and_transforms_that_match_the_output_cancel_out) {
	static const char *const transforms[] = {
		"normal", "90", "180", "270", "flipped", "flipped-90", "flipped-180", "flipped-270"};
	char flags[64];
	snprintf(flags, sizeof(flags), "--verify --scale 2 --transform %s", transforms[_i]);
	struct run run = run_headless(flags);
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_create(client, 200, 120);
	test_window_make_toplevel(window, "rotated");
	wl_surface_set_buffer_scale(window->surface, 2);
	wl_surface_set_buffer_transform(window->surface, _i);
	test_window_attach_whole(window);
	test_window_present(window);
	test_window_animate(window, 4);
	run_end_clean(&run);
	expect_only(&run, flags, window->image);
	ck_assert_int_eq(run_stat(&run, "uploaded_pixels"), 200 * 120 + 4 * ANIMATED_PIXELS);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(a_rotated_output_rotates_an_untransformed_buffer) {
	const char *flags = "--verify --transform 90";
	struct run run = run_headless(flags);
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "upright", 200, 120);
	test_window_animate(window, 4);
	run_end_clean(&run);
	pixman_image_t *rotated = image_rotate_90(window->image);
	expect_only(&run, flags, rotated);
	pixman_image_unref(rotated);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

static void on_scale(void *data, struct wp_fractional_scale_v1 *object, uint32_t scale) {
	(void)object;
	*(uint32_t *)data = scale;
}

START_TEST(a_buffer_at_the_fractional_scale_is_not_resampled) {
	static const struct wp_fractional_scale_v1_listener listener = {.preferred_scale = on_scale};
	const char *flags = "--verify --scale 1.25";
	struct run run = run_headless(flags);
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_create(client, 126, 103);
	uint32_t scale = 0;
	wp_fractional_scale_v1_add_listener(
		client_own(client,
			wp_fractional_scale_manager_v1_get_fractional_scale(client->scales, window->surface)),
		&listener, &scale);
	test_window_make_toplevel(window, "fractional");
	wp_viewport_set_destination(test_window_viewport(window), 101, 82);
	test_window_attach_whole(window);
	test_window_present(window);
	test_window_animate(window, FRAMES);
	ck_assert_uint_eq(scale, 150);
	run_end_clean(&run);
	expect_only(&run, flags, window->image);
	ck_assert_int_eq(run_stat(&run, "uploaded_pixels"), 126 * 103 + FRAMES * ANIMATED_PIXELS);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(moving_a_viewport_needs_no_damage_and_no_upload) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_create(client, 200, 120);
	pixman_image_t *part = image_create_noise(80, 50);
	image_paste(window->image, part, (struct point){90, 60});
	test_window_make_toplevel(window, "cropped");
	struct wp_viewport *viewport = test_window_viewport(window);
	test_window_attach_whole(window);
	for (int step = 0; step <= 3; step++) {
		wp_viewport_set_source(viewport, wl_fixed_from_int(30 * step), wl_fixed_from_int(20 * step),
			wl_fixed_from_int(80), wl_fixed_from_int(50));
		test_window_present(window);
	}
	run_end_clean(&run);
	expect_only(&run, "", part);
	ck_assert_int_eq(run_stat(&run, "uploaded_pixels"), 200 * 120);
	pixman_image_unref(part);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

static uint64_t count_pixels(pixman_image_t *image, uint32_t color) {
	const uint32_t *pixels = pixman_image_get_data(image);
	uint64_t count = 0;
	for (int i = 0; i < pixman_image_get_width(image) * pixman_image_get_height(image); i++) {
		count += (pixels[i] & 0xffffff) == color;
	}
	return count;
}

START_TEST(a_viewport_source_allows_a_size_that_the_scale_does_not_divide) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_create(client, 101, 101);
	memset(pixman_image_get_data(window->image), 0xff, sizeof(uint32_t) * 101 * 101);
	test_window_make_toplevel(window, "odd");
	wl_surface_set_buffer_scale(window->surface, 2);
	wp_viewport_set_source(
		test_window_viewport(window), 0, 0, wl_fixed_from_int(50), wl_fixed_from_int(40));
	test_window_attach_whole(window);
	test_window_present(window);
	run_end_clean(&run);
	ck_assert_uint_eq(count_pixels(run.last_frame, 0xffffff), 50 * 40);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

/* Once without the parent's last commit, and once with it. */
START_TEST(synchronized_subsurfaces_wait_for_their_parent) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", 200, 120);
	struct test_window *first = test_window_create(client, 60, 60),
					   *second = test_window_create(client, 60, 60);
	test_window_make_subsurface(first, parent, (struct point){20, 20});
	test_window_make_subsurface(second, parent, (struct point){50, 40});
	test_window_attach_whole(first);
	test_window_attach_whole(second);
	wl_surface_commit(first->surface);
	wl_surface_commit(second->surface);
	test_window_present(parent);

	pixman_image_t *old = image_create_noise(60, 60);
	image_paste(old, first->image, (struct point){0, 0});
	for (int i = 0; i < 3; i++) {
		test_window_change(first, (struct rect){15 * i, 15 * i, 10, 10});
		wl_surface_commit(first->surface);
	}
	wl_subsurface_set_position(second->subsurface, 70, 70);
	wl_subsurface_place_above(first->subsurface, second->surface);
	// Let the compositor repaint a few times.
	for (int i = 0; i < 3; i++) {
		client_sync(client);
		nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
	}
	if (_i == 1) {
		test_window_present(parent);
	}
	run_end_clean(&run);
	const struct placed stacks[][3] = {
		{{parent->image, {0, 0}}, {old, {20, 20}}, {second->image, {50, 40}}},
		{{parent->image, {0, 0}}, {second->image, {70, 70}}, {first->image, {20, 20}}},
	};
	expect_stack(&run, "", stacks[_i], 3);
	ck_assert_int_eq(run_stat(&run, "surfaces"), 3);
	pixman_image_unref(old);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(a_grandchild_shows_the_buffer_that_its_parent_committed_with) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *root = test_window_open(client, "root", 200, 120);
	struct test_window *child = test_window_create(client, 60, 60),
					   *grandchild = test_window_create(client, 30, 30);
	test_window_make_subsurface(child, root, (struct point){20, 20});
	test_window_make_subsurface(grandchild, child, (struct point){5, 5});
	test_window_attach_whole(grandchild);
	wl_surface_commit(grandchild->surface);
	test_window_attach_whole(child);
	wl_surface_commit(child->surface);

	pixman_image_t *old = image_create_noise(30, 30);
	image_paste(old, grandchild->image, (struct point){0, 0});
	test_window_change(grandchild, (struct rect){10, 10, 10, 10});
	test_window_commit(grandchild);
	test_window_present(root);
	client_sync(client);
	ck_assert(!grandchild->frame_done);
	if (_i == 1) {
		wl_surface_commit(child->surface);
		test_window_present(root);
		client_await(client, &grandchild->frame_done);
	}
	run_end_clean(&run);
	const struct placed stack[] = {{root->image, {0, 0}}, {child->image, {20, 20}},
		{_i == 1 ? grandchild->image : old, {25, 25}}};
	expect_stack(&run, "", stack, 3);
	pixman_image_unref(old);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

/* Once while it is open, and once after it has gone. */
START_TEST(a_popup_follows_its_positioner_and_is_erased_on_unmap) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *parent = test_window_open(client, "parent", 200, 120);
	struct test_window *popup = test_window_create(client, 70, 90);
	test_window_make_popup(popup, parent, (struct point){160, 50});
	test_window_attach_whole(popup);
	test_window_present(popup);
	test_window_animate(popup, 4);
	if (_i == 1) {
		wl_surface_attach(popup->surface, NULL, 0, 0);
		wl_surface_commit(popup->surface);
	}
	test_window_animate(parent, 4);
	run_end_clean(&run);
	const struct placed stack[] = {{parent->image, {0, 0}}, {popup->image, {160, 50}}};
	expect_stack(&run, "", stack, _i == 1 ? 1 : 2);
	ck_assert_int_eq(run_stat(&run, "surfaces"), 2);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(a_fully_occluded_window_gets_no_frame_callback) {
	struct run run = run_headless("--verify");
	struct client *client = client_connect(&run);
	struct test_window *hidden = test_window_open(client, "below", 100, 100);
	struct test_window *above = test_window_open(client, "above", 50, 50);
	struct test_window *occluder = test_window_create(client, 1280, 960);
	test_window_make_subsurface(occluder, above, (struct point){-640, -480});
	wl_subsurface_place_below(occluder->subsurface, above->surface);
	test_window_attach_whole(occluder);
	wl_surface_commit(occluder->surface);
	test_window_present(above);

	test_window_change(hidden, (struct rect){10, 10, 80, 80});
	test_window_commit(hidden);
	test_window_animate(above, FRAMES);
	ck_assert(!hidden->frame_done);

	// The same pixels in a format with alpha no longer occlude.
	occluder->format = WL_SHM_FORMAT_ARGB8888;
	test_window_attach_whole(occluder);
	wl_surface_commit(occluder->surface);
	test_window_present(above);
	client_await(client, &hidden->frame_done);
	run_end_clean(&run);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

START_TEST(the_highlight_fades_and_leaves_the_picture_clean) {
	struct run run = run_headless("--verify --highlight");
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "tinted", 200, 120);
	test_window_animate(window, 4);
	for (int i = 0; i < 70; i++) {
		test_window_present(window);
	}
	run_end_clean(&run);
	expect_only(&run, "", window->image);
	// The window's own tint is repainted in each frame that it fades for.
	ck_assert_int_ge(run_stat(&run, "repainted_pixels"), 2 * 640 * 480 + 4 * 200 * 120);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, exactly_the_damage_is_uploaded_and_little_more_is_repainted, 0, 2);
	tcase_add_test(tests, what_is_not_damaged_is_not_copied);
	tcase_add_loop_test(tests, scales_and_transforms_that_match_the_output_cancel_out, 0, 8);
	tcase_add_test(tests, a_rotated_output_rotates_an_untransformed_buffer);
	tcase_add_test(tests, a_buffer_at_the_fractional_scale_is_not_resampled);
	tcase_add_test(tests, moving_a_viewport_needs_no_damage_and_no_upload);
	tcase_add_test(tests, a_viewport_source_allows_a_size_that_the_scale_does_not_divide);
	tcase_add_loop_test(tests, synchronized_subsurfaces_wait_for_their_parent, 0, 2);
	tcase_add_loop_test(tests, a_grandchild_shows_the_buffer_that_its_parent_committed_with, 0, 2);
	tcase_add_loop_test(tests, a_popup_follows_its_positioner_and_is_erased_on_unmap, 0, 2);
	tcase_add_test(tests, a_fully_occluded_window_gets_no_frame_callback);
	tcase_add_test(tests, the_highlight_fades_and_leaves_the_picture_clean);
}
