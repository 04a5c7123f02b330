/* The GL painter's interface, and the steps of a paint. */
#include "backend/egl/painter/painter.h"

#include "base/options.h"

enum dmg_status dmg_egl_painter_create(struct dmg_layer *layer,
	const struct dmg_egl_painter_options *options, struct dmg_egl_painter **out) {
	struct dmg_egl_painter_options chosen;
	enum dmg_status status = dmg_options_read(&chosen, sizeof(chosen), options);
	if (status != DMG_OK) {
		return status;
	}
	if (layer == NULL || out == NULL || (uint32_t)chosen.path > DMG_EGL_PATH_UNBATCHED ||
		chosen.page_size < 0) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_egl_painter *painter = calloc(1, sizeof(*painter));
	if (painter == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	painter->layer = layer;
	painter->options = chosen;
	painter->background_change = DMG_BOX_EMPTY;
	status = dmg_gl_enter(painter);
	status = status == DMG_OK ? dmg_gl_fit_atlas(painter) : status;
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
	dmg_gl_drop(&painter->gl);
	dmg_atlas_destroy(painter->atlas);
	dmg_layer_reader_destroy(painter->reader);
	for (size_t kind = 0; kind < DMG_GL_LIST_KINDS; kind++) {
		free(painter->lists[kind].pieces.items);
		free(painter->lists[kind].images.items);
		free(painter->shadows[kind].items);
	}
	free(painter->clip.items);
	free(painter->looks.items);
	free(painter->images.items);
	free(painter->background_corners.items);
	free(painter->staged.items);
	free(painter);
}

static bool take_clip(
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

static enum dmg_status follow_layer(struct dmg_egl_painter *painter, pixman_box32_t screen) {
	enum dmg_status status = DMG_OK;
	if (painter->reader == NULL) {
		status = dmg_layer_reader_create(painter->layer, &painter->reader);
	}
	status = status == DMG_OK ? dmg_layer_reader_read(painter->reader, &painter->reading) : status;
	if (status != DMG_OK) {
		return status;
	}
	const bool is_new_screen = !dmg_box_equal(screen, painter->screen);
	painter->screen = screen;
	if (!dmg_box_is_empty(painter->reading->background_change)) {
		painter->background_change =
			dmg_box_union(painter->background_change, painter->reading->background_change);
	}
	if (dmg_gl_follow_images(painter) != DMG_OK || !dmg_gl_follow_sprites(painter, is_new_screen)) {
		// The changes are gone, but a new reader reports everything.
		dmg_layer_reader_destroy(painter->reader);
		painter->reader = NULL;
		(void)dmg_layer_reader_create(painter->layer, &painter->reader);
		painter->screen = (pixman_box32_t){0};
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_gl_set_state(painter);
	return painter->gl.path == DMG_EGL_PATH_INSTANCED ? dmg_gl_send_quads(painter) : DMG_OK;
}

static enum dmg_status draw_pass(struct dmg_egl_painter *painter, struct dmg_gl_pass *pass) {
	struct dmg_gl_list *list = &painter->lists[pass->kind];
	enum dmg_status status = dmg_gl_plan_pass(painter, pass);
	status = status == DMG_OK ? dmg_gl_send_pages(painter, list->needs) : status;
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_gl_program *program = dmg_gl_use_sprite_program(painter, list->needs);
	if (program == NULL) {
		return DMG_ERROR_GL;
	}
	status = painter->gl.path == DMG_EGL_PATH_INSTANCED
		? dmg_gl_draw_instances(painter, program, pass)
		: dmg_gl_draw_vertices(painter, pass);
	list->is_sent = status == DMG_OK && pass->end - pass->first == list->pieces.count;
	list->moves = painter->moves;
	painter->stats.drawn_sprites += pass->end - pass->first;
	return status;
}

static enum dmg_status draw_sprites(struct dmg_egl_painter *painter) {
	const bool is_whole =
		dmg_boxes_area(dmg_box_array_view(&painter->clip)) == dmg_box_area(painter->screen);
	struct dmg_gl_pass pass = {.kind = is_whole ? DMG_GL_WHOLE : DMG_GL_PARTIAL};
	enum dmg_status status = is_whole ? dmg_gl_list_whole(painter) : dmg_gl_list_partial(painter);
	glEnable(GL_BLEND);
	for (; status == DMG_OK && pass.end < painter->lists[pass.kind].pieces.count;
		 pass.first = pass.end) {
		status = draw_pass(painter, &pass);
	}
	dmg_atlas_release(painter->atlas);
	return status;
}

enum dmg_status dmg_egl_painter_paint(
	struct dmg_egl_painter *painter, int32_t width, int32_t height, struct dmg_boxes clip) {
	if (clip.items == NULL && clip.count > 0) {
		return DMG_ERROR_INVALID;
	}
	enum dmg_status status = dmg_size_check(width, height);
	status = status == DMG_OK ? dmg_gl_enter(painter) : status;
	status = status == DMG_OK ? dmg_gl_fit_atlas(painter) : status;
	if (status != DMG_OK) {
		return status;
	}
	painter->stats = (struct dmg_egl_stats){.path = painter->gl.path};
	const pixman_box32_t screen = {0, 0, width, height};
	if (!take_clip(painter, clip, screen)) {
		return DMG_ERROR_NO_MEMORY;
	}
	if (painter->clip.count == 0) {
		return DMG_OK;
	}
	status = follow_layer(painter, screen);
	status = status == DMG_OK ? dmg_gl_draw_background(painter) : status;
	status = status == DMG_OK ? draw_sprites(painter) : status;
	const enum dmg_status gl_status = dmg_gl_check(&painter->gl);
	if (gl_status != DMG_OK || (status != DMG_OK && status != DMG_ERROR_TEXTURE_LIMIT)) {
		// Any upload may have been the one that failed.
		dmg_gl_drop(&painter->gl);
	}
	return gl_status != DMG_OK ? gl_status : status;
}

const struct dmg_egl_stats *dmg_egl_painter_stats(const struct dmg_egl_painter *painter) {
	return &painter->stats;
}

const struct dmg_atlas *dmg_egl_painter_atlas(const struct dmg_egl_painter *painter) {
	return painter->atlas;
}
