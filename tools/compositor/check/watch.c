/*
 * Each buffer is copied whole and compared with the one before. The compositor's own copy, which
 * takes only the declared damage, is what a user would have seen.
 */
#include "watch.h"

#include <damage/pixels.h>
#include <time.h>

#include "base/box.h"
#include "faults.h"
#include "regions.h"
#include "resource.h"
#include "shell.h"

int64_t watch_now_ms(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t watcher_elapsed_ms(const struct watcher *watcher) {
	return watcher->start_ms != 0 ? watch_now_ms() - watcher->start_ms : 0;
}

static void for_each_region(struct watch *watch, void (*visit)(pixman_region32_t *region)) {
	visit(&watch->earlier[0]);
	visit(&watch->earlier[1]);
	visit(&watch->orphaned);
	visit(&watch->forgotten);
	for (size_t i = 0; i < RECENT_SLOTS; i++) {
		visit(&watch->recent[i].region);
	}
}

/* NULL if out of memory. */
static struct watch *watch_of(struct surface *surface) {
	if (!surface->watch && memory_check((surface->watch = calloc(1, sizeof(*surface->watch))))) {
		surface->watch->surface = surface;
		surface->watch->findings = &surface->watch->unlisted;
		for_each_region(surface->watch, pixman_region32_init);
	}
	return surface->watch;
}

static void handle_destroy(struct observer *observer UNUSED, struct surface *surface) {
	struct watch *watch = surface->watch;
	if (watch) {
		for_each_region(watch, pixman_region32_fini);
		image_drop(&watch->current);
		image_drop(&watch->previous);
		free(watch);
	}
}

static void append_request(struct damage_requests *requests, struct damage_request request) {
	if (requests->count++ < MAX_LISTED_REQUESTS) {
		requests->items[requests->count - 1] = request;
	}
}

static void handle_damage(
	struct observer *observer UNUSED, struct surface *surface, struct rect rect, bool in_buffer) {
	struct watch *watch = watch_of(surface);
	if (watch) {
		append_request(&watch->pending, (struct damage_request){rect, in_buffer});
	}
}

static void handle_commit(struct observer *observer UNUSED, struct surface *surface) {
	struct watch *watch = watch_of(surface);
	if (!watch) {
		return;
	}
	watch->findings->commits++;
	const size_t listed = findings_listed(watch->pending.count, MAX_LISTED_REQUESTS);
	for (size_t i = 0; i < listed; i++) {
		append_request(&watch->queued, watch->pending.items[i]);
	}
	watch->queued.count += watch->pending.count - listed;
	watch->pending.count = 0;
}

/* A forced repaint hides an animation's changes, and must not pass for a time of rest. */
static int64_t unforced_now_ms(const struct watcher *watcher) {
	return (watcher->is_forcing_repaint ? watcher->forcing_since_ms : watch_now_ms()) -
		watcher->forced_ms;
}

static void add_recent(
	const struct watcher *watcher, struct watch *watch, const pixman_region32_t *declared) {
	const int64_t slot = unforced_now_ms(watcher) / RECENT_SLOT_MS;
	struct recent_damage *recent = &watch->recent[slot % RECENT_SLOTS];
	if (recent->slot != slot) {
		recent->slot = slot;
		pixman_region32_clear(&recent->region);
	}
	region_add(&recent->region, declared);
}

void watch_add_recent_damage(
	const struct watcher *watcher, const struct watch *watch, pixman_region32_t *region) {
	const int64_t now = unforced_now_ms(watcher), slot = now / RECENT_SLOT_MS;
	for (size_t i = 0; i < RECENT_SLOTS && now - watch->last_change_ms < REST_MS; i++) {
		if (slot - watch->recent[i].slot < RECENT_SLOTS) {
			region_add(region, &watch->recent[i].region);
		}
	}
}

pixman_box32_t watch_shown_box(const struct watch *watch) {
	const struct dmg_surface_state *state = dmg_surface_current(watch->surface->dmg_surface);
	return box_to_buffer((pixman_box32_t){0, 0, state->width, state->height}, state->mapping);
}

static void note_change(struct watcher *watcher, struct watch *watch) {
	/* An animated cursor would keep a program from ever resting. */
	if (view_from_surface(watch->surface)) {
		watcher->last_change_ms = watch_now_ms();
		watch->last_change_ms = unforced_now_ms(watcher);
	}
}

void watcher_begin_repaint(struct watcher *watcher, const struct server *server) {
	watcher->is_forcing_repaint = true;
	watcher->forcing_since_ms = watch_now_ms();
	const struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		struct watch *watch = surface->watch;
		if (watch) {
			watch->has_repainted = false;
		}
		/* An earlier repaint may have left it with another size for good. */
		if (watch && watch->current) {
			watch->findings->width = pixman_image_get_width(watch->current);
			watch->findings->height = pixman_image_get_height(watch->current);
		}
	}
}

void watcher_end_repaint(struct watcher *watcher) {
	const int64_t duration = watch_now_ms() - watcher->forcing_since_ms;
	if (watcher->last_change_ms < watcher->forcing_since_ms &&
		watcher->forcing_since_ms - watcher->last_change_ms < REST_MS) {
		watcher->last_change_ms += duration;
	}
	watcher->forced_ms += duration;
	watcher->is_forcing_repaint = false;
}

static void describe_surface(struct watcher *watcher, struct watch *watch) {
	struct findings *findings = watcher->findings;
	struct surface *surface = watch->surface;
	if (watch->findings->buffers++ == 0) {
		watch->unlisted.id = wl_resource_get_id(surface->resource);
		watch->unlisted.unchecked_reason = "it was gone before the program came to rest";
		if (findings->surface_count++ < MAX_LISTED_SURFACES) {
			watch->findings = &findings->surfaces[findings->surface_count - 1];
			*watch->findings = watch->unlisted;
		}
	}
	const struct view *view = view_from_surface(surface);
	const bool is_root = view && view->surface == surface;
	watch->findings->role = is_root && view->popup ? "popup"
		: surface->role							   ? surface->role->name
												   : "surface";
	snprintf(
		watch->findings->name, FINDINGS_TEXT_SIZE, "%s", view ? shell_surface_name(surface) : "");
	if (is_root && !view->popup && watcher->start_ms == 0) {
		watcher->start_ms = watch_now_ms();
	}
}

/* A map starts afresh at a new size. */
static void map_waste(struct watch *watch, struct dmg_boxes declared) {
	struct surface_findings *findings = watch->findings;
	const pixman_box32_t all = image_bounds(watch->current);
	if (!images_match(findings->waste_picture, watch->current)) {
		free(findings->waste);
		findings->waste = calloc((size_t)dmg_box_area(all), sizeof(*findings->waste));
	}
	image_copy(&findings->waste_picture, watch->current);
	if (!findings->waste || !findings->waste_picture) {
		memory_note_failure();
		free(findings->waste);
		findings->waste = NULL;
		image_drop(&findings->waste_picture);
		return;
	}
	const uint32_t defined = image_defined_bits(watch->current);
	for (size_t i = 0; i < declared.count; i++) {
		const pixman_box32_t box = declared.items[i];
		for (int32_t y = box.y1; y < box.y2; y++) {
			const uint32_t *old = image_row(watch->previous, y),
						   *new = image_row(watch->current, y);
			uint32_t *waste = findings->waste + (ptrdiff_t)y * all.x2;
			for (int32_t x = box.x1; x < box.x2; x++) {
				waste[x] += ((old[x] ^ new[x]) & defined) == 0;
			}
		}
	}
}

static void count_waste(
	struct watcher *watcher, struct watch *watch, struct dmg_boxes declared, uint64_t needless) {
	const uint64_t area = dmg_boxes_area(declared);
	watch->findings->pixels.declared += area;
	watch->findings->pixels.changed += area - needless;
	watcher->findings->pixels.declared += area;
	watcher->findings->pixels.changed += area - needless;
	if (needless > 0 && watcher->options->report && watch->findings != &watch->unlisted) {
		map_waste(watch, declared);
	}
}

/* A pixel that changes back to what is still shown is right again, and is not counted. */
static void find_stale(struct watcher *watcher, const struct watch *watch,
	const pixman_region32_t *declared, pixman_box32_t missed_bounds) {
	const pixman_box32_t box = dmg_box_intersect(missed_bounds, watch_shown_box(watch));
	pixman_region32_t wrong;
	pixman_region32_init(&wrong);
	region_add_box(&wrong, box);
	region_remove(&wrong, declared);
	region_keep_differences(&wrong, watch->previous, watch->current);
	region_keep_differences(&wrong, watch->surface->image, watch->current);
	faults_add(watcher, watch,
		(struct evidence){.kind = FAULT_STALE,
			.shown = watch->surface->image,
			.expected = watch->current,
			.wrong = &wrong,
			.declared = declared,
			.commit = &watch->last,
			.time_ms = watcher_elapsed_ms(watcher)});
	pixman_region32_fini(&wrong);
}

static void compare_buffers(struct watcher *watcher, struct watch *watch,
	const pixman_region32_t *declared, bool answers_configure) {
	const struct dmg_boxes boxes = dmg_boxes_from_region(declared);
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	dmg_verify(watch->previous, watch->current, boxes, &verdict);
	/* Drawing the same again for a configure, such as activation, is left out like a resize. */
	if (!answers_configure ||
		verdict.needless_pixels < dmg_box_area(image_bounds(watch->current))) {
		count_waste(watcher, watch, boxes, verdict.needless_pixels);
	}
	if (verdict.missed_pixels > 0) {
		find_stale(watcher, watch, declared, verdict.missed_bounds);
	}
	if (verdict.missed_pixels > 0 || verdict.needless_pixels < dmg_boxes_area(boxes)) {
		note_change(watcher, watch);
	}
	if (watch->changes) {
		const pixman_box32_t all = image_bounds(watch->current);
		dmg_image_compare(
			watch->previous, watch->current, (struct dmg_boxes){&all, 1}, watch->changes);
	}
}

/* Returns whether the window has acknowledged a configure since the surface's last buffer. */
static bool note_configure(struct watch *watch) {
	const struct view *view = view_from_surface(watch->surface);
	const uint32_t before = watch->acknowledged_serial;
	watch->acknowledged_serial = view ? view->acknowledged_serial : 0;
	return watch->acknowledged_serial != before;
}

static void note_update(struct watch *watch, const pixman_region32_t *declared) {
	const struct dmg_mapping *mapping = watch_mapping(watch);
	pixman_region32_t update;
	pixman_region32_init(&update);
	memory_check(dmg_region_to_surface(&update, declared, mapping, DMG_ROUND_OUTWARD) == DMG_OK);
	region_add(watch->updates, &update);
	pixman_region32_fini(&update);
}

static void handle_buffer(struct watcher *watcher, struct watch *watch,
	const pixman_region32_t *declared, bool remapped) {
	const pixman_box32_t all = image_bounds(watch->current);
	const bool is_resized = remapped || !images_match(watch->previous, watch->current);
	const bool is_whole = is_resized || region_area(declared) == dmg_box_area(all);
	watch->has_repainted |= is_whole;
	const bool answers_configure = note_configure(watch);
	if (watch->updates && !is_resized && region_area(declared) < dmg_box_area(all) / 4) {
		note_update(watch, declared);
	}
	struct surface_findings *findings = watch->findings;
	/* What the checker brings about is not held against the program. */
	if (watcher->is_forcing_repaint && findings->buffers > 1 &&
		(is_whole || all.x2 != findings->width || all.y2 != findings->height)) {
		if (is_whole) {
			pixman_region32_clear(&watch->earlier[0]);
			pixman_region32_clear(&watch->earlier[1]);
		}
		if (watch->later_damage) {
			pixman_region32_clear(watch->later_damage);
		}
		return;
	}
	if (is_resized) {
		findings->width = all.x2;
		findings->height = all.y2;
		for_each_region(watch, pixman_region32_clear);
		note_change(watcher, watch);
	} else {
		compare_buffers(watcher, watch, declared, answers_configure);
	}
	add_recent(watcher, watch, declared);
	if (watch->later_damage) {
		region_add(watch->later_damage, declared);
	}
	region_remove(&watch->orphaned, declared);
	region_set(&watch->earlier[0], dmg_boxes_from_region(&watch->earlier[1]));
	/* Whole damage would explain any fault. */
	region_set(
		&watch->earlier[1], is_whole ? (struct dmg_boxes){0} : dmg_boxes_from_region(declared));
}

/* The library drops such damage, so it is taken from the requests. */
static void add_orphaned(struct watch *watch) {
	const struct dmg_mapping *mapping = watch_mapping(watch);
	for (size_t i = 0; i < findings_listed(watch->queued.count, MAX_LISTED_REQUESTS); i++) {
		const struct rect rect = watch->queued.items[i].rect;
		const pixman_box32_t box = dmg_box_from_rect(rect.x, rect.y, rect.width, rect.height);
		region_add_box(
			&watch->orphaned, watch->queued.items[i].in_buffer ? box : box_to_buffer(box, mapping));
	}
}

static bool copy_buffer(struct watch *watch) {
	pixman_image_t *spare = watch->previous;
	watch->previous = watch->current;
	watch->current = spare;
	const bool is_copied = buffer_copy(&watch->surface->current.buffer, &watch->current, NULL) >= 0;
	return memory_check(is_copied && images_match(watch->surface->image, watch->current));
}

static void handle_apply(
	struct observer *observer, struct surface *surface, const struct dmg_commit *commit) {
	struct watcher *watcher = wl_container_of(observer, watcher, observer);
	struct watch *watch = surface->watch;
	if (!watch || watcher->has_finished) {
		return;
	}
	if (!dmg_surface_current(surface->dmg_surface)->has_buffer) {
		if (watch->current) {
			note_change(watcher, watch);
		}
		image_drop(&watch->current);
	} else if (!commit->attached) {
		add_orphaned(watch);
	} else if (copy_buffer(watch)) {
		describe_surface(watcher, watch);
		watch->last = (struct buffer_commit){watch->findings->commits, watch->queued};
		pixman_region32_t declared;
		pixman_region32_init(&declared);
		region_set(&declared, commit->upload_damage);
		handle_buffer(watcher, watch, &declared, commit->remapped);
		pixman_region32_fini(&declared);
	} else {
		image_drop(&watch->current);
	}
	watch->queued.count = 0;
}

void watcher_init(
	struct watcher *watcher, const struct check_options *options, struct findings *findings) {
	*watcher = (struct watcher){
		.observer = {handle_damage, handle_commit, handle_apply, handle_destroy},
		.options = options,
		.findings = findings,
	};
}
