/* Compares a draw list with its model. Nothing but fixture_create() allocates. */
#include "fixture.h"

#include <stdlib.h>

enum {
	MAX_RANGE_QUERIES = 3
};

struct list_fixture *fixture_create(int32_t pitch) {
	struct list_fixture *f = calloc(1, sizeof(*f));
	require(f != NULL, "no memory for a fixture");
	const struct dmg_accumulator_options options = {.size = sizeof(options), .exact_boxes = 100000};
	require_ok(
		dmg_accumulator_create(MASK_WIDTH * pitch, MASK_HEIGHT * pitch, &options, &f->damage));
	require_ok(dmg_draw_list_create(&f->list));
	f->pitch = pitch;
	f->model = &f->models[0];
	f->last = &f->models[1];
	return f;
}

void fixture_destroy(struct list_fixture *f) {
	dmg_draw_list_destroy(f->list);
	dmg_accumulator_destroy(f->damage);
	free(f);
}

void fixture_add(struct list_fixture *f, struct dmg_item item) {
	dmg_draw_list_add(f->list, &item);
	model_add(f->model, &item, f->pitch);
}

void fixture_add_mesh(struct list_fixture *f, const struct dmg_mesh *mesh) {
	dmg_draw_list_add_mesh(f->list, mesh);
	model_add_mesh(f->model, mesh, f->pitch);
}

void fixture_begin_group(struct list_fixture *f, uint64_t key) {
	dmg_draw_list_begin_group(f->list, key);
	model_begin_group(f->model, key);
}

void fixture_end_group(struct list_fixture *f) {
	dmg_draw_list_end_group(f->list);
	model_end_group(f->model);
}

static bool has_dropped_frame(const struct list_fixture *f) {
	return f->status != DMG_OK || f->last_status != DMG_OK;
}

bool fixture_keep_group(struct list_fixture *f, uint64_t key) {
	struct model_group *group = model_find_group(f->model, f->last, key);
	if (!dmg_draw_list_keep_group(f->list, key)) {
		require(group == NULL || has_dropped_frame(f) || f->memory_can_fail, "a group is not kept");
		return false;
	}
	require(group != NULL, "a group is kept that cannot be");
	model_keep_group(f->model, f->last, group);
	return true;
}

void fixture_damage_texture(struct list_fixture *f, uint64_t texture) {
	dmg_draw_list_damage_texture(f->list, texture);
	f->texture_versions[texture % FIXTURE_TEXTURES]++;
}

/* What the primitive reads when it is drawn. */
static uint32_t sampled_color(const struct list_fixture *f, const struct primitive *primitive) {
	struct random random = {primitive->texture * 0x2545f4914f6cdd1dU +
		f->texture_versions[primitive->texture % FIXTURE_TEXTURES] +
		(primitive->always_changes ? (uint64_t)f->frame << 32 : 0)};
	return random_next(&random);
}

/* Draws every primitive if `tags` is NULL. */
static void paint(const struct list_fixture *f, struct picture *picture, const struct mask *clip,
	const struct dmg_tags *tags) {
	picture_clear(picture, clip);
	const struct primitive *primitive = f->last->primitives, *end = primitive + f->last->count;
	for (size_t i = 0; i < (tags == NULL ? 1 : tags->count); i++) {
		while (tags != NULL && primitive < end && primitive->tag != tags->items[i]) {
			primitive++;
		}
		for (; primitive < end && (tags == NULL || primitive->tag == tags->items[i]); primitive++) {
			picture_blend(picture, &primitive->mask, clip, primitive->color ^ primitive->sampled);
		}
	}
}

/* Damage must lie where this picture differs between two frames. */
static struct picture paint_bounds(const struct model *model, int32_t pitch) {
	struct picture picture = {0};
	for (size_t i = 0; i < model->count; i++) {
		const struct primitive *primitive = &model->primitives[i];
		if (primitive->first == 0) {
			const struct mask mask = rasterize_box(primitive->bounds, pitch);
			picture_blend(&picture, &mask, &mask,
				primitive->bounds_color ^ primitive->sampled ^ primitive->kept_id);
		}
	}
	return picture;
}

static struct mask rasterize_boxes(struct dmg_boxes boxes, int32_t pitch) {
	struct mask all = {0};
	for (size_t i = 0; i < boxes.count; i++) {
		const struct mask mask = rasterize_box(boxes.items[i], pitch);
		for (int y = 0; y < MASK_HEIGHT; y++) {
			all.rows[y] |= mask.rows[y];
		}
	}
	return all;
}

static bool query_succeeded(const struct list_fixture *f, enum dmg_status status) {
	require(status == f->last_status || (f->memory_can_fail && status == DMG_ERROR_NO_MEMORY),
		"a query gave \"%s\", not \"%s\"", dmg_status_text(status),
		dmg_status_text(f->last_status));
	return status == DMG_OK;
}

void fixture_check_queries(struct list_fixture *f, struct dmg_boxes boxes) {
	struct dmg_tags tags;
	if (query_succeeded(f, dmg_draw_list_query_tags(f->list, boxes, &tags))) {
		model_check_tags(f->last, boxes, tags, f->pitch);
	}
	for (size_t i = 0; i < boxes.count && i < MAX_RANGE_QUERIES; i++) {
		struct dmg_index_ranges ranges;
		if (query_succeeded(f, dmg_draw_list_query_indices(f->list, boxes.items[i], &ranges))) {
			model_check_ranges(f->last, boxes.items[i], ranges, f->pitch);
		}
	}
}

struct dmg_boxes fixture_end_frame(struct list_fixture *f) {
	dmg_accumulator_clear(f->damage);
	dmg_draw_list_end_frame(f->list, f->damage);
	const bool damages_all = has_dropped_frame(f);
	const bool is_exact = !damages_all && !f->is_crowded && !f->memory_can_fail;
	require(!damages_all || dmg_accumulator_is_full(f->damage),
		"a dropped frame, or the next, does not damage everything");
	struct model *const ended = f->model;
	for (size_t i = 0; i < ended->count; i++) {
		ended->primitives[i].sampled = sampled_color(f, &ended->primitives[i]);
	}
	const struct picture before = paint_bounds(f->last, f->pitch);
	const struct picture after = paint_bounds(ended, f->pitch);
	for (size_t i = 0; i < ended->count; i++) {
		ended->primitives[i].kept_id = 0;
	}
	f->model = f->last;
	f->last = ended;
	model_clear(f->model);
	f->last_status = f->status;
	f->status = DMG_OK;
	f->frame++;

	const struct dmg_boxes boxes = dmg_accumulator_boxes(f->damage);
	const struct mask damage = rasterize_boxes(boxes, f->pitch);
	const struct mask everywhere = rasterize_box(EVERYWHERE, f->pitch);
	struct dmg_tags tags;
	const bool has_tags = query_succeeded(f, dmg_draw_list_query_tags(f->list, boxes, &tags));
	paint(f, &f->screen, &damage, has_tags ? &tags : NULL);
	struct picture full;
	paint(f, &full, &everywhere, NULL);
	for (int32_t y = 0; y < MASK_HEIGHT; y++) {
		for (int32_t x = 0; x < MASK_WIDTH; x++) {
			const bool is_damaged = damage.rows[y] >> x & 1;
			require(f->screen.pixels[y][x] == full.pixels[y][x], "frame %u: %d,%d is %s", f->frame,
				x * f->pitch, y * f->pitch, is_damaged ? "repainted wrongly" : "stale");
			require(!is_exact || !is_damaged || before.pixels[y][x] != after.pixels[y][x],
				"frame %u: %d,%d is damaged for no reason", f->frame, x * f->pitch, y * f->pitch);
		}
	}
	fixture_check_queries(f, boxes);
	return boxes;
}
