/* Draws sprites as blits or as quads, into a target of any format. */
#include "sprite/draw.h"

#include "sprite/blit_list.h"
#include "sprite/image.h"

enum {
	SCRATCH_WIDTH = 256,
	SCRATCH_HEIGHT = 32,
	/* Sorting into bands takes the quads out of memory order, so they are prefetched. */
	PREFETCH_DISTANCE = 3,
};

/* The rectangles' sources must be images. */
static enum dmg_status draw_blits(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count) {
	if (target->can_blit) {
		dmg_blit_rects_draw(
			target->plane.pixels, target->plane.stride, rects, count, layer->blit_sources.items);
		return DMG_OK;
	}
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < count && status == DMG_OK; i++) {
		const struct dmg_blit_rect *rect = &rects[i];
		const pixman_box32_t box = dmg_blit_rect_box(rect);
		status = dmg_image_blend(target->image, (struct dmg_boxes){&box, 1},
			layer->images.items[rect->source].pixels, NULL, rect->x - rect->source_x,
			rect->y - rect->source_y, UINT8_MAX);
	}
	return status;
}

/* Draws into a transparent a8r8g8b8 tile, which dmg_image_blend() then converts. */
static enum dmg_status draw_through_scratch(struct dmg_layer *layer, pixman_image_t *target,
	const struct dmg_quad *quad, const struct dmg_plane *source, pixman_box32_t part) {
	if (layer->scratch == NULL) {
		layer->scratch = pixman_image_create_bits_no_clear(
			PIXMAN_a8r8g8b8, SCRATCH_WIDTH, SCRATCH_HEIGHT, NULL, 0);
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
			status = dmg_image_blend(
				target, (struct dmg_boxes){&tile, 1}, layer->scratch, NULL, x, y, UINT8_MAX);
		}
	}
	return status;
}

static enum dmg_status draw_quad(struct dmg_layer *layer, const struct dmg_sprite_target *target,
	const struct dmg_blit_rect *rect) {
	const struct dmg_quad *quad = &layer->quads.items[rect->source & ~DMG_SOURCE_IS_QUAD];
	if (dmg_quad_is_blit(quad)) {
		struct dmg_blit_rect blit = *rect;
		blit.source_x = (uint16_t)(blit.source_x + quad->source_x);
		blit.source_y = (uint16_t)(blit.source_y + quad->source_y);
		blit.source = quad->image;
		return draw_blits(layer, target, &blit, 1);
	}
	struct dmg_plane source;
	const enum dmg_status status = dmg_layer_image_argb(&layer->images.items[quad->image], &source);
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_plane *plane = &target->plane;
	if (plane->format != PIXMAN_a8r8g8b8 && plane->format != PIXMAN_x8r8g8b8) {
		return draw_through_scratch(layer, target->image, quad, &source, dmg_blit_rect_box(rect));
	}
	dmg_quad_draw(quad, source.pixels, source.stride,
		(struct dmg_quad_target){plane->pixels, plane->stride, 0, 0, target->writable_x2},
		dmg_blit_rect_box(rect));
	return DMG_OK;
}

/* Always inlined: gcc takes a function that only prefetches for pure, and drops the call. */
static inline __attribute__((always_inline)) void prefetch_quad(
	const struct dmg_layer *layer, uint32_t source) {
	if (dmg_source_is_quad(source)) {
		const struct dmg_quad *quad = &layer->quads.items[source & ~DMG_SOURCE_IS_QUAD];
		// A quad may straddle two cache lines.
		__builtin_prefetch(quad);
		__builtin_prefetch(&quad->filter);
	}
}

enum dmg_status dmg_layer_draw_rects(struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count) {
	// The blits between two quads are drawn in one call.
	size_t first = 0;
	for (size_t i = 0; layer->quad_sprite_count > 0 && i < count; i++) {
		if (i + PREFETCH_DISTANCE < count) {
			prefetch_quad(layer, rects[i + PREFETCH_DISTANCE].source);
		}
		if (!dmg_source_is_quad(rects[i].source)) {
			continue;
		}
		enum dmg_status status =
			i > first ? draw_blits(layer, target, rects + first, i - first) : DMG_OK;
		status = status == DMG_OK ? draw_quad(layer, target, &rects[i]) : status;
		if (status != DMG_OK) {
			return status;
		}
		first = i + 1;
	}
	return draw_blits(layer, target, rects + first, count - first);
}
