/* Adding, changing and removing sprites, and the damage that this makes. */
#include <math.h>

#include "base/options.h"
#include "region/lanes.h"
#include "sprite/layer.h"

enum {
	SUBPIXELS = 256,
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
	pixman_box32_t boxes[DAMAGE_BATCH];
};

static void start_changes(struct changes *changes, struct dmg_layer *layer) {
	changes->layer = layer;
	changes->count = changes->total = 0;
}

static void flush_changes(struct changes *changes) {
	if (changes->count > 0) {
		changes->total += changes->count;
		dmg_accumulator_expect(changes->layer->damage, changes->total);
		dmg_layer_add_damage(changes->layer, changes->boxes, changes->count);
		changes->count = 0;
	}
}

/* Rounds up, which keeps every position on its own side of each pixel centre. */
static dmg_lanes to_subpixels(dmg_float_lanes positions) {
	const dmg_float_lanes scaled = positions * (float)SUBPIXELS;
	const dmg_lanes whole = __builtin_convertvector(scaled, dmg_lanes);
	return whole - (__builtin_convertvector(whole, dmg_float_lanes) < scaled);
}

static int32_t to_clamped_subpixels(float position) {
	return to_subpixels((dmg_float_lanes){fminf(fmaxf(position, -furthest), furthest)})[0];
}

/* The first pixels whose centres are at or after the positions. */
static dmg_lanes to_pixels(dmg_lanes subpixels) {
	return (subpixels + (SUBPIXELS / 2 - 1)) >> 8;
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

/* Works out the sprite's bounds anew. `looks_different` damages them even if they stay. */
static void refresh(struct changes *changes, uint32_t index, bool looks_different) {
	struct dmg_layer *layer = changes->layer;
	struct dmg_sprite *sprite = &layer->sprites.items[index];
	const struct dmg_plane *plane = &layer->images.items[sprite->image].plane;
	const pixman_box32_t old = sprite->bounds;
	const dmg_lanes at = to_pixels((dmg_lanes){sprite->x, sprite->y});
	sprite->bounds = layer->details.items[index].visible
		? dmg_box_from_rect(at[0], at[1], plane->width, plane->height)
		: (pixman_box32_t){0, 0, 0, 0};
	const bool has_moved = !dmg_box_equal(old, sprite->bounds);
	if (!has_moved && !looks_different) {
		return;
	}
	layer->sprite_area += dmg_box_area(sprite->bounds) - dmg_box_area(old);
	if (has_moved && layer->grid_is_current) {
		refile(layer, index);
	}
	if (changes->count + 2 > DAMAGE_BATCH) {
		flush_changes(changes);
	}
	changes->boxes[changes->count++] = old;
	if (has_moved) {
		changes->boxes[changes->count++] = sprite->bounds;
	}
}

/* Applies element `i` of the arrays. */
static enum dmg_status update_one(
	struct changes *changes, dmg_sprite_id id, const struct dmg_sprite_arrays *arrays, size_t i) {
	struct dmg_layer *layer = changes->layer;
	struct dmg_sprite *sprite = find_sprite(layer, id);
	if (sprite == NULL ||
		(arrays->image != NULL && dmg_layer_find_image(layer, arrays->image[i]) == NULL)) {
		return DMG_ERROR_STALE_HANDLE;
	}
	if ((arrays->x != NULL && !isfinite(arrays->x[i])) ||
		(arrays->y != NULL && !isfinite(arrays->y[i]))) {
		return DMG_ERROR_INVALID;
	}

	struct dmg_sprite_details *details = &layer->details.items[(uint32_t)id];
	bool looks_different = false;
	sprite->x = arrays->x != NULL ? to_clamped_subpixels(arrays->x[i]) : sprite->x;
	sprite->y = arrays->y != NULL ? to_clamped_subpixels(arrays->y[i]) : sprite->y;
	details->visible = arrays->visible != NULL ? arrays->visible[i] : details->visible;
	if (arrays->image != NULL && sprite->image != (uint32_t)arrays->image[i]) {
		layer->images.items[sprite->image].sprites--;
		sprite->image = (uint32_t)arrays->image[i];
		layer->images.items[sprite->image].sprites++;
		looks_different = true;
	}
	if (arrays->z != NULL && details->z != arrays->z[i]) {
		details->z = arrays->z[i];
		layer->order_is_current = false;
		looks_different = true;
	}
	refresh(changes, (uint32_t)id, looks_different);
	return DMG_OK;
}

/*
 * The common case, in a loop of its own: visible sprites that only move. Returns where it stopped,
 * which is early if a sprite needs the general way or the batch is full.
 */
static size_t move_run(struct changes *changes, const dmg_sprite_id *ids, const float *xs,
	const float *ys, size_t first, size_t count) {
	struct dmg_layer *layer = changes->layer;
	struct dmg_sprite *const sprites = layer->sprites.items;
	const size_t slots = layer->sprites.count;
	const size_t room = (DAMAGE_BATCH - changes->count) / 2;
	const size_t end = count - first > room ? first + room : count;
	const bool wants_damage = !dmg_accumulator_is_full(layer->damage);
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

static enum dmg_status update(struct dmg_layer *layer, const dmg_sprite_id *sprites, size_t count,
	const struct dmg_sprite_arrays *arrays) {
	const bool only_moves = arrays->x != NULL && arrays->y != NULL && arrays->image == NULL &&
		arrays->z == NULL && arrays->visible == NULL;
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
	return status != DMG_OK ? status : update(layer, sprites, count, &read);
}

enum dmg_status dmg_sprite_move(struct dmg_layer *layer, dmg_sprite_id sprite, float x, float y) {
	return update(layer, &sprite, 1, &(struct dmg_sprite_arrays){.x = &x, .y = &y});
}

enum dmg_status dmg_sprite_set_z(struct dmg_layer *layer, dmg_sprite_id sprite, int32_t z) {
	return update(layer, &sprite, 1, &(struct dmg_sprite_arrays){.z = &z});
}

enum dmg_status dmg_sprite_set_visible(
	struct dmg_layer *layer, dmg_sprite_id sprite, bool visible) {
	return update(layer, &sprite, 1, &(struct dmg_sprite_arrays){.visible = &visible});
}

enum dmg_status dmg_sprite_set_image(
	struct dmg_layer *layer, dmg_sprite_id sprite, dmg_image_id image) {
	return update(layer, &sprite, 1, &(struct dmg_sprite_arrays){.image = &image});
}

/* After four billion sprites, numbers the living ones from zero again, in the same order. */
static bool renumber(struct dmg_layer *layer) {
	if (!DMG_RESERVE(&layer->sorted, 2 * layer->sprites.count)) {
		return false;
	}
	for (uint32_t index = 0; index < layer->sprites.count; index++) {
		layer->sorted.items[index] =
			(struct dmg_sort_item){layer->details.items[index].serial, index};
	}
	dmg_sort(layer->sorted.items, layer->sprites.count);
	for (layer->next_serial = 0; layer->next_serial < layer->sprites.count; layer->next_serial++) {
		layer->details.items[layer->sorted.items[layer->next_serial].value].serial =
			layer->next_serial;
	}
	return true;
}

static bool ensure_free_slot(struct dmg_layer *layer) {
	if (layer->free_sprite != 0) {
		return true;
	}
	const size_t count = layer->sprites.count + 1;
	if (!DMG_RESERVE(&layer->sprites, count) || !DMG_RESERVE(&layer->details, count)) {
		return false;
	}
	layer->sprites.items[count - 1] = (struct dmg_sprite){0};
	layer->details.items[count - 1] = (struct dmg_sprite_details){0};
	layer->sprites.count = count;
	layer->free_sprite = (uint32_t)count;
	return true;
}

enum dmg_status dmg_sprite_add(
	struct dmg_layer *layer, dmg_image_id image, float x, float y, dmg_sprite_id *out) {
	struct dmg_layer_image *shown = dmg_layer_find_image(layer, image);
	if (shown == NULL) {
		return DMG_ERROR_STALE_HANDLE;
	}
	if (out == NULL || !isfinite(x) || !isfinite(y)) {
		return DMG_ERROR_INVALID;
	}
	if (layer->sprite_count == DMG_MAX_SPRITES) {
		return DMG_ERROR_TOO_MANY_SPRITES;
	}
	if (!ensure_free_slot(layer) || (layer->next_serial == UINT32_MAX && !renumber(layer))) {
		return DMG_ERROR_NO_MEMORY;
	}
	const uint32_t index = layer->free_sprite - 1;
	struct dmg_sprite *sprite = &layer->sprites.items[index];
	layer->free_sprite = layer->details.items[index].next_free;
	layer->details.items[index] = (struct dmg_sprite_details){.serial = layer->next_serial++};
	*sprite = (struct dmg_sprite){.image = (uint32_t)image, .generation = sprite->generation + 1};
	shown->sprites++;
	layer->sprite_count++;
	layer->order_is_current = false;
	*out = dmg_handle(sprite->generation, index);
	const bool visible = true;
	return update(
		layer, out, 1, &(struct dmg_sprite_arrays){.x = &x, .y = &y, .visible = &visible});
}

enum dmg_status dmg_sprite_remove(struct dmg_layer *layer, dmg_sprite_id sprite) {
	const enum dmg_status status = dmg_sprite_set_visible(layer, sprite, false);
	if (status != DMG_OK) {
		return status;
	}
	const uint32_t index = (uint32_t)sprite;
	layer->images.items[layer->sprites.items[index].image].sprites--;
	layer->sprites.items[index].generation++;
	layer->details.items[index].next_free = layer->free_sprite;
	layer->free_sprite = index + 1;
	layer->sprite_count--;
	// The slot stays in layer->order, with empty bounds, until a new sprite makes that stale.
	return DMG_OK;
}
