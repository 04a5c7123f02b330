/* How a sprite is turned, scaled, cut and tinted, and the quad that comes of it. */
#ifndef DMG_SPRITE_POSE_H
#define DMG_SPRITE_POSE_H

#include "sprite/quad.h"

struct dmg_pose {
	/* No further from zero than DMG_MAX_ANGLE. */
	float angle;
	float scale_x, scale_y;
	float origin_x, origin_y;
	/* x1, y1, x2, y2 in the image, to be clipped to it. */
	uint16_t source[4];
	uint32_t tint;
	uint8_t opacity, filter;
};

#define DMG_MAX_ANGLE 4096.0F

#define DMG_PLAIN_POSE \
	((struct dmg_pose){.scale_x = 1, \
		.scale_y = 1, \
		.source = {0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE}, \
		.tint = 0xffffff, \
		.opacity = UINT8_MAX})

enum {
	DMG_POSE_BATCH = 32
};

struct dmg_layer;

/* Where some sprites land. A sprite that shows nothing has zeroes for its quad and bounds. */
struct dmg_placed_sprites {
	struct dmg_quad quads[DMG_POSE_BATCH];
	pixman_box32_t bounds[DMG_POSE_BATCH];
	uint32_t inks[DMG_POSE_BATCH];
};

/* Places up to DMG_POSE_BATCH sprites of a layer with poses. */
void dmg_poses_place(struct dmg_placed_sprites *out, const struct dmg_layer *layer,
	const uint32_t *indices, size_t count);

#endif
