/* The software painter. */
#ifndef DMG_SCENE_PAINTER_H
#define DMG_SCENE_PAINTER_H

#include <damage/output.h>

#include "pixels/plane.h"

/* Scratch memory that is reused between frames. */
struct dmg_scene_painter;

/* NULL if out of memory. */
struct dmg_scene_painter *dmg_scene_painter_create(void);

/* Takes NULL. */
void dmg_scene_painter_destroy(struct dmg_scene_painter *painter);

/* `target` describes the pixels of `image`. */
enum dmg_status dmg_scene_painter_paint(struct dmg_scene_painter *painter, pixman_image_t *image,
	const struct dmg_plane *target, const struct dmg_plan *plan);

#endif
