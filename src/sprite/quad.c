/* Rasterises quads: the span of each row, and where each pixel samples. */
#include "sprite/quad.h"

#include <math.h>

#include "pixels/kernels/kernels.h"

enum {
	PIXEL_BYTES = 4,
	/* A thinner strip saves fewer pixels than a box costs. */
	MIN_STRIP_HEIGHT = 16,
};

/* The area between two parallel edges: `width` columns from left + slope * row. */
struct slab {
	double left, width, slope;
};

/* A quad is the intersection of two slabs. They are relative to its corner, not to any clip. */
struct outline {
	int32_t corner_x, corner_y;
	struct slab slabs[2];
	int32_t top, bottom;
};

static struct slab make_slab(const struct dmg_quad *quad, const struct outline *outline,
	int32_t edge_x, int32_t edge_y, int32_t other_x, int32_t other_y) {
	if (edge_y == 0) {
		// Horizontal edges bound the rows instead.
		return (struct slab){-0x1p30, 0x1p31, 0};
	}
	const double slope = (double)edge_x / edge_y;
	const double x = (double)(quad->x - outline->corner_x * DMG_SUBPIXELS) / DMG_SUBPIXELS;
	const double y = (double)(quad->y - outline->corner_y * DMG_SUBPIXELS) / DMG_SUBPIXELS;
	const double distance = (other_x - slope * other_y) / DMG_SUBPIXELS;
	// Shifted by half a pixel, so that column indices can be compared with `left`.
	const double left = x + slope * (0.5 - y) - 0.5;
	return (struct slab){left + (distance < 0 ? distance : 0), fabs(distance), slope};
}

static inline __attribute__((always_inline)) struct outline outline_of(
	const struct dmg_quad *quad) {
	const int32_t top = quad->y + dmg_min(quad->across_y, 0) + dmg_min(quad->down_y, 0);
	const int32_t bottom = quad->y + dmg_max(quad->across_y, 0) + dmg_max(quad->down_y, 0);
	struct outline outline = {
		.corner_x = quad->x >> 8,
		.corner_y = quad->y >> 8,
		.top = dmg_first_pixel(top),
		.bottom = dmg_first_pixel(bottom),
	};
	outline.slabs[0] =
		make_slab(quad, &outline, quad->across_x, quad->across_y, quad->down_x, quad->down_y);
	outline.slabs[1] =
		make_slab(quad, &outline, quad->down_x, quad->down_y, quad->across_x, quad->across_y);
	return outline;
}

static inline double min_double(double a, double b) {
	return a < b ? a : b;
}

static inline double max_double(double a, double b) {
	return a > b ? a : b;
}

/* Writes the columns that each row covers inside the part, counted from its left edge. */
static void find_spans(int32_t *restrict starts, int32_t *restrict ends,
	const struct outline *outline, pixman_box32_t part) {
	const struct slab a = outline->slabs[0];
	const struct slab b = outline->slabs[1];
	const double first = part.x1 - outline->corner_x;
	const double end = part.x2 - outline->corner_x;
	const int32_t first_row = part.y1 - outline->corner_y;
	// ceil(x) is far - trunc(far - x), and truncation vectorises on every instruction set.
	const double far = 1 << 24;
	const int32_t to_part = (1 << 24) - (part.x1 - outline->corner_x);
	const int32_t rows = (part.y2 - part.y1 + 3) & ~3;
	for (int32_t i = 0; i < rows; i++) {
		const double row = first_row + i;
		const double left_a = a.left + a.slope * row;
		const double left_b = b.left + b.slope * row;
		const double left = min_double(max_double(max_double(left_a, left_b), first), end);
		const double right =
			max_double(min_double(min_double(left_a + a.width, left_b + b.width), end), first);
		starts[i] = to_part - (int32_t)(far - left);
		ends[i] = to_part - (int32_t)(far - right);
	}
}

size_t dmg_quad_strips(pixman_box32_t *out, const struct dmg_quad *quad, pixman_box32_t bounds) {
	const int32_t height = bounds.y2 - bounds.y1;
	const int32_t strips = dmg_min(height / MIN_STRIP_HEIGHT, DMG_MAX_STRIPS);
	const uint64_t area =
		(uint64_t)llabs(dmg_quad_determinant(quad)) / DMG_SUBPIXELS / DMG_SUBPIXELS;
	if (strips < 2 || dmg_box_area(bounds) < area + area / 4) {
		out[0] = bounds;
		return 1;
	}
	const struct outline outline = outline_of(quad);
	for (int32_t i = 0; i < strips; i++) {
		pixman_box32_t *strip = &out[i];
		*strip = bounds;
		strip->y1 += height * i / strips;
		strip->y2 -= height - height * (i + 1) / strips;
		// A margin of half a row and one column includes the pixel centres on or near an edge.
		const double top = strip->y1 - outline.corner_y - 0.5;
		const double bottom = strip->y2 - outline.corner_y - 0.5;
		double left = bounds.x1 - outline.corner_x;
		double right = bounds.x2 - outline.corner_x;
		for (const struct slab *slab = outline.slabs; slab < outline.slabs + 2; slab++) {
			left =
				max_double(left, slab->left + min_double(slab->slope * top, slab->slope * bottom));
			right = min_double(right,
				slab->left + slab->width + max_double(slab->slope * top, slab->slope * bottom) + 2);
		}
		strip->x1 =
			outline.corner_x + (int32_t)floor(min_double(left, bounds.x2 - outline.corner_x));
		strip->x2 =
			outline.corner_x + (int32_t)floor(max_double(right, bounds.x1 - outline.corner_x));
	}
	return (size_t)strips;
}

/* The least and the greatest of `edge` * t / `texels`, in pixels, for t from `first` to `end`. */
static void add_range(double range[2], int32_t edge, int32_t texels, int32_t first, int32_t end) {
	const double step = (double)edge / texels / DMG_SUBPIXELS;
	range[0] += min_double(step * first, step * end);
	range[1] += max_double(step * first, step * end);
}

size_t dmg_quad_cover_texels(pixman_box32_t *out, const struct dmg_quad *quad,
	pixman_box32_t bounds, pixman_box32_t texels) {
	const pixman_box32_t source = {0, 0, quad->source_width, quad->source_height};
	texels = dmg_box_intersect(dmg_box_translate(texels, -quad->source_x, -quad->source_y), source);
	if (dmg_box_is_empty(texels)) {
		return 0;
	}
	if (dmg_quad_is_blit(quad)) {
		*out = dmg_box_translate(texels, bounds.x1, bounds.y1);
		return 1;
	}
	// The filter reaches half a texel, and the fixed-point steps drift with the distance.
	const int64_t distance = (int64_t)bounds.x2 - bounds.x1 + bounds.y2 - bounds.y1;
	const int32_t margin = 1 + (int32_t)(distance * (source.x2 | source.y2) >> 28);
	texels = dmg_box_intersect(dmg_box_grow(texels, margin), source);
	double x[2] = {(double)quad->x / DMG_SUBPIXELS, (double)quad->x / DMG_SUBPIXELS};
	double y[2] = {(double)quad->y / DMG_SUBPIXELS, (double)quad->y / DMG_SUBPIXELS};
	add_range(x, quad->across_x, source.x2, texels.x1, texels.x2);
	add_range(x, quad->down_x, source.y2, texels.y1, texels.y2);
	add_range(y, quad->across_y, source.x2, texels.x1, texels.x2);
	add_range(y, quad->down_y, source.y2, texels.y1, texels.y2);
	const pixman_box32_t reached = {
		(int32_t)floor(x[0]), (int32_t)floor(y[0]), (int32_t)ceil(x[1]), (int32_t)ceil(y[1])};
	const size_t count = dmg_quad_strips(out, quad, bounds);
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		out[kept] = dmg_box_intersect(out[i], reached);
		kept += !dmg_box_is_empty(out[kept]);
	}
	return kept;
}

/* Rounds to nearest, modulo 2^32. DMG_MIN_QUAD_AREA keeps the value inside int64. */
static uint32_t to_fixed(double value) {
	return (uint32_t)llrint(value);
}

/* `right` and `down` are the steps in fixed point for 1/256 pixel. The start is at the corner. */
static inline struct dmg_warp_axis make_axis(const struct dmg_quad *quad,
	const struct dmg_warp *warp, int32_t texels, double right, double down, ptrdiff_t to_next) {
	const int32_t one = 1 << warp->fraction_bits;
	const int32_t to_centre_x = DMG_SUBPIXELS / 2 - (quad->x & (DMG_SUBPIXELS - 1));
	const int32_t to_centre_y = DMG_SUBPIXELS / 2 - (quad->y & (DMG_SUBPIXELS - 1));
	return (struct dmg_warp_axis){
		.start = to_fixed(right * to_centre_x + down * to_centre_y) -
			(uint32_t)(warp->is_bilinear ? one / 2 : 0),
		.right = to_fixed(right * DMG_SUBPIXELS),
		.down = to_fixed(down * DMG_SUBPIXELS),
		// A weight of nearly one on the last pair stands for the last texel.
		.last = dmg_max((texels - warp->is_bilinear) * one - 1, 0),
		.to_next = texels > 1 ? to_next : 0,
	};
}

static struct dmg_warp warp_of(
	const struct dmg_quad *quad, const uint8_t *image, ptrdiff_t stride) {
	// As many fraction bits as the source's size allows, so that long spans do not drift.
	struct dmg_warp warp = {
		.pixels = image + quad->source_y * stride + (ptrdiff_t)quad->source_x * PIXEL_BYTES,
		.stride = stride,
		.fraction_bits = __builtin_clz(quad->source_width | quad->source_height) - 2,
		.is_bilinear = quad->filter == DMG_FILTER_BILINEAR,
		.color = quad->color,
	};
	const double unit = (double)(1 << warp.fraction_bits) / (double)dmg_quad_determinant(quad);
	const double across = unit * quad->source_width;
	const double down = unit * quad->source_height;
	warp.u = make_axis(quad, &warp, quad->source_width, across * quad->down_y,
		-across * quad->down_x, PIXEL_BYTES);
	warp.v = make_axis(
		quad, &warp, quad->source_height, -down * quad->across_y, down * quad->across_x, stride);
	return warp;
}

static void advance(struct dmg_warp *warp, int32_t columns, int32_t rows) {
	warp->u.start += (uint32_t)columns * warp->u.right + (uint32_t)rows * warp->u.down;
	warp->v.start += (uint32_t)columns * warp->v.right + (uint32_t)rows * warp->v.down;
}

void dmg_quad_draw(const struct dmg_quad *quad, const uint8_t *image, ptrdiff_t image_stride,
	const struct dmg_quad_target *target, pixman_box32_t part) {
	const struct outline outline = outline_of(quad);
	struct dmg_warp warp = warp_of(quad, image, image_stride);
	const int32_t bottom = dmg_min(part.y2, outline.bottom);
	part.y1 = dmg_max(part.y1, outline.top);
	advance(&warp, part.x1 - outline.corner_x, part.y1 - outline.corner_y);
	for (; part.y1 < bottom; part.y1 = part.y2, advance(&warp, 0, DMG_MAX_SPANS)) {
		part.y2 = dmg_min(part.y1 + DMG_MAX_SPANS, bottom);
		struct dmg_spans spans;
		spans.pixel_bytes = target->params->target_depth == DMG_DEPTH_565 ? 2 : PIXEL_BYTES;
		spans.target = target->pixels + (part.y1 - target->y) * target->stride +
			(part.x1 - target->x) * spans.pixel_bytes;
		spans.stride = target->stride;
		spans.params = target->params;
		spans.rows = part.y2 - part.y1;
		spans.spare_columns = target->writable_x2 - part.x2;
		find_spans(spans.starts, spans.ends, &outline, part);
		dmg_warp_draw(&warp, &spans);
	}
}
