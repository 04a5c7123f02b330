/* Decides when ImGui builds a frame. */
#include "pacing.h"

namespace {

/* ImGui takes up to this many frames to answer input, as when a popup measures itself. */
constexpr int SETTLING_FRAMES = 4;
/* Longer than ImGui's delays, such as a tooltip's. */
constexpr float POLLING_SECONDS = 1;
constexpr int POLLING_INTERVAL_MS = 100;
constexpr int FRAME_RATE_FRAMES = 30;

} // namespace

void pacing_note_input(Pacing &pacing) {
	pacing.quiet_frames = 0;
	pacing.quiet_seconds = 0;
}

void pacing_note_frame(Pacing &pacing, float seconds, bool has_changed) {
	if (!has_changed) {
		// The first frame after a sleep covers all of it, and so is not timed.
		pacing.quiet_seconds += pacing.quiet_frames > 0 ? seconds : 0;
		pacing.quiet_frames += pacing.quiet_frames < SETTLING_FRAMES;
		pacing.busy_frames = 0;
		return;
	}
	pacing_note_input(pacing);
	pacing.busy_seconds = pacing.busy_frames > 0 ? pacing.busy_seconds + seconds : 0;
	if (pacing.busy_frames++ == FRAME_RATE_FRAMES) {
		pacing.frame_rate = FRAME_RATE_FRAMES / pacing.busy_seconds;
		pacing.busy_frames = 0;
	}
}

int pacing_delay(const Pacing &pacing, bool has_caret) {
	if (pacing.quiet_frames < SETTLING_FRAMES) {
		return 0;
	}
	return has_caret || pacing.quiet_seconds < POLLING_SECONDS ? POLLING_INTERVAL_MS : -1;
}
