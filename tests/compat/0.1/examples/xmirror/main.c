/* damage-xmirror: shows an X screen or window in another window, moving only damaged pixels. */
#include "app.h"
#include "cli.h"
#include "mirror.h"
#include "recording.h"

#include <damage/pixels.h>
#include <inttypes.h>
#include <stdlib.h>

struct app {
	struct options options;
	struct mirror mirror;
	struct window *window;
	/* The picture's size and the window's scale when they were last matched. */
	struct window_size fitted;
	int64_t frames;
	uint64_t sent_pixels;
};

/* Asks only after a change, so that the user and the server can choose another size. */
static void fit_window(struct app *app) {
	const pixman_box32_t bounds = mirror_bounds(&app->mirror);
	const struct window_size size = {bounds.x2, bounds.y2, window_size(app->window).scale};
	if (size.width != app->fitted.width || size.height != app->fitted.height ||
		size.scale != app->fitted.scale) {
		app->fitted = size;
		window_request_size(app->window, size.width, size.height);
		dmg_accumulator_add_all(dmg_tracker_damage(window_tracker(app->window)));
	}
}

static bool update(struct app *app) {
	if (!mirror_update(&app->mirror, dmg_tracker_damage(window_tracker(app->window)))) {
		return false;
	}
	fit_window(app);
	return true;
}

static bool paint(struct app *app) {
	struct dmg_canvas canvas;
	if (window_begin(app->window, &canvas) != DMG_OK) {
		return true;
	}
	const struct dmg_boxes repaint = dmg_frame_repaint(canvas.frame);
	const struct window_size size = window_size(app->window);
	enum dmg_status status = DMG_OK;
	if (size.width > app->fitted.width || size.height > app->fitted.height) {
		status = dmg_image_fill(canvas.image, repaint, (pixman_color_t){.alpha = UINT16_MAX});
	}
	if (status == DMG_OK) {
		status = dmg_image_blit(canvas.image, repaint, app->mirror.picture, NULL, 0, 0);
	}
	if (status != DMG_OK) {
		cli_error("cannot paint: %s", dmg_status_text(status));
		return false;
	}
	struct dmg_cover sent;
	if (window_commit(app->window, &sent) == DMG_OK) {
		app->frames++;
		app->sent_pixels += sent.area;
	}
	return true;
}

/* Fetches only when a frame can be shown. Until then, damage gathers in the source's server. */
static bool run(struct app *app) {
	window_watch_fd(app->window, xcb_get_file_descriptor(app->mirror.connection));
	while (app->options.common.frames == 0 || (uint64_t)app->frames < app->options.common.frames) {
		/* A hidden window gets no frames, and must still learn of the source's end. */
		if (mirror_read_events(&app->mirror) && !update(app)) {
			return false;
		}
		const bool due = dmg_xcb_source_is_due(app->mirror.source);
		const enum window_event_type type = window_wait(app->window, due, -1).type;
		if (type == WINDOW_EVENT_CLOSE || type == WINDOW_EVENT_FAILED) {
			break;
		}
		if (type == WINDOW_EVENT_FRAME && !(update(app) && paint(app))) {
			return false;
		}
	}
	if (!window_sync(app->window)) {
		cli_error("%s", window_failure(app->window));
		return false;
	}
	return true;
}

static bool report(const struct app *app) {
	const struct mirror *mirror = &app->mirror;
	if (app->options.common.json) {
		printf("{\"width\": %d, \"height\": %d, \"shm\": %s, \"frames\": %" PRId64
			   ", \"fetched_pixels\": %" PRIu64 ", \"changed_pixels\": %" PRIu64
			   ", \"sent_pixels\": %" PRIu64 "}\n",
			app->fitted.width, app->fitted.height,
			dmg_xcb_source_uses_shm(mirror->source) ? "true" : "false", app->frames,
			mirror->fetched_pixels, mirror->changed_pixels, app->sent_pixels);
	} else {
		printf("frames: %" PRId64 "; pixels: %" PRIu64 " fetched, %" PRIu64 " changed, %" PRIu64
			   " sent\n",
			app->frames, mirror->fetched_pixels, mirror->changed_pixels, app->sent_pixels);
	}
	return app_flush_output();
}

static bool show(struct app *app) {
	const pixman_box32_t bounds = mirror_bounds(&app->mirror);
	app->fitted = (struct window_size){bounds.x2, bounds.y2, WINDOW_SCALE_ONE};
	app->window = app_open_window(&(struct window_options){
		.backend = app->options.common.window.backend,
		.width = bounds.x2,
		.height = bounds.y2,
		.title = "damage-xmirror",
		.app_id = "damage-xmirror",
	});
	if (!app->window) {
		return false;
	}
	struct recording recording;
	if (!recording_start(&recording, app->window, app->options.common.record)) {
		window_destroy(app->window);
		return false;
	}
	const bool ran = run(app);
	const bool recorded = recording_finish(&recording);
	const bool saved = !app->options.common.png ||
		app_save_png(window_last_image(app->window), app->options.common.png);
	const bool reported = report(app);
	window_destroy(app->window);
	return ran && recorded && saved && reported;
}

int main(int argc, char *argv[]) {
	struct app app = {0};
	switch (options_parse(argc, argv, &app.options)) {
	case OPTIONS_REFUSED:
		return CLI_EXIT_USAGE;
	case OPTIONS_ANSWERED:
		return app_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
	case OPTIONS_RUN:
		break;
	}
	const bool good = mirror_open(&app.mirror, &app.options) && show(&app);
	mirror_close(&app.mirror);
	return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
