/* When a program is checked for forgotten pixels, and the steps of one check. */
#include "forgotten.h"

#include "base/box.h"
#include "probe.h"
#include "regions.h"
#include "repaint.h"
#include "shell.h"

enum {
	/* A suspect on a surface at rest may be a slow clock, so its next tick is waited for. */
	SLOW_CLOCK_MS = 5500,
	/* A caret that forgets to blink looks right half of the time, so checks are repeated. */
	BLINK_PERIOD_MS = 1000,
	CHECK_INTERVAL_MS = BLINK_PERIOD_MS * 2 / 3,
	REST_CHECKS = 3,
	/* It may also stop blinking before the rest of the program does. */
	EARLY_CHECKS = 6,
	/* Those start after the transitions that input sets off, such as a scrollbar's fade. */
	EARLY_START_MS = 3000,
};

/* Ends the probe unless the surface has repainted and has its size again. */
static bool probe_has_repaint(struct probe *probe, const struct run *run, bool has_remapped) {
	if (!run_is_live(run)) {
		probe_give_up(probe, "the program ended when it was made to repaint");
	} else if (has_remapped) {
		probe_give_up(probe, "a surface came or went when the program was made to repaint");
	} else if (!probe->watch->has_repainted) {
		probe_give_up(probe,
			run_unread_bytes(probe->watch->surface) > 0
				? "the program has stopped reading events"
				: "it did not repaint for another scale or size");
	} else if (!images_match(probe->before, probe->watch->current)) {
		probe_give_up(probe, "it did not return to its size");
	}
	return probe->watch;
}

static bool is_mapped(struct surface *surface) {
	const struct view *view = view_from_surface(surface);
	return view && view->group && surface->watch && surface->watch->current;
}

static int count_mapped(const struct run *run) {
	int count = 0;
	struct surface *surface;
	wl_list_for_each (surface, &run->server.surfaces, link) {
		count += is_mapped(surface);
	}
	return count;
}

static bool has_any(const struct wl_list *probes) {
	const struct probe *probe;
	wl_list_for_each (probe, probes, link) {
		if (probe->watch) {
			return true;
		}
	}
	return false;
}

/* Has the program repaint, and then visits the surfaces that did. */
static void repaint(struct run *run, struct wl_list *probes, void (*visit)(struct probe *probe)) {
	if (!has_any(probes)) {
		return;
	}
	const int mapped = count_mapped(run);
	repaint_force(run);
	const bool has_remapped = count_mapped(run) != mapped;
	struct probe *probe;
	wl_list_for_each (probe, probes, link) {
		if (probe->watch && probe_has_repaint(probe, run, has_remapped)) {
			visit(probe);
		}
	}
}

static void check(struct run *run, bool is_repeat) {
	struct wl_list probes;
	wl_list_init(&probes);
	struct surface *surface;
	wl_list_for_each (surface, &run->server.surfaces, link) {
		if (is_mapped(surface)) {
			probe_begin(&probes, &run->watcher, surface->watch, is_repeat);
		}
	}
	repaint(run, &probes, probe_find_suspects);
	if (has_any(&probes)) {
		repaint_restore_hover(run);
		run_wait(run, run->watcher.findings->came_to_rest ? SLOW_CLOCK_MS : REST_MS);
	}
	struct probe *probe, *next;
	wl_list_for_each (probe, &probes, link) {
		if (probe->watch) {
			probe_clear_animations(probe);
		}
	}
	repaint(run, &probes, probe_clear_unrepeatable);
	wl_list_for_each_safe (probe, next, &probes, link) {
		probe_finish(probe, &run->watcher);
	}
}

/* Returns the first time from now on that is in another third of a blink than `time_ms`. */
static int64_t next_phase(int64_t time_ms) {
	for (time_ms += CHECK_INTERVAL_MS; time_ms < watch_now_ms();) {
		time_ms += BLINK_PERIOD_MS;
	}
	return time_ms;
}

/* Returns whether the program came to rest before the deadline. */
static bool await_rest(struct run *run) {
	const int64_t start = watch_now_ms(),
				  deadline = start + dmg_max((int32_t)run->timeout_ms, REST_MS + IDLE_MS);
	const int32_t half = (int32_t)(run->timeout_ms / 2);
	int64_t next = start + dmg_max(REST_MS, dmg_min(half, EARLY_START_MS));
	for (int i = 0; i < EARLY_CHECKS && next < deadline && run_is_live(run); i++) {
		if (run_wait_quiet_since(run, start, REST_MS, next)) {
			return true;
		}
		/* A check mends what it cannot judge, so leave a program alone that may be settling. */
		if (run_is_live(run) && run->watcher.findings->pixels.forgotten == 0 &&
			watch_now_ms() - run->watcher.last_change_ms < CHECK_INTERVAL_MS) {
			check(run, false);
		}
		next = next_phase(next);
	}
	return run_wait_quiet_since(run, start, REST_MS, deadline);
}

static bool has_any_repainted(const struct run *run) {
	const struct surface *surface;
	wl_list_for_each (surface, &run->server.surfaces, link) {
		if (surface->watch && surface->watch->has_repainted) {
			return true;
		}
	}
	return false;
}

void forgotten_watch(struct run *run) {
	const struct watcher *watcher = &run->watcher;
	struct findings *findings = watcher->findings;
	findings->came_to_rest = await_rest(run);
	const int64_t rested_since = watcher->last_change_ms;
	int64_t next = watch_now_ms();
	for (int i = 0, checks = REST_CHECKS; run_is_live(run); i++) {
		const bool ignored_scale = run->ignores_scale;
		check(run, i > 0);
		/* That check waited for an answer to the scale, and so missed its phase. */
		checks += run->ignores_scale && !ignored_scale && i == 0;
		if (i + 1 == checks || !findings->came_to_rest || findings->pixels.forgotten > 0 ||
			!has_any_repainted(run)) {
			break;
		}
		next = next_phase(next);
		run_wait(run, next - watch_now_ms());
		if (watcher->last_change_ms != rested_since) {
			break;
		}
	}
}
