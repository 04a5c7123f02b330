/* Validates a surface's buffer, scale, transform and viewport, and derives its size and mapping. */
#include "surface/geometry.h"

#include <string.h>

#include "base/box.h"
#include "region/transform.h"

enum {
	FIXED_ONE = 256
};

static struct dmg_ratio reduce_ratio(int32_t numerator, int32_t denominator) {
	int32_t divisor = numerator;
	for (int32_t rest = denominator; rest != 0;) {
		const int32_t next = divisor % rest;
		divisor = rest;
		rest = next;
	}
	return divisor > 1 ? (struct dmg_ratio){numerator / divisor, denominator / divisor}
					   : (struct dmg_ratio){numerator, denominator};
}

/* A buffer smaller than its scale keeps one pixel, as a size of zero means that there is none. */
static int32_t scaled_side(int32_t fixed_side, int32_t scale) {
	return dmg_max(fixed_side / scale / FIXED_ONE, 1);
}

/* The part of the transformed buffer that is shown. */
static enum dmg_status resolve_crop(struct dmg_fixed_rect *crop, struct dmg_fixed_rect whole,
	const struct dmg_surface_settings *settings) {
	const struct dmg_fixed_rect source = settings->source;
	const int32_t scale = settings->scale;
	if ((int64_t)source.x + source.width > whole.width / scale ||
		(int64_t)source.y + source.height > whole.height / scale) {
		return DMG_ERROR_VIEWPORT_OUT_OF_BUFFER;
	}
	*crop = source.width == 0 ? whole
							  : (struct dmg_fixed_rect){source.x * scale, source.y * scale,
									source.width * scale, source.height * scale};
	return DMG_OK;
}

enum dmg_status dmg_geometry_resolve(
	struct dmg_geometry *out, const struct dmg_surface_settings *settings) {
	const int32_t width = settings->buffer_width, height = settings->buffer_height;
	const int32_t scale = settings->scale;
	const bool has_destination = settings->destination_width != 0;
	*out = (struct dmg_geometry){.opacity = settings->opacity,
		.mapping = {.size = sizeof(out->mapping), .filter = DMG_FILTER_BILINEAR}};
	if (!settings->is_lenient && (width % scale != 0 || height % scale != 0)) {
		return DMG_ERROR_SURFACE_SIZE;
	}
	if (!has_destination &&
		(settings->source.width % FIXED_ONE != 0 || settings->source.height % FIXED_ONE != 0)) {
		return DMG_ERROR_VIEWPORT_SIZE;
	}
	if (width == 0) {
		return DMG_OK;
	}

	const bool swaps_axes = dmg_orientation_from_transform(settings->transform).swaps_axes;
	const struct dmg_fixed_rect whole = {
		0, 0, (swaps_axes ? height : width) * FIXED_ONE, (swaps_axes ? width : height) * FIXED_ONE};
	struct dmg_fixed_rect crop;
	const enum dmg_status status = resolve_crop(&crop, whole, settings);
	if (status != DMG_OK) {
		return status;
	}
	out->width = has_destination ? settings->destination_width : scaled_side(crop.width, scale);
	out->height = has_destination ? settings->destination_height : scaled_side(crop.height, scale);
	out->buffer_is_opaque = settings->buffer_is_opaque;
	out->mapping.buffer_width = width;
	out->mapping.buffer_height = height;
	out->mapping.transform = settings->transform;
	if (crop.width != whole.width || crop.height != whole.height) {
		out->mapping.crop = crop;
	}
	out->mapping.scale_x = reduce_ratio(out->width * FIXED_ONE, crop.width);
	out->mapping.scale_y = reduce_ratio(out->height * FIXED_ONE, crop.height);
	return DMG_OK;
}

bool dmg_geometry_same_mapping(const struct dmg_geometry *a, const struct dmg_geometry *b) {
	// The ratios follow from the rest.
	return a->width == b->width && a->height == b->height &&
		a->mapping.buffer_width == b->mapping.buffer_width &&
		a->mapping.buffer_height == b->mapping.buffer_height &&
		a->mapping.transform == b->mapping.transform &&
		memcmp(&a->mapping.crop, &b->mapping.crop, sizeof(a->mapping.crop)) == 0;
}

bool dmg_geometry_is_identity(const struct dmg_geometry *geometry) {
	const struct dmg_mapping *mapping = &geometry->mapping;
	return mapping->transform == DMG_TRANSFORM_NORMAL && mapping->crop.width == 0 &&
		geometry->width == mapping->buffer_width && geometry->height == mapping->buffer_height;
}
