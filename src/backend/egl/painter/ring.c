/*
 * Writing into storage that a queued draw reads makes a driver wait for the GPU, or copy it. So
 * each change goes to the next store of a ring, along with those that the store has missed. A few
 * changes are patched in. Otherwise one call replaces the whole store, which orphans the old
 * storage and so is safe however many paints a frame has.
 *
 * Fences could tell when a store is free, but setting one splits a tiling GPU's render pass.
 */
#include "backend/egl/painter/ring.h"

enum {
	TEXELS_PER_RECORD = 3,
};

_Static_assert(sizeof(struct dmg_gl_record) == sizeof(GLint[TEXELS_PER_RECORD][4]),
	"the shader reads three texels");

struct source {
	const struct dmg_gl_frame *frame;
	uint8_t *data;
	/* The bytes for each record, and the number of records. */
	size_t size, count;
};

static bool uses_textures(const struct dmg_gl_context *gl) {
	return gl->path == DMG_EGL_PATH_INSTANCED;
}

static size_t row_length(const struct dmg_gl_context *gl) {
	return (size_t)1 << dmg_gl_row_bits(gl);
}

void dmg_gl_ring_reset(struct dmg_gl_ring *ring, const struct dmg_gl_context *gl, bool is_current) {
	for (size_t i = 0; i < DMG_GL_RING_STORES && is_current; i++) {
		(uses_textures(gl) ? glDeleteTextures : glDeleteBuffers)(1, &ring->stores[i].name);
	}
	dmg_gl_records_reset(&ring->records);
	free(ring->vertices.items);
	*ring = (struct dmg_gl_ring){0};
}

void dmg_gl_ring_trim(struct dmg_gl_ring *ring, const struct dmg_gl_context *gl) {
	// No store is larger than this array, and every use reserves it.
	const size_t capacity = ring->records.array.capacity;
	const bool was_used = ring->records.array.peak > 0;
	DMG_TRIM(&ring->records.array);
	if (!was_used || ring->records.array.capacity < capacity) {
		dmg_gl_ring_reset(ring, gl, true);
	}
}

size_t dmg_gl_ring_capacity(const struct dmg_gl_context *gl, size_t count) {
	const size_t row = row_length(gl);
	return count <= row ? count : (count + row - 1) / row * row;
}

static void bind_store(struct dmg_gl_store *store, const struct dmg_gl_context *gl) {
	if (uses_textures(gl)) {
		dmg_gl_bind_texture(gl, DMG_GL_RECORD_UNIT, &store->name);
	} else {
		dmg_gl_bind_buffer(GL_ARRAY_BUFFER, &store->name);
	}
}

static void replace_store(struct dmg_gl_store *store, const struct source *source) {
	const struct dmg_gl_context *gl = source->frame->gl;
	const size_t capacity = dmg_gl_ring_capacity(gl, source->count);
	memset(
		source->data + source->count * source->size, 0, (capacity - source->count) * source->size);
	if (uses_textures(gl)) {
		const size_t rows = (capacity - 1) / row_length(gl) + 1;
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32I, (GLsizei)(capacity / rows * TEXELS_PER_RECORD),
			(GLsizei)rows, 0, GL_RGBA_INTEGER, GL_INT, source->data);
	} else {
		glBufferData(
			GL_ARRAY_BUFFER, (GLsizeiptr)(capacity * source->size), source->data, GL_DYNAMIC_DRAW);
	}
	store->capacity = capacity;
	source->frame->stats->uploaded_sprites += source->count;
}

static void patch_store(const struct source *source, struct dmg_gl_span span) {
	if (uses_textures(source->frame->gl)) {
		// One call takes a part of one row, or whole rows.
		const size_t row = row_length(source->frame->gl);
		const size_t top = span.first / row, rows = (span.end - 1) / row - top + 1;
		span = rows == 1 ? span : (struct dmg_gl_span){top * row, (top + rows) * row};
		glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)(span.first % row * TEXELS_PER_RECORD), (GLint)top,
			(GLsizei)((span.end - span.first) / rows * TEXELS_PER_RECORD), (GLsizei)rows,
			GL_RGBA_INTEGER, GL_INT, source->data + span.first * source->size);
	} else {
		glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(span.first * source->size),
			(GLsizeiptr)((span.end - span.first) * source->size),
			source->data + span.first * source->size);
	}
	source->frame->stats->uploaded_sprites +=
		(span.end < source->count ? span.end : source->count) - span.first;
}

static void advance(struct dmg_gl_ring *ring, const struct source *source, bool may_patch) {
	ring->current = (ring->current + 1) % DMG_GL_RING_STORES;
	struct dmg_gl_store *store = &ring->stores[ring->current];
	const uint8_t bit = (uint8_t)(1U << ring->current);
	bind_store(store, source->frame->gl);
	struct dmg_gl_spans spans;
	if (may_patch && source->count <= store->capacity &&
		dmg_gl_records_find_stale(&ring->records, bit, &spans)) {
		for (size_t i = 0; i < spans.count; i++) {
			patch_store(source, spans.items[i]);
		}
	} else {
		replace_store(store, source);
	}
	dmg_gl_records_mark_fresh(&ring->records, bit);
}

void dmg_gl_ring_bind(struct dmg_gl_ring *ring, const struct dmg_gl_frame *frame, void *data,
	size_t size, bool may_patch) {
	const struct source source = {frame, data, size, ring->records.array.count};
	if (!ring->records.has_changed) {
		bind_store(&ring->stores[ring->current], frame->gl);
		return;
	}
	// A new ring is filled at once, so that its first changes are as cheap as later ones.
	do {
		advance(ring, &source, may_patch);
	} while (may_patch && ring->stores[(ring->current + 1) % DMG_GL_RING_STORES].capacity == 0);
}
