/*
 * A picture of the atlas's pages, for the window's bottom right corner. It is no sprite, which
 * would take room in the atlas that it shows. Zeroes make a hidden one.
 */
#ifndef PARTICLES_INSET_H
#define PARTICLES_INSET_H

#include <damage/atlas.h>
#include <damage/tracker.h>

struct inset {
	/* Opaque, and NULL while hidden. */
	pixman_image_t *image;
	pixman_box32_t box;
	/* The image has been redrawn. Whoever shows it clears this. */
	bool is_new;
	bool expired;
};

/* Redraws and damages it if need be. It stays hidden in a tiny window, or short of memory. */
void inset_show(struct inset *inset, struct dmg_tracker *tracker, const struct dmg_atlas *atlas);

void inset_hide(struct inset *inset, struct dmg_tracker *tracker);

/* Says that the atlas has changed, which asks for another frame unless the inset is hidden. */
void inset_expire(struct inset *inset, struct dmg_tracker *tracker);

bool inset_is_only_damage(const struct inset *inset, struct dmg_tracker *tracker);

#endif
