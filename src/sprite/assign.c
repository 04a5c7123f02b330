/* Validates one sprite's values from an update, and stores them. */
#include "sprite/assign.h"

#include <math.h>

#include "region/transform.h"
#include "sprite/image.h"

bool dmg_arrays_set_poses(const struct dmg_sprite_arrays *arrays) {
	return arrays->angle != NULL || arrays->scale_x != NULL || arrays->scale_y != NULL ||
		arrays->origin_x != NULL || arrays->origin_y != NULL || arrays->opacity != NULL ||
		arrays->tint != NULL || arrays->source != NULL || arrays->filter != NULL;
}

static bool is_valid(const float *values, size_t i) {
	return values == NULL || isfinite(values[i]);
}

enum dmg_status dmg_sprite_validate(
	const struct dmg_layer *layer, const struct dmg_sprite_arrays *arrays, size_t i) {
	if (arrays->image != NULL &&
		dmg_handles_find(&layer->image_handles, arrays->image[i]) == DMG_NO_SLOT) {
		return DMG_ERROR_STALE_HANDLE;
	}
	const bool valid = is_valid(arrays->x, i) && is_valid(arrays->y, i) &&
		is_valid(arrays->angle, i) && is_valid(arrays->scale_x, i) &&
		is_valid(arrays->scale_y, i) && is_valid(arrays->origin_x, i) &&
		is_valid(arrays->origin_y, i) &&
		(arrays->filter == NULL || dmg_filter_is_valid(arrays->filter[i]));
	return valid ? DMG_OK : DMG_ERROR_INVALID;
}

static float clamp(float value) {
	return fabsf(value) <= DMG_MAX_COORDINATE ? value : copysignf(DMG_MAX_COORDINATE, value);
}

static int32_t to_subpixels(float position) {
	return dmg_to_subpixels((dmg_simd_f32){clamp(position)})[0];
}

static void assign_clamped(float *field, const float *values, size_t i) {
	if (values != NULL) {
		*field = clamp(values[i]);
	}
}

static void assign_pose(struct dmg_pose *pose, const struct dmg_sprite_arrays *arrays, size_t i) {
	if (arrays->angle != NULL) {
		const float angle = arrays->angle[i];
		pose->angle = fabsf(angle) <= DMG_MAX_ANGLE ? angle : (float)remainder(angle, 2 * M_PI);
	}
	assign_clamped(&pose->scale_x, arrays->scale_x, i);
	assign_clamped(&pose->scale_y, arrays->scale_y, i);
	assign_clamped(&pose->origin_x, arrays->origin_x, i);
	assign_clamped(&pose->origin_y, arrays->origin_y, i);
	if (arrays->opacity != NULL) {
		pose->color = (pose->color & 0xffffff) | (uint32_t)arrays->opacity[i] << 24;
	}
	if (arrays->tint != NULL) {
		pose->color = (pose->color & 0xff000000) | (arrays->tint[i] & 0xffffff);
	}
	if (arrays->source != NULL) {
		pose->source = arrays->source[i];
	}
	if (arrays->filter != NULL) {
		// The fast filter is separable, which a rotated sprite cannot use.
		pose->filter =
			arrays->filter[i] == DMG_FILTER_NEAREST ? DMG_FILTER_NEAREST : DMG_FILTER_BILINEAR;
	}
}

bool dmg_sprite_assign(
	struct dmg_layer *layer, uint32_t index, const struct dmg_sprite_arrays *arrays, size_t i) {
	struct dmg_sprite *sprite = &layer->sprites.items[index];
	struct dmg_sprite_details *details = &layer->details.items[index];
	if (arrays->x != NULL) {
		sprite->x = to_subpixels(arrays->x[i]);
	}
	if (arrays->y != NULL) {
		sprite->y = to_subpixels(arrays->y[i]);
	}
	if (arrays->visible != NULL) {
		details->visible = arrays->visible[i];
	}
	if (layer->has_poses) {
		assign_pose(&layer->poses.items[index], arrays, i);
	}
	const uint32_t image = arrays->image != NULL
		? dmg_handles_find(&layer->image_handles, arrays->image[i])
		: details->image;
	const bool image_changed = image != details->image;
	if (image_changed) {
		dmg_layer_unlink_sprite(layer, index);
		dmg_layer_link_sprite(layer, index, image);
	}
	const bool z_changed = arrays->z != NULL && details->z != arrays->z[i];
	if (z_changed) {
		details->z = arrays->z[i];
		layer->order_is_current = false;
	}
	return image_changed || z_changed;
}
