/* The whole picture, as one sprite layer, and the ways to paint it. It knows nothing of windows. */
#ifndef PARTICLES_STAGE_H
#define PARTICLES_STAGE_H

#include <damage/debug.h>

#include "meter.h"
#include "swarm.h"

/* One sprite is kept for the display. */
#define STAGE_MAX_COUNT (DMG_MAX_SPRITES - 1)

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

/* In order, and ended by NULL. */
extern const char *const mode_names[], *const renderer_names[];

struct stage_options {
	struct swarm_options swarm;
	bool hud;
};

struct stage_settings {
	enum mode mode;
	enum renderer renderer;
	uint32_t count;
	struct swarm_motion motion;
	bool highlight, shows_atlas;
};

/* What painting a frame took. */
struct stage_work {
	/* MODE_FULL, MODE_ERASE or MODE_DAMAGE. */
	enum mode mode;
	uint64_t repainted_pixels;
	/* Zeroes on the CPU. */
	uint64_t draw_calls, evictions;
};

/* Everything that a frame shows, apart from the size, which is the tracker's. */
struct stage_view {
	struct stage_settings settings;
	uint64_t ticks;

	/* The rest is for the display. */
	double scale;
	struct figures figures;
	/* Of a recent frame, which tells what MODE_AUTO came to. */
	struct stage_work work;
	/* The GL driver's name, or NULL on the CPU. */
	const char *gl_name;
	/* Time stands still. */
	bool paused;
	/* Frames come only while something moves. */
	bool can_idle;
};

struct stage;

enum dmg_status stage_create(
	struct dmg_tracker *tracker, const struct stage_options *options, struct stage **out);

/* Takes NULL. */
void stage_destroy(struct stage *stage);

/* Changes what differs from the last view, which damages the tracker. Call it before each frame. */
enum dmg_status stage_update(struct stage *stage, const struct stage_view *view);

/* Paints an open frame on the CPU. */
enum dmg_status stage_paint(
	struct stage *stage, const struct dmg_canvas *canvas, struct stage_work *work);

/* For another renderer. The highlight is NULL while it is off. */
struct dmg_layer *stage_layer(struct stage *stage);
struct dmg_highlight *stage_highlight(struct stage *stage);

/* Whether time, or one more frame, would change the picture. */
bool stage_is_moving(const struct stage *stage);

#endif
