/*
 * A pixel is forgotten if it changes when the program is made to repaint. But time passes during
 * the repaint, so a difference is only a suspect, and is cleared in any of these cases:
 *
 * - The program was damaging that place before, or changes it by itself afterwards: a caret.
 * - It lies beside an animation that is on the move: the end of a progress bar.
 * - Animations started or stopped around that time, so that anything may have happened.
 * - It is faint and scattered: Qt smooths an icon differently in its first paint.
 * - A second repaint gives yet another picture: a frame counter.
 */
#include "forgotten.h"

#include "base/box.h"
#include "faults.h"
#include "regions.h"
#include "repaint.h"
#include "shell.h"

enum {
	/* How far an animation may get, in buffer pixels, without leaving damage on the way. */
	ANIMATION_MARGIN = 16,
	/* A counter may change next in the digit beside the one that it changed last. */
	COUNTER_MARGIN = 8,
	/* In levels of 255. */
	FAINT_DIFFERENCE = 32,
	/* A caret that forgets to blink looks right half of the time, so checks are repeated. */
	BLINK_PERIOD_MS = 1000,
	CHECK_INTERVAL_MS = BLINK_PERIOD_MS * 2 / 3,
	REST_CHECKS = 3,
	/* It may also stop blinking before the rest of the program does. */
	EARLY_CHECKS = 6,
	/* Those start after the transitions that input sets off, such as a scrollbar's fade. */
	EARLY_START_MS = 3000,
};

/* One surface's part in one check. */
struct probe {
	struct wl_list link;
	/* NULL once the surface is out of the check. */
	struct watch *watch;
	struct wl_listener destroyed;
	pixman_image_t *before, *after;
	/* The commit that gave `before`, and when the check began. */
	struct buffer_commit commit;
	int64_t time_ms;
	/* What it damaged in the REST_MS before, if that changed anything, and after the repaint. */
	pixman_region32_t recent, later;
	pixman_region32_t suspects;
	/* Whether the findings say what this check covered, and not an earlier one. */
	bool sets_coverage;
};

static void probe_end(struct probe *probe) {
	if (probe->watch) {
		wl_list_remove(&probe->destroyed.link);
		dmg_accumulator_destroy(probe->watch->changes);
		probe->watch->changes = NULL;
		probe->watch->later_damage = NULL;
		probe->watch = NULL;
	}
}

static void set_coverage(const struct probe *probe, uint64_t checked_pixels, const char *reason) {
	if (probe->sets_coverage) {
		probe->watch->findings->checked_pixels = checked_pixels;
		probe->watch->findings->unchecked_reason = reason;
	}
}

static void probe_give_up(struct probe *probe, const char *reason) {
	set_coverage(probe, 0, reason);
	probe_end(probe);
}

static void handle_surface_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct probe *probe = wl_container_of(listener, probe, destroyed);
	probe_give_up(probe, "it closed when the program was made to repaint");
}

static void probe_destroy(struct probe *probe) {
	probe_end(probe);
	wl_list_remove(&probe->link);
	image_drop(&probe->before);
	image_drop(&probe->after);
	pixman_region32_fini(&probe->recent);
	pixman_region32_fini(&probe->later);
	pixman_region32_fini(&probe->suspects);
	free(probe);
}

static void probe_begin(
	struct wl_list *probes, const struct watcher *watcher, struct watch *watch, bool is_repeat) {
	struct probe *probe = calloc(1, sizeof(*probe));
	if (!memory_check(probe)) {
		return;
	}
	probe->watch = watch;
	probe->commit = watch->last;
	probe->time_ms = watcher_elapsed_ms(watcher);
	probe->sets_coverage = !is_repeat && watch->findings->pixels.forgotten == 0;
	probe->destroyed.notify = handle_surface_destroy;
	wl_resource_add_destroy_listener(watch->surface->resource, &probe->destroyed);
	wl_list_insert(probes->prev, &probe->link);
	pixman_region32_init(&probe->recent);
	pixman_region32_init(&probe->later);
	watch->later_damage = &probe->later;
	pixman_region32_init(&probe->suspects);
	region_add_box(&probe->suspects, watch_shown_box(watch));
	watch_add_recent_damage(watcher, watch, &probe->recent);
	region_remove(&probe->suspects, &probe->recent);
	set_coverage(probe, region_area(&probe->suspects),
		region_is_empty(&probe->recent) ? NULL : "it was still being damaged there");
	image_copy(&probe->before, watch->current);
	if (region_is_empty(&probe->suspects)) {
		probe_end(probe);
	}
}

/* Ends the probe unless the surface has repainted and has its size again. */
static bool probe_has_repaint(struct probe *probe, const struct run *run, bool has_remapped) {
	if (!run_is_live(run)) {
		probe_give_up(probe, "the program ended when it was made to repaint");
	} else if (has_remapped) {
		probe_give_up(probe, "a surface came or went when the program was made to repaint");
	} else if (!probe->watch->has_repainted) {
		probe_give_up(probe, "it did not repaint for another scale or size");
	} else if (!images_match(probe->before, probe->watch->current)) {
		probe_give_up(probe, "it did not return to its size");
	}
	return probe->watch;
}

static bool is_all_near(const pixman_region32_t *region, const pixman_region32_t *other) {
	pixman_box32_t clusters[MAX_CLUSTERS];
	for (size_t i = region_find_clusters(region, clusters); i-- > 0;) {
		if (!region_overlaps(other, dmg_box_grow(clusters[i], ANIMATION_MARGIN))) {
			return false;
		}
	}
	return true;
}

static void clear_box(struct probe *probe, pixman_box32_t box, const char *reason) {
	pixman_region32_t cleared;
	pixman_region32_init(&cleared);
	region_add_box(&cleared, box);
	region_keep(&cleared, &probe->suspects);
	region_remove(&probe->suspects, &cleared);
	set_coverage(probe, probe->watch->findings->checked_pixels - region_area(&cleared), reason);
	pixman_region32_fini(&cleared);
}

/* An animation that damages new places has also moved on during the repaint, unseen. */
static void clear_near_motion(struct probe *probe) {
	if (region_is_empty(&probe->recent) || region_contains(&probe->recent, &probe->later)) {
		return;
	}
	pixman_box32_t clusters[MAX_CLUSTERS];
	for (size_t i = region_find_clusters(&probe->suspects, clusters); i-- > 0;) {
		const pixman_box32_t near = dmg_box_grow(clusters[i], ANIMATION_MARGIN);
		if (region_overlaps(&probe->recent, near) || region_overlaps(&probe->later, near)) {
			clear_box(probe, clusters[i], "it was still being damaged there");
			/* This joins its two parts, however long the repaint took. */
			region_add_box(&probe->recent, clusters[i]);
		}
	}
}

/* A faint change of a whole area, such as a highlight, still counts. */
static void clear_antialiasing(struct probe *probe) {
	pixman_box32_t clusters[MAX_CLUSTERS];
	for (size_t i = region_find_clusters(&probe->suspects, clusters); i-- > 0;) {
		pixman_region32_t part;
		pixman_region32_init(&part);
		region_add_box(&part, clusters[i]);
		region_keep(&part, &probe->suspects);
		if (2 * region_area(&part) < dmg_box_area(part.extents) &&
			region_largest_difference(&part, probe->before, probe->watch->current) <
				FAINT_DIFFERENCE) {
			clear_box(probe, clusters[i], "it differs only faintly, as antialiasing can");
		}
		pixman_region32_fini(&part);
	}
}

/* Call it after the first repaint. */
static void find_suspects(struct probe *probe) {
	struct watch *watch = probe->watch;
	region_remove(&probe->suspects, &probe->later);
	region_keep_differences(&probe->suspects, probe->before, watch->current);
	clear_near_motion(probe);
	clear_antialiasing(probe);
	image_copy(&probe->after, watch->current);
	const pixman_box32_t all = image_bounds(watch->current);
	if (region_is_empty(&probe->suspects) ||
		!memory_check(dmg_accumulator_create(all.x2, all.y2, NULL, &watch->changes) == DMG_OK)) {
		probe_end(probe);
	}
}

/* Call it REST_MS later. On a surface that was at rest, whatever moved was set off by the repaint.
 */
static void clear_animations(struct probe *probe) {
	if (!region_is_empty(&probe->recent) &&
		!(is_all_near(&probe->later, &probe->recent) &&
			is_all_near(&probe->recent, &probe->later))) {
		probe_give_up(probe, "it kept changing in new places");
		return;
	}
	pixman_region32_t changed;
	pixman_region32_init(&changed);
	region_set(&changed, dmg_accumulator_boxes(probe->watch->changes));
	region_remove(&probe->suspects, &changed);
	clear_near_motion(probe);
	region_add(&probe->recent, &changed);
	pixman_region32_fini(&changed);
	if (region_is_empty(&probe->suspects)) {
		probe_end(probe);
	}
}

static bool differs_near(const struct probe *probe, pixman_box32_t box, pixman_image_t *image) {
	pixman_region32_t part;
	pixman_region32_init(&part);
	region_add_box(&part, dmg_box_grow(box, COUNTER_MARGIN));
	region_remove(&part, &probe->recent);
	region_keep_differences(&part, image, probe->watch->current);
	const bool differs = !region_is_empty(&part);
	pixman_region32_fini(&part);
	return differs;
}

/* Call it after the second repaint. */
static void clear_unrepeatable(struct probe *probe) {
	pixman_box32_t clusters[MAX_CLUSTERS];
	for (size_t i = region_find_clusters(&probe->suspects, clusters); i-- > 0;) {
		if (differs_near(probe, clusters[i], probe->before) &&
			differs_near(probe, clusters[i], probe->after)) {
			clear_box(probe, clusters[i], "part of it is different in every repaint");
		}
	}
}

static void report(struct watcher *watcher, const struct probe *probe) {
	pixman_region32_t nothing;
	pixman_region32_init(&nothing);
	faults_add(watcher, probe->watch,
		(struct evidence){.kind = FAULT_FORGOTTEN,
			.shown = probe->before,
			.expected = probe->after,
			.wrong = &probe->suspects,
			.declared = &nothing,
			.commit = &probe->commit,
			.time_ms = probe->time_ms});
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
	repaint(run, &probes, find_suspects);
	if (has_any(&probes)) {
		repaint_restore_hover(run);
		run_wait(run, REST_MS);
	}
	struct probe *probe, *next;
	wl_list_for_each (probe, &probes, link) {
		if (probe->watch) {
			clear_animations(probe);
		}
	}
	repaint(run, &probes, clear_unrepeatable);
	wl_list_for_each_safe (probe, next, &probes, link) {
		if (probe->watch) {
			report(&run->watcher, probe);
		}
		probe_destroy(probe);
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
	const int64_t start = watch_now_ms(), deadline = start + run->timeout_ms;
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
	for (int i = 0; i < REST_CHECKS && run_is_live(run); i++) {
		check(run, i > 0);
		if (i + 1 == REST_CHECKS || !findings->came_to_rest || findings->pixels.forgotten > 0 ||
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
