/* The GLES 2 path and the unbatched one. With six vertices a piece, no index limits the count. */
#include "backend/egl/painter/painter.h"

enum {
	PIECE_BYTES = DMG_GL_CORNER_COUNT * sizeof(struct dmg_gl_vertex),
	/* Few enough to stay in the cache until GL has copied them. */
	PIECES_AT_A_TIME = 256,
};

static struct dmg_gl_vertex vertex_of(
	const struct dmg_quad *quad, const struct dmg_gl_piece *piece) {
	const float unit = 1.0F / 256;
	return (struct dmg_gl_vertex){
		.origin = {(float)quad->x * unit, (float)quad->y * unit},
		.edges = {(float)quad->across_x * unit, (float)quad->across_y * unit,
			(float)quad->down_x * unit, (float)quad->down_y * unit},
		.source = {(uint16_t)(piece->image_x + quad->source_x),
			(uint16_t)(piece->image_y + quad->source_y), quad->source_width, quad->source_height},
		.box = {piece->box[0], piece->box[1], piece->box[2], piece->box[3]},
		.color = {(uint8_t)(quad->color >> 16), (uint8_t)(quad->color >> 8), (uint8_t)quad->color,
			(uint8_t)(quad->color >> 24)},
		.page = piece->page,
		.filter = quad->filter == DMG_FILTER_BILINEAR,
	};
}

static void point_at_vertices(void) {
	static const struct {
		GLint size;
		GLenum type;
		uintptr_t offset;
	} attributes[DMG_GL_ATTRIBUTES] = {
		{2, GL_FLOAT, offsetof(struct dmg_gl_vertex, origin)},
		{4, GL_FLOAT, offsetof(struct dmg_gl_vertex, edges)},
		{4, GL_UNSIGNED_SHORT, offsetof(struct dmg_gl_vertex, source)},
		{4, GL_UNSIGNED_SHORT, offsetof(struct dmg_gl_vertex, box)},
		{4, GL_UNSIGNED_BYTE, offsetof(struct dmg_gl_vertex, color)},
		{4, GL_UNSIGNED_BYTE, offsetof(struct dmg_gl_vertex, corner)},
	};
	for (GLuint i = 0; i < DMG_GL_ATTRIBUTES; i++) {
		glVertexAttribPointer(i, attributes[i].size, attributes[i].type, GL_FALSE,
			// NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer.
			sizeof(struct dmg_gl_vertex), (const void *)attributes[i].offset);
	}
	dmg_gl_enable_attributes(DMG_GL_ATTRIBUTES);
}

/* Sends the staged pieces, which come just before piece number `end`. */
static void flush(struct dmg_egl_painter *painter, size_t end) {
	const size_t count = painter->staged.count / DMG_GL_CORNER_COUNT;
	if (count > 0) {
		glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)((end - count) * PIECE_BYTES),
			(GLsizeiptr)(count * PIECE_BYTES), painter->staged.items);
	}
	painter->stats.uploaded_sprites += count;
	painter->staged.count = 0;
}

static void send_changes(struct dmg_egl_painter *painter, const struct dmg_gl_pass *pass) {
	struct dmg_gl_vertex_buffer *buffer = &painter->gl.vertices[pass->kind];
	struct dmg_gl_vertex *shadow = painter->shadows[pass->kind].items;
	const struct dmg_gl_piece *pieces = painter->lists[pass->kind].pieces.items;
	for (size_t i = pass->first; i < pass->end; i++) {
		const struct dmg_gl_vertex vertex =
			vertex_of(&painter->reading->quads[pieces[i].slot], &pieces[i]);
		if (i < buffer->known &&
			memcmp((const uint8_t *)&shadow[i], (const uint8_t *)&vertex, sizeof(vertex)) == 0) {
			flush(painter, i);
			continue;
		}
		shadow[i] = vertex;
		for (size_t j = 0; j < DMG_GL_CORNER_COUNT; j++) {
			struct dmg_gl_vertex *out = &painter->staged.items[painter->staged.count++];
			*out = vertex;
			out->corner[0] = DMG_GL_CORNERS[j] & 1;
			out->corner[1] = DMG_GL_CORNERS[j] >> 1;
		}
		if (painter->staged.count == (size_t)PIECES_AT_A_TIME * DMG_GL_CORNER_COUNT) {
			flush(painter, i + 1);
		}
	}
	flush(painter, pass->end);
	buffer->known = buffer->known > pass->end ? buffer->known : pass->end;
}

enum dmg_status dmg_gl_draw_vertices(
	struct dmg_egl_painter *painter, const struct dmg_gl_pass *pass) {
	struct dmg_gl_vertex_buffer *buffer = &painter->gl.vertices[pass->kind];
	const size_t count = painter->lists[pass->kind].pieces.count;
	if (count > INT32_MAX / DMG_GL_CORNER_COUNT || count > PTRDIFF_MAX / 2 / PIECE_BYTES ||
		!DMG_RESERVE(&painter->shadows[pass->kind], count) ||
		!DMG_RESERVE_BOUND(&painter->staged, (size_t)PIECES_AT_A_TIME * DMG_GL_CORNER_COUNT)) {
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_gl_bind_buffer(GL_ARRAY_BUFFER, &buffer->name);
	if (count > buffer->capacity) {
		buffer->capacity = count + count / 2;
		buffer->known = 0;
		glBufferData(
			GL_ARRAY_BUFFER, (GLsizeiptr)(buffer->capacity * PIECE_BYTES), NULL, GL_DYNAMIC_DRAW);
	}
	send_changes(painter, pass);
	point_at_vertices();
	const size_t step = painter->gl.path == DMG_EGL_PATH_UNBATCHED ? 1 : pass->end - pass->first;
	for (size_t first = pass->first; first < pass->end; first += step) {
		glDrawArrays(GL_TRIANGLES, (GLint)(first * DMG_GL_CORNER_COUNT),
			(GLsizei)(step * DMG_GL_CORNER_COUNT));
		painter->stats.draw_calls++;
	}
	return DMG_OK;
}
