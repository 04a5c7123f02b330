/*
 * Frames of a compositor with real clients, on our scene and on wlr_scene. A frame runs from
 * reading the clients' requests to flushing their events. The clients' own time is left out.
 */
#include <damage/wlroots.h>
#include <stdlib.h>
#include <wlr/render/pixman.h>
#include <wlr/version.h>

#include "clients.h"
#include "decoration.h"
#include "optional_renderer.h"
#include "support/random.h"

enum {
	/* The drag goes there and back in this many frames. */
	CYCLE = 64,
	STEP_X = 11,
	STEP_Y = 5,
	ROUNDS = 15,
	TILE_COLUMNS = 6,
	PANEL_HEIGHT = 24,
	MAX_SIDES = 3,
};

struct desktop_spec {
	const char *name;
	size_t windows;
	int32_t width, height;
	bool is_decorated;
	/* Otherwise they are tiled, all clients draw, and frames are painted. */
	bool is_dragged;
	/* How many windows lie above the one that is dragged. */
	size_t depth;
	double target;
};

static const struct desktop_spec specs[] = {
	{"desktop: 31 decorated windows, one dragged", 31, 640, 480, true, true, 0, 3},
	{"desktop: 31 decorated windows, one moved under 15", 31, 640, 480, true, true, 15, 1},
	{"desktop: 5 decorated windows, one dragged", 5, 640, 480, true, true, 0, 1},
	{"desktop: 1000 windows of 600x400, one dragged", 1000, 600, 400, false, true, 0, 2},
	{"desktop: 24 clients change a word each", 24, 316, 236, true, false, 0, 2.5},
};

struct side {
	const char *name;
	const struct scene_calls *calls;
	struct wlr_renderer *(*create_renderer)(void);
};

struct compositor {
	const struct desktop_spec *spec;
	const struct scene_calls *calls;
	struct headless headless;
	struct clients *clients;
	void *scene, *dragged;
	struct wl_listener new_surface;
	struct wlr_surface **surfaces;
	size_t surface_count;
	int32_t frame;
};

static void note_surface(struct wl_listener *listener, void *surface) {
	struct compositor *compositor = wl_container_of(listener, compositor, new_surface);
	compositor->surfaces[compositor->surface_count++] = surface;
}

static void add_picture(const struct scene_calls *calls, void *parent, int32_t height) {
	pixman_image_t *image = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, height);
	struct wlr_buffer *buffer = headless_buffer(image);
	calls->add_buffer(calls->add_tree(parent), buffer, BENCH_WIDTH, height);
	wlr_buffer_drop(buffer);
	pixman_image_unref(image);
}

/* A wallpaper, the windows and a panel. */
static void build_scene(struct compositor *compositor) {
	const struct desktop_spec *spec = compositor->spec;
	const struct scene_calls *calls = compositor->calls;
	void *root = calls->root(compositor->scene);
	add_picture(calls, root, BENCH_HEIGHT);
	void *workspace = calls->add_tree(root);
	calls->move(workspace, 0, PANEL_HEIGHT);
	add_picture(calls, root, PANEL_HEIGHT);
	const int32_t width = spec->width + 2 * DECORATION_BORDER;
	const int32_t height = spec->height + DECORATION_TITLE_HEIGHT + DECORATION_BORDER;
	struct random random = {0};
	for (int32_t i = 0; i < (int32_t)spec->windows; i++) {
		void *window = spec->is_decorated
			? add_decorated_window(calls, workspace, compositor->surfaces[i])
			: calls->add_surface(workspace, compositor->surfaces[i]);
		const int32_t x = random_between(&random, 0, BENCH_WIDTH - width);
		const int32_t y = random_between(&random, 0, BENCH_HEIGHT - PANEL_HEIGHT - height);
		calls->move(window, spec->is_dragged ? x : i % TILE_COLUMNS * width,
			spec->is_dragged ? y : i / TILE_COLUMNS * height);
		if ((size_t)i + 1 + spec->depth == spec->windows) {
			compositor->dragged = window;
		}
	}
}

static void compositor_init(
	struct compositor *compositor, const struct desktop_spec *spec, const struct side *side) {
	*compositor = (struct compositor){
		.spec = spec,
		.calls = side->calls,
		.surfaces = bench_calloc(spec->windows, sizeof(struct wlr_surface *)),
		.new_surface.notify = note_surface,
	};
	struct headless *headless = &compositor->headless;
	headless_init(headless, side->create_renderer());
	struct wlr_compositor *global = wlr_compositor_create(headless->display, 4, headless->renderer);
	bench_require(global != NULL && wlr_renderer_init_wl_shm(headless->renderer, headless->display),
		"wl_compositor and wl_shm");
	wlr_output_create_global(headless->output, headless->display);
	wl_signal_add(&global->events.new_surface, &compositor->new_surface);
	compositor->clients =
		clients_create(headless->display, spec->windows, spec->width, spec->height);
	wl_list_remove(&compositor->new_surface.link);
	bench_require(compositor->surface_count == spec->windows, "a surface for each window");
	for (size_t i = 0; i < spec->windows; i++) {
		wlr_surface_map(compositor->surfaces[i]);
	}
	compositor->scene = side->calls->create(headless->output);
	build_scene(compositor);
}

static void compositor_finish(struct compositor *compositor) {
	compositor->calls->destroy(compositor->scene);
	clients_destroy(compositor->clients);
	headless_finish(&compositor->headless);
	free(compositor->surfaces);
}

/* Returns the compositor's time. */
static double run_frame(struct compositor *compositor, bool clients_commit_too) {
	struct wl_display *display = compositor->headless.display;
	const bool is_dragged = compositor->spec->is_dragged;
	if (clients_commit_too) {
		clients_commit(compositor->clients, !is_dragged);
	}
	const double start = bench_now();
	if (clients_commit_too) {
		wl_event_loop_dispatch(wl_display_get_event_loop(display), 0);
	}
	if (is_dragged) {
		const int32_t step = abs(compositor->frame++ % CYCLE - CYCLE / 2);
		compositor->calls->move(compositor->dragged, 450 + STEP_X * step, 200 + STEP_Y * step);
	}
	compositor->calls->show_frame(compositor->scene);
	wl_event_loop_dispatch_idle(wl_display_get_event_loop(display));
	wl_display_flush_clients(display);
	const double seconds = bench_now() - start;
	if (clients_commit_too) {
		clients_read(compositor->clients);
	}
	return seconds;
}

static void require_same(const struct compositor *ours, const struct compositor *peer) {
	pixman_image_t *images[] = {
		headless_front_image(&ours->headless), headless_front_image(&peer->headless)};
	bench_require(bench_same_pixels(images[0], images[1]), "the same pixels as wlr_scene");
	pixman_image_unref(images[0]);
	pixman_image_unref(images[1]);
	for (size_t i = 0; i < ours->spec->windows; i++) {
		const struct window_events a = clients_events(ours->clients, i);
		const struct window_events b = clients_events(peer->clients, i);
		// wlr_scene also tells of windows that enter and leave between two frames.
		bench_require(a.frames == b.frames && a.enters - a.leaves == b.enters - b.leaves,
			"the same windows on the output, and the same frame callbacks, as with wlr_scene");
	}
}

static void check_frames(struct compositor *compositors, size_t count) {
	for (int frame = 0; frame < CYCLE / 2; frame++) {
		for (size_t i = 0; i < count; i++) {
			run_frame(&compositors[i], true);
		}
		for (size_t i = 1; i < count; i++) {
			require_same(&compositors[0], &compositors[i]);
		}
	}
	const struct window_events top =
		clients_events(compositors->clients, compositors->spec->windows - 1);
	bench_require(top.frames == CYCLE / 2 && top.enters == 1, "a callback for each frame");
}

/* Each round is the same whole cycle on every side. While one is dragged, the clients are idle. */
static void time_frames(struct compositor *compositors, struct contender *results, size_t count) {
	double times[MAX_SIDES][ROUNDS] = {0};
	for (size_t round = 0; round < ROUNDS; round++) {
		for (size_t i = 0; i < count; i++) {
			for (int frame = 0; frame < CYCLE; frame++) {
				times[i][round] += run_frame(&compositors[i], !compositors->spec->is_dragged);
			}
			clients_read(compositors[i].clients);
		}
	}
	for (size_t i = 0; i < count; i++) {
		results[i].seconds = bench_median(times[i], ROUNDS) / CYCLE;
	}
}

static void measure(const struct desktop_spec *spec, const struct side *sides, size_t count) {
	struct compositor compositors[MAX_SIDES];
	struct contender results[MAX_SIDES];
	for (size_t i = 0; i < count; i++) {
		compositor_init(&compositors[i], spec, &sides[i]);
		results[i] = (struct contender){
			.name = sides[i].name, .note = spec->is_dragged ? "painting aside" : NULL};
	}
	check_frames(compositors, count);
	for (size_t i = 0; spec->is_dragged && i < count; i++) {
		optional_renderer_stop_painting(compositors[i].headless.renderer);
	}
	time_frames(compositors, results, count);
	for (size_t i = 1; i < count; i++) {
		bench_report(spec->name, &results[0], &results[i], i == 1 ? spec->target : 0);
	}
	for (size_t i = 0; i < count; i++) {
		compositor_finish(&compositors[i]);
	}
}

void bench_desktop(void) {
	static const struct side painting_aside[] = {
		{NULL, &our_scene_calls, optional_renderer_create},
		{"wlr_scene " WLR_VERSION_STR, &wlr_scene_calls, optional_renderer_create},
	};
	static const struct side painting[] = {
		{NULL, &our_scene_calls, dmg_wlr_renderer_create},
		{"wlr_scene " WLR_VERSION_STR, &wlr_scene_calls, wlr_pixman_renderer_create},
		{"wlr_scene on our renderer", &wlr_scene_calls, dmg_wlr_renderer_create},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(specs); i++) {
		if (!bench_wanted(specs[i].name)) {
			continue;
		}
		if (specs[i].is_dragged) {
			measure(&specs[i], painting_aside, ARRAY_LENGTH(painting_aside));
		} else {
			measure(&specs[i], painting, ARRAY_LENGTH(painting));
		}
	}
}
