#include "stage.h"

#include <stdlib.h>

#include "art.h"
#include "hud.h"

const char *const mode_names[] = {"full", "fill", "erase", "damage", "auto", NULL};
const char *const renderer_names[] = {"cpu", "gl", "gl-unbatched", NULL};

static const enum dmg_paint_mode paint_modes[MODE_COUNT] = {
	[MODE_FULL] = DMG_PAINT_FULL,
	[MODE_FILL] = DMG_PAINT_FULL,
	[MODE_ERASE] = DMG_PAINT_ERASE,
	[MODE_DAMAGE] = DMG_PAINT_DAMAGE,
	[MODE_AUTO] = DMG_PAINT_AUTO,
};

struct stage {
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	struct swarm *swarm;
	bool wants_hud;
	/* Each is NULL while it is not in use. */
	struct hud *hud;
	struct dmg_highlight *highlight;
	pixman_image_t *picture;

	/* What the layer now holds. */
	int32_t width, height;
	double hud_scale;
	enum mode mode;
};

enum dmg_status stage_create(
	struct dmg_tracker *tracker, const struct stage_options *options, struct stage **out) {
	struct stage *stage = calloc(1, sizeof(*stage));
	if (!stage) {
		return DMG_ERROR_NO_MEMORY;
	}
	stage->tracker = tracker;
	stage->wants_hud = options->hud;
	enum dmg_status status = dmg_layer_create(dmg_tracker_damage(tracker), &stage->layer);
	if (status == DMG_OK) {
		status = swarm_create(stage->layer, &options->swarm, &stage->swarm);
	}
	if (status != DMG_OK) {
		stage_destroy(stage);
		return status;
	}
	*out = stage;
	return DMG_OK;
}

static void drop_picture(struct stage *stage) {
	if (stage->picture) {
		pixman_image_unref(stage->picture);
		stage->picture = NULL;
	}
}

void stage_destroy(struct stage *stage) {
	if (stage) {
		dmg_highlight_destroy(stage->highlight);
		hud_destroy(stage->hud);
		swarm_destroy(stage->swarm);
		dmg_layer_destroy(stage->layer);
		drop_picture(stage);
		free(stage);
	}
}

static enum dmg_status update_background(struct stage *stage, enum mode mode) {
	if (mode != MODE_FILL && !stage->picture) {
		stage->picture = art_background(stage->width, stage->height);
		if (!stage->picture) {
			return DMG_ERROR_NO_MEMORY;
		}
	}
	return dmg_layer_set_background(
		stage->layer, ART_NIGHT, mode == MODE_FILL ? NULL : stage->picture);
}

static enum dmg_status update_swarm(struct stage *stage, const struct stage_view *view) {
	const pixman_box32_t bounds = dmg_tracker_bounds(stage->tracker);
	enum dmg_status status = DMG_OK;
	if (bounds.x2 != stage->width || bounds.y2 != stage->height) {
		stage->width = bounds.x2;
		stage->height = bounds.y2;
		drop_picture(stage);
		status = swarm_resize(stage->swarm, stage->width, stage->height);
	}
	if (status == DMG_OK) {
		status = swarm_set_motion(stage->swarm, view->settings.motion);
	}
	if (status == DMG_OK && view->settings.count != swarm_count(stage->swarm)) {
		status = swarm_set_count(stage->swarm, view->settings.count);
	}
	return status == DMG_OK ? swarm_set_time(stage->swarm, view->ticks) : status;
}

static enum dmg_status update_hud(struct stage *stage, const struct stage_view *view) {
	if (!stage->hud || view->scale != stage->hud_scale) {
		hud_destroy(stage->hud);
		stage->hud = NULL;
		stage->hud_scale = view->scale;
		const enum dmg_status status = hud_create(stage->layer, view->scale, &stage->hud);
		if (status != DMG_OK) {
			return status;
		}
	}
	const bool idle = view->can_idle && !swarm_is_moving(stage->swarm);
	// GL cannot erase, and paints damage instead.
	const bool chosen =
		view->settings.mode == MODE_AUTO || (view->gl_name && view->settings.mode == MODE_ERASE);
	const struct hud_content content = {
		.figures = view->figures,
		.state = view->paused ? "paused"
			: idle			  ? "idle"
							  : NULL,
		.mode = mode_names[view->settings.mode],
		.painted_mode = mode_names[view->settings.highlight ? MODE_DAMAGE
				: chosen									? view->work.mode
															: view->settings.mode],
		.count = view->settings.count,
		.renderer = renderer_names[view->settings.renderer],
		.gl_name = view->gl_name,
		.draw_calls = view->work.draw_calls,
	};
	return hud_show(stage->hud, &content);
}

static enum dmg_status update_highlight(struct stage *stage, bool wanted) {
	if (wanted) {
		// One frame only: the trails of thousands of particles would hide each frame's damage.
		static const struct dmg_highlight_options options = {
			.size = sizeof(options),
			.frames = 1,
			.color = {.red = 0x6666, .green = 0x1414, .blue = 0x3333, .alpha = 0x6666},
		};
		const enum dmg_status status = stage->highlight
			? DMG_OK
			: dmg_highlight_create(stage->tracker, &options, &stage->highlight);
		if (status == DMG_OK) {
			dmg_highlight_prepare(stage->highlight);
		}
		return status;
	}
	if (stage->highlight) {
		dmg_highlight_destroy(stage->highlight);
		stage->highlight = NULL;
		// The other modes trust a buffer to hold only what the layer drew.
		dmg_history_forget_buffer(dmg_tracker_history(stage->tracker), NULL);
		dmg_accumulator_add_all(dmg_tracker_damage(stage->tracker));
	}
	return DMG_OK;
}

enum dmg_status stage_update(struct stage *stage, const struct stage_view *view) {
	stage->mode = view->settings.mode;
	enum dmg_status status = update_swarm(stage, view);
	if (status == DMG_OK) {
		status = update_background(stage, stage->mode);
	}
	if (status == DMG_OK && stage->wants_hud) {
		status = update_hud(stage, view);
	}
	return status == DMG_OK ? update_highlight(stage, view->settings.highlight) : status;
}

enum dmg_status stage_paint(
	struct stage *stage, const struct dmg_canvas *canvas, struct stage_work *work) {
	const enum dmg_paint_mode mode = stage->highlight ? DMG_PAINT_DAMAGE : paint_modes[stage->mode];
	enum dmg_status status =
		dmg_layer_paint_frame(stage->layer, canvas->image, canvas->frame, mode);
	if (status == DMG_OK && stage->highlight) {
		status = dmg_highlight_draw(stage->highlight, canvas->image);
	}
	const struct dmg_paint_stats *stats = dmg_layer_stats(stage->layer);
	*work = (struct stage_work){.repainted_pixels = stats->restored_pixels};
	work->mode = stats->mode == DMG_PAINT_FULL ? MODE_FULL
		: stats->mode == DMG_PAINT_ERASE	   ? MODE_ERASE
											   : MODE_DAMAGE;
	return status;
}

struct dmg_layer *stage_layer(struct stage *stage) {
	return stage->layer;
}

struct dmg_highlight *stage_highlight(struct stage *stage) {
	return stage->highlight;
}

bool stage_is_moving(const struct stage *stage) {
	return swarm_is_moving(stage->swarm) ||
		(stage->highlight && dmg_highlight_is_fading(stage->highlight));
}
