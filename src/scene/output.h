/* The struct behind a public output. */
#ifndef DMG_SCENE_OUTPUT_H
#define DMG_SCENE_OUTPUT_H

#include "scene/repaint.h"
#include "scene/visibility.h"

struct dmg_output {
	struct dmg_view view;
	struct dmg_culler culler;
	struct dmg_repainter repainter;
	/* The caller may hold this until it asks again, so it is trimmed only then. */
	struct dmg_visibility_array changes;
	bool is_changes_trim_due;
	uint32_t frames;
	/* The caller may hold the plan until the scene's update_serial passes this. */
	bool is_plan_lent;
	uint64_t plan_serial;
	bool is_plan_trim_due;
};

#endif
