/* Gives a script's input to the program, at the pace of a quick user. */
#include "play.h"

#include <linux/input-event-codes.h>
#include <math.h>

#include "keys.h"
#include "screen.h"
#include "snapshot.h"

enum {
	/* A little over a frame, so that the program can draw between events. */
	PAUSE_MS = 20,
	/* Nothing tells a writer that its socket has been read. */
	READ_POLL_MS = 2,
};

struct player {
	struct run *run;
	const struct script *script;
	const struct command *command;
	struct xkb_keymap *keymap;
	/* A bit for each button from BTN_LEFT on. */
	uint32_t buttons_held;
};

/*
 * Waits for the program to read its input, because libwayland drops a client whose socket fills.
 * Any read counts: the socket of a client that keeps drawing may never be empty for long.
 */
static void pause_after_input(const struct player *player) {
	struct run *run = player->run;
	const struct seat *seat = run->server.seat;
	const int64_t deadline = watch_now_ms() + run->timeout_ms;
	wl_display_flush_clients(run->server.display);
	for (int before = 0; run_is_live(run);) {
		const int unread =
			run_unread_bytes(seat->pointer.focus) + run_unread_bytes(seat->keyboard.focus);
		if (unread == 0 || unread < before) {
			break;
		}
		before = unread;
		if (watch_now_ms() >= deadline) {
			run_fail(run, "the program did not read the input of line %u of the script",
				player->command->line);
		}
		run_step(run, watch_now_ms() + READ_POLL_MS);
	}
	run_wait(run, PAUSE_MS);
}

/* A program may be between two windows. Returns NULL if the command cannot go on. */
static struct view *wait_for_window(const struct player *player) {
	struct run *run = player->run;
	const int64_t deadline = watch_now_ms() + run->timeout_ms;
	while (!desktop_main_view(&run->server) && run_step(run, deadline)) {
	}
	struct view *view = desktop_main_view(&run->server);
	if (run_is_live(run)) {
		if (view) {
			return view;
		}
		run_fail(run, "the program had no window for line %u of the script", player->command->line);
	} else if (run->program.ended && run->program.status == 0 &&
		run->server.stats.dropped_clients == 0) {
		/* Any other end has a better reason of its own. */
		run_fail(run, "the program ended before line %u of the script", player->command->line);
	}
	return NULL;
}

static void send_pointer_event(
	const struct player *player, enum window_event_type type, struct window_pointer pointer) {
	pointer_handle_layout_event(
		player->run->server.seat, &(struct window_event){.type = type, .pointer = pointer});
	pause_after_input(player);
}

static void move(const struct player *player, const struct view *view, double x, double y) {
	int32_t left, top;
	view_locate(view, &left, &top);
	send_pointer_event(
		player, WINDOW_EVENT_POINTER_MOTION, (struct window_pointer){.x = left + x, .y = top + y});
}

static void set_button(struct player *player, uint32_t button, bool pressed) {
	const struct seat_pointer *pointer = &player->run->server.seat->pointer;
	player->buttons_held ^= 1U << (button - BTN_LEFT);
	send_pointer_event(player, WINDOW_EVENT_POINTER_BUTTON,
		(struct window_pointer){pointer->x, pointer->y, .button = button, .pressed = pressed});
}

/* A notch at a time, as a wheel does. */
static void scroll(const struct player *player, double x, double y) {
	const struct seat_pointer *pointer = &player->run->server.seat->pointer;
	while ((x != 0 || y != 0) && run_is_live(player->run)) {
		const double dx = fmax(-1, fmin(x, 1)), dy = fmax(-1, fmin(y, 1));
		send_pointer_event(player, WINDOW_EVENT_POINTER_SCROLL,
			(struct window_pointer){pointer->x, pointer->y, .scroll_x = dx, .scroll_y = dy});
		x -= dx;
		y -= dy;
	}
}

static void use_pointer(struct player *player, const struct view *view) {
	const struct command *command = player->command;
	if (!player->run->server.seat->pointer.in_window) {
		move(player, view, view->geometry.width / 2.0, view->geometry.height / 2.0);
	}
	if (command->type == COMMAND_SCROLL) {
		scroll(player, command->x, command->y);
		return;
	}
	if (command->type != COMMAND_RELEASE) {
		set_button(player, command->button, true);
	}
	if (command->type != COMMAND_PRESS) {
		set_button(player, command->button, false);
	}
}

static void strike_keys(struct player *player) {
	const struct script *script = player->script;
	const struct command *command = player->command;
	const size_t end = command->first_keystroke + command->keystroke_count;
	for (size_t i = command->first_keystroke; i < end && wait_for_window(player); i++) {
		if (!keys_strike(player->run->server.seat, &player->keymap, &script->keystrokes[i],
				script->keystroke_count - i)) {
			run_fail(player->run, "cannot make a keymap for line %u of the script", command->line);
		}
		pause_after_input(player);
	}
}

/* Moves a window back until it ends on the screen, or begins at its edge. */
static int32_t position_on_screen(int32_t position, int32_t length, int32_t available) {
	const int32_t last = length < available ? available - length : 0;
	return position < last ? position : last;
}

static void resize(const struct player *player, struct view *view) {
	struct run *run = player->run;
	const struct seat_pointer *pointer = &run->server.seat->pointer;
	const double pointer_x = pointer->x - view->x, pointer_y = pointer->y - view->y;
	const struct rect before = view->geometry;
	if (!view_request_size(view, player->command->width, player->command->height)) {
		run_fail(run, "line %u of the script cannot resize a layer surface", player->command->line);
		return;
	}
	const bool changes =
		view->toplevel->width != before.width || view->toplevel->height != before.height;
	pause_after_input(player);

	/* The next command needs the new size, but a program is free to keep the old one. */
	const int64_t deadline = watch_now_ms() + REST_MS;
	while ((view = desktop_main_view(&run->server)) && changes &&
		view->geometry.width == before.width && view->geometry.height == before.height &&
		run_step(run, deadline)) {
	}
	if (view && view->toplevel) {
		const struct screen *screen = &run->server.screen;
		view_move(view, position_on_screen(view->x, view->geometry.width, screen->width),
			position_on_screen(view->y, view->geometry.height, screen->height));
		if (pointer->in_window) {
			move(player, view, pointer_x, pointer_y);
		}
		run_wait(run, 0);
	}
}

static void take_screenshot(const struct player *player) {
	struct run *run = player->run;
	const char *path = player->command->path;
	pixman_image_t *image =
		screen_paint(&run->server) ? window_last_image(run->server.window) : NULL;
	const char *failure = image ? snapshot_save_png(image, path) : "no frame was painted";
	if (failure) {
		run_fail(run, "line %u of the script cannot write '%.120s': %s", player->command->line,
			path, failure);
	}
	run_wait(run, 0);
}

static void play_command(struct player *player) {
	struct run *run = player->run;
	const struct command *command = player->command;
	if (command->type == COMMAND_WAIT) {
		run_wait(run, command->milliseconds);
		return;
	}
	if (command->type == COMMAND_IDLE) {
		run_wait_quiet(run, IDLE_MS, run->timeout_ms);
		return;
	}
	struct view *view = wait_for_window(player);
	if (!view) {
		return;
	}
	switch (command->type) {
	case COMMAND_MOVE:
		move(player, view, command->x, command->y);
		break;
	case COMMAND_KEYS:
		strike_keys(player);
		break;
	case COMMAND_RESIZE:
		resize(player, view);
		break;
	case COMMAND_SCREENSHOT:
		take_screenshot(player);
		break;
	default:
		use_pointer(player, view);
	}
}

void play_script(struct run *run, const struct script *script) {
	struct player player = {.run = run, .script = script};
	/* The watch that follows waits longer than a last `idle` would, and checks on the way. */
	size_t count = script->command_count;
	while (count > 0 && script->commands[count - 1].type == COMMAND_IDLE) {
		count--;
	}
	for (size_t i = 0; i < count; i++) {
		player.command = &script->commands[i];
		play_command(&player);
	}
	for (uint32_t button = BTN_LEFT; button <= BTN_MIDDLE; button++) {
		if (player.buttons_held & 1U << (button - BTN_LEFT)) {
			set_button(&player, button, false);
		}
	}
	xkb_keymap_unref(player.keymap);
}
