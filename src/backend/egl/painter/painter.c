/*
 * The GL painter's public functions, and the steps of a paint. Each part uses only earlier ones:
 *
 *   context     the caller's context, GL state, and the arguments of a paint
 *   programs    shaders
 *   background  the background colour or image
 *   draw_list   culling, and the list of sprites to draw
 *   pages       the atlas and its textures
 *   records     what GL is told of each sprite, and which of that changed
 *   ring        the textures or buffers that hold the records in turn
 *   instances   draws records by instancing
 *   vertices    draws records from a vertex buffer
 *   painter     this file
 *
 * A part with GL objects has a reset function that forgets them. It also deletes them if
 * `is_current` says that their context is. The next paint creates them again.
 */
#include <damage/egl.h>

#include "backend/egl/painter/background.h"
#include "backend/egl/painter/instances.h"
#include "backend/egl/painter/pages.h"
#include "backend/egl/painter/vertices.h"
#include "base/box.h"
#include "base/options.h"

struct dmg_egl_painter {
	struct dmg_layer *layer;
	struct dmg_layer_reader *reader;
	struct dmg_egl_painter_options options;
	struct dmg_egl_stats stats;
	struct dmg_box_array clip;
	uint32_t paints;
	char log[DMG_GL_LOG_SIZE];

	struct dmg_gl_context gl;
	struct dmg_gl_programs programs;
	struct dmg_gl_background background;
	struct dmg_gl_lists lists;
	struct dmg_gl_pages pages;
	struct dmg_gl_instances instances;
	/* The first is for the whole screen in one batch, which changes little between paints. */
	struct dmg_gl_ring retained, streamed;
};

static void reset_gl(struct dmg_egl_painter *painter) {
	const bool is_current = dmg_gl_context_is_current(&painter->gl);
	dmg_gl_ring_reset(&painter->retained, &painter->gl, is_current);
	dmg_gl_ring_reset(&painter->streamed, &painter->gl, is_current);
	dmg_gl_instances_reset(&painter->instances, is_current);
	dmg_gl_pages_reset(&painter->pages, is_current);
	dmg_gl_background_reset(&painter->background, is_current);
	dmg_gl_programs_reset(&painter->programs, is_current);
	dmg_gl_context_reset(&painter->gl, is_current);
}

static enum dmg_status enter_context(struct dmg_egl_painter *painter) {
	if (eglGetCurrentContext() == EGL_NO_CONTEXT) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	if (!dmg_gl_context_is_current(&painter->gl)) {
		reset_gl(painter);
	}
	const enum dmg_status status = dmg_gl_context_enter(&painter->gl, painter->options.path);
	if (status != DMG_OK) {
		return status;
	}
	return dmg_gl_pages_ensure_atlas(&painter->pages, &painter->gl, &painter->options);
}

enum dmg_status dmg_egl_painter_create(struct dmg_layer *layer,
	const struct dmg_egl_painter_options *options, struct dmg_egl_painter **out) {
	struct dmg_egl_painter_options settings;
	enum dmg_status status = dmg_options_read(&settings, sizeof(settings), options);
	if (status != DMG_OK) {
		return status;
	}
	if (layer == NULL || out == NULL || (uint32_t)settings.path > DMG_EGL_PATH_UNBATCHED ||
		settings.page_size < 0) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_egl_painter *painter = calloc(1, sizeof(*painter));
	if (painter == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	painter->layer = layer;
	painter->options = settings;
	status = enter_context(painter);
	status = status == DMG_OK ? dmg_layer_reader_create(layer, &painter->reader) : status;
	if (status != DMG_OK) {
		dmg_egl_painter_destroy(painter);
		return status;
	}
	painter->stats.path = painter->gl.path;
	*out = painter;
	return DMG_OK;
}

void dmg_egl_painter_destroy(struct dmg_egl_painter *painter) {
	if (painter == NULL) {
		return;
	}
	reset_gl(painter);
	dmg_gl_pages_finish(&painter->pages);
	dmg_gl_lists_finish(&painter->lists);
	dmg_layer_reader_destroy(painter->reader);
	free(painter->clip.items);
	free(painter);
}

static void trim(struct dmg_egl_painter *painter) {
	DMG_TRIM_SCRATCH(&painter->clip);
	dmg_gl_background_trim(&painter->background);
	dmg_gl_lists_trim(&painter->lists);
	dmg_gl_pages_trim(&painter->pages);
	dmg_gl_ring_trim(&painter->retained, &painter->gl);
	dmg_gl_ring_trim(&painter->streamed, &painter->gl);
}

static bool set_clip(
	struct dmg_egl_painter *painter, struct dmg_boxes clip, pixman_box32_t screen) {
	painter->clip.count = 0;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], screen);
		if (!dmg_box_is_empty(box) && !dmg_box_array_push(&painter->clip, box)) {
			return false;
		}
	}
	return true;
}

/* Sets frame->reading, and passes its changes to the parts. */
static enum dmg_status read_layer(struct dmg_egl_painter *painter, struct dmg_gl_frame *frame) {
	enum dmg_status status = DMG_OK;
	if (painter->reader == NULL) {
		status = dmg_layer_reader_create(painter->layer, &painter->reader);
	}
	status = status == DMG_OK ? dmg_layer_reader_read(painter->reader, &frame->reading) : status;
	if (status != DMG_OK) {
		return status;
	}
	dmg_gl_background_damage(&painter->background, frame->reading->background_change);
	if (!dmg_gl_pages_update(&painter->pages, frame->reading) ||
		!dmg_gl_lists_update(&painter->lists, frame)) {
		// The changes are lost, but a new reader reports everything as changed.
		dmg_layer_reader_destroy(painter->reader);
		painter->reader = NULL;
		(void)dmg_layer_reader_create(painter->layer, &painter->reader);
		dmg_gl_lists_invalidate(&painter->lists);
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_gl_set_state(frame);
	return DMG_OK;
}

static enum dmg_status draw_batch(
	struct dmg_egl_painter *painter, const struct dmg_gl_frame *frame, struct dmg_gl_batch *batch) {
	struct dmg_gl_pages *pages = &painter->pages;
	enum dmg_status status = dmg_gl_pages_hold_batch(pages, frame->reading->quads, batch);
	status = status == DMG_OK ? dmg_gl_pages_bind(pages, frame, batch->list->has_bilinear) : status;
	if (status != DMG_OK) {
		return status;
	}
	const size_t count = batch->end - batch->first;
	const struct dmg_gl_sprite_uniforms uniforms = {
		batch->page_count, dmg_gl_pages_scales(pages), count};
	if (!dmg_gl_use_sprite_program(&painter->programs, frame, uniforms)) {
		return DMG_ERROR_GL;
	}
	const bool is_retained = batch->list->kind == DMG_GL_WHOLE && count == batch->list->array.count;
	struct dmg_gl_ring *ring = is_retained ? &painter->retained : &painter->streamed;
	if (!dmg_gl_records_update(&ring->records, dmg_gl_ring_capacity(frame->gl, count), batch,
			frame->reading->quads, pages)) {
		return DMG_ERROR_NO_MEMORY;
	}
	painter->stats.drawn_sprites += count;
	return painter->gl.path == DMG_EGL_PATH_INSTANCED
		? dmg_gl_instances_draw(&painter->instances, frame, ring, is_retained)
		: dmg_gl_vertices_draw(frame, ring, is_retained);
}

static enum dmg_status draw_sprites(
	struct dmg_egl_painter *painter, const struct dmg_gl_frame *frame) {
	struct dmg_gl_batch batch = {0};
	enum dmg_status status =
		dmg_gl_lists_build(&painter->lists, painter->reader, frame, &batch.list);
	glEnable(GL_BLEND);
	for (; status == DMG_OK && batch.first < batch.list->array.count; batch.first = batch.end) {
		status = draw_batch(painter, frame, &batch);
	}
	dmg_gl_pages_release(&painter->pages);
	return status;
}

enum dmg_status dmg_egl_painter_paint(
	struct dmg_egl_painter *painter, int32_t width, int32_t height, struct dmg_boxes clip) {
	painter->log[0] = '\0';
	if (clip.items == NULL && clip.count > 0) {
		return DMG_ERROR_INVALID;
	}
	enum dmg_status status = dmg_size_check(width, height);
	status = status == DMG_OK ? enter_context(painter) : status;
	if (status != DMG_OK) {
		return status;
	}
	if (dmg_trim_is_due(&painter->paints)) {
		trim(painter);
	}
	painter->stats = (struct dmg_egl_stats){.path = painter->gl.path};
	const pixman_box32_t screen = {0, 0, width, height};
	if (!set_clip(painter, clip, screen)) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (painter->clip.count == 0) {
		return DMG_OK;
	}
	struct dmg_gl_frame frame = {
		.gl = &painter->gl,
		.screen = screen,
		.top_row_first = painter->options.top_row_first,
		.clip = dmg_box_array_view(&painter->clip),
		.stats = &painter->stats,
		.log = painter->log,
	};
	status = read_layer(painter, &frame);
	if (status == DMG_OK) {
		status = dmg_gl_background_draw(&painter->background, &painter->programs, &frame);
	}
	status = status == DMG_OK ? draw_sprites(painter, &frame) : status;
	const enum dmg_status gl_status = dmg_gl_check(&painter->gl);
	if (gl_status != DMG_OK || (status != DMG_OK && status != DMG_ERROR_TEXTURE_LIMIT)) {
		// Any of the uploads may have failed, so none can be trusted.
		reset_gl(painter);
	}
	return gl_status != DMG_OK ? gl_status : status;
}

const struct dmg_egl_stats *dmg_egl_painter_stats(const struct dmg_egl_painter *painter) {
	return &painter->stats;
}

const char *dmg_egl_painter_log(const struct dmg_egl_painter *painter) {
	return painter->log;
}

const struct dmg_atlas *dmg_egl_painter_atlas(const struct dmg_egl_painter *painter) {
	return dmg_gl_pages_atlas(&painter->pages);
}
