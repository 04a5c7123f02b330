/*
 * A node that follows a surface takes no lock, and finds the surface's buffer when it is drawn. So
 * wlroots is free to update a texture in place, and to release the client's buffer early.
 */
#include "source.h"

#include <drm_fourcc.h>
#include <math.h>
#include <wlr/types/wlr_alpha_modifier_v1.h>
#include <wlr/util/transform.h>

#include "base/box.h"
#include "formats.h"
#include "listener.h"
#include "presence.h"

enum {
	/* In buffer pixels. The pixman renderer rounds a crop, and its scale drifts. */
	FOREIGN_MARGIN = 2,
};

struct dmg_wlr_source {
	struct dmg_node *node;
	/* At most one of these is set. The buffer is locked. */
	struct wlr_surface *surface;
	struct wlr_buffer *buffer;
	/* Made here, where wlroots has none for the renderer. */
	struct wlr_texture *texture;
	struct wl_listener commit, map, unmap, surface_destroy, renderer_destroy;
	bool is_transparent, widens_damage;
};

static void drop_texture(struct dmg_wlr_source *source) {
	dmg_wlr_unlisten(&source->renderer_destroy);
	wlr_texture_destroy(source->texture);
	source->texture = NULL;
}

static void handle_renderer_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct dmg_wlr_source *source = wl_container_of(listener, source, renderer_destroy);
	drop_texture(source);
}

static void hold_buffer(struct dmg_wlr_source *source, struct wlr_buffer *buffer) {
	struct wlr_buffer *previous = source->buffer;
	source->buffer = buffer != NULL ? wlr_buffer_lock(buffer) : NULL;
	drop_texture(source);
	wlr_buffer_unlock(previous);
}

static void release_surface(struct dmg_wlr_source *source) {
	dmg_wlr_unlisten(&source->commit);
	dmg_wlr_unlisten(&source->map);
	dmg_wlr_unlisten(&source->unmap);
	dmg_wlr_unlisten(&source->surface_destroy);
	if (source->surface != NULL) {
		dmg_wlr_presence_forget_node(source->surface, source->node);
		source->surface = NULL;
	}
}

static void destroy_source(void *data, struct dmg_node *node) {
	(void)node;
	release_surface(data);
	hold_buffer(data, NULL);
	free(data);
}

static struct dmg_wlr_source *add_source(struct dmg_node *node) {
	struct dmg_wlr_source *source = calloc(1, sizeof(*source));
	if (source == NULL || dmg_node_set_addon(node, destroy_source, source) != DMG_OK) {
		free(source);
		return NULL;
	}
	source->node = node;
	return source;
}

struct dmg_wlr_source *dmg_wlr_source_from_draw(const struct dmg_draw *draw) {
	return draw->kind == DMG_DRAW_BUFFER && draw->image == NULL
		? dmg_node_addon(draw->node, destroy_source)
		: NULL;
}

static struct wlr_buffer *current_buffer(const struct wlr_surface *surface) {
	return surface->buffer != NULL ? &surface->buffer->base : NULL;
}

struct wlr_buffer *dmg_wlr_source_buffer(const struct dmg_wlr_source *source) {
	if (source->is_transparent) {
		return NULL;
	}
	return source->surface != NULL ? current_buffer(source->surface) : source->buffer;
}

struct wlr_texture *dmg_wlr_source_texture(
	struct dmg_wlr_source *source, struct wlr_renderer *renderer) {
	struct wlr_buffer *buffer = dmg_wlr_source_buffer(source);
	if (buffer == NULL) {
		return NULL;
	}
	const struct wlr_client_buffer *client = wlr_client_buffer_get(buffer);
	if (client != NULL && client->texture != NULL && client->texture->renderer == renderer) {
		return client->texture;
	}
	if (source->texture == NULL || source->texture->renderer != renderer) {
		drop_texture(source);
		buffer = client != NULL ? client->source : buffer;
		source->texture = buffer != NULL ? wlr_texture_from_buffer(renderer, buffer) : NULL;
		if (source->texture != NULL) {
			dmg_wlr_listen(
				&source->renderer_destroy, &renderer->events.destroy, handle_renderer_destroy);
		}
	}
	return source->texture;
}

void dmg_wlr_source_widen_damage(struct dmg_wlr_source *source) {
	source->widens_damage = true;
}

static bool lacks_alpha(uint32_t drm_format) {
	const struct dmg_wlr_format *format = dmg_wlr_format_find(drm_format);
	return format != NULL && PIXMAN_FORMAT_A((uint32_t)format->pixman) == 0;
}

static bool is_one_pixel(const struct wlr_buffer *buffer) {
	return buffer->width == 1 && buffer->height == 1;
}

/* By its format or, since wp_single_pixel_buffer's always has alpha, by its only pixel. */
static bool is_buffer_opaque(struct wlr_buffer *buffer) {
	const struct wlr_client_buffer *client = wlr_client_buffer_get(buffer);
	buffer = client != NULL && client->source != NULL ? client->source : buffer;
	struct wlr_dmabuf_attributes dmabuf;
	if (wlr_buffer_get_dmabuf(buffer, &dmabuf)) {
		return lacks_alpha(dmabuf.format);
	}
	void *data;
	uint32_t format;
	size_t stride;
	if (buffer->accessing_data_ptr ||
		!wlr_buffer_begin_data_ptr_access(
			buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ, &data, &format, &stride)) {
		return false;
	}
	const bool is_opaque = lacks_alpha(format) ||
		(format == DRM_FORMAT_ARGB8888 && is_one_pixel(buffer) &&
			((const uint8_t *)data)[3] == UINT8_MAX);
	wlr_buffer_end_data_ptr_access(buffer);
	return is_opaque;
}

static enum dmg_status set_node_buffer(const struct dmg_wlr_source *source,
	const struct dmg_buffer *buffer, const pixman_region32_t *damage) {
	if (!source->widens_damage || damage == NULL) {
		return dmg_node_set_buffer(source->node, buffer, damage);
	}
	pixman_region32_t wide;
	pixman_region32_init(&wide);
	const bool is_grown = dmg_region_grow(&wide, damage, FOREIGN_MARGIN, FOREIGN_MARGIN) == DMG_OK;
	const enum dmg_status status =
		dmg_node_set_buffer(source->node, buffer, is_grown ? &wide : NULL);
	pixman_region32_fini(&wide);
	return status;
}

static int32_t to_subpixels(double value, int32_t least, int32_t most) {
	return (int32_t)fmin(fmax(round(value * DMG_SUBPIXELS), least), most);
}

/* Kept inside the buffer, which a viewport that outlives its wp_viewport need not be. */
static struct dmg_fixed_rect crop_of(const struct wlr_surface_state *state, int width, int height) {
	if (!state->viewport.has_src) {
		return (struct dmg_fixed_rect){0};
	}
	wlr_output_transform_coords(state->transform, &width, &height);
	const struct wlr_fbox part = state->viewport.src;
	const int32_t x = to_subpixels(part.x * state->scale, 0, width * DMG_SUBPIXELS - 1);
	const int32_t y = to_subpixels(part.y * state->scale, 0, height * DMG_SUBPIXELS - 1);
	return (struct dmg_fixed_rect){x, y,
		to_subpixels(part.width * state->scale, 1, width * DMG_SUBPIXELS - x),
		to_subpixels(part.height * state->scale, 1, height * DMG_SUBPIXELS - y)};
}

static uint8_t opacity_of(struct wlr_surface *surface) {
	const struct wlr_alpha_modifier_surface_v1_state *state =
		wlr_alpha_modifier_v1_get_surface_state(surface);
	return state != NULL ? (uint8_t)lround(state->multiplier * UINT8_MAX) : UINT8_MAX;
}

/* Gives the node the surface's current state. A surface that is too large shows nothing. */
static void read_surface(struct dmg_wlr_source *source, const pixman_region32_t *damage) {
	struct wlr_surface *surface = source->surface;
	const struct wlr_surface_state *state = &surface->current;
	struct wlr_buffer *buffer = current_buffer(surface);
	enum dmg_status status = dmg_node_resize(source->node, state->width, state->height);
	if (status == DMG_OK && buffer != NULL) {
		status = dmg_size_check(buffer->width, buffer->height);
	}
	if (status != DMG_OK || buffer == NULL) {
		dmg_node_set_buffer(source->node, NULL, NULL);
		return;
	}
	// At 0 the node would be hidden, and a client that is fading in would get no callbacks.
	const uint8_t opacity = opacity_of(surface);
	dmg_node_set_opacity(source->node, opacity > 0 ? opacity : 1);
	damage = source->is_transparent == (opacity == 0) ? damage : NULL;
	source->is_transparent = opacity == 0;

	const pixman_box32_t whole = {0, 0, state->width, state->height};
	const struct dmg_boxes opaque = dmg_boxes_from_region(&surface->opaque_region);
	const struct dmg_buffer shown = {
		.size = sizeof(shown),
		.width = buffer->width,
		.height = buffer->height,
		.transform = (enum dmg_transform)state->transform,
		.crop = crop_of(state, buffer->width, buffer->height),
		.is_opaque = (opaque.count == 1 && dmg_box_contains(opaque.items[0], whole)) ||
			(is_one_pixel(buffer) && is_buffer_opaque(buffer)),
	};
	dmg_node_set_opaque_region(source->node, shown.is_opaque ? NULL : &surface->opaque_region);
	set_node_buffer(source, &shown, damage);
}

/* Only a role maps a surface. */
static void follow_map(const struct dmg_wlr_source *source) {
	dmg_node_set_visible(source->node, source->surface->mapped || source->surface->role == NULL);
}

static void handle_commit(struct wl_listener *listener, void *data) {
	(void)data;
	struct dmg_wlr_source *source = wl_container_of(listener, source, commit);
	drop_texture(source);
	read_surface(source, &source->surface->buffer_damage);
	follow_map(source);
}

static void handle_map(struct wl_listener *listener, void *data) {
	(void)data;
	const struct dmg_wlr_source *source = wl_container_of(listener, source, map);
	follow_map(source);
}

static void handle_unmap(struct wl_listener *listener, void *data) {
	(void)data;
	const struct dmg_wlr_source *source = wl_container_of(listener, source, unmap);
	dmg_node_set_visible(source->node, false);
}

static void handle_surface_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct dmg_wlr_source *source = wl_container_of(listener, source, surface_destroy);
	release_surface(source);
	dmg_node_destroy(source->node);
}

enum dmg_status dmg_wlr_source_create_node(
	struct dmg_node *parent, struct wlr_surface *surface, struct dmg_node **out) {
	struct dmg_node *node;
	const enum dmg_status status = dmg_node_create_buffer(parent, 0, 0, &node);
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_wlr_source *source = add_source(node);
	if (source == NULL) {
		dmg_node_destroy(node);
		return DMG_ERROR_NO_MEMORY;
	}
	source->surface = surface;
	dmg_wlr_listen(&source->commit, &surface->events.commit, handle_commit);
	dmg_wlr_listen(&source->map, &surface->events.map, handle_map);
	dmg_wlr_listen(&source->unmap, &surface->events.unmap, handle_unmap);
	dmg_wlr_listen(&source->surface_destroy, &surface->events.destroy, handle_surface_destroy);
	read_surface(source, NULL);
	follow_map(source);
	*out = node;
	return DMG_OK;
}

/* The source of one of the caller's own buffer nodes. */
static enum dmg_status get_source(struct dmg_node *node, struct dmg_wlr_source **out) {
	if (node == NULL || dmg_node_describe(node).kind != DMG_NODE_BUFFER ||
		dmg_wlr_node_surface(node) != NULL) {
		return DMG_ERROR_INVALID;
	}
	*out = dmg_node_addon(node, destroy_source);
	*out = *out != NULL ? *out : add_source(node);
	return *out != NULL ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

enum dmg_status dmg_wlr_node_set_buffer(
	struct dmg_node *node, struct wlr_buffer *buffer, const pixman_region32_t *damage) {
	struct dmg_wlr_source *source;
	enum dmg_status status = get_source(node, &source);
	if (status != DMG_OK) {
		return status;
	}
	if (buffer == NULL) {
		status = dmg_node_set_buffer(node, NULL, NULL);
	} else {
		const struct dmg_buffer shown = {
			.size = sizeof(shown),
			.width = buffer->width,
			.height = buffer->height,
			.is_opaque = is_buffer_opaque(buffer),
		};
		status = set_node_buffer(source, &shown, damage);
	}
	if (status == DMG_OK) {
		hold_buffer(source, buffer);
	}
	return status;
}

struct wlr_surface *dmg_wlr_node_surface(const struct dmg_node *node) {
	const struct dmg_wlr_source *source =
		node != NULL ? dmg_node_addon(node, destroy_source) : NULL;
	return source != NULL ? source->surface : NULL;
}

bool dmg_wlr_accepts_input(void *data, const struct dmg_hit *hit) {
	(void)data;
	struct wlr_surface *surface = dmg_wlr_node_surface(hit->node);
	return surface == NULL || wlr_surface_point_accepts_input(surface, hit->x, hit->y);
}
