/* Version 6 of wl_compositor and wl_surface, which libwayland describes only from 1.22 on. */
#ifndef TOOLS_COMPOSITOR_INTERFACES_H
#define TOOLS_COMPOSITOR_INTERFACES_H

#include <stdbool.h>
#include <wayland-server.h>

enum {
	COMPOSITOR_VERSION = 6,
	/* The opcodes of the events that it adds to wl_surface. */
	SURFACE_PREFERRED_BUFFER_SCALE = 2,
	SURFACE_PREFERRED_BUFFER_TRANSFORM = 3,
};

/* Valid after interfaces_init(). libwayland matches them with its own by their names. */
extern struct wl_interface compositor_interface_v6, surface_interface_v6;

void interfaces_init(void);

/*
 * Whether a client that binds version 6 can decode its events. Some bind whatever is offered, as
 * weston-simple-damage does, and an older libwayland ends them at an event that it does not know.
 */
bool interfaces_are_known_to(struct wl_client *client);

#endif
