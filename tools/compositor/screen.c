/* Paints the scene into the window, and sends frame callbacks. */
#include "screen.h"

#include <errno.h>
#include <string.h>

#include "cli.h"
#include "resource.h"
#include "shell.h"
#include "snapshot.h"
#include "thread_pool.h"
#include "verify.h"

enum {
	MAX_SCALE_120 = 1920,
	SUBPIXELS = 256,
};

/* Workers read only copies of clients' buffers: libwayland would not catch their SIGBUS. */
static bool start_threads(struct screen *screen, int32_t count) {
	screen->threads = thread_pool_create(count);
	if (!screen->threads) {
		cli_error("cannot start %d threads: %s", count, strerror(errno));
		return false;
	}
	return server_check("lend the threads",
		dmg_output_set_parallel_for(screen->output, thread_pool_parallel_for(screen->threads)));
}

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
	return server_check("make an output", status) &&
		start_threads(screen, server->options->threads);
}

void screen_finish(struct server *server) {
	dmg_highlight_destroy(server->screen.highlight);
	dmg_output_destroy(server->screen.output);
	thread_pool_destroy(server->screen.threads);
	image_drop(&server->screen.last_window_image);
	image_drop(&server->verifier.reference);
}

/* Maps a box from output space to layout space, in units of 1 / `parts`. */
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

int32_t screen_client_scale(const struct screen *screen) {
	return screen->doubles_client_scale ? 2 * screen->scale_120 : screen->scale_120;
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
	const enum dmg_status status = dmg_output_update(server->screen.output);
	server->screen.is_incomplete = status == DMG_ERROR_NO_MEMORY;
	server_check_retried(server, "update the scene", status);
	if (server->screen.highlight) {
		dmg_highlight_prepare(server->screen.highlight);
	}
	return !dmg_accumulator_is_empty(dmg_tracker_damage(window_tracker(server->window)));
}

/* A program closes its windows before it exits, so save the last frame with one for --png. */
static void save_last_window_image(struct server *server) {
	struct screen *screen = &server->screen;
	const bool shows_windows = desktop_main_view(server);
	pixman_image_t *last = window_last_image(server->window);
	if (shows_windows) {
		image_drop(&screen->last_window_image);
	} else if (screen->shows_windows && last && !screen->last_window_image) {
		screen->last_window_image = snapshot_take(last);
	}
	screen->shows_windows = shows_windows;
}

static enum dmg_status paint_canvas(struct server *server, const struct dmg_canvas *canvas) {
	struct screen *screen = &server->screen;
	enum dmg_status status;
	if (server->options->verify) {
		/* Painting more than the repaint would hide pixels that the frame damage missed. */
		status = dmg_output_paint(screen->output, canvas->image, dmg_frame_repaint(canvas->frame));
		/* Verify here, after the old highlight is painted over and before the new one is drawn. */
		status = status == DMG_OK ? verify_frame(server, canvas->image) : status;
	} else {
		status = dmg_output_paint_frame(screen->output, canvas->image, canvas->frame);
	}
	return status == DMG_OK && screen->highlight
		? dmg_highlight_draw(screen->highlight, canvas->image)
		: status;
}

bool screen_paint(struct server *server) {
	if (server->options->common.png) {
		save_last_window_image(server);
	}
	struct dmg_canvas canvas;
	enum dmg_status status =
		screen_update(server) ? window_begin(server->window, &canvas) : DMG_IDLE;
	if (status != DMG_OK) {
		/* The window reports its other failures itself. */
		return status != DMG_ERROR_NO_MEMORY ||
			server_check_retried(server, "begin a frame", status);
	}
	status = paint_canvas(server, &canvas);
	if (status != DMG_OK) {
		window_abort(server->window);
		return server_check_retried(server, "paint a frame", status);
	}
	/* Only on request, because a frame that is painted whole need not read its repaint out. */
	if (server->options->common.json) {
		server->stats.repainted_pixels += dmg_boxes_area(dmg_frame_repaint(canvas.frame));
	}
	window_commit(server->window, NULL);
	return true;
}

void screen_send_frame_callbacks(struct server *server) {
	const uint32_t time = resource_timestamp();
	struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		struct wl_list *callbacks = &surface->current.callbacks;
		if ((surface->was_shown && wl_list_empty(callbacks)) ||
			!dmg_output_shows_surface(server->screen.output, surface->dmg_surface)) {
			continue;
		}
		server->stats.surfaces += !surface->was_shown;
		surface->was_shown = true;
		struct wl_resource *callback, *next;
		wl_resource_for_each_safe (callback, next, callbacks) {
			wl_callback_send_done(callback, time);
			wl_resource_destroy(callback);
		}
	}
}
