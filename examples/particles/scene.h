/* The scene: one sprite layer with the background, particles and HUD. Independent of the window. */
#ifndef PARTICLES_SCENE_H
#define PARTICLES_SCENE_H

#include <damage/debug.h>

#include "particles.h"
#include "stats.h"
#include "tint.h"

/* One sprite is reserved for the HUD. */
#define MAX_PARTICLES (DMG_MAX_SPRITES - 1)

enum mode {
	MODE_FULL,
	MODE_FILL,
	MODE_ERASE,
	MODE_DAMAGE,
	MODE_AUTO,
	MODE_COUNT
};

enum renderer {
	RENDERER_CPU,
	RENDERER_GL,
	RENDERER_GL_UNBATCHED,
	RENDERER_COUNT
};

/* In enum order, NULL-terminated. */
extern const char *const mode_names[], *const renderer_names[];

struct scene_options {
	struct particle_options particles;
	bool hud;
	/* Fireworks have only a part of the count in a small buffer. */
	bool scales_count;
};

struct scene_settings {
	enum mode mode;
	enum renderer renderer;
	uint32_t count;
	struct particle_motion motion;
	bool highlight, shows_atlas;
};

/* Statistics from painting one frame. */
struct paint_stats {
	/* MODE_FULL, MODE_ERASE or MODE_DAMAGE. */
	enum mode mode;
	uint64_t repainted_pixels;
	/* Zeroes on the CPU. */
	uint64_t draw_calls, evictions;
};

/* Everything that a frame shows, apart from the size, which is the tracker's. */
struct scene_state {
	struct scene_settings settings;
	uint64_t ticks;

	/* The remaining fields are for the HUD. */
	double scale;
	struct frame_stats stats;
	/* From a recent frame, to show which mode MODE_AUTO chose. */
	struct paint_stats paint;
	/* The GL driver's name, or NULL on the CPU. */
	const char *gl_name;
	bool paused;
	/* Whether frames stop when nothing moves. */
	bool can_idle;
};

struct scene;

enum dmg_status scene_create(
	struct dmg_tracker *tracker, const struct scene_options *options, struct scene **out);

/* Accepts NULL. */
void scene_destroy(struct scene *scene);

/* Applies what differs from the last state, damaging the tracker. Call before each frame. */
enum dmg_status scene_update(struct scene *scene, const struct scene_state *state);

/* Paints an open frame on the CPU. */
enum dmg_status scene_paint(
	struct scene *scene, const struct dmg_canvas *canvas, struct paint_stats *paint);

/* The number of particles after the last update. */
uint32_t scene_particle_count(const struct scene *scene);

/* For another renderer. */
struct dmg_layer *scene_layer(struct scene *scene);

/* Draws the highlight, if it is on, everywhere but over the HUD. */
enum dmg_status scene_draw_highlight(struct scene *scene, tint_blend_func *blend, void *target);

/* Whether time, or one more frame, would change the picture. */
bool scene_is_moving(const struct scene *scene);

#endif
