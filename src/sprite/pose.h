/* How a sprite is turned, scaled, cut and tinted, and the quad that comes of it. */
#ifndef DMG_SPRITE_POSE_H
#define DMG_SPRITE_POSE_H

#include "sprite/quad.h"

/* The floats come first, in the order in which they are assigned. */
struct dmg_pose {
	/* No further from zero than DMG_MAX_ANGLE. */
	float angle;
	float scale_x, scale_y;
	float origin_x, origin_y;
	/* Corners in the image, as from dmg_pack_point(), to be clipped to it. */
	int32_t source_start, source_end;
	/* The opacity and the tint as 0xAARRGGBB, not premultiplied. */
	uint32_t color;
};

#define DMG_MAX_ANGLE 4096.0F

#define DMG_PLAIN_POSE \
	((struct dmg_pose){.scale_x = 1, \
		.scale_y = 1, \
		.source_end = DMG_MAX_SIDE << 16 | DMG_MAX_SIDE, \
		.color = UINT32_MAX})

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
void dmg_poses_place_avx2(struct dmg_placed_sprites *out, const struct dmg_layer *layer,
	const uint32_t *indices, size_t count);

#endif
