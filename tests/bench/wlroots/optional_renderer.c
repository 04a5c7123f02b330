/* Textures are those of wlroots' pixman renderer, and so are passes while it paints. */
#include "optional_renderer.h"

#include <stdlib.h>
#include <wlr/render/interface.h>
#include <wlr/render/pixman.h>

#include "../bench.h"

struct renderer {
	struct wlr_renderer base, *pixman;
	bool paints;
	struct wlr_render_pass empty_pass;
};

static struct renderer *renderer_from(struct wlr_renderer *base) {
	return wl_container_of(base, (struct renderer *)NULL, base);
}

static const struct wlr_drm_format_set *get_texture_formats(
	struct wlr_renderer *base, uint32_t buffer_caps) {
	return wlr_renderer_get_texture_formats(renderer_from(base)->pixman, buffer_caps);
}

static const struct wlr_drm_format_set *get_render_formats(struct wlr_renderer *base) {
	struct wlr_renderer *pixman = renderer_from(base)->pixman;
	return pixman->impl->get_render_formats(pixman);
}

static struct wlr_texture *texture_from_buffer(
	struct wlr_renderer *base, struct wlr_buffer *buffer) {
	return wlr_texture_from_buffer(renderer_from(base)->pixman, buffer);
}

static struct wlr_render_pass *begin_buffer_pass(struct wlr_renderer *base,
	struct wlr_buffer *buffer, const struct wlr_buffer_pass_options *options) {
	struct renderer *renderer = renderer_from(base);
	return renderer->paints ? wlr_renderer_begin_buffer_pass(renderer->pixman, buffer, options)
							: &renderer->empty_pass;
}

static void destroy(struct wlr_renderer *base) {
	wlr_renderer_destroy(renderer_from(base)->pixman);
	free(renderer_from(base));
}

static bool submit(struct wlr_render_pass *pass) {
	(void)pass;
	return true;
}

static void add_texture(
	struct wlr_render_pass *pass, const struct wlr_render_texture_options *options) {
	(void)pass, (void)options;
}

static void add_rect(struct wlr_render_pass *pass, const struct wlr_render_rect_options *options) {
	(void)pass, (void)options;
}

struct wlr_renderer *optional_renderer_create(void) {
	static const struct wlr_renderer_impl impl = {
		.get_texture_formats = get_texture_formats,
		.get_render_formats = get_render_formats,
		.destroy = destroy,
		.texture_from_buffer = texture_from_buffer,
		.begin_buffer_pass = begin_buffer_pass,
	};
	static const struct wlr_render_pass_impl pass_impl = {
		.submit = submit, .add_texture = add_texture, .add_rect = add_rect};
	struct renderer *renderer = bench_calloc(1, sizeof(*renderer));
	renderer->pixman = wlr_pixman_renderer_create();
	bench_require(renderer->pixman != NULL, "a pixman renderer");
	renderer->paints = true;
	wlr_renderer_init(&renderer->base, &impl, renderer->pixman->render_buffer_caps);
	wlr_render_pass_init(&renderer->empty_pass, &pass_impl);
	return &renderer->base;
}

void optional_renderer_stop_painting(struct wlr_renderer *base) {
	renderer_from(base)->paints = false;
}
