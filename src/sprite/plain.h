/* Paints a layer without allocating. */
#ifndef DMG_SPRITE_PLAIN_H
#define DMG_SPRITE_PLAIN_H

#include "sprite/painter.h"

/* Restores the background and draws the sprites inside the clip. */
void dmg_painter_paint_plainly(struct dmg_painter *painter, struct dmg_boxes clip);

#endif
