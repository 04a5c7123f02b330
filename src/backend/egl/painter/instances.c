/*
 * The GLES 3 path. The layer's quads are copied as they are into one texture, and the list of
 * pieces into another. The vertex shader reads both, so the CPU prepares nothing for each sprite.
 */
#include "backend/egl/painter/painter.h"

enum {
	TEXEL_BYTES = 16,
	/* Past this many changes, and one in MAX_GAP, short gaps are sent along to save calls. */
	MANY_CHANGES = 4096,
	MAX_GAP = 8,
};

_Static_assert(sizeof(struct dmg_quad) == (size_t)3 * TEXEL_BYTES, "the shader reads three texels");
_Static_assert(sizeof(struct dmg_gl_piece) == TEXEL_BYTES, "the shader reads one texel");

/* An array, and its copy in the table that is bound. */
struct source {
	const void *items;
	size_t item_size;
	uint32_t row_bits;
};

/* Makes room in the bound table, which loses what it held. */
static bool grow(const struct dmg_gl_objects *gl, struct dmg_gl_table *table,
	const struct source *source, size_t count) {
	const size_t needed = ((count - 1) >> source->row_bits) + 1;
	if (needed > (size_t)gl->max_side) {
		return false;
	}
	const int32_t rows = dmg_min((int32_t)(needed + needed / 2), gl->max_side);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32I,
		(GLsizei)(source->item_size / TEXEL_BYTES << source->row_bits), rows, 0, GL_RGBA_INTEGER,
		GL_INT, NULL);
	table->capacity = (size_t)rows << source->row_bits;
	return true;
}

/* At most three calls: the end of a row, whole rows, and the start of one. */
static void send(const struct source *source, size_t first, size_t end) {
	const size_t row_length = (size_t)1 << source->row_bits;
	const size_t texels = source->item_size / TEXEL_BYTES;
	while (first < end) {
		const size_t column = first % row_length;
		const size_t width = end - first < row_length - column ? end - first : row_length - column;
		const size_t rows = width == row_length ? (end - first) / row_length : 1;
		glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)(column * texels), (GLint)(first / row_length),
			(GLsizei)(width * texels), (GLsizei)rows, GL_RGBA_INTEGER, GL_INT,
			(const uint8_t *)source->items + first * source->item_size);
		first += width * rows;
	}
}

enum dmg_status dmg_gl_send_quads(struct dmg_egl_painter *painter) {
	struct dmg_gl_objects *gl = &painter->gl;
	const size_t count = painter->reading->quad_count;
	const struct dmg_slots changed = painter->reading->changed;
	const struct source source = {
		painter->reading->quads, sizeof(struct dmg_quad), dmg_gl_row_bits(gl)};
	dmg_gl_bind_texture(gl, DMG_GL_QUAD_UNIT, &gl->quads.texture);
	if (count > gl->quads.capacity || changed.count == count) {
		if (count > gl->quads.capacity && !grow(gl, &gl->quads, &source, count)) {
			return DMG_ERROR_TEXTURE_LIMIT;
		}
		send(&source, 0, count);
		painter->stats.uploaded_sprites = count;
		return DMG_OK;
	}
	const size_t gap =
		changed.count > MANY_CHANGES && changed.count > count / MAX_GAP ? MAX_GAP : 0;
	for (size_t i = 0; i < changed.count;) {
		const size_t first = changed.items[i];
		size_t end = first;
		for (; i < changed.count && changed.items[i] <= end + gap; i++) {
			end = (size_t)changed.items[i] + 1;
		}
		send(&source, first, end);
		painter->stats.uploaded_sprites += end - first;
	}
	return DMG_OK;
}

static void bind_indices(struct dmg_gl_objects *gl) {
	const bool is_new = gl->indices == 0;
	dmg_gl_bind_buffer(GL_ELEMENT_ARRAY_BUFFER, &gl->indices);
	if (is_new) {
		uint16_t indices[DMG_GL_PIECES_PER_INSTANCE * DMG_GL_CORNER_COUNT];
		for (size_t i = 0; i < sizeof(indices) / sizeof(*indices); i++) {
			indices[i] =
				(uint16_t)(i / DMG_GL_CORNER_COUNT * 4 + DMG_GL_CORNERS[i % DMG_GL_CORNER_COUNT]);
		}
		glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices), indices, GL_STATIC_DRAW);
	}
}

enum dmg_status dmg_gl_draw_instances(struct dmg_egl_painter *painter,
	const struct dmg_gl_program *program, const struct dmg_gl_pass *pass) {
	struct dmg_gl_objects *gl = &painter->gl;
	struct dmg_gl_table *table = &gl->pieces[pass->kind];
	const struct dmg_gl_list *list = &painter->lists[pass->kind];
	const struct source source = {
		list->pieces.items, sizeof(struct dmg_gl_piece), dmg_gl_row_bits(gl)};
	dmg_gl_bind_texture(gl, DMG_GL_PIECE_UNIT, &table->texture);
	if (list->pieces.count > table->capacity && !grow(gl, table, &source, list->pieces.count)) {
		return DMG_ERROR_TEXTURE_LIMIT;
	}
	if (pass->is_new) {
		send(&source, pass->first, pass->end);
	}
	bind_indices(gl);
	dmg_gl_enable_attributes(0);
	glUniform2i(program->range, (GLint)pass->first, (GLint)pass->end - 1);
	const GLsizei count = (GLsizei)(pass->end - pass->first);
	glDrawElementsInstanced(GL_TRIANGLES,
		dmg_min(count, DMG_GL_PIECES_PER_INSTANCE) * DMG_GL_CORNER_COUNT, GL_UNSIGNED_SHORT, NULL,
		(count - 1) / DMG_GL_PIECES_PER_INSTANCE + 1);
	painter->stats.draw_calls++;
	return DMG_OK;
}
