/* damage-toolkit's widgets on 1080p, beside the same drawing code without libdamage. */
#include "bench.h"

#if HAVE_TOOLKIT
#include <string.h>

#include "ui.h"

struct toolkit_fixture {
	struct window *window;
	struct ui ui;
	void (*change)(struct ui *ui);
};

/* A peer draws the fixture's current state, and keeps a cairo context for each of its buffers. */
struct cairo_peer {
	const struct ui *ui;
	pixman_image_t *images[2];
	cairo_t *cairos[2];
	uint32_t buffers, front;
	/* Whether to move the list up by a row before drawing. */
	bool copies;
};

static void blink(struct ui *ui) {
	ui->blinks_left = 2;
	ui_advance(ui, ui->blink_time);
}

static void scroll_by_a_row(struct ui *ui) {
	ui_scroll_to(ui, (ui->list_offset + ui->row_height) % (UI_ROWS / 2 * ui->row_height));
}

static void run_ours(void *state) {
	struct toolkit_fixture *fixture = state;
	struct dmg_canvas canvas;
	fixture->change(&fixture->ui);
	bench_require(window_begin(fixture->window, &canvas) == DMG_OK &&
			ui_paint(&fixture->ui, &canvas) == DMG_OK &&
			window_commit(fixture->window, NULL) == DMG_OK,
		"a frame of the toolkit");
}

static void clip_to(cairo_t *cairo, pixman_box32_t box) {
	cairo_rectangle(cairo, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	cairo_clip(cairo);
}

/* Draws everything once. From then on the peer draws only inside `clip`. */
static struct cairo_peer peer_create(const struct ui *ui, uint32_t buffers, pixman_box32_t clip) {
	struct cairo_peer peer = {.ui = ui, .buffers = buffers};
	for (uint32_t i = 0; i < buffers; i++) {
		peer.images[i] = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
		cairo_surface_t *surface = cairo_image_surface_create_for_data(
			(unsigned char *)pixman_image_get_data(peer.images[i]), CAIRO_FORMAT_RGB24, BENCH_WIDTH,
			BENCH_HEIGHT, 4 * BENCH_WIDTH);
		peer.cairos[i] = cairo_create(surface);
		cairo_surface_destroy(surface);
		bench_require(ui_draw(ui, peer.cairos[i]) == DMG_OK, "cairo to draw");
		clip_to(peer.cairos[i], clip);
	}
	return peer;
}

static void peer_destroy(const struct cairo_peer *peer) {
	for (uint32_t i = 0; i < peer->buffers; i++) {
		cairo_destroy(peer->cairos[i]);
		pixman_image_unref(peer->images[i]);
	}
}

static void run_peer(void *state) {
	struct cairo_peer *peer = state;
	const uint32_t *from = pixman_image_get_data(peer->images[peer->front]);
	peer->front = (peer->front + 1) % peer->buffers;
	uint32_t *to = pixman_image_get_data(peer->images[peer->front]);
	const pixman_box32_t list = peer->ui->boxes[WIDGET_LIST];
	const int32_t shift = peer->ui->row_height;
	for (ptrdiff_t y = list.y1; peer->copies && y < list.y2 - shift; y++) {
		memcpy(to + y * BENCH_WIDTH + list.x1, from + (y + shift) * BENCH_WIDTH + list.x1,
			sizeof(*to) * (size_t)(list.x2 - list.x1));
	}
	ui_draw(peer->ui, peer->cairos[peer->front]);
}

/* The peers are not charged for the scrollbar, so it is drawn here. */
static void require_same_frame(
	const struct toolkit_fixture *fixture, const struct cairo_peer *peer) {
	cairo_t *cairo = cairo_create(cairo_get_target(peer->cairos[peer->front]));
	clip_to(cairo, fixture->ui.boxes[WIDGET_SCROLLBAR]);
	ui_draw(&fixture->ui, cairo);
	cairo_destroy(cairo);
	bench_require(bench_same_pixels(window_last_image(fixture->window), peer->images[peer->front]),
		"the toolkit's frame to equal the peer's");
}

static void measure(const char *name, uint32_t buffers, bool scrolls, double target) {
	if (!bench_wanted(name)) {
		return;
	}
	const struct window_options options = {.backend = WINDOW_BACKEND_HEADLESS,
		.width = BENCH_WIDTH,
		.height = BENCH_HEIGHT,
		.buffers = buffers};
	struct window_error error;
	struct toolkit_fixture fixture = {
		.window = window_create(&options, &error), .change = scrolls ? scroll_by_a_row : blink};
	bench_require(fixture.window != NULL, "a headless window");
	struct ui *ui = &fixture.ui;
	ui_init(ui, window_tracker(fixture.window), 1);
	ui->step_time = UI_NEVER;
	// A hidden caret has an empty box.
	if (ui->boxes[WIDGET_CARET].x1 >= ui->boxes[WIDGET_CARET].x2) {
		blink(ui);
	}
	const pixman_box32_t whole = {0, 0, BENCH_WIDTH, BENCH_HEIGHT}, list = ui->boxes[WIDGET_LIST];
	const pixman_box32_t new_row = {list.x1, list.y2 - ui->row_height, list.x2, list.y2};
	struct cairo_peer peers[] = {
		peer_create(ui, 1, scrolls ? list : whole),
		peer_create(ui, buffers, scrolls ? new_row : ui->boxes[WIDGET_CARET]),
	};
	peers[1].copies = scrolls;
	struct contender contenders[] = {
		{.run = run_ours, .state = &fixture},
		{.name = scrolls ? "repainting the list" : "its full cairo repaint",
			.run = run_peer,
			.state = &peers[0]},
		{.name = scrolls ? "memcpy and a fixed clip" : "a fixed clip",
			.run = run_peer,
			.state = &peers[1],
			.note = "it knows what changed"},
	};
	// Enough to pass the full frames, and to see the caret both on and off.
	for (int frame = 0; frame < 5; frame++) {
		run_ours(&fixture);
		for (size_t i = 0; i < ARRAY_LENGTH(peers); i++) {
			run_peer(&peers[i]);
			require_same_frame(&fixture, &peers[i]);
		}
	}
	bench_time(contenders, ARRAY_LENGTH(contenders));
	bench_report(name, &contenders[0], &contenders[1], target);
	bench_report(name, &contenders[0], &contenders[2], 0);
	for (size_t i = 0; i < ARRAY_LENGTH(peers); i++) {
		peer_destroy(&peers[i]);
	}
	ui_finish(ui);
	window_destroy(fixture.window);
}

/* In a child process, because a window installs signal handlers and text loads fonts. */
static void run_rows(const void *data) {
	(void)data;
	measure("toolkit caret blink", 2, false, 100);
	measure("toolkit scroll by a row", 2, true, 4);
	measure("toolkit scroll by a row, one buffer", 1, true, 4);
}

void bench_toolkit(void) {
	bench_in_child(run_rows, NULL);
}
#else
void bench_toolkit(void) {
}
#endif
