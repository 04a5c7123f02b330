/* Draws the background colour or image. */
#include "backend/egl/painter/background.h"

#include "base/box.h"

void dmg_gl_background_reset(struct dmg_gl_background *background, bool is_current) {
	if (is_current) {
		glDeleteTextures(1, &background->texture);
		glDeleteBuffers(1, &background->vertex_buffer);
	}
	free(background->vertices.items);
	*background = (struct dmg_gl_background){.dirty = DMG_BOX_EMPTY};
}

void dmg_gl_background_trim(struct dmg_gl_background *background) {
	DMG_TRIM_SCRATCH(&background->vertices);
}

void dmg_gl_background_damage(struct dmg_gl_background *background, pixman_box32_t box) {
	if (!dmg_box_is_empty(box)) {
		background->dirty = dmg_box_union(background->dirty, box);
	}
}

static enum dmg_status upload_image(
	struct dmg_gl_background *background, const struct dmg_gl_frame *frame, pixman_image_t *image) {
	const pixman_box32_t all = {
		0, 0, pixman_image_get_width(image), pixman_image_get_height(image)};
	if (dmg_max(all.x2, all.y2) > frame->gl->max_texture_size) {
		return DMG_ERROR_TEXTURE_LIMIT;
	}
	dmg_gl_bind_texture(frame->gl, 0, &background->texture);
	const pixman_format_code_t format = pixman_image_get_format(image);
	if (background->width != all.x2 || background->height != all.y2 ||
		background->format != format) {
		const enum dmg_status status = dmg_gl_allocate_texels(frame, image, all.x2, all.y2);
		if (status != DMG_OK) {
			return status;
		}
		background->format = format;
		background->width = all.x2;
		background->height = all.y2;
		background->dirty = all;
	}
	const pixman_box32_t box = dmg_box_intersect(background->dirty, all);
	const enum dmg_status status =
		dmg_gl_upload_texels(frame, image, (struct dmg_boxes){&box, !dmg_box_is_empty(box)});
	if (status == DMG_OK) {
		background->dirty = DMG_BOX_EMPTY;
	}
	return status;
}

static bool upload_vertices(struct dmg_gl_background *background, struct dmg_boxes clip) {
	const size_t count = clip.count * DMG_GL_CORNER_COUNT * 2;
	if (!DMG_RESERVE(&background->vertices, count)) {
		return false;
	}
	uint16_t *out = background->vertices.items;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = clip.items[i];
		for (size_t j = 0; j < DMG_GL_CORNER_COUNT; j++) {
			*out++ = (uint16_t)((DMG_GL_CORNERS[j] & 1) != 0 ? box.x2 : box.x1);
			*out++ = (uint16_t)((DMG_GL_CORNERS[j] & 2) != 0 ? box.y2 : box.y1);
		}
	}
	dmg_gl_bind_buffer(GL_ARRAY_BUFFER, &background->vertex_buffer);
	glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(*out)), background->vertices.items,
		GL_STREAM_DRAW);
	glVertexAttribPointer(0, 2, GL_UNSIGNED_SHORT, GL_FALSE, 0, NULL);
	dmg_gl_enable_attributes(1);
	return true;
}

enum dmg_status dmg_gl_background_draw(struct dmg_gl_background *background,
	struct dmg_gl_programs *programs, const struct dmg_gl_frame *frame) {
	pixman_image_t *image = frame->reading->background;
	if (image != NULL && pixman_image_get_width(image) > 0 && pixman_image_get_height(image) > 0) {
		const enum dmg_status status = upload_image(background, frame, image);
		if (status != DMG_OK) {
			return status;
		}
	} else {
		glDeleteTextures(1, &background->texture);
		background->texture = 0;
		background->width = background->height = 0;
	}
	const struct dmg_gl_background_uniforms uniforms = {
		background->width, background->height, PIXMAN_FORMAT_A(background->format) == 0};
	if (!dmg_gl_use_background_program(programs, frame, uniforms)) {
		return DMG_ERROR_GL;
	}
	if (!upload_vertices(background, frame->clip)) {
		return DMG_ERROR_NO_MEMORY;
	}
	glDisable(GL_BLEND);
	glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(frame->clip.count * DMG_GL_CORNER_COUNT));
	frame->stats->other_draw_calls++;
	return DMG_OK;
}
