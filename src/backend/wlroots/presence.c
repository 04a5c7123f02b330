/*
 * A surface is on each output that shows any of its nodes. One of those is its primary output,
 * which gives it its scale, frame callbacks and presentation feedback. An output lists the surfaces
 * that have committed, so a frame does not visit the others.
 */
#include "presence.h"

#include <math.h>
#include <stdlib.h>
#include <wlr/types/wlr_fractional_scale_v1.h>
#include <wlr/types/wlr_presentation_time.h>

#include "listener.h"

/* An addon of a surface, from when it is first shown. */
struct presence {
	struct wlr_addon addon;
	struct wlr_surface *surface;
	struct wl_listener commit;
	struct wl_list entries;
	/* NULL while it is hidden. */
	struct dmg_wlr_shown *primary;
	/* Each is empty, or in that list of the primary output. */
	struct wl_list callback_link, feedback_link;
	/* Where its largest node was when the primary output was measured, or all zero. */
	struct dmg_node_info measured;
};

/* One node on one output. */
struct entry {
	struct presence *presence;
	struct dmg_node *node;
	struct dmg_wlr_shown *shown;
	struct wl_list presence_link, shown_link;
};

static void clear_link(struct wl_list *link) {
	wl_list_remove(link);
	wl_list_init(link);
}

static void append(struct wl_list *list, struct wl_list *link) {
	wl_list_remove(link);
	wl_list_insert(list->prev, link);
}

static void wait_for_frame(struct presence *presence) {
	struct dmg_wlr_shown *primary = presence->primary;
	if (primary == NULL) {
		return;
	}
	append(&primary->feedbacks, &presence->feedback_link);
	if (!wl_list_empty(&presence->surface->current.frame_callback_list)) {
		append(&primary->callbacks, &presence->callback_link);
		// The commit may have damaged nothing that is shown.
		wlr_output_schedule_frame(primary->wlr);
	}
}

static void handle_commit(struct wl_listener *listener, void *data) {
	(void)data;
	struct presence *presence = wl_container_of(listener, presence, commit);
	wait_for_frame(presence);
}

/* wlroots sends only changes. */
static void send_scale(const struct presence *presence) {
	const float scale = presence->primary->wlr->scale;
	wlr_fractional_scale_v1_notify_scale(presence->surface, scale);
	wlr_surface_set_preferred_buffer_scale(presence->surface, (int32_t)ceilf(scale));
}

static void set_primary(struct presence *presence, struct dmg_wlr_shown *primary) {
	if (presence->primary == primary) {
		return;
	}
	presence->primary = primary;
	clear_link(&presence->callback_link);
	clear_link(&presence->feedback_link);
	if (primary != NULL) {
		send_scale(presence);
		wait_for_frame(presence);
	}
}

/* After the entries have changed. It must not query the scene, which may be destroying a node. */
static void settle(struct presence *presence) {
	presence->measured = (struct dmg_node_info){0};
	if (wl_list_empty(&presence->entries)) {
		set_primary(presence, NULL);
		return;
	}
	struct entry *entry = wl_container_of(presence->entries.next, entry, presence_link);
	struct dmg_wlr_shown *first = entry->shown;
	bool is_shared = false, keeps_primary = false;
	wl_list_for_each (entry, &presence->entries, presence_link) {
		is_shared |= entry->shown != first;
		keeps_primary |= entry->shown == presence->primary;
	}
	wl_list_for_each (entry, &presence->entries, presence_link) {
		append(
			is_shared ? &entry->shown->shared_entries : &entry->shown->entries, &entry->shown_link);
	}
	set_primary(presence, keeps_primary ? presence->primary : first);
}

static void free_entries(struct wl_list *entries) {
	struct entry *entry, *next;
	wl_list_for_each_safe (entry, next, entries, presence_link) {
		wl_list_remove(&entry->shown_link);
		free(entry);
	}
}

static bool is_on(const struct presence *presence, const struct dmg_wlr_shown *shown) {
	const struct entry *entry;
	wl_list_for_each (entry, &presence->entries, presence_link) {
		if (entry->shown == shown) {
			return true;
		}
	}
	return false;
}

/* Removes a surface's entries for a node on an output. NULL stands for any. */
static void remove_entries(
	struct presence *presence, const struct dmg_node *node, const struct dmg_wlr_shown *shown) {
	struct wl_list removed;
	wl_list_init(&removed);
	struct entry *entry, *next;
	wl_list_for_each_safe (entry, next, &presence->entries, presence_link) {
		if ((node == NULL || entry->node == node) && (shown == NULL || entry->shown == shown)) {
			append(&removed, &entry->presence_link);
			if (!is_on(presence, entry->shown)) {
				wlr_surface_send_leave(presence->surface, entry->shown->wlr);
			}
		}
	}
	settle(presence);
	free_entries(&removed);
}

static void destroy_presence(struct wlr_addon *addon) {
	struct presence *presence = wl_container_of(addon, presence, addon);
	free_entries(&presence->entries);
	set_primary(presence, NULL);
	dmg_wlr_unlisten(&presence->commit);
	wlr_addon_finish(addon);
	free(presence);
}

static const struct wlr_addon_interface presence_interface = {"libdamage", destroy_presence};

static struct presence *find_presence(struct wlr_surface *surface) {
	struct wlr_addon *addon = wlr_addon_find(&surface->addons, NULL, &presence_interface);
	struct presence *presence = NULL;
	return addon != NULL ? wl_container_of(addon, presence, addon) : NULL;
}

static struct presence *create_presence(struct wlr_surface *surface) {
	struct presence *presence = calloc(1, sizeof(*presence));
	if (presence != NULL) {
		presence->surface = surface;
		wl_list_init(&presence->entries);
		wl_list_init(&presence->callback_link);
		wl_list_init(&presence->feedback_link);
		wlr_addon_init(&presence->addon, &surface->addons, NULL, &presence_interface);
		dmg_wlr_listen(&presence->commit, &surface->events.commit, handle_commit);
	}
	return presence;
}

void dmg_wlr_presence_forget_node(struct wlr_surface *surface, const struct dmg_node *node) {
	struct presence *presence = find_presence(surface);
	if (presence != NULL) {
		remove_entries(presence, node, NULL);
	}
}

void dmg_wlr_shown_set(struct dmg_wlr_shown *shown, struct wlr_surface *surface,
	struct dmg_node *node, bool is_shown) {
	struct presence *presence = find_presence(surface);
	if (!is_shown) {
		if (presence != NULL) {
			remove_entries(presence, node, shown);
		}
		return;
	}
	presence = presence != NULL ? presence : create_presence(surface);
	struct entry *entry = presence != NULL ? malloc(sizeof(*entry)) : NULL;
	if (entry == NULL) {
		// The client would wait for its callbacks for ever.
		wl_resource_post_no_memory(surface->resource);
		return;
	}
	*entry = (struct entry){.presence = presence, .node = node, .shown = shown};
	wl_list_insert(presence->entries.prev, &entry->presence_link);
	wl_list_init(&entry->shown_link);
	wlr_surface_send_enter(surface, shown->wlr);
	settle(presence);
}

void dmg_wlr_shown_init(
	struct dmg_wlr_shown *shown, struct wlr_output *wlr, struct dmg_output *base) {
	shown->wlr = wlr;
	shown->base = base;
	wl_list_init(&shown->entries);
	wl_list_init(&shown->shared_entries);
	wl_list_init(&shown->callbacks);
	wl_list_init(&shown->feedbacks);
}

void dmg_wlr_shown_finish(struct dmg_wlr_shown *shown) {
	wl_list_insert_list(&shown->entries, &shown->shared_entries);
	wl_list_init(&shown->shared_entries);
	while (!wl_list_empty(&shown->entries)) {
		const struct entry *entry = wl_container_of(shown->entries.next, entry, shown_link);
		remove_entries(entry->presence, NULL, shown);
	}
}

static bool is_same_place(struct dmg_node_info a, struct dmg_node_info b) {
	return a.x == b.x && a.y == b.y && a.scale == b.scale && a.width == b.width &&
		a.height == b.height;
}

/* The largest node decides, so that a thumbnail does not set its window's scale. */
static void choose_primary(struct presence *presence, bool must_measure) {
	struct dmg_node *largest = NULL;
	struct dmg_node_info place = {0};
	struct entry *entry;
	wl_list_for_each (entry, &presence->entries, presence_link) {
		const struct dmg_node_info info = dmg_node_describe(entry->node);
		if (largest == NULL || info.scale > place.scale) {
			largest = entry->node;
			place = info;
		}
	}
	if (!must_measure && is_same_place(place, presence->measured)) {
		return;
	}
	presence->measured = place;
	// The scene may have outputs that are not wlroots', such as one for captures.
	const struct dmg_output *best = dmg_node_primary_output(largest);
	wl_list_for_each (entry, &presence->entries, presence_link) {
		if (entry->shown->base == best) {
			set_primary(presence, entry->shown);
		}
	}
}

void dmg_wlr_shown_choose_primaries(struct dmg_wlr_shown *shown, bool may_have_moved) {
	const struct entry *entry;
	wl_list_for_each (entry, &shown->shared_entries, shown_link) {
		choose_primary(entry->presence, may_have_moved);
	}
}

void dmg_wlr_shown_send_scale(struct dmg_wlr_shown *shown) {
	const struct entry *entry;
	wl_list_for_each (entry, &shown->entries, shown_link) {
		send_scale(entry->presence);
	}
	wl_list_for_each (entry, &shown->shared_entries, shown_link) {
		send_scale(entry->presence);
	}
}

void dmg_wlr_shown_queue_feedback(struct dmg_wlr_shown *shown, bool is_scanout) {
	while (!wl_list_empty(&shown->feedbacks)) {
		struct presence *presence = wl_container_of(shown->feedbacks.next, presence, feedback_link);
		clear_link(&presence->feedback_link);
		if (is_scanout) {
			wlr_presentation_surface_scanned_out_on_output(presence->surface, shown->wlr);
		} else {
			wlr_presentation_surface_textured_on_output(presence->surface, shown->wlr);
		}
	}
}

void dmg_wlr_shown_send_frame_done(struct dmg_wlr_shown *shown, const struct timespec *when) {
	while (!wl_list_empty(&shown->callbacks)) {
		struct presence *presence = wl_container_of(shown->callbacks.next, presence, callback_link);
		clear_link(&presence->callback_link);
		wlr_surface_send_frame_done(presence->surface, when);
	}
}
