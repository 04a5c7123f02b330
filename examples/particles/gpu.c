/* Paints the scene with libdamage-egl, then draws the highlight and the atlas view over it. */
#include "gpu.h"

#include <damage/egl.h>
#include <stdio.h>
#include <stdlib.h>

#include "atlas_view.h"
#include "gl.h"
#include "overlay.h"

const bool gpu_is_built = true;

struct gpu {
	struct window *window;
	struct scene *scene;
	int32_t atlas_size;
	struct window_gl *gl;
	struct dmg_egl_painter *painter;
	struct overlay overlay;
	struct atlas_view atlas_view;

	struct scene_settings settings;
	struct dmg_boxes repaint;
	/* Breaks a feedback loop: an undersized atlas changes even in a frame that only shows it. */
	bool only_atlas_view_changed;
	/* The atlas's eviction count at the last frame. */
	uint64_t evictions;
};

struct gpu *gpu_create(struct window *window, struct scene *scene, const struct options *options,
	struct window_error *error) {
	struct gpu *gpu = malloc(sizeof(*gpu));
	if (!gpu) {
		snprintf(error->text, sizeof(error->text), "%s", dmg_status_text(DMG_ERROR_NO_MEMORY));
		return NULL;
	}
	*gpu = (struct gpu){.window = window, .scene = scene, .atlas_size = options->atlas_size};
	gpu->gl = window_gl_create(
		window, (struct window_gl_options){.reads_back = options->common.png != NULL}, error);
	if (!gpu->gl) {
		free(gpu);
		return NULL;
	}
	return gpu;
}

void gpu_destroy(struct gpu *gpu) {
	if (gpu) {
		atlas_view_hide(&gpu->atlas_view, window_tracker(gpu->window));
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
	return dmg_egl_painter_create(scene_layer(gpu->scene), &options, &gpu->painter);
}

enum dmg_status gpu_update(struct gpu *gpu, const struct scene_settings *settings) {
	const bool replace = !gpu->painter || settings->renderer != gpu->settings.renderer;
	gpu->settings = *settings;
	const enum dmg_status status = replace ? replace_painter(gpu, settings->renderer) : DMG_OK;
	struct dmg_tracker *tracker = window_tracker(gpu->window);
	if (status == DMG_OK && settings->shows_atlas) {
		atlas_view_show(&gpu->atlas_view, tracker, dmg_egl_painter_atlas(gpu->painter));
	} else {
		atlas_view_hide(&gpu->atlas_view, tracker);
	}
	return status;
}

static bool repaints_everything(const struct gpu *gpu) {
	const struct scene_settings *settings = &gpu->settings;
	return !settings->highlight && (settings->mode == MODE_FULL || settings->mode == MODE_FILL);
}

enum dmg_status gpu_begin(struct gpu *gpu) {
	struct dmg_tracker *tracker = window_tracker(gpu->window);
	gpu->only_atlas_view_changed = atlas_view_is_only_damage(&gpu->atlas_view, tracker);
	if (repaints_everything(gpu)) {
		// Partial update forbids drawing outside the repaint, so that must grow instead.
		dmg_history_forget_buffer(dmg_tracker_history(tracker), NULL);
	}
	return window_gl_begin(gpu->gl, &gpu->repaint);
}

static enum dmg_status blend_tint(void *target, struct dmg_boxes boxes, pixman_color_t color) {
	struct gpu *gpu = target;
	return overlay_tint(&gpu->overlay, window_size(gpu->window), boxes, color);
}

static enum dmg_status paint_overlays(struct gpu *gpu, struct window_size size) {
	enum dmg_status status = scene_draw_highlight(gpu->scene, blend_tint, gpu);
	struct atlas_view *atlas_view = &gpu->atlas_view;
	if (status == DMG_OK && atlas_view->image && atlas_view->needs_upload) {
		atlas_view->needs_upload = false;
		status = overlay_set_image(&gpu->overlay, atlas_view->image);
	}
	if (status == DMG_OK && atlas_view->image) {
		status = overlay_show_image(&gpu->overlay, size, gpu->repaint, atlas_view->box);
	}
	return status;
}

enum dmg_status gpu_paint(struct gpu *gpu, struct paint_stats *paint) {
	const struct window_size size = window_size(gpu->window);
	const enum dmg_status status =
		dmg_egl_painter_paint(gpu->painter, size.width, size.height, gpu->repaint);
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_egl_stats *stats = dmg_egl_painter_stats(gpu->painter);
	const struct dmg_cache_stats *atlas = dmg_atlas_stats(dmg_egl_painter_atlas(gpu->painter));
	*paint = (struct paint_stats){
		.mode = repaints_everything(gpu) ? MODE_FULL : MODE_DAMAGE,
		.draw_calls = stats->draw_calls,
		.evictions = atlas->evictions - gpu->evictions,
	};
	gpu->evictions = atlas->evictions;
	for (size_t i = 0; i < gpu->repaint.count; i++) {
		const pixman_box32_t box = gpu->repaint.items[i];
		paint->repainted_pixels += (uint64_t)(box.x2 - box.x1) * (uint64_t)(box.y2 - box.y1);
	}
	if (stats->uploaded_texels > 0 && !gpu->only_atlas_view_changed) {
		atlas_view_invalidate(&gpu->atlas_view, window_tracker(gpu->window));
	}
	return paint_overlays(gpu, size);
}

enum dmg_status gpu_commit(struct gpu *gpu, struct dmg_cover *sent) {
	return window_gl_commit(gpu->gl, sent);
}

pixman_image_t *gpu_last_image(struct gpu *gpu) {
	return window_gl_last_image(gpu->gl);
}

const char *gpu_log(const struct gpu *gpu) {
	return dmg_egl_painter_log(gpu->painter);
}
