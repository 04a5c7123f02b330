#include "screen.h"

#include "resource.h"
#include "snapshot.h"
#include "surface.h"
#include "verify.h"

enum {
	MAX_SCALE_120 = 1920,
	SUBPIXELS = 256,
};

bool screen_init(struct server *server) {
	struct screen *screen = &server->screen;
	struct dmg_tracker *tracker = window_tracker(server->window);
	enum dmg_status status = dmg_output_create(server->scene, tracker, &screen->output);
	if (status == DMG_OK) {
		status = dmg_output_set_transform(screen->output, server->options->transform);
		screen_fit_window(server);
	}
	if (status == DMG_OK && server->options->highlight) {
		status = dmg_highlight_create(tracker, NULL, &screen->highlight);
	}
	return server_check("make an output", status);
}

void screen_finish(struct server *server) {
	dmg_highlight_destroy(server->screen.highlight);
	dmg_output_destroy(server->screen.output);
	image_drop(&server->screen.parting_image);
	image_drop(&server->verifier.reference);
}

/* Carries a box from output space to layout space, counted in 1 / `parts` of its units. */
static pixman_box32_t box_to_layout(
	const struct server *server, pixman_box32_t box, int32_t parts) {
	const struct window_size size = window_size(server->window);
	const struct dmg_ratio scale = {WINDOW_SCALE_ONE * parts, server->screen.scale_120};
	const struct dmg_mapping mapping = {.size = sizeof(mapping),
		.buffer_width = size.width,
		.buffer_height = size.height,
		.transform = server->options->transform,
		.scale_x = scale,
		.scale_y = scale};
	pixman_box32_t result = {0};
	dmg_box_to_surface(&result, box, &mapping, DMG_ROUND_OUTWARD);
	return result;
}

void screen_fit_window(struct server *server) {
	struct screen *screen = &server->screen;
	const struct window_size size = window_size(server->window);
	const int32_t scale = dmg_ratio_scale(
		(struct dmg_ratio){size.scale, WINDOW_SCALE_ONE}, server->options->scale_120);
	screen->scale_120 = scale < MAX_SCALE_120 ? scale : MAX_SCALE_120;
	server_check("set the scale", dmg_output_set_scale(screen->output, screen->scale_120));

	const pixman_box32_t layout =
		box_to_layout(server, (pixman_box32_t){0, 0, size.width, size.height}, 1);
	screen->width = layout.x2;
	screen->height = layout.y2;
}

static int32_t nearest_pixel(double position, int32_t length) {
	return position < 0 ? 0 : position >= length ? length - 1 : (int32_t)position;
}

void screen_to_layout(const struct server *server, double *x, double *y) {
	const struct window_size size = window_size(server->window);
	const pixman_box32_t pixel =
		dmg_box_from_rect(nearest_pixel(*x, size.width), nearest_pixel(*y, size.height), 1, 1);
	const pixman_box32_t layout = box_to_layout(server, pixel, SUBPIXELS);
	*x = (double)layout.x1 / SUBPIXELS;
	*y = (double)layout.y1 / SUBPIXELS;
}

bool screen_update(struct server *server) {
	server_check("update the scene", dmg_output_update(server->screen.output));
	if (server->screen.highlight) {
		dmg_highlight_prepare(server->screen.highlight);
	}
	return !dmg_accumulator_is_empty(dmg_tracker_damage(window_tracker(server->window)));
}

/* A program closes its windows before it ends, and an empty desktop makes a dull picture. */
static void keep_parting_image(struct server *server) {
	struct screen *screen = &server->screen;
	const bool shows_windows = !wl_list_empty(&server->stack);
	pixman_image_t *last = window_last_image(server->window);
	if (shows_windows) {
		image_drop(&screen->parting_image);
	} else if (screen->shows_windows && last && !screen->parting_image) {
		screen->parting_image = snapshot_take(last);
	}
	screen->shows_windows = shows_windows;
}

bool screen_paint(struct server *server) {
	struct screen *screen = &server->screen;
	if (server->options->common.png) {
		keep_parting_image(server);
	}
	struct dmg_canvas canvas;
	if (!screen_update(server) || window_begin(server->window, &canvas) != DMG_OK) {
		return true;
	}
	const struct dmg_boxes repaint = dmg_frame_repaint(canvas.frame);
	server->figures.repainted_pixels += dmg_boxes_area(repaint);
	enum dmg_status status = dmg_output_paint(screen->output, canvas.image, repaint);
	/* Old tints have just been repainted away, and the new ones are not there yet. */
	if (status == DMG_OK && server->options->verify) {
		status = verify_frame(server, canvas.image);
	}
	if (status == DMG_OK && screen->highlight) {
		status = dmg_highlight_draw(screen->highlight, canvas.image);
	}
	if (status == DMG_OK) {
		window_commit(server->window, NULL);
	}
	return server_check("paint a frame", status);
}

void screen_send_frame_callbacks(struct server *server) {
	const uint32_t time = resource_timestamp();
	struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		struct wl_list *callbacks = &surface->current.callbacks;
		if ((surface->was_shown && wl_list_empty(callbacks)) ||
			!dmg_output_shows_surface(server->screen.output, surface->damage)) {
			continue;
		}
		server->figures.surfaces += !surface->was_shown;
		surface->was_shown = true;
		struct wl_resource *callback, *next;
		wl_resource_for_each_safe (callback, next, callbacks) {
			wl_callback_send_done(callback, time);
			wl_resource_destroy(callback);
		}
	}
}
