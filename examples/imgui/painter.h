/* Finds what changed in ImGui's last frame, and draws, verifies, tints and presents it. */
#ifndef EXAMPLES_IMGUI_PAINTER_H
#define EXAMPLES_IMGUI_PAINTER_H

#include "common.h"
#include "imgui_impl_damage.h"
#include "verifier.h"

struct Painter {
	const options *settings = nullptr;
	dmg_tracker *tracker = nullptr;
	window_gl *gl = nullptr;
	ImGui_ImplDamage *adapter = nullptr;
	/* Null while the highlight is off. */
	dmg_highlight *highlight = nullptr;
	Verifier verifier;

	uint64_t frames = 0, changed_frames = 0, painted_frames = 0;
	uint64_t damaged_pixels = 0, drawn_pixels = 0;
};

/* Call painter_finish() even after an error. */
dmg_status painter_start(Painter &painter, const options *settings, window *target, window_gl *gl);
void painter_finish(Painter &painter);

dmg_status painter_set_highlight(Painter &painter, bool enabled);
bool painter_is_fading(const Painter &painter);

/* Call once for each frame that may be shown. Returns whether the picture changed. */
bool painter_add_damage(Painter &painter);

/* With no damage it makes no GL call. The next wait reports any failure of the window itself. */
dmg_status painter_paint(Painter &painter);

#endif
