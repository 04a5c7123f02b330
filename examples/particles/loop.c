/* The frame loop: input, animation time, painting and statistics. */
#include "loop.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "gpu.h"
#include "keys.h"
#include "thread_pool.h"

#define HUD_PERIOD_NS (NS_PER_SECOND / 4)
/* Caps the time step, so that motion does not jump after the window was hidden. */
#define MAX_FRAME_GAP_NS (NS_PER_SECOND / 10)

enum {
	/* Enough to touch every buffer and get past its initial full repaint. */
	WARM_UP_FRAMES = 2 * WINDOW_MAX_BUFFERS,
	MAX_LOG_BYTES = 4096,
};

enum timing {
	TIMING_REAL_TIME,
	/* One step per frame, for `frames_left` frames. */
	TIMING_FIXED_STEP,
	TIMING_STOPPED,
};

/* What one renderer did with one motion in the current run. A span lasts until either changes. */
struct totals {
	struct counters counters;
	struct result result;
};

struct frame_loop {
	struct window *window;
	const struct options *options;
	struct scene *scene;
	struct scene_state state;
	/* NULL while the CPU paints. */
	struct gpu *gpu;
	struct thread_pool *pool;

	enum timing timing;
	uint64_t frames_left;
	bool paused;
	/* Time has advanced for a frame that has not been painted yet. */
	bool stepped;
	/* The scene matches `state`. A frame that could not begin is retried unchanged. */
	bool updated;
	int64_t stepped_ns, paused_ns;

	struct counters counters;
	/* Snapshots from the start of the span, and from the last HUD refresh. */
	struct counters span_start, hud_start;
	struct paint_stats last_paint;
	/* Refresh the HUD right after the next frame, since the animation may be paused. */
	bool awaits_paint_stats;
	struct totals totals[MOTION_COUNT][RENDERER_COUNT];
	/* The settings of the last span that had a frame. */
	struct scene_settings last_settings;
};

static bool succeeded(enum dmg_status status, const char *action) {
	if (status != DMG_OK) {
		cli_error("cannot %s: %s", action, dmg_status_text(status));
	}
	return status == DMG_OK;
}

static bool is_animating(const struct frame_loop *loop) {
	return !loop->paused && loop->timing != TIMING_STOPPED &&
		(loop->timing == TIMING_FIXED_STEP || scene_is_moving(loop->scene));
}

static bool update_scene(struct frame_loop *loop) {
	if (loop->updated) {
		return true;
	}
	loop->updated = true;
	loop->state.paused = loop->paused;
	loop->state.can_idle = loop->timing == TIMING_REAL_TIME;
	loop->state.scale = (double)window_size(loop->window).scale / WINDOW_SCALE_ONE;
	return (!loop->gpu || succeeded(gpu_update(loop->gpu, &loop->state.settings), "set up GL")) &&
		succeeded(scene_update(loop->scene, &loop->state), "set up the particles");
}

/* Starts or stops GL to match the settings. On failure, prints why and reverts to the CPU. */
static bool apply_renderer(struct frame_loop *loop, const char *error_suffix) {
	struct scene_state *state = &loop->state;
	const bool wants_gl = state->settings.renderer != RENDERER_CPU;
	struct window_error error;
	if (wants_gl && !loop->gpu) {
		loop->gpu = gpu_create(loop->window, loop->scene, loop->options, &error);
	} else if (!wants_gl && loop->gpu) {
		gpu_destroy(loop->gpu);
		loop->gpu = NULL;
		loop->last_paint = state->paint = (struct paint_stats){.mode = MODE_AUTO};
	}
	state->gl_name = loop->gpu ? gpu_name(loop->gpu) : NULL;
	loop->awaits_paint_stats = loop->gpu && loop->options->scene.hud;
	if (wants_gl && !loop->gpu) {
		cli_error("%s%s", error.text, error_suffix);
		state->settings.renderer = RENDERER_CPU;
		return false;
	}
	return true;
}

static bool lend_threads(struct frame_loop *loop) {
	loop->pool = thread_pool_create(loop->options->threads);
	if (!loop->pool) {
		cli_error("cannot start %d threads: %s", loop->options->threads, strerror(errno));
		return false;
	}
	return succeeded(
		dmg_layer_set_parallel_for(scene_layer(loop->scene), thread_pool_parallel_for(loop->pool)),
		"lend threads to the painter");
}

struct frame_loop *loop_create(struct window *window, const struct options *options) {
	struct frame_loop *loop = calloc(1, sizeof(*loop));
	const enum dmg_status status = loop
		? scene_create(window_tracker(window), &options->scene, &loop->scene)
		: DMG_ERROR_NO_MEMORY;
	if (status != DMG_OK) {
		succeeded(status, "set up the particles");
		free(loop);
		return NULL;
	}
	loop->window = window;
	loop->options = options;
	loop->state.settings = options->settings;
	loop->state.paint.mode = loop->last_paint.mode = MODE_AUTO;
	if (!lend_threads(loop) || (!options->compare && !apply_renderer(loop, ""))) {
		loop_destroy(loop);
		return NULL;
	}
	return loop;
}

void loop_destroy(struct frame_loop *loop) {
	if (loop) {
		gpu_destroy(loop->gpu);
		scene_destroy(loop->scene);
		thread_pool_destroy(loop->pool);
		free(loop);
	}
}

/* The last frame of a run shows the statistics of its whole span. */
static void refresh_hud_stats(struct frame_loop *loop, int64_t now_ns) {
	const bool last = loop->timing == TIMING_FIXED_STEP && loop->frames_left == 1;
	if (last || now_ns - loop->hud_start.wall_ns >= HUD_PERIOD_NS) {
		const struct counters snapshot = counters_snapshot(&loop->counters);
		loop->state.stats = stats_between(last ? &loop->span_start : &loop->hud_start, &snapshot);
		loop->state.paint = loop->last_paint;
		loop->hud_start = snapshot;
	}
}

static void step(struct frame_loop *loop) {
	const int64_t now_ns = monotonic_ns();
	if (loop->timing == TIMING_FIXED_STEP) {
		loop->state.ticks += TICKS_PER_STEP;
	} else {
		const int64_t tick_ns = NS_PER_SECOND / STEPS_PER_SECOND / TICKS_PER_STEP;
		const int64_t gap_ns = now_ns - loop->stepped_ns;
		loop->state.ticks +=
			(uint64_t)(((gap_ns < MAX_FRAME_GAP_NS ? gap_ns : MAX_FRAME_GAP_NS) + tick_ns / 2) /
				tick_ns);
	}
	loop->stepped_ns = now_ns;
	loop->stepped = true;
	loop->updated = false;
	refresh_hud_stats(loop, now_ns);
}

/* Frames caused only by a resize or a key, with no time step, are not counted. */
static void count_frame(
	struct frame_loop *loop, uint64_t repainted_pixels, struct dmg_cover sent, int64_t paint_ns) {
	if (!loop->stepped) {
		return;
	}
	loop->stepped = false;
	loop->frames_left -= loop->timing == TIMING_FIXED_STEP;
	const struct window_size size = window_size(loop->window);
	struct counters *counters = &loop->counters;
	counters->frames++;
	counters->buffer_pixels += (uint64_t)size.width * (uint64_t)size.height;
	counters->repainted_pixels += repainted_pixels;
	counters->sent_pixels += sent.area;
	counters->sent_boxes += sent.boxes.count;
	counters->paint_ns += paint_ns;
}

static struct totals *current_totals(struct frame_loop *loop) {
	return &loop->totals[loop->state.settings.motion.kind][loop->state.settings.renderer];
}

static bool record_paint_stats(struct frame_loop *loop, const struct paint_stats *paint) {
	loop->last_paint = *paint;
	struct result *result = &current_totals(loop)->result;
	result->evictions += paint->evictions;
	if (paint->draw_calls > result->draw_calls) {
		result->draw_calls = paint->draw_calls;
	}
	if (!loop->awaits_paint_stats) {
		return true;
	}
	loop->awaits_paint_stats = false;
	loop->state.paint = *paint;
	return is_animating(loop) || update_scene(loop);
}

static void report_paint_failure(const struct gpu *gpu, enum dmg_status status) {
	// An error is one line.
	char log[MAX_LOG_BYTES];
	snprintf(log, sizeof(log), "%s", gpu ? gpu_log(gpu) : "");
	for (char *end = strchr(log, '\n'); end; end = strchr(end, '\n')) {
		*end = end[1] ? ' ' : '\0';
	}
	cli_error("cannot paint: %s%s%s", dmg_status_text(status), *log ? ": " : "", log);
}

/* If the window cannot take the frame, the next wait retries it or reports the failure. */
static bool paint_frame(struct frame_loop *loop) {
	if (!loop->stepped && is_animating(loop)) {
		step(loop);
	}
	if (!update_scene(loop)) {
		return false;
	}
	struct dmg_canvas canvas;
	struct gpu *gpu = loop->gpu;
	const enum dmg_status status = gpu ? gpu_begin(gpu) : window_begin(loop->window, &canvas);
	if (status == DMG_IDLE) {
		count_frame(loop, 0, (struct dmg_cover){0}, 0);
	}
	if (status != DMG_OK) {
		return true;
	}

	struct paint_stats paint;
	const int64_t start_ns = monotonic_ns();
	const enum dmg_status painted =
		gpu ? gpu_paint(gpu, &paint) : scene_paint(loop->scene, &canvas, &paint);
	if (painted != DMG_OK) {
		report_paint_failure(gpu, painted);
		return false;
	}
	const int64_t paint_ns = monotonic_ns() - start_ns;
	loop->updated = false;
	struct dmg_cover sent;
	if ((gpu ? gpu_commit(gpu, &sent) : window_commit(loop->window, &sent)) == DMG_OK) {
		count_frame(loop, paint.repainted_pixels, sent, paint_ns);
	}
	return record_paint_stats(loop, &paint);
}

/* Pauses are excluded from frame rates. */
static void set_paused(struct frame_loop *loop, bool paused) {
	const int64_t now_ns = monotonic_ns();
	if (paused) {
		loop->paused_ns = now_ns;
	} else {
		const int64_t length_ns = now_ns - loop->paused_ns;
		loop->span_start.wall_ns += length_ns;
		loop->hud_start.wall_ns += length_ns;
		loop->stepped_ns += length_ns;
	}
	loop->paused = paused;
}

/* During a pause the clock reads as it did at its start, as set_paused() expects. */
static struct counters take_snapshot(const struct frame_loop *loop) {
	struct counters snapshot = counters_snapshot(&loop->counters);
	snapshot.wall_ns = loop->paused ? loop->paused_ns : snapshot.wall_ns;
	return snapshot;
}

static void begin_span(struct frame_loop *loop) {
	loop->span_start = loop->hud_start = take_snapshot(loop);
}

static void end_span(struct frame_loop *loop) {
	const struct scene_settings *settings = &loop->state.settings;
	struct totals *totals = current_totals(loop);
	const struct counters snapshot = take_snapshot(loop);
	counters_add_span(&totals->counters, &loop->span_start, &snapshot);
	if (snapshot.frames > loop->span_start.frames) {
		loop->last_settings = *settings;
	}
	struct result *result = &totals->result;
	result->stats = stats_between(&(struct counters){0}, &totals->counters);
	result->settings = *settings;
	result->settings.count = scene_particle_count(loop->scene);
	result->size = window_size(loop->window);
	snprintf(result->gl_name, sizeof(result->gl_name), "%s", loop->gpu ? loop->state.gl_name : "");
}

static bool press_key(struct frame_loop *loop, uint32_t keysym) {
	struct scene_settings settings = loop->state.settings;
	if (keys_is_pause(keysym)) {
		set_paused(loop, !loop->paused);
	} else if (loop->options->compare || !keys_change_settings(keysym, &settings)) {
		return true;
	} else {
		const bool switches = settings.renderer != loop->state.settings.renderer ||
			settings.motion.kind != loop->state.settings.motion.kind;
		if (switches) {
			end_span(loop);
		}
		loop->state.settings = settings;
		apply_renderer(loop, "; staying on the CPU");
		// Starting and stopping GL is charged to neither renderer.
		if (switches) {
			begin_span(loop);
		}
	}
	loop->updated = false;
	return update_scene(loop);
}

static enum loop_outcome run_frames(struct frame_loop *loop, enum timing timing, uint64_t frames) {
	loop->timing = timing;
	loop->frames_left = frames;
	memset(loop->totals, 0, sizeof(loop->totals));
	loop->last_settings = loop->state.settings;
	// Set up the scene first, to keep that out of the first frame's time.
	bool ok = timing == TIMING_STOPPED || update_scene(loop);
	begin_span(loop);
	loop->stepped_ns = loop->span_start.wall_ns;

	while (ok && (timing != TIMING_FIXED_STEP || loop->frames_left > 0)) {
		const struct window_event event = window_wait(loop->window, is_animating(loop), -1);
		const bool pressed = event.type == WINDOW_EVENT_KEY && event.key.pressed;
		if (event.type == WINDOW_EVENT_CLOSE || (pressed && keys_is_quit(event.key.keysym))) {
			return LOOP_CLOSED;
		}
		if (pressed) {
			ok = press_key(loop, event.key.keysym);
		} else if (event.type == WINDOW_EVENT_FRAME) {
			ok = paint_frame(loop);
		} else if (event.type == WINDOW_EVENT_RESIZE) {
			loop->updated = false;
		} else if (event.type == WINDOW_EVENT_FAILED) {
			cli_error("%s", window_failure(loop->window));
			ok = false;
		}
	}
	return ok ? LOOP_FINISHED : LOOP_FAILED;
}

enum loop_outcome loop_run(struct frame_loop *loop) {
	const uint64_t frames = loop->options->common.frames;
	const enum loop_outcome outcome =
		run_frames(loop, frames > 0 ? TIMING_FIXED_STEP : TIMING_REAL_TIME, frames);
	if (loop->paused) {
		set_paused(loop, false);
	}
	end_span(loop);
	return outcome;
}

size_t loop_results(const struct frame_loop *loop, struct result results[MAX_RUN_RESULTS]) {
	size_t count = 0;
	// The keys go through the motions and the renderers in a circle.
	for (size_t i = 1; i <= MOTION_COUNT; i++) {
		const struct totals *totals =
			loop->totals[(loop->last_settings.motion.kind + i) % MOTION_COUNT];
		for (size_t j = 1; j <= RENDERER_COUNT; j++) {
			const struct result *result =
				&totals[(loop->last_settings.renderer + j) % RENDERER_COUNT].result;
			if (result->stats.frames > 0 || (i == MOTION_COUNT && j == RENDERER_COUNT)) {
				results[count++] = *result;
			}
		}
	}
	return count;
}

enum loop_outcome loop_measure(
	struct frame_loop *loop, enum renderer renderer, enum mode mode, struct result *result) {
	if (renderer != RENDERER_CPU && !gpu_is_built) {
		return LOOP_NO_GL;
	}
	loop->state.settings.renderer = renderer;
	loop->state.settings.mode = mode;
	if (!apply_renderer(loop, "; comparing the CPU's modes only")) {
		return LOOP_NO_GL;
	}
	// Ticks wrap around, so the warm-up ends at tick 0, where a normal run begins.
	loop->state.ticks = 0 - (uint64_t)WARM_UP_FRAMES * TICKS_PER_STEP;
	loop->updated = false;
	*result = (struct result){0};
	enum loop_outcome outcome = run_frames(loop, TIMING_FIXED_STEP, WARM_UP_FRAMES);
	if (outcome == LOOP_FINISHED) {
		outcome = loop_run(loop);
		*result = current_totals(loop)->result;
	}
	return outcome;
}

pixman_image_t *loop_last_image(struct frame_loop *loop) {
	return loop->gpu ? gpu_last_image(loop->gpu) : window_last_image(loop->window);
}

enum loop_outcome loop_hold(struct frame_loop *loop) {
	return run_frames(loop, TIMING_STOPPED, 0);
}
