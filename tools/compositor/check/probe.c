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
#include "probe.h"

#include "base/box.h"
#include "faults.h"
#include "regions.h"

enum {
	/* How far an animation may get, in buffer pixels, without leaving damage on the way. */
	ANIMATION_MARGIN = 16,
	/* A counter may change next in the digit beside the one that it changed last. */
	COUNTER_MARGIN = 8,
	/* A mean, in levels of 255. */
	FAINT_DIFFERENCE = 16,
};

static const char still_damaged[] = "it was still being damaged there";

static void probe_end(struct probe *probe) {
	if (probe->watch) {
		wl_list_remove(&probe->destroyed.link);
		dmg_accumulator_destroy(probe->watch->changes);
		probe->watch->changes = NULL;
		probe->watch->later_damage = probe->watch->updates = NULL;
		probe->watch = NULL;
	}
}

static void set_coverage(const struct probe *probe, uint64_t checked_pixels, const char *reason) {
	if (probe->sets_coverage) {
		probe->watch->findings->checked_pixels = checked_pixels;
		probe->watch->findings->unchecked_reason = reason;
	}
}

void probe_give_up(struct probe *probe, const char *reason) {
	set_coverage(probe, 0, reason);
	probe_end(probe);
}

static void handle_surface_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct probe *probe = wl_container_of(listener, probe, destroyed);
	probe_give_up(probe, "it closed when the program was made to repaint");
}

void probe_begin(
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
	pixman_region32_init(&probe->updates);
	watch->later_damage = &probe->later;
	watch->updates = &probe->updates;
	pixman_region32_init(&probe->suspects);
	region_add_box(&probe->suspects, watch_shown_box(watch));
	watch_add_recent_damage(watcher, watch, &probe->recent);
	region_remove(&probe->suspects, &probe->recent);
	set_coverage(probe, region_area(&probe->suspects),
		region_is_empty(&probe->recent) ? NULL : still_damaged);
	image_copy(&probe->before, watch->current);
	if (region_is_empty(&probe->suspects)) {
		probe_end(probe);
	}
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

/* A suspect that is cleared may still have been forgotten, so it counts as unchecked. */
static void clear_region(struct probe *probe, const pixman_region32_t *region, const char *reason) {
	const uint64_t area = region_area(&probe->suspects);
	region_remove(&probe->suspects, region);
	const uint64_t cleared = area - region_area(&probe->suspects);
	if (cleared > 0) {
		set_coverage(probe, probe->watch->findings->checked_pixels - cleared, reason);
	}
}

static void clear_box(struct probe *probe, pixman_box32_t box, const char *reason) {
	pixman_region32_t region;
	pixman_region32_init(&region);
	region_add_box(&region, box);
	clear_region(probe, &region, reason);
	pixman_region32_fini(&region);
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
			clear_box(probe, clusters[i], still_damaged);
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
			region_mean_difference(&part, probe->before, probe->watch->current) <
				FAINT_DIFFERENCE) {
			clear_box(probe, clusters[i], "it differs only faintly, as antialiasing can");
		}
		pixman_region32_fini(&part);
	}
}

void probe_find_suspects(struct probe *probe) {
	struct watch *watch = probe->watch;
	const struct dmg_mapping *mapping = watch_mapping(watch);
	watch->updates = NULL;
	memory_check(dmg_region_to_buffer(
					 &probe->updates, &probe->updates, mapping, DMG_ROUND_OUTWARD) == DMG_OK);
	region_remove(&probe->suspects, &watch->forgotten);
	region_keep_differences(&probe->suspects, probe->before, watch->current);
	clear_region(probe, &probe->updates, still_damaged);
	clear_region(probe, &probe->later, still_damaged);
	clear_near_motion(probe);
	clear_antialiasing(probe);
	image_copy(&probe->after, watch->current);
	const pixman_box32_t all = image_bounds(watch->current);
	if (region_is_empty(&probe->suspects) ||
		!memory_check(dmg_accumulator_create(all.x2, all.y2, NULL, &watch->changes) == DMG_OK)) {
		probe_end(probe);
	}
}

/* On a surface that was at rest, whatever moved was set off by the repaint. */
void probe_clear_animations(struct probe *probe) {
	if (!region_is_empty(&probe->recent) &&
		!(is_all_near(&probe->later, &probe->recent) &&
			is_all_near(&probe->recent, &probe->later))) {
		probe_give_up(probe, "it kept changing in new places");
		return;
	}
	pixman_region32_t changed;
	pixman_region32_init(&changed);
	region_set(&changed, dmg_accumulator_boxes(probe->watch->changes));
	clear_region(probe, &changed, still_damaged);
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

void probe_clear_unrepeatable(struct probe *probe) {
	const uint64_t area = region_area(&probe->suspects);
	pixman_box32_t clusters[MAX_CLUSTERS];
	for (size_t i = region_find_clusters(&probe->suspects, clusters); i-- > 0;) {
		if (differs_near(probe, clusters[i], probe->before) &&
			differs_near(probe, clusters[i], probe->after)) {
			clear_box(probe, clusters[i], "part of it is different in every repaint");
		}
	}
	/* Text that moves with each repaint matches itself here and there. */
	if (!region_is_empty(&probe->suspects) && 2 * region_area(&probe->suspects) < area) {
		probe_give_up(probe, "it is different in every repaint");
	}
}

static void report(struct watcher *watcher, const struct probe *probe) {
	region_add(&probe->watch->forgotten, &probe->suspects);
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

void probe_finish(struct probe *probe, struct watcher *watcher) {
	if (probe->watch) {
		report(watcher, probe);
	}
	probe_end(probe);
	wl_list_remove(&probe->link);
	image_drop(&probe->before);
	image_drop(&probe->after);
	pixman_region32_fini(&probe->recent);
	pixman_region32_fini(&probe->later);
	pixman_region32_fini(&probe->updates);
	pixman_region32_fini(&probe->suspects);
	free(probe);
}
