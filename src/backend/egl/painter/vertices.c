/* Builds vertices for a draw list, uploads those that changed, and draws them. */
#include "backend/egl/painter/vertices.h"

struct dmg_gl_vertex {
	float origin[2], edges[4];
	uint16_t source[4], box[4];
	uint8_t color[4];
	/* The shader reads these three as the attribute a_misc. */
	uint8_t corner[2], page, filter;
};

enum {
	ITEM_BYTES = DMG_GL_CORNER_COUNT * sizeof(struct dmg_gl_vertex),
	/* Few enough to stay in the CPU's cache until GL has copied them. */
	STAGING_VERTICES = 256 * DMG_GL_CORNER_COUNT,
};

void dmg_gl_vertices_reset(struct dmg_gl_vertices *vertices, bool is_current) {
	for (size_t kind = 0; kind < DMG_GL_LIST_KINDS; kind++) {
		if (is_current) {
			glDeleteBuffers(1, &vertices->buffers[kind].name);
		}
		free(vertices->buffers[kind].shadow.items);
	}
	free(vertices->staging.items);
	*vertices = (struct dmg_gl_vertices){0};
}

static struct dmg_gl_vertex vertex_of(const struct dmg_quad *quad, const struct dmg_gl_item *item) {
	const float unit = 1.0F / 256;
	return (struct dmg_gl_vertex){
		.origin = {(float)quad->x * unit, (float)quad->y * unit},
		.edges = {(float)quad->across_x * unit, (float)quad->across_y * unit,
			(float)quad->down_x * unit, (float)quad->down_y * unit},
		.source = {(uint16_t)(item->image_x + quad->source_x),
			(uint16_t)(item->image_y + quad->source_y), quad->source_width, quad->source_height},
		.box = {item->box[0], item->box[1], item->box[2], item->box[3]},
		.color = {(uint8_t)(quad->color >> 16), (uint8_t)(quad->color >> 8), (uint8_t)quad->color,
			(uint8_t)(quad->color >> 24)},
		.page = item->page,
		.filter = quad->filter == DMG_FILTER_BILINEAR,
	};
}

static void set_vertex_format(void) {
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

/* Uploads the staged items, which come just before item number `end`. */
static void flush(struct dmg_gl_vertices *vertices, struct dmg_egl_stats *stats, size_t end) {
	const size_t count = vertices->staging.count / DMG_GL_CORNER_COUNT;
	if (count > 0) {
		glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)((end - count) * ITEM_BYTES),
			(GLsizeiptr)(count * ITEM_BYTES), vertices->staging.items);
	}
	stats->uploaded_sprites += count;
	vertices->staging.count = 0;
}

static void upload_changes(struct dmg_gl_vertices *vertices, const struct dmg_gl_frame *frame,
	const struct dmg_gl_batch *batch) {
	struct dmg_gl_vertex_buffer *buffer = &vertices->buffers[batch->list->kind];
	struct dmg_gl_vertex *shadow = buffer->shadow.items;
	const struct dmg_gl_item *items = batch->list->array.items;
	for (size_t i = batch->first; i < batch->end; i++) {
		const struct dmg_gl_vertex vertex =
			vertex_of(&frame->reading->quads[items[i].slot], &items[i]);
		if (i < buffer->shadow.count &&
			memcmp((const uint8_t *)&shadow[i], (const uint8_t *)&vertex, sizeof(vertex)) == 0) {
			flush(vertices, frame->stats, i);
			continue;
		}
		shadow[i] = vertex;
		for (size_t j = 0; j < DMG_GL_CORNER_COUNT; j++) {
			struct dmg_gl_vertex *out = &vertices->staging.items[vertices->staging.count++];
			*out = vertex;
			out->corner[0] = DMG_GL_CORNERS[j] & 1;
			out->corner[1] = DMG_GL_CORNERS[j] >> 1;
		}
		if (vertices->staging.count == STAGING_VERTICES) {
			flush(vertices, frame->stats, i + 1);
		}
	}
	flush(vertices, frame->stats, batch->end);
	if (buffer->shadow.count < batch->end) {
		buffer->shadow.count = batch->end;
	}
}

enum dmg_status dmg_gl_vertices_draw(struct dmg_gl_vertices *vertices,
	const struct dmg_gl_frame *frame, const struct dmg_gl_batch *batch) {
	struct dmg_gl_vertex_buffer *buffer = &vertices->buffers[batch->list->kind];
	const size_t count = batch->list->array.count;
	if (count > INT32_MAX / DMG_GL_CORNER_COUNT || count > PTRDIFF_MAX / 2 / ITEM_BYTES ||
		!DMG_RESERVE(&buffer->shadow, count) ||
		!DMG_RESERVE_BOUND(&vertices->staging, (size_t)STAGING_VERTICES)) {
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_gl_bind_buffer(GL_ARRAY_BUFFER, &buffer->name);
	if (count > buffer->capacity) {
		buffer->capacity = count + count / 2;
		buffer->shadow.count = 0;
		glBufferData(
			GL_ARRAY_BUFFER, (GLsizeiptr)(buffer->capacity * ITEM_BYTES), NULL, GL_DYNAMIC_DRAW);
	}
	upload_changes(vertices, frame, batch);
	set_vertex_format();
	const size_t step = frame->gl->path == DMG_EGL_PATH_UNBATCHED ? 1 : batch->end - batch->first;
	for (size_t first = batch->first; first < batch->end; first += step) {
		glDrawArrays(GL_TRIANGLES, (GLint)(first * DMG_GL_CORNER_COUNT),
			(GLsizei)(step * DMG_GL_CORNER_COUNT));
		frame->stats->draw_calls++;
	}
	return DMG_OK;
}
