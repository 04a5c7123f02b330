/* The model of a draw list's frame. It never calls the library. */
#include "model.h"

#include <math.h>
#include <string.h>

#define HASH(seed, value) hash((seed), &(value), sizeof(value))

static uint32_t hash(uint32_t seed, const void *bytes, size_t count) {
	struct random random = {seed + ((uint64_t)count << 32)};
	for (size_t i = 0; i < count; i++) {
		random.state = (random.state ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
	}
	return random_next(&random);
}

static struct primitive *append(struct model *model) {
	require(model->count < MODEL_MAX_PRIMITIVES, "the model is full");
	if (model->depth > 0) {
		model->groups[model->group_count - 1].end++;
	}
	return &model->primitives[model->count++];
}

void model_clear(struct model *model) {
	model->count = 0;
	model->group_count = 0;
	model->depth = 0;
}

void model_add(struct model *model, const struct dmg_item *item, int32_t pitch) {
	const uint32_t color = hash(HASH(0, item->box), item->bytes, item->byte_count);
	*append(model) = (struct primitive){.tag = item->tag,
		.texture = item->texture,
		.always_changes = item->always_changes,
		.color = color,
		.mask = rasterize_box(item->box, pitch),
		.bounds = item->box,
		.bounds_color = color};
}

static const uint8_t *vertex_at(const struct dmg_mesh *mesh, size_t place) {
	const uint8_t *source = (const uint8_t *)mesh->indices + place * mesh->index_size;
	uint16_t narrow = 0;
	uint32_t wide = 0;
	memcpy(mesh->index_size == 2 ? (void *)&narrow : &wide, source, mesh->index_size);
	return (const uint8_t *)mesh->vertices + (narrow + wide) * mesh->vertex_size;
}

static struct point position_at(const struct dmg_mesh *mesh, size_t place) {
	float p[2];
	memcpy(p, vertex_at(mesh, place) + mesh->position_offset, sizeof(p));
	return (struct point){
		((double)p[0] - mesh->origin_x) * (mesh->scale_x == 0 ? 1 : mesh->scale_x),
		((double)p[1] - mesh->origin_y) * (mesh->scale_y == 0 ? 1 : mesh->scale_y)};
}

/* The vertices' box and a margin, within the scissor. A wild vertex gives the whole scissor. */
static pixman_box32_t mesh_bounds(const struct dmg_mesh *mesh, size_t index_count) {
	const double margin = 2, wild = 1e5;
	struct point low = {wild, wild}, high = {-wild, -wild};
	for (size_t i = 0; i < index_count; i++) {
		const struct point p = position_at(mesh, i);
		if (!(fabs(p.x) < wild && fabs(p.y) < wild)) {
			return mesh->scissor;
		}
		low = (struct point){fmin(low.x, p.x), fmin(low.y, p.y)};
		high = (struct point){fmax(high.x, p.x), fmax(high.y, p.y)};
	}
	return BOX((int32_t)fmax(floor(low.x - margin), mesh->scissor.x1),
		(int32_t)fmax(floor(low.y - margin), mesh->scissor.y1),
		(int32_t)fmin(ceil(high.x + margin), mesh->scissor.x2),
		(int32_t)fmin(ceil(high.y + margin), mesh->scissor.y2));
}

void model_add_mesh(struct model *model, const struct dmg_mesh *mesh, int32_t pitch) {
	const size_t start = model->count, index_count = mesh->index_count / 3 * 3;
	const pixman_box32_t bounds = mesh_bounds(mesh, index_count);
	const uint32_t state = hash(1, mesh->bytes, mesh->byte_count);
	const float transform[] = {mesh->origin_x, mesh->origin_y, mesh->scale_x, mesh->scale_y};
	uint32_t whole = HASH(HASH(HASH(state, mesh->scissor), transform), mesh->index_size);
	for (uint32_t first = 0; first < index_count; first += 3) {
		struct point corners[3];
		uint32_t color = state;
		for (size_t i = 0; i < 3; i++) {
			corners[i] = position_at(mesh, first + i);
			color = hash(color, vertex_at(mesh, first + i), mesh->vertex_size);
		}
		*append(model) = (struct primitive){.tag = mesh->tag,
			.texture = mesh->texture,
			.is_triangle = true,
			.first = first,
			.color = HASH(color, corners),
			.mask = rasterize_triangle(corners, mesh->scissor, pitch),
			.bounds = bounds};
		whole = HASH(whole, color);
	}
	whole = hash(whole, mesh->indices, index_count * mesh->index_size);
	for (size_t i = start; i < model->count; i++) {
		model->primitives[i].bounds_color = whole;
	}
}

void model_begin_group(struct model *model, uint64_t key) {
	if (model->depth++ == 0) {
		require(model->group_count < MODEL_MAX_GROUPS, "the model has too many groups");
		model->groups[model->group_count++] =
			(struct model_group){key, model->count, model->count, false};
	}
}

void model_end_group(struct model *model) {
	model->depth -= model->depth > 0;
}

struct model_group *model_find_group(const struct model *model, struct model *last, uint64_t key) {
	struct model_group *found = NULL;
	int matches = 0;
	for (size_t i = 0; i < last->group_count; i++) {
		if (last->groups[i].key == key) {
			found = &last->groups[i];
			matches++;
		}
	}
	return matches == 1 && !found->was_kept && model->depth == 0 ? found : NULL;
}

void model_keep_group(struct model *model, struct model *last, struct model_group *group) {
	group->was_kept = true;
	model_begin_group(model, group->key);
	for (size_t i = group->start; i < group->end; i++) {
		last->primitives[i].kept_id = (uint32_t)i + 1;
		*append(model) = last->primitives[i];
	}
	model_end_group(model);
}

static bool boxes_overlap(pixman_box32_t a, pixman_box32_t b) {
	return a.x1 < a.x2 && a.y1 < a.y2 && b.x1 < b.x2 && b.y1 < b.y2 && a.x1 < b.x2 && b.x1 < a.x2 &&
		a.y1 < b.y2 && b.y1 < a.y2;
}

enum contact {
	CONTACT_NONE,
	CONTACT_POSSIBLE,
	CONTACT_CERTAIN,
};

static enum contact find_contact(
	const struct primitive *primitive, struct dmg_boxes boxes, int32_t pitch) {
	enum contact contact = CONTACT_NONE;
	for (size_t i = 0; i < boxes.count; i++) {
		if (!boxes_overlap(primitive->bounds, boxes.items[i])) {
			continue;
		}
		if (!primitive->is_triangle) {
			return CONTACT_CERTAIN;
		}
		const struct mask mask = rasterize_box(boxes.items[i], pitch);
		for (int y = 0; y < MASK_HEIGHT; y++) {
			if ((mask.rows[y] & primitive->mask.rows[y]) != 0) {
				return CONTACT_CERTAIN;
			}
		}
		contact = CONTACT_POSSIBLE;
	}
	return contact;
}

void model_check_tags(
	const struct model *model, struct dmg_boxes boxes, struct dmg_tags tags, int32_t pitch) {
	size_t next = 0;
	for (size_t i = 0; i < model->count; i++) {
		const struct primitive *primitive = &model->primitives[i];
		if (next > 0 && tags.items[next - 1] == primitive->tag) {
			continue;
		}
		const enum contact contact = find_contact(primitive, boxes, pitch);
		if (contact != CONTACT_NONE && next < tags.count && tags.items[next] == primitive->tag) {
			next++;
		} else {
			require(contact != CONTACT_CERTAIN, "the tag of primitive %zu is missing", i);
		}
	}
	require(next == tags.count, "tag %zu of %zu is repeated, out of order or outside the boxes",
		next, tags.count);
}

static bool range_is_at(
	struct dmg_index_range range, uint32_t offset, const struct primitive *primitive) {
	return range.tag == primitive->tag && (range.count > 0) == primitive->is_triangle &&
		(range.count == 0 || range.first + offset == primitive->first);
}

void model_check_ranges(
	const struct model *model, pixman_box32_t box, struct dmg_index_ranges ranges, int32_t pitch) {
	size_t next = 0;
	uint32_t offset = 0;
	for (size_t i = 0; i < model->count; i++) {
		const struct primitive *primitive = &model->primitives[i];
		const enum contact contact = find_contact(primitive, BOXES(box), pitch);
		if (contact == CONTACT_NONE || next == ranges.count ||
			!range_is_at(ranges.items[next], offset, primitive)) {
			require(contact != CONTACT_CERTAIN, "primitive %zu is in no range", i);
			continue;
		}
		offset += primitive->is_triangle ? 3 : 0;
		if (offset == ranges.items[next].count) {
			next++;
			offset = 0;
		}
	}
	require(next == ranges.count, "range %zu of %zu is repeated, out of order or outside the box",
		next, ranges.count);
}

void picture_blend(
	struct picture *picture, const struct mask *shape, const struct mask *clip, uint32_t color) {
	for (int y = 0; y < MASK_HEIGHT; y++) {
		for (uint64_t bits = shape->rows[y] & clip->rows[y]; bits != 0; bits &= bits - 1) {
			uint32_t *pixel = &picture->pixels[y][__builtin_ctzll(bits)];
			*pixel = (*pixel ^ *pixel >> 15) * 0x2c1b3c6dU + color;
		}
	}
}

void picture_clear(struct picture *picture, const struct mask *clip) {
	for (int y = 0; y < MASK_HEIGHT; y++) {
		for (uint64_t bits = clip->rows[y]; bits != 0; bits &= bits - 1) {
			picture->pixels[y][__builtin_ctzll(bits)] = 0;
		}
	}
}
