/* Version 6 adds no request, so these are libwayland's tables with a longer list of events. */
#include "interfaces.h"

struct wl_interface compositor_interface_v6, surface_interface_v6;

void interfaces_init(void) {
	static const struct wl_interface *output[] = {&wl_output_interface}, *number[] = {NULL};
	static const struct wl_message events[] = {
		[WL_SURFACE_ENTER] = {"enter", "o", output},
		[WL_SURFACE_LEAVE] = {"leave", "o", output},
		[SURFACE_PREFERRED_BUFFER_SCALE] = {"preferred_buffer_scale", "6i", number},
		[SURFACE_PREFERRED_BUFFER_TRANSFORM] = {"preferred_buffer_transform", "6u", number},
	};
	compositor_interface_v6 = wl_compositor_interface;
	surface_interface_v6 = wl_surface_interface;
	compositor_interface_v6.version = surface_interface_v6.version = COMPOSITOR_VERSION;
	surface_interface_v6.events = events;
	surface_interface_v6.event_count = sizeof(events) / sizeof(*events);
}
