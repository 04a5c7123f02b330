/* Replaces the pixels of the clip with the layer's background, in one call. */
#include "backend/egl/painter/painter.h"

static enum dmg_status send_image(struct dmg_egl_painter *painter, pixman_image_t *image) {
	struct dmg_gl_objects *gl = &painter->gl;
	const pixman_box32_t all = {
		0, 0, pixman_image_get_width(image), pixman_image_get_height(image)};
	if (all.x2 > gl->max_side || all.y2 > gl->max_side) {
		return DMG_ERROR_TEXTURE_LIMIT;
	}
	dmg_gl_bind_texture(gl, 0, &gl->background_texture);
	if (gl->background_width != all.x2 || gl->background_height != all.y2) {
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, all.x2, all.y2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
		gl->background_width = all.x2;
		gl->background_height = all.y2;
		painter->background_change = all;
	}
	const pixman_box32_t box = dmg_box_intersect(painter->background_change, all);
	const enum dmg_status status =
		dmg_gl_send_texels(painter, image, (struct dmg_boxes){&box, !dmg_box_is_empty(box)});
	if (status == DMG_OK) {
		painter->background_change = DMG_BOX_EMPTY;
	}
	return status;
}

static bool send_corners(struct dmg_egl_painter *painter) {
	const size_t count = painter->clip.count * DMG_GL_CORNER_COUNT * 2;
	if (!DMG_RESERVE(&painter->background_corners, count)) {
		return false;
	}
	uint16_t *out = painter->background_corners.items;
	for (size_t i = 0; i < painter->clip.count; i++) {
		const pixman_box32_t box = painter->clip.items[i];
		for (size_t j = 0; j < DMG_GL_CORNER_COUNT; j++) {
			*out++ = (uint16_t)((DMG_GL_CORNERS[j] & 1) != 0 ? box.x2 : box.x1);
			*out++ = (uint16_t)((DMG_GL_CORNERS[j] & 2) != 0 ? box.y2 : box.y1);
		}
	}
	dmg_gl_bind_buffer(GL_ARRAY_BUFFER, &painter->gl.background_buffer);
	glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(*out)),
		painter->background_corners.items, GL_STREAM_DRAW);
	glVertexAttribPointer(0, 2, GL_UNSIGNED_SHORT, GL_FALSE, 0, NULL);
	dmg_gl_enable_attributes(1);
	return true;
}

/* Cut to 8 bits, as the CPU painter does. */
static float channel(uint16_t value) {
	return (float)(value >> 8) / UINT8_MAX;
}

enum dmg_status dmg_gl_draw_background(struct dmg_egl_painter *painter) {
	struct dmg_gl_objects *gl = &painter->gl;
	pixman_image_t *image = painter->reading->background;
	const bool has_image =
		image != NULL && pixman_image_get_width(image) > 0 && pixman_image_get_height(image) > 0;
	if (has_image) {
		const enum dmg_status status = send_image(painter, image);
		if (status != DMG_OK) {
			return status;
		}
	} else {
		glDeleteTextures(1, &gl->background_texture);
		gl->background_texture = 0;
		gl->background_width = 0;
	}
	const struct dmg_gl_program *program = dmg_gl_use_background_program(painter, has_image);
	if (program == NULL) {
		return DMG_ERROR_GL;
	}
	if (!send_corners(painter)) {
		return DMG_ERROR_NO_MEMORY;
	}
	const pixman_color_t color = painter->reading->background_color;
	glUniform4f(program->color, channel(color.red), channel(color.green), channel(color.blue),
		channel(color.alpha));
	glUniform2f(program->image_size, (float)gl->background_width, (float)gl->background_height);
	glDisable(GL_BLEND);
	glDrawArrays(GL_TRIANGLES, 0, (GLsizei)(painter->clip.count * DMG_GL_CORNER_COUNT));
	painter->stats.other_draw_calls++;
	return DMG_OK;
}
