/* The nodes for surfaces and buffers. Each test runs on pixman's renderer, and then on ours. */
#include <unistd.h>

#include "client.h"
#include "support/heap.h"

static struct screen *screen;

static void start(int round) {
	start_server(round % 2 == 1);
	screen = add_screen(true);
	connect_client();
}

static void stop(void) {
	disconnect_client();
	stop_server();
}

static struct wlr_surface *surface_at(double x, double y, struct dmg_hit *hit) {
	return dmg_node_at(server.root, x, y, dmg_wlr_accepts_input, NULL, hit)
		? dmg_wlr_node_surface(hit->node)
		: NULL;
}

START_TEST(a_hit_follows_input_regions_geometry_and_scale) {
	start(_i);
	struct surface *window = add_window(60, 60, RED);
	struct surface *child = add_subsurface(window, (pixman_box32_t){10, 10, 30, 30}, GREEN);
	struct wl_region *region = keep(wl_compositor_create_region(client.compositor));
	wl_region_add(region, 10, 0, 10, 20);
	wl_surface_set_input_region(child->wl, region);
	wl_surface_commit(child->wl);
	xdg_surface_set_window_geometry(window->xdg, 4, 6, 50, 50);
	wl_surface_commit(window->wl);
	exchange();
	dmg_node_move(window->node, 20, 20);
	assert_ok(dmg_node_set_scale(window->node, 2, DMG_FILTER_NEAREST));

	struct dmg_hit hit;
	ck_assert_ptr_eq(surface_at(57, 40, &hit), child->wlr);
	ck_assert(hit.x == 12.5 && hit.y == 6);
	ck_assert_ptr_eq(surface_at(40, 40, &hit), window->wlr);
	ck_assert(hit.x == 14 && hit.y == 16);
	ck_assert_ptr_null(surface_at(11, 40, &hit));
	stop();
}
END_TEST

static int error_count;

static void count_error(enum wlr_log_importance importance, const char *format, va_list arguments) {
	(void)format, (void)arguments;
	error_count += importance == WLR_ERROR;
}

START_TEST(effects_spare_popups_or_are_reported_once) {
	start(_i);
	const bool has_effects = _i == 1;
	error_count = 0;
	wlr_log_init(WLR_ERROR, count_error);
	struct surface *window = add_window(60, 60, RED);
	add_popup(window, (pixman_box32_t){30, 30, 70, 70}, BLUE);
	xdg_surface_set_window_geometry(window->xdg, 10, 10, 40, 40);
	wl_surface_commit(window->wl);
	dmg_node_move(window->node, 20, 20);
	assert_ok(dmg_wlr_node_set_geometry_clip(window->node, true));
	assert_ok(dmg_node_set_corner_radius(dmg_wlr_node_content(window->node), 8));
	settle();
	assert_pixel(19, 30, 0);
	assert_pixel(20, 30, RED);
	assert_pixel(20, 20, has_effects ? 0 : RED);
	assert_pixel(59, 59, BLUE);
	assert_pixel(89, 89, BLUE);

	dmg_node_move(window->node, 21, 20);
	settle();
	assert_ok(dmg_wlr_node_set_geometry_clip(window->node, false));
	settle();
	assert_pixel(11, 10, RED);
	ck_assert_int_eq(error_count, !has_effects);
	stop();
}
END_TEST

START_TEST(a_popup_that_is_its_own_parent_gets_a_finite_tree) {
	start(1);
	struct surface *popup = add_popup(add_window(40, 40, RED), (pixman_box32_t){5, 5, 9, 9}, BLUE);
	destroy_object(popup->role);
	struct xdg_positioner *positioner = keep(xdg_wm_base_create_positioner(client.shell));
	xdg_positioner_set_size(positioner, 4, 4);
	xdg_positioner_set_anchor_rect(positioner, 0, 0, 1, 1);
	keep(xdg_surface_get_popup(popup->xdg, popup->xdg, positioner));
	exchange();
	struct dmg_node *node;
	struct wlr_xdg_surface *xdg = wlr_xdg_surface_try_from_wlr_surface(popup->wlr);
	ck_assert_ptr_eq(xdg->popup->parent, popup->wlr);
	assert_ok(dmg_wlr_node_create_xdg_surface(server.root, xdg, &node));
	settle();
	assert_pixel(20, 20, RED);
	stop();
}
END_TEST

START_TEST(a_saved_frame_outlasts_its_client) {
	start(_i);
	struct surface *window = add_window(40, 20, RED);
	fill(window, (pixman_box32_t){0, 0, 20, 20}, GREEN);
	wl_surface_set_buffer_transform(window->wl, WL_OUTPUT_TRANSFORM_180);
	wl_surface_commit(window->wl);
	settle();
	// Another lock would stop wlroots from updating a GPU's texture in place.
	ck_assert_uint_eq(window->wlr->buffer->base.n_locks, 1);
	ck_assert_int_eq(window->releases, 1);

	struct dmg_node *saved;
	const struct dmg_buffer rotated = {
		.size = sizeof(rotated), .width = 40, .height = 20, .transform = DMG_TRANSFORM_180};
	assert_ok(dmg_node_create_buffer(server.root, 40, 20, &saved));
	assert_ok(dmg_wlr_node_set_buffer(saved, &window->wlr->buffer->base, NULL));
	assert_ok(dmg_node_set_buffer(saved, &rotated, NULL));
	fill(window, (pixman_box32_t){0, 0, 40, 20}, BLUE);
	wl_surface_commit(window->wl);
	settle();
	ck_assert_int_eq(window->releases, 1);
	disconnect_client();
	dmg_node_move(saved, 50, 0);
	settle();
	assert_pixel(0, 0, 0);
	assert_pixel(50, 0, RED);
	assert_pixel(89, 19, GREEN);
	stop();
}
END_TEST

START_TEST(the_compositor_shows_its_own_buffers_and_images) {
	start(_i);
	struct test_buffer *title = create_buffer(XRGB, 30, 10, 0, 1);
	bool is_destroyed = false;
	title->is_destroyed = &is_destroyed;
	uint32_t *pixels = (uint32_t *)buffer_row(title, 2), colors[] = {RED, GREEN};
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, 2, 1, colors, 8);
	const struct dmg_buffer plain = {.size = sizeof(plain), .image = image};
	struct dmg_node *bar, *icon;
	assert_ok(dmg_node_create_buffer(server.root, 30, 10, &bar));
	assert_ok(dmg_node_create_buffer(server.root, 2, 1, &icon));
	assert_ok(dmg_wlr_node_set_buffer(bar, &title->base, NULL));
	assert_ok(dmg_node_set_buffer(icon, &plain, NULL));
	wlr_buffer_drop(&title->base);
	settle();
	assert_pixel(5, 2, pixels[5]);
	assert_pixel(1, 0, GREEN);

	pixman_region32_t damage;
	pixman_region32_init_rect(&damage, 5, 2, 1, 1);
	pixels[5] = colors[1] = BLUE;
	assert_ok(dmg_wlr_node_set_buffer(bar, &title->base, &damage));
	assert_ok(dmg_node_set_buffer(icon, &plain, NULL));
	settle();
	assert_pixel(5, 2, BLUE);
	assert_pixel(1, 0, BLUE);
	ck_assert_int_eq(screen->damage.x2, 6);

	ck_assert_int_eq(dmg_wlr_node_set_buffer(server.root, NULL, NULL), DMG_ERROR_INVALID);
	ck_assert(!is_destroyed);
	dmg_node_destroy(bar);
	ck_assert(is_destroyed);
	pixman_image_unref(image);
	stop();
}
END_TEST

START_TEST(a_single_pixel_is_flat_and_hides_what_is_beneath) {
	start(_i);
	struct surface *below = add_window(20, 20, RED), *above = add_window(2, 2, RED);
	wl_surface_attach(above->wl,
		keep(wp_single_pixel_buffer_manager_v1_create_u32_rgba_buffer(
			client.single_pixel, 0, UINT32_MAX, 0, UINT32_MAX)),
		0, 0);
	wp_viewport_set_destination(above->viewport, 50, 40);
	wl_surface_commit(above->wl);
	settle();
	assert_pixel(0, 0, GREEN);
	assert_pixel(49, 39, GREEN);
	ck_assert_uint_eq(below->outputs, 0);

	wp_alpha_modifier_surface_v1_set_multiplier(above->alpha, 0);
	wl_surface_commit(above->wl);
	settle();
	assert_pixel(0, 0, RED);
	request_callback(above);
	wl_surface_commit(above->wl);
	settle();
	ck_assert_int_eq(above->callbacks, 1);

	wp_viewport_set_destination(above->viewport, INT32_MAX, 40);
	wl_surface_commit(above->wl);
	settle();
	ck_assert_uint_eq(above->outputs, 0);
	stop();
}
END_TEST

START_TEST(a_subsurface_meets_its_parent_at_any_position) {
	start(_i);
	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_scale(&state, 1.5F);
	commit_state(screen, &state);
	struct surface *window = add_window(21, 20, RED);
	add_subsurface(window, (pixman_box32_t){21, 0, 31, 20}, GREEN);
	wl_surface_commit(window->wl);
	for (int32_t x = 0; x < 4; x++) {
		dmg_node_move(window->node, x, 0);
		settle();
		// The pixman renderer darkens an edge, so only the channel is checked.
		const uint32_t *edge = &screen->pixels[10][(3 * x + 1) / 2 + 32];
		ck_assert((edge[-1] & RED) != 0 && (edge[0] & GREEN) != 0);
	}
	stop();
}
END_TEST

/* wlroots replaces such a pool with zeroes. */
START_TEST(a_truncated_pool_shows_black_among_others) {
	start(_i);
	add_window(40, 40, RED);
	struct surface *window = add_window(20, 20, GREEN);
	dmg_node_move(add_window(20, 20, BLUE)->node, 10, 10);
	struct wlr_shm_attributes shm;
	ck_assert(wlr_buffer_get_shm(window->wlr->buffer->source, &shm));
	ck_assert_int_eq(ftruncate(shm.fd, 0), 0);
	settle();
	assert_pixel(5, 5, 0);
	assert_pixel(15, 15, BLUE);
	assert_pixel(35, 35, RED);
	stop();
}
END_TEST

START_TEST(a_node_is_whole_or_absent_when_memory_runs_out) {
	start(_i);
	struct surface *window = add_window(40, 40, RED);
	add_subsurface(window, (pixman_box32_t){5, 5, 15, 15}, GREEN);
	add_popup(window, (pixman_box32_t){30, 30, 60, 60}, BLUE);
	wl_surface_commit(window->wl);
	dmg_node_destroy(window->node);
	settle();
	struct wlr_xdg_surface *xdg = wlr_xdg_surface_try_from_wlr_surface(window->wlr);
	enum dmg_status status = DMG_ERROR_NO_MEMORY;
	for (int64_t granted = 0; status == DMG_ERROR_NO_MEMORY; granted++) {
		ck_assert_ptr_null(dmg_node_next_child(server.root, NULL));
		heap_watch(granted);
		status = dmg_wlr_node_create_xdg_surface(server.root, xdg, &window->node);
		heap_stop();
	}
	assert_ok(status);
	wlr_output_schedule_frame(&screen->wlr);
	settle();
	assert_pixel(0, 0, RED);
	assert_pixel(5, 5, GREEN);
	assert_pixel(59, 59, BLUE);
	stop();
}
END_TEST

static void clear_pointer(void *data, struct dmg_node *node) {
	(void)node;
	*(struct dmg_node **)data = NULL;
}

enum victim {
	NODE,
	INNER_NODE,
	POPUP,
	SUBSURFACE,
	CLIENT,
	OUTPUT,
	SCREEN,
	SCENE,
	RENDERER,
	VICTIM_COUNT
};

static void destroy_for_client(enum victim victim, struct surface *popup, struct surface *child) {
	if (victim == POPUP) {
		destroy_object(popup->role);
	} else if (victim == SUBSURFACE) {
		destroy_object(child->subsurface);
		destroy_object(child->wl);
	} else {
		disconnect_client();
	}
}

static void destroy_for_server(enum victim victim, struct dmg_node *node) {
	if (victim == NODE || victim == INNER_NODE) {
		dmg_node_destroy(victim == NODE ? node : dmg_wlr_node_content(node));
		ck_assert(victim == NODE || dmg_wlr_node_content(node) == NULL);
	} else if (victim == SCENE) {
		dmg_scene_destroy(server.scene);
		server.scene = NULL;
	} else if (victim == RENDERER) {
		struct wlr_renderer *old = server.renderer;
		server.renderer = dmg_wlr_renderer_create();
		wlr_compositor_set_renderer(server.compositor, server.renderer);
		ck_assert(screen == NULL ||
			wlr_output_init_render(&screen->wlr, server.allocator, server.renderer));
		wlr_renderer_destroy(old);
	} else if (victim == OUTPUT && screen != NULL) {
		dmg_wlr_output_destroy(screen->output);
	} else if (victim == SCREEN) {
		wlr_output_destroy(&screen->wlr);
		screen = NULL;
	}
	if (screen != NULL && (victim == OUTPUT || victim == SCENE)) {
		screen->output = NULL;
	}
}

/* Most of its worth is under ASan. */
START_TEST(any_order_of_destruction_is_safe) {
	start(_i);
	struct surface *window = add_window(40, 40, RED);
	struct surface *child = add_subsurface(window, (pixman_box32_t){5, 5, 15, 15}, GREEN);
	struct surface *popup = add_popup(window, (pixman_box32_t){30, 30, 60, 60}, BLUE);
	struct dmg_node *node = window->node, *thumbnail, *bar;
	assert_ok(dmg_node_set_addon(node, clear_pointer, (void *)&node));
	assert_ok(dmg_wlr_node_create_surface(server.root, window->wlr, &thumbnail));
	struct test_buffer *title = create_buffer(XRGB, 30, 10, 0, 1);
	assert_ok(dmg_node_create_buffer(node, 30, 10, &bar));
	assert_ok(dmg_wlr_node_set_buffer(bar, &title->base, NULL));
	wlr_buffer_drop(&title->base);
	settle();

	struct random dice = {(uint64_t)_i};
	for (unsigned done = 0; done != (1U << VICTIM_COUNT) - 1;) {
		const enum victim victim = (enum victim)random_between(&dice, 0, VICTIM_COUNT - 1);
		if ((done >> victim & 1) != 0) {
			continue;
		}
		done |= 1U << victim;
		if (client.display != NULL) {
			request_callback(window);
			fill(window, (pixman_box32_t){0, 0, 40, 40}, 0xff000000 | done);
			wl_surface_commit(window->wl);
			exchange();
		}
		if (victim < POPUP || victim > CLIENT) {
			destroy_for_server(victim, node);
		} else if (client.display != NULL) {
			destroy_for_client(victim, popup, child);
		}
		settle();
		ck_assert((node == NULL) == ((done & (1U << NODE | 1U << CLIENT | 1U << SCENE)) != 0));
		if (screen != NULL && screen->output != NULL && (node == NULL || victim == POPUP)) {
			assert_pixel(50, 50, 0);
		}
	}
	stop();
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_hit_follows_input_regions_geometry_and_scale, 0, 2);
	tcase_add_loop_test(tests, effects_spare_popups_or_are_reported_once, 0, 2);
	tcase_add_test(tests, a_popup_that_is_its_own_parent_gets_a_finite_tree);
	tcase_add_loop_test(tests, a_saved_frame_outlasts_its_client, 0, 2);
	tcase_add_loop_test(tests, the_compositor_shows_its_own_buffers_and_images, 0, 2);
	tcase_add_loop_test(tests, a_single_pixel_is_flat_and_hides_what_is_beneath, 0, 2);
	tcase_add_loop_test(tests, a_subsurface_meets_its_parent_at_any_position, 0, 2);
	tcase_add_loop_test(tests, a_truncated_pool_shows_black_among_others, 0, 2);
	tcase_add_test(tests, a_node_is_whole_or_absent_when_memory_runs_out);
	tcase_add_loop_test(tests, any_order_of_destruction_is_safe, 0, test_rounds(40));
}
