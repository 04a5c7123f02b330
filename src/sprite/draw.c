/* Draws sprites as blits or as quads, into a target of any format. */
#include "sprite/draw.h"

#include "pixels/overlap.h"
#include "sprite/blit_list.h"
#include "sprite/sources.h"

enum {
	TILE_PIXELS = 4096,
	MAX_TILE_WIDTH = 256,
	/* Sorting into bands takes the quads out of memory order, so they are prefetched. */
	PREFETCH_DISTANCE = 3,
	BLITS_AT_A_TIME = 128,
};

/* Blends a source whose corner is at (x, y) into a box that it covers. */
static enum dmg_status blend_by_job(const struct dmg_plane *target, pixman_box32_t box,
	const struct dmg_plane *source, int32_t x, int32_t y) {
	struct dmg_job job = {.target = *target,
		.source = *source,
		.bounds = box,
		.dx = -x,
		.dy = -y,
		.blend = true,
		.opacity = UINT8_MAX};
	const enum dmg_status status = dmg_job_plan(&job);
	return status == DMG_OK ? dmg_job_run_overlapping(&job, (struct dmg_boxes){&box, 1}) : status;
}

/* The rectangles' sources must be images. */
static enum dmg_status draw_blits(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count) {
	const struct dmg_plane *plane = &target->plane;
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < count && status == DMG_OK; i++) {
		i += dmg_blit_rects_draw(
			plane->pixels, plane->stride, rects + i, count - i, layer->blit_sources.items);
		if (i < count) {
			const struct dmg_blit_rect *rect = &rects[i];
			status = blend_by_job(plane, dmg_blit_rect_box(rect),
				&layer->images.items[rect->source].plane, rect->x - rect->source_x,
				rect->y - rect->source_y);
		}
	}
	return status;
}

/* Draws into transparent a8r8g8b8 tiles, which a job then blends into a target of any format. */
static enum dmg_status draw_through_tiles(const struct dmg_plane *target,
	const struct dmg_quad *quad, const struct dmg_plane *source, pixman_box32_t part) {
	uint32_t pixels[TILE_PIXELS];
	const int32_t width = dmg_min(part.x2 - part.x1, MAX_TILE_WIDTH);
	const struct dmg_plane tile = {
		(uint8_t *)pixels, (ptrdiff_t)width * 4, width, TILE_PIXELS / width, PIXMAN_a8r8g8b8, 32};
	const struct dmg_blit_source samples = dmg_plan_samples(tile.format);
	enum dmg_status status = DMG_OK;
	for (int32_t y = part.y1; y < part.y2 && status == DMG_OK; y += tile.height) {
		for (int32_t x = part.x1; x < part.x2 && status == DMG_OK; x += width) {
			const pixman_box32_t box =
				dmg_box_intersect(part, (pixman_box32_t){x, y, x + width, y + tile.height});
			const struct dmg_quad_target in_tile = {
				tile.pixels, tile.stride, x, y, x + width, &samples.params};
			memset(pixels, 0, (size_t)(tile.stride * (box.y2 - y)));
			dmg_quad_draw(quad, source->pixels, source->stride, &in_tile, box);
			status = blend_by_job(target, box, &tile, x, y);
		}
	}
	return status;
}

static enum dmg_status draw_quad(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_quad *quad, pixman_box32_t part) {
	const struct dmg_plane source = dmg_image_argb(&layer->images.items[quad->image]);
	const struct dmg_plane *plane = &target->plane;
	if (target->samples.kind == DMG_BLIT_UNSUPPORTED) {
		return draw_through_tiles(plane, quad, &source, part);
	}
	const struct dmg_quad_target pixels = {
		plane->pixels, plane->stride, 0, 0, target->writable_x2, &target->samples.params};
	dmg_quad_draw(quad, source.pixels, source.stride, &pixels, part);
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

enum dmg_status dmg_layer_draw_rects(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, const struct dmg_blit_rect *rects, size_t count) {
	if (layer->quad_sprite_count == 0) {
		return draw_blits(layer, target, rects, count);
	}
	// The blits between two sampled quads are drawn together, those from a sheet included.
	struct dmg_blit_rect blits[BLITS_AT_A_TIME];
	size_t used = 0;
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < count && status == DMG_OK; i++) {
		if (i + PREFETCH_DISTANCE < count) {
			prefetch_quad(layer, rects[i + PREFETCH_DISTANCE].source);
		}
		const struct dmg_quad *sampled = NULL;
		blits[used] = rects[i];
		if (dmg_source_is_quad(rects[i].source)) {
			const struct dmg_quad *quad =
				&layer->quads.items[rects[i].source & ~DMG_SOURCE_IS_QUAD];
			blits[used].source_x += quad->source_x;
			blits[used].source_y += quad->source_y;
			blits[used].source = quad->image;
			sampled = dmg_quad_is_blit(quad) ? NULL : quad;
		}
		used += sampled == NULL;
		if (sampled != NULL || used == BLITS_AT_A_TIME || i + 1 == count) {
			status = draw_blits(layer, target, blits, used);
			used = 0;
		}
		if (sampled != NULL && status == DMG_OK) {
			status = draw_quad(layer, target, sampled, dmg_blit_rect_box(&rects[i]));
		}
	}
	return status;
}
