/* Gives sprites new values, and makes the damage of that. */
#include <math.h>

#include "base/options.h"
#include "region/lanes.h"
#include "sprite/layer.h"

enum {
	/* A sprite that moves no further is damaged as one box, which wastes two tiny corners. */
	SHORT_MOVE = 4,
	DAMAGE_BATCH = 512,
};

/* Far outside any target, and still an int32 in 1/256 pixel. */
static const float furthest = 4e6F;

/* The damage of one call, handed over in batches. */
struct changes {
	struct dmg_layer *layer;
	size_t count, total;
	/* Whether everything is damaged already. */
	bool is_full;
	pixman_box32_t boxes[DAMAGE_BATCH];
};

static void start_changes(struct changes *changes, struct dmg_layer *layer) {
	changes->layer = layer;
	changes->count = changes->total = 0;
	changes->is_full = dmg_accumulator_is_full(layer->damage);
}

static void flush_changes(struct changes *changes) {
	if (changes->count > 0) {
		changes->total += changes->count;
		dmg_accumulator_expect(changes->layer->damage, changes->total);
		dmg_layer_add_damage(changes->layer, changes->boxes, changes->count);
		changes->count = 0;
		changes->is_full = dmg_accumulator_is_full(changes->layer->damage);
	}
}

/* Rounds up, which keeps every position on its own side of each pixel centre. */
static dmg_lanes to_subpixels(dmg_float_lanes positions) {
	const dmg_float_lanes scaled = positions * (float)DMG_SUBPIXELS;
	const dmg_lanes whole = __builtin_convertvector(scaled, dmg_lanes);
	return whole - (__builtin_convertvector(whole, dmg_float_lanes) < scaled);
}

static int32_t to_clamped_subpixels(float position) {
	return to_subpixels((dmg_float_lanes){dmg_clamp_float(position, furthest)})[0];
}

/* The first pixels whose centres are at or after the positions. */
static dmg_lanes to_pixels(dmg_lanes subpixels) {
	return (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
}

static struct dmg_sprite *find_sprite(const struct dmg_layer *layer, dmg_sprite_id sprite) {
	const uint32_t index = (uint32_t)sprite;
	const bool found = index < layer->sprites.count &&
		dmg_handle_matches(sprite, layer->sprites.items[index].generation);
	return found ? &layer->sprites.items[index] : NULL;
}

static void refile(struct dmg_layer *layer, uint32_t index) {
	if (++layer->grid_changes > layer->sprites.count / 2 + 64 ||
		!dmg_grid_reserve(&layer->grid, layer->sprites.count)) {
		layer->grid_is_current = false;
	} else {
		dmg_grid_put(&layer->grid, index, layer->sprites.items[index].bounds);
	}
}

/* Writes the damage of a move by dx, dy, dx, dy, and returns the end of what it wrote. */
static inline pixman_box32_t *note_move(pixman_box32_t *out, dmg_lanes old, dmg_lanes move) {
	if (dmg_lanes_bits((move < -SHORT_MOVE) | (move > SHORT_MOVE)) == 0) {
		const dmg_lanes leading_edges = (move < 0) ^ (dmg_lanes) { 0, 0, -1, -1 };
		dmg_lanes_to_box(out, old + (move & leading_edges));
		return out + (dmg_lanes_bits(move != 0) != 0);
	}
	dmg_lanes_to_box(out, old);
	dmg_lanes_to_box(out + 1, old + move);
	return out + 2;
}

/* Works out the quad and bounds of a sprite in a layer with poses, and returns its ink. */
static inline uint32_t place_quad(
	const struct dmg_layer *layer, uint32_t index, struct dmg_quad *quad, pixman_box32_t *bounds) {
	const struct dmg_sprite *sprite = &layer->sprites.items[index];
	const struct dmg_sprite_details *details = &layer->details.items[index];
	const struct dmg_plane *plane = &layer->images.items[details->image].plane;
	if (details->visible &&
		dmg_pose_place(
			&layer->poses.items[index], sprite->x, sprite->y, plane->width, plane->height, quad)) {
		quad->image = details->image;
		*bounds = dmg_quad_bounds(quad);
		if (!dmg_box_is_empty(*bounds)) {
			const bool is_plain = dmg_quad_is_aligned(quad) && quad->color == UINT32_MAX &&
				quad->source_width == plane->width && quad->source_height == plane->height;
			return is_plain ? details->image : DMG_STYLED | index;
		}
	}
	*quad = (struct dmg_quad){0};
	*bounds = (pixman_box32_t){0};
	return details->image;
}

/* `quad` is NULL for a sprite that fills its bounds. */
static inline void note_place(
	struct changes *changes, const struct dmg_quad *quad, pixman_box32_t bounds) {
	if (quad != NULL && bounds.y2 - bounds.y1 >= DMG_MIN_HEIGHT_FOR_STRIPS) {
		changes->count += dmg_quad_strips(changes->boxes + changes->count, quad, bounds);
	} else {
		changes->boxes[changes->count++] = bounds;
	}
}

/* Works out the sprite's place anew. `looks_different` damages it even if it stays. */
static inline void refresh(struct changes *changes, uint32_t index, bool looks_different) {
	struct dmg_layer *layer = changes->layer;
	struct dmg_sprite *sprite = &layer->sprites.items[index];
	const struct dmg_sprite_details *details = &layer->details.items[index];
	pixman_box32_t bounds = {0};
	uint32_t ink = details->image;
	struct dmg_quad *const old_quad = layer->has_poses ? &layer->quads.items[index] : NULL;
	struct dmg_quad quad;
	bool has_changed;
	if (old_quad != NULL) {
		ink = place_quad(layer, index, &quad, &bounds);
		has_changed = quad.x != old_quad->x || memcmp(&quad, old_quad, sizeof(quad)) != 0;
	} else {
		const struct dmg_plane *plane = &layer->images.items[ink].plane;
		if (details->visible) {
			bounds = dmg_box_from_rect(dmg_first_pixel(sprite->x), dmg_first_pixel(sprite->y),
				plane->width, plane->height);
		}
		has_changed = !dmg_box_equal(bounds, sprite->bounds);
	}

	if ((has_changed || looks_different) && !changes->is_full) {
		if (changes->count + 2 * (size_t)DMG_MAX_STRIPS > DAMAGE_BATCH) {
			flush_changes(changes);
		}
		note_place(changes, (sprite->ink & DMG_STYLED) != 0 ? old_quad : NULL, sprite->bounds);
		if (has_changed) {
			note_place(changes, (ink & DMG_STYLED) != 0 ? &quad : NULL, bounds);
		}
	}
	layer->styled_count += ink / DMG_STYLED - sprite->ink / DMG_STYLED;
	sprite->ink = ink;
	if (!has_changed) {
		return;
	}
	layer->sprite_area += dmg_box_area(bounds) - dmg_box_area(sprite->bounds);
	sprite->bounds = bounds;
	if (old_quad != NULL) {
		*old_quad = quad;
		dmg_set_bit(layer->changed_quads.items, index);
	}
	if (layer->grid_is_current) {
		refile(layer, index);
	}
}

bool dmg_layer_reserve_poses(struct dmg_layer *layer, size_t count) {
	const size_t words = count / 64 + 1;
	if (!DMG_RESERVE(&layer->poses, count) || !DMG_RESERVE(&layer->quads, count) ||
		!DMG_RESERVE(&layer->changed_quads, words)) {
		return false;
	}
	while (layer->changed_quads.count < words) {
		layer->changed_quads.items[layer->changed_quads.count++] = 0;
	}
	return true;
}

bool dmg_layer_allow_poses(struct dmg_layer *layer) {
	if (layer->has_poses) {
		return true;
	}
	layer->has_poses = dmg_layer_reserve_poses(layer, layer->sprites.count);
	for (uint32_t index = 0; layer->has_poses && index < layer->sprites.count; index++) {
		pixman_box32_t same_bounds;
		layer->poses.items[index] = DMG_PLAIN_POSE;
		place_quad(layer, index, &layer->quads.items[index], &same_bounds);
	}
	return layer->has_poses;
}

/* Zero, unless the element is NaN or infinite. */
static inline float finiteness(const float *values, size_t i) {
	return values != NULL ? values[i] * 0 : 0;
}

static inline bool are_valid(const struct dmg_sprite_arrays *arrays, size_t i) {
	return finiteness(arrays->x, i) + finiteness(arrays->y, i) + finiteness(arrays->angle, i) +
			finiteness(arrays->scale_x, i) + finiteness(arrays->scale_y, i) +
			finiteness(arrays->origin_x, i) + finiteness(arrays->origin_y, i) ==
		0 &&
		(arrays->filter == NULL || (unsigned)arrays->filter[i] <= DMG_FILTER_BILINEAR);
}

static bool sets_pose(const struct dmg_sprite_arrays *arrays) {
	return arrays->angle != NULL || arrays->scale_x != NULL || arrays->scale_y != NULL ||
		arrays->origin_x != NULL || arrays->origin_y != NULL || arrays->opacity != NULL ||
		arrays->tint != NULL || arrays->source != NULL || arrays->filter != NULL;
}

static inline void read_clamped(float *out, const float *values, size_t i) {
	if (values != NULL) {
		*out = dmg_clamp_float(values[i], furthest);
	}
}

static uint16_t clamp_to_side(int32_t coordinate) {
	return (uint16_t)dmg_min(dmg_max(coordinate, 0), DMG_MAX_SIDE);
}

static inline void update_pose(
	struct dmg_pose *pose, const struct dmg_sprite_arrays *arrays, size_t i) {
	if (arrays->angle != NULL) {
		dmg_pose_turn(pose, arrays->angle[i]);
	}
	read_clamped(&pose->scale_x, arrays->scale_x, i);
	read_clamped(&pose->scale_y, arrays->scale_y, i);
	read_clamped(&pose->origin_x, arrays->origin_x, i);
	read_clamped(&pose->origin_y, arrays->origin_y, i);
	if (arrays->opacity != NULL) {
		pose->opacity = arrays->opacity[i];
	}
	if (arrays->tint != NULL) {
		pose->tint = arrays->tint[i] & 0xffffff;
	}
	if (arrays->filter != NULL) {
		pose->filter = (uint8_t)arrays->filter[i];
	}
	if (arrays->source != NULL) {
		pose->source[0] = clamp_to_side(arrays->source[i].x1);
		pose->source[1] = clamp_to_side(arrays->source[i].y1);
		pose->source[2] = clamp_to_side(arrays->source[i].x2);
		pose->source[3] = clamp_to_side(arrays->source[i].y2);
	}
}

/* Applies element `i` of the arrays. */
static inline enum dmg_status update_one(
	struct changes *changes, dmg_sprite_id id, const struct dmg_sprite_arrays *arrays, size_t i) {
	struct dmg_layer *layer = changes->layer;
	struct dmg_sprite *sprite = find_sprite(layer, id);
	if (sprite == NULL ||
		(arrays->image != NULL && dmg_layer_find_image(layer, arrays->image[i]) == NULL)) {
		return DMG_ERROR_STALE_HANDLE;
	}
	if (!are_valid(arrays, i)) {
		return DMG_ERROR_INVALID;
	}

	struct dmg_sprite_details *details = &layer->details.items[(uint32_t)id];
	bool looks_different = false;
	sprite->x = arrays->x != NULL ? to_clamped_subpixels(arrays->x[i]) : sprite->x;
	sprite->y = arrays->y != NULL ? to_clamped_subpixels(arrays->y[i]) : sprite->y;
	if (arrays->visible != NULL) {
		details->visible = arrays->visible[i];
	}
	if (arrays->image != NULL && details->image != (uint32_t)arrays->image[i]) {
		layer->images.items[details->image].sprites--;
		details->image = (uint32_t)arrays->image[i];
		layer->images.items[details->image].sprites++;
		looks_different = true;
	}
	if (arrays->z != NULL && details->z != arrays->z[i]) {
		details->z = arrays->z[i];
		layer->order_is_current = false;
		looks_different = true;
	}
	if (layer->has_poses) {
		update_pose(&layer->poses.items[(uint32_t)id], arrays, i);
	}
	refresh(changes, (uint32_t)id, looks_different);
	return DMG_OK;
}

/*
 * A loop of its own for visible sprites that only move, in a layer without poses. Returns where it
 * stopped, which is early if a sprite needs the general way or the batch is full.
 */
static size_t move_run(struct changes *changes, const dmg_sprite_id *ids, const float *xs,
	const float *ys, size_t first, size_t count) {
	struct dmg_layer *layer = changes->layer;
	struct dmg_sprite *const sprites = layer->sprites.items;
	const size_t slots = layer->sprites.count;
	const size_t room = (DAMAGE_BATCH - changes->count) / 2;
	const size_t end = count - first > room ? first + room : count;
	const bool wants_damage = !changes->is_full;
	pixman_box32_t *out = changes->boxes + changes->count;
	size_t i = first;
	for (; i < end; i++) {
		const uint32_t index = (uint32_t)ids[i];
		const dmg_float_lanes position = {xs[i], ys[i], xs[i], ys[i]};
		const dmg_float_lanes distance = (dmg_float_lanes)((dmg_lanes)position & INT32_MAX);
		if (index >= slots || dmg_lanes_bits(distance <= furthest) != 0xf) {
			break;
		}
		struct dmg_sprite *sprite = &sprites[index];
		// A free slot has empty bounds too.
		if (ids[i] >> 32 != sprite->generation || sprite->bounds.x1 == sprite->bounds.x2) {
			break;
		}
		const dmg_lanes old = dmg_lanes_from_box(&sprite->bounds);
		const dmg_lanes subpixels = to_subpixels(position);
		const dmg_lanes move = to_pixels(subpixels) - (dmg_lanes){old[0], old[1], old[0], old[1]};
		sprite->x = subpixels[0];
		sprite->y = subpixels[1];
		dmg_lanes_to_box(&sprite->bounds, old + move);
		if (wants_damage) {
			out = note_move(out, old, move);
		}
		if (layer->grid_is_current && dmg_lanes_bits(move != 0) != 0) {
			refile(layer, index);
		}
	}
	changes->count = (size_t)(out - changes->boxes);
	return i;
}

enum dmg_status dmg_layer_apply(struct dmg_layer *layer, const dmg_sprite_id *sprites, size_t count,
	const struct dmg_sprite_arrays *arrays) {
	if (sets_pose(arrays) && !dmg_layer_allow_poses(layer)) {
		return DMG_ERROR_NO_MEMORY;
	}
	const bool only_moves = !layer->has_poses && arrays->x != NULL && arrays->y != NULL &&
		arrays->image == NULL && arrays->z == NULL && arrays->visible == NULL;
	struct changes changes;
	start_changes(&changes, layer);
	enum dmg_status fault = DMG_OK;
	for (size_t i = 0; i < count;) {
		if (changes.count > DAMAGE_BATCH * 3 / 4) {
			flush_changes(&changes);
		}
		const size_t reached =
			only_moves ? move_run(&changes, sprites, arrays->x, arrays->y, i, count) : i;
		if (reached > i) {
			i = reached;
			continue;
		}
		const enum dmg_status status = update_one(&changes, sprites[i], arrays, i);
		fault = fault != DMG_OK ? fault : status;
		i++;
	}
	flush_changes(&changes);
	return fault;
}

enum dmg_status dmg_layer_update(struct dmg_layer *layer, const dmg_sprite_id *sprites,
	size_t count, const struct dmg_sprite_arrays *arrays) {
	if (arrays == NULL || (sprites == NULL && count > 0)) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_sprite_arrays read;
	const enum dmg_status status = dmg_options_read(&read, sizeof(read), arrays);
	return status != DMG_OK ? status : dmg_layer_apply(layer, sprites, count, &read);
}
