/* Configures popups so that they stay on an output. */
#include <math.h>
#include <stdlib.h>
#include <wlr/types/wlr_output_layout.h>
#include <wlr/types/wlr_xdg_shell.h>

#include "listener.h"
#include "xdg_node.h"

enum {
	MAX_ANCESTORS = 256,
};

struct placer {
	struct wlr_xdg_popup *popup;
	struct wlr_output_layout *layout;
	struct wl_listener commit, reposition, destroy, layout_destroy;
};

static struct wlr_xdg_surface *parent_of(const struct wlr_xdg_popup *popup) {
	return popup->parent != NULL ? wlr_xdg_surface_try_from_wlr_surface(popup->parent) : NULL;
}

/* wlroots lets a popup be its own ancestor, and then overflows its stack when that is unmapped. */
static bool has_root(const struct wlr_xdg_popup *popup) {
	for (int i = 0; popup != NULL && i < MAX_ANCESTORS; i++) {
		const struct wlr_xdg_surface *parent = parent_of(popup);
		popup = parent != NULL && parent->role == WLR_XDG_SURFACE_ROLE_POPUP ? parent->popup : NULL;
	}
	return popup == NULL;
}

/* The limit leaves wlroots space to add two of them. */
static int to_coordinate(double value) {
	return (int)lround(fmin(fmax(value, -1e9), 1e9));
}

/* The output nearest to the popup's anchor, in its parent's space. It is empty if there is none. */
static struct wlr_box find_bounds(const struct placer *placer, struct dmg_node_info parent) {
	const struct wlr_box anchor = placer->popup->scheduled.rules.anchor_rect;
	double x = parent.x + (anchor.x + anchor.width / 2.) * parent.scale;
	double y = parent.y + (anchor.y + anchor.height / 2.) * parent.scale;
	wlr_output_layout_closest_point(placer->layout, NULL, x, y, &x, &y);
	struct wlr_box box;
	wlr_output_layout_get_box(
		placer->layout, wlr_output_layout_output_at(placer->layout, x, y), &box);
	return (struct wlr_box){to_coordinate((box.x - parent.x) / parent.scale),
		to_coordinate((box.y - parent.y) / parent.scale), to_coordinate(box.width / parent.scale),
		to_coordinate(box.height / parent.scale)};
}

static void configure(const struct placer *placer) {
	struct wlr_xdg_popup *popup = placer->popup;
	struct wlr_xdg_surface *parent = parent_of(popup);
	const struct dmg_node *node = parent != NULL ? dmg_wlr_find_xdg_node(parent) : NULL;
	const struct wlr_box bounds =
		node != NULL ? find_bounds(placer, dmg_node_describe(node)) : (struct wlr_box){0};
	if (!wlr_box_empty(&bounds)) {
		wlr_xdg_positioner_rules_unconstrain_box(
			&popup->scheduled.rules, &bounds, &popup->scheduled.geometry);
	}
	wlr_xdg_surface_schedule_configure(popup->base);
}

static void handle_commit(struct wl_listener *listener, void *data) {
	(void)data;
	const struct placer *placer = wl_container_of(listener, placer, commit);
	if (placer->popup->base->initial_commit) {
		configure(placer);
	}
}

static void handle_reposition(struct wl_listener *listener, void *data) {
	(void)data;
	const struct placer *placer = wl_container_of(listener, placer, reposition);
	if (placer->popup->base->initialized) {
		configure(placer);
	}
}

static void destroy_placer(struct placer *placer) {
	dmg_wlr_unlisten(&placer->commit);
	dmg_wlr_unlisten(&placer->reposition);
	dmg_wlr_unlisten(&placer->destroy);
	dmg_wlr_unlisten(&placer->layout_destroy);
	free(placer);
}

static void handle_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct placer *placer = wl_container_of(listener, placer, destroy);
	destroy_placer(placer);
}

static void handle_layout_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct placer *placer = wl_container_of(listener, placer, layout_destroy);
	destroy_placer(placer);
}

enum dmg_status dmg_wlr_popup_place(struct wlr_xdg_popup *popup, struct wlr_output_layout *layout) {
	if (popup == NULL || layout == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (!has_root(popup)) {
		wl_resource_post_error(popup->base->client->resource,
			XDG_WM_BASE_ERROR_INVALID_POPUP_PARENT, "popups form a cycle or nest too deep");
		return DMG_OK;
	}
	struct placer *placer = calloc(1, sizeof(*placer));
	if (placer == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	placer->popup = popup;
	placer->layout = layout;
	dmg_wlr_listen(&placer->commit, &popup->base->surface->events.commit, handle_commit);
	dmg_wlr_listen(&placer->reposition, &popup->events.reposition, handle_reposition);
	dmg_wlr_listen(&placer->destroy, &popup->events.destroy, handle_destroy);
	dmg_wlr_listen(&placer->layout_destroy, &layout->events.destroy, handle_layout_destroy);
	return DMG_OK;
}
