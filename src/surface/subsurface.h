/* The subsurface tree. It records which children have state to apply; commit.c applies it. */
#ifndef DMG_SURFACE_SUBSURFACE_H
#define DMG_SURFACE_SUBSURFACE_H

#include "surface/surface.h"

void dmg_subsurface_tree_init(struct dmg_surface *surface);

/* Detaches the surface from its parent and its children. */
void dmg_subsurface_tree_finish(struct dmg_surface *surface);

/* Makes the pending z-order and positions of the children current. */
void dmg_subsurface_tree_apply(struct dmg_surface *surface);

/* Remove and return the first child of the `waiting` or `cached` list, or NULL if it is empty. */
struct dmg_surface *dmg_subsurface_tree_pop_waiting(struct dmg_subsurface_tree *tree);
struct dmg_surface *dmg_subsurface_tree_pop_cached(struct dmg_subsurface_tree *tree);

/* Whether the surface or any ancestor is a synchronized subsurface. */
bool dmg_subsurface_is_synchronized(const struct dmg_surface *surface);

/* Adds the surface to the `waiting` list of its parent, if it has one. */
void dmg_subsurface_wait_for_parent(struct dmg_surface *surface);

/* Links the surface through `cached` lists up to its nearest synchronized ancestor. */
void dmg_subsurface_mark_cached(struct dmg_surface *surface);

/* Sets the current position. */
void dmg_subsurface_move(struct dmg_surface *surface, int32_t x, int32_t y);

#endif
