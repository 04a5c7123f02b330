/* Allocation failures in a scene with buffer nodes, effects, planes and visibility changes. */
#include "screen.h"

enum {
	WINDOWS = 3,
	SIDE = 24
};

struct window {
	struct dmg_node *group, *title, *content;
	struct dmg_surface *surface;
	/* By the visibility changes alone. */
	bool shows_title, shows_surface;
};

struct desktop {
	struct dmg_scene *scene;
	struct dmg_output *output;
	pixman_image_t *image;
	struct window windows[WINDOWS];
	int32_t open_reads;
};

static pixman_image_t *begin_read(void *data, const struct dmg_draw *draw) {
	struct desktop *desktop = data;
	verify(desktop->open_reads++ == 0);
	return draw->image;
}

static void end_read(void *data, const struct dmg_draw *draw) {
	(void)draw;
	struct desktop *desktop = data;
	verify(desktop->open_reads-- == 1);
}

static void forget_group(void *data, struct dmg_node *node) {
	struct window *window = data;
	verify(window->group == node);
	window->group = NULL;
}

static void open_window(struct desktop *desktop, struct window *window) {
	retry_on_oom(dmg_node_create_group(dmg_scene_root(desktop->scene), &window->group));
	retry_on_oom(dmg_node_set_addon(window->group, forget_group, window));
	retry_on_oom(dmg_node_create_buffer(window->group, SIDE, 6, &window->title));
	const struct dmg_buffer buffer = {.size = sizeof(buffer), .image = desktop->image};
	verify(dmg_node_set_buffer(window->title, &buffer, NULL) == DMG_OK);
	retry_on_oom(dmg_surface_create(NULL, &window->surface));
	dmg_surface_set_image(window->surface, desktop->image);
	retry_on_oom(dmg_surface_attach(window->surface, SIDE, SIDE, true));
	retry_on_oom(dmg_surface_commit(window->surface));
	retry_on_oom(dmg_node_create_surface(window->group, window->surface, &window->content));
	dmg_node_move(window->content, 0, 6);
}

static void close_window(struct window *window) {
	dmg_node_destroy(window->group);
	verify(window->group == NULL);
	dmg_surface_destroy(window->surface);
	*window = (struct window){0};
}

static void add_shaped_blur(struct dmg_node *parent) {
	struct dmg_node *blur = NULL;
	retry_on_oom(dmg_node_create_color(parent, 40, 20, (pixman_color_t){.alpha = 0x4000}, &blur));
	verify(dmg_node_set_backdrop_radius(blur, 2) == DMG_OK);
	pixman_region32_t shape;
	heap_exempt(true);
	pixman_region32_init_rects(&shape, (pixman_box32_t[]){RECT(0, 0, 9, 9), RECT(4, 9, 30, 9)}, 2);
	heap_exempt(false);
	retry_on_oom(dmg_node_set_backdrop_region(blur, &shape));
	pixman_region32_fini(&shape);
}

static void change_desktop(struct desktop *desktop, size_t step) {
	struct window *windows = desktop->windows;
	switch (step) {
	case 1:
		dmg_node_set_clip(windows[0].group, &RECT(0, 0, SIDE, SIDE + 6));
		retry_on_oom(dmg_node_set_corner_radius(windows[0].group, 5));
		break;
	case 2:
		retry_on_oom(dmg_node_set_group_opacity(windows[1].group, 150));
		retry_on_oom(dmg_node_set_corner_radius(windows[1].content, 7));
		break;
	case 3:
		verify(dmg_node_set_scale(windows[2].group, 0.37, DMG_FILTER_AVERAGE) == DMG_OK);
		break;
	case 4:
		add_shaped_blur(windows[1].group);
		break;
	case 5:
		retry_on_oom(dmg_output_set_surface_presentation(
			desktop->output, windows[0].surface, DMG_PRESENT_ON_PLANE));
		break;
	case 6:
		retry_on_oom(dmg_output_set_node_presentation(
			desktop->output, windows[2].group, DMG_PRESENT_LEFT_OUT));
		break;
	case 9:
		close_window(&windows[1]);
		open_window(desktop, &windows[1]);
		break;
	default:
		break;
	}
	for (size_t i = 0; i < WINDOWS; i++) {
		const double x = 14.0 * (double)i + (double)(step % 5) / 3;
		verify(dmg_node_move_fractional(windows[i].group, x, step % 4 == i ? -9 : x / 4) == DMG_OK);
	}
}

/* Applies the changes to the windows, which must then be as in the reference. */
static void read_changes(struct desktop *desktop, size_t step) {
	struct dmg_visibility_changes changes;
	if (!ok_unless_oom(dmg_output_visibility_changes(desktop->output, &changes))) {
		return;
	}
	uint64_t bits = 0;
	for (struct window *window = desktop->windows; window < desktop->windows + WINDOWS; window++) {
		for (size_t i = 0; i < changes.count; i++) {
			bool *is_shown = changes.items[i].node == window->title ? &window->shows_title
				: changes.items[i].surface == window->surface		? &window->shows_surface
																	: NULL;
			if (is_shown != NULL) {
				verify(*is_shown != changes.items[i].is_shown);
				*is_shown = changes.items[i].is_shown;
			}
		}
		bits = 4 * bits + (window->shows_title ? 2 : 0) + (window->shows_surface ? 1 : 0);
	}
	fault_match(SCREEN_FRAMES + step, bits);
}

static void animate(bool guards_reads) {
	struct screen screen = screen_create(), capture = screen_create();
	struct desktop desktop = {.image = fault_create_image(PIXMAN_x8r8g8b8, SIDE, SIDE)};
	struct dmg_output *second = NULL;
	retry_on_oom(dmg_scene_create(&desktop.scene));
	retry_on_oom(dmg_output_create(desktop.scene, screen.tracker, &desktop.output));
	retry_on_oom(dmg_output_create(desktop.scene, capture.tracker, &second));
	const struct dmg_output_listener listener = {
		.size = sizeof(listener), .data = &desktop, .begin_read = begin_read, .end_read = end_read};
	verify(dmg_output_set_listener(desktop.output, guards_reads ? &listener : NULL) == DMG_OK);
	for (int i = 0; i < WINDOWS; i++) {
		open_window(&desktop, &desktop.windows[i]);
	}
	for (size_t step = 0; step < SCREEN_FRAMES; step++) {
		change_desktop(&desktop, step);
		heap_exempt(step >= FIRST_FAULT_FREE_FRAME);
		verify(dmg_output_update(desktop.output) >= DMG_OK);
		read_changes(&desktop, step);
		verify(dmg_node_primary_output(desktop.windows[0].group) != NULL);
		verify(dmg_output_scanout(desktop.output) == NULL);
		const struct dmg_canvas canvas = screen_begin(&screen, step);
		const bool is_painted = ok_unless_oom(step % 2 == 0
				? dmg_output_paint(desktop.output, canvas.image, dmg_frame_repaint(canvas.frame))
				: dmg_output_paint_frame(desktop.output, canvas.image, canvas.frame));
		verify(desktop.open_reads == 0);
		if (is_painted) {
			fault_match_image(step, canvas.image);
		}
		screen_end(&screen, canvas, step, is_painted);
	}
	dmg_scene_destroy(desktop.scene);
	for (int i = 0; i < WINDOWS; i++) {
		dmg_surface_destroy(desktop.windows[i].surface);
	}
	pixman_image_unref(desktop.image);
	screen_destroy(capture);
	screen_destroy(screen);
}

static void animate_effects(void) {
	animate(false);
}

static void animate_effects_with_guarded_reads(void) {
	animate(true);
}

void (*const fault_scripts[])(void) = {animate_effects, animate_effects_with_guarded_reads};
const int fault_script_count = LENGTH(fault_scripts);
