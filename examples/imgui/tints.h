/* Draws a highlight with ImGui's back end. */
#ifndef EXAMPLES_IMGUI_TINTS_H
#define EXAMPLES_IMGUI_TINTS_H

#include <damage/debug.h>

/* Blends the tints over the bound framebuffer, whose repaint has been drawn. */
void tints_draw(dmg_highlight *highlight, pixman_box32_t bounds);

#endif
