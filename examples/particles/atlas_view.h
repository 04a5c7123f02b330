/*
 * A debug view of the atlas's pages, in the window's bottom right corner. It is not a sprite,
 * because that would take space in the atlas that it shows. Zero-initialize for a hidden view.
 */
#ifndef PARTICLES_ATLAS_VIEW_H
#define PARTICLES_ATLAS_VIEW_H

#include <damage/atlas.h>
#include <damage/tracker.h>

struct atlas_view {
	/* Opaque, and NULL while hidden. */
	pixman_image_t *image;
	pixman_box32_t box;
	/* Set when the image is redrawn. The renderer clears it after uploading. */
	bool needs_upload;
	bool is_stale;
};

/* Redraws and damages it if stale. It stays hidden in a tiny window, or if out of memory. */
void atlas_view_show(
	struct atlas_view *view, struct dmg_tracker *tracker, const struct dmg_atlas *atlas);

void atlas_view_hide(struct atlas_view *view, struct dmg_tracker *tracker);

/* Call when the atlas has changed. Damages the view unless it is hidden. */
void atlas_view_invalidate(struct atlas_view *view, struct dmg_tracker *tracker);

bool atlas_view_is_only_damage(const struct atlas_view *view, struct dmg_tracker *tracker);

#endif
