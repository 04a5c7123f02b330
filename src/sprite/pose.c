/*
 * Turns poses into quads, four sprites at a time. Sines come from a series, which is exact at no
 * turn, the same on every machine, and many times quicker than libm.
 */
#include "region/lanes.h"
#include "sprite/layer.h"

enum {
	GROUPS = DMG_POSE_BATCH / DMG_LANES,
	/* Bounds take in the pixel centres on an edge or this near, which GL may count either way. */
	EDGE_SLACK = 4,
};

/* One sprite in each lane. Lengths are in 1/256 pixel, but for the source's size. */
struct group {
	dmg_float_lanes angle, scale_x, scale_y, origin_x, origin_y;
	dmg_lanes width, height, filter;
	/* The origin's place, and then the corner's. */
	dmg_lanes x, y;
	dmg_lanes across_x, across_y, down_x, down_y;
	dmg_lanes x1, y1, x2, y2;
	dmg_lanes is_aligned;
};

static inline dmg_float_lanes to_floats(dmg_lanes values) {
	return __builtin_convertvector(values, dmg_float_lanes);
}

/* Rounds halves away from zero. The limit keeps every sum of a quad's numbers inside int32. */
static inline dmg_lanes round_lanes(dmg_float_lanes values) {
	const dmg_lanes limit = (dmg_lanes)((dmg_float_lanes){0} + 0x1p28F);
	const dmg_lanes sign = (dmg_lanes)values & INT32_MIN;
	const dmg_lanes size = (dmg_lanes)((dmg_float_lanes)((dmg_lanes)values ^ sign) + 0.5F);
	return __builtin_convertvector((dmg_float_lanes)(dmg_keys_min(size, limit) | sign), dmg_lanes);
}

static inline void turn(dmg_float_lanes angle, dmg_float_lanes *cosine, dmg_float_lanes *sine) {
	const dmg_lanes quarters = round_lanes(angle * 0.63661977F);
	// A quarter turn in three parts, the first two short enough to multiply exactly.
	const dmg_float_lanes count = to_floats(quarters);
	const dmg_float_lanes rest =
		angle - count * 1.5703125F - count * 4.837512969970703e-4F - count * 7.54978995e-8F;
	const dmg_float_lanes square = rest * rest;
	const dmg_float_lanes even = 1 +
		square *
			(-1.0F / 2 + square * (1.0F / 24 + square * (-1.0F / 720 + square * (1.0F / 40320))));
	const dmg_float_lanes odd = rest *
		(1 +
			square *
				(-1.0F / 6 +
					square * (1.0F / 120 + square * (-1.0F / 5040 + square * (1.0F / 362880)))));
	const dmg_lanes swaps = (quarters & 1) != 0;
	*cosine = (dmg_float_lanes)(dmg_lanes_choose(swaps, (dmg_lanes)odd, (dmg_lanes)even) ^
		((((quarters + 1) & 2) != 0) & INT32_MIN));
	*sine = (dmg_float_lanes)(dmg_lanes_choose(swaps, (dmg_lanes)even, (dmg_lanes)odd) ^
		(((quarters & 2) != 0) & INT32_MIN));
}

static inline dmg_lanes first_pixels(dmg_lanes subpixels) {
	return (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
}

static inline void bound(
	dmg_lanes corner, dmg_lanes across, dmg_lanes down, dmg_lanes *start, dmg_lanes *end) {
	const dmg_lanes back = (across & (across < 0)) + (down & (down < 0));
	*start = first_pixels(corner + back - EDGE_SLACK);
	*end = first_pixels(corner + (across + down - back) + EDGE_SLACK);
}

static inline void place_group(struct group *group) {
	dmg_float_lanes cosine;
	dmg_float_lanes sine;
	turn(group->angle, &cosine, &sine);
	const dmg_float_lanes scale_x = group->scale_x * (float)DMG_SUBPIXELS;
	const dmg_float_lanes scale_y = group->scale_y * (float)DMG_SUBPIXELS;
	const dmg_float_lanes axes[] = {
		cosine * scale_x, sine * scale_x, -sine * scale_y, cosine * scale_y};
	group->across_x = round_lanes(axes[0] * to_floats(group->width));
	group->across_y = round_lanes(axes[1] * to_floats(group->width));
	group->down_x = round_lanes(axes[2] * to_floats(group->height));
	group->down_y = round_lanes(axes[3] * to_floats(group->height));
	const dmg_lanes x =
		group->x - round_lanes(axes[0] * group->origin_x + axes[2] * group->origin_y);
	const dmg_lanes y =
		group->y - round_lanes(axes[1] * group->origin_x + axes[3] * group->origin_y);

	// Unfiltered and at its own size, a sprite looks the same anywhere in a pixel.
	const dmg_lanes keeps_its_size =
		((group->across_x - group->width * DMG_SUBPIXELS) |
			(group->down_y - group->height * DMG_SUBPIXELS) | group->across_y | group->down_x) == 0;
	const dmg_lanes snaps = keeps_its_size & (group->filter == DMG_FILTER_NEAREST);
	group->x = dmg_lanes_choose(snaps, first_pixels(x) * DMG_SUBPIXELS, x);
	group->y = dmg_lanes_choose(snaps, first_pixels(y) * DMG_SUBPIXELS, y);
	group->is_aligned = keeps_its_size & (((group->x | group->y) & (DMG_SUBPIXELS - 1)) == 0);
	bound(group->x, group->across_x, group->down_x, &group->x1, &group->x2);
	bound(group->y, group->across_y, group->down_y, &group->y1, &group->y2);
}

static inline uint32_t color_of(const struct dmg_pose *pose) {
	if (pose->opacity == UINT8_MAX) {
		return pose->tint | 0xff000000;
	}
	uint32_t color = (uint32_t)pose->opacity << 24;
	for (uint32_t shift = 0; shift < 24; shift += 8) {
		color |= ((pose->tint >> shift & 0xff) * pose->opacity + 127) / UINT8_MAX << shift;
	}
	return color;
}

/* Fills a lane, and the parts of the quad that need no geometry. Returns the ink if it is aligned.
 */
static inline uint32_t load_lane(struct group *group, size_t lane, struct dmg_quad *quad,
	const struct dmg_layer *layer, uint32_t index) {
	const struct dmg_pose *pose = &layer->poses.items[index];
	const struct dmg_sprite_details *details = &layer->details.items[index];
	const struct dmg_plane *plane = &layer->images.items[details->image].plane;
	// An empty source gives a quad with no area.
	const int32_t width = details->visible && pose->opacity > 0
		? dmg_max(dmg_min(pose->source[2], plane->width) - pose->source[0], 0)
		: 0;
	const int32_t height = dmg_max(dmg_min(pose->source[3], plane->height) - pose->source[1], 0);
	group->angle[lane] = pose->angle;
	group->scale_x[lane] = pose->scale_x;
	group->scale_y[lane] = pose->scale_y;
	group->origin_x[lane] = pose->origin_x;
	group->origin_y[lane] = pose->origin_y;
	group->width[lane] = width;
	group->height[lane] = height;
	group->filter[lane] = pose->filter;
	group->x[lane] = layer->sprites.items[index].x;
	group->y[lane] = layer->sprites.items[index].y;

	quad->source_x = pose->source[0];
	quad->source_y = pose->source[1];
	quad->source_width = (uint16_t)width;
	quad->source_height = (uint16_t)height;
	quad->color = color_of(pose);
	quad->image = details->image;
	quad->filter = pose->filter;
	quad->reserved = 0;
	const bool is_whole =
		quad->color == UINT32_MAX && width == plane->width && height == plane->height;
	return is_whole ? details->image : DMG_STYLED | index;
}

void dmg_poses_place(struct dmg_placed_sprites *out, const struct dmg_layer *layer,
	const uint32_t *indices, size_t count) {
	struct group groups[GROUPS];
	if (count % DMG_LANES != 0) {
		memset(&groups[count / DMG_LANES], 0, offsetof(struct group, across_x));
	}
	for (size_t i = 0; i < count; i++) {
		out->inks[i] =
			load_lane(&groups[i / DMG_LANES], i % DMG_LANES, &out->quads[i], layer, indices[i]);
	}
	for (size_t i = 0; i < count; i += DMG_LANES) {
		place_group(&groups[i / DMG_LANES]);
	}
	for (size_t i = 0; i < count; i++) {
		const struct group *group = &groups[i / DMG_LANES];
		const size_t lane = i % DMG_LANES;
		struct dmg_quad *quad = &out->quads[i];
		quad->x = group->x[lane];
		quad->y = group->y[lane];
		quad->across_x = group->across_x[lane];
		quad->across_y = group->across_y[lane];
		quad->down_x = group->down_x[lane];
		quad->down_y = group->down_y[lane];
		out->bounds[i] =
			(pixman_box32_t){group->x1[lane], group->y1[lane], group->x2[lane], group->y2[lane]};
		out->inks[i] = group->is_aligned[lane] ? out->inks[i] : DMG_STYLED | indices[i];
		if (llabs(dmg_quad_determinant(quad)) < DMG_MIN_QUAD_AREA ||
			dmg_box_is_empty(out->bounds[i])) {
			out->inks[i] = quad->image;
			*quad = (struct dmg_quad){0};
			out->bounds[i] = (pixman_box32_t){0};
		}
	}
}

bool dmg_layer_reserve_poses(struct dmg_layer *layer, size_t count) {
	const size_t words = count / 64 + 1;
	if (!DMG_RESERVE(&layer->poses, count) || !DMG_RESERVE(&layer->quads, count) ||
		!DMG_RESERVE(&layer->changed_quads, words)) {
		return false;
	}
	while (layer->changed_quads.count < words) {
		layer->changed_quads.items[layer->changed_quads.count++] = 0;
	}
	return true;
}

bool dmg_layer_allow_poses(struct dmg_layer *layer) {
	if (layer->has_poses) {
		return true;
	}
	layer->has_poses = dmg_layer_reserve_poses(layer, layer->sprites.count);
	for (uint32_t index = 0; layer->has_poses && index < layer->sprites.count; index++) {
		struct dmg_placed_sprites placed;
		layer->poses.items[index] = DMG_PLAIN_POSE;
		dmg_poses_place(&placed, layer, &index, 1);
		layer->quads.items[index] = placed.quads[0];
	}
	return layer->has_poses;
}
