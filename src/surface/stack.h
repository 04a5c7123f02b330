/* The order of a surface and its children. */
#ifndef DMG_SURFACE_STACK_H
#define DMG_SURFACE_STACK_H

#include "surface/surface.h"

void dmg_stack_init(struct dmg_surface *surface);

/* Moves a subsurface directly above a link of its parent's pending stack. */
void dmg_stack_place_above(struct dmg_surface *child, struct dmg_list *below);

/* Iterates over the children in the pending stack. Pass NULL first; returns NULL at the end. */
struct dmg_surface *dmg_stack_next_child(struct dmg_surface *surface, struct dmg_surface *child);

#endif
