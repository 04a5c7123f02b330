/* Each texture wraps one of wlroots' pixman renderer, and so does each pass while it paints. */
#include "optional_renderer.h"

#include <stdlib.h>
#include <wlr/render/interface.h>
#include <wlr/render/pixman.h>

#include "../bench.h"

struct renderer {
	struct wlr_renderer base, *pixman;
	bool paints;
	/* One pass is open at a time. It has no pixman pass once painting has stopped. */
	struct wlr_render_pass pass, *pixman_pass;
};

struct texture {
	struct wlr_texture base, *pixman;
};

static struct renderer *renderer_from(struct wlr_renderer *base) {
	struct renderer *renderer = wl_container_of(base, renderer, base);
	return renderer;
}

static const struct wlr_drm_format_set *get_texture_formats(
	struct wlr_renderer *base, uint32_t buffer_caps) {
	return wlr_renderer_get_texture_formats(renderer_from(base)->pixman, buffer_caps);
}

static const struct wlr_drm_format_set *get_render_formats(struct wlr_renderer *base) {
	struct wlr_renderer *pixman = renderer_from(base)->pixman;
	return pixman->impl->get_render_formats(pixman);
}

static void destroy_texture(struct wlr_texture *base) {
	struct texture *texture = wl_container_of(base, texture, base);
	wlr_texture_destroy(texture->pixman);
	free(texture);
}

static struct wlr_texture *texture_from_buffer(
	struct wlr_renderer *base, struct wlr_buffer *buffer) {
	static const struct wlr_texture_impl impl = {.destroy = destroy_texture};
	struct texture *texture = bench_calloc(1, sizeof(*texture));
	texture->pixman = wlr_texture_from_buffer(renderer_from(base)->pixman, buffer);
	bench_require(texture->pixman != NULL, "a texture");
	wlr_texture_init(&texture->base, base, &impl, texture->pixman->width, texture->pixman->height);
	return &texture->base;
}

static struct wlr_render_pass *begin_buffer_pass(struct wlr_renderer *base,
	struct wlr_buffer *buffer, const struct wlr_buffer_pass_options *options) {
	struct renderer *renderer = renderer_from(base);
	renderer->pixman_pass =
		renderer->paints ? wlr_renderer_begin_buffer_pass(renderer->pixman, buffer, options) : NULL;
	return &renderer->pass;
}

static void destroy(struct wlr_renderer *base) {
	wlr_renderer_destroy(renderer_from(base)->pixman);
	free(renderer_from(base));
}

static struct wlr_render_pass *pixman_pass(struct wlr_render_pass *pass) {
	const struct renderer *renderer = wl_container_of(pass, renderer, pass);
	return renderer->pixman_pass;
}

static bool submit(struct wlr_render_pass *pass) {
	return pixman_pass(pass) == NULL || wlr_render_pass_submit(pixman_pass(pass));
}

static void add_texture(
	struct wlr_render_pass *pass, const struct wlr_render_texture_options *options) {
	if (pixman_pass(pass) != NULL) {
		const struct texture *texture = wl_container_of(options->texture, texture, base);
		struct wlr_render_texture_options unwrapped = *options;
		unwrapped.texture = texture->pixman;
		wlr_render_pass_add_texture(pixman_pass(pass), &unwrapped);
	}
}

static void add_rect(struct wlr_render_pass *pass, const struct wlr_render_rect_options *options) {
	if (pixman_pass(pass) != NULL) {
		wlr_render_pass_add_rect(pixman_pass(pass), options);
	}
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
	wlr_render_pass_init(&renderer->pass, &pass_impl);
	return &renderer->base;
}

void optional_renderer_stop_painting(struct wlr_renderer *base) {
	renderer_from(base)->paints = false;
}
