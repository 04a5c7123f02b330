/* Paints one draw. Unless it is scaled, the pixels are those of wlroots' pixman renderer. */
#include "draw.h"

#include "base/box.h"

static bool is_10_bit(pixman_image_t *image) {
	return PIXMAN_FORMAT_G((uint32_t)pixman_image_get_format(image)) == 10;
}

static uint8_t opacity_of(const struct dmg_wlr_draw *draw) {
	return (uint8_t)(draw->alpha >> 8);
}

static bool is_scaled(const struct dmg_wlr_draw *draw) {
	return draw->crop.x2 - draw->crop.x1 != draw->box.x2 - draw->box.x1 ||
		draw->crop.y2 - draw->crop.y1 != draw->box.y2 - draw->box.y1;
}

static pixman_box32_t transformed_bounds(const struct dmg_wlr_draw *draw) {
	const int32_t width = pixman_image_get_width(draw->source->pixman);
	const int32_t height = pixman_image_get_height(draw->source->pixman);
	const bool swaps_axes = (draw->transform & DMG_TRANSFORM_90) != 0;
	return (pixman_box32_t){0, 0, swaps_axes ? height : width, swaps_axes ? width : height};
}

/* Whether the source covers the box. A scaled one is stretched until it does. */
static bool fills_box(const struct dmg_wlr_draw *draw) {
	return is_scaled(draw) || dmg_box_contains(transformed_bounds(draw), draw->crop);
}

static struct dmg_mapping mapping_of(const struct dmg_wlr_draw *draw) {
	struct dmg_mapping mapping = {
		.size = sizeof(mapping),
		.buffer_width = pixman_image_get_width(draw->source->pixman),
		.buffer_height = pixman_image_get_height(draw->source->pixman),
		.transform = draw->transform,
		.filter = draw->filter,
	};
	const pixman_box32_t box = draw->box, crop = draw->crop;
	if (!is_scaled(draw)) {
		// The clip does the cropping.
		mapping.x = dmg_saturate((int64_t)box.x1 - crop.x1);
		mapping.y = dmg_saturate((int64_t)box.y1 - crop.y1);
		return mapping;
	}
	// Rounding may have emptied the crop, or moved it over an edge.
	const pixman_box32_t bounds = transformed_bounds(draw);
	const int32_t x = dmg_max(dmg_min(crop.x1, bounds.x2 - 1), 0);
	const int32_t y = dmg_max(dmg_min(crop.y1, bounds.y2 - 1), 0);
	const int32_t width = dmg_max(dmg_min(crop.x2, bounds.x2) - x, 1);
	const int32_t height = dmg_max(dmg_min(crop.y2, bounds.y2) - y, 1);
	mapping.crop = (struct dmg_fixed_rect){
		x * DMG_SUBPIXELS, y * DMG_SUBPIXELS, width * DMG_SUBPIXELS, height * DMG_SUBPIXELS};
	mapping.scale_x = (struct dmg_ratio){box.x2 - box.x1, width};
	mapping.scale_y = (struct dmg_ratio){box.y2 - box.y1, height};
	mapping.x = box.x1;
	mapping.y = box.y1;
	return mapping;
}

bool dmg_wlr_draw_is_visible(const struct dmg_wlr_draw *draw) {
	if (draw->source == NULL) {
		return true;
	}
	pixman_image_t *source = draw->source->pixman;
	return source != NULL &&
		dmg_size_check(pixman_image_get_width(source), pixman_image_get_height(source)) == DMG_OK;
}

bool dmg_wlr_draw_is_opaque(const struct dmg_wlr_draw *draw) {
	if (!draw->blend) {
		return true;
	}
	if (draw->source == NULL) {
		return draw->color.alpha == UINT16_MAX;
	}
	const uint32_t format = (uint32_t)pixman_image_get_format(draw->source->pixman);
	return PIXMAN_FORMAT_A(format) == 0 && draw->alpha == UINT16_MAX && fills_box(draw);
}

/* With a 10-bit image pixman fades by 16 bits of alpha, which an opacity of 8 may not equal. */
static bool needs_fine_alpha(const struct dmg_wlr_draw *draw, pixman_image_t *target) {
	return draw->alpha != opacity_of(draw) * 0x101 &&
		(is_10_bit(target) || is_10_bit(draw->source->pixman));
}

/* Rotates what an unscaled draw shows in a box into the tile, and lets pixman blend that. */
static enum dmg_status fade_tile(const struct dmg_wlr_draw *draw, pixman_image_t *target,
	pixman_box32_t box, pixman_image_t *tile, pixman_image_t *mask) {
	struct dmg_mapping mapping = mapping_of(draw);
	mapping.x -= box.x1;
	mapping.y -= box.y1;
	const pixman_box32_t used = {0, 0, box.x2 - box.x1, box.y2 - box.y1};
	const enum dmg_status status =
		dmg_image_blit_mapped(tile, (struct dmg_boxes){&used, 1}, draw->source->pixman, &mapping);
	if (status == DMG_OK) {
		pixman_image_composite32(
			PIXMAN_OP_OVER, tile, mask, target, 0, 0, 0, 0, box.x1, box.y1, used.x2, used.y2);
	}
	return status;
}

static enum dmg_status fade_in_pixman(const struct dmg_wlr_draw *draw, pixman_image_t *target,
	struct dmg_boxes clip, struct dmg_wlr_tile *tile) {
	pixman_image_t *mask = pixman_image_create_solid_fill(&(pixman_color_t){.alpha = draw->alpha});
	if (mask == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	const pixman_box32_t shown = dmg_box_translate(transformed_bounds(draw),
		(int64_t)draw->box.x1 - draw->crop.x1, (int64_t)draw->box.y1 - draw->crop.y1);
	enum dmg_status status =
		dmg_wlr_tile_set_format(tile, pixman_image_get_format(draw->source->pixman));
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t all = dmg_box_intersect(clip.items[i], shown);
		for (int32_t y = all.y1; y < all.y2; y += DMG_WLR_TILE_HEIGHT) {
			for (int32_t x = all.x1; x < all.x2 && status == DMG_OK; x += DMG_WLR_TILE_WIDTH) {
				const pixman_box32_t box = dmg_box_intersect(
					all, (pixman_box32_t){x, y, x + DMG_WLR_TILE_WIDTH, y + DMG_WLR_TILE_HEIGHT});
				status = fade_tile(draw, target, box, tile->image.pixman, mask);
			}
		}
	}
	pixman_image_unref(mask);
	return status;
}

enum dmg_status dmg_wlr_draw_paint(const struct dmg_wlr_draw *draw, pixman_image_t *target,
	struct dmg_boxes clip, struct dmg_wlr_tile *tile) {
	if (draw->source == NULL) {
		return dmg_wlr_draw_is_opaque(draw) ? dmg_image_fill(target, clip, draw->color)
											: dmg_image_blend_color(target, clip, draw->color);
	}
	const bool is_faded = draw->alpha != UINT16_MAX;
	// Without blending, a fade and what lies outside the source show transparent black.
	if (!draw->blend && (is_faded || !fills_box(draw))) {
		const enum dmg_status status = dmg_image_fill(target, clip, (pixman_color_t){0});
		if (status != DMG_OK) {
			return status;
		}
	}
	if (!is_scaled(draw) && needs_fine_alpha(draw, target)) {
		return fade_in_pixman(draw, target, clip, tile);
	}
	pixman_image_t *source = draw->source->pixman;
	const struct dmg_mapping mapping = mapping_of(draw);
	return draw->blend || is_faded
		? dmg_image_blend_mapped(target, clip, source, &mapping, opacity_of(draw))
		: dmg_image_blit_mapped(target, clip, source, &mapping);
}
