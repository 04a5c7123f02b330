/* One rectangle or texture of a render pass. */
#ifndef DMG_WLROOTS_DRAW_H
#define DMG_WLROOTS_DRAW_H

#include <damage/pixels.h>

#include "image.h"

struct dmg_wlr_draw {
	/* In the target's space. */
	pixman_box32_t box;
	/* Whether it is blended with OVER, or replaces the target's pixels. */
	bool blend;
	/* NULL for a rectangle. Its pixels need be known only when it is painted. */
	struct dmg_wlr_image *source;
	pixman_color_t color;
	/* The part of the transformed source that fills the box. It may reach outside the source. */
	pixman_box32_t crop;
	enum dmg_transform transform;
	enum dmg_filter filter;
	/* The source's opacity, of UINT16_MAX. */
	uint16_t alpha;
};

/* False for a source that could not be read or is too large, which leaves the target as it is. */
bool dmg_wlr_draw_is_visible(const struct dmg_wlr_draw *draw);

/* Whether the result of a visible draw does not depend on the target. */
bool dmg_wlr_draw_is_opaque(const struct dmg_wlr_draw *draw);

/* Paints a visible draw. The clip lies inside its box and the target. */
enum dmg_status dmg_wlr_draw_paint(const struct dmg_wlr_draw *draw, pixman_image_t *target,
	struct dmg_boxes clip, struct dmg_wlr_tile *tile);

#endif
