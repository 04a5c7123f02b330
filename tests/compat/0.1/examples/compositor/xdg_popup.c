/* xdg_popup: menus and tooltips. Their nodes lie in their parent's group, and move and fade with
 * it. */
#include <stdlib.h>

#include "resource.h"
#include "shell.h"
#include "xdg-shell-server-protocol.h"

void popup_configure(struct popup *popup) {
	const struct screen *screen = &popup->view->server->screen;
	int32_t x, y;
	view_locate(popup->parent, &x, &y);
	const struct rect place = popup->place =
		positioner_place(&popup->positioner, (struct rect){-x, -y, screen->width, screen->height});
	xdg_popup_send_configure(popup->resource, place.x, place.y, place.width, place.height);
	view_send_configure(popup->view);
}

void popup_commit(struct popup *popup) {
	struct view *view = popup->view;
	if (!popup->parent->group) {
		popup_dismiss(popup);
		return;
	}
	if (!view->group && view_map(view, popup->parent->group)) {
		wl_list_remove(&popup->link);
		wl_list_insert(&popup->parent->popups, &popup->link);
		desktop_update_focus(view->server);
	}
	view_move(view, popup->place.x, popup->place.y);
}

static void leave_parent(struct popup *popup) {
	wl_list_remove(&popup->link);
	popup->parent = NULL;
	view_unmap(popup->view);
}

void popup_dismiss(struct popup *popup) {
	if (popup->parent) {
		leave_parent(popup);
		xdg_popup_send_popup_done(popup->resource);
	}
}

static bool take_positioner(struct popup *popup, struct wl_resource *resource) {
	popup->positioner = *(const struct positioner *)wl_resource_get_user_data(resource);
	if (popup->positioner.width == 0 || !popup->positioner.has_anchor_rect) {
		wl_resource_post_error(resource, XDG_POSITIONER_ERROR_INVALID_INPUT,
			"a positioner needs a size and an anchor rectangle");
		return false;
	}
	return true;
}

static void handle_grab(struct wl_client *client UNUSED, struct wl_resource *resource,
	struct wl_resource *seat UNUSED, uint32_t serial UNUSED) {
	struct popup *popup = wl_resource_get_user_data(resource);
	popup->grabs = true;
}

static void handle_reposition(struct wl_client *client UNUSED, struct wl_resource *resource,
	struct wl_resource *positioner, uint32_t token) {
	struct popup *popup = wl_resource_get_user_data(resource);
	if (take_positioner(popup, positioner) && popup->parent) {
		xdg_popup_send_repositioned(resource, token);
		popup_configure(popup);
	}
}

static void destroy_popup(struct wl_resource *resource) {
	struct popup *popup = wl_resource_get_user_data(resource);
	if (popup->parent) {
		leave_parent(popup);
	}
	if (popup->view) {
		view_unmap(popup->view);
		popup->view->popup = NULL;
	}
	free(popup);
}

void popup_create(struct wl_client *client, struct wl_resource *xdg_surface, uint32_t id,
	struct wl_resource *parent_resource, struct wl_resource *positioner) {
	static const struct xdg_popup_interface requests = {
		.destroy = resource_handle_destroy, .grab = handle_grab, .reposition = handle_reposition};
	static const struct resource_type type = {&xdg_popup_interface, &requests, destroy_popup};
	struct view *view = wl_resource_get_user_data(xdg_surface);
	struct view *parent = parent_resource ? wl_resource_get_user_data(parent_resource) : NULL;
	if (!view_check_unassigned(view)) {
		return;
	}
	/* The parent has a role and the popup has none yet, so there can be no cycle. */
	if (!parent || (!parent->toplevel && !parent->popup)) {
		wl_client_post_implementation_error(client, "a popup's parent must be a toplevel or popup");
		return;
	}
	struct wl_resource *resource = resource_allocate(xdg_surface, &type, id, sizeof(struct popup));
	if (resource) {
		struct popup *popup = view->popup = wl_resource_get_user_data(resource);
		*popup = (struct popup){.resource = resource, .view = view, .parent = parent};
		wl_list_insert(&parent->popups, &popup->link);
		take_positioner(popup, positioner);
	}
}
