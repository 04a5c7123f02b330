/* --script: input that the program plays to itself, at most one event for each frame. */
#ifndef EXAMPLES_IMGUI_SCRIPT_H
#define EXAMPLES_IMGUI_SCRIPT_H

#include "common.h"
#include "ui.h"

struct Script {
	script_name name = SCRIPT_NONE;
	bool repeats = false;
	/* The part that is playing, or SCRIPT_NONE after the last. */
	script_name part = SCRIPT_NONE;
	int action = 0, frame = 0;
	ImVec2 pointer;
};

Script script_start(script_name name, bool repeats);

bool script_is_playing(const Script &script);

/* Call once a frame. Returns whether the script has input for it, in `event`. */
bool script_event(Script &script, const Ui &ui, window_event &event);

/* Call after each frame. */
void script_advance(Script &script);

#endif
