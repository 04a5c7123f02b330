/* The subsurface tree. It records which children have state for a commit; queue.c takes it. */
#ifndef DMG_SURFACE_SUBSURFACE_H
#define DMG_SURFACE_SUBSURFACE_H

#include "surface/surface.h"

void dmg_subsurface_tree_init(struct dmg_surface *surface);

/* Takes a subsurface out of its parent's stacks and lists. */
void dmg_subsurface_detach(struct dmg_surface *surface);

/* Links the surface through `cached` lists up to its nearest synchronized ancestor. */
void dmg_subsurface_mark_cached(struct dmg_surface *surface);

#endif
