/* Random desktops, frame by frame: beside wlr_scene, and beside full repaints where it cannot go.
 */
#include "client.h"

enum {
	WINDOWS = 3,
	/* Each window has two subsurfaces, one of them with its own, and a popup. */
	PARTS = 5,
	STEPS = 120,
};

static struct random dice;
static struct surface *parts[WINDOWS][PARTS];
/* The oracle is painted by wlr_scene. */
static struct screen *screen, *oracle;
static struct wlr_output_cursor *cursors[2];
/* Whether anything may be resampled or have effects. wlr_scene then has other pixels. */
static bool is_scaled;

static int32_t pick(int32_t low, int32_t high) {
	return random_between(&dice, low, high);
}

static uint32_t pick_color(bool has_alpha) {
	const uint32_t bits = random_next(&dice);
	return has_alpha ? 0x80000000 | (bits & 0x7f7f7f) : 0xff000000 | bits;
}

static pixman_box32_t pick_box(void) {
	return dmg_box_from_rect(pick(-8, 30), pick(-8, 30), 2 * pick(6, 20), 2 * pick(6, 20));
}

static void build_desktop(void) {
	for (int i = 0; i < WINDOWS; i++) {
		struct surface **part = parts[i];
		part[0] = add_window(2 * pick(15, 30), 2 * pick(15, 30), pick_color(i == 1));
		part[1] = add_subsurface(part[0], pick_box(), pick_color(false));
		part[2] = add_subsurface(part[0], pick_box(), pick_color(true));
		part[3] = add_subsurface(part[2], pick_box(), pick_color(false));
		part[4] = add_popup(part[0], pick_box(), pick_color(i == 2));
		// A fresh wlr_scene would see a geometry that is unset move with a subsurface.
		xdg_surface_set_window_geometry(part[0]->xdg, 0, 0, 30, 30);
		wl_subsurface_set_desync(part[1]->subsurface);
		wl_surface_commit(part[2]->wl);
		wl_surface_commit(part[0]->wl);
		dmg_node_move(part[0]->node, 30 * i, 15 * i);
	}
	struct test_buffer *arrow = create_buffer(ARGB, 9, 13, 0, 1);
	for (int i = 0; i < 2; i++) {
		cursors[i] = wlr_output_cursor_create(i == 0 ? &screen->wlr : &oracle->wlr);
		ck_assert(wlr_output_cursor_set_buffer(cursors[i], &arrow->base, 2, 3));
	}
	wlr_buffer_drop(&arrow->base);
}

static void change_mapping(struct surface *surface) {
	wl_surface_set_buffer_transform(surface->wl, pick(0, 7));
	if (is_scaled) {
		wl_surface_set_buffer_scale(surface->wl, pick(1, 2));
		wp_viewport_set_source(
			surface->viewport, pick(0, 500), pick(0, 500), pick(512, 1024), pick(512, 1024));
		wp_viewport_set_destination(surface->viewport, pick(1, 60), pick(1, 60));
	} else {
		wp_viewport_set_source(
			surface->viewport, 256 * pick(0, 2), 256 * pick(0, 2), 256 * 10, 256 * 9);
	}
	if (random_one_in(&dice, 2)) {
		wp_viewport_set_source(surface->viewport, -256, -256, -256, -256);
	}
}

static void change_surface(struct surface **part) {
	const int32_t index = pick(0, PARTS - 1);
	struct surface *surface = part[index];
	const int32_t choice = pick(0, 11);
	if (choice == 0) {
		change_mapping(surface);
	} else if (choice == 1) {
		wp_alpha_modifier_surface_v1_set_multiplier(
			surface->alpha, 0x55555555U * (uint32_t)pick(0, 3));
	} else if (choice == 2 && surface->xdg != NULL) {
		xdg_surface_set_window_geometry(surface->xdg, pick(0, 5), pick(0, 5), 20, 20);
	} else if (choice == 2) {
		wl_subsurface_set_position(surface->subsurface, pick(-10, 30), pick(-10, 30));
	} else if (choice == 3 && index == 1) {
		wl_subsurface_place_below(surface->subsurface, part[2 * pick(0, 1)]->wl);
	} else if (choice == 4 && index == 1) {
		wl_subsurface_place_above(surface->subsurface, part[2 * pick(0, 1)]->wl);
	} else if (choice == 5 && surface->subsurface != NULL) {
		wl_surface_attach(surface->wl, NULL, 0, 0);
	} else {
		const int32_t x = pick(0, surface->width - 4), y = pick(0, surface->height - 4);
		fill(surface, dmg_box_from_rect(x, y, pick(1, 4), pick(1, 4)),
			pick_color(surface->has_alpha));
	}
	wl_surface_commit(surface->wl);
	if (!random_one_in(&dice, 4)) {
		wl_surface_commit(part[2]->wl);
		wl_surface_commit(part[0]->wl);
	}
}

static void change_effects(struct dmg_node *node) {
	struct dmg_node *content = dmg_wlr_node_content(node);
	assert_ok(dmg_wlr_node_set_geometry_clip(node, !random_one_in(&dice, 3)));
	assert_ok(dmg_node_set_corner_radius(content, pick(0, 8)));
	assert_ok(dmg_node_set_group_opacity(content, random_one_in(&dice, 2) ? 255 : 150));
	assert_ok(dmg_node_set_scale(node, pick(2, 5) / 4.0, DMG_FILTER_AVERAGE));
}

/* Half of the time the compositor commits the state itself. */
static void change_output(void) {
	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_transform(&state, (enum wl_output_transform)pick(0, 7));
	if (random_one_in(&dice, 2)) {
		wlr_output_state_set_custom_mode(&state, pick(100, 140), pick(90, 110), 0);
	}
	if (is_scaled) {
		wlr_output_state_set_scale(&state, (float)pick(6, 24) / 8);
	}
	if (random_one_in(&dice, 2)) {
		ck_assert(wlr_output_commit_state(&screen->wlr, &state));
	} else {
		assert_ok(dmg_wlr_output_commit(screen->output, &state));
	}
	commit_state(oracle, &state);
}

static void change_something(void) {
	struct surface **part = parts[pick(0, WINDOWS - 1)];
	const int32_t choice = pick(0, 39), x = pick(-10, 80), y = pick(-10, 70);
	if (choice == 0) {
		change_output();
	} else if (choice < 4) {
		dmg_node_move(part[0]->node, x, y);
		assert_ok(dmg_node_place_above(part[0]->node, NULL));
	} else if (choice < 7) {
		wlr_output_cursor_move(cursors[0], x, y);
		wlr_output_cursor_move(cursors[1], x, y);
	} else if (choice < 9 && is_scaled) {
		change_effects(part[0]->node);
	} else {
		change_surface(part);
	}
}

static void paint_oracle(void) {
	struct wlr_scene *scene = wlr_scene_create();
	struct wlr_scene_output *output = wlr_scene_output_create(scene, &oracle->wlr);
	for (struct dmg_node *node = NULL; (node = dmg_node_next_child(server.root, node)) != NULL;) {
		struct surface **part = parts[0];
		for (int i = 1; i < WINDOWS; i++) {
			part = parts[i][0]->node == node ? parts[i] : part;
		}
		struct wlr_scene_tree *tree = wlr_scene_xdg_surface_create(
			&scene->tree, wlr_xdg_surface_try_from_wlr_surface(part[0]->wlr));
		wlr_scene_xdg_surface_create(tree, wlr_xdg_surface_try_from_wlr_surface(part[4]->wlr));
		const struct dmg_node_info info = dmg_node_describe(node);
		wlr_scene_node_set_position(&tree->node, (int)info.x, (int)info.y);
	}
	ck_assert(wlr_scene_output_commit(output, NULL));
	wlr_scene_node_destroy(&scene->tree.node);
}

static void run(int round) {
	dice = (struct random){(uint64_t)round};
	wlr_log_init(WLR_SILENT, NULL);
	start_server(round % 2 == 0);
	screen = add_screen(true);
	oracle = add_screen(false);
	dmg_wlr_output_set_verify(screen->output, true);
	connect_client();
	build_desktop();
	struct dmg_node *panel;
	if (is_scaled) {
		assert_ok(
			dmg_node_create_color(server.root, 200, 20, (pixman_color_t){.alpha = 0x4000}, &panel));
		assert_ok(dmg_node_set_backdrop_radius(panel, 3));
	}
	for (int step = 0; step < STEPS; step++) {
		screen->held_count = pick(1, MAX_HELD_BUFFERS);
		for (int32_t changes = pick(1, 2); changes > 0; changes--) {
			change_something();
		}
		screen->refuses_commits = random_one_in(&dice, 10);
		settle();
		if (screen->refuses_commits) {
			screen->refuses_commits = false;
			wlr_output_schedule_frame(&screen->wlr);
			settle();
		}
		ck_assert_msg(dmg_wlr_output_counters(screen->output)->stale_pixels == 0, "step %d", step);
		if (!is_scaled) {
			paint_oracle();
			assert_same_screens(screen, oracle);
		}
	}
	ck_assert_uint_gt(dmg_wlr_output_counters(screen->output)->verified_frames, STEPS / 3);
	disconnect_client();
	stop_server();
}

START_TEST(frames_equal_those_of_wlr_scene) {
	is_scaled = false;
	run(_i);
}
END_TEST

START_TEST(scaled_frames_with_effects_equal_full_repaints) {
	is_scaled = true;
	run(_i);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, frames_equal_those_of_wlr_scene, 0, test_rounds(8));
	tcase_add_loop_test(tests, scaled_frames_with_effects_equal_full_repaints, 0, test_rounds(12));
}
