/* How a sprite is turned, scaled, cut and tinted, and the quad that comes of it. */
#ifndef DMG_SPRITE_POSE_H
#define DMG_SPRITE_POSE_H

#include <damage/reader.h>
#include <math.h>

#include "region/lanes.h"

enum {
	DMG_SUBPIXELS = 256,
	/* What dmg_quad_strips() writes at most. */
	DMG_MAX_STRIPS = 16,
	/* Strips pay only for a sprite whose corners waste more than a few boxes cost. */
	DMG_MIN_HEIGHT_FOR_STRIPS = 32,
};

struct dmg_pose {
	float cosine, sine;
	float scale_x, scale_y;
	float origin_x, origin_y;
	/* x1, y1, x2, y2 in the image, to be clipped to it. */
	uint16_t source[4];
	uint32_t tint;
	uint8_t opacity, filter;
};

#define DMG_PLAIN_POSE \
	((struct dmg_pose){.cosine = 1, \
		.scale_x = 1, \
		.scale_y = 1, \
		.source = {0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE}, \
		.tint = 0xffffff, \
		.opacity = UINT8_MAX})

static inline float dmg_clamp_float(float value, float limit) {
	value = value < limit ? value : limit;
	return value > -limit ? value : -limit;
}

/* Exact at whole quarter turns, the same on every machine, and several times quicker than libm. */
static inline void dmg_pose_turn(struct dmg_pose *pose, float angle) {
	const double quarters = dmg_clamp_float(angle, 1e9F) * M_2_PI;
	const int32_t whole = (int32_t)(quarters + copysign(0.5, quarters));
	const float rest = (float)((quarters - whole) * M_PI_2);
	const float square = rest * rest;
	const dmg_float_lanes terms[] = {
		{1.0F / 40320, 1.0F / 362880, 1.0F / 40320, 1.0F / 362880},
		{-1.0F / 720, -1.0F / 5040, -1.0F / 720, -1.0F / 5040},
		{1.0F / 24, 1.0F / 120, 1.0F / 24, 1.0F / 120},
		{-1.0F / 2, -1.0F / 6, -1.0F / 2, -1.0F / 6},
	};
	const dmg_float_lanes series =
		(((terms[0] * square + terms[1]) * square + terms[2]) * square + terms[3]) * square + 1;
	// The cosine after each further quarter turn.
	const dmg_float_lanes cosines = series * (dmg_float_lanes){1, -rest, -1, rest};
	pose->cosine = cosines[whole & 3];
	pose->sine = cosines[(whole + 3) & 3];
}

/* Rounds halves away from zero. The limit keeps every sum of a quad's numbers inside int32. */
static inline dmg_lanes dmg_round_subpixels(dmg_float_lanes pixels) {
	const float limit = 1 << 20;
	const dmg_lanes sign = (dmg_lanes)pixels & INT32_MIN;
	const dmg_float_lanes size = (dmg_float_lanes)((dmg_lanes)pixels ^ sign);
	const dmg_float_lanes clamped = (dmg_float_lanes)dmg_lanes_choose(
		size < limit, (dmg_lanes)size, (dmg_lanes)((dmg_float_lanes){0} + limit));
	return __builtin_convertvector(
		(dmg_float_lanes)((dmg_lanes)(clamped * (float)DMG_SUBPIXELS + 0.5F) | sign), dmg_lanes);
}

static inline int64_t dmg_quad_determinant(const struct dmg_quad *quad) {
	return (int64_t)quad->across_x * quad->down_y - (int64_t)quad->across_y * quad->down_x;
}

/* Whether each texel is one pixel, so that nothing is resampled. */
static inline bool dmg_quad_is_aligned(const struct dmg_quad *quad) {
	return ((quad->across_x - quad->source_width * DMG_SUBPIXELS) | quad->across_y | quad->down_x |
			   (quad->down_y - quad->source_height * DMG_SUBPIXELS) |
			   ((quad->x | quad->y) & (DMG_SUBPIXELS - 1))) == 0;
}

/* The first pixel whose centre is at or after the position. */
static inline int32_t dmg_first_pixel(int32_t subpixels) {
	return (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
}

/* Also takes in the centres that lie on an edge or nearly so, which GL may count either way. */
static inline pixman_box32_t dmg_quad_bounds(const struct dmg_quad *quad) {
	const int32_t slack = 4;
	const dmg_lanes across = {quad->across_x, quad->across_y, quad->across_x, quad->across_y};
	const dmg_lanes down = {quad->down_x, quad->down_y, quad->down_x, quad->down_y};
	const dmg_lanes far_edges = {0, 0, -1, -1};
	const dmg_lanes edges = (dmg_lanes){quad->x, quad->y, quad->x, quad->y} +
		(across & ((across < 0) ^ far_edges)) + (down & ((down < 0) ^ far_edges));
	pixman_box32_t box;
	dmg_lanes_to_box(
		&box, (edges + (dmg_lanes){-slack, -slack, slack, slack} + (DMG_SUBPIXELS / 2 - 1)) >> 8);
	return box;
}

static inline uint32_t dmg_pose_color(const struct dmg_pose *pose) {
	if (pose->opacity == UINT8_MAX) {
		return pose->tint | 0xff000000;
	}
	uint32_t color = (uint32_t)pose->opacity << 24;
	for (uint32_t shift = 0; shift < 24; shift += 8) {
		color |= ((pose->tint >> shift & 0xff) * pose->opacity + 127) / UINT8_MAX << shift;
	}
	return color;
}

/* Places an image of this size with its origin at (x, y), in 1/256 pixel. False if nothing shows.
 */
static inline bool dmg_pose_place(const struct dmg_pose *pose, int32_t x, int32_t y,
	int32_t image_width, int32_t image_height, struct dmg_quad *quad) {
	const int32_t width = dmg_min(pose->source[2], image_width) - pose->source[0];
	const int32_t height = dmg_min(pose->source[3], image_height) - pose->source[1];
	const dmg_float_lanes axes =
		(dmg_float_lanes){pose->cosine, pose->sine, -pose->sine, pose->cosine} *
		(dmg_float_lanes){pose->scale_x, pose->scale_x, pose->scale_y, pose->scale_y};
	const dmg_lanes edges = dmg_round_subpixels(axes *
		__builtin_convertvector(((dmg_lanes){width, width, height, height}), dmg_float_lanes));
	const dmg_float_lanes to_origin =
		axes * (dmg_float_lanes){pose->origin_x, pose->origin_x, pose->origin_y, pose->origin_y};
	const dmg_lanes offset = dmg_round_subpixels(
		to_origin + (dmg_float_lanes){to_origin[2], to_origin[3], to_origin[0], to_origin[1]});
	*quad = (struct dmg_quad){x - offset[0], y - offset[1], edges[0], edges[1], edges[2], edges[3],
		pose->source[0], pose->source[1], (uint16_t)width, (uint16_t)height, dmg_pose_color(pose),
		0, pose->filter, 0};
	const bool keeps_its_size = edges[0] == width * DMG_SUBPIXELS &&
		edges[3] == height * DMG_SUBPIXELS && (edges[1] | edges[2]) == 0;
	if (keeps_its_size && pose->filter == DMG_FILTER_NEAREST) {
		quad->x = dmg_first_pixel(quad->x) * DMG_SUBPIXELS;
		quad->y = dmg_first_pixel(quad->y) * DMG_SUBPIXELS;
	}
	return width > 0 && height > 0 && pose->opacity > 0 && dmg_quad_determinant(quad) != 0;
}

/* quad.c */

/* Writes boxes that hold the quad more tightly than its bounds do, and counts them. */
size_t dmg_quad_strips(pixman_box32_t *out, const struct dmg_quad *quad, pixman_box32_t bounds);

/* Pixels in which alpha is the top byte, and where their corner lies in the layer. */
struct dmg_quad_target {
	uint8_t *pixels;
	ptrdiff_t stride;
	int32_t x, y;
};

/* Blends the part of the quad inside `part`. No pixel's value depends on the part. */
void dmg_quad_draw(const struct dmg_quad *quad, const uint8_t *image, ptrdiff_t image_stride,
	struct dmg_quad_target target, pixman_box32_t part);

#endif
