/* Each bad client shares the compositor with a good one, whose picture must end up exact. */
#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client.h"

/* wl_subcompositor.bad_parent, which libwayland names from 1.22 on. */
enum {
	SUBCOMPOSITOR_ERROR_BAD_PARENT = 1
};

struct neighbors {
	struct run run;
	struct pane *good, *bad;
};

static struct neighbors meet(void) {
	struct neighbors both = {.run = run_serve("--verify")};
	both.good = pane_open(client_connect(&both.run), "good", 200, 120);
	both.bad = pane_open(client_connect(&both.run), "bad", 128, 64);
	pane_animate(both.good, 1);
	return both;
}

/* Returns how many clients the compositor says that it dropped. */
static int64_t part(struct neighbors *both) {
	client_destroy(both->bad->client);
	pane_animate(both->good, 4);
	run_end_clean(&both->run);
	pixman_image_t *expected = run_backdrop("");
	picture_paste(
		expected, both->good->image, picture_locate(both->run.picture, both->good->image));
	picture_expect_equal(both->run.picture, expected);
	pixman_image_unref(expected);
	const int64_t dropped = run_figure(&both->run, "dropped_clients");
	client_destroy(both->good->client);
	run_destroy(&both->run);
	return dropped;
}

static void expect_error(struct client *client, const struct wl_interface *object, uint32_t code) {
	ck_assert_msg(wl_display_roundtrip(client->display) < 0, "the client got no error");
	const struct wl_interface *actual = NULL;
	const uint32_t actual_code = wl_display_get_protocol_error(client->display, &actual, NULL);
	ck_assert_msg(actual != NULL, "the client was dropped without an error");
	ck_assert_str_eq(actual->name, object->name);
	ck_assert_uint_eq(actual_code, code);
}

static void set_zero_scale(struct pane *pane) {
	wl_surface_set_buffer_scale(pane->surface, 0);
}

static void set_unknown_transform(struct pane *pane) {
	wl_surface_set_buffer_transform(pane->surface, 8);
}

static void commit_indivisible_size(struct pane *pane) {
	wl_surface_set_buffer_scale(pane->surface, 3);
	pane_attach_whole(pane);
	wl_surface_commit(pane->surface);
}

static void set_negative_source(struct pane *pane) {
	wp_viewport_set_source(pane_viewport(pane), -1, 0, 256, 256);
}

static void set_empty_destination(struct pane *pane) {
	wp_viewport_set_destination(pane_viewport(pane), 0, 10);
}

static void commit_fractional_size(struct pane *pane) {
	wp_viewport_set_source(pane_viewport(pane), 0, 0, wl_fixed_from_double(10.5), 256);
	wl_surface_commit(pane->surface);
}

static void commit_source_outside(struct pane *pane) {
	wp_viewport_set_source(pane_viewport(pane), 1, 0, wl_fixed_from_int(128), 256);
	wl_surface_commit(pane->surface);
}

static struct pane *add_child(struct pane *parent) {
	struct pane *child = pane_create(parent->client, 20, 20);
	pane_make_subsurface(child, parent, (struct point){-5, -5});
	return child;
}

static void link_twice(struct pane *pane) {
	pane_make_subsurface(add_child(pane), pane, (struct point){0, 0});
}

static void link_a_toplevel(struct pane *pane) {
	pane_make_subsurface(pane, pane_create(pane->client, 20, 20), (struct point){0, 0});
}

static void link_in_a_circle(struct pane *pane) {
	struct pane *root = pane_create(pane->client, 20, 20);
	pane_make_subsurface(root, add_child(add_child(root)), (struct point){0, 0});
}

static void place_above_a_stranger(struct pane *pane) {
	wl_subsurface_place_above(add_child(pane)->subsurface, add_child(add_child(pane))->surface);
}

static void nest_too_deep(struct pane *pane) {
	for (int depth = 0; depth <= DMG_MAX_DEPTH; depth++) {
		pane = add_child(pane);
	}
}

static void attach_too_wide(struct pane *pane) {
	struct pane *wide = pane_create(pane->client, DMG_MAX_SIDE + 1, 1);
	pane_attach_whole(wide);
	wl_surface_commit(wide->surface);
}

static int create_file(off_t bytes) {
	const int fd = memfd_create("pool", MFD_CLOEXEC);
	ck_assert_int_eq(ftruncate(fd, bytes), 0);
	return fd;
}

static void truncate_pool(struct pane *pane) {
	const int fd = create_file(128 * 4 * 64);
	pane_attach_file(pane, fd, 128 * 4);
	client_sync(pane->client);
	ck_assert_int_eq(ftruncate(fd, 0), 0);
	close(fd);
	wl_surface_damage(pane->surface, 0, 0, 128, 64);
	wl_surface_commit(pane->surface);
}

/* libwayland lets this pass, though the last rows would be read from beyond the pool. */
static void lie_about_stride(struct pane *pane) {
	const int fd = create_file(128 * 64);
	pane_attach_file(pane, fd, 128);
	close(fd);
	wl_surface_damage(pane->surface, 0, 0, 128, 64);
	wl_surface_commit(pane->surface);
}

static const struct {
	void (*commit)(struct pane *pane);
	const struct wl_interface *object;
	uint32_t code;
} offences[] = {
	{set_zero_scale, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SCALE},
	{set_unknown_transform, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_TRANSFORM},
	{commit_indivisible_size, &wl_surface_interface, WL_SURFACE_ERROR_INVALID_SIZE},
	{set_negative_source, &wp_viewport_interface, WP_VIEWPORT_ERROR_BAD_VALUE},
	{set_empty_destination, &wp_viewport_interface, WP_VIEWPORT_ERROR_BAD_VALUE},
	{commit_fractional_size, &wp_viewport_interface, WP_VIEWPORT_ERROR_BAD_SIZE},
	{commit_source_outside, &wp_viewport_interface, WP_VIEWPORT_ERROR_OUT_OF_BUFFER},
	{link_twice, &wl_subcompositor_interface, WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE},
	{link_a_toplevel, &wl_subcompositor_interface, WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE},
	{link_in_a_circle, &wl_subcompositor_interface, SUBCOMPOSITOR_ERROR_BAD_PARENT},
	{place_above_a_stranger, &wl_subsurface_interface, WL_SUBSURFACE_ERROR_BAD_SURFACE},
	{nest_too_deep, &wl_display_interface, WL_DISPLAY_ERROR_IMPLEMENTATION},
	{attach_too_wide, &wl_display_interface, WL_DISPLAY_ERROR_IMPLEMENTATION},
	{truncate_pool, &wl_buffer_interface, WL_SHM_ERROR_INVALID_FD},
	{lie_about_stride, &wl_buffer_interface, WL_SHM_ERROR_INVALID_STRIDE},
};

START_TEST(an_offence_gets_its_own_error_and_harms_nobody_else) {
	struct neighbors both = meet();
	offences[_i].commit(both.bad);
	expect_error(both.bad->client, offences[_i].object, offences[_i].code);
	ck_assert_int_eq(part(&both), 1);
}
END_TEST

enum flood {
	FLOOD_DAMAGE,
	FLOOD_BUFFER_DAMAGE,
	FLOOD_REGION,
	FLOODS
};

/* A million get the client dropped. Somewhat fewer than the limit do not. */
START_TEST(a_flood_of_rectangles_harms_nobody_else) {
	const enum flood flood = (enum flood)(_i % FLOODS);
	const bool is_bearable = _i >= FLOODS;
	const int32_t rows = !is_bearable ? 1000 : flood == FLOOD_REGION ? 4 : 99;
	struct neighbors both = meet();
	struct client *client = both.bad->client;
	struct wl_surface *surface = both.bad->surface;
	struct wl_region *region = client_keep(client, wl_compositor_create_region(client->compositor));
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
			pane_animate(both.good, 1);
		}
		connected = wl_display_roundtrip(client->display) >= 0;
	}
	ck_assert(connected == is_bearable);
	if (connected) {
		wl_surface_set_opaque_region(surface, region);
		pane_attach(both.bad);
		pane_present(both.bad);
	}
	ck_assert_int_eq(part(&both), !connected);
}
END_TEST

START_TEST(dying_in_the_middle_of_a_commit_harms_nobody_else) {
	struct neighbors both = meet();
	struct pane *child = add_child(both.bad);
	pane_attach_whole(child);
	wl_surface_commit(child->surface);
	pane_present(both.bad);

	// It leaves cached state, pending state, two frame callbacks and half of a request.
	pane_change(child, (struct rect){0, 0, 10, 10});
	pane_commit(child);
	pane_change(both.bad, (struct rect){0, 0, 50, 50});
	client_keep(both.bad->client, wl_surface_frame(both.bad->surface));
	struct wl_display *display = both.bad->client->display;
	ck_assert_int_gt(wl_display_flush(display), 0);
	const uint32_t half = wl_proxy_get_id((struct wl_proxy *)both.bad->surface);
	ck_assert_int_eq(write(wl_display_get_fd(display), &half, sizeof(half)), sizeof(half));
	part(&both);
}
END_TEST

static void ignore_log(const char *format, va_list values) {
	(void)format;
	(void)values;
}

void add_tests(TCase *tests) {
	wl_log_set_handler_client(ignore_log);
	tcase_add_loop_test(
		tests, an_offence_gets_its_own_error_and_harms_nobody_else, 0, LENGTH(offences));
	tcase_add_loop_test(tests, a_flood_of_rectangles_harms_nobody_else, 0, 2 * FLOODS);
	tcase_add_test(tests, dying_in_the_middle_of_a_commit_harms_nobody_else);
}
