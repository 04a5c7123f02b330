/* --verify: compares a partial repaint with a full one. */
#ifndef EXAMPLES_IMGUI_VERIFIER_H
#define EXAMPLES_IMGUI_VERIFIER_H

#include <damage/debug.h>

struct Verifier {
	uint64_t verified_frames = 0, wrong_frames = 0;
};

/*
 * Reads the bound framebuffer before and after `draw_whole`, and prints an error for the first
 * frame that differs. Both are drawn in one buffer, as a window and a texture may round
 * differently.
 */
dmg_status verifier_check(
	Verifier &verifier, pixman_box32_t bounds, uint64_t frame, void (*draw_whole)());

#endif
