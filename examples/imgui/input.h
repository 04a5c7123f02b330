/* Passes the window's events to ImGui. */
#ifndef EXAMPLES_IMGUI_INPUT_H
#define EXAMPLES_IMGUI_INPUT_H

#include "common.h"

#include <map>

struct Input {
	/* What ImGui has been given since its last frame. */
	bool has_motion = false, has_transition = false;
	/* Bit n is ImGui's mouse button n. */
	uint32_t buttons = 0;
	/* ImGui's key for each evdev code that is held: the keysym may differ by the release. */
	std::map<uint32_t, int> keys;
	/* XKB's mask, as last reported. */
	uint32_t modifiers = 0;
	bool wants_quit = false;
};

/* Call once the ImGui context exists. */
void input_start();

/*
 * Whether ImGui must build a frame before it is given `event`. A frame sees only the latest state,
 * so a quick click or keystroke would be lost. Building one at once keeps input from queueing.
 */
bool input_needs_frame(const Input &input, const window_event &event);

/* `scale` is the buffer pixels for each of ImGui's units. */
void input_handle(Input &input, const window *source, const window_event &event, float scale);

/* Call after each ImGui frame. */
void input_end_frame(Input &input);

/* Whether a key or button is down, which ImGui may repeat. */
bool input_is_held(const Input &input);

#endif
