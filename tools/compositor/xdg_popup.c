/* xdg_popup. A popup's nodes are in its parent's group, so they move and fade with it. */
#include <stdlib.h>
#include <string.h>

#include "resource.h"
#include "seat.h"
#include "xdg-shell-server-protocol.h"

static struct rect constrain(const struct popup *popup) {
	const struct screen *screen = &popup->view->server->screen;
	int32_t x, y;
	view_locate(popup->parent, &x, &y);
	return positioner_place(
		&popup->positioner, (struct rect){-x, -y, screen->width, screen->height});
}

void popup_configure(struct popup *popup) {
	const struct rect place = popup->place = constrain(popup);
	xdg_popup_send_configure(popup->resource, place.x, place.y, place.width, place.height);
	view_send_configure(popup->view);
}

void popup_reconstrain(struct view *parent) {
	struct popup *popup;
	wl_list_for_each (popup, &parent->popups, link) {
		if (popup->positioner.is_reactive && popup->view->configured) {
			const struct rect place = constrain(popup);
			if (memcmp(&place, &popup->place, sizeof(place)) != 0) {
				popup_configure(popup);
			}
		}
		popup_reconstrain(popup->view);
	}
}

/* At the same size, the client has nothing to draw and may not commit. */
void popup_acknowledge(struct popup *popup) {
	struct view *view = popup->view;
	const struct rect place = popup->place;
	if (view->group && place.width == view->geometry.width &&
		place.height == view->geometry.height) {
		view_move(view, place.x, place.y);
		pointer_refresh(view->server->seat);
	}
}

void popup_commit(struct popup *popup) {
	struct view *view = popup->view;
	if (!popup->parent->group) {
		popup_dismiss(popup);
		return;
	}
	/* A popup stays where it is until the client has acknowledged its new place. */
	const bool moves = !view->group || view->acknowledged_serial == view->sent_serial;
	if (!view->group && view_map(view, popup->parent->group)) {
		wl_list_remove(&popup->link);
		wl_list_insert(&popup->parent->popups, &popup->link);
		desktop_update_focus(view->server);
	}
	view_move(view, moves ? popup->place.x : view->x, moves ? popup->place.y : view->y);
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

struct shell_error {
	enum xdg_wm_base_error code;
	const char *text;
};

static enum wl_iterator_result post_on_shell(struct wl_resource *resource, void *data) {
	const struct shell_error *error = data;
	if (strcmp(wl_resource_get_class(resource), xdg_wm_base_interface.name) != 0) {
		return WL_ITERATOR_CONTINUE;
	}
	wl_resource_post_error(resource, error->code, "%s", error->text);
	return WL_ITERATOR_STOP;
}

static void post_shell_error(struct popup *popup, enum xdg_wm_base_error code, const char *text) {
	wl_client_for_each_resource(
		wl_resource_get_client(popup->resource), post_on_shell, &(struct shell_error){code, text});
}

void popup_post_no_parent(struct popup *popup) {
	post_shell_error(popup, XDG_WM_BASE_ERROR_INVALID_POPUP_PARENT,
		"a popup needs a parent before its first commit");
}

bool popup_set_parent(struct popup *popup, struct view *parent) {
	if (!popup->awaits_parent || !popup->view) {
		return false;
	}
	popup->awaits_parent = false;
	popup->parent = parent;
	wl_list_insert(&parent->popups, &popup->link);
	return true;
}

static bool copy_positioner(struct popup *popup, struct wl_resource *resource) {
	popup->positioner = *(const struct positioner *)wl_resource_get_user_data(resource);
	if (popup->positioner.width == 0 || !popup->positioner.has_anchor_rect) {
		post_shell_error(popup, XDG_WM_BASE_ERROR_INVALID_POSITIONER,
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
	if (copy_positioner(popup, positioner) && popup->parent) {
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
	if (parent && !parent->toplevel && !parent->popup) {
		wl_client_post_implementation_error(client, "a popup's parent must be a toplevel or popup");
		return;
	}
	struct wl_resource *resource = resource_allocate(xdg_surface, &type, id, sizeof(struct popup));
	if (resource) {
		struct popup *popup = view->popup = wl_resource_get_user_data(resource);
		*popup = (struct popup){.resource = resource, .view = view, .awaits_parent = true};
		view->had_role = true;
		if (parent) {
			popup_set_parent(popup, parent);
		}
		copy_positioner(popup, positioner);
	}
}
