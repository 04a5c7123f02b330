/* Uploads quads and draw lists as textures, and draws them in one instanced call. */
#include "backend/egl/painter/instances.h"

#include "backend/egl/painter/programs.h"
#include "base/box.h"

enum {
	TEXEL_BYTES = 16,
	/* Past this many changed quads, and one in MAX_GAP, short gaps are uploaded to save calls. */
	MANY_CHANGES = 4096,
	MAX_GAP = 8,
};

_Static_assert(sizeof(struct dmg_quad) == (size_t)3 * TEXEL_BYTES, "the shader reads three texels");
_Static_assert(sizeof(struct dmg_gl_item) == TEXEL_BYTES, "the shader reads one texel");

/* An array to upload to the bound array texture. */
struct source {
	const void *items;
	size_t item_size;
	uint32_t row_bits;
};

void dmg_gl_instances_reset(struct dmg_gl_instances *instances, bool is_current) {
	if (is_current) {
		for (size_t kind = 0; kind < DMG_GL_LIST_KINDS; kind++) {
			glDeleteTextures(1, &instances->items[kind].name);
		}
		glDeleteTextures(1, &instances->quads.name);
		glDeleteBuffers(1, &instances->index_buffer);
	}
	*instances = (struct dmg_gl_instances){0};
}

/* Reallocates the bound texture, which discards its contents. */
static bool grow(const struct dmg_gl_context *gl, struct dmg_gl_array_texture *texture,
	const struct source *source, size_t count) {
	const size_t needed = ((count - 1) >> source->row_bits) + 1;
	if (needed > (size_t)gl->max_texture_size) {
		return false;
	}
	const int32_t rows = dmg_min((int32_t)(needed + needed / 2), gl->max_texture_size);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32I,
		(GLsizei)(source->item_size / TEXEL_BYTES << source->row_bits), rows, 0, GL_RGBA_INTEGER,
		GL_INT, NULL);
	texture->capacity = (size_t)rows << source->row_bits;
	return true;
}

/* At most three calls: the end of a row, whole rows, and the start of one. */
static void upload_range(const struct source *source, size_t first, size_t end) {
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

enum dmg_status dmg_gl_instances_update(
	struct dmg_gl_instances *instances, const struct dmg_gl_frame *frame) {
	const struct dmg_gl_context *gl = frame->gl;
	const size_t count = frame->reading->quad_count;
	const struct dmg_slots changed = frame->reading->changed;
	const struct source source = {
		frame->reading->quads, sizeof(struct dmg_quad), dmg_gl_row_bits(gl)};
	dmg_gl_bind_texture(gl, DMG_GL_QUAD_UNIT, &instances->quads.name);
	if (count > instances->quads.capacity || changed.count == count) {
		if (count > instances->quads.capacity && !grow(gl, &instances->quads, &source, count)) {
			return DMG_ERROR_TEXTURE_LIMIT;
		}
		upload_range(&source, 0, count);
		frame->stats->uploaded_sprites = count;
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
		upload_range(&source, first, end);
		frame->stats->uploaded_sprites += end - first;
	}
	return DMG_OK;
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
	const struct dmg_gl_frame *frame, const struct dmg_gl_batch *batch) {
	const struct dmg_gl_context *gl = frame->gl;
	const struct dmg_gl_list *list = batch->list;
	struct dmg_gl_array_texture *texture = &instances->items[list->kind];
	const struct source source = {
		list->array.items, sizeof(struct dmg_gl_item), dmg_gl_row_bits(gl)};
	dmg_gl_bind_texture(gl, DMG_GL_ITEM_UNIT, &texture->name);
	if (list->array.count > texture->capacity && !grow(gl, texture, &source, list->array.count)) {
		return DMG_ERROR_TEXTURE_LIMIT;
	}
	if (instances->versions[list->kind] != list->version) {
		upload_range(&source, batch->first, batch->end);
	}
	const size_t count = batch->end - batch->first;
	instances->versions[list->kind] = count == list->array.count ? list->version : 0;
	bind_indices(instances);
	dmg_gl_enable_attributes(0);
	glDrawElementsInstanced(GL_TRIANGLES,
		dmg_min((int32_t)count, DMG_GL_ITEMS_PER_INSTANCE) * DMG_GL_CORNER_COUNT, GL_UNSIGNED_SHORT,
		NULL, (GLsizei)((count - 1) / DMG_GL_ITEMS_PER_INSTANCE + 1));
	frame->stats->draw_calls++;
	return DMG_OK;
}
