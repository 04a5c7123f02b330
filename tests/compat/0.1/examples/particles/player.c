#include "player.h"

#include <stdlib.h>

#include "cli.h"
#include "gpu.h"
#include "keys.h"

#define HUD_PERIOD_NS (NS_PER_SECOND / 4)
/* After a longer gap, as when the window was hidden, motion goes on from where it stopped. */
#define LONGEST_FRAME_NS (NS_PER_SECOND / 10)

enum {
	/* Enough to touch every buffer and to take a full repaint out of each one's history. */
	WARM_UP_FRAMES = 2 * WINDOW_MAX_BUFFERS,
};

enum pace {
	PACE_CLOCK,
	/* One step for each frame, until none is left. */
	PACE_STEPS,
	PACE_HELD,
};

struct player {
	struct window *window;
	const struct options *options;
	struct stage *stage;
	struct stage_view view;
	/* NULL while the CPU paints. */
	struct gpu *gpu;

	enum pace pace;
	uint64_t frames_left;
	bool paused;
	/* Time has moved on for a frame that has not been painted yet. */
	bool stepped;
	/* The stage has the view. A frame that the window turned down is tried again as it is. */
	bool updated;
	int64_t stepped_ns, paused_ns;

	struct meter meter;
	/* Readings from the start of the run, and from when the display last changed. */
	struct meter run_start, hud_start;
	struct stage_work last_work;
	/* The display is to show the next frame's work at once, since time may be standing still. */
	bool awaits_work;
	/* Of the run. */
	uint64_t most_draw_calls, evictions;
};

static bool succeeded(enum dmg_status status, const char *action) {
	if (status != DMG_OK) {
		cli_error("cannot %s: %s", action, dmg_status_text(status));
	}
	return status == DMG_OK;
}

static bool is_animating(const struct player *player) {
	return !player->paused && player->pace != PACE_HELD &&
		(player->pace == PACE_STEPS || stage_is_moving(player->stage));
}

static bool update_stage(struct player *player) {
	if (player->updated) {
		return true;
	}
	player->updated = true;
	player->view.paused = player->paused;
	player->view.can_idle = player->pace == PACE_CLOCK;
	player->view.scale = (double)window_size(player->window).scale / WINDOW_SCALE_ONE;
	return (!player->gpu ||
			   succeeded(gpu_update(player->gpu, &player->view.settings), "set up GL")) &&
		succeeded(stage_update(player->stage, &player->view), "set up the particles");
}

/* Starts or stops GL as the settings ask. Without GL it says why, and they go back to the CPU. */
static bool follow_renderer(struct player *player, const char *consequence) {
	struct stage_view *view = &player->view;
	const bool wants_gl = view->settings.renderer != RENDERER_CPU;
	struct window_error error;
	if (wants_gl && !player->gpu) {
		player->gpu = gpu_create(player->window, player->stage, player->options, &error);
	} else if (!wants_gl && player->gpu) {
		gpu_destroy(player->gpu);
		player->gpu = NULL;
		player->last_work = view->work = (struct stage_work){.mode = MODE_AUTO};
	}
	view->gl_name = player->gpu ? gpu_name(player->gpu) : NULL;
	player->awaits_work = player->gpu && player->options->stage.hud;
	if (wants_gl && !player->gpu) {
		cli_error("%s%s", error.text, consequence);
		view->settings.renderer = RENDERER_CPU;
		return false;
	}
	return true;
}

struct player *player_create(struct window *window, const struct options *options) {
	struct player *player = calloc(1, sizeof(*player));
	const enum dmg_status status = player
		? stage_create(window_tracker(window), &options->stage, &player->stage)
		: DMG_ERROR_NO_MEMORY;
	if (status != DMG_OK) {
		succeeded(status, "set up the particles");
		free(player);
		return NULL;
	}
	player->window = window;
	player->options = options;
	player->view.settings = options->settings;
	player->view.work.mode = player->last_work.mode = MODE_AUTO;
	if (!options->compare && !follow_renderer(player, "")) {
		player_destroy(player);
		return NULL;
	}
	return player;
}

void player_destroy(struct player *player) {
	if (player) {
		gpu_destroy(player->gpu);
		stage_destroy(player->stage);
		free(player);
	}
}

/* The last frame of a run shows the figures of the whole run. */
static void refresh_figures(struct player *player, int64_t now_ns) {
	const bool last = player->pace == PACE_STEPS && player->frames_left == 1;
	if (last || now_ns - player->hud_start.wall_ns >= HUD_PERIOD_NS) {
		const struct meter reading = meter_read(&player->meter);
		player->view.figures =
			meter_figures(last ? &player->run_start : &player->hud_start, &reading);
		player->view.work = player->last_work;
		player->hud_start = reading;
	}
}

static void step(struct player *player) {
	const int64_t now_ns = meter_now_ns();
	if (player->pace == PACE_STEPS) {
		player->view.ticks += SWARM_TICKS_PER_STEP;
	} else {
		const int64_t tick_ns = NS_PER_SECOND / SWARM_STEPS_PER_SECOND / SWARM_TICKS_PER_STEP;
		const int64_t gap_ns = now_ns - player->stepped_ns;
		player->view.ticks +=
			(uint64_t)(((gap_ns < LONGEST_FRAME_NS ? gap_ns : LONGEST_FRAME_NS) + tick_ns / 2) /
				tick_ns);
	}
	player->stepped_ns = now_ns;
	player->stepped = true;
	player->updated = false;
	refresh_figures(player, now_ns);
}

/* Frames that only answer a resize or a key while time stands still are not counted. */
static void count_frame(
	struct player *player, uint64_t repainted_pixels, struct dmg_cover sent, int64_t paint_ns) {
	if (!player->stepped) {
		return;
	}
	player->stepped = false;
	player->frames_left -= player->pace == PACE_STEPS;
	const struct window_size size = window_size(player->window);
	struct meter *meter = &player->meter;
	meter->frames++;
	meter->buffer_pixels += (uint64_t)size.width * (uint64_t)size.height;
	meter->repainted_pixels += repainted_pixels;
	meter->sent_pixels += sent.area;
	meter->sent_boxes += sent.boxes.count;
	meter->paint_ns += paint_ns;
}

static bool note_work(struct player *player, const struct stage_work *work) {
	player->last_work = *work;
	player->evictions += work->evictions;
	if (work->draw_calls > player->most_draw_calls) {
		player->most_draw_calls = work->draw_calls;
	}
	if (!player->awaits_work) {
		return true;
	}
	player->awaits_work = false;
	player->view.work = *work;
	return is_animating(player) || update_stage(player);
}

/* A window that turns the frame down or fails says more at the next wait. */
static bool paint_frame(struct player *player) {
	if (!player->stepped && is_animating(player)) {
		step(player);
	}
	if (!update_stage(player)) {
		return false;
	}
	struct dmg_canvas canvas;
	struct gpu *gpu = player->gpu;
	const enum dmg_status status = gpu ? gpu_begin(gpu) : window_begin(player->window, &canvas);
	if (status == DMG_IDLE) {
		count_frame(player, 0, (struct dmg_cover){0}, 0);
	}
	if (status != DMG_OK) {
		return true;
	}

	struct stage_work work;
	const int64_t start_ns = meter_now_ns();
	if (!succeeded(
			gpu ? gpu_paint(gpu, &work) : stage_paint(player->stage, &canvas, &work), "paint")) {
		return false;
	}
	const int64_t paint_ns = meter_now_ns() - start_ns;
	player->updated = false;
	struct dmg_cover sent;
	if ((gpu ? gpu_commit(gpu, &sent) : window_commit(player->window, &sent)) == DMG_OK) {
		count_frame(player, work.repainted_pixels, sent, paint_ns);
	}
	return note_work(player, &work);
}

/* A pause is no part of any frame rate. */
static void set_paused(struct player *player, bool paused) {
	const int64_t now_ns = meter_now_ns();
	if (paused) {
		player->paused_ns = now_ns;
	} else {
		const int64_t length_ns = now_ns - player->paused_ns;
		player->run_start.wall_ns += length_ns;
		player->hud_start.wall_ns += length_ns;
		player->stepped_ns += length_ns;
	}
	player->paused = paused;
}

static bool press_key(struct player *player, uint32_t keysym) {
	if (keys_is_pause(keysym)) {
		set_paused(player, !player->paused);
	} else if (player->options->compare || !keys_change_settings(keysym, &player->view.settings)) {
		return true;
	} else {
		follow_renderer(player, "; staying on the CPU");
	}
	player->updated = false;
	return update_stage(player);
}

static enum player_outcome play(struct player *player, enum pace pace, uint64_t frames) {
	player->pace = pace;
	player->frames_left = frames;
	player->most_draw_calls = player->evictions = 0;
	// Drawing the background and adding the sprites is no part of the first frame's time.
	bool working = pace == PACE_HELD || update_stage(player);
	player->run_start = player->hud_start = meter_read(&player->meter);
	player->stepped_ns = player->run_start.wall_ns;

	while (working && (pace != PACE_STEPS || player->frames_left > 0)) {
		const struct window_event event = window_wait(player->window, is_animating(player), -1);
		const bool pressed = event.type == WINDOW_EVENT_KEY && event.key.pressed;
		if (event.type == WINDOW_EVENT_CLOSE || (pressed && keys_is_quit(event.key.keysym))) {
			return PLAYER_CLOSED;
		}
		if (pressed) {
			working = press_key(player, event.key.keysym);
		} else if (event.type == WINDOW_EVENT_FRAME) {
			working = paint_frame(player);
		} else if (event.type == WINDOW_EVENT_RESIZE) {
			player->updated = false;
		} else if (event.type == WINDOW_EVENT_FAILED) {
			cli_error("%s", window_failure(player->window));
			working = false;
		}
	}
	return working ? PLAYER_FINISHED : PLAYER_FAILED;
}

enum player_outcome player_run(struct player *player, struct result *result) {
	const uint64_t frames = player->options->common.frames;
	const enum player_outcome outcome = play(player, frames > 0 ? PACE_STEPS : PACE_CLOCK, frames);
	if (player->paused) {
		set_paused(player, false);
	}
	const struct meter reading = meter_read(&player->meter);
	*result = (struct result){
		.figures = meter_figures(&player->run_start, &reading),
		.settings = player->view.settings,
		.size = window_size(player->window),
		.draw_calls = player->most_draw_calls,
		.evictions = player->evictions,
	};
	snprintf(
		result->gl_name, sizeof(result->gl_name), "%s", player->gpu ? player->view.gl_name : "");
	return outcome;
}

enum player_outcome player_measure(
	struct player *player, enum renderer renderer, enum mode mode, struct result *result) {
	if (renderer != RENDERER_CPU && !gpu_is_built) {
		return PLAYER_NO_GL;
	}
	player->view.settings.renderer = renderer;
	player->view.settings.mode = mode;
	if (!follow_renderer(player, "; comparing the CPU's modes only")) {
		return PLAYER_NO_GL;
	}
	// Time wraps, so the warm-up ends where a plain run begins.
	player->view.ticks = 0 - (uint64_t)WARM_UP_FRAMES * SWARM_TICKS_PER_STEP;
	player->updated = false;
	*result = (struct result){0};
	const enum player_outcome outcome = play(player, PACE_STEPS, WARM_UP_FRAMES);
	return outcome == PLAYER_FINISHED ? player_run(player, result) : outcome;
}

pixman_image_t *player_last_image(struct player *player) {
	return player->gpu ? gpu_last_image(player->gpu) : window_last_image(player->window);
}

enum player_outcome player_hold(struct player *player) {
	return play(player, PACE_HELD, 0);
}
