/* The software painter. */
#ifndef DMG_SCENE_PAINTER_H
#define DMG_SCENE_PAINTER_H

#include <damage/output.h>

#include "pixels/blur.h"
#include "scene/batch.h"
#include "scene/group_stack.h"

/* Set `listener` and zero the rest. */
struct dmg_scene_painter {
	const struct dmg_output_listener *listener;
	/* Valid only while painting. */
	pixman_image_t *image;
	struct dmg_plane target;

	struct dmg_scratch borrowed;
	struct dmg_group_stack groups;
	struct dmg_blur_context blur;
	struct dmg_batch batch;
};

void dmg_scene_painter_finish(struct dmg_scene_painter *painter);
void dmg_scene_painter_trim(struct dmg_scene_painter *painter);

/* Fails unless the image has the size of `bounds`. */
enum dmg_status dmg_scene_painter_set_target(
	struct dmg_scene_painter *painter, pixman_image_t *image, pixman_box32_t bounds);

enum dmg_status dmg_scene_painter_draw(
	struct dmg_scene_painter *painter, const struct dmg_draw *draw);

enum dmg_status dmg_scene_painter_paint(
	struct dmg_scene_painter *painter, const struct dmg_plan *plan);

#endif
