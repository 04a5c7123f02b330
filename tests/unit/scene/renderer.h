/* Executes plans pixel by pixel, knowing only what output.h says of them. */
#ifndef TESTS_SCENE_RENDERER_H
#define TESTS_SCENE_RENDERER_H

#include "model.h"

/* Also fails if the plan is not well formed. The stride is VIEW_SIDE pixels. */
void render_plan(const struct dmg_plan *plan, const struct view *view, uint32_t *pixels);

/* Copies the boxes of one picture to another, and returns their area. */
int64_t copy_boxes(uint32_t *to, const uint32_t *from, struct dmg_boxes boxes);

#endif
