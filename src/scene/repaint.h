/* Plans and paints a clip or a frame with the software painter. */
#ifndef DMG_SCENE_REPAINT_H
#define DMG_SCENE_REPAINT_H

#include "history/tracker.h"
#include "scene/painter.h"
#include "scene/plan.h"

/* Set the planner's culler and zero the rest. */
struct dmg_repainter {
	struct dmg_planner planner;
	struct dmg_scene_painter painter;
	/* Rounds a repaint out to large tiles. Created lazily. */
	struct dmg_accumulator *coarse;
};

void dmg_repainter_finish(struct dmg_repainter *repainter);

/* Drops the plan. */
void dmg_repainter_trim(struct dmg_repainter *repainter);

/* For both, the view must be up to date and the painter must have its target. */
enum dmg_status dmg_repaint_clip(struct dmg_repainter *repainter, struct dmg_boxes clip);
enum dmg_status dmg_repaint_frame(struct dmg_repainter *repainter, struct dmg_frame *frame);

#endif
