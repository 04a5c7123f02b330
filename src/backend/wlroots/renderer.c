/*
 * The wlr_renderer.
 *
 * A texture is a lock on a buffer, whose pixels are never copied. They are read only during an
 * access, when wlroots handles the SIGBUS of a truncated pool. A pass only records its draws, so
 * that no access to a client's buffer is open while the compositor's own code runs.
 */
#include "renderer.h"

#include <damage/wlroots.h>
#include <drm_fourcc.h>
#include <math.h>
#include <wlr/render/drm_format_set.h>
#include <wlr/render/interface.h>
#include <wlr/types/wlr_buffer.h>
#include <wlr/util/addon.h>
#include <wlr/util/transform.h>

#include "draw_list.h"
#include "formats.h"
#include "read_back.h"

struct renderer {
	struct wlr_renderer base;
	struct wlr_drm_format_set formats;
	struct wl_list buffers, textures;
	/* A commit creates a texture and then destroys one, so one spare saves every allocation. */
	struct texture *spare_texture;
	/* The draws that are not painted yet, their target, and the buffers that they read. */
	struct dmg_wlr_draw_list draws;
	struct buffer *target;
	struct wl_list sources;
	struct dmg_wlr_image read_back_target;
	struct dmg_wlr_tile tile;
};

/* What the renderer keeps for a wlr_buffer, for as long as both live. */
struct buffer {
	struct wlr_addon addon;
	struct wlr_buffer *wlr;
	struct renderer *renderer;
	struct wl_list link;
	/* Empty unless it is in the renderer's sources, which hold a lock. */
	struct wl_list source_link;
	const struct dmg_wlr_format *format;
	/* Its pixels may be used only while there are accesses. */
	struct dmg_wlr_image image;
	/* wlroots allows one access at a time, so the renderer's uses share it. */
	int accesses;
	/* A buffer is the target of at most one pass. */
	struct wlr_render_pass pass;
	bool is_target, has_pass_failed;
};

struct texture {
	struct wlr_texture base;
	struct buffer *buffer;
	struct wl_list link;
};

static struct renderer *renderer_from_base(struct wlr_renderer *base) {
	struct renderer *renderer = wl_container_of(base, renderer, base);
	return renderer;
}

static struct texture *texture_from_base(struct wlr_texture *base) {
	struct texture *texture = wl_container_of(base, texture, base);
	return texture;
}

static struct buffer *pass_target(struct wlr_render_pass *pass) {
	struct buffer *buffer = wl_container_of(pass, buffer, pass);
	return buffer;
}

static void destroy_buffer(struct wlr_addon *addon) {
	struct buffer *buffer = wl_container_of(addon, buffer, addon);
	wlr_addon_finish(addon);
	wl_list_remove(&buffer->link);
	dmg_wlr_image_finish(&buffer->image);
	free(buffer);
}

static struct buffer *get_buffer(struct renderer *renderer, struct wlr_buffer *wlr) {
	static const struct wlr_addon_interface interface = {"libdamage", destroy_buffer};
	struct wlr_addon *addon = wlr_addon_find(&wlr->addons, renderer, &interface);
	if (addon != NULL) {
		struct buffer *known = wl_container_of(addon, known, addon);
		return known;
	}
	struct buffer *buffer = calloc(1, sizeof(*buffer));
	if (buffer != NULL) {
		buffer->wlr = wlr;
		buffer->renderer = renderer;
		wlr_addon_init(&buffer->addon, &wlr->addons, renderer, &interface);
		wl_list_insert(&renderer->buffers, &buffer->link);
		wl_list_init(&buffer->source_link);
	}
	return buffer;
}

static enum dmg_status open_buffer(struct buffer *buffer, uint32_t flags) {
	struct wlr_buffer *wlr = buffer->wlr;
	struct dmg_wlr_pixels pixels = {.width = wlr->width, .height = wlr->height};
	uint32_t drm_format;
	// wlroots aborts on a second access, and the compositor may hold one.
	if (wlr->accessing_data_ptr ||
		!wlr_buffer_begin_data_ptr_access(wlr, flags, &pixels.data, &drm_format, &pixels.stride)) {
		return DMG_ERROR_INVALID;
	}
	const struct dmg_wlr_format *format = dmg_wlr_format_find(drm_format);
	enum dmg_status status = DMG_ERROR_FORMAT;
	if (format != NULL) {
		buffer->format = format;
		pixels.format = format->pixman;
		status = dmg_wlr_image_wrap(&buffer->image, pixels);
	}
	if (status != DMG_OK) {
		wlr_buffer_end_data_ptr_access(wlr);
	}
	return status;
}

/* After an error the buffer has no image. */
static enum dmg_status begin_access(struct buffer *buffer, uint32_t flags) {
	const enum dmg_status status = buffer->accesses > 0 ? DMG_OK : open_buffer(buffer, flags);
	if (status == DMG_OK) {
		buffer->accesses++;
	} else {
		dmg_wlr_image_finish(&buffer->image);
	}
	return status;
}

static void end_access(struct buffer *buffer) {
	if (--buffer->accesses == 0) {
		wlr_buffer_end_data_ptr_access(buffer->wlr);
	}
}

/* Paints the recorded draws. One whose buffer cannot be read is skipped, and fails nothing. */
static void flush(struct renderer *renderer) {
	struct buffer *target = renderer->target, *source;
	if (target == NULL) {
		return;
	}
	renderer->target = NULL;
	wl_list_for_each (source, &renderer->sources, source_link) {
		if (begin_access(source, WLR_BUFFER_DATA_PTR_ACCESS_READ) == DMG_ERROR_NO_MEMORY) {
			target->has_pass_failed = true;
		}
	}
	if (dmg_wlr_draw_list_paint(&renderer->draws, target->image.pixman, &renderer->tile) !=
		DMG_OK) {
		target->has_pass_failed = true;
	}
	wl_list_for_each (source, &renderer->sources, source_link) {
		if (source->image.pixman != NULL) {
			end_access(source);
		}
	}
	// Unlocking runs the compositor's listeners, which may record again.
	while (renderer->target == NULL && !wl_list_empty(&renderer->sources)) {
		source = wl_container_of(renderer->sources.next, source, source_link);
		wl_list_remove(&source->source_link);
		wl_list_init(&source->source_link);
		wlr_buffer_unlock(source->wlr);
	}
}

static bool read_pixels(
	struct wlr_texture *base, const struct wlr_texture_read_pixels_options *options) {
	struct buffer *buffer = texture_from_base(base)->buffer;
	struct renderer *renderer = buffer->renderer;
	const struct dmg_wlr_format *format = dmg_wlr_format_find(options->format);
	flush(renderer);
	if (format == NULL || begin_access(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ) != DMG_OK) {
		return false;
	}
	struct wlr_box part;
	wlr_texture_read_pixels_options_get_src_box(options, base, &part);
	const struct dmg_wlr_pixels out = {wlr_texture_read_pixel_options_get_data(options),
		format->pixman, part.width, part.height, options->stride};
	const enum dmg_status status = dmg_wlr_read_back(
		out, &buffer->image, part.x, part.y, &renderer->read_back_target, &renderer->tile);
	end_access(buffer);
	return status == DMG_OK;
}

static uint32_t preferred_read_format(struct wlr_texture *base) {
	return texture_from_base(base)->buffer->format->drm;
}

enum dmg_status dmg_wlr_texture_begin_read(struct wlr_texture *texture, pixman_image_t **out) {
	struct buffer *buffer = texture_from_base(texture)->buffer;
	const enum dmg_status status = begin_access(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ);
	*out = buffer->image.pixman;
	return status;
}

void dmg_wlr_texture_end_read(struct wlr_texture *texture) {
	end_access(texture_from_base(texture)->buffer);
}

static void destroy_texture(struct wlr_texture *base) {
	struct texture *texture = texture_from_base(base);
	struct renderer *renderer = texture->buffer->renderer;
	wl_list_remove(&texture->link);
	wlr_buffer_unlock(texture->buffer->wlr);
	free(renderer->spare_texture);
	renderer->spare_texture = texture;
}

static const struct wlr_texture_impl texture_impl = {
	.read_pixels = read_pixels,
	.preferred_read_format = preferred_read_format,
	.destroy = destroy_texture,
};

static struct wlr_texture *texture_from_buffer(struct wlr_renderer *base, struct wlr_buffer *wlr) {
	struct renderer *renderer = renderer_from_base(base);
	struct buffer *buffer = get_buffer(renderer, wlr);
	if (buffer == NULL) {
		return NULL;
	}
	// A buffer that has an image has been checked, and an access costs system calls.
	if (buffer->image.pixman == NULL) {
		if (begin_access(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ) != DMG_OK) {
			return NULL;
		}
		end_access(buffer);
	}
	struct texture *texture =
		renderer->spare_texture != NULL ? renderer->spare_texture : malloc(sizeof(*texture));
	if (texture == NULL) {
		return NULL;
	}
	renderer->spare_texture = NULL;
	wlr_texture_init(
		&texture->base, base, &texture_impl, (uint32_t)wlr->width, (uint32_t)wlr->height);
	texture->buffer = buffer;
	wl_list_insert(&renderer->textures, &texture->link);
	wlr_buffer_lock(wlr);
	return &texture->base;
}

static void record(
	struct buffer *target, const struct dmg_wlr_draw *draw, const pixman_region32_t *region) {
	struct renderer *renderer = target->renderer;
	// Passes may be interleaved.
	while (renderer->target != NULL && renderer->target != target) {
		flush(renderer);
	}
	renderer->target = target;
	const pixman_box32_t bounds = {0, 0, target->wlr->width, target->wlr->height};
	const struct dmg_boxes clip =
		region != NULL ? dmg_boxes_from_region(region) : (struct dmg_boxes){&bounds, 1};
	if (!dmg_wlr_draw_list_add(&renderer->draws, draw, clip, bounds)) {
		target->has_pass_failed = true;
	}
}

/* Truncates, as the pixman renderer does. */
static uint16_t to_channel(float value) {
	return value > 0 ? (uint16_t)((value < 1 ? value : 1) * UINT16_MAX) : 0;
}

static pixman_box32_t to_box(struct wlr_box box) {
	return dmg_box_from_rect(box.x, box.y, box.width, box.height);
}

static void add_rect(struct wlr_render_pass *pass, const struct wlr_render_rect_options *options) {
	struct buffer *target = pass_target(pass);
	struct wlr_box box;
	wlr_render_rect_options_get_box(options, target->wlr, &box);
	const struct wlr_render_color color = options->color;
	const struct dmg_wlr_draw draw = {
		.box = to_box(box),
		.blend = options->blend_mode != WLR_RENDER_BLEND_MODE_NONE,
		.color = {to_channel(color.r), to_channel(color.g), to_channel(color.b),
			to_channel(color.a)},
	};
	record(target, &draw, options->clip);
}

/* Rounds the corner and the size to whole pixels, as the pixman renderer does. */
static pixman_box32_t crop_of(
	const struct wlr_render_texture_options *options, enum wl_output_transform transform) {
	struct wlr_fbox exact;
	wlr_render_texture_options_get_src_box(options, &exact);
	struct wlr_box box = {(int)lroundf((float)exact.x), (int)lroundf((float)exact.y),
		(int)lroundf((float)exact.width), (int)lroundf((float)exact.height)};
	wlr_box_transform(
		&box, &box, transform, (int)options->texture->width, (int)options->texture->height);
	return (pixman_box32_t){box.x, box.y, dmg_saturate((int64_t)box.x + box.width),
		dmg_saturate((int64_t)box.y + box.height)};
}

static void add_texture(
	struct wlr_render_pass *pass, const struct wlr_render_texture_options *options) {
	struct buffer *target = pass_target(pass);
	if (options->texture->renderer != &target->renderer->base) {
		target->has_pass_failed = true;
		return;
	}
	struct buffer *source = texture_from_base(options->texture)->buffer;
	// A pass says how to transform the buffer, and a mapping how it has been transformed.
	const enum wl_output_transform transform = wlr_output_transform_invert(options->transform);
	struct wlr_box box;
	wlr_render_texture_options_get_dst_box(options, &box);
	const struct dmg_wlr_draw draw = {
		.box = to_box(box),
		.blend = options->blend_mode != WLR_RENDER_BLEND_MODE_NONE,
		.source = &source->image,
		.crop = crop_of(options, transform),
		.transform = (enum dmg_transform)transform,
		.filter =
			options->filter_mode == WLR_SCALE_FILTER_NEAREST ? DMG_FILTER_NEAREST : DMG_FILTER_FAST,
		.alpha = to_channel(wlr_render_texture_options_get_alpha(options)),
	};
	record(target, &draw, options->clip);
	if (wl_list_empty(&source->source_link)) {
		wl_list_insert(&target->renderer->sources, &source->source_link);
		wlr_buffer_lock(source->wlr);
	}
}

static bool submit(struct wlr_render_pass *pass) {
	struct buffer *target = pass_target(pass);
	flush(target->renderer);
	const bool is_painted = !target->has_pass_failed;
	target->is_target = false;
	end_access(target);
	wlr_buffer_unlock(target->wlr);
	return is_painted;
}

static const struct wlr_render_pass_impl pass_impl = {
	.submit = submit,
	.add_texture = add_texture,
	.add_rect = add_rect,
};

pixman_image_t *dmg_wlr_pass_image(struct wlr_render_pass *pass) {
	if (pass->impl != &pass_impl) {
		return NULL;
	}
	// Another pass may have recorded draws that read this one's target, or write its sources.
	flush(pass_target(pass)->renderer);
	return pass_target(pass)->image.pixman;
}

static struct wlr_render_pass *begin_buffer_pass(struct wlr_renderer *base, struct wlr_buffer *wlr,
	const struct wlr_buffer_pass_options *options) {
	// Like the pixman renderer, it has neither timers nor colour transforms.
	(void)options;
	struct buffer *target = get_buffer(renderer_from_base(base), wlr);
	if (target == NULL || target->is_target ||
		begin_access(target, WLR_BUFFER_DATA_PTR_ACCESS_READ | WLR_BUFFER_DATA_PTR_ACCESS_WRITE) !=
			DMG_OK) {
		return NULL;
	}
	wlr_buffer_lock(wlr);
	wlr_render_pass_init(&target->pass, &pass_impl);
	target->is_target = true;
	target->has_pass_failed = false;
	return &target->pass;
}

static const struct wlr_drm_format_set *get_render_formats(struct wlr_renderer *base) {
	return &renderer_from_base(base)->formats;
}

static const struct wlr_drm_format_set *get_texture_formats(
	struct wlr_renderer *base, uint32_t buffer_caps) {
	return (buffer_caps & WLR_BUFFER_CAP_DATA_PTR) != 0 ? get_render_formats(base) : NULL;
}

static void destroy_renderer(struct wlr_renderer *base) {
	struct renderer *renderer = renderer_from_base(base);
	flush(renderer);
	while (!wl_list_empty(&renderer->textures)) {
		struct texture *texture = wl_container_of(renderer->textures.next, texture, link);
		destroy_texture(&texture->base);
	}
	struct buffer *buffer, *next;
	wl_list_for_each_safe (buffer, next, &renderer->buffers, link) {
		destroy_buffer(&buffer->addon);
	}
	free(renderer->spare_texture);
	dmg_wlr_draw_list_finish(&renderer->draws);
	dmg_wlr_image_finish(&renderer->read_back_target);
	dmg_wlr_image_finish(&renderer->tile.image);
	wlr_drm_format_set_finish(&renderer->formats);
	free(renderer);
}

static const struct wlr_renderer_impl renderer_impl = {
	.get_texture_formats = get_texture_formats,
	.get_render_formats = get_render_formats,
	.destroy = destroy_renderer,
	.texture_from_buffer = texture_from_buffer,
	.begin_buffer_pass = begin_buffer_pass,
};

struct wlr_renderer *dmg_wlr_renderer_create(void) {
	struct renderer *renderer = calloc(1, sizeof(*renderer));
	if (renderer == NULL) {
		return NULL;
	}
	wlr_renderer_init(&renderer->base, &renderer_impl, WLR_BUFFER_CAP_DATA_PTR);
	wl_list_init(&renderer->buffers);
	wl_list_init(&renderer->textures);
	wl_list_init(&renderer->sources);
	const struct dmg_wlr_format *format;
	for (size_t i = 0; (format = dmg_wlr_format_at(i)) != NULL; i++) {
		if (!wlr_drm_format_set_add(&renderer->formats, format->drm, DRM_FORMAT_MOD_INVALID) ||
			!wlr_drm_format_set_add(&renderer->formats, format->drm, DRM_FORMAT_MOD_LINEAR)) {
			destroy_renderer(&renderer->base);
			return NULL;
		}
	}
	return &renderer->base;
}
