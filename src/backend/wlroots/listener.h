/* Listeners that may be removed more than once. */
#ifndef DMG_WLROOTS_LISTENER_H
#define DMG_WLROOTS_LISTENER_H

#include <wayland-server-core.h>

static inline void dmg_wlr_listen(
	struct wl_listener *listener, struct wl_signal *signal, wl_notify_func_t notify) {
	listener->notify = notify;
	wl_signal_add(signal, listener);
}

/* Also takes a listener that is all zero. */
static inline void dmg_wlr_unlisten(struct wl_listener *listener) {
	if (listener->notify != NULL) {
		wl_list_remove(&listener->link);
		listener->notify = NULL;
	}
}

#endif
