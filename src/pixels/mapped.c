/* The public blit and blend through a mapping. */
#include "resample.h"

static enum dmg_status paint_mapped(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const struct dmg_mapping *given, bool blend, uint8_t opacity) {
	struct dmg_resample_params params = {.blend = blend, .opacity = opacity};
	enum dmg_status status = dmg_plane_from_image(&params.source, source);
	if (status == DMG_OK) {
		status = dmg_plane_from_image(&params.target, target);
	}
	if (status == DMG_OK) {
		status = dmg_box_to_surface(&params.box,
			(pixman_box32_t){0, 0, params.source.width, params.source.height}, given,
			DMG_ROUND_NEAREST);
	}
	if (status != DMG_OK || dmg_box_is_empty(params.box)) {
		return status;
	}
	struct dmg_mapping mapping = *given;
	if (mapping.crop.width == 0) {
		const bool swaps_axes = (mapping.transform & 1) != 0;
		mapping.crop.width = (swaps_axes ? mapping.buffer_height : mapping.buffer_width) * 256;
		mapping.crop.height = (swaps_axes ? mapping.buffer_width : mapping.buffer_height) * 256;
	}
	const pixman_box32_t box = params.box;
	if (mapping.transform == DMG_TRANSFORM_NORMAL && dmg_crop_fits_box(mapping.crop, box)) {
		const int32_t x = mapping.crop.x / 256, y = mapping.crop.y / 256;
		const pixman_box32_t part = {x, y, x + (box.x2 - box.x1), y + (box.y2 - box.y1)};
		return blend ? dmg_image_blend(target, clip, source, &part, box.x1, box.y1, opacity)
					 : dmg_image_blit(target, clip, source, &part, box.x1, box.y1);
	}
	params.mapping = &mapping;
	return dmg_resample(&params, clip);
}

enum dmg_status dmg_image_blit_mapped(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const struct dmg_mapping *mapping) {
	return paint_mapped(target, clip, source, mapping, false, UINT8_MAX);
}

enum dmg_status dmg_image_blend_mapped(pixman_image_t *target, struct dmg_boxes clip,
	pixman_image_t *source, const struct dmg_mapping *mapping, uint8_t opacity) {
	return paint_mapped(target, clip, source, mapping, true, opacity);
}
