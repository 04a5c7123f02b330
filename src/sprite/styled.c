/* Draws the sprites that are more than a whole image at a whole pixel, into any target. */
#include "sprite/painter.h"

enum {
	SCRATCH_WIDTH = 256,
	SCRATCH_HEIGHT = 32
};

static pixman_image_t *create_argb(int32_t width, int32_t height) {
	return pixman_image_create_bits_no_clear(PIXMAN_a8r8g8b8, width, height, NULL, 0);
}

/* The kernels sample a8r8g8b8, so an image of another format gets a copy on first need. */
static enum dmg_status argb_plane(struct dmg_layer_image *image, struct dmg_plane *plane) {
	if (image->plane.format == PIXMAN_a8r8g8b8) {
		*plane = image->plane;
		return DMG_OK;
	}
	if (image->argb == NULL) {
		image->argb = create_argb(image->plane.width, image->plane.height);
		image->argb_is_current = false;
	}
	if (image->argb == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (!image->argb_is_current) {
		const pixman_box32_t whole = {0, 0, image->plane.width, image->plane.height};
		const enum dmg_status status =
			dmg_image_blit(image->argb, (struct dmg_boxes){&whole, 1}, image->pixels, NULL, 0, 0);
		if (status != DMG_OK) {
			return status;
		}
		image->argb_is_current = true;
	}
	return dmg_plane_from_image(plane, image->argb);
}

/* Draws onto transparency, a tile at a time, and lets dmg_image_blend() convert. */
static enum dmg_status draw_through_scratch(struct dmg_painter *painter,
	const struct dmg_quad *quad, const struct dmg_plane *source, pixman_box32_t part) {
	struct dmg_layer *layer = painter->layer;
	if (layer->scratch == NULL) {
		layer->scratch = create_argb(SCRATCH_WIDTH, SCRATCH_HEIGHT);
	}
	struct dmg_plane scratch;
	enum dmg_status status = layer->scratch != NULL ? dmg_plane_from_image(&scratch, layer->scratch)
													: DMG_ERROR_NO_MEMORY;
	for (int32_t y = part.y1; y < part.y2 && status == DMG_OK; y += SCRATCH_HEIGHT) {
		for (int32_t x = part.x1; x < part.x2 && status == DMG_OK; x += SCRATCH_WIDTH) {
			const pixman_box32_t tile = dmg_box_intersect(
				part, (pixman_box32_t){x, y, x + SCRATCH_WIDTH, y + SCRATCH_HEIGHT});
			const pixman_box32_t used = dmg_box_translate(tile, -x, -y);
			dmg_image_fill(layer->scratch, (struct dmg_boxes){&used, 1}, (pixman_color_t){0});
			dmg_quad_draw(quad, source->pixels, source->stride,
				(struct dmg_quad_target){scratch.pixels, scratch.stride, x, y, x + SCRATCH_WIDTH},
				tile);
			status = dmg_image_blend(painter->target, (struct dmg_boxes){&tile, 1}, layer->scratch,
				NULL, x, y, UINT8_MAX);
		}
	}
	return status;
}

enum dmg_status dmg_painter_draw_styled(
	struct dmg_painter *painter, const struct dmg_blit_rect *stamp) {
	const struct dmg_layer *layer = painter->layer;
	const struct dmg_quad *quad = &layer->quads.items[stamp->ink & ~DMG_STYLED];
	if (quad->color == UINT32_MAX && dmg_quad_is_aligned(quad)) {
		struct dmg_blit_rect plain = *stamp;
		plain.source_x = (uint16_t)(plain.source_x + quad->source_x);
		plain.source_y = (uint16_t)(plain.source_y + quad->source_y);
		plain.ink = quad->image;
		return dmg_painter_draw_plain(painter, &plain, 1);
	}
	struct dmg_plane source;
	const enum dmg_status status = argb_plane(&layer->images.items[quad->image], &source);
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_plane *target = &painter->plane;
	if (target->format != PIXMAN_a8r8g8b8 && target->format != PIXMAN_x8r8g8b8) {
		return draw_through_scratch(painter, quad, &source, dmg_stamp_box(stamp));
	}
	dmg_quad_draw(quad, source.pixels, source.stride,
		(struct dmg_quad_target){target->pixels, target->stride, 0, 0, painter->free_until},
		dmg_stamp_box(stamp));
	return DMG_OK;
}
