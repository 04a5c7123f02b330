/* --shuffle: keeps the scene changing, in the same way on every run. */
#include "shell.h"

enum {
	/* Periods are in ticks. */
	RESTACK_PERIOD = 20,
	FADE_PERIOD = 120,
	/* A window is opaque for the rest of the period, and hides what is beneath. */
	FADE_LENGTH = 60,
	FADE_STEP = 5,
};

/* Turns back once a quarter of the window has left the screen. */
static int32_t bounce(int32_t speed, int32_t position, int32_t length, int32_t room) {
	const int32_t margin = length / 4;
	const int32_t slack = room - length;
	const int32_t first = (slack < 0 ? slack : 0) - margin;
	const int32_t last = (slack > 0 ? slack : 0) + margin;
	return (speed < 0 && position <= first) || (speed > 0 && position >= last) ? -speed : speed;
}

static void drift(struct toplevel *toplevel) {
	struct view *view = toplevel->view;
	const struct screen *screen = &view->server->screen;
	toplevel->speed_x = bounce(toplevel->speed_x, view->x, view->geometry.width, screen->width);
	toplevel->speed_y = bounce(toplevel->speed_y, view->y, view->geometry.height, screen->height);
	view_move(view, view->x + toplevel->speed_x, view->y + toplevel->speed_y);
}

static uint8_t opacity_at(uint64_t tick) {
	const uint64_t phase = tick % FADE_PERIOD;
	const uint64_t depth = phase >= FADE_LENGTH ? 0
		: phase < FADE_LENGTH / 2				? phase
												: FADE_LENGTH - phase;
	return (uint8_t)(UINT8_MAX - depth * FADE_STEP);
}

void shuffle_step(struct server *server) {
	const uint64_t tick = server->figures.frames;
	int32_t index = 0;
	struct toplevel *toplevel;
	wl_list_for_each_reverse (toplevel, &server->toplevels, link) {
		index++;
		if (!toplevel->view || !toplevel->view->group) {
			continue;
		}
		if (toplevel->speed_x == 0) {
			toplevel->speed_x = (index % 2 ? 1 : -1) * (2 + index % 3);
			toplevel->speed_y = index % 4 < 2 ? 1 : -2;
		}
		/* A window also rests for a part of each period, so that its own damage is what counts. */
		const uint64_t own_tick = tick + (uint64_t)index * FADE_PERIOD / 3;
		if (own_tick % FADE_PERIOD < FADE_PERIOD * 3 / 4) {
			drift(toplevel);
		}
		dmg_node_set_opacity(toplevel->view->group, opacity_at(own_tick));
	}
	if (tick % RESTACK_PERIOD == 0 && !wl_list_empty(&server->stack)) {
		desktop_raise(wl_container_of(server->stack.prev, toplevel, stack_link));
	}
}
