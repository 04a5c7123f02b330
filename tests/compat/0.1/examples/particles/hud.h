/*
 * The display of figures: one sprite above the particles. cairo draws the panel and a sheet of
 * glyphs once, and new figures are blended from that sheet, so showing them allocates nothing.
 */
#ifndef PARTICLES_HUD_H
#define PARTICLES_HUD_H

#include <damage/layer.h>

#include "meter.h"

struct hud_content {
	struct figures figures;
	/* Shown in place of the frame rate, or NULL. */
	const char *state;
	/* The mode asked for, and the one that the last frame was painted in. */
	const char *mode, *painted_mode;
	uint32_t count;
	/* `gl_name` is NULL on the CPU, and may hold any bytes. */
	const char *renderer, *gl_name;
	uint64_t draw_calls;
};

struct hud;

/* `scale` is buffer pixels for each unit of surface space. */
enum dmg_status hud_create(struct dmg_layer *layer, double scale, struct hud **out);

/* Takes the display out of its layer. Takes NULL. */
void hud_destroy(struct hud *hud);

/* Redraws and damages the rows that differ. */
enum dmg_status hud_show(struct hud *hud, const struct hud_content *content);

#endif
