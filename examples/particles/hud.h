/*
 * The HUD: one sprite above the particles that shows statistics. cairo draws the panel and a glyph
 * atlas once. Values are blended from that atlas, so updating them allocates nothing.
 */
#ifndef PARTICLES_HUD_H
#define PARTICLES_HUD_H

#include <damage/layer.h>

#include "stats.h"

struct hud_content {
	struct frame_stats stats;
	/* Shown in place of the frame rate, or NULL. */
	const char *status;
	/* The mode asked for, and the one that the last frame was painted in. */
	const char *mode, *painted_mode;
	uint32_t count;
	/* `gl_name` is NULL on the CPU, and may hold any bytes. */
	const char *renderer, *gl_name;
	uint64_t draw_calls;
};

struct hud;

/* `scale` is buffer pixels for each unit of surface space. */
enum dmg_status hud_create(
	struct dmg_layer *layer, double scale, bool shows_fireworks_key, struct hud **out);

/* Removes the HUD from its layer. Accepts NULL. */
void hud_destroy(struct hud *hud);

/* Returns what the panel covers, in buffer pixels. */
pixman_box32_t hud_box(const struct hud *hud);

/* Redraws and damages the rows that differ. */
enum dmg_status hud_show(struct hud *hud, const struct hud_content *content);

#endif
