/* Misbehaving clients. Each runs beside a good one, whose pixels must be unaffected. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client.h"

/* wl_subcompositor.bad_parent, which libwayland names from 1.22 on. */
enum {
	SUBCOMPOSITOR_ERROR_BAD_PARENT = 1
};

struct fixture {
	struct run run;
	struct test_window *good, *bad;
};

static struct fixture fixture_start(void) {
	struct fixture fixture = {.run = run_headless("--verify")};
	fixture.good = test_window_open(client_connect(&fixture.run), "good", 200, 120);
	fixture.bad = test_window_open(client_connect(&fixture.run), "bad", 128, 64);
	test_window_animate(fixture.good, 1);
	return fixture;
}

/* Returns how many clients the compositor says that it dropped. */
static int64_t fixture_finish(struct fixture *fixture) {
	client_destroy(fixture->bad->client);
	test_window_animate(fixture->good, 4);
	run_end_clean(&fixture->run);
	pixman_image_t *expected = run_background("");
	image_paste(expected, fixture->good->image,
		image_locate(fixture->run.last_frame, fixture->good->image));
	image_expect_equal(fixture->run.last_frame, expected);
	pixman_image_unref(expected);
	const int64_t dropped = run_stat(&fixture->run, "dropped_clients");
	client_destroy(fixture->good->client);
	run_destroy(&fixture->run);
	return dropped;
}

static void set_zero_scale(struct test_window *window) {
	wl_surface_set_buffer_scale(window->surface, 0);
}

static void set_unknown_transform(struct test_window *window) {
	wl_surface_set_buffer_transform(window->surface, 8);
}

static void commit_indivisible_size(struct test_window *window) {
	wl_surface_set_buffer_scale(window->surface, 3);
	test_window_attach_whole(window);
	wl_surface_commit(window->surface);
}

static void set_negative_source(struct test_window *window) {
	wp_viewport_set_source(test_window_viewport(window), -1, 0, 256, 256);
}

static void set_empty_destination(struct test_window *window) {
	wp_viewport_set_destination(test_window_viewport(window), 0, 10);
}

static void commit_fractional_size(struct test_window *window) {
	wp_viewport_set_source(test_window_viewport(window), 0, 0, wl_fixed_from_double(10.5), 256);
	wl_surface_commit(window->surface);
}

static void commit_source_outside(struct test_window *window) {
	wp_viewport_set_source(test_window_viewport(window), 1, 0, wl_fixed_from_int(128), 256);
	wl_surface_commit(window->surface);
}

static struct test_window *add_child(struct test_window *parent) {
	struct test_window *child = test_window_create(parent->client, 20, 20);
	test_window_make_subsurface(child, parent, (struct point){-5, -5});
	return child;
}

static void commit_indivisible_subsurface(struct test_window *window) {
	commit_indivisible_size(add_child(window));
}

static void commit_indivisible_size_with_a_destination(struct test_window *window) {
	wp_viewport_set_destination(test_window_viewport(window), 10, 10);
	commit_indivisible_size(window);
}

static void commit_indivisible_size_after_a_source(struct test_window *window) {
	struct wp_viewport *viewport = test_window_viewport(window);
	const wl_fixed_t unset = wl_fixed_from_int(-1);
	wp_viewport_set_source(viewport, 0, 0, 256, 256);
	commit_indivisible_size(window);
	client_sync(window->client);
	wp_viewport_set_source(viewport, unset, unset, unset, unset);
	commit_indivisible_size(window);
}

static struct test_window *add_child_of_indivisible_size(struct test_window *parent) {
	struct test_window *child = test_window_create(parent->client, 20, 20);
	commit_indivisible_size(child);
	test_window_make_subsurface(child, parent, (struct point){-5, -5});
	return child;
}

static void change_to_another_indivisible_scale(struct test_window *window) {
	struct test_window *child = add_child_of_indivisible_size(window);
	wl_surface_set_buffer_scale(child->surface, 7);
	wl_surface_commit(child->surface);
}

static void give_an_indivisible_size_a_destination(struct test_window *window) {
	struct test_window *child = add_child_of_indivisible_size(window);
	wp_viewport_set_destination(test_window_viewport(child), 10, 10);
	wl_surface_commit(child->surface);
}

static void attach_an_indivisible_size_again(struct test_window *window) {
	commit_indivisible_size(add_child_of_indivisible_size(window));
}

static void use_an_incomplete_positioner(struct test_window *window) {
	struct client *client = window->client;
	struct xdg_surface *popup = client_own(client,
		xdg_wm_base_get_xdg_surface(client->shell, test_window_create(client, 1, 1)->surface));
	client_own(client,
		xdg_surface_get_popup(popup, window->shell_surface,
			client_own(client, xdg_wm_base_create_positioner(client->shell))));
}

static void commit_a_buffer_before_the_configure(struct test_window *window) {
	struct client *client = window->client;
	struct test_window *early = test_window_create(client, 20, 20);
	struct xdg_surface *shell_surface =
		client_own(client, xdg_wm_base_get_xdg_surface(client->shell, early->surface));
	client_own(client, xdg_surface_get_toplevel(shell_surface));
	wl_surface_commit(early->surface);
	test_window_attach_whole(early);
	wl_surface_commit(early->surface);
}

static void acknowledge_a_future_serial(struct test_window *window) {
	xdg_surface_ack_configure(window->shell_surface, window->serial + 1000);
}

static void acknowledge_twice(struct test_window *window) {
	xdg_surface_ack_configure(window->shell_surface, window->serial);
}

static void adopt_a_parent(struct test_window *window) {
	struct test_window *child = test_window_open(window->client, "child", 20, 20);
	xdg_toplevel_set_parent(child->toplevel, window->toplevel);
	xdg_toplevel_set_parent(window->toplevel, child->toplevel);
}

static void link_twice(struct test_window *window) {
	test_window_make_subsurface(add_child(window), window, (struct point){0, 0});
}

static void link_a_toplevel(struct test_window *window) {
	test_window_make_subsurface(
		window, test_window_create(window->client, 20, 20), (struct point){0, 0});
}

static void link_in_a_cycle(struct test_window *window) {
	struct test_window *root = test_window_create(window->client, 20, 20);
	test_window_make_subsurface(root, add_child(add_child(root)), (struct point){0, 0});
}

static void place_above_a_non_sibling(struct test_window *window) {
	wl_subsurface_place_above(add_child(window)->subsurface, add_child(add_child(window))->surface);
}

static void nest_too_deep(struct test_window *window) {
	for (int depth = 0; depth <= DMG_MAX_DEPTH; depth++) {
		window = add_child(window);
	}
}

static void attach_too_wide(struct test_window *window) {
	struct test_window *wide = test_window_create(window->client, DMG_MAX_SIDE + 1, 1);
	test_window_attach_whole(wide);
	wl_surface_commit(wide->surface);
}

static int create_file(off_t bytes) {
	const int fd = memfd_create("pool", MFD_CLOEXEC);
	ck_assert_int_eq(ftruncate(fd, bytes), 0);
	return fd;
}

static void truncate_pool(struct test_window *window) {
	const int fd = create_file(128 * 4 * 64);
	test_window_attach_file(window, fd, 128 * 4);
	client_sync(window->client);
	ck_assert_int_eq(ftruncate(fd, 0), 0);
	close(fd);
	wl_surface_damage(window->surface, 0, 0, 128, 64);
	wl_surface_commit(window->surface);
}

/* libwayland accepts this, though the last rows would be read from beyond the pool. */
static void attach_short_stride(struct test_window *window) {
	const int fd = create_file(128 * 64);
	test_window_attach_file(window, fd, 128);
	close(fd);
	wl_surface_damage(window->surface, 0, 0, 128, 64);
	wl_surface_commit(window->surface);
}

static const struct {
	void (*commit)(struct test_window *window);
	const struct wl_interface *object;
	uint32_t code;
} violations[] = {
	{set_zero_scale, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SCALE},
	{set_unknown_transform, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_TRANSFORM},
	{commit_indivisible_size, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SIZE},
	{commit_indivisible_subsurface, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SIZE},
	{commit_indivisible_size_with_a_destination, &wl_surface_interface,
		WL_SURFACE_ERROR_INVALID_SIZE},
	{commit_indivisible_size_after_a_source, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SIZE},
	{change_to_another_indivisible_scale, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SIZE},
	{give_an_indivisible_size_a_destination, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SIZE},
	{attach_an_indivisible_size_again, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SIZE},
	{use_an_incomplete_positioner, &xdg_wm_base_interface, XDG_WM_BASE_ERROR_INVALID_POSITIONER},
	{commit_a_buffer_before_the_configure, &xdg_surface_interface,
		XDG_SURFACE_ERROR_UNCONFIGURED_BUFFER},
	{acknowledge_a_future_serial, &xdg_surface_interface, XDG_SURFACE_ERROR_INVALID_SERIAL},
	{acknowledge_twice, &xdg_surface_interface, XDG_SURFACE_ERROR_INVALID_SERIAL},
	{adopt_a_parent, &xdg_toplevel_interface, XDG_TOPLEVEL_ERROR_INVALID_PARENT},
	{set_negative_source, &wp_viewport_interface, WP_VIEWPORT_ERROR_BAD_VALUE},
	{set_empty_destination, &wp_viewport_interface, WP_VIEWPORT_ERROR_BAD_VALUE},
	{commit_fractional_size, &wp_viewport_interface, WP_VIEWPORT_ERROR_BAD_SIZE},
	{commit_source_outside, &wp_viewport_interface, WP_VIEWPORT_ERROR_OUT_OF_BUFFER},
	{link_twice, &wl_subcompositor_interface, WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE},
	{link_a_toplevel, &wl_subcompositor_interface, WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE},
	{link_in_a_cycle, &wl_subcompositor_interface, SUBCOMPOSITOR_ERROR_BAD_PARENT},
	{place_above_a_non_sibling, &wl_subsurface_interface, WL_SUBSURFACE_ERROR_BAD_SURFACE},
	{nest_too_deep, &wl_display_interface, WL_DISPLAY_ERROR_IMPLEMENTATION},
	{attach_too_wide, &wl_display_interface, WL_DISPLAY_ERROR_IMPLEMENTATION},
	{truncate_pool, &wl_buffer_interface, WL_SHM_ERROR_INVALID_FD},
	{attach_short_stride, &wl_buffer_interface, WL_SHM_ERROR_INVALID_STRIDE},
};

START_TEST(a_protocol_violation_gets_its_error_and_other_clients_are_unaffected) {
	struct fixture fixture = fixture_start();
	violations[_i].commit(fixture.bad);
	client_expect_error(fixture.bad->client, violations[_i].object, violations[_i].code);
	ck_assert_int_eq(fixture_finish(&fixture), 1);
}
END_TEST

START_TEST(a_size_that_was_accepted_before_the_role_is_not_checked_again) {
	struct fixture fixture = fixture_start();
	struct test_window *child = add_child_of_indivisible_size(fixture.bad);
	wl_surface_commit(child->surface);
	wl_surface_set_buffer_scale(child->surface, 3);
	wl_surface_commit(child->surface);
	test_window_present(fixture.bad);
	ck_assert_int_eq(fixture_finish(&fixture), 0);
}
END_TEST

/*
 * Each round commits up to a lower ancestor than the last, so that no updates merge. That queues
 * about 530 a round: 20 rounds are under the limit, however often they are applied, and 40 are not.
 */
START_TEST(a_client_may_queue_only_so_many_updates) {
	enum {
		DEPTH = 48,
		LEAVES = 500,
	};
	const bool is_under_limit = _i == 0;
	struct fixture fixture = fixture_start();
	struct client *client = fixture.bad->client;
	struct test_window *tree[DEPTH + LEAVES] = {fixture.bad};
	for (int i = 1; i < DEPTH + LEAVES; i++) {
		tree[i] = add_child(tree[i < DEPTH ? i - 1 : DEPTH - 1]);
		client_sync(client);
	}
	bool connected = true;
	for (int round = 0; round < (is_under_limit ? 80 : 40) && connected; round++) {
		const int top = is_under_limit ? (round + 1) % 20 : round + 1;
		for (int i = DEPTH + LEAVES - 1; i >= top; i--) {
			wl_surface_commit(tree[i]->surface);
		}
		connected = wl_display_roundtrip(client->display) >= 0;
	}
	ck_assert_int_eq(wl_display_get_error(client->display), is_under_limit ? 0 : ENOMEM);
	ck_assert_int_eq(fixture_finish(&fixture), !is_under_limit);
}
END_TEST

enum flood {
	FLOOD_DAMAGE,
	FLOOD_BUFFER_DAMAGE,
	FLOOD_REGION,
	FLOODS
};

/* A million rectangles get the client disconnected. A count just under the limit does not. */
START_TEST(a_rectangle_flood_does_not_affect_other_clients) {
	const enum flood flood = (enum flood)(_i % FLOODS);
	const bool is_under_limit = _i >= FLOODS;
	const int32_t rows = !is_under_limit ? 1000 : flood == FLOOD_REGION ? 4 : 99;
	struct fixture fixture = fixture_start();
	struct client *client = fixture.bad->client;
	struct wl_surface *surface = fixture.bad->surface;
	struct wl_region *region = client_own(client, wl_compositor_create_region(client->compositor));
	bool connected = true;
	for (int32_t row = 0; row < rows && connected; row++) {
		// None touches another, so none can be merged away.
		for (int32_t column = 0; column < 1000; column++) {
			const int32_t x = 2 * column + row % 2, y = 2 * row;
			if (flood == FLOOD_DAMAGE) {
				wl_surface_damage(surface, x, y, 1, 1);
			} else if (flood == FLOOD_BUFFER_DAMAGE) {
				wl_surface_damage_buffer(surface, x, y, 1, 1);
			} else {
				wl_region_add(region, x, y, 1, 1);
			}
		}
		if (row % 32 == 0) {
			wl_display_flush(client->display);
			test_window_animate(fixture.good, 1);
		}
		connected = wl_display_roundtrip(client->display) >= 0;
	}
	ck_assert(connected == is_under_limit);
	if (connected) {
		wl_surface_set_opaque_region(surface, region);
		test_window_attach(fixture.bad);
		test_window_present(fixture.bad);
	}
	ck_assert_int_eq(fixture_finish(&fixture), !connected);
}
END_TEST

START_TEST(disconnecting_mid_commit_does_not_affect_other_clients) {
	struct fixture fixture = fixture_start();
	struct test_window *child = add_child(fixture.bad);
	test_window_attach_whole(child);
	wl_surface_commit(child->surface);
	test_window_present(fixture.bad);

	// It leaves cached state, pending state, two frame callbacks and half of a request.
	test_window_change(child, (struct rect){0, 0, 10, 10});
	test_window_commit(child);
	test_window_change(fixture.bad, (struct rect){0, 0, 50, 50});
	client_own(fixture.bad->client, wl_surface_frame(fixture.bad->surface));
	struct wl_display *display = fixture.bad->client->display;
	ck_assert_int_gt(wl_display_flush(display), 0);
	const uint32_t half = wl_proxy_get_id((struct wl_proxy *)fixture.bad->surface);
	ck_assert_int_eq(write(wl_display_get_fd(display), &half, sizeof(half)), sizeof(half));
	fixture_finish(&fixture);
}
END_TEST

void add_tests(TCase *tests) {
	client_ignore_log();
	tcase_add_loop_test(tests, a_protocol_violation_gets_its_error_and_other_clients_are_unaffected,
		0, LENGTH(violations));
	tcase_add_loop_test(tests, a_rectangle_flood_does_not_affect_other_clients, 0, 2 * FLOODS);
	tcase_add_test(tests, a_size_that_was_accepted_before_the_role_is_not_checked_again);
	tcase_add_loop_test(tests, a_client_may_queue_only_so_many_updates, 0, 2);
	tcase_add_test(tests, disconnecting_mid_commit_does_not_affect_other_clients);
}
