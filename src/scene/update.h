/* Applying the pending state of a scene. */
#ifndef DMG_SCENE_UPDATE_H
#define DMG_SCENE_UPDATE_H

#include "scene/scene.h"

/* Makes all pending state current and damages every view. See dmg_output_update() for the error. */
enum dmg_status dmg_scene_update(struct dmg_scene *scene);

#endif
