/*
 * The scene does not say when an image changes, so the part that a draw samples is uploaded each
 * time. The pixman renderer reads the image itself.
 */
#include "image_textures.h"

#include <stdlib.h>
#include <wlr/interfaces/wlr_buffer.h>
#include <wlr/render/pixman.h>

#include "formats.h"
#include "listener.h"

/* A wlr_buffer on an image. It may outlast its place in the cache. */
struct entry {
	struct wlr_buffer buffer;
	pixman_image_t *image;
	uint32_t drm_format;
	struct wlr_texture *texture;
	struct wl_listener renderer_destroy;
	struct wl_list link;
	bool is_used;
};

static void destroy_buffer(struct wlr_buffer *buffer) {
	struct entry *entry = wl_container_of(buffer, entry, buffer);
	pixman_image_unref(entry->image);
	free(entry);
}

static bool begin_access(
	struct wlr_buffer *buffer, uint32_t flags, void **data, uint32_t *format, size_t *stride) {
	const struct entry *entry = wl_container_of(buffer, entry, buffer);
	*data = pixman_image_get_data(entry->image);
	*format = entry->drm_format;
	*stride = (size_t)pixman_image_get_stride(entry->image);
	return (flags & WLR_BUFFER_DATA_PTR_ACCESS_WRITE) == 0;
}

static void end_access(struct wlr_buffer *buffer) {
	(void)buffer;
}

static void drop_entry(struct entry *entry) {
	wl_list_remove(&entry->link);
	dmg_wlr_unlisten(&entry->renderer_destroy);
	wlr_texture_destroy(entry->texture);
	wlr_buffer_drop(&entry->buffer);
}

static void handle_renderer_destroy(struct wl_listener *listener, void *data) {
	(void)data;
	struct entry *entry = wl_container_of(listener, entry, renderer_destroy);
	drop_entry(entry);
}

static struct wlr_texture *add_entry(
	struct dmg_wlr_image_textures *cache, struct wlr_renderer *renderer, pixman_image_t *image) {
	static const struct wlr_buffer_impl buffer_impl = {
		.destroy = destroy_buffer,
		.begin_data_ptr_access = begin_access,
		.end_data_ptr_access = end_access,
	};
	const struct dmg_wlr_format *format =
		dmg_wlr_format_from_pixman(pixman_image_get_format(image));
	struct entry *entry =
		format != NULL && pixman_image_get_stride(image) > 0 ? calloc(1, sizeof(*entry)) : NULL;
	if (entry == NULL) {
		return NULL;
	}
	wlr_buffer_init(&entry->buffer, &buffer_impl, pixman_image_get_width(image),
		pixman_image_get_height(image));
	entry->image = pixman_image_ref(image);
	entry->drm_format = format->drm;
	entry->is_used = true;
	wl_list_insert(&cache->entries, &entry->link);
	dmg_wlr_listen(&entry->renderer_destroy, &renderer->events.destroy, handle_renderer_destroy);
	entry->texture = wlr_texture_from_buffer(renderer, &entry->buffer);
	if (entry->texture == NULL) {
		drop_entry(entry);
		return NULL;
	}
	return entry->texture;
}

static bool upload(struct entry *entry, pixman_box32_t part) {
	pixman_region32_t region;
	pixman_region32_init_with_extents(&region, &part);
	return wlr_texture_is_pixman(entry->texture) ||
		wlr_texture_update_from_buffer(entry->texture, &entry->buffer, &region);
}

struct wlr_texture *dmg_wlr_image_textures_get(struct dmg_wlr_image_textures *cache,
	struct wlr_renderer *renderer, pixman_image_t *image, pixman_box32_t part) {
	struct entry *entry;
	wl_list_for_each (entry, &cache->entries, link) {
		if (entry->image != image) {
			continue;
		}
		if (entry->texture->renderer != renderer || !upload(entry, part)) {
			drop_entry(entry);
			break;
		}
		entry->is_used = true;
		wl_list_remove(&entry->link);
		wl_list_insert(&cache->entries, &entry->link);
		return entry->texture;
	}
	return add_entry(cache, renderer, image);
}

void dmg_wlr_image_textures_trim(struct dmg_wlr_image_textures *cache) {
	struct entry *entry, *next;
	wl_list_for_each_safe (entry, next, &cache->entries, link) {
		if (entry->is_used) {
			entry->is_used = false;
		} else {
			drop_entry(entry);
		}
	}
}

void dmg_wlr_image_textures_init(struct dmg_wlr_image_textures *cache) {
	wl_list_init(&cache->entries);
}

void dmg_wlr_image_textures_finish(struct dmg_wlr_image_textures *cache) {
	while (!wl_list_empty(&cache->entries)) {
		dmg_wlr_image_textures_trim(cache);
	}
}
