#include "gpu.h"

#include <damage/egl.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl.h"
#include "inset.h"
#include "overlay.h"

const bool gpu_is_built = true;

struct gpu {
	struct window *window;
	struct stage *stage;
	int32_t atlas_size;
	struct window_gl *gl;
	struct dmg_egl_painter *painter;
	struct overlay overlay;
	struct inset inset;

	struct stage_settings settings;
	struct dmg_boxes repaint;
	/* An atlas too small for the screen changes with every frame, even one that only shows it. */
	bool only_inset_changed;
	/* As the painter's atlas had counted them by the last frame. */
	uint64_t evictions;
};

struct gpu *gpu_create(struct window *window, struct stage *stage, const struct options *options,
	struct window_error *error) {
	struct gpu *gpu = malloc(sizeof(*gpu));
	if (!gpu) {
		snprintf(error->text, sizeof(error->text), "%s", dmg_status_text(DMG_ERROR_NO_MEMORY));
		return NULL;
	}
	*gpu = (struct gpu){.window = window, .stage = stage, .atlas_size = options->atlas_size};
	gpu->gl = window_gl_create(window, options->common.png != NULL, error);
	if (!gpu->gl) {
		free(gpu);
		return NULL;
	}
	return gpu;
}

void gpu_destroy(struct gpu *gpu) {
	if (gpu) {
		inset_hide(&gpu->inset, window_tracker(gpu->window));
		overlay_finish(&gpu->overlay);
		dmg_egl_painter_destroy(gpu->painter);
		window_gl_destroy(gpu->gl);
		free(gpu);
	}
}

const char *gpu_name(const struct gpu *gpu) {
	return window_gl_name(gpu->gl);
}

static enum dmg_status replace_painter(struct gpu *gpu, enum renderer renderer) {
	dmg_egl_painter_destroy(gpu->painter);
	gpu->painter = NULL;
	gpu->evictions = 0;
	dmg_accumulator_add_all(dmg_tracker_damage(window_tracker(gpu->window)));
	const struct dmg_egl_painter_options options = {
		.size = sizeof(options),
		.path = renderer == RENDERER_GL ? DMG_EGL_PATH_AUTO : DMG_EGL_PATH_UNBATCHED,
		.page_size = gpu->atlas_size,
		.atlas_budget = (uint64_t)gpu->atlas_size * (uint64_t)gpu->atlas_size * sizeof(uint32_t),
	};
	return dmg_egl_painter_create(stage_layer(gpu->stage), &options, &gpu->painter);
}

enum dmg_status gpu_update(struct gpu *gpu, const struct stage_settings *settings) {
	const bool replace = !gpu->painter || settings->renderer != gpu->settings.renderer;
	gpu->settings = *settings;
	const enum dmg_status status = replace ? replace_painter(gpu, settings->renderer) : DMG_OK;
	struct dmg_tracker *tracker = window_tracker(gpu->window);
	if (status == DMG_OK && settings->shows_atlas) {
		inset_show(&gpu->inset, tracker, dmg_egl_painter_atlas(gpu->painter));
	} else {
		inset_hide(&gpu->inset, tracker);
	}
	return status;
}

static bool paints_whole(const struct gpu *gpu) {
	const struct stage_settings *settings = &gpu->settings;
	return !settings->highlight && (settings->mode == MODE_FULL || settings->mode == MODE_FILL);
}

enum dmg_status gpu_begin(struct gpu *gpu) {
	struct dmg_tracker *tracker = window_tracker(gpu->window);
	gpu->only_inset_changed = inset_is_only_damage(&gpu->inset, tracker);
	if (paints_whole(gpu)) {
		// Partial update forbids drawing outside the repaint, so that must grow instead.
		dmg_history_forget_buffer(dmg_tracker_history(tracker), NULL);
	}
	return window_gl_begin(gpu->gl, &gpu->repaint);
}

static enum dmg_status paint_overlays(struct gpu *gpu, struct window_size size) {
	enum dmg_status status = DMG_OK;
	struct dmg_highlight *highlight = stage_highlight(gpu->stage);
	struct dmg_tint tint;
	for (size_t i = 0; status == DMG_OK && highlight && dmg_highlight_tint(highlight, i, &tint);
		 i++) {
		status = overlay_tint(&gpu->overlay, size, tint.boxes, tint.color);
	}
	struct inset *inset = &gpu->inset;
	if (status == DMG_OK && inset->image && inset->is_new) {
		inset->is_new = false;
		status = overlay_set_image(&gpu->overlay, inset->image);
	}
	if (status == DMG_OK && inset->image) {
		status = overlay_show_image(&gpu->overlay, size, gpu->repaint, inset->box);
	}
	return status;
}

enum dmg_status gpu_paint(struct gpu *gpu, struct stage_work *work) {
	const struct window_size size = window_size(gpu->window);
	const enum dmg_status status =
		dmg_egl_painter_paint(gpu->painter, size.width, size.height, gpu->repaint);
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_egl_stats *stats = dmg_egl_painter_stats(gpu->painter);
	const struct dmg_cache_stats *atlas = dmg_atlas_stats(dmg_egl_painter_atlas(gpu->painter));
	*work = (struct stage_work){
		.mode = paints_whole(gpu) ? MODE_FULL : MODE_DAMAGE,
		.draw_calls = stats->draw_calls,
		.evictions = atlas->evictions - gpu->evictions,
	};
	gpu->evictions = atlas->evictions;
	for (size_t i = 0; i < gpu->repaint.count; i++) {
		const pixman_box32_t box = gpu->repaint.items[i];
		work->repainted_pixels += (uint64_t)(box.x2 - box.x1) * (uint64_t)(box.y2 - box.y1);
	}
	if (stats->uploaded_texels > 0 && !gpu->only_inset_changed) {
		inset_expire(&gpu->inset, window_tracker(gpu->window));
	}
	return paint_overlays(gpu, size);
}

enum dmg_status gpu_commit(struct gpu *gpu, struct dmg_cover *sent) {
	return window_gl_commit(gpu->gl, sent);
}

pixman_image_t *gpu_last_image(struct gpu *gpu) {
	return window_gl_last_image(gpu->gl);
}
