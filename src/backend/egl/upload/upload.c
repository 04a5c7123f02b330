/*
 * Uploads boxes of a pixman image to a texture. GL reads a box straight from the image if it can.
 * Otherwise the box is packed first: a large one into a pixel buffer, and any other on the stack.
 */
#include <damage/egl.h>

#include "backend/egl/gl_errors.h"
#include "backend/egl/upload/source.h"
#include "base/box.h"

enum {
	/* Texels packed for one call: 64 KB of stack, which stays in the cache until GL reads it. */
	STAGING_TEXELS = 16384,
	/* A larger box is worth a pixel buffer. */
	MAX_STAGED_TEXELS = 4 * STAGING_TEXELS,
	/* dmg_egl_update_texture() merges more boxes than this. */
	MAX_BOXES = 16,
};

struct upload {
	struct dmg_gl_source source;
	struct dmg_gl_unpack_features features;
	struct dmg_gl_layout layout;
	/* Whether the whole texture mirrors the image, so that copying more does no harm. */
	bool is_mirror;
	/* Whether GL has been told the image's stride. */
	bool uses_row_length;
};

static void send_texels(const struct upload *upload, pixman_box32_t box, const uint32_t *texels) {
	glTexSubImage2D(GL_TEXTURE_2D, 0, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1,
		upload->layout.format, GL_UNSIGNED_BYTE, texels);
}

static enum dmg_status send_from_stack(const struct upload *upload, pixman_box32_t box) {
	_Alignas(64) uint32_t staging[STAGING_TEXELS];
	const int32_t columns = dmg_min(box.x2 - box.x1, STAGING_TEXELS),
				  rows = STAGING_TEXELS / columns;
	for (int32_t y = box.y1; y < box.y2; y += rows) {
		for (int32_t x = box.x1; x < box.x2; x += columns) {
			const pixman_box32_t tile =
				dmg_box_intersect(box, (pixman_box32_t){x, y, x + columns, y + rows});
			const enum dmg_status status =
				dmg_gl_source_pack(&upload->source, &upload->layout, tile, staging);
			if (status != DMG_OK) {
				return status;
			}
			send_texels(upload, tile, staging);
		}
	}
	return DMG_OK;
}

/* Packs a box into new storage of the bound pixel buffer. */
static bool fill_buffer(const struct upload *upload, pixman_box32_t box) {
	PFNGLMAPBUFFERRANGEPROC map = glMapBufferRange;
	PFNGLUNMAPBUFFERPROC unmap = glUnmapBuffer;
	if (!upload->features.is_gles3) {
		map = (PFNGLMAPBUFFERRANGEPROC)eglGetProcAddress("glMapBufferRangeEXT");
		unmap = (PFNGLUNMAPBUFFERPROC)eglGetProcAddress("glUnmapBufferOES");
	}
	const uint64_t size = dmg_box_area(box) * sizeof(uint32_t);
	if (size > INT32_MAX || map == NULL || unmap == NULL) {
		return false;
	}
	glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_DRAW);
	uint32_t *texels = map(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_WRITE_BIT);
	if (texels == NULL) {
		return false;
	}
	const bool is_packed =
		dmg_gl_source_pack(&upload->source, &upload->layout, box, texels) == DMG_OK;
	return unmap(GL_PIXEL_UNPACK_BUFFER) && is_packed;
}

static enum dmg_status send_from_buffer(const struct upload *upload, pixman_box32_t box) {
	// An earlier box's error must not be cleared with the buffer's.
	const enum dmg_status status = dmg_gl_drain_errors();
	if (status != DMG_OK) {
		return status;
	}
	GLuint buffer = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
	const bool is_filled = fill_buffer(upload, box);
	if (is_filled) {
		send_texels(upload, box, NULL);
	}
	// This also unbinds it. GL keeps the storage until it has been read.
	glDeleteBuffers(1, &buffer);
	if (is_filled) {
		return DMG_OK;
	}
	return dmg_gl_drain_errors() == DMG_ERROR_CONTEXT_LOST ? DMG_ERROR_CONTEXT_LOST
														   : send_from_stack(upload, box);
}

static enum dmg_status send_box(const struct upload *upload, pixman_box32_t box) {
	const struct dmg_gl_source *source = &upload->source;
	if (upload->layout.is_verbatim && !upload->uses_row_length && upload->is_mirror &&
		source->stride == source->bounds.x2 && dmg_box_area(box) > STAGING_TEXELS) {
		// Whole rows need no row length.
		box.x1 = 0;
		box.x2 = source->bounds.x2;
	}
	if (upload->uses_row_length ||
		(upload->layout.is_verbatim && source->stride == box.x2 - box.x1)) {
		send_texels(upload, box, dmg_gl_source_at(source, box.x1, box.y1));
		return DMG_OK;
	}
	return upload->features.can_map_buffer && dmg_box_area(box) > MAX_STAGED_TEXELS
		? send_from_buffer(upload, box)
		: send_from_stack(upload, box);
}

/* Cuts the boxes' extents into bands of rows, and gives the bounding box of what is in each. */
static struct dmg_boxes merge_into_bands(
	struct dmg_boxes boxes, pixman_box32_t bounds, pixman_box32_t bands[static MAX_BOXES]) {
	const pixman_box32_t extents = dmg_box_intersect(dmg_boxes_extents(boxes), bounds);
	if (dmg_box_is_empty(extents)) {
		return (struct dmg_boxes){0};
	}
	const int32_t height = (extents.y2 - extents.y1 - 1) / MAX_BOXES + 1;
	for (size_t i = 0; i < MAX_BOXES; i++) {
		bands[i] = DMG_BOX_EMPTY;
	}
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t rest = dmg_box_intersect(boxes.items[i], extents);
		while (!dmg_box_is_empty(rest)) {
			const int32_t band = (rest.y1 - extents.y1) / height;
			const int32_t bottom = dmg_min(rest.y2, extents.y1 + (band + 1) * height);
			bands[band] =
				dmg_box_union(bands[band], (pixman_box32_t){rest.x1, rest.y1, rest.x2, bottom});
			rest.y1 = bottom;
		}
	}
	return (struct dmg_boxes){bands, MAX_BOXES};
}

static enum dmg_status upload_boxes(pixman_image_t *image, struct dmg_boxes boxes, bool is_mirror) {
	if (boxes.items == NULL && boxes.count > 0) {
		return DMG_ERROR_INVALID;
	}
	struct upload upload = {.is_mirror = is_mirror};
	const struct dmg_gl_source *source = &upload.source;
	enum dmg_status status = dmg_gl_source_init(&upload.source, image);
	if (status != DMG_OK || boxes.count == 0) {
		return status;
	}
	struct dmg_gl_unpack_state saved, ours = DMG_GL_TIGHT_ROWS;
	status = dmg_gl_unpack_query(&upload.features, &saved);
	if (status != DMG_OK) {
		return status;
	}
	upload.layout = is_mirror ? dmg_gl_best_layout(source->format, &upload.features)
							  : dmg_gl_rgba_layout(source->format);
	upload.uses_row_length = upload.layout.is_verbatim && upload.features.has_row_length &&
		source->stride >= source->bounds.x2;
	ours.row_length = upload.uses_row_length ? (GLint)source->stride : 0;
	pixman_box32_t bands[MAX_BOXES];
	if (is_mirror && boxes.count > MAX_BOXES) {
		boxes = merge_into_bands(boxes, source->bounds, bands);
	}
	dmg_gl_unpack_change(saved, ours);
	for (size_t i = 0; i < boxes.count && status == DMG_OK; i++) {
		const pixman_box32_t box = dmg_box_intersect(boxes.items[i], source->bounds);
		status = dmg_box_is_empty(box) ? DMG_OK : send_box(&upload, box);
	}
	dmg_gl_unpack_change(ours, saved);
	return status != DMG_OK ? status : dmg_gl_drain_errors();
}

enum dmg_status dmg_egl_upload(pixman_image_t *image, struct dmg_boxes boxes) {
	return upload_boxes(image, boxes, false);
}

enum dmg_status dmg_egl_update_texture(pixman_image_t *image, struct dmg_boxes boxes) {
	return upload_boxes(image, boxes, true);
}

enum dmg_status dmg_egl_allocate_texture(
	pixman_format_code_t format, int32_t width, int32_t height) {
	static const GLenum swizzles[] = {
		GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_G, GL_TEXTURE_SWIZZLE_B, GL_TEXTURE_SWIZZLE_A};
	struct dmg_gl_unpack_features features;
	struct dmg_gl_unpack_state saved;
	enum dmg_status status = dmg_size_check(width, height);
	status = status == DMG_OK ? dmg_gl_source_check_format(format) : status;
	status = status == DMG_OK ? dmg_gl_unpack_query(&features, &saved) : status;
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_gl_layout layout = dmg_gl_best_layout(format, &features);
	// With a pixel buffer bound, NULL would be an offset into it.
	dmg_gl_unpack_change(saved, DMG_GL_TIGHT_ROWS);
	glTexImage2D(GL_TEXTURE_2D, 0, (GLint)layout.format, width, height, 0, layout.format,
		GL_UNSIGNED_BYTE, NULL);
	dmg_gl_unpack_change(DMG_GL_TIGHT_ROWS, saved);
	for (size_t i = 0; i < sizeof(swizzles) / sizeof(*swizzles) && features.is_gles3; i++) {
		glTexParameteri(GL_TEXTURE_2D, swizzles[i], layout.swizzle[i]);
	}
	return dmg_gl_drain_errors();
}
