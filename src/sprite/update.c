/* Gives sprites new values, and makes the damage of that. */
#include "base/options.h"
#include "sprite/assign.h"

enum {
	/* A sprite that moves no further is damaged as one box, which wastes two tiny corners. */
	SHORT_MOVE = 4,
	DAMAGE_BATCH = 512,
};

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
		dmg_accumulator_hint_count(changes->layer->damage, changes->total);
		dmg_layer_add_damage(changes->layer, changes->boxes, changes->count);
		changes->count = 0;
		changes->is_full = dmg_accumulator_is_full(changes->layer->damage);
	}
}

/* The first pixels whose centres are at or after the positions. */
static dmg_simd_i32 to_pixels(dmg_simd_i32 subpixels) {
	return (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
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
static inline pixman_box32_t *note_move(pixman_box32_t *out, dmg_simd_i32 old, dmg_simd_i32 move) {
	if (dmg_simd_movemask((move < -SHORT_MOVE) | (move > SHORT_MOVE)) == 0) {
		const dmg_simd_i32 leading_edges = (move < 0) ^ (dmg_simd_i32) { 0, 0, -1, -1 };
		dmg_simd_to_box(out, old + (move & leading_edges));
		return out + (dmg_simd_movemask(move != 0) != 0);
	}
	dmg_simd_to_box(out, old);
	dmg_simd_to_box(out + 1, old + move);
	return out + 2;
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

/* `quad` is NULL in a layer without poses. */
static inline bool has_moved(const struct dmg_sprite *sprite, const struct dmg_quad *old_quad,
	const struct dmg_quad *quad, const pixman_box32_t *bounds) {
	return quad != NULL ? quad->x != old_quad->x || memcmp(quad, old_quad, sizeof(*quad)) != 0
						: !dmg_box_equal(*bounds, sprite->bounds);
}

/* Damages the old and new places of a batch, until everything is damaged. */
static inline void note_places(struct changes *changes, const struct dmg_assignment *assigned,
	const struct dmg_placed_sprites *placed, bool has_poses) {
	const struct dmg_layer *layer = changes->layer;
	for (size_t i = 0; i < assigned->count && !changes->is_full; i++) {
		const uint32_t index = assigned->indices[i];
		const struct dmg_sprite *sprite = &layer->sprites.items[index];
		const struct dmg_quad *old_quad = has_poses ? &layer->quads.items[index] : NULL;
		const struct dmg_quad *quad = has_poses ? &placed->quads[i] : NULL;
		const uint32_t ink = placed->inks[i];
		const bool has_changed = has_moved(sprite, old_quad, quad, &placed->bounds[i]);
		if (!has_changed && !assigned->looks_different[i]) {
			continue;
		}
		if (changes->count + 2 * (size_t)DMG_MAX_STRIPS > DAMAGE_BATCH) {
			flush_changes(changes);
		}
		note_place(changes, (sprite->ink & DMG_STYLED) != 0 ? old_quad : NULL, sprite->bounds);
		if (has_changed) {
			note_place(changes, (ink & DMG_STYLED) != 0 ? quad : NULL, placed->bounds[i]);
		}
	}
}

/* Quicker than dmg_box_area(), since a sprite's sides fit 32 bits. */
static inline uint64_t area_of(const pixman_box32_t *bounds) {
	return (uint64_t)(uint32_t)(bounds->x2 - bounds->x1) * (uint32_t)(bounds->y2 - bounds->y1);
}

/* Gives a batch its new places. The layer's fields are copied, as any store could alias them. */
static inline void store_places(struct dmg_layer *layer, const struct dmg_assignment *assigned,
	const struct dmg_placed_sprites *placed, bool has_poses) {
	struct dmg_sprite *const sprites = layer->sprites.items;
	struct dmg_quad *const quads = layer->quads.items;
	uint64_t *const changed_quads = layer->changed_quads.items;
	const size_t count = assigned->count;
	uint32_t moved[DMG_POSE_BATCH];
	size_t moved_count = 0;
	uint64_t area = layer->sprite_area;
	uint32_t styled_count = layer->styled_count;
	for (size_t i = 0; i < count; i++) {
		const uint32_t index = assigned->indices[i];
		struct dmg_sprite *sprite = &sprites[index];
		styled_count += placed->inks[i] / DMG_STYLED - sprite->ink / DMG_STYLED;
		sprite->ink = placed->inks[i];
		if (!has_moved(sprite, has_poses ? &quads[index] : NULL,
				has_poses ? &placed->quads[i] : NULL, &placed->bounds[i])) {
			continue;
		}
		area += area_of(&placed->bounds[i]) - area_of(&sprite->bounds);
		dmg_simd_to_box(&sprite->bounds, dmg_simd_from_box(&placed->bounds[i]));
		if (has_poses) {
			quads[index] = placed->quads[i];
			dmg_set_bit(changed_quads, index);
		}
		moved[moved_count++] = index;
	}
	layer->sprite_area = area;
	layer->styled_count = styled_count;
	for (size_t i = 0; i < moved_count && layer->grid_is_current; i++) {
		refile(layer, moved[i]);
	}
}

static void settle_posed(struct changes *changes, const struct dmg_assignment *assigned) {
	struct dmg_placed_sprites placed;
	dmg_poses_place(&placed, changes->layer, assigned->indices, assigned->count);
	note_places(changes, assigned, &placed, true);
	store_places(changes->layer, assigned, &placed, true);
}

static void settle_plain(struct changes *changes, const struct dmg_assignment *assigned) {
	struct dmg_layer *layer = changes->layer;
	struct dmg_placed_sprites placed;
	for (size_t i = 0; i < assigned->count; i++) {
		const struct dmg_sprite *sprite = &layer->sprites.items[assigned->indices[i]];
		const struct dmg_sprite_details *details = &layer->details.items[assigned->indices[i]];
		const struct dmg_plane *plane = &layer->images.items[details->image].plane;
		placed.bounds[i] = dmg_box_from_rect(dmg_first_pixel(sprite->x), dmg_first_pixel(sprite->y),
			details->visible ? plane->width : 0, plane->height);
		placed.inks[i] = details->image;
	}
	note_places(changes, assigned, &placed, false);
	store_places(layer, assigned, &placed, false);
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
		const dmg_simd_f32 position = {xs[i], ys[i], xs[i], ys[i]};
		const dmg_simd_f32 distance = (dmg_simd_f32)((dmg_simd_i32)position & INT32_MAX);
		if (index >= slots || dmg_simd_movemask(distance <= DMG_FURTHEST) != 0xf) {
			break;
		}
		struct dmg_sprite *sprite = &sprites[index];
		// A free slot has empty bounds too.
		if (ids[i] >> 32 != sprite->generation || sprite->bounds.x1 == sprite->bounds.x2) {
			break;
		}
		const dmg_simd_i32 old = dmg_simd_from_box(&sprite->bounds);
		const dmg_simd_i32 subpixels = dmg_to_subpixels(position);
		const dmg_simd_i32 move =
			to_pixels(subpixels) - (dmg_simd_i32){old[0], old[1], old[0], old[1]};
		sprite->x = subpixels[0];
		sprite->y = subpixels[1];
		dmg_simd_to_box(&sprite->bounds, old + move);
		if (wants_damage) {
			out = note_move(out, old, move);
		}
		if (layer->grid_is_current && dmg_simd_movemask(move != 0) != 0) {
			refile(layer, index);
		}
	}
	changes->count = (size_t)(out - changes->boxes);
	return i;
}

enum dmg_status dmg_layer_apply(struct dmg_layer *layer, const dmg_sprite_id *sprites, size_t count,
	const struct dmg_sprite_arrays *arrays) {
	if (dmg_arrays_set_poses(arrays) && !dmg_layer_allow_poses(layer)) {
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
		const size_t batch = only_moves	 ? 1
			: count - i < DMG_POSE_BATCH ? count - i
										 : DMG_POSE_BATCH;
		struct dmg_assignment assigned;
		const enum dmg_status status =
			dmg_layer_assign(layer, sprites, arrays, i, batch, &assigned);
		fault = fault != DMG_OK ? fault : status;
		if (layer->has_poses) {
			settle_posed(&changes, &assigned);
		} else {
			settle_plain(&changes, &assigned);
		}
		i += batch;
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
