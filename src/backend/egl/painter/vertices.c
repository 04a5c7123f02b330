/* Expands the records that changed into vertices, and draws them. */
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
};

static struct dmg_gl_vertex vertex_of(const struct dmg_gl_record *record) {
	const float unit = 1.0F / 256;
	const uint32_t color = record->color;
	return (struct dmg_gl_vertex){
		.origin = {(float)record->x * unit, (float)record->y * unit},
		.edges = {(float)record->across_x * unit, (float)record->across_y * unit,
			(float)record->down_x * unit, (float)record->down_y * unit},
		.source = {(uint16_t)record->source_origin, (uint16_t)(record->source_origin >> 16),
			(uint16_t)record->source_size, (uint16_t)(record->source_size >> 16)},
		.box = {(uint16_t)record->box_start, (uint16_t)(record->box_start >> 16),
			(uint16_t)record->box_end, (uint16_t)(record->box_end >> 16)},
		.color = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color,
			(uint8_t)(color >> 24)},
		.page = (uint8_t)record->sampling,
		.filter = (uint8_t)(record->sampling >> 16),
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

static void expand_changes(struct dmg_gl_records *records, struct dmg_gl_vertex *out) {
	for (size_t i = 0; i < records->array.count; i++, out += DMG_GL_CORNER_COUNT) {
		if ((records->stale.items[i] & DMG_GL_VERTICES_BIT) == 0) {
			continue;
		}
		const struct dmg_gl_vertex vertex = vertex_of(&records->array.items[i]);
		for (size_t j = 0; j < DMG_GL_CORNER_COUNT; j++) {
			out[j] = vertex;
			out[j].corner[0] = DMG_GL_CORNERS[j] & 1;
			out[j].corner[1] = DMG_GL_CORNERS[j] >> 1;
		}
	}
	dmg_gl_records_mark_fresh(records, DMG_GL_VERTICES_BIT);
}

enum dmg_status dmg_gl_vertices_draw(
	const struct dmg_gl_frame *frame, struct dmg_gl_ring *ring, bool may_patch) {
	const size_t count = ring->records.array.count;
	if (count > INT32_MAX / DMG_GL_CORNER_COUNT || count > PTRDIFF_MAX / 2 / ITEM_BYTES ||
		!DMG_RESERVE_BOUND(&ring->vertices, ring->records.array.capacity * DMG_GL_CORNER_COUNT)) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (ring->records.has_changed) {
		expand_changes(&ring->records, ring->vertices.items);
	}
	dmg_gl_ring_bind(ring, frame, ring->vertices.items, ITEM_BYTES, may_patch);
	set_vertex_format();
	const size_t step = frame->gl->path == DMG_EGL_PATH_UNBATCHED ? 1 : count;
	for (size_t first = 0; first < count; first += step) {
		glDrawArrays(GL_TRIANGLES, (GLint)(first * DMG_GL_CORNER_COUNT),
			(GLsizei)(step * DMG_GL_CORNER_COUNT));
		frame->stats->draw_calls++;
	}
	return DMG_OK;
}
