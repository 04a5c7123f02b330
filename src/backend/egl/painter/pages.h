/* Keeps the images being drawn in an atlas, and the atlas's pages in textures. */
#ifndef DMG_BACKEND_EGL_PAINTER_PAGES_H
#define DMG_BACKEND_EGL_PAINTER_PAGES_H

#include "backend/egl/painter/draw_list.h"

struct dmg_gl_image {
	dmg_image_id id;
	pixman_image_t *pixels;
	/* Valid while the image is held. */
	struct dmg_atlas_slot slot;
	/* Equals dmg_gl_pages::serial if the current walk over a list has seen the image. */
	uint64_t serial;
};

struct dmg_gl_page_texture {
	GLuint name;
	/* Of the atlas page that it mirrors. */
	uint64_t generation;
};

struct dmg_gl_pages {
	struct dmg_atlas *atlas;
	int32_t page_size, max_side;
	/* By image slot in the layer, which is also the atlas key. */
	DMG_ARRAY(struct dmg_gl_image) images;
	DMG_ARRAY(uint64_t) keys;
	uint64_t serial;
	/* The generation of each page when its damage was last cleared. Survives a context loss. */
	uint64_t uploaded_generations[DMG_GL_MAX_PAGES];

	struct dmg_gl_page_texture textures[DMG_GL_MAX_PAGES];
	float scales[DMG_GL_MAX_PAGES][2];
};

/* Drops the textures, and keeps the atlas. */
void dmg_gl_pages_reset(struct dmg_gl_pages *pages, bool is_current);

/* Frees the atlas. Reset first. */
void dmg_gl_pages_finish(struct dmg_gl_pages *pages);

void dmg_gl_pages_trim(struct dmg_gl_pages *pages);

/* Creates the atlas, or replaces it if the context's texture size limit has changed. */
enum dmg_status dmg_gl_pages_ensure_atlas(struct dmg_gl_pages *pages,
	const struct dmg_gl_context *gl, const struct dmg_egl_painter_options *options);

/* Applies the reading's image changes. Returns false if out of memory. */
bool dmg_gl_pages_update(struct dmg_gl_pages *pages, const struct dmg_layer_reading *reading);

/* Holds the images of as many items from batch->first on as fit, and completes the batch. */
enum dmg_status dmg_gl_pages_hold_batch(
	struct dmg_gl_pages *pages, const struct dmg_quad *quads, struct dmg_gl_batch *batch);

/* Lets the held images be evicted. */
void dmg_gl_pages_release(struct dmg_gl_pages *pages);

/* Uploads the pages' damage, and binds their textures. */
enum dmg_status dmg_gl_pages_bind(
	struct dmg_gl_pages *pages, const struct dmg_gl_frame *frame, bool is_bilinear);

static inline const struct dmg_atlas *dmg_gl_pages_atlas(const struct dmg_gl_pages *pages) {
	return pages->atlas;
}

/* For dmg_gl_sprite_uniforms::page_scales. */
static inline const float *dmg_gl_pages_scales(const struct dmg_gl_pages *pages) {
	return (const float *)pages->scales;
}

#endif
