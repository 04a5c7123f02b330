/* Transforms a sprite's source rectangle into a quad. */
#include "sprite/pose.h"

#include <math.h>

enum {
	/* In 1/256 pixel. GL may cover a pixel centre this close to an edge, so bounds include it. */
	EDGE_MARGIN = 4,
};

/* Rounds halves away from zero. The limit keeps every sum of a quad's coordinates inside int32. */
static int32_t round_clamped(float value) {
	const float magnitude = fabsf(value) + 0.5F;
	return (int32_t)copysignf(magnitude < 0x1p28F ? magnitude : 0x1p28F, value);
}

/* A Taylor series, because libm's results differ between machines and pixels must not. */
static void cos_sin(float angle, float *cosine, float *sine) {
	const int32_t quadrant = round_clamped(angle * 0.63661977F);
	// Cody-Waite reduction: pi / 2 in three terms, of which the first two multiply exactly.
	const float n = (float)quadrant;
	const float r = angle - n * 1.5703125F - n * 4.837512969970703e-4F - n * 7.54978995e-8F;
	const float r2 = r * r;
	const float cos_r =
		1 + r2 * (-1.0F / 2 + r2 * (1.0F / 24 + r2 * (-1.0F / 720 + r2 * (1.0F / 40320))));
	const float sin_r =
		r * (1 + r2 * (-1.0F / 6 + r2 * (1.0F / 120 + r2 * (-1.0F / 5040 + r2 * (1.0F / 362880)))));
	const float cosines[] = {cos_r, -sin_r, -cos_r, sin_r};
	*cosine = cosines[quadrant & 3];
	*sine = cosines[(quadrant - 1) & 3];
}

static uint32_t premultiply(uint32_t color) {
	uint32_t result = color & 0xff000000;
	for (int shift = 0; shift < 24; shift += 8) {
		const uint32_t product = (color >> shift & 0xff) * (color >> 24) + 128;
		result |= (product + (product >> 8)) >> 8 << shift;
	}
	return result;
}

static pixman_box32_t quad_bounds(const struct dmg_quad *quad) {
	const int32_t left = quad->x + dmg_min(quad->across_x, 0) + dmg_min(quad->down_x, 0);
	const int32_t top = quad->y + dmg_min(quad->across_y, 0) + dmg_min(quad->down_y, 0);
	const int32_t right = left + abs(quad->across_x) + abs(quad->down_x);
	const int32_t bottom = top + abs(quad->across_y) + abs(quad->down_y);
	return (pixman_box32_t){dmg_first_pixel(left - EDGE_MARGIN), dmg_first_pixel(top - EDGE_MARGIN),
		dmg_first_pixel(right + EDGE_MARGIN), dmg_first_pixel(bottom + EDGE_MARGIN)};
}

pixman_box32_t dmg_pose_to_quad(const struct dmg_pose *pose, int32_t x, int32_t y,
	int32_t image_width, int32_t image_height, struct dmg_quad *quad) {
	const pixman_box32_t source =
		dmg_box_intersect(pose->source, (pixman_box32_t){0, 0, image_width, image_height});
	if (dmg_box_is_empty(source) || pose->color >> 24 == 0) {
		return (pixman_box32_t){0};
	}
	const int32_t width = source.x2 - source.x1, height = source.y2 - source.y1;
	float cosine, sine;
	cos_sin(pose->angle, &cosine, &sine);
	// The matrix from texels to subpixels.
	const float scale_x = pose->scale_x * (float)DMG_SUBPIXELS;
	const float scale_y = pose->scale_y * (float)DMG_SUBPIXELS;
	const float xx = cosine * scale_x, xy = -sine * scale_y;
	const float yx = sine * scale_x, yy = cosine * scale_y;
	*quad = (struct dmg_quad){
		.x = x - round_clamped(xx * pose->origin_x + xy * pose->origin_y),
		.y = y - round_clamped(yx * pose->origin_x + yy * pose->origin_y),
		.across_x = round_clamped(xx * (float)width),
		.across_y = round_clamped(yx * (float)width),
		.down_x = round_clamped(xy * (float)height),
		.down_y = round_clamped(yy * (float)height),
		.source_x = (uint16_t)source.x1,
		.source_y = (uint16_t)source.y1,
		.source_width = (uint16_t)width,
		.source_height = (uint16_t)height,
		.color = premultiply(pose->color),
		.filter = pose->filter,
	};
	// Snapping does not change these pixels, and it lets the sprite be blitted.
	if (pose->filter == DMG_FILTER_NEAREST && dmg_quad_is_translation(quad)) {
		quad->x = dmg_first_pixel(quad->x) * DMG_SUBPIXELS;
		quad->y = dmg_first_pixel(quad->y) * DMG_SUBPIXELS;
	}
	return llabs(dmg_quad_determinant(quad)) < DMG_MIN_QUAD_AREA ? (pixman_box32_t){0}
																 : quad_bounds(quad);
}
