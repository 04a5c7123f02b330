#include "module.h"

#include <damage/wlroots.h>
#include <wlr/render/wlr_renderer.h>

#include "ring.h"

static const struct wlr_renderer_impl *our_impl;

static struct wlr_renderer *replace_renderer(struct wlr_renderer *stock) {
	struct wlr_renderer *renderer = dmg_wlr_renderer_create();
	if (renderer != NULL) {
		our_impl = renderer->impl;
		wlr_renderer_destroy(stock);
	}
	return renderer;
}

static bool owns_renderer(const struct wlr_renderer *renderer) {
	return renderer->impl == our_impl;
}

__attribute__((visibility("default"))) const struct module damage_wlroots_module = {
	.replace_renderer = replace_renderer,
	.owns_renderer = owns_renderer,
	.rotate_ring = ring_rotate,
	.query_ring = ring_query,
};
