/* The ImGui context, its font and its windows. Positions are in ImGui's units. */
#ifndef EXAMPLES_IMGUI_UI_H
#define EXAMPLES_IMGUI_UI_H

#include "imgui.h"

#include <cstdint>

struct Rect {
	ImVec2 position, size;
};

struct Layout {
	Rect controls, demo, style, metrics;
};

struct Ui {
	/* Buffer pixels for each unit. */
	float scale = 0;
	int font_density = 0;
	/* Where the windows are put after a resize. The user may have moved them since. */
	Layout layout;

	char text[128] = "";
	bool animates = false, highlights = false;
	float plot_phase = 0;

	/* As of the last frame. */
	ImVec2 field_center, animate_center, help_center, style_position;
	float style_scroll = 0;
};

/* Needs a current GL context. Returns false if the stock back end cannot use it. */
bool ui_start();
void ui_stop();

/*
 * Call before the first frame, and when the buffer's size or scale changes. Returns whether the
 * font's texture was made anew.
 */
bool ui_resize(Ui &ui, int32_t width, int32_t height, float scale);

/* Builds ImGui's next frame, `seconds` after the last, with no GL call. Metrics show the rate. */
void ui_build(Ui &ui, float seconds, float frame_rate);

#endif
