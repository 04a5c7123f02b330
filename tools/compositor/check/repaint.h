/* Makes a program repaint from its own state, by changing something and changing it back. */
#ifndef TOOLS_COMPOSITOR_CHECK_REPAINT_H
#define TOOLS_COMPOSITOR_CHECK_REPAINT_H

#include "run.h"

/* Afterwards, a surface that has obeyed has `has_repainted` set. */
void repaint_force(struct run *run);

/* Moves the pointer by a pixel and back, since a new layout can drop a widget's hover state. */
void repaint_restore_hover(struct run *run);

#endif
