/* The seat: pointers and keyboards, real and virtual. */
#include "desktop.h"

#include <linux/input-event-codes.h>
#include <wlr/types/wlr_cursor.h>
#include <wlr/types/wlr_data_device.h>
#include <wlr/types/wlr_keyboard_group.h>
#include <wlr/types/wlr_virtual_keyboard_v1.h>
#include <wlr/types/wlr_virtual_pointer_v1.h>
#include <wlr/types/wlr_xcursor_manager.h>

struct keyboard {
	struct wlr_keyboard *wlr;
	struct wl_listener key, modifiers, destroy;
};

static struct wlr_keyboard *fallback; // Clients need a keymap even while there is no keyboard.
static struct wlr_cursor *cursor;
static struct wlr_xcursor_manager *cursor_theme;
static struct wlr_box drag_box; // The dragged window when the drag began.
static double drag_x, drag_y; // The pointer then.
static double surface_x, surface_y; // The corner of the surface that has the pointer.
static bool drag_resizes, has_moved; // The pointer is hidden until it has moved.
static uint32_t pointer_time; // Of its last motion.

static bool has_modifier(void) {
	const uint32_t held = wlr_keyboard_get_modifiers(wlr_seat_get_keyboard(desktop.seat));
	return held & (WLR_MODIFIER_ALT | WLR_MODIFIER_LOGO);
}

/* Shadows and the wallpaper take no input. Other nodes of ours do if they have user data. */
static bool accepts_input(void *data, const struct dmg_hit *hit) {
	const bool is_surface = dmg_wlr_node_surface(hit->node) != NULL;
	return is_surface ? dmg_wlr_accepts_input(data, hit) : dmg_node_data(hit->node) != NULL;
}

/* Gives the pointer to the surface under it. Returns a window, the panel's button or NULL. */
static void *pick(void) {
	struct dmg_hit hit;
	struct wlr_surface *surface = NULL;
	void *owner = NULL;
	struct dmg_node *node = dmg_scene_root(desktop.scene);
	if (dmg_node_at(node, cursor->x, cursor->y, accepts_input, NULL, &hit)) {
		for (node = hit.node; (owner = dmg_node_data(node)) == NULL;) {
			node = dmg_node_parent(node);
		}
		// A thumbnail's surface, or one in the overview, is only a picture.
		const bool is_live = dmg_node_describe(hit.node).scale == 1 && desktop.dragged == NULL;
		surface = is_live ? dmg_wlr_node_surface(hit.node) : NULL;
	}
	if (surface != NULL) {
		surface_x = cursor->x - hit.x;
		surface_y = cursor->y - hit.y;
		wlr_seat_pointer_notify_enter(desktop.seat, surface, hit.x, hit.y);
	} else {
		wlr_seat_pointer_notify_clear_focus(desktop.seat);
		wlr_cursor_set_xcursor(cursor, cursor_theme, "default");
	}
	return owner;
}

/* Windows come, go and move under a pointer that is still. */
void input_update_pointer(void) {
	const double old_x = surface_x, old_y = surface_y;
	if (has_moved && desktop.seat->pointer_state.button_count == 0) {
		pick();
	}
	if (surface_x != old_x || surface_y != old_y) {
		const double x = cursor->x - surface_x, y = cursor->y - surface_y;
		wlr_seat_pointer_notify_motion(desktop.seat, pointer_time, x, y);
		wlr_seat_pointer_notify_frame(desktop.seat);
	}
}

void input_begin_drag(struct window *window, bool resizes) {
	if (window == desktop.focus && !desktop.in_overview) {
		desktop.dragged = window;
		drag_resizes = resizes;
		drag_box = window->box;
		drag_x = cursor->x;
		drag_y = cursor->y;
		pick();
	}
}

static void move_pointer(uint32_t time) {
	const int dx = (int)lround(cursor->x - drag_x), dy = (int)lround(cursor->y - drag_y);
	has_moved = true;
	pointer_time = time;
	if (desktop.dragged != NULL && drag_resizes) {
		wlr_xdg_toplevel_set_size(desktop.dragged->toplevel, (int)fmax(64, drag_box.width + dx),
			(int)fmax(64, drag_box.height + dy));
	} else if (desktop.dragged != NULL) {
		desktop.dragged->box.x = drag_box.x + dx;
		desktop.dragged->box.y = drag_box.y + dy;
		arrange(false);
	} else {
		// A surface keeps the pointer while a button is down, unless a menu is open.
		if (desktop.seat->pointer_state.button_count == 0 ||
			wlr_seat_pointer_has_grab(desktop.seat)) {
			pick();
		}
		const double x = cursor->x - surface_x, y = cursor->y - surface_y;
		wlr_seat_pointer_notify_motion(desktop.seat, time, x, y);
	}
}

static void on_motion(UNUSED struct wl_listener *listener, void *data) {
	struct wlr_pointer_motion_event *event = data;
	wlr_cursor_move(cursor, &event->pointer->base, event->delta_x, event->delta_y);
	move_pointer(event->time_msec);
}

static void on_warp(UNUSED struct wl_listener *listener, void *data) {
	struct wlr_pointer_motion_absolute_event *event = data;
	wlr_cursor_warp_absolute(cursor, &event->pointer->base, event->x, event->y);
	move_pointer(event->time_msec);
}

static void on_button(UNUSED struct wl_listener *listener, void *data) {
	struct wlr_pointer_button_event *event = data;
	const bool is_press = event->state == WL_POINTER_BUTTON_STATE_PRESSED;
	void *owner = is_press ? pick() : NULL;
	window_focus(owner != desktop.panel ? owner : NULL);
	if (owner == desktop.focus && owner != NULL && has_modifier()) {
		input_begin_drag(owner, event->button == BTN_RIGHT);
	}
	wlr_seat_pointer_notify_button(desktop.seat, event->time_msec, event->button, event->state);
	if (!is_press) {
		desktop.dragged = NULL;
		input_update_pointer();
	} else if (desktop.in_overview || owner == desktop.panel) {
		desktop.in_overview = !desktop.in_overview;
		arrange(true);
	}
}

/* A pointer that is removed can no longer release its buttons. */
static void on_pointer_destroy(struct wl_listener *listener, UNUSED void *data) {
	const struct wlr_seat_pointer_state *state = &desktop.seat->pointer_state;
	while (state->button_count > 0) {
		struct wlr_pointer_button_event release = {NULL, pointer_time, state->buttons[0], 0};
		on_button(NULL, &release);
		wlr_seat_pointer_notify_frame(desktop.seat);
	}
	UNLISTEN(listener);
	free(listener);
}

static void on_axis(UNUSED struct wl_listener *listener, void *data) {
	struct wlr_pointer_axis_event *event = data;
	wlr_seat_pointer_notify_axis(desktop.seat, event->time_msec, event->orientation, event->delta,
		event->delta_discrete, event->source, event->relative_direction);
}

static void on_frame(UNUSED struct wl_listener *listener, UNUSED void *data) {
	wlr_seat_pointer_notify_frame(desktop.seat);
}

static void on_key(struct wl_listener *listener, void *data) {
	struct keyboard *keyboard = wl_container_of(listener, keyboard, key);
	struct wlr_keyboard_key_event *event = data;
	wlr_seat_set_keyboard(desktop.seat, keyboard->wlr);
	const bool is_chord = event->state == WL_KEYBOARD_KEY_STATE_PRESSED && has_modifier();
	const uint32_t key = xkb_state_key_get_one_sym(keyboard->wlr->xkb_state, event->keycode + 8);
	if (is_chord && key == XKB_KEY_Tab && desktop.focus != NULL) {
		window_focus(dmg_node_data(dmg_node_next_child(desktop.window_layer, NULL)));
	} else if (is_chord && key == XKB_KEY_F1 && desktop.has_effects) {
		desktop.in_overview = !desktop.in_overview;
		arrange(true);
	} else if (is_chord && key == XKB_KEY_F4 && desktop.focus != NULL) {
		wlr_xdg_toplevel_send_close(desktop.focus->toplevel);
	} else if (is_chord && key == XKB_KEY_Escape) {
		wl_display_terminate(desktop.display);
	} else {
		wlr_seat_keyboard_notify_key(desktop.seat, event->time_msec, event->keycode, event->state);
	}
}

static void on_modifiers(struct wl_listener *listener, UNUSED void *data) {
	struct keyboard *keyboard = wl_container_of(listener, keyboard, modifiers);
	wlr_seat_set_keyboard(desktop.seat, keyboard->wlr);
	wlr_seat_keyboard_notify_modifiers(desktop.seat, &keyboard->wlr->modifiers);
}

static void on_keyboard_destroy(struct wl_listener *listener, UNUSED void *data) {
	struct keyboard *keyboard = wl_container_of(listener, keyboard, destroy);
	UNLISTEN(&keyboard->key, &keyboard->modifiers, &keyboard->destroy);
	wlr_seat_set_keyboard(desktop.seat, fallback);
	free(keyboard);
}

static void on_new_input(UNUSED struct wl_listener *listener, void *data) {
	struct wlr_input_device *device = data;
	if (device->type == WLR_INPUT_DEVICE_POINTER) {
		wlr_cursor_attach_input_device(cursor, device);
		struct wl_listener *destroy = need(calloc(1, sizeof(*destroy)));
		LISTEN(&device->events.destroy, destroy, on_pointer_destroy);
	} else if (device->type == WLR_INPUT_DEVICE_KEYBOARD) {
		struct keyboard *keyboard = need(calloc(1, sizeof(*keyboard)));
		keyboard->wlr = wlr_keyboard_from_input_device(device);
		wlr_keyboard_set_keymap(keyboard->wlr, fallback->keymap);
		LISTEN(&keyboard->wlr->events.key, &keyboard->key, on_key);
		LISTEN(&keyboard->wlr->events.modifiers, &keyboard->modifiers, on_modifiers);
		LISTEN(&device->events.destroy, &keyboard->destroy, on_keyboard_destroy);
	}
}

static void on_virtual_keyboard(struct wl_listener *listener, void *data) {
	on_new_input(listener, &((struct wlr_virtual_keyboard_v1 *)data)->keyboard.base);
}

static void on_virtual_pointer(struct wl_listener *listener, void *data) {
	struct wlr_virtual_pointer_v1_new_pointer_event *event = data;
	on_new_input(listener, &event->new_pointer->pointer.base);
}

static void on_set_cursor(UNUSED struct wl_listener *listener, void *data) {
	struct wlr_seat_pointer_request_set_cursor_event *event = data;
	if (event->seat_client == desktop.seat->pointer_state.focused_client) {
		wlr_cursor_set_surface(cursor, event->surface, event->hotspot_x, event->hotspot_y);
	}
}

void input_init(void) {
	desktop.seat = need(wlr_seat_create(desktop.display, "seat0"));
	wlr_seat_set_capabilities(
		desktop.seat, WL_SEAT_CAPABILITY_POINTER | WL_SEAT_CAPABILITY_KEYBOARD);
	need(wlr_data_device_manager_create(desktop.display)); // Some clients refuse to run without.
	fallback = &((struct wlr_keyboard_group *)need(wlr_keyboard_group_create()))->keyboard;
	struct xkb_context *context = need(xkb_context_new(XKB_CONTEXT_NO_FLAGS));
	wlr_keyboard_set_keymap(fallback, need(xkb_keymap_new_from_names(context, NULL, 0)));
	wlr_seat_set_keyboard(desktop.seat, fallback);
	cursor = need(wlr_cursor_create());
	cursor_theme = need(wlr_xcursor_manager_create(NULL, 24));
	wlr_cursor_attach_output_layout(cursor, desktop.layout);
	struct wlr_virtual_keyboard_manager_v1 *keyboards =
		need(wlr_virtual_keyboard_manager_v1_create(desktop.display));
	struct wlr_virtual_pointer_manager_v1 *pointers =
		need(wlr_virtual_pointer_manager_v1_create(desktop.display));
	LISTEN_ALWAYS(&cursor->events.motion, on_motion);
	LISTEN_ALWAYS(&cursor->events.motion_absolute, on_warp);
	LISTEN_ALWAYS(&cursor->events.button, on_button);
	LISTEN_ALWAYS(&cursor->events.axis, on_axis);
	LISTEN_ALWAYS(&cursor->events.frame, on_frame);
	LISTEN_ALWAYS(&desktop.backend->events.new_input, on_new_input);
	LISTEN_ALWAYS(&keyboards->events.new_virtual_keyboard, on_virtual_keyboard);
	LISTEN_ALWAYS(&pointers->events.new_virtual_pointer, on_virtual_pointer);
	LISTEN_ALWAYS(&desktop.seat->events.request_set_cursor, on_set_cursor);
}
