/* Stands in for wlroots' choice on a machine with a GPU: a renderer that is not pixman's. */
#include <stdlib.h>
#include <wlr/render/interface.h>

struct wlr_renderer *wlr_renderer_autocreate(struct wlr_backend *backend) {
	(void)backend;
	static const struct wlr_renderer_impl impl = {0};
	struct wlr_renderer *renderer = calloc(1, sizeof(*renderer));
	if (renderer != NULL) {
		renderer->impl = &impl;
		wl_signal_init(&renderer->events.destroy);
	}
	return renderer;
}
