/* damage-toolkit's widgets on 1080p, beside the same drawing code with no damage to go by. */
#include "bench.h"

#if HAVE_TOOLKIT
#include "ui.h"

struct screen {
	struct window *window;
	struct ui ui;
	void (*change)(struct ui *ui);
	/* The peer keeps one buffer and one context. */
	pixman_image_t *image;
	cairo_t *cairo;
};

static void blink(struct ui *ui) {
	ui->blinks_left = 2;
	ui_advance(ui, ui->blink_time);
}

static void scroll_by_a_row(struct ui *ui) {
	ui_scroll_to(ui, (ui->list_offset + ui->row_height) % (UI_ROWS / 2 * ui->row_height));
}

static void run_damage(void *state) {
	struct screen *screen = state;
	struct dmg_canvas canvas;
	screen->change(&screen->ui);
	bench_require(window_begin(screen->window, &canvas) == DMG_OK &&
			ui_paint(&screen->ui, &canvas) == DMG_OK &&
			window_commit(screen->window, NULL) == DMG_OK,
		"a frame of the toolkit");
}

static void run_repaint(void *state) {
	const struct screen *screen = state;
	ui_draw(&screen->ui, screen->cairo);
}

static void compare(const char *name, uint32_t buffers, bool scrolls, double target) {
	if (!bench_wanted(name)) {
		return;
	}
	const struct window_options options = {.backend = WINDOW_BACKEND_HEADLESS,
		.width = BENCH_WIDTH,
		.height = BENCH_HEIGHT,
		.buffers = buffers};
	struct window_error error;
	struct screen screen = {
		.window = window_create(&options, &error),
		.change = scrolls ? scroll_by_a_row : blink,
		.image = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
	};
	cairo_surface_t *surface = NULL;
	bench_require(screen.window && dmg_cairo_surface_create(screen.image, &surface) == DMG_OK,
		"a headless window and a cairo surface");
	screen.cairo = cairo_create(surface);
	cairo_surface_destroy(surface);
	ui_init(&screen.ui, window_tracker(screen.window), 1);
	screen.ui.step_time = UI_NEVER;
	run_repaint(&screen);
	if (scrolls) {
		dmg_cairo_clip(screen.cairo, (struct dmg_boxes){&screen.ui.boxes[WIDGET_LIST], 1});
	}
	struct contender both[] = {
		{.run = run_damage, .state = &screen},
		{.name = scrolls ? "repainting the list" : "its full cairo repaint",
			.run = run_repaint,
			.state = &screen},
	};
	bench_time(both, 2);
	// The peer was not charged for the scrollbar.
	const pixman_box32_t moving[] = {
		screen.ui.boxes[WIDGET_LIST], screen.ui.boxes[WIDGET_SCROLLBAR]};
	if (scrolls) {
		cairo_reset_clip(screen.cairo);
		dmg_cairo_clip(screen.cairo, (struct dmg_boxes){moving, 2});
	}
	// Twice, to see the caret both lit and dark.
	for (int i = 0; i < 2; i++) {
		run_damage(&screen);
		run_repaint(&screen);
		bench_require(bench_same_pixels(window_last_image(screen.window), screen.image),
			"the toolkit's frame to equal its repaint");
	}
	bench_report(name, &both[0], &both[1], target);
	cairo_destroy(screen.cairo);
	pixman_image_unref(screen.image);
	ui_finish(&screen.ui);
	window_destroy(screen.window);
}

/* Apart, because a window catches signals and text loads fonts. */
static void run_rows(const void *data) {
	(void)data;
	compare("toolkit caret blink", 2, false, 100);
	compare("toolkit scroll by a row", 2, true, 4);
	compare("toolkit scroll by a row, one buffer", 1, true, 4);
}

void bench_toolkit(void) {
	bench_in_child(run_rows, NULL);
}
#else
void bench_toolkit(void) {
}
#endif
