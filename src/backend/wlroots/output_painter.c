/* With libdamage's renderer the scene's software painter does the work, and otherwise a plan. */
#include "output_painter.h"

#include <wlr/render/pixman.h>
#include <wlr/util/transform.h>

#include "base/box.h"
#include "plan_pass.h"
#include "renderer.h"
#include "source.h"

/* A box costs the pixman renderer far less than it costs a GPU. */
#define PIXMAN_BUDGET DMG_BUDGET(256, 500)

void dmg_wlr_painter_init(
	struct dmg_wlr_painter *painter, struct wlr_output *wlr, struct dmg_output *base) {
	painter->wlr = wlr;
	painter->base = base;
	dmg_wlr_image_textures_init(&painter->images);
}

void dmg_wlr_painter_finish(struct dmg_wlr_painter *painter) {
	dmg_wlr_image_textures_finish(&painter->images);
	free((void *)painter->open_textures.items);
}

/* The newest first, which is where wlroots searches from. */
static void end_reads(struct dmg_wlr_painter *painter) {
	while (painter->open_textures.count > 0) {
		dmg_wlr_texture_end_read(painter->open_textures.items[--painter->open_textures.count]);
	}
}

pixman_image_t *dmg_wlr_painter_read(struct dmg_wlr_painter *painter, const struct dmg_draw *draw) {
	// The caller may paint the scene's output too, whatever its renderer.
	struct dmg_wlr_source *source = painter->is_reading ? dmg_wlr_source_from_draw(draw) : NULL;
	if (source == NULL) {
		return draw->image;
	}
	struct wlr_texture *texture = dmg_wlr_source_texture(source, painter->wlr->renderer);
	if (texture == NULL) {
		return NULL;
	}
	pixman_image_t *image;
	const enum dmg_status status =
		DMG_RESERVE(&painter->open_textures, painter->open_textures.count + 1)
		? dmg_wlr_texture_begin_read(texture, &image)
		: DMG_ERROR_NO_MEMORY;
	painter->has_read_failed |= status == DMG_ERROR_NO_MEMORY;
	if (status != DMG_OK) {
		return NULL;
	}
	painter->open_textures.items[painter->open_textures.count++] = texture;
	return image;
}

pixman_box32_t dmg_wlr_painter_from_upright(
	const struct dmg_wlr_painter *painter, pixman_box32_t box) {
	const struct dmg_mapping mapping = {
		.size = sizeof(mapping),
		.buffer_width = painter->width,
		.buffer_height = painter->height,
		.transform = (enum dmg_transform)painter->transform,
	};
	return dmg_box_to_buffer(&box, box, &mapping, DMG_ROUND_OUTWARD) == DMG_OK
		? box
		: (pixman_box32_t){0};
}

/* False for a cursor that is not painted. */
static bool locate_cursor(const struct dmg_wlr_painter *painter,
	const struct wlr_output_cursor *cursor, struct wlr_box *box) {
	if (!cursor->enabled || !cursor->visible || cursor->texture == NULL ||
		cursor == painter->wlr->hardware_cursor ||
		cursor->texture->renderer != painter->wlr->renderer) {
		return false;
	}
	// The corner is truncated, as in the damage that wlroots reports.
	*box = (struct wlr_box){(int)(cursor->x - cursor->hotspot_x),
		(int)(cursor->y - cursor->hotspot_y), (int)cursor->width, (int)cursor->height};
	int width = painter->width, height = painter->height;
	wlr_output_transform_coords(painter->transform, &width, &height);
	wlr_box_transform(box, box, wlr_output_transform_invert(painter->transform), width, height);
	return !wlr_box_empty(box);
}

/* wlroots' own function would use the output's present transform, and allocates. */
static void draw_cursors(
	const struct dmg_wlr_painter *painter, struct wlr_render_pass *pass, struct dmg_boxes clip) {
	const struct wlr_output_cursor *cursor;
	wl_list_for_each (cursor, &painter->wlr->cursors, link) {
		pixman_region32_t region;
		struct wlr_render_texture_options options = {
			.texture = cursor->texture,
			.src_box = cursor->src_box,
			.clip = &region,
			.transform = wlr_output_transform_compose(
				wlr_output_transform_invert(cursor->transform), painter->transform),
		};
		const struct wlr_box *box = &options.dst_box;
		if (!locate_cursor(painter, cursor, &options.dst_box)) {
			continue;
		}
		const pixman_box32_t whole = dmg_box_from_rect(box->x, box->y, box->width, box->height);
		for (size_t i = 0; i < clip.count; i++) {
			pixman_box32_t part;
			if (dmg_box_intersection(&part, whole, clip.items[i])) {
				pixman_region32_init_with_extents(&region, &part);
				wlr_render_pass_add_texture(pass, &options);
			}
		}
	}
}

/* A frame may paint more than its repaint, so how much of a cursor is left is not known. */
static enum dmg_status erase_cursors(const struct dmg_wlr_painter *painter, pixman_image_t *image) {
	enum dmg_status status = DMG_OK;
	const struct wlr_output_cursor *cursor;
	wl_list_for_each (cursor, &painter->wlr->cursors, link) {
		struct wlr_box box;
		if (status == DMG_OK && locate_cursor(painter, cursor, &box)) {
			const pixman_box32_t clip = dmg_box_from_rect(box.x, box.y, box.width, box.height);
			status = dmg_output_paint(painter->base, image, (struct dmg_boxes){&clip, 1});
		}
	}
	return status;
}

static enum dmg_status paint_image(struct dmg_wlr_painter *painter, pixman_image_t *image,
	struct dmg_frame *frame, struct dmg_boxes all) {
	painter->is_reading = true;
	painter->has_read_failed = false;
	enum dmg_status status = frame != NULL ? dmg_output_paint_frame(painter->base, image, frame)
										   : dmg_output_paint(painter->base, image, all);
	if (status == DMG_OK && frame != NULL) {
		status = erase_cursors(painter, image);
	}
	end_reads(painter);
	painter->is_reading = false;
	return status == DMG_OK && painter->has_read_failed ? DMG_ERROR_NO_MEMORY : status;
}

enum dmg_status dmg_wlr_painter_paint(
	struct dmg_wlr_painter *painter, struct wlr_buffer *buffer, struct dmg_frame *frame) {
	struct wlr_renderer *renderer = painter->wlr->renderer;
	struct wlr_render_pass *pass = wlr_renderer_begin_buffer_pass(renderer, buffer, NULL);
	if (pass == NULL) {
		return DMG_ERROR_SERVER;
	}
	const pixman_box32_t bounds = {0, 0, painter->width, painter->height};
	struct dmg_boxes clip = {&bounds, 1};
	struct dmg_wlr_plan_pass target = {renderer, pass, &painter->images, false};
	pixman_image_t *image = dmg_wlr_pass_image(pass);
	enum dmg_status status;
	if (image != NULL) {
		status = paint_image(painter, image, frame, clip);
	} else {
		if (frame != NULL) {
			clip = dmg_frame_repaint_cover(
				frame, wlr_renderer_is_pixman(renderer) ? PIXMAN_BUDGET : DMG_GL_REPAINT_BUDGET)
					   .boxes;
		}
		status = dmg_wlr_plan_pass_draw(&target, painter->base, clip);
	}
	painter->is_incomplete = target.is_incomplete;
	draw_cursors(painter, pass, clip);
	const bool is_submitted = wlr_render_pass_submit(pass);
	if (dmg_trim_is_due(&painter->frames)) {
		dmg_wlr_image_textures_trim(&painter->images);
		DMG_TRIM(&painter->open_textures);
	}
	return status == DMG_OK && !is_submitted ? DMG_ERROR_SERVER : status;
}
