/* Applies new values to sprites: their bounds, their quads and the damage. */
#include "sprite/update.h"

#include "base/options.h"
#include "sprite/assign.h"
#include "sprite/lookup.h"

enum {
	/* A sprite that moves no further is damaged as one box, which wastes two tiny corners. */
	SHORT_MOVE = 4,
	BATCH_CAPACITY = 512,
};

/* Buffers the damage of one call on its way to the accumulator. */
struct damage_batch {
	struct dmg_layer *layer;
	size_t count, total;
	/* Whether everything is damaged already, so that boxes can be skipped. */
	bool is_full;
	pixman_box32_t boxes[BATCH_CAPACITY];
};

/* What a sprite's values resolve to. The bounds and the quad are zero if it shows nothing. */
struct placement {
	pixman_box32_t bounds;
	/* As in struct dmg_sprite. */
	uint32_t source;
	/* Only in a layer with poses. */
	struct dmg_quad quad;
};

static void flush(struct damage_batch *batch) {
	if (batch->count > 0) {
		batch->total += batch->count;
		dmg_accumulator_hint_count(batch->layer->damage, batch->total);
		dmg_layer_add_damage(batch->layer, batch->boxes, batch->count);
		batch->count = 0;
		batch->is_full = dmg_accumulator_is_full(batch->layer->damage);
	}
}

/* `quad` is NULL for a sprite that fills its bounds. */
static void add_damage(
	struct damage_batch *batch, const struct dmg_quad *quad, pixman_box32_t bounds) {
	if (batch->is_full) {
		return;
	}
	if (quad != NULL) {
		batch->count += dmg_quad_strips(batch->boxes + batch->count, quad, bounds);
	} else {
		batch->boxes[batch->count++] = bounds;
	}
}

static void place(struct placement *out, const struct dmg_layer *layer, uint32_t index) {
	const struct dmg_sprite *sprite = &layer->sprites.items[index];
	const struct dmg_sprite_details *details = &layer->details.items[index];
	const struct dmg_plane *image = &layer->images.items[details->image].plane;
	const int32_t width = details->visible ? image->width : 0, height = image->height;
	out->source = details->image;
	if (!layer->has_poses) {
		out->bounds = dmg_box_from_rect(
			dmg_first_pixel(sprite->x), dmg_first_pixel(sprite->y), width, height);
		return;
	}
	struct dmg_quad *quad = &out->quad;
	out->bounds =
		dmg_pose_to_quad(&layer->poses.items[index], sprite->x, sprite->y, width, height, quad);
	if (dmg_box_is_empty(out->bounds)) {
		*out = (struct placement){.source = details->image};
		return;
	}
	quad->image = details->image;
	if (!dmg_quad_is_blit(quad) || quad->source_width != width || quad->source_height != height) {
		out->source = DMG_SOURCE_IS_QUAD | index;
	}
}

bool dmg_layer_reserve_poses(struct dmg_layer *layer, size_t count) {
	const size_t words = count / 64 + 1;
	if (!DMG_RESERVE(&layer->poses, count) || !DMG_RESERVE(&layer->quads, count) ||
		!DMG_RESERVE(&layer->changed_quads, words)) {
		return false;
	}
	layer->poses.count = layer->quads.count = count;
	while (layer->changed_quads.count < words) {
		layer->changed_quads.items[layer->changed_quads.count++] = 0;
	}
	return true;
}

bool dmg_layer_enable_poses(struct dmg_layer *layer) {
	if (layer->has_poses) {
		return true;
	}
	layer->has_poses = dmg_layer_reserve_poses(layer, layer->sprites.count);
	for (uint32_t index = 0; layer->has_poses && index < layer->sprites.count; index++) {
		struct placement placement;
		layer->poses.items[index] = DMG_DEFAULT_POSE;
		place(&placement, layer, index);
		layer->quads.items[index] = placement.quad;
	}
	return layer->has_poses;
}

/* Stores element `i`, which has been validated, and damages the old and new positions. */
static void update_sprite(
	struct damage_batch *batch, uint32_t index, const struct dmg_sprite_arrays *arrays, size_t i) {
	struct dmg_layer *layer = batch->layer;
	struct dmg_sprite *sprite = &layer->sprites.items[index];
	struct dmg_quad *quad = layer->has_poses ? &layer->quads.items[index] : NULL;
	const bool needs_damage = dmg_sprite_assign(layer, index, arrays, i);
	struct placement next;
	place(&next, layer, index);
	const bool was_quad = dmg_source_is_quad(sprite->source);
	const bool is_quad = dmg_source_is_quad(next.source);
	layer->quad_sprite_count += (uint32_t)is_quad - (uint32_t)was_quad;
	sprite->source = next.source;

	const bool has_moved = quad != NULL ? memcmp(quad, &next.quad, sizeof(*quad)) != 0
										: !dmg_box_equal(sprite->bounds, next.bounds);
	if (has_moved || needs_damage) {
		add_damage(batch, was_quad ? quad : NULL, sprite->bounds);
	}
	if (!has_moved) {
		return;
	}
	add_damage(batch, is_quad ? &next.quad : NULL, next.bounds);
	layer->sprite_area += dmg_box_area(next.bounds) - dmg_box_area(sprite->bounds);
	sprite->bounds = next.bounds;
	if (quad != NULL) {
		*quad = next.quad;
		dmg_set_bit(layer->changed_quads.items, index);
	}
	if (index < layer->slots_in_grid) {
		dmg_grid_put(&layer->grid, index, sprite->bounds);
	}
}

/* Writes the damage of a move by (dx, dy, dx, dy). Returns the end of what it wrote. */
static pixman_box32_t *damage_move(pixman_box32_t *out, dmg_simd_i32 old, dmg_simd_i32 move) {
	if (dmg_simd_movemask((move < -SHORT_MOVE) | (move > SHORT_MOVE)) == 0) {
		const dmg_simd_i32 leading_edges = (move < 0) ^ (dmg_simd_i32) { 0, 0, -1, -1 };
		dmg_simd_store(out, old + (move & leading_edges));
		return out + (dmg_simd_movemask(move != 0) != 0);
	}
	dmg_simd_store(out, old);
	dmg_simd_store(out + 1, old + move);
	return out + 2;
}

/*
 * Fast path for visible sprites that only move, in a layer without poses. A box is one SIMD vector.
 * Returns where it stopped, which is early if a sprite needs the general path or the batch is full.
 */
static size_t move_sprites(struct damage_batch *batch, const dmg_sprite_id *ids, const float *xs,
	const float *ys, size_t first, size_t count) {
	struct dmg_layer *layer = batch->layer;
	// Copied to locals, since any store in the loop could alias them.
	struct dmg_sprite *const sprites = layer->sprites.items;
	const size_t slots = layer->sprites.count;
	const bool wants_damage = !batch->is_full;
	const size_t capacity = (BATCH_CAPACITY - batch->count) / 2;
	const size_t end = count - first > capacity ? first + capacity : count;
	pixman_box32_t *out = batch->boxes + batch->count;
	size_t i = first;
	for (; i < end; i++) {
		uint32_t index = (uint32_t)ids[i];
		const dmg_simd_f32 position = {xs[i], ys[i], xs[i], ys[i]};
		const dmg_simd_f32 magnitude = (dmg_simd_f32)((dmg_simd_i32)position & INT32_MAX);
		if (__builtin_expect(index >= slots || ids[i] >> 32 != sprites[index].generation, false)) {
			index = dmg_handles_find(&layer->sprite_handles, ids[i]);
			if (index == DMG_NO_SLOT) {
				break;
			}
		}
		struct dmg_sprite *sprite = &sprites[index];
		// A free slot has empty bounds too.
		if (dmg_simd_movemask(magnitude <= DMG_MAX_COORDINATE) != 0xf ||
			sprite->bounds.x1 == sprite->bounds.x2) {
			break;
		}
		const dmg_simd_i32 old = dmg_simd_load(&sprite->bounds);
		const dmg_simd_i32 subpixels = dmg_to_subpixels(position);
		const dmg_simd_i32 pixels = (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
		const dmg_simd_i32 move = pixels - (dmg_simd_i32){old[0], old[1], old[0], old[1]};
		sprite->x = subpixels[0];
		sprite->y = subpixels[1];
		dmg_simd_store(&sprite->bounds, old + move);
		if (wants_damage) {
			out = damage_move(out, old, move);
		}
		if (index < layer->slots_in_grid && dmg_simd_movemask(move != 0) != 0) {
			dmg_grid_put(&layer->grid, index, sprite->bounds);
		}
	}
	batch->count = (size_t)(out - batch->boxes);
	return i;
}

enum dmg_status dmg_layer_apply(struct dmg_layer *layer, const dmg_sprite_id *sprites, size_t count,
	const struct dmg_sprite_arrays *arrays) {
	if (dmg_arrays_set_poses(arrays) && !dmg_layer_enable_poses(layer)) {
		return DMG_ERROR_NO_MEMORY;
	}
	const bool only_moves = !layer->has_poses && arrays->x != NULL && arrays->y != NULL &&
		arrays->image == NULL && arrays->z == NULL && arrays->visible == NULL;
	// No initialiser, which would clear all the boxes.
	struct damage_batch batch;
	batch.layer = layer;
	batch.count = batch.total = 0;
	batch.is_full = dmg_accumulator_is_full(layer->damage);
	layer->has_unread_sprites = true;
	dmg_layer_expect_changes(layer, count);
	enum dmg_status first_error = DMG_OK;
	for (size_t i = 0; i < count;) {
		if (batch.count > BATCH_CAPACITY - 2 * DMG_MAX_STRIPS) {
			flush(&batch);
		}
		const size_t reached =
			only_moves ? move_sprites(&batch, sprites, arrays->x, arrays->y, i, count) : i;
		if (reached > i) {
			i = reached;
			continue;
		}
		const uint32_t index = dmg_handles_find(&layer->sprite_handles, sprites[i]);
		const enum dmg_status status =
			index != DMG_NO_SLOT ? dmg_sprite_validate(layer, arrays, i) : DMG_ERROR_STALE_HANDLE;
		if (status == DMG_OK) {
			update_sprite(&batch, index, arrays, i);
		} else if (first_error == DMG_OK) {
			first_error = status;
		}
		i++;
	}
	flush(&batch);
	return first_error;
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
