/*
 * Turns poses into quads, a sprite in each lane. Sines come from a series, which is exact at no
 * turn, the same on every machine, and many times quicker than libm.
 */
#ifndef DMG_SPRITE_POSE_SIMD_H
#define DMG_SPRITE_POSE_SIMD_H

#include "base/simd.h"
#include "sprite/layer.h"

enum {
	/* Bounds take in the pixel centres on an edge or this near, which GL may count either way. */
	EDGE_SLACK = 4,
};

_Static_assert(sizeof(struct dmg_pose) == 32, "a pose is read as two rows");
_Static_assert(sizeof(struct dmg_quad) == 48, "a quad is written as three rows");

/* One sprite in each lane. Lengths are in 1/256 pixel, but for the source's size. */
struct group {
	dmg_simd_f32 angle, scale_x, scale_y, origin_x, origin_y;
	dmg_simd_i32 width, height, filter;
	/* The origin's place, and then the corner's. */
	dmg_simd_i32 x, y;
	dmg_simd_i32 across_x, across_y, down_x, down_y;
	dmg_simd_i32 x1, y1, x2, y2;
	dmg_simd_i32 is_aligned;
};

DMG_SIMD_INLINE dmg_simd_f32 to_floats(dmg_simd_i32 values) {
	return __builtin_convertvector(values, dmg_simd_f32);
}

/* Rounds halves away from zero. The limit keeps every sum of a quad's numbers inside int32. */
DMG_SIMD_INLINE dmg_simd_i32 round_lanes(dmg_simd_f32 values) {
	const dmg_simd_i32 limit = (dmg_simd_i32)((dmg_simd_f32){0} + 0x1p28F);
	const dmg_simd_i32 sign = (dmg_simd_i32)values & INT32_MIN;
	const dmg_simd_i32 size = (dmg_simd_i32)((dmg_simd_f32)((dmg_simd_i32)values ^ sign) + 0.5F);
	return __builtin_convertvector(
		(dmg_simd_f32)(dmg_simd_min_positive(size, limit) | sign), dmg_simd_i32);
}

DMG_SIMD_INLINE void turn(dmg_simd_f32 angle, dmg_simd_f32 *cosine, dmg_simd_f32 *sine) {
	const dmg_simd_i32 quarters = round_lanes(angle * 0.63661977F);
	// A quarter turn in three parts, the first two short enough to multiply exactly.
	const dmg_simd_f32 count = to_floats(quarters);
	const dmg_simd_f32 rest =
		angle - count * 1.5703125F - count * 4.837512969970703e-4F - count * 7.54978995e-8F;
	const dmg_simd_f32 square = rest * rest;
	const dmg_simd_f32 even = 1 +
		square *
			(-1.0F / 2 + square * (1.0F / 24 + square * (-1.0F / 720 + square * (1.0F / 40320))));
	const dmg_simd_f32 odd = rest *
		(1 +
			square *
				(-1.0F / 6 +
					square * (1.0F / 120 + square * (-1.0F / 5040 + square * (1.0F / 362880)))));
	const dmg_simd_i32 swaps = (quarters & 1) != 0;
	*cosine = (dmg_simd_f32)(dmg_simd_select(swaps, (dmg_simd_i32)odd, (dmg_simd_i32)even) ^
		((((quarters + 1) & 2) != 0) & INT32_MIN));
	*sine = (dmg_simd_f32)(dmg_simd_select(swaps, (dmg_simd_i32)even, (dmg_simd_i32)odd) ^
		(((quarters & 2) != 0) & INT32_MIN));
}

DMG_SIMD_INLINE dmg_simd_i32 first_pixels(dmg_simd_i32 subpixels) {
	return (subpixels + (DMG_SUBPIXELS / 2 - 1)) >> 8;
}

DMG_SIMD_INLINE void bound(dmg_simd_i32 corner, dmg_simd_i32 across, dmg_simd_i32 down,
	dmg_simd_i32 *start, dmg_simd_i32 *end) {
	const dmg_simd_i32 back = (across & (across < 0)) + (down & (down < 0));
	*start = first_pixels(corner + back - EDGE_SLACK);
	*end = first_pixels(corner + (across + down - back) + EDGE_SLACK);
}

DMG_SIMD_INLINE void place_group(struct group *group) {
	dmg_simd_f32 cosine;
	dmg_simd_f32 sine;
	turn(group->angle, &cosine, &sine);
	const dmg_simd_f32 scale_x = group->scale_x * (float)DMG_SUBPIXELS;
	const dmg_simd_f32 scale_y = group->scale_y * (float)DMG_SUBPIXELS;
	const dmg_simd_f32 axes[] = {
		cosine * scale_x, sine * scale_x, -sine * scale_y, cosine * scale_y};
	group->across_x = round_lanes(axes[0] * to_floats(group->width));
	group->across_y = round_lanes(axes[1] * to_floats(group->width));
	group->down_x = round_lanes(axes[2] * to_floats(group->height));
	group->down_y = round_lanes(axes[3] * to_floats(group->height));
	const dmg_simd_i32 x =
		group->x - round_lanes(axes[0] * group->origin_x + axes[2] * group->origin_y);
	const dmg_simd_i32 y =
		group->y - round_lanes(axes[1] * group->origin_x + axes[3] * group->origin_y);

	// Unfiltered and at its own size, a sprite looks the same anywhere in a pixel.
	const dmg_simd_i32 keeps_its_size =
		((group->across_x - group->width * DMG_SUBPIXELS) |
			(group->down_y - group->height * DMG_SUBPIXELS) | group->across_y | group->down_x) == 0;
	const dmg_simd_i32 snaps = keeps_its_size & (group->filter == DMG_FILTER_NEAREST);
	group->x = dmg_simd_select(snaps, first_pixels(x) * DMG_SUBPIXELS, x);
	group->y = dmg_simd_select(snaps, first_pixels(y) * DMG_SUBPIXELS, y);
	group->is_aligned = keeps_its_size & (((group->x | group->y) & (DMG_SUBPIXELS - 1)) == 0);
	bound(group->x, group->across_x, group->down_x, &group->x1, &group->x2);
	bound(group->y, group->across_y, group->down_y, &group->y1, &group->y2);
}

DMG_SIMD_INLINE dmg_simd_i32 premultiply(dmg_simd_i32 colors) {
	const dmg_simd_i32 opacity = colors >> 24 & 0xff;
	if (dmg_simd_movemask(opacity != UINT8_MAX) == 0) {
		return colors;
	}
	dmg_simd_i32 result = colors & ~0xffffff;
	for (int shift = 0; shift < 24; shift += 8) {
		const dmg_simd_i32 product = (colors >> shift & 0xff) * opacity + 128;
		result |= (product + (product >> 8)) >> 8 << shift;
	}
	return result;
}

/* As two uint16_t in memory, x first. */
DMG_SIMD_INLINE dmg_simd_i32 in_memory_order(dmg_simd_i32 corners) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return corners >> 16 | (corners & 0xffff) << 16;
#else
	return corners;
#endif
}

DMG_SIMD_INLINE dmg_simd_f32 magnitude(dmg_simd_f32 values) {
	return (dmg_simd_f32)((dmg_simd_i32)values & INT32_MAX);
}

/* The lanes that may show nothing, with room for the error of floats. */
DMG_SIMD_INLINE uint32_t find_slight(const struct group *group) {
	const dmg_simd_f32 plus = to_floats(group->across_x) * to_floats(group->down_y);
	const dmg_simd_f32 minus = to_floats(group->across_y) * to_floats(group->down_x);
	const dmg_simd_f32 error = (magnitude(plus) + magnitude(minus)) * 0x1p-20F;
	return dmg_simd_movemask((magnitude(plus - minus) <= error + (float)DMG_MIN_QUAD_AREA) |
		(group->x1 >= group->x2) | (group->y1 >= group->y2));
}

/* What a batch takes from outside its poses. An image's size is a corner, and zero if hidden. */
struct columns {
	int32_t index[DMG_POSE_BATCH], x[DMG_POSE_BATCH], y[DMG_POSE_BATCH];
	int32_t image[DMG_POSE_BATCH], image_size[DMG_POSE_BATCH], filter[DMG_POSE_BATCH];
};

/* Fills the last group up with copies of the last sprite. */
DMG_SIMD_INLINE void gather(struct columns *restrict columns, const struct dmg_layer *layer,
	const uint32_t *indices, size_t count) {
	for (size_t i = 0; i < count || i % DMG_SIMD_WIDTH != 0; i++) {
		const uint32_t index = indices[i < count ? i : count - 1];
		const struct dmg_sprite_details *details = &layer->details.items[index];
		const struct dmg_plane *plane = &layer->images.items[details->image].plane;
		columns->index[i] = (int32_t)index;
		columns->x[i] = layer->sprites.items[index].x;
		columns->y[i] = layer->sprites.items[index].y;
		columns->image[i] = (int32_t)details->image;
		columns->image_size[i] = details->visible ? dmg_pack_point(plane->width, plane->height) : 0;
		columns->filter[i] = details->filter;
	}
}

/* Places the sprites from `first` on, and returns those that may show nothing. */
DMG_SIMD_INLINE uint32_t place_lanes(struct dmg_placed_sprites *restrict out,
	const struct dmg_pose *poses, const struct columns *columns, size_t first) {
	const void *rows[DMG_SIMD_WIDTH];
	for (size_t lane = 0; lane < DMG_SIMD_WIDTH; lane++) {
		rows[lane] = &poses[columns->index[first + lane]];
	}
	const struct dmg_simd_columns front =
		dmg_simd_columns_load(rows, offsetof(struct dmg_pose, angle));
	const struct dmg_simd_columns back =
		dmg_simd_columns_load(rows, offsetof(struct dmg_pose, origin_y));
	const dmg_simd_i32 source_start = back.b;
	const dmg_simd_i32 color = premultiply(back.d);
	const dmg_simd_i32 image = dmg_simd_load(columns->image + first);
	const dmg_simd_i32 image_size = dmg_simd_load(columns->image_size + first);
	const dmg_simd_i32 source_end =
		dmg_simd_max_i16(dmg_simd_min_i16(back.c, image_size), source_start);
	// An empty source gives a quad with no area.
	const dmg_simd_i32 size = (source_end - source_start) & (color != 0);
	struct group group = {
		.angle = (dmg_simd_f32)front.a,
		.scale_x = (dmg_simd_f32)front.b,
		.scale_y = (dmg_simd_f32)front.c,
		.origin_x = (dmg_simd_f32)front.d,
		.origin_y = (dmg_simd_f32)back.a,
		.width = size & 0xffff,
		.height = size >> 16,
		.filter = dmg_simd_load(columns->filter + first),
		.x = dmg_simd_load(columns->x + first),
		.y = dmg_simd_load(columns->y + first),
	};
	place_group(&group);

	struct dmg_quad *quads = out->quads + first;
	dmg_simd_columns_store(quads, sizeof(*quads),
		(struct dmg_simd_columns){group.x, group.y, group.across_x, group.across_y});
	dmg_simd_columns_store((char *)quads + offsetof(struct dmg_quad, down_x), sizeof(*quads),
		(struct dmg_simd_columns){
			group.down_x, group.down_y, in_memory_order(source_start), in_memory_order(size)});
	dmg_simd_columns_store((char *)quads + offsetof(struct dmg_quad, color), sizeof(*quads),
		(struct dmg_simd_columns){color, image, group.filter, dmg_simd_splat(0)});
	dmg_simd_columns_store(out->bounds + first, sizeof(*out->bounds),
		(struct dmg_simd_columns){group.x1, group.y1, group.x2, group.y2});
	const dmg_simd_i32 is_plain = group.is_aligned & (color == -1) & (size == image_size);
	const dmg_simd_i32 inks = dmg_simd_select(
		is_plain, image, dmg_simd_load(columns->index + first) | (int32_t)DMG_STYLED);
	memcpy(out->inks + first, &inks, sizeof(inks));
	return find_slight(&group);
}

DMG_SIMD_INLINE void place_poses(struct dmg_placed_sprites *out, const struct dmg_layer *layer,
	const uint32_t *indices, size_t count) {
	struct columns columns;
	gather(&columns, layer, indices, count);
	uint64_t slight = 0;
	for (size_t first = 0; first < count; first += DMG_SIMD_WIDTH) {
		slight |= (uint64_t)place_lanes(out, layer->poses.items, &columns, first) << first;
	}
	for (; slight != 0; slight &= slight - 1) {
		const int i = __builtin_ctzll(slight);
		struct dmg_quad *quad = &out->quads[i];
		if (llabs(dmg_quad_determinant(quad)) < DMG_MIN_QUAD_AREA ||
			dmg_box_is_empty(out->bounds[i])) {
			out->inks[i] = quad->image;
			*quad = (struct dmg_quad){0};
			out->bounds[i] = (pixman_box32_t){0};
		}
	}
}

#endif
