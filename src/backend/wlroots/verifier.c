/*
 * A right buffer is not enough: a nested compositor, a display or a screencopy client takes only
 * the frame damage from it. So a frame is compared with the one before it too.
 */
#include "verifier.h"

#include <damage/debug.h>
#include <drm_fourcc.h>
#include <wlr/render/allocator.h>

#include "formats.h"

static void drop_image(pixman_image_t *image) {
	if (image != NULL) {
		pixman_image_unref(image);
	}
}

void dmg_wlr_verifier_reset(struct dmg_wlr_verifier *verifier) {
	wlr_buffer_drop(verifier->repaint_buffer);
	drop_image(verifier->frame);
	drop_image(verifier->repaint);
	drop_image(verifier->previous);
	*verifier = (struct dmg_wlr_verifier){0};
}

/* Creates the image at first. It ignores alpha if the buffer has none. */
static enum dmg_status read_back(
	struct wlr_renderer *renderer, struct wlr_buffer *buffer, pixman_image_t **image) {
	struct wlr_texture *texture = wlr_texture_from_buffer(renderer, buffer);
	if (texture == NULL) {
		return DMG_ERROR_SERVER;
	}
	const struct dmg_wlr_format *format =
		dmg_wlr_format_find(wlr_texture_preferred_read_format(texture));
	format = format != NULL ? format : dmg_wlr_format_find(DRM_FORMAT_XBGR8888);
	if (*image == NULL) {
		*image = pixman_image_create_bits(format->pixman, buffer->width, buffer->height, NULL, 0);
	}
	enum dmg_status status = DMG_ERROR_NO_MEMORY;
	if (*image != NULL) {
		const struct wlr_texture_read_pixels_options options = {
			.data = pixman_image_get_data(*image),
			.format = format->drm,
			.stride = (uint32_t)pixman_image_get_stride(*image),
		};
		status = wlr_texture_read_pixels(texture, &options) ? DMG_OK : DMG_ERROR_SERVER;
	}
	wlr_texture_destroy(texture);
	return status;
}

static enum dmg_status count_misses(
	pixman_image_t *before, pixman_image_t *after, struct dmg_boxes claimed, uint64_t *count) {
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	const enum dmg_status status = dmg_verify(before, after, claimed, &verdict);
	*count += verdict.missed_pixels;
	return status;
}

enum dmg_status dmg_wlr_verifier_check(struct dmg_wlr_verifier *verifier,
	struct dmg_wlr_painter *painter, struct wlr_swapchain *swapchain, struct wlr_buffer *buffer,
	struct dmg_boxes damage, uint64_t *stale_pixels) {
	struct wlr_renderer *renderer = painter->wlr->renderer;
	if (verifier->repaint_buffer == NULL) {
		verifier->repaint_buffer = wlr_allocator_create_buffer(
			swapchain->allocator, buffer->width, buffer->height, &swapchain->format);
	}
	enum dmg_status status = verifier->repaint_buffer != NULL
		? dmg_wlr_painter_paint(painter, verifier->repaint_buffer, NULL)
		: DMG_ERROR_NO_MEMORY;
	if (status == DMG_OK) {
		status = read_back(renderer, verifier->repaint_buffer, &verifier->repaint);
	}
	if (status == DMG_OK) {
		status = read_back(renderer, buffer, &verifier->frame);
	}
	if (status == DMG_OK) {
		status =
			count_misses(verifier->frame, verifier->repaint, (struct dmg_boxes){0}, stale_pixels);
	}
	if (status == DMG_OK && verifier->previous != NULL) {
		status = count_misses(verifier->previous, verifier->frame, damage, stale_pixels);
	}
	return status;
}

void dmg_wlr_verifier_commit(struct dmg_wlr_verifier *verifier) {
	pixman_image_t *spare = verifier->previous;
	verifier->previous = verifier->frame;
	verifier->frame = spare;
}
