/* The test client's faults, and correct behaviour that could be mistaken for one. */
#include "modes.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

enum {
	ORANGE = 0xf08020,
	BLUE = 0x4080f0,
	WHITE = 0xffffff,
	FAINT = 0x080808,
	FRAME_MS = 30,
	BLINK_MS = 500,
};

/* The 200 pixels that most modes change. */
static const struct rect target = {40, 30, 20, 10};

static void damage(const struct window *window, struct rect rect) {
	wl_surface_damage(window->surface, rect.x, rect.y, rect.width, rect.height);
}

static void damage_buffer(const struct window *window, struct rect rect) {
	wl_surface_damage_buffer(window->surface, rect.x, rect.y, rect.width, rect.height);
}

/* Moves or recolours a box, and paints its old and new places. */
static void set_box(struct window *window, int index, struct rect rect, uint32_t color) {
	const struct rect old = window->boxes[index].rect;
	window->boxes[index] = (struct box){rect, color};
	window_paint(window, old);
	window_paint(window, rect);
}

/* The same, and commits it with the right damage. */
static void show_box(struct window *window, int index, struct rect rect, uint32_t color) {
	if (window->boxes[index].rect.width > 0) {
		damage(window, window->boxes[index].rect);
	}
	damage(window, rect);
	set_box(window, index, rect, color);
	window_commit(window);
}

static void change_target(struct window *window) {
	set_box(window, 0, target, window->boxes[0].color == ORANGE ? BLUE : ORANGE);
	window_commit(window);
}

/* Stale pixels */

static void short_top(struct window *window) {
	damage(window, (struct rect){target.x, target.y + 1, target.width, target.height - 1});
	change_target(window);
}

static void short_bottom(struct window *window) {
	damage(window, (struct rect){target.x, target.y, target.width, target.height - 1});
	change_target(window);
}

static void short_left(struct window *window) {
	damage(window, (struct rect){target.x + 1, target.y, target.width - 1, target.height});
	change_target(window);
}

static void short_right(struct window *window) {
	damage(window, (struct rect){target.x, target.y, target.width - 1, target.height});
	change_target(window);
}

static void damage_outside(struct window *window) {
	damage_buffer(window, (struct rect){1000, 2000, target.width, target.height});
	change_target(window);
}

static void damage_before_buffer(struct window *window) {
	damage(window, target);
	wl_surface_commit(window->surface);
	change_target(window);
}

static void surface_coordinates(struct window *window) {
	damage_buffer(window, target);
	change_target(window);
}

static void buffer_coordinates(struct window *window) {
	damage(window, window_to_buffer(window, target));
	change_target(window);
}

static void flip_y(struct window *window) {
	struct rect flipped = window_to_buffer(window, target);
	flipped.y = window->buffer_height - flipped.y - flipped.height;
	damage_buffer(window, flipped);
	change_target(window);
}

/* Three moves, each clear of the last place. */
static void leave_trail(struct window *window) {
	struct rect rect = target;
	for (int i = 0; i < 4; i++, rect.x += 30) {
		set_box(window, 0, rect, ORANGE);
		damage(window, rect);
		window_commit(window);
	}
}

/* Paints a second box into the older of two buffers, which lacks the first. */
static void skip_repair(struct window *window) {
	const size_t size = sizeof(uint32_t) * (size_t)(window->buffer_width * window->buffer_height);
	uint32_t *older = malloc(size);
	if (older == NULL) {
		err(EXIT_FAILURE, "cannot copy a buffer");
	}
	memcpy(older, window->pixels, size);
	show_box(window, 0, target, ORANGE);
	free(window->pixels);
	window->pixels = older;
	show_box(window, 1, (struct rect){120, 70, 30, 30}, BLUE);
}

/* Correct */

static void stay_still(struct window *window) {
	(void)window;
}

static void damage_exactly(struct window *window) {
	damage(window, target);
	change_target(window);
	damage_buffer(window, window_to_buffer(window, target));
	change_target(window);
}

/* Declares 4 times 5,000 pixels. */
static void waste(struct window *window) {
	for (int i = 0; i < 4; i++) {
		damage(window, (struct rect){10, 10, 100, 50});
		change_target(window);
	}
}

/* A fault unless the right half is cropped. */
static void change_right_half(struct window *window) {
	set_box(window, 1, (struct rect){150, 60, 20, 10}, BLUE);
	damage_exactly(window);
}

static void blink(struct window *window) {
	for (bool is_on = true;; is_on = !is_on) {
		show_box(window, 1, (struct rect){64, 28, 2, 14}, is_on ? WHITE : 0);
		window_wait(BLINK_MS);
	}
}

/* Declares only the new column, which no earlier damage covers. */
static void show_progress(struct window *window) {
	for (int32_t done = 0;; done++) {
		const struct rect column = {done % WIDTH, 100, 1, 10};
		const uint32_t color = done / WIDTH % 2 == 0 ? ORANGE : BLUE;
		show_box(window, column.x, column, color);
		window_wait(2 * FRAME_MS);
	}
}

static void bounce(struct window *window) {
	const int32_t side = 12, across = WIDTH - side, down = HEIGHT - side;
	for (int32_t step = 0;; step++) {
		const int32_t x = abs(3 * step % (2 * across) - across);
		const int32_t y = abs(2 * step % (2 * down) - down);
		show_box(window, 0, (struct rect){x, y, side, side}, ORANGE);
		window_wait(FRAME_MS);
	}
}

/* Any repaint shows the present time, but it asks for one only every three seconds. */
static void show_slow_clock(struct window *window) {
	for (;;) {
		window->boxes[0] = (struct box){target, WHITE};
		window_wait(3000);
		show_box(window, 0, target, BLUE);
	}
}

/* The dots also appear while the client is being made to repaint. */
static void scatter_dots(struct window *window) {
	unsigned short seed[3] = {1, 2, 3};
	for (int i = 0;; i = (i + 1) % MAX_BOXES) {
		const int32_t x = (int32_t)(nrand48(seed) % WIDTH), y = (int32_t)(nrand48(seed) % HEIGHT);
		show_box(window, i, (struct rect){x, y, 2, 2}, WHITE);
		window_wait((int)(nrand48(seed) % (4 * FRAME_MS)));
	}
}

/* Forgotten pixels */

static void forget(struct window *window) {
	window->boxes[MAX_BOXES - 1] = (struct box){target, ORANGE};
}

/* A box goes round a track and is never erased, so that soon no pixel changes. */
static void retrace_trail(struct window *window) {
	for (int32_t step = 0;; step = (step + 1) % 5) {
		const struct rect rect = {step * 2 * target.width, target.y, target.width, target.height};
		window->boxes[0] = (struct box){rect, ORANGE};
		window_paint(window, rect);
		damage(window, rect);
		window_commit(window);
		window_wait(4 * FRAME_MS);
	}
}

static void forget_faint_highlight(struct window *window) {
	window->boxes[0] = (struct box){target, BACKGROUND + FAINT};
}

/* Ten pixels, as along an antialiased edge. */
static void forget_diagonal(struct window *window, uint32_t color) {
	for (int i = 0; i < target.height; i++) {
		window->boxes[i] = (struct box){{target.x + i, target.y + i, 1, 1}, color};
	}
}

static void forget_line(struct window *window) {
	forget_diagonal(window, WHITE);
}

static void forget_faint_line(struct window *window) {
	forget_diagonal(window, BACKGROUND + FAINT);
}

/* Failures */

static void crash(struct window *window) {
	(void)window;
	window_sync();
	// Leaves no core file.
	prctl(PR_SET_DUMPABLE, 0);
	abort();
}

static void break_protocol(struct window *window) {
	wl_surface_set_buffer_scale(window->surface, 0);
}

static void quit(struct window *window) {
	(void)window;
	window_sync();
	exit(EXIT_SUCCESS);
}

mode_function *mode_find(const char *name) {
	static const struct {
		const char *name;
		mode_function *function;
	} modes[] = {
		{"short-top", short_top},
		{"short-bottom", short_bottom},
		{"short-left", short_left},
		{"short-right", short_right},
		{"no-damage", change_target},
		{"damage-outside", damage_outside},
		{"damage-before-buffer", damage_before_buffer},
		{"surface-coordinates", surface_coordinates},
		{"buffer-coordinates", buffer_coordinates},
		{"flip-y", flip_y},
		{"trail", leave_trail},
		{"skip-repair", skip_repair},
		{"still", stay_still},
		{"exact", damage_exactly},
		{"waste", waste},
		{"change-right-half", change_right_half},
		{"caret", blink},
		{"progress", show_progress},
		{"bounce", bounce},
		{"slow-clock", show_slow_clock},
		{"dots", scatter_dots},
		{"forget", forget},
		{"retrace-trail", retrace_trail},
		{"forget-faint-highlight", forget_faint_highlight},
		{"forget-line", forget_line},
		{"forget-faint-line", forget_faint_line},
		{"crash", crash},
		{"protocol-error", break_protocol},
		{"quit", quit},
	};
	for (size_t i = 0; i < sizeof(modes) / sizeof(*modes); i++) {
		if (strcmp(name, modes[i].name) == 0) {
			return modes[i].function;
		}
	}
	return NULL;
}
