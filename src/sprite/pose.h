/* A sprite's rotation, scale, source rectangle and tint, and the quad that they produce. */
#ifndef DMG_SPRITE_POSE_H
#define DMG_SPRITE_POSE_H

#include "sprite/quad.h"

/* Larger angles are reduced modulo a full rotation before they are stored. */
#define DMG_MAX_ANGLE 4096.0F

struct dmg_pose {
	float angle;
	float scale_x, scale_y;
	float origin_x, origin_y;
	/* Opacity and tint as 0xAARRGGBB, not premultiplied. */
	uint32_t color;
	/* Not yet clipped to the image. */
	pixman_box32_t source;
	enum dmg_filter filter;
};

#define DMG_DEFAULT_POSE \
	((struct dmg_pose){.scale_x = 1, \
		.scale_y = 1, \
		.color = UINT32_MAX, \
		.source = {0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE}, \
		.filter = DMG_FILTER_NEAREST})

/*
 * Computes the quad, except for its image slot, of a sprite at (x, y) in 1/256 pixel whose image
 * has this size. Returns its bounds. If the sprite shows nothing they are empty, and `quad` is
 * undefined.
 */
pixman_box32_t dmg_pose_to_quad(const struct dmg_pose *pose, int32_t x, int32_t y,
	int32_t image_width, int32_t image_height, struct dmg_quad *quad);

#endif
