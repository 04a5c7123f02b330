/* Keeps the sprite layer in sync with the scene's state, and paints it on the CPU. */
#include "scene.h"

#include <damage/pixels.h>
#include <math.h>
#include <stdlib.h>

#include "hud.h"
#include "images.h"

const char *const mode_names[] = {"full", "fill", "erase", "damage", "auto", NULL};
const char *const renderer_names[] = {"cpu", "gl", "gl-unbatched", NULL};

static const enum dmg_paint_mode paint_modes[MODE_COUNT] = {
	[MODE_FULL] = DMG_PAINT_FULL,
	[MODE_FILL] = DMG_PAINT_FULL,
	[MODE_ERASE] = DMG_PAINT_ERASE,
	[MODE_DAMAGE] = DMG_PAINT_DAMAGE,
	[MODE_AUTO] = DMG_PAINT_AUTO,
};

struct scene {
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	struct particle_system *particles;
	bool wants_hud, scales_count;
	/* Each is NULL while it is not in use. */
	struct hud *hud;
	struct dmg_highlight *highlight;
	pixman_image_t *background;

	/* What the layer now holds. */
	int32_t width, height;
	double hud_scale;
	bool shows_fireworks_key;
	enum mode mode;
};

enum dmg_status scene_create(
	struct dmg_tracker *tracker, const struct scene_options *options, struct scene **out) {
	struct scene *scene = calloc(1, sizeof(*scene));
	if (!scene) {
		return DMG_ERROR_NO_MEMORY;
	}
	scene->tracker = tracker;
	scene->wants_hud = options->hud;
	scene->scales_count = options->scales_count;
	enum dmg_status status = dmg_layer_create(dmg_tracker_damage(tracker), &scene->layer);
	if (status == DMG_OK) {
		status = particles_create(scene->layer, &options->particles, &scene->particles);
	}
	if (status != DMG_OK) {
		scene_destroy(scene);
		return status;
	}
	*out = scene;
	return DMG_OK;
}

static void drop_background(struct scene *scene) {
	if (scene->background) {
		pixman_image_unref(scene->background);
		scene->background = NULL;
	}
}

void scene_destroy(struct scene *scene) {
	if (scene) {
		dmg_highlight_destroy(scene->highlight);
		hud_destroy(scene->hud);
		particles_destroy(scene->particles);
		dmg_layer_destroy(scene->layer);
		drop_background(scene);
		free(scene);
	}
}

static enum dmg_status update_background(struct scene *scene, enum mode mode) {
	if (mode != MODE_FILL && !scene->background) {
		scene->background = images_create_background(scene->width, scene->height);
		if (!scene->background) {
			return DMG_ERROR_NO_MEMORY;
		}
	}
	return dmg_layer_set_background(
		scene->layer, BACKGROUND_COLOR, mode == MODE_FILL ? NULL : scene->background);
}

/* A small buffer is so quick to repaint whole that only fewer sparks make erasing them cheaper. */
static uint32_t wanted_count(const struct scene *scene, const struct scene_settings *settings) {
	if (!scene->scales_count || settings->motion.kind != MOTION_FIREWORKS) {
		return settings->count;
	}
	const double area = fmin((double)scene->width * scene->height / (1280 * 720), 1);
	return (uint32_t)ceil(fmax(settings->count * area * area, settings->count / 3.0));
}

static enum dmg_status update_particles(struct scene *scene, const struct scene_state *state) {
	const pixman_box32_t bounds = dmg_tracker_bounds(scene->tracker);
	enum dmg_status status = DMG_OK;
	if (bounds.x2 != scene->width || bounds.y2 != scene->height) {
		scene->width = bounds.x2;
		scene->height = bounds.y2;
		drop_background(scene);
		status = particles_resize(scene->particles, scene->width, scene->height);
	}
	if (status == DMG_OK) {
		status = particles_set_motion(scene->particles, state->settings.motion);
	}
	const uint32_t count = wanted_count(scene, &state->settings);
	if (status == DMG_OK && count != particles_count(scene->particles)) {
		status = particles_set_count(scene->particles, count);
	}
	return status == DMG_OK ? particles_set_time(scene->particles, state->ticks) : status;
}

static enum dmg_status update_hud(struct scene *scene, const struct scene_state *state) {
	// The hint appears with the first fireworks, and stays to show the way back to them.
	const bool adds_key =
		state->settings.motion.kind == MOTION_FIREWORKS && !scene->shows_fireworks_key;
	if (!scene->hud || state->scale != scene->hud_scale || adds_key) {
		hud_destroy(scene->hud);
		scene->hud = NULL;
		scene->hud_scale = state->scale;
		scene->shows_fireworks_key |= adds_key;
		const enum dmg_status status =
			hud_create(scene->layer, state->scale, scene->shows_fireworks_key, &scene->hud);
		if (status != DMG_OK) {
			return status;
		}
	}
	const bool idle = state->can_idle && !particles_are_moving(scene->particles);
	// GL cannot erase, and paints damage instead.
	const bool chosen =
		state->settings.mode == MODE_AUTO || (state->gl_name && state->settings.mode == MODE_ERASE);
	const struct hud_content content = {
		.stats = state->stats,
		.status = state->paused ? "paused"
			: idle				? "idle"
								: NULL,
		.mode = mode_names[state->settings.mode],
		.painted_mode = mode_names[state->settings.highlight ? MODE_DAMAGE
				: chosen									 ? state->paint.mode
															 : state->settings.mode],
		.count = particles_count(scene->particles),
		.renderer = renderer_names[state->settings.renderer],
		.gl_name = state->gl_name,
		.draw_calls = state->paint.draw_calls,
	};
	return hud_show(scene->hud, &content);
}

static enum dmg_status update_highlight(struct scene *scene, bool wanted) {
	if (wanted) {
		// One frame only: the trails of thousands of particles would hide each frame's damage.
		static const struct dmg_highlight_options options = {
			.size = sizeof(options),
			.frames = 1,
			.color = {.red = 0x6666, .green = 0x1414, .blue = 0x3333, .alpha = 0x6666},
		};
		const enum dmg_status status = scene->highlight
			? DMG_OK
			: dmg_highlight_create(scene->tracker, &options, &scene->highlight);
		if (status == DMG_OK) {
			dmg_highlight_prepare(scene->highlight);
		}
		return status;
	}
	if (scene->highlight) {
		dmg_highlight_destroy(scene->highlight);
		scene->highlight = NULL;
		// The other modes assume that a buffer holds only what the layer drew.
		dmg_history_forget_buffer(dmg_tracker_history(scene->tracker), NULL);
		dmg_accumulator_add_all(dmg_tracker_damage(scene->tracker));
	}
	return DMG_OK;
}

enum dmg_status scene_update(struct scene *scene, const struct scene_state *state) {
	scene->mode = state->settings.mode;
	enum dmg_status status = update_particles(scene, state);
	if (status == DMG_OK) {
		status = update_background(scene, scene->mode);
	}
	if (status == DMG_OK && scene->wants_hud) {
		status = update_hud(scene, state);
	}
	return status == DMG_OK ? update_highlight(scene, state->settings.highlight) : status;
}

enum dmg_status scene_draw_highlight(struct scene *scene, tint_blend_func *blend, void *target) {
	const pixman_box32_t hud = scene->hud ? hud_box(scene->hud) : (pixman_box32_t){0};
	return scene->highlight ? tint_draw(scene->highlight, hud, blend, target) : DMG_OK;
}

static enum dmg_status blend_tint(void *image, struct dmg_boxes boxes, pixman_color_t color) {
	return dmg_image_blend_color(image, boxes, color);
}

enum dmg_status scene_paint(
	struct scene *scene, const struct dmg_canvas *canvas, struct paint_stats *paint) {
	const enum dmg_paint_mode mode = scene->highlight ? DMG_PAINT_DAMAGE : paint_modes[scene->mode];
	enum dmg_status status =
		dmg_layer_paint_frame(scene->layer, canvas->image, canvas->frame, mode);
	if (status == DMG_OK) {
		status = scene_draw_highlight(scene, blend_tint, canvas->image);
	}
	const struct dmg_paint_stats *stats = dmg_layer_stats(scene->layer);
	*paint = (struct paint_stats){.repainted_pixels = stats->restored_pixels};
	paint->mode = stats->mode == DMG_PAINT_FULL ? MODE_FULL
		: stats->mode == DMG_PAINT_ERASE		? MODE_ERASE
												: MODE_DAMAGE;
	return status;
}

uint32_t scene_particle_count(const struct scene *scene) {
	return particles_count(scene->particles);
}

struct dmg_layer *scene_layer(struct scene *scene) {
	return scene->layer;
}

bool scene_is_moving(const struct scene *scene) {
	return particles_are_moving(scene->particles) ||
		(scene->highlight && dmg_highlight_is_fading(scene->highlight));
}
