#include "renderer.h"

#include <string.h>

#include "fixture.h"
#include "model_pixels.h"

int64_t copy_boxes(uint32_t *to, const uint32_t *from, struct dmg_boxes boxes) {
	int64_t area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		for (int32_t y = boxes.items[i].y1; y < boxes.items[i].y2; y++) {
			for (int32_t x = boxes.items[i].x1; x < boxes.items[i].x2; x++, area++) {
				to[y * VIEW_SIDE + x] = from[y * VIEW_SIDE + x];
			}
		}
	}
	return area;
}

static uint32_t pixel_from_color(pixman_color_t color) {
	return (uint32_t)(color.alpha >> 8) << 24 | (uint32_t)(color.red >> 8) << 16 |
		(uint32_t)(color.green >> 8) << 8 | (uint32_t)(color.blue >> 8);
}

static struct texture texture_of(const struct dmg_draw *draw) {
	const struct dmg_mapping *mapping = draw->mapping;
	const struct dmg_fixed_rect crop = mapping->crop;
	return (struct texture){pixman_image_get_data(draw->image), mapping->buffer_width,
		mapping->buffer_height, pixman_image_get_format(draw->image) == PIXMAN_x8r8g8b8,
		mapping->transform, DMG_TRANSFORM_NORMAL, rect(crop.x, crop.y, crop.width, crop.height),
		mapping->filter};
}

static uint32_t source_pixel(
	const struct dmg_draw *draw, const struct view *view, int32_t x, int32_t y) {
	if (draw->kind == DMG_DRAW_CALLER) {
		return drawn_pixel(dmg_node_data(draw->node), view, draw->box, x, y);
	}
	if (draw->kind == DMG_DRAW_HOLE || !box_contains_point(draw->box, x, y)) {
		return 0;
	}
	if (draw->kind == DMG_DRAW_COLOR) {
		return pixel_from_color(draw->color);
	}
	const struct texture texture = texture_of(draw);
	return texture_pixel(&texture, draw->box, x, y);
}

static void draw_clip(
	const struct dmg_draw *draw, const struct view *view, uint32_t *pixels, bool blends) {
	const struct dmg_boxes clip = blends ? draw->blend_clip : draw->opaque_clip;
	for (size_t i = 0; i < clip.count; i++) {
		for (int32_t y = clip.items[i].y1; y < clip.items[i].y2; y++) {
			for (int32_t x = clip.items[i].x1; x < clip.items[i].x2; x++) {
				uint32_t *pixel = &pixels[y * VIEW_SIDE + x];
				*pixel = over(source_pixel(draw, view, x, y), draw->opacity, blends ? *pixel : 0);
			}
		}
	}
}

static bool is_in_view(pixman_box32_t box, const struct view *view) {
	return box.x1 >= 0 && box.x1 < box.x2 && box.x2 <= view->width && box.y1 >= 0 &&
		box.y1 < box.y2 && box.y2 <= view->height;
}

/* Returns the index after the draws from `first` up to the end of their group. */
static size_t render_draws(
	const struct dmg_plan *plan, size_t first, const struct view *view, uint32_t *pixels);

static size_t render_group(
	const struct dmg_plan *plan, size_t begin, const struct view *view, uint32_t *pixels) {
	const struct dmg_boxes clip = plan->draws[begin]->blend_clip;
	uint32_t saved[VIEW_PIXELS];
	copy_boxes(saved, pixels, clip);
	const size_t index = render_draws(plan, begin + 1, view, pixels);
	ck_assert_uint_lt(index, plan->draw_count);
	const struct dmg_draw *end = plan->draws[index];
	ck_assert(end->node == plan->draws[begin]->node && end->blend_clip.count == clip.count &&
		memcmp(end->blend_clip.items, clip.items, clip.count * sizeof(*clip.items)) == 0);
	for (size_t i = 0; i < clip.count; i++) {
		mix_group(pixels, saved, clip.items[i],
			&(struct group_mask){end->opacity, end->box, end->corner_radius});
	}
	return index;
}

static size_t render_draws(
	const struct dmg_plan *plan, size_t first, const struct view *view, uint32_t *pixels) {
	size_t i = first;
	for (; i < plan->draw_count && plan->draws[i]->kind != DMG_DRAW_END_GROUP; i++) {
		const struct dmg_draw *draw = plan->draws[i];
		if (draw->kind == DMG_DRAW_BEGIN_GROUP) {
			i = render_group(plan, i, view, pixels);
			continue;
		}
		blur(view, pixels, draw->backdrop_clip, draw->backdrop_radius);
		draw_clip(draw, view, pixels, false);
		draw_clip(draw, view, pixels, true);
	}
	return i;
}

static bool is_well_formed(const struct dmg_draw *draw, const struct view *view) {
	const struct dmg_boxes clips[] = {draw->opaque_clip, draw->blend_clip, draw->backdrop_clip};
	for (size_t i = 0; i < 3; i++) {
		for (size_t j = 0; j < clips[i].count; j++) {
			if (!is_in_view(clips[i].items[j], view)) {
				return false;
			}
		}
	}
	return true;
}

void render_plan(const struct dmg_plan *plan, const struct view *view, uint32_t *pixels) {
	for (size_t i = 0; i < plan->draw_count; i++) {
		if (!is_well_formed(plan->draws[i], view)) {
			ck_abort_msg("draw %zu of kind %d is malformed", i, plan->draws[i]->kind);
		}
	}
	uint32_t borrowed[VIEW_PIXELS];
	copy_boxes(borrowed, pixels, plan->borrowed);
	const struct dmg_draw background = {.kind = DMG_DRAW_COLOR,
		.box = {0, 0, view->width, view->height},
		.opaque_clip = plan->background,
		.opacity = 255,
		.color = plan->background_color};
	draw_clip(&background, view, pixels, false);
	ck_assert_uint_eq(render_draws(plan, 0, view, pixels), plan->draw_count);
	copy_boxes(pixels, borrowed, plan->borrowed);
}
