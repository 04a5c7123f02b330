/*
 * Decides when ImGui builds a frame. ImGui does not say when one of its timers will change the
 * picture, so frames follow the display while they differ, then slow down, and then stop.
 */
#ifndef EXAMPLES_IMGUI_PACING_H
#define EXAMPLES_IMGUI_PACING_H

struct Pacing {
	/* Since the last input or change. */
	int quiet_frames = 0;
	float quiet_seconds = 0;

	/* The frames in a row that have changed, since the frame rate was last measured. */
	int busy_frames = 0;
	float busy_seconds = 0;
	float frame_rate = 60;
};

void pacing_note_input(Pacing &pacing);

/*
 * Measures the frame rate only over a run of changed frames. Showing the new rate changes a single
 * frame, so it cannot keep the program awake.
 */
void pacing_note_frame(Pacing &pacing, float seconds, bool has_changed);

/* Returns the milliseconds until the next frame: 0 for the display's next, or -1 for none. */
int pacing_delay(const Pacing &pacing, bool has_caret);

#endif
