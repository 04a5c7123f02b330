/* Executes a scene's plan in the pass of any wlr_renderer, without its effects. */
#ifndef DMG_WLROOTS_PLAN_PASS_H
#define DMG_WLROOTS_PLAN_PASS_H

#include <damage/output.h>

#include "image_textures.h"

struct dmg_wlr_plan_pass {
	struct wlr_renderer *renderer;
	struct wlr_render_pass *pass;
	struct dmg_wlr_image_textures *images;
	/* Set if an effect or a node was left out. */
	bool is_incomplete;
};

/* Plans and draws `clip`, and leaves the other pixels as they were. */
enum dmg_status dmg_wlr_plan_pass_draw(
	struct dmg_wlr_plan_pass *target, struct dmg_output *output, struct dmg_boxes clip);

#endif
