/*
 * A new scale comes first, because it leaves the layout alone, and with it scroll positions and
 * line breaks. A window that ignores it is resized.
 */
#include "repaint.h"

#include "layer.h"
#include "regions.h"
#include "seat.h"

enum {
	/* Terminals ignore less than a character's width. */
	RESIZE_STEP = 32,
	/* How long a program may take to answer, and to come back once it has. */
	ANSWER_MS = 1500,
	RETURN_MS = 5000,
	/* For the subsurfaces and further commits that follow a window's answer. */
	SETTLE_MS = 100,
};

static bool is_window(struct surface *surface) {
	const struct view *view = view_from_surface(surface);
	return view && view->surface == surface && view->group && !view->popup;
}

static bool has_its_size(const struct watch *watch) {
	const pixman_box32_t all = image_bounds(watch->current);
	return all.x2 == watch->findings->width && all.y2 == watch->findings->height;
}

/* Counts the windows that have repainted, or those that have not. */
static size_t count_windows(const struct run *run, bool has_repainted) {
	size_t count = 0;
	struct surface *surface;
	wl_list_for_each (surface, &run->server.surfaces, link) {
		count += is_window(surface) && surface->watch->has_repainted == has_repainted;
	}
	return count;
}

static bool have_all_returned(const struct run *run) {
	const struct surface *surface;
	wl_list_for_each (surface, &run->server.surfaces, link) {
		if (surface->watch && surface->watch->current && surface->watch->has_repainted &&
			view_from_surface(surface->watch->surface) && !has_its_size(surface->watch)) {
			return false;
		}
	}
	return true;
}

static void await_answer(struct run *run) {
	const int64_t deadline = watch_now_ms() + ANSWER_MS;
	while (count_windows(run, false) > 0 && run_step(run, deadline)) {
	}
	run_wait(run, SETTLE_MS);
}

static void await_return(struct run *run) {
	const int64_t deadline = watch_now_ms() + RETURN_MS;
	do {
		while (!have_all_returned(run) && run_step(run, deadline)) {
		}
		run_wait(run, SETTLE_MS);
	} while (!have_all_returned(run) && run_step(run, deadline));
}

static void double_scale(struct run *run, bool is_doubled) {
	run->server.screen.doubles_client_scale = is_doubled;
	server_announce_output(&run->server);
}

static int32_t other_length(int32_t length, int32_t max) {
	return max > 0 && length + RESIZE_STEP > max ? length - RESIZE_STEP : length + RESIZE_STEP;
}

/* Returns a mapped toplevel's watch, or NULL. */
static struct watch *watch_of(const struct toplevel *toplevel) {
	return toplevel->view && toplevel->view->group ? toplevel->view->surface->watch : NULL;
}

static void resize_windows(struct run *run) {
	struct toplevel *toplevel;
	wl_list_for_each (toplevel, &run->server.toplevels, link) {
		struct watch *watch = watch_of(toplevel);
		if (watch && !watch->has_repainted) {
			const struct rect size = toplevel->view->geometry;
			watch->saved_window = (struct saved_window){
				size.width, size.height, toplevel->maximized, toplevel->fullscreen};
			view_request_size(toplevel->view, other_length(size.width, toplevel->max_width),
				other_length(size.height, toplevel->max_height));
		}
	}
}

static void restore_windows(struct run *run) {
	struct toplevel *toplevel;
	wl_list_for_each (toplevel, &run->server.toplevels, link) {
		struct watch *watch = watch_of(toplevel);
		if (watch && watch->saved_window.width > 0) {
			toplevel->maximized = watch->saved_window.maximized;
			toplevel->fullscreen = watch->saved_window.fullscreen;
			toplevel_resize(toplevel, 0, watch->saved_window.width, watch->saved_window.height);
			watch->saved_window.width = 0;
		}
	}
}

/* Only the width changes, since a bar's height is its own. */
static void resize_layers(struct run *run, bool restores) {
	struct layer_surface *layer;
	wl_list_for_each (layer, &run->server.layer_surfaces, link) {
		struct watch *watch = layer->view.group ? layer->view.surface->watch : NULL;
		if (watch && (restores ? watch->saved_window.width > 0 : !watch->has_repainted)) {
			const int32_t width = layer->place.width;
			watch->saved_window.width = restores ? 0 : width;
			layer_send_size(layer, restores ? width : width + RESIZE_STEP, layer->place.height);
		}
	}
}

void repaint_force(struct run *run) {
	watcher_begin_repaint(&run->watcher, &run->server);
	/* A centred menu that changes size moves under the pointer, and would select another row. */
	run->server.seat->pointer.is_frozen = true;
	if (!run->ignores_scale) {
		double_scale(run, true);
		await_answer(run);
		double_scale(run, false);
		await_return(run);
	}
	if (count_windows(run, false) > 0) {
		const bool has_ignored_scale = count_windows(run, true) == 0;
		resize_windows(run);
		resize_layers(run, false);
		await_answer(run);
		restore_windows(run);
		resize_layers(run, true);
		await_return(run);
		run->ignores_scale = has_ignored_scale && count_windows(run, true) > 0;
	}
	run->server.seat->pointer.is_frozen = false;
	watcher_end_repaint(&run->watcher);
}

void repaint_restore_hover(struct run *run) {
	struct seat *seat = run->server.seat;
	const double x = seat->pointer.x;
	seat->pointer.x = x + 1;
	pointer_refresh(seat);
	run_wait(run, SETTLE_MS);
	seat->pointer.x = x;
	pointer_refresh(seat);
}
