/* Layer shell's protocol errors. */
#include "test_layer.h"

static const struct layer_rules valid = {.width = 10, .height = 10};

static void use_an_unknown_layer(struct test_window *window) {
	test_layer_make(window, (struct layer_rules){.layer = 4});
}

static void use_a_toplevel(struct test_window *window) {
	test_window_make_toplevel(window, "window");
	test_layer_make(window, valid);
}

static void assign_the_role_twice(struct test_window *window) {
	test_layer_make(window, valid);
	test_layer_make(window, valid);
}

static void attach_before_the_role(struct test_window *window) {
	test_window_attach(window);
	test_layer_make(window, valid);
}

static void commit_before_the_role(struct test_window *window) {
	test_window_attach(window);
	wl_surface_commit(window->surface);
	test_layer_make(window, valid);
}

static void commit_a_buffer_first(struct test_window *window) {
	test_layer_make(window, valid);
	test_window_attach(window);
	wl_surface_commit(window->surface);
}

static void stretch_from_one_anchor(struct test_window *window) {
	test_layer_make(window, (struct layer_rules){.anchor = TOP | BOTTOM | LEFT});
	wl_surface_commit(window->surface);
}

static void use_an_unknown_anchor(struct test_window *window) {
	test_layer_make(window, (struct layer_rules){.anchor = 16});
}

static void use_an_unknown_interactivity(struct test_window *window) {
	test_layer_make(window, (struct layer_rules){.keyboard = 3});
}

static void move_to_an_unknown_layer(struct test_window *window) {
	test_layer_make(window, valid);
	zwlr_layer_surface_v1_set_layer(window->layer, UINT32_MAX);
}

static struct xdg_popup *make_parentless_popup(struct test_window *window) {
	struct client *client = window->client;
	struct xdg_positioner *positioner =
		client_own(client, xdg_wm_base_create_positioner(client->shell));
	xdg_positioner_set_size(positioner, 1, 1);
	xdg_positioner_set_anchor_rect(positioner, 0, 0, 1, 1);
	struct xdg_surface *surface =
		client_own(client, xdg_wm_base_get_xdg_surface(client->shell, window->surface));
	return client_own(client, xdg_surface_get_popup(surface, NULL, positioner));
}

static void commit_a_parentless_popup(struct test_window *window) {
	make_parentless_popup(window);
	wl_surface_commit(window->surface);
}

static void parent_a_popup_twice(struct test_window *window) {
	struct xdg_popup *popup = make_parentless_popup(window);
	const struct test_window *parent = test_layer_open(window->client, valid);
	zwlr_layer_surface_v1_get_popup(parent->layer, popup);
	zwlr_layer_surface_v1_get_popup(parent->layer, popup);
}

#define SHELL_ERROR(name) &zwlr_layer_shell_v1_interface, ZWLR_LAYER_SHELL_V1_ERROR_##name
#define SURFACE_ERROR(name) &zwlr_layer_surface_v1_interface, ZWLR_LAYER_SURFACE_V1_ERROR_##name

static const struct {
	void (*commit)(struct test_window *window);
	const struct wl_interface *object;
	uint32_t code;
} violations[] = {
	{use_an_unknown_layer, SHELL_ERROR(INVALID_LAYER)},
	{use_a_toplevel, SHELL_ERROR(ROLE)},
	{assign_the_role_twice, SHELL_ERROR(ROLE)},
	{attach_before_the_role, SHELL_ERROR(ALREADY_CONSTRUCTED)},
	{commit_before_the_role, SHELL_ERROR(ALREADY_CONSTRUCTED)},
	{commit_a_buffer_first, SURFACE_ERROR(INVALID_SURFACE_STATE)},
	{stretch_from_one_anchor, SURFACE_ERROR(INVALID_SIZE)},
	{use_an_unknown_anchor, SURFACE_ERROR(INVALID_ANCHOR)},
	{use_an_unknown_interactivity, SURFACE_ERROR(INVALID_KEYBOARD_INTERACTIVITY)},
	{move_to_an_unknown_layer, &zwlr_layer_surface_v1_interface,
		ZWLR_LAYER_SHELL_V1_ERROR_INVALID_LAYER},
	{commit_a_parentless_popup, &xdg_wm_base_interface, XDG_WM_BASE_ERROR_INVALID_POPUP_PARENT},
	{parent_a_popup_twice, SURFACE_ERROR(INVALID_SURFACE_STATE)},
};

START_TEST(each_violation_gets_its_error_and_another_client_goes_on) {
	struct run run = run_headless("--verify");
	struct test_window *good = test_layer_open(client_connect(&run), valid);
	for (int i = 0; i < LENGTH(violations); i++) {
		struct client *client = client_connect(&run);
		violations[i].commit(test_window_create(client, 10, 10));
		client_expect_error(client, violations[i].object, violations[i].code);
		client_destroy(client);
	}
	test_window_present(good);
	run_end_clean(&run);
	ck_assert_int_eq(run_stat(&run, "dropped_clients"), LENGTH(violations));
	ck_assert_uint_eq(live_count_differences(run.last_frame, good->image, 315, 235), 0);
	client_destroy(good->client);
	run_destroy(&run);
}
END_TEST

void add_tests(TCase *tests) {
	client_ignore_log();
	tcase_add_test(tests, each_violation_gets_its_error_and_another_client_goes_on);
}
