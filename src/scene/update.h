/* Turning the pending state of nodes into damage. */
#ifndef DMG_SCENE_UPDATE_H
#define DMG_SCENE_UPDATE_H

#include "scene/view.h"

/* Damages every view of the scene, and brings this one up to date. Fails as dmg_output_update(). */
enum dmg_status dmg_view_update(struct dmg_view *view);

#endif
