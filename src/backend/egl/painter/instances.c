/* Draws a texture of records in one instanced call. */
#include "backend/egl/painter/instances.h"

#include "backend/egl/painter/programs.h"
#include "base/box.h"

void dmg_gl_instances_reset(struct dmg_gl_instances *instances, bool is_current) {
	if (is_current) {
		glDeleteBuffers(1, &instances->index_buffer);
	}
	*instances = (struct dmg_gl_instances){0};
}

static void bind_indices(struct dmg_gl_instances *instances) {
	const bool is_new = instances->index_buffer == 0;
	dmg_gl_bind_buffer(GL_ELEMENT_ARRAY_BUFFER, &instances->index_buffer);
	if (is_new) {
		uint16_t indices[DMG_GL_ITEMS_PER_INSTANCE * DMG_GL_CORNER_COUNT];
		for (size_t i = 0; i < sizeof(indices) / sizeof(*indices); i++) {
			indices[i] =
				(uint16_t)(i / DMG_GL_CORNER_COUNT * 4 + DMG_GL_CORNERS[i % DMG_GL_CORNER_COUNT]);
		}
		glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices), indices, GL_STATIC_DRAW);
	}
}

enum dmg_status dmg_gl_instances_draw(struct dmg_gl_instances *instances,
	const struct dmg_gl_frame *frame, struct dmg_gl_ring *ring, bool may_patch) {
	const size_t count = ring->records.array.count;
	if (count > (size_t)frame->gl->max_texture_size << dmg_gl_row_bits(frame->gl)) {
		// Nothing is uploaded, so the next batch must count as changed.
		ring->records.array.count = 0;
		return DMG_ERROR_TEXTURE_LIMIT;
	}
	dmg_gl_ring_bind(
		ring, frame, ring->records.array.items, sizeof(struct dmg_gl_record), may_patch);
	bind_indices(instances);
	dmg_gl_enable_attributes(0);
	glDrawElementsInstanced(GL_TRIANGLES,
		dmg_min((int32_t)count, DMG_GL_ITEMS_PER_INSTANCE) * DMG_GL_CORNER_COUNT, GL_UNSIGNED_SHORT,
		NULL, (GLsizei)((count - 1) / DMG_GL_ITEMS_PER_INSTANCE + 1));
	frame->stats->draw_calls++;
	return DMG_OK;
}
