/* A property at a time, so that the arrays that are NULL cost nothing for each sprite. */
#include "sprite/assign.h"

#include <math.h>

/* The sprites that passed, and their elements in the arrays. */
struct targets {
	struct dmg_layer *layer;
	const uint32_t *indices;
	/* Counted from `first`. */
	uint32_t elements[DMG_POSE_BATCH];
	size_t first, count;
};

bool dmg_arrays_set_poses(const struct dmg_sprite_arrays *arrays) {
	return arrays->angle != NULL || arrays->scale_x != NULL || arrays->scale_y != NULL ||
		arrays->origin_x != NULL || arrays->origin_y != NULL || arrays->opacity != NULL ||
		arrays->tint != NULL || arrays->source != NULL || arrays->filter != NULL;
}

/* The floats of struct dmg_sprite_arrays. From ANGLE on, they are in the order of struct dmg_pose.
 */
enum column {
	X,
	Y,
	ANGLE,
	SCALE_X,
	SCALE_Y,
	ORIGIN_X,
	ORIGIN_Y,
	COLUMNS,
};

/* A batch's floats within their limits: the caller's own if they are, and otherwise copies. */
struct floats {
	const float *columns[COLUMNS];
	float copies[COLUMNS][DMG_POSE_BATCH];
	/* A bit for each element that is NaN or infinite. */
	uint32_t refused;
};

_Static_assert(DMG_POSE_BATCH <= 32, "a word has a bit for each element");

static inline bool are_within(const float *values, size_t count, float limit) {
	int32_t outside = 0;
	for (size_t i = 0; i < count; i++) {
		outside |= -(int32_t) !(fabsf(values[i]) <= limit);
	}
	return outside == 0;
}

static void copy_within(struct floats *floats, enum column column, size_t count, float limit) {
	for (size_t i = 0; i < count; i++) {
		float value = floats->columns[column][i];
		if (!isfinite(value)) {
			floats->refused |= UINT32_C(1) << i;
			value = 0;
		} else if (fabsf(value) > limit) {
			value = column == ANGLE ? (float)remainder(value, 2 * M_PI) : copysignf(limit, value);
		}
		floats->copies[column][i] = value;
	}
	floats->columns[column] = floats->copies[column];
}

static void read_floats(
	struct floats *floats, const struct dmg_sprite_arrays *arrays, size_t first, size_t count) {
	const float *const given[COLUMNS] = {arrays->x, arrays->y, arrays->angle, arrays->scale_x,
		arrays->scale_y, arrays->origin_x, arrays->origin_y};
	floats->refused = 0;
	for (enum column column = X; column < COLUMNS; column++) {
		const float limit = column == ANGLE ? DMG_MAX_ANGLE : DMG_FURTHEST;
		floats->columns[column] = given[column] != NULL ? given[column] + first : NULL;
		if (given[column] != NULL && !are_within(given[column] + first, count, limit)) {
			copy_within(floats, column, count, limit);
		}
	}
}

/* Stores 32-bit values, if there are any, at `offset` in the targets' items of `size` bytes. */
static inline void scatter(
	const struct targets *targets, const void *values, void *items, size_t size, size_t offset) {
	const size_t count = values != NULL ? targets->count : 0;
	const uint32_t *const indices = targets->indices;
#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++) {
		memcpy((char *)items + indices[i] * size + offset,
			(const char *)values + targets->elements[i] * sizeof(uint32_t), sizeof(uint32_t));
	}
}

/* `member` is the offset of x or y in struct dmg_sprite, and `count` that of the positions. */
static inline void assign_positions(
	const struct targets *targets, const float *positions, size_t count, size_t member) {
	if (positions == NULL) {
		return;
	}
	int32_t subpixels[DMG_POSE_BATCH];
	size_t i = 0;
	for (; i + DMG_SIMD_WIDTH <= count; i += DMG_SIMD_WIDTH) {
		dmg_simd_f32 lanes;
		memcpy(&lanes, positions + i, sizeof(lanes));
		dmg_simd_store(subpixels + i, dmg_to_subpixels(lanes));
	}
	for (; i < count; i++) {
		subpixels[i] = dmg_to_subpixels((dmg_simd_f32){positions[i]})[0];
	}
	scatter(targets, subpixels, targets->layer->sprites.items, sizeof(struct dmg_sprite), member);
}

static void assign_details(
	const struct targets *targets, const struct dmg_sprite_arrays *arrays, bool *looks_different) {
	struct dmg_layer *layer = targets->layer;
	for (size_t i = 0; i < targets->count; i++) {
		struct dmg_sprite_details *details = &layer->details.items[targets->indices[i]];
		const size_t element = targets->first + targets->elements[i];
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

static int32_t corner_inside(int32_t x, int32_t y) {
	return dmg_pack_point(
		dmg_min(dmg_max(x, 0), DMG_MAX_SIDE), dmg_min(dmg_max(y, 0), DMG_MAX_SIDE));
}

static void assign_looks(const struct targets *targets, const struct dmg_sprite_arrays *arrays) {
	for (size_t i = 0; i < targets->count; i++) {
		struct dmg_pose *pose = &targets->layer->poses.items[targets->indices[i]];
		const size_t element = targets->first + targets->elements[i];
		if (arrays->opacity != NULL) {
			pose->color = (pose->color & 0xffffff) | (uint32_t)arrays->opacity[element] << 24;
		}
		if (arrays->tint != NULL) {
			pose->color = (pose->color & 0xff000000) | (arrays->tint[element] & 0xffffff);
		}
		if (arrays->filter != NULL) {
			targets->layer->details.items[targets->indices[i]].filter =
				(uint8_t)arrays->filter[element];
		}
		if (arrays->source != NULL) {
			const pixman_box32_t source = arrays->source[element];
			pose->source_start = corner_inside(source.x1, source.y1);
			pose->source_end = corner_inside(source.x2, source.y2);
		}
	}
}

enum dmg_status dmg_layer_assign(struct dmg_layer *layer, const dmg_sprite_id *ids,
	const struct dmg_sprite_arrays *arrays, size_t first, size_t count,
	struct dmg_assignment *out) {
	struct floats floats;
	read_floats(&floats, arrays, first, count);
	const struct dmg_sprite *const sprites = layer->sprites.items;
	const size_t slots = layer->sprites.count;
	const dmg_image_id *const images = arrays->image;
	uint32_t refused = floats.refused;
	for (size_t i = 0; arrays->filter != NULL && i < count; i++) {
		refused |= (uint32_t)((unsigned)arrays->filter[first + i] > DMG_FILTER_BILINEAR) << i;
	}
	enum dmg_status fault = DMG_OK;
	struct targets targets;
	size_t passed = 0;
	for (uint32_t i = 0; i < count; i++) {
		const dmg_sprite_id id = ids[first + i];
		const uint32_t index = (uint32_t)id;
		if (index >= slots || !dmg_handle_matches(id, sprites[index].generation) ||
			(images != NULL && dmg_layer_find_image(layer, images[first + i]) == NULL)) {
			fault = DMG_ERROR_STALE_HANDLE;
		} else if ((refused >> i & 1) != 0) {
			fault = DMG_ERROR_INVALID;
		} else {
			out->indices[passed] = index;
			targets.elements[passed++] = i;
		}
	}
	targets.layer = layer;
	targets.indices = out->indices;
	targets.first = first;
	targets.count = out->count = passed;
	memset(out->looks_different, 0, sizeof(out->looks_different));

	assign_positions(&targets, floats.columns[X], count, offsetof(struct dmg_sprite, x));
	assign_positions(&targets, floats.columns[Y], count, offsetof(struct dmg_sprite, y));
	if (arrays->visible != NULL || arrays->image != NULL || arrays->z != NULL) {
		assign_details(&targets, arrays, out->looks_different);
	}
	for (enum column column = ANGLE; column < COLUMNS; column++) {
		scatter(&targets, floats.columns[column], layer->poses.items, sizeof(struct dmg_pose),
			(column - ANGLE) * sizeof(float));
	}
	if (arrays->opacity != NULL || arrays->tint != NULL || arrays->filter != NULL ||
		arrays->source != NULL) {
		assign_looks(&targets, arrays);
	}
	return fault;
}
