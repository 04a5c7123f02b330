/* A property at a time, so that the arrays that are NULL cost nothing for each sprite. */
#include "sprite/assign.h"

#include <math.h>

/* The sprites that passed, and their elements in the arrays. */
struct targets {
	struct dmg_layer *layer;
	const uint32_t *indices;
	size_t elements[DMG_POSE_BATCH];
	size_t count;
};

bool dmg_arrays_set_poses(const struct dmg_sprite_arrays *arrays) {
	return arrays->angle != NULL || arrays->scale_x != NULL || arrays->scale_y != NULL ||
		arrays->origin_x != NULL || arrays->origin_y != NULL || arrays->opacity != NULL ||
		arrays->tint != NULL || arrays->source != NULL || arrays->filter != NULL;
}

/* Leaves a value other than zero for each element that is NaN, infinite or no filter. */
static void find_refused(
	float *restrict refused, const struct dmg_sprite_arrays *arrays, size_t first, size_t count) {
	const float *const columns[] = {arrays->x, arrays->y, arrays->angle, arrays->scale_x,
		arrays->scale_y, arrays->origin_x, arrays->origin_y};
	for (size_t i = 0; i < count; i++) {
		refused[i] = (float)(arrays->filter != NULL &&
			(unsigned)arrays->filter[first + i] > DMG_FILTER_BILINEAR);
	}
	for (size_t column = 0; column < sizeof(columns) / sizeof(*columns); column++) {
		const float *const values = columns[column];
		for (size_t i = 0; values != NULL && i < count; i++) {
			refused[i] += values[first + i] * 0;
		}
	}
}

static inline float clamp(float value) {
	value = value < DMG_FURTHEST ? value : DMG_FURTHEST;
	return value > -DMG_FURTHEST ? value : -DMG_FURTHEST;
}

static void assign_positions(const struct targets *targets, const float *xs, const float *ys) {
	struct dmg_sprite *const sprites = targets->layer->sprites.items;
	for (size_t i = 0; i < targets->count; i++) {
		struct dmg_sprite *sprite = &sprites[targets->indices[i]];
		const size_t element = targets->elements[i];
		const dmg_lanes at = dmg_to_subpixels((dmg_float_lanes){
			xs != NULL ? clamp(xs[element]) : 0, ys != NULL ? clamp(ys[element]) : 0});
		sprite->x = xs != NULL ? at[0] : sprite->x;
		sprite->y = ys != NULL ? at[1] : sprite->y;
	}
}

static void assign_details(
	const struct targets *targets, const struct dmg_sprite_arrays *arrays, bool *looks_different) {
	struct dmg_layer *layer = targets->layer;
	for (size_t i = 0; i < targets->count; i++) {
		struct dmg_sprite_details *details = &layer->details.items[targets->indices[i]];
		const size_t element = targets->elements[i];
		if (arrays->visible != NULL) {
			details->visible = arrays->visible[element];
		}
		if (arrays->image != NULL && details->image != (uint32_t)arrays->image[element]) {
			layer->images.items[details->image].sprites--;
			details->image = (uint32_t)arrays->image[element];
			layer->images.items[details->image].sprites++;
			looks_different[i] = true;
		}
		if (arrays->z != NULL && details->z != arrays->z[element]) {
			details->z = arrays->z[element];
			layer->order_is_current = false;
			looks_different[i] = true;
		}
	}
}

/* `member` is the offset of a float in struct dmg_pose. */
static inline void assign_floats(
	const struct targets *targets, const float *values, size_t member) {
	struct dmg_pose *const poses = targets->layer->poses.items;
	for (size_t i = 0; values != NULL && i < targets->count; i++) {
		*(float *)(void *)((char *)&poses[targets->indices[i]] + member) =
			clamp(values[targets->elements[i]]);
	}
}

static void assign_angles(const struct targets *targets, const float *angles) {
	struct dmg_pose *const poses = targets->layer->poses.items;
	for (size_t i = 0; angles != NULL && i < targets->count; i++) {
		const float angle = angles[targets->elements[i]];
		poses[targets->indices[i]].angle =
			fabsf(angle) <= DMG_MAX_ANGLE ? angle : (float)remainder(angle, 2 * M_PI);
	}
}

static uint16_t clamp_to_side(int32_t coordinate) {
	return (uint16_t)dmg_min(dmg_max(coordinate, 0), DMG_MAX_SIDE);
}

static void assign_looks(const struct targets *targets, const struct dmg_sprite_arrays *arrays) {
	for (size_t i = 0; i < targets->count; i++) {
		struct dmg_pose *pose = &targets->layer->poses.items[targets->indices[i]];
		const size_t element = targets->elements[i];
		if (arrays->opacity != NULL) {
			pose->opacity = arrays->opacity[element];
		}
		if (arrays->tint != NULL) {
			pose->tint = arrays->tint[element] & 0xffffff;
		}
		if (arrays->filter != NULL) {
			pose->filter = (uint8_t)arrays->filter[element];
		}
		if (arrays->source != NULL) {
			pose->source[0] = clamp_to_side(arrays->source[element].x1);
			pose->source[1] = clamp_to_side(arrays->source[element].y1);
			pose->source[2] = clamp_to_side(arrays->source[element].x2);
			pose->source[3] = clamp_to_side(arrays->source[element].y2);
		}
	}
}

enum dmg_status dmg_layer_assign(struct dmg_layer *layer, const dmg_sprite_id *ids,
	const struct dmg_sprite_arrays *arrays, size_t first, size_t count,
	struct dmg_assignment *out) {
	float refused[DMG_POSE_BATCH];
	find_refused(refused, arrays, first, count);
	enum dmg_status fault = DMG_OK;
	struct targets targets;
	size_t passed = 0;
	for (size_t i = 0; i < count; i++) {
		const dmg_sprite_id id = ids[first + i];
		const uint32_t index = (uint32_t)id;
		if (index >= layer->sprites.count ||
			!dmg_handle_matches(id, layer->sprites.items[index].generation) ||
			(arrays->image != NULL &&
				dmg_layer_find_image(layer, arrays->image[first + i]) == NULL)) {
			fault = DMG_ERROR_STALE_HANDLE;
		} else if (refused[i] != 0) {
			fault = DMG_ERROR_INVALID;
		} else {
			out->indices[passed] = index;
			targets.elements[passed++] = first + i;
		}
	}
	targets.layer = layer;
	targets.indices = out->indices;
	targets.count = out->count = passed;
	memset(out->looks_different, 0, sizeof(out->looks_different));

	assign_positions(&targets, arrays->x, arrays->y);
	if (arrays->visible != NULL || arrays->image != NULL || arrays->z != NULL) {
		assign_details(&targets, arrays, out->looks_different);
	}
	assign_angles(&targets, arrays->angle);
	assign_floats(&targets, arrays->scale_x, offsetof(struct dmg_pose, scale_x));
	assign_floats(&targets, arrays->scale_y, offsetof(struct dmg_pose, scale_y));
	assign_floats(&targets, arrays->origin_x, offsetof(struct dmg_pose, origin_x));
	assign_floats(&targets, arrays->origin_y, offsetof(struct dmg_pose, origin_y));
	if (arrays->opacity != NULL || arrays->tint != NULL || arrays->filter != NULL ||
		arrays->source != NULL) {
		assign_looks(&targets, arrays);
	}
	return fault;
}
